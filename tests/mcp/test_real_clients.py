"""Real Claude Code and Codex, after `cuecard install`, against the scripted model."""

import json
import os
import re
import sys
from pathlib import Path

import pytest
from rigs.mcp_clients import Claude, Codex, install
from rigs.model import Call, Say
from rigs.repository import Repository
from rigs.samples import YES
from rigs.tmux import until

from cuecard.store import Store

RENDER = {"title": "Ship", "surfaceID": "ui_a", "code": YES}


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


def test_after_clear_claudes_cards_are_those_of_a_new_conversation(tmp_path):
    with Claude(tmp_path) as box:
        install(box, "claude")
        box.write(".claude/settings.json", '{"disableAllHooks": true}')
        box.env["BROWSER"] = "true"
        render, edit = (Call("mcp__cuecard__genui_render", RENDER | {"edit": edit}) for edit in (False, True))
        box.model.script(render, Say("First."), edit, render, Say("Second."))
        terminal = box.start("Ship?", "--allowedTools", "mcp__cuecard")
        terminal.see("First.")
        box.ask("/clear")
        terminal.lose("First.")
        box.ask("Again")
        terminal.see("Second.")
        assert "There is none yet" in json.dumps(box.model.requests[-1])
        sessions = {f"mcp-{file.stem}" for file in box.home.glob(".claude/projects/*/*.jsonl")}
        records = Store(box.home / ".local/share/cuecard").records()
        assert [each.surface for each in records] == ["ui_a", "ui_a"]
        assert len({each.conversation for each in records}) == 2 and records[0].conversation in sessions


@pytest.mark.parametrize(
    ("limited", "size", "queued"),
    [(False, 9_500, False), (False, 15_000, True), (True, 199_500, False), (True, 300_000, True)],
)
def test_a_second_codex_gets_its_own_pane_and_a_long_answer_whole(tmp_path, limited, size, queued):
    with Codex(tmp_path) as box:
        install(box, "codex")
        if not limited:
            settings = box.home / ".codex/config.toml"
            settings.write_text(re.sub("output_token_limit.*", "", settings.read_text()))
        box.model.script(Say("Hello there."))
        terminal = start_in_tmux(box, "codex", "Hello")
        terminal.see("Hello there.")
        answer = "".join(f'"{number:06}"\n' for number in range(size))[: size - 1] + "."
        (box.work / "plan.txt").write_text(answer)
        code = 'root = Surface([Text("Ship " + "it?"), Button("Go", reply(read("plan.txt")))])'
        wait = Call("genui_wait", {"surfaceID": "ui_a"})

        def react(request):
            return Say("Shipping now." if json.dumps(answer[:50])[1:-1] in json.dumps(request) else "I see.")

        box.model.script(Call("genui_render", {**RENDER, "code": code}), wait, react, react)
        box.run("tmux", "-S", "tmux", "new-window", "codex", "Ship?")
        terminal.see("Ship it?")
        terminal.see("genui_wait")
        terminal.keys("C-b", "o")
        # A press does not count while the file is still being read, and a long message asks for a second.
        panes = ("tmux", "-S", "tmux", "list-panes")
        terminal.until(lambda: terminal.keys("Enter") or box.run(*panes).stdout.count("\n") == 1)
        terminal.see("Shipping now.")
        assert json.dumps(box.model.requests[-1]).count(json.dumps(answer)[1:-1]) == 1
        # One that fits is queued too, if it comes before the wait has begun.
        assert user_messages(box)[-1] == answer or not queued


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


@pytest.mark.parametrize("options", [[], ["--no-daemon"]], ids=["daemon", "no daemon"])
def test_a_queued_answer_is_in_no_arguments_and_arrives_whole_or_is_refused(tmp_path, options):
    with Codex(tmp_path) as box:
        box.pane("codex", *options, "Hello").see("Noted 1.")
        thread = next(box.home.glob(".codex/sessions/*/*/*/*.jsonl")).stem[-36:]
        real, noted = box.run("which", "codex").stdout.strip(), tmp_path / "arguments"
        box.write("bin/codex", f'#!/bin/sh\necho "$@" >> {noted}\nexec {real} "$@"\n')
        (box.home / "bin/codex").chmod(0o755)
        box.env["PATH"] = f"{box.home / 'bin'}{os.pathsep}{box.env['PATH']}"
        # Not the Codex above this process, should the tests themselves run in one.
        script = "import os, sys; os.getppid = lambda: 1; from cuecard.hosts.mcp.codex import *; "
        script += "print(can_queue(sys.argv[1]), queue(sys.argv[1], sys.stdin.read()))"
        answer = "secret 语\n" * 100_000 + "end"
        assert box.run("python", "-c", script, thread, input=answer).stdout == "True True\n"
        box.model.request(2)
        assert user_messages(box)[-1] == answer
        assert box.run("python", "-c", script, thread, input=answer * 2).stdout == "True False\n"
        assert set(noted.read_text().splitlines()) == {"app-server proxy", *["app-server"] * len(options)}
        unknown = f"{thread[:-12]}{'0' * 12}"
        assert box.run("python", "-c", script, unknown, input="Hi").stdout == "False False\n"


@pytest.mark.parametrize("options", [[], ["--no-daemon"]], ids=["daemon", "no daemon"])
def test_a_review_can_be_the_first_thing_in_codex(tmp_path, options):
    with Codex(tmp_path) as box:
        Repository(box.work).commit({"a.py": "retries = 1\n"})
        (box.work / "a.py").write_text("retries = 5\n")
        terminal = start_in_tmux(box, "codex", *options)
        terminal.see("scripted-model")
        run_in_codex(terminal, "review")
        terminal.keys("y", "Tab")
        terminal.see("Sends")
        terminal.keys("Enter")
        terminal.see("Noted 1.")
        assert "ccepted" in user_messages(box)[-1]


def run_in_codex(terminal, command):
    # Typed, it would make Codex take an Enter that follows soon for part of a paste.
    terminal.type(f"\x1b[200~!{Path(sys.executable).with_name('cuecard')} {command}\x1b[201~")
    terminal.see(f"cuecard {command}")
    terminal.keys("Enter")
    terminal.see("esc close")


@pytest.mark.parametrize(("command", "place"), [("annotate", "Drop the table."), ("review", "a.py")])
def test_in_codex_a_command_opens_a_pane_and_queues_its_answer(tmp_path, command, place):
    with Codex(tmp_path) as box:
        Repository(box.work).commit({"a.py": "retries = 1\n"})
        (box.work / "a.py").write_text("retries = 5\n")
        box.model.script(Say("Drop the table."))
        terminal = start_in_tmux(box, "codex", "What now?")
        terminal.see("Drop the table.")
        run_in_codex(terminal, command)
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
