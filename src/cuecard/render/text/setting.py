"""Plain text set to a width: paragraphs, indents and columns."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from cuecard.render.terminal.cells import breaks, cell_width
from cuecard.render.terminal.lines import spans_of

# Indents stop here, so that what is deeply nested can still be read.
_LEAST_WIDTH = 12


def words(value: Any) -> str:
    """A prop of type `T` as clean text."""
    return "".join([span.text for span in spans_of(value)])


def joined(parts: Iterable[Any], separator: str = " ") -> str:
    return separator.join(text for text in map(words, parts) if text)


def aside(*parts: Any) -> str:
    """Remarks in brackets, or nothing if there are none."""
    text = joined(parts, ", ")
    return f"({text})" if text else ""


def paragraph(value: Any, width: int, by_words: bool = True) -> list[str]:
    text = words(value)
    return [text[start:stop] for start, stop in breaks(text, width, by_words)] if text else []


def behind(lead: str, width: int, body: Callable[[int], list[str]]) -> list[str]:
    """Lines that start behind `lead` and go on indented, or under it if that leaves no room."""
    cells = cell_width(lead)
    if width - cells < _LEAST_WIDTH:
        return paragraph(lead.strip(), width) + body(width)
    lines = body(width - cells) or [""] * bool(lead.strip())
    return [(" " * cells if index else lead) + line for index, line in enumerate(lines)]


def entry(value: Any, width: int, lead: str = "") -> list[str]:
    """One fact, whose later lines are indented so that the next fact stands out."""
    text = lead + words(value)
    if lead or not text or width - 2 < _LEAST_WIDTH or ("\n" not in text and cell_width(text) <= width):
        return behind(lead, width, lambda room: paragraph(value, room))
    first, *rest = paragraph(text, width - 2)
    return [first, *("  " + line for line in rest)]


def fact(name: Any, value: Any, width: int) -> list[str]:
    return entry(joined([name, value], " " if words(name).endswith(("?", ":")) else ": "), width)


def spaced(blocks: Iterable[list[str]]) -> list[str]:
    lines: list[str] = []
    for block in blocks:
        lines += [""] * bool(lines and block) + block
    return lines


def columns(
    heads: Sequence[Any], rows: Sequence[Sequence[Any]], aligns: Sequence[str], width: int
) -> list[str]:
    """A table in aligned columns, or if those do not fit, its heading and then rows that name their cells."""
    names = [words(head) for head in heads]
    body = [[words(cell) for cell in row] for row in rows]
    table = [names] * any(names) + body
    count = max(map(len, table), default=0)
    sizes = [0] * count
    for row in table:
        for index, cell in enumerate(row if len(row) > 1 or count == 1 else ()):
            sizes[index] = max(sizes[index], width + 1 if "\n" in cell else cell_width(cell))
    if sum(sizes) + 2 * (count - 1) > width:
        lines = entry(joined(names, "; "), width)
        for first, *rest in filter(None, body):
            named = (
                joined(pair, ": ") for pair in zip(names[1:] + [""] * count, rest, strict=False) if pair[1]
            )
            lines += entry(joined([first, *named], "; "), width)
        return lines
    lines = []
    for row in table:
        if len(row) == 1 < count:
            lines += entry(row[0], width)
            continue
        gaps = (" " * (size - cell_width(cell)) for cell, size in zip(row, sizes, strict=False))
        cells = zip(row, gaps, [*aligns, *[""] * count], strict=False)
        lines.append("  ".join(gap + cell if align == "end" else cell + gap for cell, gap, align in cells))
    return lines
