"""A card's life, as one table.

A card is a preview while its text arrives. When the text ends it goes live, or is disabled if it is a
script that does not run. A later version supersedes it. Any card can start again as a preview, to take
a new version in place.

Code asks a phase what it allows, not what it is called. Renderers read it from the root, by `phase_of`.
"""

from __future__ import annotations

from collections.abc import Mapping
from enum import StrEnum
from typing import Any, Self


class Phase(StrEnum):
    """Where a card is in its life."""

    complete: bool
    """Its text has ended, so its sources are read and its problems are known."""
    takes_input: bool
    """Fields and views answer the person."""
    acts: bool
    """It sends, opens, runs its script and follows its files."""
    _next: list[str]

    # fmt: off
    #             name          complete  input   acts    may become
    PREVIEW    = "preview",     False,    True,   False,  "live disabled superseded"
    LIVE       = "live",        True,     True,   True,   "preview disabled superseded"
    DISABLED   = "disabled",    True,     False,  False,  "preview superseded"
    SUPERSEDED = "superseded",  True,     False,  False,  "preview"
    # fmt: on

    def __new__(
        cls, name: str, complete: bool = False, takes_input: bool = False, acts: bool = False, next: str = ""
    ) -> Self:
        phase = str.__new__(cls, name)
        phase._value_ = name
        phase.complete, phase.takes_input, phase.acts, phase._next = complete, takes_input, acts, next.split()
        return phase

    def to(self, phase: Phase) -> Phase:
        """`phase`, if a card may go there from here. Staying is always allowed."""
        if phase is not self and phase not in self._next:
            raise ValueError(f"A {self} card cannot become {phase}.")
        return phase


_BY_NAME: dict[object, Phase] = {phase.value: phase for phase in Phase}


def phase_of(root: Mapping[str, Any]) -> Phase:
    """The phase in a root's props. A tree that names none is live."""
    return _BY_NAME.get(root.get("phase"), Phase.LIVE)
