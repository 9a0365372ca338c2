"""The desktop app's view of a session: its latest cards, as HTML in a side panel."""

from __future__ import annotations

from typing import Any

from cuecard.agent.conversation import Conversation
from cuecard.hosts.common.jsonrpc import Peer
from cuecard.hosts.extension.session import deliver
from cuecard.hosts.relay import Relay

_MOST_CARDS = 12


class Pages:
    """A card's key on the page is its surface, so a later version takes the place of the earlier."""

    def __init__(self, conversation: Conversation, peer: Peer, arrived: bool) -> None:
        """`arrived`: a card has come while nobody had the session on screen."""
        self._conversation, self._peer = conversation, peer
        self._relays: dict[str, Relay] = {}
        self._visible = False
        self._keys: list[str] = []
        self._arrived = arrived
        self.refresh()

    def take(self, kind: str, given: dict[str, Any]) -> None:
        if kind == "visible":
            self._visible = bool(given.get("visible"))
        elif relay := self._relays.get(str(given.get("card"))):
            relay.receive(given)
            deliver(self._peer, self._conversation)

    def show(self, call: str) -> None:
        before = set(self._relays)
        self.refresh()
        self._arrived |= bool(set(self._relays) - before)

    def refresh(self) -> None:
        current = [entry for entry in self._conversation.entries.values() if not entry.superseded]
        wanted = {entry.surface: entry for entry in current[-_MOST_CARDS:]}
        for surface, relay in list(self._relays.items()):
            if wanted.get(surface) is not relay.entry:
                self._relays.pop(surface).close()
        for surface, entry in wanted.items():
            if surface not in self._relays:
                self._relays[surface] = Relay(entry, surface)

    def idle(self) -> float | None:
        waits = [relay.tick() for relay in self._relays.values() if self._visible]
        frames = [frame for relay in self._relays.values() if (frame := relay.frame())]
        if frames or self._keys != list(self._relays):
            self._keys = list(self._relays)
            self._peer.notify("pages", frames=frames, keys=self._keys, arrived=self._arrived)
            self._arrived = False
        return min((wait for wait in waits if wait is not None), default=None)

    def close(self) -> None:
        for relay in self._relays.values():
            relay.close()
