"""Tern's further kinds, which only `n` reaches. Each is made of other builders' nodes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from cuecard.nodes import Node, Props
from cuecard.nodes.formats import format_number
from cuecard.nodes.text import plain
from cuecard.script.builders import controls
from cuecard.script.builders.builder import BUILDERS, Make, Parts, builder, props_of

_STATUSES = {
    "failed": "error",
    "aborted": "cancelled",
    "idle": "pending",
    "parked": "pending",
    "ask": "pending",
}
_STATUS = " | ".join([props_of("card")["status"], *(f'"{name}"' for name in _STATUSES)])
_FOLD = {"collapsible": "boolean", "collapsed": "boolean"}
_BADGES = "(string | {text: string, tone?: Tone, title?: string})[]"
_ENTRY = "{id: string, label?: T, text?: T, detail?: T, icon?: string, keys?: string[], disabled?: boolean}"


def _kind(name: str, props: dict[str, str], hints: str = "") -> Callable[[Make], Make]:
    return builder(name, "children", props, hints, is_global=False)


def _call(name: str, *args: Any, **props: Any) -> Props:
    return {"$": name, "a": [*args, props]}


def _take(parts: Parts, *names: str) -> list[Any]:
    return [parts.props.pop(name, None) for name in names]


def _dotted(*words: Any) -> str | None:
    return " · ".join(filter(None, map(plain, filter(None, words)))) or None


def _around(parts: Parts, kind: str, above: Any = None, below: Any = None, /, **props: Any) -> Node:
    parts.children = [above, parts.children, below]
    return parts.node(kind, **props)


def _box(parts: Parts, above: Any = None, /, **props: Any) -> Node:
    """A card, which folds if the script asks for that."""
    status = parts.props.pop("status", None)
    props["status"] = _STATUSES.get(status, status)
    if parts.props.get("collapsible"):
        return _around(parts, "fold", above, **props, **{"as": "card"})
    return _around(parts, "card", above, **props)


def _badges(badges: list[Any] | None) -> Props | None:
    calls = [_call("badge", **({"text": one} if isinstance(one, str) else one)) for one in badges or ()]
    return _call("row", calls, gap="sm", wrap=True) if calls else None


@_kind("status", {}, "transparent")
def status(parts: Parts) -> Node:
    return parts.node("row", gap="md", wrap=True)


@_kind("seg", {"text": "T", "spans": "Spans", "icon": "string"}, "side priority")
def seg(parts: Parts) -> Node:
    text, spans, icon = _take(parts, "text", "spans", "icon")
    lead = [icon and _call("icon", icon), (spans or text) and _call("text", spans or text)]
    return _around(parts, "row", lead, gap="xs")


@_kind("rows", {"lines": "string[]"}, "cols")
def rows(parts: Parts) -> Node:
    return _around(parts, "col", _call("ansi", "\n".join(parts.props.pop("lines", ()))))


@_kind("stats", {"items": "{label?: string, value?: string, sub?: string, tone?: Tone, title?: string}[]"})
def stats(parts: Parts) -> Node:
    tiles = [_call("stat", detail=item.pop("sub", None), **item) for item in parts.props.pop("items", ())]
    return _around(parts, "grid", tiles, min=16)


@_kind("toast", {"text": "string", "sub": "string"}, "ttl")
def toast(parts: Parts) -> Node:
    text, more = _take(parts, "text", "sub")
    return _around(
        parts, "col", _call("notice", more or text, head=more and text, tone=parts.props.get("tone"))
    )


@_kind("overlay", {"head": "T", "meta": "T"}, "anchor size modal icon end foot side variant")
def overlay(parts: Parts) -> Node:
    return _box(parts)


@_kind(
    "tool",
    {"name": "string", "target": "string", "meta": "T[]", "badges": _BADGES, "note": "T", "intent": "T"}
    | {"exit": "number", "took": "number", "status": _STATUS, **_FOLD},
    "targetKind age frame preview tools confirm ask approved",
)
def tool(parts: Parts) -> Node:
    name, title, target, meta, code, took = _take(parts, "name", "title", "target", "meta", "exit", "took")
    intent, badges, note = _take(parts, "intent", "badges", "note")
    facts = _dotted(*(meta or ()), code and f"exit {code}", took and format_number(took, "duration"))
    above = [_badges(badges), *(_call("text", words, tone="muted") for words in (intent, note) if words)]
    return _box(parts, above, head=_dotted(title or name, target), meta=facts)


@_kind(
    "agent",
    {"name": "string", "agent": "string", "task": "T", "model": "string", "badges": _BADGES}
    | {"status": _STATUS, **_FOLD},
    "thinking stats tool retry depth",
)
def agent(parts: Parts) -> Node:
    name, kind, task, model, badges = _take(parts, "name", "agent", "task", "model", "badges")
    return _box(parts, [_badges(badges), task and _call("text", task)], head=name, meta=_dotted(kind, model))


@_kind(
    "message",
    {"author": "string", "time": "string"},
    "side avatar continued reactions reveal status pending variant",
)
def message(parts: Parts) -> Node:
    author, time = _take(parts, "author", "time")
    return _box(parts, head=author, meta=time)


@_kind(
    "menu",
    {"text": "string", "open": "boolean", "items": f'("-" | {{header: string}} | {_ENTRY})[]'},
    "icon trigger caret size variant active align",
)
def menu(parts: Parts) -> Node:
    def row(entry: Any) -> Props:
        if entry == "-" or "header" in entry:
            return _call("rule", label=None if entry == "-" else entry["header"])
        return _item(entry, key=parts.key, actions={"click": entry["id"]})

    text, is_open, items = _take(parts, "text", "open", "items")
    body = _call("col", [*map(row, items or ())])
    return _around(parts, "fold", body, head=text or "Menu", collapsed=not is_open, **{"as": "section"})


def _item(entry: Props, **props: Any) -> Props:
    shown = {name: entry.get(name) for name in ("detail", "icon", "disabled")}
    return _call(
        "item",
        entry.get("label") or entry.get("text") or entry["id"],
        hint=entry.get("keys"),
        **shown,
        **props,
    )


@_kind("suggestions", {"items": f"{_ENTRY}[]"}, "variant")
def suggestions(parts: Parts) -> Node:
    parts.children = [_item(entry, key=entry["id"]) for entry in parts.props.pop("items", ())]
    return controls.list_(parts)


for _name in ("nav", "breadcrumb"):
    _kind(_name, BUILDERS["tabs"].props, "open variant max")(controls.tabs)


@_kind("empty", {"text": "T", "icon": "string"}, "frame over variant")
def empty(parts: Parts) -> Node:
    title, text, icon = _take(parts, "title", "text", "icon")
    head = title and _call("text", {"t": title, "s": "strong"})
    words = [icon and _call("icon", icon), head, text and _call("text", text, tone="muted")]
    return _around(parts, "col", words, align="center", gap="sm")


@_kind("field", dict.fromkeys(("label", "hint", "error", "warning"), "T"), "required labelWidth variant")
def field(parts: Parts) -> Node:
    label, *notes = _take(parts, "label", "error", "warning", "hint")
    below = [
        note and _call("text", note, tone=tone)
        for note, tone in zip(notes, ("error", "warning", "muted"), strict=True)
    ]
    return _around(parts, "col", label and _call("text", label), below, gap="xs")


@_kind("buttons", {}, "variant size label")
def buttons(parts: Parts) -> Node:
    return parts.node("row", role="actions", gap="sm", wrap=True)


@_kind("split", {"dir": '"row" | "col"'}, "sizes h active variant")
def split(parts: Parts) -> Node:
    return (
        parts.node("col", gap="md") if parts.props.pop("dir", "row") == "col" else parts.node("grid", min=20)
    )


@_kind("scroll", {"gap": props_of("row")["gap"]}, "stick pinned bar noun variant")
def scroll(parts: Parts) -> Node:
    return parts.node("col")
