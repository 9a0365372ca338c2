"""What Table, Data and Checklist share: columns, a sort and a filter."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from cuecard.card.view import Place
from cuecard.card.views.paged import FilteredView, Hints, Kept, Row, Window
from cuecard.card.views.query import Sheet
from cuecard.catalog.order import Cells
from cuecard.nodes import Props
from cuecard.nodes.text import Span

ALIGNING_ROWS = 5
"""The first rows, which decide how a column is aligned."""

# More than any screen shows, so a very wide file costs what a narrow one does.
_MOST_COLUMNS = 40
_BLANKS = (None, "", "-", "–", "—", "n/a", "N/A")


def heading(name: str, sample: Iterable[Any]) -> dict[str, Any]:
    cells = [cell for cell in sample if cell not in _BLANKS]
    return {"head": name, "align": "end"} if Cells(cells).are_quantities else {"head": name}


class SheetView(FilteredView):
    """`order` is the rows that pass the filter, as sorted, each by its position in the source."""

    def __init__(self, place: Place) -> None:
        super().__init__(place)
        self.count = 0
        self.cols: list[dict[str, Any]] = []
        self.order: Sequence[int] = ()
        self._order = Kept[Sequence[int]]()

    def sheet(self) -> Sheet:
        """Its first columns are `cols`. Asked for only once there is a sort or a filter."""
        raise NotImplementedError

    def row(self, position: int, columns: range) -> Row:
        raise NotImplementedError

    def arrange(self) -> int:
        query, sort = self.query, self.sort
        if query or sort:
            sheet = self.sheet()
            self.order = self._order.get(lambda: sheet.arranged(query, sort), sheet, query, sort)
        else:
            self.order = range(self.count)
        return len(self.order)

    @property
    def sort(self) -> tuple[int, bool] | None:
        sort = self.place.memory.get("sort")
        return (sort[0], sort[1]) if sort and sort[0] < len(self.cols) else None

    @property
    def column(self) -> int:
        return max(0, min(int(self.place.memory.get("column", 0)), len(self.cols) - 1))

    def columns(self) -> range:
        if len(self.cols) <= _MOST_COLUMNS or self.place.static:
            return range(len(self.cols))
        step = _MOST_COLUMNS // 2
        first = max(0, (self.column - step // 2) // step * step)
        return range(first, min(first + _MOST_COLUMNS, len(self.cols)))

    def page(self, window: Window) -> Props:
        columns, sort = self.columns(), self.sort
        rows = [self.row(position, columns) for position in window.positions]
        props = {
            "head": any(column["head"] for column in self.cols),
            "cols": self.cols[columns.start : columns.stop],
            "rows": rows,
            "cursor": rows[window.cursor - window.top]["id"] if rows else None,
            "column": self.column - columns.start if len(columns) > 1 else None,
            "focusable": self.count > 1 or bool(self.query),
            "sortable": True,
        }
        if sort and sort[0] in columns:
            props["sort"] = {"column": sort[0] - columns.start, "order": "desc" if sort[1] else "asc"}
        if self.query:
            props |= {"escapable": True, "empty": "Nothing matches the filter"}
        return props

    def position_of(self, id: str, window: Window) -> int | None:
        columns = self.columns()
        return next((at for at in window.positions if self.row(at, columns)["id"] == id), None)

    def prompt(self) -> Props:
        if len(self.cols) < 2:
            return super().prompt()
        numeric = next((column["head"] for column in reversed(self.cols) if "align" in column), None)
        example = f"{numeric}>10" if numeric else f"{self.cols[-1]['head']}=…"
        return super().prompt() | {"placeholder": f"Filter by any text, or as in {example}"}

    def hints(self, window: Window) -> Hints:
        across = [["←→", "column"]] if len(self.cols) > 1 else []
        return [*self.filter_hints(), ["s", "sort"], *across]

    def notes(self, window: Window) -> list[Span]:
        return self.filter_notes(len(self.order), self.count)

    def on_key(self, key: str, window: Window) -> None:
        if key in ("left", "h", "right", "l"):
            step = 1 if key in ("right", "l") else -1
            self.place.memory["column"] = max(0, min(self.column + step, len(self.cols) - 1))
        elif key == "s":
            self._sort_by(self.column)
        else:
            super().on_key(key, window)

    def on_click(self, type: str, value: Any, window: Window) -> None:
        if type == "sort" and isinstance(value, int | float) and 0 <= value < len(self.columns()):
            self._sort_by(self.columns()[int(value)])

    def _sort_by(self, column: int) -> None:
        """Upwards, then downwards, then as the rows came."""
        following = {(column, False): [column, True], (column, True): None}
        sort = following.get(self.sort or (-1, False), [column, False])
        self.place.memory.update(sort=sort, column=column, top=0, cursor=0)
