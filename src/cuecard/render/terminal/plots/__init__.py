"""Charts in blocks and braille, as `render.charts` plans them."""

from __future__ import annotations

from typing import Any

from cuecard.render.charts.bars import Bars
from cuecard.render.charts.data import Chart
from cuecard.render.charts.grids import Heatmap, Strip, Trends
from cuecard.render.charts.parts import Parts
from cuecard.render.charts.plan import Empty, Plan, plan_chart
from cuecard.render.charts.plot import Plot
from cuecard.render.charts.radar import Radar
from cuecard.render.charts.room import Room
from cuecard.render.terminal.cells import cell_width
from cuecard.render.terminal.lines import Line, ink, wrap
from cuecard.render.terminal.painter import Drawing, Job
from cuecard.render.terminal.plots import bars, grids, parts, plot, radar
from cuecard.render.terminal.theme import Theme


def draw_chart(job: Job) -> Drawing:
    chart = Chart(job.branch, job.preview)
    last: list[Any] = job.kept(None, lambda: [None, []])
    if last[0] != (shown := chart.shown()):
        last[:] = shown, draw_plan(plan_chart(chart, Room(job.width, cell_width)), job.theme, job.width)
    summary = job.props.get("summary")
    return [*last[1], *(wrap(summary, job.width, "muted") if summary else ())]


def draw_plan(plan: Plan, theme: Theme, width: int) -> list[Line]:
    match plan:
        case Plot():
            return plot.draw_plot(plan, theme, width)
        case Bars():
            return bars.draw_bars(plan, theme, width)
        case Parts():
            return parts.draw_parts(plan, theme, width)
        case Radar():
            return radar.draw_radar(plan, theme, width)
        case Heatmap():
            return grids.draw_heatmap(plan, theme, width)
        case Strip():
            return grids.draw_strip(plan, theme, width)
        case Trends():
            return grids.draw_trends(plan)
        case Empty():
            return [ink(plan.text, "muted")]
