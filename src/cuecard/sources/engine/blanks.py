"""The cells of a workbook that calamine gives as empty though they are not, to tell the person of them."""

from __future__ import annotations

import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from html import unescape
from typing import IO
from xml.etree.ElementTree import fromstring

# A program that writes a formula does not work it out. One that gave empty text is marked as text.
_UNCALCULATED = re.compile(rb'<c\b(?![^>]*\bt="str")[^>]*><f\b[^>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>')
_ODS_SHEET_OR_ERROR = re.compile(
    rb'<table:table [^>]*?\btable:name="([^"]*)"|<table:table-row\b([^>]*)'
    rb'|<table:table-cell\b([^>]*value-type="error"[^>]*)'
)


def blanks(path: str, sheet: str, errors: int) -> dict[str, int]:
    """How many cells of the sheet hold each such thing. `errors` are those that calamine has found."""
    uncalculated = 0
    with suppress(zipfile.BadZipFile, KeyError), zipfile.ZipFile(path) as book:
        if "content.xml" in book.namelist():
            errors = errors or _ods_errors(book.read("content.xml"), sheet)
        else:
            with book.open(sheet_part(book, sheet)) as part:
                with_formulas = (cells for cells in whole_cells(part) if b"<f" in cells)
                uncalculated = sum(len(_UNCALCULATED.findall(cells)) for cells in with_formulas)
    counts = {"an error such as #N/A": errors, "a formula that was never calculated": uncalculated}
    return {kind: count for kind, count in counts.items() if count}


def _ods_errors(content: bytes, sheet: str) -> int:
    """LibreOffice writes an error as an empty text with a mark of its own, and equal neighbours only once."""
    if b'value-type="error"' not in content:
        return 0
    count, rows, is_wanted = 0, 1, False
    for name, row, cell in _ODS_SHEET_OR_ERROR.findall(content):
        times = int(found[1]) if (found := re.search(rb'-repeated="(\d+)"', row or cell)) else 1
        if name:
            is_wanted = unescape(name.decode()) == sheet
        elif not cell:
            rows = times
        elif is_wanted:
            count += rows * times
    return count


def sheet_part(book: zipfile.ZipFile, sheet: str) -> str:
    sheets = fromstring(book.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    ids = {one.get("name"): id for one in sheets for key, id in one.items() if key.endswith("}id")}
    parts = {one.get("Id"): one.attrib for one in fromstring(book.read("xl/_rels/workbook.xml.rels"))}
    target = parts[ids[sheet]]["Target"]
    return target[1:] if target.startswith("/") else f"xl/{target}"


def whole_cells(part: IO[bytes]) -> Iterator[bytes]:
    rest = b""
    while more := part.read(4 << 20):
        text = rest + more
        # The tag may have a prefix, as in `</x:c>`.
        cells, end, rest = text.rpartition(b"</c>" if b"</c>" in text else b":c>")
        yield cells + end
        rest = rest[-100_000:]
