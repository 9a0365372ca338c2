"""Showing a built-in card from the command line."""

from __future__ import annotations

import argparse
import os
import sys
import time
from contextlib import suppress
from pathlib import Path

from cuecard.cli.beside import codex_thread, open_beside
from cuecard.cli.errors import UsageError
from cuecard.cli.loading import Program
from cuecard.cli.showing import ask, new_card
from cuecard.hosts.common import settings
from cuecard.sources.built_in import KEPT_FOLDER, BuiltIn, kept
from cuecard.sources.errors import LIMIT, SourceError
from cuecard.store import Store

_KEPT_SECONDS = 7 * 24 * 3600


def show_built_in(card: BuiltIn, args: argparse.Namespace) -> int:
    if thread := codex_thread():
        return open_beside(card, thread, args.web)
    os.chdir(card.folder)
    program = Program(card.program, card.title, named=tuple(card.named))
    return ask(new_card(program, card.subject, card.surface), args, card.program)


def piped_file(what: str) -> str:
    """Standard input as a private file."""
    if os.isatty(0):
        raise UsageError(f"- reads {what} from a pipe, and standard input is the terminal.")
    data = sys.stdin.buffer.read(LIMIT + 1)
    if not data.strip():
        raise UsageError("nothing came through the pipe.")
    return kept_file(data)


def kept_file(data: bytes) -> str:
    place = settings.load()
    with suppress(OSError):
        _drop_old_copies(place.home / KEPT_FOLDER, place.store)
    try:
        return kept(data, place.home)
    except SourceError as error:
        raise UsageError(f"{error}.") from None


def _drop_old_copies(folder: Path, store: Store) -> None:
    """Those that no saved card reads."""
    if old := [copy for copy in folder.iterdir() if copy.stat().st_mtime < time.time() - _KEPT_SECONDS]:
        programs = "".join(store.programs())
        for copy in old:
            if copy.name not in programs and not store.trouble:
                copy.unlink()
