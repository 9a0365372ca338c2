"""What is on stage: the visible nodes, and the runs of slots that hold their children."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from cuecard.language.lists import Children
from cuecard.language.terms import Action, Bulk, Element, Growing
from cuecard.nodes import Node, Props

if TYPE_CHECKING:
    from cuecard.card.stage import Stage
    from cuecard.card.view import View

NO_PROPS: Props = {}


class Drawn:
    """One node. With no `kind` it is out of the tree for now, and still follows its element.

    `item` is the element or node that it was made from, and `source` the node that its view is given.
    `open` has an entry for each prop that still grows: the length sent, or the sink that sends the rest.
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
        "run",
        "source",
        "view",
    )

    def __init__(self, id: str, run: Run, index: int) -> None:
        self.id = id
        self.run = run
        self.index = index
        self.kind = ""
        self.props = NO_PROPS
        self.item: Any = None
        self.source: Node | None = None
        self.view: View | None = None
        self.action: Action | None = None
        self.children: Run | None = None
        self.open: dict[str, Any] | None = None

    def changed(self) -> None:
        self.run.stage.dirty[self] = None

    def stop_following(self, name: str) -> str | None:
        """Send no more of a growing prop. Returns what was sent, if it was text."""
        assert self.open is not None
        sink, value = self.open.pop(name), self.props[name]
        if type(value) is not Growing:
            return None
        value.sinks.pop(sink, None)
        return str(value)

    def ancestors(self) -> Iterator[Drawn]:
        """Itself, its parent, and so on up to the root."""
        drawn: Drawn | None = self
        while drawn is not None:
            yield drawn
            drawn = drawn.run.owner

    def element(self) -> Element | None:
        """The component that this node belongs to."""
        return next((drawn.item for drawn in self.ancestors() if isinstance(drawn.item, Element)), None)

    def walk(self) -> Iterator[Drawn]:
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


class Run:
    """Slots side by side under the node `owner`. A list in a slot is a run of its own, flattened into it."""

    __slots__ = (
        "depth",
        "id",
        "index",
        "items",
        "keys",
        "live",
        "owner",
        "parts",
        "run",
        "stage",
        "stale",
        "taken",
    )

    def __init__(self, stage: Stage, id: str, owner: Drawn | None, depth: int) -> None:
        self.stage = stage
        self.id = id
        self.owner = owner
        self.depth = depth
        self.run: Run | None = None
        self.index = 0
        self.items: Sequence[Any] = ()
        self.keys: list[str] = []
        self.taken: set[str] = set()
        self.parts: list[Drawn | Run | None] = []
        self.live: Children | None = None
        self.stale: list[int] = []

    def changed(self, slot: int) -> None:
        self.stale.append(slot)
        self.stage.dirty[self] = None

    def visible(self) -> Iterator[Drawn]:
        for part in self.parts:
            if isinstance(part, Run):
                yield from part.visible()
            elif part is not None and part.kind:
                yield part

    def id_before(self, index: int) -> str | None:
        """The id of the node that stands before a slot under the same parent."""
        last = self._last_id(index)
        return last if last or self.run is None else self.run.id_before(self.index)

    def _last_id(self, end: int) -> str | None:
        for index in range(end - 1, -1, -1):
            part = self.parts[index]
            if isinstance(part, Run):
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
        """Whether an item is being drawn at or above this run, so that drawing it here would never end."""
        run: Run | None = self
        while run is not None:
            if run.live is item or (run.owner is not None and run.owner.item is item):
                return True
            run = run.run or (run.owner.run if run.owner else None)
        return False
