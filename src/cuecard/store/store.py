"""Each version of each card, by conversation and call. What a card saves is opaque text here."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from cuecard.store.database import PATIENCE, Database, Unwritable
from cuecard.store.disk import Disk
from cuecard.store.outbox import Message, Outbox
from cuecard.store.snapshots import Snapshots

if TYPE_CHECKING:
    import sqlite3
    from pathlib import Path


class Record(NamedTuple):
    """What is known of a card without loading it. `revision` counts its saves."""

    id: str
    conversation: str
    call: str
    surface: str
    tool: str
    title: str
    folder: str
    updated: float = 0.0
    revision: int = 0


class Contents(NamedTuple):
    """What is saved of one version of a card.

    `program` never changes after the first save. `digests` are the snapshots that `state` needs.
    """

    program: str
    state: str
    digests: frozenset[str] = frozenset()


_FIELDS = ", ".join(Record._fields)
_CALL = "conversation = ? AND call = ?"
_USE = "SELECT 1 FROM uses WHERE digest = ?"
_LAST_PATIENCE = 5.0
_NEEDED = """
SELECT DISTINCT digest FROM uses JOIN cards ON id = card
WHERE position IN (SELECT max(position) FROM cards GROUP BY conversation, surface)"""


def new_id() -> str:
    return "".join("abcdefghjkmnpqrstuvwxyz023456789"[byte % 32] for byte in os.urandom(8))


class Outdated(Exception):
    """Another process has saved the card since this one last read it. Nothing was written."""


class Store:
    """The saved cards of one folder. Only `save` raises for a full disk or a damaged file.

    `trouble` then says what is wrong. What could not be written waits in memory: the outbox and the
    snapshots keep their own, and a card leaves a job in `owed`. `retry` writes it all.

    Given a function for its `folder`, it finds and loads nothing until it is used.
    """

    def __init__(self, folder: Path | Callable[[], Path], patience: float = PATIENCE) -> None:
        self._folder = folder
        self._disk = Disk()
        self._database = Database(lambda: self.folder / "cards.sqlite", self._disk, patience)
        self.snapshots = Snapshots(lambda: self.folder / "snapshots", self._disk)
        self.outbox = Outbox(self._database, self._disk)
        self.owed: dict[str, Callable[[], object]] = {}

    @cached_property
    def folder(self) -> Path:
        return self._folder() if callable(self._folder) else self._folder

    @property
    def trouble(self) -> str | None:
        return self._database.trouble or self.snapshots.trouble or self._disk.trouble

    @property
    def is_behind(self) -> bool:
        return bool(self.owed or self.outbox.is_behind or self.snapshots.trouble)

    def retry(self) -> None:
        self.snapshots.retry()
        # In order, so that no version of a card is listed before an earlier one.
        for id, job in list(self.owed.items()):
            job()
            if id in self.owed:
                return
        self.outbox.retry()

    def sync(self) -> None:
        """Wait until all that has been saved is on the disk. Any thread may ask."""
        self._disk.sync()

    def check(self) -> str | None:
        """What would keep a card from being saved now. Reading cannot tell, so this starts a write."""
        with suppress(Unwritable):
            self._database.write(lambda db: None)
        return self.trouble

    def stamp(self) -> object:
        """Differs from the last one if another process has written anything."""
        return self._database.read("PRAGMA data_version")

    def records(self, conversation: str | None = None) -> list[Record]:
        """The cards of one conversation or of all, oldest first."""
        return self._select("1") if conversation is None else self._select("conversation = ?", conversation)

    def record(self, id: str) -> Record | None:
        return next(iter(self._select("id = ?", id)), None)

    def newest(self, record: Record) -> Record | None:
        """The last version of this record's card."""
        last = "position = (SELECT max(position) FROM cards WHERE conversation = ? AND surface = ?)"
        return next(iter(self._select(last, record.conversation, record.surface)), None)

    def last_round(self, surface: str) -> Record | None:
        """The last version of a card that is the same in every conversation."""
        return next(
            iter(self._select("position = (SELECT max(position) FROM cards WHERE surface = ?)", surface)),
            None,
        )

    def conversations(self, surface: str) -> list[str]:
        """Those that have a card of this name."""
        query = "SELECT DISTINCT conversation FROM cards WHERE surface = ?"
        return [conversation for (conversation,) in self._database.read(query, surface)]

    def programs(self) -> list[str]:
        """The text of every version of every card."""
        return [text for (text,) in self._database.read("SELECT text FROM programs")]

    def load(self, record: Record) -> tuple[Record, Contents] | None:
        """What is saved for this record's call now, and at which revision."""
        digests = "SELECT group_concat(digest) FROM uses WHERE uses.card = id"
        query = f"SELECT {_FIELDS}, text, state, ({digests}) FROM cards JOIN programs ON card = id"
        for *fields, program, state, used in self._database.read(f"{query} WHERE {_CALL}", *record[1:3]):
            return Record(*fields), Contents(program, state, frozenset(used.split(",") if used else ()))
        return None

    def save(
        self,
        record: Record,
        contents: Contents,
        messages: Sequence[Message] = (),
        replaces: Record | None = None,
    ) -> Record:
        """Save the card and post its replies: both, or neither. Raises `Unwritable` or `Outdated`.

        `record` names the revision that these contents began from, and `replaces` the earlier version that
        a first save began from. That one's revision moves on too, so that its other viewers notice.

        Only a save with a reply waits for the disk.
        """

        def write(db: sqlite3.Connection) -> tuple[Record, list[str]]:
            if replaces and _revision(db, replaces) is not None:
                db.execute(f"UPDATE cards SET revision = revision + 1 WHERE {_CALL}", replaces[1:3])
            saved = _put(db, record, contents)
            self.outbox.post(db, saved.id, messages)
            used = _uses(db, saved.id)
            if used != contents.digests:
                db.execute("DELETE FROM uses WHERE card = ?", (saved.id,))
                db.executemany("INSERT INTO uses VALUES (?, ?)", [(saved.id, d) for d in contents.digests])
            return saved, _unused(db, used - contents.digests)

        saved, unused = self._database.write(write, durably=bool(messages or self.outbox.held(record.id)))
        self.outbox.posted(saved.id)
        if unused:
            self.snapshots.release(unused, self._is_spare)
        self.snapshots.trim(self._needed)
        return saved

    def forget(self, records: Sequence[Record]) -> None:
        """Delete cards with their replies, and the snapshots and notes that nothing else needs."""

        def delete(db: sqlite3.Connection) -> list[str]:
            used = {digest for record in records for digest in _uses(db, record.id)}
            db.executemany("DELETE FROM cards WHERE id = ?", [(record.id,) for record in records])
            db.execute("DELETE FROM notes WHERE conversation NOT IN (SELECT conversation FROM cards)")
            return _unused(db, used)

        try:
            unused = self._database.write(delete, durably=True)
        except Unwritable:
            return
        # A crash, or a time when cards could not be saved, leaves snapshots that no card names.
        names = unused if self._database.read("SELECT 1 FROM cards LIMIT 1") else self.snapshots.names()
        self.snapshots.remove(filter(self._is_spare, names))
        self._database.empty_log()

    def close(self) -> None:
        if self.is_behind:
            self._database.insist(_LAST_PATIENCE)
            self.retry()
        self._disk.close()
        self._database.close()

    def _is_spare(self, digest: str) -> bool:
        is_used = self._database.read(_USE, digest)
        # A card that waits to be saved may need what looks unused.
        return not (is_used or self.owed or self._database.trouble)

    def _needed(self) -> set[str] | None:
        """The snapshots of each card's newest version, which may hold unsent work; `None` if unsure."""
        needed = {digest for (digest,) in self._database.read(_NEEDED)}
        return None if self.owed or self._database.trouble else needed

    def _select(self, condition: str, *values: object) -> list[Record]:
        query = f"SELECT {_FIELDS} FROM cards WHERE {condition} ORDER BY position"
        return [Record(*row) for row in self._database.read(query, *values)]


def _revision(db: sqlite3.Connection, record: Record) -> int | None:
    """The saved revision, if the card is saved at all. Raises `Outdated` unless it is the record's."""
    held = db.execute(f"SELECT revision FROM cards WHERE {_CALL}", record[1:3]).fetchone()
    if held and held[0] != record.revision:
        raise Outdated
    return held[0] if held else None


def _put(db: sqlite3.Connection, record: Record, contents: Contents) -> Record:
    saved = record._replace(updated=time.time(), revision=record.revision + 1)
    if _revision(db, record) is None:
        db.execute(f"INSERT INTO cards ({_FIELDS}, state) VALUES ({'?, ' * 9}?)", (*saved, contents.state))
        db.execute("INSERT INTO programs VALUES (?, ?)", (saved.id, contents.program))
    else:
        change = (saved.updated, saved.revision, contents.state, saved.id)
        db.execute("UPDATE cards SET updated = ?, revision = ?, state = ? WHERE id = ?", change)
    return saved


def _uses(db: sqlite3.Connection, card: str) -> set[str]:
    return {digest for (digest,) in db.execute("SELECT digest FROM uses WHERE card = ?", (card,))}


def _unused(db: sqlite3.Connection, digests: Iterable[str]) -> list[str]:
    return [d for d in digests if not db.execute(_USE, (d,)).fetchone()]
