"""A terminal on Linux, macOS and the BSDs."""

from __future__ import annotations

import errno
import os
import select
import signal
import termios
from contextlib import suppress
from io import FileIO

from cuecard.hosts.tty.console import Console, NoTerminal


class PosixConsole(Console):
    """The controlling terminal, on a system that has termios."""

    def __init__(self) -> None:
        super().__init__()
        fd, self._controlling = _open_terminal()
        self.input_fd = self.output_fd = fd
        if self._in_background:
            os.close(fd)
            raise NoTerminal("Another program has the terminal.")
        self._found = termios.tcgetattr(fd)
        # Files, unlike a pipe's numbers, are safe to use after they are closed.
        self._woken, self._waker = map(FileIO, os.pipe(), "rw")
        os.set_blocking(self._waker.fileno(), False)
        self._others_waker: int | None = None
        with suppress(ValueError):  # Only the main thread hears signals.
            # Python runs no handler for a signal that comes just before a wait, or to another thread.
            self._others_waker = signal.set_wakeup_fd(self._waker.fileno(), warn_on_full_buffer=False)

    @property
    def _in_background(self) -> bool:
        try:
            return self._controlling and os.tcgetpgrp(self.input_fd) != os.getpgrp()
        except OSError:
            return True

    def write(self, text: str) -> None:
        try:
            data = memoryview(text.encode(errors="replace"))
            while data:
                data = data[os.write(self.output_fd, data) :]
        except OSError:
            raise NoTerminal("The terminal was closed.") from None

    def take_over(self) -> None:
        inputs, outputs, control, local, *speeds, characters = self._found
        inputs &= ~(termios.ICRNL | termios.INLCR | termios.IGNCR | termios.IXON | termios.ISTRIP)
        local &= ~(termios.ICANON | termios.ECHO | termios.IEXTEN)
        # Ctrl+C stays a signal where it can, so that it reaches the rest of a pipeline too.
        local = local | termios.ISIG if self._controlling else local & ~termios.ISIG
        characters = list(characters)
        characters[termios.VMIN], characters[termios.VTIME] = 1, 0
        # Ctrl+Z is a key, or the shell could have the terminal back before it is restored.
        with suppress(OSError):
            characters[termios.VSUSP] = os.fpathconf(self.input_fd, "PC_VDISABLE")
        self._set([inputs, outputs, control, local, *speeds, characters])

    def hand_back(self) -> None:
        self._set(self._found)

    def wake(self) -> None:
        with suppress(OSError, ValueError):
            self._waker.write(b".")

    def suspend(self) -> None:
        if self._controlling:
            os.killpg(os.getpgrp(), signal.SIGTSTP)

    def _measure(self) -> tuple[int, int]:
        try:
            columns, rows = os.get_terminal_size(self.output_fd)
        except OSError:
            return 0, 0
        return columns, rows

    def _set(self, settings: list[object]) -> None:
        """In the background this stops the job until it is resumed, so a job that must end leaves it out."""
        while not (self.ended_by and self._in_background):
            try:
                termios.tcsetattr(self.input_fd, termios.TCSAFLUSH, settings)  # type: ignore[arg-type]
                return
            except termios.error as error:
                # Unlike most calls, Python does not repeat this one after a signal such as SIGCONT.
                if error.args[0] != errno.EINTR:
                    return  # The terminal is gone, which the next read reports.

    def _receive(self, timeout: float | None) -> bytes:
        # On macOS, `select` is the only way to wait for /dev/tty.
        ready = select.select([self.input_fd, self._woken.fileno()], [], [], timeout)[0]
        if self._woken.fileno() in ready:
            self._woken.read(4096)
        if self.input_fd not in ready:
            return b""
        with suppress(OSError):
            if data := os.read(self.input_fd, 65536):
                return data
        raise NoTerminal("The terminal was closed.")

    def _close(self) -> None:
        if self._others_waker is not None:
            signal.set_wakeup_fd(self._others_waker)
        os.close(self.input_fd)
        self._waker.close()
        self._woken.close()


def _open_terminal() -> tuple[int, bool]:
    """A file number, and whether it is the controlling terminal's and not just standard input's."""
    with suppress(OSError):
        return os.open("/dev/tty", os.O_RDWR), True
    try:
        return os.open(os.ttyname(0), os.O_RDWR | os.O_NOCTTY), False
    except OSError:
        raise NoTerminal("There is no terminal.") from None
