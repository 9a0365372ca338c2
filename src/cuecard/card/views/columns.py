"""Two looks at a table's current column, drawn in the table's place: its values counted, and its summary.

Both are of the rows that the table's filter shows.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any, cast

from cuecard.card.view import Place
from cuecard.card.views.paged import FilteredView, Kept, Key, Row, Window, counted, shortened
from cuecard.card.views.query import Column, Sheet, exactly
from cuecard.card.views.sheets import LOOK, SheetView
from cuecard.language.values import is_number, read_number
from cuecard.nodes import Props
from cuecard.nodes.formats import format_number
from cuecard.nodes.text import Span

_BAR = 10
_EIGHTHS = ("", "▏", "▎", "▍", "▌", "▋", "▊", "▉")
_LONGEST_VALUE = 200


class _Inside:
    """The table's place, with the look's own memory."""

    def __init__(self, place: Place) -> None:
        self._place = place

    @property
    def memory(self) -> dict[str, Any]:
        return cast("dict[str, Any]", self._place.memory.get(LOOK, {}))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._place, name)


class Look(FilteredView):
    """A view of the current column of `table`, which hands it its events while it is open."""

    def __init__(self, table: SheetView) -> None:
        super().__init__(cast(Place, _Inside(table.place)))
        self.table = table

    @property
    def column(self) -> Column:
        return self.table.sheet().column(self.table.column)

    @property
    def name(self) -> str:
        return self.table.sheet().names[self.table.column]

    def room(self) -> int:
        # Its label takes a line.
        return max(3, super().room() - 1)

    def listed(self, window: Window, label: str, cols: list[Props], cells: list[list[Any]]) -> Props:
        rows: list[Row] = [{"id": str(at), "cells": row} for at, row in enumerate(cells, window.top)]
        return {
            "label": label,
            "head": any(col["head"] for col in cols),
            "cols": cols,
            "rows": rows,
            "cursor": str(window.cursor),
            "focusable": True,
            "escapable": True,
        }

    def notes(self, window: Window) -> list[Span]:
        table = self.table
        rows = counted(len(table.order), "row")
        if table.query:
            rows += f" of /{shortened(table.query, 30)}"
        partial = [{"t": f"only the file's first {table.count:,} rows", "s": "warning"}]
        return [{"t": rows}, *partial * table.is_partial]

    def leaving(self, key: str) -> list[Key]:
        """The keys to the next column and back to the table. `key` is the one that opened this."""
        return [
            Key("→ right l", "next column", lambda: self._turn(1)),
            Key("← left h", "previous column", lambda: self._turn(-1)),
            Key(f"esc escape {key}", "back", lambda: self.table.look_at(None)),
        ]

    def _turn(self, step: int) -> None:
        self.table.step_column(step)
        self.table.look_at(self.place.memory["kind"])


class CountsView(Look):
    """Each value with how often it occurs, the commonest first."""

    def __init__(self, table: SheetView) -> None:
        super().__init__(table)
        self.values: list[str] = []
        self.counts: Sequence[int] = ()
        self.order: Sequence[int] = ()
        self._counted = Kept[tuple[list[str], Sequence[int], Sheet]]()
        self._order = Kept[Sequence[int]]()

    def prepare(self) -> int:
        self.values, self.counts, sheet = self._counted.get(self._count, self.column, self.table.order)
        query, sort = self.query, (0, False) if self.place.memory.get("by_value") else None
        self.order = self._order.get(lambda: sheet.arranged(query, sort), sheet, query, sort)
        return len(self.order)

    def _count(self) -> tuple[list[str], Sequence[int], Sheet]:
        counts = Counter(map(self.column.written.__getitem__, self.table.order))
        values = sorted(counts, key=counts.__getitem__, reverse=True)
        numbers = list(map(counts.__getitem__, values))
        cells: list[list[Any]] = [values, numbers]
        return values, numbers, Sheet(len(values), [self.name, "count"], cells.__getitem__, [0])

    def page(self, window: Window) -> Props:
        value = {"head": self.name} | {
            k: v for k, v in self.table.cols[self.table.column].items() if k == "keeps"
        }
        cols = [value, {"head": "count", "align": "end"}, {"head": "share", "align": "end"}, {"head": ""}]
        cells = [self._cells(self.order[at]) for at in window.positions]
        label = f"{counted(len(self.values), 'value')} of {self.name}"
        return self.listed(window, label, cols, cells) | {"role": "counts", "empty": "No values"}

    def _cells(self, at: int) -> list[Any]:
        value, count = self.values[at], self.counts[at]
        whole, part = divmod(max(1, round(8 * _BAR * count / self.counts[0])), 8)
        return [
            _one_line(value) or [{"t": "(empty)", "s": "muted"}],
            f"{count:,}",
            format_number(100 * count / len(self.table.order), "percent"),
            "" if self.place.static else [{"t": "█" * whole + _EIGHTHS[part], "s": "accent mono"}],
        ]

    def notes(self, window: Window) -> list[Span]:
        return self.filter_notes(window.total, len(self.values)) + super().notes(window)

    def bindings(self, window: Window) -> list[Key]:
        memory, by_value = self.place.memory, bool(self.place.memory.get("by_value"))
        keys = [
            *self.filter_keys(),
            Key(
                "s",
                f"sort by {'count' if by_value else 'value'}",
                lambda: memory.update(by_value=not by_value),
            ),
            Key("I", "summary", lambda: self.table.look_at("summary")),
        ]
        if window.total:
            value = self.values[self.order[window.cursor]]
            keys.insert(
                0, Key("enter", "show its rows", lambda: self.table.narrow(exactly(self.name, value)))
            )
            keys.append(Key("c", "copy", lambda: self.copy(value)))
        return keys + self.leaving("F")[: 2 if self.query else 3]


class SummaryView(Look):
    """How full a column is, and how its values spread."""

    def __init__(self, table: SheetView) -> None:
        super().__init__(table)
        self.facts: list[tuple[str, str]] = []
        self._facts = Kept[list[tuple[str, str]]]()

    def prepare(self) -> int:
        self.facts = self._facts.get(self._summary, self.column, self.table.order)
        return len(self.facts)

    def _summary(self) -> list[tuple[str, str]]:
        # In the source's order, which is much the quicker to walk.
        column, rows = self.column, self.table.order
        rows = range(len(rows)) if len(rows) == self.table.count else sorted(rows)
        counts = Counter(map(column.written.__getitem__, rows))
        empty = counts.pop("", 0)
        facts = [
            ("Filled", f"{len(rows) - empty:,}"),
            ("Empty", f"{empty:,}"),
            ("Distinct", f"{len(counts):,}"),
        ]
        if not counts:
            return facts
        if (common := counts.most_common(1)[0])[1] > 1:
            facts.append(("Commonest", f"{_one_line(common[0])} ({common[1]:,})"))
        numbers: Any = column.numbers
        ranked = sorted((row for row in rows if numbers[row] is not None), key=numbers.__getitem__)
        if not ranked:
            texts = list(counts)
            order = Column(texts).ordered()
            return [*facts, ("First", _one_line(texts[order[0]])), ("Last", _one_line(texts[order[-1]]))]
        if others := len(rows) - empty - len(ranked):
            facts.append(("Left out below", counted(others, "cell") + " of another kind"))
        if column.guess:
            facts.append(("Dates taken as", column.guess))
        return facts + self._spread(ranked)

    def _spread(self, ranked: list[int]) -> list[tuple[str, str]]:
        """Of the rows that count as numbers, from the least."""
        values, shown = self.column.values, self.table.shown_number

        def cell(share: float) -> str:
            row = ranked[max(0, math.ceil(share * len(ranked)) - 1)]
            return shown(values[row]) or self.column.written[row]

        least, median, most = ("Least", cell(0)), ("Median", cell(0.5)), ("Most", cell(1))
        tail = [("95th percentile", cell(0.95))] if len(ranked) >= 20 else []
        # What `sum` would add up, which sizes, durations and dates are not.
        numbers: list[Any] = list(map(values.__getitem__, ranked))
        if not self.column.is_numeric:
            numbers = [value if is_number(value) else read_number(str(value)) for value in numbers]
        if None in numbers or not math.isfinite(sum(numbers)):
            return [least, median, *tail, most]
        total, half = math.fsum(numbers), len(numbers) // 2

        def figure(number: float) -> str:
            return shown(number) or format_number(number, "number")

        if not len(numbers) % 2 and numbers[half - 1] != numbers[half]:
            median = ("Median", figure((numbers[half - 1] + numbers[half]) / 2))
        return [least, median, ("Mean", figure(total / len(numbers))), *tail, most, ("Sum", figure(total))]

    def page(self, window: Window) -> Props:
        cells = [[[{"t": self.facts[at][0], "s": "muted"}], self.facts[at][1]] for at in window.positions]
        cols: list[Props] = [{"head": ""}, {"head": "", "grow": 1}]
        return self.listed(window, f"Summary of {self.name}", cols, cells) | {"role": "summary"}

    def bindings(self, window: Window) -> list[Key]:
        return [
            Key("F", "counts", lambda: self.table.look_at("counts")),
            Key("c", "copy", lambda: self.copy(self.facts[window.cursor][1])),
            *self.leaving("I"),
        ]


LOOKS: dict[str, type[Look]] = {"counts": CountsView, "summary": SummaryView}


def _one_line(text: str) -> str:
    return shortened(text, _LONGEST_VALUE).replace("\n", " ⏎ ")
