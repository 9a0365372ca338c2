"""A Diff's argument as hunk records, a hunk's text as numbered lines, and ranges of lines as text."""

from __future__ import annotations

import re
from contextlib import suppress
from functools import lru_cache
from itertools import chain
from operator import itemgetter
from typing import Any, NamedTuple

from cuecard.language.values import to_text
from cuecard.patterns import pattern

Hunk = dict[str, Any]

_TYPES = {"+": "add", "-": "del", "\\": "note"}
_HEADER_LINE = pattern(r"^@@.*\n?", re.MULTILINE)
_NUMBERS = pattern(r"@@ -(\d{1,15})(?:,(\d{1,15}))? \+(\d{1,15})(?:,(\d{1,15}))?")
_LINES = r"\s*L?(\d{1,15})\s*(?:([-–:]|\.\.)\s*L?(\d{1,15})?\s*)?"
_LAST_LINE = 10**15


def line_range(text: str) -> tuple[int, int] | None:
    """The first and last line of `40-46`, `40` or `40-`."""
    found = re.fullmatch(_LINES, text)
    if found is None:
        return None
    first = int(found[1])
    last = int(found[3]) if found[3] else _LAST_LINE if found[2] else first
    return (first, last) if first <= last else None


def written_range(first: int, last: int) -> str:
    return str(first) if first == last else f"{first}-{last}"


def hunks_in(value: Any, path: str | None = None) -> list[Hunk] | None:
    """The hunks of diff text or of a list of hunks; `None` for anything else."""
    if isinstance(value, str):
        return _typed_hunks(value, path)
    items = [value] if isinstance(value, dict) else [] if value is None else value
    if not isinstance(items, list | tuple):
        return None
    with suppress(KeyError, TypeError):
        # Many times quicker, where they are as a source gives them.
        if {str}.issuperset(map(type, chain.from_iterable(map(itemgetter("id", "file", "text"), items)))):
            return [*items]
    hunks = [item for item in items if item is not None]
    if not all(isinstance(hunk, dict) and type(hunk.get("text")) is str for hunk in hunks):
        return None
    return [
        hunk if type(hunk.get("id")) is str and type(hunk.get("file")) is str else _named(hunk, at)
        for at, hunk in enumerate(hunks)
    ]


@lru_cache(maxsize=4)
def _typed_hunks(text: str, path: str | None) -> list[Hunk] | None:
    from cuecard.diffs import DiffError, read_hunks, repaired

    try:
        return read_hunks(repaired(text, path))
    except DiffError:
        return None


def _named(hunk: Hunk, position: int) -> Hunk:
    return {**hunk, "id": to_text(hunk.get("id")) or str(position), "file": to_text(hunk.get("file"))}


class Parts(NamedTuple):
    """A hunk's text: notes on its file, its `@@` line, and where its own lines start."""

    notes: str
    header: str
    start: int


def parts_of(text: str) -> Parts:
    if header := _HEADER_LINE.search(text):
        return Parts(" · ".join(text[: header.start()].splitlines()), header[0].strip(), header.end())
    if re.search(r"^[-+]", text, re.MULTILINE):
        return Parts("", "", 0)
    return Parts(" · ".join(text.splitlines()), "", len(text))


def spans_of(text: str) -> tuple[range, range]:
    """The lines that a hunk covers in the old file and in the new."""
    found = _NUMBERS.match(parts_of(text).header)
    if found is None:
        return range(1, 1), range(1, 1)
    old, removed, new, added = (int(number or 1) for number in found.groups())
    # A side without lines is named by the line before it.
    old, new = old + (not removed), new + (not added)
    return range(old, old + removed), range(new, new + added)


class Line(NamedTuple):
    """One line of a hunk, with its numbers on the old and the new side.

    `partner` is the text of the line that this one replaces, or is replaced by.
    """

    type: str
    text: str
    old: int | None
    new: int | None
    partner: str | None = None


def lines_in(text: str) -> list[Line]:
    _, header, start = parts_of(text)
    numbers = _NUMBERS.match(header)
    old, new = (max(1, int(numbers[1])), max(1, int(numbers[3]))) if numbers else (1, 1)
    written = ("\n" + text[start:]).removesuffix("\n").split("\n")[1:]
    # A carriage return is shown only where it tells lines apart.
    endings = {line.endswith("\r") for line in written if not line.startswith("\\")}
    is_mixed = len(endings) > 1 and "\n\\" not in text
    lines = []
    for line in written:
        type = _TYPES.get(line[:1], "line")
        content = line[1:] if line[:1] in "+- \\" else line
        if content.endswith("\r"):
            content = content[:-1] + "␍" * is_mixed
        in_old, in_new = type in ("line", "del"), type in ("line", "add")
        lines.append(Line(type, content, old if in_old else None, new if in_new else None))
        old, new = old + in_old, new + in_new
    return lines
