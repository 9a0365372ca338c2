"""The box round a card: its title and phase on top, a scroll thumb at the side, and its keys below."""

from __future__ import annotations

from collections.abc import Sequence

from cuecard.nodes import ROOT, Props
from cuecard.nodes.phase import Phase, phase_of
from cuecard.render.input.hints import Hint
from cuecard.render.terminal import BLANK, Hit, Line, Span, crop, framed, join, styled

_PHASES = {
    Phase.PREVIEW: ("writing…", "pending"),
    Phase.SUPERSEDED: ("superseded", "muted"),
    Phase.DISABLED: ("disabled", "error"),
}
_BETWEEN_HINTS = Line([Span(" · ", "muted")])
_ROOMY = 30


def key_hit(key: str) -> Hit:
    """A click here stands for the key."""
    return Hit(ROOT, "hint", key)


def hint_line(hints: Sequence[Hint]) -> Line:
    parts = [
        styled(key, "key", key_hit(key)) + styled(f" {does}", "muted", key_hit(key)) for key, does in hints
    ]
    return join(parts, _BETWEEN_HINTS)


class Border:
    """The edges of a card's box, at one width."""

    def __init__(self, width: int, focused: bool) -> None:
        self.width = width
        self._style = "accent" if focused else "border"
        self._padding = " " * (width >= _ROOMY)
        self.inset = 1 + len(self._padding)
        self.inner = max(1, width - 2 * self.inset)
        self.room = width - 6
        """The cells that an edge has for text."""

    def top(self, root: Props) -> Line:
        over = not phase_of(root).takes_input
        following = ("● following", "success") if root.get("following") else ("", "")
        tag = styled(*_PHASES.get(phase_of(root), following))
        return self._edge("╭╮", styled(root.get("head"), "muted" if over else "strong"), tag)

    def divider(self, label: Line, tag: Line = BLANK) -> Line:
        return self._edge("├┤", label, tag)

    def bottom(self, label: Line, tag: Line = BLANK) -> Line:
        return self._edge("╰╯", label, tag)

    def keys(self, optional: Sequence[Hint], kept: Sequence[Hint], tag: Line = BLANK, first: int = 0) -> Line:
        """The bottom edge. When it is too short, the last of `optional` go, and `tag` before the `first`."""
        for count in range(len(optional), -1, -1):
            line = hint_line([*optional[:count], *kept])
            if line.width + (tag.width and tag.width + 3) <= self.room:
                return self.bottom(line, tag)
            if line.width <= self.room and count <= first:
                return self.bottom(line)
        return self.bottom(hint_line(kept[-1:]))

    def sides(self, lines: Sequence[Line], start: int = 0, total: int = 0) -> list[Line]:
        """Lines between the side edges. If they are a window from `start` on `total` lines, it shows."""
        left, right = Span("│" + self._padding, self._style), Span(self._padding + "│", self._style)
        thumb, shown = range(0), len(lines)
        if total > shown > 0:
            size = max(1, shown * shown // total)
            first = -(-(shown - size) * start // (total - shown))
            thumb = range(first, first + size)
        marked = Span(self._padding + "┃", "accent" if self._style == "accent" else "muted")
        return [
            framed(line, left, self.inner, marked if y in thumb else right) for y, line in enumerate(lines)
        ]

    def _edge(self, corners: str, label: Line, tag: Line) -> Line:
        if tag.width + 3 > self.room - min(label.width, 8):
            tag = BLANK
        label = crop(label, max(0, self.room - (tag.width + 3 if tag.width else 0)))
        start = self._ink(corners[0] + "─") + self._spaced(label)
        end = self._spaced(tag) + self._ink("─" + corners[1])
        return start + self._ink("─" * (self.width - start.width - end.width)) + end

    def _spaced(self, line: Line) -> Line:
        return self._ink(" ") + line + self._ink(" ") if line.width else BLANK

    def _ink(self, text: str) -> Line:
        return Line([Span(text, self._style)])
