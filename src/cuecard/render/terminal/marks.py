"""Bars, sparklines and legends: the small marks that meters and charts are made of."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import accumulate, groupby

from cuecard.render.charts.colors import COLORS
from cuecard.render.terminal.lines import BLANK, Line, Span, crop, ink
from cuecard.render.terminal.theme import Theme

RISING = " ▁▂▃▄▅▆▇█"
_FILLS = "█▒▓░▚▤▥▦"
_POINTS = "●○◆◇■□▲△"


def series_style(index: int) -> str:
    return f"series{index % COLORS}"


def series_fill(theme: Theme, index: int) -> str:
    """What a series' area is filled with. A pattern tells apart those that colour cannot."""
    return _FILLS[(index // COLORS if theme.colors else index) % len(_FILLS)]


def series_point(theme: Theme, index: int) -> str:
    return _POINTS[(index // COLORS if theme.colors else index) % len(_POINTS)]


def swatch(theme: Theme, index: int, style: str = "") -> Line:
    fill = series_fill(theme, index)
    return ink("■" if theme.colors and fill == "█" else fill, style or series_style(index))


def from_cells(cells: Iterable[tuple[str, str]]) -> Line:
    """A line from a character and a style for each cell."""
    runs = groupby(cells, key=lambda cell: cell[1])
    return Line([Span("".join([char for char, _ in run]), style) for style, run in runs])


def sparkline(
    values: Sequence[float | None], width: int, low: float | None = None, high: float | None = None
) -> str:
    """Values as at most `width` cells. Where several share a cell, it shows their highest."""
    if len(values) > width:
        parts = (values[at * len(values) // width : (at + 1) * len(values) // width] for at in range(width))
        values = [max((value for value in part if value is not None), default=None) for part in parts]
    known = [value for value in values if value is not None] or [0.0]
    least, most = min(known) if low is None else low, max(known) if high is None else high

    def cell(value: float) -> str:
        return RISING[1 + round(7 * min(1, max(0, (value - least) / (most - least)))) if most > least else 4]

    repeat = max(1, min(2, width // max(1, len(values))))
    return "".join((" " if value is None else cell(value)) * repeat for value in values)


def split_cells(parts: Sequence[float], width: int) -> list[int]:
    """Whole cells for parts of 1, which add up as the parts do. The widest spares one for the smallest."""
    ends = [min(width, round(end * width)) for end in accumulate(parts, initial=0.0)]
    counts = [ends[index + 1] - ends[index] for index in range(len(parts))]
    for index, part in enumerate(parts[:width]):
        if part > 0 and not counts[index] and max(counts) > 2:
            counts[counts.index(max(counts))] -= 1
            counts[index] = 1
    return counts


def packed(entries: Iterable[Line], width: int, gap: int = 3) -> list[Line]:
    """Entries such as a legend's, as many to a line as fit."""
    lines: list[Line] = []
    for entry in entries:
        if lines and lines[-1].width + gap + entry.width <= width:
            lines[-1] += ink(" " * gap) + entry
        else:
            lines.append(BLANK + crop(entry, width))
    return lines
