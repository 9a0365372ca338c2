"""Cards that you operate, in place of a coding agent's walls of text."""

from __future__ import annotations

from importlib import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.api import Card, show_card
    from cuecard.catalog import Catalog, component
    from cuecard.catalog.declare import Blocks, OnPress, Prose
    from cuecard.hosts.python_card import ui
    from cuecard.language.problems import Problem
    from cuecard.nodes import Event, Node, Open, Reply, Tree, Update, node

__all__ = [
    "Blocks",
    "Card",
    "Catalog",
    "Copy",
    "Event",
    "Node",
    "OnPress",
    "Open",
    "Problem",
    "Prose",
    "Reply",
    "Tree",
    "Update",
    "component",
    "node",
    "show_card",
    "ui",
]

# Each name loads on first use, so that a command pays only for what it needs.
_HOMES = {
    "catalog": ("Catalog", "component"),
    "catalog.declare": ("Blocks", "OnPress", "Prose"),
    "api": ("Card", "show_card"),
    "hosts.python_card": ("ui",),
    "language.problems": ("Problem",),
    "nodes": ("Copy", "Event", "Node", "Open", "Reply", "Tree", "Update", "node"),
}


def __getattr__(name: str) -> object:
    for module, names in _HOMES.items():
        if name in names:
            globals()[name] = value = getattr(import_module(f"cuecard.{module}"), name)
            return value
    raise AttributeError(f"module 'cuecard' has no attribute {name!r}")
