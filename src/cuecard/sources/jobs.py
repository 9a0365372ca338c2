"""Reading on a thread of its own, so that the host's loop goes on."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class Cancelled(BaseException):
    """The signal that ends the work of a job whose result nobody wants."""


class Job(Generic[T]):
    """Work that shares nothing with its owner until it is `done`. It is handed the job, to report to.

    It starts when it is first asked about and not when it is made, so that a card's first frame does not
    have to share the interpreter with it.
    """

    def __init__(self, work: Callable[[Job[T]], T]) -> None:
        self.share = 0.0
        self.early: Any = None
        """What can be shown meanwhile."""
        self._work: Callable[[Job[T]], T] | None = work
        self._result: list[T] = []
        self._failure: BaseException | None = None
        self._lock = threading.Lock()
        self._ended = threading.Event()
        self._cancelled = False
        self._yields_at = 0.0

    def progress(self, share: float) -> None:
        if self._cancelled:
            raise Cancelled
        self.share = share
        # Otherwise the loop would wait 5 ms for the interpreter after each of its system calls.
        if (now := time.monotonic()) > self._yields_at:
            self._yields_at = now + 0.001
            time.sleep(0)

    def offer(self, make: Callable[[], Any]) -> None:
        self.progress(self.share)
        if self.early is None:
            self.early = make()

    def done(self, seconds: float | None = 0) -> bool:
        """Waits that long for the end. Any thread may ask."""
        if work := self._claim():
            threading.Thread(target=self._run, args=(work,), name="cuecard-read", daemon=True).start()
        return self._ended.wait(seconds)

    def result(self) -> T:
        """Waits for it. Work that has not started is done on this thread."""
        if work := self._claim():
            self._run(work)
        self._ended.wait()
        if self._failure:
            raise self._failure
        return self._result[0]

    def cancel(self) -> None:
        self._cancelled = True
        if self._claim():
            self._ended.set()

    def _claim(self) -> Callable[[Job[T]], T] | None:
        with self._lock:
            work, self._work = self._work, None
        return work

    def _run(self, work: Callable[[Job[T]], T]) -> None:
        try:
            self._result.append(work(self))
        except BaseException as failure:
            self._failure = failure
        finally:
            self._ended.set()
