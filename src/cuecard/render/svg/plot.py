"""Charts with axes: bars, lines, areas, their mixtures, and scatter plots."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import groupby

from cuecard.nodes import Branch, Node
from cuecard.render.charts import (
    Scale,
    Series,
    nice_scale,
    number,
    series_of,
    stack,
    thin,
    tick_labels,
    value_scale,
)
from cuecard.render.svg.canvas import Canvas, Point, fitted, text_width

KINDS = ("bar", "line", "area", "spark", "combo", "projection", "scatter")

ABOVE = 10
"""Pixels over the plot, for its top label."""

_HEIGHTS = {"sm": 110, "md": 190, "lg": 300}
_SPARK_HEIGHTS = {"sm": 20, "md": 32, "lg": 56}
_BUCKETS = 250
_MOST_DOTS = 2000
_MOST_MARKERS = 24
_WIDEST_BAR = 0.08


class Plot:
    """A chart's scales and margins, from which it can be drawn at any width."""

    def __init__(self, chart: Node | Branch) -> None:
        self.props = props = chart.props
        self.kind: str = props.get("kind", "bar")
        self.series = series_of(chart)
        self.labels = [str(label) for label in props.get("labels", ())]
        self.count = max([len(self.labels), *(len(one.values) for one in self.series)])
        self.formats = [props.get("format")] * len(self.series)
        self.second: Scale | None = None
        self.points: list[tuple[float, float, dict[str, object]]] = []
        self.height = (_SPARK_HEIGHTS if self.kind == "spark" else _HEIGHTS).get(props.get("size", ""), 0)
        self.height = self.height or (_SPARK_HEIGHTS if self.kind == "spark" else _HEIGHTS)["md"]
        ticks = 4 if props.get("size") == "sm" else 6
        y_format = props.get("format")
        if self.kind == "scatter":
            found = ((number(item.get("x")), number(item.get("y")), item) for item in props.get("items", ()))
            self.points = [(x, y, item) for x, y, item in found if x is not None and y is not None]
            self.across = nice_scale([x for x, _, _ in self.points], 6, format=y_format)
            y_format = props.get("format2")
            self.scale = nice_scale([y for _, y, _ in self.points], ticks, format=y_format)
        elif self.kind == "combo" and len(self.series) > 1:
            self.scale = value_scale(props, self.series[:1], ticks)
            self.formats[1:] = [props.get("format2")] * (len(self.series) - 1)
            values = [value for one in self.series[1:] for value in one.values]
            self.second = nice_scale(values, len(self.scale.ticks), format=props.get("format2"))
        else:
            self.scale = value_scale(props, self.series, ticks)
        self._left_labels = tick_labels(self.scale, y_format)
        self._right_labels = tick_labels(self.second, props.get("format2")) if self.second else []
        bare = self.kind == "spark"
        self.left = 3 if bare else max(map(text_width, self._left_labels)) + 10
        self.right = 3 if bare else max(map(text_width, self._right_labels), default=0) + 10
        self.below = 3 if bare else 24 if self.labels or self.points else 8

    @property
    def empty(self) -> bool:
        return not self.points and all(value is None for one in self.series for value in one.values)

    def x(self, index: float) -> float:
        if self.kind in ("bar", "combo") or self.count < 2:
            return (index + 0.5) / max(self.count, 1)
        return index / (self.count - 1)

    def y(self, value: float, scale: Scale | None = None) -> float:
        return (1 - (scale or self.scale).at(value)) * self.height

    def legend(self) -> list[str]:
        names = [one.name for one in self.series]
        return names if len(names) > 1 or (any(names) and self.kind != "spark") else []

    def draw(self, canvas: Canvas) -> None:
        """All but the labels along the bottom, of which `label_axis` fits as many as a width allows."""
        if self.kind != "spark":
            self._grid(canvas)
        if self.kind in ("bar", "combo"):
            self._bars(canvas, self.series[:1] if self.kind == "combo" else self.series)
        if self.kind == "scatter":
            for x, y, item in self.points[:: len(self.points) // _MOST_DOTS + 1]:
                canvas.dot((self.across.at(x), self.y(y)), 5, canvas.palette.color(0, item.get("tone")))
        elif self.kind != "bar":
            self._lines(canvas)
        for mark in self.props.get("marks", ()):
            if (value := number(mark.get("value"))) is not None:
                color, y = canvas.palette.color(0, mark.get("tone") or "muted"), self.y(value)
                canvas.line((0, y), (1, y), color, dashed=True)
                if mark.get("title"):
                    place = (0, y - 9 if y > 12 else y + 10)
                    canvas.text(place, fitted(mark["title"], 220), "start", nudge=4, color=canvas.palette.ink)

    def label_axis(self, canvas: Canvas, width: float) -> None:
        if self.kind == "scatter":
            names = tick_labels(self.across, self.props.get("format"))
            places = [self.across.at(tick) for tick in self.across.ticks]
        else:
            names, places = self.labels, []
        if not names or self.kind == "spark":
            return
        slot = width / (len(places) or self.count)
        widest = max(text_width(name[:40]) for name in names[:: len(names) // 50 + 1])
        # A bar without its name means nothing, so names are cut before any is left out.
        least = min(widest, 34 if self.kind in ("bar", "combo") and len(names) <= 12 and widest > 60 else 110)
        stride = math.ceil((least + 8) / slot)
        for index in range(0, len(names), stride):
            x = places[index] if places else self.x(index)
            words = fitted(names[index], slot * stride - 6)
            half = text_width(words) / 2
            anchor = "start" if x * width + self.left < half else "middle"
            anchor = "end" if (1 - x) * width + self.right < half else anchor
            nudge = {"start": -int(self.left), "end": int(self.right)}.get(anchor, 0)
            canvas.text(
                (0 if anchor == "start" else 1 if anchor == "end" else x, self.height + 15),
                words,
                anchor,
                nudge=nudge,
            )

    def _grid(self, canvas: Canvas) -> None:
        for tick, words in zip(self.scale.ticks, self._left_labels, strict=True):
            y = self.y(tick)
            canvas.line((0, y), (1, y), canvas.palette.line)
            canvas.text((0, y), words, "end", nudge=-8)
        if self.second:
            for tick, words in zip(self.second.ticks, self._right_labels, strict=True):
                canvas.text((1, self.y(tick, self.second)), words, "start", nudge=8)

    def _spans(self, series: Sequence[Series]) -> list[list[tuple[float, float] | None]]:
        if self.props.get("stacked"):
            return stack(series)
        return [[None if value is None else (0.0, value) for value in one.values] for one in series]

    def _kept(self, spans: Sequence[tuple[float, float] | None]) -> list[int]:
        buckets = max(_BUCKETS // len(self.series), 20)
        return [index for index, _ in thin([span and span[1] for span in spans], buckets)]

    def _bars(self, canvas: Canvas, series: Sequence[Series]) -> None:
        lanes = 1 if self.props.get("stacked") else max(len(series), 1)
        width = min(max(0.72 / max(self.count, 1) / lanes, 0.002), _WIDEST_BAR)
        gap = width * 0.08 if lanes > 1 else 0
        for order, (one, spans) in enumerate(zip(series, self._spans(series), strict=True)):
            offset = (order % lanes - lanes / 2) * width + gap / 2
            for index in self._kept(spans):
                if span := spans[index]:
                    top, bottom = sorted(map(self.y, span))
                    color = canvas.palette.color(order, one.tones[index] if index < len(one.tones) else None)
                    canvas.bar(self.x(index) + offset, width - gap, min(top, bottom - 1), bottom, color)

    def _lines(self, canvas: Canvas) -> None:
        for order, spans in enumerate(self._spans(self.series)):
            if self.kind == "combo" and not order:
                continue
            projected = self.kind == "projection" and order > 0
            color = canvas.palette.color(0 if projected else order)
            if projected:
                spans = _joined(self._spans(self.series[:1])[0], spans)
            for run in self._runs(spans):
                tops = [(self.x(index), self.y(top, self.second)) for index, (_, top) in run]
                if self.kind in ("area", "spark") or (self.kind == "projection" and not order):
                    bases: list[Point] = [(self.x(index), self.y(base)) for index, (base, _) in reversed(run)]
                    canvas.fill(tops + bases, color, 0.35 if self.props.get("stacked") else 0.12)
                canvas.stroke(tops, color, dashed=projected)
                marked = self.count <= _MOST_MARKERS and self.kind in ("line", "combo")
                for point in tops if marked or len(tops) == 1 else ():
                    canvas.dot(point, 3.5, color)

    def _runs(
        self, spans: Sequence[tuple[float, float] | None]
    ) -> Iterator[list[tuple[int, tuple[float, float]]]]:
        """The stretches between gaps."""
        for known, indexes in groupby(self._kept(spans), lambda index: spans[index] is not None):
            if known:
                yield [(index, span) for index in indexes if (span := spans[index])]


def _joined(
    actual: list[tuple[float, float] | None], projected: list[tuple[float, float] | None]
) -> list[tuple[float, float] | None]:
    """A projection that starts from the last actual value."""
    first = next((index for index, span in enumerate(projected) if span), 0)
    if 0 < first <= len(actual):
        return [*projected[: first - 1], actual[first - 1], *projected[first:]]
    return projected
