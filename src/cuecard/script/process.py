"""The host's end of the worker process, which all cards share. It runs only while some card needs it."""

from __future__ import annotations

import atexit
import contextlib
import itertools
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

from cuecard.script.limits import TIME_LIMIT, TOO_SLOW

# The worker keeps to its CPU limit itself. This is for one that no longer answers at all.
_PATIENCE = 10 * TIME_LIMIT
_BOOT = "import sys; sys.path[:] = sys.argv[1:]; from cuecard.script.worker import main; main()"
# What Python needs to start and dates need to be local. A script can read none of it.
_ENVIRONMENT = ("TZ", "SYSTEMROOT", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH")


class WorkerError(Exception):
    """The worker ended without an answer."""


class Worker:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._numbers = itertools.count(1)
        self._loaded: set[int] = set()
        self._abandoned: list[int] = []
        self._deadline: float | None = None
        self._busy = threading.Event()
        self._watchdog: threading.Thread | None = None

    @property
    def pid(self) -> int | None:
        return self._process.pid if self._process else None

    def enrol(self) -> int:
        """A number for a new card."""
        return next(self._numbers)

    def holds(self, card: int) -> bool:
        """Whether the card's program is loaded, in a worker that is still alive."""
        with self._lock:
            if self._process and self._process.poll() is not None:
                self._stop()
            return card in self._loaded

    def load(self, card: int, request: bytes) -> bytes:
        with self._lock:
            self._drop_abandoned()
            if self._process is None:
                self._start()
            self._loaded.add(card)
            return self._exchange(b"load %d %b\n" % (card, request))

    def run(self, card: int, request: bytes) -> bytes:
        with self._lock:
            return self._exchange(b"run %d %b\n" % (card, request))

    def drop(self, card: int) -> None:
        """Free the card's context, and the process with the last one."""
        self._abandoned.append(card)
        # The garbage collector may call this in the middle of an exchange; then a later call does the work.
        if self._lock.acquire(blocking=False):
            try:
                self._drop_abandoned()
            finally:
                self._lock.release()

    def stop(self) -> None:
        with self._lock:
            self._stop()

    def _drop_abandoned(self) -> None:
        while self._abandoned:
            card = self._abandoned.pop()
            if self._loaded == {card}:
                self._stop()
            elif card in self._loaded:
                self._loaded.remove(card)
                with contextlib.suppress(WorkerError):
                    self._exchange(b"drop %d \n" % card)

    def _start(self) -> None:
        # The working folder is left off the path: its files are the model's to write.
        here = os.getcwd()
        paths = [path for path in sys.path if path and os.path.abspath(path) != here]
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-I", "-S", "-c", _BOOT, str(Path(__file__).parents[2]), *paths],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env={name: os.environ[name] for name in _ENVIRONMENT if name in os.environ},
                start_new_session=True,
            )
        except OSError as error:
            raise WorkerError(f"its sandbox could not start: {error.strerror}") from error
        if self._watchdog is None:
            self._watchdog = threading.Thread(target=self._watch, name="cuecard-watchdog", daemon=True)
            self._watchdog.start()
            atexit.register(self._stop)

    def _exchange(self, request: bytes) -> bytes:
        process = self._process
        if not (process and process.stdin and process.stdout):
            raise WorkerError("its sandbox was stopped")
        deadline = self._deadline = time.monotonic() + _PATIENCE
        if not self._busy.is_set():
            self._busy.set()
        answer = b""
        try:
            with contextlib.suppress(OSError):
                process.stdin.write(request)
                process.stdin.flush()
                answer = process.stdout.readline()
        finally:
            self._deadline = None
            # Also after an interrupt, since the answer left in the pipe would be taken for the next one.
            if not answer.endswith(b"\n"):
                self._stop()
        if self._process:
            return answer
        spent = sys.platform != "win32" and process.returncode == -signal.SIGPROF
        raise WorkerError(TOO_SLOW if spent or time.monotonic() >= deadline else "its sandbox was stopped")

    def _watch(self) -> None:
        """Looks twice a second while requests go out, and sleeps for good once they stop."""
        while self._busy.wait():
            time.sleep(0.5)
            self._busy.clear()
            process, deadline = self._process, self._deadline
            if process and deadline is not None:
                self._busy.set()
                if time.monotonic() > deadline:
                    process.kill()

    def _stop(self) -> None:
        process, self._process = self._process, None
        self._loaded.clear()
        if process:
            process.kill()
            with contextlib.suppress(OSError), process:
                pass


SHARED = Worker()
