"""A form: all its fields at once, or one at a time and then a review."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from cuecard.card.view import View, Wanted
from cuecard.card.views.questions import open_note
from cuecard.catalog import fields
from cuecard.catalog.marks.bindings import PICKS
from cuecard.catalog.marks.picks import Picks
from cuecard.catalog.options import options_in
from cuecard.catalog.typed import read_typed
from cuecard.language.terms import Element, blocks_below, fields_in
from cuecard.language.values import is_number, to_text
from cuecard.nodes import Event, Node, node
from cuecard.nodes.formats import format_number

_ONE_LINE = 56
_MOST_EXTRA_DIGITS = 8
_MOST_MARKED = 12
_NOTED = (fields.TEXT, fields.NUMBER, fields.SLIDER, fields.SWITCH, fields.OPTION, PICKS)


class FormView(View):
    """Fields and their buttons.

    In steps, finishing a step's last field leads to its `next` button, which a viewer then presses.
    """

    def draw(self, source: Node) -> Node:
        blocks, actions = source.props["fields"], source.props["actions"]
        memory = self.place.memory
        if not source.props.get("steps") or not blocks or (self.place.static and not memory):
            return Node("col", {"gap": "auto", "role": "form"}, [blocks, actions])
        steps = _steps(blocks)
        step = min(memory.get("step", 0), len(steps))
        if step == len(steps):
            answers = [self._answer(field, at) for at, part in enumerate(steps) for field in fields_in(part)]
            body: Any = node("card", answers, key="review", dense=True)
        else:
            body = node("col", steps[step], key=f"step{step}", gap="auto")
            actions = self._step_buttons(steps, step)
        return Node("col", {"gap": "auto", "role": "form"}, [_heading(step, len(steps)), body, actions])

    def _step_buttons(self, steps: list[list[Element]], step: int) -> Node:
        last = step == len(steps) - 1 or self.place.memory.get("reviewed")
        buttons = [
            _button("next", "Review" if last else "Next", "primary", role="next"),
            _button("back", "Back") if step else None,
            _button("note", "Add a note") if self._can_add_note(steps[step]) else None,
        ]
        return node("row", buttons, key="steps", role="actions", wrap=True, gap="sm")

    def _can_add_note(self, step: list[Element]) -> bool:
        asked = _question(step)
        return asked is not None and self.place.note(asked.args.get("name", "")) is None

    def _answer(self, field: Element, step: int) -> list[Node | None]:
        """The question, which leads back to its step, with the whole answer: beside it if that is short."""
        name = field.args["name"]
        label, draft, note = field.arg("label") or name, self.place.draft(name), self.place.note(name) or ""
        text, style = _reading(field, self.place.held(name), self.place.bound(name)), "strong"
        if draft and draft.error:
            text, style = f"{draft.text} ({draft.error})".strip(), "error"
        answer = [{"t": text or "Skipped", "s": style if text else "muted"}]
        beside = len(label) + len(text) <= _ONE_LINE and "\n" not in text
        return [
            node("item", key=f"{step}:{name}", label=label, value=answer if beside else None, pressable=True),
            None if beside else node("text", key="answer", role="answer", spans=answer),
            node("text", key="note", role="answer", text=f"Note: {note}", tone="muted")
            if note.strip()
            else None,
        ]

    def handle(self, source: Node, key: str, event: Event) -> None:
        if event.type != "press":
            return
        memory, steps = self.place.memory, _steps(source.props["fields"])
        step = min(memory.get("step", 0), len(steps))
        shown = steps[step] if step < len(steps) else []
        if key == "note" and (asked := _question(shown)) and "name" in asked.args:
            open_note(self.place, asked.args["name"])
        elif key == "next" and (unfit := self._unfit(shown)):
            self.place.focus_field(unfit)
        elif key == "next":
            self._turn_to(len(steps) if memory.get("reviewed") else step + 1, steps)
        elif key == "back":
            memory["reviewed"] = False
            self._turn_to(step - 1, steps)
        elif (number := key.partition(":")[0]).isdigit():
            self._turn_to(int(number), steps)

    def _unfit(self, blocks: list[Element]) -> str | None:
        names = (field.args["name"] for field in fields_in(blocks))
        return next((name for name in names if (draft := self.place.draft(name)) and draft.error), None)

    def _turn_to(self, step: int, steps: list[list[Element]]) -> None:
        self.place.memory["step"] = step
        if step >= len(steps):
            self.place.memory["reviewed"] = True
            self.place.focus("2")
        elif (asked := fields_in(steps[step])) and self._has_other(asked[0]):
            # On the options, the next space would pick one in place of the text.
            self.place.focus_field(asked[0].args["name"], "other")
        else:
            self.place.focus(f"step{step}")

    def _has_other(self, field: Element) -> bool:
        if field.spec.binding is not fields.OPTION or not field.args.get("other"):
            return False
        held = self.place.held(field.args["name"])
        return bool(held) and options_in(field.args).find(held) is None

    def reveal(self, source: Node, wanted: Wanted) -> bool:
        if not source.props.get("steps") or not source.props["fields"]:
            return False
        parts = [*_steps(source.props["fields"]), source.props["actions"]]
        parts[-1] = parts[-1].children if isinstance(parts[-1], Node) else parts[-1]
        step = next((at for at, part in enumerate(parts) if any(map(wanted, blocks_below(part)))), None)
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


def _question(blocks: list[Element]) -> Element | None:
    """The step's own field, unless that takes comments or ticks in place of a note."""
    return next((block for block in blocks if block.spec.binding in _NOTED), None)


def _button(key: str, text: str, variant: str = "quiet", role: str | None = None) -> Node:
    return node("button", key=key, text=text, variant=variant, role=role, pressable=True)


def _heading(step: int, count: int) -> Node:
    title = "Review" if step == count else f"Question {step + 1} of {count}"
    if not 1 < count <= _MOST_MARKED:
        return node("text", key="heading", text=title, tone="muted")
    passed = min(step + 1, count)
    track = [{"t": "  " + "━" * 2 * passed, "s": "accent"}, {"t": "─" * 2 * (count - passed), "s": "dim"}]
    return node("text", key="heading", text=title, spans=[{"t": title, "s": "muted"}, *track])


def _reading(field: Element, held: Any, value: Any) -> str:
    """An answer as its field showed it."""
    binding, options = field.spec.binding, options_in(field.args)
    if binding is fields.OPTION:
        position = options.find(held)
        return to_text(held) if position is None else options.labels[position]
    if binding is PICKS and isinstance(held, Picks):
        shown = [held.options.labels[row] for row in sorted(held.rows)]
        hidden = [f"{label} (hidden)" for label in held.hidden_ticks()]
        return ", ".join(filter(None, [*shown, *hidden, held.text.strip()]))
    if type(value) is bool:
        return "Yes" if value else "No"
    if is_number(value) and (format := field.args.get("format")):
        return _exactly(value, format)
    if isinstance(value, dict):
        return ", ".join(
            f"{len(part):,} {name}" for name, part in value.items() if isinstance(part, list) and part
        )
    return (f"{len(value):,} marked" if value else "") if isinstance(value, list) else to_text(value)


def _exactly(number: float, format: str) -> str:
    """In its format, with as many digits as it takes to read back as the same number."""
    for extra in range(_MOST_EXTRA_DIGITS):
        with suppress(ValueError):
            if read_typed(text := format_number(number, format, extra), format) == number:
                return text
    return f"{format_number(number, format)} ({to_text(number)})"
