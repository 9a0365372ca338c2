"""Real Claude Code and Codex, after `cuecard install`, against the scripted model."""

import json
import sys
import time
from pathlib import Path

import pytest
from rigs.mcp_clients import Claude, Codex
from rigs.model import Call, Say
from rigs.repository import Repository
from rigs.samples import YES
from rigs.tmux import until

from cuecard.store import Store

RENDER = {"title": "Ship", "surfaceID": "ui_a", "code": YES}


def install(box, host):
    done = box.run("cuecard", "install", host)
    assert done.returncode == 0, done.stderr
    if host == "codex":
        # Otherwise a prompt on the command line may go out before the server has started.
        settings, table = box.home / ".codex/config.toml", "[mcp_servers.cuecard]\n"
        settings.write_text(settings.read_text().replace(table, f"{table}required = true\n"))


def start_in_tmux(box, *command):
    terminal = box.pane(
        "tmux", "-u", "-f", "/dev/null", "-S", "tmux", "new-session", *command, columns=110, rows=50
    )
    box.callback(box.run, "tmux", "-S", "tmux", "kill-server")
    return terminal


def test_claude_without_mods_has_the_tools_loaded_and_gets_its_answer_from_a_pane(tmp_path):
    with Claude(tmp_path) as box:
        install(box, "claude")
        box.write(".claude/settings.json", '{"disableAllHooks": true}')
        assert "by MCP, since" in box.run("cuecard", "doctor").stdout
        wait = Call("mcp__cuecard__genui_wait", {"surfaceID": "ui_a"})
        box.model.script(Call("mcp__cuecard__genui_render", RENDER), wait, Say("Shipping now."))
        terminal = start_in_tmux(box, "claude", "Ship?", "--allowedTools", "mcp__cuecard")
        terminal.see("Yes, ship")
        box.model.request(2)
        terminal.until(lambda: "Ship it?" in (seen := terminal.screen()) and "╭" in seen)
        terminal.keys("C-b", "o", "Enter")
        terminal.see("Shipping now.")
        assert "the user's message is\\nYes, ship" in json.dumps(box.model.requests[-1])
        offered = [tool["name"] for tool in box.model.requests[-1]["tools"] if "genui" in tool["name"]]
        assert sorted(offered) == [f"mcp__cuecard__genui_{name}" for name in ("guide", "render", "wait")]


def test_a_second_codex_gets_its_own_pane_and_a_long_answer_whole(tmp_path):
    with Codex(tmp_path) as box:
        install(box, "codex")
        box.model.script(Say("Hello there."))
        terminal = start_in_tmux(box, "codex", "Hello")
        terminal.see("Hello there.")
        answer = " ".join(f"step{number}" for number in range(2500))
        (box.work / "plan.txt").write_text(answer)
        code = 'root = Surface([Text("Ship " + "it?"), Button("Go", reply(read("plan.txt")))])'
        wait = Call("genui_wait", {"surfaceID": "ui_a"})
        box.model.script(Call("genui_render", {**RENDER, "code": code}), wait, Say("Shipping now."))
        box.run("tmux", "-S", "tmux", "new-window", "codex", "Ship?")
        terminal.see("Ship it?")
        terminal.keys("C-b", "o")
        terminal.keys("Enter")
        terminal.see("Send this message?")
        terminal.keys("Enter")
        terminal.see("Shipping now.")
        assert answer in json.dumps(box.model.requests[-1])


def test_claude_keeps_its_other_servers_and_gets_no_cards_in_print_mode(tmp_path):
    with Claude(tmp_path) as box:
        box.run("claude", "mcp", "add", "--scope", "user", "other", "--", "true")
        box.run("claude", "mcp", "add", "--scope", "user", "cuecard", "-e", "MINE=1", "--", "/gone/python")
        install(box, "claude")
        assert "already" in box.run("cuecard", "install", "claude").stdout
        servers = json.loads((box.home / ".claude.json").read_text())["mcpServers"]
        assert (servers["cuecard"]["command"], servers["cuecard"]["env"]) == (sys.executable, {"MINE": "1"})
        assert "Noted" in box.run("claude", "-p", "Hello").stdout
        assert "genui_" not in json.dumps(box.model.request(1)["tools"])
        box.run("cuecard", "uninstall", "claude")
        assert list(json.loads((box.home / ".claude.json").read_text())["mcpServers"]) == ["other"]


def test_claude_with_the_settings_file_of_an_early_release(tmp_path):
    with Claude(tmp_path) as box:
        settings = box.home / ".claude" / ".config.json"
        settings.parent.mkdir(exist_ok=True)
        settings.write_text("{}")
        install(box, "claude")
        assert "cuecard" in json.loads(settings.read_text())["mcpServers"]
        assert "already" in box.run("cuecard", "install", "claude").stdout
        box.run("cuecard", "uninstall", "claude")
        assert not json.loads(settings.read_text()).get("mcpServers")


def test_codex_exec_is_told_that_nobody_sees_a_card(tmp_path):
    with Codex(tmp_path) as box:
        install(box, "codex")
        box.model.script(Call("genui_render", RENDER))
        box.run("codex", "exec", "--skip-git-repo-check", "Ship?")
        assert "nobody can see a card" in json.dumps(box.model.request(2))


def user_messages(box):
    items = box.model.requests[-1]["input"]
    return [item["content"][0]["text"] for item in items if item.get("role") == "user"]


@pytest.mark.parametrize("agent", ["idle", "busy", "waiting late"])
def test_an_answer_wakes_codex_once(tmp_path, agent):
    with Codex(tmp_path) as box:
        install(box, "codex")
        paused = Say("Asked. Done.", pause_after="Asked.")
        late = Call("genui_wait", {"surfaceID": "ui_a"}, pause_after="surfaceID")
        turns = {"idle": [Say("Asked. Done.")], "busy": [paused], "waiting late": [late, Say("Done.")]}[agent]
        box.model.script(Call("genui_render", RENDER), *turns, Say("Shipping now."))
        terminal = start_in_tmux(box, "codex", "Ship?")
        terminal.until(lambda: "Sends" in terminal.screen())
        assert "end your turn" in json.dumps(box.model.request(2))
        if agent == "idle":
            terminal.see("Done.")
        terminal.keys("C-b", "o", "Enter")
        store = Store(box.home / ".local/share/cuecard")
        until(lambda: [each.status for each in store.outbox.of_card(store.records()[0].id)] == ["sent"])
        box.model.resume()
        terminal.see("Shipping now.")
        assert user_messages(box)[-1] == "Yes, ship"
        assert "message is" not in json.dumps(box.model.requests[-1]["input"])
        assert user_messages(box).count("Yes, ship") == 1


@pytest.mark.parametrize(("command", "place"), [("annotate", "Drop the table."), ("review", "a.py")])
def test_in_codex_a_command_opens_a_pane_and_queues_its_answer(tmp_path, command, place):
    with Codex(tmp_path) as box:
        Repository(box.work).commit({"a.py": "retries = 1\n"})
        (box.work / "a.py").write_text("retries = 5\n")
        box.model.script(Say("Drop the table."))
        terminal = start_in_tmux(box, "codex", "What now?")
        terminal.see("Drop the table.")
        terminal.type(f"!{Path(sys.executable).with_name('cuecard')} {command}")
        terminal.see(command)
        time.sleep(0.5)  # Codex takes an Enter that follows at once for part of a paste.
        terminal.keys("Enter")
        terminal.see("esc close")
        terminal.keys("c")
        terminal.see("Comment on")
        terminal.type("Keep a backup")
        terminal.keys("Enter", "Tab")
        terminal.see("Sends")
        assert len(box.model.requests) == 1
        terminal.keys("Enter")
        terminal.see("Noted 2.")
        *before, answer = user_messages(box)
        assert place in answer and "Keep a backup" in answer and "backup" not in "".join(before)
