"""Two processes' changes to one saved card, made into one.

Both began from a `base`. What only one side changed is taken from that side, at any depth. Where both
changed the same thing, sets get both changes, typed text gets both edits, and anything else is `mine`,
which is the later.

    base    {"ticks": ["a"],           "note": "ok"}
    mine    {"ticks": ["a", "b"],      "note": "ok"}
    theirs  {"ticks": ["c"],           "note": "ok, but"}
    result  {"ticks": ["c", "b"],      "note": "ok, but"}
"""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Iterator
from itertools import accumulate
from typing import Any

from cuecard.live.differing import differences, shared_ends

_ABSENT: Any = object()
_PROSE = ("text", "draft")
_WORD = r"\w+ ?|\W"


def merged(base: str, mine: str, theirs: str, typed: Collection[str] = ()) -> str:
    """States as they are saved. `typed` names the fields that take free text, which can be joined."""
    if base in (mine, theirs):
        return theirs if base == mine else mine
    states = [json.loads(state) for state in (base, mine, theirs)]
    cards = [state.pop("card") for state in states]
    # A source's fingerprint and snapshot make sense only together, so the rest is merged by whole parts.
    rest = {name: _changed(*(state.get(name) for state in states)) for name in states[1] | states[2]}
    card = _merged(*cards, path=(), typed=typed)
    return json.dumps({"card": card, **rest})


def _changed(*sides: Any) -> Any:
    base, mine, theirs = sides
    return theirs if mine == base else mine


def _merged(*sides: Any, path: tuple[str, ...], typed: Collection[str]) -> Any:
    base, mine, theirs = sides
    if mine == base or theirs in (base, mine) or type(mine) is not type(theirs):
        # What one side wrote outlasts the other's deletion of it.
        return theirs if mine is _ABSENT and theirs != base else _changed(*sides)
    if path == ("program", "memory") and (_has_links(mine) or _has_links(theirs)):
        return _with_state(mine, _around_links(base, mine, theirs, path=(*path, "state"), typed=typed))
    if type(base) is not type(mine):
        base = type(mine)()
    if isinstance(mine, dict):
        parts = {key: [side.get(key, _ABSENT) for side in (base, mine, theirs)] for key in theirs | mine}
        return _present({key: _merged(*part, path=(*path, key), typed=typed) for key, part in parts.items()})
    if isinstance(mine, list) and _is_set(mine, path):
        had, have, their = ({json.dumps(item): item for item in side} for side in (base, mine, theirs))
        return [
            item for key, item in (their | have).items() if key not in had or (key in have and key in their)
        ]
    if isinstance(mine, str) and (path[-1] in typed or path[-1] in _PROSE or path[0] == "notes"):
        return _joined(base, mine, theirs)
    return mine


def _has_links(memory: dict[str, Any]) -> bool:
    """Whether a script's memory has a journal, or names its parts by path. Neither fits a mixture."""
    return "replay" in memory or any(note != ["new"] for note in (memory.get("notes") or {}).values())


def _with_state(memory: dict[str, Any], state: dict[str, Any]) -> dict[str, Any]:
    """A journal leads to the state that it was saved with, so what is `joined` to that stands beside it."""
    joined = {key: value for key, value in state.items() if memory["state"].get(key, _ABSENT) != value}
    return (
        memory
        | {"state": state}
        | ({"joined": memory.get("joined", {}) | joined} if "replay" in memory else {})
    )


def _around_links(*memories: Any, path: tuple[str, ...], typed: Collection[str]) -> Any:
    """A script's state, merged but for the parts that a note names. Those go together, so all are mine."""
    notes = json.dumps([memory.get("notes") for memory in memories[1:]], ensure_ascii=False)
    named = set(re.findall(r"\w+", notes))
    states: list[Any] = [memory.get("state", {}) if isinstance(memory, dict) else {} for memory in memories]
    free = {key for state in states for key in state if key.isidentifier() and key not in named}
    mixed = _merged(
        *({key: state[key] for key in state if key in free} for state in states), path=path, typed=typed
    )
    return {key: value for key, value in states[1].items() if key not in free or key in mixed} | mixed


def _is_set(items: list[Any], path: tuple[str, ...]) -> bool:
    """Any other list may be a range, a sort order or a passage, whose order is its meaning."""
    if path[0] == "marks":
        return len(path) == 3
    return all(isinstance(item, dict | str if path[0] == "values" else dict) for item in items)


def _joined(base: str, mine: str, theirs: str) -> str:
    """The text with both sides' edits. Where both added at one place, mine comes second."""
    added: dict[int, str] = {}
    removed: set[int] = set()
    for side in (theirs, mine):
        for start, end, new in _edits(base, side):
            removed.update(range(start, end))
            there = added.get(start, "")
            added[start] = new if new.startswith(there) else there if there.startswith(new) else there + new
    kept = ["" if at in removed else letter for at, letter in enumerate(base)]
    return "".join(added.get(at, "") + letter for at, letter in enumerate([*kept, ""]))


def _edits(base: str, side: str) -> Iterator[tuple[int, int, str]]:
    """Each stretch of `base` that was replaced, and by what.

    Between the first change and the last, words are compared. Letters are all too common to match on.
    """
    head, tail = shared_ends(base, side)
    old, new = (re.findall(_WORD, text[head : len(text) - tail]) for text in (base, side))
    places = list(accumulate(map(len, old), initial=head))
    for gone, came in differences(old, new):
        yield places[gone.start], places[gone.stop], "".join(new[came.start : came.stop])


def _present(parts: dict[str, Any]) -> dict[str, Any]:
    return {key: part for key, part in parts.items() if part is not _ABSENT}
