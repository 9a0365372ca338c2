"""Asking with a card from the command line: it is shown and saved, and its outcome is printed as JSON."""

from __future__ import annotations

import argparse
import gc
import json
import math
import os
import signal
import sys
from collections.abc import Iterable
from contextlib import closing, suppress
from functools import cache, partial
from typing import TYPE_CHECKING

from cuecard.cli.errors import UsageError
from cuecard.cli.loading import Program
from cuecard.hosts.common.outcome import Outcome, stopped_by
from cuecard.live.delivery import Delivery
from cuecard.live.saved import SavedCard
from cuecard.store import Record, Store, new_id

if TYPE_CHECKING:
    from pathlib import Path

# The conversations of these commands' own cards. Any other is an agent's.
_OWN = "show:"


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--web", action="store_true", help="show it in the browser")
    parser.add_argument(
        "--timeout", type=_seconds, metavar="S", help="stop waiting once nothing has been done for S seconds"
    )


def new_card(program: Program, about: str, surface: str = "") -> SavedCard:
    """A card that waits for its text. `about` names what it shows, the same each time.

    With a `surface` it goes on from that one's last round. Otherwise it starts afresh.
    """
    store, id = Store(_home), new_id()
    last = store.last_round(surface) if surface else None
    earlier = last and SavedCard(store, last)
    surface, tool = surface or f"ui_{id}", "ui" if program.scripted else "genui_render"
    live = SavedCard(store, Record(id, _OWN + about, id, surface, tool, program.title, os.getcwd()))
    live.named = [os.path.realpath(path) for path in program.named]
    live.background = True
    live.start(program.scripted, earlier)
    live.commit(lazily=True)
    if earlier:
        _recover(live)
    return live


def saved_card(id: str) -> SavedCard:
    store = Store(_home)
    live = SavedCard.reopen(store, id)
    if live is None:
        raise UsageError(store.trouble or f"{id} is neither a file nor a saved card. See `cuecard list`.")
    live.background = True
    _recover(live)
    return live


def ask(live: SavedCard, args: argparse.Namespace, text: str | Iterable[str] | None = None) -> int:
    """Show the card, after feeding it `text`, which may still be arriving. Gives the exit status."""
    # Modules, hunks and rows are made by the thousand before the first screen, and none is garbage.
    gc.set_threshold(50_000)
    live.is_direct = live.record.conversation.startswith(_OWN)
    live.stand_alone()
    replies = Delivery(live.store.outbox, live.record.conversation)
    reminder = cache(partial(_reminder, live))
    outcomes: list[Outcome] = []

    def conclude(outcome: Outcome) -> None:
        outcomes.append(outcome)
        live.save()
        _print(live, replies, outcome)

    with closing(live.store), closing(live):
        if isinstance(text, str):
            live.feed(text, last=True)
        chunks = None if isinstance(text, str) else text
        if args.web:
            from cuecard.hosts.web.show import show_in_browser

            _say(reminder())
            show_in_browser(live, conclude, chunks, args.timeout)
        else:
            from cuecard.hosts.tty import show

            conclude(
                show(live, chunks=chunks, timeout=args.timeout, on_signal=lambda _: None, greeting=reminder)
            )
            if not live.is_saved:
                _say(reminder())
        status, reason = outcomes[0].status, outcomes[0].reason
        if not live.is_direct and (verdicts := outcomes[0].problems[len(live.card.model_problems) :]):
            live.store.outbox.add_note(live.record.conversation, f"Card {live.surface}: {' '.join(verdicts)}")
    if live.store.is_behind:
        _say(live.store.trouble or "")
    elif status != "answered" and live.is_saved:
        _say(f"Your work is saved. To go on: cuecard show {live.id}")
    ending = next((number for number in signal.Signals if reason == stopped_by(number.name)), None)
    return 128 + ending if ending else int(status == "not_shown")


def _home() -> Path:
    from cuecard.hosts.common import settings

    return settings.load().home


def _recover(live: SavedCard) -> None:
    """No other process is the host of these commands' own cards, so a reply on its way was cut off."""
    if live.record.conversation.startswith(_OWN):
        Delivery(live.store.outbox, live.record.conversation).recover()


def _reminder(live: SavedCard) -> str:
    """Of unsent work on the same file. A new card needs the store for nothing else until it is worked on."""
    store, record = live.store, live.record
    last = None if record.revision else next(reversed(store.records(record.conversation)), None)
    if last is None or last.surface == record.surface:
        return ""
    if any(posted.status == "sent" for posted in store.outbox.of_card(last.id)):
        return ""
    return f"An earlier card on this was never sent. To go on: cuecard show {last.id}"


def _print(live: SavedCard, replies: Delivery, outcome: Outcome) -> None:
    """This command is the host of its own cards. An agent takes its card's reply from the outbox."""
    claimed: list[int] = []
    if live.is_direct:
        replies.deliver(lambda posted, _: claimed.append(posted.id), live.surface)
    printed = False
    try:
        # All ASCII, so that nothing in a reply can act on the terminal that it is printed to.
        print(json.dumps(outcome.to_json(), default=str), flush=True)
        printed = outcome.reply is not None
    finally:
        for reply in claimed:
            replies.settle(reply, printed)


def _say(text: str) -> None:
    from cuecard.nodes.text import clean

    if text:
        with suppress(OSError):  # The terminal may be gone.
            print(clean(text), file=sys.stderr, flush=True)


def _seconds(text: str) -> float:
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds < math.inf:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number of seconds")
    return seconds
