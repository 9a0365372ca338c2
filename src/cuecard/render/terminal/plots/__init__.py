"""Charts in blocks and braille."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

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
    # Most of what arrives for a long chart leaves its sample as it was.
    last: list[Any] = job.kept(None, lambda: [None, []])
    if last[0] != (shown := chart.shown()):
        last[:] = shown, _DRAWERS[chart.kind](chart)
    summary = job.props.get("summary")
    return [*last[1], *(wrap(summary, job.width, "muted") if summary else ())]
