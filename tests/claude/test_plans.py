"""Approving plans in real Claude Code."""

import json
import re
import time
from pathlib import Path

import pytest
from rigs.mcp_clients import ClaudeWithMod
from rigs.model import Call

from cuecard.hosts.claude.plans import decision

PLAN = "# Storage\n\nDrop the table.\n\nAdd an index.\n"
REVISED = PLAN.replace("Drop", "Back up, then drop")
DIALOG = "Would you like to proceed?"
BAND = "Review the plan"


@pytest.fixture
def claude(tmp_path):
    with ClaudeWithMod(tmp_path) as box:
        yield box


def plan_file(request):
    return Path(re.search(r"/[^\s\"`]+/plans/[\w-]+\.md", json.dumps(request["messages"]))[0])


def proposes(text):
    def turn(request):
        plan_file(request).parent.mkdir(exist_ok=True)
        plan_file(request).write_text(text)
        return Call("ExitPlanMode", {})

    return turn


def result(claude, number):
    blocks = [block for message in claude.model.request(number)["messages"] for block in message["content"]]
    return json.dumps([each for each in blocks if isinstance(each, dict) and "tool_use_id" in each][-1])


def read(terminal):
    terminal.see(BAND)
    terminal.see("Claude's plan")
    terminal.keys("1")
    terminal.see("c comment")


def comment(terminal, text):
    terminal.keys("c")
    terminal.see("Comment on")
    terminal.type(text)
    terminal.see(text)
    terminal.keys("Enter")
    terminal.lose("Comment on")


def press(terminal, tabs, message):
    terminal.keys(*["Tab"] * tabs)
    terminal.see(message)
    terminal.keys("Enter")


def approve_in_dialog(terminal):
    terminal.see(DIALOG)
    time.sleep(1.5)  # It takes no yes until the keys have been still.
    terminal.keys("2")


def test_comments_go_back_and_the_next_round_is_approved_without_accepting_edits(claude):
    terminal = claude.start("--permission-mode", "acceptEdits")
    terminal.keys("BTab")
    terminal.see("plan mode on")
    claude.model.script(proposes(PLAN), proposes(REVISED))
    claude.ask("Plan it")
    read(terminal)
    terminal.keys("Down")
    comment(terminal, "Keep a backup")
    press(terminal, 1, "On the plan:")
    assert "not approved" in result(claude, 2) and "Keep a backup" in result(claude, 2)

    assert "Back up, then drop" in terminal.see("1 change since you sent")
    read(terminal)
    comment(terminal, "Go slowly")
    press(terminal, 2, "I approve the plan.")
    screen = terminal.see("Noted 3.")
    assert all(words in result(claude, 3) for words in ("has approved", "Back up, then drop", "Go slowly"))
    assert "Keep a backup" not in result(claude, 3)
    assert not re.search("(accept edits|auto mode|plan mode) on", screen)

    # The next plan is no round of that one. It changes on disk, so the approval does not cover it.
    time.sleep(1)  # So soon after a card, Shift+Tab is taken as meant for that.
    terminal.keys("BTab", "BTab")
    terminal.see("plan mode on")
    claude.model.script(proposes("# Cache\n\nWarm it.\n"))
    claude.ask("Plan more")
    assert "since you sent" not in terminal.see("Warm it.")
    read(terminal)
    plan_file(claude.model.request(4)).write_text("Delete everything.")
    press(terminal, 2, "I approve the plan.")
    assert "Delete everything." in terminal.see(DIALOG)
    assert len(claude.model.requests) == 4


def test_the_own_dialog_and_an_interruption_close_the_card_and_the_setting_turns_it_off(claude):
    terminal = claude.start("--permission-mode", "plan")
    claude.model.script(proposes(PLAN), proposes(PLAN))
    claude.ask("Plan it")
    terminal.see("Claude's plan")
    terminal.keys("Escape")
    terminal.lose(BAND)
    terminal.lose("Approve")

    claude.ask("Plan it again")
    terminal.see(BAND)
    terminal.keys("2")
    approve_in_dialog(terminal)
    assert "has approved" in result(claude, 3)
    assert "Approve " not in terminal.see("Noted 3.")

    claude.write(".config/cuecard/settings.toml", "plans = false")
    terminal = claude.start("--permission-mode", "plan")
    claude.model.script(proposes(PLAN))
    claude.ask("Plan it")
    assert "Approve " not in terminal.see(DIALOG)


def test_without_the_mod_the_card_stands_beside_the_dialog(claude):
    hooks = claude.plugin / "hooks/hooks.json"
    hooks.write_text(json.dumps({"hooks": json.loads(hooks.read_text())["hooks"]}))
    claude.model.script(proposes(PLAN), proposes(REVISED))
    tmux = ("tmux", "-u", "-f", "/dev/null", "-S", "tmux")
    words = ("new-session", "claude", "Plan it", "--permission-mode", "plan")
    terminal = claude.pane(*tmux, *words, columns=170, rows=40)
    claude.callback(claude.run, *tmux, "kill-server")
    terminal.see(DIALOG)
    terminal.see("c comment")
    comment(terminal, "Keep a backup")
    press(terminal, 1, "On the plan:")
    assert "Keep a backup" in result(claude, 2)

    terminal.see("1 change since you sent")
    terminal.keys("C-b", "o")
    approve_in_dialog(terminal)
    terminal.until(lambda: len(claude.run(*tmux, "list-panes").stdout.splitlines()) == 1)


def test_only_the_approving_button_approves():
    assert decision(PLAN, "On the plan:\n\nI approve the plan.")["behavior"] == "deny"
    assert decision(PLAN, "I approve the plan.")["updatedInput"] == {"plan": PLAN}
