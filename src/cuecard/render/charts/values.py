"""A chart's numbers: series, stacks, samples and shares."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from cuecard.nodes import Branch, Node, Props

# Far enough below the largest double that sums and spans of values stay finite.
_HUGE = 1e300

Span = tuple[float, float]
"""A base and a top."""


class Series(NamedTuple):
    """Named values. `tones` go by value, and win over `tone`."""

    name: str
    values: list[float | None]
    tones: list[str | None]
    tone: str | None = None


def number(value: Any) -> float | None:
    """A value that can be plotted, or `None` for a gap."""
    if type(value) not in (int, float) and (type(value) is bool or not isinstance(value, int | float)):
        return None
    if -_HUGE < value < _HUGE:
        return float(value)
    return (_HUGE if value > 0 else -_HUGE) if -math.inf < value < math.inf else None


def series_of(chart: Node | Branch, sample: slice = slice(None), most: int | None = None) -> list[Series]:
    """A chart's series, or its first `most`, with a sample of each one's values."""
    return [
        Series(
            str(child.props.get("name", "")),
            [number(value) for value in child.props.get("values", [])[sample]],
            child.props.get("tones", [])[sample],
            child.props.get("tone"),
        )
        for child in chart.children[:most]
        if child.kind == "series" and not child.props.get("hidden")
    ]


def stack(series: Sequence[Series]) -> list[list[Span | None]]:
    """The base and top of each value, for each series. Negative values stack downwards from 0."""
    length = max((len(one.values) for one in series), default=0)
    above, below = [0.0] * length, [0.0] * length
    stacks = []
    for one in series:
        spans: list[Span | None] = []
        for index, value in enumerate(one.values):
            if value is None:
                spans.append(None)
                continue
            reached = below if value < 0 else above
            spans.append((reached[index], reached[index] + value))
            reached[index] += value
        stacks.append(spans)
    return stacks


def thin(values: Sequence[float | None], buckets: int) -> list[int]:
    """The indexes of few enough points to draw: each bucket's extremes, so that no spike is lost."""
    if len(values) <= 2 * buckets:
        return list(range(len(values)))
    kept = {0, len(values) - 1}
    for part in groups(len(values), buckets):
        held = values[part]
        known = [value for value in held if value is not None]
        ends = (held.index(min(known)), held.index(max(known))) if known else (0,)
        kept.update(part.start + end for end in ends)
    return sorted(kept)


def groups(count: int, most: int) -> list[slice]:
    """`count` things in at most `most` runs of about the same length."""
    most = min(count, max(1, most))
    return [slice(at * count // most, (at + 1) * count // most) for at in range(most)]


def shares(items: Sequence[Props]) -> list[float]:
    """Each item's part of the whole. A negative or missing value has none."""
    values = [max(0.0, number(item.get("value")) or 0.0) for item in items]
    total = sum(values)
    return [value / total if total else 0.0 for value in values]
