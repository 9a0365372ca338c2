"""How the fields that hold marks bind them. The code for each loads with its first named field."""

from __future__ import annotations

from typing import Any

from cuecard.catalog.marks import Marks, kind_of
from cuecard.language.origins import ORIGINS
from cuecard.language.vocabulary import Arguments, Binding


def _binding(kind: str, subject: str, *more: str, settings: tuple[str, ...] = ()) -> Binding:
    """`settings` are the arguments that the kind's `of` takes by name."""

    def accept(value: Any, args: Arguments) -> Marks:
        own = {name: args.get(name) for name in settings}
        return kind_of(kind).of(value, args.get(subject), args.get(ORIGINS), **own)

    def verify(value: Any, args: Arguments) -> None:
        accept(None, args).verify(value)

    def start(args: Arguments) -> Marks:
        return accept(args.get("value"), args)

    return Binding(
        (subject, *more, *settings),
        start,
        accept,
        lambda held, args: accept(held, args).value(),
        verify=verify,
        follows=True,
    )


TICKS = _binding("ticks", "rows", "value")
PICKS = _binding("picks", "options", "value", settings=("other",))
REVIEW = _binding("review", "hunks")
CODE_COMMENTS = _binding("comments", "code")
PROSE_COMMENTS = _binding("comments", "text")
