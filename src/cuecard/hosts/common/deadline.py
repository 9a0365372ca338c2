"""How long a card waits for its answer."""

from __future__ import annotations

import math

_WARNS_FOR = 5


class Deadline:
    """A timeout that starts again with everything the person does. `at` is `None` if there is no timeout."""

    def __init__(self, seconds: float | None, now: float) -> None:
        self._seconds = seconds
        self.at = None if seconds is None else now + seconds
        self._attended = False

    def renew(self, now: float) -> None:
        self.at, self._attended = None if self._seconds is None else now + self._seconds, True

    def has_passed(self, now: float) -> bool:
        return self.at is not None and self.at <= now

    def countdown(self, now: float) -> str:
        """What to tell someone who has paused, so that the rest of their sentence does not go to a shell."""
        left = math.inf if self.at is None or self._seconds is None else self.at - now
        near = self._attended and left <= min(_WARNS_FOR, (self._seconds or 0) / 2)
        return f"Closing in {math.ceil(left)} s. Any key keeps it open." if near else ""

    def next(self, now: float) -> float | None:
        """When the countdown next changes, or the time is up."""
        if self.at is None or not self._attended:
            return self.at
        return self.at - min(_WARNS_FOR, max(0, math.ceil(self.at - now) - 1))
