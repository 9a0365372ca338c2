"""What a page holds of a card, and the steps that bring it up to date.

Patches only note which nodes they touch. When a frame is wanted, those nodes are drawn and compared with what
the page was last sent, so a slow page costs fewer frames, and a frame holds only what differs:

| Step | Does |
|---|---|
| `["remove", node]` | takes an element away |
| `["vacate", node]`, `["occupy", node, html]` | the same, but keeps its place for another |
| `["insert", parent, after, html]` | puts elements behind the child `after`, or first |
| `["order", parent, after, nodes]` | moves these children there |
| `["shell", node, html]` | makes all of a node but its body look like `html` |
| `["fill", node, html]`, `["add", node, html]` | sets a body, or adds to its end |
| `["parts", node, start, count, html]` | makes that range of a body's elements look like `html` |
| `["aside", node, start, count, html]` | the same, for the elements beside its body |
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from cuecard.nodes import Branch, Insert, Move, Node, Patch, Remove, Replace, Tree
from cuecard.nodes.phase import phase_of
from cuecard.render.html.dispatch import draw
from cuecard.render.html.markup import ASIDE, Drawing, Pen, Setting, Step

# Drawing a node takes time by its size, so one that is still arriving sits out a frame for each this many
# characters. Its whole stream then costs in proportion to its length.
_CHARS_A_FRAME = 4000
_CHARS_AN_ITEM = 40
_WIDTH_STEP = 10
_FEWEST_SHIFTED = 8


class _Shown:
    """A node as the page has it."""

    __slots__ = ("children", "drawing", "id", "kind", "pen", "props", "rest")

    def __init__(self, node: Branch, pen: Pen, drawing: Drawing) -> None:
        self.id = node.id
        self.kind = node.kind
        self.props = node.props
        self.pen = pen
        self.drawing = drawing
        self.children: dict[Branch, _Shown] = {}
        self.rest = 0


class _Edits:
    """What has happened among a node's children since the last frame, so that the others cost nothing."""

    __slots__ = ("changed", "removed", "shuffled")

    def __init__(self) -> None:
        self.changed: dict[Branch, None] = {}
        """In the order of their first change, which for those added at the end is their own order."""
        self.removed: list[Branch] = []
        self.shuffled = False


class Mirror(Tree):
    """A card's tree that also knows how a page has it drawn."""

    def __init__(self, root: Node, setting: Setting) -> None:
        super().__init__(root)
        self.setting = setting
        self._ids: dict[str, str] = {}
        self._root: _Shown | None = None
        self._edits: dict[Branch, _Edits] = {}
        self._removals: list[Step] = []
        self._steps: list[Step] = []
        self._resting: list[Branch] = []
        self._sketches: list[str] = []
        self._finished: set[Branch] = set()

    @property
    def preview(self) -> bool:
        return not phase_of(self.root.props).complete

    @property
    def is_drawn(self) -> bool:
        return self._root is not None

    def find(self, handle: object) -> Branch | None:
        """The node that the page calls `handle`, if it is still there."""
        if not self.is_drawn:
            # The page is still showing the tree that this one replaces.
            return next((node for id, node in self.by_id.items() if self.setting.handle(id) == handle), None)
        return self.by_id.get(self._ids.get(handle, "")) if isinstance(handle, str) else None

    def apply(self, patches: Iterable[Patch]) -> None:
        by_id = self.by_id
        for patch in patches:
            node = by_id[patch[0]]
            super().apply((patch,))
            if isinstance(patch, Insert):
                added = by_id[patch.node.id]
                self.touch(added)
                self._edits[node].shuffled |= node.children[-1] is not added
                continue
            edits = self.touch(node)
            if isinstance(patch, Replace):
                edits.shuffled = True
            elif isinstance(patch, Move) and node.parent:
                self._edits[node.parent].shuffled = True
            elif isinstance(patch, Remove) and node.parent:
                del self._edits[node.parent].changed[node]
                self._edits[node.parent].removed.append(node)

    def fit(self, node: Branch, width: int) -> None:
        """Have a node drawn for the width that its element has."""
        line = [node]
        while line[-1].parent is not None:
            line.append(line[-1].parent)
        shown = self._root
        for branch in reversed(line[:-1]):
            shown = shown and shown.children.get(branch)
        # A drawing stretches, so a few pixels more are not worth a new one.
        width = self.setting.width = max(_WIDTH_STEP, width - width % _WIDTH_STEP)
        if shown is not None and shown.pen.width != width:
            shown.pen.width = width
            self.touch(node)

    def markup(self) -> str:
        """The whole card, for a document that gets no steps."""
        return self._write(self.root, live=False)[1]

    def steps(self) -> list[Step]:
        """What has changed since the last call. The first call starts with `["card", html]`."""
        if self._root is None:
            self._root = self._put(["card"], self.root)
        elif self._edits:
            self._finish_sketches()
            self._update(self.root, self._root)
        # A node that moves to another parent keeps its handle, so its old element has to go first.
        steps = self._removals + self._steps
        self._removals, self._steps, self._edits = [], [], {}
        while self._resting:
            self.touch(self._resting.pop())
        return steps

    def touch(self, node: Branch) -> _Edits:
        """Have a node drawn again for the next frame."""
        edits = self._edits.get(node)
        if edits is None:
            edits = self._edits[node] = _Edits()
            if node.parent is not None:
                self.touch(node.parent).changed[node] = None
        return edits

    def _finish_sketches(self) -> None:
        """Have each sketch drawn in full, once the text that arrives has moved on from it."""
        self._finished = set(filter(None, map(self.by_id.get, self._sketches))).difference(self._edits)
        self._sketches.clear()
        for node in self._finished:
            self.touch(node)

    def _draw(self, node: Branch, pen: Pen) -> Drawing:
        pen.arriving, pen.sketched = self.preview and node not in self._finished, False
        drawing = draw(node, pen)
        if pen.sketched:
            self._sketches.append(node.id)
        return drawing

    def _put(self, step: Step, node: Branch) -> _Shown:
        """Take a step that ends with the node's markup."""
        self._steps.append(step)
        shown, markup = self._write(node, live=True)
        step.append(markup)
        return shown

    def _append(self, parent: _Shown, node: Branch) -> None:
        last = next(reversed(parent.children.values()), None)
        parent.children[node] = self._put(["insert", parent.pen.handle, last and last.pen.handle], node)

    def _write(self, node: Branch, live: bool) -> tuple[_Shown, str]:
        pen = Pen(self.setting, node.id)
        head, body, foot, side = drawing = self._draw(node, pen)
        if side:
            head = head.replace(f"{ASIDE}>", f"{ASIDE}>{''.join(side)}", 1)
        shown = _Shown(node, pen, drawing)
        self._ids[pen.handle] = node.id
        if body is not None:
            return shown, head + (body if isinstance(body, str) else "".join(body)) + foot
        # A parser would rearrange elements that HTML does not let nest; put in one by one, they stay.
        apart = live and (node.kind == "el" or any(child.kind == "el" for child in node.children))
        pieces = [head]
        for child in node.children:
            if apart:
                self._append(shown, child)
            else:
                shown.children[child], markup = self._write(child, live)
                pieces.append(markup)
        return shown, "".join(pieces) + foot

    def _renew(self, node: Branch, shown: _Shown) -> _Shown:
        if self._update(node, shown):
            return shown
        self._remove(shown, "vacate")
        return self._put(["occupy", shown.pen.handle], node)

    def _update(self, node: Branch, shown: _Shown) -> bool:
        """Bring an element up to date; false if it has to be made anew."""
        if node.kind != shown.kind or node.id != shown.id:
            return False
        if shown.rest and self.preview:
            shown.rest -= 1
            self._resting.append(node)
            return True
        old, new = shown.drawing, self._draw(node, shown.pen)
        if type(old.body) is not type(new.body) or bool(old.foot) != bool(new.foot):
            return False
        shown.drawing = new
        if old.head != new.head or old.foot != new.foot:
            self._steps.append(["shell", shown.pen.handle, new.head + new.foot])
        if new.side and new.side != old.side:
            changes = _changed_parts(list(old.side), list(new.side))
            self._steps += (["aside", shown.pen.handle, *change] for change in changes)
        if new.body is None:
            self._update_children(node, shown)
        elif new.foot:
            steps = [] if new.body == old.body else _body_steps(shown.pen.handle, old.body, new.body)
            self._steps += steps
            # A table's page is operated while the rest arrives, and must answer at once.
            if self.preview and "total" not in node.props:
                shown.rest = max(_size(node), sum(len(step[-1]) for step in steps)) // _CHARS_A_FRAME
        shown.props = node.props
        return True

    def _update_children(self, node: Branch, shown: _Shown) -> None:
        edits = self._edits.get(node)
        # An item shows whether it is selected, which is its list's prop.
        if edits is None or edits.shuffled or (node.kind == "list" and shown.props is not node.props):
            self._match_children(node, shown)
            return
        for child in edits.removed:
            if child in shown.children:
                self._remove(shown.children.pop(child))
        for child in edits.changed:
            if child in shown.children:
                shown.children[child] = self._renew(child, shown.children[child])
        for child in edits.changed:
            if child not in shown.children:
                self._append(shown, child)

    def _match_children(self, node: Branch, shown: _Shown) -> None:
        """Compare all the children by id, for a change that `_Edits` does not describe."""
        wanted = {child.id: child for child in node.children}
        kept = {}
        for earlier, each in shown.children.items():
            child = wanted.get(each.id)
            if child is None:
                self._remove(each)
                continue
            if child is not earlier:
                # The same id on a new branch: what was noted of its children is not all that differs.
                self._edits.setdefault(child, _Edits()).shuffled = True
            kept[each.id] = self._renew(child, each) if child in self._edits or node.kind == "list" else each
        order = [id for id in wanted if id in kept]
        start, _, end = _middle(list(kept), order)
        if start < end:
            handles = [kept[id].pen.handle for id in order[max(start - 1, 0) : end]]
            self._steps.append(["order", shown.pen.handle, handles.pop(0) if start else None, handles])
        shown.children = {}
        for child in node.children:
            if child.id in kept:
                shown.children[child] = kept[child.id]
            else:
                self._append(shown, child)

    def _remove(self, shown: _Shown, how: str = "remove") -> None:
        self._removals.append([how, shown.pen.handle])
        gone = [shown]
        while gone:
            shown = gone.pop()
            if shown.id not in self.by_id:
                self._ids.pop(shown.pen.handle, None)
            gone += shown.children.values()


def _size(node: Branch) -> int:
    """About how many characters a node's data comes to, with that of a chart's series."""
    values = [value for each in node.walk() for value in each.props.values()]
    return sum(
        len(value) * (1 if isinstance(value, str) else _CHARS_AN_ITEM)
        for value in values
        if isinstance(value, str | list)
    )


def _body_steps(handle: str, old: str | list[str] | None, new: str | list[str]) -> list[Step]:
    if isinstance(new, list):
        return [["parts", handle, *change] for change in _changed_parts(list(old or ()), new)]
    before = str(old or "")
    return [["add", handle, new[len(before) :]] if new.startswith(before) else ["fill", handle, new]]


def _middle(old: list[str], new: list[str]) -> tuple[int, int, int]:
    """Where two lists start to differ, and where that ends in the old one and in the new."""
    shorter = min(len(old), len(new))
    start = next(
        (index for index, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1]), shorter
    )
    same = 0
    while same < shorter - start and old[-1 - same] == new[-1 - same]:
        same += 1
    return start, len(old) - same, len(new) - same


def _shift(old: list[str], new: list[str]) -> int:
    """How much later a long run of the same parts stands in `old`, as after scrolling."""
    if min(len(old), len(new)) < _FEWEST_SHIFTED:
        return 0
    places = {part: at for at, part in enumerate(old)}
    shifts = Counter(places[part] - at for at, part in enumerate(new) if part in places)
    return next((shift for shift, count in shifts.most_common(1) if count >= _FEWEST_SHIFTED), 0)


def _changed_ends(old: list[str], new: list[str]) -> list[tuple[int, int, str]]:
    """For lists that are in step from their start."""
    both = min(len(old), len(new))
    changes = [(at, 1, new[at]) for at in range(both) if old[at] != new[at]]
    return changes + [(both, len(old) - both, "".join(new[both:]))] * (len(old) != len(new))


def _changed_parts(old: list[str], new: list[str]) -> list[tuple[int, int, str]]:
    start, old_end, new_end = _middle(old, new)
    if shift := _shift(old[start:old_end], new[start:new_end]):
        # The rows that stay keep their elements, and with them any text that is selected.
        gone, come = max(shift, 0), max(-shift, 0)
        first = (start, gone, "".join(new[start : start + come]))
        rest = _changed_ends(old[start + gone : old_end], new[start + come : new_end])
        return [first, *((start + come + at, count, html) for at, count, html in rest)]
    if old_end != new_end:
        return [(start, old_end - start, "".join(new[start:new_end]))]
    differing = [index for index in range(start, new_end) if old[index] != new[index]]
    if len(differing) * 2 > new_end - start:
        return [(start, old_end - start, "".join(new[start:new_end]))]
    return [(index, 1, new[index]) for index in differing]
