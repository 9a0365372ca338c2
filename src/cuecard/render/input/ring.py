"""Which nodes take focus, and in what order."""

from __future__ import annotations

from collections.abc import Callable

from cuecard.nodes import Branch

PAGED = frozenset({"table", "listing"})
_FIELDS = frozenset({"input", "checkbox", "select", "slider", "tabs"})


def role_of(branch: Branch) -> str | None:
    """How a node is operated: as a field of its kind, or as a `button`, `fold`, `list`, `page` or `root`."""
    kind, props = branch.kind, branch.props
    if kind in _FIELDS:
        return kind
    if props.get("pressable") or (kind == "button" and props.get("disabled")):
        return "button"
    if props.get("collapsible"):
        return "fold"
    if props.get("focusable"):
        return "page" if kind in PAGED else "list"
    return "root" if kind == "root" and props.get("keys") else None


def is_hidden(branch: Branch) -> bool:
    props = branch.props
    return bool(props.get("hidden")) or (
        branch.kind == "el" and props.get("layout", {}).get("display") == "none"
    )


def is_over(root: Branch) -> bool:
    """Whether the card has stopped answering."""
    return root.props.get("phase") in ("superseded", "disabled")


def controls(branch: Branch) -> list[Branch]:
    """The visible controls at and below `branch` in reading order, disabled ones too."""
    return [] if is_over(branch) else _visible(branch, role_of)


def pages(branch: Branch) -> list[Branch]:
    """The visible nodes that hold a page of rows."""
    return _visible(branch, _is_paged)


def _is_paged(branch: Branch) -> bool:
    return branch.kind in PAGED


def _visible(branch: Branch, wanted: Callable[[Branch], object]) -> list[Branch]:
    found: list[Branch] | None = branch.cache.get(wanted)
    if found is None:
        found = branch.cache[wanted] = []
        if not is_hidden(branch):
            if wanted(branch):
                found.append(branch)
            if branch.children and not branch.props.get("collapsed") and role_of(branch) != "list":
                for child in branch.children:
                    found += _visible(child, wanted)
    return found


def enabled(branches: list[Branch]) -> list[Branch]:
    return [branch for branch in branches if not branch.props.get("disabled")]


def neighbour(branch: Branch, key: str) -> Branch | None:
    """The button that an arrow key leads to among a button's siblings, as in a row or on a board."""
    parent = branch.parent
    if parent is None:
        return None
    columns = parent.props.get("layout", {}).get("columns") if parent.kind == "el" else None
    across = parent.kind in ("row", "grid", "el")
    steps = {"left": -1, "right": 1} if across else {"up": -1, "down": 1}
    if columns:
        steps |= {"up": -int(columns), "down": int(columns)}
    if key not in steps:
        return None
    siblings = parent.children
    for sibling in siblings[siblings.index(branch) :: steps[key]][1:]:
        if role_of(sibling) == "button" and not sibling.props.get("disabled") and not is_hidden(sibling):
            return sibling
        if not across:
            break
    return None
