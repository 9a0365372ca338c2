"""Table and Comparison: typed rows, which may still be arriving. A drawing costs one page of them."""

from __future__ import annotations

from typing import Any

from cuecard.card.view import Place
from cuecard.card.views.paged import Kept, Row, Window
from cuecard.card.views.query import Sheet, cell_text
from cuecard.card.views.sheets import ALIGNING_ROWS, SheetView, heading
from cuecard.catalog.order import Cells
from cuecard.nodes import Node, Props
from cuecard.nodes.text import plain


class TableView(SheetView):
    """A Table: cells that the program wrote out."""

    def __init__(self, place: Place) -> None:
        super().__init__(place)
        self._sheet = Kept[Sheet]()
        self._head: list[Any] | None = None
        # The rows drawn lately, each beside what it was made from.
        self._drawn: dict[int, tuple[object, Row]] = {}
        self._untouched: tuple[Props, int, Props] | None = None

    def draw(self, source: Node) -> Node:
        """While rows arrive in a table that nobody has touched, only the new ones are looked at."""
        props, size, last = source.props, self.room(), self._untouched
        if last and not self.place.memory and last[1] == size and _is_same_table(props, last[0]):
            self.count = len(props["rows"])
            page: Props = last[2] | {"total": self.count}
            if len(page["rows"]) < size:
                self.order, columns = range(self.count), range(len(page["cols"]))
                arrived = self.order[len(page["rows"]) : size]
                page["rows"] = page["rows"] + [self.row(position, columns) for position in arrived]
            drawn = Node("col", {}, [Node("table", page, key="rows")])
        else:
            drawn = super().draw(source)
        is_settled = self.count >= ALIGNING_ROWS and not self.place.memory and not self.place.static
        self._untouched = (props, size, drawn.children[0].props) if is_settled else None
        return drawn

    def prepare(self) -> int:
        names, rows = self.props.get("columns") or (), self.props.get("rows") or ()
        self.count = len(rows)
        head: list[Any] = [names, *rows[:ALIGNING_ROWS]]
        if head != self._head:
            self._head = [list(names), *head[1:]]
            sample = self._head[1:]
            self.cols = [
                heading(names[at] if at < len(names) else "", (_raw(row, at) for row in sample))
                for at in range(max(map(len, head)))
            ]
        return self.arrange()

    def sheet(self) -> Sheet:
        rows = self.props.get("rows") or ()
        names = self.names()
        return self._sheet.get(
            lambda: Sheet(len(rows), names, lambda at: [_raw(row, at) for row in rows], range(len(names))),
            *(rows, len(rows), self.cols),
        )

    def page(self, window: Window) -> Props:
        if len(self._drawn) > 4 * window.size:
            self._drawn.clear()
        props = super().page(window)
        if "best" in self.props and not (self.query or self.count > window.size or len(self.cols) > 5):
            # Its rows measure different things, so there is nothing to sort.
            props["focusable"] = False
        return props | {"role": "reference"}

    def values_at(self, position: int) -> list[Any]:
        return [_raw(self.props["rows"][self.order[position]], at) for at in range(len(self.cols))]

    def row(self, position: int, columns: range) -> Row:
        index = self.order[position]
        values, bests = self.props["rows"][index], self.props.get("best")
        best = bests[index] if bests and index < len(bests) else None
        known = self._drawn.get(index)
        if known and known[0] == (values, columns, best):
            return known[1]
        cells = [value if isinstance(value, list) else cell_text(value) for value in values]
        for at in _winners(values, best):
            cells[at] = [{"t": f"{plain(cells[at])} ✓", "s": "success strong"}]
        cells += [""] * (columns.stop - len(cells))
        row = {"id": str(index), "cells": cells[columns.start : columns.stop]}
        self._drawn[index] = (values, columns, best), row
        return row


def _is_same_table(props: Props, before: Props) -> bool:
    return (
        len(props) == len(before) == 2
        and props["rows"] is before["rows"]
        and props["columns"] == before["columns"]
    )


def _raw(row: list[Any], at: int) -> Any:
    cell = row[at] if at < len(row) else None
    return plain(cell) if isinstance(cell, list) else cell


def _winners(row: list[Any], best: str | None) -> list[int]:
    """The cells after the label that hold the best number, unless all do."""
    if not best:
        return []
    numbers = Cells([_raw(row, at) for at in range(1, len(row))]).numbers
    scores = {at: score for at, score in enumerate(numbers, 1) if score is not None}
    if len(set(scores.values())) < 2:
        return []
    top = (max if best == "higher" else min)(scores.values())
    return [at for at, score in scores.items() if score == top]
