"""A program's sources: what each one's readers get of it, and when a query runs.

Formulas need all of a value, as plain data. Data and Log can do with a part, and with the form that the
reader keeps. Where one of those two names a source directly, it is given a cell of its own:

    rows = read("calls.csv")        Data(rows) has the first rows at once, and then a table by columns.
    n = count(rows)                 This waits for the whole, and is refused past the size limit.
    slow = sql("… from rows …")     This runs once `rows` is read, and again when a `$name` in it changes.

A source that no formula reads is never made into plain data.
"""

from __future__ import annotations

from typing import Any

from cuecard.card.queries import MAYBE_BEFORE_TABLES, SURELY_BEFORE_TABLES, Inputs, Link, Query
from cuecard.card.view import Loaded, Reader
from cuecard.language.elements import Argument
from cuecard.language.expressions import Path, Read
from cuecard.language.graph import Cell
from cuecard.language.linker import Formula
from cuecard.language.problems import ERROR, Note
from cuecard.language.program import Program
from cuecard.language.scope import Name, SourceCell
from cuecard.language.state import State
from cuecard.language.values import FAULT, PENDING
from cuecard.lines import Lines
from cuecard.nodes import Node, node
from cuecard.nodes.text import clean
from cuecard.table import Table

_TAKE_PARTS = {("Data", "rows"), ("Log", "text")}
_WATCH_SECONDS, _LOADING_SECONDS, _QUERY_SECONDS = 0.25, 0.05, 0.015
_MOST_REMARKS = 4
_MOST_ROUNDS = 100
# While an edit streams, its formulas get a source of the version before, if that is this small.
_PREVIEWED_BYTES = 4 << 20
_NO_READER = "This card has no way to read files."

Key = tuple[str, str]


class _Source:
    """One `read`, `gitDiff` or `sql` statement. `parts` are the cells of Data and Log, by table."""

    def __init__(self, cell: SourceCell) -> None:
        self.cell, self.name = cell, cell.statement.cell
        self.loaded: Loaded | None = None
        self.parts: dict[str | None, Cell] = {}
        self.for_formulas = True
        self.size = 0

    @property
    def key(self) -> Key:
        return self.cell.function, repr(self.cell.args)

    @property
    def is_query(self) -> bool:
        return self.cell.function == "sql"

    @property
    def pending(self) -> bool:
        return self.loaded is not None and self.loaded.pending


class Sourcing:
    """The supplier of sources to one version of a program."""

    def __init__(self, program: Program, reader: Reader | None) -> None:
        self._program, self._graph = program, program.graph
        self._reader = reader
        self._sources: dict[Name, _Source] = {}
        self._carried: dict[SourceCell, Loaded] = {}
        self._queries: dict[_Source, Query] = {}
        self._has_marks = False
        self.changes = 0
        """Counts what the card must be drawn again for."""

    @property
    def is_in_use(self) -> bool:
        return bool(self._sources)

    @property
    def cells(self) -> list[SourceCell]:
        return [source.cell for source in self._sources.values()] or list(self._carried)

    @property
    def loaded(self) -> dict[Key, Loaded | None]:
        carried = {(cell.function, repr(cell.args)): loaded for cell, loaded in self._carried.items()}
        return carried | {source.key: source.loaded for source in self._sources.values()}

    @property
    def pending(self) -> list[SourceCell]:
        return [source.cell for source in self._sources.values() if source.pending]

    @property
    def followed(self) -> bool:
        return self._reader is not None and any(one.cell.args.get("watch") for one in self._sources.values())

    @property
    def interval(self) -> float | None:
        if pending := self.pending:
            return _QUERY_SECONDS if any(cell.function == "sql" for cell in pending) else _LOADING_SECONDS
        return _WATCH_SECONDS if self.followed else None

    def carry_over(self, earlier: dict[Key, Loaded | None]) -> None:
        """The statements that an edit starts from keep what they have read."""
        for cell in self._program.scope.sources:
            if loaded := earlier.get((cell.function, repr(cell.args))):
                self._carried[cell] = loaded
                if loaded.whole and loaded.size < _PREVIEWED_BYTES:
                    self._program.supply(cell, loaded.value, loaded.size, _notes(loaded))

    def open(self, cells: list[SourceCell], afresh: bool) -> None:
        """Begin to read. With `afresh`, no snapshot serves but those that were carried over."""
        reader = self._reader
        self._sources = {cell.statement.cell: _Source(cell) for cell in cells}
        self._queries = {
            one: Query(one.cell, self._program.scope) for one in self._sources.values() if one.is_query
        }
        for source in self._sources.values():
            self._give_parts_their_cells(source)
            if reader and afresh and source.cell not in self._carried:
                reader.forget(source.cell.function, source.cell.args)
        self._carried = {}
        self._has_marks = bool(self._program.scope.held)
        # A word after a comma may be a table or a column. It never wins over one that is surely a table.
        for after in (SURELY_BEFORE_TABLES, MAYBE_BEFORE_TABLES):
            for query in self._queries.values():
                query.link_tables(
                    after, lambda name: self._sources[name].cell if name in self._sources else name
                )
        for source in self._sources.values():
            source.for_formulas = self._has_formulas(source.name)
            if not reader:
                self._program.supply(source.cell, None, 0, [(ERROR, _NO_READER)])
                self._show_parts(source, None)
            elif source.is_query:
                self._queries[source].link_states()
            else:
                self._supply(
                    source, reader.begin(source.cell.function, source.cell.args, source.for_formulas)
                )
        self.run_queries()

    def poll(self) -> None:
        for source in self._sources.values():
            cell = source.cell
            is_open = source.pending or cell.args.get("watch")
            if (
                self._reader
                and is_open
                and (loaded := self._reader.poll(cell.function, cell.args, source.loaded))
            ):
                self._graph.renew_budget()
                self._supply(source, loaded)
        self.run_queries()

    def compare_again(self) -> None:
        for source in self._sources.values():
            if self._reader and source.cell.function == "gitDiff":
                self._reader.forget("gitDiff", source.cell.args)
                self._graph.renew_budget()
                self._supply(source, self._reader.load("gitDiff", source.cell.args))

    def run_queries(self) -> None:
        """Those whose tables or state have changed, and are ready."""
        for _ in range(_MOST_ROUNDS if self._reader and self._queries else 0):
            if not sum(self._run(source, query) for source, query in self._queries.items() if query.stirred):
                return

    def outdated(self) -> list[SourceCell]:
        """The queries whose rows are not those of the state as it is now."""
        return [
            source.cell
            for source, query in self._queries.items()
            if query.stirred and query.asked and not query.has_run_on(query.inputs(self._as_table))
        ]

    @property
    def shapes(self) -> list[str]:
        """Not of queries: the model wrote their columns, and how many rows they give depends on values."""
        return [
            f"{name.name} ({source.cell.args.get('path', source.cell.function)}): {source.loaded.shape}"
            for name, source in self._sources.items()
            if source.loaded and not source.loaded.error and not source.is_query
        ]

    def notices(self) -> list[Node]:
        notices, remarks = [], []
        for name, source in self._sources.items():
            loaded = source.loaded
            if error := (loaded.error if loaded else None if self._reader else _NO_READER):
                head = f"{name.name} {'failed' if source.is_query else 'could not be read'}"
                notices.append(node("notice", tone="error", head=head, text=clean(error)))
            elif loaded:
                # What does not fit a line each runs on, since none of it may go unsaid.
                *alone, rest = [
                    *loaded.remarks[: _MOST_REMARKS - 1],
                    " ".join(loaded.remarks[_MOST_REMARKS - 1 :]),
                ]
                remarks += [(text, "warning") for text in (*alone, rest) if text]
                remarks += [(loaded.progress, "muted")] if loaded.progress else []
        lines = [
            node("text", spans=[{"t": clean(text), "s": style}]) for text, style in dict.fromkeys(remarks)
        ]
        return [*notices, node("col", lines)] if lines else notices

    # Who reads a source

    def _give_parts_their_cells(self, source: _Source) -> None:
        for whole, member in _wholes(source).items():
            for reader, slot in list(whole.readers):
                if isinstance(reader, Argument) and reader.cell is whole and _takes_parts(reader):
                    reader.follow(self._part(source, member))
                elif isinstance(reader, State) and reader.affects(slot):
                    self._redirect(reader, source)

    def _redirect(self, state: State, source: _Source) -> None:
        """The ticks of a Data are on the rows that it shows."""
        fields, wholes = [], _wholes(source)
        for field in state.fields:
            cells = dict(field.cells)
            for param, cell in field.cells.items():
                if cell in wholes and (field.spec.name, param.name) in _TAKE_PARTS:
                    cells[param] = self._part(source, wholes[cell])
            fields.append(field._replace(cells=cells))
        if fields != state.fields:
            state.unbind(0, self._program.length + 1)
            for field in fields:
                state.bind(field)

    def _part(self, source: _Source, member: str | None) -> Cell:
        if member not in source.parts:
            part = source.parts[member] = Cell()
            source.cell.subscribe(Link(part))
        return source.parts[member]

    def _has_formulas(self, cell: Cell) -> bool:
        return cell in self._graph.press_readers or any(
            self._has_formulas(reader)
            if isinstance(reader, Formula) and _member_read_by(reader)
            else reader.affects(slot)
            for reader, slot in cell.readers
        )

    def _supply(self, source: _Source, loaded: Loaded) -> None:
        before, source.loaded = source.loaded, loaded
        self.changes += 1
        if before is None or before.pending != loaded.pending or before.shown is not loaded.shown:
            for query in self._queries.values():
                query.stirred = True
        if (
            before
            and before.shown is loaded.shown
            and (before.whole, before.error) == (loaded.whole, loaded.error)
        ):
            return
        has_tables = isinstance(loaded.shown, dict) and any(
            isinstance(one, Table) for one in loaded.shown.values()
        )
        is_plain = not has_tables and not isinstance(loaded.shown, Table | Lines)
        # `Data(x.y)` has a part of its own only of a database. Otherwise it is a formula like any other.
        members = [
            member for member in source.parts if member and not (has_tables and member in loaded.shown)
        ]
        wanted = source.for_formulas or bool(members)
        value, refusal = PENDING, []
        if loaded.whole and (wanted or is_plain):
            value = loaded.value
        elif wanted and not loaded.pending:
            value, refusal = (
                FAULT,
                [Note(ERROR, "source", source.cell.at, _too_large(source.name.name, loaded))],
            )
        self._graph.note(source.name, refusal)
        source.cell.unnamed = object() if value is PENDING or value is FAULT else None
        self._graph.source_bytes -= source.size
        source.size = loaded.size
        self._program.supply(source.cell, value, loaded.size, _notes(loaded))
        if loaded.whole and is_plain:
            shown = source.cell.value
        else:
            shown = (
                PENDING
                if loaded.shown is None
                else loaded.value
                if has_tables and None in source.parts
                else loaded.shown
            )
        # Marks that the person has already would miss their rows among the first few.
        if loaded.pending and not loaded.whole and self._has_marks:
            shown = PENDING
        self._show_parts(source, shown, loaded.shown if has_tables else {})

    def _show_parts(self, source: _Source, shown: Any, tables: dict[str, Any] | None = None) -> None:
        formulas = {member: cell for cell, member in _wholes(source).items()}
        for member, part in source.parts.items():
            if member is None:
                part.publish(shown)
            else:
                part.publish((tables or {}).get(member, formulas[member].value))
        self._graph.propagate()

    # Queries

    def _as_table(self, name: Name) -> Any:
        """A query takes a source as its reader keeps it, and also one that is past the size limit."""
        source = self._sources.get(name)
        if source is None or (source.is_query and source.cell.value is FAULT):
            return name.value
        loaded = source.loaded
        return PENDING if not loaded or loaded.pending else FAULT if loaded.error else loaded.shown

    def _run(self, source: _Source, query: Query) -> bool:
        assert self._reader is not None
        query.stirred = False
        inputs = query.inputs(self._as_table)
        if inputs is FAULT and (query.asked or source.cell.value is not FAULT):
            query.asked = source.loaded = None
            self.changes += 1
            self._program.supply(source.cell, FAULT, 0, [])
            self._show_parts(source, FAULT)
            return True
        if not isinstance(inputs, Inputs) or query.has_run_on(inputs):
            return False
        query.asked = inputs
        self._graph.renew_budget()
        self._supply(source, self._reader.query(source.cell.args, *inputs, source.for_formulas))
        return True


def _takes_parts(argument: Argument) -> bool:
    return argument.param is not None and (argument.element.spec.name, argument.param.name) in _TAKE_PARTS


def _wholes(source: _Source) -> dict[Cell, str | None]:
    """The source's name, and each formula that takes one member of it."""
    formulas = (reader for reader, _ in source.name.readers if isinstance(reader, Formula))
    return {source.name: None, **{one: member for one in formulas if (member := _member_read_by(one))}}


def _member_read_by(reader: object) -> str | None:
    """`users`, if this is the formula `db.users`."""
    match reader:
        case Formula(expr=Path(base=Read(), steps=[(str(member), _)])):
            return member
    return None


def _notes(loaded: Loaded) -> list[tuple[str, str]]:
    return [(ERROR, loaded.error)] if loaded.error else []


def _too_large(name: str, loaded: Loaded) -> str:
    if loaded.shape.startswith("text"):
        return f"{name} is too large for formulas. Show its end with Log({name}), or read a smaller file."
    table = f"{name}.TABLE" if isinstance(loaded.shown, dict) else name
    return (
        f"{name} is too large for formulas. Give it straight to Data, or work on a query's rows, "
        f'as in n = sql("select count(*) n from {table}").'
    )
