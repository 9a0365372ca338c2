"""Cards outside a client that cannot draw them, and the wait for their answers."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from functools import partial

from cuecard.agent.conversation import Conversation
from cuecard.agent.tools import WAIT, Result
from cuecard.hosts.mcp.panes import Panes
from cuecard.hosts.mcp.tab import Browser, Tab
from cuecard.live.saved import SavedCard
from cuecard.store import Posted

Progress = Callable[[float, float | None, str | None], Awaitable[None]]
WhenWritten = Callable[[Callable[[bool], object]], None]
"""Takes what to call once it is known whether the call's result has gone out."""

# A pane answers through the store, where only looking tells.
_LOOK_EVERY = 0.1
_PROGRESS_EVERY = 5.0
_BROWSER_STARTS_IN = 15.0

_KEPT = "Kept for the agent's next genui_wait. If the agent is idle, tell it that you have answered."
_EARLIER = (
    f"answered_earlier: this answers an earlier version of the card. Call {WAIT.name} again for the "
    "present one. The user's message was"
)


class Outside:
    """One conversation's cards outside the client: in `panes` where they fit, and otherwise in a tab."""

    def __init__(self, conversation: Conversation, browser: Browser, panes: Panes | None) -> None:
        self._conversation, self._panes = conversation, panes
        self._tab = Tab(browser, self._answered)
        self._waiting: list[str] = []
        self._composing: dict[str, Future[str] | None] = {}
        self._ready: dict[str, tuple[Posted, str]] = {}
        self._answered_cards: set[str] = set()
        # An earlier server may have ended between taking an answer and returning it.
        conversation.replies.recover(held=())

    async def show(self, live: SavedCard) -> str:
        """Put a card before the person. Gives what the model is told of that."""
        asking = asks(live)
        # A pane is another process, which cannot see cards that are only in our memory.
        in_pane = self._panes and live.is_saved and not self._tab.holds(live.surface)
        if self._panes and in_pane and await self._panes.show(live, asking):
            where = "It is in a tmux pane beside this one."
        elif await self._tab.show(live, asking):
            where = "It is in the user's browser."
        else:
            where = self._tab.directions()
        return f"{where} If you need its answer, call {WAIT.name} now." if asking else where

    async def wait(self, surface: str, seconds: float, progress: Progress, written: WhenWritten) -> Result:
        self._conversation.sync()
        live = self._conversation.surface(surface)
        if live is None:
            known = list(dict.fromkeys(each.surface for each in self._conversation.cards.values()))
            choice = f"The latest are {', '.join(known[-5:])}." if known else "Show one first."
            return Result(f"There is no card {surface}. {choice}", is_error=True)
        if not asks(live):
            return Result("closed: this card asks nothing, so there is nothing to wait for.")
        self._waiting.append(surface)
        try:
            return Result(await self._outcome(surface, seconds, progress, written))
        finally:
            self._waiting.remove(surface)

    def close(self) -> None:
        if self._panes:
            self._panes.close()

    async def _outcome(self, surface: str, seconds: float, progress: Progress, written: WhenWritten) -> str:
        start, reported = time.monotonic(), -_PROGRESS_EVERY
        patience = seconds if self._tab.directed else min(seconds, _BROWSER_STARTS_IN)
        while True:
            # A client may go on while a call waits, so the card can be replaced meanwhile.
            live, waited = self._conversation.surface(surface), time.monotonic() - start
            assert live is not None
            if waited - reported >= _PROGRESS_EVERY:
                reported = waited
                await progress(waited, seconds, f"Waiting for your answer to “{live.title or 'the card'}”")
            # A pane saves its answer before it ends, so its state is read first.
            state = self._state(live)
            if answer := self._answer(live, written):
                return answer
            if not self._composing.get(surface):
                if state == "dismissed":
                    return "dismissed: the user closed the card without answering. This is no approval."
                if state == "answered":
                    return "closed: you already have this card's answer."
                if state == "not_shown":
                    return "not_shown: the card's pane failed to start. Ask in text."
                if state == "absent":
                    await self.show(live)
                if state == "unseen" and waited >= patience:
                    return f"not_shown: nobody has seen the card. {self._tab.directions()}"
            if waited >= seconds:
                return f"timed_out: no answer yet. The card stays open; call {WAIT.name} again to get it."
            await asyncio.sleep(_LOOK_EVERY)

    def _state(self, live: SavedCard) -> str:
        if self._tab.holds(live.surface):
            return self._tab.state(live.surface)
        state = self._panes.state(live) if self._panes else "absent"
        # The pane of an earlier server cannot say how it ended.
        return "answered" if state == "dismissed" and live.id in self._answered_cards else state

    def _answer(self, live: SavedCard, written: WhenWritten) -> str | None:
        """An answer waits here until a call returns it, so a cancelled wait leaves it for the next."""
        surface, composing = live.surface, self._composing.get(live.surface)
        if surface not in self._ready and (composing is None or composing.done()):
            self._composing[surface] = self._conversation.replies.deliver_one(self._keep, surface)
        if surface not in self._ready:
            return None
        posted, text = self._ready.pop(surface)
        self._answered_cards.add(posted.card)
        written(partial(self._settle, posted))
        return f"answered: the user's message is\n{text}" if posted.card == live.id else f"{_EARLIER}\n{text}"

    def _keep(self, posted: Posted, text: str) -> None:
        self._ready[posted.surface] = posted, text

    def _settle(self, posted: Posted, sent: bool) -> None:
        self._conversation.replies.settle(posted.id, sent)
        current = self._conversation.surface(posted.surface)
        if sent and current and current.id == posted.card:
            self._tab.tell(posted.surface, "The agent has your answer.")

    def _answered(self, surface: str) -> None:
        if surface not in self._waiting:
            self._tab.tell(surface, _KEPT)


def asks(live: SavedCard) -> bool:
    """Whether a person could send anything from the card, now or behind a tab or a fold."""
    return any(
        node.kind in ("button", "tabs") or any(map(node.props.get, ("pressable", "submits", "collapsed")))
        for node in live.tree().walk()
    )
