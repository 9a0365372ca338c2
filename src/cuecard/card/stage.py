"""Keeps the visible tree equal to what the elements and views say, and records each change as a patch.

Nothing is walked to find a change: an element, a list slot or a view marks its own node, and `flush`
redraws only those. A node's id is its parent's and its key, so it survives streaming, edits and resume.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from cuecard.card.drawn import NO_PROPS, Drawn, Run
from cuecard.card.views import VIEWS
from cuecard.language.limits import NESTING
from cuecard.language.lists import Children
from cuecard.language.terms import LEFT_OUT, Bulk, Element, Growing
from cuecard.language.values import PENDING
from cuecard.nodes import ROOT, Append, Insert, Move, Node, Patch, Props, Remove, Replace, SetProps
from cuecard.nodes.node import id_part

if TYPE_CHECKING:
    from cuecard.card.director import Director

_SKELETON = Node("skeleton", {})
_ABSENT = Node("", {})
_LISTS = (list, tuple, Children)
_CHARS_PER_NODE = 80
_new = tuple.__new__  # Half the cost of calling a named tuple, on the paths of every chunk and event.


class Stage:
    def __init__(self, director: Director, props: Props) -> None:
        self.director = director
        self.patches: list[Patch] = []
        self.dirty: dict[Drawn | Run, None] = {}
        self.refused: dict[int, object] = {}
        """The items that are too large to draw, by identity."""
        self.credit = 0.0
        """How many more nodes may be drawn before the director must weigh the card."""
        self._full = False
        self.root = Drawn(ROOT, Run(self, "", None, 0), 0)
        self.root.kind, self.root.props = "root", props
        self.body = self.root.children = Run(self, ROOT, self.root, 1)
        self.by_id = {ROOT: self.root}

    def show(self, items: Sequence[Any], keys: list[str] | None = None) -> None:
        """Make these the root's children. A list whose key is empty adds nothing to the ids below it."""
        self._reconcile(self.body, items, keys)

    def flush(self) -> list[Patch]:
        dirty = self.dirty
        while dirty or self._full:
            while dirty:
                part = dirty.popitem()[0]
                if isinstance(part, Drawn):
                    self._redraw(part, part.item)
                else:
                    self._refresh(part)
            if self._full:
                self.sweep()
        patches, self.patches = self.patches, []
        return patches

    def sweep(self, run: Run | None = None) -> None:
        """Bring the tree into line with `refused`."""
        if run is None:
            run, self._full = self.body, False
        for index, (item, part) in enumerate(zip(run.items, run.parts, strict=False)):
            if part is None or id(item) in self.refused:
                self._update(run, index, item)
            elif below := part if isinstance(part, Run) else part.children:
                self.sweep(below)

    def clear(self) -> None:
        self._unmount(self.body)

    # New parts

    def _mount(self, run: Run, index: int, item: Any, out: list[Node]) -> Drawn | Run | None:
        """Make the part for a slot, and add its visible nodes to `out`."""
        if (
            item is None
            or ((self.credit < 0 or self._full) and not self._may_go_on())
            or (self.refused and id(item) in self.refused)
        ):
            return None
        if run.depth > NESTING:
            self.director.too_deep(run)
            return None
        if getattr(item, "watchers", None) and run.holds(item):
            return None
        key = run.keys[index]
        part_id = f"{run.id}/{key}" if key else run.id
        self.credit -= 1
        if isinstance(item, _LISTS):
            inner = Run(self, part_id, run.owner, run.depth + 1)
            inner.run, inner.index = run, index
            self._fill(inner, item, out)
            return inner
        drawn = Drawn(part_id, run, index)
        node = self._render(drawn, item)
        if node.kind:
            out.append(self._raise(drawn, node))
        return drawn

    def _may_go_on(self) -> bool:
        self._full = self._full or self.director.weigh()
        return not self._full

    def _raise(self, drawn: Drawn, node: Node) -> Node:
        """Put a node on stage with all below it, and return it as a patch carries it."""
        drawn.kind = node.kind
        props = drawn.props = node.props
        self.by_id[drawn.id] = drawn
        for name, value in node.props.items():
            kind = type(value)
            if kind is str:
                if len(value) > _CHARS_PER_NODE:
                    self.credit -= len(value) / _CHARS_PER_NODE
            elif kind is Growing or kind is Bulk:
                props = props | {name: self._follow(drawn, name, value)}
            elif kind is list:
                self.credit -= len(value) / 10
        children: list[Node] = []
        if node.children:
            self._fill(self._first_children(drawn), node.children, children)
        return Node(node.kind, props, children, None, drawn.id)

    def _fill(self, run: Run, items: Any, out: list[Node]) -> None:
        self._assign(run, items, None)
        for index, item in enumerate(run.items):
            run.parts.append(self._mount(run, index, item, out))

    def _assign(self, run: Run, items: Any, keys: list[str] | None) -> None:
        if run.live is not None:
            del run.live.watchers[run]
            self.dirty.pop(run, None)
        if type(items) is Children:
            items.watchers[run] = None
            run.live, run.items, run.stale = items, items.items, []
            keys = [*map(items.key, range(len(items.items)))]
        else:
            run.live, run.items = None, items
            keys = keys or [*map(_key_of, items, range(len(items)))]
        run.keys, run.taken = keys, set(keys)
        if len(run.taken) < len(keys):
            run.keys, run.taken = [], set()
            for key in keys:
                run.add_key(key)

    def _follow(self, drawn: Drawn, name: str, value: Growing | Bulk) -> Any:
        """A prop that still grows: returns it as it stands, and arranges for the rest to be appended."""
        growing = drawn.open = {} if drawn.open is None else drawn.open
        if isinstance(value, Bulk):
            growing[name] = len(value)
            self.credit -= len(value) / 10
            return value[:]

        def sink(piece: str) -> None:
            self.patches.append(_new(Append, (drawn.id, name, piece)))

        growing[name] = sink
        value.sinks[sink] = None
        return str(value)

    def _render(self, drawn: Drawn, item: Any) -> Node:
        """The node that an item stands for now."""
        before = drawn.item
        if item is not before:
            if isinstance(before, Element):
                del before.watchers[drawn]
            if isinstance(item, Element):
                item.watchers[drawn] = None
            drawn.item = item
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
            if node.kind in VIEWS or "action" in node.props or drawn.source is not None:
                return self.director.direct(drawn, node)
        except Exception as error:  # A fault stays in its node, whoever wrote the component.
            return self.director.failed(drawn, error)
        return node

    # Changed parts

    def _refresh(self, run: Run) -> None:
        live, stale, run.stale = run.live, run.stale, []
        assert live is not None
        for slot in stale if len(stale) == 1 else sorted(set(stale)):
            if slot == len(run.parts):
                run.add_key(live.key(slot))
                run.parts.append(None)
            self._update(run, slot, live.items[slot])

    def _update(self, run: Run, index: int, item: Any) -> None:
        part = run.parts[index]
        if part is not None:
            if item is not None and not (self.refused and id(item) in self.refused):
                if type(part) is Drawn and item is part.item:
                    return None
                if not (getattr(item, "watchers", None) and run.holds(item)):
                    is_list = isinstance(item, _LISTS)
                    if type(part) is Drawn and not is_list:
                        return self._redraw(part, item)
                    if type(part) is Run and is_list:
                        return self._reconcile(part, item)
            self._remove(part)
            run.parts[index] = None
        nodes: list[Node] = []
        part = self._mount(run, index, item, nodes)
        if nodes:
            self._insert(run, index, nodes)
        run.parts[index] = part
        return None

    def _insert(self, run: Run, index: int, nodes: list[Node]) -> None:
        assert run.owner is not None
        after = run.id_before(index)
        for node in nodes:
            self.patches.append(Insert(run.owner.id, after, node))
            after = node.id

    def _redraw(self, drawn: Drawn, item: Any) -> None:
        node = self._render(drawn, item)
        if node.kind != drawn.kind:
            was_visible = drawn.kind
            if was_visible != "skeleton" or not node.kind:
                self._lower(drawn)
            if not node.kind:
                self.patches.append(Remove(drawn.id))
            elif was_visible:
                self.patches.append(Replace(drawn.id, self._raise(drawn, node)))
            else:
                self._insert(drawn.run, drawn.index, [self._raise(drawn, node)])
            return
        self.set_props(drawn, node.props)
        if drawn.children or node.children:
            self._reconcile(drawn.children or self._first_children(drawn), node.children)

    def set_props(self, drawn: Drawn, props: Props) -> None:
        old, open = drawn.props, drawn.open
        changes: Props = {}
        for name, value in props.items():
            before = old.get(name)
            if value is before:
                if open and type(value) is Bulk and len(value) > open[name]:
                    self.patches.append(Append(drawn.id, name, value[open[name] :]))
                    open[name] = len(value)
                continue
            kind = type(value)
            if open and name in open:
                before = drawn.stop_following(name)
            if kind is Growing or kind is Bulk:
                changes[name] = self._follow(drawn, name, value)
            elif value != before or (kind is bool) != (type(before) is bool):
                changes[name] = value
                if kind is str and len(value) > 100 * _CHARS_PER_NODE:
                    self.credit -= len(value) / _CHARS_PER_NODE
        if not old.keys() <= props.keys():
            for name in old.keys() - props.keys():
                changes[name] = None
                if open and name in open:
                    drawn.stop_following(name)
        drawn.props = props
        if changes:
            self.patches.append(_new(SetProps, (drawn.id, changes)))

    def _reconcile(self, run: Run, items: Any, keys: list[str] | None = None) -> None:
        if items is run.live or self._renew(run, items):
            return
        old_keys, old_parts = run.keys, run.parts
        self._assign(run, items, keys)
        if run.keys == old_keys:
            for index, (item, part) in enumerate(zip(run.items, old_parts, strict=True)):
                if type(part) is not Drawn or part.item is not item or self.refused:
                    self._update(run, index, item)
            return
        kept: dict[str, tuple[int, Drawn | Run]] = {}
        for place, (key, part) in enumerate(zip(old_keys, old_parts, strict=True)):
            if part is not None:
                if key in run.taken:
                    kept[key] = (place, part)
                else:
                    self._remove(part)
        run.parts, furthest = [], -1
        for index, (key, item) in enumerate(zip(run.keys, run.items, strict=True)):
            place, part = kept.get(key, (furthest, None))
            run.parts.append(part)
            if part is not None:
                part.index = index
                if place < furthest:
                    after = run.id_before(index)
                    for drawn in _visible(part):
                        self.patches.append(Move(drawn.id, after))
                        after = drawn.id
                furthest = max(furthest, place)
            self._update(run, index, item)

    def _renew(self, run: Run, items: Any) -> bool:
        """The quick way for plain nodes that keep their slots and keys. Stops at the first that does not."""
        parts = run.parts
        if run.live is not None or type(items) is not list or len(items) != len(parts):
            return False
        if self.refused or run is self.body:
            return False
        for index, part in enumerate(parts):
            item = items[index]
            if type(part) is not Drawn or type(item) is not Node:
                if item is None and run.items[index] is None and part is None:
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
        run.items = items
        return True

    def _first_children(self, drawn: Drawn) -> Run:
        drawn.children = Run(self, drawn.id, drawn, drawn.run.depth + 1)
        return drawn.children

    # Old parts

    def _remove(self, part: Drawn | Run) -> None:
        self.patches += [Remove(drawn.id) for drawn in _visible(part)]
        self._unmount(part)

    def _unmount(self, part: Drawn | Run) -> None:
        self.dirty.pop(part, None)
        if isinstance(part, Run):
            if part.live is not None:
                del part.live.watchers[part]
            for inner in part.parts:
                if inner is not None:
                    self._unmount(inner)
        else:
            if isinstance(part.item, Element):
                del part.item.watchers[part]
            self.director.dismiss(part)
            self._lower(part)

    def _lower(self, drawn: Drawn) -> None:
        if drawn.children is not None:
            self._unmount(drawn.children)
        for name in list(drawn.open or ()):
            drawn.stop_following(name)
        if drawn.kind:
            del self.by_id[drawn.id]
        drawn.kind, drawn.props, drawn.children, drawn.open = "", NO_PROPS, None, None


def _visible(part: Drawn | Run) -> list[Drawn]:
    return list(part.visible()) if isinstance(part, Run) else [part] if part.kind else []


def _key_of(item: Any, index: int) -> str:
    if type(item) is Node:
        key = item.key
    elif type(item) is Element and item.spec.binding and "name" in item.args:
        key = f"${item.args['name']}"
    else:
        key = None
    return id_part(key) if key else str(index)
