"""Calls within expressions: of functions, action steps, sources and components."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from itertools import repeat
from typing import TYPE_CHECKING, Any

from cuecard.language import habits
from cuecard.language.arguments import Bound, Given, build, match, missing, too_many
from cuecard.language.evaluation import Evaluation, Misuse
from cuecard.language.expressions import Broken, Chain, Env, Expr, Literal, Read, ReadState
from cuecard.language.problems import ERROR, Note
from cuecard.language.terms import Action
from cuecard.language.types import ANY, NO_BLANK, NUMBER, UNFIT, PerItemType, Remarks, StateType
from cuecard.language.unknown import UNKNOWN, holds_unknown
from cuecard.language.values import NUMBERS, PENDING, Items, kinds_of, noun
from cuecard.language.vocabulary import Callee, Component, Function, Param, Source, Verb

if TYPE_CHECKING:
    from cuecard.language.linker import Linker

# Building an element takes about as long as this many plain operations.
_ELEMENT_COST = 20
# In `sort(xs, (a, b) => …)`, any other second name is meant as a second item.
_INDEX_NAMES = {"i", "j", "k", "n", "ix", "idx", "index", "pos", "at", "_"}
_TESTS = {"<", ">", "<=", ">=", "==", "!="}


class Written:
    """An argument in a call."""

    __slots__ = ("at", "expr", "name")

    def __init__(self, name: str | None, expr: Expr, at: int) -> None:
        self.name = name
        self.expr = expr
        self.at = at


class Call(Expr):
    """A call as parsed. `callee` is `None` for an unknown function, which has been reported."""

    __slots__ = ("arguments", "callee")

    def __init__(self, callee: Callee | None, arguments: list[Written], at: int) -> None:
        self.callee = callee
        self.arguments = arguments
        self.at = at

    def link(self, linker: Linker) -> Expr:
        callee = self.callee
        if isinstance(callee, Component):
            return self._component(callee, linker)
        if callee is None:
            for argument in self.arguments:
                linker.link_argument(argument.expr)
            return Broken(self.at)
        if advice := self._habit(callee):
            linker.report(ERROR, habits.OTHER_LANGUAGE, self.at, advice)
            return Broken(self.at)
        arguments = self._match(callee, linker)
        if arguments is None:
            return Broken(self.at)
        if isinstance(callee, Source):
            return self._source(callee, arguments, linker)
        assert isinstance(callee, Function)
        if isinstance(callee, Verb):
            with linker.at_press():
                return self._verb(callee, arguments, linker)
        linked = [
            (param, linker.link_argument(expr) if isinstance(param.type, PerItemType) else linker.link(expr))
            for param, expr in arguments
        ]
        return Apply(callee, linked, self.at)

    def _habit(self, callee: Callee) -> str | None:
        """Put arguments from Python's order into ours. Gives the advice for any other foreign call."""
        given, params = self.arguments, callee.params
        takes_f = any(type(param.type) is PerItemType for param in params)
        for argument in given if takes_f else ():
            argument.name = "f" if argument.name == "key" else argument.name
        if len(given) == 2 and params[0].exact is Items and not (given[0].name or given[1].name):
            first = given[0].expr
            if first.item_names or (callee.name == "join" and type(getattr(first, "value", None)) is str):
                given.reverse()
        names = [argument.expr.item_names for argument in given if argument.expr.item_names]
        if callee.name == "sort" and names and not set(names[0][1:]) <= _INDEX_NAMES:
            return habits.COMPARATOR
        # SQL names a column bare: `filter(rows, ms > 100)`.
        f = given[1].expr if takes_f and len(given) > 1 else None
        if type(f) is Chain and any(symbol in _TESTS for symbol, _, _ in f.rest[-1:]):
            return f"{callee.name} needs x => before its test. {habits.MISUSES['filter']}"
        spread = isinstance(callee, Function) and callee.spread
        unknown = any(argument.name and argument.name not in callee.by_name for argument in given)
        fits = sum(param.required for param in params) <= len(given) <= len(params)
        if callee.name in habits.MISUSES and ((names and not takes_f) or unknown or not (spread or fits)):
            return f"{callee.name} does not take these arguments. {habits.MISUSES[callee.name]}"
        return None

    def _match(self, callee: Callee, linker: Linker) -> list[tuple[Param, Expr]] | None:
        notes: list[Note] = []
        if isinstance(callee, Function) and callee.spread:
            arguments = [(callee.params[0], argument.expr) for argument in self.arguments]
        else:
            matched, excess = match(callee, self.arguments[: len(callee.params) + 1], notes)
            notes += [too_many(callee, argument.at) for argument in excess]
            arguments = [(param, argument.expr) for param, argument in matched.items()]
        filled = {param for param, _ in arguments}
        notes += [missing(callee, p, self.at) for p in callee.params if p.required and p not in filled]
        for note in notes:
            linker.report(*note)
        if not any(note.severity == ERROR for note in notes):
            return arguments
        for argument in self.arguments:
            linker.link_argument(argument.expr)
        return None

    def _component(self, spec: Component, linker: Linker) -> Expr:
        given = []
        for argument in self.arguments:
            expr = argument.expr = linker.link(argument.expr)
            known = isinstance(expr, Literal)
            given.append(Given(argument.name, argument.at, getattr(expr, "value", PENDING), known))
        # Checked here too, since a branch that is not taken is never evaluated.
        bound = Bound(spec, given, self.at, linker.graph.vocabulary.prose, closed=True)
        for note in bound.notes:
            linker.report(*note)
        if spec.binding:
            written = dict(zip(given, self.arguments, strict=True))
            linker.field(
                spec, {param: written[argument].expr for param, (argument, _) in bound.slots.items()}
            )
        linker.cost += _ELEMENT_COST
        if spec.acts:
            linker.scope.acting.append(linker)
        return Build(spec, self.arguments, linker, self.at)

    def _verb(self, verb: Verb, arguments: list[tuple[Param, Expr]], linker: Linker) -> Expr:
        linked = [(param, linker.link(expr)) for param, expr in arguments]
        for param, expr in linked:
            if isinstance(param.type, StateType):
                if not isinstance(expr, ReadState):
                    message = f"{verb.name} changes state. Give it a $name: {verb.signature()}."
                    linker.report(ERROR, "wrong-type", expr.at, message)
                    return Broken(self.at)
                expr.cell.assigned += 1
            elif isinstance(expr, Literal) and _convert(param, expr.value) is UNFIT:
                linker.report(ERROR, "wrong-type", expr.at, _unfit(verb, param, expr.value))
                return Broken(self.at)
        return Step(verb, linked, self.at)

    def _source(self, source: Source, arguments: list[tuple[Param, Expr]], linker: Linker) -> Expr:
        args = {}
        for param, expr in arguments:
            value = _convert(param, expr.value) if isinstance(expr, Literal) else UNFIT
            if value is UNFIT:
                message = (
                    f"{source.name}'s {param.name} must be written out as {param.type.wanted}: "
                    f"{source.signature()}."
                )
                linker.report(ERROR, "wrong-type", expr.at, message)
                return Broken(self.at)
            if value is not None:
                args[param.name] = value
        return Read(linker.scope.source(source, args, self.at), self.at).link(linker)


def _convert(param: Param, value: Any) -> Any:
    if value is None:
        return UNFIT if param.required and param.type.blank is not None else None
    remarks = Remarks()
    converted = param.type.convert(value, remarks)
    return UNFIT if any(severity == ERROR for severity, _ in remarks) else converted


def _unfit(callee: Callee, param: Param, value: Any) -> str:
    decimals = " For decimals, write round(x, 1)." * (callee.name == "format" and type(value) is str)
    wanted = f"Give it {param.type.wanted}: {callee.signature()}.{decimals}"
    return f"{callee.name}'s {param.name} got {noun(value)}. {wanted}"


class Apply(Expr):
    """A function's call. It may run for each row of a file, so what can be is decided beforehand."""

    __slots__ = ("arguments", "function", "in_order")

    def __init__(self, function: Function, arguments: list[tuple[Param, Expr]], at: int) -> None:
        self.function = function
        self.arguments = [(param, expr, _getter(param, expr)) for param, expr in arguments]
        self.in_order = function.spread or all(p.bit == 1 << n for n, (p, _) in enumerate(arguments))
        self.at = at

    def eval(self, run: Evaluation, env: Env) -> Any:
        values = self.values(run, env)
        if run.graph.dry and holds_unknown(values):
            # A list may still show its records' fields. Anything else would be the stand-in's own.
            result = None if any(value is UNKNOWN for value in values) else self._call(run, values, run)
            return result if result and isinstance(result, list | dict) else UNKNOWN
        return self._call(run, values, run)

    def values(self, run: Evaluation, env: Env) -> list[Any]:
        return [get(run, env) for _, _, get in self.arguments]

    def _call(self, run: Evaluation, values: list[Any], context: object) -> Any:
        """`context` is what the function is handed first."""
        function, in_order = self.function, self.in_order
        for index, (param, expr, _) in enumerate(self.arguments):
            value = values[index]
            if value is None:
                if not param.required:
                    in_order = False
                elif param.type.blank is NO_BLANK:
                    return None
                else:
                    values[index] = param.type.blank
            elif type(value) is not param.exact and param.type is not ANY:
                values[index] = _convert(param, value)
                if values[index] is UNFIT:
                    run.fault("wrong-type", expr.at, _unfit(function, param, value))
                    return None
        run.at = self.at
        try:
            return function.call(context, *values) if in_order else self._call_with_gaps(context, values)
        except Misuse as misuse:
            run.fault("wrong-type", self.at, f"{function.name} {misuse}")
            return None

    def _call_with_gaps(self, context: object, values: list[Any]) -> Any:
        """An optional argument that is null is left out."""
        if self.function.spread:
            return self.function.call(context, *[value for value in values if value is not None])
        given = zip(self.arguments, values, strict=True)
        named = {param.key: value for (param, *_), value in given if param.required or value is not None}
        return self.function.call(context, **named)

    def call_for_each(self, run: Evaluation, columns: list[list[Any]]) -> list[Any]:
        """The call's value in each row, given a column for each argument."""
        params = [param for param, _, _ in self.arguments]
        if self.in_order and all(map(_need_no_converting, params, columns)):
            run.at = self.at
            with suppress(Misuse):
                return [*map(self.function.call, repeat(run), *columns)]
        return [self._call(run, [*values], run) for values in zip(*columns, strict=True)]


def _need_no_converting(param: Param, values: list[Any]) -> bool:
    kinds = kinds_of(values)
    if param.type is ANY:
        return type(None) not in kinds
    return kinds <= NUMBERS if param.type is NUMBER else kinds == {param.exact}


def _getter(param: Param, expr: Expr) -> Callable[[Evaluation, Env], Any]:
    if type(param.type) is StateType and isinstance(expr, Read):
        return lambda *_: expr.cell
    return expr.eval


class Step(Apply):
    """A step of an action. Evaluating it only makes the action; the press calls it."""

    __slots__ = ()

    def eval(self, run: Evaluation, env: Env) -> Any:
        return Action([(self, env)])

    def call(self, press: object, run: Evaluation, env: Env) -> Any:
        return self._call(run, self.values(run, env), press)


class Build(Expr):
    """A component's call within a formula."""

    __slots__ = ("arguments", "scope", "spec")

    def __init__(self, spec: Component, arguments: list[Written], linker: Linker, at: int) -> None:
        self.spec = spec
        self.arguments = arguments
        self.scope = linker.scope
        self.at = at

    def eval(self, run: Evaluation, env: Env) -> Any:
        given = [
            Given(
                argument.name,
                argument.at,
                argument.expr.eval_or_fault(run, env),
                type(argument.expr) is Literal,
            )
            for argument in self.arguments
        ]
        element, notes = build(self.spec, given, self.at, run.graph.vocabulary.prose, run.owner)
        for note in notes:
            run.notes.setdefault((note.code, note.at), note)
        if self.spec.binding and not element.lacking and "name" in element.args:
            self.scope.state(element.args["name"]).offer(self.spec, element.args, self)
        return element
