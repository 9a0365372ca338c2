"""The child's end. A request is a JSON list: a method of `Engine`, the seconds it may take, and arguments.

An answer is `{"ok": …}` or `{"error": text, "private": bool}`. DuckDB's errors quote cells, so only those
from before a query runs are passed on, and of them only the words that the query itself has.
"""

from __future__ import annotations

import csv
import io
import re
import sys
from collections.abc import Iterator
from typing import Any

import orjson

from cuecard.child import end_after, limit_memory, serve
from cuecard.sources.engine.fence import Refusal, Statement
from cuecard.sources.errors import LIMIT

STRAY = "cuecard_stray_"
"""With a number, what a SELECT of Cuecard's own fails on. Of a running query's error, only it is told."""

BAD_JSON = "a file is not valid JSON throughout"

_MEMORY_MB = 640
# What DuckDB does not count, such as one enormous string, meets the system's limit.
_MOST_MEMORY = 950 << 20
_PAGE_CELLS = 50_000
_LONGEST_STRUCTURE = 4000
_WHOLE = re.compile(r"U?(?:TINY|SMALL|BIG|HUGE)INT|U?INTEGER")
_SETTINGS = {
    # One thread gives the same rows in the same order, and the same sums, every time.
    "threads": 1,
    "memory_limit": f"{_MEMORY_MB}MB",
    "temp_directory": "",
    "enable_external_file_cache": False,
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
}
NO_MEMORY = f"it needs more than {_MEMORY_MB} MB of memory"
_FAILURES = {
    "OutOfMemoryException": NO_MEMORY,
    "MemoryError": NO_MEMORY,
    "ConversionException": "a cell cannot be converted to the type asked for; try_cast gives null for it",
    "OutOfRangeException": "a number is out of range",
    "InvalidInputException": "a function got a value that it cannot take, or a file is damaged or not UTF-8",
    "IOException": "a file can no longer be read",
}


class Engine:
    """One database, which may read the files that it was opened with and no others."""

    def __init__(self) -> None:
        self._db: Any = None
        self._views: dict[str, str] = {}
        self._statements: dict[object, tuple[Statement, str, list[str], list[str]]] = {}
        self._page_rows = 0

    def open(self, paths: list[str]) -> None:
        import duckdb

        if self._db is not None:
            self._db.close()
        self._db, self._views, self._statements = duckdb.connect(config=dict(_SETTINGS)), {}, {}  # type: ignore[arg-type]
        self._db.execute(f"set allowed_paths = [{', '.join(map(literal, paths))}]::varchar[]")
        self._db.execute("set enable_progress_bar = false; set enable_external_access = false")
        self._db.execute("set lock_configuration = true")

    def create(self, table: str, types: list[str]) -> None:
        columns = ", ".join(f'c{at} "{type}"' for at, type in enumerate(types))
        self._db.execute(f"create table {table} ({columns})")

    def insert(self, table: str, types: list[str], columns: list[str]) -> None:
        """Each column is a JSON list."""
        lists = (f"""unnest(from_json(?, '["{type}"]'))""" for type in types)
        self._db.execute(f"insert into {table} select {', '.join(lists)}", columns)

    def finish(self, table: str, types: list[str], names: list[str]) -> str:
        """The SELECT that gives the table with its names, and with nested values as lists and structs."""
        columns = []
        for at, (type, name) in enumerate(zip(types, names, strict=True)):
            column = f"c{at}"
            if type == "JSON":
                (form,) = self._db.execute(f"select json_group_structure({column}) from {table}").fetchone()
                if len(form) <= _LONGEST_STRUCTURE and "{}" not in form:
                    signed = form.replace('"UBIGINT"', '"BIGINT"')
                    column = f"json_transform({column}, {literal(signed)})"
            columns.append(f"{column} as {identifier(name)}")
        return f"select {', '.join(columns)} from {table}"

    def drop(self, table: str) -> None:
        self._db.execute(f"drop table if exists {table}")

    def query(self, text: str, tables: list[list[Any]], values: dict[str, Any]) -> dict[str, Any]:
        """Start a card's query. Each of `tables` is the parts of a name, and its SELECT."""
        views = {".".join(parts).lower(): select for parts, select in tables}
        for parts, select in tables:
            if self._views.get(name := ".".join(parts).lower()) != select:
                if len(parts) > 1:
                    self._db.execute(f"create schema if not exists {identifier(parts[0])}")
                self._db.execute(f"create or replace view {'.'.join(map(identifier, parts))} as {select}")
                self._views[name] = select
        key = (text, *views.items(), *(type(value) for value in values.values()))
        if key not in self._statements:
            parse = "select json_serialize_sql(?, skip_null := true, skip_empty := true)"
            statement = Statement(orjson.loads(self._db.execute(parse, [text]).fetchone()[0]), views)
            inner = re.sub(r";(?:\s|;|--[^\n']*)*\Z", "", text)
            try:
                described = self._describe(inner, values)
            except Exception as error:
                if type(error).__name__ in ("BinderException", "CatalogException", "ParserException"):
                    raise Refusal(_in_words_of(text, str(error))) from None
                raise
            if len(self._statements) > 100:
                self._statements.clear()
            self._statements[key] = statement, inner, *described
        statement, inner, names, types = self._statements[key]
        started = self._start(inner, names, types, values, statement.needs_order)
        return started | {"origins": [statement.aliases.get(name.lower(), name.lower()) for name in names]}

    def scan(self, select: str) -> dict[str, Any]:
        """Start a SELECT of Cuecard's own."""
        return self._start(select, *self._describe(select, {}), {}, ordered=False)

    def page(self) -> str:
        """The next rows, as a JSON list of lists. It is empty at the end."""
        rows = [row for (row,) in self._db.fetchmany(self._page_rows)]
        if sum(map(len, rows)) > LIMIT:
            raise MemoryError
        return f"[{','.join(rows)}]"

    def _describe(self, select: str, values: dict[str, Any]) -> tuple[list[str], list[str]]:
        described = self._db.execute(f"describe select * from (\n{select}\n)", values).fetchall()
        return [row[0] for row in described], [row[1] for row in described]

    def _start(
        self, select: str, names: list[str], types: list[str], values: dict[str, Any], ordered: bool
    ) -> dict[str, Any]:
        columns = [f"c{at}" for at in range(len(names))]
        decimals = [*map(self._decimals, types)]
        cells = ", ".join(map(_as_json, columns, types, decimals))
        order = f"order by {', '.join(columns)}" if ordered else ""
        self._db.execute(
            f"select json_array({cells}) from (\n{select}\n) t({', '.join(columns)}) {order}", values
        )
        self._page_rows = _PAGE_CELLS // len(names) + 1
        return {
            "names": names,
            "types": types,
            "page": self.page(),
            "full": self._page_rows,
            "decimals": decimals,
        }

    def _decimals(self, type: str) -> list[list[str | int | None]]:
        """The way to each decimal in a value of this type."""
        if "DECIMAL(" not in type:
            return []
        import duckdb

        try:
            return list(_ways_to_decimals(self._db.sqltype(type)))
        except duckdb.Error:
            return []

    def sheet(self, path: str, name: str | None) -> dict[str, Any]:
        """The names of a workbook's sheets, and one of them as CSV: by default the first with cells."""
        from python_calamine import CalamineWorkbook, SheetVisibleEnum

        from cuecard.sources.engine.number_formats import spell
        from cuecard.sources.engine.uncalculated import uncalculated

        with open(path, "rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        hidden = {one.name for one in book.sheets_metadata if one.visible != SheetVisibleEnum.Visible}
        names = sorted(book.sheet_names, key=hidden.__contains__)
        wanted = [one for one in names if name is None or one.casefold().strip() == name.casefold().strip()]
        text = io.StringIO()
        for found in wanted:
            sheet = book.get_sheet_by_name(found)
            rows, start = sheet.to_python(preserve_errors=True), sheet.start or (0, 0)
            del sheet
            empty, zeros = uncalculated(path, found, book.sheet_names.index(found))
            for row, column in zeros:
                rows[row - start[0]][column - start[1]] = ""
            formatted = spell(path, found, rows, start)
            errors: list[object] = []
            # One stray cell can add a million empty rows.
            filled = (row if row.count("") < len(row) else () for row in rows)
            csv.writer(text).writerows([_as_text(cell, errors) for cell in row] for row in filled)
            if text.tell() or name is not None:
                blanks = {
                    "an error such as #N/A": len(errors),
                    "a formula that was never calculated": empty + len(zeros),
                }
                return {
                    "sheets": names,
                    "sheet": found,
                    "blanks": {kind: count for kind, count in blanks.items() if count},
                    "formatted": formatted and formatted._asdict(),
                    "csv": text.getvalue() if text.tell() <= LIMIT else None,
                }
        return {"sheets": names, "sheet": None, "blanks": {}, "formatted": None, "csv": ""}


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _ways_to_decimals(type: Any) -> Iterator[list[str | int | None]]:
    """A step is a field of a struct or a union, a place in a tuple, or `None` for all of a list or a map."""
    if type.id == "decimal":
        yield []
    elif type.id in ("struct", "union", "tuple"):
        for at, (name, inner) in enumerate(type.children):
            yield from ([at if type.id == "tuple" else name, *way] for way in _ways_to_decimals(inner))
    elif type.id in ("list", "array", "map"):
        yield from ([None, *way] for way in _ways_to_decimals(type.children[type.id == "map"][1]))


def _as_json(column: str, type: str, decimals: list[Any]) -> str:
    """A decimal goes as text, for its spelling. A short float by its own digits, not by a long one's."""
    if type == "FLOAT":
        return f"{column}::varchar::double"
    as_text = re.sub(r"""("[^"]*"|'[^']*')|DECIMAL\([\d, ]+\)""", lambda found: found[1] or "VARCHAR", type)
    return f"{column}::{as_text}" if decimals else column


def _as_text(cell: object, errors: list[object]) -> str:
    """An error is empty, and is added to `errors`."""
    if isinstance(cell, float):
        # A spreadsheet holds fifteen digits.
        return str(int(cell)) if cell.is_integer() and abs(cell) < 1e21 else f"{cell:.15g}"
    if isinstance(cell, str):
        return cell.replace("\0", "")
    if type(cell).__name__ == "CellError":
        errors.append(cell)
        return ""
    return str(cell).lower() if isinstance(cell, bool) else str(cell)


def _in_words_of(query: str, message: str) -> str:
    """The first line. What it quotes may be a cell, unless the query has it, or it is a list of types."""
    words = set(re.findall(r"\w+", query.lower()))

    def told(quote: re.Match[str]) -> str:
        unknown = [word for word in re.findall(r"\w+", quote[0]) if word.lower() not in words]
        return quote[0] if all(map(_is_type, unknown)) else "…"

    line = re.sub(r"^\w+ Error: ", "", message.partition("\n")[0]).rstrip("!.")
    return re.sub(r"""(?<!\w)(["']).*\1|(?<=STRUCT)\(.*\)""", told, line)


def _is_type(word: str) -> bool:
    others = ("VARCHAR", "DOUBLE", "BOOLEAN", "DECIMAL", "DATE", "TIMESTAMP", "INTERVAL", "JSON", "NULL")
    return word in others or word in ("STRING_LITERAL", "INTEGER_LITERAL") or bool(_WHOLE.fullmatch(word))


def main() -> None:
    if sys.platform == "linux":
        limit_memory(_MOST_MEMORY)
    engine = Engine()

    def answer(line: bytes) -> bytes:
        method, seconds, *arguments = orjson.loads(line)
        end_after(seconds)
        try:
            return orjson.dumps({"ok": getattr(engine, method)(*arguments)})
        except Refusal as refusal:
            return orjson.dumps({"error": str(refusal), "private": False})
        except Exception as error:
            kind = type(error).__name__
            stray = re.search(rf"{STRAY}\d+", str(error).partition("\n")[0])
            cause = stray[0] if stray else _FAILURES.get(kind, f"it failed ({kind})")
            if str(error).startswith("Invalid Input Error: Malformed JSON in file"):
                cause = BAD_JSON
            elif str(error).startswith("Cell limit exceeded"):
                cause = NO_MEMORY
            return orjson.dumps({"error": cause, "private": True})

    serve(answer, 0)
