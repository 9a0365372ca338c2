"""A card's copy in the store, which other processes may change, and which cannot always be written.

`base` is what the store held at `record.revision`, and `latest` is that with this process's changes. A
write names the revision. If the store has moved on, its state is merged with ours and the write is tried
again. If the store cannot be written, `latest` waits here and the store is left a job.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import Any, TypedDict

from cuecard.live.merging import merged
from cuecard.store import Contents, Message, Outdated, Record, Store, Unwritable


class Unsaved(TypedDict):
    """A card's changes and replies that the store lacks, as plain data."""

    base: str
    state: str
    replies: list[dict[str, Any]]


class SavedCopy:
    """One version of one card, as text. `on_change` is called when `latest` takes in another's changes."""

    def __init__(
        self,
        store: Store,
        record: Record,
        on_change: Callable[[], object],
        typed: Callable[[], Collection[str]],
    ) -> None:
        self.store, self.record = store, record
        self.latest: Contents | None = None
        self._base: Contents | None = None
        self._on_change, self._typed = on_change, typed
        self._earlier: tuple[SavedCopy, str] | None = None
        self._follows: Record | None = None

    @property
    def is_written(self) -> bool:
        return self.latest == self._base and self.record.id not in self.store.owed

    def read(self) -> Contents | None:
        if self.latest is None and (found := self.store.load(self.record)):
            self.record, self.latest = found
            self._base = self.latest
        return self.latest

    def accept(self, contents: Contents) -> None:
        """Take a freshly loaded card's spelling of its state as unchanged, so that looking writes nothing."""
        if self.is_written:
            self.latest = self._base = contents

    def unload(self) -> None:
        if self.is_written:
            self.latest = self._base = None

    def begin_from(self, earlier: SavedCopy | None) -> None:
        """Have what is done to the earlier version from now until this one is written carry over."""
        self._earlier = (earlier, earlier.latest.state) if earlier and earlier.latest else None

    def follow_versions(self) -> None:
        """Move on to each later version of the card that another process makes."""
        if self.record.revision or self._earlier:
            self._follows = self.store.newest(self.record)

    def write(self, contents: Contents, messages: Sequence[Message] = ()) -> None:
        """Save, now or as soon as the store allows."""
        self.latest = contents
        if messages or not self.is_written:
            self._flush(messages)

    def is_outdated(self) -> bool:
        now = self.store.record(self.record.id) if self._base else None
        return now is not None and (now.revision != self.record.revision or self._later() is not None)

    def catch_up(self) -> None:
        if self.is_outdated() and self._take_in():
            self._on_change()

    def unsaved(self) -> Unsaved | None:
        if self.is_written or self._base is None or self.latest is None:
            return None
        replies = [posted.message._asdict() for posted in self.store.outbox.held()]
        return Unsaved(base=self._base.state, state=self.latest.state, replies=replies)

    def take_over(self, unsaved: Unsaved) -> None:
        self.read()
        self.catch_up()
        if self.latest:
            state = self._merged(unsaved["base"], unsaved["state"], self.latest.state)
            self.latest = self.latest._replace(state=state)
        self._owe([Message(**reply) for reply in unsaved["replies"]])
        self._flush()
        self._on_change()

    def _flush(self, messages: Sequence[Message] = ()) -> None:
        record, changed = self.record, False
        while self.latest is not None:
            earlier = self._earlier[0] if self._earlier else None
            try:
                if earlier and not earlier.is_written:
                    earlier._flush()
                if earlier and not earlier.is_written:
                    raise Unwritable
                changed |= self._carry_over()
                replaces = earlier.record if earlier else None
                self.record = self.store.save(self.record, self.latest, messages, replaces)
            except Outdated:
                # The same button was pressed in two processes at once.
                last = self.store.outbox.of_card(record.id)[-1:]
                taken = [posted.message for posted in last if posted.status != "unconfirmed"]
                messages = [message for message in messages if message not in taken]
                if earlier and earlier.is_outdated():
                    earlier.catch_up()
                    continue
                if self._take_in():
                    changed = True
                    continue
                self._owe(messages)
            except Unwritable:
                self._owe(messages)
            else:
                if earlier:
                    earlier.record = earlier.record._replace(revision=earlier.record.revision + 1)
                self._base, self._earlier = self.latest, None
                for id in (record.id, self.record.id):
                    self.store.owed.pop(id, None)
            break
        if changed:
            self._on_change()

    def _merged(self, base: str, mine: str, theirs: str) -> str:
        return merged(base, mine, theirs, self._typed())

    def _owe(self, messages: Sequence[Message]) -> None:
        record = self.record
        self.store.outbox.hold(record.id, record.conversation, record.surface, messages)
        self.store.owed[record.id] = self._flush

    def _carry_over(self) -> bool:
        if self._earlier is None or self.latest is None:
            return False
        earlier, began = self._earlier
        now = earlier.read()
        if now is None or now.state == began:
            return False
        self._earlier = earlier, now.state
        self.latest = self.latest._replace(state=self._merged(began, self.latest.state, now.state))
        return True

    def _take_in(self) -> bool:
        """Merge what the store holds now into `latest`. False if that cannot be read."""
        later = self._later()
        found = self.store.load(later or self.record)
        if found is None:
            return False
        if later:
            self._follows = later
            self.store.outbox.leave(self.record.id)
            if job := self.store.owed.pop(self.record.id, None):
                self.store.owed[found[0].id] = job
        self.record, theirs = found
        if self._base and self.latest and self.latest != self._base:
            state = self._merged(self._base.state, self.latest.state, theirs.state)
            self.latest = Contents(theirs.program, state, theirs.digests | self.latest.digests)
        else:
            self.latest = theirs
        self._base, self._earlier = theirs, None
        return True

    def _later(self) -> Record | None:
        """The version to move on to."""
        if self._follows is None:
            return None
        newest = self.store.newest(self.record)
        return newest if newest and newest.id != self._follows.id else None
