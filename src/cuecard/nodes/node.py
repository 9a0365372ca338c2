"""The primitive node. `kinds.py` lists the kinds and their props."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

Props = dict[str, Any]

ROOT = "card"
"""The id of every card's top node, whose kind is `root`."""


class Node:
    """One primitive. Never changed once made, so the same object means the same picture.

    In a component's result, `key` names the node among its siblings and `children` may hold the
    component's block arguments. In a patch or a card's tree, every node has its `id`, props are
    plain data, and children are nodes.
    """

    __slots__ = ("children", "id", "key", "kind", "props")

    def __init__(
        self, kind: str, props: Props, children: Sequence[Any] = (), key: str | None = None, id: str = ""
    ) -> None:
        self.kind = kind
        self.props = props
        self.children = children
        self.key = key
        self.id = id

    def walk(self) -> Iterator[Node]:
        """This node and all below it, in reading order."""
        stack = [self]
        while stack:
            current = stack.pop()
            yield current
            stack.extend(reversed(current.children))

    def to_json(self) -> dict[str, Any]:
        children = [child.to_json() for child in self.children]
        return {"id": self.id, "kind": self.kind, "props": self.props, "children": children}

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Node)
            and (self.kind, self.id, self.key, self.props) == (other.kind, other.id, other.key, other.props)
            and list(self.children) == list(other.children)
        )

    def __repr__(self) -> str:
        return f"Node({self.kind!r}, {self.props!r}, {list(self.children)!r}, id={self.id or self.key!r})"


def node(kind: str, children: Sequence[Any] = (), /, key: str | None = None, **props: Any) -> Node:
    """A node without the props that are `None`, since absent and `None` mean the same."""
    return Node(kind, {name: value for name, value in props.items() if value is not None}, children, key)


def id_part(key: str) -> str:
    """A key as it stands in an id."""
    return key.replace("/", "%2F")[:200]


def child_id(parent_id: str, key: str) -> str:
    return f"{parent_id}/{id_part(key)}"
