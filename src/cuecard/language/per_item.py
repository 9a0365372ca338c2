"""`x => …`, which may run over every row of a file at each key.

What does not depend on the item is worked out once. The rest runs a column at a time where it can, so that
the loops are Python's own; it gives what `eval` would give item by item.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import compress, repeat
from operator import not_
from typing import TYPE_CHECKING, Any, NamedTuple

from cuecard.language import operators
from cuecard.language.calls import Apply
from cuecard.language.evaluation import Evaluation, Unsound
from cuecard.language.expressions import (
    Broken,
    Cases,
    Chain,
    Collection,
    Env,
    Expr,
    ItemField,
    Literal,
    Local,
    Read,
)
from cuecard.language.habits import OTHER_LANGUAGE
from cuecard.language.problems import ERROR
from cuecard.language.values import PENDING, SCALARS, kinds_of

if TYPE_CHECKING:
    from cuecard.language.linker import Linker

FEW_ITEMS = 16
"""Up to here, going item by item is quicker."""


class Steady(Expr):
    """A part that is the same for every item, such as the `sum(rows.ms)` in each row's share of it."""

    __slots__ = ("expr", "value")

    def __init__(self, expr: Expr) -> None:
        self.expr = expr
        self.at = expr.at
        self.value: Any = PENDING

    def eval(self, run: Evaluation, env: Env) -> Any:
        if self.value is PENDING:
            self.value = self.expr.eval(run, env)
        return self.value


class PerItem(Expr):
    """A formula for each item, `x => …`.

    `steady` are the parts of its body whose values last for one pass over a list.
    """

    __slots__ = ("body", "cost", "names", "steady")

    def __init__(self, names: list[str], body: Expr, at: int) -> None:
        self.names = names
        self.body = body
        self.at = at
        self.cost = 1
        self.steady: list[Steady] = []

    @property
    def item_names(self) -> list[str]:
        return self.names

    def link(self, linker: Linker) -> Expr:
        message = (
            "x => … is only for a function's argument, as in map(xs, x => …): write the formula there. "
            "For a press, write the action alone: set($n, $n + 1). A field sets its own $name."
        )
        linker.report(ERROR, OTHER_LANGUAGE, self.at, message)
        return Broken(self.at)

    def eval(self, run: Evaluation, env: Env) -> Callable[[list[Any]], list[Any]]:
        return lambda items: self._over(items, run, env)

    def _over(self, items: list[Any], run: Evaluation, env: Env) -> list[Any]:
        run.spend(len(items) * self.cost)
        columns = [items] if len(self.names) == 1 else [items, [*map(float, range(len(items)))]]
        try:
            return _Rows(run, env, columns).column(self.body)
        finally:
            for part in self.steady:
                part.value = PENDING


class _Rows(NamedTuple):
    """`env` has the value of each outer per-item name, and `columns` all the values of each inner one."""

    run: Evaluation
    env: Env
    columns: list[list[Any]]

    def column(self, expr: Expr) -> list[Any]:
        run, env, columns = self
        if len(columns[0]) > FEW_ITEMS:
            match expr:
                case Local(index=index) if index >= len(env):
                    return columns[index - len(env)]
                case ItemField(index=index) if index >= len(env):
                    return run.members(columns[index - len(env)], expr.field, expr.field_at)
                case Literal() | Read() | Steady() | Local() | ItemField():
                    return [expr.eval(run, (*env, *(column[0] for column in columns)))] * len(columns[0])
                case Chain():
                    return self._chain(expr)
                case Cases():
                    return self._cases(expr)
                case Collection() if expr.values:
                    with suppress(Unsound):
                        return self._collections(expr)
                case Apply() if type(expr) is Apply and expr.arguments:
                    return expr.call_for_each(run, [self.column(part) for _, part, _ in expr.arguments])
        return [*map(expr.eval, repeat(run), map(env.__add__, zip(*columns, strict=True)))]

    def _chain(self, chain: Chain) -> list[Any]:
        values = self.column(chain.first)
        for symbol, operand, at in chain.rest:
            if symbol == "&&":
                values = self._replace_where(values, values, operand)
            elif symbol == "||":
                values = self._replace_where([*map(not_, values)], values, operand)
            elif symbol == "??":
                values = self._replace_where([value is None for value in values], values, operand)
            else:
                values = operators.apply_to_each(self.run, symbol, values, self.column(operand), at)
        return values

    def _cases(self, cases: Cases) -> list[Any]:
        values = [None] * len(self.columns[0])
        undecided = [True] * len(values)
        for test, then in reversed(cases.cases):
            passed = self._replace_where(undecided, [False] * len(values), test)
            values = self._replace_where(passed, values, then)
            undecided = [was and not now for was, now in zip(undecided, passed, strict=True)]
        return self._replace_where(undecided, values, cases.otherwise)

    def _collections(self, collection: Collection) -> list[Any]:
        columns = [*map(self.column, collection.values)]
        rows, fields = zip(*columns, strict=True), collection.fields
        if not all(kinds_of(column) <= SCALARS for column in columns):
            return [collection.holding(self.run, row) for row in rows]
        # Flat ones are left plain, like a file's rows, since those are measured all at once.
        return [*map(list, rows)] if fields is None else [*map(dict, map(zip, repeat(fields), rows))]

    def _replace_where(self, chosen: Sequence[Any], values: list[Any], expr: Expr) -> list[Any]:
        """`values`, with the expression's in the chosen rows. It does not run for the others."""
        if all(chosen):
            return self.column(expr)
        rows = self._replace(columns=[[*compress(column, chosen)] for column in self.columns])
        values = values[:]
        for index, value in zip(compress(range(len(values)), chosen), rows.column(expr), strict=True):
            values[index] = value
        return values
