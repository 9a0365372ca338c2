"""Paints as styles, and the rows of words that go with a chart."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import zip_longest

from cuecard.render.charts.colors import Paint
from cuecard.render.charts.data import Key
from cuecard.render.charts.labels import Label
from cuecard.render.terminal.lines import BLANK, SPACE, Line, ink, join, pad
from cuecard.render.terminal.marks import packed, series_point, series_style, swatch
from cuecard.render.terminal.theme import Theme


def style_of(paint: Paint) -> str:
    return paint.tone or series_style(paint.place)


def legend_lines(keys: Sequence[Key], theme: Theme, width: int, marked: bool = False) -> list[Line]:
    """With `marked`, a line's key has its marker."""
    entries = (
        join(
            [
                _shape(key, theme, marked),
                ink(key.name, "" if key.shape else "muted"),
                ink(key.value, "muted"),
            ],
            SPACE,
        )
        for key in keys
    )
    return packed(entries, width)


def _shape(key: Key, theme: Theme, marked: bool) -> Line:
    style = style_of(key.paint)
    if key.shape in ("line", "dashed"):
        stroke = "╍" if key.shape == "dashed" else "━"
        return ink(stroke + (series_point(theme, key.paint.place) if marked else stroke), style)
    if key.shape == "fill":
        return swatch(theme, key.paint.place, style)
    return ink({"mark": "⠒ ⠒", "dot": "●"}.get(key.shape, ""), style)


def label_lines(labels: Sequence[Label], margin: float) -> list[Line]:
    """The labels of an axis that begins `margin` cells in."""
    lines = []
    for texts in zip_longest(*(label.lines for label in labels), fillvalue=""):
        line = BLANK
        for label, text in zip(labels, texts, strict=True):
            if text:
                words = ink(text, "muted")
                line = pad(line, int(margin + label.left + (label.width - words.width) // 2)) + words
        lines.append(line)
    return lines
