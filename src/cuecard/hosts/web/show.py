"""`show --web` and `demo --web`: cards in a tab for as long as the command runs."""

from __future__ import annotations

import asyncio
import sys
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager, suppress
from typing import TYPE_CHECKING

from cuecard.hosts.common.feeding import Feed
from cuecard.hosts.common.outcome import INTERRUPTED, Outcome
from cuecard.hosts.pages.app import CardApp
from cuecard.hosts.pages.page import Page
from cuecard.hosts.pages.server import open_browser, serve
from cuecard.hosts.relay import open_places
from cuecard.nodes import Reply, Update

if TYPE_CHECKING:
    from cuecard.card.base import BaseCard

_KEY = "card"
_LAST_WORDS = {
    "answered": "Sent. You can close this tab.",
    "dismissed": "Dismissed. You can close this tab.",
    "timed_out": "The time to answer ran out.",
}


def show_in_browser(
    card: BaseCard,
    chunks: Iterable[str] | None = None,
    timeout: float | None = None,
    on_change: Callable[[], object] | None = None,
) -> Outcome:
    """Serve a card until it sends or is dismissed, or the time is up. `chunks` is its text still to come."""
    try:
        return asyncio.run(_show(card, chunks, timeout, on_change))
    except KeyboardInterrupt:
        return Outcome.of(card, "dismissed", reason=INTERRUPTED)


async def _show(
    card: BaseCard,
    chunks: Iterable[str] | None,
    timeout: float | None,
    on_change: Callable[[], object] | None,
) -> Outcome:
    outcomes: asyncio.Queue[Outcome] = asyncio.Queue()

    def updated(key: str, card: BaseCard, update: Update) -> None:
        if on_change:
            on_change()
        if (reply := _perform(page, key, update)) is not None:
            outcomes.put_nowait(Outcome.of(card, "answered", reply))

    async def feed(chunks: Iterable[str]) -> None:
        try:
            await page.stream(_KEY, _arriving(chunks))
        except OSError as error:
            outcomes.put_nowait(
                Outcome.of(card, "not_shown", reason=f"the program could not be read: {error}")
            )

    app = CardApp()
    title = card.tree().props.get("head") or "Cuecard"
    page = app.page(title, updated, lambda _: outcomes.put_nowait(Outcome.of(card, "dismissed")))
    page.show(_KEY, card)
    async with _served(app, page):
        feeding = None if chunks is None else asyncio.create_task(feed(chunks))
        try:
            outcome = await asyncio.wait_for(outcomes.get(), timeout)
        except TimeoutError:
            unseen = Outcome.of(card, "not_shown", reason="nobody opened the page in time")
            outcome = Outcome.of(card, "timed_out") if page.was_seen(_KEY) else unseen
        if feeding:
            feeding.cancel()
        page.finish(_LAST_WORDS.get(outcome.status, "The card could not be shown."))
    return outcome


def demo_in_browser(cards: Iterable[tuple[BaseCard, Iterable[str] | None]]) -> None:
    """Stream cards one below the other once a tab is open, and serve them until Ctrl+C."""
    cards = list(cards)

    def updated(key: str, card: BaseCard, update: Update) -> None:
        if (reply := _perform(page, key, update)) is not None:
            page.tell(key, f"The agent would now get this as your message:\n{reply}", "success")

    async def tour() -> None:
        async with _served(app, page):
            while not page.viewers:
                await asyncio.sleep(0.05)
            for index, (card, chunks) in enumerate(cards):
                page.show(str(index), card, reveal=False)
                if chunks is not None:
                    await page.stream(str(index), _arriving(chunks))
            await asyncio.Event().wait()

    app = CardApp()
    page = app.page("Cuecard demo", updated)
    try:
        with suppress(KeyboardInterrupt):
            asyncio.run(tour())
    finally:
        for card, _ in cards:
            card.release()


@asynccontextmanager
async def _served(app: CardApp, page: Page) -> AsyncIterator[None]:
    async with serve(app) as origin:
        port = origin.rpartition(":")[2]
        print(f"Open {origin}{page.path}", file=sys.stderr, flush=True)
        if not open_browser(origin + page.path):
            print(f"From another machine, first run: ssh -L {port}:127.0.0.1:{port} HOST", file=sys.stderr)
        try:
            yield
        except asyncio.CancelledError:
            page.finish("The command was stopped.")
            raise
        finally:
            with suppress(TimeoutError):
                await asyncio.wait_for(page.flushed(), 2)


async def _arriving(chunks: Iterable[str]) -> AsyncIterator[str]:
    loop, woken = asyncio.get_running_loop(), asyncio.Event()

    def wake() -> None:
        with suppress(RuntimeError):  # The pipe may outlast the card.
            loop.call_soon_threadsafe(woken.set)

    feed, ended = Feed(chunks, wake), False
    while not ended:
        await woken.wait()
        woken.clear()
        text, ended = feed.take()
        yield text


def _perform(page: Page, key: str, update: Update) -> str | None:
    """Open the places that an update names, and give the message that it sends, if any."""
    if trouble := open_places(update.effects, str(getattr(page.cards[key].reader, "folder", "."))):
        page.tell(key, trouble, "warning")
    replies = [effect.text for effect in update.effects if isinstance(effect, Reply)]
    return "\n\n".join(replies) if replies else None
