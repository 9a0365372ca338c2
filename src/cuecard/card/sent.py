"""What a card's buttons have sent, so that none sends the same message twice."""

from __future__ import annotations

from typing import Literal

from cuecard.nodes import Effect, Props, Reply

Status = Literal["waiting", "sent", "unconfirmed"]


class Sent:
    """Each button's last messages by its id, and how far its host says that they have got."""

    def __init__(self) -> None:
        self.messages: dict[str, list[str]] = {}
        self._statuses: dict[str, Status] = {}

    def add(self, id: str, effects: list[Effect]) -> None:
        if messages := messages_in(effects):
            self.messages[id] = messages
            self._statuses.pop(id, None)

    def track(self, id: str, status: Status) -> None:
        self._statuses[id] = status

    def clear(self) -> None:
        self.messages.clear()
        self._statuses.clear()

    def stands(self, id: str) -> bool:
        """Whether the button has sent something that is not in doubt."""
        return id in self.messages and self._statuses.get(id) != "unconfirmed"

    def is_last(self, id: str, effects: list[Effect]) -> bool:
        return self.messages.get(id) == messages_in(effects)

    def props(self, id: str) -> Props:
        """For a button that would send its last message again."""
        if not self.stands(id):
            return {}
        return {"sent": "waiting" if self._statuses.get(id) == "waiting" else True}


def messages_in(effects: list[Effect]) -> list[str]:
    return [effect.text for effect in effects if isinstance(effect, Reply) and effect.text.strip()]
