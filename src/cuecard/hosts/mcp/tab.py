"""A conversation's one browser tab. The web server starts with the first card that needs it."""

from __future__ import annotations

import asyncio
import sys
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from typing import TYPE_CHECKING, Any

from cuecard.live.saved import SavedCard
from cuecard.nodes import Reply, Update

if TYPE_CHECKING:
    from cuecard.hosts.pages.app import CardApp
    from cuecard.hosts.pages.page import Page


class Browser:
    """The one web server that all of this process's tabs share."""

    def __init__(self, port: int) -> None:
        self._port, self._lifetime = port, AsyncExitStack()
        self._served: tuple[CardApp, str] | None = None
        self._starting = asyncio.Lock()

    async def serving(self) -> tuple[CardApp, str]:
        """The app and its origin."""
        from cuecard.hosts.pages.app import CardApp
        from cuecard.hosts.pages.server import serve

        async with self._starting:
            if self._served is None:
                app = CardApp()
                try:
                    origin = await self._lifetime.enter_async_context(serve(app, self._port))
                except OSError:  # Another conversation's server has the port that was asked for.
                    origin = await self._lifetime.enter_async_context(serve(app))
                self._served = app, origin
        return self._served

    def end_with(self, page: Page) -> None:
        """Tell a page's tabs of the end before the web server stops, or they would keep reconnecting."""

        async def end() -> None:
            page.finish("The agent has ended.")
            with suppress(TimeoutError):
                await asyncio.wait_for(page.flushed(), 1)

        self._lifetime.push_async_callback(end)

    async def aclose(self) -> None:
        await self._lifetime.aclose()


class Tab:
    """One conversation's page. `answered(surface)` is called once a reply is in the outbox."""

    def __init__(self, browser: Browser, answered: Callable[[str], None]) -> None:
        self.directed = False
        """Whether the person has been told how to reach the cards."""
        self._browser, self._answered = browser, answered
        self._page: Page | None = None
        self._taken = False
        self._dismissed: set[str] = set()
        self._opened_for: str | None = None

    async def show(self, live: SavedCard, asking: bool) -> bool:
        """False if there is no tab, and none could be opened."""
        from cuecard.hosts.pages.server import open_browser

        app, origin = await self._browser.serving()
        if self._page is None:
            self._page = app.page(title="Cuecard", on_update=self._updated, on_dismiss=self._dismissed.add)
            self._browser.end_with(self._page)
            print(f"Cards are at {origin}{self._page.path}", file=sys.stderr, flush=True)
        page, surface = self._page, live.surface
        starting = self._opened_for is not None and not page.was_seen(self._opened_for)
        self._dismissed.discard(surface)
        page.show(surface, live, dismissible=asking)
        if page.viewers:
            self._opened_for = None
        elif not starting:
            self._opened_for = surface
            if not open_browser(origin + app.ticket(page)):
                self._opened_for = None
                return False
        return True

    async def offer(self, offer: Callable[[str], Awaitable[bool]] | None) -> bool:
        """Have the client show the person the address. They are asked once."""
        if offer and self._page and not self.directed:
            self.directed = True
            app, origin = await self._browser.serving()
            self._taken = await offer(origin + app.ticket(self._page))
        return self._taken

    def directions(self, live: SavedCard) -> str:
        """Whoever has the address can answer as the user, so the model never gets it."""
        self.directed = True
        return f"No browser tab has opened. Ask the user to run this in a terminal: cuecard show {live.id}"

    def holds(self, surface: str) -> bool:
        return self._page is not None and surface in self._page.cards

    def state(self, surface: str) -> str:
        if surface in self._dismissed:
            return "dismissed"
        return "open" if self._page and self._page.was_seen(surface) else "unseen"

    def tell(self, surface: str, text: str) -> None:
        if self._page and self.holds(surface):
            self._page.tell(surface, text)

    def _updated(self, surface: str, _card: Any, update: Update) -> None:
        if any(isinstance(effect, Reply) for effect in update.effects):
            self._answered(surface)
            if self._page:
                self._page.stop_asking(surface)
