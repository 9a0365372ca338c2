"""The plain-text renderer, for pipes and screen readers: every fact in reading order, and no drawing
but that of a Mermaid diagram.
"""

from __future__ import annotations

from cuecard.nodes import Node
from cuecard.render.text.structure import lines_of

__all__ = ["plain_text"]


def plain_text(root: Node, width: int) -> str:
    """A whole card in lines of at most `width` cells, with no final newline."""
    return "\n".join(line.rstrip() for line in lines_of(root, max(2, width))).strip("\n")
