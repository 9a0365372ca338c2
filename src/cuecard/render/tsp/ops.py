"""The ops that turn one tree into the next. A subtree that is the same object costs nothing."""

from __future__ import annotations

from bisect import bisect_left
from typing import Any

from cuecard.render.tsp.hello import Wire

Op = list[Any]

_TEXT_KINDS = frozenset({"text", "md", "code", "ansi", "math", "editor", "input", "shimmer", "el"})


def ops_between(old: Wire, new: Wire) -> list[Op]:
    """Both have the same id and kind. Deletions come first, since an id may turn up elsewhere."""
    deletions: list[Op] = []
    others: list[Op] = []
    _compare(old, new, deletions, others)
    return deletions + others


def _compare(old: Wire, new: Wire, deletions: list[Op], ops: list[Op]) -> None:
    if old is new:
        return
    id, had, has = new["id"], old.get("p", {}), new.get("p", {})
    changed = {name: value for name, value in has.items() if had.get(name) != value}
    changed.update(dict.fromkeys(had.keys() - has.keys()))
    text, before = changed.get("text"), had.get("text")
    if text and before and new["k"] in _TEXT_KINDS and text.startswith(before):
        ops.append(["text", id, "append", changed.pop("text")[len(before) :]])
    if changed:
        ops.append(["set", id, changed])

    olds, news = old.get("c", ()), new.get("c", ())
    pairs = [(was, now) for was, now in zip(olds, news, strict=False) if was is not now]
    if all(was["id"] == now["id"] and was["k"] == now["k"] for was, now in pairs):
        deletions += [["del", was["id"]] for was in olds[len(news) :]]
        ops += [["add", now["id"], id, None, now] for now in news[len(olds) :]]
    else:
        pairs = _rearrange(id, olds, news, deletions, ops)
    for was, now in pairs:
        _compare(was, now, deletions, ops)


def _rearrange(
    parent: str, olds: list[Wire], news: list[Wire], deletions: list[Op], ops: list[Op]
) -> list[tuple[Wire, Wire]]:
    """Put the children in their new order, and give those that stay, as they were and are."""
    kinds = {now["id"]: now["k"] for now in news}
    places = {was["id"]: at for at, was in enumerate(olds) if kinds.get(was["id"]) == was["k"]}
    deletions += [["del", was["id"]] for was in olds if was["id"] not in places]
    still = _longest_rising([places[now["id"]] for now in news if now["id"] in places])
    before = None
    for now in reversed(news):
        if now["id"] not in places:
            ops.append(["add", now["id"], parent, before, now])
        elif places[now["id"]] not in still:
            ops.append(["move", now["id"], parent, before])
        before = now["id"]
    return [(olds[places[now["id"]]], now) for now in news if now["id"] in places]


def _longest_rising(values: list[int]) -> set[int]:
    ends: list[int] = []
    previous: dict[int, int | None] = {}
    for value in values:
        length = bisect_left(ends, value)
        previous[value] = ends[length - 1] if length else None
        ends[length : length + 1] = [value]
    found: set[int] = set()
    last = ends[-1] if ends else None
    while last is not None:
        found.add(last)
        last = previous[last]
    return found
