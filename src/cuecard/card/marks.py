"""What a card does for its marks: it saves them, and tells them which messages have carried them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from cuecard.catalog.marks import Marks, recalled
from cuecard.spelled import respelled, spellings_in

if TYPE_CHECKING:
    from cuecard.card.base import BaseCard


class Rounds:
    """The last message of each button that has carried comments or verdicts, with the round of each field."""

    def __init__(self, card: BaseCard) -> None:
        self._card = card
        self._carried: dict[str, dict[str, Any]] = {}

    def has_comments(self, name: str) -> bool:
        return bool(getattr(self._card.held(name), "comments", None))

    def sent(self, button: str, message: str, names: list[str]) -> None:
        """A message has gone that was made from these fields."""
        rounds: dict[str, int] = {}
        for name in names:
            marks = self._card.held(name)
            if isinstance(marks, Marks) and (after := marks.sent_in(message)) is not marks:
                self._card.hold(name, after)
                rounds |= {name: after.round} if after.round else {}
        if rounds:
            self._carried[button] = {"message": message, "rounds": rounds, "stands": True}

    def track(self, button: str, stands: bool) -> bool:
        """What a message in doubt carried is unsent again. Returns whether anything changed."""
        carried = self._carried.get(button)
        if carried is None or carried["stands"] == stands:
            return False
        if stands:
            self.sent(button, carried["message"], [*carried["rounds"]])
            return True
        self._carried[button] = carried | {"stands": False}
        for name, round in carried["rounds"].items():
            if isinstance(marks := self._card.held(name), Marks):
                self._card.hold(name, marks.unsent(round))
        return True

    def save(self) -> dict[str, Any]:
        """Marks are kept apart from other values, so that none that a program has set can pass for them."""
        values = self._card.values
        plain = {name: value for name, value in values.items() if not isinstance(value, Marks)}
        return {
            "values": plain,
            "spellings": {name: found for name, value in plain.items() if (found := [*spellings_in(value)])},
            "marks": {name: value.save() for name, value in values.items() if isinstance(value, Marks)},
            "rounds": dict(self._carried),
        }

    def recall(self, saved: dict[str, Any]) -> None:
        marks = {name: recalled(each) for name, each in saved.get("marks", {}).items()}
        spelt = saved.get("spellings", {})
        plain = {name: respelled(value, spelt.get(name, ())) for name, value in saved["values"].items()}
        self._card.values.update(plain | marks)
        self._carried.update(saved.get("rounds", {}))


def as_answered(value: Any) -> Any:
    """A field's value for whoever asks after an answer: with the comments that it has just sent."""
    return getattr(value, "as_answered", value)
