"""Shapes placed by a fraction of the width and by pixels from the top.

Without a fixed width the fractions are written as percentages, so one drawing fits any page while its
text and strokes keep their size.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from unicodedata import east_asian_width

from cuecard.nodes.text import clean
from cuecard.render.svg.palette import Palette

Point = tuple[float, float]

FONT_SIZE = 12
_STRETCHED_WIDTH = 1000


class Canvas:
    def __init__(
        self, palette: Palette, height: float, width: float | None, left: float = 0, top: float = 0
    ) -> None:
        self.palette = palette
        self.height = height
        self.width = width
        self.left = left
        self.top = top
        self.shapes: list[str] = []

    def _x(self, x: float) -> str:
        return f"{x * 100:.2f}%" if self.width is None else short(self.left + x * self.width)

    def line(self, start: Point, end: Point, color: str, *, dashed: bool = False) -> None:
        self.shapes.append(
            f'<line x1="{self._x(start[0])}" y1="{short(self.top + start[1])}" x2="{self._x(end[0])}"'
            f' y2="{short(self.top + end[1])}" stroke="{color}"{_DASHES if dashed else ""}/>'
        )

    def bar(self, x: float, width: float, top: float, bottom: float, color: str) -> None:
        size = f"{width * 100:.2f}%" if self.width is None else short(width * self.width)
        self.shapes.append(
            f'<rect x="{self._x(x)}" y="{short(self.top + top)}" width="{size}"'
            f' height="{short(bottom - top)}" rx="2" fill="{color}"/>'
        )

    def dot(self, at: Point, radius: float, color: str) -> None:
        self.shapes.append(
            f'<circle cx="{self._x(at[0])}" cy="{short(self.top + at[1])}" r="{radius}" fill="{color}"'
            f' stroke="{self.palette.paper}"/>'
        )

    def text(self, at: Point, words: str, anchor: str = "middle", *, nudge: int = 0, color: str = "") -> None:
        """Words whose middle is at the height given, moved sideways by `nudge` pixels."""
        if self.width is None:
            place = f'x="{self._x(at[0])}" dx="{nudge}"'
        else:
            place = f'x="{self._x(at[0] + nudge / self.width)}"'
        self.shapes.append(label(place, self.top + at[1], words, anchor, color or self.palette.muted))

    def stroke(self, points: Sequence[Point], color: str, *, dashed: bool = False) -> None:
        paint = (
            f'fill="none" stroke="{color}" stroke-width="2" stroke-linejoin="round" stroke-linecap="round"'
        )
        self._path(points, paint + (_DASHES if dashed else ""))

    def fill(self, points: Sequence[Point], color: str, opacity: float) -> None:
        self._path(points, f'fill="{color}" fill-opacity="{opacity}"')

    def _path(self, points: Sequence[Point], paint: str) -> None:
        width = _STRETCHED_WIDTH if self.width is None else self.width
        outline = polyline([(self.left + x * width, self.top + y) for x, y in points])
        if self.width is not None:
            self.shapes.append(f'<path d="{outline}" {paint}/>')
            return
        self.shapes.append(
            f'<svg viewBox="0 0 {width} {self.height}" height="{self.height}" preserveAspectRatio="none"'
            f' overflow="visible"><path d="{outline}" {paint} vector-effect="non-scaling-stroke"/></svg>'
        )


_DASHES = ' stroke-dasharray="5 5"'


def short(number: float) -> str:
    return f"{number:.1f}".removesuffix(".0")


def polyline(points: Sequence[Point]) -> str:
    return "M" + "L".join(f"{short(x)} {short(y)}" for x, y in points)


def label(place: str, middle: float, words: str, anchor: str, color: str, size: int = FONT_SIZE) -> str:
    # U+FFFE and U+FFFF are text to a browser, but end an XML parser.
    text = clean(words).replace("\ufffe", "\ufffd").replace("\uffff", "\ufffd")
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return (
        f'<text {place} y="{short(middle + size / 3)}" text-anchor="{anchor}" font-size="{size}"'
        f' fill="{color}">{text}</text>'
    )


@lru_cache(maxsize=2048)
def text_width(words: str, size: int = FONT_SIZE) -> float:
    """About how wide words are in a sans-serif face, erring on the wide side."""
    return size * sum(
        1.0
        if char in "mwMW@%" or east_asian_width(char) in "WF"
        else 0.35
        if char in "iljtf.,:;'| "
        else 0.62
        for char in words
    )


def fitted(words: str, room: float, size: int = FONT_SIZE) -> str:
    """Words on one line, cut to `room` pixels."""
    words = " ".join(words[:200].split())
    if text_width(words, size) <= room:
        return words
    used = text_width("…", size)
    for count, char in enumerate(words):
        used += text_width(char, size)
        if used > room:
            return words[: max(count, 1)].rstrip() + "…"
    return words


def picture(shapes: str, width: float, height: float, more: str = "") -> str:
    size = f'width="{short(width)}" height="{short(height)}" viewBox="0 0 {short(width)} {short(height)}"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif"{more}>{shapes}</svg>'
