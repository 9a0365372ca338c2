"""Tern's `questions`: a form whose steps and answers a script hears of."""

from __future__ import annotations

from typing import Any

from cuecard.card.views.form import FormView
from cuecard.card.views.widgets.widget import muted
from cuecard.catalog.script_controls import Wire, common_props
from cuecard.language.values import to_data
from cuecard.nodes import Event, Node, Props, node


class QuestionsView(FormView):
    """A form with a field for each of `items`. Submit waits for those that are `required`."""

    def draw(self, source: Node) -> Node:
        memory, step = self.place.memory, source.props.get("step", 0)
        if memory.get("given", 0) != step:
            # Past the last question is the review, which is where a script that counts along gets to.
            memory.update(given=step, step=min(step, len(source.props["items"])))
        form = super().draw(self._form(source))
        parts = [*form.children, muted("hint", source.props.get("hint"))]
        return Node(form.kind, form.props | common_props(source), parts)

    def _answers(self, source: Node) -> Props:
        pairs = zip(source.props["items"], source.props["fields"], strict=True)
        answers = {item["id"]: to_data(self.place.bound(field.args["name"])) for item, field in pairs}
        return {id: answer for id, answer in answers.items() if _says_something(answer)}

    def _form(self, source: Node) -> Node:
        props, answers = source.props, self._answers(source)
        open_ones = [item for item in props["items"] if item.get("required") and item["id"] not in answers]
        submit = node(
            "button",
            key="submit",
            text=props.get("submit", "Submit"),
            variant="primary",
            disabled=bool(open_ones or props.get("disabled")) or None,
            action=Wire(props["sender"], "submit", answers),
        )
        wanted = open_ones and "Needs an answer: " + ", ".join(i.get("prompt", i["id"]) for i in open_ones)
        actions = node("row", [submit, muted("wanted", wanted or None)], role="actions", gap="sm", wrap=True)
        return Node("form", props | {"actions": actions})

    def handle(self, source: Node, key: str, event: Event) -> None:
        items, step = source.props["items"], self.place.memory.get("step", 0)
        left = items[step] if step < len(items) else None
        is_answered = left is None or left["id"] in self._answers(source)
        if key == "next" and left and left.get("required") and not is_answered:
            self.place.focus_field(source.props["fields"][step].args["name"])
            return
        super().handle(self._form(source), key, event)
        now = self.place.memory.get("step", 0)
        if now != step and key in ("next", "back"):
            act = "skip" if key == "next" and not is_answered else key
            self._emit(source, "action", act=act, item=(left or items[-1])["id"])
        elif now != step and now < len(items):
            self._emit(source, "select", item=items[now]["id"])

    def _emit(self, source: Node, type: str, **fields: Any) -> None:
        self.place.emit({"type": type, "key": source.props["sender"], **fields})


def _says_something(answer: Any) -> bool:
    return bool(answer.strip() if isinstance(answer, str) else answer)
