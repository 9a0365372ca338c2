"""DuckDB holds a number without its spelling, so those of a query's result are looked up again in its tables.

A number is known by its *field*, which is the column or the nearest key above it, and by its value.
"""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

from cuecard.sources.large import OnDisk
from cuecard.sources.paths import opened
from cuecard.spelled import Spelled, number
from cuecard.table import Table

Progress = Callable[[float], None]

_NUMBERS = frozenset({int, float, Spelled})
_FIXED = re.compile(r"-?\d+\.\d+")
_JSON_NUMBER = rb"-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?"
_CHUNK = 2 << 20
_MOST_REMEMBERED = 200_000


class _Known(dict[float, Any]):
    """One field's numbers by value. A value with two spellings has none, and is among the `clashes`."""

    def __init__(self, cells: Iterable[Any] = ()) -> None:
        super().__init__()
        self.clashes: dict[float, list[str]] = {}
        self.places: int | None = None
        """The decimals of the numbers that have not been seen, if that can be told."""
        for cell in cells:
            if str(first := self.setdefault(cell, cell)) != str(cell):
                self.clashes.setdefault(cell, sorted((str(first), str(cell))))
        self.update((cell, float(cell)) for cell in self.clashes)

    def spelled(self, cell: Any) -> Any:
        if self.places is not None and round(cell, self.places) == cell:
            return number(f"{cell:.{self.places}f}")
        return self.get(cell, cell)


class Spellings:
    """Those of one table. Each field is looked through when it is first asked for."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._fields: dict[str, _Known] = {}

    def of(self, field: str, cells: Collection[Any], progress: Progress) -> _Known:
        """At least those of these cells."""
        if field in self._fields:
            return self._fields[field]
        name = next((name for name in self._table.names if name.lower() == field), None)
        rest = self._table.rest
        if isinstance(rest, OnDisk) and rest.is_json:
            texts, are_all = _in_json(rest, name or field, name is not None, cells, progress)
            known = _Known(map(number, texts))
            if not are_all:
                return known
        else:
            column = self._table.stored[name] if name else ()
            known = _in_column(column, isinstance(rest, OnDisk)) or _in_column(
                self._nested.get(field, ()), False
            )
        self._fields[field] = known
        return known

    @cached_property
    def _nested(self) -> dict[str, list[Any]]:
        found: dict[str, list[Any]] = defaultdict(list)
        for name, cells in self._table.stored.items():
            if not hasattr(cells, "mark") and _is_nested(cells):
                for field, holder, key in _places(cells, name.lower()):
                    found[field].append(holder[key])
        return {field: cells for field, cells in found.items() if Spelled in set(map(type, cells))}


def respell(
    cells: list[Any], field: str | None, tables: Sequence[Spellings], progress: Progress
) -> list[str]:
    """Give a result's column its spellings, and say what was lost. One that is worked out has no `field`."""
    places: dict[str, list[tuple[Any, Any]]] = defaultdict(list)
    if _is_nested(cells):
        for name, holder, key in _places(cells, field or ""):
            places[name].append((holder, key))
    remarks = []
    for name in filter(None, places or [field]):
        wanted = [holder[key] for holder, key in places[name]] if places else cells
        if known := next(filter(None, (table.of(name, wanted, progress) for table in tables)), None):
            for clash in islice(filter(known.clashes.__contains__, wanted), 1):
                remarks.append(f"In {name}, {' and '.join(known.clashes[clash])} are one number to a query")
            for holder, key in places[name] if places else ((cells, at) for at in range(len(cells))):
                if holder[key] is not None:
                    holder[key] = known.spelled(holder[key])
    return remarks


def _is_nested(cells: Sequence[Any]) -> bool:
    return any(issubclass(kind, list | dict) for kind in set(map(type, cells)))


def _places(value: Any, field: str) -> Iterator[tuple[str, Any, Any]]:
    """Each number's field, with what holds it and its key there."""
    is_record = isinstance(value, dict)
    key: Any
    for key, item in value.items() if is_record else enumerate(value):
        if type(item) in _NUMBERS:
            yield key.lower() if is_record else field, value, key
        elif isinstance(item, list | dict):
            yield from _places(item, key.lower() if is_record else field)


def _in_column(cells: Sequence[Any], is_start: bool) -> _Known:
    if not getattr(cells, "mark", ".") or Spelled not in set(map(type, cells)):
        return _Known()
    known = _Known(cell for cell in cells if type(cell) in _NUMBERS)
    # Past the size limit only the first rows are known. If all have so many decimals, so have the rest.
    places = {len(str(cell).partition(".")[2]) for cell in known.values()} if is_start else set()
    if len(places) == 1 and all(map(_FIXED.fullmatch, map(str, known.values()))):
        known.places = places.pop()
    return known


def _in_json(
    file: OnDisk, key: str, is_exact: bool, cells: Collection[Any], progress: Progress
) -> tuple[Iterable[str], bool]:
    """The numbers under a key as written, and whether that is all of them or only those of `cells`."""
    keys = b"|".join(
        map(re.escape, {json.dumps(key, ensure_ascii=plain).encode() for plain in (True, False)})
    )
    under = re.compile(
        rb"(?:%b)\s*:\s*(-?\d[-+.\deE]*|\[[-+.\deE\s,\[\]nul]*)" % keys, 0 if is_exact else re.I
    )
    wanted, are_all, rest = set(cells), True, b""
    found: set[bytes] = set()
    with opened(Path(file.path)) as stream:
        while text := rest + (chunk := stream.read(_CHUNK)):
            # No record begins between a key and its numbers.
            end = text.rfind(b"{") if chunk else -1
            text, rest = (text[:end], text[end:]) if end > 0 else (text, b"")
            written = re.findall(_JSON_NUMBER, b" ".join(set(under.findall(text))))
            found.update(written if are_all else (one for one in written if float(one) in wanted))
            if are_all and len(found) > _MOST_REMEMBERED:
                found, are_all = {one for one in found if float(one) in wanted}, False
            progress(stream.tell() / file.size)
    return map(bytes.decode, found), are_all
