"""A chart with axes."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from cuecard.render.charts.bars import Piece
from cuecard.render.charts.colors import Paint
from cuecard.render.charts.plot import Axis, Bar, Curve, Plot
from cuecard.render.charts.scales import Scale
from cuecard.render.terminal.canvas import GUIDE, Canvas
from cuecard.render.terminal.lines import BLANK, SPACE, Line, ink, pad
from cuecard.render.terminal.marks import RISING, series_fill, series_point
from cuecard.render.terminal.plots.legend import label_lines, legend_lines, style_of
from cuecard.render.terminal.theme import Theme

_GUIDES = " ┈─_"
_MARKERS = 8
_MOST_LARGE_DOTS = 40


def draw_plot(plot: Plot, theme: Theme, width: int) -> list[Line]:
    axes = _Axes(plot, theme)
    lines = [curve for curve in plot.curves if not curve.filled]
    # Lines need markers where colour does not tell them apart, or a bar's colour lies behind them.
    marked = bool(plot.bars) or any(one.paint.pattern if theme.colors else one.paint.place for one in lines)
    for bar in plot.bars:
        axes.fill(range(int(bar.left), int(bar.left + bar.width)), bar.pieces)
    axes.fill_areas([curve for curve in plot.curves if curve.filled])
    for bar in plot.bars:
        axes.write_reading(bar)
    axes.draw_marks()
    for curve in reversed(lines):
        axes.trace(curve, marked)
    axes.draw_dots()
    legend = legend_lines(plot.legend, theme, width, marked)
    if len(lines) == len(plot.legend) == 1:
        # One name needs no row of its own, if the line leaves an upper corner free.
        key = SPACE + legend[0] + SPACE
        if any(axes.canvas.write(x, 0, key, _GUIDES) for x in (0, axes.width - key.width)):
            legend = []
    above = [ink(f"↑ {plot.y_title}", "muted")] if plot.y_title else []
    across = ink(f"{plot.x_title} →", "muted")
    below = [pad(across, max(across.width, int(plot.left + plot.width)), "end")] if plot.x_title else []
    return above + axes.lines() + label_lines(plot.labels, plot.left) + below + legend


class _Axes:
    """The plot's cells, and the ticks beside them.

    A tick lies at the middle of its row, except among filled shapes: blocks rise from the foot of a cell,
    so there it lies at the foot, and even the shortest bars keep their proportions.
    """

    def __init__(self, plot: Plot, theme: Theme) -> None:
        self.plot, self.theme = plot, theme
        self.filled = bool(plot.bars) or any(curve.filled for curve in plot.curves)
        self.width, self.top = int(plot.width), int(plot.height)
        self._left = self._labels(plot.axis, "muted")
        second = style_of(plot.curves[0].paint) if plot.curves else ""
        self._right = self._labels(plot.second, second) if plot.second else {}
        self.canvas = Canvas(self.width, self.top + 1)
        self.base = round(plot.depth(0))
        for row in self._left if theme.shaded else ():
            self.canvas.cells[row] = [("_" if self.filled else "┈", "border")] * self.width
        self.canvas.cells[self.base] = [("_" if self.filled else "─", "border")] * self.width

    def _labels(self, axis: Axis, style: str) -> dict[int, Line]:
        labels = zip(axis.scale.ticks, axis.labels, strict=True)
        return {round(self.plot.depth(tick, axis.scale)): ink(label, style) for tick, label in labels}

    def depth(self, value: float, scale: Scale | None = None) -> float:
        """How many rows below the top of the canvas a value lies."""
        return self.plot.depth(value, scale) + (1 if self.filled else 0.5)

    def dot_row(self, value: float, scale: Scale | None = None) -> int:
        return min(4 * self.top + 3, int(4 * self.depth(value, scale) - 1e-6))

    def fill(self, columns: range, pieces: Sequence[Piece]) -> None:
        """Fill columns between values. Later pieces cover earlier ones."""
        eighths: list[Paint | None] = [None] * (8 * self.top + 8)
        for base, top, paint in pieces:
            upper, lower = sorted(round(8 * self.depth(value)) for value in (base, top))
            if upper == lower and top != base:
                upper, lower = (upper - 1, lower) if top > base else (upper, min(lower + 1, len(eighths)))
            eighths[upper:lower] = [paint] * (lower - upper)
        for row in range(self.top + 1):
            if cell := self._cell(eighths[8 * row : 8 * row + 8]):
                for column in columns:
                    self.canvas.put(column, row, *cell)

    def _cell(self, eighths: list[Paint | None]) -> tuple[str, str] | None:
        """The character that comes nearest to a cell's eighths, which are listed from the top."""
        filled = [part for part in eighths if part]
        if not filled:
            return None
        main = max(filled, key=filled.count)
        style = style_of(main)
        pattern = series_fill(self.theme, main.place)
        upper, lower = eighths[0], eighths[-1]
        if pattern != "█":
            return (pattern, style) if len(filled) > 3 else ("▔" if upper else "▁", style)
        if upper and lower:
            if upper == lower or not self.theme.colors:
                return "█", style
            return RISING[eighths.count(lower)], f"{style_of(lower)} under:{style_of(upper)}"
        if lower:
            return RISING[len(filled)], style
        return "█" if len(filled) > 6 else "▀" if len(filled) > 2 or not upper else "▔", style

    def fill_areas(self, curves: Sequence[Curve]) -> None:
        areas = list(map(_by_column, curves))
        for column in range(self.width if areas else 0):
            pieces = [area[column] for area in areas if column in area]
            # Areas that overlap are drawn with the smallest in front.
            self.fill(range(column, column + 1), sorted(pieces, key=lambda piece: -abs(piece.top)))

    def write_reading(self, bar: Bar) -> None:
        """Beyond the end of a bar, or inside it where the plot ends there."""
        if not bar.reading:
            return
        _, end, paint = bar.end
        text, eighth = ink(bar.reading, "muted"), round(8 * self.depth(end))
        row = (eighth - 1) // 8 + 1 if end < 0 else eighth // 8 - 1
        left = int(bar.left + (bar.width - text.width) // 2)
        if not self.canvas.write(left, row, text, _GUIDES) and text.width <= bar.width:
            inside = row - 2 if end < 0 else row + 2
            self.canvas.write(left, inside, ink(bar.reading, f"on:{style_of(paint)}"), "█▒▓░")

    def draw_marks(self) -> None:
        for mark in self.plot.marks:
            row, quarter = divmod(self.dot_row(mark.value), 4)
            for column in range(self.width):
                if self.canvas.is_free(column, row, 1, _GUIDES):
                    dash = " " if column % 2 else "⠉⠒⠤⣀"[quarter]
                    self.canvas.put(column, row, dash, f"{style_of(mark.paint)} {GUIDE}")

    def trace(self, curve: Curve, marked: bool) -> None:
        style, marker = style_of(curve.paint), series_point(self.theme, curve.paint.place)
        stride = max(1, sum(map(len, curve.runs)) // _MARKERS)
        for run in curve.runs:
            points = [(x, self.dot_row(top, curve.scale)) for x, _, top in run]
            self.canvas.path([(2 * x - 0.5, y) for x, y in points], style, curve.dashed)
            for x, y in points[::stride] if marked or len(run) == 1 else ():
                behind = self.canvas.cells[y // 4][min(self.width - 1, int(x))][1]
                self.canvas.put(int(x), y // 4, marker, behind if behind.startswith("on:") else style)

    def draw_dots(self) -> None:
        for x, point, name, level in self.plot.dots:
            if len(self.plot.dots) > _MOST_LARGE_DOTS:
                self.canvas.dot(2 * x - 0.5, self.dot_row(point.y), style_of(point.paint))
                continue
            self.canvas.put(int(x), self.dot_row(point.y) // 4, "●", style_of(point.paint))
            if name:
                self.canvas.write(int(name.left), int(level), ink(name.lines[0]), "")
                for beside in (int(name.left) - 1, int(name.left + name.width)):
                    if self.canvas.is_free(beside, int(level), 1, _GUIDES):
                        self.canvas.put(beside, int(level), " ")

    def lines(self) -> list[Line]:
        lines = []
        for row, cells in enumerate(self.canvas.lines()):
            label = self._left.get(row)
            joint = " │" if not label else "_│" if self.filled else " ┼" if row == self.base else " ┤"
            line = pad(label or BLANK, int(self.plot.left) - 2, "end") + ink(joint, "border")
            right = self._right.get(row)
            lines.append(line + pad(cells, self.width + 1) + right if right else line + cells)
        return lines


def _by_column(curve: Curve) -> dict[int, Piece]:
    """An area's piece in each column: between two points, or the farthest of the points that share it."""
    pieces: dict[int, Piece] = {}
    for run in curve.runs:
        for (x, base, top), (to, next_base, next_top) in pairwise(run):
            for column in range(int(x) + 1, int(to)):
                part = (column + 0.5 - x) / (to - x)
                pieces[column] = Piece(
                    base + (next_base - base) * part, top + (next_top - top) * part, curve.paint
                )
        for x, base, top in run:
            if int(x) not in pieces or abs(top) > abs(pieces[int(x)].top):
                pieces[int(x)] = Piece(base, top, curve.paint)
    return pieces
