"""A chart's node, read once: its numbers, its names, its paints and its values as text."""

from __future__ import annotations

import math
import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from itertools import islice, pairwise
from typing import Any, NamedTuple

from cuecard.nodes import Branch, Node, Props
from cuecard.nodes.formats import digits_apart, format_number
from cuecard.nodes.kinds import TONES
from cuecard.render.charts.colors import COLORS, Paint
from cuecard.render.charts.room import Room, one_line
from cuecard.render.charts.scales import Scale, are_years, bin_edges, nice_scale, tick_labels
from cuecard.render.charts.values import Series, Span, number, series_of, stack
from cuecard.render.readings import value_text

_MOST_SERIES = 3 * COLORS
_ARRIVING_POINTS, _ARRIVING_ITEMS, _ARRIVING_SAMPLES = 200, 60, 2000
_FROM_ZERO = ("bar", "area", "radar", "combo", "histogram")
_RIMS = (1.0, 5.0, 10.0, 100.0)  # A radar's scores are out of the first of these that holds them.
_MOST_KEPT_APART, _MOST_EXTRA = 24, 2
_USUAL_BINS, _MOST_BINS = 30, 200
_ALL_DIGITS = 9


class Mark(NamedTuple):
    """A reference line."""

    value: float
    title: str
    paint: Paint
    reading: str

    def is_said_by(self, title: str) -> bool:
        """Whether a title holds the value, as "Capacity 600 GB" and "Goal $1.2M" may, and "p99" does not."""
        exact = (format_number(self.value, format, _ALL_DIGITS) for format in ("number", "compact"))
        forms = "|".join(re.escape(form.replace(",", "")) for form in (self.reading, *exact))
        return bool(re.search(rf"(?ai)(?<![\w.−-])(?:{forms})(?!\.?\d)", title.replace(",", "")))

    def key(self, room: Room) -> Key:
        """The value follows the title, unless as much of that as there is room for holds it."""
        bare = Key("mark", self.paint, self.title)
        return bare if self.is_said_by(bare.within(room).name) else bare._replace(value=self.reading)


class Point(NamedTuple):
    """One item of a scatter plot."""

    x: float
    y: float
    name: str
    paint: Paint


class Key(NamedTuple):
    """One entry of a legend. `shape` is `fill`, `line`, `dashed`, `dot` or `mark`, or empty for a remark."""

    shape: str
    paint: Paint
    name: str
    value: str = ""

    def within(self, room: Room) -> Key:
        width = room.width - (4 * room.letter if self.shape else 0)
        value = room.cut(self.value, width * 0.7)
        width -= room.measure(value) + room.letter if value else 0
        return self._replace(name=room.cut(self.name, width), value=value)


class Chart:
    """A chart's data. While it is `arriving` only a sample is read, so a frame costs the same at any size."""

    def __init__(self, node: Node | Branch, arriving: bool = False, most: int | None = _MOST_SERIES) -> None:
        self.props = props = node.props
        self.arriving = arriving
        self.kind: str = props.get("kind", "bar")
        self.format: str | None = props.get("format")
        self.second_format: str | None = props.get("format2")
        self.stacked = bool(props.get("stacked")) and self.kind != "combo"
        self.tone = tone_of(props.get("tone"))
        self.left_out = max(0, len(node.children) - most) if most else 0
        cells = self._first(props.get("cells", []))
        lengths = [len(child.props.get("values", ())) for child in node.children[:most]]
        sample = self._sample(max([len(props.get("labels", ())), *lengths, *map(len, cells)]))
        self.cells = [[number(value) for value in row[sample]] for row in cells]
        self.rows: list[Any] = self._first(props.get("rows", []))
        self.labels: list[Any] = props.get("labels", [])[sample]
        self.edges: list[float] = []
        """Where a histogram's bins begin and end."""
        if self.kind == "histogram":
            self._count(series_of(node, slice(_ARRIVING_SAMPLES if arriving else None), 1))
        else:
            self.series = series_of(node, sample, most)
        self.count = max([len(self.labels), *(len(one.values) for one in self.series)])
        items = props.get("items", [])
        spread = self.kind in ("scatter", "strip")
        self.items: list[Props] = items[self._sample(len(items))] if spread else self._first(items)
        unit = self.second_format if self.kind == "scatter" else self.format
        self.marks = [
            Mark(
                value,
                one_line(mark.get("title")),
                Paint(0, tone_of(mark.get("tone")) or "muted"),
                value_text(value, unit),
            )
            for mark in self._first(props.get("marks", []))
            if (value := number(mark.get("value"))) is not None
        ]

    def _sample(self, length: int) -> slice:
        return slice(None, None, 1 << (length // _ARRIVING_POINTS).bit_length() if self.arriving else 1)

    def _first(self, items: list[Any]) -> list[Any]:
        return items[:_ARRIVING_ITEMS] if self.arriving else items

    def _count(self, series: list[Series]) -> None:
        """Turn samples into the bars of a histogram. A bin holds its lower edge, and the last one both."""
        values = sorted(value for one in series for value in one.values if value is not None)
        self.series, self.labels = [], []
        unit, self.format, self.second_format = self.format, None, self.format
        if not values:
            return
        asked = number(self.props.get("bins"))
        bins = asked or min(_USUAL_BINS, 4 + 2.5 * len(values) ** (1 / 3))
        bins = min(_MOST_BINS, max(1, math.floor(bins)))
        whole = all(value % 1 == 0 for value in values) and abs(values[0]) < 1e9
        if values[0] == values[-1] or (whole and values[-1] - values[0] < bins):
            starts = [values[0] + step for step in range(round(values[-1] - values[0]) + 1)]
            self.labels = tick_labels(starts, unit) if starts[1:] else [value_text(starts[0], unit)]
        else:
            spread = [values[0], next((value for value in values if value % 1), values[0]), values[-1]]
            self.edges = (
                bin_edges(spread, bins, unit) if asked else nice_scale(spread, bins + 1, format=unit).ticks
            )
            starts = self.edges[:-1]
            self.labels = [f"{low} to {high}" for low, high in pairwise(tick_labels(self.edges, unit))]
        ends = [0, *(bisect_left(values, start) for start in starts[1:]), len(values)]
        counts: list[float | None] = [float(stop - start) for start, stop in pairwise(ends)]
        self.series = [series[0]._replace(values=counts, tones=[])]

    def shown(self) -> list[Any]:
        """All that a plan depends on. Most of what arrives for a long chart leaves this as it was."""
        settings = {name: value for name, value in self.props.items() if not isinstance(value, list)}
        data = [self.series, list(self.labels), list(self.items), self.marks, list(self.rows), self.cells]
        return [settings, self.arriving, self.left_out, *data]

    @property
    def empty(self) -> bool:
        if self.kind == "scatter":
            return not self.points
        rows = [*(one.values for one in self.series), *self.cells]
        return not self.items and all(value is None for row in rows for value in row)

    def text(self, name: str) -> str:
        return one_line(self.props.get(name))

    def label(self, index: int) -> str:
        return one_line(self.labels[index]) if index < len(self.labels) else ""

    def value(self, series: int, index: int) -> float | None:
        values = self.series[series].values
        return values[index] if index < len(values) else None

    def reading(self, series: int, index: int) -> str:
        if self.kind == "combo" and series:
            return value_text(self.value(series, index), self.second_format)
        return self.say(self.value(series, index))

    def item_reading(self, item: Props) -> str:
        return str(item.get("display") or self.say(number(item.get("value"))))

    def say(self, value: float | None) -> str:
        """A value as text that stands among the chart's others."""
        extra, whole = self._digits
        text = "–" if value is None else format_number(value, self.format, extra)
        return text.removesuffix(".00") if whole else text

    @cached_property
    def _digits(self) -> tuple[int, bool]:
        """The extra digits that keep a few values apart, and whether none has cents."""
        series = self.series[:1] if self.kind == "combo" else self.series
        rows = [
            *(one.values for one in series),
            *self.cells,
            [number(one.get("value")) for one in self.items],
        ]
        known = list(islice((value for row in rows for value in row if value is not None), _ARRIVING_POINTS))
        few = 1 < len(known) <= _MOST_KEPT_APART
        extra = digits_apart(known, self.format) if few else 0
        return extra if extra <= _MOST_EXTRA else 0, all(value % 1 == 0 for value in known)

    def paint(self, series: int, index: int | None = None) -> Paint:
        """The paint of a series, or of one of its values."""
        one = self.series[series]
        own = tone_of(one.tones[index]) if index is not None and index < len(one.tones) else None
        if self.kind == "projection" and series < 2:
            return Paint(0, own or tone_of(one.tone) or self.tone)
        return Paint(series, own or tone_of(one.tone) or (self.tone if len(self.series) == 1 else None))

    def item_paint(self, item: Props) -> Paint:
        return Paint(0, tone_of(item.get("tone")) or self.tone)

    @cached_property
    def spans(self) -> list[list[Span | None]]:
        """The base and top of each value, for each series."""
        if self.stacked:
            return stack(self.series)
        return [[None if value is None else (0.0, value) for value in one.values] for one in self.series]

    @cached_property
    def points(self) -> list[Point]:
        placed = ((number(item.get("x")), number(item.get("y")), item) for item in self.items)
        return [
            Point(x, y, one_line(item.get("label")), self.item_paint(item))
            for x, y, item in placed
            if x is not None and y is not None
        ]

    def point_readings(self, x: Any, y: Any) -> Iterator[str]:
        for value, format in ((number(x), self.format), (number(y), self.second_format)):
            yield f"{value:.0f}" if value and are_years([value], format) else value_text(value, format)

    def scale(self, count: int) -> Scale:
        """The scale of the values, with room for their stacks and the reference marks."""
        own = self.series[:1] if self.kind == "combo" else self.series
        if self.stacked:
            values = [span[1] for spans in self.spans for span in spans if span]
        else:
            values = [value for one in own for value in one.values if value is not None]
        values += [mark.value for mark in self.marks]
        low, high = number(self.props.get("min")), number(self.props.get("max"))
        if self.kind == "radar":
            low = None if low == 0 else low  # The centre is 0 anyway, unless a score is below it.
            largest = max(values, default=0) or _RIMS[-1]
            high = next((rim for rim in _RIMS if 0 < largest <= rim), None) if high is None else high
        zero = self.kind in _FROM_ZERO or self.stacked
        return nice_scale(values, count, zero=zero, low=low, high=high, format=self.format)

    def legend(self, room: Room, shapes: list[str], *remarks: str) -> list[Key]:
        """Each series' name behind its shape, and what the reference marks stand for."""
        named = enumerate(zip(shapes, self.series, strict=False))
        keys = [Key(shape, self.paint(at), one_line(one.name)) for at, (shape, one) in named if one.name]
        keys += [mark.key(room) for mark in self.marks]
        more = [f"… {self.left_out:,} more series"] if self.left_out else []
        keys += [Key("", Paint(0), remark) for remark in (*more, *remarks)]
        return [key.within(room) for key in keys]


def tone_of(tone: object) -> str | None:
    return str(tone) if tone in TONES and tone != "neutral" else None
