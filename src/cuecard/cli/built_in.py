"""Showing a built-in card from the command line."""

from __future__ import annotations

import argparse
import os
import sys

from cuecard.cli.beside import codex_thread, open_beside
from cuecard.cli.errors import UsageError
from cuecard.cli.loading import Program
from cuecard.cli.showing import ask, new_card
from cuecard.hosts.common import settings
from cuecard.sources.built_in import BuiltIn, kept
from cuecard.sources.errors import LIMIT, SourceError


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
    try:
        return kept(data, settings.load().home)
    except SourceError as error:
        raise UsageError(f"{error}.") from None
