"""A grid of cells to draw on: characters, text, and lines of braille dots."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import pairwise

from cuecard.render.terminal.cells import clusters
from cuecard.render.terminal.lines import Line
from cuecard.render.terminal.marks import from_cells

EMPTY = (" ", "")
GUIDE = "guide"
"""The last style token of dots that give way to others, and do not merge with them."""
_BRAILLE = 0x2800
_DOT_BITS = ((0x01, 0x08), (0x02, 0x10), (0x04, 0x20), (0x40, 0x80))


class Canvas:
    """A grid of cells to draw on.

    Each cell is a character and a style. Dots are counted from the top left, 2 by 4 to a cell.
    """

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self.cells = [[EMPTY] * width for _ in range(height)]
        self._written: set[tuple[int, int]] = set()

    def put(self, x: int, y: int, char: str, style: str = "") -> None:
        if 0 <= x < self.width and 0 <= y < self.height and (x, y) not in self._written:
            self.cells[y][x] = (char, style)

    def is_free(self, x: int, y: int, width: int, under: str = " ") -> bool:
        """Whether those cells exist, and hold no text and only characters that may lie `under` text."""
        if not (0 <= y < self.height and 0 <= x <= self.width - width):
            return False
        cells = range(x, x + width)
        return all(
            (at, y) not in self._written and (not under or self.cells[y][at][0] in under) for at in cells
        )

    def write(self, x: int, y: int, line: Line, under: str = " ") -> bool:
        """Write text if it has room. With an empty `under`, it may cover anything but other text."""
        if not self.is_free(x, y, line.width, under):
            return False
        for span in line.spans:
            for cluster, cells in clusters(span.text):
                for step in range(cells):
                    self.cells[y][x] = ("" if step else cluster, span.style)
                    self._written.add((x, y))
                    x += 1
        return True

    def dot(self, across: float, down: float, style: str) -> None:
        x, y = math.floor(across + 0.5), math.floor(down + 0.5)
        if 0 <= x < 2 * self.width and 0 <= y < 4 * self.height:
            char, old = self.cells[y >> 2][x >> 1]
            merges = "\u2800" <= char <= "\u28ff" and (old == style or not old.endswith(GUIDE))
            held = ord(char) if merges else _BRAILLE
            # Over a bar, a line keeps the bar's colour behind it, and takes one that shows on that.
            if char in "▅▆▇█":
                style = "on:" + old.split()[0]
            elif old.startswith("on:"):
                style = old
            self.put(x >> 1, y >> 2, chr(held | _DOT_BITS[y & 3][x & 1]), style)

    def path(self, points: Sequence[tuple[float, float]], style: str, dashed: bool = False) -> None:
        """Straight lines of dots through the points."""
        drawn = 0
        for (x0, y0), (x1, y1) in pairwise(points):
            steps = max(1, math.ceil(max(abs(x1 - x0), abs(y1 - y0))))
            for step in range(steps + 1):
                drawn += step > 0
                if not dashed or drawn % 4 < 2:
                    self.dot(x0 + (x1 - x0) * step / steps, y0 + (y1 - y0) * step / steps, style)

    def lines(self) -> list[Line]:
        lines = []
        for row in self.cells:
            used = len(row)
            while used and row[used - 1] == EMPTY:
                used -= 1
            lines.append(from_cells(row[:used]))
        return lines
