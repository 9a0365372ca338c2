"""`cuecard forget`: delete saved cards, with their replies and their copies of files."""

from __future__ import annotations

import argparse
import re
import shutil
import sys
import time
from pathlib import Path

from cuecard.cli.errors import UsageError
from cuecard.hosts.common import settings
from cuecard.sources.built_in import KEPT_FOLDER
from cuecard.sources.scratch import scratch_folders, scratch_name
from cuecard.store import Store

_DAY = 86_400
_HASH = re.compile(r"\b[0-9a-f]{12,16}\b")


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
    needed = _needs(store)
    store.forget([record for record in records if (record.conversation, record.surface) in cards])
    if store.trouble:
        print(f"cuecard forget: {store.trouble}", file=sys.stderr)
        return 1
    still_needed = _needs(store)
    try:
        for path in _left_over(store.folder, needed - still_needed, still_needed, args.all):
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink(missing_ok=True)
    except OSError as error:
        print(
            f"cuecard forget: the cards are gone, but {error.filename} is not: {error.strerror}.",
            file=sys.stderr,
        )
        return 1
    print(f"Forgot {len(cards)} card{'s' * (len(cards) != 1)}.")
    return 0


def _needs(store: Store) -> set[str]:
    """The names of the copies and scratch folders that the saved cards may read. Each is a hash."""
    named = {name for text in store.programs() for name in _HASH.findall(text)}
    return named | {scratch_name(record.conversation) for record in store.records()}


def _left_over(home: Path, freed: set[str], needed: set[str], everything: bool) -> list[Path]:
    """What the forgotten cards alone needed, and the copies that no card does.

    A fresh copy may belong to a card that is open and not yet saved, and a scratch folder that no card named
    to an agent that is about to show it. A folder is only emptied, since its agent may still write there.
    """
    before = float("inf") if everything else time.time() - _DAY
    copies = [
        copy
        for copy in (home / KEPT_FOLDER).glob("*")
        if copy.name in freed or (copy.name not in needed and copy.lstat().st_mtime < before)
    ]
    return copies + [
        path for folder in scratch_folders() if folder.name in freed for path in folder.iterdir()
    ]
