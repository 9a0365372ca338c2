"""A component call while it arrives: an element that exists before its arguments do.

The parser makes a `LiveElement` at the opening bracket, and gives it an `Argument` as each one begins. An
argument is a literal, text or a list that still grows, or the cell of a formula. Whenever one changes it
is *placed* again: converted to its parameter's type, and put in `args`. The element's parent holds it by
identity, so the change goes no further than the element's own watchers.

The invariant: `args` holds only values of their parameters' types, and `lacking` has a bit for each
required one that nothing stands for yet. So the component can be drawn whenever `lacking` is 0:

    Slider("k"                lacking min and max: a skeleton
    Slider("k", "Rate", 1, 4  drawn
    Slider("k", "Rate", 1, n) drawn again each time `n` changes

While each argument fits the slot where it was written, it is placed alone. After the first that does not,
`_bind` sorts all of them anew on each change, by the rules in `arguments.py` that repair a model's slips.
"""

from __future__ import annotations

from typing import Any

from cuecard.language.arguments import Bound, Given
from cuecard.language.graph import Cell, Graph
from cuecard.language.limits import READ_WHILE_OPEN
from cuecard.language.lists import Children, Feed, LiveList
from cuecard.language.terms import LEFT_OUT, Element, Growing, blocks_in
from cuecard.language.types import UNFIT, BlocksType, ListType
from cuecard.language.values import FAULT, PENDING
from cuecard.language.vocabulary import Component, Param


class Argument(Given):
    """One argument of a live element, following the cell that it reads."""

    __slots__ = ("cell", "element", "feed", "param")

    def __init__(self, element: LiveElement, name: str | None, at: int) -> None:
        self.element = element
        self.name = name
        self.at = at
        self.value = PENDING
        self.literal = False
        self.source = None
        self.cell: Cell | None = None
        self.feed: Feed | Children | None = None
        self.param: Param | None = None

    def give(self, value: Any, literal: bool) -> None:
        self.value, self.literal, self.source, self.cell = value, literal, None, None
        self.element.place(self)

    def follow(self, cell: Cell) -> None:
        # A list that is followed slot by slot needs no copy of itself.
        if cell.source is not cell or not (self.param and self.param.is_list):
            cell.subscribe(self, cell)
        self.cell, self.value, self.source, self.literal = cell, cell.value, cell.source, False
        self.element.place(self)

    def receive(self, slot: Any, value: Any, old: Any) -> None:
        cell: Cell = slot
        if cell is self.cell:
            self.value, self.source = value, cell.source
            if not (self.feed and self.feed.list is self.source):
                self.element.place(self)

    def affects(self, slot: Any) -> object:
        return self.element if slot is self.cell else None

    def fed(self, feed: Feed) -> None:
        param, element = self.param, self.element
        assert param is not None
        if param.streams:
            element.args[param.key] = feed.items
        elif feed.is_held_short() and len(element.args.get(param.key, ())) >= READ_WHILE_OPEN:
            return
        else:
            element.args[param.key] = self.parts(feed.readable())
        element.changed()

    def parts(self, value: Any) -> Any:
        """A component that reads blocks gets them as one flat list, and is drawn again when one changes."""
        assert self.param is not None
        if not (isinstance(self.param.type, BlocksType) and self.param.type.read):
            return value
        parts = [part for part in blocks_in(value) if part is not self.element]
        for part in parts:
            if type(part) is LiveElement:
                part.parents = {**part.parents, self.element: None}
        return parts

    def leave_feed(self) -> None:
        feed, self.feed = self.feed, None
        if feed is not None:
            del feed.users[self]
            if not feed.users:
                feed.list.drop_feed(feed)


_NO_PARENTS: dict[LiveElement, None] = {}


class LiveElement(Element):
    """An element whose arguments arrive and change. It is `orderly` while each fits its own slot."""

    __slots__ = ("at", "closed", "cut", "filled", "given", "graph", "orderly", "parents")

    def __init__(self, graph: Graph, spec: Component, at: int) -> None:
        self.graph = graph
        self.spec = spec
        self.at = at
        self.args = spec.blanks.copy()
        self.lacking = spec.awaited_bits | spec.required_bits & 1
        self.origin = self
        self.watchers = {}
        self.parents = _NO_PARENTS
        self.given: list[Argument] = []
        self.filled = 0
        self.orderly = True
        self.closed = self.cut = False

    def argument(self, name: str | None, at: int) -> Argument:
        argument = Argument(self, name, at)
        params, filled = self.spec.params, self.filled
        if name is None:
            index = filled and (~filled & (filled + 1)).bit_length() - 1
            param = params[index] if index < len(params) else None
        else:
            param = self.spec.by_name.get(name)
        if param is None or filled & param.bit:
            self.orderly = False
        else:
            argument.param = param
            self.filled = filled | param.bit
        self.given.append(argument)
        return argument

    def awaits(self, name: str) -> bool:
        param = self.spec.by_name.get(name)
        return param is not None and not self.filled & param.bit

    def place(self, argument: Argument) -> None:
        param, value = argument.param, argument.value
        if not self.orderly or param is None:
            return self._bind()
        if type(value) is param.exact or (type(value) is str and value in param.members):
            if argument.feed:
                argument.leave_feed()
        elif value is PENDING and argument.cell is None:
            value = argument.source  # Open text, for a parameter that streams.
        else:
            remarks = self.graph.remarks
            value = argument.fit(param, remarks)
            if remarks or value is UNFIT or (param.required and (value is None or value is FAULT)):
                remarks.clear()
                return self._bind()
            value = self._adopt(argument, param, value)
            if value is PENDING:
                # What was drawn stays until the new value is known.
                is_blank = self.args.get(param.key, ()) is self.spec.blanks.get(param.key, ())
                if param.required and param.type.awaited and is_blank:
                    lacked, self.lacking = self.lacking, self.lacking | param.bit
                    if not lacked:
                        self.changed()
                return None
            if value is None or value is FAULT:
                if self.args.pop(param.key, None) is not None:
                    self.changed()
                return None
        args, key = self.args, param.key
        # Every piece of a text that has streamed has been drawn already. But a field, such as named
        # Markdown, can only take marks on the whole of it.
        stale = self.parents or (
            self.watchers
            and (
                not (type(argument.source) is Growing and args.get(key) is argument.source)
                or (self.spec.binding and len(args) > 1)
            )
        )
        args[key] = value
        if self.lacking:
            self.lacking &= ~param.bit
        return self.changed() if stale else None

    def _adopt(self, argument: Argument, param: Param, value: Any) -> Any:
        """The value to draw with: for an open list, that is its feed's."""
        if type(value) is not LiveList:
            argument.leave_feed()
            return argument.parts(value) if param.is_list and type(value) is list else value
        assert isinstance(param.type, ListType)
        subject = f"{self.spec.name}'s {param.name}"
        if argument.feed and argument.feed.subject != subject and len(argument.feed.users) == 1:
            argument.leave_feed()  # It has moved to another slot, which its problems must name.
        feed = value.feed(param.type, subject)
        if feed is not argument.feed:
            argument.leave_feed()
            argument.feed = feed
            feed.users[argument] = None
        if type(feed) is Feed:
            return feed.items if param.streams else argument.parts(feed.readable())
        return feed

    def close(self, cut: bool) -> None:
        """What a cut-off call lacks is not reported, since the cut is."""
        spec = self.spec
        if spec.binding or not self.orderly:
            # Where a stray argument goes depends on its value, which must not wait for the chunk to end.
            self.graph.propagate()
        self.closed, self.cut = True, cut
        if not self.orderly or self.filled & spec.required_bits != spec.required_bits:
            self._bind()
        elif spec.choice_words and self.given:
            last = self.given[-1]
            if (
                type(last.value) is str
                and last.value in spec.choice_words
                and not (last.param and last.param.members)
            ):
                self._bind()

    def _bind(self) -> None:
        self.orderly = False
        spec, graph = self.spec, self.graph
        given = self.given[: 2 * len(spec.params) + 1]
        bound = Bound(spec, given, self.at, graph.vocabulary.prose, self.closed)
        homes = {argument: param for param, (argument, _) in reversed(bound.slots.items())}
        for argument in given:
            argument.param = homes.get(argument)
            if argument.param is None or not argument.param.is_list:
                argument.leave_feed()
                if (
                    argument.cell is not None
                    and argument.cell is argument.source
                    and not argument.cell.readers
                ):
                    argument.cell.subscribe(argument, argument.cell)
        args, lacking = spec.blanks.copy(), spec.awaited_bits
        for param, (placed, value) in bound.slots.items():
            assert isinstance(placed, Argument)
            value = self._adopt(placed, param, value)
            if value is PENDING:
                lacking |= param.bit if param.required and param.type.awaited else 0
            elif value is not None and value is not FAULT:
                args[param.key] = value
                lacking &= ~param.bit
        self.args, self.lacking = args, LEFT_OUT if bound.left_out else lacking
        graph.note(self, [note for note in bound.notes if not (self.cut and note.code == "missing-argument")])
        self.changed()

    def changed(self) -> None:
        for watcher in self.watchers:
            watcher.changed()
        for parent in self.parents:
            for watcher in parent.watchers:
                watcher.changed()
