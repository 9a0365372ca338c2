"""Copies of the files that cards have read, named by their SHA-256."""

from __future__ import annotations

import os
import threading
import time
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from cuecard.patterns import pattern
from cuecard.store.disk import Disk, make_folder

if TYPE_CHECKING:
    from pathlib import Path

LIMIT = 500 * 1024 * 1024
# A snapshot is put just before the save that names it, perhaps by another process.
_NEW_FOR = 60.0
_NAME = pattern(r"[0-9a-f]{64}|part-\w+")


class Snapshots:
    """A folder of bytes by their hash. What cannot be written yet is kept in memory, until `retry`."""

    def __init__(self, find: Callable[[], Path], disk: Disk, limit: int = LIMIT) -> None:
        self._find, self._disk = find, disk
        self.limit = limit
        self.trouble: str | None = None
        self._unsaved: dict[str, bytes] = {}
        self._grown = False
        self._released: dict[str, object] = {}
        self._releasing = threading.RLock()

    @cached_property
    def folder(self) -> Path:
        return self._find()

    def put(self, data: bytes) -> str:
        digest = _digest(data)
        with self._releasing:
            self._released.pop(digest, None)
        self._unsaved[digest] = data
        self.retry()
        return digest

    def retry(self) -> None:
        """Write what is only in memory."""
        try:
            for digest, data in list(self._unsaved.items()):
                if self._read(digest) is None:
                    self._write(digest, data)
                    self._grown = True
                else:
                    os.utime(self.folder / digest)
                # One that is there already may be another process's, and not yet on the disk.
                self._disk.written(self.folder / digest, self.folder)
                self._unsaved.pop(digest, None)
        except OSError as error:
            self.trouble = f"The files that cards read are not being saved in {self.folder}: {error}."
        else:
            self.trouble = None

    def get(self, digest: str) -> bytes | None:
        return self._unsaved[digest] if digest in self._unsaved else self._read(digest)

    def names(self) -> list[str]:
        """The digests, and any drafts that were never finished."""
        try:
            return os.listdir(self.folder)
        except OSError:
            return []

    def remove(self, names: Iterable[str]) -> None:
        for name in names:
            self._unsaved.pop(name, None)
            if _NAME.fullmatch(name):
                # Windows keeps a file that another process is reading.
                with suppress(OSError):
                    (self.folder / name).unlink()

    def release(self, digests: Collection[str], is_spare: Callable[[str], bool]) -> None:
        """Remove these once the save that let go of them is on the disk: a power cut could undo it.

        One that is put again meanwhile stays.
        """
        turn = object()

        def remove() -> None:
            for digest in digests:
                spare = is_spare(digest)
                with self._releasing:
                    if self._released.get(digest) is turn:
                        del self._released[digest]
                        self.remove([digest] if spare else [])

        with self._releasing:
            self._released |= dict.fromkeys(digests, turn)
        self._disk.afterwards(remove)

    def size(self) -> int:
        return sum(status.st_size for status in self._statuses().values())

    def trim(self, needed: Callable[[], Collection[str] | None]) -> None:
        """Past the limit, remove files that are not `needed`, the old and large first."""
        if not self._grown:
            return
        self._grown, now, files = False, time.time(), self._statuses()
        excess = sum(status.st_size for status in files.values()) - self.limit
        if excess <= 0 or (kept := needed()) is None:
            return
        spare = [name for name in files if name not in kept and now - files[name].st_mtime > _NEW_FOR]
        for name in sorted(spare, key=lambda name: files[name].st_size * (files[name].st_mtime - now)):
            if excess > 0:
                self.remove([name])
                excess -= files[name].st_size

    def _statuses(self) -> dict[str, os.stat_result]:
        found = {}
        for name in self.names():
            with suppress(OSError):
                found[name] = os.stat(self.folder / name)
        return found

    def _read(self, digest: str) -> bytes | None:
        try:
            data = (self.folder / digest).read_bytes()
        except OSError:
            return None
        return data if _digest(data) == digest else None

    def _write(self, digest: str, data: bytes) -> None:
        import tempfile

        make_folder(self.folder.parent)
        make_folder(self.folder)
        descriptor, draft = tempfile.mkstemp(dir=self.folder, prefix="part-")
        try:
            with open(descriptor, "wb") as file:
                file.write(data)
            os.replace(draft, self.folder / digest)
        except OSError:
            os.unlink(draft)
            raise


def _digest(data: bytes) -> str:
    import hashlib

    return hashlib.sha256(data).hexdigest()
