"""The geometry of charts, which every renderer shares: series, scales, ticks, stacks and shares."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from cuecard.nodes import Branch, Node, Props
from cuecard.nodes.formats import format_number

# Far enough below the largest double that sums and spans of values stay finite.
_HUGE = 1e300
_SECONDS = (1, 2, 5, 10, 15, 30)
_TIME_STEPS = (
    *(1000 * count for count in _SECONDS),
    *(60_000 * count for count in _SECONDS),
    *(3_600_000 * count for count in (1, 2, 3, 6, 12)),
)
_DAY = 86_400_000
_FROM_ZERO = ("bar", "area", "radar", "combo")
_RIMS = (1.0, 5.0, 10.0, 100.0)  # A radar's scores are out of the first of these that holds them.

Stacks = list[list[tuple[float, float] | None]]


class Series(NamedTuple):
    name: str
    values: list[float | None]
    tones: list[str | None]


class Scale(NamedTuple):
    """An axis. `low` is always below `high`."""

    low: float
    high: float
    ticks: list[float]

    def at(self, value: float) -> float:
        """Where a value lies, from 0 to 1."""
        return min(1.0, max(0.0, (value - self.low) / (self.high - self.low)))


def number(value: Any) -> float | None:
    """A value that can be plotted, or `None` for a gap."""
    if type(value) not in (int, float) or value != value or value in (math.inf, -math.inf):
        return None
    return float(value) if -_HUGE < value < _HUGE else _HUGE if value > 0 else -_HUGE


def series_of(chart: Node | Branch, stride: int = 1, most: int | None = None) -> list[Series]:
    """A chart's series, or its first `most`, with every `stride`th value."""
    return [
        Series(
            str(child.props.get("name", "")),
            [number(value) for value in child.props.get("values", [])[::stride]],
            child.props.get("tones", [])[::stride],
        )
        for child in chart.children[:most]
        if child.kind == "series" and not child.props.get("hidden")
    ]


def nice_scale(
    values: Iterable[float | None],
    count: int = 5,
    *,
    zero: bool = False,
    low: float | None = None,
    high: float | None = None,
    format: str | None = None,
) -> Scale:
    """A scale over `values` with at most `count` round ticks (three, if they must straddle 0).

    It ends on ticks, except where `low` or `high` fixes an end.
    """
    known = [value for value in values if value is not None]
    if zero or not known:
        known.append(0.0)
    least = min(known) if low is None else low
    most = max(known) if high is None else high
    if most - least <= max(abs(least) * 1e-12, 1e-290):
        room = abs(least) / 10 if abs(least) > 1e-280 else 1.0
        least, most = (least - room if least and low is None else least), least + room
        high = None
    for step in _steps((most - least) / max(1, count - 1), format):
        first, last = math.floor(least / step + 1e-9), math.ceil(most / step - 1e-9)
        if last - first < max(count, 3 if least < 0 < most else 2) or step > (most - least) * 20:
            break
    ticks = [float(f"{index * step:.15g}") for index in range(first, max(last, first + 1) + 1)]
    least, most = ticks[0] if low is None else low, ticks[-1] if high is None else high
    return Scale(least, most, [tick for tick in ticks if least <= tick <= most] or [least, most])


def _steps(least: float, format: str | None) -> Iterator[float]:
    """Round steps in rising order, from the first that is at least `least`."""
    unit = 1.0
    if format == "duration" and least > 500:
        yield from (step for step in _TIME_STEPS if step >= least)
        unit, least = _DAY, max(least, _DAY)
    elif format == "clock" and least > 5:
        yield from (step for step in (10, 15, 30, 60, 120, 180, 360, 720) if step >= least)
    elif format == "bytes" and least > 100:
        yield from (2.0**power for power in range(math.ceil(math.log2(least) - 1e-9), 1020))
    power = math.floor(math.log10(least / unit))
    while True:
        # A step of 2.5 would give whole numbers fractional ticks.
        for digit in (1, 2, 2.5, 5) if power else (1, 2, 5):
            if (step := digit * 10.0**power * unit) >= least * (1 - 1e-9):
                yield step
        power += 1


def value_scale(props: Props, series: Sequence[Series], count: int = 5) -> Scale:
    """The scale of a chart's values, with room for its stacks and its reference marks."""
    values: list[float | None]
    if props.get("stacked"):
        values = [span[1] for spans in stack(series) for span in spans if span]
    else:
        values = [value for one in series for value in one.values]
    values += [number(mark.get("value")) for mark in props.get("marks", ())]
    high = number(props.get("max"))
    if high is None and props.get("kind") == "radar":
        largest = max(filter(None, values), default=0) or _RIMS[-1]
        high = next((rim for rim in _RIMS if largest <= rim), None)
    return nice_scale(
        values,
        count,
        zero=props.get("kind", "bar") in _FROM_ZERO or bool(props.get("stacked")),
        low=number(props.get("min")),
        high=high,
        format=props.get("format"),
    )


def tick_labels(scale: Scale, format: str | None = None) -> list[str]:
    """The ticks as text: as short as they can be while each still says its own value."""
    labels = [format_number(tick, format) for tick in scale.ticks]
    if all(label.endswith(".00") for label in labels):
        labels = [label[:-3] for label in labels]
    largest = max(abs(tick) for tick in scale.ticks)
    if largest >= 1e15 or len(set(labels)) < len(labels):
        for digits in range(3, 17):
            labels = [f"{tick:.{digits}g}" for tick in scale.ticks]
            if len(set(labels)) == len(labels):
                break
    elif largest >= 10_000 and format not in ("bytes", "duration", "clock", "percent", "change"):
        unit = 1000 ** int(math.log10(largest) // 3) / 10
        if all(tick % unit == 0 for tick in scale.ticks):
            symbol = format_number(0, format).rstrip("0.")
            labels = [
                ("-" if tick < 0 else "") + symbol + format_number(abs(tick), "compact")
                for tick in scale.ticks
            ]
    return labels


def stack(series: Sequence[Series]) -> Stacks:
    """The base and top of each value, for each series. Negative values stack downwards from 0."""
    length = max((len(one.values) for one in series), default=0)
    above, below = [0.0] * length, [0.0] * length
    stacks = []
    for one in series:
        spans: list[tuple[float, float] | None] = []
        for index, value in enumerate(one.values):
            if value is None:
                spans.append(None)
                continue
            reached = below if value < 0 else above
            spans.append((reached[index], reached[index] + value))
            reached[index] += value
        stacks.append(spans)
    return stacks


def thin(values: Sequence[float | None], buckets: int) -> list[tuple[int, float | None]]:
    """Few enough points to draw, with their indexes: each bucket's extremes, so that no spike is lost."""
    if len(values) <= 2 * buckets:
        return list(enumerate(values))
    kept = {0, len(values) - 1}
    for bucket in range(buckets):
        start, stop = bucket * len(values) // buckets, (bucket + 1) * len(values) // buckets
        part = values[start:stop]
        known = [value for value in part if value is not None]
        kept.update((start + part.index(min(known)), start + part.index(max(known))) if known else (start,))
    return [(index, values[index]) for index in sorted(kept)]


def shares(items: Sequence[Props]) -> list[float]:
    """Each item's part of the whole. A negative or missing value has none."""
    values = [max(0.0, number(item.get("value")) or 0.0) for item in items]
    total = sum(values)
    return [value / total if total else 0.0 for value in values]


def heat_scale(props: Props) -> Scale:
    """The range of a heatmap's cells."""
    known = [value for row in props.get("cells", ()) for cell in row if (value := number(cell)) is not None]
    low, high = number(props.get("min")), number(props.get("max"))
    low = min(known, default=0.0) if low is None else low
    high = max(known, default=1.0) if high is None else high
    if high <= low:
        low, high = (0.0, low) if low > 0 else (low, 0.0 if low else 1.0)
    return Scale(low, high, [low, high])
