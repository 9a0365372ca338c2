"""`show --web` and `demo --web`: cards in a tab for as long as the command runs."""

from __future__ import annotations

import asyncio
import signal
import sys
import time
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager, suppress
from typing import TYPE_CHECKING

from cuecard.hosts.common.deadline import Deadline
from cuecard.hosts.common.feeding import Feed
from cuecard.hosts.common.outcome import Outcome, Status, stopped_by
from cuecard.hosts.common.signals import on_ending_signals
from cuecard.hosts.pages.app import CardApp
from cuecard.hosts.pages.page import Page
from cuecard.hosts.pages.server import open_browser, serve
from cuecard.live import LiveCard
from cuecard.nodes import Reply, Update

if TYPE_CHECKING:
    from cuecard.card.base import BaseCard

_KEY = "card"
_LAST_WORDS = {
    "answered": "Sent. You can close this tab.",
    "dismissed": "Dismissed. You can close this tab.",
    "timed_out": "The time to answer ran out.",
    "not_shown": "The card could not be shown.",
}
_ELSEWHERE = "This card was answered in another tab."


def show_in_browser(
    live: LiveCard, conclude: Callable[[Outcome], object], chunks: Iterable[str] | None, timeout: float | None
) -> None:
    """Serve a card until it sends or is dismissed, or the time is up. `chunks` is its text still to come.

    `conclude` has the outcome before any tab is told that it was sent.
    """
    try:
        asyncio.run(_show(live, conclude, chunks, timeout))
    except KeyboardInterrupt:  # Where a loop cannot hear signals.
        conclude(Outcome.of(live.card, "dismissed", reason=stopped_by("SIGINT")))


async def _show(
    live: LiveCard, conclude: Callable[[Outcome], object], chunks: Iterable[str] | None, timeout: float | None
) -> None:
    ended = asyncio.Event()

    def end(status: Status, reply: str | None = None, reason: str | None = None, words: str = "") -> None:
        if not ended.is_set():
            ended.set()
            conclude(Outcome.of(live.card, status, reply, reason))
            page.finish(words or _LAST_WORDS[status], _ELSEWHERE if status == "answered" else None)

    def updated(key: str, card: BaseCard, update: Update) -> None:
        if (reply := _reply_in(update)) is not None:
            end("answered", reply)

    def stop(number: signal.Signals) -> None:
        end("dismissed", reason=stopped_by(number.name), words="The command was stopped.")

    async def feed(chunks: Iterable[str]) -> None:
        try:
            await page.stream(_KEY, _arriving(chunks))
        except OSError as error:
            end("not_shown", reason=f"the program could not be read: {error}")

    app = CardApp()
    page = app.page(live.tree().props.get("head") or "Cuecard", updated, lambda _: end("dismissed"))
    page.show(_KEY, live)
    on_ending_signals(stop)
    async with _served(app, page):
        feeding = None if chunks is None else asyncio.create_task(feed(chunks))
        deadline = Deadline(timeout, time.monotonic())
        while not ended.is_set():
            if page.attended_at:
                deadline.renew(page.attended_at)
            if deadline.at is None or not deadline.has_passed(time.monotonic()):
                with suppress(TimeoutError):
                    await asyncio.wait_for(ended.wait(), deadline.at and deadline.at - time.monotonic())
            elif page.was_seen(_KEY):
                end("timed_out")
            else:
                end("not_shown", reason="nobody opened the page in time")
        if feeding:
            feeding.cancel()


def demo_in_browser(cards: Iterable[tuple[BaseCard, Iterable[str] | None]]) -> None:
    """Stream cards one below the other once a tab is open, and serve them until Ctrl+C."""
    cards = list(cards)

    def updated(key: str, card: BaseCard, update: Update) -> None:
        if (reply := _reply_in(update)) is not None:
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
        if not open_browser(origin + app.ticket(page)):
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


def _reply_in(update: Update) -> str | None:
    replies = [effect.text for effect in update.effects if isinstance(effect, Reply)]
    return "\n\n".join(replies) if replies else None
