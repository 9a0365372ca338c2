"""Cards in real Claude Code, through the mod. It is slow to start, so each test plays several stories."""

import json
import os
import re
import shutil
import signal
import time

import pytest
from rigs.mcp_clients import ClaudeWithMod
from rigs.model import Call, Say
from rigs.samples import YES
from rigs.tmux import descendant, until

FORM = """root = Surface([first, second, send])
first = Input("a", "First")
second = Input("b", "Second")
send = Button("Send", reply($a + "/" + $b))"""
MODE = "plan mode on"
BY_MCP = ["mcp__cuecard__genui_render"]
SHIFT_TAB = "\x1b[Z"
SLOW_MOD = """export function register(on) {
  on("session.version", async ($, e, next) => (await $.clock.sleep(1500), next(e)));
}"""
REDRAWING_MOD = """let times = 5;
export function register(on) {
  on("ui.render", { component: "ToolUse" }, async ($, e, next) => {
    const drawn = await next(e);
    if (times-- > 0) await $.clock.sleep(50).then(() => ($.ui.invalidate("ui.render"), $.clock.sleep(1000)));
    return drawn;
  });
}"""


@pytest.fixture
def claude(tmp_path):
    with ClaudeWithMod(tmp_path) as box:
        yield box


def show(claude, code, **more):
    claude.model.script(Call("genui_render", {"title": "Form", "code": code}, **more), Say("Over to you."))
    claude.ask("Ask me")


def add_mod(claude, source):
    claude.write(".claude/skills/other/.claude-plugin/plugin.json", '{"name": "other", "version": "1.0.0"}')
    claude.write(".claude/skills/other/hooks/hooks.json", '{"modules": ["./mod.js"]}')
    claude.write(".claude/skills/other/hooks/mod.js", source)


def offered(claude):
    """The names of the render tool in one more request. A server may take a few to start."""
    number = len(claude.model.requests) + 1
    claude.ask(f"Hello {number}")
    claude.terminal.see(f"Noted {number}.")
    return [tool["name"] for tool in claude.model.request(number)["tools"] if "_render" in tool["name"]]


def leave(claude):
    claude.ask("/exit")
    claude.terminal.until(lambda: claude.terminal.ended)


def transcript(claude):
    return "".join(path.read_text() for path in claude.home.glob(".claude/projects/*/*.jsonl"))


def mode(claude):
    """As Claude Code names it once it has taken every key so far."""
    claude.terminal.type("?!")
    screen = claude.terminal.see("❯\xa0?!")
    claude.terminal.keys("BSpace", "BSpace")
    claude.terminal.lose("?!")
    return screen.strip().splitlines()[-1]


def test_a_card_streams_at_its_call_takes_clicks_and_keys_and_never_changes_the_mode(claude):
    terminal = claude.start("--permission-mode", "plan")
    show(claude, FORM, pause_after="second =")
    assert "Second" not in terminal.see("First")
    claude.model.resume()
    assert "surfaceID" not in terminal.see("Over to you.")
    offered = [tool["name"] for tool in claude.model.request(1)["tools"]]
    assert {"genui_render", "genui_guide", "ui"} <= set(offered)
    assert "mcp__cuecard" not in json.dumps(claude.model.request(2))

    terminal.see("/card to operate")
    terminal.click("Second")
    terminal.see("esc leave")
    terminal.type(f"two{SHIFT_TAB}one")
    terminal.see("▏two")
    terminal.see("one")
    terminal.type("\x1b[200~ pasted\x1b[201~")
    terminal.see("one pasted")
    terminal.type(SHIFT_TAB * 3 + "\t" * 3)
    # Claude Code keeps this Esc to itself, so the card still looks focused when the next key comes.
    terminal.keys("Escape")
    time.sleep(0.5)  # Or the two would read as one key.
    terminal.keys("BTab")
    terminal.see("/card to operate")
    assert MODE in mode(claude)

    claude.ask("/card")
    terminal.see("esc to close")
    terminal.see("esc leave")
    terminal.type(SHIFT_TAB * 4)
    terminal.see("one pasted/two")
    terminal.keys("Enter")
    terminal.see("Noted 3.")
    assert claude.model.said("user")[-1] == "one pasted/two"
    terminal.see("✓ sent")
    assert MODE in mode(claude)

    claude.model.script(Call("genui_render", {"code": YES}), Say("Your turn."))
    claude.ask("Once more")
    terminal.see("Your turn.")
    terminal.click("Yes, ship")
    terminal.see("Noted 6.")
    assert claude.model.said("user")[-1] == "Yes, ship"
    assert MODE in mode(claude)


def test_an_answer_to_a_busy_agent_comes_once_or_is_marked(claude):
    terminal = claude.start()
    for number, ending in enumerate(("finishes", "interrupted")):
        text = f"/clear {ending}"
        code = f'root = Surface([Button("{text}")])'
        claude.model.script(Call("genui_render", {"code": code}), Say("Busy.\n\nDone.", pause_after="\n\n"))
        claude.ask(f"Round {number}")
        claude.model.request(3 * number + 2)
        terminal.click(text)
        terminal.see("sending")
        if ending == "interrupted":
            terminal.keys("Escape")
            terminal.see("may not have reached")
            claude.model.resume()
            assert len(claude.model.requests) == 5
            claude.ask("/card")
            terminal.see("esc leave")
            terminal.keys("Enter")
        else:
            claude.model.resume()
        terminal.see(f"Noted {3 * number + 3}.")
        assert sum(said.endswith(text) for said in claude.model.said("user")) == 1


def test_a_card_outlasts_clear_resume_a_branch_and_its_python(claude):
    first = "00000000-0000-4000-8000-000000000001"
    claude.model.script(Call("genui_render", {"title": "Form", "code": FORM}), Say("Over to you."))
    terminal = claude.start("Ask me", "--session-id", first)
    terminal.see("Over to you.")
    terminal.click("First")
    terminal.see("esc leave")
    terminal.type("kept")
    terminal.see("kept")
    os.kill(descendant(terminal.pid, "cuecard.hosts.claude"), signal.SIGKILL)
    assert "kept" in terminal.see("/card to operate")

    claude.ask("/clear")
    terminal.lose("kept")
    show(claude, YES)
    terminal.see("Over to you.")
    terminal.click("Yes, ship")
    terminal.see("Noted 5.")

    claude.ask(f"/resume {first}")
    assert "Ship it?" not in terminal.see("kept")
    terminal.resize(60, 30)
    terminal.see("╭─ Form " + "─" * 51 + "╮")

    # The transcript is drawn before the mod is ready.
    add_mod(claude, SLOW_MOD)
    terminal = claude.start("--resume", first, "--fork-session")
    terminal.see("kept")
    claude.ask("/card")
    terminal.see("esc leave")
    terminal.keys("BTab")
    terminal.see("kept/")
    terminal.keys("Enter")
    terminal.see("Noted 6.")
    assert claude.model.said("user")[-1] == "kept/"


def test_python_outlasts_the_drawing_that_started_it(claude):
    claude.model.script(Call("genui_render", {"code": YES}), Say("Over to you."))
    claude.start("Ask me").see("Over to you.")
    leave(claude)
    add_mod(claude, REDRAWING_MOD)
    terminal = claude.start("--continue")
    screen = terminal.until(lambda: re.search("Yes, ship|Cuecard is off", terminal.screen()))
    assert screen[0] == "Yes, ship"
    claude.ask("/card")
    terminal.see("esc leave")
    terminal.keys("Enter")
    terminal.see("Noted 3.")
    assert claude.model.said("user")[-1] == "Yes, ship"


def test_a_card_outlasts_compactions(claude):
    claude.model.script(Call("genui_render", {"title": "Form", "code": FORM}), Say("Over to you."))
    terminal = claude.start("Ask me")
    terminal.see("Over to you.")
    terminal.click("First")
    terminal.see("esc leave")
    terminal.type("kept")
    terminal.see("kept")
    terminal.until(lambda: "Over to you." in transcript(claude))
    os.kill(terminal.pid, signal.SIGTERM)
    terminal.until(lambda: terminal.ended)

    for rows in (1, 2):
        terminal = claude.start("--continue")
        offered(claude)
        claude.ask("/compact")
        terminal.until(lambda rows=rows: transcript(claude).count('"cuecard.calls"') >= rows)
        leave(claude)

    terminal = claude.start("--continue")
    offered(claude)
    claude.ask("/card")
    assert "kept" in terminal.see("esc leave")


def test_off_the_fullscreen_layout_the_command_gives_the_keyboard(claude):
    claude.env["CLAUDE_CODE_NO_FLICKER"] = "0"
    terminal = claude.start("--permission-mode", "plan")
    show(claude, FORM)
    terminal.see("Over to you.")
    claude.ask("/card")
    terminal.see("esc leave")
    terminal.type("on")
    terminal.see("▌on")
    terminal.keys("Left", "BSpace")
    terminal.see("▌n ")
    terminal.type("i")
    terminal.see("▌in")
    terminal.type(SHIFT_TAB * 4)
    terminal.see("in/")
    terminal.keys("Enter")
    terminal.see("Noted 3.")
    assert claude.model.said("user")[-1] == "in/"
    assert MODE in mode(claude)


def test_off_the_fullscreen_layout_arrows_go_to_the_card_and_esc_leaves_it(claude):
    claude.env["CLAUDE_CODE_NO_FLICKER"] = "0"
    terminal = claude.start()
    show(claude, FORM)
    terminal.see("Over to you.")
    claude.ask("/card")
    terminal.see("esc leave")
    terminal.type("ab")
    terminal.see("▌ab")
    terminal.keys("Tab")
    terminal.see("Second  ▌")
    terminal.keys("Left", "x")
    terminal.see("Second  ▌x ")
    terminal.keys("Escape")
    terminal.lose("esc leave")


def test_vmarks_tools_ask_for_permission_and_the_card_waits_meanwhile(claude):
    (claude.home / ".local/share/app.vmark").mkdir(parents=True)
    terminal = claude.start("--permission-mode", "default")
    change = Call("vmark_document", {"action": "write", "content": "x"})
    claude.model.script(
        Call("genui_render", {"code": FORM}),
        Call("vmark_session", {"action": "get_state"}),
        [Say("Wait.\n\nNow.", pause_after="\n\n"), change],
    )
    claude.ask("Ask me")
    terminal.see("Wait.")
    assert "VMark" in json.dumps(claude.model.request(3)["messages"][-2:])
    claude.ask("/card")
    terminal.see("esc leave")
    claude.model.resume()
    terminal.see("Do you want to proceed?")
    terminal.keys("Escape")
    terminal.see("The card keeps your work.")
    terminal.click("Click here")
    terminal.see("esc leave")


def test_in_an_older_claude_code_and_without_the_mod_mcp_serves(claude):
    facts = claude.plugin / "hooks/facts.js"
    facts.write_text(re.sub(r'"oldest": \[\s*2', '"oldest": [99', facts.read_text()))
    claude.start()
    assert until(lambda: offered(claude)) == BY_MCP
    shutil.rmtree(claude.plugin)
    doctor = claude.run("cuecard", "doctor")
    assert doctor.returncode == 0 and "by MCP, since the mod is not installed" in doctor.stdout


def test_an_upgrade_renews_the_mod_and_uninstall_leaves_nothing(claude):
    setup = claude.plugin / "hooks/setup.js"
    installed = setup.read_text()
    setup.write_text(installed.replace('edition = "', 'edition = "old'))
    terminal = claude.start()
    # The prompt takes keys before the mod has loaded, and nothing shows when it has. So type on.
    terminal.until(lambda: setup.read_text() == installed or terminal.type("a "))
    claude.ask("Hello")
    terminal.see("Noted 1.")
    assert until(lambda: offered(claude)) == ["genui_render"]
    show(claude, YES)
    terminal.see("/card to operate")
    terminal.see("Over to you.")
    leave(claude)

    assert "by the mod" in claude.run("cuecard", "doctor").stdout
    assert "Removed" in claude.run("cuecard", "uninstall", "claude").stdout
    assert [path for path in (claude.home / ".claude").rglob("*") if "cuecard" in path.name] == []
    assert "cuecard" not in json.loads((claude.home / ".claude.json").read_text())["mcpServers"]
