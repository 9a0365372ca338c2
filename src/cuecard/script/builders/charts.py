"""Chart builders. TSP's `series` is a list of points or a list of lines; ours are `series` children."""

from __future__ import annotations

from typing import Any

from cuecard.nodes import Node, Props, node
from cuecard.script.builders.builder import Parts, builder, props_of
from cuecard.script.builders.content import toned
from cuecard.script.typecheck import NoEffect

_POINT = (
    "{value?: number, values?: (number | null)[], label?: string, name?: string, title?: Unused, "
    "tone?: Tone, token?: Token}"
)
_PROPS = props_of(
    "chart",
    kind='"bars" | ' + props_of("chart")["kind"],
    series=f"(number | null | {_POINT})[]",
    cols="({at: Count, label: string} | string)[]",
    caption="string",
    total="string",
    unit="string",
    token="Token",
)
_HINTS = "tips last"
_OF_ITEMS = ("donut", "share", "ranking", "strip", "scatter")
_SYNONYMS = {"caption": "summary", "total": "center", "unit": "yLabel"}
_AXES = "format min max marks xLabel yLabel"
_OWN = {
    **dict.fromkeys(("bar", "bars", "line", "area", "projection"), f"labels stacked {_AXES}"),
    **dict.fromkeys(("donut", "share"), "items value display format center"),
    "spark": "format min max",
    "radar": "labels format min max marks",
    "combo": f"labels format2 {_AXES}",
    "ranking": "items value display format max marks",
    "strip": "items start end",
    "scatter": "items x y format format2 marks xLabel yLabel",
    "heatmap": "cells cols labels rows format min max",
    "histogram": f"bins {_AXES}",
}
"""For each kind, those that it draws of the props and the items' fields that some kind does not."""
_OF_SOME = frozenset(" ".join(_OWN.values()).split())


def _is_unused(name: str, kind: str) -> bool:
    name = _SYNONYMS.get(name, name)
    return (name in _OF_SOME and name not in _OWN[kind].split()) or (name, kind) == ("series", "heatmap")


def _note_unused(parts: Parts, kind: str) -> None:
    props, own = parts.props, _OWN[kind].split()
    points = [one for one in props.get("series", ()) if isinstance(one, dict)]
    given = [*props, *(name for item in props.get("items", ()) for name in item)]
    unused = [name for name in given if _is_unused(name, kind)]
    if kind in _OF_ITEMS or not any("values" in point for point in points):
        drawn = {"label"} if {"labels", "items"}.intersection(own) else set()
        unused += [name for point in points for name in point if name in {"values", "name", "label"} - drawn]
    else:
        unused += ["value" for point in points if "value" in point]
    parts.notes += [
        NoEffect(f"{name} has no effect on this chart. Leave it out.") for name in dict.fromkeys(unused)
    ]


@builder("chart", "", _PROPS, _HINTS)
def chart(parts: Parts) -> Node:
    props = parts.props
    kind = props.get("kind", "heatmap" if "cells" in props else "bar")
    _note_unused(parts, kind)
    entries = [one if isinstance(one, dict) else {"value": one} for one in props.pop("series", [])]
    columns = props.pop("cols", None)
    for theirs, ours in _SYNONYMS.items():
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
    others = [name for name in _PROPS if _is_unused(name, kind)]
    props = {name: type for name, type in _PROPS.items() if name not in ("kind", *others)}

    @builder(kind, main, props, " ".join([_HINTS, *others]))
    def make(parts: Parts) -> Node:
        parts.props["kind"] = kind
        return chart(parts)


_shortcut("bars", "series")
_shortcut("spark", "series")
_shortcut("histogram", "series")
_shortcut("heatmap", "cells")
