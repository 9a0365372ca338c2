"""The data that a field's rows are worked out from, by which a hidden thing is told from one that has gone.

In `Data(filter(rows, r => r.team == $team), name="p")` that is `rows`. While it stays the same, only the
person's own choices can have taken a row out of the table.
"""

from __future__ import annotations

from operator import is_
from typing import Any, NamedTuple

ORIGINS = "$origins"
"""The key under which a binding that `follows` finds them among its arguments."""
OUT_OF_SIGHT = object()
"""Stands among the values for data that cannot be looked at, such as a script's own variables."""


class Following:
    """What such a binding holds. It is no value, so nothing else may read it."""


class Origins(NamedTuple):
    """The values that a field's rows are worked out from.

    `version` stands for one version of a program. No value in `values` depends on a field.
    """

    version: object
    values: tuple[Any, ...]

    def are(self, other: Origins | None) -> bool:
        return (
            other is not None
            and self.version is other.version
            and len(self.values) == len(other.values)
            and all(map(is_, self.values, other.values))
        )

    def lists(self) -> list[list[Any]]:
        """Each list among the values, or directly inside one, as a database's tables are."""
        inner = (each for value in self.values if isinstance(value, dict) for each in value.values())
        return [value for value in (*self.values, *inner) if isinstance(value, list)]
