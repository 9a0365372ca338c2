"""A TUI's view of a session. A top-level fence has a block in the transcript; other cards have the dock."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from cuecard.agent.conversation import Conversation
from cuecard.hosts.tui.placement import DOCK, FULL, Placement
from cuecard.hosts.tui.terminal import Terminal
from cuecard.hosts.tui.view import Picture, folded
from cuecard.live.saved import SavedCard
from cuecard.render.viewer import Frame, card_rows

FENCE = "/fence-"

# OpenCode's tab strip, composer and status line.
_HOSTS_ROWS = 10


class _Placement(Placement):
    """Cards as OpenCode takes them. Those `passed` by the person's last message shrink to a line."""

    def __init__(self, conversation: Conversation, notify: Callable[..., None], passed: set[str]) -> None:
        super().__init__(conversation, notify)
        self._passed = passed

    def stand_in(self, title: str, why: str, width: int) -> Picture:
        return Picture({"lines": Frame([folded(title, why, width)], self._theme).spans()})

    def _blockless(self) -> list[SavedCard]:
        """The cards that only the dock can show: those since the person's last message, or the newest."""
        cards = self.cards()
        return [
            live
            for live in cards
            if FENCE not in live.call
            and not live.superseded
            and (live.call not in self._passed or live.call == self.focus or live is cards[-1])
        ]

    def docked(self) -> str | None:
        if not (self.focus and self._focus_docks):
            for live in reversed(self._blockless()):
                if live.call not in self._passed or live.call == self.focus:
                    return live.call
        return super().docked()

    def picture(self, place: str, width: int) -> Picture:
        frame = self._frame(place, width)
        return Picture({"lines": frame.spans()}, frame.interval) if frame else Picture({"lines": None})

    def _frame(self, place: str, width: int) -> Frame | None:
        if place == FULL:
            return self._full_frame(width, self._rows)
        if place == DOCK:
            return self._dock(width)
        live = self.conversation.cards.get(place)
        if live is None or FENCE not in place:
            return None
        why = "shown below" if place == self.docked() else "click to open"
        whole = self._whole(place, width, self._rows - _HOSTS_ROWS // 2)
        return whole or Frame([folded(live.title, why, width)], self._theme)

    def _dock(self, width: int) -> Frame:
        """One card, and a line for any others that have no place."""
        frame = self._whole(DOCK, width, self._rows - _HOSTS_ROWS) or Frame([], self._theme)
        others = [live for live in self._blockless() if live.call != self.docked()]
        if not others:
            return frame
        titles = ", ".join(live.title or "Card" for live in others)
        why = f"{self.way_in} opens it" if others == self.cards()[-1:] else self.way_back
        return frame._replace(lines=[*frame.lines, folded(titles, why, width)])

    def _whole(self, place: str, width: int, rows: int) -> Frame | None:
        view = self.view_at(place)
        return view.frame(width, card_rows(rows)) if view else None


class Tui:
    """One OpenCode terminal that has the session open."""

    def __init__(
        self,
        conversation: Conversation,
        notify: Callable[..., None],
        deliver: Callable[[], object],
        passed: set[str],
        screen: dict[str, Any],
    ) -> None:
        def open_there(target: str, folder: str) -> None:
            """The server may be on another machine, and as a service has not the person's environment."""
            notify("open", target=target, folder=folder)

        self._placement = _Placement(conversation, notify, passed)
        self._placement.screen(**screen)
        self._terminal = Terminal(
            self._placement, notify, open_there, lambda text: notify("copy", text=text), deliver
        )

    def take(self, kind: str, given: dict[str, Any]) -> None:
        if kind == "input":
            self._terminal.input(**given)
        elif kind == "screen":
            self._placement.screen(**given)
        elif kind == "size":
            self._placement.size(**given)

    def show(self, call: str) -> None:
        self._placement.show(call)
        self.refresh()

    def refresh(self) -> None:
        self._placement.refresh()

    def idle(self, now: float) -> float | None:
        return self._terminal.idle(now)

    def close(self) -> None:
        self._placement.close()
