"""Expressions: what the parser makes of everything that is not a live list or component call.

`link` runs once, on the finished expression. It finds the names, checks all that can be known without
values, and returns the form to evaluate. `env` holds the per-item names in scope.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from cuecard.language import operators
from cuecard.language.evaluation import Evaluation, Unsound
from cuecard.language.graph import Cell
from cuecard.language.problems import ERROR
from cuecard.language.unknown import UNKNOWN, holds_unknown
from cuecard.language.values import FAULT, PENDING, is_number, noun, to_text

if TYPE_CHECKING:
    from cuecard.language.linker import Linker
    from cuecard.language.state import State

Env = tuple[Any, ...]


class Expr:
    """A part of a formula, at an offset into the program."""

    __slots__ = ("at",)

    at: int

    @property
    def item_names(self) -> list[str]:
        """The names before its `=>`, if it is a per-item expression."""
        return []

    def link(self, linker: Linker) -> Expr:
        return self

    def eval(self, run: Evaluation, env: Env) -> Any:
        raise Unsound

    def eval_or_fault(self, run: Evaluation, env: Env) -> Any:
        """For a place where a fault can stay: an item, a field or an argument."""
        try:
            return self.eval(run, env)
        except Unsound:
            return FAULT


class Broken(Expr):
    """The stand-in for an expression that could not be read."""

    __slots__ = ()

    def __init__(self, at: int) -> None:
        self.at = at


class Literal(Expr):
    """A value that is written out."""

    __slots__ = ("value",)

    def __init__(self, value: Any, at: int) -> None:
        self.value = value
        self.at = at

    def eval(self, run: Evaluation, env: Env) -> Any:
        return self.value


class Ref(Expr):
    """A name, before it is linked."""

    __slots__ = ("name",)

    def __init__(self, name: str, at: int) -> None:
        self.name = name
        self.at = at

    def link(self, linker: Linker) -> Expr:
        return linker.name(self)


class Local(Expr):
    """A per-item name, by its place in `env`."""

    __slots__ = ("index",)

    def __init__(self, index: int, at: int) -> None:
        self.index = index
        self.at = at

    def eval(self, run: Evaluation, env: Env) -> Any:
        return env[self.index]


class Read(Expr):
    """A cell's value: a statement's, a source's or a live list's."""

    __slots__ = ("cell",)

    def __init__(self, cell: Cell, at: int) -> None:
        self.cell = cell
        self.at = at

    def link(self, linker: Linker) -> Expr:
        linker.depend(self.cell)
        return self

    def eval(self, run: Evaluation, env: Env) -> Any:
        value = self.cell.value
        if value is FAULT or value is PENDING:
            raise Unsound
        return value


class ReadState(Read):
    """A `$name`'s value."""

    __slots__ = ()

    cell: State

    def eval(self, run: Evaluation, env: Env) -> Any:
        value = self.cell.current()
        if value is FAULT or value is PENDING:
            raise Unsound
        return value


class Unary(Expr):
    """An operator before its operand: `!x`, `-x` or `+x`."""

    __slots__ = ("operand", "symbol")

    def __init__(self, symbol: str, operand: Expr, at: int) -> None:
        self.symbol = symbol
        self.operand = operand
        self.at = at

    def link(self, linker: Linker) -> Expr:
        self.operand = linker.link(self.operand)
        return self

    def eval(self, run: Evaluation, env: Env) -> Any:
        value = self.operand.eval(run, env)
        if self.symbol == "!":
            return value if value is UNKNOWN else not value
        symbol, other = ("-", 0.0) if self.symbol == "-" else ("*", 1.0)
        return operators.apply(run, symbol, other, value, self.at)


class Chain(Expr):
    """Binary operators from left to right, flat so that a long sum needs no recursion."""

    __slots__ = ("first", "rest")

    def __init__(self, first: Expr) -> None:
        self.first = first
        self.rest: list[tuple[str, Expr, int]] = []
        self.at = first.at

    def link(self, linker: Linker) -> Expr:
        self.first = linker.link(self.first)
        self.rest = [(symbol, linker.link(operand), at) for symbol, operand, at in self.rest]
        return self

    def eval(self, run: Evaluation, env: Env) -> Any:
        value = self.first.eval(run, env)
        for symbol, operand, at in self.rest:
            if symbol == "&&" or symbol == "||":
                if bool(value) == (symbol == "&&"):
                    value = operand.eval(run, env)
                continue
            if symbol == "??":
                value = operand.eval(run, env) if value is None else value
                continue
            right = operand.eval(run, env)
            if type(value) is float and type(right) is float and symbol in "+-*":
                result = operators.ARITHMETIC[symbol](value, right)
                if result - result == 0:
                    value = result
                    continue
            value = operators.apply(run, symbol, value, right, at)
        return value


class Cases(Expr):
    """A chain of conditions, `a ? b : c ? d : e`, with its last case first."""

    __slots__ = ("cases", "otherwise")

    def __init__(self, otherwise: Expr) -> None:
        self.cases: list[tuple[Expr, Expr]] = []
        self.otherwise = otherwise
        self.at = otherwise.at

    def link(self, linker: Linker) -> Expr:
        self.cases = [(linker.link(test), linker.link(then)) for test, then in self.cases]
        self.otherwise = linker.link(self.otherwise)
        return self

    def eval(self, run: Evaluation, env: Env) -> Any:
        for test, then in reversed(self.cases):
            if test.eval(run, env):
                return then.eval(run, env)
        return self.otherwise.eval(run, env)


class Path(Expr):
    """Members and indexes: each step is a field's name or an expression."""

    __slots__ = ("base", "steps")

    def __init__(self, base: Expr) -> None:
        self.base = base
        self.steps: list[tuple[str | Expr, int]] = []
        self.at = base.at

    def link(self, linker: Linker) -> Expr:
        self.base = linker.link(self.base)
        linker.cost += len(self.steps)
        steps = [(step if isinstance(step, str) else linker.link(step), at) for step, at in self.steps]
        self.steps = [
            (step.value if isinstance(step, Literal) and type(step.value) is str else step, at)
            for step, at in steps
        ]
        match self.base, self.steps:
            case Local(index=index), [(str(field), at)]:
                return ItemField(index, field, at, self.at)
        return self

    def eval(self, run: Evaluation, env: Env) -> Any:
        value = self.base.eval(run, env)
        for step, at in self.steps:
            value = (
                run.member(value, step, at)
                if isinstance(step, str)
                else _index(run, value, step.eval(run, env), at)
            )
        return value


class ItemField(Expr):
    """A field of an item, `row.field`: the path that runs once for each row of a file."""

    __slots__ = ("field", "field_at", "index")

    def __init__(self, index: int, field: str, field_at: int, at: int) -> None:
        self.index = index
        self.field = field
        self.field_at = field_at
        self.at = at

    def eval(self, run: Evaluation, env: Env) -> Any:
        return run.member(env[self.index], self.field, self.field_at)


def _index(run: Evaluation, value: Any, index: Any, at: int) -> Any:
    if value is None or index is None:
        return None
    if value is UNKNOWN or index is UNKNOWN:
        return UNKNOWN
    if run.graph.dry and isinstance(value, list) and is_number(index) and holds_unknown(value):
        return value[int(index)] if -len(value) <= index < len(value) else value[0]
    if isinstance(value, dict) and not isinstance(index, list | dict):
        is_pair = is_number(index) and index in (0, 1) and value.keys() == {"key", "value"}
        return value.get(("key", "value")[int(index)] if is_pair else to_text(index))
    if isinstance(value, list | str) and is_number(index):
        return value[int(index)] if index == int(index) and -len(value) <= index < len(value) else None
    if isinstance(value, list) and type(index) is str:
        run.spend(len(value))
        return run.items([item.get(index) if isinstance(item, dict) else None for item in value])
    run.fault("wrong-type", at, f"Found {noun(value)} indexed by {noun(index)}. Index a list by a number.")
    return None


class Collection(Expr):
    """A list, or with `fields` an object."""

    __slots__ = ("fields", "values")

    def __init__(self, values: list[Expr], fields: list[str] | None, at: int) -> None:
        self.values = values
        self.fields = fields
        self.at = at

    def link(self, linker: Linker) -> Expr:
        self.values = [linker.link(value) for value in self.values]
        return self

    def eval(self, run: Evaluation, env: Env) -> Any:
        values = [value.eval_or_fault(run, env) for value in self.values]
        return self.holding(run, [None if value is FAULT else value for value in values])

    def holding(self, run: Evaluation, values: Iterable[Any]) -> Any:
        if self.fields is None:
            return run.graph.items(values)
        return run.graph.record(dict(zip(self.fields, values, strict=True)))


class Names(Expr):
    """A list of names, `(x, i)`, which means something only before `=>`."""

    __slots__ = ("items",)

    def __init__(self, items: list[Expr], at: int) -> None:
        self.items = items
        self.at = at

    def link(self, linker: Linker) -> Expr:
        linker.report(ERROR, "syntax", self.at, "( ) holds one value. Write a list in [ ].")
        return Broken(self.at)
