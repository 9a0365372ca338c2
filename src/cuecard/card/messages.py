"""Which of a program's fields are answers: those that some button's message is made from."""

from __future__ import annotations

from bisect import bisect_right
from functools import cached_property

from cuecard.language.elements import LiveElement
from cuecard.language.linker import Linker
from cuecard.language.scope import Scope
from cuecard.language.state import State
from cuecard.language.terms import Element, blocks_below
from cuecard.nodes import Reply


class Messages:
    """What the messages of one version's buttons read, wherever on the card those stand."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._parts: set[object] | None = None
        """The buttons that send, and the cells that the messages of a formula's buttons are made from."""
        self._made: dict[object, tuple[object, list[object]]] = {}
        self._reads: dict[str, bool] = {}

    def read(self, name: str) -> bool:
        """A filter is no answer, though it decides which rows can be ticked: the way ends at other fields."""
        if self._parts is None:
            self._parts = self._find_parts()
        if name not in self._reads:
            states = self._scope.states
            own = [states[name]] if self._parts and name in states else []
            reached = self._scope.graph.downstream(own, ends_at=_is_a_field)
            self._reads[name] = not self._parts.isdisjoint(reached)
        return self._reads[name]

    def follow(self) -> bool:
        """After a change of state, which may have made or taken away a button. Says whether it did."""
        if self._parts is None or (parts := self._find_parts()) == self._parts:
            return False
        self._parts, self._reads = parts, {}
        return True

    @cached_property
    def _makers(self) -> tuple[list[LiveElement], list[Linker]]:
        """The buttons and the formulas that make some, but for those in statements that were replaced."""
        scope = self._scope
        starts = [statement.at for statement in scope.statements]

        def stands(at: int) -> bool:
            return scope.statements[bisect_right(starts, at) - 1].current

        return (
            [element for element in scope.reviewed if element.spec.acts and stands(element.at)],
            [linker for linker in dict.fromkeys(scope.acting) if stands(linker.made.at)],
        )

    def _find_parts(self) -> set[object]:
        elements, linkers = self._makers
        parts: set[object] = {element for element in elements if _sending_steps(element)}
        for linker in linkers:
            formula = linker.made
            if formula not in self._made or self._made[formula][0] is not formula.value:
                steps = next(filter(None, map(_sending_steps, blocks_below(formula.value))), [])
                # A `reply` is worked out at the press, and plain text with its button.
                read: list[object] = [*linker.press_inputs] if steps else []
                self._made[formula] = formula.value, [*read, *[formula] * (str in map(type, steps))]
            parts.update(self._made[formula][1])
        return parts


def _is_a_field(cell: object) -> bool:
    return isinstance(cell, State) and cell.binding is not None


def _sending_steps(block: Element) -> list[object]:
    if not block.spec.acts or block.lacking:
        return []
    steps = block.args["action"].steps if block.args.get("action") else [""]
    return [
        step
        for step in steps
        if isinstance(step, str | Reply) or (type(step) is tuple and step[0].function.name == "reply")
    ]
