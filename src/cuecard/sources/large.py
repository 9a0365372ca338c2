"""A table past the size limit: its first rows for the card, and for a query the SELECT that reads it all."""

from __future__ import annotations

import os
import re
import zlib
from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from cuecard.sources.documents import first_items
from cuecard.sources.engine.worker import STRAY, identifier, literal
from cuecard.sources.errors import SourceError, TooLarge
from cuecard.sources.formats import parse_start
from cuecard.sources.numbers import NO_NUMBER, SPACES
from cuecard.sources.paths import opened, read_bytes
from cuecard.sources.reading import Reading
from cuecard.sources.tables import TOTAL
from cuecard.sources.text import decoded
from cuecard.table import Table, column_of, fields_of

FIRST_ROWS = 10_000
_FIRST_BYTES = 2 << 20

Contents = tuple[dict[str, str], Iterator[list[Sequence[Any]]]]
Select = Callable[[Collection[str]], str]
"""Given the columns that have turned out to be text, though their first rows are numbers."""


class OnDisk(NamedTuple):
    """Where all of a table's rows are: DuckDB reads them by `select`, or else is handed their `contents`."""

    path: str
    size: int
    select: Select | None = None
    contents: Callable[[Callable[[float], None]], Contents] | None = None
    good_lines: str | None = None
    """For JSON Lines, a slower SELECT that passes over bad lines."""
    is_json: bool = False


def first_rows(target: Path, format: str, reading: Reading) -> Any:
    """Raises `TooLarge` for a format that makes sense only whole."""
    if format == "sqlite":
        from cuecard.sources import databases

        return databases.first_rows(target, reading)
    path = str(target)
    if format not in ("csv", "tsv", "parquet", "json", "jsonl"):
        raise TooLarge
    if re.search(r"[*?\[]", path):
        raise SourceError("it is past the size limit, and DuckDB takes a path with * ? or [ for a pattern")
    start = read_bytes(target, _FIRST_BYTES, start_only=True)
    if format in ("csv", "tsv"):
        table = parse_start(start, format, reading)
        select = _separated(target, start, table, reading)
    else:
        table, select = _typed(path, start, format, reading)
    good_lines = _good_lines(path) if format == "jsonl" else None
    rest = OnDisk(path, target.stat().st_size, select, None, good_lines, format in ("json", "jsonl"))
    table.partial, table.rest = True, rest
    return table


def stray_mark(path: str, name: str) -> str:
    """The error of a query that has met a cell of this column that is no number."""
    return f"{STRAY}{zlib.crc32(ascii((path, name)).encode())}"


def _typed(path: str, start: bytes, format: str, reading: Reading) -> tuple[Table, Select]:
    """Parquet and JSON, whose cells have types of their own."""
    from cuecard.sources.engine.client import SECONDS, borrowed
    from cuecard.sources.packed import parquet_in_seconds

    if format == "json" and not decoded(start[:1000]).lstrip().startswith("["):
        raise TooLarge
    form = "array" if format == "json" else "newline_delimited"
    select = (
        parquet_in_seconds(path, reading) if format == "parquet" else _json_select(path, f"format = '{form}'")
    )
    table = None
    if format != "parquet":
        # DuckDB would lose the numbers' spelling.
        is_list = format == "json"
        table = _records(
            first_items(decoded(start), FIRST_ROWS) if is_list else parse_start(start, format, reading)
        )
    if not table:
        with borrowed(paths=[path]) as client:
            client.open([path])
            table = client.rows(client.call("scan", f"{select} limit {FIRST_ROWS}"), SECONDS)
    # Its keys are those of any record, and not only the shared ones.
    table.clear_names = format == "parquet" or all(
        column.count(None) * 2 < len(table) for column in map(table.column, table.names)
    )
    return table, lambda texts: select


def _json_select(path: str, options: str) -> str:
    """No cell is taken for a date, which would change its spelling."""
    return (
        f"select * from read_json({literal(path)}, {options}, hive_partitioning = false, "
        "dateformat = 'never', timestampformat = 'never')"
    )


def _good_lines(path: str) -> str:
    """DuckDB makes nulls of a bad line, and would of a cell of another type, had it not seen every line."""
    rows = _json_select(path, "format = 'newline_delimited', ignore_errors = true, sample_size = -1")
    # As a patch, a row loses its nulls.
    return f"{rows} cuecard_row where json_merge_patch('{{}}', to_json(cuecard_row))::varchar <> '{{}}'"


def _records(values: Sequence[Any]) -> Table | None:
    if not all(isinstance(value, dict) for value in values[:FIRST_ROWS]):
        return None
    records = list(values[:FIRST_ROWS])
    return Table({name: column_of(records, name) for name in fields_of(records)})


def _separated(target: Path, start: bytes, table: Table, reading: Reading) -> Select:
    """The rest of the file is read as its start was. DuckDB guesses nothing."""
    layout = reading.layout
    columns = [f"c{at}" for at in range(layout["width"])]
    if not columns:
        raise TooLarge
    is_latin = any("Windows-1252" in remark for remark in reading.remarks)
    options = {
        "delim": layout["separator"],
        "quote": '"' * layout["quoted"],
        "escape": '"' * layout["quoted"],
        "encoding": "utf-16" if start.startswith(b"\xff\xfe") else "latin-1" if is_latin else "utf-8",
    }
    texts = ", ".join(f"{column}: 'VARCHAR'" for column in columns)
    rows = (
        f"read_csv({literal(str(target))}, auto_detect = false, header = false, skip = {layout['skipped']}, "
        f"columns = {{{texts}}}, "
        "null_padding = true, strict_mode = false, parallel = false, hive_partitioning = false, "
        f"{', '.join(f'{name} = {literal(value)}' for name, value in options.items())})"
    )
    marks = {name: getattr(table.stored[name], "mark", None) for name in table.names}
    kept = f"coalesce({', '.join(columns)}) is not null"
    if total := _totals_label(target, layout["separator"]):
        reading.remarks.append(f"its last row, “{total}”, is left out as totals")
        kept += f" and c0 is distinct from {literal(total)}"

    def select(texts: Collection[str]) -> str:
        cells = (
            f"{_cell(columns[at], None if name in texts else mark, stray_mark(str(target), name))} "
            f"as {identifier(name)}"
            for (name, mark), at in zip(marks.items(), layout["kept"], strict=True)
        )
        return f"select {', '.join(cells)} from {rows} where {kept}"

    return select


def _cell(column: str, mark: str | None, stray: str) -> str:
    """A later cell that is no number fails with `stray`: as null, it would falsify a sum unseen."""
    if mark is None:
        is_padded = f"{column} like ' %' or {column} like '% '"
        return f"case when {is_padded} then nullif(trim({column}), '') else {column} end"
    groups = ("," if mark == "." else ".") + SPACES + ")"
    plain = f"translate({column}, {literal(mark + '−(' + groups)}, '.--')"
    is_gap = f"regexp_full_match(trim({column}), {literal(NO_NUMBER + '|')})"
    number = f"coalesce(try_cast({plain} as double), ('{stray} ' || {column})::double)"
    careful = f"case when not {is_gap} then {number} end"
    quick = f"try_cast({column} as double)"
    return f"case when isfinite({quick}) then {quick} else {careful} end" if mark == "." else careful


def _totals_label(target: Path, separator: str) -> str | None:
    with opened(target) as file:
        file.seek(max(os.fstat(file.fileno()).st_size - 4096, 0))
        lines = decoded(file.read(4096)).rstrip().splitlines()
    label = lines[-1].partition(separator)[0].strip('"') if lines else ""
    return label if re.fullmatch(TOTAL, label, re.IGNORECASE) else None
