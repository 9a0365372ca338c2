"""Cards as Claude Code takes them: each at its call, or in the pane that `/card` opens.

Claude Code gives a mod the keyboard in two ways only: by a click, and for a command that the person typed.
So there is no dock, and no key opens the full screen. It draws only the rows that are in view, so a card is
drawn once its width is asked for, and none needs folding.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from cuecard.agent import commands
from cuecard.hosts.tui.placement import FULL, Placement
from cuecard.hosts.tui.view import Picture, folded
from cuecard.render.terminal import Theme
from cuecard.render.viewer import Frame, card_rows

# The prompt, the line below it and the spinner.
_HOSTS_ROWS = 5
_COLOURS = 2**24
_LOOKS = {
    "fg": "color",
    "bg": "backgroundColor",
    "dim": "dimColor",
    "reverse": "inverse",
    "strike": "strikethrough",
}


class ClaudePlacement(Placement):
    """A conversation's cards in Claude Code's terminal."""

    way_in = f"/{commands.NAME}"
    way_back = f"alt+p after {way_in} reaches earlier cards"

    def screen(
        self,
        columns: int,
        rows: int,
        margin: int,
        background: Any,
        hello: Any = None,
        terminal: Mapping[str, str] | None = None,
    ) -> None:
        super().screen(columns, rows, margin, background)
        # Claude Code fits colours to its terminal.
        self._theme = Theme(self._theme.background, self._theme.colors and _COLOURS)
        self._folded.clear()
        for view in self._views.values():
            view.viewer.theme = self._theme

    def size(self, place: str, width: int, room: int | None = None) -> None:
        super().size(place, width, room)
        self._dirty.add(place)

    def enter(self, docks: bool = True) -> None:
        """A pane that has lost the keyboard to a paste or a dialog goes on where it was."""
        if not self.gallery and (cards := self.cards()):
            self.open(cards[-1].call)

    def open(self, call: str) -> None:
        self._give_focus(call)
        self.conversation.cards[call].catch_up()
        super()._open_gallery(call)

    def remove(self, call: str) -> None:
        """Take a card away that can no longer be answered. It stays saved."""
        if self.gallery or self.focus == call:
            self.leave()
        self.conversation.cards.pop(call, None)
        self.show(call)

    def docked(self) -> None:
        return None

    def draw(self) -> None:
        self._dirty &= self._widths.keys()
        super().draw()

    def stand_in(self, title: str, why: str, width: int) -> Picture:
        return _picture(Frame([folded(title, why, width)], self._theme))

    def picture(self, place: str, width: int) -> Picture:
        if place == FULL:
            frame = self._full_frame(width, self._room or self._rows)
            return _picture(frame) if frame else Picture({"lines": []})
        view = self.view_at(place)
        if view is None:
            return (
                self._absence(place, width) if place in self.conversation.cards else Picture({"lines": None})
            )
        view.viewer.invite = None if view.viewer.focused else self.way_in
        return _picture(view.frame(width, card_rows(self._rows - _HOSTS_ROWS)))

    def _open_gallery(self, call: str) -> None:
        self.say(f"For the full screen, press esc and type {self.way_in}.")


def _picture(frame: Frame) -> Picture:
    """Each line as the props of its `Text` elements. Neighbours that look alike become one."""
    lines: list[list[dict[str, Any]]] = []
    for spans in frame.spans():
        lines.append(line := [])
        last = None
        for span in spans:
            text = span.pop("text")
            if span == last:
                line[-1]["children"] += text
            else:
                line.append({"children": text, **{_LOOKS.get(name, name): on for name, on in span.items()}})
            last = span
    return Picture({"lines": lines}, frame.interval)
