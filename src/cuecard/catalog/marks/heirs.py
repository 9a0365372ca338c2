"""Which hunk of a new diff is an old one.

A hunk is the same while its file and its changed lines are. But one change is often made in several places,
and the second must not inherit the verdict on the first, so the place has to fit as well: the line of the
old file, which edits to the new one leave alone, or the unchanged lines around it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from cuecard.catalog.hunks import Hunk, parts_of, spans_of


class _Likeness(NamedTuple):
    change: tuple[str, ...]
    line: int
    above: tuple[str, ...]
    below: tuple[str, ...]


_Alike = list[tuple[_Likeness, Hunk]]
_Sign = Callable[[_Likeness], object]


def _likeness(hunk: Hunk) -> _Likeness:
    text = hunk["text"]
    notes, _, start = parts_of(text)
    lines = text[start:].split("\n")
    changed = [at for at, line in enumerate(lines) if line.startswith(("+", "-"))] or [0]
    signed = (line for line in lines if line.startswith(("+", "-", "\\")))
    change = (hunk["file"], notes, str(hunk.get("blob") or ""), *signed)
    line = spans_of(text)[0].start + changed[0]
    return _Likeness(change, line, tuple(lines[: changed[0]][::-1]), tuple(lines[changed[-1] + 1 :]))


def _by_change(hunks: Iterable[Hunk], files: set[str]) -> dict[tuple[str, ...], _Alike]:
    found: dict[tuple[str, ...], _Alike] = {}
    for hunk in {id(hunk): hunk for hunk in hunks if hunk["file"] in files}.values():
        likeness = _likeness(hunk)
        found.setdefault(likeness.change, []).append((likeness, hunk))
    return found


def heirs_of(wanted: Sequence[Hunk], old: Iterable[Hunk], new: Sequence[Hunk]) -> dict[int, Hunk]:
    """The new hunk for each `wanted` one that has one, by its `id()`. `old` are all that they stood among."""
    whole = {_whole(hunk): hunk for hunk in reversed(new)} if wanted else {}
    heirs = {id(hunk): whole[key] for hunk in wanted if (key := _whole(hunk)) in whole}
    files = {hunk["file"] for hunk in wanted if id(hunk) not in heirs}
    if not files:
        return heirs
    # A hunk that is there word for word is nobody else's heir, and no rival either.
    before = {_whole(hunk): hunk for hunk in (*old, *wanted) if hunk["file"] in files}
    left = [hunk for key, hunk in before.items() if key not in whole]
    now = _by_change((hunk for key, hunk in whole.items() if key not in before), files)
    for change, olds in _by_change(left, files).items():
        news = now.get(change, [])
        for sign in _SIGNS:
            olds, news = _paired(olds, news, sign, heirs)
    return heirs


def _whole(hunk: Hunk) -> tuple[str, ...]:
    return hunk["file"], hunk["text"], str(hunk.get("blob") or "")


# From the surest. A pair is made only where one hunk on each side has the sign.
_SIGNS: tuple[_Sign, ...] = (
    lambda hunk: (hunk.line, hunk.above[:1], hunk.below[:1]),
    lambda hunk: (hunk.above, hunk.below),
    lambda hunk: hunk.line,
    lambda hunk: hunk.above or None,
    lambda hunk: hunk.below or None,
)


def _paired(olds: _Alike, news: _Alike, sign: _Sign, heirs: dict[int, Hunk]) -> list[_Alike]:
    """Add to `heirs`, and give back what is left of both sides."""
    sides: list[dict[object, list[Hunk]]] = [{}, {}]
    for side, hunks in zip(sides, (olds, news), strict=True):
        for likeness, hunk in hunks:
            side.setdefault(sign(likeness), []).append(hunk)
    taken = set()
    for key, alike in sides[0].items():
        if key is not None and len(alike) == 1 == len(sides[1].get(key, ())):
            heirs[id(alike[0])] = sides[1][key][0]
            taken |= {id(alike[0]), id(sides[1][key][0])}
    return [[pair for pair in side if id(pair[1]) not in taken] for side in (olds, news)]
