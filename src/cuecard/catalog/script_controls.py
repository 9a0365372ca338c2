"""A script's own controls, such as `input("q")`, as the fields that programs have.

A control with a key becomes a node of a field's kind, and so has that field's view and rules. It differs
from a component's field only in where its value lives: a component's is `state[name]`, and a control's is
the prop that the script gives it, or else the person's. Its name is its key after a `#`, so that the two
never meet.
"""

from __future__ import annotations

from typing import Any

from cuecard.catalog import fields
from cuecard.catalog.options import Options
from cuecard.language.terms import Action, Element
from cuecard.language.values import to_data
from cuecard.language.vocabulary import Binding, Component
from cuecard.nodes import Event, Node, Props
from cuecard.nodes.kinds import COMMON_PROPS

MARK = "#"


class Wire(Action):
    """The mark on a node whose press goes to the script, with its key there and its `actions.click`."""

    __slots__ = ("act", "key", "value")

    def __init__(self, key: str, act: str, value: Any = None) -> None:
        self.steps, self.key, self.act, self.value = [], key, act, value

    def heard(self, values: Props) -> Props:
        act, assigns, rest = self.act.partition("=")
        extra = {"value": rest} if assigns else {} if self.value is None else {"value": self.value}
        return {"type": "action", "key": self.key, "act": act, **extra, "values": values}


def common_props(node: Node) -> Props:
    """Those that a script may give to any node, for the one that is drawn in its place."""
    return {name: value for name, value in node.props.items() if name in COMMON_PROPS or name == "action"}


def _control(kind: str, binding: Binding) -> Component:
    return Component(kind, (), lambda args: None, binding=binding)


_SELECTION = fields.OPTION._replace(start=lambda args: args.get("value"))
_CONTROLS = {
    "input": ("text_field", "text", _control("input", fields.TEXT)),
    "checkbox": ("switch_field", "checked", _control("checkbox", fields.SWITCH)),
    "select": ("choice_field", "value", _control("select", fields.OPTION)),
    "slider": ("slider_field", "value", _control("slider", fields.SLIDER)),
    "tabs": ("picker", "active", _control("picker", _SELECTION)),
    "list": ("picker", "selected", _control("picker", _SELECTION)),
    "table": ("picker", "cursor", _control("picker", _SELECTION)),
}
"""For each primitive: the kind with its view, the prop that holds the script's value, and how it binds."""


def is_control(node: Node) -> bool:
    return node.kind in _CONTROLS and (node.kind != "table" or bool(node.props.get("focusable")))


def as_field(node: Node, key: str) -> tuple[Node, Element]:
    """A control as the node to draw, and as the field that says what it takes."""
    kind, prop, spec = _CONTROLS[node.kind]
    props = node.props | {"name": MARK + key}
    args: Props = {"name": props["name"]}
    if (value := props.pop(prop, None)) is not None:
        args["value"] = value
    if kind == "picker":
        props |= {"as": node.kind, "ids": _ids(node)}
        args["options"] = Options(props["ids"])
    elif node.kind == "select":
        args["options"] = props.setdefault("options", Options())
    elif node.kind == "slider":
        args |= {name: props.pop(name) for name in ("min", "max", "step") if name in props}
        props["scale"] = fields.Scale.of(args["min"], args["max"], args.get("value"), args.get("step"))
    return Node(kind, props, node.children, node.key), Element(spec, args)


def as_question(component: Element, key: str, id: str) -> tuple[Element, Element]:
    """A component that asks one of Tern's `questions`, as the element to draw and as its field."""
    assert component.spec.binding is not None
    args = component.args | {"name": MARK + component.args["name"]}
    field = Element(_control("question", component.spec.binding), args | {"asked": (key, id)})
    return Element(component.spec, args), field


def heard(control: Element, event: Event, value: Any, values: Props) -> Props | None:
    """What the script hears when a viewer's event has given a control this value. It hears no typing."""
    key, value = control.args["name"].removeprefix(MARK), to_data(value)
    match control.spec.name:
        case "input":
            return (
                {"type": "send", "key": key, "text": value, "values": values}
                if event.type == "send"
                else None
            )
        case "checkbox":
            return {"type": "action", "key": key, "act": key, "checked": value, "value": value}
        case "question":
            key, id = control.args["asked"]
            return {"type": "change", "key": key, "item": id, "value": value}
        case "picker":
            activated = event.type == "activate" or (event.type, event.value) == ("key", "enter")
            return {"type": "activate" if activated else "select", "key": key, "item": value, "value": value}
    return {"type": "change", "key": key, "value": value}


def _ids(node: Node) -> list[str]:
    if node.kind != "list":
        return [item["id"] for item in node.props.get("items") or node.props.get("rows", ())]
    shown = enumerate(node.children)
    return [
        one.key or str(at) for at, one in shown if isinstance(one, Node) and not one.props.get("disabled")
    ]
