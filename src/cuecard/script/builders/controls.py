"""Builders of things to operate. `catalog/script_controls.py` says what each sends."""

from __future__ import annotations

from cuecard.catalog.options import checked_options
from cuecard.nodes import Node
from cuecard.nodes.formats import FORMATS, is_format
from cuecard.nodes.kinds import KINDS
from cuecard.nodes.text import plain
from cuecard.script.builders.builder import Parts, builder, props_of

_FIELD = {"label": "string", "hint": "string"}
_EDITING = (
    "cursor anchor decor ghost mode sendable maxLines typeahead highlight nowrap topline followCursor gutter "
    "virt variant icon keys mono clear prefix suffix unit stepper"
)


@builder(
    "button",
    "key text",
    props_of("button", "media href", label="string", on="boolean", busy="boolean"),
    "icon keys size",
)
def button(parts: Parts) -> Node:
    props = parts.props
    props.setdefault("text", props.pop("label", parts.key or ""))
    props.setdefault("actions", {"click": parts.key or "click"})
    if props.pop("on", False):
        props.setdefault("variant", "primary")
    return parts.node("button", disabled=props.pop("busy", None) or None)


@builder("checkbox", "key label checked", props_of("checkbox", "name notable"))
def checkbox(parts: Parts) -> Node:
    return parts.node("checkbox")


@builder(
    "switch",
    "key label on",
    {"label": "string", "hint": "string", "on": "boolean"},
    "variant labels",
    is_global=False,
)
def switch(parts: Parts) -> Node:
    return parts.node("checkbox", variant="switch", checked=parts.props.pop("on", None))


@builder(
    "tabs", "key items active", props_of("tabs", items="({id: string, label?: T} | string)[]"), "variant"
)
def tabs(parts: Parts) -> Node:
    items = [{"id": item} if isinstance(item, str) else item for item in parts.props.get("items", [])]
    labels = {item["id"]: plain(item.get("label", item["id"])) for item in items}
    active = parts.props.get("active")
    if active is not None and active not in labels:
        parts.notes.append(f'active is "{active[:30]}", which is the id of no tab.')
    return parts.node("tabs", items=[{"id": id, "label": label} for id, label in labels.items()])


@builder(
    "input",
    "key label",
    props_of(
        "input", "name notable submits escapable discards display digit", prompt="T", readonly="boolean"
    ),
    _EDITING + " lang",
)
def input(parts: Parts) -> Node:
    props = parts.props
    if "prompt" in props:
        props.setdefault("label", plain(props.pop("prompt")))
    return parts.node("input", submits=True, disabled=props.pop("readonly", None) or None)


@builder(
    "editor",
    "key text",
    {"text": "string", "lang": "string", "placeholder": "string"},
    _EDITING + " readonly prompt",
)
def editor(parts: Parts) -> Node:
    props = parts.props
    placeholder = props.pop("placeholder", None)
    if not props.get("text") and placeholder:
        return parts.node("text", text=placeholder, tone="muted")
    if "text" not in props:
        props["text"], parts.key = parts.key or "", None
    return parts.node("code", wrap=True)


@builder("list", "children key", props_of("list", "focusable"), "filter virtual")
def list_(parts: Parts) -> Node:
    items = (one for child in parts.children for one in (child if type(child) is list else [child]))
    parts.children = [{"$": "item", "a": [one, {"key": one}]} if type(one) is str else one for one in items]
    return parts.node("list", focusable=True if parts.key else None)


_OPTION = "{label: string, value?: Scalar, description?: string, preview?: string}"


@builder(
    "select",
    "key options value",
    {
        **_FIELD,
        "options": f"(Scalar | {_OPTION})[]",
        "value": "Scalar",
        "variant": KINDS["select"].props["variant"],
    },
    "placeholder size",
)
def select(parts: Parts) -> Node:
    options = checked_options(parts.props.pop("options", []))
    if parts.key:
        return parts.node("select", options=options)
    chosen = options.find(parts.props.pop("value", None))
    return parts.node(
        "select", options=list(options.labels), value=None if chosen is None else options.labels[chosen]
    )


@builder(
    "slider",
    "key value",
    props_of("slider", "name notable error", unit="string", format="string"),
    "ticks variant",
)
def slider(parts: Parts) -> Node:
    props = parts.props
    props["max"] = max(props.setdefault("min", 0), props.get("max", 100))
    if "format" in props and not is_format(props["format"]):
        parts.notes.append(f"format is one of {' '.join(FORMATS)}, or a currency code.")
        del props["format"]
    if not parts.key:
        props.pop("format", None), props.pop("unit", None)
    return parts.node("slider")
