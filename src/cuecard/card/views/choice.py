"""One of several options: a Choice, a Select or a Segmented."""

from __future__ import annotations

from typing import Any

from cuecard.card.answers import Draft
from cuecard.card.views.fields import FieldView
from cuecard.card.views.questions import digits_for, other_box, with_preview
from cuecard.catalog.options import options_in
from cuecard.language.values import to_text
from cuecard.nodes import Event, Node, Props, node


class ChoiceView(FieldView):
    """One of several options.

    A viewer knows the options by their labels. With `other`, typed text is the answer in place of one.
    """

    def control(self, props: Props, held: Any) -> Node:
        options, other = options_in(props), props.pop("other", False)
        draft = self.place.draft(props["name"]) if other else None
        chosen = None if draft and draft.text.strip() else options.find(held)
        own = draft.text if draft else to_text(held) if other and chosen is None else ""
        digits = digits_for(self.place, options, other)
        if digits and props.get("variant", "menu") == "menu":
            props["variant"] = "radio"  # A step has room for all, and their digits must be seen.
        select = node(
            "select",
            key="options",
            **props | {"options": list(options.labels)},
            value=None if chosen is None else options.labels[chosen],
            descriptions=options.each("description"),
            digits=digits and digits[: len(options)],
            previewed=bool(options.each("preview")) or None,
            answered=bool(own.strip()) or None,
        )
        if other:
            select = Node("col", {}, [select, other_box(own, digits[-1] if digits else "")], "answer")
        return with_preview(self.place, select, options, chosen or 0)

    def handle(self, source: Node, key: str, event: Event) -> None:
        options = options_in(source.props)
        if event.type != "point":
            super().handle(source, key, event)
        elif event.value in options.labels:
            self.place.memory["pointed"] = options.keys[options.labels.index(event.value)]

    def change(self, props: Props, key: str, sent: Any) -> None:
        name, options = props["name"], options_in(props)
        if key == "other" and type(sent) is str:
            # Blank text is no answer, and so takes nothing away from an option that is chosen.
            held, draft = self.place.held(name), self.place.draft(name)
            is_option = options.find(held) is not None and not (draft and draft.text.strip())
            answer = sent.strip() or (held if is_option else None)
            self.place.hold(name, answer, Draft("other", sent, answer))
        elif sent in options.labels:
            self.place.memory.pop("pointed", None)
            self.place.hold(name, options.held(options.labels.index(sent)))
