"""Rows that can be ticked, and the simplest view of them, the Checklist."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from cuecard.card.view import Place
from cuecard.card.views.paged import Kept, Key, Row, Window
from cuecard.card.views.query import Sheet
from cuecard.card.views.sheets import SheetView
from cuecard.catalog.selections import ticked
from cuecard.nodes import Node, Props, node
from cuecard.nodes.text import Span


class TickingView(SheetView):
    """With a `name`, rows have ticks. A tick that the filter hides stays, and is counted."""

    def __init__(self, place: Place) -> None:
        super().__init__(place)
        self._ticked = Kept[frozenset[int]]()
        self._hidden = Kept[int]()

    def keys(self) -> list[str]:
        """What each row of the source is remembered by. The same list, while the source is the same."""
        raise NotImplementedError

    def rows_at(self, position: int) -> Sequence[int]:
        """The rows of the source that a line of the page stands for."""
        return (self.order[position],)

    @property
    def ticked(self) -> frozenset[int]:
        held, keys = self.place.held(self.props["name"]), self.keys()
        return self._ticked.get(lambda: frozenset(ticked(list(range(len(keys))), keys, held)), held, keys)

    def tick_of(self, rows: Sequence[int]) -> str:
        ticks = self.ticked
        return "off" if not ticks or ticks.isdisjoint(rows) else "on" if ticks.issuperset(rows) else "some"

    def page(self, window: Window) -> Props:
        props = super().page(window)
        return props | {"focusable": True} if "name" in self.props and self.count else props

    def bindings(self, window: Window) -> list[Key]:
        ticking = [
            Key("space", "tick", lambda: self._toggle(self.rows_at(window.cursor))),
            Key("a", "all", lambda: self._toggle(self.order)),
        ]
        return (ticking if "name" in self.props and window.total else []) + super().bindings(window)

    def notes(self, window: Window) -> list[Span]:
        notes = super().notes(window)
        if "name" in self.props and self.count:
            ticks, order = self.ticked, self.order
            notes.append({"t": f"{len(ticks):,} of {self.count:,} ticked"})
            if self.query and (
                hidden := self._hidden.get(lambda: len(ticks.difference(order)), ticks, order)
            ):
                notes.append({"t": f"{hidden:,} hidden by the filter", "s": "warning"})
        return notes

    def on_click(self, type: str, value: Any, window: Window) -> None:
        if type == "tick":
            self._toggle(self.rows_at(window.cursor))
        else:
            super().on_click(type, value, window)

    def _toggle(self, rows: Sequence[int]) -> None:
        if "name" not in self.props:
            return
        before, keys = self.ticked, self.keys()
        after = before.difference(rows) if before.issuperset(rows) else before.union(rows)
        held = [keys[row] for row in sorted(after)]
        self._ticked.put(after, held, keys)
        self.place.hold(self.props["name"], held)


class TicksView(TickingView):
    def __init__(self, place: Place) -> None:
        super().__init__(place)
        self.cols = [{"head": "", "grow": 1}]
        self._keys = Kept[list[str]]()
        self._sheet = Kept[Sheet]()

    def keys(self) -> list[str]:
        options = self.props.get("options") or ()
        return self._keys.get(lambda: list(dict.fromkeys(options)), options, len(options))

    def prepare(self) -> int:
        self.count = len(self.keys())
        return self.arrange()

    def sheet(self) -> Sheet:
        options = self.keys()
        return self._sheet.get(lambda: Sheet(len(options), [""], lambda _: options, [0]), options)

    def row(self, position: int, columns: range) -> Row:
        option = self.keys()[self.order[position]]
        return {"id": option, "cells": [option], "tick": self.tick_of(self.rows_at(position))}

    def page(self, window: Window) -> Props:
        own = {"role": "checklist", "label": self.props.get("label"), "sortable": None}
        return {"empty": "Nothing to choose from"} | super().page(window) | own

    def below(self, window: Window) -> list[Node]:
        hint = self.props.get("hint")
        return [node("text", key="hint", spans=[{"t": hint, "s": "muted"}])] if hint else []
