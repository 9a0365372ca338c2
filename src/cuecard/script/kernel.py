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
from cuecard.script import components
from cuecard.script.builders import BUILDERS
from cuecard.script.limits import TOO_SLOW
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
        weakref.finalize(self, worker.drop, self._card).atexit = False

    def fresh(self) -> Kernel:
        return Kernel(self._worker)

    def release(self) -> None:
        self._worker.drop(self._card)

    revert = release

    def run(self, event: Props | None, fields: Props) -> Answer:
        try:
            if not self._worker.holds(self._card):
                loaded = self._load()
                if event is None and not fields:
                    return loaded
            return self._answer(self._worker.run(self._card, _encode({"event": event, "set": fields})))
        except ChildError as error:
            raise FaultError(
                TOO_SLOW if isinstance(error, OverdueError) else f"its sandbox {error}"
            ) from None

    def _load(self) -> Answer:
        if not find_spec("_quickjs"):
            raise FaultError(
                "scripts cannot run on this machine, which has no build of their engine. Use genui_render. "
                "With a C compiler, the user can install cuecard[scripts]"
            )
        if len(self.source) > PROGRAM_CHARS:
            raise FaultError(f"the program is past the limit of {PROGRAM_CHARS:,} characters")
        saved = dict(self.memory)
        self._seed = saved.pop("seed", None) or self._seed
        request = {
            "source": self.source,
            "builders": global_names(),
            "seed": self._seed,
            "revised": saved.pop("revised", False),
            "saved": saved or None,
        }
        return self._answer(self._worker.load(self._card, _encode(request)))

    def _answer(self, line: bytes) -> Answer:
        """A script can reach the functions that write its answer, so nothing in that is taken on trust."""
        match _decode(line):
            case {"fault": {"message": str(message), "line": int(at), "column": int(column)}} as answer:
                if answer.get("lost"):
                    self.release()
                raise FaultError(_explained(message), min(at, self.source.count("\n") + 1), column)
            case {
                "saved": {"state": dict(), "every": int() | float()} as saved,
                "posts": list(posts),
            } as answer:
                saved.update(seed=self._seed, css=str(saved.get("css", self.memory.get("css", ""))))
                keys, losses = answer.get("keys"), answer.get("losses")
                for loss in losses if type(losses) is list else ():
                    self.report("unsaved", str(loss)[:400], WARNING)
                return Answer(
                    answer.get("tree"), [*map(str, posts)], saved, keys if keys is None else bool(keys)
                )
        self.release()
        raise FaultError(f"its tree is no plain data, or is nested past the limit of {NESTING}")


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
