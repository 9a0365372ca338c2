"""One conversation's cards, and the browser tabs that show them."""

from __future__ import annotations

import asyncio
import logging
import secrets
from collections.abc import AsyncIterable, Callable, Iterable
from typing import TYPE_CHECKING, Any

from cuecard.nodes import Open, Patch, Update
from cuecard.render.html import HtmlViewer

if TYPE_CHECKING:
    from cuecard.card.base import BaseCard

OnUpdate = Callable[[str, "BaseCard", Update], object]

FRAME_SECONDS = 1 / 15
"""How often a card that is arriving is drawn. A browser pays mostly by the frame, whatever is in it."""

_FRAMES_A_SECOND = 1000
"""For all the cards of a process together: past that, each gets fewer frames and none falls behind."""

log = logging.getLogger("cuecard.web")


class Tab:
    """One connection. It is sent a message when it can take one, so a slow tab skips frames."""

    def __init__(self) -> None:
        self.sessions: dict[str, HtmlViewer] = {}
        self.visible = True
        self.stale: dict[str, None] = {}
        self.news: dict[str, Any] = {}
        self.wanted = asyncio.Event()
        self.idle = asyncio.Event()

    def wake(self, key: str | None = None, **news: Any) -> None:
        if key is not None:
            self.stale[key] = None
        self.news |= news
        self.idle.clear()
        self.wanted.set()

    def message(self) -> dict[str, Any] | None:
        frames = [
            frame for key in self.stale if key in self.sessions and (frame := self.sessions[key].frame())
        ]
        if "keys" in self.news:
            self.news["keys"] = list(self.sessions)
        message = {"frames": frames, **self.news} if frames or self.news else None
        self.stale, self.news = {}, {}
        return message


class Page:
    """Call it only from the event loop of the server that shows it.

    `on_update(key, card, update)` follows each event that changed a card or has effects. Web addresses
    among those are opened by the tab itself. `on_dismiss(key)` gives each card a Dismiss button.
    """

    _streams = 0

    def __init__(
        self, title: str, on_update: OnUpdate | None = None, on_dismiss: Callable[[str], object] | None = None
    ) -> None:
        self.title = title
        self.token = secrets.token_urlsafe(24)
        self.cards: dict[str, BaseCard] = {}
        self._on_update = on_update
        self._on_dismiss = on_dismiss
        self._tabs: set[Tab] = set()
        self._seen: set[str] = set()
        self._told: dict[str, tuple[str, str]] = {}
        self._dismissible: set[str] = set()
        self._timers: dict[str, asyncio.TimerHandle] = {}
        self._last_words: str | None = None

    @property
    def path(self) -> str:
        """Where the page is, below the app. Whoever knows it can see and operate the cards."""
        return f"/{self.token}/"

    @property
    def viewers(self) -> int:
        return len(self._tabs)

    def was_seen(self, key: str) -> bool:
        return key in self._seen

    def show(self, key: str, card: BaseCard, *, dismissible: bool = True, reveal: bool = True) -> None:
        """Add a card at the end and, with `reveal`, scroll to it; or put it where that key's card stands."""
        is_new = key not in self.cards
        self._forget(key)
        self.cards[key] = card
        if dismissible and self._on_dismiss:
            self._dismissible.add(key)
        for tab in self._tabs:
            self._seat(tab, key)
            if is_new and reveal:
                tab.wake(reveal=True)

    def remove(self, key: str) -> None:
        self.cards.pop(key, None)
        self._forget(key)
        for tab in self._tabs:
            tab.sessions.pop(key, None)
            tab.wake(keys=True)

    def publish(self, key: str, patches: Iterable[Patch]) -> None:
        """Show what the caller did to a card: the patches from `feed`, `close`, `revise` or `set`."""
        self._spread(key, list(patches), None)

    async def stream(self, key: str, chunks: AsyncIterable[str]) -> None:
        """Feed a card as its text arrives, a frame's worth at a time, and commit it at the end."""
        card, loop = self.cards[key], asyncio.get_running_loop()
        waiting: list[str] = []
        timer: asyncio.TimerHandle | None = None

        def feed() -> None:
            text = "".join(waiting)
            waiting.clear()
            if text and self.cards.get(key) is card:
                self.publish(key, card.feed(text))

        Page._streams += 1
        try:
            async for chunk in chunks:
                if not waiting:
                    timer = loop.call_later(max(FRAME_SECONDS, Page._streams / _FRAMES_A_SECOND), feed)
                waiting.append(chunk)
        finally:
            Page._streams -= 1
            if timer is not None:
                timer.cancel()
            feed()
        if self.cards.get(key) is card:
            self.publish(key, card.close())

    def tell(self, key: str, text: str, tone: str = "info") -> None:
        """Put a line under a card, or with no text take it away."""
        self._told[key] = (text, tone)
        for tab in self._tabs:
            if session := tab.sessions.get(key):
                session.tell(text, tone)
                tab.wake(key)

    def settle(self, key: str) -> None:
        """Take a card's Dismiss button away, once nobody waits for its answer."""
        self._dismissible.discard(key)
        for tab in self._tabs:
            if session := tab.sessions.get(key):
                session.allow_dismissal(False)
                tab.wake(key)

    def finish(self, words: str) -> None:
        """Tell the tabs that nothing more will happen, so that they stop trying to reconnect."""
        self._last_words = words
        for key in self.cards:
            self.settle(key)
        for tab in self._tabs:
            tab.wake(finished=words)

    async def flushed(self) -> None:
        """Wait until every tab has been sent all that it is due."""
        for tab in list(self._tabs):
            await tab.idle.wait()

    def join(self) -> Tab:
        tab = Tab()
        self._tabs.add(tab)
        tab.wake(keys=True)
        for key in self.cards:
            self._seat(tab, key)
        if self._last_words is not None:
            tab.wake(finished=self._last_words)
        return tab

    def leave(self, tab: Tab) -> None:
        self._tabs.discard(tab)
        tab.idle.set()

    def receive(self, tab: Tab, message: Any) -> None:
        if not isinstance(message, dict) or self._last_words is not None:
            return
        if message.get("type") == "visible":
            tab.visible = bool(message.get("value"))
            for key in self.cards:
                self._schedule(key)
            return
        key = message.get("card", "")
        if not isinstance(key, str) or (session := tab.sessions.get(key)) is None:
            return
        tab.wake(key)
        if message.get("type") == "dismiss" and self._on_dismiss and key in self._dismissible:
            self.settle(key)
            self._on_dismiss(key)
            return
        try:
            update = session.receive(message)
        except Exception:  # One card's fault must not cost the person the others.
            log.exception("A card failed on an event")
            for each in self._tabs:
                each.sessions[key].redraw()
            self.tell(key, "The card could not do that.", "error")
            return
        self._spread(key, update.patches, tab)
        for other in self._tabs - {tab} if update.confirm else ():
            other.sessions[key].withdraw_question()
            other.wake(key)
        for effect in update.effects:
            if isinstance(effect, Open):
                session.open(effect.url)
        if self._on_update and (update.patches or update.effects):
            self._on_update(key, self.cards[key], update)

    def _forget(self, key: str) -> None:
        self._seen.discard(key)
        self._dismissible.discard(key)
        self._told.pop(key, None)
        if timer := self._timers.pop(key, None):
            timer.cancel()

    def _seat(self, tab: Tab, key: str) -> None:
        session = tab.sessions[key] = HtmlViewer(self.cards[key], key)
        session.allow_dismissal(key in self._dismissible)
        if key in self._told:
            session.tell(*self._told[key])
        self._seen.add(key)
        tab.wake(key)
        self._schedule(key)

    def _spread(self, key: str, patches: list[Patch], source: Tab | None) -> None:
        if key not in self.cards:
            return
        for tab in self._tabs if patches else ():
            if tab is not source:
                tab.sessions[key].apply(patches)
                tab.wake(key)
        self._schedule(key)

    def _schedule(self, key: str) -> None:
        if key not in self._timers and (interval := self.cards[key].interval) is not None and self._watched():
            self._timers[key] = asyncio.get_running_loop().call_later(interval, self._tick, key)

    def _watched(self) -> bool:
        return any(tab.visible for tab in self._tabs)

    def _tick(self, key: str) -> None:
        del self._timers[key]
        if self._watched():
            self.publish(key, self.cards[key].tick().patches)
