"""Whether a table's first row names its columns, and whether that is beyond doubt."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise

from cuecard.patterns import pattern

Row = Sequence[str]

_LOOKED_AT = 200
_VALUE = pattern(
    r"""
      \w@\w | :// | ^(?:~|\.{0,2}|[A-Za-z]:)[/\\]\w     # An address or a path
    | \d{5} | \d+(?:[-.:/ ]\d+){2}                      # An account, a phone, a date, a host
    | \d[A-Za-z]+\d+[A-Za-z]+\d | [A-Z\d]{20}           # A hash or a key
    | (?:[a-z]{1,2}[A-Z\d]+){4} | [A-Za-z\d+]{40}
    """,
    re.VERBOSE,
)
_NUMBER = pattern(r"[-+]?[$€£]?\d[\d.,]*%?")
_YEAR = pattern(r"(?:19|20)\d\d")
_DAY = pattern(r"(?:19|20)\d\d-\d\d-\d\d")
_STATUS_CODE = pattern(r"20[0-6]|30[1-8]|4[0-2]\d|50[0-4]")
_NAME = pattern(r"[#%]?|[^\W\d][\w .,()\[\]/%#$€£°?+-]*|\d{1,4}|(?:19|20)\d\d-\w\w(?:-\d\d)?")
_USUAL_NAME = pattern(
    r"(?:.*[ _-])?(?:id|name|title|label|key|value|type|kind|status|category|description|summary|message|text"
    r"|email|username|owner|author|team|file|path|url|route|endpoint|host|service|city|country|region|date"
    r"|timestamp|version|level|severity|item|product|metric|question|notes?|comment)",
    re.IGNORECASE,
)
_NO_VALUE = frozenset({"", "-", "n/a", "na", "nan", "none", "null", "\\n"})


def stands_out(first: Row, rows: Sequence[Row]) -> bool:
    """Whether the first row may name the columns. It may, unless it is like the `rows` below it."""
    if all(re.fullmatch(r"-?[\d.]+", cell) for cell in first):
        return False
    is_alike = False
    for cell, below in _columns(first, rows):
        form, forms = _form(cell), list(map(_form, below))
        if form not in forms or (form == "word" and forms.count(form) * 3 <= len(forms)):
            return True
        if _YEAR.fullmatch(cell) and not all(map(_YEAR.fullmatch, below)):
            return True
        is_alike |= form != "word" or below.count(cell) >= max(2, len(below) / 4)
    return not is_alike or not first[0].strip() or _is_scale(first[1:])


def is_clear(first: Row, rows: Sequence[Row]) -> bool:
    """Whether it surely does. Only then is a model told of it, since a row of data may hold anything."""
    names = [cell.strip() for cell in first]
    if any(_VALUE.search(name) and not _DAY.fullmatch(name) for name in names):
        return False
    columns = _columns(first, rows)
    # A word over cells of which none is one.
    contrasts = [
        len(below) for cell, below in columns if _form(cell) == "word" and "word" not in map(_form, below)
    ]
    if max(contrasts, default=0) > 1:
        return True
    if not all(map(_NAME.fullmatch, names)):
        return False
    # A number may be a name only if it is unlike a cell: one of a row of years, status codes or steps.
    numbers = [name for name in names if name.isdecimal()]
    if numbers and not (_is_scale(numbers) or _is_series(numbers)):
        return False
    if len(numbers) > 1 and _is_series(numbers) and not any(_is_series(row[-len(numbers) :]) for row in rows):
        return True
    if contrasts:
        return True
    usual = [name for name in names if _USUAL_NAME.fullmatch(name)]
    return len(usual) > 1 or any(all(name not in row for row in rows if row != first) for name in usual)


def _columns(first: Row, rows: Sequence[Row]) -> list[tuple[str, list[str]]]:
    """Each filled cell of the first row, with the filled cells below it if there are any."""
    rows = [row for row in rows if row != first]
    columns = []
    for at, cell in enumerate(map(str.strip, first[:_LOOKED_AT])):
        below = [text for row in rows if at < len(row) and (text := row[at].strip()).lower() not in _NO_VALUE]
        if cell.lower() not in _NO_VALUE and below:
            columns.append((cell, below))
    return columns


def _form(text: str) -> str:
    return "number" if _NUMBER.fullmatch(text) else "value" if _VALUE.search(text, 0, _LOOKED_AT) else "word"


def _is_series(cells: Row) -> bool:
    return len(set(cells)) == len(cells) and any(
        all(map(form.fullmatch, cells)) for form in (_YEAR, _STATUS_CODE)
    )


def _is_scale(cells: Row) -> bool:
    """As `1, 2, 3` or `10, 100, 1000` over the columns of a matrix."""
    if len(cells) < 3 or not all(re.fullmatch(r"\d{1,15}", cell) for cell in cells):
        return False
    pairs = list(pairwise(map(int, cells)))
    steps, factors = {b - a for a, b in pairs}, {b / a if a else 0 for a, b in pairs}
    return min(steps) > 0 and 1 in (len(steps), len(factors))
