"""One OpenCode session: its cards, and the viewers that have it open."""

from __future__ import annotations

from functools import partial
from typing import Any

from cuecard.agent import commands
from cuecard.agent.conversation import Conversation
from cuecard.hosts.common.jsonrpc import Peer
from cuecard.hosts.common.settings import Settings
from cuecard.hosts.opencode.fences import fences
from cuecard.hosts.opencode.panel import Panel
from cuecard.hosts.opencode.terminal import FENCE, Tui
from cuecard.live.clock import earliest


class Session:
    """An OpenCode session. Any number of terminals and app windows may show its cards at once."""

    def __init__(self, conversation: Conversation, peer: Peer, settings: Settings) -> None:
        self.conversation = conversation
        self._peer, self._settings = peer, settings
        self._viewers: dict[str, Tui | Panel] = {}
        self._passed: set[str] = set()
        self._missed = False

    def holds(self, calls: list[str]) -> bool:
        cards = self.conversation.cards.values()
        return set(calls) == {
            live.call for live in cards if live.committed and live.record.tool != commands.NAME
        }

    def text(self, mark: str, text: str, ended: bool) -> None:
        """Draw the fences of an answer so far. One that is still open at the end is cut off, and says so."""
        for index, fence in enumerate(fences(text)):
            call = f"{mark}/nested-{index}" if fence.nested else f"{mark}{FENCE}{index}"
            live = self.conversation.cards.get(call)
            if live and live.committed:
                continue
            if ended and not fence.closed:
                self.conversation.abandon(call)
                self.conversation.add_note("Your last genui fence was not closed, so it shows no card.")
            else:
                self.conversation.fence(call, fence.text, fence.closed)
            self.show(call)

    def locate(self, mark: str, text: str, code: str, closed: bool, live: bool) -> str | None:
        """The call of the fence that holds `code` in the answer `text`, if it is or will be a card."""
        found = list(enumerate(fences(text)))
        same = [index for index, fence in found if not fence.nested and fence.text.split() == code.split()]
        call = f"{mark}{FENCE}{same[0] if closed and same else len(found) - 1}"
        return call if (same or not closed) and (live or call in self.conversation.cards) else None

    def turn(self) -> str | None:
        """The person has sent a message. Gives what the model should be told with it."""
        self._passed.update(self.conversation.cards)
        for viewer in self._viewers.values():
            viewer.refresh()
        return self.conversation.take_notes()

    def show(self, call: str) -> None:
        self._missed = not self._viewers and call in self.conversation.cards
        for viewer in self._viewers.values():
            viewer.show(call)

    def view(self, viewer: str, messages: list[dict[str, Any]]) -> bool:
        """Take a viewer's messages, in order. False if it has yet to attach."""
        for message in messages:
            kind, given = message["kind"], message.get("given", {})
            if kind in ("terminal", "pages"):
                self.leave(viewer)
                self._viewers[viewer] = self._attach(viewer, kind, given)
            elif kind == "detach":
                self.leave(viewer)
            elif viewer in self._viewers:
                self._viewers[viewer].take(kind, given)
            else:
                return False
        return True

    def leave(self, viewer: str) -> None:
        if left := self._viewers.pop(viewer, None):
            left.close()

    def abandon(self, call: str) -> None:
        self.conversation.abandon(call)

    def settle(self, letter: int, sent: bool) -> None:
        self.conversation.replies.settle(letter, sent)

    def idle(self, now: float) -> float | None:
        look = self.conversation.tick(now, self._deliver)
        return earliest(look, *(viewer.idle(now) for viewer in self._viewers.values()))

    def _deliver(self) -> None:
        self.conversation.replies.deliver(self._peer.send_reply)

    def _attach(self, viewer: str, kind: str, screen: dict[str, Any]) -> Tui | Panel:
        notify = partial(self._peer.notify, session=self.conversation.id, viewer=viewer)
        missed, self._missed = self._missed, False
        if self._settings.problem:
            notify("warn", text=self._settings.problem)
        if kind == "pages":
            return Panel(self.conversation, notify, self._deliver, missed)
        return Tui(self.conversation, notify, self._deliver, self._passed, screen)
