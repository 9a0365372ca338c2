"""The plugin in the real OpenCode TUI."""

import os
import re
import signal

import pytest
from rigs.model import Call, Say
from rigs.opencode import OpenCode, fence, render
from rigs.samples import APPROVALS, YES
from rigs.tmux import descendant


@pytest.fixture
def opencode(tmp_path):
    with OpenCode(tmp_path) as opencode:
        yield opencode


def test_a_fence_streams_inline_and_is_operated_by_mouse(opencode):
    model, terminal = opencode.model, opencode.start()
    model.script(Say(fence(APPROVALS), pause_after="actions = "))
    opencode.ask("Review")
    assert "Approve next" not in terminal.see("0 of 4")
    model.resume()
    screen = terminal.see("Over to you.")
    assert "root = " not in screen
    terminal.see("to operate")
    terminal.click("Approve next")
    terminal.see("1 of 4")
    assert len(model.requests) == 1
    terminal.click("Apply")
    terminal.see("Apply 1 changes")
    terminal.keys("Enter")
    terminal.see("Noted 2.")
    assert model.said("user")[-1] == "Apply 1 changes"
    assert "".join(model.said("system")).count("```genui fence") == 1
    assert {"genui_render", "ui"} <= set(model.tools())


def test_a_copied_cell_reaches_the_clipboard(opencode):
    terminal = opencode.start()
    opencode.model.script(Say(fence('root = Surface([Data([{a: "café"}, {a: "tea"}])])')))
    opencode.ask("Show me")
    terminal.see("to operate")
    terminal.keys("M-g")
    terminal.see("sort")
    assert terminal.copied("c", opencode.home) == "café"


def test_a_tools_card_is_docked_keeps_its_state_after_resume_and_resends_nothing(opencode):
    model, terminal = opencode.model, opencode.start()
    model.script(Call("skill", {"id": "genui"}), render(APPROVALS), Say("Shown."))
    opencode.ask("Review")
    screen = terminal.see("Shown.")
    assert "root = Surface" in model.said("tool")[0]
    screen = terminal.see("to operate")
    assert screen.index("Shown.") < screen.rindex("0 of 4")
    terminal.resize(80, 24)
    terminal.until(lambda: re.search(r"╭─ Review ─{60,66}╮", terminal.screen()))
    terminal.resize(100, 40)
    terminal.keys("M-g")
    terminal.keys("Enter", "Enter", "Tab")
    terminal.see("Apply 2 changes")
    terminal.keys("Enter")
    terminal.see("Noted 4.")
    terminal.see("alt+g opens it")
    opencode.quit()

    terminal = opencode.start("--continue")
    terminal.see("2 of 4")
    terminal.keys("M-g")
    terminal.keys("Tab", "Enter")
    terminal.see("esc leave")
    terminal.keys("Escape")
    terminal.lose("esc leave")
    opencode.ask("Anything else")
    terminal.see("Noted 5.")
    assert model.said("user").count("Apply 2 changes") == 1


def test_problems_edits_full_screen_and_a_killed_python(opencode):
    model, terminal = opencode.model, opencode.start()
    edit = render('counts = Text($done + " so far")', edit=True)
    faulty = Say(fence('root = Surface([Text("Sound"), absent])'))
    model.script(faulty, render("nothing = 1"), render(APPROVALS), Say("Shown."), edit, Say("Edited."))
    opencode.ask("First")
    terminal.see("Over to you.")
    opencode.ask("Second")
    terminal.see("Shown.")
    assert any("absent" in text and "had problems" in text for text in model.said("user", 2))
    assert "root" in model.said("tool", 3)[-1]
    terminal.see("to operate")
    terminal.click("Approve next")
    terminal.see("1 of 4")
    terminal.keys("Escape")
    terminal.see("to operate")

    os.kill(descendant(terminal.pid, "cuecard.hosts.opencode"), signal.SIGKILL)
    opencode.ask("Third")
    terminal.see("1 so far")
    terminal.see("Edited.")
    terminal.keys("M-g")
    terminal.keys("M-g")
    terminal.lose(opencode.READY)
    terminal.keys("Escape")
    terminal.see(opencode.READY)


def test_the_same_fence_twice_is_two_cards_and_a_fork_has_its_own(opencode):
    model, terminal = opencode.model, opencode.start(rows=60)
    model.script(Say(fence(APPROVALS)), Say(fence(APPROVALS) + " Again."))
    opencode.ask("First")
    terminal.see("to operate")
    terminal.click("Approve next")
    terminal.see("1 of 4")
    terminal.keys("Escape")
    terminal.see("to operate")
    opencode.ask("Second")
    terminal.see("Again.")
    terminal.until(lambda: re.findall(r"(\d) of 4", terminal.screen()) == ["1", "0"])
    opencode.quit()

    (original,) = re.findall(
        r"ses_\w+", opencode.run(opencode.program, "session", "list", "--standalone").stdout
    )
    forked = opencode.run(
        opencode.program, "api", "--standalone", "post", f"/api/session/{original}/fork", "--data", "{}"
    )
    terminal = opencode.start("--session", re.search(r"ses_\w+", forked.stdout)[0], rows=60)
    terminal.until(lambda: re.findall(r"(\d) of 4", terminal.screen()) == ["1", "0"])
    terminal.click("Approve next")
    terminal.until(lambda: re.findall(r"(\d) of 4", terminal.screen()) == ["1", "1"])
    terminal.keys("Escape")
    terminal.lose("esc")
    opencode.quit()
    terminal = opencode.start("--session", original, rows=60)
    terminal.until(lambda: re.findall(r"(\d) of 4", terminal.screen()) == ["1", "0"])


def test_a_card_that_has_scrolled_away_is_shown_again_before_it_sends(opencode):
    model, terminal = opencode.model, opencode.start()
    model.script(Say(fence(APPROVALS) + "\n\nMore." * 40 + " The end.", pause_after="Over to you."))
    opencode.ask("Review")
    terminal.see("to operate")
    terminal.click("Apply")
    terminal.see("Apply 0 changes")
    model.resume()
    terminal.see("The end.")
    terminal.lose("Apply 0 changes")
    terminal.keys("Enter")
    assert "✓ sent" not in terminal.see("Apply 0 changes")
    terminal.keys("Enter")
    assert model.said("user", 2)[-1] == "Apply 0 changes"


def test_a_question_takes_the_keys_back_and_each_session_has_its_own_dock(opencode):
    model, terminal = opencode.model, opencode.start()
    options = [{"label": label, "description": label} for label in ("Red", "Blue")]
    question = Call(
        "question", {"questions": [{"question": "Which?", "header": "Colour", "options": options}]}
    )
    model.script(render(YES), [Say("Thinking.", pause_after="Thinking."), question], Say("Painted."))
    opencode.ask("Review")
    terminal.see("to operate")
    terminal.keys("M-g")
    terminal.see("esc leave")
    model.resume()
    terminal.see("Blue")
    terminal.keys("Enter")
    terminal.see("Painted.")
    assert "Red" in model.said("tool")[-1]
    assert "Yes, ship" not in model.said("user")

    opencode.ask("/new")
    terminal.lose("Painted.")
    opencode.ask("Another")
    assert "╭" not in terminal.see("Noted 4.")
    terminal.type("\x1b[<0;6;1M\x1b[<0;6;1m")  # A click on the first tab.
    terminal.see("╭─ Review")


def test_a_comment_is_written_in_the_editor(opencode):
    editor = opencode.home / "vim"
    editor.write_text('#!/bin/sh\necho "From the editor" > "$2"\n')
    editor.chmod(0o755)
    opencode.env["EDITOR"] = str(editor)
    model, terminal = opencode.model, opencode.start()
    model.script(render('root = Surface([Code("a", name="c")])'), Say("Shown."))
    opencode.ask("Review")
    terminal.see("Shown.")
    terminal.see("to operate")
    terminal.keys("M-g")
    terminal.see("c comment")
    terminal.keys("c")
    terminal.see("Comment on line 1")
    terminal.keys("M-e")
    terminal.see("From the editor")


def test_an_editor_borrows_the_terminal_and_a_card_follows_the_theme(opencode):
    editor = opencode.home / "editor"
    editor.write_text('#!/bin/sh\necho "Editing $*"\nread line\n')
    editor.chmod(0o755)
    opencode.env["EDITOR"] = str(editor)
    (opencode.work / "notes.txt").write_text("Notes")
    code = (
        'root = Surface([Input("who", "Name"), Text("Hello " + $who), Button("Edit", open("notes.txt:3"))])'
    )
    model, terminal = opencode.model, opencode.start()
    model.script(render(YES, title="Earlier", surfaceID="ui_b"), render(code), Say("Shown."))
    opencode.ask("Review")
    terminal.see("Shown.")
    terminal.see("▸ Earlier · alt+g twice")
    terminal.see("to operate")
    terminal.keys("M-g")
    # A paste, then a key as the kitty protocol sends it.
    terminal.type("\x1b[200~Ada\x1b[201~\x1b[49:33;2u")
    terminal.see("Hello Ada!")
    terminal.keys("Tab", "Enter")
    terminal.see("Editing +3 ")
    terminal.keys("Enter")
    terminal.see("Hello Ada!")
    terminal.keys("Escape")
    terminal.see("to operate")

    def colours():
        lines = terminal.screen(colours=True).splitlines()
        return [set(re.findall(r"38;2;\d+;\d+;\d+", line)) for line in lines if "Hello Ada!" in line]

    before = colours()[0]
    terminal.type("/themes")
    terminal.see("Switch theme")
    terminal.keys("Enter")
    terminal.see("Themes")
    terminal.type("dracula")
    terminal.lose("aura")
    terminal.keys("Enter")
    terminal.until(lambda: (now := colours()) and now[0] != before)


def test_a_subagent_gets_no_card_tools(opencode):
    model, terminal = opencode.model, opencode.start()
    model.script(Call("subagent", {"agent": "general", "description": "Look", "prompt": "Look around"}))
    opencode.ask("Delegate")
    terminal.see("Noted 3.")
    assert ["genui_render" in model.tools(number) for number in (1, 2, 3)] == [True, False, True]


def test_print_mode_gets_neither_the_tools_nor_the_reminder(opencode):
    assert "Noted 1." in opencode.print("Hello").stdout
    assert not {"genui_render", "ui"} & set(opencode.model.tools())
    assert opencode.model.said("user") == ["Hello"]


def test_the_plugin_can_be_turned_off(opencode):
    opencode.configure("-cuecard")
    opencode.model.script(Say(fence(YES)))
    terminal = opencode.start()
    opencode.ask("Hello")
    terminal.see("root = Surface")
    assert "genui_render" not in opencode.model.tools()


def test_a_missing_python_side_is_one_line_and_the_agent_works(opencode):
    for loader in (opencode.home / ".config/opencode/plugins/cuecard").glob("*.js"):
        loader.write_text(re.sub(r'python = ".*"', 'python = "/gone"', loader.read_text(), count=1))
    terminal = opencode.start()
    terminal.see("Cuecard is off")
    opencode.ask("Hello")
    terminal.see("Noted 1.")


def test_on_the_home_screen_only_an_answer_starts_a_session(opencode):
    def sessions():
        return opencode.run(opencode.program, "session", "list", "--standalone").stdout

    (opencode.work / "plan.md").write_text("Drop the table.\n")
    terminal = opencode.start()
    opencode.ask("/card annotate plan.md")
    terminal.see("Drop the table.")
    terminal.keys("c")
    terminal.see("Comment on")
    terminal.type("Keep a backup\r")
    terminal.see("1 comment")
    terminal.keys("Escape")
    terminal.lose("Drop the table.")
    assert "ses_" not in sessions()

    opencode.ask("/card annotate plan.md")
    terminal.see("Keep a backup")
    terminal.keys("Tab")
    terminal.see("Sends")
    terminal.keys("Enter")
    terminal.see("Noted 1.")
    assert "Keep a backup" in opencode.model.said("user")[-1]
    assert "genui_render" in opencode.model.tools()
    assert sessions().count("ses_") == 1
