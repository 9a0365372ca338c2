"""The plans of charts made of cells: heatmaps, status strips and sparklines."""

from __future__ import annotations

from collections import Counter
from itertools import zip_longest
from typing import Any, NamedTuple

from cuecard.render.charts.colors import Paint
from cuecard.render.charts.data import Chart, Key, tone_of
from cuecard.render.charts.labels import Label, Ruler, in_sequence
from cuecard.render.charts.room import Room, one_line
from cuecard.render.charts.scales import Scale, tick_labels
from cuecard.render.charts.values import groups, number

_WORST_FIRST = ("error", "warning", "info", "accent", "user", "success", "pending", "muted")
_MOST_NAMED = 4
_WIDEST_CELL = 12
_MOST_TURNED = 200


class Cell(NamedTuple):
    """A heatmap's cell: its level from 0 to 1, its value, and the name of its column."""

    level: float | None
    value: str
    column: str


class Heatmap(NamedTuple):
    """Rows of cells that are `size` wide, behind a `margin` for their names. `ends` are the key's."""

    rows: list[tuple[str, list[Cell]]]
    margin: float
    size: float
    numbered: bool
    headings: list[Label]
    ends: tuple[str, str]


class Strip(NamedTuple):
    """A tone and a name for each period, `pitch` apart. The legend names those that are out of the usual."""

    periods: list[tuple[str, str]]
    pitch: float
    start: str
    end: str
    legend: list[Key]


class Trend(NamedTuple):
    """A sparkline, with its latest value."""

    name: str
    values: list[float | None]
    low: float | None
    high: float | None
    paint: Paint
    reading: str


class Trends(NamedTuple):
    """Sparklines that are `length` long, behind a column for their names."""

    rows: list[Trend]
    names: float
    length: float


def heat_scale(chart: Chart) -> Scale:
    known = [value for row in chart.cells for value in row if value is not None]
    low, high = number(chart.props.get("min")), number(chart.props.get("max"))
    low = min(known, default=0.0) if low is None else low
    high = max(known, default=1.0) if high is None else high
    if high <= low:
        low, high = (0.0, low) if low > 0 else (low, 0.0 if low else 1.0)
    return Scale(low, high, [low, high])


def plan_heatmap(chart: Chart, room: Room) -> Heatmap:
    """Named columns that have no room for their names become the rows, if the rows can then keep theirs."""
    plan, kept = _heatmap(chart, room, chart.rows, chart.labels, chart.cells)
    if kept or len(chart.labels) > _MOST_TURNED or chart.arriving:
        return plan
    turned, kept = _heatmap(chart, room, chart.labels, chart.rows, list(zip_longest(*chart.cells)))
    return turned if kept else plan


def _heatmap(
    chart: Chart, room: Room, rows: list[Any], labels: list[Any], cells: list[Any]
) -> tuple[Heatmap, bool]:
    """The plan, and whether a reader can name each of its columns."""
    scale = heat_scale(chart)
    names = [room.cut(one_line(name), room.snap(room.width * 0.38)) for name in rows[: len(cells)]]
    margin = room.widest(names) + room.letter if any(names) else 0
    count = max([1, len(labels), *map(len, cells)])
    parts = groups(count, int((room.width - margin) // (1 if room.cells else 4)))
    heads = [one_line(labels[part.start]) if part.start < len(labels) else "" for part in parts]
    grid = []
    for row in cells:
        highest = (max((one for one in row[part] if one is not None), default=None) for part in parts)
        grid.append(
            [
                Cell(None if value is None else scale.at(value), chart.say(value), head)
                for value, head in zip(highest, heads, strict=True)
            ]
        )
    size = room.snap((room.width - margin) / len(parts))
    # Cells that run from exactly 0 to 1 are shades, and their numbers would say nothing more.
    shades = (chart.props.get("min"), chart.props.get("max")) == (0, 1) and not chart.format
    numbered = len(parts) == count and size >= 3 * room.letter and not shades
    longest = room.widest([cell.value for row in grid for cell in row]) if numbered else 0
    if room.cells:
        size = max(1, min(size, max(2, longest + 2, min(_WIDEST_CELL, room.widest(heads) + 1))))
    ruler = Ruler(room, len(heads), heads.__getitem__, size / 2, size, -margin, room.width - margin)
    headings = ruler.all()
    kept = (headings is not None and len(parts) == count) or in_sequence([head for head in heads if head])
    low, high = (chart.say(end) for end in scale.ticks)
    if low == high:
        low, high = tick_labels(scale.ticks, chart.format)
    most = room.snap(room.width / 2 - 6 * room.letter)
    return Heatmap(
        list(zip([*names, *[""] * len(grid)], grid, strict=False)),
        margin,
        size,
        numbered and longest + room.letter <= size,
        ruler.some() if headings is None else headings,
        (room.cut(low, most), room.cut(high, most)),
    ), kept


def plan_strip(chart: Chart, room: Room) -> Strip:
    periods = [(tone_of(item.get("tone")) or "muted", one_line(item.get("label"))) for item in chart.items]

    def gravity(period: tuple[str, str]) -> int:
        return _WORST_FIRST.index(period[0])

    # Where several share a place, the worst of them shows.
    parts = groups(len(periods), int(room.width // (1 if room.cells else 3)))
    shown = [min(periods[part], key=gravity) for part in parts]
    pitch = room.snap((room.width + room.cells) / max(1, len(shown)))
    usual = max(Counter(tone for tone, _ in periods).items(), key=lambda pair: pair[1], default=("", 0))[0]
    unusual = sorted((period for period in periods if period[0] != usual), key=gravity)
    legend = [Key("fill", Paint(0, tone), name) for tone, name in unusual[:_MOST_NAMED] if name]
    if legend and len(unusual) > _MOST_NAMED:
        legend.append(Key("", Paint(0), f"and {len(unusual) - _MOST_NAMED:,} more"))
    start, end = (
        room.cut(chart.text(name), room.snap(room.width / 2 - room.letter)) for name in ("start", "end")
    )
    return Strip(
        shown, min(4, pitch) if room.cells else pitch, start, end, [key.within(room) for key in legend]
    )


def plan_trends(chart: Chart, room: Room) -> Trends:
    low, high = number(chart.props.get("min")), number(chart.props.get("max"))
    third, rows = room.snap(room.width / 3), []
    for at, one in enumerate(chart.series):
        latest = next((value for value in reversed(one.values) if value is not None), None)
        name, reading = room.cut(one_line(one.name), third), room.cut(chart.say(latest), third)
        rows.append(Trend(name, one.values, low, high, chart.paint(at), reading))
    names = room.widest([row.name for row in rows])
    length = room.width - names - room.widest([row.reading for row in rows]) - 4 * room.letter
    return Trends(rows, names, max(1, length))
