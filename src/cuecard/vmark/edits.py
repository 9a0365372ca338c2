"""Exact replacements in a text, and what differs between two texts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, zip_longest
from typing import NamedTuple

from cuecard.vmark.errors import Json, VMarkError

_PLACES_LISTED = 10
_DIFFERENCE_CHARACTERS = 1500
_LINE_CHARACTERS = 200


class Span(NamedTuple):
    """An edit in its place: `text[start:end]` is to become `new`. `number` counts the edits from 1."""

    start: int
    end: int
    new: str
    number: int


def locate(text: str, edits: Sequence[Json]) -> list[Span]:
    """Where each edit falls in `text`, in the text's order. No edit sees the result of another."""
    spans = []
    for number, edit in enumerate(edits, 1):
        old = edit["old"]
        found = places(text, old, _PLACES_LISTED)
        if not found:
            message = f"Edit {number}: old is not in the document. Nothing was changed."
            raise VMarkError("NO_MATCH", message, edit=number, **_nearest(text, old))
        if len(found) > 1:
            message = f"Edit {number}: old occurs more than once; widen it. Nothing was changed."
            raise VMarkError(
                "AMBIGUOUS_MATCH", message, edit=number, lines=[line_at(text, at) for at in found]
            )
        spans.append(Span(found[0], found[0] + len(old), edit["new"], number))
    spans.sort()
    for first, second in pairwise(spans):
        if second.start < first.end:
            message = f"Edits {first.number} and {second.number} overlap; join them. Nothing was changed."
            raise VMarkError("OVERLAPPING_EDITS", message)
    return spans


def places(text: str, wanted: str, most: int) -> list[int]:
    """The first offsets of `wanted`, overlapping ones too: `aa` is in `aaa` twice."""
    found: list[int] = []
    while len(found) < most and (at := text.find(wanted, found[-1] + 1 if found else 0)) >= 0:
        found.append(at)
    return found


def splice(text: str, spans: Sequence[Span], start: int = 0, end: int | None = None) -> str:
    """`text[start:end]` with the spans, which are in order and lie inside it, replaced."""
    parts: list[str] = []
    for span in spans:
        parts += text[start : span.start], span.new
        start = span.end
    return "".join([*parts, text[start:end]])


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def shared_start(one: Sequence[str], other: Sequence[str]) -> int:
    """How many characters, or lines, the two begin with alike."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(one), len(other)))


def _nearest(text: str, old: str) -> Json:
    """The text where the longest start of `old` stands, since the slip is usually just after it."""
    matched, too_long = 0, len(old)
    while too_long - matched > 1:
        middle = (matched + too_long) // 2
        matched, too_long = (middle, too_long) if old[:middle] in text else (matched, middle)
    if matched < min(12, len(old) // 2 + 1):
        return {}
    parting = text.find(old[:matched]) + matched
    excerpt = text[parting - min(matched, 100) : parting + 80]
    return {"nearest": {"line": line_at(text, parting), "text": excerpt}}


def difference(expected: str, actual: str) -> str:
    """The lines that only one text has, as `-12: gone` and `+12: came`, cut to a size that is cheap to read.

    Lines are counted, not aligned, because aligning a large reformatted document takes quadratic time.
    """
    before, after = expected.split("\n"), actual.split("\n")
    gone, came = _surplus(before, after), _surplus(after, before)
    if not gone and not came:
        return "The same lines, in another order."
    report: list[str] = []
    room = _DIFFERENCE_CHARACTERS
    for old, new in zip_longest(gone, came):
        if room <= 0:
            return "\n".join([*report, f"… and {len(gone) + len(came) - len(report)} more lines"])
        skip = max(0, shared_start(old[1], new[1]) - 60) if old and new else 0
        for sign, entry in (("-", old), ("+", new)):
            if entry:
                report.append(f"{sign}{entry[0]}: {_clip(entry[1], skip)}")
                room -= len(report[-1])
    return "\n".join(report)


def differing_lines(expected: str, actual: str) -> int:
    before, after = expected.split("\n"), actual.split("\n")
    return max(len(_surplus(before, after)), len(_surplus(after, before)))


def _surplus(lines: list[str], others: list[str]) -> list[tuple[int, str]]:
    left = Counter(others)
    extra = []
    for number, line in enumerate(lines, 1):
        left[line] -= 1
        if left[line] < 0:
            extra.append((number, line))
    return extra


def _clip(line: str, start: int) -> str:
    end = start + _LINE_CHARACTERS
    return "…" * (start > 0) + line[start:end] + "…" * (end < len(line))
