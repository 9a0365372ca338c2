"""How the showing of a card ended."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

if TYPE_CHECKING:
    from cuecard.card.base import BaseCard

Status = Literal["answered", "dismissed", "timed_out", "not_shown"]

INTERRUPTED = "interrupted"
"""The `reason` of a card that was dismissed by Ctrl+C."""


def stopped_by(signal: str) -> str:
    """The `reason` of a card that the signal of this name has ended."""
    return INTERRUPTED if signal == "SIGINT" else f"stopped by {signal}"


class Outcome(NamedTuple):
    """How a card ended. `reply` is what the person sent, and `reason` why it was not shown, or cut short."""

    status: Status
    reply: str | None
    state: dict[str, Any]
    problems: list[str]
    reason: str | None = None

    @classmethod
    def of(
        cls,
        card: BaseCard,
        status: Status,
        reply: str | None = None,
        reason: str | None = None,
        notes: Sequence[str] = (),
    ) -> Outcome:
        return cls(status, reply, card.state, [*map(str, card.model_problems), *notes], reason)

    def to_json(self) -> dict[str, Any]:
        return self._asdict()
