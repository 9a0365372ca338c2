"""What waits to reach the model: replies, and hidden notes for its next turn.

A reply is `pending` from the transaction that saves its press. One process takes it, and it is
`claimed`. It ends as `sent` once the host has it, or as `unconfirmed`. It never moves backwards, so
nothing is sent twice.
"""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterable
from typing import Any, NamedTuple

from cuecard.store.database import Database


class Message(NamedTuple):
    """A reply, and the node whose press made it. `state` is the card's, where a tool takes the answer."""

    text: str
    control: str
    state: dict[str, Any] | None = None


class Posted(NamedTuple):
    id: int
    card: str
    status: str
    message: Message


_SELECT = "SELECT outbox.id, card, status, message FROM outbox JOIN cards ON cards.id = card"


def post(connection: sqlite3.Connection, card: str, messages: Iterable[Message]) -> None:
    rows = [(card, json.dumps(message._asdict())) for message in messages]
    connection.executemany("INSERT INTO outbox (card, status, message) VALUES (?, 'pending', ?)", rows)


class Outbox:
    def __init__(self, database: Database) -> None:
        self._database = database

    def claim(self, conversation: str, surface: str | None = None) -> Posted | None:
        """The oldest pending reply, which no other process will now get."""
        pending = "status = 'pending' AND conversation = ? AND surface = coalesce(?, surface)"
        for posted in self._select(pending, conversation, surface):
            if self._move(posted.id, "claimed", "pending"):
                return posted._replace(status="claimed")
        return None

    def settle(self, id: int, sent: bool) -> None:
        if sent:
            self._move(id, "sent", "claimed", "unconfirmed")
        else:
            self._move(id, "unconfirmed", "pending", "claimed")

    def unsettled(self, conversation: str) -> list[Posted]:
        return self._select("status IN ('pending', 'claimed') AND conversation = ?", conversation)

    def get(self, id: int) -> Posted | None:
        return next(iter(self._select("outbox.id = ?", id)), None)

    def of_card(self, card: str) -> list[Posted]:
        return self._select("card = ?", card)

    def add_note(self, conversation: str, text: str) -> None:
        statement = "INSERT INTO notes (conversation, text) VALUES (?, ?)"
        self._database.write(lambda db: db.execute(statement, (conversation, json.dumps(text))))

    def take_notes(self, conversation: str) -> list[str]:
        def take(db: sqlite3.Connection) -> list[Any]:
            rows = db.execute("SELECT text FROM notes WHERE conversation = ? ORDER BY id", (conversation,))
            texts = [json.loads(text) for (text,) in rows]
            db.execute("DELETE FROM notes WHERE conversation = ?", (conversation,))
            return texts

        return self._database.write(take)

    def _select(self, condition: str, *values: object) -> list[Posted]:
        rows = self._database.read(f"{_SELECT} WHERE {condition} ORDER BY outbox.id", *values)
        return [Posted(id, card, status, Message(**json.loads(text))) for id, card, status, text in rows]

    def _move(self, id: int, status: str, *before: str) -> bool:
        statement = (
            f"UPDATE outbox SET status = ? WHERE id = ? AND status IN ({', '.join('?' * len(before))})"
        )
        return self._database.write(lambda db: db.execute(statement, (status, id, *before)).rowcount == 1)
