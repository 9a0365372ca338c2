"""A program's output as lines, without what only a terminal would understand."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any

from cuecard.patterns import pattern

_ESCAPES = r"\x1b(?:\[[0-?]*[ -/]*[@-~]?|[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)?|[ -/]*[0-~]?)|[\x07\x0e\x0f]"
_ANY_ESCAPE = pattern(_ESCAPES)
_NO_COLOUR = pattern(r"\x1b(?!\[[0-9;:]*m)" + _ESCAPES.removeprefix(r"\x1b"))
# A state that only sets a colour has overwritten nothing.
_OVERWRITTEN = pattern(r"^[^\n]*\r(?=(?:\x1b\[[0-9;:]*m)*+[^\r\n])|\r", re.MULTILINE)


class Lines(Sequence[str]):
    """The lines of a text at one moment, with their colours.

    A growing log's `Lines` share one list of `ended` lines, which is only ever added to. So each costs what
    was appended. `unended` is a last line that may go on, and `first` counts the lines dropped in front.
    """

    def __init__(self, ended: list[str], unended: str = "", first: int = 0) -> None:
        self.first = first
        self._ended, self._count = ended, len(ended)
        self._unended = [unended] if unended else []

    @classmethod
    def of(cls, text: str) -> Lines:
        *ended, unended = coloured(text).split("\n")
        return cls(ended, unended)

    def kept_from(self, older: Lines) -> int:
        """How many lines at the start are known to be those of `older`."""
        return min(self._count, older._count) if self._ended is older._ended else 0

    def text(self) -> str:
        """Without colours."""
        lines = [*self._ended[: self._count], *(self._unended or [""])]
        # In pieces, so that another thread gets its turn.
        return "\n".join(plain("\n".join(lines[at : at + 4096])) for at in range(0, len(lines), 4096))

    def __len__(self) -> int:
        return self._count + len(self._unended)

    def __getitem__(self, at: Any) -> Any:
        if isinstance(at, slice):
            return [self[one] for one in range(len(self))[at]]
        at = range(len(self))[at]
        return self._ended[at] if at < self._count else self._unended[0]

    def __iter__(self) -> Iterator[str]:
        return chain(islice(self._ended, self._count), self._unended)


class ColouredRecord(dict[str, Any]):
    """A record of plain values. `written` has some of its texts again, with the colours that they had."""

    __slots__ = ("written",)

    written: dict[str, str]


def plain(text: str) -> str:
    """With lines ending in LF. Of a line that a progress bar wrote many times, the last state stays."""
    return _without(_ANY_ESCAPE, text)


def coloured(text: str) -> str:
    """As `plain`, but the sequences that set colours and styles (SGR) stay."""
    return _without(_NO_COLOUR, text)


def _without(escapes: re.Pattern[str], text: str) -> str:
    if "\x1b" in text or "\x07" in text:
        text = escapes.sub("", text)
    if "\r" not in text:
        return text
    if "\n" not in text and text.endswith("\r"):
        return text.replace("\r", "\n")
    text = text.replace("\r\n", "\n")
    return _OVERWRITTEN.sub("", text) if "\r" in text else text
