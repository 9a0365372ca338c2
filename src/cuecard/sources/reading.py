"""What a format's reader is handed with the bytes, and what comes of reading a source."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from cuecard.lines import Lines
from cuecard.table import Table

EDITION = 2
"""The rules by which a table's rows become records. A saved card keeps its own, as its ticks rely on them.

In 0, a first row is a header unless it is all numbers. In 1, it is compared with the rows below. In 2, it
may also be known by its words, a row of totals is left out, and ids keep their spelling.
"""


@dataclass
class Reading:
    """One reading of one file. `args` are those of `read`. A `cut` reading has only the file's start."""

    args: Mapping[str, Any] = field(default_factory=dict)
    edition: int = EDITION
    cut: bool = False
    find: Callable[[str], str | None] = lambda path: None
    """A path that the file names, if it passes the path rule."""
    progress: Callable[[float], None] = lambda share: None
    """To be called often, with how much is done. It raises once nobody wants the result."""
    offer: Callable[[Callable[[], Any]], None] = lambda first_rows: None
    """Takes a way to make what can be shown before the end."""
    remarks: list[str] = field(default_factory=list)
    """What was guessed or left out, for the person. These may quote the file."""
    layout: dict[str, Any] = field(default_factory=dict)
    """How a table lies in its file, for the engine to read the rest of a cut one."""


@dataclass
class Loaded:
    """A source as it stands.

    `shown` is what Data and Log draw: a table by columns, or lines. Unless the source is `whole`, that is
    only a part, and formulas get nothing. While it is `pending`, a later `Loaded` will follow.
    """

    shown: Any = None
    size: int = 0
    error: str | None = None
    remarks: list[str] = field(default_factory=list)
    whole: bool = True
    pending: bool = False
    progress: str | None = None
    private: bool = False
    """Whether the error depends on values, and so is for the person alone."""
    describe: Callable[[], str] = field(default=lambda: "not read", compare=False, repr=False)

    @cached_property
    def shape(self) -> str:
        return self.describe()

    @cached_property
    def value(self) -> Any:
        """As plain data, which takes long to make of a large file."""
        return _plain(self.shown)

    def has(self, value: object) -> bool:
        """Whether this very object is what it gave."""
        return value is self.shown or value is vars(self).get("value", self.shown)


class Database(dict[str, Table]):
    """Tables by name."""


def _plain(shown: Any) -> Any:
    if isinstance(shown, Database):
        return {name: table.records() for name, table in shown.items()}
    return (
        shown.records() if isinstance(shown, Table) else shown.text() if isinstance(shown, Lines) else shown
    )
