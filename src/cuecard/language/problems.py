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


class Quoting(str):
    """A message that quotes what an expression gave, which may be a source's value."""

    quote: str
    discreet: str

    def within(self, program: str) -> str:
        """The message, without its quote unless the program's own text has it."""
        return str(self) if self.quote in program else self.discreet


def quoting(before: str, quote: str, after: str) -> str:
    message = Quoting(before + quote + after)
    message.quote, message.discreet = quote, f"{before}(a computed name){after}"
    return message


def nearest(name: str, known: Iterable[str]) -> str | None:
    """The known name that `name` was most likely meant to be."""
    from difflib import get_close_matches

    others = [other for other in known if other != name]
    # Of `button` and `Button`, the one that starts as `name` does comes last, and so wins.
    others.sort(key=lambda other: other[:1].isupper() == name[:1].isupper())
    folded = {other.lower(): other for other in others}
    # One slip in a name of two or three letters leaves two thirds of it.
    close = get_close_matches(name.lower(), folded, 1, 0.7 if len(name) > 3 else 0.66)
    return folded[close[0]] if close else None


def suggest(name: str, known: Iterable[str], otherwise: str) -> str:
    near = nearest(name, known)
    return f"Did you mean {near}?" if near else otherwise


def no_such_field(field: str, fields: Iterable[str]) -> str:
    names = list(fields)
    listed = ", ".join(name[:40] for name in names[:30]) + (", …" if len(names) > 30 else "")
    return quoting("No record has the field ", field, f". Use one of: {listed}.")
