"""Keeps the visible tree equal to what the elements and views say, and records each change as a patch.

A card's body is a list of *items*: elements, plain nodes, and lists of them. The reconciler gives each item
a *part*: a `Mounted` for a node, `Slots` for a list. A part watches its item, and marks itself dirty when
that changes, so nothing is walked to find a change: `flush` redraws the dirty parts and no others. Text
and lists that are still arriving skip even that, and send each new piece as an `Append`.

The invariant: the patches, applied in order, give the tree that a fresh card would draw from the same
text and state. It holds across streaming, edits and resume because a node's id depends only on its place:
its parent's id, and its statement's name, its key or its slot. For example:

    root = Surface([note])      Insert card/0, with a skeleton at card/0/note
    note = Text("Hel            Replace card/0/note with a text that says "Hel"
    lo")                        Append "lo" to it

Drawing spends `credit`. When that runs out the card is weighed, and a part that is too large is refused
before it is drawn. So a small card is never weighed, and a large one a few times.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Protocol

from cuecard.card.mounted import NO_PROPS, Mounted, Slots
from cuecard.card.views import VIEWS
from cuecard.card.weight import Weigher
from cuecard.language.limits import NESTING, NODES, TEXT_CHARS
from cuecard.language.lists import Children
from cuecard.language.terms import LEFT_OUT, Bulk, Element, Growing
from cuecard.language.values import PENDING
from cuecard.nodes import ROOT, Append, Insert, Move, Node, Patch, Props, Remove, Replace, SetProps
from cuecard.nodes.kinds import KINDS
from cuecard.nodes.node import id_part

_SKELETON = Node("skeleton", {})
_ABSENT = Node("", {})
_PLAIN = {_ABSENT.kind, *KINDS} - VIEWS.keys()
_LISTS = (list, tuple, Children)
_CHARS_PER_NODE = 80
_UNWEIGHED_NODES = 2500.0
_TOO_DEEP = f"Blocks may nest {NESTING} deep, and the deeper ones were left out. Flatten the card."
_TOO_LARGE = (
    f"A card may draw {NODES:,} nodes and {TEXT_CHARS // 10**6} MB of text. "
    "This part is larger, and was left out. Show less, or use Data."
)
_new = tuple.__new__  # Half the cost of calling a named tuple, on the paths of every chunk and event.


class Binder(Protocol):
    """Whoever gives behaviour to the nodes that are more than a picture."""

    def bind(self, mounted: Mounted, source: Node) -> Node: ...
    def unbind(self, mounted: Mounted) -> None: ...
    def failed(self, mounted: Mounted, error: Exception) -> Node: ...


class Reconciler:
    """The visible tree of one card. `allowance` gives how many nodes and characters it may hold now."""

    def __init__(self, binder: Binder, props: Props, allowance: Callable[[], tuple[int, int]]) -> None:
        self._binder = binder
        self._allowance = allowance
        self.patches: list[Patch] = []
        self.dirty: dict[Mounted | Slots, None] = {}
        self.refused: dict[int, object] = {}
        """The items that are too large to draw, by identity."""
        self.limits_passed: dict[str, Element | None] = {}
        """What to say of each limit that left something out, and the element nearest to it."""
        self.credit = self._heaviest = _UNWEIGHED_NODES
        """How many more nodes may be drawn before the card must be weighed."""
        self._full = False
        self._shown: tuple[Sequence[Any], list[str] | None] = ((), None)
        self.root = Mounted(ROOT, Slots(self, "", None, 0), 0)
        self.root.kind, self.root.props = "root", props
        self.body = self.root.children = Slots(self, ROOT, self.root, 1)
        self.by_id = {ROOT: self.root}

    def show(self, items: Sequence[Any], keys: list[str] | None = None) -> None:
        """Make these the root's children. A list whose key is empty adds nothing to the ids below it."""
        self._shown = (items, keys)
        self._reconcile(self.body, items, keys)

    def flush(self) -> list[Patch]:
        dirty = self.dirty
        while dirty or self._full:
            while dirty:
                part = dirty.popitem()[0]
                if isinstance(part, Mounted):
                    self._redraw(part, part.item)
                else:
                    self._refresh(part)
            if self._full:
                self._sweep()
        patches, self.patches = self.patches, []
        return patches

    def _sweep(self, slots: Slots | None = None) -> None:
        """Bring the tree into line with `refused`."""
        if slots is None:
            slots, self._full = self.body, False
        for index, (item, part) in enumerate(zip(slots.items, slots.parts, strict=False)):
            if part is None or id(item) in self.refused:
                self._update(slots, index, item)
            elif below := part if isinstance(part, Slots) else part.children:
                self._sweep(below)

    def charged(self, appends: list[Patch]) -> list[Patch]:
        """Text that grows in many places at once costs credit. Gives its patches, and any that follow."""
        self.credit -= len(appends)
        self.check_weight()
        return appends + self.flush()

    def redrawn(self, binder: Binder) -> Node:
        """The same items drawn once more, with other behaviour."""
        other = Reconciler(binder, self.root.props, self._allowance)
        other.refused = self.refused
        other.show(*self._shown)
        other.flush()
        root = other.root.snapshot()
        other._unmount(other.body)
        return root

    # Limits

    def check_weight(self, complete: bool = False) -> None:
        """Weigh the card if its credit is spent, or if it is now `complete` and may be near a limit."""
        due = self.credit < 0 or (complete and (self.refused or self._heaviest > NODES))
        if due and self._weigh():
            self._sweep()

    def _weigh(self) -> bool:
        """Refuse what would pass the limits. Returns whether that changes what is refused."""
        weigher = Weigher(*self._allowance())
        weight, blamed = weigher.weigh(self.body.items), weigher.blame(self.body.items)
        self.credit = 2 * min(weight, weigher.most_nodes) + _UNWEIGHED_NODES
        self._heaviest = weight + self.credit
        self.limits_passed.pop(_TOO_LARGE, None)
        if blamed is not None:
            self.limits_passed[_TOO_LARGE] = weigher.nearest_element
        before, self.refused = self.refused, {id(item): item for item in blamed or ()}
        return before.keys() != self.refused.keys()

    # New parts

    def _mount(self, slots: Slots, index: int, item: Any, out: list[Node]) -> Mounted | Slots | None:
        """Make the part for a slot, and add its visible nodes to `out`."""
        if (
            item is None
            or ((self.credit < 0 or self._full) and not self._may_go_on())
            or (self.refused and id(item) in self.refused)
        ):
            return None
        if slots.depth > NESTING:
            self.limits_passed[_TOO_DEEP] = slots.owner.element() if slots.owner else None
            return None
        if getattr(item, "watchers", None) and slots.holds(item):
            return None
        key = slots.keys[index]
        part_id = f"{slots.id}/{key}" if key else slots.id
        self.credit -= 1
        if isinstance(item, _LISTS):
            inner = Slots(self, part_id, slots.owner, slots.depth + 1)
            inner.slots, inner.index = slots, index
            self._fill(inner, item, out)
            return inner
        mounted = Mounted(part_id, slots, index)
        node = self._render(mounted, item)
        if node.kind:
            out.append(self._attach(mounted, node))
        return mounted

    def _may_go_on(self) -> bool:
        self._full = self._full or self._weigh()
        return not self._full

    def _attach(self, mounted: Mounted, node: Node) -> Node:
        """Put a node in the tree with all below it, and return it as a patch carries it."""
        mounted.kind = node.kind
        props = mounted.props = node.props
        self.by_id[mounted.id] = mounted
        for name, value in node.props.items():
            kind = type(value)
            if kind is str:
                if len(value) > _CHARS_PER_NODE:
                    self.credit -= len(value) / _CHARS_PER_NODE
            elif kind is Growing or kind is Bulk:
                props = props | {name: self._follow(mounted, name, value)}
            elif kind is list:
                self.credit -= len(value) / 10
        children: list[Node] = []
        if node.children:
            self._fill(self._first_children(mounted), node.children, children)
        return Node(node.kind, props, children, None, mounted.id)

    def _fill(self, slots: Slots, items: Any, out: list[Node]) -> None:
        self._assign(slots, items, None)
        for index, item in enumerate(slots.items):
            slots.parts.append(self._mount(slots, index, item, out))

    def _assign(self, slots: Slots, items: Any, keys: list[str] | None) -> None:
        if slots.live is not None:
            del slots.live.watchers[slots]
            self.dirty.pop(slots, None)
        if type(items) is Children:
            items.watchers[slots] = None
            slots.live, slots.items, slots.stale = items, items.items, []
            keys = [*map(items.key, range(len(items.items)))]
        else:
            slots.live, slots.items = None, items
            keys = keys or [*map(_key_of, items, range(len(items)))]
        slots.keys, slots.taken = keys, set(keys)
        if len(slots.taken) < len(keys):
            slots.keys, slots.taken = [], set()
            for key in keys:
                slots.add_key(key)

    def _follow(self, mounted: Mounted, name: str, value: Growing | Bulk) -> Any:
        """A prop that still grows: returns it as it stands, and arranges for the rest to be appended."""
        growing = mounted.open = {} if mounted.open is None else mounted.open
        if isinstance(value, Bulk):
            growing[name] = len(value)
            self.credit -= len(value) / 10
            return value[:]

        def sink(piece: str) -> None:
            self.patches.append(_new(Append, (mounted.id, name, piece)))

        growing[name] = sink
        value.sinks[sink] = None
        return str(value)

    def _render(self, mounted: Mounted, item: Any) -> Node:
        """The node that an item stands for now."""
        before = mounted.item
        if item is not before:
            if isinstance(before, Element):
                del before.watchers[mounted]
            if isinstance(item, Element):
                item.watchers[mounted] = None
            mounted.item = item
        node: Node
        try:
            if type(item) is Node:
                node = item
            elif item is PENDING:
                node = _SKELETON
            elif item.lacking:
                node = _ABSENT if item.lacking == LEFT_OUT else _SKELETON
            else:
                node = item.spec.draw(item.args)
            if node.kind not in _PLAIN or "action" in node.props or mounted.source is not None:
                return self._binder.bind(mounted, node)
        except Exception as error:  # A fault stays in its node, whoever wrote the component.
            return self._binder.failed(mounted, error)
        return node

    # Changed parts

    def _refresh(self, slots: Slots) -> None:
        live, stale, slots.stale = slots.live, slots.stale, []
        assert live is not None
        for slot in stale if len(stale) == 1 else sorted(set(stale)):
            if slot == len(slots.parts):
                slots.add_key(live.key(slot))
                slots.parts.append(None)
            self._update(slots, slot, live.items[slot])

    def _update(self, slots: Slots, index: int, item: Any) -> None:
        part = slots.parts[index]
        if part is not None:
            if item is not None and not (self.refused and id(item) in self.refused):
                if type(part) is Mounted and item is part.item:
                    return None
                if not (getattr(item, "watchers", None) and slots.holds(item)):
                    is_list = isinstance(item, _LISTS)
                    if type(part) is Mounted and not is_list:
                        return self._redraw(part, item)
                    if type(part) is Slots and is_list:
                        return self._reconcile(part, item)
            self._remove(part)
            slots.parts[index] = None
        nodes: list[Node] = []
        part = self._mount(slots, index, item, nodes)
        if nodes:
            self._insert(slots, index, nodes)
        slots.parts[index] = part
        return None

    def _insert(self, slots: Slots, index: int, nodes: list[Node]) -> None:
        assert slots.owner is not None
        after = slots.id_before(index)
        for node in nodes:
            self.patches.append(Insert(slots.owner.id, after, node))
            after = node.id

    def _redraw(self, mounted: Mounted, item: Any) -> None:
        node = self._render(mounted, item)
        if node.kind != mounted.kind:
            was_visible = mounted.kind
            if was_visible != "skeleton" or not node.kind:
                self._detach(mounted)
            if not node.kind:
                self.patches.append(Remove(mounted.id))
            elif was_visible:
                self.patches.append(Replace(mounted.id, self._attach(mounted, node)))
            else:
                self._insert(mounted.slots, mounted.index, [self._attach(mounted, node)])
            return
        self.set_props(mounted, node.props)
        if mounted.children or node.children:
            self._reconcile(mounted.children or self._first_children(mounted), node.children)

    def set_props(self, mounted: Mounted, props: Props) -> None:
        old, open = mounted.props, mounted.open
        changes: Props = {}
        for name, value in props.items():
            before = old.get(name)
            if value is before:
                if open and type(value) is Bulk and len(value) > open[name]:
                    self.patches.append(Append(mounted.id, name, value[open[name] :]))
                    open[name] = len(value)
                continue
            kind = type(value)
            if open and name in open:
                before = mounted.stop_following(name)
            if kind is Growing or kind is Bulk:
                changes[name] = self._follow(mounted, name, value)
            elif value != before or (kind is bool) != (type(before) is bool):
                changes[name] = value
                if kind is str and len(value) > 100 * _CHARS_PER_NODE:
                    self.credit -= len(value) / _CHARS_PER_NODE
        if not old.keys() <= props.keys():
            for name in old.keys() - props.keys():
                changes[name] = None
                if open and name in open:
                    mounted.stop_following(name)
        mounted.props = props
        if changes:
            self.patches.append(_new(SetProps, (mounted.id, changes)))

    def _reconcile(self, slots: Slots, items: Any, keys: list[str] | None = None) -> None:
        if items is slots.live or self._renew(slots, items):
            return
        old_keys, old_parts = slots.keys, slots.parts
        self._assign(slots, items, keys)
        if slots.keys == old_keys:
            for index, (item, part) in enumerate(zip(slots.items, old_parts, strict=True)):
                if type(part) is not Mounted or part.item is not item or self.refused:
                    self._update(slots, index, item)
            return
        kept: dict[str, tuple[int, Mounted | Slots]] = {}
        for place, (key, part) in enumerate(zip(old_keys, old_parts, strict=True)):
            if part is not None:
                if key in slots.taken:
                    kept[key] = (place, part)
                else:
                    self._remove(part)
        slots.parts, furthest = [], -1
        for index, (key, item) in enumerate(zip(slots.keys, slots.items, strict=True)):
            place, part = kept.get(key, (furthest, None))
            slots.parts.append(part)
            if part is not None:
                part.index = index
                if place < furthest:
                    after = slots.id_before(index)
                    for mounted in _visible(part):
                        self.patches.append(Move(mounted.id, after))
                        after = mounted.id
                furthest = max(furthest, place)
            self._update(slots, index, item)

    def _renew(self, slots: Slots, items: Any) -> bool:
        """The quick way for plain nodes that keep their slots and keys. Stops at the first that does not."""
        parts = slots.parts
        if slots.live is not None or type(items) is not list or len(items) != len(parts):
            return False
        if self.refused or slots is self.body:
            return False
        for index, part in enumerate(parts):
            item = items[index]
            if type(part) is not Mounted or type(item) is not Node:
                if item is None and slots.items[index] is None and part is None:
                    continue
                return False
            old = part.item
            if item is old:
                continue
            if type(old) is not Node or item.key != old.key:
                return False
            if part.source or item.kind != part.kind or "action" in item.props:
                self._redraw(part, item)
                continue
            part.item = item
            if item.props is not part.props or part.open:
                self.set_props(part, item.props)
            if item.children or part.children:
                self._reconcile(part.children or self._first_children(part), item.children)
        slots.items = items
        return True

    def _first_children(self, mounted: Mounted) -> Slots:
        mounted.children = Slots(self, mounted.id, mounted, mounted.slots.depth + 1)
        return mounted.children

    # Old parts

    def _remove(self, part: Mounted | Slots) -> None:
        self.patches += [Remove(mounted.id) for mounted in _visible(part)]
        self._unmount(part)

    def _unmount(self, part: Mounted | Slots) -> None:
        self.dirty.pop(part, None)
        if isinstance(part, Slots):
            if part.live is not None:
                del part.live.watchers[part]
            for inner in part.parts:
                if inner is not None:
                    self._unmount(inner)
        else:
            if isinstance(part.item, Element):
                del part.item.watchers[part]
            self._binder.unbind(part)
            self._detach(part)

    def _detach(self, mounted: Mounted) -> None:
        if mounted.children is not None:
            self._unmount(mounted.children)
        for name in list(mounted.open or ()):
            mounted.stop_following(name)
        if mounted.kind:
            del self.by_id[mounted.id]
        mounted.kind, mounted.props, mounted.children, mounted.open = "", NO_PROPS, None, None


def _visible(part: Mounted | Slots) -> list[Mounted]:
    return list(part.visible()) if isinstance(part, Slots) else [part] if part.kind else []


def _key_of(item: Any, index: int) -> str:
    if type(item) is Node:
        key = item.key
    elif type(item) is Element and item.spec.binding and "name" in item.args:
        key = f"${item.args['name']}"
    else:
        key = None
    return id_part(key) if key else str(index)
