"""Making a card, from nothing or from its saved text. The script kernel loads only when a script needs it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, cast

from cuecard.card import ProgrammedCard
from cuecard.card.base import BaseCard
from cuecard.card.view import Reader
from cuecard.catalog import Catalog

if TYPE_CHECKING:
    from cuecard.sources import Files

PROGRAM = ("statements", "source")
"""The parts of a saved card that hold its text, which no event changes."""


class _FilesOnDemand:
    def __init__(self, *arguments: Any, **options: Any) -> None:
        self._arguments, self._options = arguments, options
        self._files: Files | None = None

    def __getattr__(self, name: str) -> Any:
        if self._files is None:
            from cuecard.sources import Files

            self._files = Files(*self._arguments, **self._options)
        return getattr(self._files, name)


files_on_demand = cast("type[Files]", _FilesOnDemand)
"""Gives a reader that is made on first use. Most cards read no file, and need none of its imports."""


def blank(scripted: bool, title: str, reader: Reader | None, catalog: Catalog | None = None) -> BaseCard:
    if not scripted:
        return ProgrammedCard(catalog, title=title, reader=reader)
    from cuecard.card.scripted import ScriptedCard
    from cuecard.script import Kernel

    return ScriptedCard(Kernel(), title=title, reader=reader)


def restored(saved: dict[str, Any], reader: Reader) -> BaseCard:
    if saved["kind"] != "script":
        return ProgrammedCard.restore(saved, reader=reader)
    from cuecard.card.scripted import ScriptedCard
    from cuecard.script import Kernel

    return ScriptedCard.restore(saved, Kernel(), reader=reader)


def notice(title: str, text: str) -> BaseCard:
    """Stands in for a card that cannot be loaded."""
    card = ProgrammedCard(title=title)
    card.feed(f'root = Surface([Notice("{text}", null, "warning")])')
    card.close()
    return card
