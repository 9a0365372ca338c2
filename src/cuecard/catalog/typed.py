"""Typed text as a number: one rule for every field, in programs and scripts, on every surface.

All of the text must be understood, or none of it counts. A field takes a number in any form that it
could show one, and in the forms that people write:

    1,200   1 200   12,50   1.234,5   3e-4   8M      any format
    09:15   9:15 pm                                  clock, as minutes
    1 min 30 s   1h30m                               duration, as milliseconds
    5 MB   2 GiB                                     bytes
"""

from __future__ import annotations

import math
import re
from decimal import Decimal

from cuecard.language.values import to_text
from cuecard.nodes.formats import format_number

_LONGEST = 64
_AMOUNT = r"([0-9.,](?:[0-9.,'’_ ]*[0-9.,])?)(?:[eE]([-+]?[0-9]{1,3}))? ?([^0-9.,\s]*) ?"
# Thousands may be parted by any one mark, and the decimals by the other of point and comma.
_GROUPED = r"([1-9][0-9]{0,2}([,'’_ ]|\.(?=[0-9]{3}[.,]))(?:[0-9]{2,3}\2)*[0-9]{3})(?:(?!\2)[.,]([0-9]*))?"
_TIME = r"([0-9]{1,2})(?:[:.]([0-5][0-9])(?::([0-5][0-9]))?)? ?([ap]m)?"

_SCALES = {"": 1, "k": 10**3, "K": 10**3, "M": 10**6, "B": 10**9, "G": 10**9, "T": 10**12, "x": 1, "×": 1}
TIMES = {
    name: Decimal(ms)
    for names, ms in {
        "ns": "1e-6",
        "us µs μs": "1e-3",
        "ms": "1",
        "s sec secs second seconds": "1e3",
        "m min mins minute minutes": "6e4",
        "h hr hrs hour hours": "36e5",
        "d day days": "864e5",
    }.items()
    for name in names.split()
}
_SIZES = {"b": 1} | {
    prefix + ending: base**power
    for power, prefix in enumerate("kmgtp", 1)
    for ending, base in (("", 1000), ("b", 1000), ("i", 1024), ("ib", 1024))
}
_EXAMPLES = {
    "clock": "a time, such as 09:15",
    "duration": "a duration, such as 1 min 30 s",
    "bytes": "a size, such as 5 MB",
}


def read_typed(text: str, format: str | None = None) -> float:
    """The number that all of `text` stands for. Raises `ValueError`, saying what to type."""
    text = " ".join(text.replace("−", "-").split())
    read = _clock if format == "clock" else _signed
    exact = read(text, format) if len(text) <= _LONGEST else None
    if exact is None:
        raise ValueError(f"Type {_EXAMPLES.get(format or '', 'a number')}")
    number = float(exact) + 0.0
    if not math.isfinite(number) or (format != "clock" and Decimal(to_text(number)) != exact):
        raise ValueError("That is more digits than a number can keep")
    return number


def _clock(text: str, format: str | None) -> Decimal | None:
    """A bare number is refused, since 930 could be a time or a count of minutes."""
    found = re.fullmatch(_TIME, text.lower())
    if not found or not (found[2] or found[4]) or (found[4] and not 1 <= int(found[1]) <= 12):
        return None
    hours = int(found[1]) % 12 + 12 * (found[4] == "pm") if found[4] else int(found[1])
    return hours * 60 + int(found[2] or 0) + Decimal(found[3] or 0) / 60


def _signed(text: str, format: str | None) -> Decimal | None:
    for mark in _marks(format):
        text = re.sub(rf"^([-+]?){re.escape(mark)} ?| ?{re.escape(mark)}$", r"\1", text, count=1)
    sign, text = -1 if text[:1] == "-" else 1, re.sub(r"^[-+] ?", "", text)
    amounts = list(re.finditer(_AMOUNT, text))
    if not amounts or "".join(amount[0] for amount in amounts) != text:
        return None
    total, larger = Decimal(0), None
    for amount in amounts:
        digits, unit = _digits(amount[1]), _unit(amount[3], format)
        # Only a duration has several parts, each with a smaller unit than the last.
        is_part = format == "duration" and amount[3].lower() in TIMES
        if (
            digits is None
            or unit is None
            or (len(amounts) > 1 and not is_part)
            or (larger and unit >= larger)
        ):
            return None
        total, larger = total + Decimal(f"{digits}e{amount[2] or 0}") * unit, unit
    return sign * total


def _marks(format: str | None) -> list[str]:
    """What may stand before or after the number, and says nothing that the format does not."""
    if format in ("percent", "change"):
        return ["%"]
    if format in (None, "number", "compact"):
        return [*"%$€£¥₹"]
    if format in _EXAMPLES:
        return []
    return ["USD" if format == "currency" else format, format_number(0, format).rstrip("0. ")]


def _digits(text: str) -> str | None:
    if grouped := re.fullmatch(_GROUPED, text):
        return f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or ''}"
    return text.replace(",", ".") if re.fullmatch(r"[0-9]+[.,]?[0-9]*|[.,][0-9]+", text) else None


def _unit(name: str, format: str | None) -> Decimal | int | None:
    if format == "bytes" and name:
        return _SIZES.get(name.lower())
    if format == "duration" and name:
        return TIMES.get(name.lower())
    return _SCALES.get(name)
