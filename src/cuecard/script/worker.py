"""The process in which scripts run: a QuickJS context for each card, with no way out of it.

A request is a line `verb card payload`, and each has a line of JSON for its answer. The process ends with
its input, so it never outlives its host.
"""

from __future__ import annotations

import json
import re
import signal
import sys
import time
from pathlib import Path
from typing import Any

import _quickjs  # type: ignore[import-not-found]

from cuecard.script.limits import ANSWER_LIMIT, MEMORY_LIMIT, TIME_LIMIT, TOO_SLOW
from cuecard.script.typescript import UnsupportedError, strip_types

_PRELUDE = "\n".join(
    (Path(__file__).parent / "js" / name).read_text(encoding="utf-8")
    for name in ("library.js", "state.js", "prelude.js")
)
# The engine calls all source `<input>`, so a program is told from the prelude by standing below it.
_PROGRAM_LINE = _PRELUDE.count("\n") + 2
_PLACE = re.compile(r"<input>:(\d+):(\d+)")
_TOO_LARGE = f"it went past the limit of {MEMORY_LIMIT >> 20} MB of memory"


class _LostError(Exception):
    """The context was stopped midway, and cannot be trusted with another event."""


class _Sandbox:
    def __init__(self, prelude: bytes) -> None:
        self.context = _quickjs.Context()
        self.context.set_memory_limit(MEMORY_LIMIT)
        self.step = self.context.eval_bytecode(prelude)

    def load(self, request: dict[str, Any]) -> str:
        _end_after(4 * TIME_LIMIT)
        program = strip_types(request.pop("source")).replace("\0", "\\0")
        self.context.set_time_limit(TIME_LIMIT)
        # As a function's body it may await, and may name its own `row` or `list`. It hands back a way to
        # find its classes, for the objects in a saved state.
        wrapped = f"(async function () {{\n{program}\n;return name => eval(name)}})"
        main = self.context.eval("\n" * (_PROGRAM_LINE - 1) + wrapped)
        return self.run(json.dumps({**request, "firstLine": _PROGRAM_LINE}), main)

    def run(self, request: str, main: object = None) -> str:
        _end_after(2 * TIME_LIMIT)
        context, deadline = self.context, time.process_time() + TIME_LIMIT
        context.set_time_limit(TIME_LIMIT)
        answer = self.step(request, main)
        while (waiting := context.execute_pending_job()) or not isinstance(answer, str):
            left = deadline - time.process_time()
            if left <= 0:
                raise _LostError(TOO_SLOW)
            context.set_time_limit(left)
            if not waiting:
                answer = self.step()
        if len(answer) > ANSWER_LIMIT:
            raise _LostError(f"its tree and state are past the limit of {ANSWER_LIMIT >> 20} MB")
        return answer


def _end_after(seconds: float) -> None:
    """End this process after that much CPU time, since some native loops ignore the engine's limit."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, seconds)


def _fault(error: Exception) -> dict[str, Any]:
    message, _, stack = str(error).partition("\n")
    if message == "InternalError: interrupted":
        message = TOO_SLOW
    elif message in ("InternalError: out of memory", "null", ""):
        message = _TOO_LARGE
    places = [(int(line) - _PROGRAM_LINE, int(column)) for line, column in _PLACE.findall(stack)]
    line, column = next((place for place in places if place[0] > 0), (getattr(error, "line", 0), 0))
    return {"fault": {"message": message, "line": line, "column": column}, "lost": True}


def main() -> None:
    prelude = _quickjs.Context().compile(_PRELUDE)
    sandboxes: dict[str, _Sandbox] = {}
    for line in sys.stdin.buffer:
        verb, card, payload = line.decode().split(" ", 2)
        try:
            if verb == "load":
                sandboxes[card] = _Sandbox(prelude)
                answer = sandboxes[card].load(json.loads(payload))
            elif verb == "run":
                answer = sandboxes[card].run(payload)
            else:
                sandboxes.pop(card, None)
                answer = "{}"
        except (_quickjs.JSException, _LostError, UnsupportedError, MemoryError, UnicodeError) as error:
            sandboxes.pop(card, None)
            answer = json.dumps(_fault(error))
        sys.stdout.buffer.write(answer.encode().replace(b"\n", b" ") + b"\n")
        sys.stdout.buffer.flush()
