"""Lines of a program's output as rows of a listing: with their colours, their tone, and scrolled sideways."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from cuecard.card.views.paged import Key, Row
from cuecard.lines import plain
from cuecard.patterns import pattern

LONGEST_LINE = 20_000
"""What a row holds of a line. Scrolling sideways reaches the rest."""

TROUBLE = pattern(
    r"(?P<error>^E  |\b(?:ERROR|FATAL|FAIL(?:ED)?|PANIC)\b|^panic:|\b[Ee]rror(?:\[\w+\]| TS\d+| \[\w+\])?:"
    r"|\w(?:Error|Exception)(?::|$))|(?P<warning>\bWARN(?:ING)?\b|\b[Ww]arning:)"
)

_COLOUR = pattern(r"(\x1b\[[0-9;:]*m)")
_RESET = pattern(r"\x1b\[(?:[0-9;:]*;0)?0*m")
_STEP = 24
# How far back a colour that was left on is looked for, and how many sequences of it are kept.
_LOOK_BACK, _MOST_CARRIED = 30, 8


def line_rows(lines: Sequence[str], positions: Iterable[int], shift: int = 0) -> list[Row]:
    """Each row stands alone: it starts with the colour that the lines before it left on."""
    rows, carried, following = [], "", -1
    for at in positions:
        if at != following:
            carried = _left_on("".join(lines[max(0, at - _LOOK_BACK) : at]))
        line, following = carried + lines[at], at + 1
        row: Row = {"id": str(at), "type": "line", "text": _part(line, shift)}
        if "\x1b" in line:
            row |= {"text": plain(row["text"]), "ansi": row["text"]}
            carried = _left_on(line)
        elif trouble := TROUBLE.search(line, 0, 200):
            row["tone"] = trouble.lastgroup
        rows.append(row)
    return rows


def _left_on(text: str) -> str:
    return "".join(_COLOUR.findall(_RESET.split(text)[-1])[-_MOST_CARRIED:]) if "\x1b" in text else ""


def _part(line: str, start: int) -> str:
    """From the character at `start`, with the colours that are on there."""
    if not start and len(line) <= LONGEST_LINE:
        return line
    parts, seen = _COLOUR.split(line), 0
    for at in range(0, len(parts), 2):
        text = parts[at]
        parts[at] = text[max(0, start - seen) : max(0, start + LONGEST_LINE - seen)]
        seen += len(text)
    return "…" * (0 < start < seen) + "".join(parts) + "…" * (seen > start + LONGEST_LINE)


class Sideways:
    """How long lines are shown: wrapped, or one to a row from `shift` on. Kept in a view's memory."""

    def __init__(self, memory: dict[str, Any], wraps_at_first: bool) -> None:
        self._memory = memory
        self.wraps: bool = memory.get("wrap", wraps_at_first)
        self.shift: int = 0 if self.wraps else memory.get("shift", 0)

    def toggle(self) -> Key:
        does = "unwrap" if self.wraps else "wrap"
        return Key("w", does, lambda: self._memory.update(wrap=not self.wraps, shift=0))

    def scrolling(self, left: str, right: str, lines: Iterable[str]) -> list[Key]:
        """`lines` are those in view. The longest of them never leaves it."""

        def scroll(step: int) -> None:
            last = max(0, max((len(plain(line)) for line in lines), default=0) - _STEP)
            self._memory["shift"] = max(0, min(self.shift + step * _STEP, last))

        back = [Key(left, "scroll left", lambda: scroll(-1))] if self.shift else []
        return [] if self.wraps else [Key(right, "scroll right", lambda: scroll(1)), *back]
