"""Keeps a script's fields and its `state` in step.

A field holds a small value, such as the ids of ticked rows, and `state[name]` has what a program would
read as `$name`. Either side may change: the person edits, or the script assigns. So each name has a last
*agreed* value. If `state` differs from that, the script has assigned, and the field follows. If the field
differs, its value is *unheard*, and goes to the script with the next step.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from cuecard.catalog.fields import entered
from cuecard.catalog.marks import Marks
from cuecard.catalog.script_controls import MARK
from cuecard.language.origins import ORIGINS, OUT_OF_SIGHT, Origins
from cuecard.language.terms import Element
from cuecard.language.values import equal, to_data
from cuecard.language.vocabulary import Binding
from cuecard.nodes import Props

_NOTHING = object()
_DRAFTED = ("input", "question")
"""The controls that keep the person's value until the script gives another."""


class ScriptFields:
    """The fields that a script has described. `put` gives one a value, and `drop` takes it away."""

    def __init__(
        self,
        values: dict[str, Any],
        put: Callable[[str, Any], None],
        drop: Callable[[str], None],
        report: Callable[[str], None],
    ) -> None:
        self._values, self._put, self._drop, self._report = values, put, drop, report
        self.by_name: dict[str, Element] = {}
        """The first field of each name, which binds it."""
        self._limits: dict[str, Element] = {}
        """A later field of the name that has a range or options, where the first has none."""
        self._agreed: Props = {}
        self._state: Props | None = None
        self._unheard: dict[str, None] = {}
        self._typed_over: dict[str, Any] = {}
        """For such a control with the person's value, the script's value when they began."""

    def held(self, name: str) -> Any:
        field = self.by_name.get(name)
        if name in self._values or field is None:
            return self._values.get(name)
        try:
            return _binding(field).start(field.args)
        except ValueError as wanted:
            self._report(f"The field {name} {wanted}.")
            return None

    def bound(self, name: str) -> Any:
        field = self.by_name.get(name)
        read = _binding(field).read if field else None
        return read(self.held(name), field.args) if field and read else self.held(name)

    def limits_on(self, name: str) -> list[Element]:
        return [field for field in (self.by_name.get(name), self._limits.get(name)) if field]

    def accepted(self, name: str, value: Any, by_person: bool = False) -> Any:
        """What to hold for a value. Raises `ValueError`, saying what is wanted."""
        for field in self.limits_on(name):
            binding = _binding(field)
            value = entered(binding, value, field.args) if by_person else binding.accept(value, field.args)
        return value

    def control(self, name: str) -> Element | None:
        return self.by_name.get(name) if name.startswith(MARK) else None

    def edited(self, name: str) -> None:
        control = self.control(name)
        if control is None:
            self._unheard[name] = None
        elif control.spec.name in _DRAFTED:
            self._typed_over[name] = control.args.get("value")

    def unheard(self) -> Props:
        """What to put in `state` before the next step."""
        return {name: to_data(self.bound(name)) for name in self._unheard}

    def heard(self, values: Props) -> None:
        self._agreed.update(values)
        for name in values:
            self._unheard.pop(name, None)

    def control_values(self) -> Props:
        """What the person has entered in controls to which the script gives no value, by key."""
        names = [name for name in self._values if name.startswith(MARK)]
        return {name.removeprefix(MARK): to_data(self.bound(name)) for name in names}

    def follow(self, fields: list[Element], state: Props, by_choice: bool = False) -> None:
        """Take the fields and the state that a step has left. `by_choice`, only a field's edit led to it."""
        before, limits = self.by_name, self._limits
        self.by_name, self._limits = {field.args["name"]: field for field in reversed(fields)}, {}
        for later in fields if len(self.by_name) < len(fields) else ():
            if _binding(later).spares and not _binding(self.by_name[later.args["name"]]).spares:
                self._limits.setdefault(later.args["name"], later)
        for name in [name for name in self._values if name not in self._unheard]:
            field = self.by_name.get(name)
            if name.startswith(MARK):
                stays = field is None or self._keeps_its_own(field)
            else:
                stays = equal(state.get(name, _NOTHING), self._agreed.get(name, state.get(name)))
            if not stays:
                self._drop(name)
                self._agreed.pop(name, None)
            elif field and (
                _differ(field, before.get(name)) or _differ(self._limits.get(name), limits.get(name))
            ):
                self._carry_marks(name, field, by_choice and name in before, state)
                self._recheck(name)
            elif field and self._may_have_gone(name, state):
                self._carry_marks(name, field, by_choice, state)
        self._state = state
        for name in self.by_name:
            if not name.startswith(MARK) and name not in self._unheard:
                self._agree(name, state)

    def _keeps_its_own(self, control: Element) -> bool:
        name, given = control.args["name"], control.args.get("value")
        if control.spec.name == "question" and equal(given, to_data(self.bound(name))):
            # The script has given back the answer, which says less than what is being typed.
            self._typed_over[name] = given
        return bool(given == self._typed_over.get(name) if control.spec.name in _DRAFTED else given is None)

    def _agree(self, name: str, state: Props) -> None:
        given, shown = state.get(name, _NOTHING), to_data(self.bound(name))
        if given is not _NOTHING and name not in self._values and not equal(given, shown):
            try:
                self._put(name, self.accepted(name, given))
                shown = to_data(self.bound(name))
            except ValueError as wanted:
                # What it once offered and offers no more is no fault of the script's.
                if not equal(given, self._agreed.get(name, _NOTHING)):
                    self._report(f"The field state.{name} {wanted}.")
        if given is not _NOTHING:
            self._agreed[name] = given
        if not equal(given, shown):
            self._unheard[name] = None

    def _may_have_gone(self, name: str, state: Props) -> bool:
        """Whether a step could have deleted a ticked record that was hidden."""
        return bool(getattr(self._values[name], "hidden", None)) and self._state not in (None, state)

    def _carry_marks(self, name: str, field: Element, by_choice: bool, state: Props) -> None:
        """Of a script's data only `state` can be seen. What a choice takes away is hidden, unless it took
        something out of a list there: then only what those lists still have is. All else has gone.
        """
        if isinstance(marks := self._values[name], Marks) and _binding(field).follows:
            own = {key: value for key, value in (self._state or {}).items() if key not in self.by_name}
            lists = [*_lists_kept(own, state)] if by_choice else []
            origins = Origins(object(), (OUT_OF_SIGHT, *(kept for kept, _ in lists)))
            is_same_data = by_choice and all(is_whole for _, is_whole in lists)
            marks = marks.replace(origins=origins if is_same_data else None)
            with suppress(ValueError):
                self._put(name, _binding(field).accept(marks, {**field.args, ORIGINS: origins}))

    def _recheck(self, name: str) -> None:
        """A value that a field no longer offers cannot be seen, so it must not stay in `state`."""
        try:
            kept = self.accepted(name, self._values[name])
        except ValueError:
            self._drop(name)
        else:
            if kept != self._values[name]:
                self._put(name, kept)

    def save(self) -> Props:
        typed_over = {name: text for name, text in self._typed_over.items() if name in self._values}
        return {"unheard": list(self._unheard), "typed_over": typed_over}

    def recall(self, saved: Props) -> None:
        self._unheard, self._typed_over = dict.fromkeys(saved["unheard"]), dict(saved.get("typed_over", {}))
        self._agreed = dict(saved["program"]["memory"].get("state", {}))
        # Format 1 kept controls' values with the program, each with the text that it was typed over.
        for key, (value, over) in saved["program"].get("drafts", {}).items():
            self._values[MARK + key], self._typed_over[MARK + key] = value, over


def _binding(field: Element) -> Binding:
    assert field.spec.binding is not None
    return field.spec.binding


def _lists_kept(before: Any, after: Any) -> Iterator[tuple[list[Any], bool]]:
    """For each list in a state: the items that it had and still has, and whether it has lost none."""
    if isinstance(before, dict):
        for key, value in before.items():
            yield from _lists_kept(value, after.get(key) if isinstance(after, dict) else None)
    elif isinstance(before, list) and before == after:
        yield before, True
    elif isinstance(before, list):
        now = set(map(repr, after)) if isinstance(after, list) else ()
        kept = [item for item in before if repr(item) in now]
        yield kept, len(kept) == len(before)


def _differ(field: Element | None, before: Element | None) -> bool:
    """Whether the arguments that say what a field takes, such as its options or its range, have changed."""
    if field is before or field is None or before is None:
        return field is not before
    needs = (name for name in _binding(field).needs if name != "value")
    return field.spec is not before.spec or any(field.args.get(n) != before.args.get(n) for n in needs)
