"""What Diff, Code and Markdown share: lines of uneven height, a range of them, a search and a picker.

Positions count the lines of the text alone. Comments and notes hang from a line, and a long line wraps, so
a page is fitted: as many positions as there is room for, with the cursor's among them.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import islice
from typing import Any, NamedTuple
from unicodedata import east_asian_width

from cuecard.card.view import Place
from cuecard.card.views.jumps import Entry, JumpsView
from cuecard.card.views.paged import Key, PagedView, Row, Window, shortened
from cuecard.nodes import Event, Node, Props
from cuecard.nodes.text import Span

SEARCH = "search"
"""What the prompt is about while it takes a search."""

_WRAPPED_EXACTLY = 1000
_MOST_MARKED = 50


class Search(NamedTuple):
    """Plain text to find. Case counts only if it has a capital."""

    query: str

    def count_in(self, text: str) -> int:
        return (text.lower() if self.query.islower() else text).count(self.query)

    def ranges_in(self, text: str) -> list[list[int]]:
        found = re.finditer(re.escape(self.query), text, re.IGNORECASE * self.query.islower())
        return [[*match.span()] for match in islice(found, _MOST_MARKED)]


class ListingView(PagedView):
    """The view of many lines of uneven height, with a cursor, a range and a search.

    `width` is in cells, once a terminal has told it.
    """

    kind = "listing"

    def __init__(self, place: Place) -> None:
        super().__init__(place)
        self.width = 0
        self._picker = JumpsView(place, self._entries)

    # What a view defines

    def line(self, position: int, window: Window) -> Row:
        """A new row, without its id."""
        raise NotImplementedError

    def around(self, position: int) -> tuple[list[Row], list[Row]]:
        """The rows that hang above a line, and below it."""
        return [], []

    def reach(self, position: int, window: Window) -> range:
        """The positions that a range which starts here may cover."""
        return range(window.total)

    def pinned(self, position: int, window: Window) -> list[Row]:
        """The rows to stand above a page that starts here."""
        return []

    def beside(self, position: int) -> int | None:
        """The earlier position that shares this one's line of the screen."""
        return None

    def height(self, row: Row) -> int:
        """How many lines of the screen a row takes."""
        if row["type"] != "comment":
            return self.wrapped(row["text"], 8)
        quoted = row["quote"].count("\n") + 1 if "quote" in row else 0
        return self.wrapped(row["text"], 12) + quoted + ("detail" in row)

    def count_matches(self, search: Search) -> int:
        raise NotImplementedError

    def go_to_match(self, search: Search, step: int, window: Window) -> None:
        """To the next line that matches, or with -1 the one before. With 0 the cursor's own will do."""
        raise NotImplementedError

    def entries(self, about: str) -> list[Entry]:
        """What the picker of this name lists."""
        raise NotImplementedError

    # Fitting

    def wrapped(self, text: str, margin: int, least: int = 10) -> int:
        """How many lines of the screen a text takes."""
        room = max(least, self.width - margin) if self.width else 10**9
        return sum(_lines_taken(line, room) for line in text.replace("\t", "    ").split("\n"))

    def anchor_of(self, window: Window) -> Window:
        """The window that was last moved to, which may lie out of bounds."""
        memory = self.place.memory
        return window._replace(top=memory.get("top", 0), cursor=memory.get("cursor", 0))

    def window(self) -> Window:
        total = self.prepare()
        return self.fitted(self.anchor_of(Window(0, 0, 0, total)))

    def fitted(self, window: Window) -> Window:
        """With the `top` and `size` that fill the room, scrolled no further than it takes."""
        total, room = window.total, self.room()
        cursor = max(0, min(window.cursor, total - 1))
        if self.place.static or not total:
            return Window(0, cursor, max(total, 1), total)
        window = window._replace(cursor=cursor)

        def height_at(position: int) -> int:
            above, below = self.around(position)
            return sum(map(self.height, (*above, self.line(position, window), *below)))

        def grown(start: int, used: int, lowest: int) -> tuple[int, int]:
            while start > lowest:
                height = height_at(start - 1)
                if used + height + len(self.pinned(start - 1, window)) > room:
                    break
                start, used = start - 1, used + height
            return start, used

        start, used = grown(cursor, height_at(cursor), max(0, window.top))
        stop, pinned = cursor + 1, len(self.pinned(start, window))
        while stop < total:
            height, beside = height_at(stop), self.beside(stop)
            if beside is not None and beside >= start:
                height -= min(self.height(self.line(at, window)) for at in (beside, stop))
            if used + pinned + height > room:
                break
            stop, used = stop + 1, used + height
        if stop == total:
            start, _ = grown(start, used, 0)
        return Window(start, cursor, stop - start, total)

    def show(self, position: int, window: Window) -> None:
        """Put the cursor there. A line that is off the page comes in a little below its top."""
        top = window.top if position in window.positions else position - min(3, window.size // 4)
        self.move(window._replace(top=top, cursor=position))

    def _turn_page(self, step: int, window: Window) -> None:
        """To the first line that is out of sight."""
        if step > 0:
            cursor = min(window.top + window.size, window.total - 1)
            self.move(window._replace(top=cursor, cursor=cursor))
        else:
            self.move(window._replace(top=0, cursor=max(0, window.top - 1)))

    def on_scroll(self, key: str, rows: int, window: Window) -> None:
        if window.size <= abs(rows) <= self.room() and window.size > 3:
            return self._turn_page(rows, window)
        top = max(0, min(window.top + rows, window.total - 1))
        moved = self.fitted(window._replace(top=top, cursor=top))
        cursor = window.cursor + rows if moved.top == window.top else window.cursor
        return self.move(moved._replace(cursor=max(moved.top, min(cursor, moved.top + moved.size - 1))))

    # Drawing

    def selection(self, window: Window) -> range:
        start = self.place.memory.get("range")
        if start is None or start >= window.total:
            return range(0)
        reach = self.reach(start, window)
        end = max(reach.start, min(window.cursor, reach.stop - 1))
        return range(min(start, end), max(start, end) + 1)

    def page(self, window: Window) -> Props:
        selection, search, static = self.selection(window), self.search, self.place.static
        rows = [row | {"pinned": True} for row in self.pinned(window.top, window)] if window.total else []
        for position in window.positions:
            row: Row = self.line(position, window) | {"id": str(position), "at": position}
            if position in selection:
                row["selected"] = True
            if search and (found := search.ranges_in(row["text"])):
                row["words"] = found
            above, below = self.around(position)
            rows += [*above, row, *below]
        is_long = window.total > window.size
        return {
            "rows": rows if window.total else self.around(0)[0],
            "shown": len(window.positions),
            "cursor": str(window.cursor) if window.total else None,
            "height": self.room() if is_long and not static else None,
            "fits": not static or None,
            "focusable": is_long or bool(search),
            "escapable": bool(selection or search) or None,
        }

    def draw(self, source: Node) -> Node:
        self.props = source.props
        return self._picker.draw(source) if self._is_picking() else super().draw(source)

    def rows(self, source: Node, key: str, start: int, count: int) -> Props | None:
        self.props = source.props
        draw = self._picker.rows if self._is_picking() else super().rows
        return draw(source, key, start, count)

    def position_of(self, id: str, window: Window) -> int | None:
        position = id.partition(".")[0]
        is_valid = position.isdecimal() and len(position) < 12 and int(position) < window.total
        return int(position) if is_valid else None

    def search_notes(self) -> list[Span]:
        if self.search is None:
            return []
        count = self.count_matches(self.search)
        found = f"{count:,} match{'es' * (count != 1)}" if count else "no match"
        query = shortened(self.place.memory["search"], 24)
        return [{"t": f"/{query}: {found}", "s": "accent" if count else "warning"}]

    # Searching

    @property
    def search(self) -> Search | None:
        query = "" if self.place.static else self.place.memory.get("search", "")
        return Search(query) if query else None

    def prompt(self) -> Props:
        return {"aria": "Search", "text": self.place.memory.get("search", ""), "placeholder": "Search"}

    def on_prompt(self, text: str | None, window: Window) -> None:
        self.place.memory["search"] = text or ""

    def _prompted(self, type: str, value: Any, window: Window) -> None:
        is_search = self.place.memory.get("prompt") == SEARCH
        super()._prompted(type, value, window)
        if is_search and type == "send" and self.search and window.total:
            self.go_to_match(self.search, 0, window)

    def _start_search(self) -> None:
        self.place.memory.pop("search", None)
        self.open_prompt(SEARCH)

    # Keys

    def leading_keys(self, window: Window) -> list[Key]:
        """Those of a search that is on, which come before all others."""
        search = self.search
        if search is None or not window.total:
            return []
        return [
            Key("enter", "next match", lambda: self.go_to_match(search, 1, window)),
            Key("p", "previous match", lambda: self.go_to_match(search, -1, window)),
        ]

    def search_key(self) -> Key:
        return Key("/", "search", self._start_search)

    def picker_key(self, key: str, about: str) -> Key:
        return Key(key, about, lambda: self._picker.open(about))

    def on_key(self, key: str, window: Window) -> None:
        memory = self.place.memory
        if key in ("pagedown", "pageup"):
            self._turn_page(1 if key == "pagedown" else -1, window)
        elif key != "escape":
            super().on_key(key, window)
        elif memory.pop("range", None) is None:
            memory.pop("search", None)

    def handle(self, source: Node, key: str, event: Event) -> None:
        self.props, (_, type, value) = source.props, event
        if type == "width":
            self.width = value if isinstance(value, int) and 0 < value < 10_000 else 0
        elif self._is_picking():
            self._picker.handle(source, key, event)
        elif type == "range" and value is None:
            self.place.memory.pop("range", None)
        elif type == "range" and isinstance(value, list) and len(value) == 2:
            window = self.window()
            first, last = (self.position_of(str(id), window) for id in value)
            if first is not None and last is not None:
                self._close_prompt()
                self.move(window.at(last))
                self.place.memory["range"] = first
        else:
            if type == "select" and self.selection(window := self.window()):
                at = self.position_of(str(value), window)
                if at is not None and at not in self.reach(self.place.memory["range"], window):
                    del self.place.memory["range"]
            super().handle(source, key, event)

    def _is_picking(self) -> bool:
        return "picker" in self.place.memory and not self.place.static

    def _entries(self, about: str) -> list[Entry]:
        self.prepare()
        return self.entries(about)


def onwards(count: int, start: int, step: int) -> Iterable[int]:
    """Every position once, from the one after `start`, round the end. A `step` of 0 starts at `start`."""
    return ((start + step + (step or 1) * at) % count for at in range(count))


def width_of(line: str) -> int:
    return len(line) + (0 if line.isascii() else sum(east_asian_width(char) in "WF" for char in line))


def _lines_taken(line: str, room: int) -> int:
    if not line.isascii():
        line = "".join(char * 2 if east_asian_width(char) in "WF" else char for char in line)
    if len(line) <= room:
        return 1
    from textwrap import wrap

    return len(wrap(line, room)) or 1 if len(line) < _WRAPPED_EXACTLY else len(line) // room + 2
