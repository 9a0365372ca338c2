"""Drawings that depend on the width that they have."""

from __future__ import annotations

from collections.abc import Callable

from cuecard.render.html.markup import Pen

# A page that cannot say its width gets a drawing for each of these, and the sheet shows the widest that fits.
_WIDTHS = (200, 290, 420, 560, 740)


def fitted(pen: Pen, draw: Callable[[int], list[str]]) -> list[str]:
    """The body of a node whose element has `FIT`, and is a container to the sheet."""
    if not pen.card.inert:
        return draw(pen.width)
    widths: dict[str, str] = {}
    for at, width in enumerate(_WIDTHS):
        drawing = "".join(draw(width))
        widths[drawing] = widths.get(drawing, "") + f" cc-width{at}"
    return [f'<div class="cc-at-width{classes}">{drawing}</div>' for drawing, classes in widths.items()]
