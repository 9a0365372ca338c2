"""The person's terminal, whatever standard input and output lead to."""

from __future__ import annotations

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from cuecard.render.input import Decoder, Input

_ESCAPE_SECONDS = 0.04  # How long an ESC waits for the rest of a sequence.
_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK", "SIGWINCH", "SIGTSTP", "SIGCONT")
_ENDING = frozenset(_SIGNALS[:5])


class NoTerminal(Exception):
    """There is no terminal to show a card on, or it has gone. The message says why."""


class Console:
    """A terminal's raw input and output.

    While it is open, `signals` gathers the names of those that arrive.
    """

    input_fd: int
    output_fd: int

    def __init__(self) -> None:
        self.signals: list[str] = []
        self._decoder = Decoder()
        self._unread: list[Input] = []
        self._handlers: dict[int, Any] = {}
        self._is_lent = False

    def __enter__(self) -> Console:
        if threading.current_thread() is threading.main_thread():
            for number in (getattr(signal, name) for name in _SIGNALS if hasattr(signal, name)):
                if signal.getsignal(number) not in (signal.SIG_IGN, None):
                    self._handlers[number] = signal.signal(number, self._note)
        self.take_over()
        return self

    def __exit__(self, *_: object) -> None:
        self.hand_back()
        for number, handler in self._handlers.items():
            signal.signal(number, handler)
        self._close()

    @contextmanager
    def lent(self) -> Iterator[None]:
        """Let another program have the terminal. Meanwhile Ctrl+Z stops us with it, and Ctrl+C is its own."""
        stop = getattr(signal, "SIGTSTP", 0)
        self.hand_back()
        self._is_lent = True
        if stop in self._handlers:
            signal.signal(stop, signal.SIG_DFL)
        try:
            yield
        finally:
            if stop in self._handlers:
                signal.signal(stop, self._note)
            self.take_over()
            self._is_lent = False

    @property
    def ended_by(self) -> str | None:
        return next((name for name in self.signals if name in _ENDING), None)

    @property
    def size(self) -> tuple[int, int]:
        """Columns and rows."""
        columns, rows = self._measure()
        return columns or 80, rows or 24

    def read(self, timeout: float | None) -> list[Input]:
        """What arrives within `timeout` seconds. `wake` or a signal ends the wait early."""
        if self._unread:
            inputs, self._unread = self._unread, []
            return inputs
        inputs = self._decoder.feed(self._receive(timeout))
        deadline = time.monotonic() + _ESCAPE_SECONDS
        while self._decoder.waiting:
            left = deadline - time.monotonic()
            more = self._receive(max(0, left))
            inputs += self._decoder.feed(more) if more or left > 0 else self._decoder.flush()
        return inputs

    def read_until(self, last: Callable[[Input], object], seconds: float) -> list[Input]:
        """What arrives up to an input that `last` accepts, or until time is up."""
        found: list[Input] = []
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0:
            inputs = self.read(left)
            for at, item in enumerate(inputs):
                found.append(item)
                if last(item):
                    self._unread = inputs[at + 1 :]
                    return found
        return found

    def write(self, text: str) -> None:
        raise NotImplementedError

    def take_over(self) -> None:
        """Read keys as they are pressed. Those typed ahead are dropped: they were not meant for a card."""
        raise NotImplementedError

    def hand_back(self) -> None:
        """Put the terminal's settings back as they were found."""
        raise NotImplementedError

    def wake(self) -> None:
        """End a `read`, from any thread."""
        raise NotImplementedError

    def suspend(self) -> None:
        """Stop the whole job until the shell resumes it. The terminal must be `lent`."""

    def _measure(self) -> tuple[int, int]:
        """Columns and rows, or zeros."""
        raise NotImplementedError

    def _receive(self, timeout: float | None) -> bytes | str:
        raise NotImplementedError

    def _close(self) -> None:
        raise NotImplementedError

    def _note(self, number: int, frame: FrameType | None) -> None:
        name = signal.Signals(number).name
        if self._is_lent and name not in ("SIGTERM", "SIGHUP"):
            return
        if name == "SIGINT" and name in self.signals:
            raise KeyboardInterrupt  # The first went unanswered, so the loop is stuck.
        self.signals.append(name)
        self.wake()


def open_console() -> Console:
    if os.environ.get("TERM") == "dumb":
        raise NoTerminal("This terminal cannot move its cursor (TERM=dumb).")
    if sys.platform == "win32":
        from cuecard.hosts.tty.windows import WindowsConsole

        return WindowsConsole()
    from cuecard.hosts.tty.posix import PosixConsole

    return PosixConsole()
