"""The methods that the pi and omp extension calls."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import TYPE_CHECKING, Any

from cuecard.agent.tools import Result, find_tool, offered
from cuecard.hosts.common.jsonrpc import Peer
from cuecard.hosts.common.settings import Settings
from cuecard.nodes import Effect, Open

if TYPE_CHECKING:
    from cuecard.agent.conversation import Conversation, Letter
    from cuecard.hosts.tui.placement import Placement


def described(*, cards: bool, skills: bool, vmark: bool) -> list[dict[str, Any]]:
    """Tools as the extension registers them. `draws` marks those whose call may show a card."""
    return [
        {
            **tool.to_json(),
            "tier": tool.tier,
            "destructive": tool.destructive,
            "openWorld": tool.open_world,
            "streams": tool.run is None,
            "draws": tool.run is None or tool.answer is not None,
        }
        for tool in offered(cards=cards, skills=skills, vmark=vmark)
    ]


def deliver(peer: Peer, conversation: Conversation) -> None:
    """Hand the host every reply that waits. The host answers with `settle`."""

    def post(letter: Letter, text: str) -> None:
        peer.notify("reply", conversation=conversation.id, letter=letter.id, text=text)

    def give_up(letter: Letter, outcome: Future[Any]) -> None:
        if error := outcome.exception():
            conversation.settle(letter.id, sent=False)
            peer.notify("warn", text=f"The answer could not be acted on: {error}")

    while letter := conversation.claim():
        if letter.slow:
            acting = peer.background(letter.compose, partial(post, letter))
            acting.add_done_callback(partial(give_up, letter))
        else:
            post(letter, letter.compose())


class Session:
    """There is a stage only where someone can see a card. Without one, only VMark's tools run."""

    def __init__(self, peer: Peer, settings: Settings) -> None:
        self._peer = peer
        self._settings = settings
        self._stage: Placement | None = None
        self._inputs = 0
        self._told: dict[str, Any] = {}

    def methods(self) -> dict[str, Callable[..., Any]]:
        return {
            "offer": self.offer,
            "begin": self.begin,
            "screen": lambda **screen: self.stage.screen(**screen),
            "size": lambda **size: self.stage.size(**size),
            "delta": self.delta,
            "abandon": self.abandon,
            "run": self.run,
            "input": self.input,
            "settle": lambda letter, sent: self.stage.conversation.settle(letter, sent),
            "notes": lambda: self.stage.conversation.take_notes(),
        }

    @property
    def stage(self) -> Placement:
        assert self._stage is not None, "no conversation has begun"
        return self._stage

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
        from cuecard.agent.conversation import Conversation
        from cuecard.hosts.tui.placement import Placement
        from cuecard.store import Store

        self.close()
        opened = Conversation(Store(self._settings.home), conversation, folder)
        opened.resume(calls, parents)
        opened.recover(held)
        self._stage = Placement(opened, self._peer.notify)
        self._stage.screen(**screen)
        self._stage.flush()
        deliver(self._peer, opened)

    def delta(self, call: str, tool: str, text: str) -> None:
        known = call in self.stage.conversation.entries
        self.stage.conversation.delta(call, tool, text)
        if not known:
            self.stage.show(call)

    def abandon(self, call: str) -> None:
        self.stage.conversation.abandon(call)
        self.stage.show(call)

    def run(
        self, call: str, tool: str, arguments: dict[str, Any], conversation: str = ""
    ) -> dict[str, Any] | Future[Any]:
        run, stage = find_tool(tool).run, self._stage
        if run is None:
            return self._conclude(call, self.stage.conversation.run(call, tool, arguments))
        can_show = stage is not None and self._settings.cards

        def present(result: Result) -> dict[str, Any]:
            # A call that has outlasted its conversation has no place in the next.
            if result.card and self._stage is stage:
                result = self.stage.conversation.present(call, tool, result)
            return self._conclude(call, result)

        return self._peer.background(partial(run, arguments, conversation, can_show), present)

    def input(self, number: int, kind: str, **given: Any) -> None:
        """One thing that the person did. `number` comes back with the layout that it led to."""
        stage, self._inputs = self.stage, number
        effects: list[Effect] = []
        if kind == "enter":
            stage.enter(**given)
            stage.draw()
        elif kind == "dock":
            stage.dock()
            stage.draw()
        elif kind == "leave":
            stage.leave()
        elif kind == "keys" and not stage.focus and not stage.gallery:
            # These were typed after Esc, before the extension knew that the card had let go.
            self._peer.notify("bounce", **given)
        elif kind == "keys":
            effects = stage.feed(**given)
        else:
            effects = stage.mouse(**given) if kind == "mouse" else stage.event(**given)
        for effect in effects:
            if isinstance(effect, Open):
                self._open(effect.url)
        if effects:
            deliver(self._peer, self.stage.conversation)

    def idle(self) -> float | None:
        if self._stage is None:
            return None
        wait = self._stage.idle()
        layout = {**self._stage.layout(), "number": self._inputs}
        if layout != self._told:
            self._told = layout
            self._peer.notify("layout", **layout)
        return wait

    def close(self) -> None:
        if self._stage:
            self._stage.conversation.close()
            self._stage.conversation.store.close()

    def _conclude(self, call: str, result: Result) -> dict[str, Any]:
        shown = self._stage is not None and call in self._stage.conversation.entries
        if self._stage and (shown or result.is_error):
            # omp may freeze the block as soon as it has the result, so the last frame goes first.
            self._stage.show(call)
            self._stage.flush()
        images = [image._asdict() for image in result.images]
        return {"text": result.text, "isError": result.is_error, "images": images, "shown": shown}

    def _open(self, target: str) -> None:
        from cuecard.hosts.common.opening import open_target

        folder = self.stage.conversation.folder

        def edit(command: list[str]) -> None:
            self._peer.notify("edit", command=command, folder=folder)

        if trouble := open_target(target, folder, edit):
            self.stage.say(trouble)
