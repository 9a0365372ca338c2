"""A source's values in a dry run, where only their shape is known.

A table stands as one record whose cells are all `UNKNOWN`. What is worked out from an unknown is unknown, and
passes every test, so the record gets through filters and sorts to wherever its fields are named.
"""

from __future__ import annotations

from typing import Any

UNKNOWN = "\ufdd0 unknown"
"""Text, so that components, fields and views need no case for it. Compare it by identity."""

SHAPE_FAULTS = frozenset(
    {
        *("no-such-field", "wrong-type", "wrong-child", "wrong-slot", "number-as-text", "other-language"),
        *("missing-argument", "excess-argument", "unknown-argument", "source"),
    }
)
"""The problems that a shape is enough to show. Others, such as a division by zero, may be the stand-in's."""


def stand_in(outline: Any) -> Any:
    """The value for an outline: lists and records, with `None` for what is not told."""
    if isinstance(outline, list) and None not in outline:
        return [stand_in(item) for item in outline]
    if isinstance(outline, dict):
        return {field: stand_in(inner) for field, inner in outline.items()}
    return UNKNOWN


def holds_unknown(value: Any) -> bool:
    if isinstance(value, list | dict):
        return any(map(holds_unknown, value.values() if isinstance(value, dict) else value))
    return value is UNKNOWN
