"""Rows of text as a table: what is title, header, record and total, and which columns are numbers.

Work goes a batch of rows at a time, through loops that run in C, and a column stays text until it is wanted.
So a million rows cost little more than splitting them, and take the room of their file.
"""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, count, zip_longest
from operator import itemgetter
from typing import Any

from cuecard.sources import headers
from cuecard.sources.errors import SourceError
from cuecard.sources.numbers import Cells, decimal_mark, number_in, possible_marks
from cuecard.sources.reading import EDITION, Reading
from cuecard.sources.separated import Pieces, Rows, Separated, is_filled
from cuecard.table import Table

TOTAL = (
    r"(?:grand |overall )?totals?(?: \(.*\))?:?|(?:gesamt(?:summe)?|summe|totale|totaal|итого|合计|合計):?"
)

_SAMPLE_ROWS = 50


def read_table(text: str, promised: str, reading: Reading) -> Table:
    """`promised` is the separator that the file's name stands for."""
    separated = Separated(text, promised, reading.cut, as_saved=reading.edition < EDITION)
    separator, characters = separated.separator, len(text)
    reading.layout |= {"separator": separator, "quoted": separated.quoted, "skipped": int(separated.declared)}
    batches = separated.batches(reading.progress)
    sample: list[tuple[int, list[str]]] = []
    numbers = count()
    while len(sample) < _SAMPLE_ROWS and (batch := next(batches, None)) is not None:
        assert not isinstance(batch, Pieces)
        sample += ((at, row) for row, at in zip(batch, numbers, strict=False) if is_filled(row))
    rows = [row for _, row in sample]
    names, first_rows, clear = _header(rows[:_SAMPLE_ROWS], reading)
    first_rows += rows[_SAMPLE_ROWS:]
    reading.layout["skipped"] += sample[-len(first_rows)][0] if first_rows else 0
    separated.width = len(names)
    del text, separated
    columns = _columns(chain([first_rows], batches), len(names), characters, reading.remarks)
    if reading.edition == EDITION and not reading.cut:
        _drop_totals(columns, reading.remarks)
    starts = [0, *accumulate(piece.count("\0") for piece in (columns[0] if columns else ()))]
    names += [""] * (len(columns) - len(names))
    kept = [at for at, name in enumerate(names) if name or any(piece.strip("\0") for piece in columns[at])]
    reading.layout |= {"width": len(columns), "kept": kept}

    # Where the comma is the decimal mark, spreadsheets part cells by semicolons.
    usual = reading.args.get("decimal") or ("," if separator == ";" else ".")
    sure = ".," if "decimal" in reading.args else "." if separator == "," else ""
    cells: dict[str, Sequence[Any]] = {}
    for name, at in zip(unique([names[at] or f"column{at + 1}" for at in kept]), kept, strict=True):
        reading.progress(1)
        cells[name] = Cells(
            columns[at], starts, decimal_mark(name, columns[at], usual, sure, reading.remarks)
        )
        if name == "id" and reading.edition < EDITION:
            cells[name] = _ids_as_saved(columns[at], starts, columns, separator)
    return Table(cells, clear_names=clear, partial=reading.cut)


def unique(names: list[str]) -> list[str]:
    """A repeated name becomes `name_2`."""
    seen: Counter[str] = Counter()
    result = []
    for name in names:
        while seen[name]:
            seen[name] += 1
            name = f"{name}_{seen[name]}"
        seen[name] = 1
        result.append(name)
    return result


def _header(rows: list[list[str]], reading: Reading) -> tuple[list[str], list[list[str]], bool]:
    """The column names, the rows below them, and whether the names are clear."""
    told, remarks = reading.args.get("header"), reading.remarks
    titles = 0 if told is False else _titles(rows)
    if titles:
        more = f" and {titles - 1} more" if titles > 1 else ""
        remarks.append(f"left out above the header: {_quoted(rows[0])}{more}")
    if not rows:
        return [], [], True
    first, *below = rows[titles:]
    clear = headers.is_clear(first, below)
    if told is None:
        named = headers.stands_out(first, below if reading.edition else []) or (
            clear and reading.edition == EDITION
        )
        if not named:
            remarks.append("its first row looks like data, so the columns are named column1 and so on")
        elif not clear and below:
            remarks.append("its first row was taken for the header")
    if not (named if told is None else told):
        return [""] * len(first), [first, *below], True
    return [name.strip() for name in first], below, clear


def _titles(rows: list[list[str]]) -> int:
    """How many rows of titles and comments stand above the header."""
    filled = [sum(map(bool, map(str.strip, row))) for row in rows]
    usual = sorted(filled)[len(filled) // 2] if rows else 0
    for at, (row, cells) in enumerate(zip(rows[:-1], filled, strict=False)):
        is_comment = row[0].startswith("# ") and len(row) != len(rows[-1])
        # A header with one name is a header if the name is not the first, as over an index column.
        is_title = cells * 2 <= usual and (bool(row[0].strip()) or usual > 2)
        if not (is_comment or is_title):
            return at
    return max(len(rows) - 1, 0)


def _columns(
    batches: Iterator[Rows | Pieces], named: int, characters: int, remarks: list[str]
) -> list[list[str]]:
    """Each column's pieces."""
    columns: list[list[str]] = [[] for _ in range(named)]
    sizes: list[int] = []
    total = 0
    long: list[int] = []
    short: list[int] = []
    for batch in batches:
        if not isinstance(batch, Pieces):
            if set(map(len, batch)) != {named} or not all(map(str.strip, map(itemgetter(0), batch))):
                if not (batch := list(filter(is_filled, batch))):
                    continue
                long += (total + at for at, row in enumerate(batch, 1) if is_filled(row[named:]))
                short += (total + at for at, row in enumerate(batch, 1) if len(row) < named)
                width = max(named, *map(len, batch))
                if max(width, len(columns)) * (total + len(batch)) > 8 * characters + 100_000:
                    raise SourceError("its rows differ too much in length to make a table")
                batch = [row + [""] * (width - len(row)) for row in batch]
            batch = Pieces("\0" + "\0".join(cells) for cells in zip(*batch, strict=True))
        columns += (["\0" * size for size in sizes] for _ in range(len(batch) - len(columns)))
        sizes.append(batch[0].count("\0"))
        total += sizes[-1]
        for column, piece in zip_longest(columns, batch):
            column.append(_trimmed(piece or "\0" * sizes[-1]))
    if long:
        remarks.append(f"more cells than the header in {_rows(long)}; a cell with the separator needs quotes")
    if short:
        remarks.append(f"fewer cells than the header in {_rows(short)}")
    return columns


def _trimmed(piece: str) -> str:
    padded = (" " in piece and (" \0" in piece or "\0 " in piece or piece[-1] == " ")) or "\u00a0" in piece
    return "\0".join(map(str.strip, piece.split("\0"))) if padded else piece


def _drop_totals(columns: list[list[str]], remarks: list[str]) -> None:
    """A last row of totals is no record. It says what it is, or else has no label and adds up."""
    if len(columns) < 2 or not columns[0]:
        return
    last = [column[-1].rpartition("\0")[2] for column in columns]
    above = [[*column[:-1], column[-1].rpartition("\0")[0]] for column in columns]
    records = sum(piece.count("\0") for piece in above[0][:4])
    words = [cell for cell in last if re.search(r"[^\W\d]", cell) and not re.search(r"\d", cell)]
    label = words[0] if len(words) == 1 else None
    if label and re.fullmatch(TOTAL, label, re.IGNORECASE):
        # In a table of measures by name, `total` is one of them, and may come many times.
        labels = above[last.index(label)]
        is_totals = records > 0 and not any(f"\0{label}\0" in piece + "\0" for piece in labels)
    else:
        may_be = (label or "").lower() in ("sum", "sum:", "all") or (
            not words and not last[0] and records > 2
        )
        is_totals = may_be and records > 1 and any(map(_adds_up, above, last))
    if is_totals:
        remarks.append(f"left out as totals: {_quoted(last)}")
        columns[:] = [list(filter(None, column)) for column in above]


def _adds_up(pieces: list[str], total: str) -> bool:
    mark = possible_marks([*pieces, "\0" + total])[:1]
    wanted = number_in(total, mark) if mark else None
    numbers = list(filter(None, Cells(pieces, [0], mark))) if wanted else []
    return len(numbers) > 1 and math.isclose(sum(numbers), wanted or 0, rel_tol=1e-4)


def _ids_as_saved(
    pieces: list[str], starts: list[int], columns: list[list[str]], separator: str
) -> list[Any]:
    """Cards of earlier editions keep their ticks by `id`, which they read as a bare number if they could."""
    marks, text = possible_marks(pieces), "".join(pieces)
    # They also took points for the Indian groups of two.
    if not marks and "." in possible_marks([text.translate(str.maketrans(".,", ",."))]):
        marks = ","
    if len(marks) == 2:
        proven = {found for found in map(possible_marks, columns) if len(found) == 1}
        marks = proven.pop() if len(proven) == 1 else "," if separator == ";" and "," in text else "."
    if re.search(r"[^\0\d)](?![^\0])", text):
        marks = ""
    return [float(id) if isinstance(id, float) else id for id in Cells(pieces, starts, marks or None)]


def _rows(numbers: list[int]) -> str:
    return f"row {numbers[0]:,}" + (f" and {len(numbers) - 1:,} more" if len(numbers) > 1 else "")


def _quoted(row: list[str]) -> str:
    text = " · ".join(filter(None, map(str.strip, row)))
    return f"“{text if len(text) <= 80 else text[:79] + '…'}”"
