"""Charts as their values."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from cuecard.nodes import Node, Props
from cuecard.nodes.formats import format_number
from cuecard.render.charts import series_of, shares
from cuecard.render.readings import item_text, value_text
from cuecard.render.text.setting import aside, columns, fact, joined, paragraph

_NAMES = {
    "spark": "Trend",
    "strip": "Status strip",
    "heatmap": "Heatmap",
    "ranking": "Ranking",
    "share": "Shares",
}


def chart_lines(chart: Node, width: int) -> list[str]:
    props = chart.props
    kind = props.get("kind", "bar")
    span = joined([props.get("start"), props.get("end")], " to ")
    name = _NAMES.get(kind) or f"{kind.title()} chart"
    lines = paragraph(
        joined([name, aside("stacked" if props.get("stacked") else "", props.get("center"), span)]), width
    )
    heads, rows = _values(chart, kind)
    lines += columns(heads, rows, ["start", *["end"] * len(heads)], width)
    for mark in props.get("marks", ()):
        format = props.get("format2" if kind == "scatter" else "format")
        lines += fact(mark.get("title") or "Mark", value_text(mark.get("value"), format), width)
    return lines + paragraph(props.get("summary"), width)


def _at(values: Sequence[Any], index: int) -> Any:
    return values[index] if index < len(values) else None


def _values(chart: Node, kind: str) -> tuple[list[Any], list[list[Any]]]:
    """A heading and the rows of a chart's table."""
    props = chart.props
    format, second = props.get("format"), props.get("format2")
    items: list[Props] = props.get("items", [])
    labels = props.get("labels", [])
    if kind in ("donut", "share"):
        parts = (
            "" if format == "percent" else format_number(share * 100, "percent") for share in shares(items)
        )
        return ["", "", ""], [
            [at.get("label"), item_text(at, format), part] for at, part in zip(items, parts, strict=True)
        ]
    if kind == "ranking":
        return ["", ""], [[item.get("label"), item_text(item, format)] for item in items]
    if kind == "strip":
        return [], [[item.get("label"), item.get("tone", "neutral")] for item in items]
    if kind == "scatter":
        points = [
            [at.get("label"), value_text(at.get("x"), format), value_text(at.get("y"), second)]
            for at in items
        ]
        return ["", props.get("xLabel", "x"), props.get("yLabel", "y")], points
    if kind == "heatmap":
        names, cells = props.get("rows", []), props.get("cells", [])
        return ["", *labels], [
            [_at(names, index), *(value_text(value, format) for value in _at(cells, index) or ())]
            for index in range(max(len(names), len(cells)))
        ]
    series = series_of(chart)
    formats = [second if kind == "combo" and at == 1 else format for at in range(len(series))]
    rows = [
        [
            str(index + 1) if _at(labels, index) is None else labels[index],
            *(value_text(_at(one.values, index), own) for one, own in zip(series, formats, strict=True)),
        ]
        for index in range(max([len(labels), *(len(one.values) for one in series)]))
    ]
    return ["", *(one.name for one in series)], rows
