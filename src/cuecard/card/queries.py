"""What an `sql` statement reads of its program: statements as tables, and state as parameters.

They are found by the query's words, since DuckDB is not at hand here. A word that is taken for a table and is
none costs only a copy; what the query really names is judged by the engine.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from cuecard.language.graph import Cell
from cuecard.language.scope import Name, Scope, SourceCell
from cuecard.language.state import State
from cuecard.language.values import FAULT, PENDING, Marker, equal, to_data

SURELY_BEFORE_TABLES = ("from", "join")
MAYBE_BEFORE_TABLES = (",", "(", "summarize", "describe", "pivot", "unpivot")

_WORD = r"""--[^\n]*|(?s:/\*.*?\*/)|'[^']*'|"([^"]*)"|(\$?\w+|[,(.])"""


class Link:
    """A cell's dependence on a query.

    Makes `cell` depend on what this is subscribed to, and notes when that has changed.
    """

    def __init__(self, cell: Cell) -> None:
        self.cell = cell
        self.stirred = True

    def receive(self, slot: Any, value: Any, old: Any) -> None:
        self.stirred = True

    def affects(self, slot: Any) -> object:
        return self.cell


class Inputs(NamedTuple):
    """Tables by the parts of their names, and parameters."""

    tables: dict[tuple[str, ...], list[Any]]
    values: dict[str, Any]


class Query(Link):
    """One `sql` statement. `asked` is what it last ran on."""

    def __init__(self, cell: SourceCell, scope: Scope) -> None:
        super().__init__(cell)
        self.asked: Inputs | None = None
        self._source, self._scope = cell, scope
        # Without comments and texts.
        found = re.findall(_WORD, str(cell.args.get("query", "")))
        self._words = [word for parts in found if (word := "".join(parts))]
        self._tables: dict[Name, set[str]] = {}
        """The statements that it names, each with the members named after a dot."""
        self._states: list[State] = []

    def link_tables(self, after: tuple[str, ...], cell_of: Callable[[Name], Cell]) -> None:
        """Depend on the statements named `after` these words, but for those that depend on this one."""
        names = {name.lower(): cell for name, cell in self._scope.names.items() if cell.statement}
        words = ["", *map(str.lower, self._words), "", ""]
        later = self._scope.graph.downstream([self.cell])
        for before, word, dot, member in zip(words, words[1:], words[2:], words[3:], strict=False):
            name = names.get(word)
            if before not in after or name is None or name in later or word[0] == "$":
                continue
            if name not in self._tables:
                cell_of(name).subscribe(self)
                self._use(name)
            self._tables.setdefault(name, set()).update([member] if dot == "." else [])

    def link_states(self) -> None:
        for name in dict.fromkeys(word[1:] for word in self._words if word[0] == "$"):
            state = self._scope.state(name)
            state.uses += 1
            state.subscribe(self)
            self._use(state)
            self._states.append(state)

    def inputs(self, value_of: Callable[[Name], Any]) -> Inputs | Marker:
        states = {state.name[1:]: state.current() for state in self._states}
        named = {name: value_of(name) for name in self._tables}
        for marker in (PENDING, FAULT):
            if any(value is marker for value in (*states.values(), *named.values())):
                return marker
        tables = (pair for name, value in named.items() for pair in _tables(name, value, self._tables[name]))
        return Inputs(dict(tables), to_data(states))

    def has_run_on(self, inputs: Inputs | Marker) -> bool:
        asked = self.asked
        return (
            asked is not None
            and isinstance(inputs, Inputs)
            and inputs.tables.keys() == asked.tables.keys()
            and all(rows is asked.tables[name] for name, rows in inputs.tables.items())
            and equal(inputs.values, asked.values)
        )

    def _use(self, cell: Name | State) -> None:
        self._source.statement.uses.append((cell, self._source.at, True))


def _tables(name: Name, value: Any, members: set[str]) -> Iterator[tuple[tuple[str, ...], list[Any]]]:
    if isinstance(value, list):
        yield (name.name,), value
    elif isinstance(value, dict):
        for member, rows in value.items():
            if member.lower() in members and isinstance(rows, list):
                yield (name.name, member), rows
