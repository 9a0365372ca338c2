"""A card written in the language."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, Self

from cuecard.card.base import BaseCard
from cuecard.card.dry_run import StandIns
from cuecard.card.marks import as_answered
from cuecard.card.messages import Messages
from cuecard.card.mounted import Mounted
from cuecard.card.shared_fields import correction, limiting
from cuecard.card.sourcing import Sourcing
from cuecard.card.view import Reader
from cuecard.card.view_binding import MESSAGES
from cuecard.catalog import BUILT_IN, Catalog
from cuecard.catalog.actions import addresses_in
from cuecard.catalog.fields import entered
from cuecard.language import limits
from cuecard.language.press import Press
from cuecard.language.problems import ERROR, WARNING, Note, Problem
from cuecard.language.program import Program
from cuecard.language.terms import Element, blocks_below
from cuecard.language.unknown import UNKNOWN
from cuecard.language.values import FAULT, PENDING, to_data
from cuecard.nodes import Effect, Patch, Reply, Update, node
from cuecard.nodes.phase import Phase
from cuecard.nodes.text import clean

_MOST_PRIVATE_ERRORS = 3
# A preview may draw this much for each character of its text. Anything larger waits for the end.
_PREVIEW_NODES, _PREVIEW_CHARS = 2, 160
_PREVIEW_HEAD_START = 2000


class ProgrammedCard(BaseCard):
    """A card written in the language. Feed it a program in chunks of any size, close it, and operate it."""

    def __init__(
        self, catalog: Catalog | None = None, *, title: str = "", reader: Reader | None = None
    ) -> None:
        super().__init__(title, reader)
        self._catalog = catalog or BUILT_IN
        self._appended: list[str] = []
        self._parked: list[str] = []
        self._start([])
        self.flush()

    def _start(self, earlier: list[str]) -> None:
        self._program = Program(self._catalog, self.values, earlier)
        self._sourcing = Sourcing(self._program, self.reader)
        self._messages = Messages(self._program.scope)
        self._reviewed = False
        self._waiting: set[object] = set()
        self._earlier = earlier
        self._operated = False
        self._dry: ProgrammedCard | None = None
        self._private: list[str] = []
        self._feed: Callable[[str], None] = self._program.feed
        self._touched = self._program.scope.touched
        self._tainted: set[object] | None = None
        self._shared: list[str] = []
        """The names whose values must be checked against the fields on the card."""
        self._restart = True
        self._rereads = True
        self._new_version = True
        self._touched.add("")  # So that the first chunk draws it.

    def feed(self, chunk: str) -> list[Patch]:
        """Parse, check and evaluate up to the end of this chunk."""
        self._feed(chunk)
        reconciler = self.reconciler
        if self._touched:
            return self.flush()
        if reconciler.dirty:
            return self.flush() if reconciler.credit < 0 else reconciler.flush()
        patches, reconciler.patches = reconciler.patches, []
        return patches if len(patches) <= limits.MANY_READERS else reconciler.charged(patches)

    def close(self) -> list[Patch]:
        """The program has ended: read its sources, report what is missing, and go live."""
        if self.phase.complete:
            return []
        program = self._program
        self._feed = _closed
        self._sourcing.open(program.end_text(), afresh=self._rereads)
        self._take_in_sources()
        self._restart = True
        self.enter(Phase.LIVE)
        self._shared = [name for name, state in program.scope.states.items() if state.is_shared]
        self._correct()
        self.reconciler.check_weight(complete=True)
        return self.flush()

    def revise(self, edit: bool = False) -> None:
        """Start a new version, to be fed and closed. An `edit` replaces only the statements in it."""
        earlier = self._program.statements() if edit else []
        known = self._sourcing.loaded
        if not edit:
            self._appended, self._parked = [], []
        self.sent.clear()
        self.phase = self.phase.to(Phase.PREVIEW)
        self._start(earlier)
        self._sourcing.carry_over(known)

    def flush(self) -> list[Patch]:
        program, views = self._program, self.views
        if self.phase.acts and self._sourcing.is_in_use:
            self._take_in_sources()
        faults_changed = self.phase.complete and program.graph.tainted() is not self._tainted
        if faults_changed and self._reviewed and (private := self._private_errors()) != self._private:
            self._private, self._restart = private, True
        if self._restart or program.scope.refused:
            self._show()
        if self._touched:
            for name in self._touched:
                views.wake(name)
            self._touched.clear()
        if self._reviewed and self._messages.follow():
            views.wake(MESSAGES)
        if faults_changed:
            self._tainted = program.graph.tainted()
            views.wake_buttons()
        self.reconciler.check_weight()
        return super().flush()

    def _show(self) -> None:
        self._restart = False
        if self._new_version:
            self._new_version = False
            self.enter(self.phase)
            self.views.wake_all()
        notices = self._sourcing.notices()
        refused = self._program.refused
        if refused:
            notices = [node("notice", tone="error", head="This card is too long to draw.")]
        self.set_root(following=(self.phase.acts and self._sourcing.followed) or None)
        foot = [node("text", spans=[{"t": text, "s": "warning"}]) for text in self._private]
        self.show([notices, None if refused else self._program.top, foot], ["!", "", "?"])

    def allowance(self) -> tuple[int, int]:
        nodes, chars = super().allowance()
        if self.phase.complete:
            return nodes, chars
        length = self._program.length + _PREVIEW_HEAD_START
        return min(nodes, length * _PREVIEW_NODES), min(chars, length * _PREVIEW_CHARS)

    @property
    def has_content(self) -> bool:
        dry = self._dry_run()
        if self._sourcing.cells and not any(problem.code == "no-root" for problem in dry.problems):
            return True
        return any(mounted.kind not in ("root", "col") for mounted in dry.reconciler.root.walk())

    @property
    def problems(self) -> list[Problem]:
        return self._program.problems([] if not self.phase.complete else [*self._drawing_notes()])

    @property
    def model_problems(self) -> list[Problem]:
        return [problem for problem in self._dry_run().problems if UNKNOWN not in problem.message]

    def _dry_run(self) -> ProgrammedCard:
        """This version with nothing entered and nothing read but shapes: itself, if it is that."""
        program = self._program
        if (
            program.graph.dry
            or program.refused
            or not (self._sourcing.cells or self._operated or self.values or any(self._memory.values()))
        ):
            return self
        if self._dry is None or not self.phase.complete:
            loaded = self._sourcing.loaded
            dry = self._dry = ProgrammedCard(
                self._catalog, reader=self.reader and StandIns(self.reader, loaded)
            )
            dry._start(self._earlier)
            dry._program.graph.dry = True
            dry._parked = list(dry._program.scope.names)
            dry.feed(program.own_text())
            if self.phase.complete:
                dry.close()
            else:
                self._dry = None
            return dry
        return self._dry

    def _private_errors(self) -> list[str]:
        """What the person alone is told: the errors that depend on a source's values, or on theirs."""
        errors = self._program.standing_errors()
        if errors:
            told = {problem._replace(message="") for problem in self.model_problems}
            errors = [error for error in errors if error._replace(message="") not in told]
        # The rest of a message is advice for whoever writes the card.
        facts = (
            clean(f"{error.statement}: {error.message.partition('. ')[0].rstrip('.')}.") for error in errors
        )
        return list(dict.fromkeys(facts))[:_MOST_PRIVATE_ERRORS]

    def _drawing_notes(self) -> Iterator[Note]:
        graph = self._program.graph
        unsure = graph.downstream(self._sourcing.cells) if graph.dry else ()
        for element, code, message in self.drawing_faults():
            if getattr(element, "origin", None) not in unsure:
                yield Note(ERROR, code, _offset_of(element), message)
        for button in self.views.buttons if self.reader else ():
            steps = button.action.steps if button.action and not button.props.get("disabled") else ()
            if not all(url is UNKNOWN or self.address(url) for url in addresses_in(steps, graph)):
                message = "This leads to no file in the working folder. Check its path."
                yield Note(WARNING, "bad-address", _offset_of(button.element()), message)

    # Sources

    @property
    def shapes(self) -> list[str]:
        return self._sourcing.shapes

    @property
    def loading(self) -> bool:
        return self.phase.acts and bool(self._sourcing.pending)

    @property
    def interval(self) -> float | None:
        return self._sourcing.interval if self.phase.acts else None

    def tick(self) -> Update:
        if self.interval:
            self._sourcing.poll()
        return self.update()

    def compare_again(self) -> None:
        self._sourcing.compare_again()

    def _take_in_sources(self) -> None:
        """Run the queries that are due. Once nothing is pending, the program can be reviewed as a whole."""
        sourcing, program = self._sourcing, self._program
        sourcing.run_queries()
        if not self._reviewed and not sourcing.pending:
            self._appended, self._parked = program.review(self._parked, self._appended)
            self._reviewed, self._restart, self._dry, self._tainted = True, True, None, None
            self.views.wake(MESSAGES)
            sourcing.run_queries()
        if sourcing.changes:
            sourcing.changes, self._restart = 0, True
        pending: list[Any] = sourcing.pending
        if not self._reviewed:
            # Whether these are faults is not yet known.
            pending += (cell for cell in program.scope.names.values() if cell.statement is None)
            pending += (state for state in program.scope.states.values() if state.value is PENDING)
        if (pending or self._waiting) and (waiting := program.graph.downstream(pending)) != self._waiting:
            self._waiting = waiting
            self.views.wake_buttons()

    # State

    @property
    def state(self) -> dict[str, Any]:
        """The value of each `$name`, by name."""
        states = self._program.scope.states
        return {
            name: to_data(as_answered(state.current()))
            for name, state in states.items()
            if state.value is not FAULT
        }

    def held(self, name: str) -> Any:
        state = self._program.scope.states.get(name)
        return state.holds if state and state.value is not PENDING else self.values.get(name)

    def bound(self, name: str) -> Any:
        state = self._program.scope.states.get(name)
        value = state.current() if state else self.values.get(name)
        return None if value is PENDING or value is FAULT else value

    def hold(self, name: str, value: Any) -> None:
        super().hold(name, value)
        self._operated = True
        graph = self._program.graph
        if self.phase.complete:
            graph.renew_budget()
        self._program.scope.state(name).changed()
        graph.propagate()

    def set(self, name: str, value: Any) -> Update:
        """Raises `KeyError` for an unknown name, and `ValueError` for a value that its field cannot take."""
        state = self._program.scope.states.get(name.removeprefix("$"))
        if state is None or not state.defined:
            raise KeyError(f"The card has no field or state named {name!r}.")
        try:
            value = entered(state.binding, value, state.arguments()) if state.binding else value
            return super().set(state.name[1:], self.fitted(state.name[1:], value))
        except ValueError as wanted:
            raise ValueError(f"{name} {wanted}.") from None

    def fields(self) -> list[Element]:
        blocks = blocks_below(self._program.top)
        return [
            block for block in blocks if block.spec.binding and "name" in block.args and not block.lacking
        ]

    def marked(self) -> list[str]:
        states = self._program.scope.states
        return [name for name, state in states.items() if state.binding and state.binding.follows]

    def limits_on(self, name: str) -> list[Element]:
        return limiting(self.fields(), name) if name in self._shared else []

    def update(self) -> Update:
        self._correct()
        return super().update()

    def _correct(self) -> None:
        for _ in self._shared:
            if not (found := correction(self.fields(), {name: self.held(name) for name in self._shared})):
                break
            self.hold(*found)

    # Buttons

    def reads(self, button: Mounted | None, name: str) -> bool:
        state = self._program.scope.states.get(name)
        return bool(button and state and self._depends_on(button, self._program.graph.downstream([state])))

    def is_answer(self, name: str) -> bool:
        return self._reviewed and self._messages.read(name)

    def is_inert(self, button: Mounted) -> bool:
        if not self.phase.complete:
            return False
        return self._depends_on(button, self._waiting) or self._depends_on(
            button, self._program.graph.tainted()
        )

    def _depends_on(self, button: Mounted, affected: Any) -> bool:
        if not affected:
            return False
        element = button.element()
        if element is not None and element.origin in affected:
            return True
        states = self._program.scope.states
        speaks = button.action is not None and any(type(step) is not tuple for step in button.action.steps)
        return speaks and any(states.get(name) in affected for name in self.form_fields(button) or ())

    def act(self, button: Mounted, keep: bool) -> list[Effect]:
        element, action, graph = button.element(), button.action, self._program.graph
        if action is None:
            return []
        if not self.phase.complete:
            if (
                element is None
                or not getattr(element.origin, "closed", True)
                or self._depends_on(button, graph.tainted())
            ):
                return []
        else:
            graph.renew_budget()
        press = Press(self._program.scope, element and element.origin)
        press.is_behind = lambda: self._depends_on(button, graph.downstream(self._sourcing.outdated()))
        press.perform(action, lambda step: self.effect_of(button, step))
        if not keep:
            press.undo()
        for name in press.assigned:
            self.answers.forget(name)
        return press.effects

    def finish_effects(self, button: Mounted, effects: list[Effect]) -> list[Effect]:
        """A reply says which of the card's files have changed since they were read, whatever it is made from.

        A bare "I approve" is about the plan above it.
        """
        drawn = (mounted.source for mounted in self.reconciler.root.walk())
        pictures = [{"path": one.props["source"]} for one in drawn if one and one.kind == "picture"]
        sources = [(cell.function, cell.args) for cell in self._sourcing.cells] + [
            ("picture", one) for one in pictures
        ]
        changed = [path for source in sources if self.reader for path in self.reader.changed(*source)]
        if not changed:
            return effects
        caution = clean(f"Changed since this card was made: {', '.join(dict.fromkeys(changed))}")
        return [
            Reply(f"{one.text}\n{caution}", ". ".join(filter(None, [caution, one.caution])))
            if isinstance(one, Reply)
            else one
            for one in effects
        ]

    # Saving

    def save(self) -> dict[str, Any]:
        program = self._program
        return super().save() | {
            "kind": "genui",
            "statements": program.statements(),
            "appended": self._appended,
            "parked": self._parked,
        }

    @classmethod
    def restore(
        cls, saved: dict[str, Any], catalog: Catalog | None = None, *, reader: Reader | None = None
    ) -> Self:
        """The card that `save` described, live. Its sources come from the reader's snapshots."""
        card = cls(catalog, reader=reader)
        card.recall(saved)
        card._appended, card._parked = saved["appended"], saved["parked"]
        card._start(saved["statements"])
        card._rereads = False
        card.close()
        # The first format of the store did not say which comments had been sent.
        for id, messages in saved["sent"].items() if "marks" not in saved else ():
            if button := card.reconciler.by_id.get(id):
                card.note_sent(button, messages)
                card.flush()
        return card


def _closed(chunk: str) -> None:
    raise ValueError("The card is closed. Call revise() to give it a new version.")


def _offset_of(element: object) -> int:
    return getattr(getattr(element, "origin", None), "at", 0)
