"""A TUI's view of a session. A top-level fence has a block in the transcript; other cards have the dock."""

from __future__ import annotations

from typing import Any

from cuecard.agent.conversation import Conversation
from cuecard.agent.entry import Entry
from cuecard.hosts.common.jsonrpc import Peer
from cuecard.hosts.common.settings import Settings
from cuecard.hosts.extension.session import Session
from cuecard.hosts.seat import Seat
from cuecard.hosts.tui.placement import DOCK, FULL, Placement
from cuecard.hosts.tui.view import Picture, View
from cuecard.render.terminal import Line, crop, styled
from cuecard.render.viewer import Frame, card_rows

FENCE = "/fence-"

# OpenCode's tab strip, composer and status line.
_HOSTS_ROWS = 10


class _Stage(Placement):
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

    def _blockless(self) -> list[Entry]:
        """The cards that only the dock can show: those since the person's last message, or the newest."""
        cards = self._cards()
        return [
            entry
            for entry in cards
            if FENCE not in entry.call
            and not entry.superseded
            and (entry.call not in self._passed or entry.call == self.focus or entry is cards[-1])
        ]

    def _docked(self) -> str | None:
        if not (self.focus and self._focus_docks):
            for entry in reversed(self._blockless()):
                if entry.call not in self._passed or entry.call == self.focus:
                    return entry.call
        return super()._docked()

    def _picture(self, place: str, width: int) -> Picture:
        frame = self._frame(place, width)
        return Picture({"lines": frame.spans()}, frame.interval) if frame else Picture({"lines": None})

    def _frame(self, place: str, width: int) -> Frame | None:
        if place == FULL:
            return self.gallery.draw(width, self._rows) if self.gallery else None
        if place == DOCK:
            return self._dock(width)
        entry = self.conversation.entries.get(place)
        if entry is None or FENCE not in place:
            return None
        why = "shown below" if place == self._docked() else "click to open"
        whole = self._whole(place, width, self._rows - _HOSTS_ROWS // 2)
        return whole or Frame([_folded(entry.title, why, width)], self._theme)

    def _dock(self, width: int) -> Frame:
        """One card, and a line for any others that have no place."""
        frame = self._whole(DOCK, width, self._rows - _HOSTS_ROWS) or Frame([], self._theme)
        others = [entry for entry in self._blockless() if entry.call != self._docked()]
        if not others:
            return frame
        titles = ", ".join(entry.title or "Card" for entry in others)
        why = "alt+g opens it" if others == self._cards()[-1:] else "alt+g twice reaches earlier cards"
        return frame._replace(lines=[*frame.lines, _folded(titles, why, width)])

    def _whole(self, place: str, width: int, rows: int) -> Frame | None:
        view = self._view_at(place)
        if view and (warning := view.entry.warning):
            view.viewer.say(warning)
        return view.viewer.draw(width, card_rows(rows)) if view else None


def _folded(title: str, why: str, width: int) -> Line:
    spans = [{"t": "▸ ", "s": "muted"}, {"t": title or "Card"}, {"t": f" · {why}", "s": "muted"}]
    return crop(styled(spans), width)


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

    def _open(self, target: str) -> None:
        """The server may be on another machine, and as a service has not the person's environment."""
        self._peer.notify("open", target=target, folder=self._own.conversation.folder)
