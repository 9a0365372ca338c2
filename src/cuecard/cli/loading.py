"""A card from a file that is named on the command line."""

from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING, NamedTuple

from cuecard.api import working_folder
from cuecard.cli.errors import UsageError
from cuecard.language.limits import PROGRAM_CHARS
from cuecard.live.making import blank

if TYPE_CHECKING:
    from cuecard.card.base import BaseCard
    from cuecard.catalog import Catalog

_SCRIPTS = (".ts", ".js", ".mts", ".mjs")
_PROGRAMS = (".genui", ".oui")


class Program(NamedTuple):
    """A card's text, and the files that the person `named` for it."""

    text: str
    title: str = ""
    scripted: bool = False
    named: tuple[str, ...] = ()


def read_program(path: str, is_program: bool = False) -> Program:
    """A program, a script, a data file's obvious card, or for `-` a program on standard input."""
    suffix = os.path.splitext(path)[1].lower()
    if suffix in _SCRIPTS or suffix in _PROGRAMS or path == "-" or is_program:
        return Program(_read(path), scripted=suffix in _SCRIPTS)
    from cuecard.sources import obvious_program

    if not os.path.isfile(path):
        raise UsageError(f"{path} is no file.")
    return Program(obvious_program(path), os.path.basename(path), named=(path,))


def load_card(path: str, catalog: Catalog | None = None) -> BaseCard:
    """The finished card for a path that `read_program` takes."""
    program = read_program(path, is_program=catalog is not None)
    card = blank(program.scripted, program.title, working_folder(program.named), catalog)
    card.feed(program.text)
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
