"""Checks that tell a model of a Mermaid diagram that cannot be read. The libraries load only for one."""

from __future__ import annotations

from collections.abc import Iterator

from cuecard.language.problems import WARNING
from cuecard.language.vocabulary import Arguments


def readable_diagram(args: Arguments) -> Iterator[tuple[str, str, str]]:
    return _unreadable([args["source"]])


def readable_fences(args: Arguments) -> Iterator[tuple[str, str, str]]:
    if "mermaid" in args["text"]:
        from cuecard.diagrams import fences_in

        yield from _unreadable(fences_in(args["text"]))


def _unreadable(sources: list[str]) -> Iterator[tuple[str, str, str]]:
    from cuecard.diagrams import problems_in

    return ((WARNING, "bad-diagram", problem) for problem in problems_in(sources))
