"""Builders that arrange other nodes."""

from __future__ import annotations

from cuecard.nodes import Node
from cuecard.nodes.sanitise.markup import TAGS, element_attrs, element_class, element_tag
from cuecard.script.builders.builder import COMMON, Parts, as_is, builder, props_of
from cuecard.script.typecheck import NoEffect

as_is("col", "children", "justify")
as_is("row", "children")
as_is("grid", "children", min="Count")
as_is("rule", "label", "variant icon time end")
as_is("spacer", "size")
as_is("skeleton", "", "shape lines rows tiles variant")


def _folding(kind: str, hints: str) -> None:
    @builder(kind, "children head", props_of(kind), hints)
    def make(parts: Parts) -> Node:
        return parts.node("fold", **{"as": kind}) if parts.props.get("collapsible") else parts.node(kind)


_folding("card", "preview inset icon end")
_folding("section", "")

_OF_A_BOX = ("tag", "type", "name", "value", "checked", "disabled")
_INSTEAD = {
    "a": "span(text, {href})",
    "img": "media(path)",
    "svg": "figure(svg)",
    "br": "a child for each line",
    "input": "input(key) or checkbox(key, label)",
    "textarea": "input(key, {multiline: true})",
    "select": "Select(name, label, options)",
}


@builder("el", "tag children", props_of("el", "layout", attrs="Record<string, Scalar>"))
def el(parts: Parts) -> Node:
    props = parts.props
    tag = props.get("tag", "div")
    attrs = props.pop("attrs", {})
    if tag == "input" and attrs.get("type") in ("checkbox", "radio"):
        name = attrs.get("name") if attrs["type"] == "checkbox" else attrs.get("value")
        parts.key = parts.key or (str(name) if name else None)
        common = {name: value for name, value in props.items() if name in COMMON}
        unused = [name for name in (*props, *attrs) if name not in (*common, *_OF_A_BOX)]
        parts.notes += [NoEffect.of(f"{name[:40]}, on an input,") for name in unused]
        checked = {"checked": bool(attrs["checked"])} if "checked" in attrs else {}
        return Node(
            "checkbox", {**common, **checked, **({"disabled": True} if attrs.get("disabled") else {})}
        )
    if tag not in TAGS:
        instead = f"use {_INSTEAD[tag]}" if tag in _INSTEAD else f"the tags are {' '.join(TAGS)}"
        parts.notes.append(f"<{tag[:20]}> is drawn as a div: {instead}.")
    kept = element_attrs(attrs)
    if stray := [name[:40] for name in attrs if name not in kept]:
        parts.notes.append(f"attrs takes data-*, aria-*, role, colspan and rowspan, not {', '.join(stray)}.")
    if "class" in props:
        props["class"] = element_class(props["class"])
    if tag == "button" and parts.key:
        props.setdefault("actions", {"click": parts.key})
    only = parts.children[0] if len(parts.children) == 1 and "text" not in props else None
    if type(only) in (str, int):
        props["text"], parts.children = str(only), []
    return parts.node("el", tag=element_tag(tag), attrs=kept or None)
