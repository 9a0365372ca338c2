"""The shapes of each plan, which a page and a picture have in common."""

from __future__ import annotations

import math

from cuecard.render.charts.colors import Paint
from cuecard.render.charts.grids import Heatmap, Trend
from cuecard.render.charts.parts import HOLE, LARGE, Parts
from cuecard.render.charts.plot import Curve, Plot
from cuecard.render.charts.radar import Radar
from cuecard.render.charts.values import thin
from cuecard.render.svg.canvas import FONT_SIZE, LINE, Canvas, escaped, short

_TICK_GAP = 8
_TREND_BUCKETS = 150
_ACCENT = Paint(0, "accent")


def plot_margins(plot: Plot) -> tuple[float, float]:
    """The pixels that a plot's text takes above it and below it."""
    above = LINE + 2 if any(bar.reading for bar in plot.bars) else 10
    return above, _hanging(plot) + 8 + LINE * max((len(label.lines) for label in plot.labels), default=0)


def _hanging(plot: Plot) -> float:
    """How far the readings of negative bars reach below the plot."""
    ends = [plot.depth(bar.end.top) for bar in plot.bars if bar.reading and bar.end.top < 0]
    return max(0, max(ends, default=0) + LINE - plot.height)


def draw_plot(canvas: Canvas, plot: Plot) -> None:
    palette = canvas.palette
    for tick, words in zip(plot.axis.scale.ticks, plot.axis.labels, strict=True):
        y = plot.depth(tick)
        canvas.line((0, y), (plot.width, y), palette.line)
        canvas.text((0, y), words, "end", nudge=-_TICK_GAP)
    if second := plot.second:
        for tick, words in zip(second.scale.ticks, second.labels, strict=True):
            canvas.text((plot.width, plot.depth(tick, second.scale)), words, "start", nudge=_TICK_GAP)
    for bar in plot.bars:
        gap = min(2, bar.width * 0.08)
        for piece in bar.pieces:
            top, bottom = sorted((plot.depth(piece.base), plot.depth(piece.top)))
            tall = max(bottom - top, piece.top != piece.base)
            canvas.bar((bar.left + gap / 2, bottom - tall), (bar.width - gap, tall), piece.paint)
    for curve in plot.curves:
        _curve(canvas, plot, curve)
    for mark in plot.marks:
        y = plot.depth(mark.value)
        canvas.line((0, y), (plot.width, y), palette.color(mark.paint), dashed=True)
    for bar in plot.bars:
        y = plot.depth(bar.end.top) + (9 if bar.end.top < 0 else -9)
        canvas.text((bar.left + bar.width / 2, y), bar.reading)
    for dot in plot.dots:
        canvas.dot((dot.x, plot.depth(dot.point.y)), 5 if len(plot.dots) <= 100 else 3, dot.point.paint)
        if dot.name:
            canvas.label(dot.name, dot.name_y, palette.ink)
    below = plot.height + _hanging(plot) + LINE
    for label in plot.labels:
        canvas.label(label, below)


def _curve(canvas: Canvas, plot: Plot, curve: Curve) -> None:
    stacked = any(base for one in plot.curves for run in one.runs for _, base, _ in run[:1])
    for run in curve.runs:
        tops = [(x, plot.depth(top, curve.scale)) for x, _, top in run]
        if curve.filled:
            bases = [(x, plot.depth(base)) for x, base, _ in reversed(run)]
            canvas.fill(tops + bases, curve.paint, 0.35 if stacked else 0.14)
        canvas.stroke(tops, curve.paint, dashed=curve.dashed)
        for point in tops if curve.marked or len(tops) == 1 else ():
            canvas.dot(point, 3.5, curve.paint)


def draw_trend(canvas: Canvas, trend: Trend, height: float) -> None:
    known = [value for value in trend.values if value is not None] or [0.0]
    low, high = (
        min(known) if trend.low is None else trend.low,
        max(known) if trend.high is None else trend.high,
    )
    runs: list[list[tuple[float, float]]] = [[]]
    for index in thin(trend.values, _TREND_BUCKETS):
        if (value := trend.values[index]) is None:
            runs.append([])
            continue
        level = min(1, max(0, (value - low) / (high - low))) if high > low else 0.5
        runs[-1].append((canvas.width * index / max(1, len(trend.values) - 1), height * (1 - level)))
    for run in filter(None, runs):
        canvas.fill([*run, (run[-1][0], height), (run[0][0], height)], trend.paint, 0.12)
        canvas.stroke(run * (2 if len(run) == 1 else 1), trend.paint)


def heat_height(plan: Heatmap) -> tuple[float, float]:
    """The height of the headings, and of each row."""
    lines = max((len(label.lines) for label in plan.headings), default=0)
    return lines * LINE + 4 * bool(lines), 28 if plan.numbered else 20


def heat_opacity(level: float) -> float:
    """Light enough at its fullest for text in the usual ink."""
    return 0.07 + 0.63 * level


def draw_heatmap(canvas: Canvas, plan: Heatmap, *, titled: bool = False) -> None:
    y, tall = heat_height(plan)
    gap = min(3, plan.size / 8)
    for label in plan.headings:
        canvas.label(label, y - 4 - (len(label.lines) - 0.5) * LINE)
    for name, cells in plan.rows:
        canvas.text((0, y + (tall - 2) / 2), name, "start", nudge=-plan.margin)
        for at, cell in enumerate(cells):
            title = f"{name} {cell.column}".strip() + f": {cell.value}" if titled else ""
            paint, opacity = (
                (Paint(0, "muted"), 0.06) if cell.level is None else (_ACCENT, heat_opacity(cell.level))
            )
            canvas.bar((at * plan.size + gap / 2, y), (plan.size - gap, tall - 2), paint, opacity, title)
        for at, cell in enumerate(cells if plan.numbered else ()):
            canvas.text(((at + 0.5) * plan.size, y + (tall - 2) / 2), cell.value, color=canvas.palette.ink)
        y += tall


def draw_ring(canvas: Canvas, plan: Parts, *, titled: bool = False) -> None:
    thickness = plan.ring * (1 - HOLE) / 2 - 6
    radius, middle, start = (plan.ring - thickness) / 2 - 2, plan.ring / 2, 0.0
    if not any(part.share for part in plan.parts):
        canvas.shapes.append(
            f'<circle cx="{short(canvas.left + middle)}" cy="{short(canvas.top + middle)}"'
            f' r="{short(radius)}" fill="none" stroke="{canvas.palette.line}"'
            f' stroke-width="{short(thickness)}"/>'
        )
    for part in plan.parts:
        if part.paint is None:
            continue
        gap = 0 if part.share == 1 else min(0.002, part.share / 4)
        # In two halves, since one arc cannot be a whole circle.
        first, *ends = (
            f"{short(canvas.left + middle + radius * math.sin(turn * math.tau))} "
            f"{short(canvas.top + middle - radius * math.cos(turn * math.tau))}"
            for turn in (start + gap, start + part.share / 2, start + part.share - gap)
        )
        outline = f"M{first}" + "".join(f"A{short(radius)} {short(radius)} 0 0 1 {end}" for end in ends)
        title = f"<title>{escaped(part.name)}: {escaped(part.value)}</title>" if titled else ""
        if part.share > 0.0005:
            canvas.shapes.append(
                f'<path d="{outline}" fill="none" stroke="{canvas.palette.color(part.paint)}"'
                f' stroke-width="{short(thickness)}">{title}</path>'
            )
        start += part.share
    size = round(FONT_SIZE * (LARGE if plan.large else 1))
    for row, words in enumerate(plan.center):
        y = middle + (row - (len(plan.center) - 1) / 2) * LINE
        canvas.text((middle, y), words, color=canvas.palette.ink, size=size)


def draw_radar(canvas: Canvas, plan: Radar) -> None:
    """Round the canvas' corner."""
    web = f'fill="none" stroke="{canvas.palette.line}"'
    for reach in filter(None, plan.rings):
        canvas.path([(x * reach, y * reach) for x, y in (*plan.rim, plan.rim[0])], web)
    canvas.path([place for end in plan.rim for place in ((0, 0), end)], web)
    for name in plan.names:
        x = name.left + name.width * {"start": 0, "middle": 0.5, "end": 1}[name.side]
        for row, words in enumerate(name.lines):
            canvas.text((x, name.top + (row + 0.5) * LINE), words, name.side)
    for paint, corners in plan.shapes:
        if corners:
            canvas.fill(corners, paint, 0.14)
            canvas.stroke([*corners, corners[0]], paint)
        for corner in corners:
            canvas.dot(corner, 3, paint)
