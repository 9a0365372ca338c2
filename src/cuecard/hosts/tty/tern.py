"""A card drawn by Tern itself, through its Surface Protocol."""

from __future__ import annotations

from typing import Any

from cuecard.hosts.tty.probe import Link
from cuecard.hosts.tty.screen import ASK_ATTRIBUTES, PASTE_OFF, PASTE_ON
from cuecard.nodes import ROOT, Effect, Event
from cuecard.render.input import Controller, Input, Report
from cuecard.render.tsp import Hello, TspViewer
from cuecard.render.tsp.stream import Outgoing, Stream
from cuecard.render.viewer import card_rows

_FRAME_KINDS = frozenset({"col", "row", "card", "text"})
_ROUND_A_PAGE = 8
_DRAIN_SECONDS, _DRAIN_IN_TMUX_SECONDS = 0.5, 0.05


class TernScreen:
    """A screen on which Tern draws the card itself."""

    def __init__(
        self, link: Link, controller: Controller, reply: dict[str, Any], verdicts: list[str]
    ) -> None:
        self.viewer = TspViewer(controller, Hello.from_reply(reply))
        self._link = link
        self._stream = Stream(self.viewer, verdicts)
        self._full = self._was_open = False
        link.limit = self.viewer.hello.apc

    @property
    def failed(self) -> bool:
        return self._stream.failed or not self.viewer.hello.kinds >= _FRAME_KINDS

    @property
    def visible(self) -> bool:
        return self._stream.visible

    def open(self, full: bool) -> None:
        self._full = full
        self._link.console.write(PASTE_ON)
        if self._was_open:
            self._link.greet()  # A shell's prompt, or an editor's own hello, has made Tern forget ours.
        self._was_open = True
        self._stream.open(full)
        self.resized()

    def paint(self, now: float) -> float | None:
        self._send(self._stream.update())
        return self.viewer.interval

    def take(self, item: Input) -> list[Effect]:
        event = self._link.receive(item)
        return self.viewer.take(item) if event is None else self._stream.receive(event)

    def resized(self) -> None:
        rows = self._link.console.size[1]
        page = (rows if self._full else card_rows(rows)) - _ROUND_A_PAGE
        self.viewer.controller.send(Event(ROOT, "resize", max(4, page)))

    def close(self, keep: bool) -> None:
        link = self._link
        try:
            if keep and self._full:  # A surface that covers the pane is never kept.
                self._stream.open(full=False)
            self._send(self._stream.close(keep))
        finally:
            link.console.write(PASTE_OFF + ("" if link.through_tmux else ASK_ATTRIBUTES))

        def is_last(item: Input) -> bool:
            event = link.receive(item)
            if event is not None and event.get("ev") == "error":
                self._stream.receive(event)
            return item == Report("attributes")

        # Events still on their way would be typed into the shell. Tern answers in order, so they come first.
        link.console.read_until(is_last, _DRAIN_IN_TMUX_SECONDS if link.through_tmux else _DRAIN_SECONDS)

    def _send(self, messages: list[Outgoing]) -> None:
        for message in messages:
            self._link.send(*message)
