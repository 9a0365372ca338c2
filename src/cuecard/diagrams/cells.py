"""A diagram in box-drawing characters, by termaid."""

from __future__ import annotations

import re
from typing import Any

import termaid
from termaid.utils import fit_to_width, max_line_width

_GAP, _PADDING = 3, 2
_NARROWEST_LABEL = 10
_ACROSS = re.compile(r"^(\s*(?:flowchart|graph|direction)\s+)(?:LR|RL)\b", re.MULTILINE)
_GRAPH = re.compile(r"^\s*(?:flowchart|graph|stateDiagram)", re.MULTILINE)

Lines = list[list[tuple[str, str]]]


def draw_cells(source: str, width: int | None, ascii: bool = False) -> list[Any]:
    """The fields of a `Cells`. To fit a width, gaps shrink, labels wrap, and a graph runs down the page."""
    if termaid.type_problem(source):
        raise NotImplementedError("a terminal cannot draw this kind; a browser can")
    drawings = {}
    for text in dict.fromkeys((source, _ACROSS.sub(r"\1TB", source))):
        drawings[text] = _drawn(text, use_ascii=ascii)
        if width is None or _width(drawings[text]) <= width:
            break
    else:
        drawings = {text: _squeezed(text, natural, width or 0, ascii) for text, natural in drawings.items()}
    lines = min(drawings.values(), key=lambda lines: max(_width(lines), width or 0))
    if not lines:
        raise NotImplementedError("it has nothing to draw")
    too_wide = width is not None and _width(lines) > width
    return [lines, _width(lines), _edges(source) if too_wide and _GRAPH.search(source) else []]


def _drawn(source: str, **spacing: Any) -> Lines:
    if spacing.get("max_label_width"):
        spacing["max_label_width"] = max(spacing["max_label_width"], _NARROWEST_LABEL)
    styled = termaid.render_styled(source, **{"gap": _GAP, "padding_x": _PADDING, **spacing})
    lines = [[(chunk["text"], chunk["style"]) for chunk in line] for line in styled["lines"]]
    used = [at for at, line in enumerate(lines) if any(text.strip() for text, _ in line)]
    return lines[used[0] : used[-1] + 1] if used else []


def _squeezed(source: str, natural: Lines, width: int, ascii: bool) -> Lines:
    def drawn(**spacing: Any) -> Lines:
        return _drawn(source, use_ascii=ascii, **spacing)

    lines: Lines = fit_to_width(drawn, natural, width, gap=_GAP, padding_x=_PADDING, plain=_plain)
    return lines


def _plain(lines: Lines) -> str:
    return "\n".join("".join(text for text, _ in line).rstrip() for line in lines)


def _width(lines: Lines) -> int:
    return int(max_line_width(_plain(lines)))


def _edges(source: str) -> list[list[str]]:
    graph = termaid.parse(source)
    names = {id: " ".join(node.label.replace("\\n", " ").split()) for id, node in graph.nodes.items()}
    joined = {end for edge in graph.edges for end in (edge.source, edge.target)}
    edges = [
        [names.get(edge.source, edge.source), names.get(edge.target, edge.target), edge.label]
        for edge in graph.edges
    ]
    return edges + [[name] for id, name in names.items() if id not in joined]
