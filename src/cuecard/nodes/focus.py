"""Which nodes a person can operate."""

from __future__ import annotations

from cuecard.nodes.node import Props

_FIELDS = frozenset(("input", "checkbox", "select", "slider", "tabs"))


def takes_focus(kind: str, props: Props) -> bool:
    if props.get("disabled") or props.get("hidden"):
        return False
    return kind in _FIELDS or any(props.get(mark) for mark in ("pressable", "focusable", "collapsible"))
