"""One evaluation of a formula or an action: its share of the budget, and what it found wrong."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

from cuecard.language import habits
from cuecard.language.graph import Graph
from cuecard.language.limits import CHARS_PER_STEP, STEPS, OverLimit
from cuecard.language.problems import ERROR, GUESS, WARNING, Note, no_such_field
from cuecard.language.terms import Element
from cuecard.language.unknown import UNKNOWN
from cuecard.language.values import Items, noun


class Unsound(Exception):
    """Raised where an input is faulty or has not arrived. Its own problem has been reported."""


class Misuse(Exception):
    """A function cannot work with its arguments."""


class Evaluation:
    """One run of a formula or an action."""

    __slots__ = ("at", "floor", "found", "graph", "missed", "notes", "owner")

    def __init__(self, graph: Graph, owner: object) -> None:
        self.graph = graph
        self.notes: dict[tuple[str, int], Note] = {}
        self.found: set[int] = set()
        self.missed: dict[int, tuple[str, dict[str, Any]]] = {}
        self.start(owner)

    def start(self, owner: object) -> None:
        self.owner = owner
        self.at = 0
        """Where the function that is running was called."""
        # One runaway formula leaves a quarter of the budget to the rest of the card.
        steps = self.graph.steps
        self.floor = steps >> 2 if steps > 0 else 0

    def spend(self, steps: float) -> None:
        graph = self.graph
        if graph.steps - steps < self.floor:
            raise OverLimit(
                f"This takes more work than the budget allows: {STEPS:,} steps, and more with sources. "
                "Use fewer or shorter lists."
            )
        graph.steps -= int(steps)

    def make_text(self, length: int) -> None:
        """Call before text of this length is made."""
        self.graph.check_size(length // CHARS_PER_STEP)
        self.spend(length // CHARS_PER_STEP)

    def size_of(self, value: Any) -> int:
        return self.graph.sizes.of(value)

    def items(self, values: Any) -> Items:
        return self.graph.items(values)

    def subset(self, values: Collection[Any], of: list[Any]) -> Items:
        """Some of a list's items. Much of a long list is not measured, but taken to be all of it."""
        if type(of) is not Items or len(values) <= max(64, len(of) // 3):
            return self.items(values)
        made = Items(values)
        made.size, made.depth = of.size, of.depth
        return made

    def fault(self, code: str, at: int, message: str) -> None:
        self.notes.setdefault((code, at), Note(ERROR, code, at, message))

    def guess(self, message: str) -> None:
        self.notes.setdefault((GUESS, self.at), Note(WARNING, GUESS, self.at, message))

    def member(self, value: Any, field: str, at: int) -> Any:
        """`value.field`, which on a list collects the field from each item."""
        if isinstance(value, dict):
            if field in value:
                self.found.add(at)
                return value[field]
            if value:
                self.missed.setdefault(at, (field, value))
            return None
        if isinstance(value, list):
            if field == "length" and not (value and isinstance(value[0], dict) and field in value[0]):
                return float(len(value))
            self.spend(len(value))
            return self.items(self.members(value, field, at))
        if value is UNKNOWN:
            return value
        if field == "length" and type(value) is str:
            return float(len(value))
        if isinstance(value, Element) and value.spec.binding:
            self.fault("wrong-type", at, f'Found .{field} on {noun(value)}. Read a field named "k" as $k.')
        elif value is not None:
            self.fault(
                "wrong-type",
                at,
                f"Found .{field} on {noun(value)}. Use it on an object or a list of them; "
                f"a function is called, as in count(xs), and xs[0] is an item.",
            )
        return None

    def members(self, items: list[Any], field: str, at: int) -> list[Any]:
        """`item.field` for each item."""
        try:
            values = [item[field] for item in items]
        except (KeyError, TypeError):
            return [self.member(item, field, at) for item in items]
        if values:
            self.found.add(at)
        return values

    def problems(self) -> list[Note]:
        notes = list(self.notes.values())
        for at, (field, record) in self.missed.items():
            if at not in self.found and habits.is_formula(field):
                message = f"{no_such_field(field, record)} {habits.FIELD_OR_FORMULA}"
                notes.append(Note(ERROR, "wrong-type", at, message))
            elif at not in self.found:
                notes.append(Note(ERROR, "no-such-field", at, no_such_field(field, record)))
        return notes
