"""Changes to a card's visible tree. Applied in order, they turn one state of the tree into the next."""

from __future__ import annotations

from typing import Any, NamedTuple

from cuecard.nodes.node import Node, Props


class Insert(NamedTuple):
    """The patch that puts a subtree under `parent`, behind the child `after`, or first."""

    parent: str
    after: str | None
    node: Node


class Remove(NamedTuple):
    """The patch that takes a node out, with all below it."""

    id: str


class Replace(NamedTuple):
    """The patch that puts a subtree where `id` stands. It may use that id, and those below it, again."""

    id: str
    node: Node


class Move(NamedTuple):
    """The patch that puts a node behind its sibling `after`, or first."""

    id: str
    after: str | None


class SetProps(NamedTuple):
    """The patch that merges props into a node; `None` deletes one."""

    id: str
    props: Props


class Append(NamedTuple):
    """The patch that adds text to a text prop, or items to a list prop."""

    id: str
    prop: str
    more: str | list[Any]


Patch = Insert | Remove | Replace | Move | SetProps | Append
