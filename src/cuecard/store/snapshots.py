"""Copies of the files that cards have read, named by their SHA-256."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from cuecard.patterns import pattern

if TYPE_CHECKING:
    from pathlib import Path

LIMIT = 500 * 1024 * 1024
# A snapshot is put just before the save that names it, perhaps by another process.
_NEW_FOR = 60.0
_NAME = pattern(r"[0-9a-f]{64}|part-\w+")


class Snapshots:
    """A folder of bytes by their hash. What cannot be written yet is kept in memory, until `retry`."""

    def __init__(self, find: Callable[[], Path], limit: int = LIMIT) -> None:
        self._find = find
        self.limit = limit
        self.trouble: str | None = None
        self._unsaved: dict[str, bytes] = {}
        self._grown = False

    @cached_property
    def folder(self) -> Path:
        return self._find()

    def put(self, data: bytes) -> str:
        digest = _digest(data)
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

    def trim(self, worth: Callable[[], Mapping[str, int]]) -> None:
        """Remove files until the rest fit: those of least `worth` first, and among them the old and large."""
        if not self._grown:
            return
        self._grown, now, files = False, time.time(), {}
        for name in self.names():
            with suppress(OSError):
                status = os.stat(self.folder / name)
                files[name] = status.st_size, max(now - status.st_mtime, 0.001)
        excess = sum(size for size, _ in files.values()) - self.limit
        worths = worth() if excess > 0 else {}

        def order(name: str) -> tuple[int, float]:
            size, age = files[name]
            return worths.get(name, int(age < _NEW_FOR)), -size * age

        for name in sorted(files, key=order) if excess > 0 else ():
            if excess > 0:
                self.remove([name])
                excess -= files[name][0]

    def _read(self, digest: str) -> bytes | None:
        try:
            data = (self.folder / digest).read_bytes()
        except OSError:
            return None
        return data if _digest(data) == digest else None

    def _write(self, digest: str, data: bytes) -> None:
        import tempfile

        self.folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.folder.mkdir(mode=0o700, exist_ok=True)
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
