"""Any of several options: a Checklist."""

from __future__ import annotations

from functools import partial

from cuecard.card.view import Place
from cuecard.card.views.paged import Kept, Key, Row, Window
from cuecard.card.views.query import Sheet
from cuecard.card.views.questions import digits_for, note_box, open_note, other_box, take_note, with_preview
from cuecard.card.views.ticks import TickingView
from cuecard.catalog.marks.picks import Picks
from cuecard.catalog.options import Options, options_in
from cuecard.nodes import Event, Node, Props, node
from cuecard.nodes.text import Span

_NONE = Picks()


class ChecklistView(TickingView):
    """Options as rows to tick, so a long list is paged and filtered like any other."""

    def __init__(self, place: Place) -> None:
        super().__init__(place)
        self.cols = [{"head": "", "grow": 1}]
        self._options = Kept[Options]()
        self._sheet = Kept[Sheet]()
        self._marks = Kept[Picks]()

    @property
    def options(self) -> Options:
        given = self.props.get("options") or ()
        return self._options.get(lambda: options_in(self.props), given, len(given))

    @property
    def digits(self) -> list[str]:
        return digits_for(self.place, self.options, bool(self.props.get("other"))) or []

    def prepare(self) -> int:
        self.count = len(self.options)
        return self.arrange()

    def sheet(self) -> Sheet:
        labels = self.options.labels
        return self._sheet.get(lambda: Sheet(len(labels), [""], lambda _: labels, [0]), labels)

    @property
    def marks(self) -> Picks:
        held, options = self.place.held(self.props["name"]), self.options
        # A field of another kind may have the same name.
        picks = held if isinstance(held, Picks) else _NONE
        return self._marks.get(lambda: picks.follow(options), picks, options)

    # Drawing

    def draw(self, source: Node) -> Node:
        rows, window = super().draw(source), self.window()
        page = rows.children[0].props
        if "hints" in page and self.count <= window.size and not self.query:
            # A short list needs no finding aids, though their keys work.
            page["hints"] = [hint for hint in page["hints"] if hint[0] not in ("/", "s")]
        current = self.order[window.cursor] if window.total else None
        return with_preview(self.place, rows, self.options, current)

    def row(self, position: int, columns: range) -> Row:
        at, options, digits = self.order[position], self.options, self.digits
        label, option = options.labels[at], options[at]
        cell = [{"t": f"{digits[at]}. ", "s": "muted"}] if digits and digits[at] not in ("", label) else []
        indent = " " * len(cell[0]["t"]) if cell else ""
        cell.append({"t": label})
        if type(option) is dict and option["description"]:
            cell.append({"t": f"\n{indent}{option['description']}", "s": "muted"})
        return {"id": options.keys[at], "cells": [cell if cell[1:] else label], "tick": self.tick_of((at,))}

    def page(self, window: Window) -> Props:
        own = {"role": "checklist", "label": self.props.get("label"), "sortable": None}
        own["previewed"] = bool(self.options.each("preview")) or None
        return {"empty": "Nothing to choose from"} | super().page(window) | own

    def notes(self, window: Window) -> list[Span]:
        # Where "Other" follows, a count would come between it and the options that it belongs with.
        return (
            self.stray_notes()
            if self.props.get("other") and not self.query and self.count <= window.size
            else super().notes(window)
        )

    def below(self, window: Window) -> list[Node]:
        hint, digits = self.props.get("hint"), self.digits
        parts = [
            other_box(self.marks.text, digits[-1] if digits else "") if self.props.get("other") else None,
            node("text", key="hint", spans=[{"t": hint, "s": "muted"}]) if hint else None,
            note_box(self.place, self.props["name"]),
        ]
        return [part for part in parts if part]

    # Events

    def bindings(self, window: Window) -> list[Key]:
        keys = super().bindings(window)
        if self.place.is_notable(self.props["name"]):
            keys.insert(2, Key("n", "note", partial(open_note, self.place, self.props["name"])))
        return keys

    def hints(self, window: Window) -> list[list[str]]:
        digits = sorted(filter(None, self.digits))
        return ([[f"{digits[0]}-{digits[-1]}", "tick"]] if digits[1:] else []) + super().hints(window)

    def on_key(self, key: str, window: Window) -> None:
        digits = self.digits
        if not key or key not in digits:
            super().on_key(key, window)
        elif (at := digits.index(key)) == self.count:
            self.place.focus_field(self.props["name"], "other")
        else:
            self._toggle((at,))
            if at in self.order:
                self.move(window.at(self.order.index(at)))

    def handle(self, source: Node, key: str, event: Event) -> None:
        self.props, text = source.props, event.value
        if take_note(self.place, self.props["name"], key, event):
            return
        if event.type == "point":
            self.place.memory["pointed"] = text if text in self.options.keys else None
        elif key != "other":
            self.place.memory.pop("pointed", None)
            super().handle(source, key, event)
        elif event.type == "change" and type(text) is str:
            self.place.hold(self.props["name"], self.marks.replace(text=text))
