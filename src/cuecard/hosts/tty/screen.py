"""Where a session draws, and the usual way: lines of text below the prompt, or on the whole screen."""

from __future__ import annotations

import os
from collections import deque
from typing import Protocol

from cuecard.hosts.tty.console import Console
from cuecard.nodes import Effect
from cuecard.render.input import Input, Mouse, Report
from cuecard.render.input.base import BaseViewer
from cuecard.render.terminal import Theme
from cuecard.render.viewer import Viewer, card_rows

PASTE_ON, PASTE_OFF = "\x1b[?2004h", "\x1b[?2004l"
ASK_ATTRIBUTES = "\x1b[c"
HIDE_CURSOR, SHOW_CURSOR = "\x1b[?25l", "\x1b[?25h"
_MOUSE_ON, _MOUSE_OFF = "\x1b[?1000h\x1b[?1003h\x1b[?1006h", "\x1b[?1006l\x1b[?1003l\x1b[?1000l"
_OTHER_SCREEN, _OWN_SCREEN = "\x1b[?1049h\x1b[H", "\x1b[?1049l"
# A frame shows at once, and a line that the terminal measures wider than we do is cut, not wrapped.
_BEGIN, _END = "\x1b[?2026h\x1b[?7l" + HIDE_CURSOR, "\x1b[?7h\x1b[?2026l"
_ERASE_LINE, _ERASE_BELOW = "\x1b[K", "\x1b[J"
# Left to itself, xterm sends alt+g as ç. Other terminals could take these for cursor moves.
_ALT_AS_ESCAPE, _ALT_AS_FOUND = "\x1b[?1036s\x1b[?1036h", "\x1b[?1036r"
_ASK_CURSOR, _ASK_BACKGROUND, _ASK_VERSION = "\x1b[6n", "\x1b]11;?\x1b\\", "\x1b[>0q"
_FIRST_ANSWER_SECONDS, _LATER_ANSWER_SECONDS = 0.5, 2.0
# The terminals that draw pictures, each with its first version that can. kitty needs its placeholders.
_GRAPHICS: dict[str, tuple[tuple[int, ...], str]] = {
    "kitty": ((0, 28), "kitty"),
    "ghostty": ((), "kitty"),
    "iTerm2": ((), "iterm2"),
    "WezTerm": ((), "iterm2"),
}
_MOST_KEPT_ROWS = 200


class Screen(Protocol):
    """Whatever a session draws on and takes its input through."""

    @property
    def failed(self) -> bool:
        """Whether the card cannot be drawn this way after all."""

    @property
    def visible(self) -> bool: ...

    @property
    def viewer(self) -> BaseViewer: ...

    def open(self, full: bool) -> None: ...

    def paint(self, now: float) -> float | None:
        """Draw what has changed. Gives the seconds after which it should be called again, if any."""

    def take(self, item: Input) -> list[Effect]: ...

    def resized(self) -> None: ...

    def close(self, keep: bool) -> None:
        """Leave the terminal as it was found, with the card in its scrollback if `keep`."""


class LineScreen:
    """A screen of text lines, below the prompt or over the whole terminal."""

    def __init__(self, console: Console, viewer: Viewer) -> None:
        self.viewer = viewer
        self.failed, self.visible = False, True
        self._console = console
        self._full = False
        self._size = console.size
        self._drawn: list[str] = []
        self._cursor = (0, 0)  # Within the card. Every move is relative, since the screen may scroll.
        self._top: int | None = None  # The card's row on the screen, which mouse reports need.
        self._asked: deque[int | None] = deque()  # For each unanswered query, the cursor's row if it is one.
        self._greeted = self._answers = self._is_xterm = False
        self._background: str | None = None
        self._graphics: str | None = None
        self._modes_off = ""

    def open(self, full: bool) -> None:
        self._full, self._size, self._drawn, self._cursor = full, self._console.size, [], (0, 0)
        self._top = 0 if full else None
        if not self._greeted:
            self._greeted = True
            self._retheme()
            # Variables would not do: they are lost over ssh, and inherited by any terminal started here.
            self._console.write(_ASK_BACKGROUND + _ASK_VERSION)
            self._catch_up()
        # A row of spaces wraps only if the cursor was in the middle of a line, which is then kept.
        start = _OTHER_SCREEN if full else " " * self._size[0] + "\r"
        self._modes_off = _ALT_AS_FOUND * self._is_xterm + _MOUSE_OFF + PASTE_OFF + SHOW_CURSOR
        self._console.write(start + PASTE_ON + _MOUSE_ON + _ALT_AS_ESCAPE * self._is_xterm)

    def paint(self, now: float) -> float | None:
        columns, rows = self._size
        frame = self.viewer.draw(columns, rows if self._full else card_rows(rows), fill=self._full, now=now)
        lines, caret = frame.without_caret().ansi(), frame.caret
        if lines != self._drawn or (caret or (0, 0)) != self._cursor:
            grown = len(lines) > len(self._drawn) and not self._full
            # Without a caret the cursor rests at the top, where a resize cannot move it within the card.
            codes = self._changes(lines) + self._move(*caret or (0, 0))
            if grown:
                self._asked.append(self._cursor[1])
            self._console.write(_BEGIN + codes + _ASK_CURSOR * grown + SHOW_CURSOR * bool(caret) + _END)
        return frame.interval

    def take(self, item: Input) -> list[Effect]:
        if isinstance(item, Report):
            self._hear(item)
        elif not isinstance(item, Mouse):
            return self.viewer.take(item)
        elif self._top is not None:
            return self.viewer.mouse(item.action, item.x, item.y - self._top)
        return []

    def resized(self) -> None:
        (before, _), self._size = self._size, self._console.size
        x, y = self._cursor
        if not self._is_xterm:
            # All but xterm wrap each of our lines anew when they narrow.
            self._cursor = (0, y * -(-before // self._size[0]) + x // self._size[0])
        self._erase()

    def close(self, keep: bool) -> None:
        try:
            if self._full:
                self._console.write(_OWN_SCREEN)
                self._drawn, self._cursor = [], (0, 0)
            if keep:
                lines = self.viewer.draw(self._size[0], _MOST_KEPT_ROWS, repage=False).ansi()
                self._console.write(_BEGIN + self._changes(lines) + self._move(0, len(lines)) + _END)
            elif not self._full:
                self._erase()
        finally:
            self._console.write(self._modes_off)
        # What is on its way would be typed into the shell. After a signal, the shell may be reading already.
        if self._answers and not self._console.ended_by:
            self._catch_up()

    def _erase(self) -> None:
        self._console.write(("\x1b[H" if self._full else self._move(0, 0)) + _ERASE_BELOW)
        self._drawn, self._cursor = [], (0, 0)

    def _changes(self, lines: list[str]) -> str:
        drawn, self._drawn = self._drawn, lines
        codes = [
            self._move(0, y) + _ERASE_LINE + line
            for y, line in enumerate(lines)
            if y >= len(drawn) or line != drawn[y]
        ]
        if len(lines) < len(drawn):
            codes.append(self._move(0, len(lines)) + _ERASE_BELOW)
        return "".join(codes)

    def _move(self, x: int, y: int) -> str:
        down, self._cursor = y - self._cursor[1], (x, y)
        # A line feed, unlike the sequence for down, scrolls the screen when it must.
        return "\r" + (f"\x1b[{-down}A" if down < 0 else "\n" * down) + (f"\x1b[{x}C" if x else "")

    def _catch_up(self) -> None:
        """Read all that the terminal has sent so far, by a question that every terminal answers."""

        def answered(item: Input) -> bool:
            if isinstance(item, Report):
                self._hear(item)
            return not self._asked

        self._asked.append(None)
        self._console.write(ASK_ATTRIBUTES)
        self._console.read_until(answered, _LATER_ANSWER_SECONDS if self._answers else _FIRST_ANSWER_SECONDS)

    def _hear(self, report: Report) -> None:
        self._answers = True
        if report.kind == "background":
            red, green, blue = report.values
            self._background = "light" if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 128 else "dark"
            self._retheme()
        elif report.kind == "version":
            since, graphics = _GRAPHICS.get(report.name, ((), None))
            self._graphics = graphics if report.values >= since else None
            self._is_xterm = report.name == "XTerm"
            self._retheme()
        else:
            # Answers come in order, so a question of the other kind before this one will get none.
            while self._asked and (self._asked[0] is None) != (report.kind == "attributes"):
                self._asked.popleft()
            if self._asked and (row := self._asked.popleft()) is not None:
                self._top = 0 if self._full else report.values[0] - row

    def _retheme(self) -> None:
        self.viewer.theme = Theme.from_environment(os.environ, self._background, self._graphics)
