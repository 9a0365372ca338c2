"""`sql`: a card's values as DuckDB's tables, and the rows of its query as records.

A table is copied to the engine once, with the types that Cuecard gave its columns, so a query and a formula
agree on every cell. A file past the size limit is not copied: the engine reads it where it lies.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import Any

from cuecard.sources.engine.client import SECONDS, Client, borrowed
from cuecard.sources.engine.worker import BAD_JSON, STRAY
from cuecard.sources.errors import LIMIT, PrivateError, SourceError, TooLarge
from cuecard.sources.large import OnDisk, stray_mark
from cuecard.sources.reading import Reading
from cuecard.sources.spellings import Progress, Spellings, respell
from cuecard.spelled import Spelled
from cuecard.table import Table, column_of, fields_of

_BATCH_CELLS = 100_000
_SECONDS_PER_GB = 60


class Input:
    """One of a query's tables. The engine's copy of it lasts as long as this does."""

    def __init__(self, value: list[Any]) -> None:
        self.value = value
        self.texts: list[str] = []
        """Past the size limit, the columns in which a query has met a late cell that is no number."""
        self.skips_lines = False
        """Past the size limit, whether a query has met a line that is not JSON."""
        self._table: Table | None = None

    @property
    def table(self) -> Table:
        """A list of plain values is one column, `value`."""
        if self._table is None:
            if isinstance(self.value, Table):
                self._table = self.value
            elif all(isinstance(item, dict | None) for item in self.value):
                records = [record for record in self.value if record is not None]
                self._table = Table({name: column_of(records, name) for name in fields_of(records)})
            else:
                self._table = Table({"value": list(self.value)})
        return self._table

    @property
    def on_disk(self) -> OnDisk | None:
        return self.table.rest if isinstance(self.table.rest, OnDisk) else None

    def select(self, client: Client, progress: Progress) -> str:
        if self.on_disk and self.on_disk.good_lines and self.skips_lines:
            return self.on_disk.good_lines
        if self.on_disk and self.on_disk.select:
            return self.on_disk.select(self.texts)
        if not self.table.names:
            return "select null as value where false"
        return client.held(self) or client.load(self, *self._contents(progress))

    def learn(self, error: str) -> bool:
        """Whether the error shows another of its columns to be text, or that it may have bad lines."""
        if error == BAD_JSON and self.on_disk and self.on_disk.good_lines and not self.skips_lines:
            self.skips_lines = True
            return True
        path = self.on_disk.path if self.on_disk else ""
        found = [name for name in self.table.names if stray_mark(path, name) == error]
        self.texts += (new := [name for name in found if name not in self.texts])
        return bool(new)

    def _contents(self, progress: Progress) -> tuple[dict[str, str], Iterator[list[Sequence[Any]]]]:
        table = self.table
        if self.on_disk and self.on_disk.contents:
            return self.on_disk.contents(progress)
        types = {name: _type_of(table.stored[name]) for name in table.names}

        def batches() -> Iterator[list[Sequence[Any]]]:
            columns, size = list(map(iter, table.stored.values())), _BATCH_CELLS // len(types) + 1
            for start in range(0, len(table), size):
                progress(start / len(table))
                yield [list(islice(cells, size)) for cells in columns]

        return {name or "column": type for name, type in types.items()}, batches()

    @cached_property
    def spellings(self) -> Spellings:
        return Spellings(self.table)


def run(
    query: str, tables: Mapping[tuple[str, ...], Input], values: Mapping[str, Any], progress: Progress
) -> tuple[Table, list[str]]:
    """The rows, and remarks on them. `tables` are by the parts of their names, as `("db", "users")`."""
    while True:
        try:
            rows, lost = _run(query, tables, values, progress)
            return rows, _remarks(tables) + lost
        except SourceError as error:
            is_stray = str(error).startswith(STRAY)
            learners = tables.values() if is_stray or str(error) == BAD_JSON else ()
            if any([one.learn(str(error)) for one in learners]):  # noqa: C419
                continue
            if is_stray:
                raise PrivateError("a cell cannot be converted to the type asked for") from None
            if said := _texts(tables):
                cause = f"{error}. {said[0]}; try_cast(… as double) gives null for such a cell"
                raise PrivateError(cause) from None
            raise


def _remarks(tables: Mapping[tuple[str, ...], Input]) -> list[str]:
    return _texts(tables) + [
        f"In {'.'.join(parts)}, lines that are not valid JSON or hold no value are left out"
        for parts, one in tables.items()
        if one.skips_lines
    ]


def _texts(tables: Mapping[tuple[str, ...], Input]) -> list[str]:
    return [
        f"In {'.'.join(parts)}, {name} is text, as a later row holds no number"
        for parts, one in tables.items()
        for name in one.texts
    ]


def _run(
    query: str, tables: Mapping[tuple[str, ...], Input], values: Mapping[str, Any], progress: Progress
) -> tuple[Table, list[str]]:
    inputs = list(tables.values())
    files = [one.on_disk for one in inputs if one.on_disk]
    seconds = SECONDS + _SECONDS_PER_GB * sum(file.size for file in files) / 2**30
    reading = Reading(progress=progress)
    paths = {file.path for file in files if file.select}
    try:
        with borrowed(inputs, paths) as client:
            client.open(paths)
            named = [[parts, one.select(client, progress)] for parts, one in tables.items()]
            started = client.call("query", query, named, values, seconds=seconds)
            result = client.rows(started, seconds, reading)
    except TooLarge:
        raise PrivateError(f"its result is over {LIMIT >> 20} MB; group the rows, or add a limit") from None
    except SourceError as error:
        # A list with no records has no fields either, which is no fault of the query.
        if re.match(r"Referenced column|.* does not have a column", str(error)):
            if not all(one.table.names for one in inputs):
                return Table({}), []
            # It would answer whether a doubtful first row holds a word.
            if not all(one.table.clear_names for one in inputs):
                raise PrivateError(str(error)) from None
        raise
    words = set(re.findall(r"\w+", query.lower()))
    for one in inputs:
        if isinstance(one.value, Table) and one.value.clear_names:
            words.update(re.findall(r"\w+", " ".join(one.value.names).lower()))
    result.clear_names = words.issuperset(
        re.findall(r"\w+", " ".join(result.names).replace("_star()", "").lower())
    )
    lost = [f"In the query, {remark}" for remark in reading.remarks]
    for name, origin, type in zip(result.names, started["origins"], started["types"], strict=True):
        # JSON has only one way to write a whole number, so its file is not searched for them.
        owners = [one for one in inputs if "DOUBLE" in type or not (one.on_disk and one.on_disk.is_json)]
        if re.search(r"\b(?:DOUBLE|BIGINT)\b", type):
            cells = result.stored[name] = list(result.stored[name])
            lost += respell(cells, origin, [one.spellings for one in owners], progress)
    return result, lost


def _type_of(cells: Sequence[Any]) -> str:
    if getattr(cells, "mark", ".") is None:
        return "VARCHAR"
    kinds = set(map(type, cells)) - {type(None)}
    if not kinds:
        return "NULL"
    if kinds <= {int, float, Spelled}:
        is_whole = kinds == {int} or all(cell is None or cell % 1 == 0 for cell in cells)
        largest = max(map(abs, filter(None, cells)), default=0) if is_whole else 0
        return "DOUBLE" if not is_whole or largest >= 2**64 else "BIGINT" if largest < 2**63 else "HUGEINT"
    if kinds == {bool}:
        return "BOOLEAN"
    return "JSON" if all(issubclass(kind, list | dict) for kind in kinds) else "VARCHAR"
