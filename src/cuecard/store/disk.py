"""Getting what was written onto the disk, where a power cut leaves it, without making a key wait."""

from __future__ import annotations

import atexit
import errno
import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pathlib import Path

_SYNCS_EVERY = 0.2
# The thread outlasts a pause in typing, so that the next key need not start one.
_IDLE_ROUNDS = 150


class Disk:
    """The files that the system has yet to write out. A thread syncs them soon, and `sync` does so now.

    `trouble` stands until a sync succeeds.
    """

    def __init__(self) -> None:
        self.trouble: str | None = None
        self._paths: dict[Path, None] = {}
        self._jobs: list[Callable[[], object]] = []
        self._is_due = False
        self._thread: threading.Thread | None = None
        # A key takes only the first, which nobody holds while waiting for the disk.
        self._listing, self._syncing = threading.RLock(), threading.RLock()

    def written(self, *paths: Path) -> None:
        """Have these files and folders synced, after those written before.

        Never give SQLite's main file or its `-shm`: closing either drops this process's locks on it.
        """
        with self._listing:
            for path in paths:
                self._paths.pop(path, None)
                self._paths[path] = None
        self._schedule()

    def afterwards(self, job: Callable[[], object]) -> None:
        """Run `job`, on any thread, once all that has been written so far is on the disk."""
        with self._listing:
            self._jobs.append(job)
        self._schedule()

    def sync(self) -> None:
        with self._syncing:
            with self._listing:
                paths, jobs = self._paths, self._jobs
                self._paths, self._jobs, self._is_due = {}, [], False
            for path in paths:
                try:
                    _sync(path)
                except OSError as error:
                    self.trouble = f"The disk has not confirmed that {path} is saved: {error.strerror}."
                    with self._listing:
                        self._paths, self._jobs = paths | self._paths, jobs + self._jobs
                    return
            self.trouble = None
            for job in jobs:
                job()

    def close(self) -> None:
        with self._listing:
            self._thread = None
            atexit.unregister(self.close)
        self.sync()

    def _schedule(self) -> None:
        with self._listing:
            self._is_due = True
            if self._thread is None:
                self._thread = threading.Thread(target=self._keep_up, daemon=True)
                atexit.register(self.close)
                try:
                    self._thread.start()
                except RuntimeError:
                    # The system has no thread to spare. The next write asks again.
                    self._thread = None

    def _keep_up(self) -> None:
        idle = 0
        while self._thread is threading.current_thread():
            time.sleep(_SYNCS_EVERY)
            idle = 0 if self._is_due else idle + 1
            if not idle:
                self.sync()
            with self._listing:
                if idle > _IDLE_ROUNDS and not self._is_due and self._thread is threading.current_thread():
                    self._thread = None
                    atexit.unregister(self.close)


def make_folder(folder: Path) -> None:
    """A private folder. If it is new, the way to it is on the disk before anything is saved there."""
    if not folder.is_dir():
        new = [one for one in (folder, *folder.parents) if not one.exists()]
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for one in new:
            # One may be allowed to write in a folder that one may not open.
            with suppress(PermissionError):
                _sync(one.parent)


def _sync(path: Path) -> None:
    # Windows syncs only a file that is open for writing, and its name with it.
    if sys.platform == "win32" and path.is_dir():
        return
    try:
        descriptor = os.open(path, os.O_RDWR if sys.platform == "win32" else os.O_RDONLY)
    except FileNotFoundError:
        return
    try:
        if sys.platform == "darwin":
            import fcntl

            # There, `fsync` stops at the drive's cache. Not every file system offers more.
            with suppress(OSError):
                fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
                return
        os.fsync(descriptor)
    except OSError as error:
        # Some file systems cannot sync a folder.
        if error.errno not in (errno.EINVAL, errno.ENOTSUP):
            raise
    finally:
        os.close(descriptor)
