"""What Table, Data and Checklist share: columns, a sort, a filter, and the looks at one column."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from cuecard.card.view import Place
from cuecard.card.views.paged import FilteredView, Kept, Key, Row, Window, counted
from cuecard.card.views.query import Sheet, cell_text
from cuecard.catalog.order import Cells
from cuecard.nodes import Event, Node, Props
from cuecard.nodes.text import Span
from cuecard.patterns import pattern

if TYPE_CHECKING:
    from cuecard.card.views.columns import Look

ALIGNING_ROWS = 5
"""The first rows, which decide how a column is aligned."""

LOOK = "look"
"""Where memory holds that of the look which is open, with its `kind`."""

# More than any screen shows, so a very wide file costs what a narrow one does.
_MOST_COLUMNS = 40
_BLANKS = (None, "", "-", "–", "—", "n/a", "N/A")
_PATH = pattern(r"[^\s/\\]*[^\W\d][^\s/\\]*(?:[/\\]|::).*|[/\\~.]\S*[/\\].*")


def heading(name: str, sample: Iterable[Any]) -> dict[str, Any]:
    cells = [cell for cell in sample if cell not in _BLANKS]
    if Cells(cells).are_quantities:
        return {"head": name, "align": "end"}
    paths = sum(bool(_PATH.fullmatch(cell[:80])) for cell in cells if type(cell) is str)
    return {"head": name, "keeps": "end"} if 2 * paths > len(cells) else {"head": name}


class SheetView(FilteredView):
    """Rows in columns. `order` is those that pass the filter, as sorted, by position in the source."""

    def __init__(self, place: Place) -> None:
        super().__init__(place)
        self.count = 0
        self.cols: list[dict[str, Any]] = []
        self.order: Sequence[int] = ()
        self._order = Kept[Sequence[int]]()
        self._looks: dict[str, Look] = {}

    # What a sheet defines

    def sheet(self) -> Sheet:
        """Its first columns are `cols`. Asked for only once there is a sort, a filter or a look."""
        raise NotImplementedError

    def row(self, position: int, columns: range) -> Row:
        raise NotImplementedError

    def values_at(self, position: int) -> list[Any] | None:
        """The whole value of each column, unless this line is no row."""
        return None

    def shown_number(self, value: Any) -> str | None:
        """The value in the current column's format, if it is a number and there is one."""
        return None

    @property
    def is_partial(self) -> bool:
        """Whether its file has more rows than it holds."""
        return False

    # Rows and columns

    def arrange(self) -> int:
        query, sort = self.query, self.sort
        if query or sort:
            sheet, hidden = self.sheet(), self.hidden
            self.order = self._order.get(
                lambda: sheet.arranged(query, sort, hidden), sheet, query, sort, hidden
            )
        else:
            self.order = range(self.count)
        return len(self.order)

    @property
    def sort(self) -> tuple[int, bool] | None:
        sort = self.place.memory.get("sort")
        return (sort[0], sort[1]) if sort and sort[0] < len(self.cols) else None

    @property
    def hidden(self) -> frozenset[int]:
        """Remembered by name, so that it holds when a file gains a column. Never all of them."""
        names = self.place.memory.get("hidden")
        hidden = (
            frozenset(at for at, name in enumerate(self.names()) if name in names) if names else frozenset()
        )
        return hidden if len(hidden) < len(self.cols) else frozenset()

    def names(self) -> list[str]:
        """What a filter calls each column."""
        names: dict[str, None] = {}
        for at, col in enumerate(self.cols, 1):
            names[col["head"] if col["head"] and col["head"] not in names else f"column{at}"] = None
        return list(names)

    @property
    def shown(self) -> Sequence[int]:
        hidden = self.hidden
        return [at for at in range(len(self.cols)) if at not in hidden] if hidden else range(len(self.cols))

    @property
    def column(self) -> int:
        wanted, shown = self.place.memory.get("column", 0), self.shown
        return next((at for at in shown if at >= wanted), shown[-1]) if shown else 0

    def columns(self, whole: bool = False) -> Sequence[int]:
        """Those that a page holds."""
        shown, step = self.shown, _MOST_COLUMNS // 2
        if whole or len(shown) <= _MOST_COLUMNS or self.place.static:
            return shown
        first = max(0, (shown.index(self.column) - step // 2) // step * step)
        return shown[first : first + _MOST_COLUMNS]

    def page(self, window: Window) -> Props:
        columns, sort, shown = self.columns(window.scrolling), self.sort, self.shown
        span = range(columns[0], columns[-1] + 1) if columns else range(0)
        rows = [self.row(position, span) for position in window.positions]
        cols = self.cols[: span.stop]
        if len(columns) < span.stop:
            cols = [self.cols[at] | {"at": at} for at in columns]
        if len(columns) < len(span):
            rows = [_with_only(row, [at - span.start for at in columns]) for row in rows]
        props = {
            "head": any(column["head"] for column in self.cols),
            "cols": cols,
            "rows": rows,
            "cursor": rows[window.cursor - window.top]["id"] if window.cursor in window.positions else None,
            "column": columns.index(self.column) if len(columns) > 1 else None,
            "focusable": self.count > 1 or bool(self.query),
            "sortable": True,
        }
        if len(shown) > _MOST_COLUMNS and not self.place.static:
            before = shown.index(columns[0])
            props["beside"] = [before, len(shown) - len(columns) - before]
        if sort and sort[0] in columns:
            props["sort"] = {"column": columns.index(sort[0]), "order": "desc" if sort[1] else "asc"}
        if self.query:
            props |= {"escapable": True, "empty": "Nothing matches the filter"}
        return props

    def position_of(self, id: str, window: Window) -> int | None:
        first = range(min(1, len(self.cols)))
        return next((at for at in self.in_view(window) if self.row(at, first)["id"] == id), None)

    def prompt(self) -> Props:
        if len(self.cols) < 2:
            return super().prompt()
        numeric = next((column["head"] for column in reversed(self.cols) if "align" in column), None)
        example = f"{numeric}>10" if numeric else f"{self.cols[-1]['head']}=…"
        return super().prompt() | {"placeholder": f"Filter by any text, or as in {example}"}

    def notes(self, window: Window) -> list[Span]:
        notes, hidden = self.filter_notes(len(self.order), self.count), self.hidden
        if self.query or self.sort:
            sheet = self.sheet()
            for at in sheet.guesses(self.query, self.sort):
                notes.append({"t": f"{sheet.names[at]} taken as {sheet.column(at).guess}", "s": "warning"})
        return [*notes, {"t": f"{counted(len(hidden), 'column')} hidden"}] if hidden else notes

    # Keys

    def bindings(self, window: Window) -> list[Key]:
        keys = [*self.filter_keys(), Key("s", "sort", lambda: self._sort_by(self.column))]
        values = self.values_at(window.cursor) if window.total else None
        if any(col["head"] for col in self.cols):
            keys += [Key("F", "counts", lambda: self.look_at("counts")), *self.own_keys(window)]
            keys.append(Key("I", "summary", lambda: self.look_at("summary")))
        if values is not None and self.cols:
            keys += [
                Key("c", "copy cell", lambda: self.copy(cell_text(values[self.column]))),
                Key("C", "copy row", lambda: self.copy("\t".join(_field(values[at]) for at in self.shown))),
            ]
        if len(self.shown) > 1:
            keys.append(Key("-", "hide column", self._hide))
        if self.hidden:
            keys.insert(0, Key("+", "show all columns", lambda: self.place.memory.pop("hidden")))
        return keys

    def own_keys(self, window: Window) -> list[Key]:
        """Those that come before the rarer ones of any sheet."""
        return []

    def hints(self, window: Window) -> list[list[str]]:
        return [["←→", "column"]] if len(self.shown) > 1 else []

    def on_key(self, key: str, window: Window) -> None:
        if key in ("left", "h", "right", "l"):
            self.step_column(1 if key in ("right", "l") else -1)
        else:
            super().on_key(key, window)

    def on_click(self, type: str, value: Any, window: Window) -> None:
        if type in ("sort", "column") and isinstance(value, int | float) and value in range(len(self.cols)):
            self.place.memory["column"] = int(value)
            if type == "sort":
                self._sort_by(int(value))

    def step_column(self, step: int) -> None:
        if shown := self.shown:
            self.place.memory["column"] = shown[max(0, min(shown.index(self.column) + step, len(shown) - 1))]

    def _hide(self) -> None:
        names = self.names()
        self.place.memory["hidden"] = [names[at] for at in sorted({*self.hidden, self.column})]

    def _sort_by(self, column: int) -> None:
        """Upwards, then downwards, then as the rows came."""
        following = {(column, False): [column, True], (column, True): None}
        sort = following.get(self.sort or (-1, False), [column, False])
        self.place.memory.update(sort=sort, column=column, top=0, cursor=0)

    # Looks at the current column

    def look_at(self, kind: str | None) -> None:
        self.place.memory.pop(LOOK, None)
        if kind:
            self.place.memory[LOOK] = {"kind": kind}

    def narrow(self, term: str) -> None:
        """Back to the rows, with one more term in the filter."""
        self.look_at(None)
        self.on_prompt(f"{self.query} {term}".strip(), self.window())

    def _look(self, source: Node) -> Look | None:
        if LOOK not in self.place.memory:
            return None
        from cuecard.card.views.columns import LOOKS

        self.props, kind = source.props, self.place.memory[LOOK]["kind"]
        self.prepare()
        if kind not in self._looks:
            self._looks[kind] = LOOKS[kind](self)
        return self._looks[kind] if self.cols else None

    def draw(self, source: Node) -> Node:
        look = self._look(source)
        return look.draw(source) if look else super().draw(source)

    def rows(self, source: Node, key: str, start: int, count: int) -> Props | None:
        look = self._look(source)
        return (look.rows if look else super().rows)(source, key, start, count)

    def handle(self, source: Node, key: str, event: Event) -> None:
        look = self._look(source)
        (look.handle if look else super().handle)(source, key, event)


def _with_only(row: Row, columns: list[int]) -> Row:
    cells = row["cells"]
    return row if "fold" in row else row | {"cells": [cells[at] for at in columns]}


def _field(value: Any) -> str:
    """As a spreadsheet takes it from the clipboard."""
    text = cell_text(value)
    return '"{}"'.format(text.replace('"', '""')) if re.search('[\t\n]|^"', text) else text
