"""The Windows console, against a double of kernel32. It has not met a real one."""

import ctypes
import os
from ctypes import wintypes

from cuecard.hosts.tty import windows
from cuecard.render.input import Key


class Kernel:
    def __init__(self):
        self.modes, self.page, self.records = {1: 0x1F7, 2: 0x3}, 437, []
        self.CreateEventW = lambda *_: 3
        self.FlushConsoleInputBuffer = self.CloseHandle = lambda handle: 1
        self.GetConsoleOutputCP = lambda: self.page
        self.WaitForMultipleObjects = lambda *_: 0 if self.records else 0x102

    def GetConsoleMode(self, handle, mode):
        mode.contents.value = self.modes[handle.value]

    def SetConsoleMode(self, handle, mode):
        self.modes[handle.value] = mode
        return 1

    def SetConsoleOutputCP(self, page):
        self.page = page

    def ReadConsoleInputW(self, _handle, records, _most, count):
        records[0], count.contents.value = self.records.pop(0), 1
        return 1


def test_keys_and_resizes_are_read_and_the_console_is_restored(monkeypatch):
    kernel = Kernel()
    monkeypatch.setattr(
        windows, "_system", lambda: (kernel, *os.pipe(), wintypes.HANDLE(1), wintypes.HANDLE(2))
    )
    assert ctypes.sizeof(windows.InputRecord) == 20
    with windows.WindowsConsole() as console:
        assert kernel.modes[1] & 0x200 and kernel.modes[2] & 0x4 and kernel.page == 65001
        for unit in memoryview("😀\x1b[A".encode("utf-16-le")).cast("H"):
            kernel.records += [windows.InputRecord(1, down, 1, 0, 0, unit) for down in (1, 0)]
        kernel.records.append(windows.InputRecord(4))
        inputs = []
        while kernel.records:
            inputs += console.read(1)
        assert inputs == [Key("😀"), Key("up")] and console.signals == ["SIGWINCH"]
    assert (kernel.modes, kernel.page) == ({1: 0x1F7, 2: 0x3}, 437)
