"""A card's program as two Python functions, run in the caller's own process with the caller's own rights."""

from __future__ import annotations

import inspect
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextvars import ContextVar
from typing import Any, NamedTuple

import orjson

from cuecard.nodes import Props
from cuecard.script.kernel import global_names
from cuecard.script.program import Answer, FaultError, Program
from cuecard.script.shapes import suggestion


class CardEvent(NamedTuple):
    """As a script's event, with `None` for what its type does not have."""

    type: str
    key: str = ""
    act: str | None = None
    item: str | None = None
    text: str | None = None
    checked: bool | None = None
    value: Any = None
    values: Props | None = None


Describe = Callable[[Props], Any]
OnEvent = Callable[[Props, CardEvent], Any]

_RUNNING: ContextVar[Props] = ContextVar("running")


class Ui:
    """Every builder and component by its name, with props as keyword arguments (`class_` for `class`)."""

    def __getattr__(self, name: str) -> Callable[..., Props]:
        if name not in global_names():
            raise AttributeError(f"There is no builder {name}.{suggestion(name, global_names())}")

        def call(*args: Any, **props: Any) -> Props:
            named = [{prop.removesuffix("_"): value for prop, value in props.items()}] if props else []
            return {"$": name, "a": [*args, *named]}

        setattr(self, name, call)
        return call

    def __dir__(self) -> list[str]:
        return ["post", "css", "every", *global_names()]

    def post(self, text: str) -> None:
        """Offer the card's answer, which the person confirms."""
        _running()["posts"].append(str(text))

    def css(self, text: str) -> None:
        _running()["css"] = str(text)

    def every(self, ms: float) -> None:
        """Ask for `tick` events; 0 stops them."""
        _running()["every"] = max(0.0, ms)


def _running() -> Props:
    try:
        return _RUNNING.get()
    except LookupError:
        raise RuntimeError("ui.post, ui.css and ui.every work only inside describe and on_event") from None


class PythonProgram(Program):
    def __init__(
        self, describe: Describe, on_event: OnEvent | None, state: Props, keys: bool = False
    ) -> None:
        super().__init__()
        self._describe, self._on_event, self._state, self._keys = describe, on_event, state, keys
        self._undo: list[tuple[Any, Any]] = []

    def run(self, event: Props | None, fields: Props) -> Answer:
        self._undo = _contents(self._state)
        asked = {"posts": [], "css": self.memory.get("css", ""), "every": self.memory.get("every", 0)}
        running = _RUNNING.set(asked)
        try:
            self._state.update(_plain(fields))
            if event and self._on_event:
                _settled(self._on_event(self._state, CardEvent(**event)))
            tree, state = _plain([_settled(self._describe(self._state)), self._state])
        except Exception as error:
            self.revert()
            raise _fault(error, self._describe) from error
        finally:
            _RUNNING.reset(running)
        return Answer(tree, asked.pop("posts"), {**asked, "state": state}, self._keys)

    def revert(self) -> None:
        for container, content in self._undo:
            container.clear()
            (container.extend if type(container) is list else container.update)(content)


def _contents(state: Props) -> list[tuple[Any, Any]]:
    """Each dict, list and set in the state, with a copy of its content. Nothing else is rolled back."""
    found: dict[int, tuple[Any, Any]] = {}
    stack: list[Any] = [state]
    while stack:
        value = stack.pop()
        if type(value) in (dict, list, set) and id(value) not in found:
            found[id(value)] = value, value.copy()
            stack.extend(value.values() if type(value) is dict else value)
    return list(found.values())


def _settled(result: Any) -> Any:
    if not inspect.iscoroutine(result):
        return result
    import asyncio

    return asyncio.run(result)


def _plain(value: Any) -> Any:
    def other(value: Any) -> Any:
        if callable(value):
            return {"$": "?", "a": ["Function"]}
        if isinstance(value, Mapping):
            return dict(value)
        return list(value) if isinstance(value, set | frozenset | range | tuple | Iterator) else str(value)

    return orjson.loads(orjson.dumps(value, other, orjson.OPT_NON_STR_KEYS | orjson.OPT_SERIALIZE_NUMPY))


def _fault(error: Exception, describe: Describe) -> FaultError:
    """The error, at its last line in the file that holds `describe`."""
    file = getattr(getattr(describe, "__code__", None), "co_filename", None)
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
    return FaultError(f"{type(error).__name__}: {error}", (lines and lines[-1]) or 0, 1)
