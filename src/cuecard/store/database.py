"""The SQLite file. When it cannot be used it is left as it is, and tried again at the next call."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable
from contextlib import nullcontext, suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    import sqlite3
    from pathlib import Path

    from cuecard.store.disk import Disk

T = TypeVar("T")

PATIENCE = 1.0
"""Seconds for which a write waits on another process. A key waits that long once, and then not again."""


class Unwritable(Exception):
    """A write that failed, so that nothing was written. The database's `trouble` says why."""


class Database:
    """One connection to the file, opened on first use. `trouble` stands until a write succeeds."""

    def __init__(self, find: Callable[[], Path], disk: Disk, patience: float = PATIENCE) -> None:
        self._find, self._disk = find, disk
        self.patience = patience
        self.trouble: str | None = None
        self._connection: sqlite3.Connection | None = None
        self._opened: tuple[int | None, ...] = ()
        self._waits: float | None = None
        self._lock = threading.RLock()

    @cached_property
    def path(self) -> Path:
        return self._find()

    @cached_property
    def _log(self) -> Path:
        return self.path.with_name(f"{self.path.name}-wal")

    def read(self, query: str, *values: object) -> list[Any]:
        """The rows, or none if the file cannot be read. Reading makes no file."""
        if self._connection is None and not os.path.exists(self.path):
            return []
        try:
            return self._attempt(lambda connection: connection.execute(query, values).fetchall())
        except Unwritable:
            from cuecard.store.connection import read_frozen

            return [] if self._connection else read_frozen(self.path, query, values)

    def write(self, job: Callable[[sqlite3.Connection], T], durably: bool = False) -> T:
        """Run `job` as one transaction, or raise `Unwritable`.

        It reaches the disk soon or, if `durably`, before this returns, along with all that came before it.
        """
        from cuecard.store.connection import LONGEST_LOG, checkpoint, log_size, waiting_for_disk

        def transaction(connection: sqlite3.Connection) -> T:
            if log_size(self.path) > LONGEST_LOG:
                checkpoint(connection, self.path)
            with waiting_for_disk(connection) if durably else nullcontext(), connection:
                connection.execute("BEGIN IMMEDIATE")
                changes = connection.total_changes
                result = job(connection)
            # A full disk takes a transaction that changes nothing.
            if connection.total_changes != changes:
                self.trouble = None
                if not durably:
                    # The log holds the whole commit, and SQLite keeps no lock on that file.
                    self._disk.written(self._log)
            return result

        if durably:
            self._disk.sync()
        return self._attempt(transaction)

    def empty_log(self) -> None:
        from cuecard.store.connection import empty_log

        with suppress(Unwritable):
            self._attempt(lambda connection: empty_log(connection, self.path, self.patience))

    def insist(self, seconds: float) -> None:
        """Have the next writes wait for a lock again, since no later try will follow."""
        self.patience, self.trouble = seconds, None

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
                self._connection, self._opened, self._waits = None, (), None

    def _attempt(self, job: Callable[[sqlite3.Connection], T]) -> T:
        import sqlite3

        from cuecard.store.connection import Unusable, open_file

        with self._lock:
            try:
                if not self._drop_if_deleted():
                    raise Unusable("it was deleted or replaced while in use")
                waits = 0.0 if self.trouble else self.patience
                if self._connection is None:
                    self._connection = open_file(self.path, waits)
                    self._opened = self._inodes()
                if waits != self._waits:
                    self._waits = waits
                    self._connection.execute(f"PRAGMA busy_timeout = {round(waits * 1000)}")
                return job(self._connection)
            except sqlite3.ProgrammingError:
                raise
            except (sqlite3.DatabaseError, OSError, Unusable) as error:
                code = getattr(error, "sqlite_errorcode", 0) & 0xFF
                damaged = code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
                reason = "it is damaged; move it away to start a new one" if damaged else str(error)
                self.trouble = f"Cards are not being saved in {self.path}: {reason}."
                raise Unwritable from error

    def _drop_if_deleted(self) -> bool:
        """SQLite goes on writing to a deleted file, and says nothing. False if it is unsafe to go on."""
        if not self._opened or (now := self._inodes()) == self._opened:
            return True
        if any(new == old for new, old in zip(now, self._opened, strict=True)):
            # A new file beside the old log, or the reverse, would be damaged by the next write.
            return False
        self.close()
        return True

    def _inodes(self) -> tuple[int | None, ...]:
        return _inode(self.path), _inode(self._log)


def _inode(path: Path) -> int | None:
    try:
        return os.stat(path).st_ino
    except FileNotFoundError:
        return None
