"""Charts. Each hands its data on untouched, so a chart grows with the stream at no extra cost."""

from collections.abc import Iterator
from typing import Annotated, Any, NotRequired, TypedDict

from cuecard.catalog.declare import STREAMS, Blocks, Prose, blocks_of, builtin
from cuecard.catalog.terms import Format, Labels, Numbers, Tone, tone_of
from cuecard.language.problems import WARNING
from cuecard.language.terms import Element, blocks_in
from cuecard.language.types import BlockType
from cuecard.language.vocabulary import Arguments
from cuecard.nodes import Node, node

SeriesList = Annotated[Blocks, blocks_of("Series", strict=True)]
OneSeries = Annotated[Element, BlockType(["Series"], strict=True)]


class Part(TypedDict):
    """A labelled share of a whole."""

    label: str
    value: float


class Bar(Part):
    """One bar of a list, with the text to show for its value."""

    display: NotRequired[str]


class Point(TypedDict):
    """One point of a scatter chart."""

    label: str
    x: float
    y: float


class Period(TypedDict):
    """One stretch of a status strip."""

    label: str
    tone: Tone


def _mismatch(what: str, values: Any, labels: Any, noun: str) -> Iterator[tuple[str, str, str]]:
    if len(values) != len(labels):
        message = (
            f"{what} has {len(values)} values for {len(labels)} {noun}. Give one for each, null for a gap."
        )
        yield WARNING, "length-mismatch", message


def _one_value_per_label(args: Arguments) -> Iterator[tuple[str, str, str]]:
    labels = args.get("labels", args.get("axes"))
    for number, series in enumerate(blocks_in([args.get(key) for key in ("series", "bars", "line")]), 1):
        if "values" in series.args and not series.lacking:
            yield from _mismatch(f"Series {number}", series.args["values"], labels, "labels")
    if "actual" in args and not _continues(labels, args["actual"], args["projected"]):
        yield from _mismatch("projected", args["projected"], labels, "labels")


def _continues(labels: Any, actual: Any, projected: Any) -> bool:
    """Whether a projection starts at the last actual value, or the next, without nulls before."""
    return bool(actual and projected and projected[0] is not None) and len(actual) + len(projected) - len(
        labels
    ) in (0, 1)


def _one_value_per_cell(args: Arguments) -> Iterator[tuple[str, str, str]]:
    yield from _mismatch("The heatmap", args["values"], args["rows"], "rows")
    ragged = next((row for row in args["values"] if len(row) != len(args["columns"])), args["columns"])
    yield from _mismatch("A row", ragged, args["columns"], "columns")


@builtin(part=True)
def Series(name: Prose, values: Numbers) -> Node:
    return Node("series", {"name": name, "values": values})


@builtin(check=_one_value_per_label)
def BarChart(labels: Labels, series: SeriesList, stacked: bool = False, format: Format | None = None) -> Node:
    return node("chart", series, kind="bar", labels=labels, stacked=stacked or None, format=format)


@builtin(check=_one_value_per_label)
def LineChart(labels: Labels, series: SeriesList, format: Format | None = None, area: bool = False) -> Node:
    return node("chart", series, kind="area" if area else "line", labels=labels, format=format)


@builtin(check=_one_value_per_label)
def AreaChart(
    labels: Labels, series: SeriesList, format: Format | None = None, stacked: bool = False
) -> Node:
    return node("chart", series, kind="area", labels=labels, format=format, stacked=stacked or None)


@builtin(check=_one_value_per_label)
def ComboChart(
    labels: Labels,
    bars: OneSeries,
    line: OneSeries,
    bar_format: Format | None = None,
    line_format: Format | None = None,
) -> Node:
    return node("chart", [bars, line], kind="combo", labels=labels, format=bar_format, format2=line_format)


@builtin(check=_one_value_per_label)
def ProjectionChart(
    labels: Labels,
    actual: list[float | None],
    projected: list[float | None],
    target: float | None = None,
    format: Format | None = None,
    target_label: str = "Target",
) -> Node:
    """projected has null before it starts"""
    if _continues(labels, actual, projected):
        projected = [*[None] * (len(labels) - len(projected)), *projected]
    series = [
        node("series", name="Actual", values=actual),
        node("series", name="Projected", values=projected),
    ]
    marks = None if target is None else [{"value": target, "title": target_label}]
    return node("chart", series, kind="projection", labels=labels, format=format, marks=marks)


@builtin()
def Histogram(values: Numbers, bins: float | None = None, format: Format | None = None) -> Node:
    return node("chart", [Node("series", {"values": values})], kind="histogram", bins=bins, format=format)


@builtin(check=_one_value_per_label)
def RadarChart(axes: Labels, series: SeriesList) -> Node:
    return node("chart", series, kind="radar", labels=axes, min=0)


@builtin()
def BarList(items: Annotated[list[Bar], STREAMS]) -> Node:
    return node("chart", kind="ranking", items=items)


@builtin()
def DonutChart(
    items: Annotated[list[Part], STREAMS], center: Prose | None = None, format: Format | None = None
) -> Node:
    return node("chart", kind="donut", items=items, center=center, format=format)


@builtin()
def ShareBar(items: Annotated[list[Part], STREAMS], format: Format | None = None) -> Node:
    return node("chart", kind="share", items=items, format=format)


@builtin()
def ScatterChart(
    points: Annotated[list[Point], STREAMS],
    x_label: Prose,
    y_label: Prose,
    x_format: Format | None = None,
    y_format: Format | None = None,
) -> Node:
    return node(
        "chart",
        kind="scatter",
        items=points,
        xLabel=x_label,
        yLabel=y_label,
        format=x_format,
        format2=y_format,
    )


@builtin(check=_one_value_per_cell)
def Heatmap(
    rows: Labels,
    columns: Labels,
    values: Annotated[list[list[float | None]], STREAMS],
    format: Format | None = None,
) -> Node:
    return node("chart", kind="heatmap", rows=rows, labels=columns, cells=values, format=format)


@builtin()
def StatusStrip(items: list[Period], start: Prose | None = None, end: Prose | None = None) -> Node:
    periods = [{"label": item["label"], "tone": tone_of(item["tone"])} for item in items]
    return node("chart", kind="strip", items=periods, start=start, end=end)
