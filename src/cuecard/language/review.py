"""What can be known only when a program has ended: undefined and unused names, cycles, and the root."""

from __future__ import annotations

from collections.abc import Collection
from functools import cached_property

from cuecard.language import habits
from cuecard.language.problems import ERROR, WARNING, Note, nearest
from cuecard.language.scope import Name, Scope, Statement
from cuecard.language.state import State
from cuecard.language.terms import Element, blocks_in
from cuecard.language.types import BooleanType
from cuecard.language.unknown import SHAPE_FAULTS, UNKNOWN
from cuecard.language.values import FAULT, PENDING

# Finding a near name compares it with every other one.
_MOST_COMPARISONS = 5_000


class Review:
    """The checks of a whole program, once its text has ended."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.graph = scope.graph
        self.statements = [statement for statement in scope.statements if statement.current]
        self._used = {use[0] for statement in self.statements for use in statement.uses}
        self._comparisons = 0

    def resolve(self) -> None:
        """Give every cell that is still pending its value."""
        if any(cell.statement is None for cell in self.scope.names.values()):
            self._undefined_names()
        self.graph.propagate()
        for element in self.scope.late_fields:
            if isinstance(state := element.given[0].cell, State):
                message = f'A field\'s name is text. Write {element.spec.name}("{state.name[1:]}", …).'
                self.graph.report(ERROR, habits.OTHER_LANGUAGE, element.at, message)
        self.scope.bind_late_fields()
        self.graph.propagate()
        if self.scope.may_have_cycles:
            self._cycles()
        if not all(state.defined for state in self.scope.states.values()):
            self._undefined_state()
        for state in list(self.scope.states.values()):
            if state.value is PENDING and state.defined:
                state.loosen()
                self.graph.propagate()
        for state in self.scope.states.values():
            if state.value is PENDING and state.defined:
                self._cycle_through(state)

    def _near(self, name: str, *candidates: Collection[str]) -> str | None:
        for names in candidates:
            if self._comparisons + len(names) > _MOST_COMPARISONS:
                return None
            self._comparisons += len(names)
            if near := nearest(name, names):
                return near
        return None

    @cached_property
    def _flags(self) -> set[str]:
        """The arguments that JSX would name without a value."""
        components = self.graph.vocabulary.components.values()
        return {p.name for spec in components for p in spec.params if isinstance(p.type, BooleanType)}

    def _undefined_names(self) -> None:
        scope = self.scope
        unused = [s.cell.name for s in self.statements if s.cell not in self._used and s.cell.name != "root"]
        for statement in self.statements:
            for cell, at, _ in statement.uses:
                if isinstance(cell, Name) and cell.statement is None and cell.value is PENDING:
                    name = cell.name
                    near = f"${name}" if name in scope.states else self._near(name, unused, scope.names)
                    fix = f"Did you mean {near}?" if near else f"Add {name} = …, or put text in quotes."
                    if name in self.graph.vocabulary.components:
                        fix = f"Call it: {name}(…), or for each item x => {name}(x)."
                    elif not near and (
                        name in self.graph.vocabulary.callees or name in self.graph.vocabulary.spellings
                    ):
                        fix += f" To call the function for each item, write x => {name}(x)."
                    elif not near and name in self._flags:
                        fix = f"For the argument, write {name}=true. Otherwise add {name} = …."
                    fix = habits.UNDEFINED.get(name, fix)
                    self.graph.report(ERROR, "undefined-name", at, f"{name} is not defined. {fix}")
                    self.graph.suspect(cell)
                    cell.publish(FAULT)

    def _undefined_state(self) -> None:
        first_uses: dict[State, int] = {}
        for statement in self.statements:
            for cell, at, _ in statement.uses:
                if isinstance(cell, State) and not cell.defined:
                    first_uses.setdefault(cell, at)
        declared = [state.name for state in self.scope.states.values() if state.defined]
        for state in first_uses:
            state.give_up(None)
        self.graph.propagate()
        # A field that waited for its own state has been made by now.
        for state, at in first_uses.items():
            if UNKNOWN in self.scope.states:
                continue  # A field that a source names may be this one.
            if state.binding is None:
                plain = self.scope.names.get(state.name[1:])
                near = plain.name if plain and plain.statement else self._near(state.name, declared)
                if not near and 0 < state.assigned < state.uses:
                    message = f"{state.name} is never declared, so it starts as null. Add {state.name} = …."
                    self.graph.report(WARNING, "undefined-state", at, message)
                    continue
                code, fault = "undefined-state", f"{state.name} is not declared."
                if state.name[1:].isdigit():
                    code, message = habits.OTHER_LANGUAGE, habits.MONEY
                elif near:
                    message = f"{fault} Did you mean {near}?"
                else:
                    message = f"{fault} Add {state.name} = …, or a field of that name."
                self.graph.report(ERROR, code, at, message)
                self.graph.suspect(state)
                state.give_up(FAULT)
        self.graph.propagate()

    def _cycles(self) -> None:
        done: set[Statement] = set()
        for start in self.statements:
            if start in done or not start.uses:
                continue
            path = {start: iter(start.uses)}
            while path:
                statement = next(reversed(path))
                for cell, at, at_press in path[statement]:
                    target = cell.statement if isinstance(cell, Name) and not at_press else None
                    if target in path:
                        self._break_cycle(statement, target, at)
                    elif target is not None and target.uses and target not in done:
                        path[target] = iter(target.uses)
                        break
                else:
                    done.add(path.popitem()[0])
        self.graph.propagate()

    def _break_cycle(self, statement: Statement, target: Statement, at: int) -> None:
        name, other = statement.cell.name, target.cell.name
        route = "itself" if statement is target else f"{other}, which leads back to {name}"
        self.graph.report(ERROR, "cycle", at, f"{name} refers to {route}. Remove one of the references.")
        if target.cell.value is PENDING:
            target.abandoned = True
            self.graph.suspect(target.cell)
            target.cell.publish(FAULT)

    def _cycle_through(self, state: State) -> None:
        message = f"{state.name} starts from a value that depends on {state.name}. Start it from another."
        self.graph.report(ERROR, "cycle", state.at, message)
        self.graph.suspect(state)
        state.give_up(FAULT)
        self.graph.propagate()

    def unattached(self, parked: Collection[str], appended: Collection[str]) -> tuple[list[Name], list[str]]:
        """The blocks that nothing refers to: those drawn all the same, and the names of the others.

        A block that an edit takes out of its parent is not drawn, unless it was `appended` before.
        """
        used = self._used
        root = self.scope.names.get("root")
        has_root = root is not None and root.statement is not None
        drawn, undrawn = [], []
        for statement in self.statements:
            cell = statement.cell
            if (
                cell in used
                or cell is root
                or cell.name[0] == "$"
                or cell.value is None
                or cell.value is FAULT
            ):
                continue
            inherited = statement.at < self.scope.own_text_starts
            first = next(blocks_in(cell.value), None) if not isinstance(cell.value, dict) else None
            if cell.name in parked or (inherited and cell.name not in appended):
                undrawn.append(cell.name)
            elif first is None or first.spec.part:
                self.graph.report(
                    WARNING, "unused", statement.at, f"Nothing uses {cell.name}. Use it, or remove it."
                )
            else:
                drawn.append(cell)
                if has_root:
                    message = (
                        f"Nothing refers to {cell.name}, so it was drawn last. Add it to its parent's list."
                    )
                    self.graph.report(WARNING, "unattached", statement.at, message)
        self._check_root(root if has_root else None, drawn)
        return drawn, undrawn

    def _check_root(self, root: Name | None, drawn: list[Name]) -> None:
        wanted = self.graph.vocabulary.root
        form = f"root = {wanted.name}([…])" if wanted else "root = …"
        if root is None or root.statement is None:
            at = drawn[0].statement.at if drawn and drawn[0].statement else self.scope.own_text_starts
            outcome = "its blocks were drawn in order" if drawn else "nothing was drawn"
            message = f"The program has no root, so {outcome}. Start it with {form}."
            self.graph.report(WARNING if drawn else ERROR, "no-root", at, message)
        elif root.value is not FAULT and root.value is not UNKNOWN:
            first = None if isinstance(root.value, dict) else next(blocks_in(root.value), None)
            if first is None or first.spec.part:
                self.graph.report(ERROR, "no-root", root.statement.at, f"root is no block. Write {form}.")

    def shared_names(self) -> None:
        for state in self.scope.states.values():
            for field in state.fields[1:]:
                first, other = state.fields[0].spec, field.spec
                assert first.binding and other.binding
                if (first.binding.gives or first.name) != (other.binding.gives or other.name):
                    message = (
                        f"{first.name} and {other.name} hold different things under one name. Rename one."
                    )
                    self.graph.report(WARNING, "name-clash", field.at, message)

    def bindings(self) -> None:
        """A field that is handed a state as React or OpenUI would have it, and so never changes it."""
        for state in self.scope.states.values():
            for field in () if state.uses else state.fields:
                other = next((cell for param, cell in field.cells.items() if param.name == "value"), None)
                if (
                    isinstance(other, State)
                    and other.binding is None
                    and not other.assigned
                    and other.uses > 1
                ):
                    message = (
                        f"A field binds its own name, {state.name}, so {other.name} never changes. "
                        f'Name the field "{other.name[1:]}", and leave out value.'
                    )
                    self.graph.report(ERROR, habits.OTHER_LANGUAGE, field.at, message)

    def elements(self) -> None:
        """The checks that span a component's arguments, and the actions that cannot be trusted."""
        for element in self.scope.reviewed:
            if element.spec.check and not element.cut and not element.lacking:
                found = element.spec.check(element.args)
                notes = [Note(severity, code, element.at, message) for severity, code, message in found]
                self.graph.note((element, "check"), notes)
        if self.graph.dry:
            self._forget_the_stand_ins_faults()
        tainted = self.graph.tainted()
        for element in self.scope.reviewed:
            if element in tainted and element.spec.acts and not element.lacking:
                message = (
                    f"This {element.spec.name} cannot be pressed, since it depends on a fault. "
                    "Fix the other problems."
                )
                self.graph.report(ERROR, "inert-action", element.at, message)

    def _forget_the_stand_ins_faults(self) -> None:
        """Of what depends on a source, keep the problems that the real values would have too."""
        graph = self.graph
        sourced = graph.downstream(self.scope.sources)
        for owner, notes in list(graph.notes.items()):
            subject = owner[0] if type(owner) is tuple else owner
            if getattr(subject, "list", subject) in sourced:
                sure = SHAPE_FAULTS | {"bad-choice"} if isinstance(owner, Element) else SHAPE_FAULTS
                sure = frozenset({"no-such-field"}) if owner == (subject, "check") else sure
                kept = [note for note in notes if note.code in sure and UNKNOWN not in note.message]
                graph.note(owner, [] if isinstance(owner, State) else kept)
