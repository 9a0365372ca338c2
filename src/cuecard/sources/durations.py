"""Parquet has no durations. Arrow writes them as whole numbers, and notes their unit in a schema of its own.

That schema is a FlatBuffer: tables whose fields are found by number, as in Arrow's `Schema.fbs`. Four fields
are all that is wanted of it, so they are read here rather than by loading Arrow.
"""

from __future__ import annotations

import struct
from base64 import b64decode

from cuecard.spelled import Spelled

_DURATION = 18
_MILLISECONDS = 1


def units(schema: str) -> dict[str, int]:
    """Each column of durations, with the decimals of a second that it counts: 0, 3, 6 or 9."""

    def read(form: str, at: int) -> int:
        return int(struct.unpack_from(form, data, at)[0])

    def field(table: int, number: int) -> int:
        """Where it is, or 0 if it has its default."""
        index, slot = table - read("<i", table), 4 + 2 * number
        offset = read("<H", index + slot) if slot < read("<H", index) else 0
        return offset and table + offset

    def follow(at: int) -> int:
        return at + read("<I", at)

    found = {}
    try:
        data = b64decode(schema)
        message = follow(8 if data.startswith(b"\xff" * 4) else 4)
        columns = follow(field(follow(field(message, 2)), 1))
        for column in map(follow, range(columns + 4, columns + 4 + 4 * read("<I", columns), 4)):
            if (kind := field(column, 2)) and read("B", kind) == _DURATION:
                name, unit = follow(field(column, 0)), field(follow(field(column, 3)), 0)
                text = data[name + 4 : name + 4 + read("<I", name)].decode()
                found[text] = 3 * (read("B", unit) & 3 if unit else _MILLISECONDS)
    except (struct.error, ValueError):
        return {}
    return found


def duration(count: int, decimals: int) -> Spelled:
    """Seconds, spelled as on a clock: `0:01:30.5`."""
    seconds, part = divmod(abs(count), 10**decimals)
    clock = f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}"
    fraction = f".{part:0{decimals}}".rstrip("0") if part else ""
    return Spelled(count / 10**decimals, "-" * (count < 0) + clock + fraction)
