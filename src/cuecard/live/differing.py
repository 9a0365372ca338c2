"""Where two lists of words differ, by the fewest insertions, deletions and replacements.

`difflib` takes the longest match first. In a repetitive text that is slow, and finds changes that were never
made. This halves the work as Hirschberg does, and counts edits on the bits of a number as Myers does.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import accumulate, takewhile
from operator import add, eq


def differences(old: list[str], new: list[str]) -> list[tuple[range, range]]:
    """Each stretch of `old`, with that of `new` which takes its place. No two touch."""
    found: list[tuple[range, range]] = []
    for gone, came in _pieces(old, new, 0, 0):
        if found and found[-1][0].stop == gone.start:
            earlier = found.pop()
            gone, came = range(earlier[0].start, gone.stop), range(earlier[1].start, came.stop)
        found.append((gone, came))
    return found


def shared_ends(one: Sequence[str], other: Sequence[str]) -> tuple[int, int]:
    """How much both open with, and how much of the rest both close with."""
    head = sum(takewhile(bool, map(eq, one, other)))
    return head, sum(takewhile(bool, map(eq, one[head:][::-1], other[head:][::-1])))


def _pieces(old: list[str], new: list[str], start: int, first: int) -> Iterator[tuple[range, range]]:
    head, tail = shared_ends(old, new)
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    start, first = start + head, first + head
    if set(old).isdisjoint(new):
        if old or new:
            yield range(start, start + len(old)), range(first, first + len(new))
        return
    if len(old) == 1:
        middle, cut = 0, new.index(old[0])
    else:
        middle = len(old) // 2
        costs = list(map(add, _costs(old[:middle], new), _costs(old[middle:][::-1], new[::-1])[::-1]))
        cut = costs.index(min(costs))
    yield from _pieces(old[:middle], new[:cut], start, first)
    yield from _pieces(old[middle:], new[cut:], start + middle, first + cut)


def _costs(old: list[str], new: list[str]) -> list[int]:
    """The edits from `old` to each beginning of `new`. A bit says that a further word adds or saves one."""
    places = dict.fromkeys(old, 0)
    for at, word in enumerate(new):
        if word in places:
            places[word] |= 1 << at
    every = (1 << len(new)) - 1
    adds, saves = every, 0
    for word in old:
        free = places[word] | saves
        free |= ((free & adds) + adds) ^ adds
        rises, falls = (saves | ~(free | adds)) << 1 | 1, (free & adds) << 1
        adds, saves = (falls | ~(free | rises)) & every, free & rises & every
    bits = (f"{number:0{len(new)}b}"[::-1] for number in (adds, saves))
    return list(
        accumulate((int(more) - int(less) for more, less in zip(*bits, strict=True)), initial=len(old))
    )
