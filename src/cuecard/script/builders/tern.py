"""Tern's further kinds, which only `n` reaches. Each is made of other builders' nodes."""

from __future__ import annotations

import zlib
from collections.abc import Callable
from typing import Any

from cuecard.nodes import Node, Props
from cuecard.nodes.formats import format_number
from cuecard.nodes.text import plain
from cuecard.script.builders import controls
from cuecard.script.builders.builder import BUILDERS, Make, Parts, builder, props_of
from cuecard.script.typecheck import is_call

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
_ACTS = "{act: string, title?: string, icon?: Unused}[]"
_HUES = ("accent", "success", "warning", "neutral")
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
    {"author": "string", "time": "string", "status": "string", "side": '"start" | "end"', "actions": _ACTS},
    "avatar continued reactions reveal pending variant",
)
def message(parts: Parts) -> Node:
    author, time, status, side, acts = _take(parts, "author", "time", "status", "side", "actions")
    if side == "end":
        parts.props.setdefault("tone", "user")
    return _around(parts, "card", None, _buttons(parts, acts or []), head=author, meta=_dotted(time, status))


def _buttons(parts: Parts, acts: list[Props], *first: Any) -> Props | None:
    """A button for each act, whose events carry the key of what it belongs to."""
    calls = [
        _call(
            "button",
            parts.key or one["act"],
            one.get("title") or one["act"].capitalize(),
            actions={"click": one["act"]},
            variant="quiet",
            disabled=parts.props.get("disabled"),
        )
        for one in acts
    ]
    return _call("row", [*first, *calls], gap="xs", wrap=True) if calls or any(first) else None


@_kind(
    "block",
    {"cmd": "string", "line": "string", "state": '"running" | "done"', "exit": "number", "took": "number"},
    "cwd lens age",
)
def block(parts: Parts) -> Node:
    command, line, state, code, took = _take(parts, "cmd", "line", "state", "exit", "took")
    shown = [child for child in parts.children if child]
    raw = next((child for child in reversed(shown) if _is_ansi(child)), None)
    if raw and len(shown) > 1:
        views = {"Native": [child for child in shown if child is not raw], "Raw": [raw]}
        sections = [{"$": "Section", "a": [title, blocks]} for title, blocks in views.items()]
        parts.children = [{"$": "Tabs", "a": [sections]}]
    parts.props["status"] = "running" if state == "running" else "error" if code else "done"
    facts = _dotted(code and f"exit {code}", took and format_number(took, "duration"))
    return _box(parts, head=command or line, meta=facts)


def _is_ansi(child: Any) -> bool:
    if is_call(child):
        return bool(child["$"] == "ansi" or (child["$"], child["a"][:1]) == ("n", ["ansi"]))
    return isinstance(child, dict) and child.get("k") == "ansi"


_AVATAR = {"text": "string", "seed": "string", "icon": "string", "status": "Tone"}
_AVATAR_HINTS = "blob size variant"


def _avatar(person: Props) -> Props:
    """Initials, in a colour that the same name always gets."""
    name, icon, status = person.get("text", ""), person.get("icon"), person.get("status")
    words = name.split()
    initials = (words[0][0] + words[-1][0] if len(words) > 1 else name.strip()[:2]).upper() or "?"
    tone = person.get("tone") or _HUES[zlib.crc32(str(person.get("seed", name)).encode()) % len(_HUES)]
    mark = _call("icon", icon, tone=tone) if icon else _call("badge", initials, tone=tone)
    dot = status and _call("text", "●", tone=status, aria=status)
    return _call("row", [mark, dot], gap="none", title=person.get("title") or name or None)


@_kind("avatar", _AVATAR, _AVATAR_HINTS)
def avatar(parts: Parts) -> Node:
    person = {name: parts.props.pop(name) for name in (*_AVATAR, "tone") if name in parts.props}
    return _around(parts, "row", _avatar(person), gap="xs")


_PERSON = [f"{name}?: {type}" for name, type in (_AVATAR | {"tone": "Tone", "title": "string"}).items()]
_PERSON += [f"{name}?: Unused" for name in _AVATAR_HINTS.split()]


@_kind(
    "avatars",
    {"items": f"(string | {{{', '.join(_PERSON)}}})[]", "max": "Count", "label": "T"},
    "size variant",
)
def avatars(parts: Parts) -> Node:
    items, most, label = _take(parts, "items", "max", "label")
    people = [{"text": one} if isinstance(one, str) else one for one in items or ()]
    shown, rest = people[: most or None], people[most:] if most else []
    names = ", ".join(one.get("text", "") for one in rest)
    more = rest and _call("badge", f"+{len(rest):,}", tone="muted", title=names)
    marks = [*map(_avatar, shown), more, label and _call("text", label, tone="muted")]
    return _around(parts, "row", marks, gap="xs", wrap=True)


@_kind(
    "attachment",
    dict.fromkeys(("name", "ext", "mime", "meta", "path", "error"), "string")
    | {"href": "Address", "size": "Amount", "progress": "Share", "removable": "boolean", "actions": _ACTS}
    | {"state": '"idle" | "uploading" | "processing" | "error" | "done"'},
    "blob variant",
)
def attachment(parts: Parts) -> Node:
    name, ext, mime, size, meta, state = _take(parts, "name", "ext", "mime", "size", "meta", "state")
    href, path, share, error, acts, removable = _take(
        parts, "href", "path", "progress", "error", "actions", "removable"
    )
    name = name or (path or "File").rpartition("/")[2]
    kind = (ext or (name.rpartition(".")[2] if "." in name else "")).lstrip(".").upper() or mime
    meta = meta or _dotted(kind, size is not None and format_number(size, "bytes"))
    is_busy, failed = state in ("uploading", "processing"), state == "error"
    acts = [*(acts or ()), *[{"act": "retry"}] * failed]
    acts += [{"act": "remove", "title": "Cancel" if is_busy else "Remove"}] * bool(removable)
    body = [
        _call("item", {"t": name, "s": "strong"}, icon="file", detail=meta, value="✓" * (state == "done")),
        is_busy and _call("progress", share, label=state.capitalize()),
        failed and _call("text", error or "Upload failed", tone="error"),
        _buttons(parts, acts, (href or path) and {"$": "Link", "a": ["Open", href or path]}),
    ]
    return _around(parts, "card", _call("col", body), tone="error" if failed else None)


@_kind(
    "otp",
    {"text": "string", "length": "Count", "group": "Count", "cursor": "Scalar", "mask": "Scalar"}
    | {"state": '"error" | "success"', "hint": "string"},
    "variant",
)
def otp(parts: Parts) -> Node:
    """As in Tern, the cells only show: the script takes the keys, and gives the text."""
    text, length, group, cursor, mask, state, hint = _take(
        parts, "text", "length", "group", "cursor", "mask", "state", "hint"
    )
    length, group, off = min(12, length or 6), 3 if group is None else group, parts.props.get("disabled")
    text = (text or "")[:length]
    text = (mask[0] if isinstance(mask, str) else "•") * len(text) if mask else text
    active = None if off or cursor is False else min(cursor, len(text)) if type(cursor) is int else len(text)
    cells: list[Any] = []
    for at in range(length):
        tone = state or ("accent" if at == active else "neutral" if at < len(text) else "muted")
        cells += [_call("text", "–", tone="muted")] * bool(at and group and at % group == 0)
        cells.append(_call("badge", text[at : at + 1] or "_", tone=tone))
    click = parts.props.pop("actions", None) or {"click": "focus"}
    name = parts.props.pop("aria", "One-time code")
    code = _call(
        "row", cells, key=parts.key or "otp", role="digits", aria=name, gap="xs", actions=click, disabled=off
    )
    return _around(parts, "col", code, hint and _call("text", hint, tone=state or "muted"), gap="xs")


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
    return parts.node("row", role=parts.props.get("role", "actions"), gap="sm", wrap=True)


@_kind("split", {"dir": '"row" | "col"'}, "sizes h active variant")
def split(parts: Parts) -> Node:
    return (
        parts.node("col", gap="md") if parts.props.pop("dir", "row") == "col" else parts.node("grid", min=20)
    )


@_kind("scroll", {"gap": props_of("row")["gap"]}, "stick pinned bar noun variant")
def scroll(parts: Parts) -> Node:
    return parts.node("col")
