"""Two processes' changes to one saved card, made into one.

Both began from a `base`. What only one side changed is taken from that side, at any depth. Where both
changed the same thing, sets get both changes, typed text gets both additions, and anything else is `mine`,
which is the later.

    base    {"ticks": ["a"],           "note": "ok"}
    mine    {"ticks": ["a", "b"],      "note": "ok"}
    theirs  {"ticks": ["c"],           "note": "ok, but"}
    result  {"ticks": ["c", "b"],      "note": "ok, but"}
"""

from __future__ import annotations

import json
import os
from collections.abc import Container
from typing import Any

_ABSENT: Any = object()


def merged(base: str, mine: str, theirs: str, typed: Container[str] = ()) -> str:
    """States as they are saved. `typed` are the texts in my fields: any other text is picked, not edited."""
    if base in (mine, theirs):
        return theirs if base == mine else mine
    states = [json.loads(state) for state in (base, mine, theirs)]
    cards = [state.pop("card") for state in states]
    # A source's fingerprint and snapshot make sense only together, so the rest is merged by whole parts.
    rest = {name: _changed(*(state.get(name) for state in states)) for name in states[1] | states[2]}
    card = {
        name: _merged(*(card.get(name, _ABSENT) for card in cards), typed=typed, of_fields=name == "values")
        for name in cards[1] | cards[2]
    }
    return json.dumps({"card": _present(card), **rest})


def _changed(*sides: Any) -> Any:
    base, mine, theirs = sides
    return theirs if mine == base else mine


def _merged(*sides: Any, typed: Container[str], of_fields: bool) -> Any:
    base, mine, theirs = sides
    if mine == base or theirs in (base, mine) or type(mine) is not type(theirs):
        # What one side wrote outlasts the other's deletion of it.
        return theirs if mine is _ABSENT and theirs != base else _changed(*sides)
    if type(base) is not type(mine):
        base = type(mine)()
    if isinstance(mine, dict):
        parts = {key: [side.get(key, _ABSENT) for side in (base, mine, theirs)] for key in theirs | mine}
        return _present(
            {key: _merged(*part, typed=typed, of_fields=of_fields) for key, part in parts.items()}
        )
    # A view's list of texts, like any list of numbers, may be a pair whose order is its meaning.
    if isinstance(mine, list) and all(isinstance(item, dict | str if of_fields else dict) for item in mine):
        had, have, their = ({json.dumps(item): item for item in side} for side in (base, mine, theirs))
        return [
            item for key, item in (their | have).items() if key not in had or (key in have and key in their)
        ]
    if isinstance(mine, str) and mine in typed:
        shared = len(os.path.commonprefix([mine, theirs]))  # noqa: RUF071
        return mine if base.startswith(theirs) else theirs + mine[shared:]
    return mine


def _present(parts: dict[str, Any]) -> dict[str, Any]:
    return {key: part for key, part in parts.items() if part is not _ABSENT}
