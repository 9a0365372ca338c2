"""An SQLite file as tables by name. It is only ever opened to be read."""

from __future__ import annotations

import math
import os
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from cuecard.sources.documents import INFINITE
from cuecard.sources.errors import LIMIT, SourceError, TooLarge
from cuecard.sources.large import FIRST_ROWS, OnDisk
from cuecard.sources.reading import Database, Reading
from cuecard.table import Table

SIGNATURE = b"SQLite format 3\0"

_BATCH_ROWS = 2000
# A virtual table needs its module, and a view may never end.
_TABLES = (
    "select name from sqlite_master where type = 'table' and name not like 'sqlite\\_%' escape '\\' "
    "and sql not like 'create virtual%'"
)
_LEFT_OUT = "select name from sqlite_master where type = 'view' or sql like 'create virtual%'"


def with_recent_changes(target: Path, data: bytes, room: int) -> bytes:
    """A database's bytes, with what is still in its write-ahead log or half written by its owner."""
    if not data.startswith(SIGNATURE) or not _is_in_use(target):
        return data
    with _opened(target) as db:
        if (
            math.prod(db.execute(f"pragma {name}").fetchone()[0] for name in ("page_count", "page_size"))
            > room
        ):
            raise TooLarge
        return db.serialize()


def table_names(target: Path) -> list[str]:
    with _opened(target) as db:
        return [name for (name,) in db.execute(_TABLES)]


def read_database(data: bytes, reading: Reading) -> Database:
    if data and not data.startswith(SIGNATURE):
        raise SourceError("it is no SQLite database")
    with _opened(None) as db:
        if data:
            # A copy in memory can have no write-ahead log, which these two bytes would ask for.
            db.deserialize(data[:18] + b"\1\1" + data[20:])
        return _tables(db, reading, None)


def first_rows(target: Path, reading: Reading) -> Database:
    """Of one past the size limit."""
    with _opened(target) as db:
        tables = _tables(db, reading, FIRST_ROWS)
    for name, table in tables.items():
        if table.partial:
            table.rest = OnDisk(str(target), target.stat().st_size, contents=partial(_contents, target, name))
    return tables


def _is_in_use(target: Path) -> bool:
    return any(os.path.lexists(f"{target}-{companion}") for companion in ("wal", "journal"))


@contextmanager
def _opened(target: Path | None) -> Iterator[sqlite3.Connection]:
    # Even to read, SQLite would leave two files beside a database that has a write-ahead log in its settings.
    address = (
        f"{target.as_uri()}?mode=ro{'' if _is_in_use(target) else '&immutable=1'}" if target else ":memory:"
    )
    try:
        with closing(sqlite3.connect(address, uri=True, timeout=2)) as db:
            db.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, LIMIT)
            db.execute("pragma trusted_schema = off")
            db.text_factory = partial(str, encoding="utf-8", errors="replace")
            yield db
    except sqlite3.Error as error:
        locked = getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY")
        raise SourceError("another program has locked it" if locked else "SQLite cannot read it") from None


def _tables(db: sqlite3.Connection, reading: Reading, most: int | None) -> Database:
    tables, names, room = Database(), [name for (name,) in db.execute(_TABLES)], LIMIT // 4
    if left_out := [name for (name,) in db.execute(_LEFT_OUT)]:
        more = f" and {len(left_out) - 5:,} more" * (len(left_out) > 5)
        reading.remarks.append(f"left out as views or virtual tables: {', '.join(left_out[:5])}{more}")
    for at, name in enumerate(names):
        rows = db.execute(f"select * from {_quoted(name)} limit {-1 if most is None else most}")
        columns: dict[str, list[Any]] = {column[0]: [] for column in rows.description}
        count = 0
        for batch in _batches(rows, reading.remarks):
            reading.progress(at / len(names))
            for column, cells in zip(columns.values(), batch, strict=True):
                column += cells
            count += len(batch[0])
            if (room := room - len(batch) * len(batch[0])) < 0:
                raise TooLarge
        tables[name] = Table(columns, partial=count == most)
    return tables


def _batches(rows: sqlite3.Cursor, remarks: list[str]) -> Iterator[list[Sequence[Any]]]:
    while batch := rows.fetchmany(_BATCH_ROWS):
        columns = list(zip(*batch, strict=True))
        if INFINITE not in remarks and not all(map({math.inf, -math.inf}.isdisjoint, columns)):
            remarks.append(INFINITE)
        yield [
            list(map(_cell, cells)) if {bytes, float} & set(map(type, cells)) else cells for cells in columns
        ]


def _cell(value: Any) -> Any:
    if type(value) is bytes:
        return f"x'{value.hex()}'" if len(value) <= 32 else f"({len(value):,} bytes)"
    return None if type(value) is float and not math.isfinite(value) else value


def _contents(
    target: Path, name: str, progress: Callable[[float], None]
) -> tuple[dict[str, str], Iterator[list[Sequence[Any]]]]:
    """DuckDB would need an extension to read it, so its rows are handed over."""
    with _opened(target) as db:
        names = [column[0] for column in db.execute(f"select * from {_quoted(name)} limit 0").description]
        rank = "when 'null' then 0 when 'integer' then 1 when 'real' then 2 else 3"
        ranks = (f"max(case typeof({_quoted(one)}) {rank} end)" for one in names)
        count, *found = db.execute(f"select count(*), {', '.join(ranks)} from {_quoted(name)}").fetchone()
    types = [("NULL", "BIGINT", "DOUBLE", "VARCHAR")[rank or 0] for rank in found]

    def batches() -> Iterator[list[Sequence[Any]]]:
        with _opened(target) as db:
            for at, batch in enumerate(_batches(db.execute(f"select * from {_quoted(name)}"), [])):
                progress(at * _BATCH_ROWS / max(count, 1))
                yield batch

    return dict(zip(names, types, strict=True)), batches()


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
