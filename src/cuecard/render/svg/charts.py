"""A chart's plan as one picture, legend included, for a viewer that has no style sheet."""

from __future__ import annotations

from collections.abc import Sequence

from cuecard.render.charts.bars import Bars
from cuecard.render.charts.colors import Paint
from cuecard.render.charts.data import Key
from cuecard.render.charts.grids import Trends
from cuecard.render.charts.parts import Parts
from cuecard.render.charts.plot import Plot
from cuecard.render.charts.radar import Radar
from cuecard.render.svg.canvas import LINE, Canvas, picture, text_width
from cuecard.render.svg.palette import Palette
from cuecard.render.svg.plots import draw_plot, draw_radar, draw_ring, draw_trend, plot_margins

_ROW = 20
_GAP = 14


def chart_svg(plan: Plot | Bars | Parts | Radar | Trends, width: float, palette: Palette) -> str:
    """The picture of a plan that was made for `width` pixels."""
    canvas = Canvas(palette, width)
    match plan:
        case Plot():
            _plot(canvas, plan)
        case Bars():
            _bars(canvas, plan)
        case Parts():
            _parts(canvas, plan)
        case Trends():
            _trends(canvas, plan)
        case Radar():
            left, top, _, bottom = plan.box
            canvas.left, canvas.top = -left, -top
            draw_radar(canvas, plan)
            canvas.left, canvas.top = 0, bottom - top
            _legend(canvas, plan.legend)
    return picture(canvas.markup(), width, canvas.top)


# Each of these leaves the canvas' top at the foot of what it has drawn.


def _line(canvas: Canvas, words: str, x: float = 0, anchor: str = "start", color: str = "") -> None:
    canvas.text((x, LINE / 2), words, anchor, color=color)
    canvas.top += LINE if words else 0


def _plot(canvas: Canvas, plot: Plot) -> None:
    above, below = plot_margins(plot)
    _line(canvas, plot.y_title)
    canvas.left, canvas.top = plot.left, canvas.top + above
    draw_plot(canvas, plot)
    canvas.left, canvas.top = 0, canvas.top + plot.height + below
    _line(canvas, plot.x_title, canvas.width / 2, "middle")
    _legend(canvas, plot.legend)


def _bars(canvas: Canvas, plan: Bars) -> None:
    ink, left = canvas.palette.ink, plan.names + _GAP if plan.names else 0

    def x(value: float) -> float:
        return left + plan.length * plan.scale.at(value)

    for row in plan.rows:
        top = canvas.top
        for words in row.name:
            _line(canvas, words, color=ink)
        foot, canvas.top = canvas.top, top if plan.names else canvas.top
        for base, end, paint in row.pieces:
            canvas.bar((min(x(base), x(end)), 2), (max(abs(x(end) - x(base)), end != base), 12), paint)
        for mark in plan.marks:
            canvas.line((x(mark.value), 0), (x(mark.value), LINE), canvas.palette.color(mark.paint))
        if row.aside:
            canvas.dot((canvas.width - plan.asides + 4, LINE / 2), 4, Paint(1))
            canvas.text((canvas.width, LINE / 2), row.aside, "end")
        _line(canvas, row.reading, left + plan.length + _GAP + plan.readings, "end", ink)
        canvas.top = max(foot, canvas.top) + 4
    _legend(canvas, plan.legend)


def _parts(canvas: Canvas, plan: Parts) -> None:
    ink = canvas.palette.ink
    for words in plan.caption:
        _line(canvas, words, color=ink)
    if plan.ring:
        draw_ring(canvas, plan)
    else:
        left = 0.0
        for part in plan.parts:
            if part.paint and part.share:
                canvas.bar((left, 0), (max(1, part.share * canvas.width - 2), 14), part.paint)
                left += part.share * canvas.width
        canvas.top += 14
    foot = canvas.top + plan.ring
    canvas.left = plan.ring + 2 * _GAP if plan.beside else 0
    canvas.top += max(0, plan.ring - _ROW * len(plan.parts)) / 2 if plan.beside else plan.ring + 8
    names, values, percents = plan.columns
    for part in plan.parts:
        if part.paint:
            canvas.bar((0, 5), (10, 10), part.paint)
        color = ink if part.paint else ""
        canvas.text((17, _ROW / 2), part.name, "start", color=color)
        canvas.text((17 + names + _GAP + values, _ROW / 2), part.value, "end", color=color)
        canvas.text((17 + names + values + 2 * _GAP + percents, _ROW / 2), part.percent, "end")
        canvas.top += _ROW
    canvas.top = max(foot, canvas.top)


def _trends(canvas: Canvas, plan: Trends) -> None:
    for row in plan.rows:
        curve = Canvas(canvas.palette, plan.length, plan.names + _GAP, canvas.top + 2)
        draw_trend(curve, row, 24)
        canvas.shapes += curve.shapes
        canvas.text((0, 14), row.name, "start")
        canvas.text((canvas.width, 14), row.reading, "end")
        canvas.top += 30


def _legend(canvas: Canvas, keys: Sequence[Key]) -> None:
    x, y = 0.0, _ROW * 0.7
    for key in keys:
        words, lead = f"{key.name} {key.value}".strip(), 22 if key.shape else 0
        if x and x + lead + text_width(words) > canvas.width:
            x, y = 0, y + _ROW
        if key.shape == "fill":
            canvas.bar((x + 5, y - 5), (10, 10), key.paint)
        elif key.shape == "dot":
            canvas.dot((x + 10, y), 4, key.paint)
        elif key.shape:
            canvas.stroke([(x + 1, y), (x + 16, y)], key.paint, dashed=key.shape != "line")
        canvas.text((x + lead, y), words, "start", color=canvas.palette.ink if key.shape else "")
        x += lead + text_width(words) + _GAP
    canvas.top += y + _ROW / 2 if keys else 0
