"""The pieces that each kind is drawn from. A part has no id until the composer gives it one."""

from __future__ import annotations

import json
import math
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

from cuecard.nodes import Branch, Props
from cuecard.nodes.kinds import SPAN_STYLES, TONES
from cuecard.nodes.text import Span, clean, safe_href, spans
from cuecard.render.input import Controller
from cuecard.render.tsp.hello import Hello, Wire

Text = str | list[Span] | None

_TOKENS = frozenset(SPAN_STYLES)


class Job(NamedTuple):
    """One node to draw. `blob` keeps a picture, by its type and bytes, and gives its id.
    `later` has the node drawn again soon, unless this drawing is the only one."""

    branch: Branch
    props: Props
    hello: Hello
    controller: Controller
    focused: bool
    children: Callable[[], list[Wire]]
    blob: Callable[[str, bytes], str]
    later: Callable[[], None] | None = None

    def has(self, kind: str) -> bool:
        return kind in self.hello.kinds


def part(kind: str, children: Iterable[Wire | None] = (), /, **props: Any) -> Wire:
    """A node without its absent props and children. The prop `part` names it among its siblings."""
    node: Wire = {"k": kind}
    if (name := props.pop("part", None)) is not None:
        node["part"] = name
    if present := {name: value for name, value in props.items() if value is not None and value is not False}:
        node["p"] = present
    if kept := [child for child in children if child is not None]:
        node["c"] = kept
    return node


def el(tag: str, classes: str, children: Iterable[Wire | None] = (), /, **props: Any) -> Wire:
    """One of our own elements. The sheet knows its classes with `cc-` before each, which no card can use."""
    names = " ".join(f"cc-{name}" for name in classes.split())
    return part("el", children, tag=tag, **{"class": names or None}, **props)


def text(value: Text, style: str = "", **props: Any) -> Wire:
    content = rich(value, style)
    return part("text", **{"text" if isinstance(content, str) else "spans": content}, **props)


def optional(value: Text, style: str = "", **props: Any) -> Wire | None:
    return text(value, style, **props) if value else None


def rich(value: Text, style: str = "") -> str | list[Span]:
    """Text that Tern may be given. A link shows its address, since Tern opens it at the first click."""
    if not style and not isinstance(value, list):
        return clean(value or "")
    found: list[Span] = []
    for span in spans(value):
        tokens = " ".join(token for token in f"{style} {span.get('s', '')}".split() if token in _TOKENS)
        found.append({"t": clean(span["t"]), "s": tokens} if tokens else {"t": clean(span["t"])})
        if address := safe_href(span.get("href")):
            if span["t"] != address:
                found += [{"t": " "}, {"t": address, "s": "link muted"}]
            found[-1]["href"] = address
    return found


def heading(value: Text) -> str | list[Span] | None:
    """The `head` of a card or a section, always as spans: Tern may take a string for a child's id."""
    return rich(spans(value)) or None


def safe(value: Any) -> Any:
    """Any prop's value, with its text cleaned, its spans made `rich`, and no number that JSON lacks."""
    if isinstance(value, str):
        return clean(value)
    if isinstance(value, list | tuple):
        is_text = bool(value) and isinstance(value[0], dict) and "t" in value[0]
        return rich(list(value)) if is_text else [safe(item) for item in value]
    if isinstance(value, dict):
        return {name: safe(member) for name, member in value.items()}
    return None if isinstance(value, float) and not math.isfinite(value) else value


def tone_of(props: Props) -> str | None:
    return props["tone"] if props.get("tone") in TONES else None


def on_click(*events: tuple[str, Any]) -> dict[str, str]:
    """The `actions` by which a click comes back as these events, each a type and a value."""
    return {"click": "do=" + quote(json.dumps(events, separators=(",", ":")), safe='[]",:')}


def clicked(value: Any) -> list[tuple[str, Any]]:
    """The events that `on_click` wrote, from an action's value."""
    try:
        return [(type, data) for type, data in json.loads(unquote(value)) if isinstance(type, str)]
    except (AttributeError, TypeError, ValueError, RecursionError):
        return []


def button(hello: Hello, label: str, variant: str | None, small: bool = False, **props: Any) -> Wire:
    if "button" in hello.kinds:
        native = {"link": "quiet"}.get(variant or "", variant)
        return part("button", text=clean(label), variant=native, size="sm" if small else None, **props)
    off = props.pop("disabled", False)
    return el(
        "button", f"button {variant or ''} {'small' * small} {'off' * bool(off)}", text=clean(label), **props
    )
