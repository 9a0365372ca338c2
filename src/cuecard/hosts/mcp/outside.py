"""Cards outside a client that cannot draw them, and the wait for their answers."""

from __future__ import annotations

import asyncio
import sys
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from functools import partial

from cuecard.agent.conversation import Conversation
from cuecard.agent.tools import WAIT, Result
from cuecard.hosts.mcp.panes import Panes
from cuecard.hosts.mcp.tab import Browser, Tab
from cuecard.live.background import in_background
from cuecard.live.saved import SavedCard
from cuecard.store import Posted

Progress = Callable[[float, float | None, str | None], Awaitable[None]]
WhenWritten = Callable[[Callable[[bool], object]], None]
"""Takes what to call once it is known whether the call's result has gone out."""
Wake = Callable[[str], bool]
"""Makes a text the user's next message, and says whether the client took it. It may block."""
Offer = Callable[[str], Awaitable[bool]]
"""Shows the person an address past the model, and says whether they took it."""

# A pane answers through the store, where only looking tells.
_LOOK_EVERY = 0.1
_PROGRESS_EVERY = 5.0
_BROWSER_STARTS_IN = 15.0
# Bytes of a result that are kept for what we say around an answer.
_OWN_WORDS = 500

_KEPT = "Kept for the agent's next genui_wait. If the agent is idle, tell it that you have answered."
_QUEUED = "queued: the user has answered, and that comes as their next message. End your turn."
_EARLIER = (
    f"answered_earlier: this answers an earlier version of the card. Call {WAIT.name} again for the "
    "present one. The user's message was"
)
_GOES_ON = f"(The message goes on. Call {WAIT.name} again for the rest, before you act on it.)"


class Outside:
    """One conversation's cards outside the client: in `panes` where they fit, and otherwise in a tab.

    `room` is the most bytes of a result that the client passes on whole.
    """

    def __init__(
        self,
        conversation: Conversation,
        browser: Browser,
        panes: Panes | None,
        wake: Wake | None = None,
        room: int | None = None,
    ) -> None:
        self.turn: object = None
        """The agent's turn, as its last call named it."""
        self._conversation, self._panes, self._wake = conversation, panes, wake
        self._room = sys.maxsize if room is None else max(room - _OWN_WORDS, _OWN_WORDS)
        self._tab = Tab(browser, self._answered)
        self._waiting: list[str] = []
        self._composing: dict[str, Future[str] | None] = {}
        self._ready: dict[str, tuple[Posted, str]] = {}
        self._begun: set[int] = set()
        self._answered_cards: set[str] = set()
        self._queued: dict[str, object] = {}
        self._reopening: asyncio.Future[str] | None = None
        if panes:
            panes.on_end = self.wake
        # An earlier server may have ended between taking an answer and returning it.
        conversation.replies.recover(held=())

    async def show(self, live: SavedCard, offer: Offer | None = None) -> str:
        """Put a card before the person. Gives what the model is told of that."""
        where = await self.place(live, offer)
        if not live.asks():
            return where
        if self._wake:
            return f"{where} Its answer comes as the user's next message, so you can end your turn."
        return f"{where} If you need its answer, call {WAIT.name} now."

    async def place(self, live: SavedCard, offer: Offer | None = None) -> str:
        """Put a card before the person, and say where it is."""
        # A pane is another process, which cannot see cards that are only in our memory.
        in_pane = self._panes and live.is_saved and not self._tab.holds(live.surface)
        if self._panes and in_pane and await self._panes.show(live, live.asks()):
            return "It is in a tmux pane beside this one."
        if await self._tab.show(live, live.asks()) or await self._tab.offer(offer):
            return "It is in the user's browser."
        return self._tab.directions(live)

    def wake(self) -> None:
        """Have each answer that no call waits for start a turn, if the client has a way."""
        for live in self._conversation.cards.values() if self._wake else ():
            if live.surface not in self._waiting and not live.superseded:
                if ready := self._ready.pop(live.surface, None):
                    self._keep(*ready)
                self._conversation.replies.deliver(self._keep, live.surface)

    async def concluded(self, live: SavedCard) -> None:
        """Wait until the card is dismissed, or its answer has met its fate."""
        outbox = self._conversation.store.outbox
        while True:
            ended = self._state(live) not in ("open", "unseen")
            self._conversation.tick(time.monotonic(), lambda: None)
            self.wake()
            if self._reopening:
                await self._reopening
                self._reopening = None
            elif not outbox.unsettled(self._conversation.id) and (ended or live.id in self._answered_cards):
                return
            await asyncio.sleep(_LOOK_EVERY)

    async def wait(
        self, surface: str, seconds: float, progress: Progress, written: WhenWritten, offer: Offer | None
    ) -> Result:
        live = self._conversation.surface(surface)
        if live is None:
            known = list(dict.fromkeys(each.surface for each in self._conversation.cards.values()))
            choice = f"The latest are {', '.join(known[-5:])}." if known else "Show one first."
            return Result(f"There is no card {surface}. {choice}", is_error=True)
        if not live.asks():
            return Result("closed: this card asks nothing, so there is nothing to wait for.")
        self._waiting.append(surface)
        try:
            return Result(await self._outcome(surface, seconds, progress, written, offer))
        finally:
            self._waiting.remove(surface)
            asyncio.get_running_loop().call_soon(self.wake)

    def close(self) -> None:
        if self._panes:
            self._panes.close()

    async def _outcome(
        self, surface: str, seconds: float, progress: Progress, written: WhenWritten, offer: Offer | None
    ) -> str:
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
            if self._queued.get(surface, self) == self.turn:
                return _QUEUED
            if not self._composing.get(surface):
                if state == "dismissed":
                    return "dismissed: the user closed the card without answering. This is no approval."
                if state == "answered":
                    return "closed: you already have this card's answer."
                if state == "not_shown":
                    return "not_shown: the card's pane failed to start. Ask in text."
                if state == "absent":
                    await self.place(live, offer)
                if state == "unseen" and waited >= patience:
                    if self._tab.directed or not await self._tab.offer(offer):
                        return f"not_shown: nobody has seen the card. {self._tab.directions(live)}"
                    patience = seconds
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
        head = "answered: the user's message is" if posted.card == live.id else _EARLIER
        head = "continued: the user's message goes on" if posted.id in self._begun else head
        part = self._fitting(text)
        if part != text:
            self._ready[surface] = posted, text[len(part) :]
            self._begun.add(posted.id)
            written(lambda sent: None if sent else self._settle(posted, sent))
            return f"{head}\n{part}\n{_GOES_ON}"
        self._answered_cards.add(posted.card)
        written(partial(self._settle, posted))
        return f"{head}\n{text}"

    def _fitting(self, text: str) -> str:
        """As much of the text's start as one result can hold."""
        return text[: len(text[: self._room].encode(errors="replace")[: self._room].decode(errors="ignore"))]

    def _keep(self, posted: Posted, text: str) -> None:
        """An answer goes to a waiting call that can hold it, or else to the client's queue: never to both."""
        if self._wake is None or (posted.surface in self._waiting and self._fitting(text) == text):
            self._ready[posted.surface] = posted, text
            return
        self._queued[posted.surface] = self.turn
        queuing = in_background(partial(self._wake, text), asyncio.get_running_loop().call_soon_threadsafe)
        queuing.add_done_callback(lambda done: self._settle(posted, not done.exception() and done.result()))

    def _settle(self, posted: Posted, sent: bool) -> None:
        self._conversation.replies.settle(posted.id, sent)
        if sent:
            self._answered_cards.add(posted.card)
        elif posted.id in self._begun:
            self._ready.pop(posted.surface, None)
        current = self._conversation.surface(posted.surface)
        if not sent and current:
            # Its pane has closed, and the person must see that they have to press again.
            self._queued.pop(posted.surface, None)
            self._reopening = asyncio.ensure_future(self.place(current))
        if sent and current and current.id == posted.card:
            self._tab.tell(posted.surface, "The agent has your answer.")

    def _answered(self, surface: str) -> None:
        if self._wake:
            self.wake()
        elif surface not in self._waiting:
            self._tab.tell(surface, _KEPT)
