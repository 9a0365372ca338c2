"""Builders that show something."""

from __future__ import annotations

import re
from typing import Any

from cuecard.nodes import Node, Props, node
from cuecard.nodes.text import plain, spans
from cuecard.script.builders.builder import Parts, as_is, builder, props_of
from cuecard.script.typecheck import NoEffect

as_is("md", "text", "stream marks")
as_is("ansi", "text", "cols preview follow")
as_is("math", "text")
as_is("badge", "text")
as_is("icon", "name")
as_is("notice", "text")
as_is("item", "label")
as_is("stat", "label value")
as_is("steps", "items")
as_is("flow", "edges")
as_is("progress", "value", value="Share")
as_is("effort", "level")
as_is("rate", "value unit")
as_is("spinner", "label")
as_is("shimmer", "text", "mode palette")
as_is("elapsed", "age")
as_is(
    "code",
    "text lang",
    "nums preview folds overview",
    start="Count",
    marks="{line: Count, tone?: Tone, ranges?: Unused}[]",
)


@builder("text", "text", props_of("text", text="T", lines="Count"), "measure cite sources")
def text(parts: Parts) -> Node:
    props = parts.props
    if type(props.get("text")) is list:
        props.setdefault("spans", props.pop("text"))
    return Node("text", props)


@builder("kbd", "keys", {"keys": "string[] | string"})
def kbd(parts: Parts) -> Node:
    keys = parts.props.get("keys", [])
    return parts.node("kbd", keys=[keys] if isinstance(keys, str) else keys)


@builder("kv", "items", props_of("kv", items="{k: T, v?: T}[] | [T, T][] | Record<string, T>"))
def kv(parts: Parts) -> Node:
    items = parts.props.get("items", [])
    items = items.items() if isinstance(items, dict) else items
    pairs = ((item["k"], item.get("v", "")) if isinstance(item, dict) else item for item in items)
    return parts.node("kv", items=[{"k": name, "v": value} for name, value in pairs])


@builder(
    "meter",
    "value",
    props_of(
        "meter",
        value="Share",
        steps="Count",
        total="string",
        thresholds="{warn?: number, bad?: number}",
        parts="{value: Share, label?: string, tone?: Tone, token?: Token, hatch?: Unused}[]",
        marks="{at: Share, tone?: Tone, title?: string, icon?: Unused}[]",
    ),
)
def meter(parts: Parts) -> Node:
    props = parts.props
    limits, value = props.pop("thresholds", {}), props.get("value", 0)
    tone = "error" if value >= limits.get("bad", 2) else "warning" if value >= limits.get("warn", 2) else None
    if "total" in props:
        props.setdefault("detail", props.pop("total"))
    if "steps" in props:
        props["steps"] = min(20, max(1, props["steps"]))
    if "parts" in props:
        props["parts"] = [toned(part, "value", "label") for part in props["parts"]]
    return parts.node("meter", tone=tone)


def toned(entry: Props, *names: str) -> Props:
    """The named fields, and a tone. TSP colours some things by a `token`."""
    kept = {name: entry[name] for name in names if name in entry}
    tone = entry.get("tone") or entry.get("token")
    return {**kept, "tone": tone} if tone else kept


_STATES = {
    "pending": "pending",
    "active": "current",
    "done": "done",
    "dropped": "dropped",
    "blocked": "failed",
}
_TASK = "{id?: string, text: string, note?: string, status?: " + " | ".join(f'"{s}"' for s in _STATES) + "}"
_PHASE = "{id?: string, title?: string, collapsed?: Unused, items: " + _TASK + "[]}"


@builder("checklist", "phases", {"phases": f"({_PHASE} | {_TASK} | string)[]", "note": "T"}, "mode")
def checklist(parts: Parts) -> Node:
    phases: list[Props] = []
    for entry in parts.props.pop("phases", []):
        if isinstance(entry, dict) and "items" in entry:
            phases.append(entry)
        else:
            if not phases:
                phases.append({"items": []})
            phases[-1]["items"].append({"text": entry} if isinstance(entry, str) else entry)
    parts.children = [
        node("steps", key=phase.get("id"), label=phase.get("title"), items=[*map(_step, phase["items"])])
        for phase in phases
    ]
    if note := parts.props.pop("note", None):
        parts.children.append(node("text", text=plain(note), tone="muted"))
    return parts.node("col", gap="auto")


def _step(task: Props) -> Props:
    step = {"title": task["text"], "state": _STATES[task.get("status", "pending")]}
    return {**step, "detail": task["note"]} if "note" in task else step


def _viewed(parts: Parts, kind: str, /, **props: Any) -> Node:
    """A node whose view takes all its keys and clicks."""
    if parts.props.pop("actions", None):
        parts.notes.append(NoEffect.of("actions"))
    return parts.node(kind, **props)


@builder("tree", "nodes", {"nodes": "TreeNode[]"})
def tree(parts: Parts) -> Node:
    return _viewed(parts, "nested", nodes=parts.props.get("nodes", []))


@builder("json", "value", {"value": "unknown", "open": "Count"})
def json(parts: Parts) -> Node:
    parts.props.setdefault("value", None)
    return _viewed(parts, "nested", depth=parts.props.pop("open", None))


_HUNKS = "{oldStart: Count, newStart: Count, lines: string[]}[]"


@builder(
    "diff",
    "text",
    {"text": f"string | {_HUNKS}", "hunks": _HUNKS, "path": "string", "mode": props_of("listing")["mode"]},
    "lang",
)
def diff(parts: Parts) -> Node:
    given: Any = parts.props.pop("text", "")
    given = parts.props.get("hunks") or given
    return _viewed(parts, "hunks", hunks=given if isinstance(given, str) else "".join(map(_hunk_text, given)))


def _hunk_text(hunk: Props) -> str:
    lines = [line or " " for line in hunk["lines"]]
    old, new = (sum(line[0] != sign for line in lines) for sign in "+-")
    return "\n".join([f"@@ -{hunk['oldStart']},{old} +{hunk['newStart']},{new} @@", *lines, ""])


@builder("figure", "svg caption", {"svg": "string", "caption": "string", "alt": "string"}, "w h")
def figure(parts: Parts) -> Node:
    from cuecard.nodes.sanitise.svg import clean_svg

    props = parts.props
    alt = props.get("alt") or props.get("caption") or "Figure"
    try:
        given = props.pop("svg", "")
        props["svg"] = clean_svg(given)
        if lost := dict.fromkeys(re.findall(r"<(image|filter|foreignObject|script|set|animate\w*)\b", given)):
            parts.notes.append(NoEffect(f"a card draws no <{'>, <'.join(lost)}>. Use shapes and text."))
    except ValueError as error:
        parts.notes.append(f"{error}.")
    return parts.node("image", alt=alt)


@builder("mermaid", "source", props_of("mermaid"), "")
def mermaid(parts: Parts) -> Node:
    from cuecard.diagrams import problems_in

    parts.notes += problems_in([parts.props.get("source", "")])
    return parts.node("mermaid")


@builder("media", "path caption", {"path": "string", "caption": "string", "alt": "string"}, "rev link w h")
def media(parts: Parts) -> Node:
    path = parts.props.pop("path", "")
    return parts.node("picture", source=path, alt=parts.props.get("alt", path))


_CELL_LIMIT = 1_000_000
_SIDES = {"left": "start", "right": "end"}
_COLUMN = (
    '{id?: string, head?: T, align?: "start" | "center" | "end" | "left" | "right", grow?: number, '
    "truncate?: Unused, priority?: Unused, mono?: Unused, sortable?: Unused}"
)
_CELL = (
    "T | null | {text: T, tone?: Tone, dot?: Tone | boolean, icon?: Unused} "
    "| {badge: string | {text: string, tone?: Tone, title?: Unused}} "
    "| {meter: {value?: Share, tone?: Tone, parts?: Unused, thresholds?: Unused, title?: Unused}} "
    "| {spark: {values: (number | null)[], tone?: Tone}}"
)
_ROW = f"({_CELL})[] | {{id?: string, cells: Record<string, {_CELL}> | ({_CELL})[], tone?: Tone}}"


@builder(
    "table",
    "rows",
    {
        "rows": f"({_ROW} | Record<string, {_CELL}>)[]",
        "cols": f"({_COLUMN} | string)[]",
        "empty": "string",
        "selectable": "boolean",
        "selected": "string",
    },
    "variant hint",
)
def table(parts: Parts) -> Node:
    props = parts.props
    rows, cols = props.pop("rows", []), props.pop("cols", [])
    rows = [row if _has_cells(row) else _record_row(row) for row in rows]
    cols = [{"id": col, "head": col} if isinstance(col, str) else col for col in cols]
    cols = [col | {"align": _SIDES[col["align"]]} if col.get("align") in _SIDES else col for col in cols]
    if not cols:
        names = (name for row in rows if isinstance(row["cells"], dict) for name in row["cells"])
        cols = [{"id": name, "head": name} for name in dict.fromkeys(names)]
    ids = [col.get("id") or plain(col.get("head")) for col in cols]
    width = len(cols) or max((len(row["cells"]) for row in rows), default=0)
    if width * len(rows) > _CELL_LIMIT:
        parts.notes.append(f"it is past the limit of {_CELL_LIMIT:,} cells, and was left out.")
        rows, cols, width = [], [], 0
    drawn: dict[str, Props] = {}
    for index, row in enumerate(rows):
        cells = row["cells"] if isinstance(row["cells"], list) else [row["cells"].get(id) for id in ids]
        id = row.get("id", str(index))
        while id in drawn:
            id += f"~{index}"
        drawn[id] = {**toned(row), "id": id, "cells": [_cell(cell) for cell in cells]}
    if any(len(row["cells"]) > width for row in drawn.values()):
        parts.notes.append(f"a row has more cells than the {width} columns.")
    for row in drawn.values():
        row["cells"] = [*row["cells"], *[""] * (width - len(row["cells"]))][:width]
    heads = [
        {"head": plain(col.get("head")), **{name: col[name] for name in ("align", "grow") if name in col}}
        for col in cols or [{}] * width
    ]
    return parts.node(
        "table",
        cols=heads,
        rows=list(drawn.values()),
        head=any(col["head"] for col in heads),
        cursor=props.pop("selected", None),
        focusable=props.pop("selectable", None),
    )


def _has_cells(row: Any) -> bool:
    """Whether a row is in TSP's form, and no record with a column named `cells`."""
    return isinstance(row, dict) and isinstance(row.get("cells"), dict | list)


def _record_row(row: Any) -> Props:
    named = isinstance(row, dict) and isinstance(row.get("id"), str)
    return {"cells": row, **({"id": row["id"]} if named else {})}


def _cell(cell: Any) -> Any:
    """A cell as text. Those that TSP draws as small pictures are drawn with block characters."""
    if not isinstance(cell, dict):
        return cell or ""
    if "text" in cell:
        tone, dot = cell.get("tone", ""), cell.get("dot")
        words = [{"s": tone, **span} if tone else span for span in spans(cell["text"])]
        return [{"t": "● ", "s": tone if dot is True else dot}, *words] if dot else words
    if "badge" in cell:
        badge = cell["badge"] if isinstance(cell["badge"], dict) else {"text": cell["badge"]}
        return [{"t": badge["text"], "s": badge.get("tone", "accent")}]
    if "meter" in cell:
        full, tone = round(10 * cell["meter"].get("value", 0)), cell["meter"].get("tone", "accent")
        return [{"t": "━" * full, "s": tone}, {"t": "━" * (10 - full), "s": "dim"}]
    values = [max(0, value or 0) for value in cell["spark"]["values"]]
    top = max(values, default=0) or 1
    bars = "".join("▁▂▃▄▅▆▇█"[round(value / top * 7)] for value in values)
    return [{"t": bars, "s": cell["spark"].get("tone", "accent")}]
