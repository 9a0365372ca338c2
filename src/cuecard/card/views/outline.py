"""A nested value as lines, and the search through them."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from cuecard.card.views.query import Term, cell_text
from cuecard.language.values import Opaque
from cuecard.nodes.text import plain, spans


class Item(NamedTuple):
    """`label` is a field's name, a position in a list, or `None` for a plain member of a list."""

    id: str
    depth: int
    label: Any
    value: Any
    starts_open: bool | None = None

    @property
    def folds(self) -> bool:
        return isinstance(self.value, list | dict) and bool(self.value)


def child(parent: Item, slot: Any, labelled: bool) -> Item | None:
    """The line for a field or a position. In `labelled` data, a record holds a label and children."""
    item, depth = parent.value[slot], parent.depth + 1
    if isinstance(item, Opaque):
        return None
    if isinstance(parent.value, dict):
        return Item(f"{parent.id}/{slot.replace('~', '~0').replace('/', '~1')}", depth, slot, item)
    id = f"{parent.id}/{slot}"
    if labelled and isinstance(item, dict):
        return Item(id, depth, spans(item.get("label")), item.get("children") or [], item.get("open"))
    if isinstance(item, dict) and len(item) == 1:
        # As in ["a.py", {src: [...]}], where the one name is the label.
        return child(Item(id, parent.depth, None, item), next(iter(item)), labelled)
    return Item(id, depth, slot if item and isinstance(item, list | dict) else None, item)


class Index:
    """Every line of a value, in order, as text to search. Only the lines that are looked at become items."""

    def __init__(self, top: Item, labelled: bool) -> None:
        self._top, self._labelled = top, labelled
        self._texts: list[str] = []
        self._slots: list[Any] = []
        self.parents: list[int] = []
        self._add(top, -1)

    def _add(self, parent: Item, above: int) -> None:
        texts, slots, parents, value = self._texts, self._slots, self.parents, parent.value
        named = isinstance(value, dict)
        for slot, inner in value.items() if named else enumerate(value):
            slots.append(slot)
            parents.append(above)
            kind = type(inner)
            if kind is str or kind is int:
                texts.append(f"{slot if named else ''}: {inner}".casefold())
            elif kind is float:
                texts.append(f"{slot if named else ''}: {cell_text(inner)}".casefold())
            elif item := child(parent, slot, self._labelled):
                label, folds = item.label if isinstance(item.label, str | list) else "", item.folds
                texts.append(f"{plain(label)}: {'' if folds else cell_text(item.value)}".casefold())
                if folds:
                    self._add(item, len(texts) - 1)
            else:
                del slots[-1], parents[-1]

    def item(self, line: int) -> Item:
        above = self.parents[line]
        item = child(self._top if above < 0 else self.item(above), self._slots[line], self._labelled)
        assert item is not None
        return item

    def matching(self, terms: list[Term]) -> Sequence[int]:
        """The lines that fit and their ancestors, in order."""
        texts = self._texts
        lines: Sequence[int] = range(len(texts))
        for _, sign, word in terms:
            lines = [line for line in lines if (word in texts[line]) is not bool(sign)]
        if len(lines) == len(texts):
            return lines
        kept, above = set(lines), {-1}
        level = kept
        while level := set(map(self.parents.__getitem__, level)) - above:
            above |= level
        return sorted(kept | above)[1:]


class Matches:
    """The items that a filter leaves."""

    def __init__(self, index: Index, terms: list[Term]) -> None:
        self._index, self._lines = index, index.matching(terms)

    def __len__(self) -> int:
        return len(self._lines)

    def __getitem__(self, position: int) -> Item:
        return self._index.item(self._lines[position])

    def ancestors(self, position: int) -> Iterator[int]:
        line = self._lines[position]
        while (line := self._index.parents[line]) >= 0:
            yield bisect_left(self._lines, line)
