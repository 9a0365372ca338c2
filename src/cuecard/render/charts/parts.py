"""The plan of a whole and its parts: a ring or a single bar, with a table of the shares."""

from __future__ import annotations

from typing import NamedTuple

from cuecard.nodes import Props
from cuecard.nodes.formats import format_number
from cuecard.render.charts.colors import COLORS, GREY, Paint
from cuecard.render.charts.data import Chart, tone_of
from cuecard.render.charts.room import Room, one_line
from cuecard.render.charts.values import number, shares

HOLE = 0.64
"""How much of a ring's width its hole takes."""
LARGE = 1.7
"""How much larger than other text a short centre is, where text has sizes."""

_RING_ROWS = {"sm": 6, "md": 8, "lg": 11}
_MOST_LISTED = 16


class Part(NamedTuple):
    """One line of the table. A part without a `paint` is one of those that the line above stands for."""

    paint: Paint | None
    name: str
    value: str
    percent: str
    share: float


class Parts(NamedTuple):
    """The plan of a whole and its parts.

    `ring` is a donut's width, or 0 for a bar. Its centre is in the hole, or else is the `caption`.
    The parts are `tabled`, in `columns` of three widths and perhaps `beside` the ring, or else run on.
    """

    parts: list[Part]
    ring: float
    center: tuple[str, ...]
    large: bool
    caption: tuple[str, ...]
    tabled: bool
    beside: bool
    columns: tuple[float, float, float]


def parts_of(chart: Chart, items: list[Props]) -> list[Part]:
    """Each item with its value and its share."""
    return [
        Part(
            Paint(at, tone_of(item.get("tone"))),
            one_line(item.get("label")),
            one_line(chart.item_reading(item)),
            "" if chart.format == "percent" else format_number(share * 100, "percent"),
            share,
        )
        for at, (item, share) in enumerate(zip(items, shares(items), strict=True))
    ]


def _told_apart(chart: Chart) -> list[Part]:
    """The parts. Where they outnumber the colours, the smallest are one grey part, and listed under it."""
    parts = parts_of(chart, chart.items)
    if len(parts) <= COLORS:
        return parts
    order = sorted(range(len(parts)), key=lambda at: -parts[at].share)
    kept, rest = [chart.items[at] for at in sorted(order[:GREY])], order[GREY:]
    total = sum(max(0.0, number(chart.items[at].get("value")) or 0.0) for at in rest)
    listed = [parts[at]._replace(paint=None) for at in rest]
    if len(listed) > _MOST_LISTED:
        listed[_MOST_LISTED - 1 :] = [Part(None, f"… {len(rest) - _MOST_LISTED + 1:,} more", "", "", 0)]
    return [*parts_of(chart, [*kept, {"label": f"{len(rest):,} smaller", "value": total}]), *listed]


def plan_parts(chart: Chart, room: Room) -> Parts:
    parts = _told_apart(chart)
    ring = _RING_ROWS.get(chart.props.get("size", ""), 8) * room.row * room.aspect
    ring = ring if chart.kind == "donut" and ring <= room.width else 0
    words, hole = chart.text("center"), room.snap(ring * HOLE * (0.88 if room.cells else 1))
    center = room.wrap(words, hole / (1 if room.cells else 1.15), 2) if words and ring else None
    caption = room.fold(words, room.width / 1.15, 2) if words and not center else ()
    large = not room.cells and room.measure(words) * LARGE * 1.15 <= hole
    parts = [part._replace(value=room.cut(part.value, room.snap(room.width * 0.45))) for part in parts]
    names, values = room.widest([part.name for part in parts]), room.widest([part.value for part in parts])
    percents = room.widest([part.percent for part in parts])
    values *= 1 if room.cells else 1.15  # They are bold.
    # A key and its space, and the gaps between the columns.
    others = values + percents + 7 * room.letter
    spare = room.width - ring - 4 * room.letter - others
    beside = bool(ring) and spare >= min(names, 24 * room.letter)
    names = max(room.letter, min(names, spare if beside else room.width - others))
    parts = [part._replace(name=room.cut(part.name, names)) for part in parts]
    tabled = bool(ring) or len(parts) > COLORS
    return Parts(parts, ring, center or (), large, caption, tabled, beside, (names, values, percents))
