"""Whether a table's column is numbers, as spreadsheets write them in any country. The column alone decides.

A column comes in pieces of a few hundred cells, each one string with a zero character before each cell.
So a pattern or a parser takes a whole piece in one call, and a cell is an object only once it is wanted.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any

from cuecard.patterns import pattern
from cuecard.spelled import Spelled, number

_EXACT_BELOW = 2**53
SPACES = " \u00a0\u202f\u2009'’"
# Fewer are read sooner than orjson is imported.
_MANY_PIECES = 3
_MOST_REMEMBERED = 100_000
NO_NUMBER = r"(?i:nan|n/?a|#n/a|null|none|\\n|-)"


def _column_pattern(point: str, groups: str) -> re.Pattern[str]:
    """A leading zero marks a code, such as `007`, and not a number. India groups by two, with commas."""
    lakhs = r"(?:,\d\d)*" if point == "." else ""
    whole = rf"(?:[1-9]\d{{0,2}}(?:{lakhs}[{groups}]\d{{3}})+|[1-9]\d*|0)"
    size = rf"(?:{whole}(?:[{point}]\d+)?|[{point}]\d+)(?:[eE][-+]?\d{{1,3}})?"
    return pattern(rf"(?:\0(?:[-+−]?{size}|\({size}\)|{NO_NUMBER})?(?![^\0]))*+", re.ASCII)


_PATTERNS = {".": _column_pattern(".", "," + SPACES), ",": _column_pattern(",", "." + SPACES)}
_SIGNS = {"−": "-", "(": "-", ")": None, **dict.fromkeys(SPACES)}
_TO_PLAIN = {
    ".": str.maketrans({**_SIGNS, ",": None}),
    ",": str.maketrans({**_SIGNS, ".": None, ",": "."}),
}
_CODE = pattern(r"\x000\d")
_GAP = pattern(rf"\0({NO_NUMBER})(?![^\0])")
_OF_JSON = b"-+.0123456789eE\0"
_DIGITS_AS_ZERO = bytes.maketrans(b"123456789E", b"000000000e")
_ADDRESSES = pattern(r"(?:\0(?:(?:(?:25[0-5]|2[0-4]\d|1?\d?\d)(?:\.|(?![^\0]))){4})?(?![^\0]))*+")
_VERSIONS = pattern(r"(?:\0(?:\d\d?(?:\.(?:0|[1-9]\d?))?)?(?![^\0]))*+")
_VERSION_NAME = pattern(r"version|release|^(?:ver|python|py|node|ruby|php|go)$", re.IGNORECASE)


class Cells(Sequence[Any]):
    """A column as text in `pieces`, of which each begins at the row that `starts` gives.

    With a decimal `mark` its cells are numbers. An empty cell is `None`.
    """

    def __init__(self, pieces: list[str], starts: list[int], mark: str | None = None) -> None:
        self.pieces = pieces
        self.mark = mark
        self._starts = starts
        self._last: tuple[int, list[str]] = (-1, [])

    def __len__(self) -> int:
        return self._starts[-1]

    def __getitem__(self, row: Any) -> Any:
        at, last = bisect_right(self._starts, row) - 1, self._last
        if last[0] != at:
            last = self._last = at, self.pieces[at].split("\0")
        cell = last[1][row - self._starts[at] + 1]
        return number_in(cell, self.mark) if self.mark else cell or None

    def __iter__(self) -> Iterator[Any]:
        known = _Known(self.mark)
        sample = "".join(self.pieces[:6]).split("\0")
        repeats = len(set(sample)) < len(sample) * 0.9
        return chain.from_iterable(self._values(piece, known, repeats) for piece in self.pieces)

    def _values(self, piece: str, known: _Known, repeats: bool = False) -> list[Any]:
        if not repeats and self.mark is None:
            return [cell or None for cell in piece.split("\0")[1:]]
        is_long = len(self.pieces) >= _MANY_PIECES
        if is_long and not repeats and self.mark == "." and "e" not in piece and "E" not in piece:
            numbers = None if "-0" in piece else _as_json(piece)
            if numbers is not None:
                return _respelled(numbers, piece) if "." in piece else numbers
        return list(map(known.__getitem__, piece.split("\0")[1:]))


class _Known(dict[str, Any]):
    """Each cell's value by its text, so that a column of few distinct values holds each of them once."""

    def __init__(self, mark: str | None) -> None:
        self._mark = mark

    def __missing__(self, cell: str) -> Any:
        value = number_in(cell, self._mark) if self._mark else cell or None
        if len(self) < _MOST_REMEMBERED:
            self[cell] = value
        return value


def _respelled(numbers: list[Any], piece: str) -> list[Any]:
    """Most cells print as they are written. Only a long one, or one that ends in 0, may not."""
    if b"0" * 7 in piece.encode().translate(_DIGITS_AS_ZERO) or ".0000" in piece:
        return [number(cell) if cell else None for cell in piece.split("\0")[1:]]
    row = -1
    for part in (piece + "\0").split("0\0")[:-1]:
        row += part.count("\0") + (row >= 0)
        if "." in (cell := part.rpartition("\0")[2]):
            numbers[row] = Spelled(numbers[row], cell + "0")
    return numbers


def number_in(cell: str, mark: str) -> float | None:
    """Of a cell that fits a column of numbers with this decimal mark."""
    if not cell or cell[-1] not in "0123456789)":
        return None
    plain = cell.translate(_TO_PLAIN[mark])
    return number(cell) if plain == cell else Spelled(float(plain), cell)


def possible_marks(pieces: list[str]) -> str:
    """The decimal marks under which every cell is a number that a float holds: none, one or both."""
    marks = ".,"
    for piece in pieces:
        if _is_whole(piece):
            continue
        if len(pieces) < _MANY_PIECES or _as_json(piece) is None:
            marks = "".join(mark for mark in marks if _PATTERNS[mark].fullmatch(piece))
        elif "," in marks and "." in piece and not _PATTERNS[","].fullmatch(piece):
            marks = marks.replace(",", "")
        if not marks or _has_huge(piece, marks[0]):
            return ""
    return marks


def _is_whole(piece: str) -> bool:
    """The commonest case, without a number being made."""
    digits = piece.encode().translate(_DIGITS_AS_ZERO)
    return not digits.translate(None, b"0\0") and b"0" * 16 not in digits and not _CODE.search(piece)


def _has_huge(piece: str, mark: str) -> bool:
    digits = piece.encode().translate(_DIGITS_AS_ZERO, (",." + SPACES).encode())
    if b"e" not in digits and b"0" * 16 not in digits:
        return False
    numbers = (mark == "." and _as_json(piece)) or [number_in(cell, mark) for cell in piece.split("\0")]
    return max(map(abs, filter(None, numbers)), default=0) >= _EXACT_BELOW


def decimal_mark(name: str, pieces: list[str], usual: str, sure: str, remarks: list[str]) -> str | None:
    """`None` for a column of text. `usual` settles `1,234` and `1.234`: a guess, but for `sure` marks."""
    marks = possible_marks(pieces)
    if not marks:
        if stray := _stray_cell(pieces):
            remarks.append(f"{name} is text, as row {stray[0]:,} holds no number ({stray[1][:20]})")
        return None
    if not any(re.search(r"\d", piece) for piece in pieces) or _are_labels(name, pieces):
        return None
    # Each way to write a gap has one of these.
    gapped = (piece for piece in pieces if "-" in piece or "n" in piece or "N" in piece)
    gaps = [gap for piece in gapped for gap in _GAP.findall(piece)]
    if gaps:
        remarks.append(f"{', '.join(dict.fromkeys(gaps))} in {name} counts as empty ({len(gaps):,}×)")
    if len(marks) == 1:
        return marks
    marked = next((piece for piece in pieces if "." in piece or "," in piece), None)
    if marked is None:
        return "."
    cell = next(cell for cell in marked.split("\0") if "." in cell or "," in cell)
    if not any(mark in cell for mark in sure):
        meaning = "a decimal mark" if usual in cell else "parting thousands"
        remarks.append(f"the {'point' if '.' in cell else 'comma'} in {name} ({cell}) was read as {meaning}")
    return usual


def _are_labels(name: str, pieces: list[str]) -> bool:
    """Network addresses, or versions: as numbers, 3.10 would come before 3.9 and be the same as 3.1."""
    if not any("." in piece for piece in pieces):
        return False
    if all(map(_ADDRESSES.fullmatch, pieces)):
        return True
    if not all(map(_VERSIONS.fullmatch, pieces)):
        return False
    cells = {cell for piece in pieces for cell in piece.split("\0")}
    tenths = {cell.partition(".")[0] for cell in cells if re.fullmatch(r"\d+\.[1-9]0", cell)}
    if _VERSION_NAME.search(name):
        return any(re.search(r"\.\d\d", cell) for cell in cells)
    # Amounts have either all their decimals or none that are needless, and spread over all hundredths.
    return not any(re.search(r"\.[4-9]\d", cell) for cell in cells) and any(
        re.fullmatch(r"\d+\.\d", cell) and cell.partition(".")[0] in tenths for cell in cells
    )


def _as_json(piece: str) -> list[Any] | None:
    """The common case, in one call: every filled cell is a number as JSON writes it."""
    import orjson

    if _has_words(piece):
        return None
    listed = piece.replace("\0", ",") + ","
    with suppress(orjson.JSONDecodeError):
        if numbers := orjson.loads(f"[{listed[1:-1]}]"):
            return numbers  # type: ignore[no-any-return]
    # Twice, as neighbouring empty cells share a comma.
    listed = listed.replace(",,", ",null,").replace(",,", ",null,")
    with suppress(orjson.JSONDecodeError):
        return orjson.loads(f"[{listed[1:-1]}]")  # type: ignore[no-any-return]
    return None


def _has_words(piece: str) -> bool:
    return bool(piece.encode().translate(None, _OF_JSON))


def _stray_cell(pieces: list[str]) -> tuple[int, str] | None:
    """The first cell that keeps a column of numbers from being one, as a line of units does, with its row."""
    sample = list(filter(None, "".join(pieces[:2])[:2000].split("\0")))
    for form in _PATTERNS.values():
        fitting = [cell for cell in sample if form.fullmatch("\0" + cell) and not _GAP.match("\0" + cell)]
        if not fitting or len(fitting) * 3 < len(sample) * 2:
            continue
        row = 1
        for piece in pieces:
            end = form.match(piece).end()  # type: ignore[union-attr]
            row += piece.count("\0", 0, end)
            if end < len(piece):
                cell = piece[end + 1 :].partition("\0")[0]
                is_label = re.fullmatch(r"0\d+|\d+(?:\.\d+){2,}.*", cell)
                return None if is_label else (row, cell)
    return None
