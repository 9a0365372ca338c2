"""Matching a component's arguments to its parameters, and mending the slips that models make."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from cuecard.language import habits
from cuecard.language.lists import LiveList
from cuecard.language.problems import ERROR, WARNING, Note, nearest
from cuecard.language.terms import LEFT_OUT, Element, Growing
from cuecard.language.types import (
    NO_BLANK,
    UNFIT,
    BlockType,
    BooleanType,
    EnumType,
    NumberType,
    Remarks,
    ScalarType,
    TextType,
)
from cuecard.language.unknown import UNKNOWN
from cuecard.language.values import FAULT, PENDING, noun, read_number
from cuecard.language.vocabulary import Callee, Component, Param
from cuecard.spelled import Spelled

_NEVER_LISTS = (TextType, NumberType, ScalarType, EnumType, BlockType)


class Given:
    """An argument as it was written. Only a `literal` is quoted in a problem."""

    __slots__ = ("at", "literal", "name", "source", "value")

    def __init__(self, name: str | None, at: int, value: Any, literal: bool = False) -> None:
        self.name = name
        self.at = at
        self.value = value
        self.literal = literal
        self.source: Any = None

    def fit(self, param: Param, remarks: Remarks) -> Any:
        """The value for this parameter, or the open text or list that it can follow, or `UNFIT`."""
        source, value = self.source, self.value
        if type(source) is LiveList:
            if param.is_list:
                return source
            if isinstance(param.type, _NEVER_LISTS):
                return UNFIT
        elif value is PENDING and type(source) is Growing and param.streams and param.exact is str:
            return source
        if type(value) is param.exact or value is None or value is PENDING or value is FAULT:
            return value
        if value is UNKNOWN and not isinstance(param.type, TextType):
            return FAULT
        return param.type.convert(value, remarks)

    def found(self) -> str:
        if self.literal and type(self.value) is str:
            return f'"{self.value[:40]}"' if self.value.isprintable() else "text"
        return "a list" if type(self.source) is LiveList else noun(self.value)


def match(callee: Callee, given: Sequence[Any], notes: list[Note]) -> tuple[dict[Param, Any], list[Any]]:
    """Each argument by the parameter that its name or position gives it, and those that are one too many."""
    matched: dict[Param, Any] = {}
    excess = []
    for argument in given:
        if argument.name is None:
            param = next((p for p in callee.params if p not in matched), None)
            if param is None:
                excess.append(argument)
                continue
        elif (param := callee.by_name.get(argument.name)) is None:
            near = nearest(argument.name, [p.name for p in callee.params if p not in matched])
            fix = f"It was taken as {near}; write that." if near else f"Use {callee.signature()}."
            message = f"{callee.name} has no argument named {argument.name}. {fix}"
            notes.append(Note(WARNING if near else ERROR, "unknown-argument", argument.at, message))
            if near is None:
                continue
            param = callee.by_name[near]
        elif param in matched and getattr(matched[param], "value", PENDING) is not None:
            message = f"{callee.name} was given {param.name} twice. Remove one: {callee.signature()}."
            notes.append(Note(ERROR, "excess-argument", argument.at, message))
        matched[param] = argument
    return matched, excess


def too_many(callee: Callee, at: int) -> Note:
    message = (
        f"{callee.name} takes at most {len(callee.params)} arguments. Remove the rest: {callee.signature()}."
    )
    return Note(ERROR, "excess-argument", at, message)


def missing(callee: Callee, param: Param, at: int) -> Note:
    return Note(
        ERROR, "missing-argument", at, f"{callee.name} needs {param.name}. Write {callee.signature()}."
    )


class Bound:
    """The outcome of binding: for each parameter its argument and value, and the problems."""

    def __init__(
        self, spec: Component, given: Sequence[Given], at: int, prose: Component, closed: bool
    ) -> None:
        self.spec = spec
        self.notes: list[Note] = []
        self.slots: dict[Param, tuple[Given, Any]] = {}
        self.left_out = False
        self._prose = prose
        matched, excess = match(spec, given[: 2 * len(spec.params) + 1], self.notes)
        if closed and (advice := self._habit(matched, excess)):
            self.notes.append(Note(ERROR, habits.OTHER_LANGUAGE, at, advice))
        strays: list[tuple[Given, Param | None]] = []
        for param, argument in matched.items():
            if (closed and self._belongs_further_on(argument, param, matched)) or not self._put(
                argument, param
            ):
                strays.append((argument, param))
        strays += [(argument, None) for argument in excess if argument.value is not None]
        for argument, home in strays:
            self._rehome(argument, home)
        for param in spec.params:
            if param.required:
                self._require(param, at, closed, strays)

    def _habit(self, matched: dict[Param, Given], excess: list[Given]) -> str | None:
        """The advice for `Surface(a, b)`, `Text("a", {muted: true})` and `Table(records)`."""
        spec, given = self.spec, [*matched.items(), *((None, argument) for argument in excess)]
        blocks = [param for param, argument in given if isinstance(argument.value, Element)]
        is_lone = any(param and param.is_list and param.type.holds_blocks for param in blocks)
        if is_lone and any(param is None or not param.type.holds_blocks for param in blocks):
            return f"{spec.name} takes its blocks as one list, [a, b]. Write {spec.signature()}."
        for param, argument in given:
            props = argument.value
            is_props = isinstance(props, dict) and props and props.keys() <= spec.by_name.keys()
            if is_props and (param is None or self._fit(argument, param)[0] is UNFIT):
                return f"Write each argument as name=value, without {{ }}: {spec.signature()}."
        return habits.TABLE if spec.name == "Table" and len(given) == 1 and "rows" in spec.by_name else None

    def _fit(self, argument: Given, param: Param) -> tuple[Any, Remarks]:
        remarks = Remarks()
        remarks.prose = self._prose
        return argument.fit(param, remarks), remarks

    def _fits_cleanly(self, argument: Given, param: Param) -> bool:
        if type(argument.source) is LiveList:
            return param.is_list
        if isinstance(param.type, BooleanType):
            return type(argument.value) is bool
        value, remarks = self._fit(argument, param)
        return value is not UNFIT and value is not PENDING and value is not None and not remarks

    def _put(self, argument: Given, param: Param) -> bool:
        value, remarks = self._fit(argument, param)
        if value is UNFIT:
            return False
        self.slots[param] = (argument, value)
        for why, text in remarks.items():
            self.notes.append(Note(*why, argument.at, f"{self.spec.name}'s {param.name} {text}"))
        return True

    def _belongs_further_on(self, argument: Given, param: Param, matched: dict[Param, Given]) -> bool:
        word = argument.value
        if argument.name or not argument.literal or param.required or param.members or type(word) is not str:
            return False
        later = self.spec.params[self.spec.params.index(param) + 1 :]
        return word in self.spec.choice_words and any(word in p.members and p not in matched for p in later)

    def _rehome(self, argument: Given, home: Param | None) -> None:
        spec = self.spec
        # Moving a computed value would hide a mistake that only some states show.
        movable = argument.name is None and (
            argument.literal or type(argument.value) not in (str, float, bool, Spelled)
        )
        others = [p for p in spec.params if movable and p is not home and self._fits_cleanly(argument, p)]
        free = [p for p in others if p not in self.slots or self.slots[p][1] is None]
        fitting = [p for p in free if p.members] or [p for p in free if p.required]
        if not fitting and not (home and home.members and type(argument.value) is str):
            fitting = free
        swaps = [p for p in others if home and p not in free and self._fits_cleanly(self.slots[p][0], home)]
        if (
            home
            and len(swaps) == 1
            and (home.required or not fitting)
            and (home.required or swaps[0].exact is None)
        ):
            self._put(self.slots[swaps[0]][0], home)
            fitting = swaps
        if len(fitting) == 1:
            self._put(argument, fitting[0])
            message = f"{argument.found()} was moved to {fitting[0].name}. The order is {spec.signature()}."
            self.notes.append(Note(WARNING, "wrong-slot", argument.at, message))
        elif home is None:
            if argument.value is not PENDING or argument.source is not None:
                self.notes.append(too_many(spec, argument.at))
        else:
            choice = bool(home.members) and type(argument.value) is str
            message = (
                f"{spec.name}'s {home.name} got {argument.found()}. Give it {home.type.wanted}: "
                f"{spec.signature()}."
            )
            self.notes.append(
                Note(*((WARNING, "bad-choice") if choice else (ERROR, "wrong-type")), argument.at, message)
            )
            self.left_out |= home.required and not choice

    def _require(self, param: Param, at: int, closed: bool, strays: list[tuple[Given, Param | None]]) -> None:
        argument, value = self.slots.get(param, (None, None))
        if value is FAULT:
            self.left_out = True
        elif value is None and (closed or argument is not None):
            if argument is None and param.exact is float and self._number_from_label(param):
                return
            reported = any(note.code in ("wrong-type", "bad-choice") for note in self.notes)
            reported = reported and any(home is param for _, home in strays)
            if (argument is None or argument.literal or param.type.blank is NO_BLANK) and not reported:
                fault = missing(self.spec, param, argument.at if argument else at)
                blanked = argument is not None and param.type.blank is not NO_BLANK
                self.notes.append(fault._replace(severity=WARNING) if blanked else fault)
            self.left_out |= param.type.blank is NO_BLANK

    def _number_from_label(self, param: Param) -> bool:
        """`Progress("94%")`: the only argument is both the label and the number."""
        if len(self.slots) != 1:
            return False
        ((argument, label),) = self.slots.values()
        number = read_number(label) if type(label) is str else None
        if number is not None:
            self.slots[param] = (argument, number)
            message = f"{param.name} was read from the label. Write {self.spec.signature()}."
            self.notes.append(Note(WARNING, "number-as-text", argument.at, message))
        return number is not None


def build(
    spec: Component, given: Sequence[Given], at: int, prose: Component, origin: object = None
) -> tuple[Element, list[Note]]:
    """An element from finished arguments, with its problems. `prose` stands for text among its children."""
    args = spec.blanks.copy()
    element = Element(spec, args, origin)
    plain = len(given) <= len(spec.params) and not spec.required_bits >> len(given)
    for argument, param in zip(given, spec.params, strict=False):
        value = args[param.key] = argument.value
        plain = plain and type(value) is param.exact and not argument.name
        plain = plain and (param.required or value not in spec.choice_words)
    notes: list[Note] = []
    if not plain:
        bound = Bound(spec, given, at, prose, closed=True)
        notes = bound.notes
        values = {p.key: v for p, (_, v) in bound.slots.items() if v is not None and v is not FAULT}
        element.args = spec.blanks | values
        element.lacking = LEFT_OUT if bound.left_out else 0
    if spec.check and not element.lacking:
        notes += [Note(severity, code, at, message) for severity, code, message in spec.check(element.args)]
    return element, notes
