"""What the views of Tern's kinds share."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from cuecard.card.view import Place, View
from cuecard.catalog.script_controls import common_props
from cuecard.nodes import Event, Node, Props, node


class Widget(View):
    """A view that a script hears from, as `sender`.

    As in Tern, what the person chooses shows at once, and stays until the script changes that prop.
    """

    def __init__(self, place: Place) -> None:
        super().__init__(place)
        self.props: Props = {}
        self._presses: dict[str, Callable[[], None]] = {}

    def parts(self, source: Node) -> list[Any]:
        """What to draw, top to bottom."""
        raise NotImplementedError

    def draw(self, source: Node) -> Node:
        self.props, self._presses = source.props, {}
        return Node("col", {"role": source.kind, **common_props(source)}, self.parts(source))

    def handle(self, source: Node, key: str, event: Event) -> None:
        if event.type == "press" and key in self._presses:
            self._presses[key]()

    def current(self, prop: str, default: Any = None, of: Props | None = None) -> Any:
        """The value of a prop, or of a field `of` one of its rows."""
        (slot, given), memory = self._given(prop, of), self.place.memory
        if slot in memory and memory[slot][0] != given:
            del memory[slot]
        value = memory[slot][1] if slot in memory else given
        return default if value is None else value

    def choose(self, prop: str, value: Any, of: Props | None = None) -> None:
        slot, given = self._given(prop, of)
        self.place.memory[slot] = [given, value]

    def _given(self, prop: str, of: Props | None) -> tuple[str, Any]:
        return (f"{prop} {of['id']}", of.get(prop)) if of else (prop, self.props.get(prop))

    def emit(self, type: str, **fields: Any) -> None:
        self.place.emit({"type": type, "key": self.props["sender"], **fields})

    def pressed(self, key: str, press: Callable[[], None] | None) -> Props:
        """The props of a node that does this when pressed, or that is off."""
        if press is None or self.props.get("disabled"):
            return {"key": key, "disabled": True}
        self._presses[key] = press
        return {"key": key, "pressable": True}

    def button(self, key: str, text: str, press: Callable[[], None] | None, **props: Any) -> Node:
        return node("button", text=text, **self.pressed(key, press), **props)


def strip(key: str, *children: Any, gap: str = "sm") -> Node:
    return node("row", children, key=key, gap=gap, wrap=True)


def muted(key: str, text: str | None) -> Node | None:
    return node("text", key=key, text=text, tone="muted") if text else None
