"""A card's script, in whatever language: events go in, and descriptions come out."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from orjson import JSONEncodeError

from cuecard.language.problems import ERROR, Problem
from cuecard.language.terms import Element
from cuecard.nodes import Props
from cuecard.script.compose import TOO_DEEP, Composer, TooLargeError

_SHORTEST_TICK = 0.016
_LISTENS = re.compile(r"""case\s*["'`]key["'`]|["'`]key["'`](?!\s*:)""")


class FaultError(Exception):
    """The program failed, and its state is as it was before."""

    def __init__(self, message: str, line: int = 0, column: int = 0) -> None:
        super().__init__(message)
        self.problem = Problem(ERROR, "script", None, line, column, message)


class Description(NamedTuple):
    """What the card shows after a step. After a `fault`, that is what it showed before."""

    blocks: list[Any]
    fields: list[Element]
    posts: list[str]
    fault: Problem | None = None


class Answer(NamedTuple):
    """What `onEvent` and `describe` gave. `memory` holds `state`, `every` and `css` as plain data."""

    tree: Any
    posts: list[str]
    memory: Props
    keys: bool | None


class Script:
    """A running script, whose code a subclass runs. `memory` is that of the last step that went well."""

    def __init__(self) -> None:
        self.source = ""
        self.memory: Props = {}
        self.keys = False
        self._composer = Composer()
        self._tree: Any = None

    def run(self, event: Props | None, fields: Props) -> Answer:
        """Put `fields` in `state`, handle the event and describe. Raises `FaultError`."""
        raise NotImplementedError

    def revert(self) -> None:
        """Take back the last run, whose answer could not be drawn."""
        raise NotImplementedError

    def fresh(self) -> Script | None:
        """Another of its kind that has run nothing, if running it a second time would do no harm."""
        return None

    def release(self) -> None:
        """Free what running takes. The next run starts again from `memory`."""

    @property
    def state(self) -> Props:
        state: Props = self.memory.get("state", {})
        return state

    @property
    def css(self) -> str:
        return self._composer.css

    @property
    def interval(self) -> float | None:
        every = self.memory.get("every")
        return max(_SHORTEST_TICK, every / 1000) if every else None

    @property
    def warning(self) -> str | None:
        """What the person should know for as long as it holds."""
        return self.memory.get("warning")

    @property
    def problems(self) -> list[Problem]:
        return self._composer.problems

    def report(self, code: str, message: str, severity: str = ERROR) -> None:
        self._composer.report(code, message, severity)

    def start(self, source: str, saved: Props | None = None) -> Description:
        """Run a program from its top: a new version of this one, or with `saved` one that ran before."""
        self.release()
        if saved is not None:
            self.memory = saved["memory"]
        elif self.memory:
            self.memory = {name: self.memory.get(name) for name in ("notes", "seed", "cleared")} | {
                "state": self.state,
                "revised": True,
            }
        self.source, self._tree = source, None
        self._composer = Composer()
        self._composer.restyle(self.memory.get("css", ""))
        return self.step(None, {})

    def save(self) -> Props:
        return {"memory": self.memory}

    def step(self, event: Props | None, fields: Props) -> Description:
        try:
            answer = self.run(event, fields)
            return Description(*self._accept(answer), answer.posts)
        except FaultError as fault:
            return Description(*self._composer.compose(self._tree), [], fault.problem)

    def _accept(self, answer: Answer) -> tuple[list[Any], list[Element]]:
        before = self.memory.get("css", "")
        if answer.memory["css"] != before:
            self._composer.restyle(answer.memory["css"])
        try:
            composed = self._composer.compose(answer.tree)
        except (TooLargeError, JSONEncodeError, RecursionError) as error:
            self.revert()
            self._composer.restyle(before)
            raise FaultError(str(error) if isinstance(error, TooLargeError) else TOO_DEEP) from None
        if answer.tree is None:
            self.report("no-root", "describe returned nothing. Have it return the card's nodes.")
        if answer.keys is not None:
            self.keys = answer.keys
        elif self._tree is None:
            # A handler that never asks for keys is not sent any, and its card is no stop for Tab.
            self.keys = bool(_LISTENS.search(self.source))
        self._tree, self.memory = answer.tree, answer.memory
        return composed
