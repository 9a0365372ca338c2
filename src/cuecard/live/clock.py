"""A steady beat, from the times that a host hands in."""

from __future__ import annotations


class Clock:
    """The beat of something that repeats. `next` is the time of the next one, if there is one."""

    def __init__(self) -> None:
        self.next: float | None = None

    def beats(self, now: float) -> bool:
        return self.next is not None and self.next <= now

    def wind(self, now: float, interval: float | None) -> float | None:
        """Set the next beat, or with no `interval` stop."""
        if interval is None:
            self.next = None
        elif self.next is None or self.next + interval <= now:
            self.next = now + interval  # Missed beats are not made up.
        elif self.next <= now:
            self.next += interval  # Counted from when it was due, so that a game keeps its pace.
        else:
            self.next = min(self.next, now + interval)
        return self.next


def earliest(*times: float | None) -> float | None:
    return min((time for time in times if time is not None), default=None)
