"""JSON and JSON Lines as values."""

from __future__ import annotations

import json
import math
from typing import Any

import orjson

from cuecard.sources.errors import SourceError

_DEEPEST = 64
_TOO_DEEP = f"it is nested past the limit of {_DEEPEST} levels"


def read_json(text: str) -> Any:
    try:
        return _within_depth(_parsed(text))
    except json.JSONDecodeError as error:
        advice = '; for one value on each line, read it as "jsonl"' if error.msg == "Extra data" else ""
        raise SourceError(
            f"it is not valid JSON at line {error.lineno}, column {error.colno}: {_reason(error)}{advice}"
        ) from None


def read_json_lines(text: str, warnings: list[str]) -> list[Any]:
    values: list[Any] = []
    bad: list[int] = []
    for number, line in enumerate(text.split("\n" if "\n" in text else "\r"), 1):
        try:
            values.append(_parsed(line))
        except json.JSONDecodeError:
            if line.strip():
                bad.append(number)
    if bad and not values:
        raise SourceError('none of its lines is valid JSON; if it is one value, read it as "json"')
    if bad:
        listed = ", ".join(map(str, bad[:5])) + (f" and {len(bad) - 5:,} more" if len(bad) > 5 else "")
        warnings.append(f"left out, as not valid JSON: {'line' if len(bad) == 1 else 'lines'} {listed}")
    _within_depth(values)
    return values


def _parsed(text: str) -> Any:
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError:
        # Python writes NaN and Infinity, which only its own parser takes. They become null.
        try:
            return json.loads(text, parse_constant=lambda _: None, parse_float=_finite, parse_int=_whole)
        except RecursionError:
            raise SourceError(_TOO_DEEP) from None


def _finite(text: str) -> float | None:
    return number if math.isfinite(number := float(text)) else None


def _whole(text: str) -> float | None:
    return int(text) if len(text) < 19 else _finite(text)


def _reason(error: json.JSONDecodeError) -> str:
    return error.msg.removesuffix(" at").removesuffix(" starting").lower()


def _within_depth(value: Any) -> Any:
    level = [[value]]
    for _ in range(_DEEPEST + 1):
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if type(child) in (dict, list)
        ]
        if not level:
            return value
    raise SourceError(_TOO_DEEP)
