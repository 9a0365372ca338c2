"""What waits to reach the model: replies, and hidden notes for its next turn.

A reply is `pending` from the transaction that saves its press. One process takes it, and it is
`claimed`. It ends as `sent` once the host has it, or as `unconfirmed`. It never moves backwards, so
nothing is sent twice.

While the file cannot be written, replies take the same way in memory, and are written later as they
then stand.
"""

from __future__ import annotations

import json
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from cuecard.store.database import Database, Unwritable

if TYPE_CHECKING:
    import sqlite3
    from pathlib import Path

    from cuecard.store.disk import Disk

Status = Literal["pending", "claimed", "sent", "unconfirmed"]

_COMES_FROM: dict[Status, tuple[Status, ...]] = {
    "claimed": ("pending",),
    "sent": ("claimed", "unconfirmed"),
    "unconfirmed": ("pending", "claimed"),
}


class Message(NamedTuple):
    """A reply, and the node whose press made it. `state` is the card's, where a tool takes the answer."""

    text: str
    control: str
    state: dict[str, Any] | None = None


class Posted(NamedTuple):
    """A message in the outbox, with the card that it comes from."""

    id: int
    card: str
    conversation: str
    surface: str
    status: Status
    message: Message


_SELECT = (
    "SELECT outbox.id, card, conversation, surface, status, message FROM outbox JOIN cards ON cards.id = card"
)


class Outbox:
    """The replies and notes of every conversation. No method raises for a file that cannot be written."""

    def __init__(self, database: Database, disk: Disk) -> None:
        self._database, self._disk = database, disk
        self._held: dict[int, Posted] = {}
        """Replies that the file lacks."""
        self._moved: dict[int, Status] = {}
        """Statuses that the file lacks, of replies that it has."""
        self._left: set[str] = set()
        """The cards whose held replies will come with no save."""
        self._notes: list[tuple[str, str]] = []

    @property
    def is_behind(self) -> bool:
        return bool(self._moved or self._notes or self._left)

    # For the store, which saves a reply with its card

    def post(self, db: sqlite3.Connection, card: str, messages: Iterable[Message]) -> None:
        held = [(each.id, each.status, each.message) for each in self.held(card)]
        rows = [*held, *((None, "pending", message) for message in messages)]
        db.executemany(
            "INSERT INTO outbox (id, card, status, message) VALUES (?, ?, ?, ?)",
            [(id, card, status, json.dumps(message._asdict())) for id, status, message in rows],
        )

    def posted(self, card: str) -> None:
        for each in self.held(card):
            del self._held[each.id]

    # For cards and hosts

    def hold(self, card: str, conversation: str, surface: str, messages: Iterable[Message]) -> None:
        """Take replies that could not be saved with their card."""
        for message in messages:
            # The file counts on from its largest id, so the time is one that no other process gives out.
            id = max([time.time_ns() // 1000, *(id + 1 for id in self._held)])
            self._held[id] = Posted(id, card, conversation, surface, "pending", message)

    def held(self, card: str | None = None) -> list[Posted]:
        return [each for each in self._held.values() if card in (None, each.card)]

    def leave(self, card: str) -> None:
        """This process will not save the card again, so its held replies are written by themselves."""
        if self.held(card):
            self._left.add(card)

    def claim(self, conversation: str, surface: str | None = None) -> Posted | None:
        """The oldest pending reply, which no other process will now get."""
        for posted in self.unsettled(conversation):
            if surface in (None, posted.surface) and self._move(posted, "claimed"):
                return posted._replace(status="claimed")
        return None

    def settle(self, id: int, sent: bool) -> Posted | None:
        if posted := self.get(id):
            self._move(posted, "sent" if sent else "unconfirmed")
        return posted

    def unsettled(self, conversation: str) -> list[Posted]:
        def wanted(posted: Posted) -> bool:
            return posted.conversation == conversation and posted.status in ("pending", "claimed")

        return self._select(wanted, "status IN ('pending', 'claimed') AND conversation = ?", conversation)

    def get(self, id: int) -> Posted | None:
        return next(iter(self._select(lambda posted: posted.id == id, "outbox.id = ?", id)), None)

    def of_card(self, card: str) -> list[Posted]:
        return self._select(lambda posted: posted.card == card, "card = ?", card)

    def add_note(self, conversation: str, text: str) -> None:
        self._notes.append((conversation, json.dumps(text)))
        self.retry()

    def take_notes(self, conversation: str) -> list[str]:
        def take(db: sqlite3.Connection) -> list[str]:
            rows = db.execute("SELECT text FROM notes WHERE conversation = ? ORDER BY id", (conversation,))
            texts = [text for (text,) in rows]
            db.execute("DELETE FROM notes WHERE conversation = ?", (conversation,))
            return texts

        texts: list[str] = []
        with suppress(Unwritable):
            if self._database.read("SELECT 1 FROM notes WHERE conversation = ?", conversation):
                texts = self._database.write(take)
        texts += [text for owner, text in self._notes if owner == conversation]
        self._notes = [note for note in self._notes if note[0] != conversation]
        return [json.loads(text) for text in texts]

    def retry(self) -> None:
        """Write what is only in memory, and will come with no card's save."""

        def write(db: sqlite3.Connection) -> None:
            for id, status in self._moved.items():
                db.execute("UPDATE outbox SET status = ? WHERE id = ? AND status != 'sent'", (status, id))
            for card in self._left:
                self.post(db, card, ())
            for note in self._notes:
                db.execute("INSERT INTO notes (conversation, text) VALUES (?, ?)", note)

        with suppress(Unwritable):
            if self.is_behind:
                self._database.write(write, durably=bool(self._moved or self._left))
            for id in self._moved:
                with suppress(OSError):
                    self._claim_file(id).unlink()
            for card in self._left:
                self.posted(card)
            self._moved, self._left, self._notes = {}, set(), []

    def _select(self, wanted: Callable[[Posted], bool], condition: str, *values: object) -> list[Posted]:
        saved = []
        for id, card, conversation, surface, status, text in self._database.read(
            f"{_SELECT} WHERE {condition} ORDER BY outbox.id", *values
        ):
            if id in self._moved:
                status = self._moved[id]
            elif status == "pending" and self._claim_file(id).exists():
                status = "claimed"
            saved.append(Posted(id, card, conversation, surface, status, Message(**json.loads(text))))
        return list(filter(wanted, [*saved, *self._held.values()]))

    def _move(self, posted: Posted, status: Status) -> bool:
        id, before = posted.id, _COMES_FROM[status]
        if posted.status not in before:
            return False
        if id in self._held:
            self._held[id] = posted._replace(status=status)
            return True
        if id not in self._moved:
            marks = ", ".join("?" * len(before))
            statement = f"UPDATE outbox SET status = ? WHERE id = ? AND status IN ({marks})"
            with suppress(Unwritable):
                # Were a power cut to undo a claim, the reply would be sent again.
                return self._database.write(
                    lambda db: db.execute(statement, (status, id, *before)).rowcount == 1,
                    durably=status == "claimed",
                )
        if posted.status == "pending":
            try:
                self._claim_file(id).touch(0o600, exist_ok=False)
            except FileExistsError:
                return False
            except OSError:
                pass  # On a read-only disk, no other process can save a claim either.
            else:
                self._disk.written(self._claim_file(id), self._claim_file(id).parent)
                self._disk.sync()
        self._moved[id] = status
        self.retry()
        return True

    def _claim_file(self, id: int) -> Path:
        """Stands for a claim that the database could not take. An empty file needs neither lock nor room."""
        return self._database.path.with_name(f"claimed-{id}")
