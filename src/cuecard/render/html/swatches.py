"""A patch of a series' colour."""

from __future__ import annotations

from typing import Any

from cuecard.render.charts.colors import Paint
from cuecard.render.svg.palette import PAGE


def swatch(index: int, tone_name: Any = None, name: str = "swatch", style: str = "") -> str:
    paint = Paint(index, tone_name)
    pattern = f" cc-pattern{paint.pattern % 3}" if paint.pattern else ""
    return f'<span class="cc-{name}{pattern}" style="color:{PAGE.color(paint)};{style}"></span>'
