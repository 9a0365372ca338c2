"""A list as the parser meets it: a statement's value or a component's argument, followed slot by slot.

A component reads it through a feed, which checks each item once, however many components share it.
"""

from __future__ import annotations

from typing import Any, Protocol

from cuecard.language.graph import Cell, Computed, Graph
from cuecard.language.limits import READ_WHILE_OPEN, OverLimit
from cuecard.language.problems import ERROR, Note
from cuecard.language.terms import Blocks, Bulk, Element
from cuecard.language.types import BlocksType, ListType
from cuecard.language.values import FAULT, PENDING


class LiveList(Computed):
    """A written list. Its value as a cell is a copy, made for a reader once it is closed and has no holes."""

    __slots__ = ("at", "cells", "feeds", "items", "places")

    def __init__(self, graph: Graph, at: int) -> None:
        super().__init__(graph)
        self.source = self
        self.at = at
        self.missing = 1  # Its closing bracket.
        self.items: list[Any] = []
        self.places: list[int] = []
        self.cells: dict[int, Cell] = {}
        self.feeds: dict[ListType, Feed | Children] = {}

    def add(self, value: Any, at: int) -> None:
        self.items.append(value)
        self.places.append(at)
        for feed in self.feeds.values():
            feed.arrived(len(self.items) - 1)

    def add_cell(self, cell: Cell, at: int) -> None:
        slot = len(self.items)
        self.cells[slot] = cell
        cell.subscribe(self, slot)
        if cell.value is PENDING:
            self.missing += 1
        self.add(cell.value, at)

    def take_back(self) -> None:
        """The last item was only the start of an expression."""
        self.items.pop()
        self.places.pop()
        for feed in self.feeds.values():
            feed.restart()

    def close(self) -> None:
        self.missing -= 1
        self._after_change()

    def receive(self, slot: Any, value: Any, old: Any) -> None:
        self.items[slot] = value
        self.missing += (value is PENDING) - (old is PENDING)
        for feed in self.feeds.values():
            feed.arrived(slot)
        self._after_change()

    def _after_change(self) -> None:
        if self.rank or not self.missing:
            if self.readers:
                self.schedule()
            if len(self.items) > READ_WHILE_OPEN:
                for feed in self.feeds.values():
                    feed.completed()

    def subscribe(self, reader: Any, slot: Any = None) -> None:
        self.readers.append((reader, slot))
        if not self.missing:
            self.schedule()

    def compute(self) -> Any:
        try:
            return self.graph.items([None if item is FAULT else item for item in self.items])
        except OverLimit as limit:
            self.graph.note(self, [Note(ERROR, "limit", self.at, str(limit))])
            return FAULT

    def feed(self, kind: ListType, subject: str) -> Feed | Children:
        """The feed for a type. `subject` names the parameter in its problems."""
        feed = self.feeds.get(kind)
        if feed is None:
            if isinstance(kind, BlocksType) and not kind.read:
                feed = Children(self, kind, subject)
            else:
                feed = Feed(self, kind, subject)
            self.feeds[kind] = feed
            if self.items:
                self.graph.stale.append(feed)
        return feed

    def convert(self, feed: Feed | Children, slot: int) -> Any:
        """One item as the feed's type wants it."""
        graph = self.graph
        remarks = graph.remarks
        item = feed.type.convert_item(self.items[slot], remarks)
        if remarks:
            at = self.places[slot]
            feed.noted.add(slot)
            graph.note(
                (feed, slot), [Note(*why, at, f"{feed.subject} {text}") for why, text in remarks.items()]
            )
            remarks.clear()
        elif slot in feed.noted:
            graph.note((feed, slot), [])
        return item

    def drop_feed(self, feed: Feed | Children) -> None:
        del self.feeds[feed.type]
        while feed in self.graph.stale:
            self.graph.stale.remove(feed)
        for slot in feed.noted:
            self.graph.note((feed, slot), [])


class FeedUser(Protocol):
    """What is told when a feed has more."""

    def fed(self, feed: Feed) -> None: ...


class Feed:
    """Data, or blocks that the component reads: the items up to the first hole."""

    __slots__ = ("items", "list", "noted", "restarting", "subject", "taken", "type", "users")

    def __init__(self, source: LiveList, kind: ListType, subject: str) -> None:
        self.list = source
        self.type = kind
        self.subject = subject
        self.items = Bulk()
        self.taken = 0
        self.restarting = False
        self.noted: set[int] = set()
        self.users: dict[FeedUser, None] = {}

    def arrived(self, slot: int) -> None:
        if slot < self.taken:
            self.restart()
        elif slot == self.taken and not self.restarting:
            self.refresh()

    def restart(self) -> None:
        if not self.restarting:
            self.restarting = True
            self.list.graph.stale.append(self)

    def refresh(self) -> None:
        source, kind = self.list, self.type
        if self.restarting:
            source.graph.steps -= self.taken
            self.items, self.taken, self.restarting = Bulk(), 0, False
        items, exact = source.items, kind.item.exact
        while self.taken < len(items) and (item := items[self.taken]) is not PENDING:
            if type(item) is not exact or self.noted:
                item = source.convert(self, self.taken)
            if item is not None or kind.gaps:
                self.items.append(item)
            self.taken += 1
        self.completed()

    def completed(self) -> None:
        for user in self.users:
            user.fed(self)

    def is_held_short(self) -> bool:
        """Whether a component that walks it sees only its start, since each change would cost it every item.

        Blocks go on changing after their list has closed, so they wait for the end of the program.
        """
        graph = self.list.graph
        if len(self.items) <= READ_WHILE_OPEN:
            return False
        if self.type.holds_blocks and graph.until_the_end is not None:
            graph.until_the_end[self] = None
            return True
        return bool(self.list.missing)

    def readable(self) -> list[Any]:
        return self.items[:READ_WHILE_OPEN] if self.is_held_short() else self.items[:]


class Children(Blocks):
    """Blocks that the component only passes on. Each of `watchers` is told which slot has changed.

    An item is an element, a list of items, other `Children`, `PENDING` or `None`.
    """

    __slots__ = ("items", "list", "noted", "subject", "type", "users", "watchers")

    type: BlocksType

    def __init__(self, source: LiveList, kind: BlocksType, subject: str) -> None:
        self.list = source
        self.type = kind
        self.subject = subject
        self.items = []
        self.noted: set[int] = set()
        self.users: dict[FeedUser, None] = {}
        self.watchers: dict[Any, None] = {}

    def key(self, slot: int) -> str:
        """The name of the statement in a slot, or else its position."""
        return getattr(self.list.cells.get(slot), "name", None) or str(slot)

    def arrived(self, slot: int) -> None:
        items = self.items
        if slot > len(items):
            return  # Its refresh is queued.
        source = self.list
        item = source.items[slot]
        if not (isinstance(item, Element) and self.type.item.welcomes(item.spec)) or self.noted:
            cell = source.cells.get(slot)
            if cell is not None and type(cell.source) is LiveList:
                item = cell.source.feed(self.type, self.subject)
                item.users[self] = None
            elif item is not PENDING:
                item = source.convert(self, slot)
        if slot == len(items):
            items.append(item)
        elif items[slot] is item:
            return
        else:
            items[slot] = item
        for watcher in self.watchers:
            watcher.changed(slot)

    def restart(self) -> None:
        if len(self.items) > len(self.list.items):
            self.items[-1] = None
            for watcher in self.watchers:
                watcher.changed(len(self.items) - 1)

    def refresh(self) -> None:
        for slot in range(len(self.items), len(self.list.items)):
            self.arrived(slot)

    def completed(self) -> None:
        pass

    def fed(self, feed: Feed) -> None:
        pass
