"""Where one viewer's focus is, while the tree changes under it."""

from __future__ import annotations

from cuecard.nodes import Branch, Tree
from cuecard.render.input.ring import controls, enabled


class Focus:
    """Focus stays with a node's id. While that node is away, the control now in its place stands in.

    `placed` is false while it stands in: the person did not choose it, and may not have noticed.
    """

    def __init__(self) -> None:
        self.active = False
        self.placed = True
        self._id: str | None = None
        self._index = 0

    def current(self, tree: Tree) -> Branch | None:
        if not self.active:
            return None
        ring = controls(tree.root)
        if self._index < len(ring) and ring[self._index].id == self._id:
            return ring[self._index]
        chosen = tree.by_id.get(self._id or "")
        if chosen is not None and chosen in ring:
            self._index = ring.index(chosen)
            return chosen
        nearest = enabled(ring[self._index :]) or enabled(ring)[::-1]
        return nearest[0] if nearest else None

    def settle(self, tree: Tree) -> Branch | None:
        """The focused control, which from now on keeps the focus even if it only stood in."""
        branch = self.current(tree)
        if branch is not None and branch.id != self._id:
            placed = self._id is None
            self.put(tree, branch.id)
            self.placed = placed
        return branch

    def restart(self) -> None:
        """Be on the first control, whichever that is by the time of the first key."""
        self.active, self.placed, self._id, self._index = True, True, None, 0

    def put(self, tree: Tree, id: str) -> None:
        """Go to a node, or to the first control inside it."""
        branch = tree.by_id.get(id)
        if branch is not None and (inside := controls(branch)):
            chosen = branch if inside[0] is branch else (enabled(inside) or inside)[0]
            self.active, self.placed, self._id = True, True, chosen.id
            self.current(tree)

    def step(self, tree: Tree, forward: bool) -> None:
        branch = self.current(tree)
        if branch is not None:
            ring = controls(tree.root)
            at = ring.index(branch)
            others = enabled(ring[at + 1 :] + ring[:at])
            self.put(tree, (others[0 if forward else -1] if others else branch).id)
