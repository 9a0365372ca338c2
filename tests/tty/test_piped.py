"""`cuecard show - --as FORMAT`, in a real terminal."""

import sys

from rigs.pty import Pty


def piping(format, folder):
    command = (sys.executable, "-m", "cuecard", "show", "-", "--as", format)
    return Pty(*command, cwd=folder, env={"TMPDIR": str(folder)}, feeding=True)


def test_piped_rows_are_ticked_and_sent_and_leave_no_copy(tmp_path):
    with piping("csv", tmp_path) as terminal:
        terminal.feed("name,price\nann,434.50\nbo,2.10\n", last=True)
        terminal.see("434.50")
        terminal.keys("down", "space", "tab", "enter")
        reply = terminal.outcome()["reply"]
    assert "piped data" in reply and "2.10" in reply and "ann" not in reply and "Changed" not in reply
    assert not list(tmp_path.rglob("piped.*"))


def test_a_piped_log_shows_while_it_is_written(tmp_path):
    with piping("log", tmp_path) as terminal:
        for line in ("compiling", "linking"):
            terminal.feed(line + "\n")
            terminal.see(line)
