"""The colours of series, which stay apart for readers with any of the three kinds of colour blindness."""

from __future__ import annotations

from typing import NamedTuple

ON_LIGHT = ("#3d6fff", "#ff9800", "#358275", "#ab1b46", "#00bdff", "#5f1ca2", "#9b6700", "#aaa7a4")
ON_DARK = ("#5a8cff", "#ed9800", "#07d0a6", "#e43f54", "#a3ecff", "#9a46bf", "#f6e332", "#82849a")
ON_EITHER = ("#5580ee", "#bc6d0a", "#0cab80", "#ba2f4d", "#1caafb", "#8e43b4", "#bf9f1d", "#787b92")
COLORS = len(ON_LIGHT)
GREY = COLORS - 1


class Paint(NamedTuple):
    """How a series looks: its tone if it has one, else the colour at its place among the series."""

    place: int
    tone: str | None = None

    @property
    def pattern(self) -> int:
        """Counts up each time that the colours run out. A renderer gives each its own fill and stroke."""
        return self.place // COLORS
