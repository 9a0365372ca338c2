"""Which rows of each table and listing one page holds, so that it can scroll through any number of them.

A card's tree has one page of rows, for all its viewers. A browser draws a box with a scroll bar instead: a
few screens of rows that it asks the card for, and empty room for the rest. The page says which rows are in
sight, and the window moves on when they near its edge. With rows 400 to 430 in sight, it holds 370 to 460.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from cuecard.nodes import Branch, Event, Props
from cuecard.nodes.events import Scrollable
from cuecard.nodes.focus import PAGED
from cuecard.nodes.phase import phase_of
from cuecard.render.html.markup import Step
from cuecard.render.input import Controller

_FEWEST_ROWS, _MOST_ROWS = 60, 400
_SCREENS = 3


class Place(NamedTuple):
    """Where a view has put its page and its cursor."""

    offset: int
    cursor: int | None
    total: int

    @classmethod
    def of(cls, props: Props) -> Place:
        cursor = props.get("cursor")
        found = (at for at, row in positioned(props) if row["id"] == cursor)
        return cls(int(props.get("offset", 0)), next(found, None), int(props.get("total", 0)))


def positioned(props: Props) -> list[tuple[int, Props]]:
    """Each row with its position. A comment has that of its line."""
    rows = enumerate(props.get("rows", ()), int(props.get("offset", 0)))
    return [(int(row.get("at", at)), row) for at, row in rows]


def shown(props: Props) -> range:
    offset = int(props.get("offset", 0))
    return range(offset, offset + int(props.get("shown", len(props.get("rows", ())))))


def prompt_of(page: Branch) -> Branch | None:
    siblings = page.parent.children[:3] if page.parent else ()
    return next((each for each in siblings if each.kind == "input" and each.props.get("escapable")), None)


def _has_range(page: Branch) -> bool:
    return bool(page.props.get("commentable")) and any(row.get("selected") for row in page.props["rows"])


class _Box:
    """One node's window, and the props that it was last drawn from."""

    def __init__(self, start: int) -> None:
        self.start, self.count = start, _FEWEST_ROWS
        self.sight = range(0)
        self.props: Props = {}
        self.given: Props | None = None
        self.is_new = True
        self.anchor: str | None = None
        """The row from which Shift and a click select."""

    def holds(self, start: int, stop: int) -> bool:
        held = shown(self.props)
        return held.start <= max(0, start) and min(stop, self.props.get("total", 0)) <= held.stop


class Scrolling:
    """The boxes of one viewer. `touch` has a node drawn again, and `handle` is the page's name for it."""

    def __init__(
        self, controller: Controller, touch: Callable[[Branch], object], handle: Callable[[str], str]
    ) -> None:
        self.may_be_stale = False
        """Rows that the card's own page does not hold can change without a patch to their node."""
        self._controller, self._touch, self._handle = controller, touch, handle
        self._boxes: dict[str, _Box] = {}

    # Drawing

    def props(self, node: Branch) -> Props:
        """The props to draw from. With `scrolls` they are a window's, and `sight` is what shows of it."""
        own = node.props
        is_whole = len(shown(own)) >= own.get("total", 0) and not any(own.get("beside", ()))
        is_arriving = not phase_of(self._controller.tree.root.props).complete
        box = self._boxes.pop(node.id, None)
        if is_whole and (is_arriving or (node.kind == "table" and box is None)):
            return own
        box = box or _Box(own.get("offset", 0) - _FEWEST_ROWS // _SCREENS)
        box.given = self._window(node, box)
        if box.given is None:
            return own
        self._boxes[node.id] = box
        box.props = own | {"beside": (0, 0)} | box.given | {"scrolls": True, "sight": box.sight}
        return box.props

    def refresh(self, has_arrived: bool) -> None:
        """Before a frame, have what has changed drawn again."""
        for node in self._controller.ring.pages if has_arrived else ():
            if node.kind == "listing":
                self._touch(node)
        for node, box in self._all() if self.may_be_stale else ():
            if (given := self._window(node, box)) is not box.given and given != box.given:
                self._touch(node)
        self.may_be_stale = False

    def first_steps(self) -> list[Step]:
        """After a frame, scroll each new box to where its view stands."""
        steps: list[Step] = []
        for node, box in self._all():
            if box.is_new:
                box.is_new = False
                # Lines that wrap could push a listing's cursor out of sight.
                place = Place.of(node.props)
                at = place.cursor if node.kind == "listing" and place.offset else None
                steps.append(["scroll", self._handle(node.id), at or _top(node.props), "first"])
        return steps

    # What the page tells

    def look(self, node: Branch, ends: object, scrolled: bool) -> None:
        """The rows between these are in sight. If the person `scrolled` a listing, its cursor comes too."""
        match self._boxes.get(node.id), ends:
            case _Box() as box, [int(first), int(last)] if 0 <= first <= last < first + _MOST_ROWS:
                sight = box.sight = range(first, last + 1)
            case _:
                return
        box.count = min(_MOST_ROWS, max(box.count, _SCREENS * len(sight)))
        if not box.holds(sight.start - len(sight) // 2, sight.stop + len(sight) // 2):
            box.start = sight.start - (box.count - len(sight)) // 2
        self._touch(node)
        if scrolled and node.kind == "listing" and not prompt_of(node) and not _has_range(node):
            self._carry(node, sight)

    def ends(self, node: Branch, positions: object) -> list[str] | None:
        """The ids of a range's first and last row. Without a first, it starts where the last one did."""
        match self._boxes.get(node.id), positions:
            case _Box() as box, [int() | None as first, int(last)]:
                start = self._id_at(node, first) if first is not None else _has_range(node) and box.anchor
                box.anchor, end = start or node.props.get("cursor"), self._id_at(node, last)
                return [box.anchor, end] if box.anchor and end else None
        return None

    def is_dragged(self, node: Branch) -> bool:
        return node.id in self._boxes and self._boxes[node.id].anchor is not None and _has_range(node)

    # Where an act has led

    def places(self) -> dict[str, Place]:
        return {node.id: Place.of(node.props) for node, _ in self._all()}

    def follow(self, before: dict[str, Place], target: Branch | None) -> list[Step]:
        """Scroll to each cursor that has moved since `before`, and to that of the node which was used."""
        steps: list[Step] = []
        for node, box in self._all():
            if not _has_range(node):
                box.anchor = None
            earlier, place = before.get(node.id), Place.of(node.props)
            if earlier is None or (place == earlier and (node is not target or place.cursor is None)):
                continue
            if place.cursor is None:
                at, how = _top(node.props), "top"
            else:
                is_step = node.kind == "table" or abs(place.cursor - (earlier.cursor or 0)) < 2
                at, how = place.cursor, "near" if is_step else "jump"
            screen = box.count // _SCREENS
            if place.total != earlier.total or not box.holds(at - screen, at + screen):
                box.start, box.sight = at - box.count // 2, box.sight if at in box.sight else range(0)
                self._touch(node)
            steps.append(["scroll", self._handle(node.id), at, how])
        if target and target.kind in PAGED:
            steps.append(["reveal", self._handle(target.id)])
        return steps

    def _carry(self, node: Branch, sight: range) -> None:
        """Keys act at the view's cursor, or from its page, so those must be where the person is looking."""
        place = Place.of(node.props)
        if place.cursor is None:
            # Short of the end, a log must not take itself to be following.
            nearly = min(sight.start - place.offset, place.total - shown(node.props).stop - 1)
            if node.props.get("focusable"):
                self._controller.send(
                    Event(node.id, "scroll", place.total if sight.stop >= place.total else nearly)
                )
        elif place.cursor not in sight:
            id = self._id_at(node, sight.start if place.cursor < sight.start else sight[-1])
            self._controller.send(Event(node.id, "select", id))

    def _all(self) -> list[tuple[Branch, _Box]]:
        by_id = self._controller.tree.by_id
        self._boxes = {id: box for id, box in self._boxes.items() if id in by_id and by_id[id].kind in PAGED}
        return [(by_id[id], box) for id, box in self._boxes.items()]

    def _id_at(self, node: Branch, at: int) -> str | None:
        props = self._boxes[node.id].props
        rows = positioned(props if at in shown(props) else self._rows(node, max(0, at), 1) or {})
        return next((row["id"] for where, row in rows if where == at and not row.get("pinned")), None)

    def _window(self, node: Branch, box: _Box) -> Props | None:
        total = node.props.get("total", 0)
        is_following = node.props.get("role") == "log" and shown(node.props).stop >= total
        if is_following and (not box.sight or box.sight.stop >= box.props.get("total", 0)):
            # A log that is scrolled to its end stays there as it grows.
            box.start, box.sight = total, range(max(0, total - len(box.sight)), total)
        return self._rows(node, max(0, min(box.start, total - box.count)), box.count)

    def _rows(self, node: Branch, start: int, count: int) -> Props | None:
        card = self._controller.card
        return card.rows(node.id, start, count) if isinstance(card, Scrollable) else None


def _top(props: Props) -> int:
    """The row to scroll to for a view's own page. One at the end shows all of the last row."""
    page = shown(props)
    return page.stop - 1 if page.start and page.stop >= props.get("total", 0) else page.start
