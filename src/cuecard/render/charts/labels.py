"""Labels along an axis: all of them, wrapped if need be, or evenly chosen ones. They never overlap."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from cuecard.render.charts.room import Room

_MONTHS = "january february march april may june july august september october november december"
_DAYS = "monday tuesday wednesday thursday friday saturday sunday"
_CALENDAR = {
    name[:length]: place
    for names in (_MONTHS, _DAYS)
    for place, name in enumerate(names.split())
    for length in (3, 4, None)
}
_TOKEN = re.compile(r"\d+|[A-Za-z]+")
_NUMBER = re.compile(r"(?i)[-−+]?#(?:[.,]#)*|\s?[ap]m\b|(?<=#)(?:st|nd|rd|th)")
_JUDGED = 24
_MOST_LINES = 3
_WIDEST_LETTERS = 24
_ALL_LOOKED_AT = 1000


class Label(NamedTuple):
    """Lines of text, centred in a box that starts at `left`. `at` is the place that they name."""

    lines: tuple[str, ...]
    at: float
    left: float
    width: float


class Ruler(NamedTuple):
    """An axis with `length` things along it, the first at `first`. Labels may reach from `low` to `high`."""

    room: Room
    length: int
    name: Callable[[int], str]
    first: float
    pitch: float
    low: float
    high: float

    def at(self, index: float) -> float:
        return self.first + index * self.pitch

    def all(self, wrapped: bool = True) -> list[Label] | None:
        """Every label whole, if there is room for that."""
        room = self.room
        if self.length > _ALL_LOOKED_AT or (self.length > 1 and self.pitch < 2 * room.letter and self._dense):
            return None
        names = list(map(self.name, range(self.length)))
        for texts in (names, list(map(_abbreviated, names))) if in_sequence(names) else (names,):
            if (placed := self._placed({at: (text,) for at, text in enumerate(texts)}, 1)) is not None:
                return placed
        width = room.snap(min(self.pitch, self.high - self.low) - room.letter)
        lines = {}
        for at, name in enumerate(names):
            if not wrapped or (text := room.wrap(name, width, _MOST_LINES)) is None:
                return None
            lines[at] = text
        return self._placed(lines, 1)

    @property
    def _dense(self) -> bool:
        """Whether each thing has a label, as far as the first few show."""
        return all(map(self.name, range(self.length)[:3]))

    def some(self, cut: bool = True) -> list[Label]:
        """Evenly chosen labels, as many as stand apart."""
        room = self.room
        width = room.snap(min(_WIDEST_LETTERS * room.letter, (self.high - self.low) / 2 - 2 * room.letter))
        named: Sequence[int] = range(self.length)
        if self.length <= _ALL_LOOKED_AT and not self._dense:
            named = [index for index in named if self.name(index)]
        follows = in_sequence(list(map(self.name, named[:_JUDGED])))

        def text(index: int) -> tuple[str]:
            name = _abbreviated(self.name(index)) if follows else self.name(index)
            return (room.cut(name, max(width, 6 * room.letter)) if cut else name,)

        # A stride that leaves no room between labels like the middle one need not be tried.
        usual = room.widest(text(named[len(named) // 2])) + 2 * room.letter if named else 0
        for stride in _strides():
            chosen = named[::stride]
            if len(chosen) > 1 and (chosen[1] - chosen[0]) * self.pitch < usual - 1e-6:
                continue
            placed = self._placed({index: text(index) for index in chosen}, 2)
            if placed is not None or len(chosen) <= 1:
                return placed or []
        raise AssertionError

    def _placed(self, texts: dict[int, tuple[str, ...]], letters: int) -> list[Label] | None:
        """The labels with a gap of so many letters. An end of the axis may push those next to it inwards,
        but never off the places that they name."""
        room, labels = self.room, []
        for index, lines in texts.items():
            if width := room.widest(lines):
                left = room.snap(self.at(index) - width / 2 + (0.51 if room.cells else 0))
                labels.append(Label(lines, self.at(index), left, width))
        gap = letters * room.letter
        if any(one.left + one.width + gap > other.left + 1e-6 for one, other in pairwise(labels)):
            return None
        edge = self.low
        for at, label in enumerate(labels):
            labels[at] = label._replace(left=max(label.left, edge))
            edge = labels[at].left + label.width + room.letter
        edge = self.high
        for at, label in reversed(list(enumerate(labels))):
            labels[at] = label._replace(left=min(label.left, edge - label.width))
            edge = labels[at].left - room.letter
        # A label that has been pushed must not look as if it were its neighbour's.
        slack = room.letter / 2 + 1e-6
        fits = all(
            self.low <= one.left and -slack <= one.at - one.left <= one.width + slack for one in labels
        )
        return labels if fits else None


def _strides() -> Iterator[int]:
    yield from (1, 2, 3, 4, 5, 6, 7, 10, 12, 15)
    power = 10
    while True:
        yield from (int(step * power) for step in (2, 2.5, 3, 4, 5, 6, 10, 15))
        power *= 10


@lru_cache(maxsize=1024)
def _abbreviated(name: str) -> str:
    return _TOKEN.sub(lambda word: word[0][:3] if word[0].lower() in _CALENDAR else word[0], name)


def in_sequence(names: Sequence[str]) -> bool:
    """Whether a reader can tell the labels that are left out from the others: `Day 3`, `March`, `14:00`.

    They must be alike but for their numbers, which go in even steps, or are dates or versions in order.
    Status codes and ticket numbers are names.
    """
    return _in_sequence(tuple(names[:_JUDGED]))


@lru_cache(maxsize=64)
def _in_sequence(names: tuple[str, ...]) -> bool:
    read = list(map(_numbers_in, names))
    shapes, numbers = {shape for shape, _ in read}, [found for _, found in read]
    if len(shapes) > 1 or not all(numbers) or len(numbers) < 2:
        return False
    steps = Counter(
        next(((at, abs(b - a)) for at, (a, b) in enumerate(zip(*pair, strict=False)) if a != b), None)
        for pair in pairwise(numbers)
    )
    if 2 * steps.most_common(1)[0][1] >= len(numbers) - 1:
        return True
    return max(map(len, numbers)) > 1 and sorted(numbers) in (numbers, numbers[::-1])


@lru_cache(maxsize=1024)
def _numbers_in(name: str) -> tuple[str, list[int]]:
    """What is left of a name without its numbers, months and days, and those as numbers."""
    found = []

    def counted(token: re.Match[str]) -> str:
        place = int(token[0]) if token[0].isdigit() else _CALENDAR.get(token[0].lower())
        if place is None:
            return token[0]
        found.append(place)
        return "#"

    return _NUMBER.sub("", _TOKEN.sub(counted, name)), found
