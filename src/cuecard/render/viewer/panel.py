"""The part of the frame that shows what a press sends. Its divider is a line that no card can draw."""

from __future__ import annotations

from collections.abc import Sequence

from cuecard.nodes import Effect
from cuecard.render.input.hints import Hint
from cuecard.render.input.messages import heading, paragraphs, verb
from cuecard.render.terminal import BLANK, Line, crop, join, pad, styled, wrap
from cuecard.render.viewer.body import Window
from cuecard.render.viewer.border import Border, key_hit

_MOST_ROWS = 12
_KEY_CELLS, _COLUMN_CELLS = 9, 36
_WIDEST_CHARACTER = 8  # In code points. More than this for each cell cannot fit, and is not wrapped.


def preview_rows(card_rows: int | None) -> int:
    """The most lines of a message that show while its button has focus."""
    return _MOST_ROWS if card_rows is None else max(0, min(card_rows // 2 - 1, card_rows - 6))


def fitted(effects: Sequence[Effect], width: int, rows: int) -> tuple[list[Line], bool]:
    """The first `rows` lines of a message, and whether they are all of it."""
    lines: list[Line] = []
    most = (rows + 1) * width * _WIDEST_CHARACTER
    for paragraph in paragraphs(effects):
        lines += wrap(paragraph["t"][:most], width, paragraph["s"])
        if len(lines) > rows or len(paragraph["t"]) > most:
            return lines[:rows], False
    return lines, True


def one_line(effects: Sequence[Effect], room: int) -> tuple[Line, bool]:
    """A message for the bottom edge, where it moves nothing under the pointer, and whether it is whole."""
    found = paragraphs(effects)
    most = max(0, room) * _WIDEST_CHARACTER
    parts = [styled(part["t"][:most].replace("\n", " ↵ "), part["s"]) for part in found]
    line = styled(f"{heading(effects, False)} ", "accent") + join(parts, styled(" · ", "muted"))
    return line, line.width <= room and all(len(part["t"]) <= most for part in found)


def preview(effects: Sequence[Effect], border: Border, rows: int) -> tuple[list[Line], bool]:
    lines, whole = fitted(effects, border.inner, rows)
    tag = BLANK if whole else styled("enter shows it all", "warning")
    return [
        border.divider(styled(heading(effects, False), "accent strong"), tag),
        *border.sides(lines),
    ], whole


def keys(hints: Sequence[Hint], border: Border, rows: int | None, window: Window) -> list[Line]:
    """All the keys, in as many columns as fit."""
    widest = max(len(key) for key, _ in hints)
    cells = [
        styled(key.rjust(min(widest, _KEY_CELLS)), "key", key_hit(key)) + styled(f" {does}", "", key_hit(key))
        for key, does in hints
    ]
    columns = max(1, border.inner // (min(_COLUMN_CELLS, max(cell.width for cell in cells)) + 1))
    width, height = border.inner // columns, -(-len(cells) // columns)
    lines = [join([pad(crop(cell, width), width) for cell in cells[y::height]], BLANK) for y in range(height)]
    window.resize(height if rows is None else max(1, min(height, rows - 1)), height)
    shown = lines[window.start : window.start + window.shown]
    return [border.divider(styled("Keys", "accent strong")), *border.sides(shown, window.start, height)]


class QuestionPanel:
    """A whole message that waits for a yes, and scrolls if it must."""

    def __init__(self, effects: Sequence[Effect]) -> None:
        self.effects = effects
        self.window = Window()
        self._lines: list[Line] = []
        self._width = 0

    def draw(self, border: Border, rows: int | None) -> list[Line]:
        if border.inner != self._width:
            self._width = border.inner
            found = paragraphs(self.effects)
            self._lines = [line for part in found for line in wrap(part["t"], self._width, part["s"])]
        window, total = self.window, len(self._lines)
        answers = [self._answers()] if rows is None or rows > 3 else []
        window.resize(total if rows is None else max(1, min(total, rows - 1 - len(answers))), total)
        stop = window.start + window.shown
        place = styled(f"lines {window.start + 1}–{stop} of {total:,}", "warning") if window.hidden else BLANK
        return [
            border.divider(styled(heading(self.effects, True), "accent strong"), place),
            *border.sides(self._lines[window.start : stop], window.start, total),
            *border.sides(answers),
        ]

    def _answers(self) -> Line:
        yes = styled(f"[ {verb(self.effects).capitalize()} ]", "on:accent strong", key_hit("enter"))
        return yes + styled("  ") + styled("[ Cancel ]", "", key_hit("escape"))
