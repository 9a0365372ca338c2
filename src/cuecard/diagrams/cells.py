"""A diagram in box-drawing characters, by termaid."""

from __future__ import annotations

import re
from typing import Any

import termaid
from termaid.utils import max_line_width

from cuecard.diagrams.thin import thinned

_GRAPH = re.compile(r"^\s*(?:flowchart|graph|stateDiagram)", re.MULTILINE)
_BOXED = re.compile(r"^\s*(?:flowchart|graph|(?:state|class|er|(sequence))Diagram)", re.MULTILINE)
_ACTOR = re.compile(r"^(\s*(?:create\s+)?)actor\b", re.MULTILINE)


def draw_cells(source: str, options: dict[str, Any]) -> list[Any]:
    """The fields of a `Cells`."""
    if termaid.type_problem(source):
        raise NotImplementedError("a terminal cannot draw this kind; a browser can")
    boxed = _BOXED.search(source) if options.pop("thin", False) else None
    if boxed and boxed[1]:
        source = _ACTOR.sub(r"\1participant", source)  # A stick figure takes five rows.
    styled = termaid.render_styled(source, **options)
    lines = [[(chunk["text"], chunk["style"]) for chunk in line] for line in styled["lines"]]
    if boxed and lines:
        lines = thinned(lines, timed=bool(boxed[1]))
    texts = ["".join(text for text, _ in line).rstrip() for line in lines]
    used = [at for at, text in enumerate(texts) if text]
    if not used:
        raise NotImplementedError("it has nothing to draw")
    edges = _edges(source) if _GRAPH.search(source) else []
    return [lines[used[0] : used[-1] + 1], max_line_width("\n".join(texts)), edges]


def _edges(source: str) -> list[list[str]]:
    graph = termaid.parse(source)
    names = {id: " ".join(node.label.replace("\\n", " ").split()) for id, node in graph.nodes.items()}
    joined = {end for edge in graph.edges for end in (edge.source, edge.target)}
    edges = [
        [names.get(edge.source, edge.source), names.get(edge.target, edge.target), edge.label]
        for edge in graph.edges
    ]
    return edges + [[name] for id, name in names.items() if id not in joined]
