"""`cuecard show` and `cuecard demo` on a real pty."""

import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager

import pytest
from rigs.pty import CUECARD, Pty
from rigs.tmux import Pane

from cuecard.agent.conversation import Conversation
from cuecard.hosts.common.opening import editor_command
from cuecard.live.saved import SavedCard
from cuecard.store import Store

ASK = 'root = Surface([Input("n", "Name"), Button("Greet", reply("Hello " + $n))])'


@pytest.fixture
def show(tmp_path):
    def start(program=ASK, *words, name="a.genui", **options):
        (tmp_path / name).write_text(program)
        return Pty(*CUECARD, "show", name, *words, cwd=tmp_path, **options)

    return start


def script(path, body):
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return str(path)


def test_an_answer_goes_to_standard_output_and_the_card_stays(show):
    with show() as terminal:
        terminal.see("Name")
        terminal.keys("Zoë", "tab")
        terminal.see("Hello Zoë")
        terminal.keys("enter")
        assert terminal.outcome() == {
            "status": "answered",
            "reply": "Hello Zoë",
            "state": {"n": "Zoë"},
            "problems": [],
            "reason": None,
        }
        assert terminal.wait() == 0 and terminal.restored
        assert "sent" in terminal.screen and "esc" not in terminal.screen
        assert terminal.display.cursor.y == len(terminal.screen.splitlines())
        assert b"tsp" not in terminal.written


def test_keys_work_while_the_program_is_still_arriving(tmp_path):
    with Pty(*CUECARD, "show", "-", cwd=tmp_path, feeding=True) as terminal:
        terminal.feed('root = Surface([Input("n", "Name"), Text("half a sent')
        assert "writing" in terminal.see("half a sent")
        terminal.keys("early")
        terminal.see("early")
        terminal.feed('ence"), Button("Go", reply($n))])', last=True)
        terminal.lose("writing")
        terminal.keys("!", "tab", "enter")
        assert terminal.outcome()["reply"] == "early!"


def test_a_burst_of_keys_is_all_taken_and_the_message_is_drawn_before_it_goes(show):
    with show() as terminal:
        terminal.see("Name")
        terminal.keys("x" * 300, "\x15", "burst", "tab", "enter")
        assert terminal.outcome()["reply"] == "Hello burst"
        assert b"Hello burst" in terminal.written


def test_the_caret_is_the_terminals_own_and_a_lone_escape_dismisses(show):
    with show() as terminal:
        terminal.see("Name")
        cursor = terminal.display.cursor
        assert not cursor.hidden and not terminal.display.buffer[cursor.y][cursor.x].reverse
        terminal.send("a\x1b")
        outcome = terminal.outcome()
        assert (outcome["status"], outcome["state"], terminal.wait()) == ("dismissed", {"n": "a"}, 0)


def test_time_runs_out(show):
    with show(ASK, "--timeout", "0.2") as terminal:
        assert terminal.outcome()["status"] == "timed_out" and terminal.restored


def test_without_a_terminal_or_a_card_nothing_is_shown(show, tmp_path):
    done = subprocess.run(
        [*CUECARD, "show", "-"],
        input=ASK,
        text=True,
        capture_output=True,
        start_new_session=True,
        cwd=tmp_path,
    )
    assert (done.returncode, json.loads(done.stdout)["status"], done.stderr) == (1, "not_shown", "")
    with show("just some words") as terminal:
        outcome = terminal.outcome()
        assert outcome["status"] == "not_shown" and outcome["problems"]


@pytest.mark.parametrize(
    ("how", "code"), [("ctrl+c", 130), ("SIGTERM", 143), ("SIGHUP", 129), ("SIGQUIT", 131)]
)
def test_the_terminal_is_restored_however_it_ends(show, how, code):
    with show() as terminal:
        terminal.see("Name")
        terminal.keys("alt+g")
        terminal.see("esc back")
        assert not terminal.restored
        (terminal.signal if how.startswith("SIG") else terminal.keys)(how)
        assert terminal.wait() == code and terminal.restored
        assert terminal.outcome()["status"] == "dismissed"


def test_the_terminal_is_restored_after_a_crash(tmp_path):
    code = f"""
import cuecard, cuecard.hosts.tty as tty
card = cuecard.Card(); card.feed({ASK!r})
tty.session.Session._take = lambda _, item: item == tty.session.Key("a") and 1 / 0
tty.show(card)"""
    with Pty(sys.executable, "-c", code, cwd=tmp_path) as terminal:
        terminal.see("Name")
        terminal.keys("a")
        assert terminal.wait() == 1 and terminal.restored and "ZeroDivisionError" in terminal.screen


def test_a_closed_terminal_ends_it(show):
    with show() as terminal:
        terminal.see("Name")
        terminal.hang_up()
        assert terminal.outcome()["status"] == "dismissed"


def test_ctrl_z_and_the_mouse_below_a_shells_output(tmp_path):
    (tmp_path / "a.genui").write_text(ASK)
    with Pty("bash", "--norc", cwd=tmp_path, piped=False, env={"PS1": "ready> "}) as terminal:
        terminal.see("ready>")
        terminal.send(f"seq 30; printf partial; {' '.join(CUECARD)} show a.genui\r")
        assert "partial\n╭" in terminal.see("esc close")
        terminal.keys("Al")
        terminal.see("Al")
        terminal.keys("ctrl+z")
        terminal.see("Stopped")
        assert 1003 << 5 not in terminal.display.mode and "Name" not in terminal.screen
        terminal.send("fg\r")
        terminal.click("Greet")
        terminal.see("Hello Al")
        terminal.click("Greet")
        terminal.see('"answered"')
        assert "\n1\n2\n" in terminal.scrollback


@contextmanager
def stopped_job(folder, wrapper=""):
    """A shell that reports its jobs at once, with a card that Ctrl+Z has stopped."""
    (folder / "a.genui").write_text(ASK)
    with Pty("bash", "--norc", "-b", cwd=folder, piped=False, env={"PS1": "ready> "}) as terminal:
        terminal.see("ready>")
        terminal.send(f"{wrapper} {' '.join(CUECARD)} show a.genui\r")
        terminal.see("esc close")
        terminal.keys("ctrl+z")
        terminal.see("Stopped")
        yield terminal


def test_a_job_that_was_in_the_background_takes_keys_again(tmp_path):
    with stopped_job(tmp_path) as terminal:
        terminal.send("bg\r")
        terminal.until(lambda: terminal.screen.count("Stopped") == 2)
        terminal.send("fg\r")
        terminal.see("esc close")
        terminal.keys("Al", "tab")
        terminal.see("Hello Al")


def test_a_stopped_job_can_be_killed_and_leaves_the_shell_alone(tmp_path):
    with stopped_job(tmp_path) as terminal:
        terminal.send("kill %1\r")
        assert "Name" not in terminal.see("Exit 143")
        assert 1003 << 5 not in terminal.display.mode


def test_the_terminal_is_restored_before_a_wrapper_stops(tmp_path):
    with stopped_job(tmp_path, """sh -c '"$@"; true' sh""") as terminal:
        assert 1003 << 5 not in terminal.display.mode and "Name" not in terminal.screen
        terminal.send("fg\r")
        terminal.see("esc close")
        terminal.keys("Al", "tab")
        terminal.see("Hello Al")


def test_ctrl_z_in_the_editor_stops_the_whole_job(tmp_path):
    (tmp_path / "a.genui").write_text('root = Surface([Button("Edit", open("a.genui:1"))])')
    # An editor that read the terminal could take the shell's next line before it stopped.
    os.mkfifo(tmp_path / "done")
    env = {
        "PS1": "ready> ",
        "EDITOR": script(tmp_path / "tool", "test -t 0 && echo editing; read line <done"),
    }
    with (
        open(tmp_path / "done", "r+b", buffering=0) as done,
        Pty("bash", "--norc", cwd=tmp_path, piped=False, env=env) as terminal,
    ):
        terminal.see("ready>")
        terminal.send(f"{' '.join(CUECARD)} show a.genui\r")
        for sight, keys in [("Opens", "enter"), ("editing", "ctrl+z"), ("Stopped", "fg\r")]:
            terminal.see(sight)
            terminal.keys(keys)
        done.write(b"\n")
        terminal.see("Opens")
        terminal.keys("escape")
        terminal.see('"dismissed"')


def test_a_tall_card_follows_the_size_and_is_whole_in_scrollback(show):
    texts = ", ".join(f'Text("line {n}.")' for n in range(30))
    with show(f'root = Surface([{texts}, Button("Go")])') as terminal:
        assert len(terminal.see("esc close").splitlines()) == 18
        terminal.resize(40, 40)
        terminal.until(lambda: terminal.lines[29].endswith("╯") and len(terminal.lines[29]) == 40)
        assert terminal.screen.count("╭") == 1
        terminal.keys("escape")
        terminal.wait()
        assert all(terminal.scrollback.count(f"line {n}.") == 1 for n in range(30))


class Named(Pty):
    """A terminal that says what it is."""

    version = ""

    def take(self, data):
        if b"\x1b[>0q" in data:
            self.send(f"\x1bP>|{self.version}\x1b\\")
        super().take(re.sub(rb"\x1b\[\?1036[sr]", b"", data))


@pytest.mark.parametrize(
    ("version", "sent"),
    [
        ("kitty(0.26.5)", []),
        ("kitty(0.28.0)", [b"\x1b_G"]),
        ("iTerm2 3.5.0", [b"\x1b]1337"]),
        ("XTerm(379)", [b"?1036h", b"?1036r"]),
        ("tmux 3.3a", []),
    ],
)
def test_what_a_terminal_is_sent_depends_on_its_own_word(tmp_path, version, sent):
    (tmp_path / "a.svg").write_text('<svg viewBox="0 0 9 1"><rect width="9" height="1"/></svg>')
    (tmp_path / "a.genui").write_text('root = Surface([Figure("a.svg", "Bar")])')
    inherited = {"KITTY_WINDOW_ID": "1", "XTERM_VERSION": "XTerm(379)", "COLORTERM": "truecolor"}
    with Named(*CUECARD, "show", "a.genui", "--timeout", "0", cwd=tmp_path, env=inherited) as terminal:
        terminal.version = version
        assert terminal.wait() == 0
        codes = [b"\x1b_G", b"\x1b]1337", b"?1036h", b"?1036r"]
        assert [code for code in codes if code in terminal.written] == sent


def test_mouse_reports_on_their_way_do_not_reach_the_shell(tmp_path):
    class Far(Pty):
        def take(self, data):
            if b"\x1b[?1003l" in data:
                self.send("\x1b[<35;9;2M")
            super().take(data)

    (tmp_path / "a.genui").write_text(ASK)
    line = f"{' '.join(CUECARD)} show a.genui; echo over; head -n1"
    with Far("sh", "-c", line, cwd=tmp_path, piped=False) as terminal:
        terminal.see("Name")
        terminal.keys("escape")
        terminal.see("over")
        terminal.keys("enter")
        terminal.wait()
        assert terminal.screen.endswith("over") and b"35;9" not in terminal.written


def test_a_followed_file_is_drawn_as_it_grows(show, tmp_path):
    (tmp_path / "a.log").write_text("first\n")
    with show('log = read("a.log", watch=true)\nroot = Surface([Log(log)])') as terminal:
        assert "following" in terminal.see("first")
        (tmp_path / "a.log").write_text("first\nsecond\n")
        terminal.see("second")


def test_an_idle_card_waits_without_a_timer(tmp_path):
    code = f"""
import cuecard, select, sys
from cuecard.hosts.tty import show
wait = select.select
select.select = lambda *args: (args[3] is None and print("idle", file=open("idle", "w")), wait(*args))[1]
card = cuecard.Card(); card.feed({ASK!r}); card.close(); show(card)"""
    with Pty(sys.executable, "-c", code, cwd=tmp_path) as terminal:
        terminal.until((tmp_path / "idle").exists)
        assert "Name" in terminal.see("esc close")


def test_a_scripts_post_is_confirmed_first(show):
    program = """ui.mount({describe: () => button("b", "Roll"),
        onEvent() { state.n = (state.n ?? 0) + 1; ui.post("Roll number " + state.n) }})"""
    with show(program, name="a.ts") as terminal:
        terminal.see("Roll")
        terminal.keys("enter")
        terminal.see("Roll number 1")
        terminal.keys("enter")
        assert terminal.outcome()["reply"] == "Roll number 1"


def test_open_runs_the_browser_and_the_editor_without_a_shell(show, tmp_path):
    (tmp_path / "a $(b).py").write_text("")
    tool = script(tmp_path / "tool", 'printf "[%s]" "$@" >> opened')
    program = (
        'root = Surface([Button("Edit", open("a $(b).py:7")), Link("Web", "https://a.example/?x=1&y=$z")])'
    )
    opened = tmp_path / "opened"
    with show(program, env={"EDITOR": tool, "BROWSER": tool}) as terminal:
        terminal.see("Opens")
        terminal.keys("enter")
        terminal.until(lambda: terminal.written.count(b"\x1b[?2004h") == 2)
        terminal.keys("tab", "enter")
        terminal.until(lambda: opened.read_text() == "[+7][a $(b).py][https://a.example/?x=1&y=$z]")
    with show(program, env={"EDITOR": "no-such-editor"}) as terminal:
        terminal.see("Opens")
        terminal.keys("enter")
        terminal.see("no-such-editor was not found")


def test_each_editor_is_told_the_line_its_own_way(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    for editor, place, words, needs_terminal in [
        ("code --wait", "a.py:3", ["--wait", "--goto", "a.py:3"], False),
        ("hx", "a.py", ["a.py:1"], True),
        ("vim", "+quit:2", ["+2", os.path.join(".", "+quit")], True),
    ]:
        program = script(tmp_path / editor.split()[0], "")
        monkeypatch.setenv("VISUAL", editor)
        assert editor_command(place) == ([program, *words], needs_terminal)


def test_an_editor_is_not_taken_from_the_working_folder_unless_named_so(tmp_path, monkeypatch):
    program = script(tmp_path / "code", "")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", os.curdir)  # As it is on Windows, whatever PATH says.
    monkeypatch.setenv("VISUAL", "code")
    with pytest.raises(OSError, match="not found"):
        editor_command("a.py")
    monkeypatch.setenv("VISUAL", "./code")
    assert editor_command("a.py")[0][0] == program


def test_a_saved_card_is_reopened_by_id_and_keeps_what_is_typed(tmp_path):
    conversation = Conversation(Store(tmp_path / ".cuecard"), "talk", str(tmp_path))
    conversation.run("call", "genui_render", {"title": "Saved", "code": ASK})
    id = conversation.cards["call"].id
    with Pty(*CUECARD, "show", id, cwd=tmp_path) as terminal:
        terminal.see("Saved")
        terminal.keys("kept", "escape")
        terminal.wait()
    assert SavedCard.reopen(Store(tmp_path / ".cuecard"), id).card.state == {"n": "kept"}
    with Pty(*CUECARD, "show", "nosuchid", cwd=tmp_path) as terminal:
        assert terminal.wait() == 2 and "neither a file nor a saved card" in terminal.screen


def test_a_small_card_is_drawn_before_the_store_is_loaded(tmp_path):
    (tmp_path / "a.genui").write_text(ASK)
    code = """
import os, sys
from cuecard.cli import main
write = os.write
os.write = lambda fd, data: sys.exit(print(*sys.modules)) if b"Name" in bytes(data) else write(fd, data)
main(["show", "a.genui"])"""
    with Pty(sys.executable, "-c", code, cwd=tmp_path) as terminal:
        terminal.wait()
        loaded = set(terminal.process.stdout.read().decode().split())
    assert "cuecard.live.saved" in loaded
    assert not loaded & {"sqlite3", "platformdirs", "pathlib", "decimal", "socket", "cuecard.sources"}


def test_the_demo_goes_from_card_to_card_in_any_folder(tmp_path):
    with Pty(*CUECARD, "demo", cwd=tmp_path, piped=False) as terminal:
        terminal.see("$77,641.14")
        terminal.lose("writing")
        assert "Saved" in terminal.screen and "more" not in terminal.screen
        terminal.keys("escape")
        terminal.see("3 undecided")
        terminal.keys("y", "tab", "enter")
        terminal.see("would now get this")
        terminal.see("test_rounds_to_cents")
        terminal.keys("ctrl+c")
        assert terminal.wait() == 130 and terminal.restored


def test_without_a_terminal_the_demo_is_plain_text(tmp_path):
    done = subprocess.run(
        [*CUECARD, "demo", "hakone"],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        start_new_session=True,
        cwd=tmp_path,
    )
    assert done.returncode == 0 and "Lake Ashi" in done.stdout and "\x1b" not in done.stdout


def test_a_script_s_copy_reaches_the_clipboard(tmp_path):
    (tmp_path / "a.ts").write_text('ui.mount({describe: () => Button("Take", copy("make café"))})')
    pane = Pane([*CUECARD, "show", "a.ts"], cwd=tmp_path)
    try:
        pane.see("make café")
        assert pane.copied("Enter", tmp_path) == pane.tmux("show-buffer") == "make café"
    finally:
        pane.close()


def test_a_comment_is_written_in_the_editor(show, tmp_path):
    tool = script(
        tmp_path / "tool", 'test -t 0 && printf " more\\nand a line\\n" >> "$2"; echo "$2" > drafted'
    )
    program = 'root = Surface([Code("a", name="c"), Button("Send", reply(feedback($c)))])'
    with show(program, env={"EDITOR": tool}) as terminal:
        terminal.see("c comment")
        terminal.keys("cSome", "\x07")
        terminal.see("and a line")
        terminal.keys("enter", "tab")
        terminal.see("Line 1")
        terminal.keys("enter")
        assert terminal.outcome()["reply"].endswith("Some more\nand a line")
    assert not os.path.exists((tmp_path / "drafted").read_text().strip())
