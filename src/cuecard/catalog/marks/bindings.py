"""How Data, Diff, Code and Markdown bind their marks. The code for each loads with its first named field."""

from __future__ import annotations

from typing import Any

from cuecard.catalog.marks import Marks, kind_of
from cuecard.language.origins import ORIGINS
from cuecard.language.vocabulary import Arguments, Binding


def _binding(kind: str, subject: str, *more: str) -> Binding:
    def accept(value: Any, args: Arguments) -> Marks:
        return kind_of(kind).of(value, args.get(subject), args.get(ORIGINS))

    def verify(value: Any, args: Arguments) -> None:
        accept(None, args).verify(value)

    def start(args: Arguments) -> Marks:
        return accept(args.get("value"), args)

    return Binding(
        (subject, *more),
        start,
        accept,
        lambda held, args: accept(held, args).value(),
        verify=verify,
        follows=True,
    )


TICKS = _binding("ticks", "rows", "value")
REVIEW = _binding("review", "hunks")
CODE_COMMENTS = _binding("comments", "code")
PROSE_COMMENTS = _binding("comments", "text")
