"""The cells of an xlsx that calamine gives as empty though they are not, so that the person can be told."""

from __future__ import annotations

import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from typing import IO
from xml.etree.ElementTree import fromstring

_KINDS = {
    "an error such as #N/A": re.compile(rb'<c [^>]*\bt="e"'),
    # A program that writes a formula does not work it out. One that gave empty text is marked as text.
    "a formula that was never calculated": re.compile(
        rb'<c\b(?![^>]*\bt="str")[^>]*><f\b[^>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>'
    ),
}


def blanks(path: str, sheet: str) -> dict[str, int]:
    """How many cells of the sheet hold each such thing. Nothing for the other formats of workbook."""
    counts: Counter[str] = Counter()
    try:
        with zipfile.ZipFile(path) as book, book.open(sheet_part(book, sheet)) as part:
            for cells in whole_cells(part):
                if b't="e"' in cells or b"<f" in cells:
                    counts.update({kind: len(pattern.findall(cells)) for kind, pattern in _KINDS.items()})
    except (zipfile.BadZipFile, KeyError):
        return {}
    return dict(+counts)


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
