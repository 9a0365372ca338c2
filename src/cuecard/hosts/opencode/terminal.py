"""A TUI's view of a session. Fences have blocks in the transcript; a tool's card has only the dock."""

from __future__ import annotations

from typing import Any

from cuecard.agent.conversation import Conversation
from cuecard.agent.entry import Entry
from cuecard.hosts.rpc.peer import Peer
from cuecard.hosts.rpc.session import Session
from cuecard.hosts.rpc.stage import DOCK, FULL, Stage
from cuecard.hosts.rpc.view import Picture, View
from cuecard.hosts.seat import Seat
from cuecard.hosts.settings import Settings
from cuecard.render.terminal import crop, styled
from cuecard.render.viewer import Frame, card_rows

FENCE = "/fence-"

# OpenCode's tab strip, composer and status line.
_HOSTS_ROWS = 10


class _Stage(Stage):
    """`passed` are the calls from before the person's last message. Such a card shrinks to one line."""

    def __init__(self, conversation: Conversation, peer: Peer, passed: set[str]) -> None:
        super().__init__(conversation, peer.notify)
        self._passed = passed
        self._seats: list[Seat] = []

    def refresh(self) -> None:
        self._dirty.add(DOCK)

    def close(self) -> None:
        for seat in self._seats:
            seat.close()

    def _view(self, entry: Entry) -> View:
        if entry.call not in self._views:
            self._seats.append(Seat(entry))
            entry = self._seats[-1].entry
        return super()._view(entry)

    def _blockless(self) -> Entry | None:
        """The newest card, if the dock is its only place."""
        newest = next(reversed(self._cards()), None)
        return newest if newest and FENCE not in newest.call else None

    def _docked(self) -> str | None:
        newest = self._blockless()
        waiting = newest and (newest.call not in self._passed or newest.call == self.focus)
        if newest and waiting and not (self.focus and self._focus_docks):
            return newest.call
        return super()._docked()

    def _picture(self, place: str, width: int) -> Picture:
        frame = self._frame(place, width)
        return Picture({"lines": frame.spans()}, frame.interval) if frame else Picture({"lines": None})

    def _frame(self, place: str, width: int) -> Frame | None:
        if place == FULL:
            return self.gallery.draw(width, self._rows) if self.gallery else None
        if place != DOCK and (FENCE not in place or place not in self.conversation.entries):
            return None
        if view := self._view_at(place):
            if warning := view.entry.warning:
                view.viewer.say(warning)
            return view.viewer.draw(width, card_rows(self._rows - _HOSTS_ROWS // (1 if place == DOCK else 2)))
        entry = self._blockless() if place == DOCK else self.conversation.entries[place]
        if entry is None:
            return None
        why = (
            "alt+g opens it"
            if place == DOCK
            else "shown below"
            if place == self._docked()
            else "click to open"
        )
        spans = [{"t": "▸ ", "s": "muted"}, {"t": entry.title or "Card"}, {"t": f" · {why}", "s": "muted"}]
        return Frame([crop(styled(spans), width)], self._theme)


class Terminal(Session):
    def __init__(
        self,
        conversation: Conversation,
        peer: Peer,
        settings: Settings,
        passed: set[str],
        screen: dict[str, Any],
    ) -> None:
        super().__init__(peer, settings)
        self._stage = self._own = _Stage(conversation, peer, passed)
        self._own.screen(**screen)

    def take(self, kind: str, given: dict[str, Any]) -> None:
        if kind in ("screen", "size", "input"):
            self.methods()[kind](**given)

    def show(self, call: str) -> None:
        self._own.show(call)
        self._own.refresh()

    def refresh(self) -> None:
        self._own.refresh()

    def close(self) -> None:
        self._own.close()
