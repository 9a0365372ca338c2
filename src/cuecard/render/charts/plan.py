"""Which plan a chart gets."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from cuecard.render.charts.bars import Bars, plan_ranking
from cuecard.render.charts.data import Chart
from cuecard.render.charts.grids import Heatmap, Strip, Trends, plan_heatmap, plan_strip, plan_trends
from cuecard.render.charts.parts import Parts, plan_parts
from cuecard.render.charts.plot import Plot, plan_lines, plan_scatter, plan_upright
from cuecard.render.charts.radar import Radar, plan_radar
from cuecard.render.charts.room import Room


class Empty(NamedTuple):
    """What stands in the place of a chart that has no values."""

    text: str = "No data"


Plan = Plot | Bars | Parts | Radar | Heatmap | Strip | Trends | Empty

_PLANNERS: dict[str, Callable[[Chart, Room], Plan]] = {
    **dict.fromkeys(("bar", "combo", "histogram"), plan_upright),
    **dict.fromkeys(("line", "area", "projection"), plan_lines),
    **dict.fromkeys(("donut", "share"), plan_parts),
    "scatter": plan_scatter,
    "ranking": plan_ranking,
    "radar": plan_radar,
    "heatmap": plan_heatmap,
    "strip": plan_strip,
    "spark": plan_trends,
}


def plan_chart(chart: Chart, room: Room) -> Plan:
    """A chart that is still arriving keeps its place, and says nothing of being empty."""
    return Empty() if chart.empty and not chart.arriving else _PLANNERS[chart.kind](chart, room)
