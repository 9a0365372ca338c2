"""What the language needs to know of a catalog: its components, functions, actions and sources."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from cuecard.language.types import NO_BLANK, ActionType, ListType, Type

Arguments = dict[str, Any]


class Param:
    """One parameter. `key` is its name in the arguments that the component is given.

    With `streams`, the component only passes the value on as a prop, so text and lists may be handed
    over while they still grow.
    """

    __slots__ = ("bit", "exact", "is_list", "key", "members", "name", "required", "streams", "type")

    def __init__(self, name: str, type: Type, required: bool, streams: bool = False, key: str = "") -> None:
        self.name = name
        self.key = key or name
        self.type = type
        self.required = required
        self.streams = streams
        self.exact = type.exact
        self.members = type.members
        self.is_list = isinstance(type, ListType)
        self.bit = 0

    def describe(self, typed: bool = True) -> str:
        mark = "" if self.required else "?"
        return f"{self.name}{mark}: {self.type.name}" if typed else self.name + mark


class Callee:
    """Anything that a program can call."""

    def __init__(self, name: str, params: Sequence[Param], about: str = "") -> None:
        self.name = name
        self.params = tuple(params)
        self.about = about
        self.by_name = {param.name: param for param in params}
        for index, param in enumerate(params):
            param.bit = 1 << index

    def signature(self) -> str:
        return f"{self.name}({', '.join(param.describe() for param in self.params)})"


class Binding(NamedTuple):
    """How a field binds `$name`. What it *holds* is small plain data, which `read` turns into `$name`.

    Each function gets the field's literal arguments, and the computed ones named in `needs`. `accept`
    takes a value from a `$name =` statement, `set` or an earlier version, held values included, and
    returns what to hold; it raises `ValueError`, saying what is wanted, for a value that will not do.
    """

    needs: tuple[str, ...]
    start: Callable[[Arguments], Any]
    accept: Callable[[Any, Arguments], Any]
    read: Callable[[Any, Arguments], Any] | None = None
    spares: tuple[str, ...] = ()
    """Those of `needs` that it does without in a cycle, as when two fields limit each other."""
    verify: Callable[[Any, Arguments], None] | None = None
    """For a value from outside the card: raises `ValueError` where `accept` would make do."""
    gives: str = ""
    """What `$name` is, if other fields give the same and so may share the name."""
    follows: bool = False
    """Whether what it holds is tied to its data. `accept` then moves that onto new data, for good."""


Check = Callable[[Arguments], Iterable[tuple[str, str, str]]]
"""Finds faults that span a component's arguments, as (severity, code, message)."""


class Component(Callee):
    """A kind of block. A part, such as a series, means nothing outside its parent."""

    def __init__(
        self,
        name: str,
        params: Sequence[Param],
        draw: Callable[[Arguments], Any],
        about: str = "",
        *,
        binding: Binding | None = None,
        check: Check | None = None,
        part: bool = False,
        blanks: bool = True,
    ) -> None:
        super().__init__(name, params, about)
        self.draw = draw
        self.binding = binding
        self.check = check
        self.part = part
        self.acts = any(isinstance(param.type, ActionType) for param in params)
        self.followed_up = bool(self.acts or binding or check)
        """Whether there is more to do when a call of it has closed."""
        self.block_keys = [param.key for param in params if param.type.holds_blocks]
        required = [param for param in params if param.required]
        self.required_bits = sum(param.bit for param in required)
        self.blanks: Arguments = {}
        """What stands for required arguments while the call is still arriving."""
        self.awaited_bits = 0
        """The required arguments for which nothing can stand."""
        self.choice_words: frozenset[str] = frozenset()
        """Words that belong to an optional choice, even when written in the slot before it."""
        if blanks:
            self.choice_words = frozenset().union(*(p.members for p in params if not p.required))
            self.blanks = {p.key: p.type.blank for p in required if p.type.blank is not NO_BLANK}
            self.awaited_bits = sum(param.bit for param in required if param.key not in self.blanks)


class Function(Callee):
    """A pure function. `call` gets the evaluation and then the arguments; `spread` takes them as one list."""

    def __init__(
        self, name: str, params: Sequence[Param], call: Callable[..., Any], about: str, spread: bool = False
    ) -> None:
        super().__init__(name, params, about)
        self.call = call
        self.spread = spread


class Verb(Function):
    """A step of an action. Its arguments are worked out at the press, and `call` gets that press first."""


class Source(Callee):
    """A function whose value the card's reader supplies, once the card is live."""


class Vocabulary:
    """All that a program can call.

    `spellings` maps other languages' names to ours. `root` is the component that a program starts with,
    `prose` stands for text found among blocks, and `unknown` keeps the children of an unknown component.
    """

    def __init__(
        self,
        callees: Iterable[Callee],
        *,
        root: Component | None,
        prose: Component,
        unknown: Component,
        spellings: Mapping[str, str],
    ) -> None:
        self.callees = {callee.name: callee for callee in callees}
        self.components = {name: c for name, c in self.callees.items() if isinstance(c, Component)}
        self.root = root
        self.prose = prose
        self.unknown = unknown
        self.spellings = spellings

    def add(self, component: Component) -> None:
        self.callees[component.name] = self.components[component.name] = component
