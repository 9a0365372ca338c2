"""What every card does, whatever writes its tree: it takes events, and keeps fields, views and buttons."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from cuecard.card.answers import Answers
from cuecard.card.buttons import Buttons, Sent, Status
from cuecard.card.marks import Rounds
from cuecard.card.mounted import Mounted
from cuecard.card.reconciler import Reconciler
from cuecard.card.shared_fields import fitted
from cuecard.card.view import Reader, View, Wanted
from cuecard.card.view_binding import READER, ViewBinding
from cuecard.catalog.actions import message
from cuecard.catalog.marks import Marks
from cuecard.language import limits
from cuecard.language.problems import Problem
from cuecard.language.terms import Element, fields_in
from cuecard.nodes import ROOT, Copy, Effect, Event, GitAction, Node, Open, Patch, Props, Reply, Update
from cuecard.nodes.focus import takes_focus
from cuecard.nodes.phase import Phase
from cuecard.nodes.text import clean, plain, safe_href


class BaseCard:
    """A card without its text: the fields' values, the views, the buttons, and the tree that they make.

    It does no I/O. Each way in returns patches for the tree, and effects for the host to perform.
    """

    def __init__(self, title: str = "", reader: Reader | None = None) -> None:
        self.reader = reader
        self.phase = Phase.PREVIEW
        self.values: dict[str, Any] = {}
        """What the person has set, by field or state name."""
        self.answers = Answers()
        self.sent = Sent()
        self.buttons = Buttons(self, self.sent)
        self.rounds = Rounds(self)
        self._memory: dict[str, dict[str, Any]] = {}
        self._effects: list[Effect] = []
        self._focus: str | tuple[str, str] | None = None
        """Where focus is to go: a node's id, or a field's name and the key of a part of it."""
        self._last_note: str | None = None
        self.views = ViewBinding(self)
        root = {"phase": self.phase.value} | ({"head": title} if title else {})
        self.reconciler = Reconciler(self.views, root, self.allowance)

    # What each kind of card supplies

    def feed(self, chunk: str) -> list[Patch]:
        raise NotImplementedError

    def close(self) -> list[Patch]:
        raise NotImplementedError

    def revise(self, edit: bool = False) -> None:
        """Start a new version, to be fed and closed. It keeps all that the person has done."""
        raise NotImplementedError

    @property
    def has_content(self) -> bool:
        """Whether the card, once closed, has anything to show but its faults."""
        raise NotImplementedError

    @property
    def problems(self) -> list[Problem]:
        """All that is wrong. These may tell of a file's values or the person's, so no model gets them."""
        raise NotImplementedError

    @property
    def model_problems(self) -> list[Problem]:
        """Those that follow from the card's own text and its sources' shapes."""
        return self.problems

    @property
    def state(self) -> dict[str, Any]:
        raise NotImplementedError

    @property
    def shapes(self) -> list[str]:
        """What the model may know of each source."""
        return []

    def take_notes(self) -> list[str]:
        """What the model has yet to hear of since the card went live, each thing once."""
        return []

    @property
    def interval(self) -> float | None:
        """After how many seconds a host should call `tick`, while the card is visible."""
        return None

    @property
    def loading(self) -> bool:
        """Whether a source or a query is still being worked on. If so, shapes and problems may change."""
        return False

    def wait(self, seconds: float) -> None:
        """Until a `tick` may have news of what is loading. It changes nothing, so any thread may call it."""
        if self.reader:
            self.reader.wait(seconds)

    def tick(self) -> Update:
        return Update([], [])

    def release(self) -> None:
        """Free whatever the card holds outside itself."""

    def held(self, name: str) -> Any:
        return self.values.get(name)

    def bound(self, name: str) -> Any:
        return self.held(name)

    def hold(self, name: str, value: Any) -> None:
        self.values[name] = value
        self.answers.forget(name)
        self.buttons.doubt()
        self.views.wake(name)

    def set(self, name: str, value: Any) -> Update:
        """Give a field or state a value, as the person would."""
        self.hold(name, value)
        return self.update()

    def fields(self) -> list[Element]:
        """The fields that are on the card, in view or behind a tab, a fold or a step."""
        raise NotImplementedError

    def limits_on(self, name: str) -> list[Element]:
        """The fields of a name whose range or options another field of that name must keep to."""
        raise NotImplementedError

    def reads(self, button: Mounted | None, name: str) -> bool:
        """Whether a button's message may depend on a field. With no button, the message is a script's."""
        raise NotImplementedError

    def is_answer(self, name: str) -> bool:
        """Whether some message tells of a field, and so could take a note on it along."""
        raise NotImplementedError

    def allowance(self) -> tuple[int, int]:
        """How many nodes and characters the card may draw now."""
        return limits.NODES, limits.TEXT_CHARS

    def is_inert(self, button: Mounted) -> bool:
        return False

    def act(self, button: Mounted, keep: bool) -> list[Effect]:
        """Run a button's action. Without `keep`, only its effects are wanted, and nothing may change."""
        return [self.effect_of(button, step) for step in button.action.steps] if button.action else []

    def finish_effects(self, button: Mounted, effects: list[Effect]) -> list[Effect]:
        """The effects as they go out. Called only when a person is about to see or send them."""
        return effects

    def compare_again(self) -> None:
        """Read each `gitDiff` afresh, as a press has changed the files."""

    # For views

    def memory_of(self, view: str) -> dict[str, Any]:
        return self._memory.setdefault(view, {})

    def move_focus(self, id: str) -> None:
        """Have the viewer that sent the event focus the first control at or below this node."""
        self._focus = id

    def perform(self, effect: Effect) -> None:
        self._effects.append(effect)

    def emit(self, event: Props) -> None:
        """Only a script listens."""

    def focus_field(self, name: str, key: str = "") -> None:
        self._focus = (name, key)

    def annotate(self, name: str, text: str | None) -> None:
        self.answers.note(name, text)
        self.buttons.doubt()
        self.views.wake(name)

    def fitted(self, name: str, value: Any) -> Any:
        return fitted(self.limits_on(name), value)

    # For the kinds of card, and their buttons

    def tell(self, words: str) -> None:
        """At the card's foot, until the next event."""
        self._last_note = words or None
        self.set_root(note=self._last_note)

    def show(self, items: Sequence[Any], keys: list[str] | None = None) -> None:
        """Make these nodes, elements and lists of them the card's body."""
        self.buttons.doubt()
        self.reconciler.show(items, keys)

    def set_root(self, **props: Any) -> None:
        merged = self.reconciler.root.props | props
        self.reconciler.set_props(
            self.reconciler.root, {name: value for name, value in merged.items() if value is not None}
        )

    def enter(self, phase: Phase, note: str | None = None) -> None:
        self.phase = self.phase.to(phase)
        self.set_root(phase=phase.value, note=note)
        self.views.wake(READER)
        self.views.wake_buttons()

    def flush(self) -> list[Patch]:
        patches = self.reconciler.flush()
        if not self.sent.messages:
            return patches
        # Apart from the drawing, since working out a message may set state for a moment.
        self.buttons.compare()
        return patches + self.reconciler.flush()

    def update(self) -> Update:
        """The outcome of all that has happened since the last one."""
        effects, self._effects = self._allowed(self._effects, tell=True) if self._effects else [], []
        patches = self.flush()
        if self._focus is None:
            return Update(patches, effects)
        focus, self._focus = self._focus, None
        if isinstance(focus, str):
            target = self.reconciler.by_id.get(focus)
        else:
            name, key = focus
            while not (target := self._field(name)) and self._reveal(lambda b: b.args.get("name") == name):
                patches += self.flush()
            if target and key:
                target = next((part for part in target.walk() if part.id.endswith(f"/{key}")), None)
        controls = (mounted.id for mounted in target.walk() if takes_focus(mounted)) if target else iter(())
        return Update(patches, effects, next(controls, None))

    def _field(self, name: str) -> Mounted | None:
        """Where a field is drawn. Of several with one name, the one that shows an error comes first."""
        found = [
            one for one in self.reconciler.root.walk() if one.source and one.source.props.get("name") == name
        ]
        return max(found, key=lambda one: "error" in one.props, default=None)

    def button_props(self, button: Mounted) -> Props:
        return self.buttons.props(button)

    def note_sent(self, button: Mounted, messages: list[str]) -> None:
        self.buttons.note_sent(button, messages)

    def drawing_faults(self) -> Iterator[tuple[Element | None, str, str]]:
        """What only drawing can find, as (element, code, message)."""
        yield from self.views.faults.values()
        for text, element in self.reconciler.limits_passed.items():
            yield element, "limit", text

    def effect_of(self, button: Mounted, step: Any) -> Effect:
        """The effect of a step that is one already, or of text, which a form adds its fields to."""
        if isinstance(step, Effect):
            return step
        names = self.form_fields(button)
        return message(str(step), None if names is None else {name: self.bound(name) for name in names})

    def address(self, url: str) -> str | None:
        """A web address, or the place of a file that passes the path rule."""
        return url if safe_href(url) else self.reader.locate(url) if self.reader else None

    def form_fields(self, button: Mounted) -> list[str] | None:
        """The names of the fields of the form that a button is in."""
        form = button.form()
        return None if form is None else [field.args["name"] for field in fields_in(form.props["fields"])]

    # For hosts and viewers

    def tree(self, static: bool = False) -> Node:
        """The visible tree. A `static` one is for a drawing that nobody can operate, and hides less."""
        if static:
            return self.reconciler.redrawn(ViewBinding(self, static=True))
        return self.reconciler.root.snapshot()

    def handle(self, event: Event) -> Update:
        mounted = self.reconciler.by_id.get(event.id)
        if (
            mounted is not self.reconciler.root
            and self.reconciler.root.props.get("note", "") == self._last_note
        ):
            self.set_root(note=None)
        if event.id == ROOT and event.type == "resize":
            if type(event.value) is int:
                self.views.resize(event.value)
        elif mounted is not None and self.phase.takes_input and not mounted.props.get("disabled"):
            if mounted.action is None:
                self._route(mounted, event)
            elif event.type == "press":
                self.buttons.press(mounted)
        return self.update()

    def preview(self, id: str) -> list[Effect]:
        button = self.reconciler.by_id.get(id)
        if button is None or button.action is None or button.props.get("disabled") or not self.phase.acts:
            return []
        return self._allowed(self.buttons.preview(button))

    def rows(self, id: str, start: int, count: int) -> Props | None:
        mounted = self.reconciler.by_id.get(id)
        found = mounted and _view_of(mounted)
        if not found:
            return None
        _, view, source, key = found
        return view.rows(source, key, start, count)

    def press(self, label: str) -> Update:
        """Press the first button with this label, taking what it sends as confirmed.

        One that is on another tab, or after a form's steps, is turned to first.
        """
        patches: list[Patch] = []
        while (button := self._button(label)) is None:
            if not self._reveal(lambda block: block.spec.acts and block.args.get("label") == label):
                raise KeyError(f"The card has no button labelled {label!r}.")
            patches += self.flush()
        update = self.handle(Event(button.id, "press"))
        if not update.confirm:
            return update._replace(patches=patches + update.patches)
        confirmed = self.handle(Event(ROOT, "confirm"))
        return Update(patches + update.patches + confirmed.patches, update.effects + confirmed.effects)

    def _reveal(self, wanted: Wanted) -> bool:
        """Have the first view that hides a wanted block show it. Returns whether one did."""
        for mounted in self.reconciler.root.walk():
            if mounted.view and mounted.source and mounted.view.reveal(mounted.source, wanted):
                mounted.changed()
                return True
        return False

    def _button(self, label: str) -> Mounted | None:
        for mounted in self.reconciler.root.walk():
            props = mounted.props
            if mounted.kind == "button" or mounted.action is not None or props.get("pressable"):
                text = props.get("text", props.get("label", ""))
                if (plain(text) if isinstance(text, list) else str(text)) == label:
                    return mounted
        return None

    def track(self, id: str, status: Status) -> list[Patch]:
        """Show how far a button's message has got. One that is `unconfirmed` can be sent again."""
        self.buttons.track(id, status)
        return self.flush()

    def retitle(self, title: str) -> list[Patch]:
        self.set_root(head=title or None)
        return self.flush()

    def supersede(self, note: str | None = None) -> list[Patch]:
        self.enter(Phase.SUPERSEDED, note or "Replaced by a newer version.")
        return self.flush()

    def save(self) -> dict[str, Any]:
        """The card as plain data, which later changes to the card leave alone."""
        from copy import deepcopy

        return (
            {
                "title": self.reconciler.root.props.get("head", ""),
                "views": {key: deepcopy(memory) for key, memory in self._memory.items() if memory},
                "sent": dict(self.sent.messages),
            }
            | self.answers.save()
            | self.rounds.save()
        )

    def recall(self, saved: dict[str, Any]) -> None:
        """Take back what `save` gave, before anything is drawn."""
        from copy import deepcopy

        self.rounds.recall(saved)
        self._memory.update(deepcopy(saved["views"]))
        self.answers.recall(saved)
        self.sent.messages.update(saved["sent"])
        self.set_root(head=saved["title"] or None)

    def _route(self, mounted: Mounted, event: Event) -> None:
        if found := _view_of(mounted):
            owner, view, source, key = found
            view.handle(source, key, event)
            owner.changed()

    def marked(self) -> list[str]:
        """The fields that hold ticks, verdicts or comments."""
        return [name for name in self.values if isinstance(self.values[name], Marks)]

    def _allowed(self, effects: list[Effect], tell: bool = False) -> list[Effect]:
        """With `tell`, the card says why a file stays closed, until the next event."""
        allowed: list[Effect] = []
        for effect in effects if self.phase.acts else ():
            if isinstance(effect, Reply):
                if effect.text.strip():
                    allowed.append(effect)
            elif isinstance(effect, Copy):
                # What is pasted into a shell must hold no control that the person could not see.
                allowed += [Copy(clean(effect.text))] if effect.text else []
            elif isinstance(effect, GitAction):
                allowed.append(effect)
            elif address := self.address(effect.url):
                allowed.append(Open(address))
            elif tell:
                self.tell(f"{effect.url[:80]} is no file that this card may open.")
        return allowed


def _view_of(mounted: Mounted) -> tuple[Mounted, View, Node, str] | None:
    """The view that drew a node: where it is mounted, its source, and its key for the node."""
    for owner in mounted.ancestors():
        if owner.view is not None and owner.source is not None:
            key = "" if owner is mounted else mounted.slots.keys[mounted.index]
            return owner, owner.view, owner.source, key
        if isinstance(owner.item, Element):
            break
    return None
