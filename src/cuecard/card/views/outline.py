"""A nested value as lines, and the search through them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from cuecard.card.views.query import Term, cell_text
from cuecard.language.values import Opaque
from cuecard.nodes.text import plain, spans

_FEW, _BLOCK = 16, 256


class Item(NamedTuple):
    """One line of a tree.

    `label` is a field's name, a position in a list, or `None` for a plain member of a list.
    """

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


class Matches:
    """The lines of a value that fit a filter, with their ancestors, in order.

    They are found as far as they are asked for, since the first letter typed fits most of a million lines.
    A filter that fits few passes over long lists in blocks: one whose JSON lacks its words is not walked.
    """

    def __init__(self, top: Item, labelled: bool, terms: list[Term]) -> None:
        self._labelled, self._terms = labelled, terms
        # What any line that fits has in its JSON too, however that quotes and escapes it.
        runs = (run for term in terms if not term.sign for run in re.findall(r"\w+", term.value))
        self._runs = sorted({run.encode() for run in runs}, key=len, reverse=True)
        self._found: list[Item] = []
        self._rest = self._below(top)

    def first(self, most: int) -> list[Item]:
        self._found += islice(self._rest, max(0, most - len(self._found)))
        return self._found[:most]

    def _below(self, parent: Item) -> Iterator[Item]:
        for slot in self._slots(parent.value):
            if item := child(parent, slot, self._labelled):
                inner = self._below(item) if item.folds else iter(())
                first = next(inner, None)
                if first or self._fits(item):
                    yield item
                if first:
                    yield first
                    yield from inner

    def _fits(self, item: Item) -> bool:
        label = item.label if isinstance(item.label, str | list) else ""
        text = f"{plain(label)}: {'' if item.folds else cell_text(item.value)}".casefold()
        return all((word in text) is not bool(sign) for _, sign, word in self._terms)

    def _slots(self, value: Any) -> Iterator[Any]:
        """The fields or positions that may hold a match."""
        slots = list(value) if isinstance(value, dict) else range(len(value))
        if len(slots) <= _FEW or not self._runs:
            yield from slots
            return
        for start in range(0, len(slots), _BLOCK):
            block = slots[start : start + _BLOCK]
            named = isinstance(value, dict)
            if self._may_fit(
                {slot: value[slot] for slot in block} if named else value[start : start + _BLOCK]
            ):
                yield from (slot for slot in block if self._may_fit({slot if named else "": value[slot]}))

    def _may_fit(self, value: Any) -> bool:
        import orjson

        # Indented, JSON has a line for each line of the tree.
        indent = orjson.OPT_INDENT_2 if len(self._runs) > 1 and not self._labelled else 0
        try:
            text = orjson.dumps(value, str, indent)
        except orjson.JSONEncodeError:
            return True
        text = text.lower() if text.isascii() else text.decode().casefold().encode()
        if not all(run in text for run in self._runs):
            return False
        if not indent:
            return True
        lines = text.split(b"\n")
        for run in self._runs:
            lines = [line for line in lines if line.find(run) >= 0]
        return bool(lines)
