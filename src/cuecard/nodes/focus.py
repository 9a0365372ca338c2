"""Which nodes a person can operate, and how."""

from __future__ import annotations

from typing import Protocol

from cuecard.nodes.node import Props

PAGED = frozenset({"table", "listing"})
_FIELDS = frozenset({"input", "checkbox", "select", "slider", "tabs"})


class Shown(Protocol):
    """A node, in whichever tree holds it."""

    @property
    def kind(self) -> str: ...

    @property
    def props(self) -> Props: ...


def role_of(node: Shown) -> str | None:
    """How a node is operated: as a field of its kind, or as a `button`, `fold`, `list`, `page` or `root`."""
    kind, props = node.kind, node.props
    if kind in _FIELDS:
        return kind
    if props.get("pressable") or (kind == "button" and props.get("disabled")):
        return "button"
    if props.get("collapsible"):
        return "fold"
    if props.get("focusable"):
        return "page" if kind in PAGED else "list"
    return "root" if kind == "root" and props.get("keys") else None


def is_hidden(node: Shown) -> bool:
    props = node.props
    return bool(props.get("hidden")) or (
        node.kind == "el" and props.get("layout", {}).get("display") == "none"
    )


def takes_focus(node: Shown) -> bool:
    return role_of(node) is not None and not node.props.get("disabled") and not is_hidden(node)
