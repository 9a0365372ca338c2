"""A card whose tree comes from a program that describes it again after every event."""

from __future__ import annotations

import re
from typing import Any, Protocol, Self

from cuecard.card.base import BaseCard
from cuecard.card.mounted import Mounted
from cuecard.card.phase import Phase
from cuecard.card.sent import Status
from cuecard.card.view import Reader
from cuecard.catalog.actions import message
from cuecard.language.limits import PROGRAM_CHARS
from cuecard.language.problems import ERROR, Problem
from cuecard.language.terms import Element, Growing
from cuecard.language.values import equal, to_data
from cuecard.nodes import ROOT, Event, Node, Patch, Props, Reply, Update, node

_FAILURES_ALLOWED = 5
_CORRECTIONS = 4
_FENCE = re.compile(r"\A(\s*)```\w*(.*?)```\s*\Z", re.DOTALL)
_UNPRESSED = "ui.post was called without a press, so nothing was sent. Call it for a button's action."


class Scene(Protocol):
    """What a program shows after a step. After a `fault`, that is what it showed before."""

    @property
    def blocks(self) -> list[Any]: ...
    @property
    def fields(self) -> dict[str, Element]: ...
    @property
    def posts(self) -> list[str]: ...
    @property
    def fault(self) -> Problem | None: ...


class Program(Protocol):
    """Runs a card's code. In a step, `fields` are values to put in `state` first."""

    @property
    def state(self) -> Props: ...
    @property
    def css(self) -> str: ...
    @property
    def keys(self) -> bool: ...
    @property
    def interval(self) -> float | None: ...
    @property
    def problems(self) -> list[Problem]: ...
    def report(self, code: str, message: str) -> None: ...
    def start(self, source: str, saved: Props | None = None) -> Scene: ...
    def step(self, event: Props | None, fields: Props) -> Scene: ...
    def operate(self, node: Node, event: Event, fields: Props) -> Scene | None: ...
    def control_props(self, node: Node, id: str) -> Props | None: ...
    def save(self) -> Props: ...
    def release(self) -> None: ...


class ScriptedCard(BaseCard):
    """A card written as a script. Its code is shown while it arrives, and runs when the card is closed."""

    def __init__(self, program: Program, *, title: str = "", reader: Reader | None = None) -> None:
        super().__init__(title, reader)
        self._program = program
        self._fields: dict[str, Element] = {}
        self._unheard: dict[str, None] = {}
        """The fields whose values are not yet in `state`."""
        self._edited: str | None = None
        self._notes: list[str] = []
        self.revise()
        self.flush()

    @property
    def mounted(self) -> bool:
        return self._ran

    def revise(self, edit: bool = False) -> None:
        """Start a new version, to be fed and closed. It replaces the whole program, and keeps `state`."""
        self._ran = False
        self._code, self._length = Growing(), 0
        self._saved: Props | None = None
        self._fault: Problem | None = None
        self._shown_state: Props = {}
        self._told = self._failures = 0
        self._asking: tuple[str, Reply] | None = None
        self._confirmed = ""
        self._resting: list[str] = []
        """The buttons that have sent since `state` last changed, and so would send the same again."""
        self.sent.clear()
        self.enter(Phase.PREVIEW)
        self.set_root(css=None, keys=None)
        self.show([node("code", key="!code", text=self._code, lang="typescript")])

    def feed(self, chunk: str) -> list[Patch]:
        if self.phase.complete:
            raise ValueError("The card is closed. Call revise() to give it a new version.")
        # One character too many is kept, so that the program is refused and not cut short.
        if chunk := chunk[: PROGRAM_CHARS + 1 - self._length]:
            self._length += len(chunk)
            self._code.add(chunk)
        return self.flush()

    def close(self) -> list[Patch]:
        if self.phase.complete:
            return []
        source = str(self._code)
        scene = self._program.start(_FENCE.sub(r"\1\2", source), self._saved)
        self._ran = scene.fault is None
        if scene.fault:
            self._fault = scene.fault
            self.enter(Phase.DISABLED, "The program did not run.")
            self.show(_failure(scene.fault, source))
        else:
            self.enter(Phase.LIVE)
            self._present(scene, resumed=True)
        patches = self.flush()
        self._told = len(self._program.problems)
        return patches

    @property
    def has_content(self) -> bool:
        return self._ran

    @property
    def problems(self) -> list[Problem]:
        drawing = [Problem(ERROR, code, None, 0, 0, message) for _, code, message in self.drawing_faults()]
        return [*filter(None, [self._fault]), *self._program.problems, *drawing]

    def take_notes(self) -> list[str]:
        found = self._program.problems
        notes, self._notes = [*map(str, found[self._told :]), *self._notes], []
        self._told = len(found)
        return notes

    @property
    def state(self) -> dict[str, Any]:
        return self._program.state | self._entered()

    @property
    def interval(self) -> float | None:
        return self._program.interval if self.phase.acts else None

    def release(self) -> None:
        self._program.release()

    def enter(self, phase: Phase, note: str | None = None) -> None:
        super().enter(phase, note)
        if not phase.takes_input:
            self.set_root(keys=None)
            self.release()

    # Events

    def handle(self, event: Event) -> Update:
        if not self.phase.acts:
            return super().handle(event)
        if event.id == ROOT and event.type in ("confirm", "cancel"):
            return self._answer(event.type == "confirm")
        mounted = self.reconciler.by_id.get(event.id)
        if event.id == ROOT and event.type == "key" and self._program.keys and type(event.value) is str:
            return self._outcome(
                self._program.step({"type": "key", "key": event.value}, self._entered()), event
            )
        if (
            mounted
            and mounted.source
            and not mounted.props.get("disabled")
            and self._control(mounted) is not None
        ):
            scene = self._program.operate(mounted.source, event, self._entered())
            if scene:
                return self._outcome(scene, event, mounted.kind)
        return super().handle(event)

    def tick(self) -> Update:
        if self.interval:
            self._present(self._count(self._program.step({"type": "tick", "key": ""}, self._entered())))
        return self.update()

    def update(self) -> Update:
        """A field's edit is an event too. Its failure is not counted, since text is often half typed."""
        name, self._edited = self._edited, None
        if name is not None and self.phase.acts:
            self._asking, entered = None, self._entered()
            self._present(
                self._program.step({"type": "change", "key": name, "value": entered[name]}, entered)
            )
        return super().update()

    def _outcome(self, scene: Scene, event: Event, kind: str = "root") -> Update:
        self._asking = None
        editing = event.type == "change" and kind != "checkbox"
        if editing and kind == "input":
            self.show([scene.blocks], [""])
            return self.update()
        self._present(scene if editing else self._count(scene), pressed=not editing)
        if editing or not scene.posts or not self.phase.acts:
            return self.update()
        reply = message("\n\n".join(scene.posts))
        if self.sent.stands(event.id) and self.sent.is_last(event.id, [reply]):
            self._rest(event.id)
            return self.update()
        self._asking = (event.id if event.type == "press" else "", reply)
        return self.update()._replace(confirm=(reply,))

    def _answer(self, confirmed: bool) -> Update:
        asking, self._asking = self._asking, None
        if asking and confirmed:
            self._confirmed, reply = asking
            self.perform(reply)
            if self._confirmed:
                self.sent.add(self._confirmed, [reply])
                self._mark(sorted({*self._resting, self._confirmed}))
        return self.update()

    def _count(self, scene: Scene) -> Scene:
        self._failures = self._failures + 1 if scene.fault else 0
        return scene

    def _present(self, scene: Scene, pressed: bool = False, resumed: bool = False) -> None:
        if scene.posts and not pressed:
            self._program.report("post-without-press", _UNPRESSED)
        if not scene.fault:
            if not resumed:
                self._unheard.clear()
            self._bind(scene.fields)
            # One field's new value may take away the option that the next has chosen.
            for _ in range(_CORRECTIONS):
                if not self._unheard or (scene := self._program.step(None, self._entered())).fault:
                    break
                self._unheard.clear()
                self._bind(scene.fields)
        program, self._fault = self._program, scene.fault
        if self._resting and not resumed and program.state != self._shown_state:
            self._mark([])
        self._shown_state = program.state
        self.show([scene.blocks], [""])
        note = f"Failed: {_told(scene.fault)}" if scene.fault else None
        root = {"note": note, "css": program.css or None, "keys": program.keys or None}
        if any(self.reconciler.root.props.get(name) != value for name, value in root.items()):
            self.set_root(**root)
        if scene.fault and self._failures >= _FAILURES_ALLOWED:
            why = f"disabled after five failed events in a row. The last: {_told(scene.fault)}"
            self.enter(Phase.DISABLED, f"This card was {why}")
            self._notes.append(f"The card was {why}")

    # Fields

    def held(self, name: str) -> Any:
        field = self._fields.get(name)
        if name in self.values or field is None or field.spec.binding is None:
            return self.values.get(name)
        try:
            return field.spec.binding.start(field.args)
        except ValueError as wanted:
            self._program.report("wrong-type", f"The field {name} {wanted}.")
            return None

    def bound(self, name: str) -> Any:
        field = self._fields.get(name)
        read = field.spec.binding.read if field and field.spec.binding else None
        return read(self.held(name), field.args) if field and read else self.held(name)

    def hold(self, name: str, value: Any) -> None:
        super().hold(name, value)
        self._unheard[name] = None
        self._edited = name

    def set(self, name: str, value: Any) -> Update:
        """Raises `KeyError` for an unknown name, and `ValueError` for a value that its field cannot take."""
        if name not in self._fields and name not in self._program.state:
            raise KeyError(f"The card has no field or state named {name!r}.")
        return super().set(name, self._accepted(name, value, verify=True))

    def _accepted(self, name: str, value: Any, verify: bool = False) -> Any:
        field = self._fields.get(name)
        if field is None or (binding := field.spec.binding) is None:
            return value
        try:
            if verify and binding.verify:
                binding.verify(value, field.args)
            return binding.accept(value, field.args)
        except ValueError as wanted:
            raise ValueError(f"{name} {wanted}.") from None

    def _entered(self) -> Props:
        return {name: to_data(self.bound(name)) for name in self._unheard}

    def _bind(self, fields: dict[str, Element]) -> None:
        """Have each field show what `state` holds. What `state` lacks, or cannot keep, becomes unheard."""
        before, self._fields, state = self._fields, fields, self._program.state
        for name in fields.keys() - self._unheard.keys():
            assigned = name in state and not equal(state[name], to_data(self.bound(name)))
            if name not in state:
                self.values.pop(name, None)
                self.views.wake(name)
            elif name in self.values and _limits(fields[name]) != _limits(before.get(name)):
                self._recheck(name)
            if assigned:
                try:
                    super().hold(name, self._accepted(name, state[name]))
                except ValueError as wanted:
                    self._program.report("wrong-type", f"The field state.{wanted}")
            if name not in state or not equal(state[name], to_data(self.bound(name))):
                self._unheard[name] = None

    def _recheck(self, name: str) -> None:
        """A value that a field no longer offers cannot be seen, so it must not stay in `state`."""
        try:
            kept = self._accepted(name, self.values[name])
        except ValueError:
            del self.values[name]
            self.views.wake(name)
        else:
            if kept != self.values[name]:
                super().hold(name, kept)

    # Buttons

    def button_props(self, button: Mounted) -> Props:
        props = self._control(button)
        if props is None:
            return super().button_props(button)
        return props | self.sent.props(button.id) if button.id in self._resting else props

    def track(self, id: str, status: Status) -> list[Patch]:
        # A post goes out on the root's `confirm`, so that is the id by which its host knows it.
        return super().track(self._confirmed if id == ROOT else id, status)

    def _control(self, mounted: Mounted) -> Props | None:
        return self._program.control_props(mounted.source, mounted.id) if mounted.source else None

    def _rest(self, id: str) -> None:
        if id not in self._resting:
            self._mark([*self._resting, id])

    def _mark(self, resting: list[str]) -> None:
        for id in {*self._resting, *resting} & self.reconciler.by_id.keys():
            self.reconciler.by_id[id].changed()
        self._resting = resting

    # Saving

    def save(self) -> dict[str, Any]:
        return super().save() | {
            "kind": "script",
            "source": str(self._code),
            "program": self._program.save(),
            "unheard": list(self._unheard),
            "resting": self._resting,
            "confirmed": self._confirmed,
            "disabled": self.reconciler.root.props.get("note")
            if self._failures >= _FAILURES_ALLOWED
            else None,
        }

    @classmethod
    def restore(cls, saved: dict[str, Any], program: Program, *, reader: Reader | None = None) -> Self:
        """The card that `save` described. Its program runs again, and is given back its `state`."""
        card = cls(program, reader=reader)
        card.recall(saved)
        card._saved, card._unheard = saved["program"], dict.fromkeys(saved["unheard"])
        card._resting, card._confirmed = saved["resting"], saved["confirmed"]
        card.feed(saved["source"])
        card.close()
        if saved["disabled"]:
            card._failures = _FAILURES_ALLOWED
            card.enter(Phase.DISABLED, saved["disabled"])
            card.flush()
        return card


def _limits(field: Element | None) -> list[Any]:
    """The arguments that say what a field takes, such as its options or its range."""
    needs = field.spec.binding.needs if field and field.spec.binding else ()
    return [field.args.get(name) for name in needs if field and name != "value"]


def _told(fault: Problem) -> str:
    return f"{fault.message} (line {fault.line})" if fault.line else fault.message


def _failure(fault: Problem, source: str) -> list[Node]:
    """Why a program did not run, and the lines round the place."""
    blocks = [node("notice", tone="error", text=_told(fault))]
    first = max(1, fault.line - 2)
    if lines := source.split("\n")[first - 1 : fault.line + 1 if fault.line else 0]:
        marks = [{"line": fault.line, "tone": "error"}]
        text = "\n".join(line[:300] for line in lines)
        blocks.append(node("code", text=text, lang="typescript", numbers=True, start=first, marks=marks))
    return blocks
