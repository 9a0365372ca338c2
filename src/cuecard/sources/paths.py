"""The path rule: regular files inside the working folder, and no dot-file that git does not track."""

from __future__ import annotations

import os
import stat
from collections.abc import Collection
from functools import cached_property
from pathlib import Path

from cuecard.sources.errors import SourceError, TooLarge


class PathRule:
    """Made for one piece of work, as it remembers what git tracks."""

    def __init__(self, folder: Path, allowed: Collection[Path] = ()) -> None:
        self.folder = folder
        self._allowed = allowed

    def resolve(self, path: str) -> Path:
        """Where `path` leads. Whether anything is there is not looked at, so a refusal cannot tell."""
        try:
            target = Path(os.path.realpath(self.folder / path))
        except (OSError, ValueError):
            raise SourceError("that is not a valid path") from None
        if target in self._allowed:
            return target
        if not target.is_relative_to(self.folder):
            raise SourceError("it lies outside the working folder")
        inside = target.relative_to(self.folder)
        if any(part.startswith(".") for part in inside.parts) and inside.as_posix() not in self._tracked:
            raise SourceError("it is a dot-file, or in a dot-folder, and git does not track it")
        return target

    def find(self, path: str) -> str | None:
        """`path` from the working folder, if it is a file that may be read."""
        try:
            target = self.resolve(path)
        except SourceError:
            return None
        if not os.path.isfile(target):
            return None
        return (target.relative_to(self.folder) if target.is_relative_to(self.folder) else target).as_posix()

    @cached_property
    def _tracked(self) -> frozenset[str]:
        from cuecard.sources.git import Git

        try:
            return frozenset(Git(self.folder).names("ls-files", "-z", "--", ".*", "*/.*"))
        except (SourceError, OSError):
            return frozenset()


def read_bytes(target: Path, limit: int, *, start_only: bool = False) -> bytes:
    """A resolved file's bytes. One over `limit` is refused unread, unless only its start is wanted."""
    try:
        # Looked at before it is opened, since opening a pipe or a device may block or have effects.
        status = target.lstat()
        if not stat.S_ISREG(status.st_mode):
            raise SourceError("it is a folder" if target.is_dir() else "it is not a regular file")
        if status.st_size > limit and not start_only:
            raise TooLarge
        with target.open("rb") as file:
            return file.read(min(limit, status.st_size))
    except (FileNotFoundError, NotADirectoryError):
        raise SourceError("there is no such file; paths start at the working folder") from None
    except OSError as error:
        raise SourceError((error.strerror or "the system refused").lower()) from None
