"""Markdown that takes comments: drawn a block at a time, and tied to the lines of its source."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from textwrap import dedent
from typing import NamedTuple

from cuecard.card.views.documents import DocumentView
from cuecard.card.views.jumps import Entry
from cuecard.card.views.listing import width_of
from cuecard.card.views.paged import Key, Row, Window, shortened
from cuecard.catalog.marks.comments import Comment
from cuecard.catalog.marks.documents import lines_of
from cuecard.nodes.markdown import Fence, Grid, Items, Passage, passages
from cuecard.nodes.text import Span, plain

_ADDRESS = re.compile(r"https?://[^\s)>]+")
_MARGIN, _GAP = 10, 2
_NARROWEST_COLUMN, _WIDEST_COLUMN = 8, 60
_DRAWN_FENCES = ("math", "mermaid")


class Block(NamedTuple):
    """What the cursor stops at. `row` is how it is drawn, with `spare` lines beside its words."""

    first: int
    last: int
    words: str
    row: Row
    level: int = 0
    spare: int = 0
    heading: int = 0
    """Of a table's row: the line of its heading."""


class ProseView(DocumentView):
    """A list is split into its items at every depth, code into its lines, and a table into its rows."""

    @property
    def all(self) -> list[Block]:
        return _blocks(self.props.get("text") or "")

    def split(self, text: str) -> Sequence[str]:
        return [block.words for block in _blocks(text)]

    def lines_at(self, index: int) -> tuple[int, int]:
        return self.all[index][:2]

    def index_at(self, line: int) -> int:
        return max(0, bisect_right(self.all, line, key=lambda block: block.first) - 1)

    def block(self, index: int) -> Row:
        block = self.all[index]
        if "cells" not in block.row:
            return dict(block.row)
        row = block.row
        widths = _fitted([col["width"] for col in row["cols"]], self._room_for(row))
        if widths:
            return row | {"cols": [col | {"width": n} for col, n in zip(row["cols"], widths, strict=True)]}
        # Too many columns to stand side by side: the row goes with its heading, as a table of its own.
        heading = self.all[self.index_at(block.heading)].row["text"]
        text = block.words if row.get("head") else f"{heading}\n{row['text']}"
        return {"type": "prose", "text": text, "new": row["new"], "gap": True}

    def _room_for(self, row: Row) -> int | None:
        return self.width - _MARGIN - 2 * row.get("depth", 0) if self.width else None

    def pinned(self, position: int, window: Window) -> list[Row]:
        """A page that starts within a table has its heading."""
        index = self.versions.order[position]
        if index < 0 or window.scrolling or self.all[index].heading in (0, self.all[index].first):
            return []
        heading = self.index_at(self.all[index].heading)
        row, at = self.block(heading), self.position_at(heading)
        return [row | {"id": str(at), "at": at, "gap": False}] if "cells" in row else []

    def height(self, row: Row) -> int:
        if "cells" in row:
            cells = zip(row["cells"], row["cols"], strict=True)
            lines = (self.wrapped(plain(cell), self.width - col["width"], 1) for cell, col in cells)
            return max(lines) + bool(row.get("gap"))
        if row["type"] != "prose":
            return super().height(row) + bool(row.get("gap"))
        block, margin = self.all[self.index_at(row["new"])], _MARGIN + 2 * row.get("depth", 0)
        if block.heading and block.heading != block.first:
            margin += max(map(_cells_taken, self.all[self.index_at(block.heading)].row["cells"])) + _GAP
            return 1 + sum(self.wrapped(plain(cell), margin) for cell in block.row["cells"])
        return self.wrapped(block.words, margin) + block.spare + bool(row.get("gap"))

    def hangs_at_its_line(self, comment: Comment) -> bool:
        return self.index_at(comment.first) == self.index_at(comment.last)

    def _headings(self, window: Window) -> list[tuple[int, Block, bool]]:
        """Each with its index, and whether the cursor is under it."""
        found = [(index, block) for index, block in enumerate(self.all) if block.level]
        cursor = next((at for at in self.versions.order[window.cursor :] if at >= 0), 0)
        current = max((index for index, _ in found if index <= cursor), default=-1)
        return [(index, block, index == current) for index, block in found]

    def outline(self, window: Window) -> list[Row]:
        headings = [(self.position_at(index), block) for index, block, _ in self._headings(window)]
        least = min((block.level for _, block in headings), default=0)
        return [
            {"id": str(at), "at": at, "text": one.words, "depth": one.level - least} for at, one in headings
        ]

    def entries(self, about: str) -> list[Entry]:
        if about != "headings":
            return super().entries(about)
        headings = self._headings(self.window())
        least = min((block.level for _, block, _ in headings), default=0)
        return [
            Entry(
                block.words,
                block.words,
                block.level - least,
                [],
                partial(self._go_to_heading, index),
                is_current,
            )
            for index, block, is_current in headings
        ]

    def _go_to_heading(self, index: int) -> None:
        window, position = self.window(), self.position_at(index)
        self.move(window._replace(top=position, cursor=position))

    def own_keys(self) -> list[Key]:
        return [self.picker_key("t", "headings")]


def _fitted(wanted: list[int], room: int | None) -> list[int] | None:
    """The widest columns give way first. `None` if that would leave them too narrow to read."""
    for most in range(_WIDEST_COLUMN, _NARROWEST_COLUMN - 1, -1):
        widths = [min(width, most) for width in wanted]
        if room is None or sum(widths) + _GAP * (len(widths) - 1) <= room:
            return widths
    return None


def _cells_taken(cell: list[Span]) -> int:
    return max(map(width_of, plain(cell).split("\n")))


@lru_cache(maxsize=4)
def _blocks(text: str) -> list[Block]:
    lines, blocks = lines_of(text), list[Block]()
    before: Passage | None = None
    for passage in passages(text):
        own = [*_split(passage, lines)]
        is_same_list = before and isinstance(before.part, Items) and isinstance(passage.part, Items)
        if own and before and not before.level and not is_same_list:
            own[0].row["gap"] = True
        blocks += own
        before = passage
    return blocks


def _prose(first: int, last: int, words: str, source: str, depth: int = 0) -> Block:
    row: Row = {"type": "prose", "text": source, "new": first}
    # Addresses and a task's tick take room, and a change to them is a change.
    is_done = re.match(r"\s*\S+ \[[xX]\] ", source)
    words = "✓ " * bool(is_done) + " ".join(
        [words, *(f"({url})" for url in _ADDRESS.findall(source) if url not in words)]
    )
    return Block(first, last, words, row | {"depth": depth} if depth else row)


def _split(passage: Passage, lines: list[str], depth: int = 0, offset: int = 0) -> Iterator[Block]:
    """`lines` are those that the passage was read from, which start after `offset` lines of the whole."""
    first, last, level, words, source, part = passage
    whole = _prose(offset + first, offset + last, words, source, depth)._replace(level=level)
    nested = (
        (each for each in part.items[0].parts if isinstance(each, Items | Fence))
        if isinstance(part, Items)
        else iter(())
    )
    if (inner := next(nested, None)) and inner.lines[0] > first:
        cut = inner.lines[0] - 1
        own = source.split("\n")
        definitions = own[last - first + 1 :]
        head = passages("\n".join([*own[: cut - first + 1], *definitions]))[0]
        yield _prose(offset + first, offset + cut, head.words, head.source, depth)
        rest = "\n".join([dedent("\n".join(lines[cut:last])), *definitions])
        for each in passages(rest):
            yield from _split(each, rest.split("\n"), depth + 1, offset + cut)
    elif isinstance(part, Fence) and part.lang not in _DRAWN_FENCES and part.code:
        code = part.code.split("\n")
        start = offset + first + (last - first + 1 > len(code))
        for number, line in enumerate(code, start):
            row = {
                "type": "line",
                "text": "  " * depth + shortened(line, 2000),
                "new": number,
                "lang": part.lang,
            }
            yield Block(number, number, line, row)
    elif isinstance(part, Grid):
        columns = zip(zip(*part.rows, strict=True), part.aligns, strict=True)
        cols = [{"width": max(1, *map(_cells_taken, column)), "align": align} for column, align in columns]
        for start, cells in zip(part.row_lines, part.rows, strict=True):
            stop = start + (start == first)  # The heading has the line of dashes too.
            words, source = " | ".join(map(plain, cells)), "\n".join(lines[start - 1 : stop])
            block = _prose(offset + start, offset + stop, words, source, depth)
            block.row.update(cells=cells, cols=cols, head=start == first)
            yield block._replace(heading=offset + first)
    else:
        yield whole._replace(spare=source.count("\n\n") if not isinstance(part, Fence) else 2)
