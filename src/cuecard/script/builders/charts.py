"""Chart builders. TSP's `series` is a list of points or a list of lines; ours are `series` children."""

from __future__ import annotations

from typing import Any

from cuecard.nodes import Node, Props, node
from cuecard.script.builders.builder import Parts, builder, props_of
from cuecard.script.builders.content import toned

_POINT = (
    "{value?: number, values?: (number | null)[], label?: string, name?: string, title?: string, "
    "tone?: Tone, token?: string}"
)
_PROPS = props_of(
    "chart",
    kind='"bars" | ' + props_of("chart")["kind"],
    series=f"(number | null | {_POINT})[]",
    cols="({at: Count, label: string} | string)[]",
    caption="string",
    total="string",
    unit="string",
    token="string",
)
_HINTS = "tips last"
_OF_ITEMS = ("donut", "share", "ranking", "strip")


@builder("chart", "", _PROPS, _HINTS)
def chart(parts: Parts) -> Node:
    props = parts.props
    kind = props.get("kind", "heatmap" if "cells" in props else "bar")
    entries = [one if isinstance(one, dict) else {"value": one} for one in props.pop("series", [])]
    columns = props.pop("cols", None)
    for theirs, ours in (("caption", "summary"), ("total", "center"), ("unit", "yLabel")):
        if theirs in props:
            props.setdefault(ours, props.pop(theirs))
    props.update(toned({"tone": props.get("tone"), "token": props.pop("token", None)}))
    if kind == "heatmap":
        if columns:
            props["labels"] = _column_labels(columns, max(map(len, props.get("cells", [])), default=0))
    elif kind in _OF_ITEMS:
        props.setdefault("items", [{"label": "", **toned(entry, "label", "value")} for entry in entries])
    elif any("values" in entry for entry in entries):
        parts.children = [_line(entry) for entry in entries]
    elif entries:
        tones = [toned(entry).get("tone") for entry in entries]
        values = [entry.get("value") for entry in entries]
        parts.children = [node("series", values=values, tones=tones if any(tones) else None)]
        if any("label" in entry for entry in entries):
            props.setdefault("labels", [entry.get("label", "") for entry in entries])
    return parts.node("chart", kind="bar" if kind == "bars" else kind)


def _line(entry: Props) -> Node:
    name = entry.get("label") or entry.get("name")
    return node("series", name=name, values=entry.get("values", []), **toned(entry))


def _column_labels(columns: list[Any], count: int) -> list[str]:
    placed = dict(
        (index, column) if isinstance(column, str) else (column["at"], column["label"])
        for index, column in enumerate(columns)
    )
    return [placed.get(index, "") for index in range(count)]


def _shortcut(kind: str, main: str) -> None:
    @builder(kind, main, {name: type for name, type in _PROPS.items() if name != "kind"}, _HINTS)
    def make(parts: Parts) -> Node:
        parts.props["kind"] = kind
        return chart(parts)


_shortcut("bars", "series")
_shortcut("spark", "series")
_shortcut("histogram", "series")
_shortcut("heatmap", "cells")
