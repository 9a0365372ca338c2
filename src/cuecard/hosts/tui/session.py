"""The methods that an extension calls, where each run of the agent has a Python process of its own."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future
from typing import TYPE_CHECKING, Any

from cuecard.agent.tools import Result, described
from cuecard.hosts.common.jsonrpc import Peer
from cuecard.hosts.common.settings import Settings
from cuecard.live.background import then
from cuecard.live.clock import earliest

if TYPE_CHECKING:
    from cuecard.agent.conversation import Conversation
    from cuecard.hosts.tui.placement import Placement
    from cuecard.hosts.tui.terminal import Terminal


class Session:
    """One run of an agent. It has a terminal only where someone can see a card."""

    def __init__(self, peer: Peer, settings: Settings) -> None:
        self._peer = peer
        self._settings = settings
        self._terminal: Terminal | None = None

    def methods(self) -> dict[str, Callable[..., Any]]:
        return {
            "offer": self.offer,
            "begin": self.begin,
            "screen": lambda **screen: self.placement.screen(**screen),
            "size": lambda **size: self.placement.size(**size),
            "delta": self.delta,
            "abandon": self.abandon,
            "run": self.run,
            "input": lambda **given: self.terminal.input(**given),
            "settle": lambda letter, sent: self.conversation.replies.settle(letter, sent),
            "notes": lambda: self.conversation.take_notes(),
        }

    @property
    def terminal(self) -> Terminal:
        assert self._terminal is not None, "no conversation has begun"
        return self._terminal

    @property
    def placement(self) -> Placement:
        return self.terminal.placement

    @property
    def conversation(self) -> Conversation:
        return self.placement.conversation

    def offer(self) -> dict[str, Any]:
        """What depends on this machine: whether cards are on, and the tools beyond theirs."""
        tools = described(cards=False, skills=True, vmark=self._settings.vmark)
        return {"cards": self._settings.cards, "tools": tools, "problem": self._settings.problem}

    def begin(
        self,
        conversation: str,
        folder: str,
        calls: list[str],
        parents: list[str],
        screen: dict[str, Any],
        held: list[int] | None = None,
    ) -> None:
        """Take up one branch of a conversation. `held` is given if the host has had it open all along."""
        from cuecard.hosts.tui.terminal import Terminal

        earlier = self._terminal
        if earlier:
            earlier.placement.conversation.close()
        opened = self._conversation(conversation, folder)
        opened.resume(calls, parents)
        opened.replies.recover(held)
        self._terminal = Terminal(
            self._place(opened), self._peer.notify, self._open, self._copy, self._deliver
        )
        if earlier:
            self._terminal.take_over(earlier)
        self.placement.screen(**screen)
        self.placement.flush()
        self._deliver()

    def delta(self, call: str, tool: str, text: str) -> None:
        known = call in self.conversation.cards
        self.conversation.delta(call, tool, text)
        if not known:
            self.placement.show(call)

    def abandon(self, call: str) -> None:
        self.conversation.abandon(call)
        self.placement.show(call)

    def run(self, call: str, tool: str, arguments: dict[str, Any], conversation: str = "") -> Future[Any]:
        terminal = self._terminal
        caller = terminal.placement.conversation if terminal else self._conversation(conversation, ".")

        def conclude(result: Result) -> dict[str, Any]:
            shown = call in caller.cards
            if terminal is self._terminal and terminal and (shown or result.is_error):
                # omp may freeze the block as soon as it has the result, so the last frame goes first.
                terminal.placement.show(call)
                terminal.placement.flush()
            return result.to_json(shown)

        return then(caller.call(call, tool, arguments, bool(terminal) and self._settings.cards), conclude)

    def idle(self, now: float) -> float | None:
        if self._terminal is None:
            return None
        return earliest(self.conversation.tick(now, self._deliver), self._terminal.idle(now))

    def close(self) -> None:
        if self._terminal:
            self.conversation.close()
        self._settings.close()

    def _conversation(self, id: str, folder: str) -> Conversation:
        from cuecard.agent.conversation import Conversation

        return Conversation(self._settings.store, id, folder, self._peer.soon)

    def _place(self, conversation: Conversation) -> Placement:
        from cuecard.hosts.tui.placement import Placement

        return Placement(conversation, self._peer.notify)

    def _deliver(self) -> None:
        self.conversation.replies.deliver(self._peer.send_reply)

    def _copy(self, text: str) -> None:
        from cuecard.hosts.common.clipboard import copy

        self._peer.notify("write", sequence=copy(text))

    def _open(self, target: str, folder: str) -> None:
        from cuecard.hosts.common.opening import open_target

        def edit(command: list[str]) -> None:
            self._peer.notify("edit", command=command, folder=folder)

        if trouble := open_target(target, folder, edit):
            self.placement.say(trouble)
