"""A viewer's copy of a card's visible tree, kept up to date by patches."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from cuecard.nodes.node import Node, Props
from cuecard.nodes.patches import Append, Insert, Move, Patch, Remove, Replace, SetProps


class Branch:
    """A node in a `Tree`. Renderers keep work in `cache`, which a change at or below the node empties.

    It is always emptied by `clear()`, so a renderer may put a subclass there to learn of changes.
    """

    __slots__ = ("cache", "children", "id", "kind", "parent", "props")

    id: str
    kind: str
    props: Props
    children: list[Branch]

    def __init__(self, parent: Branch | None) -> None:
        self.parent = parent
        self.cache: dict[Any, Any] = {}

    def walk(self) -> Iterator[Branch]:
        """This branch and all below it, in reading order."""
        stack = [self]
        while stack:
            current = stack.pop()
            yield current
            stack.extend(reversed(current.children))

    def to_node(self) -> Node:
        props = {name: list(value) if type(value) is _Grown else value for name, value in self.props.items()}
        return Node(self.kind, props, [child.to_node() for child in self.children], id=self.id)


class _Grown(list[Any]):
    """A list prop that the tree has copied, and so may extend in place."""


class _Finder:
    """Looks outward from its last find, since a change to many siblings comes in their order."""

    def __init__(self) -> None:
        self._last = 0

    def index(self, siblings: list[Branch], branch: Branch) -> int:
        reach = 8
        while (
            reach < len(siblings) and branch not in siblings[max(self._last - reach, 0) : self._last + reach]
        ):
            reach *= 4
        self._last = siblings.index(branch, max(self._last - reach, 0) if reach < len(siblings) else 0)
        return self._last


class Tree:
    """A viewer's copy of a card's tree, which patches keep up to date."""

    def __init__(self, root: Node) -> None:
        self._leaving, self._arriving = _Finder(), _Finder()
        self.by_id: dict[str, Branch] = {}
        self.root = self._fill(Branch(None), root)

    def apply(self, patches: Iterable[Patch]) -> None:
        for patch in patches:
            changed: Branch | None = self._apply(patch)
            while changed is not None:
                changed.cache.clear()
                changed = changed.parent

    def _apply(self, patch: Patch) -> Branch:
        match patch:
            case Append(id, prop, more):
                branch = self.by_id[id]
                held = branch.props[prop]
                if isinstance(more, list) and type(held) is not _Grown:
                    held = _Grown(held)
                held += more
                branch.props[prop] = held
                return branch
            case SetProps(id, props):
                branch = self.by_id[id]
                branch.props = {k: v for k, v in (branch.props | props).items() if v is not None}
                return branch
            case Insert(parent_id, after, node):
                parent = self.by_id[parent_id]
                self._place(parent, self._fill(Branch(parent), node), after)
                return parent
            case Replace(id, node):
                branch = self.by_id[id]
                self._forget(branch)
                return self._fill(branch, node)
            case Remove(id):
                branch = self.by_id[id]
                self._forget(branch)
                return self._detach(branch)
            case Move(id, after):
                branch = self.by_id[id]
                parent = self._detach(branch)
                self._place(parent, branch, after)
                return parent

    def _fill(self, branch: Branch, node: Node) -> Branch:
        branch.id, branch.kind, branch.props = node.id, node.kind, dict(node.props)
        branch.children = [self._fill(Branch(branch), child) for child in node.children]
        self.by_id[node.id] = branch
        return branch

    def _forget(self, branch: Branch) -> None:
        for gone in branch.walk():
            del self.by_id[gone.id]

    def _detach(self, branch: Branch) -> Branch:
        assert branch.parent is not None
        siblings = branch.parent.children
        del siblings[self._leaving.index(siblings, branch)]
        return branch.parent

    def _place(self, parent: Branch, child: Branch, after: str | None) -> None:
        siblings = parent.children
        if after is None:
            siblings.insert(0, child)
        elif siblings[-1].id == after:
            siblings.append(child)
        else:
            siblings.insert(self._arriving.index(siblings, self.by_id[after]) + 1, child)
