"""The catalog's components, as scripts call them."""

from __future__ import annotations

from typing import Any

from cuecard.catalog import BUILT_IN
from cuecard.catalog.actions import message
from cuecard.language.problems import Note
from cuecard.language.terms import Action, Element
from cuecard.language.types import BlocksType, BlockType
from cuecard.language.vocabulary import Component, Param
from cuecard.nodes import Copy, Node, Open
from cuecard.script.typecheck import as_text

COMPONENTS = BUILT_IN.components
PARTS = frozenset(name for name, component in COMPONENTS.items() if component.part)
ACTIONS = ("reply", "open", "copy")

# Components take only elements as blocks. `inside` is there for a form, which looks for its fields.
_NODE = Component("", [Param("inside", BlocksType(BlockType()), False)], lambda args: args["node"])


def element(name: str, args: list[Any]) -> tuple[Element, list[Note]]:
    """A last object holds named arguments, unless it is the only one or has none of their names."""
    last = args[-1] if len(args) > 1 else None
    if type(last) is dict and (not last or not last.keys().isdisjoint(COMPONENTS[name].by_name)):
        return BUILT_IN.element(name, args[:-1], last)
    return BUILT_IN.element(name, args, {})


def misplaced(part: str) -> str:
    """What to say of a part that stands where a block is wanted."""
    parents = (
        name
        for name, component in COMPONENTS.items()
        if any(isinstance(p.type, BlocksType) and part in p.type.item.names for p in component.params)
    )
    return f"{part}(…) draws nothing by itself, and was left out. Put it in one of: {', '.join(parents)}."


def action(name: str, args: list[Any]) -> Action:
    first, data = [*args, None, None][:2]
    text = "" if first is None else as_text(first)
    return Action([message(text, data) if name == "reply" else (Open if name == "open" else Copy)(text)])


def as_block(block: Node | Element | None, fields: list[Element]) -> Element | None:
    return Element(_NODE, {"node": block, "inside": fields}) if isinstance(block, Node) else block
