"""`cuecard show`: a live card, and its outcome as JSON, so that any script or agent can ask with one."""

from __future__ import annotations

import argparse
import json
import math
import os
import signal
from collections.abc import Iterable
from typing import TYPE_CHECKING

from cuecard.api import working_folder
from cuecard.card import Card
from cuecard.cli.errors import UsageError
from cuecard.cli.loading import load_card
from cuecard.hosts.common.feeding import standard_input
from cuecard.hosts.common.outcome import INTERRUPTED
from cuecard.hosts.tty import show

if TYPE_CHECKING:
    from cuecard.agent.entry import Entry
    from cuecard.card.base import BaseCard
    from cuecard.store import Store


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        metavar="FILE",
        help="a .genui, .ts or .js program, a data file, a saved card's id, or - for a program on a pipe",
    )
    parser.add_argument("--web", action="store_true", help="show it in the browser")
    parser.add_argument("--timeout", type=_seconds, metavar="S", help="stop waiting after S seconds")


def run(args: argparse.Namespace) -> int:
    chunks: Iterable[str] | None = None
    entry = None
    card: BaseCard
    if args.file == "-":
        if os.isatty(0):
            raise UsageError("- reads a program from a pipe, and standard input is the terminal.")
        card, chunks = Card(reader=working_folder()), standard_input()
    elif args.file.isalnum() and not os.path.lexists(args.file):
        store, entry = _saved(args.file)
        card = entry.card
    else:
        card = load_card(args.file)
    save = entry.save if entry else None
    stopped: list[int] = []
    try:
        if args.web:
            from cuecard.hosts.web.show import show_in_browser

            outcome = show_in_browser(card, chunks, args.timeout, on_change=save)
        else:
            outcome = show(
                card, chunks=chunks, timeout=args.timeout, on_change=save, on_signal=stopped.append
            )
    finally:
        card.release()
    if entry and (verdicts := outcome.problems[len(card.problems) :]):
        store.outbox.add_note(entry.record.conversation, f"Card {entry.surface}: {' '.join(verdicts)}")
    # All ASCII, so that nothing in a reply can act on the terminal that it is printed to.
    print(json.dumps(outcome.to_json(), default=str))
    if stopped or outcome.reason == INTERRUPTED:
        return 128 + (stopped[0] if stopped else signal.SIGINT)
    return int(outcome.status == "not_shown")


def _saved(id: str) -> tuple[Store, Entry]:
    from cuecard.agent.conversation import reopen
    from cuecard.hosts.common import settings
    from cuecard.store import Store

    store = Store(settings.load().home)
    entry = reopen(store, id)
    if entry is None:
        raise UsageError(store.trouble or f"{id} is neither a file nor a saved card. See `cuecard list`.")
    return store, entry


def _seconds(text: str) -> float:
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds < math.inf:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number of seconds")
    return seconds
