"""A real terminal for a program under test: one tmux pane on a server of its own."""

import base64
import os
import re
import shlex
import subprocess
import time
import uuid

from rigs.pace import CLICK, Pace

PATIENCE = float(os.environ.get("CUECARD_TEST_PATIENCE", 90))


def until(condition, describe=lambda: "", timeout=PATIENCE):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + timeout
    while not (found := condition()):
        assert time.monotonic() < deadline, f"Waited {timeout} s in vain.\n{describe()}"
        time.sleep(0.05)
    return found


def descendant(pid, words):
    """The process below `pid` that has `words` in its command."""
    for child in subprocess.run(["pgrep", "-P", str(pid)], capture_output=True, text=True).stdout.split():
        command = subprocess.run(
            ["ps", "-ww", "-o", "args=", "-p", child], capture_output=True, text=True
        ).stdout
        if found := int(child) if words in command else descendant(child, words):
            return found
    return None


class Pane:
    def __init__(self, command, *, cwd, columns=90, rows=34):
        self.server = f"cuecard-{uuid.uuid4().hex[:12]}"
        self._pace = Pace()
        line = "exec " + shlex.join(map(str, command))
        self.tmux(
            *("start-server", ";", "set", "-g", "remain-on-exit", "on", ";", "set", "-g", "status", "off"),
            *(";", "set", "-s", "escape-time", "0", ";", "set", "-g", "default-shell", "/bin/sh", ";"),
            *("new-session", "-d", "-x", columns, "-y", rows, "-c", cwd, line),
        )

    def tmux(self, *words):
        command = ["tmux", "-u", "-f", "/dev/null", "-L", self.server, *map(str, words)]
        return subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout

    def copied(self, key, folder):
        """What a key has the program ask of the terminal's clipboard, by OSC 52."""
        output = folder / "output"
        output.touch()
        self.tmux("pipe-pane", f"cat > {shlex.quote(str(output))}")
        self.keys(key)
        asked = self.until(lambda: re.search(rb"\x1b]52;c;([^\x07\x1b]*)[\x07\x1b]", output.read_bytes()))
        return base64.b64decode(asked[1]).decode()

    def screen(self, *, colours=False, history=False):
        return self.tmux("capture-pane", "-p", *["-e"] * colours, *["-S", "-"] * history)

    def until(self, condition):
        return until(condition, self.screen)

    def see(self, text):
        """Wait for `text`, and give the screen that holds it."""
        return until(lambda: text in (seen := self.screen()) and seen, lambda: f"{text!r}\n{self.screen()}")

    def lose(self, text):
        self.until(lambda: text not in self.screen())

    def keys(self, *names):
        """Press keys by tmux's names, such as `Enter`, `Tab`, `BTab`, `Escape`, `M-g` and `C-c`."""
        for name in names:
            self._pace.before(name)
            self.tmux("send-keys", name)

    def type(self, text):
        self._pace.before(text)
        self._write(text)

    def _write(self, text):
        self.tmux("send-keys", "-H", *(f"{byte:02x}" for byte in text.encode()))

    def click(self, text):
        """Click the last place where `text` stands. Its line must hold no wide character before it."""
        self.see(text)
        self._pace.before(CLICK)
        lines = self.see(text).splitlines()
        row = max(index for index, line in enumerate(lines) if text in line)
        place = f"0;{lines[row].rindex(text) + 1 + len(text) // 2};{row + 1}"
        self._write(f"\x1b[<{place}M\x1b[<{place}m")

    def resize(self, columns, rows):
        self.tmux("resize-window", "-x", columns, "-y", rows)

    @property
    def pid(self):
        return int(self.tmux("display", "-p", "#{pane_pid}"))

    @property
    def ended(self):
        return self.tmux("display", "-p", "#{pane_dead}").strip() == "1"

    def close(self):
        self.tmux("kill-server")
