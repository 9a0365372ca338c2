"""Running an action: all of its steps, or none."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from cuecard.digits import without_noise
from cuecard.language.evaluation import Evaluation, Misuse, Unsound
from cuecard.language.limits import OverLimit
from cuecard.language.problems import ERROR, Note
from cuecard.language.scope import Scope
from cuecard.language.state import State
from cuecard.language.terms import Action
from cuecard.language.values import to_data


class Press:
    """What a step can do. Each step sees the state that the ones before it left."""

    def __init__(self, scope: Scope, owner: object) -> None:
        self.run = Evaluation(scope.graph, owner)
        self.effects: list[Any] = []
        self.assigned: set[str] = set()
        self.is_behind: Callable[[], bool] = lambda: False
        """Whether what a step reads has yet to catch up with the state that the ones before it set."""
        self._scope = scope
        self._before: dict[str, Any] | None = None

    def set(self, state: State, value: Any) -> None:
        try:
            held = state.accept(value)
        except ValueError as wanted:
            raise Misuse(f"cannot give {state.name} this value: it {wanted}.") from None
        self._change(state)[state.name[1:]] = without_noise(held) if type(held) is float else to_data(held)
        self._scope.graph.propagate()

    def reset(self, states: tuple[State, ...]) -> None:
        for state in states or list(self._scope.states.values()):
            self._change(state).pop(state.name[1:], None)
        self._scope.graph.propagate()

    def _change(self, state: State) -> dict[str, Any]:
        if self._before is None:
            self._before = dict(self._scope.held)
        state.changed()
        self.assigned.add(state.name[1:])
        return self._scope.held

    def perform(self, action: Action, ready_made: Callable[[Any], Any]) -> bool:
        """Returns whether every step was sound; if not, nothing happened.

        `ready_made` gives the effect of a step that is no call.
        """
        run = self.run
        try:
            for step in action.steps:
                effects, is_behind = len(self.effects), self._before is not None and self.is_behind()
                if type(step) is tuple:
                    step[0].call(self, run, step[1])
                else:
                    self.effects.append(ready_made(step))
                if is_behind and len(self.effects) > effects:
                    raise OverLimit("This would send a query's rows from before its change. Use two buttons.")
        except Unsound:
            notes = None
        except OverLimit as limit:
            notes = [Note(ERROR, "limit", run.at, str(limit))]
        else:
            notes = list(run.notes.values())
            if not notes:
                return True
        self.undo()
        self.effects.clear()
        self._scope.graph.note((run.owner, "press"), notes or [])
        return False

    def undo(self) -> None:
        if self._before is not None:
            held, before = self._scope.held, self._before
            for name in held.keys() | before.keys():
                if held.get(name, self) is not before.get(name, self):
                    self._scope.state(name).changed()
            held.clear()
            held.update(before)
            self._before = None
            self.assigned.clear()
            self._scope.graph.propagate()
