"""Parquet has no durations. Arrow writes them as whole numbers, and notes their unit in a schema of its own.

That schema is a FlatBuffer: tables whose fields are found by number, as in Arrow's `Schema.fbs`. Five fields
are all that is wanted of it, so they are read here rather than by loading Arrow.
"""

from __future__ import annotations

import struct
from base64 import b64decode
from enum import Enum, auto
from itertools import islice

from cuecard.sources.documents import DEEPEST
from cuecard.spelled import Spelled

_STRUCT, _MAP, _DURATION = 13, 17, 18
_MILLISECONDS = 1


class Every(Enum):
    """A step to all that a list or a map holds."""

    ITEM = auto()
    VALUE = auto()


Way = tuple[str | Every, ...]
"""From a row to a value: its column, and then the steps into what is nested there."""


def units(schema: str) -> dict[Way, int]:
    """The way to each duration, with the decimals of a second that it counts: 0, 3, 6 or 9."""

    def read(form: str, at: int) -> int:
        return int(struct.unpack_from(form, data, at)[0])

    def field(table: int, number: int) -> int:
        """Where it is, or 0 if it has its default."""
        index, slot = table - read("<i", table), 4 + 2 * number
        offset = read("<H", index + slot) if slot < read("<H", index) else 0
        return offset and table + offset

    def follow(at: int) -> int:
        return at + read("<I", at)

    def fields(table: int, number: int) -> list[int]:
        if not field(table, number):
            return []
        start = follow(field(table, number)) + 4
        return [*map(follow, range(start, start + 4 * read("<I", start - 4), 4))]

    def name_of(column: int) -> str:
        name = follow(field(column, 0))
        return data[name + 4 : name + 4 + read("<I", name)].decode()

    found = {}
    try:
        data = b64decode(schema)
        message = follow(8 if data.startswith(b"\xff" * 4) else 4)
        ways: list[tuple[int, Way]] = [(one, (name_of(one),)) for one in fields(follow(field(message, 2)), 1)]
        # A damaged schema may hold a field many times over, and a sound one has fewer fields than words.
        for column, way in islice(ways, len(data) // 4):
            kind, inner = field(column, 2) and read("B", field(column, 2)), fields(column, 5)
            if kind == _DURATION:
                unit = field(follow(field(column, 3)), 0)
                found[way] = 3 * (read("B", unit) & 3 if unit else _MILLISECONDS)
            elif len(way) > DEEPEST or len(ways) > len(data):
                break
            elif kind == _MAP:
                ways.append((fields(inner[0], 5)[1], (*way, Every.VALUE)))
            else:
                ways += [(one, (*way, name_of(one) if kind == _STRUCT else Every.ITEM)) for one in inner]
    except (struct.error, ValueError, IndexError):
        return {}
    return found


def duration(count: int, decimals: int) -> Spelled:
    """Seconds, spelled as on a clock: `0:01:30.5`."""
    seconds, part = divmod(abs(count), 10**decimals)
    clock = f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}"
    fraction = f".{part:0{decimals}}".rstrip("0") if part else ""
    return Spelled(count / 10**decimals, "-" * (count < 0) + clock + fraction)
