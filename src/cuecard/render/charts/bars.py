"""The plan of bars on their side: a row for each, with its name and its value."""

from __future__ import annotations

from typing import NamedTuple

from cuecard.render.charts.colors import Paint
from cuecard.render.charts.data import Chart, Key, Mark
from cuecard.render.charts.room import Room, one_line
from cuecard.render.charts.scales import Scale
from cuecard.render.charts.values import number

_MOST_NAMES, _MOST_ROWS, _MOST_ARRIVING = 200, 1200, 60
_LONGEST_CELLS = 80
_MOST_LINES = 3


class Piece(NamedTuple):
    """Part of a bar, between two values."""

    base: float
    top: float
    paint: Paint


class Row(NamedTuple):
    """One bar. Only the first at a label has its `name`. `aside` is the value of a combo's line."""

    name: tuple[str, ...]
    pieces: list[Piece]
    reading: str
    aside: str = ""


class Bars(NamedTuple):
    """The plan of a chart whose bars lie on their side.

    `names`, `length`, `readings` and `asides` are the widths of the columns, which are two letters apart.
    Without a column for them, names stand above their bars.
    """

    rows: list[Row]
    scale: Scale
    names: float
    length: float
    readings: float
    asides: float
    marks: list[Mark]
    legend: list[Key]


def bars_at(chart: Chart, index: int) -> list[list[Piece]]:
    """The bars at one label, each as its pieces: one bar if they are stacked, else one for each series."""
    bars = []
    for at, spans in enumerate(chart.spans[:1] if chart.kind == "combo" else chart.spans):
        span = spans[index] if index < len(spans) else None
        bars.append([Piece(*span, chart.paint(at, index))] if span else [])
    return [[piece for bar in bars for piece in bar]] if chart.stacked or not bars else bars


def total_text(chart: Chart, pieces: list[Piece]) -> str:
    return chart.say(sum(piece.top - piece.base for piece in pieces) if pieces else None)


def can_lie(chart: Chart) -> bool:
    """Whether the bars are few enough for a row each."""
    abreast = 1 if chart.stacked or chart.kind == "combo" else len(chart.series)
    most = _MOST_ARRIVING if chart.arriving else _MOST_ROWS
    return chart.count <= _MOST_NAMES and chart.count * abreast <= most


def plan_bars(chart: Chart, room: Room) -> Bars:
    combo = chart.kind == "combo" and len(chart.series) > 1
    rows = [
        Row(
            () if at else (chart.label(index),),
            pieces,
            total_text(chart, pieces),
            chart.reading(1, index) if combo else "",
        )
        for index in range(chart.count)
        for at, pieces in enumerate(bars_at(chart, index))
    ]
    shapes = ["fill", "dot"] if combo else ["fill"] * len(chart.series)
    return _fitted(chart, room, rows, chart.legend(room, shapes))


def plan_ranking(chart: Chart, room: Room) -> Bars:
    rows = []
    for item in chart.items:
        value = number(item.get("value"))
        pieces = [] if value is None else [Piece(0.0, value, chart.item_paint(item))]
        rows.append(Row((one_line(item.get("label")),), pieces, one_line(chart.item_reading(item))))
    return _fitted(chart, room, rows, chart.legend(room, []))


def _fitted(chart: Chart, room: Room, rows: list[Row], legend: list[Key]) -> Bars:
    ends = [0.0, *(piece.top for row in rows for piece in row.pieces), *(mark.value for mark in chart.marks)]
    low, high = min(ends), max(*ends, number(chart.props.get("max")) or 0.0)
    gap = 2 * room.letter
    most = room.snap(room.width / (3.5 if any(row.aside for row in rows) else 2))
    rows = [
        row._replace(reading=room.cut(row.reading, most), aside=room.cut(row.aside, most)) for row in rows
    ]
    readings = room.widest([row.reading for row in rows])
    asides = room.widest([row.aside for row in rows])
    asides += gap if asides else 0  # For the dot that says whose it is.
    free = room.width - readings - gap - (asides + gap if asides else 0)
    beside = room.snap(free - gap - max(8 * room.letter, room.width * 0.3))
    names = [row.name[0] if row.name else "" for row in rows]
    # A few long names may take two lines each, so that the many short ones stay beside their bars.
    long = sum(room.measure(name) > beside for name in names)
    lines: list[tuple[str, ...] | None]
    lines = [room.wrap(name, beside, 2) for name in names] if 3 * long <= len(rows) else [None]
    column = 0.0
    if None in lines:
        lines = [room.fold(name, room.width, _MOST_LINES) for name in names]
    else:
        column = max((room.widest(name) for name in lines if name), default=0)
    rows = [
        row._replace(name=name if name and name[0] else ()) for row, name in zip(rows, lines, strict=True)
    ]
    length = max(1, free - (column + gap if column else 0))
    length = min(length, _LONGEST_CELLS) if room.cells else length
    scale = Scale(low, high if high > low else 1.0, [])
    return Bars(rows, scale, column, length, readings, asides, chart.marks, legend)
