"""An agent's terminal interface, as its extension reports it: what the person does there, in order."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from cuecard.agent.request import Refusal
from cuecard.hosts.common.drafts import POLL_SECONDS, Draft
from cuecard.hosts.tui.placement import Placement
from cuecard.live import perform
from cuecard.live.clock import earliest
from cuecard.nodes import Effect


class Terminal:
    """An agent's terminal interface, as seen from here.

    Passes input to a placement, and tells the extension how things then stand.

    `open_place(target, folder)` opens an address or a file, `copy(text)` fills the clipboard, and
    `deliver()` hands on the replies that wait.
    """

    def __init__(
        self,
        placement: Placement,
        notify: Callable[..., None],
        open_place: Callable[[str, str], object],
        copy: Callable[[str], object],
        deliver: Callable[[], object],
    ) -> None:
        self.placement = placement
        self._notify, self._open_place, self._copy, self._deliver = notify, open_place, copy, deliver
        self._inputs = 0
        self._draft: Draft | None = None
        self._told: dict[str, Any] = {}

    def input(self, number: int, kind: str, **given: Any) -> None:
        """One thing that the person did. `number` comes back with the layout that it led to."""
        placement, self._inputs = self.placement, number
        effects: list[Effect] = []
        if self._draft and not self._draft.is_over:
            self._draft.poll()
        if kind == "enter":
            placement.enter(**given)
            placement.draw()
        elif kind == "command":
            self._command(**given)
        elif kind == "dock":
            placement.dock()
            placement.draw()
        elif kind == "leave":
            placement.leave()
        elif kind == "keys" and not placement.focus and not placement.gallery:
            # These were typed after the card let go, before the extension knew that it had.
            self._notify("bounce", **given)
        elif kind == "keys":
            effects = placement.feed(**given)
        else:
            effects = placement.mouse(**given) if kind == "mouse" else placement.event(**given)
        perform(effects, self._open, self._copy)
        if effects:
            self._deliver()
        if (viewer := placement.viewer) and viewer.wants_editor:
            viewer.wants_editor, self._draft = False, Draft(viewer.controller)
            self._open_place(str(self._draft.path), str(self._draft.path.parent))

    def _open(self, target: str) -> None:
        self._open_place(target, (self.placement.operated() or self.placement.conversation).folder)

    def _command(self, line: str, answer: str | None = None) -> None:
        """`/card`, with the rest of its line, and the agent's last answer."""
        placement = self.placement
        try:
            if line.strip() or not placement.cards():
                placement.show(placement.conversation.command(line, answer).call)
        except Refusal as refusal:
            self._notify("warn", text=str(refusal))
        else:
            placement.enter()
            placement.draw()

    def take_over(self, earlier: Terminal) -> None:
        """Go on counting inputs where the terminal's last placement stopped."""
        self._inputs = earlier._inputs

    def idle(self, now: float) -> float | None:
        """Paint what is due. Gives the time at which something next is."""
        draft = None if self._draft is None or self._draft.is_over else self._draft
        if draft and draft.poll():
            self.placement.say("")
        due = earliest(self.placement.idle(now), now + POLL_SECONDS if draft else None)
        layout = {**self.placement.layout(), "number": self._inputs}
        if layout != self._told:
            self._told = layout
            self._notify("layout", **layout)
        return due
