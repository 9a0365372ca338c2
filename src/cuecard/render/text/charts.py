"""Charts as their values."""

from __future__ import annotations

from itertools import zip_longest
from typing import Any

from cuecard.nodes import Node
from cuecard.render.charts.data import Chart
from cuecard.render.charts.parts import parts_of
from cuecard.render.charts.plan import Empty
from cuecard.render.text.setting import aside, columns, fact, joined, paragraph

_NAMES = {
    "spark": "Trend",
    "strip": "Status strip",
    "heatmap": "Heatmap",
    "histogram": "Histogram",
    "ranking": "Ranking",
    "share": "Shares",
}


def chart_lines(node: Node, width: int) -> list[str]:
    chart, props = Chart(node, most=None), node.props
    span = joined([props.get("start"), props.get("end")], " to ")
    name = _NAMES.get(chart.kind) or f"{chart.kind.title()} chart"
    lines = paragraph(joined([name, aside("stacked" * chart.stacked, props.get("center"), span)]), width)
    if chart.empty:
        lines += paragraph(Empty().text, width)
    else:
        heads, rows = _table(chart)
        lines += columns(heads, rows, ["start", *["end"] * len(heads)], width)
    for mark in chart.marks:
        lines += fact(mark.title or "Mark", None if mark.is_said_by(mark.title) else mark.reading, width)
    return lines + paragraph(props.get("summary"), width)


def _table(chart: Chart) -> tuple[list[Any], list[list[Any]]]:
    """A heading and rows. Text has room for every name whole, so these are the node's own."""
    items, labels = chart.items, chart.labels
    if chart.kind in ("donut", "share"):
        parts = zip(items, parts_of(chart, items), strict=True)
        return ["", "", ""], [[item.get("label"), part.value, part.percent] for item, part in parts]
    if chart.kind == "ranking":
        return ["", ""], [[item.get("label"), chart.item_reading(item)] for item in items]
    if chart.kind == "strip":
        return [], [[item.get("label"), item.get("tone", "neutral")] for item in items]
    if chart.kind == "scatter":
        heads = ["", chart.props.get("xLabel", "x"), chart.props.get("yLabel", "y")]
        return heads, [
            [item.get("label"), *chart.point_readings(item.get("x"), item.get("y"))] for item in items
        ]
    if chart.kind == "heatmap":
        return ["", *labels], [
            [name, *(chart.say(value) for value in cells or ())]
            for name, cells in zip_longest(chart.rows, chart.cells)
        ]
    rows = [
        [
            labels[index] if index < len(labels) and labels[index] is not None else str(index + 1),
            *(chart.reading(at, index) for at in range(len(chart.series))),
        ]
        for index in range(chart.count)
    ]
    return ["", *(one.name for one in chart.series)], rows
