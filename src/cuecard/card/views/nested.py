"""Tree: any nested value, as lines that fold."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from itertools import islice
from typing import Any

from cuecard.card.view import Place
from cuecard.card.views.details import Detail, Pane, written, zoom
from cuecard.card.views.outline import Item, Matches, child
from cuecard.card.views.paged import FilteredView, Hints, Kept, Key, Row, Window, counted, shortened
from cuecard.card.views.query import cell_text, parse
from cuecard.language.limits import NESTING
from cuecard.nodes import Node, Props
from cuecard.nodes.text import Span, plain

_LINES_AT_FIRST = 40
_LONGEST_VALUE = 500
_LONGEST_STATIC_VALUE = 20_000
_LONGEST_GLIMPSE = 80
# How far past the cursor a filter looks.
_REACH = 1000


def glimpse(value: Any, levels: int = 1) -> str:
    """The start of a value on one line, at a cost that does not grow with it."""
    if not isinstance(value, list | dict):
        return "null" if value is None else shortened(cell_text(value), _LONGEST_GLIMPSE)
    if not levels or not value:
        return ("{…}" if value else "{}") if isinstance(value, dict) else "[…]" if value else "[]"
    if isinstance(value, dict):
        parts = [f"{name}: {glimpse(item, levels - 1)}" for name, item in islice(value.items(), 12)]
    else:
        parts = [glimpse(item, levels - 1) for item in value[:12]]
    return shortened(", ".join(parts) + (", …" if len(value) > 12 else ""), _LONGEST_GLIMPSE)


def _whole(item: Item) -> str:
    return plain(item.label) if isinstance(item.label, list) else written(item.value)


def _has_more(item: Item) -> bool:
    """Whether a line has more to it than it shows."""
    return item.folds or (isinstance(item.value, str) and len(item.value) > _LONGEST_GLIMPSE)


class NestedView(FilteredView):
    """A tree whose branches fold.

    Shows `value`, or `nodes` that carry their own labels. Memory has the folds that were changed.
    """

    subjects = ("value", "nodes")

    def __init__(self, place: Place) -> None:
        super().__init__(place)
        self.items: list[Item] = []
        self._has_more = False
        self._detail = Kept[Detail]()
        self._matches = Kept[Matches]()
        self._items = Kept[list[Item]]()
        self._levels = Kept[int]()

    def prepare(self) -> int:
        top, query = self._top, self.query
        value = top.value
        if not top.folds:
            self.items = [] if value is None or "nodes" in self.props else [top._replace(id="/", depth=0)]
        elif query:
            matches = self._matches.get(
                lambda: Matches(top, "nodes" in self.props, parse(query)), value, query
            )
            reach = (
                sys.maxsize
                if self.place.static
                else (self.place.memory.get("cursor", 0) // _REACH + 2) * _REACH
            )
            self.items = matches.first(reach)
            self._has_more = len(self.items) == reach
        else:
            folds, levels = self.place.memory.get("folds"), self._open_at_first(top)
            self.items = self._items.get(
                lambda: self._unfolded(top, levels, folds or {}), value, folds, levels
            )
        return len(self.items)

    @property
    def _top(self) -> Item:
        return Item("", -1, None, self.props.get("nodes", self.props.get("value")))

    def _open_at_first(self, top: Item) -> float:
        depth: float | None = self.props.get("depth")
        return self._levels.get(lambda: self._open_levels(top), top.value) if depth is None else depth

    def _fold(self, position: int) -> None:
        """Only the lines below this one are made anew, so a fold in a long list is quick."""
        items, item, top = self.items, self.items[position], self._top
        folds = self.place.memory["folds"] = self.place.memory.get("folds", {}) | {
            item.id: not self._is_open(position)
        }
        levels, after = self._open_at_first(top), position + 1
        end = next((at for at in range(after, len(items)) if items[at].depth <= item.depth), len(items))
        below = self._unfolded(item, levels, folds) if folds[item.id] and item.folds else []
        self._items.put(items[:after] + below + items[end:], top.value, folds, levels)

    def _children(self, parent: Item) -> Iterator[Item]:
        slots = parent.value if isinstance(parent.value, dict) else range(len(parent.value))
        labelled = "nodes" in self.props
        return filter(None, (child(parent, slot, labelled) for slot in slots))

    def _open_levels(self, top: Item) -> int:
        """As many as fit a first look. Nobody can unfold a static drawing."""
        if self.place.static:
            return NESTING
        room = _LINES_AT_FIRST
        level, levels = [top], -1
        while level and (room := room - sum(len(item.value) for item in level)) >= 0:
            level = [inner for item in level for inner in self._children(item) if inner.folds]
            levels += 1
        return max(levels, 0)

    def _unfolded(self, parent: Item, levels: float, folds: dict[str, bool]) -> list[Item]:
        items = []
        for item in self._children(parent):
            items.append(item)
            at_first = item.depth < levels if item.starts_open is None else item.starts_open
            if folds.get(item.id, at_first) and item.folds:
                items += self._unfolded(item, levels, folds)
        return items

    def _is_open(self, position: int) -> bool:
        return position + 1 < len(self.items) and self.items[position + 1].depth > self.items[position].depth

    def _row(self, position: int) -> Row:
        id, depth, label, value, _ = item = self.items[position]
        row: Row = {"id": id, "depth": depth}
        text: list[Span] = []
        if isinstance(label, list):
            text += label
        elif isinstance(label, int):
            text.append({"t": f"[{label}]", "s": "muted"})
        elif label is not None:
            name = shortened(label, _LONGEST_VALUE)
            text.append({"t": name, "s": "strong"} if item.folds else {"t": f"{name}: ", "s": "muted"})
        if item.folds:
            row["fold"] = "open" if self._is_open(position) else "closed"
            if row["fold"] == "closed" and not isinstance(label, list):
                summary = glimpse(value) if isinstance(value, dict) else counted(len(value), "item")
                text.append({"t": f"  {summary}", "s": "muted"})
        elif isinstance(value, str):
            most = _LONGEST_STATIC_VALUE if self.place.static else _LONGEST_VALUE
            text.append({"t": shortened(cell_text(value), most)})
        elif not isinstance(label, list):
            text.append({"t": glimpse(value), "s": "num" if isinstance(value, int | float) else "dim"})
        return row | {"cells": [text]}

    def page(self, window: Window) -> Props:
        rows = list(map(self._row, window.positions))
        return {
            "role": "tree",
            "terse": (self.is_zoomed and not self.place.static) or None,
            "cols": [{"head": "", "grow": 1}],
            "rows": rows,
            "cursor": self.items[window.cursor].id if rows else None,
            "focusable": window.total > 1 or any(map(_has_more, self.items[:1])) or bool(self.query),
            "escapable": bool(self.query) or self.is_zoomed or None,
            "empty": "Nothing matches the filter" if self.query else "Nothing to show",
        }

    def position_of(self, id: str, window: Window) -> int | None:
        return next((at for at in self.in_view(window) if self.items[at].id == id), None)

    @property
    def is_zoomed(self) -> bool:
        return "zoom" in self.place.memory and bool(self.items)

    def room(self) -> int:
        return 1 if self.is_zoomed and not self.place.static else super().room()

    def _pane(self, window: Window) -> Pane:
        item = self.items[window.cursor]
        detail = self._detail.get(lambda: Detail(item.id, item.id, _whole(item)), item.id, item.value)
        return Pane(self, detail, max(2, super().room() - 2))

    def below(self, window: Window) -> list[Node]:
        return [self._pane(window).draw()] if self.is_zoomed else []

    def rows(self, source: Node, key: str, start: int, count: int) -> Props | None:
        if not self.is_zoomed:
            return super().rows(source, key, start, count)
        return self._pane(self.window()).rows(start, count) if key == "lines" else None

    def bindings(self, window: Window) -> list[Key]:
        if self.is_zoomed:
            return self._pane(window).bindings()
        if not window.total:
            return self.filter_keys()
        item, memory = self.items[window.cursor], self.place.memory
        folding = Key(
            "enter space", "go there" if self.query else "fold", lambda: self.on_click("fold", "", window)
        )
        keys = [folding, *self.filter_keys(), Key("z", "whole value", lambda: zoom(memory))]
        if not (item.folds or self.query):
            keys = [Key("z enter", "whole value", lambda: zoom(memory)), *self.filter_keys()]
        return [*keys, Key("c", "copy", lambda: self.copy(cell_text(_whole(item))))]

    def hints(self, window: Window) -> Hints:
        return [["↑↓", "scroll"] if self.is_zoomed else ["←→", "out, in"]]

    def notes(self, window: Window) -> list[Span]:
        if self.query and self._has_more:
            return [{"t": f"/{shortened(self.query, 30)}: {window.total:,} lines, and more", "s": "accent"}]
        return self.filter_notes(window.total)

    def on_scroll(self, key: str, rows: int, window: Window) -> None:
        if key == "lines" and self.is_zoomed:
            self._pane(window).scroll(rows)
        else:
            super().on_scroll(key, rows, window)

    def on_key(self, key: str, window: Window) -> None:
        if self.is_zoomed:
            self._pane(window).on_key(key)
            return
        if not window.total or key not in ("left", "h", "right", "l"):
            super().on_key(key, window)
            return
        item, is_open = self.items[window.cursor], self._is_open(window.cursor)
        if key in ("left", "h") and (not is_open or self.query):
            self.move(window.at(next(self._ancestors(window.cursor), window.cursor)))
        elif key in ("right", "l") and is_open:
            self.move(window.at(window.cursor + 1))
        elif item.folds or self.query:
            self.on_click("fold", item.id, window)

    def on_click(self, type: str, value: Any, window: Window) -> None:
        if type != "fold":
            return
        if not self.query:
            self._fold(window.cursor)
            return
        memory, id = self.place.memory, self.items[window.cursor].id
        # Leaves the filter, with the way to this line unfolded.
        way = (window.cursor, *self._ancestors(window.cursor))
        memory["folds"] = memory.get("folds", {}) | {self.items[at].id: True for at in way}
        self.on_prompt(None, window)
        whole = self.window()
        position = next(at for at in range(whole.total) if self.items[at].id == id)
        self.move(whole.at(position, position - whole.size // 2))

    def _ancestors(self, position: int) -> Iterator[int]:
        depth = self.items[position].depth
        while depth > 0:
            position -= 1
            if self.items[position].depth < depth:
                depth -= 1
                yield position
