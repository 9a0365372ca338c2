"""A saved card drawn by a page inside another program, which carries the messages both ways."""

from __future__ import annotations

import time
from collections.abc import Iterable
from typing import Any

from cuecard.agent.entry import Entry
from cuecard.hosts.seat import Seat
from cuecard.nodes import Effect, Open, Patch
from cuecard.nodes.text import safe_href
from cuecard.render.html import HtmlViewer

# A page's timer may fire a little early.
_EARLY = 0.9


class Relay:
    """One page's view of one entry. Replies go to the outbox, and delivering them is the caller's job."""

    def __init__(self, entry: Entry, key: str) -> None:
        self.entry = entry
        self._key = key
        self._seat = Seat(entry)
        self._seat.watchers.append(self._follow)
        self._session: HtmlViewer | None = None
        self._warning: str | None = None
        self._ticked = time.monotonic()

    def receive(self, message: Any) -> None:
        session = self._current()
        effects = session.receive(message).effects
        for effect in effects:
            if isinstance(effect, Open):
                session.open(effect.url)
        if trouble := open_places(effects, self.entry.record.folder):
            session.tell(trouble, "warning")

    def tick(self) -> float | None:
        """Let the card follow its file or clock if that is due. Gives the seconds between ticks."""
        interval = self.entry.card.interval
        if interval is not None and time.monotonic() - self._ticked >= interval * _EARLY:
            self._ticked = time.monotonic()
            self.entry.tick()
        return self.entry.card.interval

    def frame(self) -> dict[str, Any] | None:
        session = self._current()
        if self.entry.warning != self._warning:
            self._warning = self.entry.warning
            session.tell(self._warning or "", "warning")
        return session.frame()

    def close(self) -> None:
        self._seat.close()

    def _current(self) -> HtmlViewer:
        if self._session is None:
            self._session, self._warning = HtmlViewer(self._seat.entry, self._key), None
        return self._session

    def _follow(self, patches: list[Patch] | None) -> None:
        if patches is None:
            self._session = None
        elif self._session:
            self._session.apply(patches)


def open_places(effects: Iterable[Effect], folder: str) -> str | None:
    """Open each `path:line` in the editor. Gives what to tell the person if that could not be done."""
    for effect in effects:
        if isinstance(effect, Open) and not safe_href(effect.url):
            from cuecard.hosts.common.opening import open_target

            if trouble := open_target(effect.url, folder, _no_terminal):
                return trouble
    return None


def _no_terminal(command: list[str]) -> None:
    raise OSError("your editor needs a terminal")
