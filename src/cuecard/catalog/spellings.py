"""Other languages' names for our functions. A name that starts with `@` is in no guide."""

from __future__ import annotations

from typing import Any

from cuecard.language.evaluation import Evaluation
from cuecard.language.operators import join_texts
from cuecard.language.types import ANY, NUMBER
from cuecard.language.vocabulary import Function, Param
from cuecard.nodes.formats import rounded

_OTHER_NAMES = {
    "count": "@Count len length size",
    "sum": "@Sum fsum",
    "avg": "@Avg mean average",
    "min": "@Min",
    "max": "@Max",
    "round": "@Round",
    "floor": "@Floor",
    "ceil": "@Ceil",
    "abs": "@Abs fabs",
    "pow": "power",
    "sort": "@Sort sorted toSorted sortBy",
    "unique": "distinct uniq",
    "group": "groupBy",
    "contains": "includes has",
    "set": "@Set",
    "reset": "@Reset",
    "reply": "@ToAssistant",
    "open": "@OpenUrl",
    "@Action": "Action",
    "@Text": "str String toString",
    "@Fixed": "toFixed",
}
SPELLINGS = {other: name for name, others in _OTHER_NAMES.items() for other in others.split()}


def _text(run: Evaluation, x: Any) -> str:
    return join_texts(run, "", x)


def _fixed(run: Evaluation, x: float, digits: float = 0) -> str:
    """Unlike `round`, it keeps its zeros: 3.0."""
    places = int(min(max(digits, 0), 20))
    return f"{rounded(x, places) + 0.0:.{places}f}"


UNLISTED = [
    Function("@Action", [Param("steps", ANY, True)], lambda run, steps: steps, ""),
    Function("@Text", [Param("x", ANY, True)], _text, ""),
    Function("@Fixed", [Param("x", NUMBER, True), Param("digits", NUMBER, False)], _fixed, ""),
]
