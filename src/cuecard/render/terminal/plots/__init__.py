"""Charts in blocks and braille."""

from __future__ import annotations

from collections.abc import Callable

from cuecard.render.terminal.lines import Line, wrap
from cuecard.render.terminal.painter import Drawing, Job
from cuecard.render.terminal.plots import bars, curves, grids, parts, radar
from cuecard.render.terminal.plots.chart import Chart

_DRAWERS: dict[str, Callable[[Chart], list[Line]]] = {
    "bar": bars.draw_bars,
    "combo": bars.draw_combo,
    "ranking": bars.draw_ranking,
    "line": curves.draw_lines,
    "projection": curves.draw_lines,
    "area": curves.draw_area,
    "spark": curves.draw_spark,
    "scatter": curves.draw_scatter,
    "radar": radar.draw_radar,
    "donut": parts.draw_donut,
    "share": parts.draw_share,
    "strip": grids.draw_strip,
    "heatmap": grids.draw_heatmap,
}


def draw_chart(job: Job) -> Drawing:
    chart = Chart(job)
    lines = _DRAWERS[chart.kind](chart)
    return lines + wrap(job.props["summary"], job.width, "muted") if job.props.get("summary") else lines
