"""What is wrong with a program, told so that a model can fix it in one try.

A problem may quote values, and whether it arises may depend on them: `1 / (rows[0].pay > 9000)` asks a
question of a file. So no model is told a running card's problems. It gets those of a *dry run*: the same text
with nothing entered, and with a stand-in for each source that is made from its shape (`unknown.py`). A
problem that only the real card has is shown on the card, to the person alone.
"""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

ERROR = "error"
"""Something was left out."""
WARNING = "warning"
"""Something was repaired."""
GUESS = "guess"
"""The code of a warning that the person is shown, as they are an error."""

_MOST_FIELDS = 30


class Problem(NamedTuple):
    """One thing that is wrong, with its place in the program and what to write."""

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


def nearest(name: str, known: Iterable[str], likeness: float = 0.7) -> str | None:
    """The known name that `name` was most likely meant to be."""
    from difflib import get_close_matches

    others = [other for other in known if other != name]
    # Of `button` and `Button`, the one that starts as `name` does comes last, and so wins.
    others.sort(key=lambda other: other[:1].isupper() == name[:1].isupper())
    folded = {other.lower(): other for other in others}
    # One slip in a name of two or three letters leaves two thirds of it.
    close = get_close_matches(name.lower(), folded, 1, likeness if len(name) > 3 else 0.66)
    return folded[close[0]] if close else None


def suggest(name: str, known: Iterable[str], otherwise: str) -> str:
    near = nearest(name, known)
    return f"Did you mean {near}?" if near else otherwise


def no_such_field(field: str, fields: Iterable[str]) -> str:
    names = list(islice(fields, _MOST_FIELDS + 1))
    listed = [name[:40] if name.isprintable() else ascii(name[:40]) for name in names[:_MOST_FIELDS]]
    more = ", …" * (len(listed) < len(names))
    return f"No record has the field {field}. Use one of: {', '.join(listed)}{more}."
