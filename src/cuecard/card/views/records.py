"""Data: records as a table, folded by a field, with the current one's detail below."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice
from typing import Any, NamedTuple

from cuecard.card.view import Place
from cuecard.card.views.details import Detail, Pane, unzoom, whole_record, zoom
from cuecard.card.views.nested import glimpse
from cuecard.card.views.paged import Hints, Kept, Key, Row, Window, counted, shortened
from cuecard.card.views.query import Sheet, cell_text
from cuecard.card.views.sheets import LOOK, heading
from cuecard.card.views.ticks import RecordTicksView
from cuecard.catalog.selections import Records, records_in
from cuecard.language.values import Opaque, is_number, to_json
from cuecard.lines import ColouredRecord
from cuecard.nodes import Node, Props, node
from cuecard.nodes.formats import digits_apart, format_number, with_decimals
from cuecard.table import Table, column_of, fields_of, text_of

_LONGEST_CELL = 200
_LONGEST_STATIC_CELL = 5000
_MOST_COMPARED = 50
"""A table of up to this many records is read by comparing them, so its formats keep them apart."""
_FEWEST_LINES = 4
_ALIGNING_RECORDS = 30
_STATUS_FIELDS = frozenset({"status", "state", "level", "severity", "result", "outcome"})
_TONES = {
    **dict.fromkeys(("failed", "fail", "failure", "error", "fatal", "critical", "high"), "error"),
    **dict.fromkeys(("warning", "warn", "medium", "flaky", "timeout"), "warning"),
    **dict.fromkeys(("passed", "pass", "ok", "success", "done"), "success"),
    **dict.fromkeys(("skipped", "debug", "cancelled"), "muted"),
}


class Group(NamedTuple):
    """The rows that have one value of the grouping field."""

    name: str
    rows: list[int]


class RecordsView(RecordTicksView):
    """Data, as a table.

    `lines` is what the table lists: rows of the source by position, under their groups if any.
    """

    def __init__(self, place: Place) -> None:
        super().__init__(place)
        self.records: Records = []
        self.fields: list[str] = []
        self.lines: Sequence[int | Group] = ()
        self._records = Kept[Records | None]()
        self._layout = Kept[tuple[list[str], list[dict[str, Any]]]]()
        self._sheet = Kept[Sheet]()
        self._groups = Kept[list[Group]]()
        self._lines = Kept[list[int | Group]]()
        self._detail = Kept[Detail]()
        self._digits = Kept[dict[str, tuple[int, int]]]()

    # The rows

    def draw(self, source: Node) -> Node:
        rows = source.props.get("rows")
        records = self._records.get(lambda: records_in(rows), rows)
        if records is None:
            return node("col", [node("nested", value=rows)])
        self.records = records
        return super().draw(source)

    def prepare(self) -> int:
        props, self.count = self.props, len(self.records)
        shown_by = (props.get("columns"), props.get("detail"))
        self.fields, self.cols = self._layout.get(self._lay_out, self.records, self.count, *shown_by)
        self.arrange()
        self.lines = self.order
        if "group" in props:
            groups = self._groups.get(self._grouped, self.records, self.order, props["group"])
            folded = self.place.memory.get("folded")
            self.lines = self._lines.get(lambda: _listed(groups, set(folded or ())), groups, folded)
        return len(self.lines)

    def _lay_out(self) -> tuple[list[str], list[dict[str, Any]]]:
        sample = self.records[:_ALIGNING_RECORDS]
        fields = list(self.props.get("columns") or ()) or [
            field
            for field in fields_of(self.records)
            if field != self.props.get("detail") and not (sample and isinstance(sample[0].get(field), Opaque))
        ]
        return fields, [heading(field, (record.get(field) for record in sample)) for field in fields]

    def sheet(self) -> Sheet:
        return self._sheet.get(self._make_sheet, self.fields, self.props.get("group"))

    def _make_sheet(self) -> Sheet:
        records = self.records
        names = self.fields + [
            name for name in (self.props.get("group"),) if name and name not in self.fields
        ]
        searched = range(len(names))
        if self.props.get("columns") or "detail" in self.props:
            names += [field for field in fields_of(self.records) if field not in names]
        return Sheet(
            len(records),
            names,
            lambda at: column_of(records, names[at]),
            searched,
            lambda at: text_of(records, names[at]),
        )

    def _grouped(self) -> list[Group]:
        groups: dict[str, list[int]] = {}
        sheet = self.sheet()
        names = sheet.column(sheet.names.index(self.props["group"])).written
        for row in self.order:
            groups.setdefault(names[row], []).append(row)
        return list(map(Group, groups, groups.values()))

    def rows_at(self, position: int) -> Sequence[int]:
        line = self.lines[position]
        return line.rows if isinstance(line, Group) else (line,)

    def row(self, position: int, columns: range) -> Row:
        line, named = self.lines[position], "name" in self.props
        row: Row
        if isinstance(line, Group):
            name = shortened(line.name, _LONGEST_CELL) or f"No {self.props['group']}"
            style = f"strong {_tone(self.props['group'], line.name) or ''}".strip()
            label = [{"t": name, "s": style}, {"t": f"  {len(line.rows):,}", "s": "muted"}]
            is_open = position + 1 < len(self.lines) and not isinstance(self.lines[position + 1], Group)
            row = {"id": f"group:{line.name}", "cells": [label], "fold": "open" if is_open else "closed"}
        else:
            cells = [self._cell(self.records[line], at) for at in columns]
            row = {"id": self.row_id(line, self.records[line]), "cells": cells}
            if "group" in self.props:
                row["depth"] = 1
        if named:
            row["tick"] = self.tick_of(self.rows_at(position))
        return row

    def values_at(self, position: int) -> list[Any] | None:
        line = self.lines[position]
        return None if isinstance(line, Group) else [self.records[line].get(field) for field in self.fields]

    @property
    def is_partial(self) -> bool:
        return isinstance(self.records, Table) and self.records.partial

    def shown_number(self, value: Any) -> str | None:
        return self._formatted(value, self.fields[self.column])

    def _formatted(self, value: Any, field: str) -> str | None:
        formats = self.props.get("formats") or {}
        if not (formats.get(field) and is_number(value)):
            return None
        extra, places = self._digits.get(
            lambda: {name: self._digits_of(name, kind) for name, kind in formats.items()},
            self.records,
            formats,
        )[field]
        return with_decimals(format_number(value, formats[field], extra), places)

    def _digits_of(self, field: str, kind: str) -> tuple[int, int]:
        """The extra digits that tell a short column's values apart, and the decimals that line them up."""
        first = (self.records[at].get(field) for at in range(min(len(self.records), _MOST_COMPARED)))
        numbers: list[Any] = [*filter(is_number, first)]
        extra = digits_apart(numbers, kind) if len(self.records) <= _MOST_COMPARED else 0
        texts = (format_number(number, kind, extra) for number in numbers if kind == "number")
        return extra, min(max((len(text.partition(".")[2]) for text in texts), default=0), 2 + extra)

    def _cell(self, record: dict[str, Any], column: int) -> Any:
        field = self.fields[column]
        value = record.get(field)
        if formatted := self._formatted(value, field):
            return formatted
        is_nested = isinstance(value, list | dict)
        if self.place.static:
            # Nobody can zoom in on a drawing, so its cells are whole.
            text = to_json(value) if is_nested else cell_text(value)
            text = shortened(text.strip("\n"), _LONGEST_STATIC_CELL)
        else:
            text = glimpse(value) if is_nested else cell_text(value)
            if len(text) > _LONGEST_CELL and "keeps" in self.cols[column]:
                text = "…" + text[1 - _LONGEST_CELL :]
            if "\n" in (text := shortened(text, _LONGEST_CELL)):
                text = text.strip().partition("\n")[0] + " …"
        return [{"t": text, "s": tone}] if (tone := _tone(field, text)) else text

    # The current record. On a group's line, that is the group's first.

    def _current(self, window: Window) -> dict[str, Any]:
        return self.records[self.rows_at(window.cursor)[0]] if window.total else {}

    def _place_of(self, window: Window) -> str | None:
        at = self._current(window).get("at")
        return at if at and isinstance(at, str) else None

    @property
    def is_zoomed(self) -> bool:
        return "zoom" in self.place.memory and bool(self.lines)

    def _pane(self, window: Window) -> Pane:
        is_whole = self.place.memory.get("zoom_lines", {}).get("whole")
        record, field = self._current(window), None if is_whole else self.props.get("detail")
        key = str(self.rows_at(window.cursor)[0]) + "*" * (field is None)
        detail = self._detail.get(lambda: self._detail_of(record, field, key), record, field, key)
        # Less its heading.
        return Pane(
            self,
            detail,
            max(2 if self.is_zoomed else _FEWEST_LINES, super().room() - len(window.positions) - 1),
        )

    def _detail_of(self, record: dict[str, Any], field: str | None, key: str) -> Detail:
        names = (cell_text(record.get(name)) for name in ("name", "id", *islice(self.fields, 1)))
        title = next(filter(None, names), "")
        if field is None:
            return Detail(key, title, whole_record(record))
        coloured = record.written if isinstance(record, ColouredRecord) else {}
        return Detail(key, title, coloured.get(field, record.get(field)))

    def room(self) -> int:
        room = super().room()
        if self.place.static:
            return room
        if self.is_zoomed:
            return 1
        return max(3, 2 * room // 5) if "detail" in self.props else room

    def below(self, window: Window) -> list[Node]:
        return (
            [self._pane(window).draw()] if window.total and ("detail" in self.props or self.is_zoomed) else []
        )

    def page(self, window: Window) -> Props:
        props = {"empty": "No rows"} | super().page(window)
        if self.count:
            props["focusable"] = True
        if "detail" in self.props and not self.place.static:
            props["detailed"] = True
        if self.is_zoomed and not self.place.static:
            props |= {"escapable": True, "head": False, "terse": True}
        return props

    def rows(self, source: Node, key: str, start: int, count: int) -> Props | None:
        if LOOK not in self.place.memory:
            if key == "lines" and (window := self.window()).total:
                return self._pane(window).rows(start, count)
            if self.is_zoomed:
                return None
        return super().rows(source, key, start, count)

    def notes(self, window: Window) -> list[dict[str, Any]]:
        notes = super().notes(window)
        if not notes and "group" in self.props and self.count:
            notes.append({"t": counted(self.count, "row")})
        return notes

    # Keys

    def bindings(self, window: Window) -> list[Key]:
        usual, at = super().bindings(window), self._place_of(window)
        ticking = [key for key in usual if key.names in ("space", "a")]
        own = [Key("o", f"open {shortened(at, 60)}", lambda: self.open_file(at))] if at else []
        if self.is_zoomed:
            back, *more = self._pane(window).bindings()
            steps = [
                Key("→ right l", "next row", lambda: self._step(1, window)),
                Key("← left h", "previous row", lambda: self._step(-1, window)),
            ]
            return [back, *ticking[:1], *steps, *own, *more, *(key for key in usual if key.names == "/")]
        if window.total and "detail" in self.props:
            own.insert(
                0,
                Key("z enter", "zoom", lambda: self._zoom(window)),
            )
        if window.total and isinstance(line := self.lines[window.cursor], Group):
            own.insert(0, Key("enter", "fold", lambda: self._fold({line.name})))
        return ticking + own + [key for key in usual if key not in ticking]

    def own_keys(self, window: Window) -> list[Key]:
        if not window.total:
            return []
        names = "Z" if "detail" in self.props else "z enter Z"
        keys = [Key(names, "whole row", lambda: self._zoom(window, whole=True))]
        return (
            [*keys, Key("f", "fold all", lambda: self._fold_all(window))] if "group" in self.props else keys
        )

    def hints(self, window: Window) -> Hints:
        return [["↑↓", "scroll"]] if self.is_zoomed else super().hints(window)

    def open_prompt(self, about: Any = True) -> None:
        unzoom(self.place.memory)
        super().open_prompt(about)

    def on_key(self, key: str, window: Window) -> None:
        if self.is_zoomed:
            self._pane(window).on_key(key)
        else:
            super().on_key(key, window)

    def _zoom(self, window: Window, whole: bool = False) -> None:
        zoom(self.place.memory, whole=whole)
        self._step(0, window)

    def _step(self, step: int, window: Window) -> None:
        """To the nearest record that way, past the lines of groups. The page stays where it was."""
        ahead = range(window.cursor + step, -1 if step < 0 else window.total, step or 1)
        records = (at for at in ahead if not isinstance(self.lines[at], Group))
        self.place.memory["cursor"] = next(records, window.cursor)

    def on_scroll(self, key: str, rows: int, window: Window) -> None:
        if key != "rows":
            if window.total:
                self._pane(window).scroll(rows)
        elif self.is_zoomed:
            # Past a group's line at either end, to its nearest record.
            target = window.at(window.cursor + rows - (1 if rows > 0 else -1))
            self._step(1 if rows > 0 else -1, target)
            self._step(0, self.window())
        else:
            super().on_scroll(key, rows, window)

    def on_click(self, type: str, value: Any, window: Window) -> None:
        if type != "fold":
            super().on_click(type, value, window)
        elif isinstance(line := self.lines[window.cursor], Group):
            self._fold({line.name})

    def _fold_all(self, window: Window) -> None:
        self._fold({line.name for line in self.lines if isinstance(line, Group)})
        self.move(window.at(0))

    def _fold(self, names: set[str]) -> None:
        folded = set(self.place.memory.get("folded") or ())
        self.place.memory["folded"] = sorted(folded - names if names <= folded else folded | names)


def _listed(groups: list[Group], folded: set[str]) -> list[int | Group]:
    lines: list[int | Group] = []
    for group in groups:
        lines.append(group)
        if group.name not in folded:
            lines += group.rows
    return lines


def _tone(field: str, text: str) -> str | None:
    return _TONES.get(text.lower()) if field.lower() in _STATUS_FIELDS else None
