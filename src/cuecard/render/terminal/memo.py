"""Work that outlives a change, so that drawing a node again costs only what is new in it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from cuecard.nodes import Branch
from cuecard.render.terminal.blocks import Block, Stack
from cuecard.render.terminal.cells import breaks
from cuecard.render.terminal.lines import readable

_GROUP = 32
"""Batches are stacked in groups, so that a frame does not even add up all their heights."""


class Memo(dict[Any, Any]):
    """A branch's cache that, when emptied, spares `kept` and tells the parent which child has changed."""

    __slots__ = ("changed", "kept", "kept_for", "position")

    def __init__(self, cache: dict[Any, Any]) -> None:
        super().__init__(cache)
        self.kept: Any = None
        self.kept_for: object = None
        self.changed: set[int] | None = None
        self.position = 0

    def clear(self) -> None:
        super().clear()
        self.report()

    def report(self) -> None:
        if self.changed is not None:
            self.changed.add(self.position)


def memo_of(branch: Branch) -> Memo:
    if not isinstance(branch.cache, Memo):
        branch.cache = Memo(branch.cache)
    return branch.cache


class Batches:
    """Many children laid out a batch at a time, so that a change costs one batch."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.children: list[Branch] = []
        self.blocks: list[Block] = []
        self.groups: list[Block] = []
        self.changed: set[int] = set()

    def update(self, children: list[Branch], lay: Callable[[list[Branch], Branch | None], Block]) -> Block:
        """`lay` is given a batch and the child before it."""
        size, known = self.size, self.children
        same = len(known)
        known += children[same:]
        if known != children:
            pairs = enumerate(zip(known, children, strict=False))
            same = next((index for index, (old, new) in pairs if old is not new), len(children))
            known[:] = children
            self.changed.add(same - 1)
        for position in range(same, len(children)):
            memo = memo_of(children[position])
            memo.changed, memo.position = self.changed, position
            self.changed.add(position)
        count = -(-len(children) // size)
        del self.blocks[count:]
        # The room above a child depends on the one before it, which may end another batch.
        reached = {(position + step) // size for position in self.changed for step in (0, 1)}
        stale = sorted(batch for batch in reached if 0 <= batch < count)
        for batch in stale:
            start = batch * size
            before = children[start - 1] if start else None
            self.blocks[batch : batch + 1] = [lay(children[start : start + size], before)]
        del self.groups[-(-count // _GROUP) :]
        for group in sorted({batch // _GROUP for batch in stale}):
            self.groups[group : group + 1] = [Stack(self.blocks[group * _GROUP : (group + 1) * _GROUP])]
        self.changed.clear()
        return Stack(list(self.groups))


class GrowingText:
    """A text wrapped into rows, of which only the last few are wrapped again as it grows."""

    def __init__(self, width: int, words: bool) -> None:
        self.width, self.words = width, words
        self._start()

    def _start(self) -> None:
        self.rows: list[str] = []
        self.numbers: list[int] = []
        """For each row, the index of the text's line that it belongs to."""
        self._seen = self._open = ""
        self._finished = 0

    def update(self, text: str) -> None:
        # A carriage return may be half of a line ending.
        text = text.removesuffix("\r")
        if not text.startswith(self._seen):
            self._start()
        tail = self._open + readable(text[len(self._seen) :])
        number = self.numbers[self._finished] if self.numbers else 0
        del self.rows[self._finished :], self.numbers[self._finished :]
        ranges = breaks(tail, self.width, self.words)
        for start, stop in ranges:
            number += start > 0 and tail[start - 1] == "\n"
            self.rows.append(tail[start:stop])
            self.numbers.append(number)
        unfinished = min(2, len(ranges))
        self._seen, self._open = text, tail[ranges[-unfinished][0] :]
        self._finished = len(self.rows) - unfinished
