"""Log: lines that stay scrolled to the end until the reader scrolls away."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import islice

from cuecard.card.view import Place
from cuecard.card.views.lines import Sideways, line_rows
from cuecard.card.views.paged import FilteredView, Key, Window, shortened
from cuecard.card.views.query import Sheet
from cuecard.lines import Lines, coloured, plain
from cuecard.nodes import Props
from cuecard.nodes.text import Span

LONGEST_LINE = 2000

_BATCH = 20_000


class _Growing:
    """The lines of a text that is no file's. One that has grown is split from its last line on."""

    def __init__(self) -> None:
        self._text, self._done = "", 0
        self._ended: list[str] = []
        self._lines = Lines([])

    def lines(self, text: str) -> Lines:
        if text != self._text:
            if not text.startswith(self._text):
                self._done, self._ended = 0, []
            done = max(self._done, text.rfind("\n") + 1)
            self._ended += coloured(text[self._done : done]).split("\n")[:-1]
            self._lines = Lines(self._ended, coloured(text[done:].rstrip("\r")))
            self._done = done
        self._text = text
        return self._lines


class _Search:
    """The lines that fit a filter. Of a log that has grown, only the new ones are looked at."""

    def __init__(self) -> None:
        self._query, self._lines = "", Lines([])
        self._found: list[int] = []

    def found(self, lines: Lines, query: str) -> list[int]:
        if lines is not self._lines or query != self._query:
            kept = lines.kept_from(self._lines) if query == self._query else 0
            del self._found[bisect_left(self._found, kept) :]
            unseen = iter(lines[kept:] if kept else lines)
            for start in range(kept, len(lines), _BATCH):
                batch = list(islice(unseen, _BATCH))
                sheet = Sheet(len(batch), [""], [batch].__getitem__, [0])
                self._found += map(start.__add__, sheet.arranged(query, None))
            self._query, self._lines = query, lines
        return self._found


class LogView(FilteredView):
    """A program's output. Only under a filter has it a cursor, from which Enter goes to the line's place.

    Memory holds `top` only while the end is out of sight. After such a jump, `found` is the filter that was
    left and the line's number.
    """

    kind = "listing"

    def __init__(self, place: Place) -> None:
        super().__init__(place)
        self.lines = Lines([])
        self.order: Sequence[int] = ()
        self._growing, self._search = _Growing(), _Search()

    def prepare(self) -> int:
        text = self.props.get("text") or ""
        self.lines = self._growing.lines(text) if isinstance(text, str) else text
        self.order = self._search.found(self.lines, self.query) if self.query else range(len(self.lines))
        return len(self.order)

    @property
    def _dropped(self) -> int:
        """What memory counts from: lines that a long log has lost in front must not move the reader."""
        return 0 if self.query else self.lines.first

    @property
    def _sideways(self) -> Sideways:
        return Sideways(self.place.memory, wraps_at_first=False)

    def window(self) -> Window:
        total, memory = self.prepare(), self.place.memory
        top = memory["top"] - self._dropped if "top" in memory else total
        return Window(0, memory.get("cursor", total), self.room(), total).scrolled(top)

    def move(self, window: Window) -> None:
        memory = self.place.memory
        memory.pop("top", None)
        memory.pop("cursor", None)
        if window.top + window.size < window.total:
            memory["top"] = window.top + self._dropped
        if self.query and window.cursor < window.total - 1:
            memory.update(top=window.top, cursor=window.cursor)

    def page(self, window: Window) -> Props:
        sideways, first = self._sideways, self.lines.first
        shown = [self.order[at] for at in window.positions]
        rows = line_rows(self.lines, shown, sideways.shift)
        found = None if self.query else self.place.memory.get("found")
        for at, row in zip(shown, rows, strict=True):
            row["id"] = str(first + at)
            if self.query or found:
                row["new"] = first + at + 1
            if found and found[1] == first + at:
                row["selected"] = True
        return {
            "role": "log",
            "rows": rows,
            "wrap": sideways.wraps or self.place.static,
            "cursor": str(first + self.order[window.cursor]) if self.query and window.total else None,
            "focusable": bool(self.lines or self.query) and (len(self.lines) > 1 or self._is_wide),
            "escapable": bool(self.query or found) or None,
            "empty": "No line matches the filter" if self.query else "No output yet",
        }

    @property
    def _is_wide(self) -> bool:
        return bool(self.query) or len(self.lines[0]) > 60

    def position_of(self, id: str, window: Window) -> int | None:
        if not (self.query and id.isdecimal() and len(id) < 16):
            return None
        return min(bisect_left(self.order, int(id) - self.lines.first), window.total - 1)

    def notes(self, window: Window) -> list[Span]:
        if self.query or not (found := self.place.memory.get("found")):
            return self.filter_notes(window.total, len(self.lines))
        matches = self._search.found(self.lines, found[0])
        place = bisect_right(matches, found[1] - self.lines.first)
        return [{"t": f"/{shortened(found[0], 30)}: match {place:,} of {len(matches):,}", "s": "accent"}]

    def bindings(self, window: Window) -> list[Key]:
        memory, keys = self.place.memory, []
        if self.query and window.total:
            line = self.order[window.cursor]
            keys.append(Key("enter", "go there", lambda: self._go_to(line, self.query)))
            keys.append(Key("c", "copy line", lambda: self.copy(plain(self.lines[line]))))
        elif not self.query and "found" in memory:
            keys.append(Key("n", "next match", lambda: self._to_match(1)))
            keys.append(Key("N", "previous match", lambda: self._to_match(-1)))
            keys.append(Key("esc escape", "end search", lambda: memory.pop("found")))
        if "top" in memory:
            keys.append(Key("end G", "follow", lambda: self.move(window.at(window.total))))
        in_view = (self.lines[self.order[at]] for at in window.positions)
        sideways = [self._sideways.toggle(), *self._sideways.scrolling("← left h", "→ right l", in_view)]
        return keys + self.filter_keys() + sideways

    def on_prompt(self, text: str | None, window: Window) -> None:
        """Giving up a filter stays at the match that the reader had gone to."""
        if text is None and self.query and "cursor" in self.place.memory and window.total:
            self._go_to(self.order[window.cursor], self.query)
        else:
            self.place.memory.pop("found", None)
            super().on_prompt(text, window)

    def _go_to(self, line: int, query: str) -> None:
        self.place.memory.update(filter="", found=[query, self.lines.first + line])
        whole = self.window()
        self.move(whole.at(line, line - whole.size // 2))
        # Also near the end, where new lines would carry it out of sight.
        self.place.memory.setdefault("top", self.window().top + self._dropped)

    def _to_match(self, step: int) -> None:
        query, line = self.place.memory["found"]
        if matches := self._search.found(self.lines, query):
            line -= self.lines.first
            place = bisect_right(matches, line) if step > 0 else bisect_left(matches, line) - 1
            self._go_to(matches[place % len(matches)], query)

    def on_key(self, key: str, window: Window) -> None:
        if self._sideways.wraps and key == "pageup":
            # Wrapped lines above may be taller than these, so half a page never passes one.
            self.move(window.scrolled(-max(1, window.size // 2)))
        elif self.query:
            super().on_key(key, window)
        else:
            # With its cursor at the edge that the key leads away from, a window scrolls at once.
            edge = window.top if key in ("up", "k", "pageup") else window.top + window.size - 1
            super().on_key(key, window.at(edge))
