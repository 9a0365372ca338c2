"""What a builder is: its arguments, the types of its props, and a function from those to a node."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from cuecard.language.terms import Element
from cuecard.nodes import Node, Props
from cuecard.nodes.kinds import KINDS
from cuecard.script.typecheck import MismatchError, NoEffect, described, is_call, shape, suggestion

COMMON = {
    "key": "string",
    "tone": "Tone",
    "hidden": "boolean",
    "grow": "number | boolean",
    "title": "string",
    "aria": "string",
    "role": "string",
    "disabled": "boolean",
    "actions": "{click?: string, dblclick?: Unused, menu?: Unused}",
}
# Right in TSP, and of no effect on our surfaces, which size and place things themselves.
COMMON_HINTS = ("mark", "hovercard", "shrink", "basis", "min", "max")

_SLIPS = {
    "value": ("text", "checked", "active"),
    "label": ("text", "head"),
    "title": ("head",),
    "className": ("class",),
    "color": ("tone",),
    "language": ("lang",),
    "columns": ("cols",),
    "data": ("series",),
}
_ADVICE = {
    "style": "Give an el(…) a class, and style it with ui.css.",
    "class": "Only el(…) takes a class.",
    "href": "Use span(text, {href}) or Link(label, url).",
    "children": "Children are an argument of their own.",
}


class Parts:
    """One call, bound and checked. A builder pops the props that it rewrites, and passes the rest on."""

    __slots__ = ("children", "fields", "key", "notes", "props")

    def __init__(self) -> None:
        self.props: Props = {}
        self.children: list[Any] = []
        self.key: str | None = None
        self.fields: list[Element] = []
        self.notes: list[str] = []

    def node(self, kind: str, /, **props: Any) -> Node:
        self.props.update((name, value) for name, value in props.items() if value is not None)
        return Node(kind, self.props, self.children)


Make = Callable[[Parts], Node]


class Builder:
    """One function that scripts call, or if it is not `is_global`, a kind that they give to `n`.

    `params` name the arguments before the props: `children`, or a prop that may be given by position.
    `hints` are props that are right in TSP and do nothing here.
    """

    def __init__(
        self, name: str, params: str, props: dict[str, str], hints: str, make: Make, is_global: bool
    ) -> None:
        self.is_global = is_global
        self.name = name
        self.params = params.split()
        self.props = props
        self.hints = tuple(hint for hint in (*COMMON_HINTS, *hints.split()) if hint not in props)
        self.make = make
        self.types = COMMON | props
        self.container = "children" in self.params
        self.leading = [param for param in self.params if param != "children"]

    def bind(self, args: list[Any]) -> Parts:
        """Sort the arguments into props and children by what they are, so that their order matters little."""
        parts = Parts()
        given: Props = {}
        loose: list[Any] = []
        for arg in args:
            if type(arg) is dict and not is_call(arg) and self._is_props(arg, bool(loose or given)):
                given.update(arg)
            else:
                loose.append(arg)
        if self.container:
            # `card("Title", [...])` has a heading, where `card("Text")` has a child.
            if (
                self.leading
                and loose
                and type(loose[0]) is str
                and (loose[1:] or self.params[0] != "children")
            ):
                given.setdefault(self.leading[0], loose.pop(0))
            parts.children = loose[0] if len(loose) == 1 and type(loose[0]) is list else loose
        else:
            if self.name == "table" and len(loose) == 2:
                given["cols"] = loose.pop(0)
            for name, arg in zip(self.leading, loose, strict=False):
                if arg is not None:
                    given[name] = arg
            if any(arg is not None for arg in loose[len(self.leading) :]):
                usage = ", ".join([*self.params, "props?"])
                parts.notes.append(f"it takes ({usage}); {described(loose[-1])} was left out.")
        self.check(given, parts)
        return parts

    def check(self, given: Props, parts: Parts) -> None:
        props, notes, types = parts.props, parts.notes, self.types
        for name, value in given.items():
            if name not in types:
                if name not in self.hints:
                    notes.append(self._unknown(name))
                elif value is not None:
                    notes.append(NoEffect.of(name))
            elif value is not None:
                try:
                    props[name] = shape(types[name])(value, notes)
                except MismatchError as error:
                    notes.append(error.explain(name))
        parts.key = props.pop("key", None)

    def _is_props(self, arg: Props, has_main: bool) -> bool:
        main = "" if has_main or not self.leading else self.types[self.leading[0]]
        if main == "unknown":
            return False
        if main.endswith("Record<string, T>"):
            return type(arg.get(self.leading[0])) is list
        return "t" not in arg and "k" not in arg

    def _unknown(self, name: str) -> str:
        if name[:2] == "on" and name[2:3].isupper():
            advice = " Nodes hold no handlers: give it a key, and handle the event in onEvent(ev)."
        elif name in _ADVICE:
            advice = " " + _ADVICE[name]
        else:
            meant = next((one for one in _SLIPS.get(name, ()) if one in self.types), name)
            advice = suggestion(meant, self.types) or f" Its own are: {', '.join(self.props) or 'none'}."
        return f"there is no prop {name[:40]}.{advice}"


BUILDERS: dict[str, Builder] = {}


def builder(
    name: str, params: str, props: dict[str, str], hints: str = "", is_global: bool = True
) -> Callable[[Make], Make]:
    def register(make: Make) -> Make:
        BUILDERS[name] = Builder(name, params, props, hints, make, is_global)
        return make

    return register


def props_of(kind: str, without: str = "", /, **changed: str) -> dict[str, str]:
    """The props of one of our primitives, as a builder takes them."""
    kept = {name: type for name, type in KINDS[kind].props.items() if name not in without.split()}
    return {name: type.replace("Span[]", "Spans") for name, type in kept.items()} | changed


def as_is(kind: str, params: str, hints: str = "", /, **changed: str) -> None:
    """Declare a builder whose props are those of the primitive of its name."""
    builder(kind, params, props_of(kind, **changed), hints)(lambda parts: parts.node(kind))
