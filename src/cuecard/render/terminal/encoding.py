"""Lines as strings with escape codes."""

from __future__ import annotations

from collections.abc import Iterable

from cuecard.nodes.text import clean
from cuecard.render.terminal.lines import Line
from cuecard.render.terminal.theme import Theme

KITTY_UPLOAD = "\x1b_G"


def to_ansi(lines: Iterable[Line], theme: Theme) -> list[str]:
    """Each line with its styles, and reset at its end."""
    uploaded: set[str] = set()
    return [
        line.encoded[1] if line.encoded and line.encoded[0] == theme else _encode(line, theme, uploaded)
        for line in lines
    ]


def _encode(line: Line, theme: Theme, uploaded: set[str]) -> str:
    parts = []
    current = ""
    pictured = False
    for text, style, _, graphic in line.spans:
        codes = theme.sgr(style) if style else ""
        if codes != current:
            parts.append(f"\x1b[0;{codes}m" if codes and current else f"\x1b[{codes or 0}m")
            current = codes
        # Spans should be clean already, but viewers make their own, and this is the one way out.
        parts.append(text if text.isprintable() else clean(text).replace("\n", " ").replace("\t", " "))
        if graphic and theme.graphics:
            pictured = True
            # Every row of a kitty picture carries it, since any of them may be the first in view.
            if graphic not in uploaded:
                parts.append(graphic)
            if graphic.startswith(KITTY_UPLOAD):
                uploaded.add(graphic)
    encoded = "".join(parts) + ("\x1b[0m" if current else "")
    if not pictured:
        line.encoded = (theme, encoded)
    return encoded
