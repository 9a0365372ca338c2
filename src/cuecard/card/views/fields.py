"""Plain fields, in programs and scripts alike. Each shows what its name holds, so those of one name agree."""

from __future__ import annotations

import math
from typing import Any

from cuecard.card.answers import Draft
from cuecard.card.view import View
from cuecard.card.views.questions import note_box, take_note
from cuecard.catalog.fields import Scale
from cuecard.language.values import is_number, to_text
from cuecard.nodes import Event, Node, Props, node
from cuecard.nodes.formats import digits_apart, format_number


class FieldView(View):
    """One control for the value of `name`, and below it the person's note, if they have opened one."""

    def draw(self, source: Node) -> Node:
        props = dict(source.props)
        if not props.get("submits") and self.place.is_notable(props["name"]):  # A prompt is no answer.
            props["notable"] = True
        shown = self.control(props, self.place.held(props["name"]))
        if note := note_box(self.place, props["name"]):
            return Node("col", {}, [Node(shown.kind, shown.props, shown.children, "control"), note])
        return shown

    def handle(self, source: Node, key: str, event: Event) -> None:
        if not take_note(self.place, source.props["name"], key, event) and event.type in ("change", "send"):
            self.change(source.props, key, event.value)

    def control(self, props: Props, held: Any) -> Node:
        """The primitive to draw. `props` is a copy of the source's, to take from."""
        raise NotImplementedError

    def change(self, props: Props, key: str, sent: Any) -> None:
        """Take what a viewer sent, which may be anything."""
        raise NotImplementedError


class TextView(FieldView):
    """A field of text, which is held as it is typed."""

    def control(self, props: Props, held: Any) -> Node:
        return Node("input", props | {"text": to_text(held)})

    def change(self, props: Props, key: str, sent: Any) -> None:
        if type(sent) is str:
            self.place.hold(props["name"], sent)


class SwitchView(FieldView):
    """A field that is on or off."""

    def control(self, props: Props, held: Any) -> Node:
        return node("checkbox", **props, checked=bool(held))

    def change(self, props: Props, key: str, sent: Any) -> None:
        if type(sent) is bool:
            self.place.hold(props["name"], sent)


class _TypedView(FieldView):
    """A number that can be typed. Text that is no number is kept as a draft, with what is wrong."""

    kind = ""

    def fit(self, props: Props, number: float) -> float:
        """What to hold for a number. Raises `ValueError`, saying what to type."""
        raise NotImplementedError

    def typed(self, props: Props, text: str) -> None:
        from cuecard.catalog.typed import read_typed

        name = props["name"]
        earlier = self.place.draft(name)
        before = earlier.before if earlier else self.place.held(name)
        try:
            number = read_typed(text.strip().removesuffix(props.get("unit", "")), props.get("format"))
            draft = Draft(self.kind, text, self.fit(props, number), before)
        except ValueError as wanted:
            draft = Draft(self.kind, text, before, before, str(wanted))
        self.place.hold(name, draft.held, draft)


class NumberView(_TypedView):
    """A number in a text field. It is never changed to fit, since the text on show would then be untrue."""

    kind = "number"

    def control(self, props: Props, held: Any) -> Node:
        number, format = held if is_number(held) else 0, props.pop("format", None)
        draft = self.place.draft(props["name"])
        if draft is None or draft.view != self.kind:
            draft = self._stored(props["name"], number) or Draft(self.kind, _as_typed(number, format), number)
        # Typed in another form, such as `1.000`, the text is shown with what it was taken for.
        display = format_number(number, format) if format else to_text(number)
        display = "" if draft.error or (not format and display == draft.text.strip()) else display
        return node(
            "input", **props, text=draft.text, numeric=True, error=draft.error, display=display or None
        )

    def change(self, props: Props, key: str, sent: Any) -> None:
        if type(sent) is str:
            self.place.memory.clear()
            self.typed(props, sent)

    def _stored(self, name: str, number: float) -> Draft | None:
        """Format 1 kept the text with the view. It is shown with the number that it was taken for."""
        memory = self.place.memory
        is_current = memory.get("held") == number and self.place.is_set(name)
        return Draft(self.kind, memory["typed"], number) if is_current else None

    def fit(self, props: Props, number: float) -> float:
        nearest = self.place.fitted(props["name"], number)
        if nearest != number:
            raise ValueError(f"The nearest that it takes is {_as_typed(nearest, props.get('format'))}")
        return number


class SliderView(_TypedView):
    """A number on a `scale`. The knob shows where it has stopped, so any number goes to the nearest stop."""

    kind = "slider"

    def control(self, props: Props, held: Any) -> Node:
        scale: Scale = props.pop("scale")
        value = min(max(held, scale.low), scale.high) if is_number(held) else scale.start
        format, unit = props.pop("format", None), props.pop("unit", "")
        around = (value - scale.step, value, value + scale.step)
        reading = format_number(value, format, digits_apart(around, format)) if format else to_text(value)
        props.setdefault("display", f"{reading} {unit}".strip())
        draft = self.place.draft(props["name"])
        if draft and draft.error and draft.view == self.kind:
            props["error"] = (
                f"{draft.error}, not “{draft.text}”" if draft.error[:4] == "Type" else draft.error
            )
        props.update(min=scale.low, max=scale.high, step=scale.step)
        return node("slider", **props, value=value)

    def change(self, props: Props, key: str, sent: Any) -> None:
        name = props["name"]
        if is_number(sent) and abs(sent) < math.inf:
            self.place.hold(name, self.fit(props, sent))
        elif type(sent) is str and sent.strip():
            self.typed(props, sent)
        elif type(sent) is str and (draft := self.place.draft(name)):
            self.place.hold(name, draft.before)

    def fit(self, props: Props, number: float) -> float:
        scale: Scale = props["scale"]
        return scale.nearest(number)


def _as_typed(number: float, format: str | None = None) -> str:
    """The text that a field starts with for a number, and which reads back as that number."""
    if format == "clock" and number == int(number) and 0 <= number < 6000:
        return "{:02}:{:02}".format(*divmod(int(number), 60))
    return to_text(number)
