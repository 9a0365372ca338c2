"""What a caller has seen of each revision.

A VMark revision is a random name. It proves that a document has not changed, but not that whoever
holds it has read the text. With a journal, this record outlives its process, as the command line needs.
"""

from __future__ import annotations

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import orjson

WHOLE = sys.maxsize
"""The `read_to` of a whole read. It is not a length, since VMark may restyle a text and keep its revision."""

_KEPT = 1000


class Seen(NamedTuple):
    """What is known of one revision.

    It existed at the time `since`, and the reader knows its first `read_to` characters.
    It is `ours` if all of its unsaved changes are ones that we made. `selection` is a digest of the last
    that was read of it.
    """

    since: float
    read_to: int
    ours: bool
    selection: str = ""


class Revisions:
    """The record of the revisions seen. If the journal cannot be used, it lasts only for this process."""

    def __init__(self, journal: Path | None) -> None:
        self._journal = journal
        self._seen: dict[str, Seen] = {}
        if journal:
            with suppress(OSError):
                self._load(journal)

    def read_to(self, revision: str) -> int:
        return self._seen[revision].read_to if revision in self._seen else 0

    def is_ours(self, revision: str) -> bool:
        return revision in self._seen and self._seen[revision].ours

    def selection(self, revision: str) -> str:
        return self._seen[revision].selection if revision in self._seen else ""

    def note(
        self,
        revision: str,
        now: float,
        read_to: int | None = None,
        *,
        ours: bool = False,
        selection: str | None = None,
    ) -> Seen:
        """Record a sighting. Without `read_to`, the reader has learnt nothing new of the text."""
        earlier = self._seen.get(revision)
        since, known_to, was_ours, selected = earlier or Seen(now, 0, False)
        seen = self._seen[revision] = Seen(
            since,
            known_to if read_to is None else read_to,
            ours or was_ours,
            selected if selection is None else selection,
        )
        if len(self._seen) > 2 * _KEPT:
            del self._seen[next(iter(self._seen))]
        if self._journal and seen != earlier:
            with suppress(OSError), open(self._journal, "ab", opener=_private) as file:
                file.write(b"\n" + orjson.dumps([revision, *seen]))
        return seen

    def _load(self, journal: Path) -> None:
        journal.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        lines = journal.read_bytes().splitlines()
        for line in lines[-2 * _KEPT :]:
            with suppress(ValueError, TypeError):
                revision, since, read_to, ours, *selection = orjson.loads(line)
                self._seen[revision] = Seen(float(since), int(read_to), bool(ours), *selection)
        if len(lines) > 2 * _KEPT:
            journal.write_bytes(b"\n".join(lines[-_KEPT:]))


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
