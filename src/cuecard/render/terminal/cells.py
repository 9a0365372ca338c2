"""How many cells text takes, and where it can break.

A host stops at a line that it measures as too wide, so where measures differ this takes the larger.
"""

from __future__ import annotations

import unicodedata
from bisect import bisect_right
from functools import lru_cache
from itertools import accumulate

from cuecard.patterns import pattern

# Latin, Greek, Cyrillic and the symbols that we draw with: one cell each, known without Unicode's tables.
_NARROW = pattern(
    "[ -~\xa0-\u02ff\u0370-\u0482\u2010-\u2027\u2030-\u205e\u2070-\u209c\u20a0-\u20bf\u2190-\u2319"
    "\u2500-\u25fc\u2713\u2715\u2717\u276f\u2800-\u28ff]*"
)
_JOINER, _AS_EMOJI = "\u200d", "\ufe0f"
_SKIN = pattern("[\U0001f3fb-\U0001f3ff]")
_PICTURE = "[\U0001f300-\U0001f3fa\U0001f400-\U0001faff☝⛹✊✋✌✍♀♂⚕⚖✈☠❄⬛↔↕➡]"
_EMOJI = pattern(
    "[\U0001f1e6-\U0001f1ff]{2}"
    "|🏳\ufe0f\u200d(?:🌈|⚧\ufe0f)|❤\ufe0f\u200d[🔥🩹]|[⛹🏋🏌🕵]\ufe0f\u200d[♀♂]\ufe0f"
    f"|{_PICTURE}(?=\u200d|{_SKIN.pattern}){_SKIN.pattern}?(?:\u200d{_PICTURE}{_SKIN.pattern}?)*\ufe0f?"
)
_NEVER_FIRST = frozenset("、。，．！？：；）」』】〉》ー")


def cell_width(text: str) -> int:
    if text.isascii() or _NARROW.fullmatch(text):
        return len(text)
    return _measured(text) if len(text) < 400 else sum(cells for _, cells in clusters(text))


@lru_cache(maxsize=4096)
def _measured(text: str) -> int:
    return sum(cells for _, cells in clusters(text))


def clusters(text: str) -> list[tuple[str, int]]:
    """Text as what a reader sees as characters, each with its cells."""
    found: list[tuple[str, int]] = []
    start = 0
    for emoji in _EMOJI.finditer(text):
        before, after = text[emoji.start() - 1 : emoji.start()], text[emoji.end() : emoji.end() + 1]
        # A sequence that runs on is no emoji that anyone draws as one, so each of its parts counts.
        if before != _JOINER and not (after and (_character(after)[1] or _SKIN.match(after))):
            found += [*_marked(text[start : emoji.start()]), (emoji[0], 2)]
            start = emoji.end()
    return found + _marked(text[start:])


def _marked(text: str) -> list[tuple[str, int]]:
    """Each character with the marks that follow it."""
    found: list[tuple[str, int]] = []
    for char in text:
        cells, is_mark = _character(char)
        if is_mark and found:
            last, held = found[-1]
            found[-1] = (last + char, max(held, 2) if char == _AS_EMOJI else held + cells)
        else:
            found.append((char, 1 if char == _AS_EMOJI else cells))
    return found


@lru_cache(maxsize=8192)
def _character(char: str) -> tuple[int, bool]:
    """A character's cells, and whether it is a mark on the one before."""
    if _NARROW.fullmatch(char) or char < "\xa0":
        return 1, False
    if "\U0001f1e6" <= char <= "\U0001f1ff" or _SKIN.match(char):
        return 2, False
    from rich.cells import get_character_cell_size

    cells = get_character_cell_size(char, "latest")
    category = unicodedata.category(char)
    # Spacing marks, and some of Myanmar's and Arabic's others, are given a cell by terminals.
    if category == "Mc" or char in "\u065f\u1033\u1034\u1035\u103a\u103d\u103e\U0001171e":
        return 1, True
    return (cells, not cells) if cells or category in ("Mn", "Me", "Cf") else (1, False)


def fit(text: str, width: int) -> int:
    """How many characters from the start of `text` fit in `width` cells."""
    if _NARROW.fullmatch(text, 0, max(0, width + 1)):
        return max(0, min(len(text), width))
    taken = 0
    for cluster, cells in clusters(text[: 16 * width + 16]):
        width -= cells
        if width < 0:
            break
        taken += len(cluster)
    return taken


def breaks(text: str, width: int, words: bool = True) -> list[tuple[int, int]]:
    """Where each row of wrapped text starts and stops. Newlines, and spaces at a break, fall between rows."""
    rows: list[tuple[int, int]] = []
    start = 0
    for line in text.split("\n"):
        if line.isascii() or _NARROW.fullmatch(line):
            rows += _break_narrow(text, start, start + len(line), max(1, width), words)
        else:
            rows += _break_clusters(line, start, max(1, width), words)
        start += len(line) + 1
    return rows


def _break_narrow(text: str, start: int, end: int, width: int, words: bool) -> list[tuple[int, int]]:
    rows = []
    while end - start > width:
        stop = text.rfind(" ", start + 1, start + width + 1) if words else -1
        if stop < 0 or text[start:stop].isspace():
            stop = start + width
        rows.append((start, stop))
        start = stop
        while words and start < end and text[start] == " ":
            start += 1
    return [*rows, (start, end)] if start < end or not rows else rows


def _break_clusters(line: str, offset: int, width: int, words: bool) -> list[tuple[int, int]]:
    parts = clusters(line)
    edges = list(accumulate((cells for _, cells in parts), initial=0))
    places = list(accumulate((len(cluster) for cluster, _ in parts), initial=offset))

    def opens(index: int) -> bool:
        cluster, cells = parts[index]
        return cluster == " " or (2 in (cells, parts[index - 1][1]) and cluster not in _NEVER_FIRST)

    rows = []
    start = 0
    while start < len(parts):
        stop = max(start + 1, bisect_right(edges, edges[start] + width) - 1)
        if words and stop < len(parts):
            stop = next((index for index in range(stop, start, -1) if opens(index)), stop)
        rows.append((places[start], places[stop]))
        start = stop
        while words and start < len(parts) and parts[start][0] == " ":
            start += 1
    return rows


def share_width(wanted: list[int], least: list[int], room: int) -> list[int]:
    """Widths that fit `room` by taking from the widest first, none below its `least`."""
    if sum(wanted) <= room:
        return list(wanted)

    def under(cap: int) -> list[int]:
        return [max(low, min(want, cap)) for want, low in zip(wanted, least, strict=True)]

    cap = max(0, bisect_right(range(max(wanted) + 1), room, key=lambda cap: sum(under(cap))) - 1)
    widths = under(cap)
    spare = room - sum(widths)
    for index, want in enumerate(wanted):
        if spare > 0 and want > widths[index] == cap:
            widths[index] += 1
            spare -= 1
    return widths
