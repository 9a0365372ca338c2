"""The terminal renderer: nodes as lines of styled text, at any width."""

from cuecard.nodes import Node, Tree
from cuecard.render.terminal.blocks import Block, Spot
from cuecard.render.terminal.cells import cell_width, clusters
from cuecard.render.terminal.encoding import to_ansi
from cuecard.render.terminal.lines import (
    BLANK,
    Hit,
    Line,
    Span,
    caret_at,
    crop,
    framed,
    hit_at,
    join,
    pad,
    restyle,
    styled,
    wrap,
)
from cuecard.render.terminal.painter import Painter, ViewState
from cuecard.render.terminal.theme import TRUE_COLOR, Look, Theme

__all__ = [
    "BLANK",
    "TRUE_COLOR",
    "Block",
    "Hit",
    "Line",
    "Look",
    "Painter",
    "Span",
    "Spot",
    "Theme",
    "ViewState",
    "ansi_text",
    "caret_at",
    "cell_width",
    "clusters",
    "crop",
    "framed",
    "hit_at",
    "join",
    "pad",
    "restyle",
    "styled",
    "to_ansi",
    "wrap",
]


def ansi_text(root: Node, width: int, theme: Theme | None = None) -> str:
    """A whole card under its title, as text with escape codes and no final newline."""
    painter = Painter(Tree(root), theme)
    lines = []
    for name, style in (("head", "strong accent"), ("note", "warning")):
        if root.props.get(name):
            lines += wrap(root.props[name], width, style)
    if lines:
        lines.append(BLANK)
    return "\n".join(to_ansi(lines + painter.draw(painter.tree.root, width).rows(), painter.theme))
