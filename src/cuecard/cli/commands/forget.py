"""`cuecard forget`: delete saved cards, with their replies and their copies of files."""

from __future__ import annotations

import argparse
import sys
import time

from cuecard.cli.errors import UsageError
from cuecard.hosts.common import settings

_DAY = 86_400


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "ids", nargs="*", metavar="ID", help="a card in `cuecard list`, with all its versions"
    )
    parser.add_argument("--older-than", type=float, metavar="DAYS", help="cards unchanged for this long")
    parser.add_argument("--all", action="store_true", help="every card")


def run(args: argparse.Namespace) -> int:
    if bool(args.ids) + args.all + (args.older_than is not None) != 1:
        raise UsageError("give ids from `cuecard list`, or --older-than DAYS, or --all")
    if args.older_than is not None and not args.older_than >= 0:
        raise UsageError("--older-than takes a number of days from 0 up")
    store = settings.load().store
    records = store.records()
    if not store.trouble and (unknown := set(args.ids) - {record.id for record in records}):
        raise UsageError(f"no saved card has the id {', '.join(sorted(unknown))}; nothing was deleted")
    if args.ids:
        cards = {(record.conversation, record.surface) for record in records if record.id in args.ids}
    else:
        before = float("inf") if args.all else time.time() - args.older_than * _DAY
        changed = {(record.conversation, record.surface): record.updated for record in records}
        cards = {card for card, updated in changed.items() if updated < before}
    store.forget([record for record in records if (record.conversation, record.surface) in cards])
    if store.trouble:
        print(f"cuecard forget: {store.trouble}", file=sys.stderr)
        return 1
    print(f"Forgot {len(cards)} card{'s' * (len(cards) != 1)}.")
    return 0
