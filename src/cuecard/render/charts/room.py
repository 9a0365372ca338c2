"""The room that a chart has, and text made to fit it."""

from __future__ import annotations

import math
import re
from bisect import bisect_right
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from cuecard.nodes.text import clean

_LONGEST = 200
_PATH = re.compile(r"\S*[/\\]\S*|[~./]\S*/.*|.*/.*\.\w{1,5}")
# A word ends after a space or a separator, and Chinese and Japanese break between any two characters.
_WORD = r"[^ /\\_\-\u2e80-\u9fff]*(?:[ /\\_\-]+|[\u2e80-\u9fff] ?|$)"


class Room(NamedTuple):
    """A width in cells or in pixels. `letter`, `line` and `row` are the width of a usual letter, the height
    of a line of text, and the step in which charts are tall, in the same units."""

    width: float
    measure: Callable[[str], float]
    letter: float = 1
    line: float = 1
    row: float = 1

    @property
    def cells(self) -> bool:
        return self.letter == 1

    @property
    def aspect(self) -> int:
        """How many units across are as long as one unit down."""
        return 2 if self.cells else 1

    def snap(self, length: float) -> float:
        """The longest that can be drawn of a length."""
        return math.floor(length + 1e-9) if self.cells else length

    def widest(self, lines: tuple[str, ...] | list[str]) -> float:
        return max(map(self.measure, lines), default=0)

    def cut(self, text: str, width: float) -> str:
        """Text on one line. A path keeps its end, and other text its start and a last word that is short."""
        if self.measure(text) <= width:
            return text
        if _PATH.fullmatch(text):
            end = self._end(text, width - self.measure("…"))
            folder = re.search(r"[/\\].", end)
            return "…" + (end[folder.start() :] if folder and folder.start() < len(end) / 2 else end)
        # Names that begin alike are told apart by their last word: "… run 12".
        last = re.search(r"[ _-][^ _-]{1,4}$", text)
        end = last[0] if last and self.measure(last[0]) * 3 <= width else ""
        return self._start(text, width - self.measure("…" + end)).rstrip() + "…" + end

    def wrap(self, text: str, width: float, most: int) -> tuple[str, ...] | None:
        """Text in at most `most` lines with every word whole, if that can be done."""
        if self.measure(text) <= width:
            return (text,)
        lines = self._lines(text, width, whole=True)
        return tuple(lines) if len(lines) <= most and self.widest(lines) <= width else None

    def fold(self, text: str, width: float, most: int) -> tuple[str, ...]:
        """Text in at most `most` lines, with words broken and the last line cut where they must be."""
        if whole := self.wrap(text, width, most):
            return whole
        lines = self._lines(text, width, whole=False)
        if len(lines) <= most:
            return tuple(lines)
        rest = text[text.index(lines[most - 1], len("".join(lines[: most - 1]))) :]
        if _PATH.fullmatch(text):
            return (*lines[: most - 1], "…" + self._end(rest, width - self.measure("…")))
        return (*lines[: most - 1], self.cut(rest, width))

    def _lines(self, text: str, width: float, whole: bool) -> list[str]:
        lines = [""]
        for word in filter(None, re.findall(_WORD, text)):
            if lines[-1] and self.measure((lines[-1] + word).rstrip()) > width:
                lines.append("")
            lines[-1] += word
            while not whole and len(line := lines[-1].rstrip()) > 1 and self.measure(line) > width:
                start = self._start(line, width) or line[0]
                lines[-1:] = start, lines[-1][len(start) :]
        return [line.strip() for line in lines]

    def _start(self, text: str, width: float) -> str:
        return text[: bisect_right(range(1, len(text) + 1), width, key=lambda n: self.measure(text[:n]))]

    def _end(self, text: str, width: float) -> str:
        kept = bisect_right(range(1, len(text) + 1), width, key=lambda n: self.measure(text[-n:]))
        return text[len(text) - kept :]


def one_line(value: object) -> str:
    """Any name as clean text, short enough to measure."""
    return "" if value is None else _one_line(str(value))


@lru_cache(maxsize=4096)
def _one_line(text: str) -> str:
    if len(text) > _LONGEST:
        text = text[: _LONGEST // 2] + "…" + text[-_LONGEST // 2 :]
    return " ".join(clean(text).split())
