"""A card's program, in whatever language: events go in, and scenes come out."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from orjson import JSONEncodeError

from cuecard.language.problems import ERROR, Problem
from cuecard.language.terms import Element
from cuecard.nodes import Event, Node, Props
from cuecard.nodes.node import child_id
from cuecard.script.compose import TOO_DEEP, Composer, TooLargeError
from cuecard.script.events import Drafts, Wire, translate

_SHORTEST_TICK = 0.016
_LISTENS = re.compile(r"""case\s*["'`]key["'`]|["'`]key["'`](?!\s*:)""")


class FaultError(Exception):
    """The program failed, and its state is as it was before."""

    def __init__(self, message: str, line: int = 0, column: int = 0) -> None:
        super().__init__(message)
        self.problem = Problem(ERROR, "script", None, line, column, message)


class Scene(NamedTuple):
    """What the card shows after a step. After a `fault`, that is what it showed before."""

    blocks: list[Any]
    fields: dict[str, Element]
    posts: list[str]
    fault: Problem | None = None


class Answer(NamedTuple):
    """What `onEvent` and `describe` gave. `memory` holds `state`, `every` and `css` as plain data."""

    tree: Any
    posts: list[str]
    memory: Props
    keys: bool | None


class Program:
    """A subclass runs the code. `memory` is that of the last step that went well."""

    def __init__(self) -> None:
        self.source = ""
        self.memory: Props = {}
        self.keys = False
        self._drafts = Drafts()
        self._composer = Composer(self._drafts)
        self._tree: Any = None

    def run(self, event: Props | None, fields: Props) -> Answer:
        """Put `fields` in `state`, handle the event and describe. Raises `FaultError`."""
        raise NotImplementedError

    def revert(self) -> None:
        """Take back the last run, whose answer could not be drawn."""
        raise NotImplementedError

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
    def problems(self) -> list[Problem]:
        return self._composer.problems

    def report(self, code: str, message: str) -> None:
        self._composer.report(code, message)

    def start(self, source: str, saved: Props | None = None) -> Scene:
        """Run a program from its top: a new version of this one, or with `saved` one that ran before."""
        self.release()
        if saved is not None:
            self.memory, self._drafts.held = saved["memory"], dict(saved["drafts"])
        elif self.memory:
            self.memory = {"state": self.state, "seed": self.memory.get("seed"), "revised": True}
        self.source, self._tree = source, None
        self._composer = Composer(self._drafts)
        self._composer.restyle(self.memory.get("css", ""))
        return self.step(None, {})

    def save(self) -> Props:
        return {"memory": self.memory, "drafts": dict(self._drafts.held)}

    def control_props(self, node: Node, id: str) -> Props | None:
        """The props that a control of the program's gains on the card. `None` for any other node."""
        wire = node.props.get("action")
        if not isinstance(wire, Wire):
            return None
        if node.kind == "list" and "selected" in node.props:
            return {"selected": child_id(id, node.props["selected"])}
        return {"pressable": True} if wire.act else {}

    def operate(self, node: Node, event: Event, fields: Props) -> Scene | None:
        """Take a viewer's event for one of the program's controls. `None` if it means nothing there."""
        version = self._drafts.version
        heard = translate(node, event, self._drafts)
        if heard is None:
            return None if version == self._drafts.version else Scene(*self._composer.compose(self._tree), [])
        return self.step(heard, fields)

    def step(self, event: Props | None, fields: Props) -> Scene:
        try:
            answer = self.run(event, fields)
            return Scene(*self._accept(answer, event), answer.posts)
        except FaultError as fault:
            return Scene(*self._composer.compose(self._tree), [], fault.problem)

    def _accept(self, answer: Answer, event: Props | None) -> tuple[list[Any], dict[str, Element]]:
        before, drafts = self.memory.get("css", ""), dict(self._drafts.held)
        if answer.memory["css"] != before:
            self._composer.restyle(answer.memory["css"])
        if event and event["type"] == "send":
            self._drafts.drop(event["key"])
        try:
            composed = self._composer.compose(answer.tree)
        except (TooLargeError, JSONEncodeError, RecursionError) as error:
            self.revert()
            self._composer.restyle(before)
            self._drafts.held = drafts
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
