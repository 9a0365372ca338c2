"""A program on a real pseudo-terminal, whose screen is read by pyte."""

import fcntl
import json
import os
import select
import signal
import struct
import subprocess
import sys
import termios
import time

import pyte
from rigs.pace import CLICK, Pace

CUECARD = (sys.executable, "-m", "cuecard")
KEYS = {
    "enter": "\r",
    "tab": "\t",
    "shift+tab": "\x1b[Z",
    "space": " ",
    "escape": "\x1b[27u",
    "backspace": "\x7f",
    "up": "\x1b[A",
    "down": "\x1b[B",
    "right": "\x1b[C",
    "left": "\x1b[D",
    "end": "\x1b[F",
    "pagedown": "\x1b[6~",
    "alt+g": "\x1bg",
    "ctrl+c": "\x03",
    "ctrl+z": "\x1a",
}
# Becomes the leader of a session with this terminal, as a login does, and then the program.
_LOGIN = (
    "import fcntl, os, sys, termios; os.setsid(); fcntl.ioctl(2, termios.TIOCSCTTY, 0);"
    "os.execvp(sys.argv[1], sys.argv[1:])"
)


class Pty:
    """Standard output is a pipe unless `piped` is false, and standard input is one if `feeding`."""

    def __init__(self, *argv, cwd, env=(), columns=80, rows=24, feeding=False, piped=True):
        self.master, self.slave = os.openpty()
        self.written = b""
        self._pace = Pace()
        self.display = pyte.HistoryScreen(columns, rows, history=1000)
        self.display.write_process_input = self.send
        self._stream = pyte.ByteStream(self.display)
        self.resize(columns, rows)
        self.settings_found = termios.tcgetattr(self.slave)
        base = {"PATH": os.environ["PATH"], "HOME": str(cwd), "TERM": "xterm-256color", "LANG": "C.UTF-8"}
        self.process = subprocess.Popen(
            [sys.executable, "-S", "-c", _LOGIN, *map(str, argv)],
            cwd=cwd,
            env=base | {"CUECARD_HOME": str(cwd / ".cuecard")} | dict(env),
            stdin=subprocess.PIPE if feeding else self.slave,
            stdout=subprocess.PIPE if piped else self.slave,
            stderr=self.slave,
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process.poll() is None:
            self.process.kill()
        self.hang_up()
        self.process.__exit__(None, None, None)

    def hang_up(self):
        if self.master is not None:
            os.close(self.master)
            os.close(self.slave)
            self.master = None

    def send(self, text):
        os.write(self.master, text.encode())

    def keys(self, *names):
        for name in names:
            self._pace.before(name)
            self.send(KEYS.get(name, name))

    def feed(self, text, last=False):
        self.process.stdin.write(text.encode())
        self.process.stdin.flush()
        if last:
            self.process.stdin.close()

    def find(self, text):
        """The column and row where `text` starts."""
        self.see(text)
        return next((line.index(text), y) for y, line in enumerate(self.lines) if text in line)

    def click(self, text):
        self.see(text)
        self._pace.before(CLICK)
        x, y = self.find(text)
        self.send(f"\x1b[<0;{x + 1};{y + 1}M\x1b[<0;{x + 1};{y + 1}m")

    def resize(self, columns, rows):
        self.display.resize(rows, columns)
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))

    def signal(self, name):
        self.process.send_signal(signal.Signals[name])

    @property
    def lines(self):
        return [self._text(self.display.buffer[y]) for y in range(self.display.lines)]

    @property
    def screen(self):
        return "\n".join(self.lines).rstrip()

    @property
    def scrollback(self):
        return "\n".join([*map(self._text, self.display.history.top), self.screen])

    @property
    def restored(self):
        """Whether the settings, the modes and the cursor are as a shell expects them."""
        modes = {mode >> 5 for mode in self.display.mode} & {1000, 1003, 1006, 1049, 2004, 2026}
        usual = pyte.modes.DECAWM in self.display.mode and not self.display.cursor.hidden
        return usual and not modes and termios.tcgetattr(self.slave) == self.settings_found

    def until(self, condition, seconds=60):
        deadline = time.monotonic() + seconds
        while True:
            self._read(0)
            # A frame can arrive in parts, and only whole ones are judged.
            if 2026 << 5 not in self.display.mode and (result := condition()):
                return result
            assert time.monotonic() < deadline, f"Still waiting, with this on screen:\n{self.screen}"
            self._read(0.02)

    def see(self, text):
        self.until(lambda: text in self.screen)
        return self.screen

    def lose(self, text):
        self.until(lambda: text not in self.screen)

    def wait(self):
        self.until(lambda: self.process.poll() is not None)
        while self._read(0):
            pass
        return self.process.returncode

    def outcome(self):
        self.wait()
        return json.loads(self.process.stdout.read())

    def take(self, data):
        """Draw what the program wrote."""
        self._stream.feed(data)

    def _read(self, timeout):
        if self.master is None:
            return time.sleep(timeout)
        if not select.select([self.master], [], [], timeout)[0]:
            return False
        data = os.read(self.master, 1 << 20)
        self.written += data
        self.take(data)
        return True

    def _text(self, row):
        return "".join(row[x].data for x in range(self.display.columns)).rstrip()
