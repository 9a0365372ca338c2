"""How large a card would be if it were drawn, found without drawing it.

Each element is weighed once however often it is used, so a program that doubles at every statement
is refused in time that follows its text.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from cuecard.language.limits import NESTING
from cuecard.language.lists import Children
from cuecard.language.terms import Element, Growing
from cuecard.language.values import Sizes
from cuecard.nodes import Node
from cuecard.table import Table

_CHARS_PER_ITEM = 8
_MOST_RECORDS = 10_000


class Weigher:
    """One weighing of a card, in nodes. Text counts as the share that it takes of the text allowed."""

    def __init__(self, most_nodes: int, most_chars: int) -> None:
        self.most_nodes = most_nodes
        self.most_chars = most_chars
        self.nearest_element: Element | None = None
        self._known: dict[int, tuple[float, float]] = {}
        self._sizes = Sizes()
        self._data: dict[int, int] = {}

    def weigh(self, item: Any) -> float:
        nodes, chars = self._measure(item, 0)
        return max(nodes, chars * self.most_nodes / self.most_chars)

    def blame(self, item: Any) -> list[Any] | None:
        """What to leave out, if the whole is too heavy: the innermost part that alone makes it so."""
        if self.weigh(item) <= self.most_nodes:
            return None
        seen = set()
        while id(item) not in seen:
            seen.add(id(item))
            if isinstance(item, Element):
                self.nearest_element = item
            parts = _parts(item)
            heavy = [part for part in parts if self.weigh(part) > self.most_nodes]
            rest = self.weigh(item) - self.weigh(heavy[0]) if heavy else 0
            if len(heavy) != 1 or (rest > self.most_nodes and len(seen) > 1):
                break
            item = heavy[0]
        # A component's own list of children has no slot to be left out of.
        owner = self.nearest_element
        own_list = owner is not None and any(item is value for value in owner.args.values())
        return [owner] if own_list else _parts(item) if len(seen) == 1 else [item]

    def _measure(self, item: Any, depth: int) -> tuple[float, float]:
        known = self._known.get(id(item))
        if known is not None:
            return known
        if item is None or depth > 2 * NESTING:
            return (0, 0)
        self._known[id(item)] = (0, 0)  # What holds itself is drawn once.
        nodes, chars = (0.25 if isinstance(item, (list, tuple, Children)) else 1.0), 0.0
        if isinstance(item, Element):
            chars = sum(self._chars(item.args.get(p.key)) for p in item.spec.params if p.streams)
            # Only one preview or detail is drawn at a time.
            held = [self._measure(block, depth + 1) for block in _blocks_in_data(item)]
            nodes += max((more for more, _ in held), default=0)
            chars += max((more for _, more in held), default=0)
        for part in _parts(item):
            more_nodes, more_chars = self._measure(part, depth + 1)
            nodes += more_nodes
            chars += more_chars
        self._known[id(item)] = (nodes, chars)
        return nodes, chars

    def _chars(self, value: Any) -> int:
        if type(value) is str:
            return len(value)
        if type(value) is not Growing and not isinstance(value, list):
            return 0
        if id(value) not in self._data:
            # A long list is drawn a page at a time, or thinned.
            size = (
                self._sizes.of(value[:_MOST_RECORDS]) * _CHARS_PER_ITEM
                if isinstance(value, list)
                else len(str(value))
            )
            self._data[id(value)] = size
        return self._data[id(value)]


def _parts(item: Any) -> Any:
    if isinstance(item, Element):
        return [item.args.get(key) for key in item.spec.block_keys]
    if type(item) is Node:
        return item.children if not isinstance(item.children, Children) else [item.children]
    return item.items if type(item) is Children else item if isinstance(item, (list, tuple)) else ()


def _blocks_in_data(element: Element) -> Iterator[Element]:
    """The blocks that a field draws from its options or its records."""
    for value in element.args.values() if element.spec.binding else ():
        if isinstance(value, list) and not isinstance(value, Table):
            for record in value[:_MOST_RECORDS]:
                if isinstance(record, dict):
                    yield from (part for part in record.values() if isinstance(part, Element))
