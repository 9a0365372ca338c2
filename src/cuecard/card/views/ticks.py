"""Rows that can be ticked, and the ticks of Data, which follow their records and not their rows."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any

from cuecard.card.view import Place
from cuecard.card.views.paged import Kept, Key, Window, shortened
from cuecard.card.views.sheets import SheetView
from cuecard.catalog.marks import checksum
from cuecard.catalog.marks.ticks import Ticks, name_of
from cuecard.nodes import Props
from cuecard.nodes.text import Span

if TYPE_CHECKING:
    from cuecard.catalog.marks.picks import Picks

_NONE = Ticks()
_MOST_NAMED = 2


class TickingView(SheetView):
    """Rows that can be ticked.

    With a `name`, rows have ticks. A tick that the filter hides stays, and is counted. The status line names
    those that have no row, and `x` drops them.
    """

    def __init__(self, place: Place) -> None:
        super().__init__(place)
        self._hidden = Kept[int]()

    def rows_at(self, position: int) -> Sequence[int]:
        """The rows of the source that a line of the page stands for."""
        return (self.order[position],)

    @property
    def marks(self) -> Ticks | Picks:
        raise NotImplementedError

    @property
    def ticked(self) -> frozenset[int]:
        """By their positions in the source."""
        return self.marks.rows

    @property
    def has_strays(self) -> bool:
        marks = self.marks if "name" in self.props else _NONE
        return bool(marks.hidden or marks.outdated or marks.lost)

    def tick_of(self, rows: Sequence[int]) -> str:
        ticks = self.ticked
        return "off" if not ticks or ticks.isdisjoint(rows) else "on" if ticks.issuperset(rows) else "some"

    def page(self, window: Window) -> Props:
        props = super().page(window)
        return (
            props | {"focusable": True} if ("name" in self.props and self.count) or self.has_strays else props
        )

    def bindings(self, window: Window) -> list[Key]:
        ticking = [
            Key("space", "tick", lambda: self._toggle(self.rows_at(window.cursor))),
            Key("a", "all", lambda: self._toggle(self.order)),
        ]
        keys = ticking if "name" in self.props and window.total else []
        if self.has_strays:
            marks = self.marks
            is_outdated = bool(marks.outdated or marks.lost)
            left = marks.replace(outdated=(), lost=0) if is_outdated else marks.replace(hidden=())
            does = "drop outdated ticks" if is_outdated else "drop hidden ticks"
            keys.append(Key("x", does, lambda: self.place.hold(self.props["name"], left)))
        return keys + super().bindings(window)

    def notes(self, window: Window) -> list[Span]:
        notes = super().notes(window)
        if "name" in self.props and self.count:
            ticks, order = self.ticked, self.order
            notes.append({"t": f"{len(ticks):,} of {self.count:,} ticked"})
            if self.query and (
                hidden := self._hidden.get(lambda: len(ticks.difference(order)), ticks, order)
            ):
                notes.append({"t": f"{hidden:,} hidden by the filter", "s": "warning"})
        return notes + self.stray_notes()

    def stray_notes(self) -> list[Span]:
        marks, texts = self.marks if self.has_strays else _NONE, []
        if marks.hidden:
            texts.append(f"{len(marks.hidden):,} more ticked, hidden{_names(marks.hidden_ticks())}")
        if count := len(marks.outdated) + marks.lost:
            texts.append(f"{count:,} outdated, not sent{_names(marks.outdated_ticks())}")
        return [{"t": text, "s": "warning"} for text in texts]

    def on_click(self, type: str, value: Any, window: Window) -> None:
        if type == "tick":
            self._toggle(self.rows_at(window.cursor))
        else:
            super().on_click(type, value, window)

    def _toggle(self, rows: Sequence[int]) -> None:
        if "name" in self.props:
            self.place.hold(self.props["name"], self.marks.toggled(rows))


class RecordTicksView(TickingView):
    """Rows that are records."""

    def __init__(self, place: Place) -> None:
        super().__init__(place)
        self._marks = Kept[Ticks]()

    @property
    def marks(self) -> Ticks:
        held, rows = (
            self.place.held(self.props["name"]) if "name" in self.props else None,
            self.props.get("rows"),
        )
        # A field of another kind may have the same name.
        ticks = held if isinstance(held, Ticks) else _NONE
        return self._marks.get(lambda: ticks.follow(rows), ticks, rows, self.count)

    def row_id(self, row: int, record: dict[str, Any]) -> str:
        """A click that was meant for another record, which has since moved, must find no row."""
        return f"row:{row}:{checksum(name_of(record)):x}" if "name" in self.props else f"row:{row}"


def _names(all: Iterable[str]) -> str:
    names = [shortened(" ".join(name.split()), 24) for name in islice(all, _MOST_NAMED + 1)]
    return f": {', '.join(names[:_MOST_NAMED])}{', …' * (len(names) > _MOST_NAMED)}" if names else ""
