"""The host's end of the worker process, which all cards share. It runs only while some card needs it."""

from __future__ import annotations

import contextlib
import itertools

from cuecard.child import Child, ChildError


class Worker:
    """The process in which scripts run.

    Loading and running raise `ChildError` if the process ends without an answer.
    """

    def __init__(self) -> None:
        self._child = Child("cuecard.script.worker")
        self._numbers = itertools.count(1)
        self._loaded: set[int] = set()
        self._abandoned: list[int] = []

    @property
    def pid(self) -> int | None:
        return self._child.pid

    def enrol(self) -> int:
        """A number for a new card."""
        return next(self._numbers)

    def holds(self, card: int) -> bool:
        """Whether the card's program is loaded, in a worker that is still alive."""
        with self._child.lock:
            return card in self._loaded and self._child.running()

    def load(self, card: int, request: bytes) -> bytes:
        with self._child.lock:
            self._drop_abandoned()
            if not self._child.running():
                self._loaded.clear()
                self._child.start()
            self._loaded.add(card)
            return self._child.exchange(b"load %d %b\n" % (card, request))

    def run(self, card: int, request: bytes) -> bytes:
        with self._child.lock:
            return self._child.exchange(b"run %d %b\n" % (card, request))

    def drop(self, card: int) -> None:
        """Free the card's context, and the process with the last one."""
        self._abandoned.append(card)
        # The garbage collector may call this in the middle of an exchange; then a later call does the work.
        if self._child.lock.acquire(blocking=False):
            try:
                self._drop_abandoned()
            finally:
                self._child.lock.release()

    def stop(self) -> None:
        with self._child.lock:
            self._child.stop()

    def _drop_abandoned(self) -> None:
        while self._abandoned:
            card = self._abandoned.pop()
            if card not in self._loaded:
                continue
            self._loaded.remove(card)
            if not self._loaded:
                self._child.stop()
            else:
                with contextlib.suppress(ChildError):
                    self._child.exchange(b"drop %d \n" % card)


SHARED = Worker()
