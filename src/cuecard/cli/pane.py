"""The program in a card's tmux pane: `python -m cuecard.cli.pane HOME CARD_ID LINE`.

It shows a saved card, and each later version in its place. It outlives a server that is killed.
"""

from __future__ import annotations

import os
import sys
import time
from pathlib import Path

from cuecard.contained import log_to
from cuecard.hosts.common.terminals import notification
from cuecard.hosts.mcp.line import tell
from cuecard.hosts.tty import show
from cuecard.live.saved import SavedCard
from cuecard.store import Store


def main(home: str, card: str, line: str) -> None:
    log_to(lambda: Path(home) / "errors.log")
    store = Store(Path(home))
    live = SavedCard.reopen(store, card)
    if live is None:
        return
    live.background = True
    live.stand_alone()
    # Closing the pane kills us without a word, and is a dismissal.
    tell(line, {"card": live.id, "status": "dismissed"}, wait=False)
    if live.asks(surely=True):
        print(notification(os.environ, live.title), end="", flush=True)
    outcome = show(live, full=True)
    live.close()
    store.sync()
    taken = tell(line, {"card": live.id, "status": outcome.status, "unsaved": live.unsaved()})
    if taken is None:
        for posted in store.outbox.held():
            store.outbox.settle(posted.id, sent=False)
    if store.is_behind and not taken:
        print(f"{store.trouble}\nThis pane keeps your work until that is mended.", flush=True)
        while store.is_behind:
            time.sleep(1)
            store.retry()


if __name__ == "__main__":
    main(*sys.argv[1:])
