"""The pane below a page of rows, which shows one thing whole: a trace, a record, a long line or a value.

Beside the rows it is a glance, a line to a row, that starts at the error if there is one. Zoomed, it has the
card and its keys, and wraps.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate, chain
from typing import Any

from cuecard.card.views.lines import TROUBLE, Sideways, line_rows
from cuecard.card.views.paged import Key, PagedView, Window, shortened
from cuecard.card.views.query import cell_text
from cuecard.language.values import Opaque, to_json
from cuecard.lines import Lines, plain
from cuecard.nodes import Node, Props, node
from cuecard.patterns import pattern

# A wrapped line is cut into pieces of a few rows each, so that a page holds whole ones.
_PIECE = pattern(r".{1,300}\Z|.{150,300} |.{300}", re.DOTALL)
_LONGEST_PIECE = 300
_LONGEST_PARAGRAPH = 2000
_CHAINED = ("During handling of the above exception", "The above exception was the direct cause")


class Detail:
    """A value as lines. `key` tells it from the others that the same pane shows."""

    def __init__(self, key: str, title: str, value: Any) -> None:
        self.key, self.title = key, shortened(title, 100)
        items = value if isinstance(value, list) else [value]
        self.blocks = [item for item in items if isinstance(item, Opaque | Node)]
        self.lines = [] if self.blocks else list(Lines.of(written(value)))
        self.is_prose = isinstance(value, str) and len(self.lines) == 1 and "\x1b" not in value

    @cached_property
    def error(self) -> int | None:
        """The line that says what went wrong. Of Python's chained exceptions, the last is the one raised."""
        found, is_open = None, True
        for at, line in enumerate(map(plain, self.lines)):
            if line.startswith(_CHAINED):
                is_open = True
                continue
            trouble = TROUBLE.search(line, 0, 200) if is_open else None
            # Source that is quoted in a trace may name an error too. It is indented, and an error is not.
            if trouble and trouble.lastgroup == "error" and (found is None or not line[0].isspace()):
                found, is_open = at, line[0].isspace()
        return found

    @cached_property
    def _cut(self) -> list[list[str]]:
        return [_PIECE.findall(plain(line)) or [""] if _is_long(line) else [line] for line in self.lines]

    @cached_property
    def pieces(self) -> list[str]:
        return list(chain.from_iterable(self._cut))

    @cached_property
    def first_pieces(self) -> list[int]:
        """Where each line starts among the pieces."""
        return list(accumulate(map(len, self._cut), initial=0))


class Pane:
    """A view's pane as it stands now, with `room` for that many lines. Memory has `zoom` and its `line`."""

    def __init__(self, view: PagedView, detail: Detail, room: int) -> None:
        self._view, self._memory, self.detail, self.room = view, view.place.memory, detail, room
        self.is_zoomed = "zoom" in self._memory
        # How the pane wraps is no matter of the rows above it.
        self._sideways = Sideways(self._memory.get("zoom_lines", {}), self.is_zoomed)
        self._wraps = self._sideways.wraps or view.place.static
        self._lines = detail.pieces if self._wraps and not view.place.static else detail.lines

    @property
    def _window(self) -> Window:
        key, line, piece = self._memory.get("line") or (None, 0, 0)
        if key != self.detail.key:
            line, piece = max(0, (self.detail.error or 0) - min(4, self.room // 2)), 0
        line = min(line, len(self.detail.lines))
        top = line if self._lines is self.detail.lines else self.detail.first_pieces[line] + piece
        return Window(0, 0, self.room, len(self._lines)).scrolled(top)

    def draw(self) -> Node:
        detail = self.detail
        if detail.blocks:
            # Keyed by record, so that each block has a view state of its own.
            body = node("col", detail.blocks, key=detail.key)
        elif detail.is_prose and not self.is_zoomed:
            text = (
                detail.lines[0] if self._view.place.static else shortened(detail.lines[0], _LONGEST_PARAGRAPH)
            )
            body = node("text", key="prose", text=text, lines=self.room)
        else:
            own = {"role": "detail", "label": detail.title, "wrap": self._wraps, "empty": "Nothing more"}
            return node(
                "col", [node("listing", key="lines", **own, **self._page(self._window))], key="detail"
            )
        return node("col", [node("rule", key="title", label=detail.title), body], key="detail")

    def _page(self, window: Window) -> Props:
        rows = line_rows(self._lines, window.positions, self._sideways.shift)
        return {"rows": rows, "offset": window.top, "total": window.total}

    def rows(self, start: int, count: int) -> Props:
        """For a viewer with a scroll bar."""
        window = Window(0, 0, count, len(self._lines)).scrolled(start)
        share = min(1.0, self.room / self._view.place.page)
        return self._page(window) | {"shown": len(window.positions), "share": share}

    def scroll(self, rows: int) -> None:
        line = top = self._window.scrolled(rows).top
        if self._lines is not self.detail.lines:
            line = bisect_right(self.detail.first_pieces, top) - 1
        piece = 0 if self._lines is self.detail.lines else top - self.detail.first_pieces[line]
        self._memory["line"] = [self.detail.key, line, piece]

    def on_key(self, key: str) -> None:
        """While zoomed, the keys that move."""
        # Wrapped lines above may be taller than these, so half a page up never passes one.
        up = max(1, self.room // 2) if self._wraps else self.room
        steps = {"down": 1, "j": 1, "up": -1, "k": -1, "pagedown": self.room, "pageup": -up}
        steps |= dict.fromkeys(("end", "G"), len(self._lines)) | dict.fromkeys(
            ("home", "g"), -len(self._lines)
        )
        if key in steps:
            self.scroll(steps[key])

    def bindings(self) -> list[Key]:
        """While zoomed, the way back first."""
        keys = [Key("z enter escape", "back", lambda: unzoom(self._memory))]
        if self.detail.blocks:
            return keys
        in_view = (self._lines[at] for at in self._window.positions)
        sideways = [self._sideways.toggle(), *self._sideways.scrolling("<", ">", in_view)]
        return [
            *keys,
            Key("c", "copy", lambda: self._view.copy(plain("\n".join(self.detail.lines)))),
            *sideways,
        ]


def zoom(memory: dict[str, Any], **how: Any) -> None:
    memory.update(zoom=0, zoom_lines=how)


def unzoom(memory: dict[str, Any]) -> None:
    memory.pop("zoom", None)
    memory.pop("zoom_lines", None)


def written(value: Any) -> str:
    """All of a value, over as many lines as it takes."""
    if isinstance(value, list | dict):
        return _indented(value, "\n")
    return value if isinstance(value, str) else cell_text(value)


def _indented(value: Any, line: str) -> str:
    """As JSON in which numbers keep their spelling."""
    if not (value and isinstance(value, list | dict)):
        return to_json(value)
    inner = line + "  "
    if isinstance(value, list):
        return "[" + ",".join(inner + _indented(item, inner) for item in value) + line + "]"
    fields = (f"{inner}{to_json(name)}: {_indented(item, inner)}" for name, item in value.items())
    return "{" + ",".join(fields) + line + "}"


def whole_record(record: dict[str, Any]) -> str:
    width = min(24, max(map(len, record), default=0))
    indent = "\n" + " " * (width + 2)
    texts = ((field, written(value).replace("\n", indent)) for field, value in record.items())
    return "\n".join(f"{field:{width}}  {text}" for field, text in texts)


def _is_long(line: str) -> bool:
    return len(line) > _LONGEST_PIECE and len(plain(line)) > _LONGEST_PIECE
