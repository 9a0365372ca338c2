"""The full-screen view: one card at a time, with a way to those before and after it."""

from __future__ import annotations

from collections.abc import Callable

from cuecard.nodes import Effect
from cuecard.render.input.base import FULL_SCREEN_KEY, Receiver
from cuecard.render.terminal import BLANK, Line, crop, hit_at, pad, styled
from cuecard.render.viewer.border import hint_line
from cuecard.render.viewer.frame import Frame
from cuecard.render.viewer.viewer import Viewer

_TURNS = {"alt+p": -1, "alt+up": -1, "ctrl+pageup": -1, "alt+n": 1, "alt+down": 1, "ctrl+pagedown": 1}


class Gallery(Receiver):
    """A conversation's cards on the whole screen, one at a time.

    `count` cards, oldest first. `viewer_at` is called only for a card that is to be drawn.
    """

    def __init__(self, count: int, viewer_at: Callable[[int], Viewer], index: int) -> None:
        super().__init__()
        self.count = count
        self.index = index
        self.closed = False
        self._viewer_at = viewer_at
        self._bar: Line = BLANK
        self._rows = 0
        self.viewer = viewer_at(index)
        self.viewer.wants_full = False
        if not self.viewer.focused:
            self.viewer.enter()

    def key(self, name: str) -> list[Effect]:
        if name == FULL_SCREEN_KEY:
            self.closed = True
        elif name in _TURNS:
            self._turn(self.index + _TURNS[name])
        else:
            return self._watched(self.viewer.key(name))
        return []

    def paste(self, text: str) -> list[Effect]:
        return self.viewer.paste(text)

    def mouse(self, action: str, x: int, y: int) -> list[Effect]:
        if action == "press" and y == self._rows - 1:
            hit = hit_at(self._bar, x)
            return self.key(hit.value) if hit else []
        return self._watched(self.viewer.mouse(action, x, y))

    def draw(self, width: int, rows: int, *, now: float = 0.0) -> Frame:
        """Exactly `rows` lines: the card, and a bar below it."""
        viewer, invite = self.viewer, self.viewer.invite
        viewer.invite = None  # The bar says what its key does here.
        frame = viewer.draw(width, max(0, rows - 1), fill=True, now=now)
        viewer.invite = invite
        hints = [("alt+p", "earlier")] * (self.index > 0) + [("alt+n", "later")] * (
            self.index < self.count - 1
        )
        keys = hint_line([*hints, (FULL_SCREEN_KEY, "back")])
        place = styled(f" Card {self.index + 1} of {self.count}" if self.count > 1 else "", "strong")
        self._bar = crop(place + pad(keys, max(1, width - place.width - 1), "end"), width)
        self._rows = rows
        return frame._replace(lines=[*frame.lines, self._bar][:rows])

    def _turn(self, index: int) -> None:
        if 0 <= index < self.count:
            self.viewer.leave()
            self.index, self.viewer = index, self._viewer_at(index)
            self.viewer.enter()

    def _watched(self, effects: list[Effect]) -> list[Effect]:
        self.closed = self.closed or not self.viewer.focused
        return effects
