"""Charts, as `render.charts` plans them: SVG that stretches, with legends and hover values in HTML."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import Any

from cuecard.nodes import Branch
from cuecard.render.charts.bars import Bars
from cuecard.render.charts.colors import Paint
from cuecard.render.charts.data import Chart, Key
from cuecard.render.charts.grids import Heatmap, Strip, Trend, Trends
from cuecard.render.charts.parts import Parts
from cuecard.render.charts.plan import Empty, plan_chart
from cuecard.render.charts.plot import Plot
from cuecard.render.charts.radar import Radar
from cuecard.render.charts.values import number
from cuecard.render.html.markup import (
    FIT,
    SLOT,
    Drawing,
    Pen,
    attr,
    escape,
    flag,
    opening,
    option,
    part,
    percent,
    tone,
)
from cuecard.render.html.swatches import swatch
from cuecard.render.html.widths import fitted
from cuecard.render.svg import plots
from cuecard.render.svg.canvas import Canvas, picture, pixels
from cuecard.render.svg.palette import PAGE

_MOST_TIPS = 120
_MOST_SPOKEN = 24
_TREND_HEIGHTS = {"sm": 20, "lg": 56}
_HIDDEN = ' aria-hidden="true"'

Tip = tuple[str, Sequence[tuple[Paint | None, str, str]]]
"""A place's name, and the paint, name and value of each series there."""


def chart(node: Branch, pen: Pen) -> Drawing:
    # Hover values would more than double each frame of a chart that is still arriving.
    pen.sketched = pen.arriving
    data = Chart(node, pen.arriving)
    shown = [pen.width, *data.shown()]
    if pen.memo is None or pen.memo[0] != shown:
        pen.memo = shown, fitted(pen, lambda width: _draw(data, width))
    parts = list(pen.memo[1])
    if node.props.get("summary"):
        parts.append(part("description", escape(node.props["summary"]), "p"))
    classes = option("chart", data.kind) + option("size", node.props.get("size"))
    return Drawing(opening(node, pen, "div", classes, SLOT + FIT), parts, "</div>")


def _draw(chart: Chart, width: int) -> list[str]:
    match plan := plan_chart(chart, pixels(width)):
        case Plot():
            pieces = _plot(chart, plan)
        case Bars():
            pieces = _bars(plan)
        case Parts():
            pieces = _parts(chart, plan)
        case Radar():
            pieces = _radar(chart, plan)
        case Heatmap():
            pieces = _heatmap(plan)
        case Strip():
            pieces = _strip(plan)
        case Trends():
            pieces = _trends(plan, _TREND_HEIGHTS.get(chart.props.get("size", ""), 32))
        case Empty():
            pieces = [part("empty", plan.text, "p")]
    return [piece for piece in pieces if piece]


def _legend(keys: Sequence[Key]) -> str:
    entries = (
        f"<li>{swatch(*key.paint, f'swatch cc-as-{key.shape}') if key.shape else ''}"
        f"{part('name' if key.shape else 'detail', escape(key.name))}{part('detail', escape(key.value))}</li>"
        for key in keys
    )
    return part("legend", "".join(entries), "ul")


def _tip(title: str, readings: Sequence[tuple[Paint | None, str, str]]) -> str:
    lines = "".join(
        f"<div>{swatch(*paint) if paint else ''}{part('name', escape(name))}<b>{escape(value)}</b></div>"
        for paint, name, value in readings
    )
    return part("tip", part("label", escape(title), "div") + lines, "div")


def _spoken(kind: str, tips: Sequence[Tip], total: int) -> str:
    """The chart as a sentence, for those who cannot see it or point at it."""
    said = [
        f"{title}: " + ", ".join(f"{name} {value}".strip() for _, name, value in readings[:_MOST_SPOKEN])
        for title, readings in tips[:_MOST_SPOKEN]
    ]
    rest = f"; and {total - len(said):,} more" if said and total > len(said) else ""
    return ' role="img"' + attr("aria-label", f"{kind.title()} chart. {'; '.join(said)}{rest}")


def _tip_at(chart: Chart, index: int) -> Tip:
    known = (at for at in range(len(chart.series)) if chart.value(at, index) is not None)
    return chart.label(index), [
        (chart.paint(at), chart.series[at].name, chart.reading(at, index)) for at in known
    ]


def _stretching(
    canvas: Canvas, height: float, margins: Sequence[float], spoken: str, targets: str = ""
) -> str:
    margin = " ".join(f"{math.ceil(side)}px" for side in margins)
    return (
        f'<div class="cc-plot" style="margin:{margin}"{spoken}>'
        f'<svg height="{height:.0f}"{_HIDDEN}>{canvas.markup()}</svg>{targets}</div>'
    )


def _plot(chart: Chart, plot: Plot) -> list[str]:
    canvas = Canvas(PAGE, plot.width, stretches=True)
    plots.draw_plot(canvas, plot)
    targets = [] if chart.arriving else list(_spots(chart, plot) if plot.dots else _bands(chart, plot))
    spoken = _spoken(
        chart.kind, [tip for tip, _ in targets], len(chart.points if plot.dots else range(chart.count))
    )
    above, below = plots.plot_margins(plot)
    margins = (above, plot.right, below, plot.left)
    return [
        part("axis-name", escape(plot.y_title), "div"),
        _stretching(canvas, plot.height, margins, spoken, "".join(markup for _, markup in targets)),
        part("axis-name cc-to-center", escape(plot.x_title), "div"),
        _legend(plot.legend),
    ]


def _bands(chart: Chart, plot: Plot) -> Iterator[tuple[Tip, str]]:
    if plot.ruler is None:
        return
    stride = math.ceil(chart.count / _MOST_TIPS) or 1
    half = plot.ruler.pitch * stride / plot.width / 2
    for index in range(0, chart.count, stride):
        tip, x = _tip_at(chart, index), plot.ruler.at(index) / plot.width
        place = f"--cc-x:{percent(x)};--cc-half:{percent(half)}"
        yield tip, f'<div class="cc-band{flag("late", x > 0.5)}" style="{place}">{_tip(*tip)}</div>'


def _spots(chart: Chart, plot: Plot) -> Iterator[tuple[Tip, str]]:
    names = (chart.text("xLabel") or "x", chart.text("yLabel") or "y")
    for x, point, *_ in plot.dots[:: len(plot.dots) // (4 * _MOST_TIPS) + 1]:
        tip: Tip = (
            point.name,
            [(None, *pair) for pair in zip(names, chart.point_readings(point.x, point.y), strict=True)],
        )
        yield tip, _spot(x / plot.width, plot.depth(point.y), tip)


def _spot(x: float, y: float, tip: Tip) -> str:
    place = f"--cc-x:{percent(x)};--cc-y:{y:.0f}px"
    return f'<div class="cc-spot{flag("late", x > 0.5)}" style="{place}">{_tip(*tip)}</div>'


def _bars(plan: Bars) -> list[str]:
    at = plan.scale.at
    guides = [Paint(0, "muted"), *(mark.paint for mark in plan.marks)]
    places = zip(guides, [0.0, *(mark.value for mark in plan.marks)], strict=True)
    lines = [swatch(*paint, "guide", f"left:{percent(at(value))}") for paint, value in places]
    rows = []
    for row in plan.rows:
        pieces = "".join(
            swatch(
                *paint, "bar", f"left:{percent(at(min(base, top)))};width:{percent(abs(at(top) - at(base)))}"
            )
            for base, top, paint in row.pieces
            if top != base
        )
        name = "".join(f"<span>{escape(line)}</span>" for line in row.name)
        aside = f"{swatch(1, None, 'swatch cc-as-dot')}{escape(row.aside)}" if row.aside else ""
        rows.append(
            f'<div class="cc-rank{flag("next", not name)}">{part("name", name)}'
            f'<span class="cc-bars">{pieces}{"".join(lines[plan.scale.low >= 0 :])}</span>'
            f"<b>{escape(row.reading)}</b>{part('aside', aside)}</div>"
        )
    classes = flag("abreast", plan.names) + flag("grouped", any(not row.name for row in plan.rows))
    return [f'<div class="cc-ranks{classes}">{"".join(rows)}</div>', _legend(plan.legend)]


def _parts(chart: Chart, plan: Parts) -> list[str]:
    rows = "".join(
        f"<li{'' if one.paint else ' class=cc-among'}>{swatch(*one.paint) if one.paint else ''}"
        f'<span class="cc-name">{escape(one.name)}</span><b>{escape(one.value)}</b>'
        f"{part('detail', one.percent)}</li>"
        for one in plan.parts
    )
    table = part("legend cc-tabled" if plan.tabled else "legend", rows, "ul")
    caption = part("center", "<br>".join(map(escape, plan.caption)), "div")
    if plan.ring:
        canvas = Canvas(PAGE, plan.ring)
        plots.draw_ring(canvas, plan, titled=True)
        name = ' role="img"' + attr("aria-label", f"Donut chart. {chart.text('center')}")
        ring = picture(canvas.markup(), plan.ring, plan.ring, name)
        return [caption, part("donut" + flag("abreast", plan.beside), ring + table, "div")]
    pieces = "".join(
        f'<span title="{escape(one.name)}: {escape(one.value)}"'
        f' style="flex:{one.share * 100:.3f};background:{PAGE.color(one.paint)}"></span>'
        for one in plan.parts
        if one.paint and one.share > 0.0005
    )
    return [caption, f'<div class="cc-shares"{_HIDDEN}>{pieces}</div>', table]


def _radar(chart: Chart, plan: Radar) -> list[str]:
    left, top, right, bottom = plan.box
    half = max(-left, right)
    canvas = Canvas(PAGE, 2 * half, half, -top)
    plots.draw_radar(canvas, plan)
    tips = [] if chart.arriving else [_tip_at(chart, axis) for axis in range(chart.count)]
    places = zip(plan.rim, tips, strict=False)
    spots = "".join(_spot(0.5 + 0.4 * x / half, 0.8 * y - top, tip) for (x, y), tip in places)
    drawing = picture(canvas.markup(), 2 * half, bottom - top)
    return [
        f'<div class="cc-radar"{_spoken("radar", tips, len(tips))}>{drawing}{spots}</div>',
        _legend(plan.legend),
    ]


def _heatmap(plan: Heatmap) -> list[str]:
    canvas = Canvas(PAGE, plan.size * max((len(cells) for _, cells in plan.rows), default=1), stretches=True)
    plots.draw_heatmap(canvas, plan, titled=True)
    head, row = plots.heat_height(plan)
    tips: list[Tip] = [
        (name, [(None, cell.column, cell.value) for cell in cells])
        for name, cells in plan.rows[:_MOST_SPOKEN]
    ]
    spoken = _spoken("heatmap", tips, len(plan.rows))
    key = f'{escape(plan.ends[0])}<span class="cc-ramp"></span>{escape(plan.ends[1])}'
    return [
        _stretching(canvas, head + row * len(plan.rows), (0, 0, 0, plan.margin), spoken),
        part("key", key, "div"),
    ]


def _strip(plan: Strip) -> list[str]:
    cells = "".join(f"<span{tone(mood)}{attr('title', name)}></span>" for mood, name in plan.periods)
    tips: list[Tip] = [(name, [(None, "", mood)]) for mood, name in plan.periods]
    spoken = _spoken("status", tips, len(tips))
    ends = f"<span>{escape(plan.start)}</span><span>{escape(plan.end)}</span>"
    return [
        f'<div class="cc-strip{flag("crowded", plan.pitch < 10)}"{spoken}>{cells}</div>',
        part("ends", ends if plan.start or plan.end else "", "div"),
        _legend(plan.legend),
    ]


def _trends(plan: Trends, height: int) -> list[str]:
    rows = "".join(
        f'<span class="cc-name">{escape(row.name)}</span>{_trend(row, height)}<b>{escape(row.reading)}</b>'
        for row in plan.rows
    )
    return [part("trends" + flag("named", plan.names), rows, "div")]


def _trend(trend: Trend, height: int) -> str:
    canvas = Canvas(PAGE, 1000, stretches=True)
    plots.draw_trend(canvas, trend, height)
    return f'<svg class="cc-trend" height="{height}"{_HIDDEN}>{canvas.markup()}</svg>'


def sparkline(values: list[Any]) -> str:
    known = list(map(number, values))
    if len(known) < 2 or known.count(None) == len(known):
        return ""
    return _trend(Trend("", known, None, None, Paint(0), ""), 32)


def lone_series(node: Branch, pen: Pen) -> Drawing:
    return Drawing(opening(node, pen) + sparkline(node.props.get("values", [])) + "</div>")
