"""Keeping up with the store: what other processes write to it, and what it could not take before."""

from __future__ import annotations

from cuecard.live.clock import Clock
from cuecard.store import Store

_RETRY_SECONDS = 0.5


class Lookout:
    """A watch on the store, which looks every so many `seconds`.

    Looking costs one query that reads no table.
    """

    def __init__(self, store: Store, seconds: float) -> None:
        self._store, self._seconds, self._clock = store, seconds, Clock()
        self._seen: object = None

    @property
    def next(self) -> float | None:
        return self._clock.next

    def has_news(self, now: float) -> bool:
        """Whether another process has written, or saving has resumed, since this last said so."""
        due = self._clock.beats(now)
        self._clock.wind(now, min(self._seconds, _RETRY_SECONDS) if self._store.is_behind else self._seconds)
        if not due:
            return False
        if self._store.is_behind:
            self._store.retry()
        seen, self._seen = self._seen, (self._store.stamp(), self._store.trouble)
        return seen != self._seen
