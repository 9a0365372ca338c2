"""Diagrams: a flow as its edges, and Mermaid drawn in ASCII."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from cuecard.render.flow import edge_list
from cuecard.render.text.setting import aside, behind, entry, joined, paragraph


def edge_lines(edges: Sequence[Sequence[Any]], width: int) -> list[str]:
    named = (joined([joined([start, end], " → "), aside(label)]) for start, end, label in edge_list(edges))
    return [line for words in named for line in entry(words, width)]


def mermaid_lines(source: str, width: int) -> list[str]:
    from cuecard.diagrams import Cells, as_cells
    from cuecard.render.diagrams import refusal_text, rows_within

    drawn = as_cells(source, width, wait=True, ascii=True)
    if not isinstance(drawn, Cells):
        code = behind("    ", width, lambda room: paragraph(source.strip("\n"), room, by_words=False))
        return code + paragraph(drawn and refusal_text(drawn), width)
    if drawn.width > width and drawn.edges:
        return edge_lines(drawn.edges, width)
    return ["".join(text for text, _ in row).rstrip() for row in rows_within(drawn, width)]
