"""A terminal on Linux, macOS and the BSDs."""

from __future__ import annotations

import os
import select
import signal
import socket
import termios
from contextlib import suppress

from cuecard.hosts.tty.console import Console, NoTerminal


class PosixConsole(Console):
    def __init__(self) -> None:
        super().__init__()
        try:
            fd, self._controlling = os.open("/dev/tty", os.O_RDWR), True
        except OSError:
            if not os.isatty(0):
                raise NoTerminal("There is no terminal.") from None
            fd, self._controlling = os.open(os.ttyname(0), os.O_RDWR | os.O_NOCTTY), False
        if self._controlling and os.tcgetpgrp(fd) != os.getpgrp():
            os.close(fd)
            raise NoTerminal("Another program has the terminal.")
        self.input_fd = self.output_fd = fd
        self._found = termios.tcgetattr(fd)
        # Sockets, unlike a pipe's numbers, are safe to use after they are closed.
        self._woken, self._waker = socket.socketpair()
        self._waker.setblocking(False)

    def take_over(self) -> None:
        inputs, outputs, control, local, *speeds, characters = self._found
        inputs &= ~(termios.ICRNL | termios.INLCR | termios.IGNCR | termios.IXON | termios.ISTRIP)
        local &= ~(termios.ICANON | termios.ECHO | termios.IEXTEN)
        # Ctrl+C and Ctrl+Z stay signals where they can, so that they reach the rest of a pipeline too.
        local = local | termios.ISIG if self._controlling else local & ~termios.ISIG
        characters = list(characters)
        characters[termios.VMIN], characters[termios.VTIME] = 1, 0
        self._set([inputs, outputs, control, local, *speeds, characters])

    def hand_back(self) -> None:
        self._set(self._found)

    def wake(self) -> None:
        with suppress(OSError):
            self._waker.send(b".")

    def suspend(self) -> None:
        signal.raise_signal(signal.SIGTSTP)

    def _set(self, settings: list[object]) -> None:
        with suppress(termios.error):  # The terminal is gone, which the next read reports.
            termios.tcsetattr(self.input_fd, termios.TCSAFLUSH, settings)  # type: ignore[arg-type]

    def _receive(self, timeout: float | None) -> bytes:
        # On macOS, `select` is the only way to wait for /dev/tty.
        ready = select.select([self.input_fd, self._woken.fileno()], [], [], timeout)[0]
        if self._woken.fileno() in ready:
            self._woken.recv(4096)
        if self.input_fd not in ready:
            return b""
        with suppress(OSError):
            if data := os.read(self.input_fd, 65536):
                return data
        raise NoTerminal("The terminal was closed.")

    def _close(self) -> None:
        os.close(self.input_fd)
        self._woken.close()
        self._waker.close()
