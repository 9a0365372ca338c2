"""The SQLite file. When it cannot be used it is left as it is, and tried again at the next call."""

from __future__ import annotations

import os
import sqlite3
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote

T = TypeVar("T")

FORMAT = 1
_APPLICATION = int.from_bytes(b"CueC")

PATIENCE = 1.0
"""Seconds for which a write waits on another process. A key waits that long once, and then not again."""

# A program has its own table, so that saving a key press does not write it again.
_SCHEMA = f"""
CREATE TABLE cards (
    position INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE,
    conversation TEXT NOT NULL, call TEXT NOT NULL, surface TEXT NOT NULL, tool TEXT NOT NULL,
    title TEXT NOT NULL, folder TEXT NOT NULL, updated REAL NOT NULL, revision INTEGER NOT NULL,
    state TEXT NOT NULL, UNIQUE (conversation, call));
CREATE TABLE programs (card TEXT PRIMARY KEY REFERENCES cards (id) ON DELETE CASCADE, text TEXT NOT NULL);
CREATE TABLE uses (
    card TEXT NOT NULL REFERENCES cards (id) ON DELETE CASCADE, digest TEXT NOT NULL,
    PRIMARY KEY (card, digest));
CREATE INDEX uses_by_digest ON uses (digest);
CREATE TABLE outbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT, card TEXT NOT NULL REFERENCES cards (id) ON DELETE CASCADE,
    status TEXT NOT NULL, message TEXT NOT NULL);
CREATE INDEX outbox_by_card ON outbox (card);
CREATE INDEX outbox_by_status ON outbox (status);
CREATE TABLE notes (id INTEGER PRIMARY KEY, conversation TEXT NOT NULL, text TEXT NOT NULL);
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {FORMAT}
"""


class _Unusable(Exception):
    """The file is sound, but not one that this release may write to."""


class _Connection(sqlite3.Connection):
    """Takes any string. SQLite's text must be UTF-8, which a folder's name need not be: that is a blob."""

    def execute(self, query: str, values: Any = (), /) -> sqlite3.Cursor:
        return super().execute(query, [_packed(value) for value in values])


class Unwritable(Exception):
    """A write that failed, so that nothing was written. The database's `trouble` says why."""


class Database:
    """One connection to the file, opened on first use. `trouble` stands until a write succeeds."""

    def __init__(self, path: Path, patience: float = PATIENCE) -> None:
        self.path = path
        self.patience = patience
        self.trouble: str | None = None
        self._connection: sqlite3.Connection | None = None
        self._opened: tuple[int | None, ...] = ()
        self._waits: float | None = None
        self._lock = threading.RLock()

    def read(self, query: str, *values: object) -> list[Any]:
        """The rows, or none if the file cannot be read. Reading makes no file."""
        if self._connection is None and not os.path.exists(self.path):
            return []
        try:
            return self._attempt(lambda connection: connection.execute(query, values).fetchall())
        except Unwritable:
            return [] if self._connection else self._read_frozen(query, values)

    def write(self, job: Callable[[sqlite3.Connection], T]) -> T:
        """Run `job` as one transaction, or raise `Unwritable`."""

        def transaction(connection: sqlite3.Connection) -> T:
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                changes = connection.total_changes
                result = job(connection)
            # A full disk takes a transaction that changes nothing.
            if connection.total_changes != changes:
                self.trouble = None
            return result

        return self._attempt(transaction)

    def insist(self, seconds: float) -> None:
        """Have the next writes wait for a lock again, since no later try will follow."""
        self.patience, self.trouble = seconds, None

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
                self._connection, self._opened, self._waits = None, (), None

    def _attempt(self, job: Callable[[sqlite3.Connection], T]) -> T:
        with self._lock:
            try:
                self._drop_if_deleted()
                waits = 0.0 if self.trouble else self.patience
                self._connection = self._connection or self._open(waits)
                if waits != self._waits:
                    self._waits = waits
                    self._connection.execute(f"PRAGMA busy_timeout = {round(waits * 1000)}")
                return job(self._connection)
            except sqlite3.ProgrammingError:
                raise
            except (sqlite3.DatabaseError, OSError, _Unusable) as error:
                code = getattr(error, "sqlite_errorcode", 0) & 0xFF
                damaged = code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
                reason = "it is damaged; move it away to start a new one" if damaged else str(error)
                self.trouble = f"Cards are not being saved in {self.path}: {reason}."
                raise Unwritable from error

    def _drop_if_deleted(self) -> None:
        """SQLite goes on writing to a file that has been deleted, and says nothing."""
        if not self._opened or (now := self._inodes()) == self._opened:
            return
        if any(new == old for new, old in zip(now, self._opened, strict=True)):
            # A new file beside the old log, or the reverse, would be damaged by the next write.
            raise _Unusable("it was deleted or replaced while in use")
        self.close()

    def _inodes(self) -> tuple[int | None, ...]:
        return _inode(str(self.path)), _inode(f"{self.path}-wal")

    def _open(self, patience: float) -> sqlite3.Connection:
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # SQLite gives its side files the mode of this one.
        with suppress(FileExistsError):
            os.close(os.open(self.path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
        connection = _connect(_uri(self.path), patience)
        try:
            _prepare(connection)
            _use_log(connection, patience)
        except BaseException:
            connection.close()
            raise
        self._opened = self._inodes()
        return connection

    def _read_frozen(self, query: str, values: tuple[object, ...]) -> list[Any]:
        """A full or read-only disk can still be read, but not opened in the usual way."""
        # Even a reader must write beside a file that has a log, unless it is told that nothing changes.
        with (
            suppress(sqlite3.Error, _Unusable),
            closing(_connect(f"{_uri(self.path)}?mode=ro&immutable=1", 0)) as frozen,
        ):
            _check(frozen)
            return frozen.execute(query, values).fetchall()
        return []


def _connect(uri: str, patience: float) -> sqlite3.Connection:
    connection = sqlite3.connect(
        uri, patience, isolation_level=None, check_same_thread=False, factory=_Connection, uri=True
    )
    connection.row_factory = lambda _, row: tuple(map(_unpacked, row))
    # Without the last, macOS lets the disk reorder a checkpoint's writes, and a power cut damages the file.
    for setting in ("foreign_keys", "secure_delete", "checkpoint_fullfsync"):
        connection.execute(f"PRAGMA {setting} = ON")
    return connection


def _inode(path: str) -> int | None:
    try:
        return os.stat(path).st_ino
    except FileNotFoundError:
        return None


def _uri(path: Path) -> str:
    # Path.as_uri gives a Windows share a host name, which SQLite refuses.
    return f"file:{quote(os.fsencode(path), safe='')}"


def _packed(value: object) -> object:
    if isinstance(value, str) and not value.isascii():
        try:
            value.encode()
        except UnicodeEncodeError:
            return value.encode("utf-8", "surrogatepass")
    return value


def _unpacked(value: object) -> object:
    return value.decode("utf-8", "surrogatepass") if isinstance(value, bytes) else value


def _prepare(connection: sqlite3.Connection) -> None:
    def blank() -> bool:
        return not connection.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]

    if blank():
        with connection:
            connection.execute("BEGIN IMMEDIATE")
            if blank():
                for statement in _SCHEMA.split(";"):
                    connection.execute(statement)
    _check(connection)


def _check(connection: sqlite3.Connection) -> None:
    if connection.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION:
        raise _Unusable("it belongs to another program")
    if (found := connection.execute("PRAGMA user_version").fetchone()[0]) != FORMAT:
        raise _Unusable(f"it has format {found}, which needs a newer Cuecard")


def _use_log(connection: sqlite3.Connection, patience: float) -> None:
    """With a write-ahead log, a commit survives the process without waiting for the disk."""
    deadline = time.monotonic() + patience
    while True:
        try:
            (mode,) = connection.execute("PRAGMA journal_mode = WAL").fetchone()
            break
        except sqlite3.OperationalError as error:
            # This one statement does not wait for other processes by itself.
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
    # Where SQLite can keep no log, only its default is safe from a power cut.
    if mode == "wal":
        connection.execute("PRAGMA synchronous = NORMAL")
    # The first read makes the log's file.
    connection.execute("PRAGMA user_version").fetchall()
