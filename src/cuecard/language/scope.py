"""A program's statements and the names, state and sources that they share."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from cuecard.language.elements import LiveElement
from cuecard.language.graph import Cell, Graph
from cuecard.language.limits import MANY_READERS
from cuecard.language.origins import Origins
from cuecard.language.problems import WARNING
from cuecard.language.state import Field, State
from cuecard.language.values import PENDING
from cuecard.language.vocabulary import Arguments, Source

if TYPE_CHECKING:
    from cuecard.language.linker import Linker

# Redefining a name costs the budget this much for each reader that it disturbs.
_REDEFINITION_COST = 25


class Name(Cell):
    """The value of the last statement of this name."""

    __slots__ = ("name", "statement")

    def __init__(self, name: str) -> None:
        self.value = PENDING
        self.source = None
        self.readers = []
        self.name = name
        self.statement: Statement | None = None

    def offer(self, source: Any) -> None:
        """Tell readers of open text or a list that they may follow before the value is known."""
        self.source = source
        for reader, slot in self.readers:
            reader.receive(slot, self.value, self.value)

    def receive(self, slot: Any, value: Any, old: Any) -> None:
        if value is not old and not slot.abandoned and slot is self.statement:
            self.publish(value)

    def affects(self, slot: Any) -> object:
        return self if slot is self.statement else None


class Statement:
    """One `name = value`. `uses` holds each name that it reads, where, and whether only at a press."""

    __slots__ = ("abandoned", "at", "cell", "end", "held_back", "uses")

    def __init__(self, cell: Name, at: int) -> None:
        self.cell = cell
        self.at = self.end = at
        self.uses: list[tuple[Name | State, int, bool]] = []
        self.held_back = len(cell.readers) > MANY_READERS
        self.abandoned = False

    @property
    def current(self) -> bool:
        return self.cell.statement is self


class SourceCell(Cell):
    """A call such as `read(…)`, whose value the card supplies."""

    __slots__ = ("args", "at", "function", "statement", "unnamed")

    def __init__(self, function: str, args: Arguments, statement: Statement, at: int) -> None:
        super().__init__()
        self.function = function
        self.args = args
        self.statement = statement
        self.at = at
        self.unnamed: object = None
        """Stands for what was read, where no formula needs it and so its name has no value."""


class Scope:
    """A program's statements, names, state and sources."""

    def __init__(self, graph: Graph, held: dict[str, Any]) -> None:
        self.graph = graph
        self.held = held
        self.refused = False
        self._version = object()
        self.may_have_cycles = False
        """Not while every statement reads only those before it."""
        self.names: dict[str, Name] = {}
        self.states: dict[str, State] = {}
        self.statements: list[Statement] = []
        self.sources: list[SourceCell] = []
        self.touched: set[str] = set()
        """The state that has changed since the card last looked."""
        self.reviewed: list[LiveElement] = []
        """The elements to look at again at the end: those with actions or checks."""
        self.acting: list[Linker] = []
        """The linkers of the formulas that make buttons."""
        self.late_fields: list[LiveElement] = []
        self.own_text_starts = 0
        """Before this offset lie the statements of the version that is being edited."""

    def name(self, name: str) -> Name:
        cell = self.names.get(name)
        if cell is None:
            cell = self.names[name] = Name(name)
        return cell

    def state(self, name: str) -> State:
        state = self.states.get(name)
        if state is None:
            state = self.states[name] = State(self.graph, name, self.held, self.touched, self.origins)
        return state

    def origins(self, field: State) -> Origins:
        """What a field's data is made from: statements that no state affects, and lists that state holds."""
        graph, states = self.graph, [state for state in self.states.values() if state is not field]
        chosen = graph.downstream(states)
        named = (cell for name, cell in sorted(self.names.items()) if name[0] != "$" and cell not in chosen)
        data: list[Cell] = [cell for cell in named if isinstance(cell.value, list | dict | str)]
        data += [state for state in states if state.binding is None and isinstance(state.value, list)]
        values = [cell.value for cell in data if field in graph.downstream([cell])]
        read = (cell for cell in self.sources if cell.unnamed is not None and cell not in chosen)
        values += (cell.unnamed for cell in read if field in graph.downstream([cell]))
        return Origins(self._version, tuple(values))

    def use(self, name: str, at: int, at_press: bool = False) -> Name | State:
        cell: Name | State
        if name[0] == "$":
            cell = self.state(name[1:])
            cell.uses += 1
        else:
            cell = self.names.get(name) or self.name(name)
            if cell.statement is None or cell.statement is self.statements[-1]:
                self.may_have_cycles = True
        self.statements[-1].uses.append((cell, at, at_press))
        return cell

    def source(self, source: Source, args: Arguments, at: int) -> SourceCell:
        self.sources.append(SourceCell(source.name, args, self.statements[-1], at))
        return self.sources[-1]

    def define(self, name: str, at: int) -> Statement:
        graph = self.graph
        if graph.heap or graph.stale:
            graph.propagate()
        cell = self.names.get(name)
        if cell is None:
            cell = self.names[name] = Name(name)
        earlier, statement = cell.statement, Statement(cell, at)
        cell.statement = statement
        self.statements.append(statement)
        if earlier is not None:
            self._retire(earlier, statement)
        if name[0] == "$":
            self.state(name[1:]).declare(cell, at)
        return statement

    def _retire(self, earlier: Statement, statement: Statement) -> None:
        graph, cell = self.graph, earlier.cell
        if earlier.at >= self.own_text_starts:
            message = f"{cell.name} is defined again, and the last one wins. Rename or remove one."
            graph.report(WARNING, "duplicate", statement.at, message)
        self.may_have_cycles = True
        graph.suspects.discard(cell)
        for state in self.states.values():
            if state.fields:
                graph.steps -= len(state.fields)
                state.unbind(earlier.at, earlier.end)
        cell.source = None
        if cell.value is PENDING:
            cell.offer(None)
        cell.publish(PENDING)
        graph.steps -= _REDEFINITION_COST * (graph.propagate() + len(cell.readers)) + len(self.states)

    def follow_up(self, element: LiveElement) -> None:
        spec = element.spec
        if spec.acts or spec.check:
            self.reviewed.append(element)
        if spec.binding:
            self._bind_field(element)

    def _bind_field(self, element: LiveElement) -> None:
        spec = element.spec
        assert spec.binding is not None
        name = element.arg("name")
        if name is None:
            if any(argument.param and argument.param.name == "name" for argument in element.given):
                # Its name is computed, so it is bound when the program ends.
                self.late_fields.append(element)
            return
        placed = [(argument.param, argument) for argument in element.given if argument.param]
        fixed = {param: argument.value for param, argument in placed if argument.literal}
        cells = {
            param: a.cell for param, a in placed if a.cell is not None and param.name in spec.binding.needs
        }
        self.state(name).bind(Field(spec, fixed, cells, element.at))

    def bind_late_fields(self) -> None:
        fields, self.late_fields = self.late_fields, []
        for element in fields:
            if element.arg("name") is not None:
                self._bind_field(element)
