"""Cells, and the order in which a change spreads through them.

A computed cell runs only when none of its inputs is pending, and gets its rank when that first holds.
Ranks are therefore a topological order that costs nothing to keep, changes spread from a heap and never
by recursion, and a cycle shows itself as cells that stay pending.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from heapq import heappop, heappush
from typing import TYPE_CHECKING, Any, Protocol

from cuecard.language import limits
from cuecard.language.limits import OverLimit
from cuecard.language.problems import ERROR, Note
from cuecard.language.types import Remarks
from cuecard.language.values import PENDING, Items, Record, Sizes

if TYPE_CHECKING:
    from cuecard.language.vocabulary import Vocabulary

_MOST_SYNTAX_NOTES = 1000


class Reader(Protocol):
    """What follows a cell."""

    def receive(self, slot: Any, value: Any, old: Any) -> None: ...

    def affects(self, slot: Any) -> object:
        """The cell or element that depends on this slot, if one still does."""


class Stale(Protocol):
    """What is brought up to date once the cells have run."""

    def refresh(self) -> None: ...


class Cell:
    """A value and its readers. `source` is the open text or list that the value will come from, if any."""

    __slots__ = ("readers", "source", "value")

    def __init__(self) -> None:
        self.value: Any = PENDING
        self.source: Any = None
        self.readers: list[tuple[Reader, Any]] = []

    def subscribe(self, reader: Reader, slot: Any = None) -> None:
        self.readers.append((reader, slot))

    def publish(self, value: Any) -> None:
        old = self.value
        if old is value or (
            old is not PENDING and type(old) is type(value) and type(old) in (float, str) and old == value
        ):
            return
        self.value = value
        for reader, slot in self.readers:
            reader.receive(slot, value, old)

    def affects(self, slot: Any) -> object:
        return self


class Computed(Cell):
    """A cell that is worked out from others. `missing` counts the inputs that are pending."""

    __slots__ = ("graph", "missing", "queued", "rank")

    def __init__(self, graph: Graph) -> None:
        self.value = PENDING
        self.source = None
        self.readers = []
        self.graph = graph
        self.missing = self.rank = 0
        self.queued = False

    def compute(self) -> Any:
        raise NotImplementedError

    def receive(self, slot: Any, value: Any, old: Any) -> None:
        self.missing += (value is PENDING) - (old is PENDING)
        if self.rank or not self.missing:
            self.schedule()

    def schedule(self) -> None:
        if not self.queued:
            graph = self.graph
            self.queued = True
            if not self.rank:
                self.rank = graph.last_rank = graph.last_rank + 1
            heappush(graph.heap, (self.rank, self))

    def run(self) -> None:
        if self.missing:
            self.rank = 0
            self.publish(PENDING)
        else:
            self.publish(self.compute())


class Graph:
    """What all the cells of one program share: the queue, the budget and the problems."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.heap: list[tuple[int, Computed]] = []
        self.last_rank = 0
        self.stale: list[Stale] = []
        self.until_the_end: dict[Stale, None] | None = {}
        """What is refreshed once, when the text ends."""
        self.remarks = Remarks()
        """Scratch for conversions; whoever finds it filled reports and clears it."""
        self.remarks.prose = vocabulary.prose
        self.evaluation: Any = None
        """The last formula's, which serves again if it found nothing."""
        self.dry = False
        """Whether this is a dry run, whose sources are stand-ins."""
        self.source_bytes = 0
        self.steps = limits.STEPS
        self.sizes = Sizes()
        self.indexes: dict[tuple[int, str], tuple[dict[Any, Any], object]] = {}
        """Those that `find` has made lately, by a list's identity and a field, each with its list."""
        self.syntax_notes: list[Note] = []
        self.notes: dict[object, list[Note]] = {}
        """By the cell, element or slot that they are about, which replaces them when it changes."""
        self.suspects: set[object] = set()
        """What was cut off, guessed at or never defined."""
        self.press_readers: dict[Cell, list[Cell]] = {}
        """The formulas whose actions read a cell when pressed."""
        self._tainted: set[object] | None = None

    def propagate(self) -> int:
        """Spread all changes, and return how many cells ran."""
        heap, ran = self.heap, 0
        while heap or self.stale:
            while heap:
                cell = heappop(heap)[1]
                cell.queued = False
                cell.run()
                ran += 1
            while self.stale:
                self.stale.pop().refresh()
        return ran

    def renew_budget(self) -> None:
        self.sizes = Sizes()
        self.steps = limits.STEPS + limits.STEPS_PER_SOURCE_BYTE * self.source_bytes

    def check_size(self, size: float, depth: int = 0) -> None:
        if size > limits.VALUE_STEPS + self.source_bytes:
            raise OverLimit(
                f"A value may expand to {limits.VALUE_STEPS:,} items or {limits.TEXT_CHARS // 10**6} MB of "
                "text, and this one is larger. Make it smaller."
            )
        if depth > limits.NESTING:
            raise OverLimit(f"Values may nest {limits.NESTING} deep, and this one is deeper. Flatten it.")

    def items(self, values: Iterable[Any]) -> Items:
        made = Items(values)
        made.size, made.depth = self.sizes.measure(made)
        self.check_size(made.size, made.depth)
        return made

    def record(self, fields: dict[str, Any]) -> Record:
        made = Record(fields)
        made.size, made.depth = self.sizes.measure(fields.values())
        self.check_size(made.size, made.depth)
        return made

    def report(self, severity: str, code: str, at: int, message: str) -> None:
        """A problem with the text itself, which no change of state can mend."""
        if len(self.syntax_notes) < _MOST_SYNTAX_NOTES:
            self.syntax_notes.append(Note(severity, code, at, message))

    def note(self, owner: object, notes: list[Note]) -> None:
        if notes:
            if self.notes.get(owner) != notes:
                self.notes[owner] = notes
                self._tainted = None
        elif self.notes.pop(owner, None):
            self._tainted = None

    def suspect(self, thing: object) -> None:
        self.suspects.add(thing)
        self._tainted = None

    def tainted(self) -> set[object]:
        """The cells and elements that depend on a fault. The same object until the faults change."""
        if self._tainted is None:
            # A missing field reads as null by rule, so the value is still the one that was asked for.
            faulty = [
                owner
                for owner, notes in self.notes.items()
                if any(note.severity == ERROR and note.code != "no-such-field" for note in notes)
            ]
            self._tainted = self.downstream([*self.suspects, *faulty])
        return self._tainted

    def downstream(
        self, starts: Iterable[object], ends_at: Callable[[object], bool] | None = None
    ) -> set[object]:
        found = set(starts)
        queue = list(found)
        while queue:
            cell = queue.pop()
            if isinstance(cell, Cell):
                for other in (
                    *(reader.affects(slot) for reader, slot in cell.readers),
                    *self.press_readers.get(cell, ()),
                ):
                    if other is not None and other not in found and not (ends_at and ends_at(other)):
                        found.add(other)
                        queue.append(other)
        return found
