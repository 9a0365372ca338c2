"""Where a real host runs: an empty home, a cleared environment and a network of loopback alone.

Run as a program, this file is the process that holds the network namespace. It hands out listening
sockets, so servers in the test's own process can be reached from inside.
"""

import fcntl
import os
import socket
import struct
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

SIOCSIFFLAGS, UP_LOOPBACK_RUNNING = 0x8914, 0x49


class Sandbox(ExitStack):
    """`home` and `work` are empty folders, `env` is all that a command inherits, and `model` is scripted."""

    def __init__(self, folder):
        from rigs.model import Model

        super().__init__()
        self.home, self.work, temporary = folder / "home", folder / "work", folder / "tmp"
        for made in (self.home, self.work, temporary):
            made.mkdir(parents=True, exist_ok=True)
        self.env = {
            "HOME": str(self.home),
            "TMPDIR": str(temporary),
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), "/usr/bin", "/bin"]),
            "TERM": "xterm-256color",
            "COLORTERM": "truecolor",
            "LANG": "C.UTF-8",
        }
        self._holder, theirs = socket.socketpair()
        with theirs:
            holder = subprocess.Popen(["unshare", "-rn", sys.executable, "-I", __file__], stdin=theirs)
        self.callback(holder.wait)
        self.callback(self._holder.close)
        self._enter = ["nsenter", "-t", str(holder.pid), "-U", "-n", "--preserve-credentials"]
        self.model = Model(self.listen())
        self.callback(self.model.close)

    def listen(self):
        """A socket that listens on a free loopback port inside."""
        self._holder.send(b"?")
        _, descriptors, _, _ = socket.recv_fds(self._holder, 1, 1)
        assert descriptors, "The host tests need `unshare -rn`, which this machine refuses."
        return socket.socket(fileno=descriptors[0])

    def command(self, *words):
        settings = [f"{name}={value}" for name, value in self.env.items()]
        return [*self._enter, "env", "-i", *settings, *map(str, words)]

    def run(self, *words, input="", timeout=150):
        """Run a command to its end, without a terminal."""
        options = {"cwd": self.work, "input": input, "timeout": timeout}
        return subprocess.run(self.command(*words), capture_output=True, encoding="utf-8", **options)

    def pane(self, *words, **size):
        """Start a command in a terminal, which closes with the sandbox."""
        from rigs.tmux import Pane

        pane = Pane(self.command(*words), cwd=self.work, **size)
        self.callback(pane.close)
        return pane

    def write(self, path, text):
        """Write a file under the home folder."""
        (self.home / path).parent.mkdir(parents=True, exist_ok=True)
        (self.home / path).write_text(text)


def _hold():
    with socket.socket() as probe:
        fcntl.ioctl(probe, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", UP_LOOPBACK_RUNNING))
    test = socket.socket(fileno=0)
    while test.recv(1):
        with socket.create_server(("127.0.0.1", 0)) as listener:
            socket.send_fds(test, [b"!"], [listener.fileno()])


if __name__ == "__main__":
    _hold()
