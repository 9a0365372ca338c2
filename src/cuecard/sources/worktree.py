"""A repository's files and index entries as values, and changing them one whole step at a time."""

from __future__ import annotations

import errno
import os
import stat
import tempfile
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from cuecard.diffs import listed
from cuecard.sources.errors import LIMIT, SourceError
from cuecard.sources.git import Git, zero_ended
from cuecard.sources.paths import read_bytes


class Content(NamedTuple):
    """A file's bytes, or where a link leads, and the mode that tells which it is."""

    data: bytes
    mode: int


class Entry(NamedTuple):
    """A file in git's index."""

    mode: str
    blob: str


class Index:
    """The index as it was when read. A file that is only `intended`, by `git add -N`, has no entry."""

    def __init__(self, git: Git) -> None:
        self.git = git
        self.intended = set(git.names("diff-files", "-z", "--name-only", "--diff-filter=A"))
        self.entries: dict[str, Entry] = {}
        self._special: set[str] = set()
        for line in git.names("ls-files", "-z", "--stage", "-v"):
            facts, _, path = line.partition("\t")
            tag, mode, blob, _ = facts.split(" ")
            if path not in self.intended:
                self.entries[path] = Entry(mode, blob)
            if tag != "H":
                self._special.add(path)

    def verify_plain(self, paths: Iterable[str]) -> None:
        if special := sorted(self._special.intersection(paths)):
            raise SourceError(f"git has {listed(special)} in conflict, or is told not to look at it")

    def change(self, entries: Mapping[str, Entry | None]) -> None:
        """All at once, or not at all. Git would silently drop a file that stands where a folder must."""
        paths = {path for path, entry in (self.entries | dict(entries)).items() if entry}
        added = {path for path, entry in entries.items() if entry and path not in self.entries}
        clashes = (up for path in paths for up in _folders(path) if up in paths and {up, path} & added)
        if added and (clash := next(clashes, None)):
            raise SourceError(f"{listed([clash])} would be both a file and a folder; decide on both alike")
        width = len(self.git.must("hash-object", "--stdin").strip())
        lines = [f"0 {'0' * width}\t{path}" for path, entry in entries.items() if not entry]
        lines += [f"{entry.mode} {entry.blob}\t{path}" for path, entry in entries.items() if entry]
        # From a pipe, git would take half a list for a whole one if this process died.
        with tempfile.TemporaryFile() as listing:
            listing.write(zero_ended(lines))
            listing.seek(0)
            if self.git.run("update-index", "-z", "--index-info", input=listing) is None:
                raise SourceError("git could not write its index; another git command may be running")


def content_at(top: Path, path: str) -> Content | None:
    """`None` where git sees no file: also for a folder, and for what lies behind a link."""
    if any(os.path.islink(top / folder) for folder in _folders(path)):
        return None
    try:
        mode = (top / path).lstat().st_mode
    except (FileNotFoundError, NotADirectoryError):
        return None
    if stat.S_ISLNK(mode):
        return Content(os.fsencode(os.readlink(top / path)), stat.S_IFLNK)
    return None if stat.S_ISDIR(mode) else Content(read_bytes(top / path, LIMIT), mode)


def verify_room(top: Path, files: Mapping[str, Content | None]) -> None:
    """Nothing may stand in the way of a file, but what is removed with it."""
    removed = {path for path, content in files.items() if content is None}
    for path in files.keys() - removed:
        above = [folder for folder in _folders(path) if _is_file_or_link(top / folder)][:1]
        blocking = above or ([] if _is_file_or_link(top / path) else _files_in(top, path))
        if others := sorted(set(blocking) - removed):
            raise SourceError(f"{listed(others)} stands in the way of {listed([path])}")


def _is_file_or_link(target: Path) -> bool:
    return os.path.islink(target) or (os.path.lexists(target) and not os.path.isdir(target))


def _files_in(top: Path, folder: str) -> list[str]:
    inside = (
        Path(place, name) for place, folders, names in os.walk(top / folder) for name in folders + names
    )
    return [target.relative_to(top).as_posix() for target in inside if _is_file_or_link(target)]


def _folders(path: str) -> Iterator[str]:
    """Those above a path, from the top down."""
    at = 0
    while (at := path.find("/", at + 1)) > 0:
        yield path[:at]


def put(top: Path, path: str, content: Content | None, spare: Path, keep: Collection[Path]) -> None:
    """Replace or remove a file in one step. Folders that this empties go too, but for those to `keep`."""
    target = top / path
    if content is None:
        target.unlink()
        with suppress(OSError):
            for folder in target.parents:
                if folder == top or folder in keep:
                    break
                folder.rmdir()
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    for empty, _, _ in os.walk(target, topdown=False) if not target.is_symlink() else ():
        os.rmdir(empty)
    try:
        _through(spare, target, content)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        _through(target.with_name(f".cuecard-{os.getpid()}"), target, content)


def _through(spare: Path, target: Path, content: Content) -> None:
    try:
        spare.unlink(missing_ok=True)
        if stat.S_ISLNK(content.mode):
            os.symlink(os.fsdecode(content.data), spare)
        else:
            write_durably(spare, content.data)
            os.chmod(spare, stat.S_IMODE(content.mode))
        os.replace(spare, target)
    finally:
        spare.unlink(missing_ok=True)


def write_durably(target: Path, data: bytes) -> None:
    with open(target, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
