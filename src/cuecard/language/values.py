"""Values, their sizes, and how each reads as text, as a number and as JSON data."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable
from itertools import chain
from typing import Any

from cuecard.digits import number_text, without_noise
from cuecard.language.limits import CHARS_PER_STEP
from cuecard.language.unknown import UNKNOWN
from cuecard.spelled import Spelled


class Marker:
    """A value that stands for the lack of one."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __repr__(self) -> str:
        return self.name


PENDING = Marker("PENDING")
"""The value of what has yet to arrive."""
FAULT = Marker("FAULT")
"""The value of what could not be worked out. The cause has been reported, so readers stay silent."""

_FEW, _NARROW = 64, 16
NUMBERS = frozenset((float, int, Spelled))
SCALARS = NUMBERS | {str, bool, type(None)}


class Opaque:
    """A value that is no data: a block or an action."""

    __slots__ = ()

    def noun(self) -> str:
        raise NotImplementedError


class Items(list[Any]):
    """A list that knows its expanded size and depth, so that limits are checked without walking it."""

    __slots__ = ("converted", "depth", "size")

    size: int
    depth: int
    converted: tuple[object, Any]


class Record(dict[str, Any]):
    """An object that knows its expanded size and depth."""

    __slots__ = ("depth", "size")

    size: int
    depth: int


class Sizes:
    """A measure of values.

    A file's lists and records do not know their sizes, so large ones are remembered.
    """

    def __init__(self) -> None:
        self._known: dict[int, tuple[int, int, object]] = {}

    def of(self, value: Any) -> int:
        return self.measure((value,))[0] - 1

    def measure(self, values: Any) -> tuple[int, int]:
        """The expanded size and the depth of a list or record that holds `values`."""
        if len(values) > _FEW and (measured := self._at_once(values)):
            return measured
        size, depth = 1, 0
        for value in values:
            kind = type(value)
            if kind is str:
                size += 1 + len(value) // CHARS_PER_STEP
            elif kind is float or not isinstance(value, (list, dict)):
                size += 1
            else:
                if isinstance(value, (Items, Record)):
                    inner, below = value.size, value.depth
                else:
                    inner, below = self._plain(value)
                size += inner
                if below > depth:
                    depth = below
        return size, depth + 1

    def _plain(self, value: Any) -> tuple[int, int]:
        if id(value) in self._known:
            return self._known[id(value)][:2]
        size, depth = self.measure(value.values() if isinstance(value, dict) else value)
        if size > _FEW:
            self._known[id(value)] = size, depth, value
        return size, depth

    def _at_once(self, values: Any) -> tuple[int, int] | None:
        """For scalars, and for short rows of them."""
        kinds, rows, depth = kinds_of(values), 0, 1
        if kinds in ({dict}, {list}) and max(map(len, values)) <= _NARROW:
            rows, depth = len(values), 2
            values = [*chain.from_iterable(map(dict.values, values) if dict in kinds else values)]
            kinds = kinds_of(values)
        if not kinds <= SCALARS:
            return None
        texts = [value for value in values if type(value) is str] if str in kinds else ()
        return 1 + rows + len(values) + sum(map(len, texts)) // CHARS_PER_STEP, depth


def is_number(value: object) -> bool:
    return type(value) in NUMBERS


def kinds_of(values: Iterable[Any]) -> set[type]:
    """The classes in a list, by which a long one is found fit for a loop of Python's own."""
    return set(map(type, values))


def equal(left: Any, right: Any) -> bool:
    """Structural equality in which, unlike Python's, `true` is not 1."""
    if isinstance(left, list):
        return isinstance(right, list) and len(left) == len(right) and all(map(equal, left, right))
    if isinstance(left, dict):
        same_fields = isinstance(right, dict) and left.keys() == right.keys()
        return same_fields and all(equal(value, right[field]) for field, value in left.items())
    return bool(left == right) and (type(left) is bool) == (type(right) is bool)


def matches(left: Any, right: Any) -> bool:
    """What `==` means: `equal`, except that a number also matches its own spelling, as 2 does "2"."""
    if isinstance(left, list):
        return isinstance(right, list) and len(left) == len(right) and all(map(matches, left, right))
    if isinstance(left, dict):
        same_fields = isinstance(right, dict) and left.keys() == right.keys()
        return same_fields and all(matches(value, right[field]) for field, value in left.items())
    if (type(left) is str and is_number(right)) or (type(right) is str and is_number(left)):
        return to_text(left) == to_text(right)
    return equal(left, right)


def to_text(value: Any) -> str:
    """A value as it is joined to text. A number keeps its digits, and null is nothing."""
    kind = type(value)
    if kind is str:
        return value  # type: ignore[no-any-return]
    if kind is float or kind is int:
        return number_text(value)
    if kind is bool:
        return "true" if value else "false"
    if isinstance(value, list):
        return ", ".join(map(to_text, value))
    if isinstance(value, dict):
        return ", ".join(f"{field}: {to_text(inner)}" for field, inner in value.items())
    return "" if value is None or isinstance(value, Opaque | Marker) else str(value)


def to_data(value: Any) -> Any:
    """A copy as plain data: whole numbers as integers, and without blocks or actions."""
    if type(value) is float:
        value = value if value.is_integer() else without_noise(value)
        return int(value) if value.is_integer() and abs(value) < 2**53 else value
    if isinstance(value, list):
        return [to_data(item) for item in value if not isinstance(item, Opaque)]
    if isinstance(value, dict):
        return {field: to_data(item) for field, item in value.items() if not isinstance(item, Opaque)}
    return None if isinstance(value, Opaque | Marker) else value


def to_json(value: Any) -> str:
    """`to_data` as JSON. A number keeps its spelling, as text if JSON has no such number."""
    from json.encoder import encode_basestring as quoted

    def written(value: Any) -> str:
        if isinstance(value, str):
            return str(quoted(value))
        if isinstance(value, list | tuple):
            return f"[{', '.join([written(item) for item in value if not isinstance(item, Opaque)])}]"
        if isinstance(value, dict):
            fields = [
                f"{quoted(str(k))}: {written(v)}" for k, v in value.items() if not isinstance(v, Opaque)
            ]
            return f"{{{', '.join(fields)}}}"
        if type(value) is Spelled and not value.is_json:
            return quoted(value.text)
        return to_text(value) if isinstance(value, int | float) and abs(value) < math.inf else "null"

    return written(value)


def noun(value: Any) -> str:
    """What kind of value this is. A problem that has to name an unknown one is no sure problem."""
    if type(value) is str:
        return value if value is UNKNOWN else "text"
    if isinstance(value, Opaque):
        return value.noun()
    if isinstance(value, list):
        return "a list"
    if isinstance(value, dict):
        return "an object"
    return "a number" if is_number(value) else "true or false" if type(value) is bool else "null"


_QUANTITY = (
    r"\s*([-+−]?)\s*[$€£¥₹]?\s*(-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d*)?|\.\d+)"
    r"([eE][-+]?\d+)?\s*([^\d\s]{0,3})\s*"
)
_SCALES = {"": 1.0, "%": 1.0, "€": 1.0, "x": 1.0, "×": 1.0, "k": 1e3, "K": 1e3, "M": 1e6}


def read_number(text: str) -> float | None:
    """The number in `94%`, `$1,200` or `1.2k`. A percentage stays on its scale of 0 to 100."""
    found = re.fullmatch(_QUANTITY, text) if len(text) < 64 else None
    if found is None or found[4] not in _SCALES:
        return None
    number = without_noise(float(found[2].replace(",", "") + (found[3] or "")) * _SCALES[found[4]])
    if not math.isfinite(number):
        return None
    return -number if found[1] in ("-", "−") else number
