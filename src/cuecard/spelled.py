"""A number that keeps the spelling that its file gave it.

`434.50`, `+49`, `1E5` and `1.234,5` count as numbers in sums and comparisons, yet are drawn, found and sent
as written. Arithmetic gives plain floats, so a spelling goes only as far as the cell itself does.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import reduce
from operator import getitem
from typing import Any

from cuecard.patterns import pattern

_JSON_NUMBER = pattern(r"-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?", re.ASCII)
# What a plain number prints as, however it is rounded for reading.
_WHOLE = pattern(r"0|-?[1-9]\d{0,15}", re.ASCII)
_FRACTION = pattern(r"-?(?:0(?!\.0000)|[1-9]\d{0,8})\.\d{0,5}[1-9]", re.ASCII)


class Spelled(float):
    """A float with its `text`. It equals, and hashes as, the plain float."""

    __slots__ = ("text",)

    text: str

    def __new__(cls, value: float, text: str) -> Spelled:
        made = float.__new__(cls, value)
        made.text = text
        return made

    def __str__(self) -> str:
        return self.text

    def __reduce__(self) -> tuple[type, tuple[float, str]]:
        return Spelled, (float(self), self.text)

    @property
    def is_json(self) -> bool:
        """Whether `text` may stand in JSON as a number. Otherwise it goes there as text."""
        return bool(_JSON_NUMBER.fullmatch(self.text))


def number(text: str, value: float | None = None) -> float:
    """The number that is written `text`: a plain int or float where that prints the same.

    `value` is for a spelling that Python cannot read, such as `1.234,5`.
    """
    if value is not None:
        return Spelled(value, text)
    if _FRACTION.fullmatch(text):
        return float(text)
    return int(text) if _WHOLE.fullmatch(text) else Spelled(float(text), text)


def spellings_in(value: Any, path: tuple[str | int, ...] = ()) -> Iterator[list[Any]]:
    """What JSON would lose of a value: the path, number and text of each spelled number in it."""
    if type(value) is Spelled:
        yield [list(path), float(value), value.text]
    elif isinstance(value, list | dict):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            if isinstance(item, Spelled | list | dict):
                yield from spellings_in(item, (*path, key))


def respelled(value: Any, spellings: Iterable[list[Any]]) -> Any:
    """The value with these spellings put back, in place. One whose number has since changed is dropped."""
    top = [value]
    for path, was, text in spellings:
        steps = [0, *path]
        last = steps.pop()
        with suppress(LookupError, TypeError):
            holder: Any = reduce(getitem, steps, top)
            if type(holder[last]) is float and holder[last] == was:
                holder[last] = Spelled(was, text)
    return top[0]
