"""Text and JSON Lines, read a piece at a time, so that a followed file costs what was appended."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from cuecard.lines import Lines, coloured
from cuecard.sources.errors import LIMIT, SourceError, TooLarge
from cuecard.sources.fingerprints import status_of
from cuecard.sources.paths import opened
from cuecard.sources.reading import EDITION
from cuecard.sources.text import Decoder

END_BYTES = 8 << 20
"""How much of a text past the size limit is shown."""

_PIECE = 1 << 17
# A file has only grown if it still has this much of what was last read.
_COMPARED = 1 << 16


class Growing:
    """The value of the bytes that it has been given so far. A text that is not `whole` has lost its start."""

    def __init__(self, format: str, edition: int, whole: bool = True) -> None:
        self.whole = whole
        self.size = 0
        self._remarks: list[str] = []
        self._decoder = Decoder(self._remarks)
        self._unended = ""
        self._lines: list[str] = []
        self._dropped = 0
        self._json = None
        if format == "jsonl":
            from cuecard.sources.documents import JsonLines

            self._json = JsonLines(spelled=edition == EDITION)

    def add(self, data: bytes, progress: Callable[[float], None], final: bool = False) -> None:
        pieces = [self._unended]
        for at in range(0, len(data) or 1, _PIECE):
            progress(at / (len(data) or 1))
            text = self._decoder.feed(data[at : at + _PIECE], final and at + _PIECE >= len(data))
            ended, newline, rest = text.rpartition("\n")
            if newline:
                self._take("".join([*pieces, ended, newline]))
                pieces = []
            pieces.append(rest)
        self._unended = "".join(pieces)
        self.size += len(data)
        if final and self._unended and (self._json or not self._lines):
            self._take(self._unended)
        elif not self._json and len(self._unended) > _PIECE and "\r" in self._unended[:-1]:
            # A progress bar may write one line for hours.
            self._unended = self._unended[self._unended.rindex("\r", 0, -1) :]
        if self.size > LIMIT:
            self._drop_start()

    def now(self) -> tuple[Any, list[str]]:
        """The value, and its remarks."""
        if self._json:
            return self._json.with_last(self._unended.strip()), self._remarks + self._json.remarks()
        return Lines(self._lines, coloured(self._unended.rstrip("\r")), self._dropped), list(self._remarks)

    def _take(self, text: str) -> None:
        self._unended = ""
        if self._json:
            self._json.add(text)
        else:
            *ended, self._unended = coloured(text).split("\n")
            self._lines += ended

    def _drop_start(self) -> None:
        if self._json:
            raise TooLarge
        dropped = len(self._lines) - len(self._lines) * END_BYTES // self.size
        self._lines, self._unended = self._lines[dropped:], self._unended[-END_BYTES:]
        self._dropped, self.size, self.whole = self._dropped + dropped, END_BYTES, False


def end_of(target: Path, most: int) -> tuple[bytes, int]:
    """A file's last lines, within `most` bytes, and its size."""
    with opened(target) as file:
        size = os.fstat(file.fileno()).st_size
        file.seek(max(size - most, 0))
        data = file.read(min(size, most))
    return data[data.find(b"\n") + 1 :] if size > most else data, size


class Tail:
    """How far a followed file has been read. `status` was taken before `data`, which ends at `offset`."""

    def __init__(self, status: tuple[str, bool], data: bytes, offset: int) -> None:
        self._status, self._last, self.offset = status, data[-_COMPARED:], offset

    def is_current(self, target: Path) -> bool:
        return status_of(target)[0] == self._status[0] and self._status[1]

    def has_only_grown(self, target: Path) -> bool:
        status, known = status_of(target)[0].split(), self._status[0].split()
        is_edited = status[0] == str(self.offset) and status != known and self.offset > len(self._last)
        if status[-1] != known[-1] or is_edited:
            return False
        try:
            with opened(target) as file:
                file.seek(self.offset - len(self._last))
                return file.read(len(self._last)) == self._last
        except SourceError:
            return False

    def appended(self, target: Path) -> bytes | None:
        """What has been added since, or `None` if the file must be read afresh."""
        status = status_of(target)
        if not self.has_only_grown(target):
            return None
        with opened(target) as file:
            more = os.fstat(file.fileno()).st_size - self.offset
            if not 0 <= more <= LIMIT:
                return None
            file.seek(self.offset)
            data = file.read(more)
        self._status, self.offset = status, self.offset + len(data)
        self._last = (self._last + data[-_COMPARED:])[-_COMPARED:]
        return data
