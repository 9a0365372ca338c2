"""What is wrong with a program, told so that a model can fix it in one try."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

ERROR = "error"
"""Something was left out."""
WARNING = "warning"
"""Something was repaired."""


class Problem(NamedTuple):
    severity: str
    code: str
    statement: str | None
    line: int
    column: int
    message: str

    def __str__(self) -> str:
        if not self.line:
            return f"{self.severity}: {self.message}"
        where = f"line {self.line}:{self.column}"
        where = f"{self.statement} ({where})" if self.statement else where
        return f"{where}: {self.severity}: {self.message}"


class Note(NamedTuple):
    """A problem whose place is still an offset into the program."""

    severity: str
    code: str
    at: int
    message: str


def nearest(name: str, known: Iterable[str]) -> str | None:
    """The known name that `name` was most likely meant to be."""
    from difflib import get_close_matches

    folded = {other.lower(): other for other in known if other != name}
    close = get_close_matches(name.lower(), folded, 1, 0.7)
    return folded[close[0]] if close else None


def suggest(name: str, known: Iterable[str], otherwise: str) -> str:
    near = nearest(name, known)
    return f"Did you mean {near}?" if near else otherwise


def no_such_field(field: str, fields: Iterable[str]) -> str:
    names = list(fields)
    listed = ", ".join(name[:40] for name in names[:30]) + (", …" if len(names) > 30 else "")
    return f"No record has the field {field}. Use one of: {listed}."
