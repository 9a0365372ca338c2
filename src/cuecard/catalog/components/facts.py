"""Numbers, tables and lists of facts."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, NotRequired, TypedDict

from cuecard.catalog.declare import STREAMS, Blocks, OnPress, Prose, Scalar, blocks_of, builtin
from cuecard.catalog.terms import TONE_SYNONYMS, TONES, Numbers, Tone, tone_of
from cuecard.language.problems import WARNING
from cuecard.language.types import EnumType
from cuecard.language.values import to_text
from cuecard.language.vocabulary import Arguments
from cuecard.nodes import Node, node
from cuecard.nodes.formats import format_number

_STEP_SYNONYMS = {
    **dict.fromkeys(("complete", "completed", "success"), "done"),
    **dict.fromkeys(("active", "running", "in_progress"), "current"),
    "todo": "pending",
    "error": "failed",
}


class Step(TypedDict):
    """One step of a plan, as a program writes it."""

    title: str
    detail: NotRequired[str]
    state: NotRequired[Annotated[str, EnumType(("done", "current", "pending", "failed"), "", _STEP_SYNONYMS)]]


@builtin()
def Metrics(items: Annotated[Blocks, blocks_of("Metric")]) -> Node:
    return Node("grid", {"min": 16}, items)


@builtin()
def Metric(
    label: Prose,
    value: Prose,
    detail: Prose | None = None,
    delta: float | None = None,
    trend: Numbers | None = None,
    inverse: bool = False,
) -> Node:
    """delta in percent; inverse if up is bad"""
    return node(
        "stat", label=label, value=value, detail=detail, delta=delta, trend=trend, inverse=inverse or None
    )


def _rows_match_columns(args: Arguments) -> Iterator[tuple[str, str, str]]:
    columns = len(args["columns"])
    rows = [row if isinstance(row, list | tuple) else row.args["values"] for row in args["rows"]]
    for number, row in enumerate(rows, 1):
        if len(row) != columns:
            message = f"Row {number} has {len(row)} values for {columns} columns. Give each column one."
            yield WARNING, "length-mismatch", message
            return


@builtin(check=_rows_match_columns)
def Table(columns: list[str], rows: Annotated[list[list[Scalar]], STREAMS]) -> Node:
    return Node("rows", {"columns": columns, "rows": rows})


@builtin(check=_rows_match_columns)
def Comparison(
    columns: list[str], rows: Annotated[list[Any], blocks_of("ComparisonRow", strict=True, read=True)]
) -> Node:
    """a column per option"""
    cells = [[row.arg("label") or "", *row.args.get("values", ())] for row in rows]
    return node("rows", columns=["", *columns], rows=cells, best=[row.arg("best") for row in rows])


@builtin(part=True)
def ComparisonRow(label: str, values: list[Scalar], best: Literal["higher", "lower"] | None = None) -> Node:
    return node("item", label=label, value=to_text(list(values)))


@builtin()
def Steps(items: Annotated[list[Step], STREAMS]) -> Node:
    """state: done|current|pending|failed"""
    return Node("steps", {"items": items})


@builtin()
def Group(rows: Annotated[Blocks, blocks_of("Row")]) -> Node:
    return Node("card", {"dense": True}, rows)


@builtin()
def Row(label: Prose, value: Prose | None = None, action: OnPress | None = None) -> Node:
    return node("item", label=label, value=value, action=action)


def _level(value: float) -> float:
    return min(max(value / 100, 0.0), 1.0)


def _beyond_scale(value: float, detail: str | None) -> str | None:
    """A bar stops at its ends, but its number must not."""
    return format_number(value, "percent") if detail is None and not 0 <= value <= 100 else detail


@builtin()
def Progress(label: Prose, value: float, detail: Prose | None = None) -> Node:
    return node("progress", label=label, value=_level(value), detail=_beyond_scale(value, detail))


@builtin()
def Meter(
    label: Prose,
    value: float,
    detail: Prose | None = None,
    tone: Annotated[str, EnumType((*TONES, "auto"), "Tone|auto", TONE_SYNONYMS)] | None = None,
) -> Node:
    if tone == "auto":
        tone = "danger" if value > 95 else "warning" if value >= 70 else "success"
    return node(
        "meter", label=label, value=_level(value), detail=_beyond_scale(value, detail), tone=tone_of(tone)
    )


@builtin()
def Gauge(label: Prose, value: float, detail: Prose | None = None) -> Node:
    return node(
        "meter", label=label, value=_level(value), detail=detail or format_number(value), style="gauge"
    )


@builtin()
def Pips(label: Prose, value: float, detail: Prose | None = None, tone: Tone | None = None) -> Node:
    detail = detail or format_number(value)
    return node(
        "meter", label=label, value=_level(value), detail=detail, style="blocks", steps=20, tone=tone_of(tone)
    )
