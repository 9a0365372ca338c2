"""When a press counts. The terminal, Tern and the browser all ask this one machine.

A reply speaks as the person, so they must have seen it, and have meant the control that they hit. A viewer
says which messages each frame holds whole, and when that frame came on screen. Then:

1. A press that sends counts only if exactly its message is on screen, or is the control's own label.
2. What the person went to, by Tab or with the pointer, counts as soon as it is drawn. What came to them,
   after a press or by itself, must first have stood there for `DWELL`. So must a question.
3. The second half of a double click counts only on the same control, if the first half left it as it was.

A double click on a button with a long message: the first half fails rule 1, and shows the message. The
second half fails rule 2. A click half a second later sends it.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from math import inf
from typing import NamedTuple

from cuecard.nodes import Branch, Effect, Reply
from cuecard.nodes.text import plain
from cuecard.render.input.messages import legible

Clock = Callable[[], float]
"""Seconds, as the person lives them."""

DWELL = 0.4
_LONGEST_LABEL = 40  # A longer one may be drawn cut short.


class Question(NamedTuple):
    """Effects that wait for a yes: those of pressing the node `id`, or without one, those the card holds."""

    effects: Sequence[Effect]
    id: str | None = None


class Pointer(NamedTuple):
    """How a click came: `again` where the last one was, and when its target `came` there by itself."""

    again: bool = False
    came: float = -inf


class Consent:
    """What one viewer's person has had the time to see."""

    def __init__(self, clock: Clock) -> None:
        self.clock = clock
        self.question: Question | None = None
        self.is_late = False
        """Set by a viewer whose input was held up on the way, so that the person has given it up."""
        self.refused = False
        """Set when a press would have sent something and did not count."""
        self._shown: tuple[Mapping[str, Sequence[Effect]], Question | None] = ({}, None)
        self._since: float | None = None
        self._unsought = False
        self._pressed_at = self._clicked_at = self._reworded_at = -inf
        self._repeatable: object = None

    # What the viewer draws

    def show(self, messages: Mapping[str, Sequence[Effect]]) -> bool:
        """A frame holds these messages whole, by node id, and the question. Says whether that is news."""
        before, asked = self._shown
        if messages == before and asked is self.question:
            return False
        self._unsought |= any(before.get(id, effects) != effects for id, effects in messages.items())
        self._shown, self._since = (messages, self.question), None
        return True

    def painted(self, at: float | None = None) -> None:
        """That frame is on screen."""
        if self._since is None:
            self._since = self.clock() if at is None else at

    def reword(self) -> None:
        """A button's label has changed by itself."""
        self._reworded_at = self.clock()

    # What the person does

    def steer(self) -> None:
        """They went somewhere by a key or with the pointer, and so expect what they find there."""
        self._unsought, self._pressed_at = False, -inf

    def press(self) -> None:
        """They pressed, so whatever stands there next has come to them."""
        self._unsought, self._pressed_at = True, self.clock()

    def click(self, target: object, pointer: Pointer) -> bool:
        """Whether a click was aimed at `target`, which is anything that tells controls apart."""
        now = self.clock()
        is_double = pointer.again and now - self._clicked_at < DWELL
        self._clicked_at = now
        if now - pointer.came < DWELL or (is_double and target != self._repeatable):
            return False
        if not pointer.again and self._pressed_at > -inf:
            self.steer()
        self._repeatable = target
        return True

    def spend_click(self) -> None:
        """The last click changed what its place means."""
        self._repeatable = None

    # Whether it counts

    def is_shown(self, id: str, effects: Sequence[Effect]) -> bool:
        return self._since is not None and self._shown[0].get(id) == effects

    def labels_have_stood(self) -> bool:
        return self.clock() - self._reworded_at >= DWELL

    def is_too_soon(self) -> bool:
        if self.is_late or (self.question is not None and self._shown[1] is not self.question):
            return True
        if self.question is None and not self._unsought:
            return False
        return self._since is None or self.clock() - max(self._since, self._pressed_at) < DWELL


def is_own_label(branch: Branch, effects: Sequence[Effect], root: Branch) -> bool:
    """Whether a control's label is its whole message. A card's own sheet could show other words."""
    label = branch.props.get("text", "") if branch.kind == "button" else plain(branch.props.get("label"))
    is_plain = len(label) <= _LONGEST_LABEL and not root.props.get("css")
    return is_plain and legible(label) == label and list(effects) == [Reply(label)]
