"""A list to jump from, such as a diff's files: typing narrows it, and Enter goes there."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

from cuecard.card.view import Place
from cuecard.card.views.paged import Key, PagedView, Row, Window
from cuecard.nodes import Props
from cuecard.nodes.text import Span


class Entry(NamedTuple):
    """A place that can be jumped to.

    `name` is what typing finds, and `label` its last part, as shown at its `depth` in the whole tree.
    """

    name: str
    label: str
    depth: int
    details: list[list[Span]]
    go: Callable[[], object] | None
    is_current: bool = False


class JumpsView(PagedView):
    """A list of places to jump to.

    Stands in for the view that opened it, and keeps what is typed in that view's memory.

    It takes the keys itself and has no prompt, so that no letter can arrive as a verdict while focus moves.
    """

    def __init__(self, place: Place, entries: Callable[[str], list[Entry]]) -> None:
        super().__init__(place)
        self._entries = entries
        self.all: list[Entry] = []
        self.listed: list[tuple[int, Entry]] = []
        """With the number of each, which finds it too. A folder has 0."""

    def open(self, about: str) -> None:
        cursor = next((at for at, entry in enumerate(self._entries(about)) if entry.is_current), 0)
        self.place.memory["picker"] = {"about": about, "typed": "", "top": cursor - 3, "cursor": cursor}

    @property
    def typed(self) -> str:
        return str(self.place.memory["picker"]["typed"])

    def prepare(self) -> int:
        self.all = self._entries(self.place.memory["picker"]["about"])
        numbers = iter(range(1, len(self.all) + 1))
        self.listed = [(next(numbers) if entry.go else 0, entry) for entry in self.all]
        if typed := self.typed.strip().lower():
            loose = re.compile(
                "".join(f"[^{char}]*+{char}" for char in map(re.escape, typed.replace(" ", "")))
            )
            ranked = [(_rank(typed, loose, *one), one) for one in self.listed if one[0]]
            self.listed = [
                one for rank, one in sorted(ranked, key=lambda pair: pair[0]) if rank[0] < _NO_MATCH
            ]
        return len(self.listed)

    def room(self) -> int:
        return max(1, super().room() - 1)

    def window(self) -> Window:
        total, own = self.prepare(), self.place.memory["picker"]
        return Window(own["top"], 0, self.room(), total).at(own["cursor"])

    def move(self, window: Window) -> None:
        self.place.memory["picker"].update(top=window.top, cursor=window.cursor)

    def page(self, window: Window) -> Props:
        about = self.place.memory["picker"]["about"]
        details = max((len(entry.details) for entry in self.all), default=0)
        return {
            "label": f"{about.capitalize()}: {self.typed or 'type to filter'}",
            "role": "picker",
            "cols": [
                {"head": "", "align": "end"},
                {"head": "", "grow": 1},
                *[{"head": "", "align": "end"}] * details,
            ],
            "rows": [self._row(position, details) for position in window.positions],
            "cursor": str(window.cursor) if window.total else None,
            "focusable": True,
            "escapable": True,
            "empty": "Nothing matches" if self.all else f"No {about}",
        }

    def _row(self, position: int, details: int) -> Row:
        number, entry = self.listed[position]
        name = entry.name if self.typed.strip() else "\u00a0\u00a0" * entry.depth + entry.label
        cells = [[{"t": str(number or ""), "s": "muted"}], [{"t": name, "s": "" if number else "muted"}]]
        return {
            "id": str(position),
            "cells": [*cells, *entry.details, *[""] * (details - len(entry.details))],
        }

    def bindings(self, window: Window) -> list[Key]:
        return [Key("enter", "go there", lambda: self._go(window.cursor))]

    def on_key(self, key: str, window: Window) -> None:
        if key == "escape":
            del self.place.memory["picker"]
        elif len(key) == 1 or key in ("space", "backspace"):
            typed = self.typed[:-1] if key == "backspace" else self.typed + (" " if key == "space" else key)
            self.place.memory["picker"].update(typed=typed[:100], top=0, cursor=0)
        else:
            super().on_key(key, window)

    def on_click(self, type: str, value: object, window: Window) -> None:
        self._go(window.cursor)

    def _go(self, position: int) -> None:
        """A folder leads to its first file."""
        if go := next((entry.go for _, entry in self.listed[position:] if entry.go), None):
            del self.place.memory["picker"]
            go()


_NO_MATCH = 5


def _rank(typed: str, loose: re.Pattern[str], number: int, entry: Entry) -> tuple[int, int]:
    name, label = entry.name.lower(), entry.label.lower()
    tests = (typed == str(number), label.startswith(typed), typed in label, typed in name, loose.match(name))
    rank = next((rank for rank, holds in enumerate(tests) if holds), _NO_MATCH)
    return rank, len(label) if rank == 1 else 0
