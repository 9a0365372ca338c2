"""How wide a table's columns are, and which of them are in view, where room is counted in cells."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence

from cuecard.nodes import Props

GAP = 2


def widths_by_need(
    wanted: Sequence[int], least: Sequence[int], needs: Sequence[float], room: int
) -> list[int]:
    """Between `least` and `wanted`, in proportion to `needs`, and together within `room` if they can be."""
    if sum(wanted) <= room:
        return list(wanted)

    def at(scale: int) -> list[int]:
        shares = zip(wanted, least, needs, strict=True)
        return [max(low, min(want, int(scale * need / 16))) for want, low, need in shares]

    widths = at(max(0, bisect_right(range(32 * max(wanted)), room, key=lambda scale: sum(at(scale))) - 1))
    for index in sorted(range(len(widths)), key=needs.__getitem__, reverse=True):
        widths[index] += max(0, min(wanted[index] - widths[index], room - sum(widths)))
    return widths


def in_view(least: Sequence[int], current: int, room: int) -> list[int]:
    """The first column, if it fits, and the screenful of others that holds the current one."""
    pinned = [0] if not current or least[0] + GAP + least[current] <= room else []
    free = room - sum(least[at] + GAP for at in pinned)
    shown: list[int] = []
    for index in range(1, len(least)):
        if sum(least[at] + GAP for at in shown) + least[index] > free:
            if index > current:
                break
            shown = []
        shown.append(index)
    return pinned + shown


def column_index(props: Props, place: int) -> int:
    """What an event calls the column at this place of the page."""
    cols = props.get("cols", ())
    return int(cols[place].get("at", place)) if place < len(cols) else place


def column_text(props: Props) -> str:
    """Where the current column is among all, for a table that does not show them all."""
    before, after = props.get("beside", (0, 0))
    count = before + len(props.get("cols", ())) + after
    return f"column {before + int(props.get('column', 0)) + 1} of {count}"
