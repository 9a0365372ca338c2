"""Formulas that were never calculated. calamine gives only values, so each format's marks are read here.

A program that writes a formula does not work it out. It leaves the result out, or puts a stand-in there and
asks for a calculation. A true result may look like a stand-in, so none counts where another that is marked
alike has a result of its own.
"""

from __future__ import annotations

import re
import struct
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from html import unescape
from itertools import product
from typing import NamedTuple

import olefile

from cuecard.sources.engine.xlsx import column_number, sheet_part, whole_cells

Place = tuple[int, int]

_XLSX_FORMULA = rb"<f\b[^>]*(?:/>|>[^<]*</f>)"
# One that gave empty text is marked as text.
_XLSX_EMPTY = re.compile(rb'<c\b(?![^>]*\bt="str")[^>]*>%b(?:<v ?/>|<v></v>)?</c>' % _XLSX_FORMULA)
_XLSX_ZERO = re.compile(rb'<c r="([A-Z]+)(\d+)"(?: s="\d+")?>%b<v>0</v>' % _XLSX_FORMULA)
_XLSX_RESULT = re.compile(rb"%b<v>(?!0?<)" % _XLSX_FORMULA)

# A program that calculates gives the cell a paragraph, even for empty text.
_ODS_BARE = re.compile(rb"""table:formula=(?:"[^"]*+"|'[^']*+')[^>]*+(?:(?<=/)>|>\s*+</)""")
_ODS_SHEET = re.compile(rb'<table:table\s[^>]*?\btable:name="([^"]*)"')
_ODS_ROW, _ODS_CELLS = b"<table:table-row", (b"<table:table-cell", b"<table:covered-table-cell")
_ODS_ROW_GROUP = re.compile(rb"<table:table-row[s-]")
_ODS_VALUE = re.compile(rb'office:(?:\w+-)?value="([^"]*)')
_ODS_ROWS = re.compile(rb'number-rows-repeated="(\d+)')
_ODS_COLUMNS = re.compile(rb'number-columns-repeated="(\d+)')

_XLS_FORMULA, _XLS_END, _XLS_SHEET, _XLS_CALCULATOR = 0x06, 0x0A, 0x85, 0x1C1
_XLS_ON_LOAD = 2
_XLS_EMPTY, _XLS_ZERO = b"\3\0\0\0\0\0\xff\xff", bytes(8)
_XLS_ASKING_ZERO = re.compile(rb"\x06\0.{8}\0{8}[\x02\x03\x0a\x0b]\0", re.DOTALL)
_XLS_HEAD, _XLS_CELL = struct.Struct("<HH"), struct.Struct("<HH2x8sH")


class Uncalculated(NamedTuple):
    """How many such formulas calamine gives as empty, and the row and column of those it gives as 0."""

    empty: int = 0
    zeros: Sequence[Place] = ()


def uncalculated(path: str, sheet: str, position: int) -> Uncalculated:
    """Those of the sheet that has this name and this position in its workbook."""
    with suppress(zipfile.BadZipFile, LookupError, OSError, struct.error):
        if olefile.isOleFile(path):
            with olefile.OleFileIO(path) as file:
                stream = file.openstream("Workbook" if file.exists("Workbook") else "Book")
                return _in_xls(stream.read(), position)
        with zipfile.ZipFile(path) as book:
            if "content.xml" in book.namelist():
                return _in_ods(book.read("content.xml"), sheet)
            return _in_xlsx(book, sheet)
    return Uncalculated()


def _in_xlsx(book: zipfile.ZipFile, sheet: str) -> Uncalculated:
    empty, zeros = 0, list[tuple[bytes, bytes]]()
    stands_in = bool(re.search(rb'fullCalcOnLoad="(?:1|true)"', book.read("xl/workbook.xml")))
    with book.open(sheet_part(book, sheet)) as part:
        for cells in (cells for cells in whole_cells(part) if b"<f" in cells):
            empty += len(_XLSX_EMPTY.findall(cells))
            stands_in = stands_in and not _XLSX_RESULT.search(cells)
            if stands_in and b"<v>0</v>" in cells:
                zeros += _XLSX_ZERO.findall(cells)
    places = [(int(row) - 1, column_number(letters) - 1) for letters, row in zeros] if stands_in else []
    return Uncalculated(empty, places)


def _in_ods(content: bytes, sheet: str) -> Uncalculated:
    """Equal neighbours are written once, with their number."""
    if not _ODS_BARE.search(content):
        return Uncalculated()
    starts = [(unescape(found[1].decode()), found.start()) for found in _ODS_SHEET.finditer(content)]
    begin = dict(starts)[sheet]
    end = next((at for _, at in starts if at > begin), len(content))
    empty, zeros, stands_in, row, counted = 0, list[Place](), True, 0, begin
    for bare in _ODS_BARE.finditer(content, begin, end):
        cell = content.rfind(b"<", begin, bare.start())
        line = content.rfind(_ODS_ROW, begin, cell)
        tag = content[cell : bare.end()]
        rows = 1 + _repeats(_ODS_ROWS, content[line:cell])
        columns = 1 + _repeats(_ODS_COLUMNS, tag)
        if not (value := _ODS_VALUE.search(tag)):
            empty += rows * columns
        elif value[1] not in (b"0", b"0.0"):
            stands_in = False
        elif stands_in:
            above, left, counted = content[counted:line], content[line:cell], line
            row += above.count(_ODS_ROW) - len(_ODS_ROW_GROUP.findall(above)) + _repeats(_ODS_ROWS, above)
            column = sum(map(left.count, _ODS_CELLS)) + _repeats(_ODS_COLUMNS, left)
            zeros += product(range(row, row + rows), range(column, column + columns))
    return Uncalculated(empty, zeros if stands_in else ())


def _repeats(attribute: re.Pattern[bytes], xml: bytes) -> int:
    """How many more rows or cells there are than are written."""
    return sum(int(times) - 1 for times in attribute.findall(xml)) if b"-repeated" in xml else 0


def _in_xls(stream: bytes, position: int) -> Uncalculated:
    """The format cannot leave a result out. Excel and LibreOffice note that they have calculated the file."""
    top = [*_xls_records(stream, 0, (_XLS_SHEET, _XLS_CALCULATOR))]
    if any(kind == _XLS_CALCULATOR for kind, _ in top):
        return Uncalculated()
    empty_stands_in, zero_stands_in = _XLS_EMPTY in stream, bool(_XLS_ASKING_ZERO.search(stream))
    if not (empty_stands_in or zero_stands_in):
        return Uncalculated()
    (start,) = struct.unpack_from("<I", stream, top[position][1])
    empty, zeros = 0, []
    for _, at in _xls_records(stream, start, (_XLS_FORMULA,)):
        row, column, result, flags = _XLS_CELL.unpack_from(stream, at)
        if result == _XLS_EMPTY:
            empty += 1
        elif result == _XLS_ZERO and flags & _XLS_ON_LOAD:
            zeros.append((row, column))
        else:
            empty_stands_in = False
            zero_stands_in = zero_stands_in and not flags & _XLS_ON_LOAD
        if not (empty_stands_in or zero_stands_in):
            break
    return Uncalculated(empty if empty_stands_in else 0, zeros if zero_stands_in else ())


def _xls_records(stream: bytes, at: int, kinds: tuple[int, ...]) -> Iterator[tuple[int, int]]:
    """Each record of these kinds in the part that starts here, and where its body lies."""
    kind, head = None, _XLS_HEAD.unpack_from
    while kind != _XLS_END:
        kind, size = head(stream, at)
        if kind in kinds:
            yield kind, at + 4
        at += 4 + size
