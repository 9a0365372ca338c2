"""One picture of a viewer, in the forms that hosts paint."""

from __future__ import annotations

from typing import Any, NamedTuple

from cuecard.render.terminal import Line, Theme, caret_at, to_ansi

_LOOK_NAMES = {"color": "fg", "background": "bg"}


def card_rows(terminal_rows: int) -> int:
    """The most rows that a card takes among other output: 18 of 24."""
    return max(min(terminal_rows, 8), terminal_rows * 3 // 4)


class Frame(NamedTuple):
    """One picture of a viewer.

    `interval` is the seconds after which it should be drawn again, if anything in it moves.
    """

    lines: list[Line]
    theme: Theme
    interval: float | None = None

    @property
    def caret(self) -> tuple[int, int] | None:
        """Where typing goes, as (x, y), for the terminal's cursor and so for an input method's window."""
        place = caret_at(self.lines)
        return place and (place[1], place[0])

    def without_caret(self) -> Frame:
        """For a terminal whose own cursor is put there. Some reverse that cell, which would undo ours."""
        if (caret := self.caret) is None:
            return self
        lines, row = list(self.lines), caret[1]
        lines[row] = Line(span._replace(style=span.style.removesuffix("caret")) for span in lines[row].spans)
        return self._replace(lines=lines)

    def ansi(self, caret_mark: str = "") -> list[str]:
        """The lines with escape codes, and with `caret_mark` just before the caret."""
        encoded = to_ansi(self.lines, self.theme)
        if caret_mark and (caret := self.caret):
            spans = self.lines[caret[1]].spans
            at = next(index for index, span in enumerate(spans) if "caret" in span.style.split())
            encoded[caret[1]] = caret_mark.join(to_ansi([Line(spans[:at]), Line(spans[at:])], self.theme))
        return encoded

    def spans(self) -> list[list[dict[str, Any]]]:
        """The lines as plain data: each span's `text`, with `fg`, `bg`, `bold` and the like where set."""
        looks: dict[str, dict[str, Any]] = {}
        for style in {span.style for line in self.lines for span in line.spans}:
            look = self.theme.look(style)._asdict()
            looks[style] = {_LOOK_NAMES.get(name, name): value for name, value in look.items() if value}
        return [[{"text": span.text, **looks[span.style]} for span in line.spans] for line in self.lines]
