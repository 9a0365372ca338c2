"""What Data and Checklist hold: `true` for everything, or the keys of what is ticked."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable
from itertools import filterfalse, islice
from typing import Any

from cuecard.language.problems import nearest
from cuecard.language.values import to_text
from cuecard.table import Table, column_of

Ticks = bool | list[str]
Records = list[dict[str, Any]]

_MOST_COMPARED = 2000


def records_in(value: Any) -> Records | None:
    """`value` without its nulls if it is a list of records, or is null itself."""
    if not isinstance(value, list | tuple):
        return [] if value is None else None
    if isinstance(value, Table):
        return value
    kinds = set(map(type, value))
    if not all(issubclass(kind, dict | None) for kind in kinds):
        return None
    if isinstance(value, list) and type(None) not in kinds:
        return value
    return [record for record in value if record is not None]


def keys_of(records: Records) -> list[str]:
    """Each record's `id`, else its position. A repeated one gets `#2` and so on."""
    ids: list[Any] = column_of(records, "id")
    kinds = set(map(type, ids))
    if kinds <= {str, int}:
        keys = list(map(str, ids))
    else:
        keys = [str(at) if id is None else to_text(id) for at, id in enumerate(ids)]
    taken = set(keys)
    if len(taken) == len(keys):
        return keys
    seen: Counter[str] = Counter()
    for at, key in enumerate(keys):
        seen[key] += 1
        if seen[key] > 1:
            while f"{key}#{seen[key]}" in taken:
                seen[key] += 1
            keys[at] = f"{key}#{seen[key]}"
    return keys


def as_ticks(value: Any, records: Records) -> Ticks:
    """What to hold for `true`, for keys, or for the records themselves."""
    if value is True:
        return True
    if value is None or value is False:
        return []
    items = value if isinstance(value, list | tuple) else [value]
    keys: dict[object, str] = {}
    if any(isinstance(item, dict) for item in items):
        keys = dict(zip(map(id, records), keys_of(records), strict=True))
    return list(dict.fromkeys(_key_of(item, keys, records) for item in items if item is not None))


def verify_known(given: Iterable[str], known: Collection[str], noun: str) -> None:
    """Raises `ValueError` for the first of `given` that is not `known`."""
    unknown = next(filterfalse(set(known).__contains__, given), None)
    if unknown is not None:
        near = nearest(unknown, islice(known, _MOST_COMPARED))
        raise ValueError(f"has no {noun} {unknown!r}" + (f"; the nearest is {near!r}" if near else ""))


def _key_of(item: Any, keys: dict[object, str], records: Records) -> str:
    if isinstance(item, str | int | float):
        return to_text(item)
    if id(item) in keys:
        return keys[id(item)]
    if isinstance(item, dict) and item.get("id") is not None:
        return to_text(item["id"])
    if item in records:
        return keys[id(records[records.index(item)])]
    raise ValueError("takes true, or a list of what to tick")


def ticked(items: list[Any], keys: list[str], ticks: Ticks | None) -> list[Any]:
    """The ticked items, in their own order."""
    if isinstance(ticks, list):
        chosen = set(ticks)
        return [item for item, key in zip(items, keys, strict=True) if key in chosen]
    return items if ticks else []
