"""Ticks, verdicts and comments, which belong to a thing and not to its place.

A Data, Checklist, Diff, Code or Markdown holds one immutable `Marks`, which knows the data that it was made
on. Given other data, `follow` finds each marked thing again by its content, with one of three outcomes:

    shown      it is in the new data, wherever it now stands
    hidden     a formula leaves it out, but the card still has it: the mark is counted and sent
    outdated   it has changed or gone: the person sees that, and the mark passes to nothing else

Tick `old-spike` in `[old-spike, main]`, and let the file become `[main]`: the tick is outdated, though
`main` now has its position. Where content cannot tell two things apart, a mark is outdated too.

No program can make a `Marks`. What it gives a field is plain data, which the field's binding reads.
"""

from __future__ import annotations

import zlib
from collections.abc import Iterator
from importlib import import_module
from typing import Any, ClassVar, Self

from cuecard.language.origins import Following, Origins

_KINDS = {
    "ticks": "ticks:Ticks",
    "picks": "picks:Picks",
    "review": "reviews:Review",
    "comments": "documents:Annotations",
}


class Marks(Following):
    """What the person has marked in some data. Each change gives a new one."""

    kind: ClassVar[str]
    data: Any = None
    """The argument that it was last followed to. `None` after a restore."""
    origins: Origins | None = None
    round = 0
    """How many messages have carried these marks, where that matters to them."""
    _length = 0
    _saved: dict[str, Any] | None = None

    @classmethod
    def of(cls, value: Any, data: Any, origins: Origins | None) -> Marks:
        """From marks of this kind, or a value that a program gives. Raises `ValueError` for anything else."""
        raise NotImplementedError

    def verify(self, value: Any) -> None:
        """For a value from outside the card: raises `ValueError` where `of` would make do."""

    def follow(self, data: Any, origins: Origins | None = None) -> Self:
        """The same marks on other data. Data that could not be read tells nothing, and changes nothing."""
        origins = origins or self.origins
        # A list that is still arriving grows in place.
        length = len(data) if isinstance(data, list) else 0
        is_same = data is self.data and length == self._length
        if data is None or (is_same and (origins is None or origins.are(self.origins))):
            return self
        moved = self.replace(data=data, origins=origins, _length=length)
        moved._arrive(self)
        return moved

    def _arrive(self, before: Self) -> None:
        """Find in `self.data` what was marked `before`."""
        raise NotImplementedError

    def replace(self, **changes: Any) -> Self:
        changed = object.__new__(type(self))
        vars(changed).update(vars(self) | changes, _saved=None)
        return changed

    def value(self) -> Any:
        """`$name`, as a program reads it."""
        raise NotImplementedError

    def hidden_ticks(self) -> Iterator[str]:
        """The names of the things that are ticked and in `value`, though they do not show."""
        return iter(())

    def sent_in(self, message: str) -> Self:
        """After the person has sent this message."""
        return self

    def unsent(self, round: int) -> Self:
        """After the message of this round has turned out not to arrive."""
        return self

    def save(self) -> dict[str, Any]:
        """Plain data for `recalled`. What is shown is saved briefly, as a restored card has the same data."""
        if self._saved is None:
            self._saved = {"kind": self.kind, **self._save()}
        return self._saved

    def _save(self) -> dict[str, Any]:
        raise NotImplementedError

    @classmethod
    def _recall(cls, saved: dict[str, Any]) -> Self:
        raise NotImplementedError


def kind_of(kind: str) -> type[Marks]:
    module, name = _KINDS[kind].split(":")
    found: type[Marks] = getattr(import_module(f"{__name__}.{module}"), name)
    return found


def recalled(saved: dict[str, Any]) -> Marks:
    return kind_of(saved["kind"])._recall(saved)


def checksum(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))
