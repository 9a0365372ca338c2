"""The values that are no data: a component with its arguments, an action, and text that still grows."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from cuecard.language.values import Opaque

if TYPE_CHECKING:
    from cuecard.language.vocabulary import Arguments, Component


class Element(Opaque):
    """A block: a component with checked arguments.

    `origin` is what it came from, by which the program knows whether its action can be trusted.
    `watchers` belongs to whoever draws it.
    """

    __slots__ = ("args", "lacking", "origin", "spec", "watchers")

    def __init__(self, spec: Component, args: Arguments, origin: object = None) -> None:
        self.spec = spec
        self.args = args
        self.origin = origin
        self.lacking = 0
        """The bits of required arguments that are still to come, or `LEFT_OUT`."""
        self.watchers: dict[Any, None] = {}

    def noun(self) -> str:
        return f"{self.spec.name or 'a block'}(…)"

    def arg(self, name: str) -> Any:
        """An argument, for a parent that reads it. Text counts as absent until it is complete."""
        value = self.args.get(name)
        return None if type(value) is Growing else value


LEFT_OUT = -1


class Blocks:
    """Blocks that are still arriving, or that follow state, one slot at a time."""

    __slots__ = ()

    items: list[Any]


def blocks_in(value: Any) -> Iterator[Element]:
    """The outermost blocks in a value, in order."""
    seen: set[int] = set()
    stack = [iter((value,))]
    while stack:
        for item in stack[-1]:
            if isinstance(item, Element):
                yield item
            elif isinstance(item, (list, tuple, dict, Blocks)) and id(item) not in seen:
                seen.add(id(item))
                inner = item.items if isinstance(item, Blocks) else item
                stack.append(iter(inner.values() if isinstance(inner, dict) else inner))
                break
        else:
            stack.pop()


def blocks_below(blocks: Any) -> Iterator[Element]:
    """The blocks and all that they hold, each once, in reading order."""
    seen: set[Element] = set()
    stack = list(blocks_in(blocks))[::-1]
    while stack:
        block = stack.pop()
        if block not in seen:
            seen.add(block)
            yield block
            stack += list(blocks_in([block.args.get(key) for key in block.spec.block_keys]))[::-1]


def fields_in(blocks: Any) -> list[Element]:
    """The fields among blocks and below them, one for each name."""
    found: dict[str, Element] = {}
    for block in blocks_below(blocks):
        if block.spec.binding and "name" in block.args:
            found.setdefault(block.args["name"], block)
    return list(found.values())


class Action(Opaque):
    """What a press does. A step is text to send, an effect, or a call and its per-item values."""

    __slots__ = ("steps",)

    def __init__(self, steps: list[Any]) -> None:
        self.steps = steps

    def noun(self) -> str:
        return "an action"


class Growing:
    """Text whose closing quote has yet to arrive. Each of `sinks` is told every new piece."""

    __slots__ = ("pieces", "sinks")

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.sinks: dict[Callable[[str], None], None] = {}

    def __str__(self) -> str:
        return "".join(self.pieces)

    def add(self, piece: str) -> None:
        self.pieces.append(piece)
        for sink in self.sinks:
            sink(piece)

    def close(self) -> str:
        text = "".join(self.pieces)
        self.pieces = [text]
        self.sinks.clear()
        return text


class Bulk(list[Any]):
    """A list argument that grows in place. Nothing in it ever changes: a change makes a new one."""

    __slots__ = ()
