"""One viewer's hold on a saved card that other viewers may be showing too."""

from __future__ import annotations

from typing import Any, cast

from cuecard.agent.entry import Entry, Watcher
from cuecard.card.base import BaseCard
from cuecard.nodes import Event, Patch, Update


class Seat:
    """Stands in for the entry. Its `watchers` also hear what the other seats' events changed."""

    def __init__(self, entry: Entry) -> None:
        self.watchers: list[Watcher] = []
        self._entry = entry
        entry.watchers.append(self._follow)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._entry, name)

    @property
    def entry(self) -> Entry:
        return cast(Entry, self)

    def handle(self, event: Event) -> Update:
        update = self._entry.handle(event)
        for watcher in list(self._entry.watchers):
            if update.patches and watcher != self._follow:
                watcher(update.patches)
        return update

    def close(self) -> None:
        self._entry.watchers.remove(self._follow)

    def _follow(self, patches: list[Patch] | None) -> None:
        for watcher in self.watchers:
            watcher(patches)


class _Saving:
    def __init__(self, entry: Entry) -> None:
        self._entry = entry
        self.handle = entry.handle

    def __getattr__(self, name: str) -> Any:
        return getattr(self._entry.card, name)


def saving(entry: Entry) -> BaseCard:
    """The entry's card, for a host that takes plain ones: events are saved, and replies go to the outbox."""
    return cast(BaseCard, _Saving(entry))
