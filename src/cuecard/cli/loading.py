"""A card from a file that is named on the command line."""

from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING

from cuecard.api import working_folder
from cuecard.card import Card
from cuecard.cli.errors import UsageError
from cuecard.language.limits import PROGRAM_CHARS

if TYPE_CHECKING:
    from cuecard.card.base import BaseCard
    from cuecard.catalog import Catalog

_SCRIPTS = (".ts", ".js", ".mts", ".mjs")
_PROGRAMS = (".genui", ".oui")


def load_card(path: str, catalog: Catalog | None = None) -> BaseCard:
    """The live card for a program, a script, a data file, or `-` for a program on standard input."""
    suffix = os.path.splitext(path)[1].lower()
    card: BaseCard
    if suffix in _SCRIPTS:
        from cuecard.card.scripted import ScriptedCard
        from cuecard.script import Kernel

        card, text = ScriptedCard(Kernel(), reader=working_folder()), _read(path)
    elif suffix in _PROGRAMS or path == "-" or catalog is not None:
        card, text = Card(catalog, reader=working_folder()), _read(path)
    else:
        from cuecard.sources import obvious_program

        if not os.path.isfile(path):
            raise UsageError(f"{path} is no file.")
        card = Card(title=os.path.basename(path), reader=working_folder(allow=[path]))
        text = obvious_program(path)
    card.feed(text)
    card.close()
    return card


def load_catalog(path: str | None) -> Catalog | None:
    from cuecard.catalog import Catalog

    try:
        return None if path is None else Catalog.load(path)
    except (OSError, ValueError) as error:
        raise UsageError(f"{path}: {getattr(error, 'strerror', None) or error}") from None


def _read(path: str) -> str:
    try:
        with open(
            sys.stdin.fileno() if path == "-" else path, encoding="utf-8-sig", closefd=path != "-"
        ) as file:
            # One more than the limit is enough for the card to refuse it.
            return file.read(PROGRAM_CHARS + 1)
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
