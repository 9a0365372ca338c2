"""The plan of a chart with axes: upright bars, lines, areas, their mixtures, and scattered points.

Places are in the room's units from the top left corner of the plot, which is the part inside the axes.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from cuecard.render.charts.bars import Bars, Piece, bars_at, can_lie, plan_bars, total_text
from cuecard.render.charts.colors import Paint
from cuecard.render.charts.data import Chart, Key, Point
from cuecard.render.charts.labels import Label, Ruler, in_sequence
from cuecard.render.charts.room import Room
from cuecard.render.charts.scales import Scale, nice_scale, tick_labels, with_ticks
from cuecard.render.charts.values import Span, groups, thin

_ROWS = {"sm": 4, "md": 8, "lg": 12}
_WIDEST_CELLS = 120
_WIDEST_BAR = 8
_MOST_POINTS, _MOST_NAMED, _MOST_MARKED = 2000, 40, 24
_MOST_READ = 24
_LONGEST_SEQUENCE = 30  # Past this, crowded bars over time read better as lines than as rows.
_BUCKETS = 250


class Axis(NamedTuple):
    """A scale with a label for each tick."""

    scale: Scale
    labels: list[str]


class Bar(NamedTuple):
    """An upright bar. `reading` is empty unless every bar has room for its own."""

    left: float
    width: float
    pieces: list[Piece]
    reading: str = ""

    @property
    def end(self) -> Piece:
        """The piece that the reading stands at."""
        return max(self.pieces, key=lambda piece: abs(piece.top))


class Curve(NamedTuple):
    """A line, or an area if it is `filled`. A run lies between gaps, and has a place, base and top for each
    of its points. `marked` asks for a dot on each."""

    runs: list[list[tuple[float, float, float]]]
    scale: Scale
    paint: Paint
    filled: bool
    dashed: bool
    marked: bool


class Dot(NamedTuple):
    """A scattered point, and its name where that covers nothing. `name_y` is the middle of the name."""

    x: float
    point: Point
    name: Label | None = None
    name_y: float = 0


class Plot:
    """The plan of a chart with axes.

    `left` and `right` are the margins that hold the ticks' labels; `second` is a scale on the right.
    """

    def __init__(self, chart: Chart, room: Room, axis: Axis, second: Axis | None = None) -> None:
        self.axis, self.second, self.marks = axis, second, chart.marks
        self.left = room.widest(axis.labels) + (2 if room.cells else 1.5 * room.letter)
        right = room.widest(second.labels) + 1.2 * room.letter if second else 0 if room.cells else room.letter
        self.right = room.snap(right)
        self.width = max(1, room.width - self.left - self.right)
        self.height = _ROWS.get(chart.props.get("size", ""), 8) * room.row
        if room.cells:
            # Each tick gets a row of its own, and they are evenly spaced.
            steps = max(1, len(axis.labels) - 1)
            self.height = steps * max(1, round(self.height / steps))
            self.width = min(self.width, _WIDEST_CELLS)
        self.x_title = room.cut(chart.text("xLabel"), room.width - 2 * room.letter)
        self.y_title = room.cut(chart.text("yLabel"), room.width - 2 * room.letter)
        self.ruler: Ruler | None = None
        self.labels: list[Label] = []
        self.bars: list[Bar] = []
        self.curves: list[Curve] = []
        self.dots: list[Dot] = []
        self.legend: list[Key] = []

    def depth(self, value: float, scale: Scale | None = None) -> float:
        """How far below the top a value lies."""
        return self.height * (1 - (scale or self.axis.scale).at(value))


def _tick_count(chart: Chart, room: Room) -> int:
    return (3 if chart.props.get("size") == "sm" else 5) + (not room.cells)


def _axis(scale: Scale, format: str | None) -> Axis:
    return Axis(scale, tick_labels(scale.ticks, format))


def _ruler(chart: Chart, room: Room, plot: Plot, first: float, pitch: float) -> Ruler:
    return Ruler(room, chart.count, chart.label, first, pitch, -plot.left, room.width - plot.left)


def _named(chart: Chart) -> bool:
    """Whether a bar without its label would mean nothing."""
    names = [chart.label(index) for index in range(min(chart.count, _MOST_READ))]
    return any(names) and not (chart.count > 6 and in_sequence([name for name in names if name]))


def plan_upright(chart: Chart, room: Room) -> Plot | Bars:
    """Bars stand upright, or lie on their side when that lets each keep its name."""
    combo = chart.kind == "combo" and len(chart.series) > 1
    axis, second = _axis(chart.scale(_tick_count(chart, room)), chart.format), None
    if combo:
        values = [value for one in chart.series[1:] for value in one.values]
        own = nice_scale(values, len(axis.labels), format=chart.second_format)
        second = _axis(with_ticks(own, len(axis.labels)), chart.second_format)
    plot, count = Plot(chart, room, axis, second), max(1, chart.count)
    abreast = 1 if chart.stacked or combo else max(1, len(chart.series))
    if room.cells:
        plot.width = min(plot.width, max(12, count * (abreast * _WIDEST_BAR + 6)))
    thinnest = 1 if room.cells else 2
    slot = room.snap(plot.width / count) or plot.width / count
    crowded = slot < abreast * thinnest + (abreast > 1) * thinnest
    if chart.edges:
        thick = slot - (slot >= 4)
    else:
        thick = max(1, min(_WIDEST_BAR * room.letter, room.snap(slot * 0.75 / abreast + 0.25)))
    inset = 0 if chart.edges or crowded else room.snap((slot - thick * abreast + room.cells) / 2)
    plot.ruler = ruler = _ruler(chart, room, plot, slot / 2 if crowded else inset + thick * abreast / 2, slot)
    labels = _edge_labels(chart, ruler) if chart.edges else ruler.all()
    unreadable = plot.width < 8 * room.letter or (crowded and abreast > 1)
    unreadable = unreadable and (chart.count <= _LONGEST_SEQUENCE or _named(chart))
    if can_lie(chart) and (unreadable or (labels is None and _named(chart))):
        return plan_bars(chart, room)
    if crowded and abreast > 1:
        return plan_lines(chart, room)
    plot.labels = ruler.some() if labels is None else labels
    # Slots are whole cells, and the cells that they leave over are no part of the axis.
    plot.width = min(plot.width, room.snap(slot * count))
    if crowded:
        plot.bars = _tallest(chart, room.snap(plot.width / thinnest), plot.width)
    else:
        plot.bars = [
            Bar(index * slot + inset + at * thick, thick, pieces)
            for index in range(chart.count)
            for at, pieces in enumerate(bars_at(chart, index))
            if pieces
        ]
        _add_readings(chart, room, plot, (slot if abreast == 1 else thick) - (1 if room.cells else 4))
    # A terminal has no pointer to ask a bar for its value, and on their side all bars have theirs.
    wrapped = any(len(label.lines) > 1 for label in plot.labels)
    if room.cells and can_lie(chart) and wrapped and not combo and not any(bar.reading for bar in plot.bars):
        return plan_bars(chart, room)
    if second:
        plot.curves = [_curve(chart, room, ruler, at, second.scale) for at in range(1, len(chart.series))]
    plot.legend = chart.legend(room, ["line" if combo and at else "fill" for at in range(len(chart.series))])
    return plot


def _add_readings(chart: Chart, room: Room, plot: Plot, free: float) -> None:
    """Give every bar its value, if each has room. The sum of a stack with both signs is not where it ends."""
    mixed = any(len({piece.top < 0 for piece in bar.pieces}) > 1 for bar in plot.bars)
    if not (plot.second or mixed or len(plot.bars) > (_MOST_READ / 2 if chart.edges else _MOST_READ)):
        read = [bar._replace(reading=total_text(chart, bar.pieces)) for bar in plot.bars]
        plot.bars = read if all(room.measure(bar.reading) <= free for bar in read) else plot.bars


def _edge_labels(chart: Chart, ruler: Ruler) -> list[Label]:
    names = tick_labels(chart.edges, chart.second_format)
    edges = ruler._replace(length=len(names), name=names.__getitem__, first=0)
    return edges.all(wrapped=False) or edges.some(cut=False)


def _tallest(chart: Chart, most: float, width: float) -> list[Bar]:
    """Where bars outnumber the places for them, each place shows the tallest of its own."""
    reach = [0.0] * chart.count
    for one in chart.series[:1] if chart.kind == "combo" else chart.series:
        for index, value in enumerate(one.values):
            reach[index] += abs(value or 0)
    parts = groups(chart.count, int(most))
    tallest = (max(range(part.start, part.stop), key=reach.__getitem__) for part in parts)
    thick = width / max(1, len(parts))
    bars = (Bar(at * thick, thick, bars_at(chart, index)[0]) for at, index in enumerate(tallest))
    return [bar for bar in bars if bar.pieces]


def plan_lines(chart: Chart, room: Room) -> Plot:
    plot = Plot(chart, room, _axis(chart.scale(_tick_count(chart, room)), chart.format))
    slot = plot.width / max(1, chart.count)
    ruler = banded = _ruler(chart, room, plot, slot / 2, slot)
    if chart.count > 1:
        ruler = _ruler(chart, room, plot, room.cells / 2, (plot.width - room.cells) / (chart.count - 1))
    labels = ruler.all(wrapped=False)
    if labels is None and _named(chart) and (labels := banded.all()) is not None:
        ruler = banded
    plot.ruler, plot.labels = ruler, ruler.some() if labels is None else labels
    plot.curves = [_curve(chart, room, ruler, at, plot.axis.scale) for at in range(len(chart.series))]
    shapes = ["dashed" if one.dashed else "fill" if one.filled else "line" for one in plot.curves]
    plot.legend = chart.legend(room, shapes)
    return plot


def _curve(chart: Chart, room: Room, ruler: Ruler, series: int, scale: Scale) -> Curve:
    spans: Sequence[Span | None] = chart.spans[series]
    projected = chart.kind == "projection" and series == 1
    first = next((index for index, span in enumerate(spans) if span), 0)
    if projected and 0 < first <= len(chart.spans[0]):
        # It goes on from the last actual value.
        spans = [*spans[: first - 1], chart.spans[0][first - 1], *spans[first:]]
    # The layers of a stack must keep the same points, or they would cross.
    guide = chart.spans[-1] if chart.stacked and len(chart.spans[-1]) == len(spans) else spans
    buckets = 2 * int(room.width) if room.cells else max(_BUCKETS // len(chart.series), 20)
    kept = thin([span and span[1] for span in guide], buckets)
    runs = [
        [(ruler.at(index), *span) for index in indexes if (span := spans[index])]
        for known, indexes in groupby(kept, lambda index: spans[index] is not None)
        if known
    ]
    marked = chart.count <= _MOST_MARKED and chart.kind in ("line", "combo")
    return Curve(runs, scale, chart.paint(series), chart.kind == "area", projected, marked)


def plan_scatter(chart: Chart, room: Room) -> Plot:
    points, format = chart.points, chart.second_format
    heights = [*(point.y for point in points), *(mark.value for mark in chart.marks)]
    plot = Plot(chart, room, _axis(nice_scale(heights, _tick_count(chart, room), format=format), format))
    inset = 0.5 if room.cells else room.letter
    length = plot.width - 2 * inset
    for count in range(7, 1, -1):
        across = nice_scale((point.x for point in points), count, format=chart.format)
        names = tick_labels(across.ticks, chart.format)
        ruler = _ruler(chart, room, plot, inset, length / (len(names) - 1))
        ruler = ruler._replace(length=len(names), name=names.__getitem__)
        plot.labels = ruler.some(cut=False)
        if len(plot.labels) == len(names):
            break
    shown = points[:: len(points) // _MOST_POINTS + 1]
    if len(shown) < len(points):
        # A sample would miss the outliers, which are what a reader looks for.
        spots = {(round(across.at(one.x) * 60), round(plot.axis.scale.at(one.y) * 30)): one for one in points}
        shown = list({*shown, *spots.values()})
        shown.sort(key=lambda point: point[:3])
    plot.dots = [Dot(inset + length * across.at(point.x), point) for point in shown]
    if len(shown) <= _MOST_NAMED:
        _name_dots(room, plot)
    plot.legend = chart.legend(room, [])
    return plot


def _name_dots(room: Room, plot: Plot) -> None:
    """Name each point on a side where that covers no point, no other name and no reference line."""
    reach = 0.5 if room.cells else 6
    half = room.line / 2

    def middle(value: float) -> float:
        return room.snap(plot.depth(value) + 0.5 - 1e-6) if room.cells else plot.depth(value)

    places = [(room.snap(dot.x) + room.cells / 2, middle(dot.point.y)) for dot in plot.dots]
    taken = [(x - reach, x + reach, y, reach) for x, y in places]
    taken += [(0, plot.width, middle(mark.value), 0.1) for mark in plot.marks]
    for index, ((x, y), dot) in enumerate(zip(places, plot.dots, strict=True)):
        name = room.cut(dot.point.name, 20 * room.letter)
        width, gap = room.measure(name), 1 if room.cells else 3
        centred = min(max(0, room.snap(x - width / 2)), plot.width - width)
        sides = [(x + reach + gap, y), (x - reach - gap - width, y)]
        sides += [(centred, y + step * room.line) for step in (-1, 1)]
        for left, level in sides if name else ():
            inside = 0 <= left <= plot.width - width and 0 <= level <= plot.height
            if inside and not any(
                left - gap < end and start < left + width + gap and abs(level - at) < half + tall - 1e-6
                for start, end, at, tall in taken
            ):
                taken.append((left, left + width, level, half))
                plot.dots[index] = dot._replace(name=Label((name,), dot.x, left, width), name_y=level)
                break
