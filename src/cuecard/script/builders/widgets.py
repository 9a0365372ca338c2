"""Tern's kinds that keep something of their own. Each becomes the node of a view in `card/views/widgets/`."""

from __future__ import annotations

from typing import Any

from cuecard.catalog.script_controls import as_question
from cuecard.nodes import Node, Props
from cuecard.script import components
from cuecard.script.builders.builder import Parts, builder
from cuecard.script.typecheck import NoEffect

_DAYS = {
    "value": "Day | [Day, Day | null]",
    "range": "boolean",
    "month": "Month",
    "today": "Day",
    "min": "Day",
    "max": "Day",
    "weekStart": '"mon" | "sun"',
    "marks": "(Day | {date: Day, tone?: Tone})[]",
    "note": "string",
}
_STATUS = '"pending" | "running" | "done" | "error"'
_SOURCES = "{title?: string, href?: Address, site?: string}[]"
_TIMED = {"status": _STATUS, "icon": "string", "age": "number", "took": "number", "open": "boolean"}
_LINE = ", ".join(f"{name}?: {type}" for name, type in _TIMED.items())
_FRAME = (
    "{fn?: string, file?: string, line?: Count, col?: Count, app?: boolean, "
    "code?: {start?: Count, lines: string[], line?: Count}}"
)
_QUESTION = (
    "{id: string, prompt?: string, description?: string, multi?: boolean, required?: boolean, "
    "choices?: (string | {value: string, label?: string, detail?: string})[], "
    "other?: {placeholder?: string} | boolean}"
)


def _widget(parts: Parts, kind: str, name: str = "", /, **props: Any) -> Node:
    """Without a key, its events carry the name of its kind."""
    return parts.node(kind, sender=parts.key or name or kind, **props)


def _days(parts: Parts, kind: str) -> Node:
    from datetime import date

    marks = [{"date": mark} if isinstance(mark, str) else mark for mark in parts.props.get("marks", ())]
    return _widget(parts, kind, marks=marks, today=parts.props.get("today") or date.today().isoformat())


@builder(
    "calendar",
    "",
    _DAYS | {"variant": '"month" | "week"', "presets": "{id: string, label?: string}[]", "preset": "string"},
    "cursor",
    is_global=False,
)
def calendar(parts: Parts) -> Node:
    return _days(parts, "calendar")


@builder("date", "", _DAYS | {"open": "boolean", "placeholder": "string"}, "cursor", is_global=False)
def date_(parts: Parts) -> Node:
    return _days(parts, "date")


@builder(
    "pager",
    "",
    dict.fromkeys(("page", "pages", "total", "size"), "Amount")
    | {"loading": "boolean", "label": "string", "variant": '"range" | "pages" | "more"'},
    is_global=False,
)
def pager(parts: Parts) -> Node:
    return _widget(parts, "pager")


@builder("carousel", "children", {"index": "Count", "loop": "boolean"}, "variant h", is_global=False)
def carousel(parts: Parts) -> Node:
    return _widget(parts, "carousel")


@builder(
    "menubar",
    "",
    {"menus": "{id: string, label?: string, items?: MenuRow[]}[]", "icon": "string", "open": "string"},
    "active variant",
    is_global=False,
)
def menubar(parts: Parts) -> Node:
    return _widget(parts, "menus", "menubar", menus=parts.props.get("menus", []), trigger="quiet")


@builder(
    "menu",
    "",
    {"text": "string", "icon": "string", "open": "boolean", "items": "MenuRow[]"}
    | {"trigger": '"default" | "quiet" | "primary"'},
    "caret size variant active align",
    is_global=False,
)
def menu(parts: Parts) -> Node:
    """Its id is `true`, which is what its `open` says."""
    only = {"id": True, "label": parts.props.pop("text", "Menu"), "items": parts.props.pop("items", [])}
    return _widget(parts, "menus", "menu", menus=[only])


@builder(
    "trace",
    "children",
    _TIMED
    | {"lines": f"{{id?: string, title?: T, target?: T, detail?: T, sources?: {_SOURCES}, {_LINE}}}[]"}
    | {"title": "T", "summary": "T", "sources": _SOURCES, "variant": '"rail" | "summary" | "card"'},
    is_global=False,
)
def trace(parts: Parts) -> Node:
    lines = [{"id": str(at), **line} for at, line in enumerate(parts.props.get("lines", ()))]
    title, summary = (parts.props.pop(name, None) for name in ("title", "summary"))
    return _widget(parts, "trace", lines=lines, head=summary or title)


@builder(
    "stacktrace",
    "",
    {"frames": f"{_FRAME}[]", "error": "{type?: string, message?: string}", "selected": "Count"}
    | {"lang": "string", "variant": '"frames" | "split" | "mono"'},
    is_global=False,
)
def stacktrace(parts: Parts) -> Node:
    return _widget(parts, "stacktrace")


@builder(
    "questions",
    "children",
    {"items": f"{_QUESTION}[]", "step": "Count", "answers": "Record<string, string | string[]>"}
    | {"hint": "string", "submit": "string", "variant": '"steps" | "inline" | "list"'},
    is_global=False,
)
def questions(parts: Parts) -> Node:
    props, key = parts.props, parts.key or "questions"
    items = {item["id"]: item for item in props.get("items", ())}
    answers = props.pop("answers", {})
    if len(items) < len(props.get("items", ())):
        parts.notes.append("two questions have one id, and the first was left out.")
    parts.notes += [f"answers has {id[:40]}, which is no question." for id in answers if id not in items]
    if parts.children:
        parts.children = []
        parts.notes.append(NoEffect('it has its own field for "other", whose text comes with change events.'))
    drawn = []
    for id, item in items.items():
        name, label = f"{key}.{id}", item.get("prompt", id) + " *" * item.get("required", False)
        kind, named = _field(item, parts.notes)
        element, notes = components.element(kind, [name, label, named | {"value": answers.get(id)}])
        parts.notes += [note.message for note in notes]
        shown, field = as_question(element, key, id)
        drawn.append(shown)
        parts.fields.append(field)
    in_steps = props.pop("variant", "steps") == "steps" and len(items) > 1
    return _widget(parts, "questions", items=[*items.values()], fields=drawn, steps=in_steps)


def _field(item: Props, notes: list[str]) -> tuple[str, Props]:
    """The component that asks a question, and its named arguments."""
    other, hint = item.get("other", False), item.get("description")
    placeholder = other.get("placeholder") if isinstance(other, dict) else None
    if not item.get("choices"):
        return "Input", {"placeholder": placeholder, "hint": hint}
    if placeholder:
        notes.append(NoEffect.of("other.placeholder, beside choices,"))
    options = [
        {"value": one["value"], "label": one.get("label"), "description": one.get("detail")}
        if isinstance(one, dict)
        else one
        for one in item["choices"]
    ]
    return "Checklist" if item.get("multi") else "Choice", {
        "options": options,
        "hint": hint,
        "other": other is not False,
    }
