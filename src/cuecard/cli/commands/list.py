"""`cuecard list`: the saved cards, newest last."""

from __future__ import annotations

import argparse
import json
import sys
from datetime import datetime

from cuecard.hosts.common import settings
from cuecard.nodes.text import clean


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help="also the versions that later ones replaced")
    parser.add_argument("--json", action="store_true", help="one JSON object for each card")


def run(args: argparse.Namespace) -> int:
    store = settings.load().store
    records = store.records()
    if store.trouble:
        print(f"cuecard list: {store.trouble}", file=sys.stderr)
        return 1
    newest = {(record.conversation, record.surface): record for record in records}
    records = [r for r in records if args.all or newest[r.conversation, r.surface] is r]
    if not args.json:
        print(f"{'ID':10}{'CHANGED':18}{'REPLY':13}TITLE" if records else "No cards are saved.")
    for record in records:
        replies = store.outbox.of_card(record.id)
        reply = replies[-1].status if replies else None
        changed = datetime.fromtimestamp(record.updated).astimezone()
        if args.json:
            facts = {**record._asdict(), "updated": changed.isoformat(timespec="seconds"), "reply": reply}
            print(json.dumps(facts))
        else:
            about = clean(f"{record.title or 'Untitled'}  ({record.folder})")
            print(f"{record.id:10}{changed:%Y-%m-%d %H:%M}  {reply or '-':13}{about}")
    if not args.json and (size := store.snapshots.size()) > store.snapshots.limit:
        print(f"\nCopies of files take {size >> 20:,} MB. `cuecard forget --older-than DAYS` frees them.")
    return 0
