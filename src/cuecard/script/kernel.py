"""A TypeScript program, run in the sandbox."""

from __future__ import annotations

import os
import re
import weakref
from importlib.util import find_spec
from typing import Any

import orjson

from cuecard.child import ChildError, OverdueError
from cuecard.language.limits import NESTING, PROGRAM_CHARS
from cuecard.language.problems import WARNING
from cuecard.nodes import Props
from cuecard.script import components, journal
from cuecard.script.builders import BUILDERS
from cuecard.script.limits import REPLAY_LIMIT, TOO_SLOW
from cuecard.script.process import SHARED, Worker
from cuecard.script.program import Answer, FaultError, Script
from cuecard.script.typecheck import suggestion

# JavaScript can cut a character in half, which JSON writes as an escape that is no Unicode.
_HALF_CHARACTER = re.compile(rb"(\\\\)|\\ud[89a-f][0-9a-f]{2}")
_UNDEFINED = re.compile(r"ReferenceError: (\S+) is not defined")
_ABSENT = {
    **dict.fromkeys(
        ("setTimeout", "setInterval", "requestAnimationFrame"),
        ' There are no timers: call ui.every(ms), and handle {type: "tick"} in onEvent.',
    ),
    **dict.fromkeys(
        ("fetch", "require", "process", "Bun", "Deno", "XMLHttpRequest", "localStorage"),
        " A card has no network, files or modules: put its data in the program, or in state.",
    ),
    **dict.fromkeys(
        ("set", "reset"), " To change state, use button(key, label), and assign to state in onEvent."
    ),
    **dict.fromkeys(("document", "window", "React"), " There is no DOM: describe() returns builders' nodes."),
}
_NO_DATA = f"its tree is no plain data, or is nested past the limit of {NESTING}"
_TOO_LONG = (
    "{} is {}, so it is saved as the events that led to it. "
    f"Those are now past the limit of {REPLAY_LIMIT:g} s, and a restart will undo any change to it."
)
_NOT_REPEATED = "The saved events did not run as they did before, so only what is plain data was put back."


def global_names() -> list[str]:
    """The functions that a script can call without declaring them."""
    named = [name for name, builder in BUILDERS.items() if builder.is_global]
    return ["n", "span", *named, *components.COMPONENTS, *components.ACTIONS]


class Kernel(Script):
    """A script in TypeScript, with a context of its own in the worker process."""

    def __init__(self, worker: Worker = SHARED) -> None:
        super().__init__()
        self._worker = worker
        self._card = worker.enrol()
        self._seed = int.from_bytes(os.urandom(3))
        self._clock: list[float] = []
        """The times that the program read as it first started."""
        self._is_resumable = True
        """Whether `memory`, with its journal, gives back all that the context holds."""
        weakref.finalize(self, worker.drop, self._card).atexit = False

    def fresh(self) -> Kernel:
        return Kernel(self._worker)

    def release(self) -> None:
        self._worker.drop(self._card)

    revert = release

    def run(self, event: Props | None, fields: Props) -> Answer:
        try:
            step = {"event": event, "set": fields}
            if not self._worker.holds(self._card):
                step |= self._resume()
            return self._step(step)
        except ChildError as error:
            raise FaultError(
                TOO_SLOW if isinstance(error, OverdueError) else f"its sandbox {error}"
            ) from None

    def _resume(self) -> Props:
        """Bring a new context to where `memory` is. Gives what the next step has to add to that."""
        start, steps = journal.start_of(self.memory)
        self._load(start)
        try:
            for step in steps:
                self._read(self._worker.run(self._card, step.encode()))
        except FaultError as fault:
            self.release()
            if fault.problem.message == TOO_SLOW:
                raise
            self.report("unsaved", _NOT_REPEATED, WARNING)
            self.memory = {name: part for name, part in self.memory.items() if name != "replay"}
            return self._resume()
        return {"adopt": self.memory["joined"]} if self.memory.get("joined") else {}

    def _load(self, memory: Props) -> None:
        if not find_spec("_quickjs"):
            raise FaultError(
                "scripts cannot run on this machine, which has no build of their engine. Use genui_render. "
                "With a C compiler, the user can install cuecard[scripts]"
            )
        if len(self.source) > PROGRAM_CHARS:
            raise FaultError(f"the program is past the limit of {PROGRAM_CHARS:,} characters")
        self._seed = self.memory.get("seed") or self._seed
        request = {
            "source": self.source,
            "builders": global_names(),
            "seed": self._seed,
            "clock": self.memory.get("clock", []),
            "revised": memory.get("revised", False),
            "saved": memory or None,
        }
        self._clock = self._read(self._worker.load(self._card, _encode(request))).get("clock", [])
        self._is_resumable = True

    def _step(self, step: Props) -> Answer:
        request = step | {"isThorough": journal.wants_thorough_save(self.memory)}
        match self._read(self._worker.run(self._card, _encode(request))):
            case {
                "saved": {"state": dict(), "every": int() | float()} as saved,
                "posts": list(posts),
            } as answer:
                css, keys = str(saved.get("css", self.memory.get("css", ""))), answer.get("keys")
                saved.update(seed=self._seed, clock=self._clock, css=css)
                saved |= self._journal(step, answer)
                return Answer(
                    answer.get("tree"), [*map(str, posts)], saved, keys if keys is None else bool(keys)
                )
        self.release()
        raise FaultError(_NO_DATA)

    def _journal(self, step: Props, answer: Props) -> Props:
        """What a memory needs beside a save that has something missing."""
        match answer:
            case {"missing": [path, what], "clock": list(clock), "took": int(took) | float(took)}:
                text = _encode(step | {"clock": clock}).decode()
                if self._is_resumable and (replay := journal.extended(self.memory, text, took / 1000)):
                    return {"replay": replay}
                warning = _TOO_LONG.format(str(path)[:200], str(what)[:100])
                if self._is_resumable:
                    self.report("unsaved", warning, WARNING)
                self._is_resumable = False
                return {"warning": warning}
        self._is_resumable = True
        return {}

    def _read(self, line: bytes) -> Props:
        """A script can reach the functions that write its answer, so nothing in that is taken on trust."""
        match _decode(line):
            case {"fault": {"message": str(message), "line": int(at), "column": int(column)}} as answer:
                # What only the journal holds cannot be rolled back in place.
                if answer.get("lost") or "replay" in self.memory:
                    self.release()
                raise FaultError(_explained(message), min(at, self.source.count("\n") + 1), column)
            case dict(answer):
                return answer
        self.release()
        raise FaultError(_NO_DATA)


def _encode(request: Props) -> bytes:
    try:
        return orjson.dumps(request)
    except orjson.JSONEncodeError:
        import json

        # Typed text may hold half a character, which only the standard encoder will escape.
        return json.dumps(request).encode()


def _decode(line: bytes) -> Any:
    try:
        return orjson.loads(line)
    except orjson.JSONDecodeError:
        whole = _HALF_CHARACTER.sub(lambda found: found[1] or rb"\ufffd", line)
        return None if whole == line else _decode(whole)


def _explained(message: str) -> str:
    if message == "TypeError: circular reference":
        return "its tree holds itself"
    if message == "RangeError: Maximum call stack size exceeded":
        return f"{message}. It calls itself without end, or its tree is nested past the limit of {NESTING}."
    if undefined := _UNDEFINED.fullmatch(message):
        name = undefined[1]
        return f"{message}.{_ABSENT.get(name) or suggestion(name, [*global_names(), 'state', 'ui'])}"
    return message
