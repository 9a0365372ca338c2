"""Lines of styled text, which is what the terminal renderer makes. Escape codes come later."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from cuecard.nodes import Event
from cuecard.nodes.kinds import SPAN_STYLES
from cuecard.nodes.text import clean
from cuecard.render.terminal.cells import breaks, cell_width, fit

TAB = "    "
_SPAN_STYLES = frozenset(SPAN_STYLES)


class Hit(NamedTuple):
    """What a click on some cells means: an event for the node `id`, or `focus`, `caret` or `menu`."""

    id: str
    type: str
    value: Any = None
    row: str | None = None

    @property
    def events(self) -> list[Event]:
        if self.type in ("focus", "caret", "menu"):
            return []
        first = [] if self.row is None else [Event(self.id, "select", self.row)]
        return [*first, Event(self.id, self.type, self.value)]


class Span(NamedTuple):
    """Clean text in a style, whose tokens a `Theme` resolves. `graphic` draws a picture over its cells."""

    text: str
    style: str = ""
    hit: Hit | None = None
    graphic: str | None = None


class Line:
    """One row of spans. It never changes, so it can remember what was last made from it."""

    __slots__ = ("encoded", "in_frame", "spans", "width")

    def __init__(self, spans: Iterable[Span] = (), width: int | None = None) -> None:
        self.spans = tuple(spans)
        self.width: int = sum([cell_width(span[0]) for span in self.spans]) if width is None else width
        self.encoded: tuple[object, str] | None = None
        self.in_frame: tuple[object, Line] | None = None

    @property
    def text(self) -> str:
        return "".join([span.text for span in self.spans])

    def __add__(self, other: Line) -> Line:
        return Line(self.spans + other.spans, self.width + other.width)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Line) and self.spans == other.spans

    def __repr__(self) -> str:
        return f"Line({list(self.spans)!r})"


BLANK = Line()


def ink(text: str, style: str = "", hit: Hit | None = None) -> Line:
    """A line of our own characters. Text from a node goes through `styled` or `wrap` instead."""
    return Line((Span(text, style, hit),), cell_width(text)) if text else BLANK


def readable(text: Any) -> str:
    return clean(str(text)).replace("\t", TAB)


def spans_of(value: Any, style: str = "", hit: Hit | None = None) -> list[Span]:
    """A prop of type `T` as clean spans, which may hold newlines. A link shows where it leads."""
    if not isinstance(value, list):
        return [] if value is None or value == "" else [Span(readable(value), style, hit)]
    found = []
    for span in value:
        tokens = [token for token in span.get("s", "").split() if token in _SPAN_STYLES]
        text, href = readable(span.get("t", "")), span.get("href")
        found.append(Span(text, " ".join([style, *tokens, "link" if href else ""]).strip(), hit))
        if href and href != text:
            found.append(Span(f" ({readable(href)})", "muted", hit))
    return found


def styled(value: Any, style: str = "", hit: Hit | None = None) -> Line:
    """Any text or list of spans as one clean line."""
    spans = spans_of(value, style, hit)
    return Line([Span(s.text.replace("\n", " "), s.style, hit) if "\n" in s.text else s for s in spans])


def wrap(value: Any, width: int, style: str = "", words: bool = True) -> list[Line]:
    """Text, a list of spans or a `Line`, as at least one line of at most `width` cells."""
    spans = restyle(value, style).spans if isinstance(value, Line) else spans_of(value, style)
    text = "".join([span.text for span in spans])
    if len(text) <= width and text.isascii() and "\n" not in text:
        return [Line(spans, len(text))]
    return [crop(line, width, "") for line in cut(spans, breaks(text, width, words))]


def cut(spans: Sequence[Span], ranges: Iterable[tuple[int, int]]) -> list[Line]:
    """The lines at rising ranges of the spans' text."""
    lines = []
    index = offset = 0
    for start, stop in ranges:
        row = []
        while index < len(spans) and start < stop:
            span = spans[index]
            end = offset + len(span.text)
            if end > start:
                row.append(Span(span.text[start - offset : stop - offset], span.style, span.hit))
                start = min(end, stop)
            if end <= stop:
                index, offset = index + 1, end
        lines.append(Line(row))
    return lines


def crop(line: Line, width: int, ellipsis: str = "…") -> Line:
    if line.width <= width:
        return line
    if width <= 0:
        return BLANK
    room = width - len(ellipsis)
    kept = []
    for span in line.spans:
        cells = cell_width(span.text)
        if cells > room:
            kept.append(Span(span.text[: fit(span.text, room)] + ellipsis, span.style, span.hit))
            break
        kept.append(span)
        room -= cells
    return Line(kept)


def last_cells(line: Line, width: int) -> Line:
    """As much of the end of a line as fits."""
    text = line.text
    start = fit(text, line.width - width)
    ending = cut(line.spans, [(start, len(text))])[0]
    if ending.width > width:
        ending = cut(line.spans, [(fit(text, line.width - width + 1), len(text))])[0]
    return crop(ending, width, "")


def pad(line: Line, width: int, align: str = "start", style: str = "") -> Line:
    """The line at exactly `width` cells."""
    line = crop(line, width)
    spare = width - line.width
    if spare <= 0:
        return line
    before = spare if align == "end" else spare // 2 if align == "center" else 0
    left = (Span(" " * before, style),) if before else ()
    right = (Span(" " * (spare - before), style),) if spare > before else ()
    return Line(left + line.spans + right, width)


def join(lines: Iterable[Line], separator: Line = BLANK) -> Line:
    """The lines that have text, end to end."""
    spans: list[Span] = []
    width = 0
    for line in lines:
        if line.spans:
            if spans:
                spans += separator.spans
                width += separator.width
            spans += line.spans
            width += line.width
    return Line(spans, width)


SPACE = ink(" ")
GAP = ink("  ")


def spread(left: Line, right: Line, width: int) -> Line:
    """One line with `right` at the far end. Whichever is longer gives way."""
    if not right.width:
        return crop(left, width)
    right = crop(right, max(width // 2, width - left.width - 2))
    return pad(crop(left, width - right.width - 1), width - right.width) + right


def hang(lead: Line, value: Any, width: int, style: str = "") -> list[Line]:
    """Wrapped text behind a bullet or a label."""
    first, *rest = wrap(value, width - lead.width, style)
    indent = ink(" " * lead.width)
    return [lead + first, *(indent + line for line in rest)]


def restyle(line: Line, style: str = "", hit: Hit | None = None) -> Line:
    """The line with `style` under its spans' own, and `hit` wherever they have none."""
    if not style and hit is None:
        return line
    return Line(
        [
            Span(text, f"{style} {own}" if style else own, at or hit, over)
            for text, own, at, over in line.spans
        ],
        line.width,
    )


def framed(line: Line, left: Span, width: int, right: Span) -> Line:
    """The line padded to `width` between two edges. With no right edge, it is not padded."""
    frame = (left, width, right)
    if line.in_frame is None or line.in_frame[0] != frame:
        spans = (left, *pad(line, width).spans, right) if right.text else (left, *crop(line, width).spans)
        inner = width if right.text else min(width, line.width)
        line.in_frame = (frame, Line(spans, cell_width(left.text) + inner + cell_width(right.text)))
    return line.in_frame[1]


def hit_at(line: Line, column: int) -> Hit | None:
    for span in line.spans:
        cells = cell_width(span.text)
        if 0 <= column < cells:
            if span.hit and span.hit.type == "caret" and "filler" not in span.style:
                return span.hit._replace(value=span.hit.value + fit(span.text, column))
            return span.hit
        column -= cells
    return None


def caret_at(lines: Sequence[Line]) -> tuple[int, int] | None:
    """The row and column of the caret, if these lines show it."""
    for row, line in enumerate(lines):
        for index, span in enumerate(line.spans):
            if span.style.endswith("caret"):
                return row, Line(line.spans[:index]).width
    return None
