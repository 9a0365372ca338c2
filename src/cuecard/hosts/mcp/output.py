"""The server's standard output, which knows when a result has really left the process."""

from __future__ import annotations

import asyncio
import io
import json
import os
from collections.abc import Callable

# The SDK drops the result of a call that was cancelled, and does not say so.
_PATIENCE = 5.0


class Output(io.TextIOWrapper):
    """The pipe to the client, kept from stray prints. The SDK writes one message at a time, on a thread."""

    def __init__(self) -> None:
        super().__init__(os.fdopen(os.dup(1), "wb"), encoding="utf-8", newline="\n")
        os.dup2(2, 1)
        self._loop = asyncio.get_running_loop()
        self._awaited: dict[object, Callable[[bool], object]] = {}

    def when_written(self, request: object, told: Callable[[bool], object]) -> None:
        """Tell `told` whether the result of this request has gone out."""

        def give_up() -> None:
            if self._awaited.get(request) is told:
                told(False)

        self._awaited[request] = told
        self._loop.call_later(_PATIENCE, give_up)

    def write(self, text: str, /) -> int:
        count = super().write(text)
        self.flush()
        message = json.loads(text) if self._awaited else {}
        if "result" in message and (told := self._awaited.pop(message["id"], None)):
            self._loop.call_soon_threadsafe(told, True)
        return count
