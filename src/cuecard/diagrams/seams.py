"""A drawing without its slack: the blanks and lengths of line that it can lose and still say the same.

A *lane* is a column when the drawing is made shorter, and a row when it is made narrower. A *seam* is one
slack cell in every lane. It may jump between two lanes wherever one of them is empty: that tears nothing.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

Cell = TypeVar("Cell")

EMPTY, SLACK, SPARE, SOLID = "e", "s", "b", "x"
"""What a cell can be. One that is `SPARE` is both empty and slack."""

_EMPTY_BITS = str.maketrans(EMPTY + SLACK + SPARE + SOLID, "1010")
_SLACK_BITS = str.maketrans(EMPTY + SLACK + SPARE + SOLID, "0110")


def take_in(
    lanes: list[list[Cell]], judge: Callable[[Cell, Cell, Cell], str], rim: Cell, jumps: bool
) -> None:
    """Remove seams while there are any. `judge` is given a cell between its neighbours in the lane."""

    def judged(lane: list[Cell], at: int) -> str:
        return judge(lane[at - 1] if at else rim, lane[at], lane[at + 1] if at + 1 < len(lane) else rim)

    kinds = [[judged(lane, at) for at in range(len(lane))] for lane in lanes]
    while seam := _seam(["".join(reversed(lane)) for lane in kinds], jumps):
        for lane, known, at in zip(lanes, kinds, seam, strict=True):
            del lane[at], known[at]
            for near in range(max(0, at - 1), min(len(lane), at + 1)):
                known[near] = judged(lane, near)


def _seam(lanes: list[str], jumps: bool) -> list[int]:
    """A straight one if possible, which keeps things in line. A set of places is the bits of a number."""
    slack = [int(lane.translate(_SLACK_BITS) or "0", 2) for lane in lanes]
    straight = -1
    for places in slack:
        straight &= places
    if straight or not jumps:
        return [straight.bit_length() - 1] * len(lanes) if straight else []
    empty = [int(lane.translate(_EMPTY_BITS) or "0", 2) for lane in lanes]

    def across(places: int, lane: int) -> int:
        return places | _spread(places, empty[lane - 1]) | _spread(places, empty[lane])

    reached = slack[:1]
    for lane in range(1, len(lanes)):
        reached.append(across(reached[-1], lane) & slack[lane])
    if not reached[-1]:
        return []
    seam = [reached[-1].bit_length() - 1]
    for lane in range(len(lanes) - 1, 0, -1):
        seam.append(_nearest(across(1 << seam[-1], lane) & reached[lane - 1], seam[-1]))
    return seam[::-1]


def _spread(places: int, through: int) -> int:
    places &= through
    while (wider := (places | places << 1 | places >> 1) & through) != places:
        places = wider
    return places


def _nearest(places: int, to: int) -> int:
    if places >> to & 1:
        return to
    return min((at for at in range(places.bit_length()) if places >> at & 1), key=lambda at: abs(at - to))
