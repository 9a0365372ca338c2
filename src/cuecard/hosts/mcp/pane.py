"""The program in a card's tmux pane: `python -m cuecard.hosts.mcp.pane HOME CARD_ID STATUS_FILE`.

The answer goes through the store. The status file says how the pane ended, and is absent if it failed.
"""

from __future__ import annotations

import sys
from pathlib import Path

from cuecard.agent.conversation import reopen
from cuecard.hosts.seat import saving
from cuecard.hosts.tty import show
from cuecard.store import Store


def main(home: str, card: str, status: str) -> None:
    entry = reopen(Store(Path(home)), card)
    if entry is None:
        return
    # Closing the pane kills us without a word, and is a dismissal.
    Path(status).write_text("dismissed")
    try:
        Path(status).write_text(show(saving(entry), full=True).status)
    except Exception:
        Path(status).unlink()
        raise


if __name__ == "__main__":
    main(*sys.argv[1:])
