"""Tells whether a file still is what a card showed, without reading it while its status is the same."""

from __future__ import annotations

import os
import time
from pathlib import Path
from typing import TypedDict

from cuecard.sources.errors import LIMIT, SourceError
from cuecard.sources.paths import read_bytes

# A second write within one tick of the file system's clock leaves the times as they were.
_COARSEST_TICK_NS = 2_000_000_000


class Fingerprint(TypedDict):
    """What a saved card keeps of a file, to tell later whether it has changed."""

    status: str
    settled: bool
    """Whether the file was old enough, when read, for any later write to change its status.

    The key is part of the saved format, and has nothing to do with settling a reply."""
    digest: str


def status_of(target: Path) -> tuple[str, bool]:
    """A file's status, and whether it is old enough for that to be trusted. Taken before the file is read."""
    try:
        found = target.stat()
    except OSError:
        return "missing", True
    is_old = time.time_ns() - found.st_mtime_ns > _COARSEST_TICK_NS
    return f"{found.st_size} {found.st_mtime_ns} {found.st_ctime_ns} {found.st_ino}", is_old


def fingerprint(status: tuple[str, bool], data: bytes | None) -> Fingerprint:
    """Without `data`, the status has to stand for the content."""
    import hashlib

    digest = status[0] if data is None else hashlib.sha256(data).hexdigest()
    return {"status": status[0], "settled": status[1], "digest": digest}


def fingerprint_of(target: Path) -> Fingerprint:
    status = status_of(target)
    try:
        return fingerprint(status, read_bytes(target, LIMIT))
    except SourceError:
        return fingerprint(status, None)


def differs(target: Path, known: Fingerprint) -> bool:
    """Also brings `known` up to date with a file that was touched but not changed."""
    status, _ = status_of(target)
    if status == known["status"] and (known["settled"] or known["digest"] == status):
        return False
    if status.partition(" ")[0] != known["status"].partition(" ")[0]:
        return True
    current = fingerprint_of(target)
    if current["digest"] != known["digest"]:
        return True
    known.update(current)
    return False


def differing(folder: Path, files: dict[str, Fingerprint]) -> list[str]:
    return [path for path, known in files.items() if differs(Path(os.path.realpath(folder / path)), known)]
