"""What a page holds of a card, and the steps that bring it up to date.

Patches only mark the tree. When a frame is wanted, the marked nodes are drawn and compared with what
the page was last sent, so a slow page costs fewer frames, and a frame holds only what differs:

| Step | Does |
|---|---|
| `["remove", node]` | |
| `["insert", parent, after, html]` | puts elements behind the child `after`, or first |
| `["order", parent, after, nodes]` | moves these children there |
| `["shell", node, html]` | makes all of a node but its body look like `html` |
| `["fill", node, html]`, `["add", node, html]` | sets a body, or adds to its end |
| `["parts", node, start, count, html]` | makes that range of a body's elements look like `html` |
"""

from __future__ import annotations

from typing import Any

from cuecard.nodes import Branch, Node, Tree
from cuecard.render.html.kinds import draw
from cuecard.render.html.markup import Drawing, Pen, Setting

Step = list[Any]

_SENT = "html"
# A node that is still arriving and has to be sent whole each time sits out a frame for each this many bytes.
_FRAME_BYTES = 4000


class _Shown:
    __slots__ = ("children", "drawing", "kind", "pen", "props", "rest")

    def __init__(self, node: Branch, pen: Pen, drawing: Drawing) -> None:
        self.kind = node.kind
        self.pen = pen
        self.drawing = drawing
        self.children: dict[str, _Shown] = {}
        self.props = node.props
        self.rest = 0


class Mirror:
    def __init__(self, root: Node, setting: Setting) -> None:
        self.tree = Tree(root)
        self.setting = setting
        self._ids: dict[str, str] = {}
        self._root: _Shown | None = None
        self._removals: list[Step] = []
        self._steps: list[Step] = []
        self._resting: list[Branch] = []
        self._sketches: list[str] = []
        self._finished: set[str] = set()

    def find(self, handle: object) -> Branch | None:
        """The node that the page calls `handle`, if it is still there."""
        return self.tree.by_id.get(self._ids.get(handle, "")) if isinstance(handle, str) else None

    def markup(self) -> str:
        """The whole card, for a document that gets no steps."""
        return self._write(self.tree.root, None)[1]

    def steps(self) -> list[Step]:
        """What has changed since the last call. The first call starts with `["card", html]`."""
        root = self.tree.root
        if self._root is None:
            later: list[Step] = []
            self._root, markup = self._write(root, later)
            return [["card", markup], *later]
        if _SENT in root.cache:
            return []
        self._finish_sketches()
        self._update(root, self._root)
        while self._resting:
            _mark(self._resting.pop())
        # A node that moves to another parent keeps its handle, so its old element has to go first.
        steps = self._removals + self._steps
        self._removals, self._steps = [], []
        return steps

    @property
    def preview(self) -> bool:
        return self.tree.root.props.get("phase") == "preview"

    def _finish_sketches(self) -> None:
        """Have each sketch drawn in full, once the text that arrives has moved on from it."""
        nodes = filter(None, map(self.tree.by_id.get, self._sketches))
        self._finished = {node.id for node in nodes if _SENT in node.cache}
        self._sketches.clear()
        for id in self._finished:
            _mark(self.tree.by_id[id])

    def _draw(self, node: Branch, pen: Pen) -> Drawing:
        pen.arriving, pen.sketched = self.preview and node.id not in self._finished, False
        drawing = draw(node, pen)
        if pen.sketched:
            self._sketches.append(node.id)
        node.cache[_SENT] = True
        return drawing

    def _write(self, node: Branch, later: list[Step] | None) -> tuple[_Shown, str]:
        pen = Pen(self.setting, node.id)
        head, body, foot = drawing = self._draw(node, pen)
        shown = _Shown(node, pen, drawing)
        self._ids[pen.handle] = node.id
        if body is not None:
            return shown, head + "".join(body) + foot if isinstance(body, list) else head + body + foot
        # A parser would rearrange elements that HTML does not let nest; put in one by one, they stay.
        if later is not None and (node.kind == "el" or any(child.kind == "el" for child in node.children)):
            after = None
            for child in node.children:
                step: Step = ["insert", pen.handle, after]
                later.append(step)
                shown.children[child.id], markup = self._write(child, later)
                step.append(markup)
                after = shown.children[child.id].pen.handle
            return shown, head + foot
        pieces = [head]
        for child in node.children:
            shown.children[child.id], markup = self._write(child, later)
            pieces.append(markup)
        return shown, "".join(pieces) + foot

    def _update(self, node: Branch, shown: _Shown) -> bool:
        """Bring an element up to date; false if it has to be made anew."""
        if node.kind != shown.kind:
            return False
        if shown.rest and self.preview:
            shown.rest -= 1
            self._resting.append(node)
            return True
        old, new = shown.drawing, self._draw(node, shown.pen)
        if type(old.body) is not type(new.body) or bool(old.foot) != bool(new.foot):
            return False
        handle = shown.pen.handle
        shown.drawing = new
        if old.head != new.head or old.foot != new.foot:
            self._steps.append(["shell", handle, new.head + new.foot])
        if new.body is None:
            self._update_children(node, shown)
        elif isinstance(new.body, list) and isinstance(old.body, list):
            changes = _changed_parts(old.body, new.body)
            self._steps += (["parts", handle, *change] for change in changes)
            # A table's page is operated while the rest arrives, and must answer at once.
            if "total" not in node.props:
                shown.rest = sum(len(markup) for _, _, markup in changes) // _FRAME_BYTES
        elif isinstance(new.body, str) and isinstance(old.body, str) and new.body != old.body:
            grew = new.body.startswith(old.body)
            self._steps.append(
                ["add", handle, new.body[len(old.body) :]] if grew else ["fill", handle, new.body]
            )
        return True

    def _update_children(self, node: Branch, shown: _Shown) -> None:
        old = shown.children
        if node.kind == "list" and shown.props is not node.props:
            # An item shows whether it is selected, which is its list's prop.
            for child in node.children:
                child.cache.clear()
        shown.props = node.props
        for child in [child for child in node.children if _SENT not in child.cache]:
            if child.id in old and not self._update(child, old[child.id]):
                self._remove(child.id, old.pop(child.id))
        ids = [child.id for child in node.children]
        if ids == list(old):
            return
        for id in old.keys() - ids:
            self._remove(id, old.pop(id))
        self._reorder(shown, [id for id in ids if id in old])
        shown.children = {}
        after = None
        for child in node.children:
            if (kept := old.get(child.id)) is None:
                step: Step = ["insert", shown.pen.handle, after]
                self._steps.append(step)
                kept, markup = self._write(child, self._steps)
                step.append(markup)
            shown.children[child.id] = kept
            after = kept.pen.handle

    def _reorder(self, shown: _Shown, ids: list[str]) -> None:
        start, _, end = _middle(list(shown.children), ids)
        if start < end:
            handles = [shown.children[id].pen.handle for id in ids[max(start - 1, 0) : end]]
            self._steps.append(["order", shown.pen.handle, handles.pop(0) if start else None, handles])

    def _remove(self, id: str, shown: _Shown) -> None:
        self._removals.append(["remove", shown.pen.handle])
        gone = [(id, shown)]
        while gone:
            id, shown = gone.pop()
            if id not in self.tree.by_id:
                self._ids.pop(shown.pen.handle, None)
            gone += shown.children.items()


def _mark(node: Branch | None) -> None:
    while node is not None:
        node.cache.clear()
        node = node.parent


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


def _changed_parts(old: list[str], new: list[str]) -> list[tuple[int, int, str]]:
    if old == new:
        return []
    start, old_end, new_end = _middle(old, new)
    if old_end != new_end:
        return [(start, old_end - start, "".join(new[start:new_end]))]
    differing = [index for index in range(start, new_end) if old[index] != new[index]]
    if len(differing) * 2 > new_end - start:
        return [(start, old_end - start, "".join(new[start:new_end]))]
    return [(index, 1, new[index]) for index in differing]
