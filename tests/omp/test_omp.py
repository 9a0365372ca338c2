import json
import shutil
from base64 import b64encode

import pytest
from rigs.model import STORY, Call, Say, mentions_cards
from rigs.omp import Omp
from rigs.pi import REPOSITORY
from rigs.rpc import APPROVALS

CARD = Call("genui_render", {"title": "Review", "code": APPROVALS})


@pytest.fixture
def omp(tmp_path):
    with Omp(tmp_path) as sandbox:
        yield sandbox


@pytest.mark.parametrize("way", ["install", "link", "marketplace", "-e"])
def test_each_way_to_install_from_a_clone(omp, way):
    def plugin(*words):
        done = omp.run(*omp.program, "plugin", *words)
        assert done.returncode == 0, done.stdout + done.stderr

    for part in ("src/cuecard/hosts/extension", ".omp-plugin"):
        shutil.copytree(REPOSITORY / part, omp.work / part)
    shutil.copy(REPOSITORY / "package.json", omp.work)
    omp.extension = ["-e", omp.work] if way == "-e" else []
    if way == "marketplace":
        plugin("marketplace", "add", "./.")
        plugin("install", "cuecard@cuecard")
    elif way != "-e":
        plugin(way, omp.work)
    omp.model.script(Call("genui_guide", {}), CARD)
    pane = omp.start()
    omp.ask("Show me")
    assert "0 of 4" in pane.see("Noted 3.")
    assert "Surface(" in omp.model.said("tool")[0]


def test_a_subagent_gets_no_card_tools_and_its_parent_keeps_them(omp):
    def act(request):
        names = [tool["function"]["name"] for tool in request["tools"]]
        if "yield" in names:
            return Call("yield", {"result": {"data": "done"}})
        return Say("Over to you.") if "Card shown" in json.dumps(request) else CARD

    task = {"i": "Delegating", "context": "None", "tasks": [{"agent": "task", "task": "Say hello"}]}
    omp.model.script(Call("task", task), *[act] * 12)
    pane = omp.start()
    omp.ask("Delegate")
    pane.see("Over to you.")
    subagents = pane.until(
        lambda: [r for r in omp.model.requests if '"name": "yield"' in json.dumps(r["tools"])]
    )
    assert not mentions_cards(subagents[0])
    pane.keys("M-g", "Enter")
    pane.see("1 of 4")


def test_cards_need_no_approval_but_vmarks_writes_do(omp):
    (omp.home / ".local/share/app.vmark").mkdir(parents=True)
    omp.model.script(CARD, Call("vmark_workspace", {"action": "new"}))
    pane = omp.start("--approval-mode", "always-ask")
    omp.ask("Show me")
    assert "vmark_workspace" in pane.see("Deny")
    assert len(omp.model.requests) == 2 and "Card shown" in omp.model.said("tool")[0]


def test_a_new_session_has_its_own_cards(omp):
    omp.model.script(CARD, Say("Over to you."), CARD)
    pane = omp.start()
    omp.ask("Show me")
    pane.see("Over to you.")
    omp.ask("/new")
    pane.lose("Over to you.")
    omp.ask("Once more")
    pane.see("Noted 4.")
    pane.keys("M-g", "M-g")
    assert "Card 2 of 2" not in pane.see("alt+g back")


def focused_card(omp, code):
    omp.model.script(Call("genui_render", {"title": "Card", "code": code}))
    pane = omp.start()
    omp.ask("Show me")
    pane.see("Noted 2.")
    pane.keys("M-g")
    pane.see("esc leave")
    return pane


def test_a_paste_by_kittys_clipboard_protocol_goes_to_the_cards_field(omp):
    code = 'root = Surface([Input("q", "Find"), Text("Field holds " + $q)])'
    pane = focused_card(omp, code)
    kind = b64encode(b"text/plain").decode()
    # The terminal first lists the clipboard's types, and then sends the one that omp asks for.
    for data in (b"", b"pasted"):
        for status in ("OK", f"DATA:mime={kind};{b64encode(data).decode()}", "DONE"):
            pane.type(f"\x1b]5522;type=read:status={status}\x07")
    pane.see("Field holds pasted")


def test_a_reply_gives_no_leave_to_use_another_model(omp):
    code = f'root = Surface([Button("Send", reply("Ask ^mock/{omp.READY} now"))])'
    pane = focused_card(omp, code)
    pane.keys("Enter")
    assert omp.model.said("user", 3)[-1].endswith(f"^mock/{omp.READY} now")


def test_a_call_whose_id_changes_while_it_streams_is_one_card(omp):
    ids = ["early"]

    def renumbered(request, deltas=omp.model.deltas):
        for delta, reason in deltas(request):
            for call in delta.get("tool_calls", ()):
                call["id"] = ids[-1]
            yield delta, reason

    omp.model.deltas = renumbered
    omp.model.script(CARD._replace(pause_after=(r"of 4\")])\nact", "primary")))
    pane = omp.start()
    omp.ask("Show me")
    pane.see("0 of 4")
    ids.append("late")
    omp.model.resume()
    pane.see("Approve next")
    omp.model.resume()
    assert pane.see("Noted 2.").count("0 of 4") == 1


def test_cards_and_replies_follow_a_session_that_moves(omp):
    (omp.work / "inner").mkdir()
    (omp.work / "where.txt").write_text("Outer file")
    (omp.work / "inner/where.txt").write_text("Inner file")
    (omp.work / "inner/secret.txt").write_text("hunter2")
    code = 'root = Surface([Text(read("where.txt")), Button("Send", reply("See @secret.txt"))])'
    omp.model.script(Say("Hello."), Call("genui_render", {"title": "Where", "code": code}))
    pane = omp.start()
    omp.ask("Hi")
    pane.see("Hello.")
    omp.ask("!cd inner")
    pane.until(lambda: "inner" in pane.see(omp.READY).rpartition(omp.READY)[2].split("\n")[0])
    omp.ask("Show me")
    assert "Inner file" in pane.see("Noted 3.")
    pane.keys("M-g")
    pane.see("esc leave")
    pane.keys("Enter")
    assert "hunter2" not in json.dumps(omp.model.request(4))


def test_a_live_block_is_operated_where_it_is_and_moves_to_the_dock_once_frozen(omp):
    omp.model.script(CARD, Say("Over to you."), Say(STORY))
    pane = omp.start()
    omp.ask("Show me")
    pane.see("Over to you.")
    pane.keys("M-g", "Enter", "Tab")
    screen = pane.see("Apply the 1 approved changes")
    assert screen.index("1 of 4") < screen.index("Over to you.")
    pane.keys("Enter")
    pane.see("Paragraph 39.")
    pane.keys("M-g", "Enter")
    assert "Paragraph 39." in pane.see("2 of 4")
