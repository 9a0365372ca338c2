"""The parser's stack: one frame for the statement, and one for each open bracket.

A frame gathers one item at a time, by operator precedence. The frames here make an expression of
their items; those in `live_frames.py` hand them on.
"""

from __future__ import annotations

from typing import Any

from cuecard.language import habits
from cuecard.language.calls import Call, Written
from cuecard.language.expressions import (
    Broken,
    Cases,
    Chain,
    Collection,
    Expr,
    Literal,
    Names,
    Path,
    Ref,
    Unary,
)
from cuecard.language.graph import Cell
from cuecard.language.limits import OverLimit
from cuecard.language.linker import Linker
from cuecard.language.per_item import PerItem
from cuecard.language.problems import ERROR, WARNING
from cuecard.language.scope import Scope
from cuecard.language.values import to_text
from cuecard.language.vocabulary import Callee, Verb

REFUSED, PER_ITEM, CONDITION, NOT, UNARY = -1, 0, 1, 4, 9
"""Precedences, among those of the binary operators."""
_ORDERS = ("<", ">", "<=", ">=")
_AS_CALLS = ("**", "in", "not in")


class Frame:
    """A statement or an open bracket, with the item that is being read in it.

    `operand` is `None` where a value is awaited. `waiting` holds (precedence, symbol, left, offset).
    """

    __slots__ = (
        "at",
        "gap",
        "key",
        "key_at",
        "line",
        "operand",
        "parent",
        "scope",
        "stray",
        "suspect",
        "waiting",
    )

    closer = ""
    keyed = False
    """Whether its items may have names."""
    takes_text = takes_list = takes_call = False
    """Which kinds of item it takes while they are still open."""

    def __init__(self, scope: Scope, parent: Any, at: int) -> None:
        self.scope = scope
        self.parent: Frame = parent
        self.at = at
        self.operand: Expr | None = None
        self.waiting: list[tuple[int, str, Any, int]] | None = None
        self.key: str | None = None
        self.key_at = self.line = 0
        self.gap = 0
        """Where a comma was missing before this item."""
        self.suspect = self.stray = False

    def begin(self, start: Any, at: int) -> None:
        """The item starts with this text, list or call. An operator may yet follow it."""

    def complete(self, text: str) -> None:
        """The open text that the item started with has ended."""

    def take(self, expr: Expr) -> None:
        raise NotImplementedError

    def finish(self, cut: bool) -> Expr:
        raise NotImplementedError

    def awaits(self, name: str) -> bool:
        """Whether `name =` would be a named argument."""
        return False

    def push(self, precedence: int, symbol: str, left: Any, at: int) -> None:
        if self.waiting is None:
            self.waiting = []
        self.waiting.append((precedence, symbol, left, at))
        self.operand = None

    def pop(self) -> tuple[int, str, Any, int]:
        assert self.waiting
        return self.waiting.pop()

    @property
    def last_symbol(self) -> str | None:
        """The operator that waits for the value being read."""
        return self.waiting[-1][1] if self.waiting else None

    @property
    def is_after_percent(self) -> bool:
        """Whether a number and `%` were the last tokens, as in `15%`."""
        if self.last_symbol != "%":
            return False
        left = self.waiting[-1][2]  # type: ignore[index]
        return _is_literal(left.rest[-1][1] if type(left) is Chain else left, float)

    def reduce(self, weakest: int) -> Expr:
        """Apply the waiting operators that bind at least this tightly."""
        right, waiting = self.operand, self.waiting
        assert right is not None
        while waiting and waiting[-1][0] >= weakest:
            right = self.apply(right)
        return right

    def apply(self, right: Expr) -> Expr:
        precedence, symbol, left, at = self.pop()
        if precedence == UNARY:
            if isinstance(right, Literal) and type(right.value) is float and symbol != "!":
                return Literal(-right.value if symbol == "-" else right.value, at)
            return Unary(symbol, right, at)
        if precedence == PER_ITEM:
            return PerItem(left, right, at) if left else right
        if precedence == NOT:
            return Unary("!", right, at)
        if precedence == CONDITION:
            if symbol == "?":
                self.fault(
                    "syntax", at, "This ? has no : after it. Write test ? a : b, with null for nothing."
                )
                left, right = (left, right), Literal(None, at)
            elif symbol == "if":
                self.fault(habits.OTHER_LANGUAGE, at, habits.CONDITION)
                return Broken(at)
            cases = right if type(right) is Cases else Cases(right)
            cases.cases.append(left)
            cases.at = left[0].at
            return cases
        if symbol in _AS_CALLS:
            name, pair = ("pow", (left, right)) if symbol == "**" else ("contains", (right, left))
            call = Call(self.scope.graph.vocabulary.callees[name], [Written(None, x, x.at) for x in pair], at)
            return Unary("!", call, at) if symbol == "not in" else call
        if advice := _habit(left, symbol, right):
            if not self.refused:
                self.fault(habits.OTHER_LANGUAGE, at, advice)
            return Broken(at)
        if symbol in ("%", "||") and (doubt := _doubt(left, symbol, right)):
            self.scope.graph.report(WARNING, "two-meanings", at, doubt)
        if symbol == "%" and (inner := _wrapped_remainder(left)):
            notes = self.scope.graph.syntax_notes
            notes[:] = [note for note in notes if (note.code, note.at) != ("two-meanings", inner)]
        symbol = symbol * 2 if symbol in ("&", "|") else symbol
        chain = left if type(left) is Chain else Chain(left)
        chain.rest.append((symbol, right, at))
        return chain

    def fault(self, code: str, at: int, message: str, severity: str = ERROR) -> None:
        """Report a slip after which no action that depends on this item may run."""
        self.suspect = True
        self.scope.graph.report(severity, code, at, message)

    @property
    def refused(self) -> bool:
        return bool(self.waiting) and self.waiting[0][0] == REFUSED  # type: ignore[index]

    def refuse(self, at: int, advice: str) -> None:
        """This item is in another language. The rest of it is read only for its brackets, and dropped."""
        if not self.refused:
            self.fault(habits.OTHER_LANGUAGE, at, advice)
            # No operator reduces past this, and nothing is drawn while one waits.
            self.waiting = [(REFUSED, "", None, at)]
        self.operand = Broken(at)

    def cell(self, expr: Expr) -> Cell:
        if type(expr) is Ref:
            return self.scope.use(expr.name, expr.at)
        return Linker(self.scope).formula(expr)


class ExpressionFrame(Frame):
    """A bracket whose items make one expression."""

    __slots__ = ("items",)

    def __init__(self, scope: Scope, parent: Frame, at: int) -> None:
        super().__init__(scope, parent, at)
        self.items: list[Any] = []

    def take(self, expr: Expr) -> None:
        self.items.append(expr)

    def finish(self, cut: bool) -> Expr:
        if self.suspect:
            self.parent.suspect = True
        return self.expression()

    def expression(self) -> Expr:
        raise NotImplementedError

    def collection(self, fields: list[str] | None) -> Expr:
        values = [item.value for item in self.items if type(item) is Literal]
        if len(values) < len(self.items):
            return Collection(self.items, fields, self.at)
        graph = self.scope.graph
        try:
            value = (
                graph.items(values)
                if fields is None
                else graph.record(dict(zip(fields, values, strict=True)))
            )
        except OverLimit as limit:
            self.parent.fault("limit", self.at, str(limit))
            return Broken(self.at)
        return Literal(value, self.at)


class ListFrame(ExpressionFrame):
    """An open `[…]` within a formula."""

    __slots__ = ()

    closer = "]"

    def expression(self) -> Expr:
        return self.collection(None)


class ObjectFrame(ExpressionFrame):
    """An open `{…}`."""

    __slots__ = ("fields", "whole")

    closer = "}"
    keyed = True

    def __init__(self, scope: Scope, parent: Frame, at: int) -> None:
        super().__init__(scope, parent, at)
        self.fields: list[str] = []
        self.whole = True

    def take(self, expr: Expr) -> None:
        field = expr.name.lstrip("$") if self.key is None and type(expr) is Ref else self.key
        if field is None and type(expr) is Broken:
            self.whole = False
        elif field is None and type(expr) is Call:
            self.fault(habits.OTHER_LANGUAGE, expr.at, f"{habits.ARROW} For a press, write the action alone.")
        elif field is None and self.parent.key and self.parent.closer == ")":
            self.fault(habits.OTHER_LANGUAGE, expr.at, habits.PROP)
        elif field is None:
            self.fault(
                "syntax", expr.at, "A value in { } has no name. Write {name: value}, or a list in [ ]."
            )
        else:
            self.fields.append(field)
            self.items.append(expr)

    def expression(self) -> Expr:
        return self.collection(self.fields) if self.whole else Broken(self.at)


class GroupFrame(ExpressionFrame):
    """An open `(…)` that is no call."""

    __slots__ = ()

    closer = ")"

    def expression(self) -> Expr:
        return self.items[0] if len(self.items) == 1 else Names(self.items, self.at)


class IndexFrame(ExpressionFrame):
    """An open `[…]` after a value."""

    __slots__ = ("base",)

    closer = "]"

    def __init__(self, scope: Scope, parent: Frame, base: Expr, at: int) -> None:
        super().__init__(scope, parent, at)
        self.base = base

    def expression(self) -> Expr:
        parent = self.parent
        if len(self.items) == 1:
            return step_into(self.base, self.items[0], self.at)
        if parent.closer and not parent.waiting:
            # No index, then, but the next item without its comma.
            parent.take(self.base)
            parent.key, parent.gap = None, self.at
            return self.collection(None)
        parent.fault("syntax", self.at, "An index is one value. Write it as in xs[0].")
        return self.base


class CallFrame(ExpressionFrame):
    """The arguments of a call within a formula."""

    __slots__ = ("callee", "name_at")

    closer = ")"
    keyed = True

    def __init__(self, scope: Scope, parent: Frame, callee: Callee | None, name_at: int, at: int) -> None:
        super().__init__(scope, parent, at)
        self.callee = callee
        self.name_at = name_at

    def awaits(self, name: str) -> bool:
        return self.callee is not None and name in self.callee.by_name

    def take(self, expr: Expr) -> None:
        self.items.append(Written(self.key, expr, self.key_at if self.key else expr.at))

    def expression(self) -> Expr:
        return Call(self.callee, self.items, self.name_at)


def _habit(left: Expr, symbol: str, right: Expr) -> str | None:
    """The advice for an operator that another language would read otherwise."""
    if symbol in _ORDERS:
        return habits.CHAINED if type(left) is Chain and left.rest[-1][0] in _ORDERS else None
    if symbol == "%":
        return habits.TEMPLATE if type(left) is Literal and "%" in to_text(left.value) else None
    if symbol in ("&", "|") and _is_literal(right, float):
        return habits.BITS
    if symbol == "&" and (_is_literal(left, str) or _is_literal(right, str)):
        return habits.JOIN
    if symbol == "||" and type(left) is Literal and type(left.value) is str and left.value:
        return habits.JOIN
    return habits.STEPS if type(left) is Call and isinstance(left.callee, Verb) else None


def _doubt(left: Expr, symbol: str, right: Expr) -> str | None:
    """The warning for a form that is sound here, but is often meant as Python or SQL has it."""
    if symbol == "%" and type(left) is Chain and left.rest[-1][0] == "-":
        return "% keeps the sign of its left side: -1 % 3 is -1. To wrap around, write (a - b + n) % n."
    if symbol == "||" and type(right) is Literal and type(text := right.value) is str and text.strip():
        return f"|| gives its left side unless that is empty. {habits.JOIN}" if text[0] in " ,:" else None
    return None


def _wrapped_remainder(left: Expr) -> int | None:
    """The place of the % in `x % n + n` or `n + x % n`. Under a second %, every language gives the same."""
    if type(left) is not Chain or left.rest[-1][0] != "+":
        return None
    added = left.rest[-1][1]
    steps = [*left.rest[-2:-1], *(added.rest[-1:] if type(added) is Chain else ())]
    return next((at for symbol, _, at in steps if symbol == "%"), None)


def _is_literal(expr: Expr, kind: type) -> bool:
    return type(expr) is Literal and type(expr.value) is kind


def step_into(base: Expr, step: str | Expr, at: int) -> Path:
    path = base if type(base) is Path else Path(base)
    path.steps.append((step, at))
    return path


def field_name(literal: Any) -> str | None:
    return to_text(literal) if type(literal) in (str, float, bool) else None
