"""Records that are stored by columns.

A million records take 250 MB as dicts, and a screen shows twenty of them. So a `Table` makes a record when
it is asked for, and sorting, filtering and counting ask for columns. It is a list all the same: whatever
walks it has every record made first, which is right, but slow. `fields_of` and `column_of` avoid that.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice, repeat
from operator import itemgetter
from typing import Any

Record = dict[str, Any]

_BATCH = 1024


class Table(list[Record]):
    """Records that all have the fields `names`. Nothing changes it once it is made.

    A `partial` one holds only the first rows of its file. With `clear_names`, the names are surely names,
    and cannot be a first row of data. `size` is about its bytes as text, if no file's size says so.
    """

    def __init__(
        self,
        columns: Mapping[str, Sequence[Any]],
        *,
        clear_names: bool = True,
        partial: bool = False,
        size: int = 0,
    ) -> None:
        self.names = list(columns)
        self.clear_names = clear_names
        self.partial = partial
        self.size = size
        self.rest: object = None
        """For a file past the size limit: what tells a query where all its rows are."""
        self.stored = dict(columns)
        """Each column as its reader keeps it."""
        self._count = len(next(iter(columns.values()), ()))
        self._columns: dict[str, list[Any]] = {}
        self._made: dict[int, Record] = {}
        self._records: list[Record] | None = None

    def column(self, name: str) -> list[Any]:
        if name not in self._columns:
            cells = self.stored.get(name) or [None] * self._count
            self._columns[name] = cells if type(cells) is list else list(cells)
        return self._columns[name]

    def records(self) -> list[Record]:
        """All of them, as a plain list."""
        if self._records is None:
            blank, records = _blank_record(self.names), list[Record]()
            columns = [iter(self._columns.get(name) or self.stored[name]) for name in self.names]
            for start in range(0, self._count, _BATCH):
                batch = list(map(dict.copy, repeat(blank, min(_BATCH, self._count - start))))
                for name, cells in zip(self.names, columns, strict=True):
                    for record, cell in zip(batch, islice(cells, _BATCH), strict=True):
                        record[name] = cell
                records += batch
            for at, record in list(self._made.items()):
                records[at] = record
            self._records = records
            # For code in C that looks into a list without asking it.
            list.__init__(self, records)
        return self._records

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, at: Any) -> Any:
        if self._records is not None:
            return self._records[at]
        if isinstance(at, slice):
            return [self[one] for one in range(self._count)[at]]
        at = range(self._count)[at]
        if at not in self._made:
            self._made[at] = {name: cells[at] for name, cells in self.stored.items()}
        return self._made[at]

    def __iter__(self) -> Iterator[Record]:
        return iter(self.records())

    def __reversed__(self) -> Iterator[Record]:
        return reversed(self.records())

    def __contains__(self, record: object) -> bool:
        return record in self.records()

    def __eq__(self, other: object) -> bool:
        return self is other or self.records() == other

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __add__(self, other: Any) -> Any:
        return [*self, *other]

    def __radd__(self, other: Any) -> Any:
        return [*other, *self]

    def __repr__(self) -> str:
        return f"<Table of {self._count} records>"

    def index(self, record: Record, *bounds: Any) -> int:
        return self.records().index(record, *bounds)

    def copy(self) -> list[Record]:
        return list(self)


def fields_of(records: Sequence[Record]) -> list[str]:
    """Every field that any record has, in the order of first use."""
    if isinstance(records, Table):
        return records.names
    return list(dict.fromkeys(chain.from_iterable(records)))


def column_of(records: Sequence[Record], field: str) -> list[Any]:
    """That field of each record, or `None`. The list may be shared, and must not be changed."""
    if isinstance(records, Table):
        return records.column(field)
    try:
        return list(map(itemgetter(field), records))  # Twice as quick, if every record has the field.
    except KeyError:
        return [record.get(field) for record in records]


def text_of(records: Sequence[Record], field: str) -> str | None:
    """A column as its file has it, with a zero character after each cell, if it is still kept so."""
    pieces = getattr(records.stored.get(field), "pieces", None) if isinstance(records, Table) else None
    return "".join([*pieces, "\0"])[1:] if pieces else None


def _blank_record(names: list[str]) -> Record:
    """A plain dict whose copies take half the usual memory, as they share its keys (PEP 412).

    Only an instance's attributes get such a dict. CPython trims its spare room to one field over the
    first thirty, and the last name takes that.
    """

    class Instance:
        pass

    for _ in range(32):
        blank = vars(Instance())
        for name in names[:-1]:
            blank[name] = None
    for name in names[-1:]:
        blank[name] = None
    return blank
