"""One conversation's cards, and the browser tabs that show them."""

from __future__ import annotations

import asyncio
import secrets
import time
from collections.abc import AsyncIterable, Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING, Any

from cuecard.hosts.pages.view import PageView
from cuecard.live import LiveCard
from cuecard.nodes import Patch, Update

if TYPE_CHECKING:
    from cuecard.card.base import BaseCard

OnUpdate = Callable[[str, "BaseCard", Update], object]

FRAME_SECONDS = 1 / 15
"""How often a card that is arriving is drawn. A browser pays mostly by the frame, whatever is in it."""

_FRAMES_A_SECOND = 1000
"""For all the cards of a process together: past that, each gets fewer frames and none falls behind."""

_MOST_LOST_TABS = 50


class Tab:
    """One connection. It is sent a message when it can take one, so a slow tab skips frames."""

    def __init__(self, name: str = "") -> None:
        self.name = name
        self.views: dict[str, PageView] = {}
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
        frames = [frame for key in self.stale if key in self.views and (frame := self.views[key].frame())]
        if "keys" in self.news:
            self.news["keys"] = list(self.views)
        message = {"frames": frames, **self.news} if frames or self.news else None
        self.stale, self.news = {}, {}
        return message


class Page:
    """One conversation's cards, for any number of tabs. Call it only from the event loop of its server.

    `on_update(key, card, update)` follows each event that changed a card or has effects. What those
    open has been opened. `on_dismiss(key)` gives each card a Dismiss button.
    """

    _streams = 0

    def __init__(
        self, title: str, on_update: OnUpdate | None = None, on_dismiss: Callable[[str], object] | None = None
    ) -> None:
        self.title = title
        self.token = secrets.token_urlsafe(24)
        self.cards: dict[str, LiveCard] = {}
        self._on_update = on_update
        self._on_dismiss = on_dismiss
        self._tabs: set[Tab] = set()
        self._heard: dict[str, dict[str, int | None]] = {}  # How far each lost tab had got, by its name.
        self._seen: set[str] = set()
        self._told: dict[str, tuple[str, str]] = {}
        self._dismissible: set[str] = set()
        self._timers: dict[str, asyncio.TimerHandle] = {}
        self._last_words: str | None = None
        self._acting: Tab | None = None
        self.attended_at = 0.0
        """When a person last did something here."""

    @property
    def path(self) -> str:
        """Where the page is, below the app. Whoever knows it can see and operate the cards."""
        return f"/{self.token}/"

    @property
    def viewers(self) -> int:
        return len(self._tabs)

    def was_seen(self, key: str) -> bool:
        return key in self._seen

    def show(
        self, key: str, card: BaseCard | LiveCard, *, dismissible: bool = True, reveal: bool = True
    ) -> None:
        """Add a card at the end and, with `reveal`, scroll to it; or put it where that key's card stands."""
        earlier, live = self.cards.get(key), card if isinstance(card, LiveCard) else LiveCard(card)
        is_new = earlier is None
        self._forget(key)
        self.cards[key] = live
        if earlier and earlier is not live:
            earlier.hand_on(live)
        if dismissible and self._on_dismiss:
            self._dismissible.add(key)
        for tab in self._tabs:
            self._attach(tab, key)
            if is_new and reveal:
                tab.wake(reveal=True)

    def remove(self, key: str) -> None:
        self.cards.pop(key, None)
        self._forget(key)
        for tab in self._tabs:
            if view := tab.views.pop(key, None):
                view.close()
            tab.wake(keys=True)

    def publish(self, key: str, patches: Iterable[Patch]) -> None:
        """Show what the caller did to a card: the patches from `feed`, `close`, `revise` or `set`."""
        if key in self.cards:
            self.cards[key].publish(list(patches))
            self._tick(key)

    async def stream(self, key: str, chunks: AsyncIterable[str]) -> None:
        """Feed a card as its text arrives, a frame's worth at a time, and commit it at the end."""
        card, loop = self.cards[key], asyncio.get_running_loop()
        waiting: list[str] = []
        timer: asyncio.TimerHandle | None = None

        def feed() -> None:
            text = "".join(waiting)
            waiting.clear()
            if text and self.cards.get(key) is card:
                card.feed(text)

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
            card.feed("", last=True)
            self._tick(key)

    def tell(self, key: str, text: str, tone: str = "info") -> None:
        """Put a line under a card, or with no text take it away."""
        self._told[key] = (text, tone)
        for view in self._views(key):
            view.tell(text, tone)

    def stop_asking(self, key: str) -> None:
        """Take a card's Dismiss button away, once nobody waits for its answer."""
        self._dismissible.discard(key)
        for view in self._views(key):
            view.viewer.allow_dismissal(False)
            view.apply(())

    def finish(self, words: str, elsewhere: str | None = None) -> None:
        """Tell the tabs that nothing more will happen, so that they stop trying to reconnect.

        If that is one tab's doing, the others are told `elsewhere`.
        """
        self._last_words = elsewhere or words
        for key in self.cards:
            self.stop_asking(key)
        for tab in self._tabs:
            tab.wake(finished=words if tab is self._acting else self._last_words, elsewhere=self._last_words)

    async def flushed(self) -> None:
        """Wait until every tab has been sent all that it is due."""
        for tab in list(self._tabs):
            await tab.idle.wait()

    def join(self, name: str = "") -> Tab:
        """A tab that comes back under its `name` sends again just what was not heard."""
        for earlier in [tab for tab in self._tabs if name and tab.name == name]:
            self.leave(earlier)
        tab, heard = Tab(name), self._heard.pop(name, {})
        self._tabs.add(tab)
        tab.wake(keys=True)
        for key in self.cards:
            self._attach(tab, key)
            tab.views[key].viewer.heard = heard.get(key)
        if self._last_words is not None:
            tab.wake(finished=self._last_words)
        return tab

    def leave(self, tab: Tab) -> None:
        self._tabs.discard(tab)
        if tab.name and tab.views:
            self._heard[tab.name] = {key: view.viewer.heard for key, view in tab.views.items()}
            if len(self._heard) > _MOST_LOST_TABS:
                del self._heard[next(iter(self._heard))]
        while tab.views:
            tab.views.popitem()[1].close()
        tab.idle.set()

    def receive(self, tab: Tab, message: Any) -> None:
        if not isinstance(message, dict) or self._last_words is not None:
            return
        if message.get("type") == "visible":
            tab.visible = bool(message.get("value"))
            for key, view in tab.views.items():
                view.attachment.visible = tab.visible
                self._tick(key)
            return
        key = message.get("card", "")
        if isinstance(key, str) and key in tab.views:
            self._acting = tab
            try:
                self._operate(key, tab.views[key], message)
            finally:
                self._acting = None

    def _operate(self, key: str, view: PageView, message: dict[str, Any]) -> None:
        if (
            message.get("type") == "dismiss"
            and not message.get("late")
            and self._on_dismiss
            and key in self._dismissible
        ):
            self.stop_asking(key)
            self._on_dismiss(key)
            return
        acts, update = view.attachment.acts, view.receive(message)
        if view.attachment.acts != acts:
            self.attended_at = time.monotonic()
        for other in self._views(key) if update.confirm else ():
            if other is not view:
                other.viewer.withdraw_question()
                other.apply(())
        self._tick(key)
        if self._on_update and (update.patches or update.effects):
            self._on_update(key, view.live.card, update)

    def _views(self, key: str) -> list[PageView]:
        return [tab.views[key] for tab in self._tabs if key in tab.views]

    def _forget(self, key: str) -> None:
        self._seen.discard(key)
        self._dismissible.discard(key)
        self._told.pop(key, None)
        if timer := self._timers.pop(key, None):
            timer.cancel()

    def _attach(self, tab: Tab, key: str) -> None:
        view = tab.views[key] = tab.views.get(key) or PageView(self.cards[key], key, partial(tab.wake, key))
        view.attachment.visible = tab.visible
        view.viewer.allow_dismissal(key in self._dismissible)
        view.tell(*self._told.get(key, ("", "info")))
        self._seen.add(key)
        self._tick(key)

    def _tick(self, key: str) -> None:
        if timer := self._timers.pop(key, None):
            timer.cancel()
        now = time.monotonic()
        if (due := self.cards[key].tick(now)) is not None:
            self._timers[key] = asyncio.get_running_loop().call_later(due - now, self._tick, key)
