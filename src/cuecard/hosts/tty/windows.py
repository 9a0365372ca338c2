"""A Windows console, switched to the escape sequences that other terminals speak."""

from __future__ import annotations

import codecs
import ctypes
import os
import sys
from ctypes import wintypes
from typing import Any

from cuecard.hosts.tty.console import Console, NoTerminal

_INPUT_MODE = 0x0008 | 0x0200  # Window events, and keys and the mouse as sequences.
_OUTPUT_MODE = 0x0001 | 0x0002 | 0x0004  # Controls, wrapping, and sequences.
_KEY_EVENT, _RESIZE_EVENT = 1, 4
_ALT_KEY = 0x12
_LONGEST_WAIT = 0.25  # Ctrl+Break ends no wait, and Python handles it only after one.
_BATCH = 1024


class InputRecord(ctypes.Structure):
    """INPUT_RECORD, read as a key event."""

    _fields_ = (
        ("type", ctypes.c_uint16),
        ("down", ctypes.c_int32),
        ("repeat", ctypes.c_uint16),
        ("key", ctypes.c_uint16),
        ("scan", ctypes.c_uint16),
        ("unit", ctypes.c_uint16),
        ("modifiers", ctypes.c_uint32),
    )


class ScreenInfo(ctypes.Structure):
    """CONSOLE_SCREEN_BUFFER_INFO. The window is its left, top, right and bottom cells."""

    _fields_ = (("before", ctypes.c_int16 * 5), ("window", ctypes.c_int16 * 4), ("after", ctypes.c_int16 * 2))


def _system() -> tuple[Any, int, int, wintypes.HANDLE, wintypes.HANDLE]:
    """kernel32, and the console's input and output, as file numbers and as handles."""
    if sys.platform == "win32":
        import msvcrt

        fds = [os.open(name, os.O_RDWR | os.O_BINARY) for name in ("CONIN$", "CONOUT$")]
        handles = [wintypes.HANDLE(msvcrt.get_osfhandle(fd)) for fd in fds]
        kernel = ctypes.WinDLL("kernel32")
        kernel.CreateEventW.restype = wintypes.HANDLE
        return kernel, fds[0], fds[1], handles[0], handles[1]
    raise OSError("not Windows")


class WindowsConsole(Console):
    """The console of a process on Windows."""

    def __init__(self) -> None:
        super().__init__()
        try:
            self._kernel, self.input_fd, self.output_fd, self._input, self._output = _system()
        except OSError:
            raise NoTerminal("There is no console.") from None
        self._found = self._mode(self._input), self._mode(self._output)
        self._woken = wintypes.HANDLE(self._kernel.CreateEventW(None, False, False, None))
        if not self._kernel.SetConsoleMode(self._output, _OUTPUT_MODE):
            self._close()
            raise NoTerminal("This console is too old for escape sequences. Use Windows Terminal.")
        self._utf16 = codecs.getincrementaldecoder("utf-16-le")("replace")

    def write(self, text: str) -> None:
        """As UTF-16, which needs no code page: that belongs to every program on the console."""
        data, count = text.encode("utf-16-le", "replace"), wintypes.DWORD()
        while data:
            if not self._kernel.WriteConsoleW(
                self._output, data, len(data) // 2, ctypes.pointer(count), None
            ):
                raise NoTerminal("The console was closed.")
            data = data[2 * count.value :]

    def take_over(self) -> None:
        self._set(_INPUT_MODE, _OUTPUT_MODE)

    def hand_back(self) -> None:
        self._set(*self._found)

    def wake(self) -> None:
        self._kernel.SetEvent(self._woken)

    def _measure(self) -> tuple[int, int]:
        # `os.get_terminal_size` takes only the standard streams there, which may be pipes.
        info = ScreenInfo()
        if not self._kernel.GetConsoleScreenBufferInfo(self._output, ctypes.pointer(info)):
            return 0, 0
        left, top, right, bottom = info.window
        return right - left + 1, bottom - top + 1

    def _mode(self, handle: wintypes.HANDLE) -> int:
        mode = wintypes.DWORD()
        self._kernel.GetConsoleMode(handle, ctypes.pointer(mode))
        return mode.value

    def _set(self, input_mode: int, output_mode: int) -> None:
        self._kernel.SetConsoleMode(self._input, input_mode)
        self._kernel.SetConsoleMode(self._output, output_mode)
        self._kernel.FlushConsoleInputBuffer(self._input)

    def _receive(self, timeout: float | None) -> str:
        handles = (wintypes.HANDLE * 2)(self._input, self._woken)
        wait = int(min(_LONGEST_WAIT, _LONGEST_WAIT if timeout is None else timeout) * 1000 + 0.999)
        if self._kernel.WaitForMultipleObjects(2, handles, False, wintypes.DWORD(wait)) != 0:
            return ""
        records, count = (InputRecord * _BATCH)(), wintypes.DWORD()
        if not self._kernel.ReadConsoleInputW(self._input, records, _BATCH, ctypes.pointer(count)):
            raise NoTerminal("The console was closed.")
        units = bytearray()
        for record in records[: count.value]:
            if record.type == _RESIZE_EVENT:
                self.signals.append("SIGWINCH")
            # A character typed as Alt and digits comes when Alt is let go.
            elif record.type == _KEY_EVENT and record.unit and (record.down or record.key == _ALT_KEY):
                units += record.unit.to_bytes(2, "little") * max(1, record.repeat)
        return self._utf16.decode(bytes(units))

    def _close(self) -> None:
        self._kernel.CloseHandle(self._woken)
        os.close(self.input_fd)
        os.close(self.output_fd)
