"""A card whose tree comes from a program that describes it again after every event."""

from __future__ import annotations

import re
from functools import partial
from typing import Any, NamedTuple, Protocol, Self

from cuecard.card.base import BaseCard
from cuecard.card.buttons import Status
from cuecard.card.mounted import Mounted
from cuecard.card.script_fields import ScriptFields
from cuecard.card.shared_fields import limiting
from cuecard.card.view import Reader
from cuecard.catalog.actions import message
from cuecard.catalog.script_controls import Wire, heard
from cuecard.language.limits import PROGRAM_CHARS
from cuecard.language.problems import ERROR, Problem
from cuecard.language.terms import Element, Growing
from cuecard.language.values import to_data
from cuecard.nodes import ROOT, Event, Node, Patch, Props, Reply, Update, node
from cuecard.nodes.phase import Phase

_FAILURES_ALLOWED = 5
_CORRECTIONS = 4
_FENCE = re.compile(r"\A(\s*)```\w*(.*?)```\s*\Z", re.DOTALL)
_SENDS = re.compile(r"\b(post|Button)\b")
_UNPRESSED = "ui.post was called without a press, so nothing was sent. Call it for a button's action."
_DISABLED = "disabled after five failed events in a row."
_AROSE = "A problem arose while the user operated the card. They can see it."
_FAILS_ON_STATE = "It runs on a fresh state, but fails on the one that the earlier version left."
_SET = Event("", "change")


class _Post(NamedTuple):
    """A message that waits for the person's yes, with the button that made it, or the `input`."""

    reply: Reply
    posted: Reply
    """The script's own part of it, without notes."""
    button: str = ""
    input: str | None = None


class Description(Protocol):
    """What a program shows after a step. After a `fault`, that is what it showed before."""

    @property
    def blocks(self) -> list[Any]: ...
    @property
    def fields(self) -> list[Element]: ...
    @property
    def posts(self) -> list[str]: ...
    @property
    def fault(self) -> Problem | None: ...


class Script(Protocol):
    """Whatever runs a card's code. In a step, `fields` are values to put in `state` first."""

    @property
    def state(self) -> Props: ...
    @property
    def css(self) -> str: ...
    @property
    def keys(self) -> bool: ...
    @property
    def interval(self) -> float | None: ...
    @property
    def warning(self) -> str | None: ...
    @property
    def problems(self) -> list[Problem]: ...
    def report(self, code: str, message: str) -> None: ...
    def start(self, source: str, saved: Props | None = None) -> Description: ...
    def step(self, event: Props | None, fields: Props) -> Description: ...
    def save(self) -> Props: ...
    def fresh(self) -> Script | None: ...
    def release(self) -> None: ...


class ScriptedCard(BaseCard):
    """A card written as a script. Its code is shown while it arrives, and runs when the card is closed."""

    def __init__(self, script: Script, *, title: str = "", reader: Reader | None = None) -> None:
        super().__init__(title, reader)
        self._script = script
        self._fields = ScriptFields(self.values, self._put, self._drop, partial(script.report, "wrong-type"))
        self._event = _SET
        self._edited: str | None = None
        """The viewer's event that is being handled, and the field that it has changed."""
        self._emitted: list[Props] = []
        self._notes: list[str] = []
        self._operated = False
        """Whether anything of the person's has reached the script, which its problems could then quote."""
        self.revise()
        self.flush()

    def revise(self, edit: bool = False) -> None:
        """Start a new version, to be fed and closed. It replaces the whole program, and keeps `state`."""
        self._ran = self._sends = False
        self._code, self._length = Growing(), 0
        self._saved: Props | None = None
        self._fault: Problem | None = None
        self._shown_state: Props = {}
        self._dry_problems: list[Problem] | None = None
        self._told = self._failures = 0
        self._hinted = False
        self._asking: _Post | None = None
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
        described = self._script.start(_FENCE.sub(r"\1\2", source), self._saved)
        self._ran, self._sends = described.fault is None, bool(_SENDS.search(source))
        if described.fault:
            self._fault = described.fault
            self.enter(Phase.DISABLED, "The program did not run.")
            self.show(_failure(described.fault, source))
        else:
            self.enter(Phase.LIVE)
            self._present(described, {}, resumed=True)
        return self.flush()

    @property
    def has_content(self) -> bool:
        return self._ran

    @property
    def problems(self) -> list[Problem]:
        drawing = [Problem(ERROR, code, None, 0, 0, message) for _, code, message in self.drawing_faults()]
        return [*filter(None, [self._fault]), *self._script.problems, *drawing]

    @property
    def model_problems(self) -> list[Problem]:
        """Once the person has had a hand in `state`, these are the problems of a run without it."""
        if not self._operated or not self.phase.complete:
            return self.problems
        if self._dry_problems is None and (script := self._script.fresh()):
            dry = ScriptedCard(script, reader=self.reader)
            dry.feed(str(self._code))
            dry.close()
            self._dry_problems = dry.problems
            dry.release()
            if dry.has_content and not self._ran:
                self._dry_problems.append(Problem(ERROR, "script", None, 0, 0, _FAILS_ON_STATE))
        return self._dry_problems or []

    def take_notes(self) -> list[str]:
        notes, self._notes = self._notes, []
        return notes

    def _note_problems(self) -> Problem | None:
        """Tell the model of new problems: in full, unless they may quote the person. Gives one that may."""
        found, self._told = self._script.problems[self._told :], len(self._script.problems)
        if not self._operated:
            self._notes += map(str, found)
        elif found and not self._hinted:
            self._hinted = True
            self._notes.append(_AROSE)
        return found[-1] if found and self._operated else None

    @property
    def state(self) -> dict[str, Any]:
        return self._script.state | self._fields.unheard()

    @property
    def interval(self) -> float | None:
        return self._script.interval if self.phase.acts else None

    def release(self) -> None:
        self._script.release()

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
        if event.id == ROOT and event.type == "key" and self._script.keys and type(event.value) is str:
            return self._operate({"type": "key", "key": event.value})
        mounted = self.reconciler.by_id.get(event.id)
        if (
            mounted
            and event.type == "press"
            and not mounted.props.get("disabled")
            and (wire := _wire(mounted))
        ):
            return self._operate(wire.heard(self._fields.control_values()), button=event.id)
        self._event = event
        return super().handle(event)

    def tick(self) -> Update:
        if self.interval:
            self._step({"type": "tick", "key": ""}, counts=True)
        return self.update()

    def update(self) -> Update:
        """A field's edit is an event too. Its failure is not counted, since text is often half typed."""
        event, name, self._event, self._edited = self._event, self._edited, _SET, None
        if name is not None and self.phase.acts:
            self._asking, value = None, to_data(self.bound(name))
            told: Props | None = {"type": "change", "key": name, "value": value}
            if control := self._fields.control(name):
                told = heard(control, event, value, self._fields.control_values())
            if told and told["type"] != "change":
                return self._operate(told, input=name if told["type"] == "send" else None)
            if told:
                self._step(told)
        emitted, self._emitted = self._emitted, []
        if emitted and self.phase.acts:
            # The last is what the press was for. Those before it, such as a menu's closing, send nothing.
            for earlier in emitted[:-1]:
                self._step(earlier)
            return self._operate(emitted[-1])
        return super().update()

    def emit(self, event: Props) -> None:
        self._emitted.append(event | {"values": self._fields.control_values()} if "act" in event else event)

    def _operate(self, event: Props, button: str = "", input: str | None = None) -> Update:
        """An event during which the script may post. An `input` keeps its text until that is settled."""
        self._asking, text = None, self.values.get(input or "")
        described = self._step(event, counts=True, may_post=True)
        if described.posts and self.phase.acts:
            posted = message("\n\n".join(described.posts))
            reply = self.buttons.completed(None, posted)
            if self.sent.stands(button) and self.sent.is_last(button, [reply]):
                self._mark([*self._resting, button])
            elif not self.buttons.refuses(None):
                self._asking = _Post(reply, posted, button, input)
        if input is not None and (described.posts or described.fault):
            self._put(input, text)
            self._fields.edited(input)
        elif input is not None:
            self._drop(input)
        update = self.update()
        return update._replace(confirm=(self._asking.reply,)) if self._asking else update

    def _answer(self, confirmed: bool) -> Update:
        post, self._asking = self._asking, None
        if post and confirmed:
            self._confirmed = post.button
            self.perform(post.reply)
            self.buttons.carried(post.button, post.reply.text)
            self.rounds.sent(post.button, post.reply.text, self.marked())
            # That is no edit for the script to hear of now, which would let the button send again.
            self._edited = None
            if post.button:
                self.sent.add(post.button, [post.posted])
                self._mark([*self._resting, post.button])
            if post.input is not None:
                self._drop(post.input)
        return self.update()

    def _step(self, event: Props, counts: bool = False, may_post: bool = False) -> Description:
        entered = self._fields.unheard()
        self._operated = self._operated or event["type"] != "tick"
        described = self._script.step(event, entered)
        if counts:
            self._failures = self._failures + 1 if described.fault else 0
        by_choice = event["type"] in ("change", "select") or "checked" in event
        self._present(described, entered, may_post, by_choice=by_choice)
        return described

    def _present(
        self,
        described: Description,
        entered: Props,
        may_post: bool = False,
        resumed: bool = False,
        by_choice: bool = False,
    ) -> None:
        if described.posts and not may_post:
            self._script.report("post-without-press", _UNPRESSED)
        # One field's new value may take away the option that the next has chosen.
        for left in range(_CORRECTIONS, -1, -1):
            if described.fault:
                break
            self._fields.heard(entered)
            self._fields.follow(described.fields, self._script.state, by_choice)
            if not left or not (entered := self._fields.unheard()):
                break
            described = self._script.step(None, entered)
        script, self._fault = self._script, described.fault
        if self._resting and not resumed and script.state != self._shown_state:
            self._mark([])
        self._shown_state = script.state
        self.show([described.blocks], [""])
        if resumed:
            self._told = len(script.problems)
        private = self._note_problems()
        note = f"Failed: {_told(described.fault)}" if described.fault else private and private.message
        root = {"note": note or script.warning, "css": script.css or None, "keys": script.keys or None}
        if any(self.reconciler.root.props.get(name) != value for name, value in root.items()):
            self.set_root(**root)
        if described.fault and self._failures >= _FAILURES_ALLOWED:
            last = f" The last: {_told(described.fault)}"
            self.enter(Phase.DISABLED, f"This card was {_DISABLED}{last}")
            self._notes.append(f"The card was {_DISABLED}{'' if self._operated else last}")

    # Fields

    def held(self, name: str) -> Any:
        return self._fields.held(name)

    def bound(self, name: str) -> Any:
        return self._fields.bound(name)

    def hold(self, name: str, value: Any) -> None:
        super().hold(name, value)
        self._fields.edited(name)
        self._edited, self._operated = name, True

    def set(self, name: str, value: Any) -> Update:
        """Raises `KeyError` for an unknown name, and `ValueError` for a value that its field cannot take."""
        if name not in self._fields.by_name and name not in self._script.state:
            raise KeyError(f"The card has no field or state named {name!r}.")
        try:
            value = self._fields.accepted(name, value, by_person=True)
        except ValueError as wanted:
            raise ValueError(f"{name} {wanted}.") from None
        return super().set(name, value)

    def fields(self) -> list[Element]:
        return list(self._fields.by_name.values())

    def limits_on(self, name: str) -> list[Element]:
        return limiting(self._fields.limits_on(name), name)

    def reads(self, button: Mounted | None, name: str) -> bool:
        """What a script makes its messages from cannot be known."""
        return True

    def is_answer(self, name: str) -> bool:
        """Any field may be one, unless the script has no way to send."""
        return self._sends

    def annotate(self, name: str, text: str | None) -> None:
        super().annotate(name, text)
        if name in self.answers.due():
            self._mark([])

    def _put(self, name: str, value: Any) -> None:
        super().hold(name, value)

    def _drop(self, name: str) -> None:
        self.values.pop(name, None)
        # A control that is given back what it was just told keeps its draft.
        if self._fields.control(name) is None:
            self.answers.forget(name)
        self.views.wake(name)

    # Buttons

    def button_props(self, button: Mounted) -> Props:
        if _wire(button) is None:
            return super().button_props(button)
        return {"pressable": True} | (self.sent.props(button.id) if button.id in self._resting else {})

    def track(self, id: str, status: Status) -> list[Patch]:
        # A post goes out on the root's `confirm`, so that is the id by which its host knows it.
        return super().track(self._confirmed if id == ROOT else id, status)

    def _mark(self, resting: list[str]) -> None:
        for id in {*self._resting, *resting} & self.reconciler.by_id.keys():
            self.reconciler.by_id[id].changed()
        self._resting = list(dict.fromkeys(resting))

    # Saving

    def save(self) -> dict[str, Any]:
        return (
            super().save()
            | self._fields.save()
            | {
                "kind": "script",
                "source": str(self._code),
                "program": self._script.save(),
                "resting": self._resting,
                "confirmed": self._confirmed,
                "operated": self._operated,
                "disabled": self.reconciler.root.props.get("note")
                if self._failures >= _FAILURES_ALLOWED
                else None,
            }
        )

    @classmethod
    def restore(cls, saved: dict[str, Any], script: Script, *, reader: Reader | None = None) -> Self:
        """The card that `save` described. Its program runs again, and is given back its `state`."""
        card = cls(script, reader=reader)
        card.recall(saved)
        card._saved = saved["program"]
        card._fields.recall(saved)
        card._operated = saved.get("operated", True)
        card._resting, card._confirmed = saved["resting"], saved["confirmed"]
        card.feed(saved["source"])
        card.close()
        if saved["disabled"]:
            card._failures = _FAILURES_ALLOWED
            card.enter(Phase.DISABLED, saved["disabled"])
            card.flush()
        return card


def _wire(mounted: Mounted) -> Wire | None:
    action = mounted.source.props.get("action") if mounted.source else None
    return action if isinstance(action, Wire) else None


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
