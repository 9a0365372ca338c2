"""Shapes and text, placed in pixels, and the room that text takes.

On a canvas that stretches, places across are written as percentages. One drawing then fits any wider page,
while its text and strokes keep their size.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from unicodedata import combining, east_asian_width

from cuecard.nodes.text import clean
from cuecard.render.charts.colors import Paint
from cuecard.render.charts.labels import Label
from cuecard.render.charts.room import Room
from cuecard.render.svg.palette import Palette

Point = tuple[float, float]

FONT_SIZE, LINE = 12, 16
_LETTER, _ROW = 7, 22
# In ems, rounded up from DejaVu Sans, the widest face that a system draws its pages in.
_WIDTHS = {
    char: width
    for width, chars in {
        0.28: "'ijl",
        0.34: " ,./:;\\|·IJ",
        0.42: "()-[]ft!r",
        0.56: '"*_`–?Lcsz',
        0.6: "Fkvxy",
        0.64: "$€£¥0123456789EPSTYabdeghnopqu{}",
        0.72: "ABCKRVXZ",
        0.8: "&DGHNOQU",
        0.87: "#+<=>^w~M",
        1.0: "%@Wm…—",
    }.items()
    for char in chars
}
# The dashes of a line, and how solid a fill is, each time that the colours run out.
_DASHES = ("", "7 5", "1 5")
_OPACITIES = (1.0, 0.45, 0.08)


def pixels(width: float) -> Room:
    return Room(width, text_width, _LETTER, LINE, _ROW)


@lru_cache(maxsize=4096)
def text_width(words: str, size: int = FONT_SIZE) -> float:
    """About how wide words are in a sans-serif face, erring on the wide side."""
    return size * sum(_WIDTHS.get(char) or _other_width(char) for char in words)


def _other_width(char: str) -> float:
    if combining(char):
        return 0.0
    if char >= "\u2190":
        return 1.05 if east_asian_width(char) in "WF" and char < "\U0001f000" else 1.3
    return 0.9 if char.isupper() else 0.74


class Canvas:
    """An area `width` wide whose corner is at `left` and `top`. Shapes may reach out of it."""

    def __init__(
        self, palette: Palette, width: float, left: float = 0, top: float = 0, *, stretches: bool = False
    ) -> None:
        self.palette = palette
        self.width = width
        self.left = left
        self.top = top
        self.stretches = stretches
        self.shapes: list[str] = []

    def markup(self) -> str:
        return "".join(self.shapes)

    def _across(self, length: float, left: float = 0) -> str:
        return f"{length / self.width * 100:.2f}%" if self.stretches else short(left + length)

    def _x(self, x: float) -> str:
        return self._across(x, self.left)

    def line(self, start: Point, end: Point, color: str, *, dashed: bool = False) -> None:
        self.shapes.append(
            f'<line x1="{self._x(start[0])}" y1="{short(self.top + start[1])}" x2="{self._x(end[0])}"'
            f' y2="{short(self.top + end[1])}" stroke="{color}"{_dashes("5 5" if dashed else "")}/>'
        )

    def bar(self, corner: Point, size: Point, paint: Paint, opacity: float = 1, title: str = "") -> None:
        color = self.palette.color(paint)
        opacity *= _OPACITIES[paint.pattern % 3]
        look = f' fill-opacity="{opacity:.2f}"' * (opacity < 1) + f' stroke="{color}"' * bool(paint.pattern)
        self.shapes.append(
            f'<rect x="{self._x(corner[0])}" y="{short(self.top + corner[1])}"'
            f' width="{self._across(size[0])}" height="{short(size[1])}" rx="2" fill="{color}"{look}'
            + (f"><title>{escaped(title)}</title></rect>" if title else "/>")
        )

    def dot(self, at: Point, radius: float, paint: Paint) -> None:
        self.shapes.append(
            f'<circle cx="{self._x(at[0])}" cy="{short(self.top + at[1])}" r="{radius}"'
            f' fill="{self.palette.color(paint)}" stroke="{self.palette.paper}"/>'
        )

    def text(
        self,
        at: Point,
        words: str,
        anchor: str = "middle",
        *,
        nudge: float = 0,
        color: str = "",
        size: int = FONT_SIZE,
    ) -> None:
        """Words whose middle is at the height given, moved sideways by `nudge`, which never stretches."""
        place = f'x="{self._x(at[0] + (0 if self.stretches else nudge))}"'
        place += f' dx="{short(nudge)}"' if self.stretches and abs(nudge) > 0.05 else ""
        if words:
            self.shapes.append(
                label(place, self.top + at[1], words, anchor, color or self.palette.muted, size)
            )

    def label(self, placed: Label, y: float, color: str = "") -> None:
        """A label whose first line has its middle at `y`. One beside its place keeps close to it."""
        anchor, nudge = "middle", placed.left + placed.width / 2 - placed.at
        if abs(nudge) > placed.width / 2 + 4:
            anchor, nudge = (
                ("start", nudge - placed.width / 2) if nudge > 0 else ("end", nudge + placed.width / 2)
            )
        for row, words in enumerate(placed.lines):
            self.text((placed.at, y + row * LINE), words, anchor, nudge=nudge, color=color)

    def stroke(self, points: Sequence[Point], paint: Paint, *, dashed: bool = False) -> None:
        self.path(
            points,
            f'fill="none" stroke="{self.palette.color(paint)}" stroke-width="2" stroke-linejoin="round"'
            f' stroke-linecap="round"{_dashes("5 5" if dashed else _DASHES[paint.pattern % 3])}',
        )

    def fill(self, points: Sequence[Point], paint: Paint, opacity: float) -> None:
        self.path(points, f'fill="{self.palette.color(paint)}" fill-opacity="{opacity}"')

    def path(self, points: Sequence[Point], look: str) -> None:
        outline = polyline([(self.left + x, self.top + y) for x, y in points])
        if not self.stretches:
            self.shapes.append(f'<path d="{outline}" {look}/>')
            return
        self.shapes.append(
            f'<svg viewBox="0 0 {short(self.width)} 100" height="100" preserveAspectRatio="none"'
            f' overflow="visible"><path d="{outline}" {look} vector-effect="non-scaling-stroke"/></svg>'
        )


def _dashes(pattern: str) -> str:
    return f' stroke-dasharray="{pattern}"' if pattern else ""


def short(number: float) -> str:
    return f"{number:.1f}".removesuffix(".0")


def polyline(points: Sequence[Point]) -> str:
    return "M" + "L".join(f"{short(x)} {short(y)}" for x, y in points)


def escaped(words: str) -> str:
    # U+FFFE and U+FFFF are text to a browser, but end an XML parser.
    text = clean(words).replace("\ufffe", "\ufffd").replace("\uffff", "\ufffd")
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def label(place: str, middle: float, words: str, anchor: str, color: str, size: int = FONT_SIZE) -> str:
    return (
        f'<text {place} y="{short(middle + size / 3)}" text-anchor="{anchor}" font-size="{size}"'
        f' fill="{color}">{escaped(words)}</text>'
    )


def picture(shapes: str, width: float, height: float, more: str = "") -> str:
    size = f'width="{short(width)}" height="{short(height)}" viewBox="0 0 {short(width)} {short(height)}"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif"{more}>{shapes}</svg>'
