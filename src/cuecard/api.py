"""The Python API: a card that reads the working folder, and one call that shows a card written in Python."""

from __future__ import annotations

from typing import TYPE_CHECKING

from cuecard.card import ProgrammedCard
from cuecard.card.view import Reader
from cuecard.catalog import Catalog
from cuecard.live.making import files_on_demand

if TYPE_CHECKING:
    from collections.abc import Sequence

    from cuecard.hosts.common.outcome import Outcome
    from cuecard.nodes import Props
    from cuecard.script.python import Describe, OnEvent


def working_folder(allow: Sequence[str] = ()) -> Reader:
    """A reader for the folder that is current now. `allow` names files that the person chose themselves."""
    import os

    return files_on_demand(os.getcwd(), allow=allow)


class Card(ProgrammedCard):
    """A card in the language, whose sources are in the current folder."""

    def __init__(
        self, catalog: Catalog | None = None, *, title: str = "", reader: Reader | None = None
    ) -> None:
        super().__init__(catalog, title=title, reader=reader or working_folder())

    def text(self, width: int = 80) -> str:
        """The card as plain text."""
        from cuecard.render.text import plain_text

        return plain_text(self.tree(static=True), width)


def show_card(
    describe: Describe,
    on_event: OnEvent | None = None,
    *,
    state: Props | None = None,
    title: str = "",
    keys: bool = False,
    timeout: float | None = None,
) -> Outcome:
    """Show a card on the terminal until it is answered or dismissed. Raises `ValueError` if it fails."""
    from cuecard.hosts.python_card import python_card
    from cuecard.hosts.tty import show

    card = python_card(describe, on_event, state=state, title=title, keys=keys)
    if not card.has_content:
        raise ValueError(f"The card could not be drawn: {card.problems[0]}")
    return show(card, timeout=timeout)
