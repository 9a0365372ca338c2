"""Drawings whose height is known at once, and whose lines are put together only when looked at."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import NamedTuple

from cuecard.contained import contained
from cuecard.render.terminal.lines import BLANK, Line, Span, crop, framed, ink, join, pad


class Spot(NamedTuple):
    """The focused control covers the rows from `top` to before `bottom`; `span` from `row` are in hand."""

    top: int
    bottom: int
    row: int
    span: int = 1

    def moved(self, rows: int) -> Spot:
        return Spot(self.top + rows, self.bottom + rows, self.row + rows, self.span)


class Block:
    """A drawing of a known height, which gives any run of its lines."""

    __slots__ = ("focus", "height")

    height: int
    focus: Spot | None

    def rows(self, start: int = 0, stop: int | None = None) -> list[Line]:
        """The lines in that range, each no wider than the block was asked to be."""
        start, stop = max(0, start), self.height if stop is None else min(stop, self.height)
        return list(self.between(start, stop)) if start < stop else []

    def between(self, start: int, stop: int) -> Sequence[Line]:
        """As `rows`, for a range that is in bounds and not empty."""
        raise NotImplementedError


class Lines(Block):
    """A block whose lines are already made."""

    __slots__ = ("lines",)

    def __init__(self, lines: Sequence[Line], focus: Spot | None = None) -> None:
        self.lines, self.height, self.focus = lines, len(lines), focus

    def between(self, start: int, stop: int) -> Sequence[Line]:
        return self.lines[start:stop]


NOTHING = Lines(())
BLANK_ROW = Lines((BLANK,))


def fault(width: int, what: str = "part") -> Line:
    return crop(ink(f"✗ This {what} could not be drawn", "error"), width)


class Lazy(Block):
    """Lines made one at a time, by index."""

    __slots__ = ("line", "width")

    def __init__(self, height: int, width: int, line: Callable[[int], Line]) -> None:
        self.height, self.width, self.line, self.focus = height, width, line, None

    def between(self, start: int, stop: int) -> Sequence[Line]:
        try:
            return [crop(self.line(index), self.width) for index in range(start, stop)]
        except Exception as error:
            contained(error, "drawing lines for a terminal")
            return [fault(self.width)] + [BLANK] * (stop - start - 1)


class Stack(Block):
    """Blocks, one below another."""

    __slots__ = ("blocks", "tops", "whole")

    def __init__(self, blocks: Sequence[Block]) -> None:
        self.blocks = blocks
        self.tops = list(accumulate([block.height for block in blocks], initial=0))
        self.height = self.tops[-1]
        self.whole: list[Line] | None = None
        focused = [block.focus.moved(self.tops[at]) for at, block in enumerate(blocks) if block.focus]
        self.focus = focused[0] if focused else None

    def between(self, start: int, stop: int) -> Sequence[Line]:
        if self.whole is not None:
            return self.whole[start:stop]
        lines: list[Line] = []
        for index in range(bisect_right(self.tops, start) - 1, len(self.blocks)):
            block, top = self.blocks[index], self.tops[index]
            if top >= stop:
                break
            if block.height:
                lines += block.between(max(0, start - top), min(block.height, stop - top))
        if stop - start == self.height:
            self.whole = lines
        return lines


class Mapped(Block):
    """Another block, with each line changed."""

    __slots__ = ("change", "inner")

    def __init__(self, inner: Block, change: Callable[[Line], Line]) -> None:
        self.inner, self.change, self.height, self.focus = inner, change, inner.height, inner.focus

    def between(self, start: int, stop: int) -> Sequence[Line]:
        return [self.change(line) for line in self.inner.between(start, stop)]


def edged(block: Block, left: Span, width: int, right: Span | None = None) -> Block:
    """A block of `width` cells behind a left edge, or between two."""
    closing = right or Span("")
    return Mapped(block, lambda line: framed(line, left, width, closing))


class Placed(NamedTuple):
    """A block in a `Beside`: the cells before it, its own, and the rows above it."""

    block: Block
    gap: int
    width: int
    drop: int = 0


class Beside(Block):
    """Blocks, side by side."""

    __slots__ = ("made", "parts")

    def __init__(self, parts: Sequence[Placed]) -> None:
        self.parts = parts
        self.height = max((part.block.height + part.drop for part in parts), default=0)
        self.focus = next((p.block.focus.moved(p.drop) for p in parts if p.block.focus), None)
        self.made: dict[int, Line] = {}

    def between(self, start: int, stop: int) -> Sequence[Line]:
        for row in range(start, stop):
            if row not in self.made:
                self.made[row] = join(self._piece(part, row) for part in self.parts)
        return [self.made[row] for row in range(start, stop)]

    def _piece(self, part: Placed, row: int) -> Line:
        row -= part.drop
        line = part.block.between(row, row + 1)[0] if 0 <= row < part.block.height else BLANK
        return ink(" " * part.gap) + (line if part is self.parts[-1] else pad(line, part.width))
