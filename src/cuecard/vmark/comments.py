"""A document's comment threads in pages, since VMark gives them all at once.

A cursor is `<thread id>/<replies already given>`. Threads and replies are only added, so it stays good.
"""

from __future__ import annotations

from cuecard.vmark.errors import Json, VMarkError
from cuecard.vmark.excerpts import json_size


def page(listing: Json, cursor: str | None, room: int | None) -> Json:
    """The threads from `cursor` on that fit in `room` bytes of JSON, with a `nextCursor` if more follow."""
    threads: list[Json] = listing.get("threads", [])
    first, skipped = _place(threads, cursor) if cursor else (0, 0)
    left = float("inf") if room is None else room
    shown: list[Json] = []
    for thread in threads[first:]:
        # A thread that goes on is named, not repeated, so a page always gets further.
        head = {name: thread.get(name) for name in ("comment", "state", "commentGen")} if skipped else thread
        part = {**head, "replies": [], **({"repliesFrom": skipped} if skipped else {})}
        left -= json_size(part)
        for number, reply in enumerate(thread.get("replies", [])[skipped:], skipped):
            if (left := left - json_size(reply) - 1) < 0 and (shown or part["replies"]):
                threads = [*shown, part] if part["replies"] else shown
                return {**listing, "threads": threads, "nextCursor": f"{thread['comment']}/{number}"}
            part["replies"].append(reply)
        if left < 0 and shown:
            return {**listing, "threads": shown, "nextCursor": f"{thread['comment']}/0"}
        shown.append(part)
        skipped = 0
    return {**listing, "threads": shown}


def _place(threads: list[Json], cursor: str) -> tuple[int, int]:
    id, _, count = cursor.rpartition("/")
    for index, thread in enumerate(threads):
        if thread.get("comment") == id and count.isdecimal() and len(count) < 10:
            return index, int(count)
    raise VMarkError("STALE_COMMENT", "This cursor's thread is not in the document. List again without it.")
