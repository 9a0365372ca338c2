"""A chart's plan in Tern's own parts where they can say all of it, and else as a picture.

Tern's line charts and donuts choose their own ticks, labels and colours, so they cannot draw a plan.
"""

from __future__ import annotations

from cuecard.render.charts.data import Chart
from cuecard.render.charts.grids import Heatmap, Strip, Trends
from cuecard.render.charts.plan import Empty, Plan, plan_chart
from cuecard.render.svg.canvas import pixels
from cuecard.render.svg.charts import chart_svg
from cuecard.render.svg.palette import DARK, LIGHT
from cuecard.render.tsp.hello import Wire
from cuecard.render.tsp.parts import Job, el, optional, part, safe, text
from cuecard.render.tsp.pictures import picture, picture_width


def draw_chart(job: Job) -> Wire | None:
    chart, width = Chart(job.branch), picture_width(job)
    drawn = _draw(job, chart, plan_chart(chart, pixels(width)), width)
    return drawn and part("col", [drawn, optional(job.props.get("summary"), "muted")], gap="xs")


def _draw(job: Job, chart: Chart, plan: Plan, width: int) -> Wire | None:
    match plan:
        case Empty():
            return text(plan.text, "muted")
        case Heatmap():
            return _heatmap(plan)
        case Strip():
            return _strip(plan)
        # Tern's sparkline stands on 0, and has no gaps.
        case Trends(rows=[only]) if not only.name and all(value and value > 0 for value in only.values):
            looks = {name: safe(chart.props.get(name)) for name in ("size", "min", "max")}
            return part("chart", kind="spark", series=[{"value": value} for value in only.values], **looks)
    svg = chart_svg(plan, width, DARK if job.hello.dark else LIGHT)
    return picture(job, svg, f"{chart.kind} chart")


def _strip(plan: Strip) -> Wire:
    cells = [el("div", "slot", tone=tone, title=name or None) for tone, name in plan.periods]
    ends = part("row", [text(plan.start, "muted"), text(plan.end, "muted")], justify="between")
    keys = [
        text([{"t": "■ " * bool(key.shape), "s": key.paint.tone or ""}, {"t": key.name}])
        for key in plan.legend
    ]
    return part("col", [el("div", "strip", cells), ends, part("row", keys, gap="lg", wrap=True)], gap="xs")


def _heatmap(plan: Heatmap) -> Wire:
    return part(
        "chart",
        kind="heatmap",
        cells=[[cell.level for cell in cells] for _, cells in plan.rows],
        tips=[[cell.value for cell in cells] for _, cells in plan.rows],
        rows=[name for name, _ in plan.rows] if plan.margin else None,
        cols=[{"at": int(label.at // plan.size), "label": " ".join(label.lines)} for label in plan.headings],
    )
