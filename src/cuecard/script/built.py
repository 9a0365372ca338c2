"""What the composer keeps of the last tree, so that the next one costs only what has changed."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from orjson import dumps

if TYPE_CHECKING:
    from cuecard.language.terms import Element
    from cuecard.nodes.sanitise.cascade import Styled


def compact(text: bytes) -> bytes:
    """A copy to keep, since what `dumps` returns takes 4 KB however short it is."""
    return memoryview(text).tobytes()


class Built:
    """What one call became. It is good again for the same call, under the same styles."""

    __slots__ = (
        *("at", "block", "builder", "by_place", "by_text", "count", "fields", "name", "rest"),
        *("slots", "styled", "text", "texts"),
    )
    # Most events change only a text, or something below a box. These let such a change skip all checks.
    at: int
    rest: bytes
    """The place of the argument that is its text or its children, and the others as JSON."""
    texts: list[bytes]
    slots: list[Built | None]
    """For a box or an array: the call in each slot, and what it became."""

    def __init__(self, styled: Styled | None = None) -> None:
        self.text = b""
        """The call as JSON, in which, unlike in Python, true is not 1."""
        self.block: Any = None
        self.name: str | None = None
        self.builder: str | None = None
        """Set if the call can be amended; empty for an array."""
        self.count = 1
        self.styled = styled
        self.fields: list[Element] | tuple[()] = ()
        self.by_text: dict[bytes, Built] = _NONE
        """Its children by the calls that they were first made for."""
        self.by_place: dict[object, Built] = _NONE
        """Its children by key or position: where a call has changed, most of what is inside may not have."""

    def as_parent(self) -> Built:
        self.by_text, self.by_place = {}, {}
        return self

    def is_leaf(self) -> bool:
        return self.count == 1 and not self.fields

    def remember(self, calls: list[Any], blocks: list[Any], made: dict[bytes, Built]) -> None:
        self.texts = [*map(compact, map(dumps, calls))]
        self.slots = [*map(made.get, self.texts)]
        for index, call in enumerate(calls):
            if type(call) is list:
                array = self.slots[index] = Built()
                array.builder, array.block = "", blocks[index]
                array.remember(call, blocks[index], made)


_NONE: dict[Any, Built] = {}
NOTHING = Built()
