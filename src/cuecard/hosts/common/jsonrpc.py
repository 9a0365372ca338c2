"""JSON-RPC on standard input and output, one message a line. Every method runs on the serving thread."""

from __future__ import annotations

import json
import os
import queue
import sys
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from functools import partial
from typing import TYPE_CHECKING, Any, BinaryIO, TypeVar

from cuecard.contained import contained

if TYPE_CHECKING:
    from cuecard.store import Posted

T = TypeVar("T")

_LONGEST_BATCH = 1 / 30
_PARSE_ERROR, _NO_METHOD, _INTERNAL_ERROR = -32700, -32601, -32603


class Peer:
    """Python's end of the pipe to an extension."""

    def __init__(self, source: BinaryIO | None = None, sink: BinaryIO | None = None) -> None:
        self._source, self._sink = (source, sink) if source and sink else _take_standard_streams()
        self._jobs: queue.SimpleQueue[Callable[[], object] | None] = queue.SimpleQueue()

    def serve(self, methods: Mapping[str, Callable[..., Any]], idle: Callable[[float], float | None]) -> None:
        """Serve until the input ends. A method that returns a `Future` answers when that is done.

        `idle(now)` runs after each batch of messages, and gives the time at which to run it again.
        """
        threading.Thread(target=self._read, args=(methods,), daemon=True).start()
        due: float | None = None
        while self._batch(None if due is None else due - time.monotonic()):
            due = self._guarded(partial(idle, time.monotonic()))

    def notify(self, method: str, **params: Any) -> None:
        self._send({"method": method, "params": params})

    def send_reply(self, posted: Posted, text: str) -> None:
        """The extension says what became of it, by `settle`."""
        self.notify("reply", conversation=posted.conversation, letter=posted.id, text=text)

    def soon(self, job: Callable[[], object]) -> None:
        """Have the serving thread run `job`. Any thread may ask."""
        self._jobs.put(job)

    def _batch(self, wait: float | None) -> bool:
        """Run what has arrived, so that it costs one frame. False once the input has ended."""
        try:
            job = self._jobs.get(timeout=None if wait is None else max(wait, 0))
            deadline = time.monotonic() + _LONGEST_BATCH
            while job:
                self._guarded(job)
                if time.monotonic() > deadline:
                    return True
                job = self._jobs.get_nowait()
        except queue.Empty:
            return True
        return False

    def _read(self, methods: Mapping[str, Callable[..., Any]]) -> None:
        try:
            for line in self._source:
                self._jobs.put(partial(self._dispatch, methods, line))
        finally:
            self._jobs.put(None)

    def _dispatch(self, methods: Mapping[str, Callable[..., Any]], line: bytes) -> None:
        try:
            message = json.loads(line)
            id, name = message.get("id"), str(message["method"])
        except (ValueError, KeyError, AttributeError, RecursionError):
            self._refuse(None, _PARSE_ERROR, "This is no JSON-RPC request.")
            return
        if name not in methods:
            self._refuse(id, _NO_METHOD, f"There is no method {name}.")
            return
        self._answer(id, lambda: methods[name](**message.get("params", {})))

    def _answer(self, id: Any, produce: Callable[[], Any]) -> None:
        try:
            result = produce()
            if isinstance(result, Future):
                result.add_done_callback(lambda finished: self._answer(id, finished.result))
            elif id is not None:
                self._send({"id": id, "result": result})
        except Exception as error:
            kind = contained(error, "answering the extension")
            self._refuse(id, _INTERNAL_ERROR, f"Cuecard failed ({kind}). Its errors.log has the cause.")

    def _guarded(self, job: Callable[[], T]) -> T | None:
        try:
            return job()
        except Exception as error:
            contained(error, "serving the extension")
            return None

    def _refuse(self, id: Any, code: int, message: str) -> None:
        self._send({"id": id, "error": {"code": code, "message": message}})

    def _send(self, message: dict[str, Any]) -> None:
        try:
            self._sink.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
            self._sink.flush()
        except OSError:
            self._jobs.put(None)


def _take_standard_streams() -> tuple[BinaryIO, BinaryIO]:
    """Keep the pipes for the protocol alone: no stray `print` and no child process can reach them."""
    source, sink = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(sys.stderr.fileno(), 1)
    return source, sink
