"""The tools in real pi, omp and OpenCode with a scripted model, and through MCP."""

import asyncio
import json
import re
import shutil
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from rigs import mcp
from rigs.app_host import AppHost
from rigs.browser import chromium
from rigs.mcp_clients import Codex, install
from rigs.model import Call, Say, filled
from rigs.omp import Omp
from rigs.opencode import OpenCode
from rigs.pi import Pi
from rigs.tmux import until
from rigs.vmark import Double
from rigs.vmark_app import jpeg

from cuecard.agent.vmark import TOOLS

NAMES = {tool.name for tool in TOOLS}
TEXT = "# Trip\n\nThe ferry leaves at nine.\n\nPack light.\n\nBring a coat.\n\nThe bus is slow.\n"
EDITS = [{"old": "nine", "new": "ten"}, {"old": "slow", "new": "fast"}]
every_agent = pytest.mark.parametrize("kind", [Pi, Omp, OpenCode])


@contextmanager
def agent_with_vmark(kind, folder):
    class Sighted(kind):
        def provider(self):
            return (
                super().provider().replace('"contextWindow"', '"input": ["text", "image"], "contextWindow"')
            )

    with Sighted(folder) as host:
        double = Double(host.home, listen=host.listen)
        try:
            yield host, double
        finally:
            double.stop()


def hold(double, kind):
    """Requests of this kind wait until the event that is returned is set."""
    gate = threading.Event()

    def intercept(request):
        if request["type"] == f"vmark.{kind}":
            gate.wait(60)

    double.intercept = intercept
    return gate


def document(action, **given):
    return Call("vmark_document", {"action": action, **given})


@every_agent
def test_print_mode_reads_edits_and_sees_across_vmarks_start_and_restart(kind, tmp_path):
    with agent_with_vmark(kind, tmp_path) as (host, double):
        tab = double.app.add(TEXT + "A long line. " * 3400)
        host.model.script(
            document("read"),
            lambda _: double.start() or document("read"),
            lambda _: double.restart() or document("edit", edits=EDITS[:1]),
            document("write", content="", expectedRevision="misspelt"),
            document("propose", edits=EDITS[1:]),
            Call("vmark_browser_read", {"action": "screenshot"}),
            Say("All done."),
        )
        whole = tab.store
        assert "All done." in host.print("Fix the time").stdout
        assert set(host.model.tools()) >= NAMES and "genui_render" not in host.model.tools()
        absent, read, edited, misspelt, proposed, _ = host.model.said("tool")
        assert "NOT_RUNNING" in absent and "INVALID_ARGUMENTS" in misspelt and "NOT_SHOWN" in proposed
        assert json.loads(read)["content"] == whole
        assert json.loads(edited)["saved"] and tab.disk == whole.replace("nine", "ten")
        sent = json.dumps(host.model.requests[-1])
        assert "data:image/" in sent and double.token not in sent


@every_agent
def test_a_proposal_is_judged_on_a_card_and_the_model_hears_the_verdicts(kind, tmp_path):
    with agent_with_vmark(kind, tmp_path) as (host, double):
        tab = double.app.add(TEXT)
        double.start()
        host.model.script(document("propose", edits=EDITS), Say("Have a look."), Say("Thank you."))
        pane = host.start()
        host.ask("Improve it")
        pane.see("Have a look.")
        pane.see("The ferry leaves at ten.")
        assert tab.editor == TEXT
        pane.keys("M-g")
        pane.see("accept")
        pane.keys("y", "n", "Tab")
        pane.see("Write the accepted edits")
        pane.keys("Enter")
        pane.see("Thank you.")
        heard = host.model.said("user")[-1]
        assert '"written": [1]' in heard and '"rejected": [2]' in heard
        assert tab.disk == TEXT.replace("nine", "ten")


@pytest.mark.parametrize("kind", [Pi, Omp])
def test_an_answer_that_outlasts_its_session_stays_out_of_the_next(kind, tmp_path):
    with agent_with_vmark(kind, tmp_path) as (host, double):
        double.app.add(TEXT)
        double.start()
        host.model.script(document("propose", edits=EDITS), Say("Have a look."))
        pane, gate = host.start(), hold(double, "document.write")
        host.ask("Improve it")
        pane.see("Have a look.")
        pane.keys("M-g")
        pane.see("accept")
        pane.keys("y", "n", "Tab")
        pane.see("Write the accepted edits")
        pane.keys("Enter")
        until(lambda: double.sent("document.write"))
        pane.lose("esc leave")
        host.ask("/new")
        pane.see("New session started")
        gate.set()
        # Calls take turns, so this one ends after the answer.
        host.model.script(Call("vmark_session", {"action": "get_state"}), Say("First."), Say("Second."))
        for prompt, answer in (("Begin", "First."), ("Go on", "Second.")):
            host.ask(prompt)
            pane.see(answer)
        assert "I reviewed" not in json.dumps(host.model.requests)
        assert "Go on" in host.model.said("user")[-1]


@every_agent
def test_an_interrupted_proposal_leaves_no_card(kind, tmp_path):
    with agent_with_vmark(kind, tmp_path) as (host, double):
        double.app.add(TEXT)
        double.start()
        gate = hold(double, "document.read")
        state = Call("vmark_session", {"action": "get_state"})
        host.model.script(document("propose", edits=EDITS), state, Say("Done."))
        pane = host.start()
        host.ask("Improve it")
        until(lambda: double.sent("document.read"))
        if kind is OpenCode:
            pane.keys("Escape")
            pane.see("again")
        pane.keys("Escape")
        pane.until(lambda: re.search("· interrupted|Interrupted|aborted", pane.screen()))
        host.ask("Go on")
        host.model.request(2)
        gate.set()
        pane.see("Done.")
        assert "No cards are saved" in host.run(sys.executable, "-m", "cuecard", "list").stdout


def test_mcp_lists_the_tools_with_their_hints_and_returns_errors_and_images(tmp_path):
    with Double(tmp_path / "home") as double, mcp.Client(tmp_path, env=double.env) as client:
        tab, tools = double.app.add(TEXT), client.tools()
        hints = {name: tools[name]["annotations"] for name in NAMES}
        assert hints["vmark_session"]["readOnlyHint"] and hints["vmark_browser"]["destructiveHint"]
        assert hints["vmark_browser"]["openWorldHint"] and not hints["vmark_document"]["readOnlyHint"]
        assert not client.call("vmark_document", action="edit", edits=EDITS).get("isError")
        stale = client.call("vmark_document", action="write", content="", expected_revision="old")
        assert stale["isError"] and json.loads(mcp.text_of(stale))["current_revision"] == tab.revision
        shot = client.call("vmark_browser_read", action="screenshot")["content"]
        assert shot[1] == {"type": "image", "data": jpeg(), "mimeType": "image/jpeg"}
        assert "needs.add" in mcp.text_of(client.call("genui_guide", topic="vmark-workflow"))


def test_chats_that_share_a_server_cannot_use_each_others_reads(tmp_path):
    with Double(tmp_path / "home") as double, mcp.Client(tmp_path, env=double.env) as client:

        def call(tool, action, **given):
            return json.loads(mcp.text_of(client.call(f"vmark_{tool}", action=action, **given)))

        tab = double.app.add(TEXT + "A line.\n" * 6000, active=False)
        first = call("document", "read", tabId=tab.id)
        last = call("document", "read", tabId=tab.id, lines=first["note"].split('"')[1])
        write = {"tabId": tab.id, "content": TEXT}
        listed = call("session", "get_state")["windows"][0]["tabs"][0]
        for other in (listed, call("document", "read", tabId=tab.id, search="ferry")):
            refused = call("document", "write", **write, expected_revision=other["revision"])
            assert refused["error"] == "PARTIAL_READ"
        written = call("document", "write", **write, expected_revision=last["revision"])
        assert call("document", "write", **write, expected_revision=written["revision"])["saved"]

        double.app.activate(tab)
        ours = call("selection", "get")
        tab.selection = (2, 6)
        theirs = call("selection", "get")
        refused = call("selection", "set", content="Ours", expected_revision=ours["revision"])
        assert refused["error"] == "SELECTION_MOVED"
        call("selection", "set", content="Tour", expected_revision=theirs["revision"])
        assert tab.editor == TEXT.replace("Trip", "Tour")


@pytest.mark.parametrize("limited", [True, False], ids=["as installed", "by hand"])
def test_codex_cuts_nothing_out_of_a_read(tmp_path, limited):
    with agent_with_vmark(Codex, tmp_path) as (host, double):
        tab = double.app.add('A "quoted" line.\n' * 5000)
        double.start()
        install(host, "codex")
        if not limited:
            settings = host.home / ".codex/config.toml"
            settings.write_text(re.sub("output_token_limit.*", "", settings.read_text()))
        host.model.script(document("read"))
        host.run(
            "codex", "exec", "--skip-git-repo-check", "--dangerously-bypass-approvals-and-sandbox", "Read"
        )
        output = host.model.request(2)["input"][-1]["output"]
        text = output if isinstance(output, str) else output[-1]["text"]
        content = json.loads(text[text.index("{") :])["content"]
        assert tab.store.startswith(content) and len(content) > (35_000 if limited else 6_000)


def test_an_mcp_app_shows_a_proposal_and_sends_its_outcome(tmp_path):
    with (
        Double(tmp_path / "home") as double,
        mcp.Client(tmp_path, apps=True, env=double.env) as client,
        chromium() as browser,
    ):
        tab, host = double.app.add(TEXT), AppHost(browser.new_page(), client)
        host.finish("vmark_document", action="propose", edits=EDITS)
        host.view.get_by_role("button", name=re.compile("Accept(?! file)")).nth(1).click()
        host.view.get_by_text("1 accepted").wait_for()
        host.press("Send")
        assert '"written": [2]' in host.messages(1)[0]
        assert tab.disk == TEXT.replace("slow", "fast")


def test_omp_asks_for_approval_by_each_tools_tier(tmp_path):
    with agent_with_vmark(Omp, tmp_path) as (host, double):
        double.start()
        host.model.script(
            Call("vmark_session", {"action": "get_state"}),
            Call("vmark_workspace", {"action": "new"}),
            Call("vmark_browser", {"action": "console_clear"}),
        )
        host.print("Go", "--approval-mode", "write")
        assert [each["type"] for each in double.requests] == [
            "vmark.session.get_state",
            "vmark.workspace.new",
        ]
        assert "approval" in host.model.said("tool")[-1].lower()


@every_agent
def test_the_tools_appear_at_vmarks_first_start_and_take_filled_in_calls(kind, tmp_path):
    def full(name, /, **given):
        def turn(request):
            (tool,) = (each["function"] for each in request["tools"] if each["function"]["name"] == name)
            return Call(name, filled(tool["parameters"], given))

        return turn

    with agent_with_vmark(kind, tmp_path) as (host, double):
        shutil.rmtree(double.port_file.parent)
        tab = double.app.add(TEXT)
        flow = double.app.add("name: Old\n", "/notes/workflows/ci.yml", active=False)
        patch = {"kind": "workflow.set", "path": "name", "value": "New"}
        host.model.script(
            Say("Not yet."),
            full("vmark_document", action="read"),
            full("vmark_document", action="edit", edits=EDITS),
            full("vmark_workflow", action="apply_patch", tabId=flow.id, patches=[patch], force=True),
            full("vmark_workspace", action="switch_tab", tabId=flow.id),
            full("vmark_browser", action="act", operation="click", role="link", name="Next"),
            full("vmark_browser_read", action="wait_for", text="Saved"),
            Say("All done."),
        )
        pane = host.start()
        host.ask("Hello")
        pane.see("Not yet.")
        assert not NAMES & set(host.model.tools())
        double.port_file.parent.mkdir()
        double.start()
        host.ask("Fix it")
        pane.see("All done.")
        assert [said for said in host.model.said("tool") if "error" in json.loads(said)] == []
        assert "ten" in tab.disk and flow.store == "name: New\n" and double.app.active is flow


def test_mcp_announces_the_tools_at_vmarks_first_start(tmp_path):
    double = Double(tmp_path / "home")
    double.port_file.parent.rmdir()
    with mcp.Client(tmp_path, env=double.env) as client:
        assert client.greeting["capabilities"]["tools"]["listChanged"] and not NAMES & set(client.tools())
        double.port_file.parent.mkdir()
        until(lambda: client.notices)
        assert client.notices[0]["method"] == "notifications/tools/list_changed"
        assert set(client.tools()) >= NAMES


def test_a_client_that_subscribes_hears_of_them_too(tmp_path):
    from mcp import Client, StdioServerParameters

    double = Double(tmp_path)
    double.port_file.parent.rmdir()
    server = StdioServerParameters(command=sys.executable, args=["-m", "cuecard", "mcp"], env=double.env)

    async def talk():
        async with Client(server) as client, client.listen(tools_list_changed=True) as changes:
            before = await client.list_tools()
            double.port_file.parent.mkdir()
            await anext(aiter(changes))
            return [{tool.name for tool in listed.tools} for listed in (before, await client.list_tools())]

    with ThreadPoolExecutor() as thread:  # Playwright may have a loop running on this one.
        before, after = thread.submit(asyncio.run, talk()).result()
    assert after - before == NAMES
