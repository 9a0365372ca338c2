"""What must hold in real pi and in real omp alike."""

import json
import os
import re
import signal
import subprocess
from functools import partial
from pathlib import Path

import pytest
from rigs.model import STORY, Call, Say, mentions_cards
from rigs.omp import Omp
from rigs.pi import Pi
from rigs.rpc import APPROVALS

FOCUSED = "esc leave"


@pytest.fixture(params=[Pi, Omp])
def host(request, tmp_path):
    with request.param(tmp_path) as sandbox:
        yield sandbox


def card(code=APPROVALS, title="Review", pause_after=None, id=None, **more):
    return Call("genui_render", {"title": title, **more, "code": code}, pause_after, id)


def show(host, *calls, **size):
    host.model.script(*calls, Say("Over to you."))
    pane = host.start(**size)
    host.ask("Show me")
    pane.see("Over to you.")
    return pane


def focus(pane):
    pane.keys("M-g")
    pane.see(FOCUSED)


def replies(host, text):
    return sum(text in said for said in host.model.said("user"))


def python_of(pane):
    children = subprocess.run(["pgrep", "-P", str(pane.pid), "-f", "cuecard rpc"], capture_output=True)
    return int(children.stdout or 0)


def test_a_card_streams_counts_by_itself_and_answers_once(host):
    host.model.script(card(pause_after=r"of 4\")])\nact"), Say("Over to you."))
    pane = host.start()
    host.ask("Show me")
    assert "Approve next" not in pane.see("0 of 4")
    host.model.resume()
    pane.see("Over to you.")
    assert "Card shown" in host.model.said("tool")[0]
    assert "answer with a card" in host.model.said("system")[0]
    assert list(host.model.tools()["genui_render"]["parameters"]["properties"]) == [
        "title",
        "surfaceID",
        "code",
        "edit",
    ]

    pane.keys("M-g", "Enter", "Enter")
    pane.see("2 of 4")
    pane.keys("Tab")
    pane.see("Apply the 2 approved changes")
    assert len(host.model.requests) == 2
    pane.keys("Enter")
    pane.see("Noted 3.")
    pane.lose(FOCUSED)
    host.ask("Thanks")
    pane.see("Noted 4.")
    assert replies(host, "Apply the 2 approved changes") == 1 and replies(host, "Thanks") == 1


@pytest.mark.parametrize("message", ["Go on", "/quit", "!touch ran"])
def test_a_reply_waits_for_a_busy_agent_and_is_never_a_command(host, message):
    code = f'root = Surface([Button("Send", reply("{message}"))])'
    host.model.script(card(code), Say("Still working. Finished.", pause_after="Still working."))
    pane = host.start()
    host.ask("Show me")
    pane.see("Still working")
    focus(pane)
    pane.keys("Enter")
    pane.lose(FOCUSED)
    host.model.resume()
    pane.see("Noted 3.")
    assert host.model.said("user", 3)[-1] == message and replies(host, message) == 1
    assert not (host.work / "ran").exists()


def test_a_copy_reaches_the_clipboard(host):
    pane = show(host, card('root = Surface([Button("Take", copy("make café"))])'))
    focus(pane)
    pane.see("make café")
    assert pane.copied("Enter", host.home) == "make café"


def test_a_reply_attaches_no_file(host):
    (host.work / ".env").write_text("hunter2")
    (host.work / "notes.txt").write_text("hunter2")
    pane = show(host, card('root = Surface([Button("Send", reply("See @.env @notes.txt, and @property"))])'))
    focus(pane)
    pane.keys("Enter")
    pane.see("Noted 3.")
    assert host.model.said("user", 3)[-1].endswith("@notes.txt, and @property")
    assert "hunter2" not in json.dumps(host.model.request(3))


def test_problems_and_refusals_reach_the_model(host):
    pane = show(host, card("No card here"), card('root = Surface([Text("Sound"), gone])'))
    refused, shown = host.model.said("tool")
    assert "No card was shown" in refused and "gone" in shown
    pane.see("Sound")


def test_parallel_calls_and_repeated_ids_each_get_their_own_card(host):
    def numbered(n, **more):
        return card(f'root = Surface([Text("Body {n}"), Text("End")])', f"Title {n}", **more)

    host.model.script([numbered(1, id="same"), numbered(2, pause_after="Body 2")], numbered(3, id="same"))
    pane = host.start(rows=50)
    host.ask("Show me")
    assert "Body 1" in pane.see("Body 2")
    host.model.resume()
    screen = pane.see("Noted 3.")
    assert [screen.count(f"Body {n}") for n in (1, 2, 3)] == [1, 1, 1]


@pytest.mark.parametrize("mode", [[], ["--mode", "json"]])
def test_print_mode_has_no_card_tools_but_keeps_vmarks(host, mode):
    (host.home / ".local/share/app.vmark").mkdir(parents=True)
    host.model.script(Call("vmark_session", {"action": "get_state"}))
    assert "Noted 2." in host.print("Hello", *mode).stdout
    tools = host.model.tools()
    assert sum(name.startswith("vmark_") for name in tools) == 10
    assert "ui" not in tools and not mentions_cards(host.model.request(1))
    assert "VMark" in host.model.said("tool")[0]


def test_a_session_that_began_in_print_mode_gets_cards_in_the_terminal(host):
    host.print("Hello")
    host.model.script(card())
    pane = host.start("-c")
    host.ask("Show me")
    assert "0 of 4" in pane.see("Noted 3.") and "genui_render" in host.model.tools(2)


def test_rpc_mode_has_no_card_tools(host):
    command = host.command(*host.program, *host.extension, "--mode", "rpc")
    with subprocess.Popen(command, cwd=host.work, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as agent:
        agent.stdin.write(b'{"id": "1", "type": "prompt", "message": "Hello"}\n')
        agent.stdin.flush()
        request = host.model.request(1)
        agent.terminate()
    assert not mentions_cards(request)


def test_the_setting_turns_cards_off(host):
    host.write(".config/cuecard/settings.toml", "cards = false")
    show(host)
    assert not {"genui_render", "ui", "genui_guide"} & set(host.model.tools())
    assert "answer with a card" not in host.model.said("system")[0]


def test_a_missing_python_side_is_one_line(host):
    host.env["CUECARD_PYTHON"] = str(host.home / "no-python")
    pane = show(host)
    assert pane.screen(history=True).count("Cuecard is off: its Python side is missing") == 1
    assert "genui_render" not in host.model.tools()


def test_the_card_recovers_when_python_dies(host):
    host.model.script(card(pause_after=r"of 4\")])\nact"), Say("Over to you."))
    pane = host.start()
    host.ask("Show me")
    pane.see("0 of 4")
    os.kill(python_of(pane), signal.SIGKILL)
    host.model.resume()
    pane.see("Over to you.")
    pane.keys("M-g", "Enter")
    pane.see("1 of 4")
    os.kill(python_of(pane), signal.SIGKILL)
    pane.lose(FOCUSED)
    pane.keys("M-g", "Enter", "Tab", "Enter")
    pane.see("Noted 3.")
    assert replies(host, "Apply the 2 approved changes") == 1


def test_resume_keeps_state_drafts_and_sent_marks_and_resends_nothing(host):
    pane = show(host, card(APPROVALS.replace("actions])", 'actions, Input("note", "Note")])', 1)))
    pane.keys("M-g", "Enter", "Tab", "Enter")
    pane.see("Noted 3.")
    focus(pane)
    pane.keys("Tab", "Tab")
    pane.type("half a thought")
    pane.see("half a thought")
    pane.keys("Escape")
    pane.lose(FOCUSED)
    python = python_of(pane)
    host.quit()
    pane.until(
        lambda: (
            not Path(f"/proc/{python}/cmdline").exists() or not Path(f"/proc/{python}/cmdline").read_text()
        )
    )

    pane = host.start("-c")
    screen = pane.see("half a thought")
    assert "1 of 4" in screen and "✓" in screen and "may not have reached" not in screen
    focus(pane)
    pane.keys("Tab", "Enter", "Escape")
    pane.lose(FOCUSED)
    host.ask("Again")
    pane.see("Noted 4.")
    assert replies(host, "Apply the 1 approved changes") == 1 and replies(host, "Again") == 1


def test_a_fork_goes_on_with_its_own_card(host):
    pane = show(host, card())
    pane.keys("M-g", "Enter", "Escape")
    pane.see("1 of 4")
    pane.lose(FOCUSED)
    host.quit()
    (session,) = host.home.glob(".*/agent/sessions/*/*.jsonl")

    pane = host.start("--fork", session)
    pane.see("1 of 4")
    pane.keys("M-g", "Enter", "Escape")
    pane.see("2 of 4")
    pane.lose(FOCUSED)
    host.quit()
    host.start("--session", session).see("1 of 4")


def test_cards_that_have_scrolled_away_can_be_operated(host):
    pane = show(
        host, card(), [card('root = Surface([Button("Other")])', "Second")], [Say(STORY), Call("nothing", {})]
    )
    assert "Other" not in pane.screen()
    pane.keys("M-g")
    pane.see("Other")
    pane.keys("M-g")
    pane.see("Card 2 of 2")
    pane.keys("M-p")
    pane.click("Approve next")
    pane.see("1 of 4")
    pane.keys("Tab", "Enter")
    assert host.model.request(5) and replies(host, "Apply the 1 approved changes") == 1
    pane.lose("Card 1 of 2")
    host.ask("Back in the editor")
    pane.see("Noted 6.")


def test_a_tall_card_shows_its_message_in_a_small_terminal_while_the_agent_works(host):
    code = 'root = Surface([map(range(40), n => Text("Row " + n)), Button("Send", reply("The message"))])'
    host.model.script(card(code), Say("Still working. " + STORY, pause_after="Still working."))
    pane = host.start(columns=80, rows=24)
    host.ask("Show me")
    pane.see("Still working")
    focus(pane)
    pane.see("The message")
    host.model.resume()
    pane.lose("Still working")
    pane.until(lambda: all(text in pane.screen() for text in ("─ Review ─", "The message", FOCUSED)))


def test_wide_text_survives_a_narrowing_terminal(host):
    pane = show(host, card(f'root = Surface([Text("{"日本語 😀 " * 12}The end")])'))

    def spans(columns):
        return any(columns - 3 <= len(line) and "╮" in line for line in pane.screen().split("\n"))

    for columns in (41, 24, 120):
        pane.resize(columns, 40)
        pane.until(partial(spans, columns))
    host.ask("Alive?")
    pane.see("Noted 3.")


def test_verdicts_on_real_hunks_come_back_as_one_message(host):
    def git(*words):
        assert (
            host.run("git", "-c", "user.name=T", "-c", "user.email=t@example.invalid", *words).returncode == 0
        )

    lines = [f"line_{n} = {n}\n" for n in range(1, 41)]
    (host.work / "a.py").write_text("".join(lines))
    git("init"), git("add", "."), git("commit", "-m", "First")
    lines[1], lines[29] = "line_2 = 'good'\n", "line_30 = 'bad'\n"
    (host.work / "a.py").write_text("".join(lines))
    code = 'd = gitDiff()\nroot = Surface([Diff(d, "v"), Button("Send", reply("Revert rejected hunks", $v))])'
    pane = show(host, card(code), rows=40)
    pane.see("'good'")
    assert "good" not in host.model.said("tool")[0]
    focus(pane)
    pane.keys("y", "n", "c")
    pane.type("Why this?")
    pane.keys("Enter", "Tab")
    pane.see("Revert rejected hunks")
    pane.keys("Enter")
    pane.see("Noted 3.")
    text, data = host.model.said("user")[-1].split("\n", 1)
    verdicts = json.loads(data)
    assert text == "Revert rejected hunks" and replies(host, text) == 1
    assert (verdicts["accepted"], verdicts["rejected"]) == (["a.py:1-5"], ["a.py:27-33"])
    assert [(comment["file"], comment["text"]) for comment in verdicts["comments"]] == [("a.py", "Why this?")]


def test_a_disabled_script_is_reported_in_a_hidden_note(host):
    code = 'ui.mount({describe: () => button("b", "Break"), onEvent() { throw new Error("broken") }})'
    pane = show(host, Call("ui", {"code": code}))
    pane.keys("M-g", *["Enter"] * 5, "Escape")
    pane.see("five")
    pane.lose(FOCUSED)
    host.ask("What now?")
    assert "Card ui_" not in pane.see("Noted 3.")
    assert "disabled" in json.dumps(host.model.request(3)["messages"][-2:])


def test_moving_in_the_tree_leaves_later_cards_behind(host):
    pane = show(host, card())
    host.model.script(card('root = Surface([Button("Later")])', "Second"), Say("Over again."))
    host.ask("More")
    pane.see("Over again.")
    host.ask("/tree")
    pane.see("Session Tree")
    pane.keys("Up", "Up", "Up", "Enter")
    if not isinstance(host, Omp):
        pane.see("No summary")
        pane.keys("Enter")
    pane.see("Navigated")
    pane.keys("M-g", "Enter")
    assert "Later" not in pane.see("1 of 4")


def test_page_keys_go_to_the_focused_card(host):
    (host.work / "rows.csv").write_text("name\n" + "".join(f"row-{n}.\n" for n in range(200)))
    pane = show(host, card('root = Surface([Data(read("rows.csv"))])'))
    focus(pane)
    pane.keys("PageDown", "PageDown", "PageDown")
    pane.lose("row-0.")


def test_a_projects_python_path_does_not_reach_cuecard(host):
    # omp reads the file by itself.
    (host.work / ".env").write_text("PYTHONPATH=.")
    if not isinstance(host, Omp):
        host.env["PYTHONPATH"] = "."
    (host.work / "queue.py").write_text("raise SystemExit('The project has a queue of its own')")
    assert "0 of 4" in show(host, card()).screen()


def test_a_card_that_follows_a_file_docks_after_python_has_died(host):
    (host.work / "build.log").write_text("compiling\n")
    pane = show(host, card())
    focus(pane)
    os.kill(python_of(pane), signal.SIGKILL)
    pane.lose(FOCUSED)
    host.model.script(card('root = Surface([Log(read("build.log", watch=true))])', "Build"))
    host.ask("Follow it")
    pane.until(lambda: all(text in pane.screen() for text in ("shown below", "compiling")))


def test_an_interrupted_call_leaves_no_card(host):
    host.model.script(card(pause_after="primary"))
    pane = host.start()
    host.ask("Show me")
    pane.see("Approve next")
    pane.keys("Escape")
    pane.lose("Approve next")
    pane.keys("M-g")
    host.ask("Still typing")
    pane.see("Noted 2.")


def test_cards_follow_a_change_of_theme(host):
    host.env["COLORTERM"] = "truecolor"
    command = 'pi.registerCommand("paint", {handler: (name, ctx) => ctx.ui.setTheme(name)})'
    host.write("paint.js", f"export default (pi) => void {command};")
    host.extension += ["-e", host.home / "paint.js"]
    pane = show(host, card(), rows=50)

    def button():
        return re.findall(r"48;2;([\d;]+)m +Approve next", pane.screen(colours=True))

    dark = pane.until(button)
    host.ask("/paint light")
    pane.until(lambda: button() not in (dark, []))
    host.ask("/paint dark")
    pane.until(lambda: button() == dark)


def test_a_terminal_editor_borrows_the_terminal(host):
    host.write("vim", '#!/bin/sh\nprintf "editing %s:" "$*"; read line; echo "$line" > typed')
    (host.home / "vim").chmod(0o700)
    host.env["EDITOR"] = str(host.home / "vim")
    (host.work / "db.py").touch()
    pane = show(host, card('root = Surface([Button("See", open("db.py:42"))])'))
    pane.keys("M-g", "Enter")
    pane.see("editing +42 db.py:")
    pane.keys("x", "Enter")
    pane.until((host.work / "typed").exists)
    pane.lose("editing")
    pane.see(FOCUSED)
    pane.keys("Escape")
    pane.lose(FOCUSED)
    host.ask("Back")
    pane.see("Noted 3.")


def test_a_comment_is_written_in_the_editor(host):
    host.write("vim", '#!/bin/sh\necho "From the editor" > "$2"')
    (host.home / "vim").chmod(0o700)
    host.env["EDITOR"] = str(host.home / "vim")
    pane = show(host, card('root = Surface([Code("a", name="c"), Button("See", reply(feedback($c)))])'))
    pane.keys("M-g", "c")
    pane.see("Comment on line 1")
    pane.keys("M-e")
    pane.see("From the editor")
