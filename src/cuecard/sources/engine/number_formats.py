"""What an xlsx's number formats do to its cells. calamine gives only values, so the formats are read here.

A format that pads gives its cell a spelling: under `0.00`, 434.5 is `434.50`. No format changes a value:
under `0.0%`, 0.1234 stays as it is, and its column is noted, so that the person can be told.
"""

from __future__ import annotations

import re
import zipfile
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from typing import IO, Any, NamedTuple
from xml.etree.ElementTree import fromstring

from cuecard.sources.engine.xlsx import column_number, sheet_part, whole_cells

# A workbook gives these by number alone. Each code does to digits what the standard's does.
_BUILT_IN = {
    **dict.fromkeys((1, 3, 37, 38, 41), "0"),
    **dict.fromkeys((2, 4, 39, 40, 43), "0.00"),
    **dict.fromkeys((5, 6, 42), "$0"),
    **dict.fromkeys((7, 8, 44), "$0.00"),
    **dict.fromkeys((9, 10), "0%"),
    **dict.fromkeys((11, 48), "0E+0"),
    **dict.fromkeys((12, 13), "?/?"),
}
# Quoted and escaped text, a currency, and then what takes only room or gives a colour or a locale.
_ASIDE = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|[_*].|\[[A-Za-z]{3}[^\]]*\]')
_DIGITS = re.compile(r"[$ ()+-]*(?=\.?[#?0])((?:,?[#?0])*)(?:\.(0*)([#?]*))?[$ ()+-]*")
_CELL = re.compile(rb"<c[\s/>]")
_PLACE = re.compile(
    rb"<(?:\w+:)?(?:(row)|c)(?=[\s/>])"
    rb"""(?=(?:[^>]*?\sr=["']([A-Z]*)(\d+))?)(?=(?:[^>]*?\ss=["'](\d+))?)"""
)


class Padding(NamedTuple):
    """A format that shows a number's own digits: at least so many, and at most so many decimals."""

    whole: int
    decimals: int
    most_decimals: int
    has_unit: bool


class Formatted(NamedTuple):
    """The columns in which a cell got a spelling, and those in which the sheet shows one otherwise."""

    padded: list[int]
    altered: list[int]


def spell(path: str, sheet: str, rows: list[list[Any]], start: tuple[int, int]) -> Formatted | None:
    """Turns padded numbers into their text, in `rows` that begin at `start`. `None` if it is no xlsx."""
    padded, altered = set(), set()
    try:
        with zipfile.ZipFile(path) as book, book.open(sheet_part(book, sheet)) as part:
            styles = _styles(book)
            for row, column, sections in _cells(part, styles, start) if styles else ():
                is_inside = 0 <= row < len(rows) and 0 <= column < len(rows[row])
                if not is_inside or type(value := rows[row][column]) not in (float, int):
                    continue
                padding = sections[0 if value > 0 else 1 if value < 0 else 2]
                text = padding and _padded(value, padding)
                if text and text != f"{value:.15g}":
                    rows[row][column] = text
                    padded.add(column)
                if not (padding and text) or padding.has_unit:
                    altered.add(column)
    except (zipfile.BadZipFile, KeyError):
        return None
    return Formatted(sorted(padded), sorted(altered))


def _styles(book: zipfile.ZipFile) -> dict[bytes, list[Padding | None]]:
    """By a style's number, what it does to a positive number, a negative one and zero, if anything."""
    if "xl/styles.xml" not in book.namelist():
        return {}
    root = fromstring(book.read("xl/styles.xml"))
    codes = {str(id): code for id, code in _BUILT_IN.items()}
    for one in root.iterfind("{*}numFmts/{*}numFmt"):
        codes[one.get("numFmtId", "")] = one.get("formatCode", "")
    styles = (codes.get(one.get("numFmtId", "0"), "") for one in root.iterfind("{*}cellXfs/{*}xf"))
    return {b"%d" % at: sections for at, code in enumerate(styles) if (sections := _sections(code))}


@cache
def _sections(code: str) -> list[Padding | None]:
    """Empty for dates, text and General. `None` stands for a section that does more than pad."""

    def as_unit(aside: re.Match[str]) -> str:
        text = "".join(filter(None, aside.groups()))
        return "$" if text.strip(" ()+-") else text

    bare = re.sub(r"[^\0-\x7f]", "$", _ASIDE.sub(as_unit, code))
    if re.fullmatch(r"|@|general(?:;@)?|(?!.*general).*[ymdhs].*", bare, re.IGNORECASE):
        return []
    found = [_DIGITS.fullmatch(section) for section in bare.split(";")[:3] if "@" not in section]
    sections = [
        one
        and Padding(
            one[1].count("0"), len(one[2] or ""), len(one[2] or "") + len(one[3] or ""), "$" in one[0]
        )
        for one in found
    ]
    # With a condition, the sign does not choose the section.
    return [None] * 3 if "[" in bare or not sections else [*sections, sections[0], sections[0]][:3]


def _padded(value: float, padding: Padding) -> str | None:
    """`None` if the format would round it. A spreadsheet holds fifteen digits."""
    digits = f"{abs(value):.15g}"
    whole, _, decimals = (f"{Decimal(digits):f}" if "e" in digits else digits).partition(".")
    if len(decimals) > padding.most_decimals:
        return None
    if len(whole) > 15:
        return str(int(value))
    text = f"{whole.zfill(padding.whole)}.{decimals.ljust(padding.decimals, '0')}".removesuffix(".")
    return "-" + text if value < 0 else text


def _cells(
    part: IO[bytes], styles: dict[bytes, list[Padding | None]], start: tuple[int, int]
) -> Iterator[tuple[int, int, list[Padding | None]]]:
    """Each cell with one of the styles. A row or cell that does not give its place follows the last."""
    row = column = 0
    styled = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>]*? s="(%b)"' % b"|".join(styles))
    for cells in whole_cells(part):
        # Where every cell gives its place first, as is usual, the others need not be looked at.
        last_row = cells.rfind(b"<row")
        if b"0" not in styles and last_row > 0 and cells.count(b'<c r="') == len(_CELL.findall(cells)):
            for letters, digits, style in styled.findall(cells, 0, last_row):
                yield int(digits) - 1 - start[0], column_number(letters) - 1 - start[1], styles[style]
            cells = cells[last_row:]
        for is_row, letters, digits, style in _PLACE.findall(cells):
            if is_row:
                row, column = int(digits or row + 1), 0
                continue
            column = column_number(letters) if letters else column + 1
            if sections := styles.get(style or b"0"):
                yield int(digits or row) - 1 - start[0], column - 1 - start[1], sections
