"""The process in which scripts run: a QuickJS context for each card, with no way out of it.

A request is a line `verb card payload`, and its answer a line of JSON.
"""

from __future__ import annotations

import json
import re
import threading
import time
from pathlib import Path
from typing import Any

import _quickjs  # type: ignore[import-not-found]

from cuecard.child import end_after, serve
from cuecard.script.hooks import HOOK
from cuecard.script.limits import ANSWER_LIMIT, MEMORY_LIMIT, TIME_LIMIT, TOO_SLOW
from cuecard.script.typescript import UnsupportedError, translate

_PRELUDE = "\n".join(
    (Path(__file__).parent / "js" / f"{name}.js").read_text(encoding="utf-8")
    for name in ("library", "clock", "objects", "closures", "originals", "saving", "restoring", "prelude")
)
_PLACE = re.compile(r"<input>:(\d+):(\d+)")
# Looking for getters and hidden fields in every object is dear, so it is done only if there may be one.
_ODD_FIELD = re.compile(r"""\b[gs]et(\s+[^\s(]+\s*\(|\s*["'\[])|definePropert|\bSymbol\b""")
# The engine's own 1 MB ends a recursion at 1,400 calls, which a flood fill reaches. This matches Node.
_STACK = 8 << 20
# Some native loops ignore the engine's time limit, so the process has one too.
_BACKSTOP = 2 * TIME_LIMIT
# Putting a memory back takes longer than saving it did, and must not fail where that went well.
_LOADING = 10 * TIME_LIMIT
_TOO_LARGE = f"it went past the limit of {MEMORY_LIMIT >> 20} MB of memory"


class _LostError(Exception):
    """The context was stopped midway, and cannot be trusted with another event."""


class _Sandbox:
    def __init__(self, prelude: bytes) -> None:
        self.context = _quickjs.Context()
        self.context.set_memory_limit(MEMORY_LIMIT)
        self.context.set_max_stack_size(_STACK)
        self.step = self.context.eval_bytecode(prelude)
        self.program = ""

    def load(self, request: dict[str, Any]) -> str:
        end_after(_LOADING)
        program, request["variables"], request["isUnderstood"], site = translate(request.pop("source"))
        notes = {} if request["revised"] else (request["saved"] or {}).get("notes") or {}
        places = {note[1] for note in notes.values() if type(note) is list and note[0] == "made"}
        request["sites"] = {place: site(place) for place in places}
        self.program = program = program.replace("\0", "\\x00")
        request["hasOddFields"] = bool(_ODD_FIELD.search(program))
        self.context.set_time_limit(TIME_LIMIT)
        # As a function's body it may await, and may name its own `row` or `list`. It hands back a way to
        # reach its variables, which are saved with its state. Its lines are one lower for the wrapping.
        main = self.context.eval(f"(async function () {{\n{program}\n;return __code => eval(__code)}})")
        end_after(_BACKSTOP)
        return self.run(json.dumps(request), main)

    def run(self, request: str, main: object = None) -> str:
        context, deadline = self.context, time.process_time() + TIME_LIMIT
        context.set_time_limit(TIME_LIMIT)
        answer, may_renew = self.step(request, main), True
        while (waiting := context.execute_pending_job()) or not isinstance(answer, str):
            if answer is True and may_renew:
                allowed = TIME_LIMIT if main is None else _LOADING
                answer, may_renew, deadline = None, False, time.process_time() + allowed
                end_after(allowed + TIME_LIMIT)
            left = deadline - time.process_time()
            if left <= 0:
                raise _LostError(TOO_SLOW)
            context.set_time_limit(left)
            if not waiting:
                answer = self.step()
        if len(answer) > ANSWER_LIMIT:
            raise _LostError(f"its tree and state are past the limit of {ANSWER_LIMIT >> 20} MB")
        return answer

    def located(self, answer: dict[str, Any]) -> str:
        """A failed step's answer, with the column that its author sees."""
        match answer:
            case {"fault": {"line": int(line), "column": int(column)} as fault} if line > 0:
                before = "".join(self.program.split("\n")[line - 1 : line])[: max(0, column - 1)]
                fault["column"] -= len(before) - len(HOOK.sub("", before))
        return json.dumps(answer)


def _fault(error: Exception) -> dict[str, Any]:
    message, _, stack = str(error).partition("\n")
    if message == "InternalError: interrupted":
        message = TOO_SLOW
    elif message in ("InternalError: out of memory", "null", ""):
        message = _TOO_LARGE
    places = [(int(line) - 1, int(column)) for line, column in _PLACE.findall(stack)]
    line, column = next((place for place in places if place[0] > 0), (getattr(error, "line", 0), 0))
    return {"fault": {"message": message, "line": line, "column": column}, "lost": True}


def _work() -> None:
    prelude = _quickjs.Context().compile(_PRELUDE, "prelude")
    sandboxes: dict[str, _Sandbox] = {}

    def answer(line: bytes) -> bytes:
        verb, card, payload = line.decode().split(" ", 2)
        if verb == "drop":
            sandboxes.pop(card, None)
            return b"{}"
        if verb == "load":
            sandboxes[card] = _Sandbox(prelude)
        sandbox = sandboxes[card]
        try:
            text = sandbox.load(json.loads(payload)) if verb == "load" else sandbox.run(payload)
            if text.startswith('{"fault":{"message":'):
                text = sandbox.located(json.loads(text))
        except (_quickjs.JSException, _LostError, UnsupportedError, MemoryError, ValueError) as error:
            text = sandboxes.pop(card).located(_fault(error))
        return text.encode().replace(b"\n", b" ")

    serve(answer, _BACKSTOP)


def main() -> None:
    # The engine does not know how much stack there really is, and a main thread's is 2 to 8 MB by system.
    threading.stack_size(2 * _STACK)
    thread = threading.Thread(target=_work)
    thread.start()
    thread.join()
