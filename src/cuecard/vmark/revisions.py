"""What a caller has seen of each revision.

A VMark revision is a random name. It proves that a document has not changed, but not that whoever
holds it has read the text. Kept in a file, this record spans processes, as the command line needs.
"""

from __future__ import annotations

import sqlite3
from pathlib import Path
from typing import Any, NamedTuple

from cuecard.vmark.errors import VMarkError

_KEPT = 4096
_SCHEMA = """
PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS seen (
    reader TEXT, revision TEXT, since REAL, read_to INTEGER, ours INTEGER, UNIQUE (reader, revision)
);
"""


class Seen(NamedTuple):
    """The revision existed at the time `since`, and its reader knows its first `read_to` characters.

    It is `ours` if all of its unsaved changes are ones that we made.
    """

    since: float
    read_to: int
    ours: bool


class Revisions:
    def __init__(self, path: Path | None, reader: str) -> None:
        self._path = path
        self._reader = reader
        self._database: sqlite3.Connection | None = None

    def get(self, revision: str) -> Seen | None:
        query = "SELECT since, read_to, ours FROM seen WHERE reader = ? AND revision = ?"
        rows = self._run(query, self._reader, revision).fetchall()
        return Seen(*rows[0]) if rows else None

    def note(self, revision: str, now: float, read_to: int | None = None, *, ours: bool = False) -> None:
        """Record a sighting. Without `read_to`, the reader has learnt nothing new of the text."""
        added = self._run(
            "INSERT INTO seen VALUES (?, ?, ?, coalesce(?, 0), ?) ON CONFLICT (reader, revision) "
            "DO UPDATE SET read_to = coalesce(?, read_to), ours = max(ours, excluded.ours)",
            *(self._reader, revision, now, read_to, ours, read_to),
        ).lastrowid
        if added and added > _KEPT:
            self._run("DELETE FROM seen WHERE rowid <= ?", added - _KEPT)

    def _run(self, statement: str, *values: Any) -> sqlite3.Cursor:
        try:
            if self._database is None:
                if self._path:
                    self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                    self._path.touch(mode=0o600)
                database = sqlite3.connect(
                    self._path or ":memory:", isolation_level=None, check_same_thread=False
                )
                database.executescript(_SCHEMA)
                self._database = database
            return self._database.execute(statement, values)
        except (sqlite3.Error, OSError) as error:
            raise VMarkError(
                "MEMORY_FAILED", f"Cannot keep track of reads in {self._path}: {error}. It is safe to delete."
            ) from None

    def close(self) -> None:
        if self._database and self._path:
            self._database.close()
            self._database = None
