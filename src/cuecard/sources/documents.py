"""JSON and JSON Lines as values."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import count
from typing import Any

import orjson

from cuecard.sources.errors import SourceError
from cuecard.sources.reading import EDITION, Reading
from cuecard.spelled import number

DEEPEST = 64
TOO_DEEP = f"it is nested past the limit of {DEEPEST} levels"
INFINITE = "an infinite number counts as empty"
_INFINITY = re.compile(r"Infinity(?<=[-:,\[\s]Infinity)\s*[,\]}]")
_AT_ONCE = 1 << 20
# These find at least every number that keeps its spelling.
_LONG_FRACTION = re.compile(r"\.(?:\d*0|\d{7,}|0000\d+|(?<=\d{10}\.)\d+)(?![^\s,\]}])")
_EXPONENT = re.compile(rb"0e[-+]?0+(?![^\s,\]}])")
_BEFORE_ITEM = re.compile(r"\s*[\[,]\s*")
_DIGITS_AS_ZERO = bytes.maketrans(b"123456789", b"0" * 9)
# Half a character, as JavaScript writes where it has cut a text. The rest is matched to be passed over.
_HALF_CHARACTER = re.compile(r"(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f][0-9a-f]{2}", re.IGNORECASE)


def read_json(text: str, reading: Reading) -> Any:
    reading.remarks += [INFINITE] * has_infinity(text)
    try:
        parse = _parser_for(text) if len(text) < _AT_ONCE else _in_steps(text, reading)
        # Cards of earlier editions keep their ticks by ids without a spelling.
        return within_depth((parse if reading.edition == EDITION else exact_json)(text))
    except json.JSONDecodeError as error:
        advice = '; for one value on each line, read it as "jsonl"' if error.msg == "Extra data" else ""
        raise SourceError(
            f"it is not valid JSON at line {error.lineno}, column {error.colno}: {_reason(error)}{advice}"
        ) from None


def has_infinity(text: str) -> bool:
    return bool(_INFINITY.search(text))


def exact_json(text: str) -> Any:
    """Where a number has no spelling to keep, as in what the engine writes."""
    return _carefully(text, _UNSPELLED) if _has_long_numbers(text) else _quickly(text, _UNSPELLED)


def first_items(start: str, most: int) -> list[Any]:
    """Those of a list's items that are whole in the start of its text."""
    text, items, at = _whole_characters(start), list[Any](), 0
    with suppress(json.JSONDecodeError, RecursionError):
        while len(items) < most and (before := _BEFORE_ITEM.match(text, at)):
            item, at = _DECODER.raw_decode(text, before.end())
            items.append(item)
    return within_depth(items)  # type: ignore[no-any-return]


class JsonLines:
    """Values from a text that comes in pieces, each of whole lines."""

    def __init__(self, spelled: bool) -> None:
        self._parser_for = _parser_for if spelled else lambda text: exact_json
        self.values: list[Any] = []
        self._lines = 0
        self._has_infinity = False
        self._bad: list[int] = []

    def add(self, text: str) -> None:
        parse, values = self._parser_for(text), []
        self._has_infinity |= has_infinity(text)
        for line in text.removesuffix("\n").split("\n" if "\n" in text else "\r"):
            self._lines += 1
            try:
                values.append(parse(line))
            except json.JSONDecodeError:
                if line.strip():
                    self._bad.append(self._lines)
        self.values += within_depth(values)

    def with_last(self, line: str) -> list[Any]:
        """The values, and that of a line which is still being written, if it is whole."""
        try:
            return [*self.values, *within_depth([self._parser_for(line)(line)] if line[-1:] in "]}" else [])]
        except json.JSONDecodeError:
            return list(self.values)

    def remarks(self) -> list[str]:
        bad = self._bad
        if bad and not self.values:
            raise SourceError('none of its lines is valid JSON; if it is one value, read it as "json"')
        listed = ", ".join(map(str, bad[:5])) + (f" and {len(bad) - 5:,} more" if len(bad) > 5 else "")
        return [INFINITE] * self._has_infinity + (
            [f"left out, as not valid JSON: {'line' if len(bad) == 1 else 'lines'} {listed}"] if bad else []
        )


def _has_long_numbers(text: str) -> bool:
    """orjson rounds a whole number that 64 bits cannot hold, and says nothing."""
    zeroed = text.encode().translate(_DIGITS_AS_ZERO)
    return b"0" * 20 in zeroed or b"-" + b"0" * 19 in zeroed


def _parser_for(text: str) -> Callable[[str], Any]:
    is_plain = not (_has_long_numbers(text) or _LONG_FRACTION.search(text) or _has_exponent(text))
    return partial(_quickly if is_plain else _carefully, decoder=_DECODER)


def _has_exponent(text: str) -> bool:
    return bool(_EXPONENT.search(text.encode().translate(_DIGITS_AS_ZERO).lower()))


def _in_steps(text: str, reading: Reading) -> Callable[[str], Any]:
    """orjson would keep the interpreter, and so the host's loop, to itself until the end."""
    objects, made = text.count("{"), count(1)

    def step(record: dict[str, Any]) -> dict[str, Any]:
        if not (at := next(made)) & 1023:
            reading.progress(at / objects)
        return record

    return partial(_carefully, decoder=_decoder(object_hook=step))


def _quickly(text: str, decoder: json.JSONDecoder) -> Any:
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError:
        return _carefully(text, decoder)


def _carefully(text: str, decoder: json.JSONDecoder) -> Any:
    """Also takes NaN and Infinity, which Python writes. They become null."""
    try:
        return decoder.decode(_whole_characters(text))
    except RecursionError:
        raise SourceError(TOO_DEEP) from None


def _whole_characters(text: str) -> str:
    if "\\ud" in text or "\\uD" in text:
        return _HALF_CHARACTER.sub(lambda found: found[1] or "\\ufffd", text)
    return text


def _finite(text: str) -> float | None:
    return found if math.isfinite(found := number(text)) else None


def whole(text: str) -> int | str:
    """One that is too long to be a number keeps its digits, as text."""
    return found if len(text) <= 20 and -(2**63) <= (found := int(text)) < 2**64 else text


_decoder = partial(json.JSONDecoder, parse_constant=lambda _: None, parse_float=_finite, parse_int=whole)
_DECODER, _UNSPELLED = _decoder(), _decoder(parse_float=float)


def _reason(error: json.JSONDecodeError) -> str:
    return error.msg.removesuffix(" at").removesuffix(" starting").lower()


def within_depth(value: Any) -> Any:
    level = [[value]]
    for _ in range(DEEPEST + 1):
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if type(child) in (dict, list)
        ]
        if not level:
            return value
    raise SourceError(TOO_DEEP)
