"""Ticks on records. A record is known by being the same object, else by its content, else by its `id`."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain, compress, count, filterfalse
from typing import Any, Self

from cuecard.catalog.marks import Marks
from cuecard.catalog.selections import Records, as_ticks, keys_of, records_in, verify_known
from cuecard.language.origins import Origins
from cuecard.language.values import SCALARS, Opaque, to_text
from cuecard.spelled import Spelled
from cuecard.table import column_of, fields_of

Record = dict[str, Any]

# Up to this many ticks are saved with their records, and more by position, with a checksum of their list.
_FEW = 200
_PLAIN = SCALARS | {Spelled}


class Listed:
    """A list of records, and the ways to look one up, each made on first use."""

    def __init__(self, records: Records) -> None:
        self.records = records
        self._within: dict[Listed, Sequence[int] | None] = {}

    def pick(self, rows: Sequence[int]) -> Records:
        # A table that is stored by columns makes many records faster all at once.
        return [*map((self.records if len(rows) <= _FEW else [*self.records]).__getitem__, rows)]

    def within(self, source: Listed) -> Sequence[int] | None:
        """The position in `source` of each record, if it has them all."""
        if source is self:
            return range(len(self.records))
        if source not in self._within:
            found: list[Any] = [*map(source.positions.get, map(id, self.records))]
            self._within[source] = None if None in found else found
        return self._within[source]

    def moves_to(self, other: Listed) -> list[int | None] | None:
        """Where each record stands in `other`, found a column at a time. Not if any two are equal."""
        fields = fields_of(self.records)
        if fields != fields_of(other.records):
            return None
        pairs = [(column_of(self.records, field), column_of(other.records, field)) for field in fields]
        for at, pair in enumerate(pairs):
            if not {str, int, float, type(None)}.issuperset(map(type, chain(*pair))):
                pairs[at] = [*map(_cell_text, pair[0])], [*map(_cell_text, pair[1])]
        old, new = (zip(*columns, strict=True) for columns in zip(*pairs, strict=True))
        rows = dict(zip(new, count()))
        moves = [*map(rows.get, old)]
        is_clear = len(rows) == len(other.records) and len({*moves, None}) - 1 == len(moves) - moves.count(
            None
        )
        return moves if is_clear else None

    @cached_property
    def positions(self) -> dict[int, int]:
        return dict(zip(map(id, self.records), count()))

    @cached_property
    def checksum(self) -> int:
        from orjson import dumps

        columns = [column_of(self.records, field) for field in fields_of(self.records)]
        try:
            return zlib.crc32(dumps(columns, default=to_text))
        except TypeError:
            return zlib.crc32(ascii(to_text(columns)).encode())

    def alike(self, key: Callable[[Record], Hashable], wanted: Records) -> dict[Hashable, Records]:
        """The records by key; at least those that share one with a `wanted` record."""
        records, field = self.records, "id" if key is _id else next(iter(wanted[0]), "")
        if len(wanted) <= _FEW:
            with suppress(TypeError):
                cells = {record.get(field) for record in wanted}
                cells.update([*map(to_text, cells)])
                if key is _id:
                    cells.update([int(cell) for cell in cells if type(cell) is str and cell.isdecimal()])
                rows = compress(count(), map(cells.__contains__, column_of(records, field)))
                records = [*map(records.__getitem__, rows)]
        found: dict[Hashable, Records] = {}
        for name, record in zip(map(key, records), records, strict=True):
            found.setdefault(name, []).append(record)
        return found


def name_of(record: Record) -> str:
    return to_text(record.get("id", next(iter(record.values()), None)))


def _content(record: Record) -> Hashable:
    cells = record.values()
    return (*record, *map(str if _PLAIN.issuperset(map(type, cells)) else _cell_text, cells))


def _cell_text(cell: Any) -> str:
    return str(cell) if type(cell) in _PLAIN else to_text(cell)


def _id(record: Record) -> Hashable:
    return None if record.get("id") is None else to_text(record["id"])


class Ticks(Marks):
    """The ticked records of one table.

    `rows` are the positions of the ticked records that are shown. `lost` counts outdated ticks that are
    not in `outdated`, and so cannot come back with their records.
    """

    kind = "ticks"
    table = Listed([])
    sources: Sequence[Listed] = ()
    rows: frozenset[int] = frozenset()
    hidden: Sequence[Record] = ()
    outdated: Sequence[Record] = ()
    lost = 0
    _recalled: dict[str, Any] | None = None
    _home: tuple[Listed, list[int]] | None = None

    def replace(self, **changes: Any) -> Self:
        return super().replace(_home=None, **changes)

    @classmethod
    def of(cls, value: Any, data: Any, origins: Origins | None) -> Ticks:
        """From ticks, or from `true`, ids, positions or records. Raises `ValueError` for anything else."""
        if isinstance(value, Ticks):
            return value.follow(data, origins)
        ticks = cls().follow(data, origins)
        records = ticks.table.records
        if value is True:
            return ticks.replace(rows=frozenset(range(len(records))))
        if isinstance(value, Marks):
            raise ValueError("takes true, or a list of what to tick")
        items = value if isinstance(value, list | tuple) else [value]
        given = [item for item in items if isinstance(item, dict)]
        keys = as_ticks([item for item in items if not isinstance(item, dict | bool)], [])
        if isinstance(keys, list) and keys:
            rows = dict(zip(keys_of(records), count()))
            given += [records[rows[key]] if key in rows else {"id": key} for key in keys]
        if given:
            ticks = ticks.replace()
            ticks._place(_Search(given, [ticks.table], ticks._tables), is_hidden=lambda record: False)
        return ticks

    def verify(self, value: Any) -> None:
        for record in Ticks.of(value, self.data, self.origins).outdated:
            verify_known(
                [to_text(record.get("id"))], keys_of(self.table.records), "record with the id or position"
            )

    def toggled(self, rows: Sequence[int]) -> Ticks:
        ticked = self.rows
        return self.replace(rows=ticked.difference(rows) if ticked.issuperset(rows) else ticked.union(rows))

    def value(self) -> Records:
        if self.hidden and (at_home := self._at_home()):
            return at_home[0].pick(at_home[1])
        return [*self.table.pick(sorted(self.rows)), *self.hidden]

    def hidden_ticks(self) -> Iterator[str]:
        return map(name_of, self.hidden)

    def outdated_ticks(self) -> Iterator[str]:
        return map(name_of, self.outdated)

    def sent_in(self, message: str) -> Self:
        return self.replace(outdated=(), lost=0) if self.outdated or self.lost else self

    @property
    def _tables(self) -> list[Listed]:
        return [*dict.fromkeys((self.table, *self.sources))]

    def _at_home(self) -> tuple[Listed, list[int]] | None:
        """The first list that has all the ticked records, shown and hidden, and their positions in it."""
        for table in (*self.sources, self.table) if self._home is None else ():
            within = self.table.within(table)
            hidden: list[Any] = [*map(table.positions.get, map(id, self.hidden))] if self.hidden else []
            if within is not None and None not in hidden:
                self._home = table, sorted([*map(within.__getitem__, self.rows), *hidden])
                break
        return self._home

    # Following

    def _arrive(self, before: Self) -> None:
        is_same_data = self.origins is not None and self.origins.are(before.origins)
        if not is_same_data:
            lists = sorted(self.origins.lists(), key=len, reverse=True) if self.origins else ()
            self.sources = [Listed(records) for records in map(records_in, lists) if records]
        known = (table for table in self.sources if table.records is self.data)
        self.table = next(known, None) or Listed(records_in(self.data) or [])
        if before._recalled is not None:
            return self._resume(before._recalled)
        old = before.table.records
        is_many = len(before.rows) + len(before.hidden) > _FEW
        if not (before.rows or before.hidden or before.outdated):
            return None
        if not (before.hidden or before.outdated) and self._keeps_positions(old, is_same_data):
            return None
        if is_many and not before.outdated and self._move_many(before, is_same_data):
            return None
        ticked = [*before.table.pick(sorted(before.rows)), *before.hidden]
        was_hidden = set(map(id, before.hidden))
        is_unchanged = bool(was_hidden and self.sources) and _lists(self.sources) == _lists(before.sources)
        return self._place(
            _Search(ticked, [*before.sources, before.table], self._tables),
            lambda record: is_same_data or (is_unchanged and id(record) in was_hidden),
        )

    def _move_many(self, before: Self, is_same_data: bool) -> bool:
        """By positions in their source, which is many times quicker. Returns whether that could be done."""
        if (at_home := before._at_home()) is None:
            return False
        old, rows = at_home
        homes = [old] if is_same_data else [*self.sources, self.table]
        home = next((each for each in homes if self.table.within(each) is not None), None)
        if home is None:
            return False
        if home is not old:
            moves = old.moves_to(home) if old.records and home.records else None
            if moves is None:
                return False
            search = _Search(old.pick([row for row in rows if moves[row] is None]), [old], [home])
            rows = [row for row in map(moves.__getitem__, rows) if row is not None]
            search.match(_id)
            rows = sorted(
                {*rows, *(home.positions[id(each)] for each in search.found if id(each) in home.positions)}
            )
            self.outdated = search.missing[:_FEW]
            self.lost += search.doubtful + len(search.missing[_FEW:])
        ticked, within = frozenset(rows), self.table.within(home) or ()
        if home is self.table:
            self.rows, self.hidden = ticked, ()
        else:
            self.rows = frozenset(compress(count(), map(ticked.__contains__, within)))
            self.hidden = home.pick([*filterfalse(set(within).__contains__, rows)])
        self._home = home, rows
        return True

    def _keeps_positions(self, old: Records, is_same_data: bool) -> bool:
        """Rows were only added at the end, or a formula has worked out every row of its source anew."""
        new = self.table.records
        if not is_same_data:
            fields = fields_of(old)
            is_kept = (column_of(new, field)[: len(old)] == column_of(old, field) for field in fields)
            return len(new) >= len(old) and fields == fields_of(new) and all(is_kept)
        is_whole = len(new) == len(old) and all(len(each.records) <= len(new) for each in self.sources)
        if not is_whole or any(id(new[0]) in each.positions for each in self.sources):
            return False
        field = next(iter(old[0]), "")
        labels = [to_text(record.get(field)) for record in old]
        return len(set(labels)) == len(old) and labels == [to_text(record.get(field)) for record in new]

    def _place(self, search: _Search, is_hidden: Callable[[Record], bool]) -> None:
        """`is_hidden` judges the records that are nowhere to be found, as when a formula made them."""
        search.run()
        outdated = [*self.outdated, *(record for record in search.missing if not is_hidden(record))]
        if self.outdated:
            again = _Search([*self.outdated], [], self._tables)
            again.match(_content)
            search.found += again.found
            outdated[: len(self.outdated)] = again.missing
        found = dict(zip(map(id, search.found), search.found, strict=True))
        shown = [*compress(count(), map(found.__contains__, map(id, self.table.records)))] if found else []
        for row in shown:
            found.pop(id(self.table.records[row]), None)
        self.rows = frozenset(shown)
        self.hidden = [*found.values(), *filter(is_hidden, search.missing)]
        self.outdated, self.lost = outdated[:_FEW], self.lost + search.doubtful + len(outdated[_FEW:])

    # Saving

    def _save(self) -> dict[str, Any]:
        if self._recalled is not None:
            return self._recalled
        saved: dict[str, Any] = {"outdated": [*map(_packed, self.outdated)], "lost": self.lost}
        table, rows, hidden = self.table, sorted(self.rows), self.hidden
        if len(rows) + len(hidden) <= _FEW:
            saved["shown"] = {str(row): _packed(table.records[row]) for row in rows}
        else:
            if at_home := self._at_home():
                (table, rows), hidden = at_home, ()
            saved |= {"rows": rows, "checksum": table.checksum}
        return saved | {"hidden": [*map(_packed, hidden)]}

    @classmethod
    def _recall(cls, saved: dict[str, Any]) -> Self:
        return cls().replace(_recalled=saved)

    def _resume(self, saved: dict[str, Any]) -> None:
        self._recalled, self.lost = None, saved["lost"]
        self.outdated = [*map(_unpacked, saved["outdated"])]
        records, hidden = self.table.records, [*map(_unpacked, saved["hidden"])]
        ticked, rows = [*hidden], []
        for row, packed in saved.get("shown", {}).items():
            record, there = _unpacked(packed), records[int(row) : int(row) + 1]
            if there and _content(there[0]) == _content(record):
                rows.append(int(row))
            else:
                ticked.append(record)
        if saved.get("rows"):
            same = (each for each in (self.table, *self.sources) if each.checksum == saved["checksum"])
            if (table := next(same, None)) is self.table:
                rows = saved["rows"]
            elif table:
                ticked += table.pick(saved["rows"])
            else:
                self.lost += len(saved["rows"])
        self.rows, was_hidden = frozenset(rows), set(map(id, hidden))
        if ticked:
            ticked += map(records.__getitem__, rows)
            self._place(_Search(ticked, [], self._tables), lambda record: id(record) in was_hidden)


class _Search:
    """Looks for records of the tables `before` in those of `now`, of which the first is shown."""

    def __init__(self, missing: Records, before: list[Listed], now: list[Listed]) -> None:
        self.missing = missing
        self.found: Records = []
        self.doubtful = 0
        self._before = [*dict.fromkeys(before)]
        self._shown, self._now = now[0], now

    def run(self) -> None:
        # A source's index is kept from one change of a formula to the next.
        for table in reversed(self._now):
            if self.missing:
                self.found += [record for record in self.missing if id(record) in table.positions]
                self.missing = [record for record in self.missing if id(record) not in table.positions]
        self.match(_content)
        if any(record.get("id") is not None for record in self.missing):
            self.match(_id)

    def match(self, key: Callable[[Record], Hashable]) -> None:
        if not self.missing:
            return
        groups = Listed(self.missing).alike(key, self.missing)
        self.missing, wanted = groups.pop(None, []), self.missing
        before = [table.alike(key, wanted) for table in self._before]
        taken = set(map(id, self.found))
        for table in self._now:
            now = table.alike(key, wanted) if groups else {}
            for name in [*filter(now.__contains__, groups)]:
                ticked, heirs = groups[name], now[name]
                twins = max([ticked, *(each.get(name, ()) for each in before)], key=len)
                if key is _id and (len(twins) > 1 or len(heirs) > 1 or id(heirs[0]) in taken):
                    continue
                del groups[name]
                # A formula may have made the record out of the one that has its id.
                is_made = key is _id and table is not self._shown and not _is_like(ticked[0], heirs[0])
                self.found += ticked if is_made else self._among_twins(ticked, twins, heirs)
        self.missing += [record for group in groups.values() for record in group]

    def _among_twins(self, ticked: Records, twins: Sequence[Record], heirs: Records) -> Iterable[Record]:
        """Equal records keep their order. If some have gone, nothing says whether the ticked ones did."""
        if len(ticked) == len(twins):
            found = heirs[: len(ticked)]
        else:
            ids = set(map(id, ticked))
            is_ticked = [id(twin) in ids for twin in twins]
            found = [*compress(heirs, is_ticked)] if len(heirs) >= len(twins) else []
        self.doubtful += len(ticked) - len(found)
        return found


def _is_like(record: Record, other: Record) -> bool:
    return len(record) == 1 or record.keys() == other.keys()


def _lists(tables: Sequence[Listed]) -> list[Records]:
    return [table.records for table in tables]


def _packed(record: Record) -> dict[str, Any]:
    """JSON would lose a number's spelling, and cannot hold a block."""
    spelled = {field: cell.text for field, cell in record.items() if type(cell) is Spelled}
    return {"cells": _plain(record), "spelled": spelled}


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return dict(zip(value, _all_plain(value.values()), strict=True))
    return [*_all_plain(value)] if isinstance(value, list) else value


def _all_plain(values: Iterable[Any]) -> Iterator[Any]:
    for value in values:
        yield "" if isinstance(value, Opaque) else float(value) if type(value) is Spelled else _plain(value)


def _unpacked(packed: dict[str, Any]) -> Record:
    cells: Record = packed["cells"]
    return cells | {field: Spelled(cells[field], text) for field, text in packed["spelled"].items()}
