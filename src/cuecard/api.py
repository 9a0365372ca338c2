"""`cuecard.Card`: a card that can read the working folder and draw itself as text."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, cast

from cuecard.card import Card as ProgrammedCard
from cuecard.card.view import Reader
from cuecard.catalog import Catalog

if TYPE_CHECKING:
    from collections.abc import Sequence


class _FilesOnDemand:
    """Most cards read no file, and the parsers take longer to import than such a card takes to check."""

    def __init__(self, folder: str, allow: Sequence[str]) -> None:
        self._arguments = (folder, allow)
        self._files: Reader | None = None

    def __getattr__(self, name: str) -> Any:
        if self._files is None:
            from cuecard.sources import Files

            self._files = Files(self._arguments[0], allow=self._arguments[1])
        return getattr(self._files, name)


def working_folder(allow: Sequence[str] = ()) -> Reader:
    """A reader for the folder that is current now. `allow` names files that the person chose themselves."""
    import os

    return cast(Reader, _FilesOnDemand(os.getcwd(), allow))


class Card(ProgrammedCard):
    def __init__(
        self, catalog: Catalog | None = None, *, title: str = "", reader: Reader | None = None
    ) -> None:
        super().__init__(catalog, title=title, reader=reader or working_folder())

    def text(self, width: int = 80) -> str:
        """The card as plain text."""
        from cuecard.render.text import plain_text

        return plain_text(self.tree(static=True), width)
