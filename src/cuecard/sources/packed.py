"""Parquet and xlsx, which the engine's process unpacks: a small file may hold an enormous table."""

from __future__ import annotations

import os
import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from cuecard.sources.durations import Every, Way, duration, units
from cuecard.sources.engine.client import SECONDS, Client, Exhausted, borrowed, changed
from cuecard.sources.engine.worker import identifier, literal
from cuecard.sources.errors import LIMIT, PrivateError, SourceError, TooLarge
from cuecard.sources.reading import Reading
from cuecard.sources.tables import read_table
from cuecard.spelled import number
from cuecard.table import Table

_SMALLER_SHEET = "; delete any stray cell far from the rest, or save the sheet as CSV"
_TRUTHS = {"true": True, "false": False, None: None}
_PADDED = re.compile(r"-?0*\d{1,15}(?:\.\d+)?", re.ASCII)


def read_parquet(data: bytes, reading: Reading) -> Table:
    if not data.startswith(b"PAR1"):
        raise SourceError("it is no Parquet file")
    with _as_file(data) as path, borrowed(paths=[path]) as client, _blaming("Parquet"):
        client.open([path])
        select = parquet_select(path)
        count = client.rows(client.call("scan", f"select count(*) n from ({select})"), SECONDS)[0]["n"]
        started = client.call("scan", select)
        if len(started["page"]) * count > 1.5 * LIMIT * started["full"]:
            raise TooLarge
        table = client.rows(started, SECONDS, reading, count)
        for (column, *way), decimals in _durations(client, path, reading).items():
            name, spell = str(column), partial(duration, decimals=decimals)
            table.stored[name] = [changed(cell, way, spell) for cell in table.stored[name]]
        return table


def parquet_in_seconds(path: str, reading: Reading) -> str:
    """The SELECT for a file that stays on disk, where no cell can be given a spelling."""
    with borrowed(paths=[path]) as client:
        client.open([path])
        found = _durations(client, path, reading)
    select = parquet_select(path)
    for (column, *way), decimals in found.items():
        name = identifier(str(column))
        select = f"select * replace ({_in_seconds(name, way, decimals)} as {name}) from ({select})"
    return select


def _in_seconds(cell: str, way: Sequence[str | Every], decimals: int) -> str:
    if not way:
        return f"{cell} / 1e{decimals}"
    step, *rest = way
    if isinstance(step, str):
        inner = _in_seconds(f"({cell}).{identifier(step)}", rest, decimals)
        return f"case when {cell} is not null then struct_update({cell}, {identifier(step)} := {inner}) end"
    item = f"cuecard_item{len(way)}"
    if step is Every.VALUE:
        return (
            f"map_from_entries({_in_seconds(f'map_entries({cell})', [Every.ITEM, 'value', *rest], decimals)})"
        )
    return f"list_transform({cell}, lambda {item}: {_in_seconds(item, rest, decimals)})"


def _durations(client: Client, path: str, reading: Reading) -> dict[Way, int]:
    select = f"select decode(value) v from parquet_kv_metadata({literal(path)}) where key = 'ARROW:schema'"
    schemas = client.rows(client.call("scan", select), SECONDS)
    found = units(schemas[0]["v"]) if len(schemas) else {}
    # A tool that rewrites a file may copy the schema of the old one.
    found = {way: decimals for way, decimals in found.items() if _is_whole(client, path, way)}
    if found:
        names = (".".join(step for step in way if isinstance(step, str)) for way in found)
        reading.remarks.append(f"the durations in {', '.join(names)} count as seconds")
    return found


def _is_whole(client: Client, path: str, way: Way) -> bool:
    cell = identifier(str(way[0]))
    for step in way[1:]:
        holder = f"map_values({cell})" if step is Every.VALUE else f"({cell})"
        cell = f"{holder}.{identifier(step)}" if isinstance(step, str) else f"{holder}[1]"
    try:
        return bool(
            client.call("scan", f"select {cell} from ({parquet_select(path)}) limit 0")["types"] == ["BIGINT"]
        )
    except PrivateError:
        return False


def parquet_select(path: str) -> str:
    return f"select * from read_parquet({literal(path)}, hive_partitioning = false)"


def read_workbook(data: bytes, reading: Reading) -> Table:
    wanted = reading.args.get("sheet")
    with _as_file(data) as path, borrowed() as client, _blaming("a workbook", _SMALLER_SHEET):
        found = client.call("sheet", path, wanted, seconds=3 * SECONDS)
    if wanted and found["sheet"] is None:
        raise SourceError(f"it has no such sheet; its sheets are {', '.join(found['sheets'][:40])}")
    if found["csv"] is None:
        raise TooLarge
    remarks, others = reading.remarks, [name for name in found["sheets"] if name != found["sheet"]]
    if others and not wanted:
        remarks.append(f"this is the sheet {found['sheet']}; it also has {', '.join(others)}")
    remarks += (f"{kind} counts as empty ({count:,}×)" for kind, count in found["blanks"].items())
    reading.layout["sheets"] = found["sheets"]
    reading.args = {"decimal": ".", **reading.args}
    table = read_table("sep=,\n" + found["csv"], ",", reading)
    for name, cells in table.stored.items():
        # As text, `false` would count as true in a formula.
        if all(map(_TRUTHS.__contains__, cells)) and any(cells):
            table.stored[name] = [*map(_TRUTHS.get, cells)]
    if found["formatted"]:
        _honour_formats(table, reading, **found["formatted"])
    elif any(getattr(cells, "mark", None) for cells in table.stored.values()):
        remarks.append("number formats are read only from xlsx, so the sheet may show its numbers otherwise")
    if others and wanted:
        remarks[:] = [f"in {found['sheet']}, {remark}" for remark in remarks]
    return table


def _honour_formats(table: Table, reading: Reading, padded: list[int], altered: list[int]) -> None:
    """The columns are counted as in the sheet."""
    names, remarks = dict(zip(reading.layout["kept"], table.names, strict=True)), reading.remarks
    for name in filter(None, map(names.get, padded)):
        cells = table.stored[name]
        # By its text alone `00501` is a code, but the sheet knows it for a number.
        if getattr(cells, "mark", ".") is None and all(map(_PADDED.fullmatch, filter(None, cells))):
            table.stored[name] = [cell and number(cell) for cell in cells]
            remarks[:] = [remark for remark in remarks if not remark.startswith(f"{name} is text")]
    if listed := ", ".join(filter(None, map(names.get, altered))):
        remarks.append(f"the sheet shows {listed} rounded, scaled or with a unit; these are the true values")


def sheet_names(path: str) -> list[str]:
    with borrowed() as client, _blaming("a workbook"):
        return list(client.call("sheet", path, "\0")["sheets"])


@contextmanager
def _blaming(format: str, advice: str = "") -> Iterator[None]:
    try:
        yield
    except Exhausted:
        raise SourceError(f"unpacked, it is too large for the limits of time and memory{advice}") from None
    except PrivateError:
        raise SourceError(f"it cannot be read as {format}: it is damaged or encrypted") from None


@contextmanager
def _as_file(data: bytes) -> Iterator[str]:
    """The bytes may be a snapshot's, and the engine takes paths."""
    with tempfile.TemporaryDirectory(prefix="cuecard-", ignore_cleanup_errors=True) as folder:
        path = os.path.join(os.path.realpath(folder), "data")
        with open(path, "wb") as file:
            file.write(data)
        yield path
