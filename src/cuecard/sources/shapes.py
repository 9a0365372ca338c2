"""What a model is told of a source: its size, and the names that are surely a schema.

Those are a table's clear header and the fields that records share. The keys of a lone object may as well be
people's names, so its parts are told by their places: `entries(it)[1].value is 120 records: name, ms`.
"""

from __future__ import annotations

from collections import Counter
from itertools import chain, islice
from typing import Any, Self

from cuecard.lines import Lines
from cuecard.table import Table

_MOST_FIELDS = 40
_LONGEST_FIELD = 40
# For the fields of fields, in all.
_MOST_INNER_FIELDS = 80
_MOST_PLACES = 12
_DEEPEST = 4
_SAMPLE = 1000
_OWN_FIELDS = {
    "diff": ("id", "file", "added", "removed", "text"),
    "junit": ("id", "suite", "name", "status", "ms", "message", "output", "at"),
}


class Shape(str):
    """The words, and the same as an `outline`: lists of one item and records, with `None` for the untold."""

    outline: Any

    def __new__(cls, text: str, outline: Any = None) -> Self:
        shape = super().__new__(cls, text)
        shape.outline = outline
        return shape

    def __add__(self, more: str) -> Shape:
        return Shape(f"{self}{more}", self.outline)


def shape_of(value: Any, format: str, named: bool = True) -> Shape:
    """Without `named`, a table's first row may be data. A `query` has no size: that follows from values."""
    if format == "text":
        return Shape("text of " + _counted(len(Lines.of(value) if isinstance(value, str) else value), "line"))
    if format == "diff":
        size = f"{_counted(len(value), 'hunk')} in {_counted(len({hunk['file'] for hunk in value}), 'file')}"
        # A hunk may have further fields, so no outline vouches for these alone.
        return Shape(size + _listed(list(_OWN_FIELDS[format]), 0), [None])
    if format == "junit":
        return _table(_counted(len(value), "record"), list(_OWN_FIELDS[format]))
    if format == "tables":
        tables = {name: shape_of(rows, "csv") for name, rows in islice(value.items(), _MOST_FIELDS)}
        listed = _listed([f"{told(name)} ({shape})" for name, shape in tables.items()], len(value))
        outline = {name: shape.outline for name, shape in tables.items()}
        return Shape(_counted(len(value), "table") + listed, outline if len(tables) == len(value) else None)
    if format in ("csv", "tsv", "query") or isinstance(value, Table):
        names = value.names if isinstance(value, Table) else list(value[0]) if value else []
        size = "records" if format == "query" else _counted(len(value), "record")
        if named and getattr(value, "clear_names", True):
            return _table(size, names)
        withheld = "whose first line may be data and is withheld; keys(x[0]) gives their names"
        return Shape(f"{size} of {_counted(len(names), 'column')}, {withheld}", [None])
    shape = _Describer().values([value], 0)
    return shape if shape else Shape("one value")


def part_shape(part: Any, format: str) -> Shape:
    """Of a file past the size limit, whose size in records is not known."""
    if format == "text":
        return Shape("text past the size limit, so only Log can show it")
    advice = "; past the size limit, so only sql() and Data can take it"
    if format != "tables":
        return shape_of(part, "query") + advice
    tables = {name: shape_of(rows, "query") for name, rows in islice(part.items(), _MOST_FIELDS)}
    listed = _listed([f"{told(name)} ({shape})" for name, shape in tables.items()], len(part))
    return Shape(_counted(len(part), "table") + listed + advice, shape_of(part, format).outline)


def told(name: str) -> str:
    """A name on one short line, without the controls that a terminal would act on."""
    name = " ".join("".join(c if c.isprintable() else " " for c in name[: 4 * _LONGEST_FIELD]).split())
    return name if len(name) <= _LONGEST_FIELD else name[:_LONGEST_FIELD] + "…"


def _table(size: str, names: list[str]) -> Shape:
    listed = _listed([told(name) for name in names[:_MOST_FIELDS]], len(names))
    return Shape(size + listed, [dict.fromkeys(names) or None])


class _Describer:
    """Nested fields are named too, so that a model can reach the list that it wants."""

    def __init__(self) -> None:
        self._room = _MOST_INNER_FIELDS

    def values(self, values: list[Any], depth: int) -> Shape:
        """What stands in one place of a document: once, or once for each record of a list."""
        records = _records(values)
        lists = [value for value in values if type(value) is list]
        if depth > _DEEPEST or self._room <= 0 or bool(records) == bool(lists):
            return Shape("")
        if records:
            fields = self._fields(records, depth)
            return Shape(f"a record{fields}", fields.outline)
        items = lists[0] if len(lists) == 1 else list(islice(chain.from_iterable(lists), _SAMPLE))
        if not (records := _records(items)):
            return Shape("a list" if len(values) > 1 else f"a list of {_counted(len(items), 'value')}")
        fields = self._fields(records, depth)
        size = "records" if len(values) > 1 else _counted(len(items), "record")
        return Shape(f"{size}{fields}", [fields.outline])

    def _fields(self, records: list[dict[str, Any]], depth: int) -> Shape:
        uses = Counter(chain.from_iterable(records))
        shared = [name for name, count in uses.items() if count > max(1, len(records) / 2)][:_MOST_FIELDS]
        if not shared:
            return Shape(self._lookup(records, len(uses), depth) if uses else "")
        self._room -= len(shared) if depth else 0
        sample = records[:_SAMPLE]
        inner = {
            name: self.values([one[name] for one in sample if name in one], depth + 1) for name in shared
        }
        listed = _listed([told(name) + (f" ({x})" if x else "") for name, x in inner.items()], len(uses))
        return Shape(
            listed, {name: x.outline for name, x in inner.items()} if len(inner) == len(uses) else None
        )

    def _lookup(self, records: list[dict[str, Any]], keys: int, depth: int) -> str:
        withheld = f" with {_counted(keys, 'withheld key')}"
        members = list(islice(chain.from_iterable(map(dict.values, records)), _SAMPLE))
        alike = (
            len(members) > 1
            and len(_records(members)) == len(members)
            and set.intersection(*map(set, members))
        )
        if alike or len(records) > 1 or keys > _MOST_PLACES:
            each = self.values(members, depth + 1)
            return withheld + (f" (each {each})" if each else "")
        self._room -= keys
        parts = ((at, self.values([member], depth + 1)) for at, member in enumerate(members))
        places = "; ".join(f"entries(it)[{at}].value is {shape}" for at, shape in parts if shape)
        return withheld + (places and f" ({places})")


def _records(values: list[Any]) -> list[dict[str, Any]]:
    return [value for value in values if type(value) is dict]


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _listed(names: list[str], among: int) -> str:
    more = f" and {among - len(names):,} more" if among > len(names) else ""
    return f": {', '.join(names)}{more}" if names else ""
