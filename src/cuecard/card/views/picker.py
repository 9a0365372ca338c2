"""A script's tabs, list or table, in which one item is selected."""

from __future__ import annotations

from cuecard.card.view import View
from cuecard.nodes import Event, Node
from cuecard.nodes.node import child_id

_SHOWN_AS = {"tabs": "active", "list": "selected", "table": "cursor"}
_MOVES = {"up": -1, "down": 1, "pageup": -10, "pagedown": 10, "home": -(10**9), "end": 10**9}


class PickerView(View):
    """A selection among items. Draws the kind `as`, with the one of `ids` that `name` holds selected."""

    def draw(self, source: Node) -> Node:
        props = dict(source.props)
        kind, held = props.pop("as"), self.place.held(props.pop("name"))
        del props["ids"]
        if held is not None:
            props[_SHOWN_AS[kind]] = child_id(self.place.id, held) if kind == "list" else held
        return Node(kind, props, source.children)

    def handle(self, source: Node, key: str, event: Event) -> None:
        name, kind, ids = source.props["name"], source.props["as"], source.props["ids"]
        item, held = event.value, self.place.held(name)
        if key or not ids or type(item) is not str:
            return
        if event.type == "key" and kind == "table":
            at = ids.index(held) if held in ids else -1
            moved = ids[min(len(ids) - 1, max(0, at + _MOVES[item]))] if item in _MOVES else None
            item = held if item == "enter" else moved
        elif event.type not in ("select", "activate"):
            return
        elif kind == "list":
            item = next((one for one in ids if child_id(self.place.id, one) == item), None)
        if item in ids:
            self.place.hold(name, item)
