"""The order in which controls take focus."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence

from cuecard.nodes import Branch, Insert, Move, Node, Patch, Remove, Replace, SetProps, Tree
from cuecard.nodes.focus import PAGED, is_hidden, role_of, takes_focus
from cuecard.nodes.phase import phase_of

# The props that decide whether a node is a control, and whether it and those below it are visible.
_DECISIVE = frozenset(
    {"pressable", "disabled", "collapsible", "collapsed", "focusable", "keys", "hidden", "layout"}
)


def is_over(root: Branch) -> bool:
    """Whether the card has stopped answering."""
    return not phase_of(root.props).takes_input


def is_paged(branch: Branch | Node) -> bool:
    return branch.kind in PAGED


class Watchlist:
    """The visible nodes that `wanted` picks, in reading order. Patches that touch none cost it nothing."""

    def __init__(self, tree: Tree, wanted: Callable[[Branch | Node], object]) -> None:
        self._tree, self._wanted = tree, wanted
        self._found: list[Branch] | None = None
        self._involved: set[str] = set()  # Those found, and all that hold them.

    @property
    def found(self) -> list[Branch]:
        if self._found is None:
            self._involved = set()
            self._found = self._below(self._tree.root)
            for member in self._found:
                branch: Branch | None = member
                while branch is not None and branch.id not in self._involved:
                    self._involved.add(branch.id)
                    branch = branch.parent
        return self._found

    def follow(self, patches: Iterable[Patch]) -> None:
        if self._found is not None and any(map(self._is_touched, patches)):
            self._found = None

    def _is_touched(self, patch: Patch) -> bool:
        match patch:
            case SetProps(_, props):
                return not _DECISIVE.isdisjoint(props)
            case Remove(id) | Move(id) | Replace(id) if id in self._involved:
                return True
            case Insert(node=node) | Replace(node=node):
                return any(map(self._wanted, node.walk()))
        return False

    def _below(self, branch: Branch) -> list[Branch]:
        found: list[Branch] | None = branch.cache.get(self._wanted)
        if found is None:
            found = branch.cache[self._wanted] = []
            if not is_hidden(branch):
                if self._wanted(branch):
                    found.append(branch)
                if branch.children and not branch.props.get("collapsed") and role_of(branch) != "list":
                    for child in branch.children:
                        found += self._below(child)
        return found


class Ring:
    """A tree's controls, disabled ones too, and its pages of rows."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._controls, self._pages = Watchlist(tree, role_of), Watchlist(tree, is_paged)

    @property
    def controls(self) -> list[Branch]:
        return [] if is_over(self.tree.root) else self._controls.found

    @property
    def pages(self) -> list[Branch]:
        return self._pages.found

    def follow(self, patches: Sequence[Patch]) -> None:
        self._controls.follow(patches)
        self._pages.follow(patches)


def first_enabled(branches: Iterable[Branch]) -> Branch | None:
    return next((branch for branch in branches if not branch.props.get("disabled")), None)


def board_columns(cell: Branch) -> int:
    """How many columns the board has that this node is a cell of, or 0. Tab takes a board as one stop."""
    parent = cell.parent
    return int(parent.props.get("layout", {}).get("columns") or 0) if parent and parent.kind == "el" else 0


def neighbour(branch: Branch, key: str) -> Branch | None:
    """The sibling of the same kind that an arrow key leads to, as in a row of buttons or on a board."""
    parent, role = branch.parent, role_of(branch)
    if parent is None or role not in ("button", "checkbox", "select"):
        return None
    across = parent.kind in ("row", "grid", "el")
    steps = {"left": -1, "right": 1} if across else {"up": -1, "down": 1}
    if columns := board_columns(branch):
        steps |= {"up": -columns, "down": columns}
    elif parent.kind == "row" and key in ("up", "down"):
        return _in_next_row(branch, parent, -1 if key == "up" else 1)
    elif role == "button" and parent.props.get("gap") == "auto":
        # Such a column draws buttons that follow each other side by side.
        steps |= {"left": -1, "right": 1}
    if key not in steps:
        return None
    siblings = parent.children
    for sibling in siblings[siblings.index(branch) :: steps[key]][1:]:
        if role_of(sibling) == role and takes_focus(sibling):
            return sibling
        if not across:
            break
    return None


def _in_next_row(branch: Branch, row: Branch, step: int) -> Branch | None:
    """The control of the same kind that is nearest to this one's place, in the row above or below."""
    rows = row.parent.children if row.parent and row.parent.kind == "col" else [row]
    at = rows.index(row) + step
    if not 0 <= at < len(rows) or rows[at].kind != "row" or is_hidden(rows[at]):
        return None
    place, cells = row.children.index(branch), rows[at].children
    alike = [n for n, cell in enumerate(cells) if role_of(cell) == role_of(branch) and takes_focus(cell)]
    return cells[min(alike, key=lambda n: abs(n - place))] if alike else None


def other_of(choices: Branch) -> Branch | None:
    """The field for free text that follows these options."""
    siblings = choices.parent.children if choices.parent else []
    is_pair = len(siblings) > 1 and siblings[0] is choices and siblings[1].props.get("role") == "other"
    return siblings[1] if is_pair else None


def nearest_cell(cell: Branch) -> Branch | None:
    """The button on a board that is closest to this cell."""
    columns = board_columns(cell)
    if not columns or cell.parent is None:
        return None
    cells = cell.parent.children
    place = divmod(cells.index(cell), columns)
    buttons = [at for at, other in enumerate(cells) if role_of(other) == "button" and takes_focus(other)]
    return cells[min(buttons, key=lambda at: math.dist(divmod(at, columns), place))] if buttons else None
