"""Showing a built-in card from the command line."""

from __future__ import annotations

import argparse
import os
import sys
import time
from contextlib import suppress

from cuecard.cli.errors import UsageError
from cuecard.cli.loading import Program
from cuecard.cli.showing import ask, new_card
from cuecard.hosts.common import settings
from cuecard.sources.built_in import BuiltIn
from cuecard.sources.errors import LIMIT

_KEPT_SECONDS = 7 * 24 * 3600


def show_built_in(card: BuiltIn, args: argparse.Namespace) -> int:
    os.chdir(card.folder)
    program = Program(card.program, card.title, named=tuple(card.named))
    return ask(new_card(program, card.subject, goes_on=True), args, card.program)


def piped_file(what: str) -> str:
    """Standard input as a private file. The same bytes get the same name, and so go on with their card."""
    import hashlib

    if os.isatty(0):
        raise UsageError(f"- reads {what} from a pipe, and standard input is the terminal.")
    data = sys.stdin.buffer.read(LIMIT + 1)
    if not data.strip():
        raise UsageError("nothing came through the pipe.")
    folder = settings.load().home / "piped"
    file = folder / hashlib.sha256(data).hexdigest()[:16]
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for old in folder.iterdir():
            with suppress(OSError):
                if old.stat().st_mtime < time.time() - _KEPT_SECONDS:
                    old.unlink()
        file.write_bytes(data)
    except OSError as error:
        raise UsageError(f"{folder}: {error.strerror}.") from None
    return str(file)
