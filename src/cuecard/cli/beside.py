"""A built-in card beside Codex, whose `!` commands have no terminal, and whose output goes to the model.

The command hands the card to a process of its own, and ends. That process opens a pane or a tab, and queues
the answer as the person's next message.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
from pathlib import Path

from cuecard.cli.errors import UsageError
from cuecard.sources.built_in import BuiltIn

_LIFETIME = 24 * 3600


def codex_thread() -> str | None:
    """The thread whose command this is, unless it has a terminal after all."""
    return None if os.isatty(2) else os.environ.get("CODEX_THREAD_ID")


def open_beside(card: BuiltIn, thread: str, web: bool) -> int:
    from cuecard.hosts.mcp import codex

    program = codex.program()
    if program is None or not codex.can_queue(thread):
        raise UsageError("this Codex cannot be sent an answer: it needs `codex queue`, and `codex` on PATH.")
    # The process outlives this one, and so no longer has Codex above it.
    os.environ["PATH"] = os.pathsep.join([os.path.dirname(program), os.environ.get("PATH", "")])
    pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
    command = [sys.executable, "-P", "-m", __name__]
    holder = subprocess.Popen(
        command, stdin=pipe, stdout=pipe, stderr=nowhere, start_new_session=True, text=True
    )
    assert holder.stdin and holder.stdout
    with holder.stdin:
        json.dump([thread, web, card._replace(named=list(card.named))], holder.stdin, default=str)
    said = holder.stdout.readline().strip()
    print(said or "The card could not be opened.")
    return int(not said)


async def _hold(card: BuiltIn, thread: str, web: bool) -> None:
    import asyncio
    from contextlib import aclosing, closing
    from functools import partial

    from cuecard.agent.conversation import Conversation
    from cuecard.hosts.common import settings
    from cuecard.hosts.mcp import codex
    from cuecard.hosts.mcp.outside import Outside
    from cuecard.hosts.mcp.panes import Panes
    from cuecard.hosts.mcp.tab import Browser
    from cuecard.hosts.mcp.tmux import codex_pane

    chosen, soon = settings.load(), asyncio.get_running_loop().call_soon_threadsafe
    with closing(chosen), closing(Conversation(chosen.store, f"codex-{thread}", os.getcwd(), soon)) as chat:
        async with aclosing(Browser(0)) as browser:
            panes = (
                None
                if web or "TMUX" not in os.environ
                else Panes(chat, chosen.home, codex_pane, takes_focus=True)
            )
            with closing(Outside(chat, browser, panes, partial(codex.queue, thread))) as outside:
                live = chat.open(card)
                # A pane takes the card from the store.
                await asyncio.wrap_future(chat.when_read(live))
                print(f"Opened a card. {await outside.place(live)}", flush=True)
                await asyncio.wait_for(outside.concluded(live), _LIFETIME)


if __name__ == "__main__":
    import asyncio

    thread, web, (title, program, folder, *rest) = json.load(sys.stdin)
    asyncio.run(_hold(BuiltIn(title, program, Path(folder), *rest), thread, web))
