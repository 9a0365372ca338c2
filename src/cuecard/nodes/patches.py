"""Changes to a card's visible tree. Applied in order, they turn one state of the tree into the next."""

from __future__ import annotations

from typing import Any, NamedTuple

from cuecard.nodes.node import Node, Props


class Insert(NamedTuple):
    """Put a subtree under `parent`, behind the child `after`, or first."""

    parent: str
    after: str | None
    node: Node


class Remove(NamedTuple):
    """Take a node out, with all below it."""

    id: str


class Replace(NamedTuple):
    """Put a subtree where `id` stands. It may use that id, and those below it, again."""

    id: str
    node: Node


class Move(NamedTuple):
    """Put a node behind its sibling `after`, or first."""

    id: str
    after: str | None


class SetProps(NamedTuple):
    """Merge props into a node; `None` deletes one."""

    id: str
    props: Props


class Append(NamedTuple):
    """Add text to a text prop, or items to a list prop."""

    id: str
    prop: str
    more: str | list[Any]


Patch = Insert | Remove | Replace | Move | SetProps | Append
