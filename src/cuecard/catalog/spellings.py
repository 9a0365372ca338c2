"""Other languages' names for our functions. A name that starts with `@` is in no guide."""

from __future__ import annotations

import math
from typing import Any

from cuecard.catalog.functions import log, pow_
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
    "log": "ln",
    "lower": "toLowerCase toLower lowercase",
    "upper": "toUpperCase toUpper uppercase",
    "trim": "strip",
    "replace": "replaceAll substitute",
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
    "@Log10": "log10",
    "@Log2": "log2",
    "@Exp": "exp",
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
    Function("@Log10", [Param("x", NUMBER, True)], lambda run, x: log(run, x, 10), ""),
    Function("@Log2", [Param("x", NUMBER, True)], lambda run, x: log(run, x, 2), ""),
    Function("@Exp", [Param("x", NUMBER, True)], lambda run, x: pow_(run, math.e, x), ""),
]
