"""Bars on their side."""

from __future__ import annotations

from itertools import zip_longest

from cuecard.render.charts.bars import Bars, Piece
from cuecard.render.terminal.lines import BLANK, GAP, Line, ink, join, pad
from cuecard.render.terminal.marks import series_fill, series_style
from cuecard.render.terminal.plots.legend import legend_lines, style_of
from cuecard.render.terminal.theme import Theme


def draw_bars(plan: Bars, theme: Theme, width: int) -> list[Line]:
    low, high, _ = plan.scale
    length, names = int(plan.length), int(plan.names)
    per_unit = (length - (low < 0)) / (high - low)
    zero = round(-low * per_unit)
    lines: list[Line] = []
    for row in plan.rows:
        below = _segments(theme, [piece for piece in row.pieces if piece.top < piece.base], per_unit)
        above = _segments(theme, [piece for piece in row.pieces if piece.top > piece.base], per_unit)
        bar = pad(join(below[::-1]), max(zero, 1), "end") + ink("│", "border") if low < 0 else BLANK
        bar += join(above)
        for mark in sorted(plan.marks, key=lambda mark: mark.value):
            if (place := min(length - 1, round((mark.value - low) * per_unit))) >= bar.width:
                bar = pad(bar, place) + ink("╎", style_of(mark.paint))
        bar = pad(bar, length + 2) + pad(ink(row.reading, "muted"), int(plan.readings), "end")
        if row.aside:
            bar += (
                GAP + ink("● ", series_style(1)) + pad(ink(row.aside, "muted"), int(plan.asides) - 2, "end")
            )
        if names:
            pairs = zip_longest(map(ink, row.name), [bar], fillvalue=BLANK)
            lines += [pad(name, names + 2) + rest if rest.width else name for name, rest in pairs]
        else:
            lines += [*map(ink, row.name), bar]
    return lines + legend_lines(plan.legend, theme, width)


def _segments(theme: Theme, pieces: list[Piece], per_unit: float) -> list[Line]:
    """The pieces of one side of a bar. A bar of one piece always shows, however short."""
    segments = []
    for base, top, paint in pieces:
        cells = round(abs(top) * per_unit) - round(abs(base) * per_unit)
        # Bars that are a little short of their rows do not run into each other.
        fill = series_fill(theme, paint.place).replace("█", "▆")
        segments.append(ink(fill * max(cells, len(pieces) == 1), style_of(paint)))
    return segments
