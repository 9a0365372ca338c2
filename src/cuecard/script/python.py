"""A card's program as two Python functions, run in the caller's own process with the caller's own rights."""

from __future__ import annotations

import inspect
import traceback
from collections import deque
from collections.abc import Callable, ItemsView, Iterator, KeysView, Mapping, ValuesView
from contextvars import ContextVar
from decimal import Decimal
from enum import Enum
from numbers import Real
from typing import Any, NamedTuple

import orjson

from cuecard.nodes import Props
from cuecard.script.kernel import global_names
from cuecard.script.program import Answer, FaultError, Script
from cuecard.script.typecheck import suggestion


class CardEvent(NamedTuple):
    """An event for a Python card. It is as a script's, with `None` for what its type does not have."""

    type: str
    key: str = ""
    act: str | None = None
    item: str | int | None = None
    text: str | None = None
    checked: bool | None = None
    value: Any = None
    values: Props | None = None
    open: bool | None = None
    collapsed: bool | None = None


Describe = Callable[[Props], Any]
OnEvent = Callable[[Props, CardEvent], Any]

_COLLECTIONS = (list, tuple, set, frozenset, range, deque, KeysView, ValuesView, ItemsView)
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


class PythonProgram(Script):
    """A script made of `describe` and `on_event`, which change the caller's own `state` in place."""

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
                _awaited(self._on_event(self._state, CardEvent(**event)))
            tree, state = _plain(_awaited(self._describe(self._state)), drawn=True), _plain(self._state)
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


def _awaited(result: Any) -> Any:
    if not inspect.iscoroutine(result):
        return result
    import asyncio

    return asyncio.run(result)


def _plain(value: Any, drawn: bool = False) -> Any:
    """The value as JSON would give it back. Only what is `drawn` has its iterators used up."""

    def tamed(value: Any) -> Any:
        """orjson refuses half characters, integers past 64 bits and keys such as tuples."""
        if isinstance(value, str):
            return value if value.isascii() else value.encode(errors="replace").decode()
        if isinstance(value, int):
            return value if value.bit_length() < 64 else str(value)
        if isinstance(value, Mapping):
            return {_name(tamed(key)): tamed(item) for key, item in value.items()}
        if isinstance(value, _COLLECTIONS) or (drawn and isinstance(value, Iterator)):
            return [*map(tamed, value)]
        return value

    def other(value: Any) -> Any:
        if callable(value):
            return {"$": "?", "a": ["Function"]}
        if isinstance(value, Real | Decimal):
            return float(value)
        known = tamed(value)
        return tamed(str(value)) if known is value else known

    return orjson.loads(
        orjson.dumps(tamed(value), other, orjson.OPT_NON_STR_KEYS | orjson.OPT_SERIALIZE_NUMPY)
    )


def _name(key: Any) -> Any:
    return key if key is None or isinstance(key, str | int | float | Enum) else str(key)


def _fault(error: Exception, describe: Describe) -> FaultError:
    """The error, at its last line in the file that holds `describe`."""
    file = getattr(getattr(describe, "__code__", None), "co_filename", None)
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
    return FaultError(f"{type(error).__name__}: {error}", (lines and lines[-1]) or 0, 1)
