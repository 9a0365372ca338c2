"""Finding a run of lines again in a text that has changed.

A passage is kept with the three lines on either side of it, and with how many of those its likest twin had
too. It is found again only where more of them fit than that, so when one `return None` of two is edited,
a comment on it does not pass to the other.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

Lines = Sequence[str | None]
"""A text's lines. `None` stands for a stretch that is not known, as between two hunks."""

_AROUND = 3
# A passage with fewer characters, such as `}`, is not known by its own text alone.
_TELLING = 8
_MOST_TWINS, _MOST_COMPARED, _MOST_GROWTH = 5000, 400, 20


class Passage(NamedTuple):
    """A run of lines with those around it, by which it is found again.

    `before` runs upwards. `rival` is how well the likest twin fitted, or -1 without one. This was number
    `nth` of the `twins` places that fit as well as its own.
    """

    text: str
    before: str
    after: str
    rival: int = -1
    nth: int = 0
    twins: int = 1

    @property
    def length(self) -> int:
        return self.text.count("\n") + 1


def passage_at(lines: Lines, start: int, stop: int) -> Passage:
    own = [line or "" for line in lines[start:stop]]
    before, after = map(_joined, _around(lines, start, stop))
    passage = Passage("\n".join(own), before, after)
    fits = {at: _fit(passage, lines, at) for at in _places(lines, own)} | {start: 2 * _AROUND}
    equals = sorted(at for at, fit in fits.items() if fit == 2 * _AROUND)
    least = -1 if len("".join(passage.text.split())) >= _TELLING else 0
    rival = max([least, *(fit for at, fit in fits.items() if at != start)])
    return passage._replace(rival=rival, nth=equals.index(start), twins=len(equals))


def find(passage: Passage, lines: Lines) -> int | None:
    """Where the passage now starts, if it is there unchanged and cannot be mistaken."""
    fits = {at: _fit(passage, lines, at) for at in _places(lines, passage.text.split("\n"))}
    most = max(fits.values(), default=-1)
    best = [at for at, fit in fits.items() if fit == most]
    if passage.twins > 1:
        return best[passage.nth] if most == 2 * _AROUND and len(best) == passage.twins else None
    return best[0] if len(best) == 1 and most > passage.rival else None


def what_became(passage: Passage, lines: Lines, near: int) -> range | None:
    """The lines that stand where a changed passage did, which may be none. `near` is a guess at the place."""
    tops = [at + 1 for at in _landmarks(passage.before, lines, -1)]
    bottoms = _landmarks(passage.after, lines, 1)
    top = min(tops, key=lambda at: abs(at - near), default=None)
    later = [at for at in bottoms if top is None or 0 <= at - top <= passage.length + _MOST_GROWTH]
    bottom = min(later, key=lambda at: abs(at - (near if top is None else top)), default=None)
    if top is not None and bottom is not None:
        return range(top, bottom)
    if (alike := _likest(passage, lines, near)) is not None:
        return range(alike, min(alike + passage.length, len(lines)))
    if top is not None:
        return range(top, min(top + passage.length, len(lines)))
    return None if bottom is None else range(max(0, bottom - passage.length), bottom)


def _around(lines: Lines, start: int, stop: int) -> tuple[list[str], list[str]]:
    sides = (lines[max(0, start - _AROUND) : start][::-1], lines[stop : stop + _AROUND])
    before, after = ([*_known(side)] for side in sides)
    return before, after


def _known(lines: Lines) -> Iterator[str]:
    for line in lines:
        if line is None:
            return
        yield line[:200]


def _joined(lines: list[str]) -> str:
    return "".join(line + "\n" for line in lines)


def _places(lines: Lines, own: list[str]) -> list[int]:
    starts = [at for at, line in enumerate(lines) if line == own[0]][:_MOST_TWINS]
    return [at for at in starts if [*lines[at : at + len(own)]] == own]


def _fit(passage: Passage, lines: Lines, start: int) -> int:
    """How many of the neighbouring lines are the same, counted outwards. Equal ends count in full."""
    fit = 0
    sides = _around(lines, start, start + passage.length)
    for kept, found in zip((passage.before, passage.after), sides, strict=True):
        known = kept.split("\n")[:-1]
        differing = (at for at, (one, other) in enumerate(zip(known, found, strict=False)) if one != other)
        fit += _AROUND if known == found else next(differing, min(len(known), len(found)))
    return fit


def _landmarks(side: str, lines: Lines, step: int) -> list[int]:
    """Where the passage's neighbour on one side stands, going by the nearest line there that says much."""
    known = side.split("\n")[:-1]
    telling = next((at for at, line in enumerate(known) if len(line.strip()) > 3), None)
    if telling is None:
        return []
    found = (at - step * telling for at, line in enumerate(lines) if line and line[:200] == known[telling])
    return [at for at in found if 0 <= at < len(lines)]


def _likest(passage: Passage, lines: Lines, near: int) -> int | None:
    from difflib import get_close_matches

    start = max(0, near - _MOST_COMPARED // 2)
    nearby = [(line or "")[:200] for line in lines[start : start + _MOST_COMPARED]]
    first = passage.text.strip("\n").partition("\n")[0][:200]
    close = get_close_matches(first, nearby, 1) if first.strip() else []
    return start + nearby.index(close[0]) if close else None
