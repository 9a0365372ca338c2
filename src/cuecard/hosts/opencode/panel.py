"""The desktop app's view of a session: its latest cards, as HTML in a side panel."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from cuecard.agent.conversation import Conversation
from cuecard.hosts.pages.view import PageView
from cuecard.live.clock import earliest

_MOST_CARDS = 12


class Panel:
    """One app window's side panel. A card's key is its surface, so a later version takes its place."""

    def __init__(
        self,
        conversation: Conversation,
        notify: Callable[..., None],
        deliver: Callable[[], object],
        arrived: bool,
    ) -> None:
        """`arrived`: a card has come while nobody had the session on screen."""
        self._conversation, self._notify, self._deliver = conversation, notify, deliver
        self._views: dict[str, PageView] = {}
        self._visible = False
        self._keys: list[str] = []
        self._arrived = arrived
        self.refresh()

    def take(self, kind: str, given: dict[str, Any]) -> None:
        if kind == "visible":
            self._visible = bool(given.get("visible"))
            self.refresh()
        elif (view := self._views.get(str(given.get("card")))) and view.receive(given).effects:
            self._deliver()

    def show(self, call: str) -> None:
        before = set(self._views)
        self.refresh()
        self._arrived |= bool(set(self._views) - before)

    def refresh(self) -> None:
        current = [live for live in self._conversation.cards.values() if not live.superseded]
        wanted = {live.surface: live for live in current[-_MOST_CARDS:]}
        for surface, view in list(self._views.items()):
            if wanted.get(surface) is not view.live:
                self._views.pop(surface).close()
        for surface, live in wanted.items():
            view = self._views[surface] = self._views.get(surface) or PageView(live, surface)
            view.attachment.visible = self._visible

    def idle(self, now: float) -> float | None:
        due = earliest(*(view.live.tick(now) for view in self._views.values()))
        frames = [frame for view in self._views.values() if (frame := view.frame())]
        if frames or self._keys != list(self._views):
            self._keys = list(self._views)
            self._notify("pages", frames=frames, keys=self._keys, arrived=self._arrived)
            self._arrived = False
        return due

    def close(self) -> None:
        for view in self._views.values():
            view.close()
