"""A program's text as it arrives, read on a thread so that keys never wait for it."""

from __future__ import annotations

import codecs
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator

from cuecard.language.limits import PROGRAM_CHARS


def standard_input() -> Iterator[str]:
    decoder = codecs.getincrementaldecoder("utf-8-sig")("replace")
    while data := os.read(0, 65536):
        yield decoder.decode(data)
    yield decoder.decode(b"", final=True)


def within_limit(chunks: Iterable[str]) -> Iterator[str]:
    """The chunks up to the one that makes the card refuse the program, so that an endless pipe ends."""
    count = 0
    for chunk in chunks:
        yield chunk
        count += len(chunk)
        if count > PROGRAM_CHARS:
            return


class Feed:
    """The chunks of a program that have arrived and are yet to be taken."""

    def __init__(self, chunks: Iterable[str], wake: Callable[[], None]) -> None:
        self._arrived: deque[str] = deque()
        self._ended = False
        self._error: Exception | None = None
        self._wake = wake
        threading.Thread(target=self._read, args=(chunks,), daemon=True).start()

    def take(self) -> tuple[str, bool]:
        """The text that has arrived since the last call, and whether that was all."""
        ended = self._ended
        if self._error is not None:
            raise self._error
        return "".join([self._arrived.popleft() for _ in range(len(self._arrived))]), ended

    def _read(self, chunks: Iterable[str]) -> None:
        try:
            for chunk in within_limit(chunks):
                self._arrived.append(chunk)
                self._wake()
        except Exception as error:
            self._error = error
        self._ended = True
        self._wake()
