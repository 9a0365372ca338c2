"""What a format's reader is handed with the bytes, and what comes of reading a source."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any

from cuecard.lines import Lines
from cuecard.table import Table

EDITION = 2
"""The rules by which a table's rows become records. A saved card keeps its own, as its ticks rely on them.

In 0, a first row is a header unless it is all numbers. In 1, it is compared with the rows below. In 2, it
may also be known by its words, a row of totals is left out, and ids keep their spelling.
"""


class Reading:
    """One reading of one file. `args` are those of `read`.

    `find` gives a path that the file names, if it passes the path rule. `progress` is to be called often,
    with how much is done, and raises once nobody wants the result. `offer` takes a way to make what can be
    shown before the end.
    """

    def __init__(
        self,
        args: Mapping[str, Any] | None = None,
        edition: int = EDITION,
        find: Callable[[str], str | None] = lambda path: None,
        progress: Callable[[float], None] = lambda share: None,
        offer: Callable[[Callable[[], Any]], None] = lambda first_rows: None,
    ) -> None:
        self.args, self.edition = args or {}, edition
        self.find, self.progress, self.offer = find, progress, offer
        self.cut = False
        """Whether it has only the file's start."""
        self.remarks: list[str] = []
        """What was guessed or left out, for the person. These may quote the file."""
        self.layout: dict[str, Any] = {}
        """How a table lies in its file, for the engine to read the rest of a cut one."""


class Loaded:
    """A source as it stands.

    `shown` is what Data and Log draw: a table by columns, or lines. Unless the source is `whole`, that is
    only a part, and formulas get nothing. While it is `pending`, a later `Loaded` will follow. A `private`
    error depends on values, and so is for the person alone.
    """

    def __init__(
        self,
        shown: Any = None,
        size: int = 0,
        *,
        error: str | None = None,
        private: bool = False,
        remarks: Sequence[str] = (),
        whole: bool = True,
        pending: bool = False,
        describe: Callable[[], str] = lambda: "not read",
    ) -> None:
        self.shown, self.size, self.remarks, self.describe = shown, size, list(remarks), describe
        self.error, self.private = error, private
        self.whole, self.pending = whole, pending
        self.progress: str | None = None

    def replace(self, **changes: Any) -> Loaded:
        later = Loaded()
        vars(later).update({name: getattr(self, name) for name in vars(later)}, **changes)
        return later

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
