"""Where one viewer's focus is, while the tree changes under it."""

from __future__ import annotations

from itertools import filterfalse

from cuecard.nodes import Branch
from cuecard.nodes.focus import role_of
from cuecard.render.input.ring import Ring, board_columns, first_enabled, nearest_cell


class Focus:
    """Which control has the keys. It stays with a node's id. While that node is away, another stands in.

    `placed` is false while it stands in: the person did not choose it, and may not have noticed.
    """

    def __init__(self, ring: Ring) -> None:
        self.ring = ring
        self.active = False
        self.placed = True
        self._id: str | None = None
        self._index = 0

    def current(self) -> Branch | None:
        if not self.active:
            return None
        controls = self.ring.controls
        if self._index < len(controls) and controls[self._index].id == self._id:
            return controls[self._index]
        chosen = self.ring.tree.by_id.get(self._id or "")
        if chosen is not None and chosen in controls:
            self._index = controls.index(chosen)
            return chosen
        return self._stand_in(chosen) if controls else None

    def _stand_in(self, chosen: Branch | None) -> Branch | None:
        controls = self.ring.controls
        if self._id is None:
            return first_enabled(filterfalse(_is_only_read, controls)) or first_enabled(controls)
        if chosen and (cell := nearest_cell(chosen)) in controls:
            return cell
        # It has moved if one other control has its key, or else its parent has.
        place = self._id
        for _level in range(2):
            if place in self.ring.tree.by_id:
                break
            place, _, key = place.rpartition("/")
            moved = [control for control in controls if f"/{key}/" in f"{control.id}/"]
            if not key.isdigit() and len({control.parent for control in moved}) == 1:
                return moved[0]
        return first_enabled(controls[self._index :]) or first_enabled(reversed(controls))

    def keep(self) -> Branch | None:
        """The focused control, which from now on keeps the focus even if it only stood in."""
        branch = self.current()
        if branch is not None and branch.id != self._id:
            self.placed, self._id = self._id is None, branch.id
            self.current()
        return branch

    def restart(self) -> None:
        """Be on the first control that asks something, whichever that is by the time of the first key."""
        self.active, self.placed, self._id, self._index = True, True, None, 0

    def put(self, id: str) -> None:
        """Go to a node, if it is a control."""
        if self.ring.tree.by_id.get(id) in self.ring.controls:
            self.active, self.placed, self._id = True, True, id
            self.current()

    def step(self, forward: bool) -> None:
        branch = self.current()
        if branch is not None:
            controls = self.ring.controls
            at = controls.index(branch)
            others = controls[at + 1 :] + controls[:at]
            if role_of(branch) == "button" and board_columns(branch):
                others = [o for o in others if o.parent is not branch.parent or role_of(o) != "button"]
            self.put((first_enabled(others if forward else reversed(others)) or branch).id)


def _is_only_read(control: Branch) -> bool:
    """A typed table that shows all its rows can be sorted, but waits for no key."""
    props = control.props
    return props.get("role") == "reference" and props.get("total", 0) <= len(props.get("rows", ()))
