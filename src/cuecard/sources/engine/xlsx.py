"""Finding a sheet's cells in an xlsx, for what calamine does not tell of them."""

from __future__ import annotations

import zipfile
from collections.abc import Iterator
from functools import cache
from typing import IO
from xml.etree.ElementTree import fromstring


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


@cache
def column_number(letters: bytes) -> int:
    return column_number(letters[:-1]) * 26 + letters[-1] - ord("A") + 1 if letters else 0
