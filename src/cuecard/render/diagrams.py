"""What the renderers of Mermaid diagrams have in common: their words, and a diagram as rows of cells."""

from __future__ import annotations

from collections.abc import Iterator

from cuecard.diagrams import Cells, Refusal
from cuecard.nodes.text import clean
from cuecard.render.terminal.cells import cell_width, clusters

WAITING = "Drawing the diagram…"

Row = list[tuple[str, str]]
"""Runs of text, each with the library's name for its role."""

_REPEATED = 12


def refusal_text(refusal: Refusal) -> str:
    return f"This diagram is not drawn: {refusal.reason}."


def rows_of(cells: Cells) -> list[Row]:
    return [[(clean(text), role) for text, role in line] for line in cells.lines]


def rows_within(cells: Cells, width: int) -> Iterator[Row]:
    """The diagram, or if it is too wide, one part of its width below another. A part begins with the end
    of the one before, so that a label on the seam is whole in one of them."""
    lines = rows_of(cells)
    if cells.width <= width:
        yield from lines
        return
    step = max(1, width - min(_REPEATED, width // 4))
    starts = range(0, cells.width - width + step, step)
    for number, start in enumerate(starts, 1):
        yield [(f"Part {number} of {len(starts)}, from left to right"[:width], "part")]
        yield from (between(line, start, start + width) for line in lines)


def between(line: Row, start: int, stop: int) -> Row:
    row, at = [], 0
    for text, role in line:
        end = at + cell_width(text)
        if at < stop and start < end:
            kept = []
            for cluster, cells in clusters(text):
                inside = min(at + cells, stop) - max(at, start)
                kept.append(cluster if inside == cells else " " * inside)
                at += cells
            row.append(("".join(kept), role))
        at = end
    return row
