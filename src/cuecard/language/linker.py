"""From a finished expression to a cell that follows its inputs."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from cuecard.language.calls import Apply, Build, Step
from cuecard.language.evaluation import Evaluation, Unsound
from cuecard.language.expressions import (
    Broken,
    Chain,
    Collection,
    Expr,
    Literal,
    Local,
    Path,
    Read,
    ReadState,
    Ref,
)
from cuecard.language.graph import Cell, Computed, Graph
from cuecard.language.limits import NESTING, OverLimit
from cuecard.language.per_item import PerItem, Steady
from cuecard.language.problems import ERROR, Note
from cuecard.language.state import Field
from cuecard.language.values import FAULT, PENDING

if TYPE_CHECKING:
    from cuecard.language.scope import Scope
    from cuecard.language.vocabulary import Component, Param

# Each level of brackets may hold several of operators.
_DEEPEST = 3 * NESTING


class Formula(Computed):
    """A cell whose value is an expression's."""

    __slots__ = ("at", "cost", "expr")

    def __init__(self, graph: Graph, expr: Expr, inputs: dict[Cell, None], cost: int) -> None:
        super().__init__(graph)
        self.expr = expr
        self.at = expr.at
        self.cost = cost
        for cell in inputs:
            cell.subscribe(self)
            self.missing += cell.value is PENDING
        if not self.missing:
            self.schedule()

    def compute(self) -> Any:
        graph, expr = self.graph, self.expr
        if type(expr) is Read:
            return expr.cell.value
        run = graph.evaluation
        if run is None or run.notes or run.missed or run.found:
            run = graph.evaluation = Evaluation(graph, self)
        else:
            run.start(self)
        graph.steps -= self.cost
        try:
            value = expr.eval(run, ())
        except Unsound:
            value = FAULT
        except OverLimit as limit:
            graph.note(self, [Note(ERROR, "limit", run.at or expr.at, str(limit))])
            return FAULT
        if run.notes or run.missed or graph.notes:
            graph.note(self, run.problems())
        return value


class Linker:
    """The pass that ties one expression's names to their cells.

    A name read only by an action is no input: it is looked up at the press.
    """

    made: Formula

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.graph = scope.graph
        self.inputs: dict[Cell, None] = {}
        self.press_inputs: dict[Cell, None] = {}
        self.cost = 0
        self.sound = True
        self._locals: list[str] = []
        self._reads = 0
        """A bit for each of `_locals` that the part being linked reads."""
        self._loops: list[tuple[PerItem, int]] = []
        """The per-item expressions around that part, each with the place of its first name."""
        self._depth = 0
        self._at_press = False

    def formula(self, expr: Expr) -> Formula:
        formula = self.made = Formula(self.graph, self.link(expr), self.inputs, self.cost)
        for cell in self.press_inputs:
            self.graph.press_readers.setdefault(cell, []).append(formula)
        if not self.sound:
            self.graph.suspect(formula)
        return formula

    def link(self, expr: Expr) -> Expr:
        self.cost += 1
        if self._depth >= _DEEPEST:
            self.report(ERROR, "limit", expr.at, f"Expressions may nest {NESTING} deep. Split this one up.")
            return Broken(expr.at)
        self._depth += 1
        linked = self._link_in_loop(expr) if self._loops else expr.link(self)
        self._depth -= 1
        if type(linked) is Broken:
            self.sound = False
        return linked

    def _link_in_loop(self, expr: Expr) -> Expr:
        """A part is made steady for the outermost loop whose items it does not depend on."""
        before, self._reads = self._reads, 0
        linked = expr.link(self)
        # Each item gets blocks and actions of its own.
        reads = (-1 if type(linked) in (Build, Step) else self._reads) & (1 << len(self._locals)) - 1
        self._reads = before | reads
        loop = next((loop for loop, first in self._loops if not reads >> first), None)
        if loop is None or type(linked) not in (Apply, Chain, Collection, Path):
            return linked
        loop.steady.append(Steady(linked))
        return loop.steady[-1]

    def link_argument(self, expr: Expr) -> Expr:
        """Link a function's argument, which may be a per-item expression."""
        if not isinstance(expr, PerItem):
            return self.link(expr)
        before = self.cost
        self._loops.append((expr, len(self._locals)))
        self._locals += expr.names
        self._depth += 1
        expr.body = self.link(expr.body)
        self._depth -= 1
        del self._locals[self._loops.pop()[1] :]
        expr.cost = self.cost - before
        return expr

    def name(self, ref: Ref) -> Expr:
        if ref.name in self._locals:
            index = len(self._locals) - 1 - self._locals[::-1].index(ref.name)
            self._reads |= 1 << index
            return Local(index, ref.at)
        cell = self.scope.use(ref.name, ref.at, self._at_press)
        self.depend(cell)
        if ref.name[0] == "$":
            return ReadState(cell, ref.at)
        return Read(cell, ref.at)

    def depend(self, cell: Cell) -> None:
        (self.press_inputs if self._at_press else self.inputs)[cell] = None

    @contextmanager
    def at_press(self) -> Iterator[None]:
        """The loops around an action have ended by the time that it runs."""
        before = self._at_press, self._loops
        self._at_press, self._loops = True, []
        yield
        self._at_press, self._loops = before

    def field(self, spec: Component, arguments: dict[Param, Expr]) -> None:
        """A field binds its state even in a branch that is not taken, so it cannot wait to be built."""
        name = arguments.get(spec.by_name["name"])
        if self._locals or not isinstance(name, Literal) or type(name.value) is not str:
            return
        assert spec.binding is not None
        fixed = {param: expr.value for param, expr in arguments.items() if isinstance(expr, Literal)}
        cells: dict[Param, Cell] = {}
        for param, expr in arguments.items():
            if param.name in spec.binding.needs and param not in fixed:
                cells[param] = expr.cell if isinstance(expr, Read) else self._apart(expr)
        self.scope.state(name.value.removeprefix("$")).bind(Field(spec, fixed, cells, name.at))

    def _apart(self, expr: Expr) -> Formula:
        inputs: dict[Cell, None] = {}
        stack: list[Any] = [expr]
        while stack:
            part = stack.pop()
            if isinstance(part, Read):
                inputs[part.cell] = None
            elif isinstance(part, list | tuple):
                stack += part
            elif not isinstance(part, Literal) and (isinstance(part, Expr) or hasattr(part, "expr")):
                stack += [getattr(part, slot) for slot in part.__slots__]
        return Formula(self.graph, expr, inputs, self.cost)

    def report(self, severity: str, code: str, at: int, message: str) -> None:
        self.graph.report(severity, code, at, message)
