"""Scales with round ticks, and what each tick is called."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from cuecard.nodes.formats import format_number

_SECONDS = (1, 2, 5, 10, 15, 30)
_TIME_STEPS = (
    *(1000 * count for count in _SECONDS),
    *(60_000 * count for count in _SECONDS),
    *(3_600_000 * count for count in (1, 2, 3, 6, 12)),
)
_DAY = 86_400_000
_CLOCK_STEPS = (1, 2, 5, 10, 15, 30, 60, 120, 180, 240, 360, 720, 1440)
# Values that differ by less are drawn as equal: no label that told them apart could be read.
_FINEST = 1e-9
_WITH_UNITS = ("compact", "percent", "change", "duration", "bytes")
_JUDGED = 500
_EDGE_DIGITS = 3
_VAST = 1e15
_MOST_EXTRA, _UNSEEN_DIGITS = 12, 6


class Scale(NamedTuple):
    """An axis. `low` is always below `high`."""

    low: float
    high: float
    ticks: list[float]

    def at(self, value: float) -> float:
        """Where a value lies, from 0 to 1."""
        return min(1.0, max(0.0, (value - self.low) / (self.high - self.low)))


def nice_scale(
    values: Iterable[float | None],
    count: int = 5,
    *,
    zero: bool = False,
    low: float | None = None,
    high: float | None = None,
    format: str | None = None,
) -> Scale:
    """A scale over `values` with at most `count` round ticks (three, if they must straddle a round one).

    It ends on ticks, except where `low` or `high` fixes an end. Whole values get whole ticks.
    """
    known = [value for value in values if value is not None]
    whole = format == "clock" or all(value % 1 == 0 for value in (*known[:_JUDGED], low or 0, high or 0))
    if zero or not known:
        known.append(0.0)
    least = min(known) if low is None else low
    most = max(known) if high is None else high
    if most - least <= max(abs(least) * _FINEST, 1e-290):
        room = abs(least) / 10 if abs(least) > 1e-280 else 1.0
        room = 1.0 if are_years([least], format) else room
        least, most = (least - room if least and low is None else least), least + room
        high = None
    for step in _steps(max((most - least) / max(1, count - 1), whole), format):
        first, last = math.floor(least / step + 1e-9), math.ceil(most / step - 1e-9)
        if last - first < count or (last - first == 2 and step >= most - least):
            break
    ticks = [_multiple(index, step) for index in range(first, max(last, first + 1) + 1)]
    least, most = ticks[0] if low is None else low, ticks[-1] if high is None else high
    return Scale(least, most, [tick for tick in ticks if least <= tick <= most] or [least, most])


def bin_edges(values: Sequence[float], bins: int, format: str | None) -> list[float]:
    """The roundest edges that cut rising values into just so many bins, or else into fewer."""
    least, most = values[0], values[-1]
    best = nice_scale(values, bins + 1, format=format).ticks
    width, whole = (most - least) / bins, all(value % 1 == 0 for value in values)
    if not max(abs(least) * _FINEST, 1e-280) < width < _VAST:
        return best
    unit = 1024 ** math.floor(math.log(width, 1024)) if format == "bytes" and width >= 1 else 1
    for digits in range(_EDGE_DIGITS):
        grain = max(whole, unit * 10.0 ** (math.floor(math.log10(width / unit)) - digits))
        for grains in range(math.ceil(width / grain), 2 * math.ceil(width / grain) + 1):
            if len(best) > bins:
                return best
            step = grains * grain
            first, last = math.floor(least / step + 1e-9), math.ceil(most / step - 1e-9)
            if len(best) <= last - first <= bins:
                best = [_multiple(index, step) for index in range(first, last + 1)]
    return best


def _multiple(index: int, step: float) -> float:
    return index * step if step >= 1 and index * step < 1e21 else float(f"{index * step:.15g}")


def with_ticks(scale: Scale, count: int) -> Scale:
    """The scale, carried on upwards until it has `count` ticks."""
    step = float(f"{scale.ticks[1] - scale.ticks[0]:.3g}") if scale.high - scale.low < 1 else 0
    step = step or scale.ticks[1] - scale.ticks[0]
    first = round(scale.low / step)
    ticks = [_multiple(first + at, step) for at in range(max(count, len(scale.ticks)))]
    return Scale(ticks[0], ticks[-1], ticks)


def _steps(least: float, format: str | None) -> Iterator[float]:
    """Round steps in rising order, from the first that is at least `least`."""
    unit = 1.0
    if format == "duration" and least > 500:
        yield from (step for step in _TIME_STEPS if step >= least)
        unit, least = _DAY, max(least, _DAY)
    elif format == "clock":
        yield from (step for step in _CLOCK_STEPS if step >= least)
        unit, least = 1440, max(least, 1440)
    elif format == "bytes" and least > 100:
        yield from (2.0**power for power in range(math.ceil(math.log2(least) - 1e-9), 1020))
    power = math.floor(math.log10(least / unit))
    while True:
        # A step of 2.5 would give whole numbers fractional ticks.
        for digit in (1, 2, 2.5, 5) if power else (1, 2, 5):
            if (step := digit * 10.0**power * unit) >= least * (1 - 1e-9):
                yield step
        power += 1


def are_years(values: Sequence[float], format: str | None) -> bool:
    return format is None and all(1800 <= value <= 2200 and value % 1 == 0 for value in values)


def tick_labels(ticks: Sequence[float], format: str | None = None) -> list[str]:
    """Ticks as text: as short as they can be while each still says its own value, with its unit."""
    if are_years(ticks, format):
        return [f"{tick:.0f}" for tick in ticks]
    if format == "clock":
        return [_time_of_day(tick, ticks) for tick in ticks]
    labels = [_exact(tick, format) for tick in ticks]
    if all(label.endswith(".00") for label in labels):
        labels = [label[:-3] for label in labels]
    if format in _WITH_UNITS:
        return labels
    # Plain numbers and money may read "20k" and "$1.5M".
    symbol = format_number(0, format).rstrip("0.")
    short = [("-" if tick < 0 else "") + symbol + _exact(abs(tick), "compact") for tick in ticks]
    largest, saved = max(map(abs, ticks)), max(map(len, labels)) - max(map(len, short))
    return short if largest >= 10_000 and saved > 1 else labels


@lru_cache(maxsize=512)
def _exact(tick: float, format: str | None) -> str:
    """The tick with the fewest digits that more digits would not change."""
    if abs(tick) >= _VAST:
        unit = {"duration": " ms", "bytes": " B", "percent": "%", "change": "%"}.get(format or "", "")
        symbol = "" if format in _WITH_UNITS else format_number(0, format).rstrip("0.")
        return "-" * (tick < 0) + symbol + f"{abs(tick):.12g}".replace("e+", "e") + unit
    text = format_number(tick, format, 0)
    for extra in range(1, _MOST_EXTRA):
        if format_number(tick, format, extra + _UNSEEN_DIGITS) == text:
            break
        text = format_number(tick, format, extra)
    return text


def _time_of_day(tick: float, ticks: Sequence[float]) -> str:
    """Past midnight, a clock would give two ticks one label."""
    days = math.floor(tick / 1440)
    if tick == 1440 == ticks[-1]:
        return "24:00"
    return format_number(tick, "clock") + (f" {'+' * (days > 0)}{_exact(days, None)} d" if days else "")
