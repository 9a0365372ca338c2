"""Opening the SQLite file, and its format."""

from __future__ import annotations

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

from cuecard.store.disk import make_folder

FORMAT = 1
_APPLICATION = int.from_bytes(b"CueC")
LONGEST_LOG = 4 << 20
"""The bytes of write-ahead log past which it is due for a `checkpoint`."""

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


class Unusable(Exception):
    """The file is sound, but not one that this release may write to."""


class _Connection(sqlite3.Connection):
    """Takes any string. SQLite's text must be UTF-8, which a folder's name need not be: that is a blob."""

    def execute(self, query: str, values: Any = (), /) -> sqlite3.Cursor:
        return super().execute(query, [_packed(value) for value in values])


def open_file(path: Path, patience: float) -> sqlite3.Connection:
    make_folder(path.parent)
    # SQLite gives its side files the mode of this one.
    with suppress(FileExistsError):
        os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
    connection = _connect(_uri(path), patience)
    try:
        _prepare(connection)
        _use_log(connection, patience)
    except BaseException:
        connection.close()
        raise
    return connection


@contextmanager
def waiting_for_disk(connection: sqlite3.Connection) -> Iterator[None]:
    """A commit made within is on the disk before it returns, and before another process can see it."""
    (usual,) = connection.execute("PRAGMA synchronous").fetchone()
    connection.execute("PRAGMA synchronous = FULL")
    try:
        yield
    finally:
        connection.execute(f"PRAGMA synchronous = {usual}")


def checkpoint(connection: sqlite3.Connection, path: Path) -> None:
    """Copy the log into the file, so that the next write begins the log anew.

    Before 3.51.3, SQLite can lose commits if another process begins the log anew during a checkpoint (its
    "WAL-reset bug"), and none of its modes is sure to keep writers out. So one connection holds the lock for
    writing while a second does the copying.
    """
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        # A disk with no room for the copy may still have some in the log.
        with suppress(sqlite3.OperationalError), closing(_connect(f"{_uri(path)}?mode=rw", 0)) as copier:
            copier.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()


def empty_log(connection: sqlite3.Connection, path: Path, patience: float) -> None:
    """Leave nothing in the log of what has been deleted, unless other processes keep reading it."""
    deadline = time.monotonic() + patience
    connection.execute("PRAGMA journal_size_limit = 0").fetchall()
    try:
        while True:
            checkpoint(connection, path)
            connection.execute(f"PRAGMA application_id = {_APPLICATION}")  # A write of one page.
            (page,) = connection.execute("PRAGMA page_size").fetchone()
            if log_size(path) < 2 * page or time.monotonic() > deadline:
                return
            time.sleep(0.01)
    finally:
        connection.execute(f"PRAGMA journal_size_limit = {LONGEST_LOG}").fetchall()


def log_size(path: Path) -> int:
    try:
        return os.stat(f"{path}-wal").st_size
    except FileNotFoundError:
        return 0


def read_frozen(path: Path, query: str, values: tuple[object, ...]) -> list[Any]:
    """A full or read-only disk can still be read, but not opened in the usual way."""
    # Even a reader must write beside a file that has a log, unless it is told that nothing changes.
    with (
        suppress(sqlite3.Error, Unusable),
        closing(_connect(f"{_uri(path)}?mode=ro&immutable=1", 0)) as frozen,
    ):
        _check(frozen)
        return frozen.execute(query, values).fetchall()
    return []


def _connect(uri: str, patience: float) -> sqlite3.Connection:
    connection = sqlite3.connect(
        uri, patience, isolation_level=None, check_same_thread=False, factory=_Connection, uri=True
    )
    connection.row_factory = lambda _, row: tuple(map(_unpacked, row))
    # Without the last, macOS leaves writes in the drive's cache, where a power cut loses or reorders them.
    for setting in ("foreign_keys", "secure_delete", "fullfsync"):
        connection.execute(f"PRAGMA {setting} = ON")
    return connection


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
        raise Unusable("it belongs to another program")
    if (found := connection.execute("PRAGMA user_version").fetchone()[0]) != FORMAT:
        raise Unusable(f"it has format {found}, which needs a newer Cuecard")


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
    # SQLite's own checkpoints run beside other processes' writes. That of the last to close does not.
    connection.execute("PRAGMA wal_autocheckpoint = 0").fetchall()
    connection.execute(f"PRAGMA journal_size_limit = {LONGEST_LOG}").fetchall()
    # The first read makes the log's file.
    connection.execute("PRAGMA user_version").fetchall()
