"""What the operators mean."""

from __future__ import annotations

import math
import operator
from contextlib import suppress
from itertools import repeat
from typing import Any

from cuecard.digits import added, subtracted
from cuecard.language.evaluation import Evaluation
from cuecard.language.limits import CHARS_PER_STEP
from cuecard.language.unknown import UNKNOWN
from cuecard.language.values import (
    NUMBERS,
    Opaque,
    is_number,
    kinds_of,
    matches,
    noun,
    read_number,
    to_text,
)

PRECEDENCE = {
    **dict.fromkeys(("||", "??", "|"), 2),
    **dict.fromkeys(("&&", "&"), 3),
    **dict.fromkeys(("==", "!="), 5),
    **dict.fromkeys(("<", ">", "<=", ">=", "in", "not in"), 6),
    **dict.fromkeys("+-", 7),
    **dict.fromkeys("*/%", 8),
    "**": 10,
}
SPELLINGS = {"===": "==", "!==": "!=", "and": "&&", "or": "||", "is": "==", "not": "not in"}
SPELLINGS |= {"AND": "&&", "OR": "||"}

_COLLECTIONS = (list, dict)
_ORDER = {"<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge}
_COMPARISONS = {**_ORDER, "==": operator.eq, "!=": operator.ne}
_SHORT_TEXT = 1000
ARITHMETIC = {"+": added, "-": subtracted, "*": operator.mul, "/": operator.truediv, "%": math.fmod}


def apply(run: Evaluation, symbol: str, left: Any, right: Any, at: int) -> Any:
    """Any binary operator but `&&`, `||` and `??`. What cannot be worked out is reported and gives null."""
    if left is UNKNOWN or right is UNKNOWN:
        return UNKNOWN
    if type(left) is str and symbol == "+" and not isinstance(right, Opaque):
        return join_texts(run, left, right)
    if symbol == "==" or symbol == "!=":
        if type(left) is str and type(right) is str:
            if len(left) > _SHORT_TEXT:
                run.spend(len(left) // CHARS_PER_STEP)
            return (left == right) == (symbol == "==")
        if isinstance(left, list | dict):
            run.spend(min(run.size_of(left), run.size_of(right)))
        return matches(left, right) == (symbol == "==")
    if is_number(left) and is_number(right):
        if symbol in _ORDER:
            return _ORDER[symbol](left, right)
        return _arithmetic(run, symbol, float(left), float(right), at)
    if symbol == "+" and not isinstance(left, Opaque) and not isinstance(right, Opaque):
        if type(right) is str:
            return join_texts(run, left, right)
        if isinstance(left, list) and isinstance(right, list):
            run.spend(len(left) + len(right))
            return run.items(left + right)
    if left is None or right is None:
        return False if symbol in _ORDER else None
    if symbol in _ORDER and type(left) is str and type(right) is str:
        run.spend(len(left) // CHARS_PER_STEP)
        return _ORDER[symbol](left, right)
    if {type(left), type(right)} <= NUMBERS | {bool} and symbol in ARITHMETIC:
        return _arithmetic(run, symbol, float(left), float(right), at)
    # Options and typed answers are text, also when they are numbers.
    numbers = [read_number(side) if type(side) is str else side for side in (left, right)]
    if all(map(is_number, numbers)):
        return apply(run, symbol, numbers[0], numbers[1], at)
    each = f" For each item of a list, write map(xs, x => x {symbol} …)." * isinstance(left, list)
    if symbol == "*" and type(left) is str:
        each = ' To repeat text, write join(map(range(n), i => text), "").'
    message = f"Found {noun(left)} {symbol} {noun(right)}. Give {symbol} a number on each side.{each}"
    run.fault("wrong-type", at, message)
    return None


def apply_to_each(run: Evaluation, symbol: str, lefts: list[Any], rights: list[Any], at: int) -> list[Any]:
    """`apply` to each pair. Numbers and short texts, which need none of its care, skip it."""
    kinds = kinds_of(lefts) | kinds_of(rights)
    if symbol in _COMPARISONS:
        if kinds <= NUMBERS or (kinds == {str} and max(map(len, lefts)) <= _SHORT_TEXT):
            return [*map(_COMPARISONS[symbol], lefts, rights)]
    elif kinds <= NUMBERS:
        with suppress(ZeroDivisionError, ValueError):
            cannot_cancel = symbol == "+" and min(lefts) >= 0 <= min(rights)
            results = [*map(operator.add if cannot_cancel else ARITHMETIC[symbol], map(float, lefts), rights)]
            if math.isfinite(sum(results)):
                return results
    return [*map(apply, repeat(run), repeat(symbol), lefts, rights, repeat(at))]


def _arithmetic(run: Evaluation, symbol: str, left: float, right: float, at: int) -> float | None:
    if not right and symbol in "/%":
        run.fault("division-by-zero", at, "Division by zero gives null. Guard it, as in n ? x / n : 0.")
        return None
    result: float = ARITHMETIC[symbol](left, right)
    if not math.isfinite(result):
        run.fault("limit", at, "The result is too large for a number. Use smaller numbers.")
        return None
    return result


def join_texts(run: Evaluation, left: Any, right: Any) -> str:
    if isinstance(left, _COLLECTIONS) or isinstance(right, _COLLECTIONS):
        run.spend(run.size_of(left) + run.size_of(right))
    left, right = left if type(left) is str else to_text(left), to_text(right)
    if len(left) + len(right) > 64:
        run.make_text(len(left) + len(right))
    return left + right  # type: ignore[no-any-return]
