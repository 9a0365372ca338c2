"""Data: records as a table, folded by a field, with the current one's detail below."""

from __future__ import annotations

import json
from collections.abc import Sequence
from itertools import chain, islice
from operator import itemgetter
from typing import Any, NamedTuple

from cuecard.card.view import Place
from cuecard.card.views.details import Detail
from cuecard.card.views.nested import glimpse
from cuecard.card.views.paged import Hints, Kept, Row, Window, counted, shortened
from cuecard.card.views.query import Sheet, cell_text
from cuecard.card.views.sheets import heading
from cuecard.card.views.ticks import TickingView
from cuecard.catalog.selections import Records, keys_of, records_in
from cuecard.language.values import Opaque, is_number, to_data
from cuecard.nodes import Node, Props, node
from cuecard.nodes.formats import format_number

_LONGEST_CELL = 200
_LONGEST_STATIC_CELL = 5000
_ALIGNING_RECORDS = 30
_STATUS_FIELDS = frozenset({"status", "state", "level", "severity", "result", "outcome"})
_TONES = {
    **dict.fromkeys(("failed", "fail", "failure", "error", "fatal", "critical", "high"), "error"),
    **dict.fromkeys(("warning", "warn", "medium", "flaky", "timeout"), "warning"),
    **dict.fromkeys(("passed", "pass", "ok", "success", "done"), "success"),
    **dict.fromkeys(("skipped", "debug", "cancelled"), "muted"),
}


class Group(NamedTuple):
    name: str
    rows: list[int]


class RecordsView(TickingView):
    """`lines` is what the table lists: rows of the source by position, under their groups if any."""

    def __init__(self, place: Place) -> None:
        super().__init__(place)
        self.records: Records = []
        self.fields: list[str] = []
        self.lines: Sequence[int | Group] = ()
        self._records = Kept[Records | None]()
        self._layout = Kept[tuple[list[str], list[dict[str, Any]]]]()
        self._sheet = Kept[Sheet]()
        self._keys = Kept[list[str]]()
        self._groups = Kept[list[Group]]()
        self._lines = Kept[list[int | Group]]()
        self._detail = Kept[Detail]()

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

    def _all_fields(self) -> list[str]:
        return list(dict.fromkeys(chain.from_iterable(self.records)))

    def _lay_out(self) -> tuple[list[str], list[dict[str, Any]]]:
        sample = self.records[:_ALIGNING_RECORDS]
        fields = list(self.props.get("columns") or ()) or [
            field
            for field in self._all_fields()
            if field != self.props.get("detail") and not isinstance(sample[0].get(field), Opaque)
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
            names += [field for field in self._all_fields() if field not in names]
        return Sheet(len(records), names, lambda at: _values(records, names[at]), searched)

    def _grouped(self) -> list[Group]:
        groups: dict[str, list[int]] = {}
        field = self.props["group"]
        for row in self.order:
            groups.setdefault(cell_text(self.records[row].get(field)), []).append(row)
        return list(map(Group, groups, groups.values()))

    def keys(self) -> list[str]:
        return self._keys.get(lambda: keys_of(self.records), self.records, self.count)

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
            cells = [self._cell(self.records[line], self.fields[at]) for at in columns]
            row = {"id": f"row:{self.keys()[line] if named else line}", "cells": cells}
            if "group" in self.props:
                row["depth"] = 1
        if named:
            row["tick"] = self.tick_of(self.rows_at(position))
        return row

    def _cell(self, record: dict[str, Any], field: str) -> Any:
        value, kind = record.get(field), (self.props.get("formats") or {}).get(field)
        if kind and value is not None and is_number(value):
            return format_number(value, kind)
        is_nested = isinstance(value, list | dict)
        if self.place.static:
            # Nobody can zoom in on a drawing, so its cells are whole.
            text = json.dumps(to_data(value), ensure_ascii=False) if is_nested else cell_text(value)
            text = shortened(text.strip("\n"), _LONGEST_STATIC_CELL)
        elif "\n" in (text := glimpse(value) if is_nested else shortened(cell_text(value), _LONGEST_CELL)):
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

    def _detail_of(self, window: Window) -> Detail:
        record, field = self._current(window), self.props.get("detail")
        return self._detail.get(lambda: Detail(record, field), record, field)

    def room(self) -> int:
        room = super().room()
        if self.place.static:
            return room
        if self.is_zoomed:
            return 1
        return max(3, room // 2) if "detail" in self.props else room

    def _detail_room(self, window: Window) -> int:
        # Less its own heading and status line.
        return max(3, super().room() - len(window.positions) - 2)

    def below(self, window: Window) -> list[Node]:
        if not window.total or not ("detail" in self.props or self.is_zoomed):
            return []
        record = self._current(window)
        names = (cell_text(record.get(field)) for field in ("name", "id", *islice(self.fields, 1)))
        title = shortened(next(filter(None, names), ""), 100)
        top = self.place.memory["zoom"] if self.is_zoomed else None
        key = str(self.rows_at(window.cursor)[0])
        return [self._detail_of(window).draw(key, title, top, self._detail_room(window))]

    def page(self, window: Window) -> Props:
        props = {"empty": "No rows"} | super().page(window)
        if self.count:
            props["focusable"] = True
        return props | {"escapable": True} if self.is_zoomed else props

    # Keys

    def hints(self, window: Window) -> Hints:
        at = self._place_of(window)
        opening = [["o", f"open {shortened(at, 60)}"]] if at else []
        ticking = 2 if "name" in self.props else 0
        usual = super().hints(window)
        if self.is_zoomed:
            return [["z", "back"], ["↑↓", "scroll"], ["←→", "row"], *usual[: ticking // 2], *opening]
        on_group = window.total and isinstance(self.lines[window.cursor], Group)
        own = [["enter", "fold"]] if on_group else opening
        zooming = [["z", "zoom" if "detail" in self.props else "whole row"]]
        return usual[:ticking] + own + usual[ticking:-1] + zooming + usual[-1:]

    def notes(self, window: Window) -> list[dict[str, Any]]:
        notes = super().notes(window)
        if not notes and "group" in self.props and self.count:
            notes.append({"t": counted(self.count, "row")})
        return notes

    def on_key(self, key: str, window: Window) -> None:
        memory = self.place.memory
        line = self.lines[window.cursor] if window.total else None
        if key == "o":
            if at := self._place_of(window):
                self.open_file(at)
        elif self.is_zoomed and key not in ("space", "/"):
            self._zoomed_key(key, window)
        elif key == "enter" and isinstance(line, Group):
            self._fold({line.name})
        elif key == "f" and "group" in self.props and line is not None:
            self._fold({line.name for line in self.lines if isinstance(line, Group)})
            self.move(window.at(0))
        elif key in ("z", "enter") and line is not None:
            memory["zoom"] = 0
            self._step(0, window)
        else:
            if key == "/":
                memory.pop("zoom", None)
            super().on_key(key, window)

    def _zoomed_key(self, key: str, window: Window) -> None:
        if key in ("z", "enter", "escape"):
            del self.place.memory["zoom"]
        elif key in ("left", "h", "right", "l"):
            self.place.memory["zoom"] = 0
            self._step(1 if key in ("right", "l") else -1, window)
        else:
            room, detail = self._detail_room(window), self._detail_of(window)
            steps = {"down": 1, "j": 1, "up": -1, "k": -1, "pagedown": room, "pageup": -room}
            steps |= dict.fromkeys(("end", "G"), detail.height) | dict.fromkeys(("home", "g"), -detail.height)
            self._scroll_detail(steps.get(key, 0), window)

    def _scroll_detail(self, rows: int, window: Window) -> None:
        last = self._detail_of(window).height - self._detail_room(window)
        self.place.memory["zoom"] = max(0, min(self.place.memory["zoom"] + rows, last))

    def _step(self, step: int, window: Window) -> None:
        """To the nearest record that way, past the lines of groups. The page stays where it was."""
        ahead = range(window.cursor + step, -1 if step < 0 else window.total, step or 1)
        records = (at for at in ahead if not isinstance(self.lines[at], Group))
        self.place.memory["cursor"] = next(records, window.cursor)

    def on_scroll(self, key: str, rows: int, window: Window) -> None:
        if self.is_zoomed:
            self._scroll_detail(rows, window)
        elif key == "rows":
            super().on_scroll(key, rows, window)
        elif window.total:
            self.place.memory["zoom"] = 0

    def on_click(self, type: str, value: Any, window: Window) -> None:
        if type != "fold":
            super().on_click(type, value, window)
        elif isinstance(line := self.lines[window.cursor], Group):
            self._fold({line.name})

    def _fold(self, names: set[str]) -> None:
        folded = set(self.place.memory.get("folded") or ())
        self.place.memory["folded"] = sorted(folded - names if names <= folded else folded | names)


def _values(records: Records, field: str) -> list[Any]:
    try:
        return list(map(itemgetter(field), records))  # Twice as quick, if every record has the field.
    except KeyError:
        return [record.get(field) for record in records]


def _listed(groups: list[Group], folded: set[str]) -> list[int | Group]:
    lines: list[int | Group] = []
    for group in groups:
        lines.append(group)
        if group.name not in folded:
            lines += group.rows
    return lines


def _tone(field: str, text: str) -> str | None:
    return _TONES.get(text.lower()) if field.lower() in _STATUS_FIELDS else None
