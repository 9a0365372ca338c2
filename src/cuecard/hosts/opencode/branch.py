"""Which saved cards a session has, after an undo, a fork or a compaction.

A fence's call is `time/name`, with the time at which its message began, and a tool's is `id/time`. The
first half is the card's mark. A fork gives its messages new ids, but they keep their marks.
"""

from __future__ import annotations

from typing import NamedTuple

from cuecard.store import Store


class Branch(NamedTuple):
    """A session's line of messages, as far as it decides which cards the session has.

    `marks` are those of the messages since the time `compacted`. OpenCode tells of none before it.

    So `undone` keeps, by session, the calls that were last found to have lost their messages.
    """

    parents: list[str]
    marks: list[str]
    compacted: int
    created: int
    undone: dict[str, list[str]]

    def calls(self, store: Store, session: str) -> list[str]:
        marks = set(self.marks)
        # A compaction from before the fork is the parent's, and stands for the parent's cards too.
        summed_up = [session, *self.parents[:1]] if self.compacted < self.created else [session]
        undone = {(id, call) for id, calls in self.undone.items() for call in calls}
        calls = (
            record.call
            for id in (*reversed(self.parents), session)
            for record in store.records(id)
            if record.call.rpartition("/")[0] in marks
            or (
                id in summed_up and _time_of(record.call) < self.compacted and (id, record.call) not in undone
            )
        )
        return list(dict.fromkeys(calls))


def _time_of(call: str) -> int:
    mark, _, detail = call.rpartition("/")
    return next((int(half) for half in (detail, mark) if half.isdecimal()), 0)
