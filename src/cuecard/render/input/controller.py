"""Keys and clicks as events for a card. What is here belongs to one viewer: focus, carets and questions."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from cuecard.nodes import ROOT, Branch, Effect, Event, Node, Operable, Patch, Reply, SetProps, Tree
from cuecard.nodes.focus import role_of
from cuecard.nodes.phase import phase_of
from cuecard.render.input.consent import Clock, Consent, Pointer, Question, is_own_label
from cuecard.render.input.editor import Editor
from cuecard.render.input.focus import Focus
from cuecard.render.input.keys import ALL_KEYS, ARROWS, NOTE_KEYS, typed
from cuecard.render.input.ring import Ring, is_over, neighbour


class Controller:
    """One viewer's hold on a card's controls, on any surface. Input methods return the effects to perform.

    A viewer tells `consent` which messages it has drawn, and sets `spare_key` to get the keys that neither
    a control nor the card wants. Each of `watchers` is told of the patches that were applied, or given
    `None` for a new tree. `copy` makes the viewer's copy of the card's tree.
    """

    def __init__(
        self, card: Operable, clock: Clock = time.monotonic, copy: Callable[[Node], Tree] = Tree
    ) -> None:
        self.card = card
        self.tree = copy(card.tree())
        self.ring = Ring(self.tree)
        self.consent = Consent(clock)
        self.lists_keys = False
        self.spare_key: Callable[[str], object] = lambda name: None
        self.watchers: list[Callable[[Sequence[Patch] | None], object]] = []
        self._copy = copy
        self._focus = Focus(self.ring)
        self._editors: dict[str, tuple[Editor, str]] = {}  # With the node's text when they last agreed.
        self._previews: dict[str, list[Effect]] = {}
        self.passing: dict[tuple[str, str], Any] = {}  # What a control forgets when focus leaves it.
        self._typing_in: str | None = None
        self._unsent: Event | None = None  # What gives a field its text back if the question is refused.
        self._effects: list[Effect] = []

    # What viewers draw

    @property
    def focused(self) -> bool:
        return self._focus.active

    @property
    def asking(self) -> Question | None:
        return self.consent.question

    @property
    def control(self) -> Branch | None:
        return self._focus.current()

    @property
    def focus(self) -> str | None:
        return branch.id if (branch := self.control) else None

    def editor(self, branch: Branch) -> Editor:
        """The draft of an `input`. It yields only to text that the card has changed since."""
        text = branch.props.get("text", "")
        editor, agreed = self._editors.get(branch.id) or (Editor(text), text)
        if text != agreed:
            editor.adopt(text)
        editor.multiline = bool(branch.props.get("multiline"))
        self._editors[branch.id] = editor, text
        return editor

    def highlight(self, branch: Branch) -> int:
        """The option of a `select` that Enter or Space would pick, or -1 while "Other" is the answer."""
        options, value = branch.props.get("options", []), branch.props.get("value")
        at: int = self.passing.get((branch.id, "highlight"), len(options))
        if at < len(options):
            return at
        return options.index(value) if value in options else -1 if branch.props.get("answered") else 0

    def is_open(self, branch: Branch) -> bool:
        """Whether a `select` that is a menu shows its options: from when it gets focus until a pick.

        One that has an answer waits for an arrow, Space or a click, since its list pushes the results down.
        """
        if branch.id != self.focus or (branch.id, "picked") in self.passing:
            return False
        is_answered = branch.props.get("value") in branch.props.get("options", ())
        return not is_answered or (branch.id, "highlight") in self.passing

    def open_menu(self, branch: Branch) -> None:
        self.passing[branch.id, "highlight"] = max(0, self.highlight(branch))

    def note_keys(self, branch: Branch) -> tuple[str, ...]:
        """Those that open a note on a field. Letters belong to text, and to a script that takes keys."""
        if not branch.props.get("notable"):
            return ()
        return NOTE_KEYS if branch.kind == "input" or self.tree.root.props.get("keys") else ("n", *NOTE_KEYS)

    def digits(self, branch: Branch) -> str | None:
        """The number that is being typed into a `slider`."""
        return self.passing.get((branch.id, "digits")) or None

    def preview(self, id: str | None) -> list[Effect]:
        """What a press on the node would do, as it is shown until the card next changes."""
        branch = self.tree.by_id.get(id or "")
        if branch is None or role_of(branch) != "button" or branch.props.get("disabled"):
            return []
        if branch.id not in self._previews:
            self._previews[branch.id] = self.card.preview(branch.id)
        return self._previews[branch.id]

    # What hosts tell

    def apply(self, patches: Iterable[Patch]) -> None:
        """Take patches that this viewer did not cause."""
        patches = list(patches)
        if phase_of(self.tree.root.props).complete and any(map(self._rewords, patches)):
            self.consent.reword()
        self._apply(patches)

    def _rewords(self, patch: Patch) -> bool:
        branch = self.tree.by_id.get(patch[0])
        if branch is None or not branch.props.get("pressable"):
            return False
        return not isinstance(patch, SetProps) or not patch.props.keys().isdisjoint(("text", "label"))

    def _apply(self, patches: list[Patch]) -> None:
        if patches:
            self.tree.apply(patches)
            self.ring.follow(patches)
            self._changed(patches)

    def reload(self, card: Operable | None = None) -> None:
        """Take a new tree, or another version of the card. Focus and carets stay with their nodes' ids."""
        self.card = card or self.card
        self.consent.question = None
        self.consent.reword()
        self.tree = self._copy(self.card.tree())
        self.ring = self._focus.ring = Ring(self.tree)
        self._changed(None)

    def enter(self) -> None:
        self._focus.restart()
        self.consent.steer()
        self._typing_in = None

    def leave(self) -> None:
        self.answer(False)
        self._focus.active = self.lists_keys = False
        self.passing.clear()

    def go_to(self, id: str) -> None:
        if id != self.focus:
            self.passing.clear()
        self._focus.put(id)
        self._typing_in = id if id in self.tree.by_id and self.tree.by_id[id].kind == "input" else None

    def browse(self, select: Branch, at: int) -> None:
        """A surface that has a focus of its own has put it on this option."""
        if at != self.highlight(select) and at >= 0:
            self.passing[select.id, "highlight"] = at

    # Input

    def key(self, name: str) -> list[Effect]:
        from cuecard.render.input.controls import take_key  # The first frame needs none of it.

        if self.asking:
            if name in ("enter", "y", "escape", "n"):
                return self.answer(name in ("enter", "y"))
            self.spare_key(name)
            return []
        if self.lists_keys:
            self.lists_keys = False
            if name in (ALL_KEYS, "escape"):
                return []
        self._focus.active = True
        if self._has_lost_field() and (typed(name) or name in ("enter", "backspace")):
            return []
        branch = self._focus.keep()
        usable = branch is not None and not branch.props.get("disabled")
        self._typing_in = branch.id if branch and branch.kind == "input" else None
        if name not in ("enter", "space"):
            self.consent.steer()
        if name == ALL_KEYS and self._typing_in is None:
            self.lists_keys = True
        elif name in ("tab", "shift+tab"):
            self.move_on(name == "tab")
        elif name == "escape" and not (branch and usable and branch.props.get("escapable")):
            self.leave()
        elif branch and usable and take_key(self, branch, name):
            pass
        elif branch and usable and name in self.note_keys(branch):
            self.tell(branch.id, "note")
        elif branch and (beside := neighbour(branch, name)):
            self.go_to(beside.id)
        elif self.tree.root.props.get("keys") and not is_over(self.tree.root):
            self.tell(ROOT, "key", name)
        else:
            self.spare_key(name)
        return self._taken()

    def _has_lost_field(self) -> bool:
        """Whether the field that was being typed in has gone by itself. Its letters are no commands."""
        return self._typing_in is not None and self._typing_in not in self.tree.by_id

    def paste(self, text: str) -> list[Effect]:
        """Put text into the focused field. Anywhere else it does nothing."""
        branch = None if self._has_lost_field() else self._focus.keep()
        if branch is None or branch.kind != "input":
            return []
        return self.edit(branch, lambda editor: editor.insert(text))

    def edit(self, branch: Branch, change: Callable[[Editor], object]) -> list[Effect]:
        if not self.asking and not branch.props.get("disabled"):
            self.change(branch, change)
        return self._taken()

    def click(self, *events: Event, pointer: Pointer | None = None) -> list[Effect]:
        """Act on what a pointer chose: events for one node. Without `pointer`, its aim is certain."""
        branch = self.tree.by_id.get(events[0].id)
        if branch is None or self.asking or branch.props.get("disabled") or is_over(self.tree.root):
            return []
        label = branch.props.get("text") if events[0].type == "press" else None
        if pointer and not self.consent.click((branch.id, label, events[-1].value), pointer):
            return []
        self.lists_keys = False
        for event in events:
            if branch.id in self.tree.by_id and not self.asking:
                self._click(branch, event)
        return self._taken()

    def _click(self, branch: Branch, event: Event) -> None:
        had_focus, was_open = self.focus == branch.id, self.is_open(branch)
        self._focus.active = True
        self.go_to(branch.id)
        self.passing.clear()
        if event.type == "press":
            self.press(branch, asks=had_focus)
        elif branch.kind == "select" and event.type == "change":
            self.pick(branch, event.value)
        elif branch.kind == "input" and event.type in ("send", "cancel", "discard"):
            self.finish(branch, event.type, branch.props.get("text", ""))
        elif event.type == "menu" and was_open:
            self.passing[branch.id, "picked"] = True
        elif event.type == "menu":
            self.open_menu(branch)
        elif event.type != "focus":
            self.tell(*event)
        if event.type == "key" and str(event.value) not in ARROWS:
            self.consent.spend_click()  # It acted at the cursor, which may have moved on.

    def send(self, event: Event) -> list[Effect]:
        """Hand the card an event that moves no focus, such as `resize` or `scroll`."""
        self.tell(*event)
        return self._taken()

    def hover(self, id: str, option: object) -> None:
        """The mouse has moved onto an option, whose preview then shows. The cursor stays where it is."""
        branch = self.tree.by_id.get(id)
        if branch and branch.props.get("previewed") and isinstance(option, str) and not self.asking:
            self.tell(id, "point", option)

    def answer(self, yes: bool) -> list[Effect]:
        consent, question = self.consent, self.asking
        if question is None:
            return []
        is_too_soon = yes and consent.is_too_soon()
        consent.press()
        if is_too_soon:
            consent.refused = True
            return []
        consent.question = None
        if question.id is None:
            self.tell(ROOT, "confirm" if yes else "cancel")
            unsent, self._unsent = self._unsent, None
            field = unsent and self.tree.by_id.get(unsent.id)
            if unsent and field and not yes and not field.props.get("text"):
                self.tell(*unsent)
            # Another viewer may have made the card ask something else in the meantime.
            self._effects = [effect for effect in self._effects if effect in question.effects]
        elif yes and (effects := self.card.preview(question.id)) == question.effects:
            self.tell(question.id, "press")
        elif yes and effects:
            consent.question = Question(effects, question.id)
        return self._taken()

    # The steps that keys and clicks are made of

    def pick(self, branch: Branch, option: str) -> None:
        if branch.props.get("variant", "menu") == "menu":
            self.passing[branch.id, "picked"] = True
        self.tell(branch.id, "change", option)

    def press(self, branch: Branch, asks: bool) -> None:
        """With `asks`, a message that is not on screen is put as a question."""
        consent, effects = self.consent, self.card.preview(branch.id)
        is_known = consent.is_shown(branch.id, effects) or (
            consent.labels_have_stood() and is_own_label(branch, effects, self.tree.root)
        )
        is_too_soon = consent.is_too_soon()
        consent.press()
        if not effects or (is_known and self._focus.placed and not is_too_soon):
            controls = self.ring.controls
            self.tell(branch.id, "press")
            if self.ring.controls is not controls:
                consent.spend_click()
        elif asks and not (is_known and self._focus.placed):
            consent.question = Question(effects, branch.id)
        else:
            consent.refused = True
            consent.spend_click()

    def finish(self, field: Branch, type: str, text: str) -> None:
        self._editors.pop(field.id, None)
        self._typing_in = None
        self.consent.press()
        self.tell(field.id, type, text if type == "send" else None)
        if self.asking:
            self._unsent = Event(field.id, "change", text)

    def change(self, branch: Branch, change: Callable[[Editor], object]) -> object:
        editor = self.editor(branch)
        before = editor.text
        result = change(editor)
        if editor.text != before:
            self.tell(branch.id, "change", editor.text)
            if branch.props.get("numeric") and branch.id in self._editors:
                # The card may spell the number its own way, which must not rewrite a half-typed `1.`.
                self._editors[branch.id] = editor, self.tree.by_id[branch.id].props.get("text", "")
        return result

    def leave_field(self) -> None:
        """Go on to the next question, which in a stepped form is on the next step."""
        start = self.control
        self.move_on()
        # What is typed next is meant for the next field, and in "Other" would replace the pick.
        while (control := self.control) and control is not start and _belongs_to_a_field(control):
            self.move_on()
        if control and control.kind == "button" and control.props.get("role") == "next":
            self.consent.press()
            self.tell(control.id, "press")

    def move_on(self, forward: bool = True) -> None:
        self.passing.clear()
        self._focus.step(forward)
        self.consent.steer()
        self._typing_in = None

    def tell(self, id: str, type: str, value: Any = None) -> None:
        update = self.card.handle(Event(id, type, value))
        self._previews.clear()
        self._apply(list(update.patches))
        self._effects += update.effects
        if update.focus is not None and self.focused:
            self.go_to(update.focus)
        if update.confirm:
            self.consent.question, self._unsent = Question(update.confirm), None
        if update.focus is not None or update.confirm or update.effects:
            self.consent.spend_click()

    def _taken(self) -> list[Effect]:
        effects, self._effects = self._effects, []
        if any(isinstance(effect, Reply) for effect in effects):
            self.leave()  # What is typed next is meant for the agent.
        return effects

    def _changed(self, patches: Sequence[Patch] | None) -> None:
        self._previews.clear()
        # A field that a version has yet to reach keeps its caret.
        if self._editors and phase_of(self.tree.root.props).complete:
            self._editors = {id: kept for id, kept in self._editors.items() if id in self.tree.by_id}
        if is_over(self.tree.root):
            self.consent.question = None
        for watcher in self.watchers:
            watcher(patches)


def _belongs_to_a_field(control: Branch | None) -> bool:
    """Whether it is a choice's "Other" or a note, or stands in an option's preview."""
    while control and control.props.get("role") not in ("other", "note", "preview"):
        control = control.parent
    return control is not None
