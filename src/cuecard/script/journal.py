"""The steps that a script has taken since its memory last held all of it.

A running generator, a `WeakMap` or a waiting promise cannot be written down, and very large data is not
looked through at each step. A script has no input but its events, its seed and the clock, so running the
same steps again gives those back. The journal is the `replay` of a memory: `from`, `steps` and `cost`.
"""

from __future__ import annotations

from cuecard.nodes import Props
from cuecard.script.limits import REPLAY_LIMIT

# In seconds. Beyond its own time, a step has to be sent, and takes room in every save.
_PER_STEP, _PER_CHARACTER = 0.0005, 0.000002
_THOROUGH_AT = (0.25, 0.5, 1, 2, 4)


def start_of(memory: Props) -> tuple[Props, list[str]]:
    """The memory to load, and the steps to run after that."""
    replay = memory.get("replay")
    return (replay["from"], replay["steps"]) if replay else (memory, [])


def extended(memory: Props, step: str, seconds: float) -> Props | None:
    """The journal after one more step, unless that is past its limit."""
    (start, steps), replay = start_of(memory), memory.get("replay", {})
    cost = replay.get("cost", 0) + max(0, seconds) + _PER_STEP + len(step) * _PER_CHARACTER
    if cost > REPLAY_LIMIT:
        return None
    is_due = any(replay.get("cost", 0) < mark <= cost for mark in _THOROUGH_AT)
    return {"from": start, "steps": [*steps, step], "cost": cost, "due": is_due}


def wants_thorough_save(memory: Props) -> bool:
    """One that looks through large data too, and so may end the journal."""
    return bool(memory.get("replay", {}).get("due"))
