"""A form: all its fields at once, or one at a time and then a review."""

from __future__ import annotations

from typing import Any

from cuecard.card.view import View
from cuecard.language.terms import Element, fields_in, has_button
from cuecard.language.values import to_text
from cuecard.nodes import Event, Node, node

_LONGEST_ANSWER = 200


class FormView(View):
    def draw(self, source: Node) -> Node:
        blocks, actions = source.props["fields"], source.props["actions"]
        memory = self.place.memory
        if not source.props.get("steps") or not blocks or (self.place.static and not memory):
            return Node("col", {"gap": "auto", "role": "form"}, [blocks, actions])
        steps = _steps(blocks)
        step = min(memory.get("step", 0), len(steps))
        if step == len(steps):
            answers = [
                self._answer(field, index) for index, part in enumerate(steps) for field in fields_in(part)
            ]
            body: Any = node("card", answers, key="review", dense=True)
            heading = "Review"
        else:
            body = node("col", steps[step], key=f"step{step}", gap="auto")
            heading = f"Question {step + 1} of {len(steps)}"
            last = step == len(steps) - 1 or memory.get("reviewed")
            onward = node(
                "button", key="next", text="Review" if last else "Next", variant="primary", pressable=True
            )
            back = node("button", key="back", text="Back", variant="quiet", pressable=True) if step else None
            actions = node("row", [onward, back], key="steps", role="actions", wrap=True, gap="sm")
        title = node("text", key="heading", text=heading, tone="muted")
        return Node("col", {"gap": "auto", "role": "form"}, [title, body, actions])

    def _answer(self, field: Element, step: int) -> Node:
        name = field.args["name"]
        value = self.place.bound(name)
        text = ("Yes" if value else "No") if type(value) is bool else to_text(value)[:_LONGEST_ANSWER]
        answer = text or [{"t": "Skipped", "s": "muted"}]
        return node(
            "item", key=f"{step}:{name}", label=field.arg("label") or name, value=answer, pressable=True
        )

    def handle(self, source: Node, key: str, event: Event) -> None:
        if event.type != "press":
            return
        memory, count = self.place.memory, len(_steps(source.props["fields"]))
        step = min(memory.get("step", 0), count)
        if key == "next":
            step = count if memory.get("reviewed") else step + 1
        elif key == "back":
            step, memory["reviewed"] = step - 1, False
        elif (number := key.partition(":")[0]).isdigit():
            step = int(number)
        else:
            return
        memory["step"] = step
        if step == count:
            memory["reviewed"] = True
            self.place.focus("2")
        else:
            self.place.focus(f"step{step}")

    def reveal(self, source: Node, label: str) -> bool:
        if not source.props.get("steps") or not source.props["fields"]:
            return False
        parts = [*_steps(source.props["fields"]), source.props["actions"]]
        step = next((at for at, part in enumerate(parts) if has_button(part, label)), None)
        if step is None or step == self.place.memory.get("step", 0):
            return False
        self.place.memory.update(step=step, reviewed=step == len(parts) - 1)
        return True


def _steps(blocks: list[Element]) -> list[list[Element]]:
    """Each step ends with a field or a group of blocks, so text that leads up to a question stays with it."""
    steps: list[list[Element]] = [[]]
    for block in blocks:
        steps[-1].append(block)
        if block.spec.binding or block.spec.block_keys:
            steps.append([])
    trailing = steps.pop()
    if not steps:
        return [trailing]
    steps[-1] += trailing
    return steps
