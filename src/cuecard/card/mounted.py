"""The visible nodes, and the slots that hold their children."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from cuecard.language.lists import Children
from cuecard.language.terms import Action, Bulk, Element, Growing
from cuecard.nodes import Node, Props

if TYPE_CHECKING:
    from cuecard.card.reconciler import Reconciler
    from cuecard.card.view import View

NO_PROPS: Props = {}


class Mounted:
    """One node of the visible tree. With no `kind` it is left out for now, and still follows its element.

    `item` is the element or node that it was made from. `open` has an entry for each prop that still
    grows: the length sent, or the sink that sends the rest. The view binding alone writes `source` (the
    node that its view is given), `view` and `action`; the reconciler writes the rest.
    """

    __slots__ = (
        "action",
        "children",
        "id",
        "index",
        "item",
        "kind",
        "open",
        "props",
        "slots",
        "source",
        "view",
    )

    def __init__(self, id: str, slots: Slots, index: int) -> None:
        self.id = id
        self.slots = slots
        self.index = index
        self.kind = ""
        self.props = NO_PROPS
        self.item: Any = None
        self.source: Node | None = None
        self.view: View | None = None
        self.action: Action | None = None
        self.children: Slots | None = None
        self.open: dict[str, Any] | None = None

    def changed(self) -> None:
        self.slots.reconciler.dirty[self] = None

    def stop_following(self, name: str) -> str | None:
        """Send no more of a growing prop. Returns what was sent, if it was text."""
        assert self.open is not None
        sink, value = self.open.pop(name), self.props[name]
        if type(value) is not Growing:
            return None
        value.sinks.pop(sink, None)
        return str(value)

    def ancestors(self) -> Iterator[Mounted]:
        """Itself, its parent, and so on up to the root."""
        mounted: Mounted | None = self
        while mounted is not None:
            yield mounted
            mounted = mounted.slots.owner

    def element(self) -> Element | None:
        """The component that this node belongs to."""
        return next((mounted.item for mounted in self.ancestors() if isinstance(mounted.item, Element)), None)

    def form(self) -> Node | None:
        """The source of the form that this node is in."""
        sources = (mounted.source for mounted in self.ancestors())
        return next((source for source in sources if source and source.kind in ("form", "questions")), None)

    def walk(self) -> Iterator[Mounted]:
        yield self
        for child in self.children.visible() if self.children else ():
            yield from child.walk()

    def snapshot(self) -> Node:
        props = dict(self.props)
        for name, value in self.props.items():
            if type(value) is Growing:
                props[name] = str(value)
            elif type(value) is Bulk and self.open:
                props[name] = value[: self.open[name]]
        children = [child.snapshot() for child in self.children.visible()] if self.children else []
        return Node(self.kind, props, children, id=self.id)


class Slots:
    """Slots side by side under the node `owner`. A list in a slot is flattened into them."""

    __slots__ = (
        "depth",
        "id",
        "index",
        "items",
        "keys",
        "live",
        "owner",
        "parts",
        "reconciler",
        "slots",
        "stale",
        "taken",
    )

    def __init__(self, reconciler: Reconciler, id: str, owner: Mounted | None, depth: int) -> None:
        self.reconciler = reconciler
        self.id = id
        self.owner = owner
        self.depth = depth
        self.slots: Slots | None = None
        self.index = 0
        self.items: Sequence[Any] = ()
        self.keys: list[str] = []
        self.taken: set[str] = set()
        self.parts: list[Mounted | Slots | None] = []
        self.live: Children | None = None
        self.stale: list[int] = []

    def changed(self, slot: int) -> None:
        self.stale.append(slot)
        self.reconciler.dirty[self] = None

    def visible(self) -> Iterator[Mounted]:
        for part in self.parts:
            if isinstance(part, Slots):
                yield from part.visible()
            elif part is not None and part.kind:
                yield part

    def id_before(self, index: int) -> str | None:
        """The id of the node that stands before a slot under the same parent."""
        last = self._last_id(index)
        return last if last or self.slots is None else self.slots.id_before(self.index)

    def _last_id(self, end: int) -> str | None:
        for index in range(end - 1, -1, -1):
            part = self.parts[index]
            if isinstance(part, Slots):
                if last := part._last_id(len(part.parts)):
                    return last
            elif part is not None and part.kind:
                return part.id
        return None

    def add_key(self, key: str) -> None:
        while key in self.taken:
            key = f"{key}~{len(self.keys)}"
        self.taken.add(key)
        self.keys.append(key)

    def holds(self, item: object) -> bool:
        """Whether an item is being drawn at or above these slots, so that drawing it here would never end."""
        slots: Slots | None = self
        while slots is not None:
            if slots.live is item or (slots.owner is not None and slots.owner.item is item):
                return True
            slots = slots.slots or (slots.owner.slots if slots.owner else None)
        return False
