"""Keys and clicks as events for a card. What is here belongs to one viewer: focus, carets and questions."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from cuecard.nodes import ROOT, Branch, Effect, Event, Node, Operable, Patch, Reply, SetProps, Tree
from cuecard.nodes.focus import is_hidden, role_of
from cuecard.nodes.phase import phase_of
from cuecard.render.input.consent import Clock, Consent, Pointer, Question, is_own_label
from cuecard.render.input.editor import Editor
from cuecard.render.input.focus import Focus
from cuecard.render.input.keys import ALL_KEYS, typed
from cuecard.render.input.ring import Ring, is_over, neighbour

_STEPS = {"left": -1, "up": -1, "right": 1, "down": 1}
_SLIDER_STEPS = {"left": -1, "down": -1, "right": 1, "up": 1, "shift+left": -10, "shift+right": 10}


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
        self._passing: dict[tuple[str, str], Any] = {}  # What a control forgets when focus leaves it.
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
        at: int = self._passing.get((branch.id, "highlight"), len(options))
        if at < len(options):
            return at
        return options.index(value) if value in options else -1 if branch.props.get("answered") else 0

    def is_open(self, branch: Branch) -> bool:
        """Whether a `select` that is a menu shows its options: from when it gets focus until a pick.

        One that has an answer does not open just because the card begins with it.
        """
        if self._focus.is_untouched and branch.props.get("value") in branch.props.get("options", ()):
            return False
        return branch.id == self.focus and (branch.id, "picked") not in self._passing

    def digits(self, branch: Branch) -> str | None:
        """The number that is being typed into a `slider`."""
        return self._passing.get((branch.id, "digits")) or None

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
        self._passing.clear()

    def go_to(self, id: str) -> None:
        if id != self.focus:
            self._passing.clear()
        self._focus.put(id)
        self._typing_in = id if id in self.tree.by_id and self.tree.by_id[id].kind == "input" else None

    def browse(self, select: Branch, at: int) -> None:
        """A surface that has a focus of its own has put it on this option."""
        if at != self.highlight(select) and at >= 0:
            self._passing[select.id, "highlight"] = at

    # Input

    def key(self, name: str) -> list[Effect]:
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
        if (first := self.control) and first.kind == "select" and not self.is_open(first):
            self._passing[first.id, "picked"] = True
        branch = self._focus.keep()
        usable = branch is not None and not branch.props.get("disabled")
        self._typing_in = branch.id if branch and branch.kind == "input" else None
        if name not in ("enter", "space"):
            self.consent.steer()
        if name == ALL_KEYS and self._typing_in is None:
            self.lists_keys = True
        elif name in ("tab", "shift+tab"):
            self._move_on(name == "tab")
        elif name == "escape" and not (branch and usable and branch.props.get("escapable")):
            self.leave()
        elif branch and usable and _KEYS[role_of(branch)](self, branch, name):
            pass
        elif branch and usable and name == "n" and branch.props.get("notable"):
            self._tell(branch.id, "note")
        elif branch and (beside := neighbour(branch, name)):
            self.go_to(beside.id)
        elif self.tree.root.props.get("keys") and not is_over(self.tree.root):
            self._tell(ROOT, "key", name)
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
            self._edit(branch, change)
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
        self._passing.clear()
        if event.type == "press":
            self._press(branch, asks=had_focus)
        elif branch.kind == "select" and event.type == "change":
            self._pick(branch, event.value)
        elif branch.kind == "input" and event.type in ("send", "cancel", "discard"):
            self._finish(branch, event.type, branch.props.get("text", ""))
        elif event.type == "menu" and was_open:
            self._passing[branch.id, "picked"] = True
        elif event.type not in ("focus", "menu"):
            self._tell(*event)
        if event.type == "key" and str(event.value) not in _STEPS:
            self.consent.spend_click()  # It acted at the cursor, which may have moved on.

    def send(self, event: Event) -> list[Effect]:
        """Hand the card an event that moves no focus, such as `resize` or `scroll`."""
        self._tell(*event)
        return self._taken()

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
            self._tell(ROOT, "confirm" if yes else "cancel")
            unsent, self._unsent = self._unsent, None
            field = unsent and self.tree.by_id.get(unsent.id)
            if unsent and field and not yes and not field.props.get("text"):
                self._tell(*unsent)
            # Another viewer may have made the card ask something else in the meantime.
            self._effects = [effect for effect in self._effects if effect in question.effects]
        elif yes and (effects := self.card.preview(question.id)) == question.effects:
            self._tell(question.id, "press")
        elif yes and effects:
            consent.question = Question(effects, question.id)
        return self._taken()

    # The keys of each role. Each method says whether it had a use for the key.

    def _button_key(self, branch: Branch, name: str) -> bool:
        if name in ("enter", "space"):
            self._press(branch, asks=True)
        return name in ("enter", "space")

    def _fold_key(self, branch: Branch, name: str) -> bool:
        folds = name in ("enter", "space", "right" if branch.props.get("collapsed") else "left")
        if folds:
            self._tell(branch.id, "toggle")
        return folds

    def _checkbox_key(self, branch: Branch, name: str) -> bool:
        if name in ("enter", "space"):
            self._tell(branch.id, "change", not branch.props.get("checked"))
        return name in ("enter", "space")

    def _page_key(self, branch: Branch, name: str) -> bool:
        props = branch.props
        if name == "enter" and props.get("role") == "checklist":
            self._leave_field()
        elif name == "down" and (other := _other_of(branch)) and _is_on_last_row(branch):
            self.go_to(other.id)
        else:
            self._tell(branch.id, "key", name)
        return True

    def _input_key(self, branch: Branch, name: str) -> bool:
        props, editor = branch.props, self.editor(branch)
        if name == "escape" or (name == "enter" and props.get("submits")):
            self._finish(branch, "cancel" if name == "escape" else "send", editor.text)
        elif name == "enter" and not editor.multiline:
            self._leave_field()
        elif name == "up" and props.get("role") == "other":
            self._move_on(False)
            if (above := self.control) and above.props.get("options"):
                self._select_key(above, "end")
        else:
            return bool(self._edit(branch, lambda editor: editor.key(name)))
        return True

    def _select_key(self, branch: Branch, name: str) -> bool:
        props, at = branch.props, self.highlight(branch)
        options, other = props.get("options", []), _other_of(branch)
        target = _stepped(at, len(options), name)
        segmented = props.get("variant") == "segmented"
        if name in props.get("digits", ()):
            at, name = props["digits"].index(name), "enter"
        elif other and (name == other.props.get("digit") or (name == "down" and target == at)):
            self.go_to(other.id)
            return True
        elif (target is None and name not in ("enter", "space")) or (segmented and name in ("up", "down")):
            return False
        picked = at if target is None else target
        reopens = name == "space" and not self.is_open(branch)
        self._passing.clear()
        if target is not None and not segmented:
            self._passing[branch.id, "highlight"] = target
            if props.get("previewed"):
                self._tell(branch.id, "point", options[target])
        elif options and not reopens and picked >= 0:
            self._pick(branch, options[picked])
        if name == "enter" and self.focus == branch.id:
            kept = self._passing.copy()
            self._leave_field()
            if self.focus == branch.id:  # With nowhere else to go, a menu must not open again.
                self._passing = kept
        return True

    def _tabs_key(self, branch: Branch, name: str) -> bool:
        ids = [item["id"] for item in branch.props.get("items", [])]
        if name == "enter":
            self._move_on()
            return True
        return name not in ("up", "down") and self._choose(branch, ids, branch.props.get("active"), name)

    def _list_key(self, branch: Branch, name: str) -> bool:
        ids = [item.id for item in branch.children if not item.props.get("disabled") and not is_hidden(item)]
        selected = branch.props.get("selected")
        if name in ("enter", "space") and ids:
            self.consent.press()
            self._tell(branch.id, *(("activate", selected) if selected in ids else ("select", ids[0])))
            return True
        return name not in ("left", "right") and self._choose(branch, ids, selected, name)

    def _slider_key(self, branch: Branch, name: str) -> bool:
        props, digits = branch.props, self.digits(branch) or ""
        low: float = props.get("min", 0)
        high: float = props.get("max", 100)
        if name == "enter":
            self._leave_field()
        elif name == "backspace" or (typed(name) and (digits or name in "0123456789.,-")):
            digits = digits[:-1] if name == "backspace" else (digits + (typed(name) or ""))[:40]
            self._passing[branch.id, "digits"] = digits
            self._tell(branch.id, "change", digits)
        elif name in _SLIDER_STEPS or name in ("home", "end"):
            now: float = props.get("value", low)
            stepped = now + _SLIDER_STEPS.get(name, 0) * (props.get("step") or 1)
            # Twelve digits drop the error that adding tenths gathers.
            value = {"home": low, "end": high}.get(name, float(f"{stepped:.12g}"))
            self._passing.clear()
            self._tell(branch.id, "change", min(high, max(low, value)))
        else:
            return False
        return True

    # Shared steps

    def _choose(self, branch: Branch, ids: list[str], chosen: str | None, name: str) -> bool:
        target = _stepped(ids.index(chosen) if chosen in ids else -1, len(ids), name)
        if target is not None and ids[target] != chosen:
            self._tell(branch.id, "select", ids[target])
        return target is not None

    def _pick(self, branch: Branch, option: str) -> None:
        if branch.props.get("variant", "menu") == "menu":
            self._passing[branch.id, "picked"] = True
        self._tell(branch.id, "change", option)

    def _press(self, branch: Branch, asks: bool) -> None:
        """With `asks`, a message that is not on screen is put as a question."""
        consent, effects = self.consent, self.card.preview(branch.id)
        is_known = consent.is_shown(branch.id, effects) or (
            consent.labels_have_stood() and is_own_label(branch, effects, self.tree.root)
        )
        is_too_soon = consent.is_too_soon()
        consent.press()
        if not effects or (is_known and self._focus.placed and not is_too_soon):
            controls = self.ring.controls
            self._tell(branch.id, "press")
            if self.ring.controls is not controls:
                consent.spend_click()
        elif asks and not (is_known and self._focus.placed):
            consent.question = Question(effects, branch.id)
        else:
            consent.refused = True
            consent.spend_click()

    def _finish(self, field: Branch, type: str, text: str) -> None:
        self._editors.pop(field.id, None)
        self._typing_in = None
        self.consent.press()
        self._tell(field.id, type, text if type == "send" else None)
        if self.asking:
            self._unsent = Event(field.id, "change", text)

    def _edit(self, branch: Branch, change: Callable[[Editor], object]) -> object:
        editor = self.editor(branch)
        before = editor.text
        result = change(editor)
        if editor.text != before:
            self._tell(branch.id, "change", editor.text)
            if branch.props.get("numeric") and branch.id in self._editors:
                # The card may spell the number its own way, which must not rewrite a half-typed `1.`.
                self._editors[branch.id] = editor, self.tree.by_id[branch.id].props.get("text", "")
        return result

    def _leave_field(self) -> None:
        """Go on to the next question, which in a stepped form is on the next step."""
        start = self.control
        self._move_on()
        # What is typed next is meant for the next field, and in "Other" would replace the pick.
        while (control := self.control) and control is not start and _belongs_to_a_field(control):
            self._move_on()
        if control and control.kind == "button" and control.props.get("role") == "next":
            self.consent.press()
            self._tell(control.id, "press")

    def _move_on(self, forward: bool = True) -> None:
        self._passing.clear()
        self._focus.step(forward)
        self.consent.steer()
        self._typing_in = None

    def _tell(self, id: str, type: str, value: Any = None) -> None:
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


_KEYS: dict[str | None, Callable[[Controller, Branch, str], bool]] = {
    "button": Controller._button_key,
    "fold": Controller._fold_key,
    "checkbox": Controller._checkbox_key,
    "input": Controller._input_key,
    "select": Controller._select_key,
    "slider": Controller._slider_key,
    "tabs": Controller._tabs_key,
    "list": Controller._list_key,
    "page": Controller._page_key,
    "root": Controller._page_key,
}


def _stepped(at: int, count: int, name: str) -> int | None:
    if not count or (name not in _STEPS and name not in ("home", "end")):
        return None
    return {"home": 0, "end": count - 1}.get(name, min(count - 1, max(0, at + _STEPS.get(name, 0))))


def _other_of(choices: Branch) -> Branch | None:
    """The field for free text that follows these options."""
    siblings = choices.parent.children if choices.parent else []
    is_pair = len(siblings) > 1 and siblings[0] is choices and siblings[1].props.get("role") == "other"
    return siblings[1] if is_pair else None


def _is_on_last_row(page: Branch) -> bool:
    props, rows = page.props, page.props.get("rows") or [{}]
    is_last_page: bool = props.get("offset", 0) + len(rows) >= props.get("total", 0)
    return is_last_page and rows[-1].get("id") == props.get("cursor")


def _belongs_to_a_field(control: Branch | None) -> bool:
    """Whether it is a choice's "Other" or a note, or stands in an option's preview."""
    while control and control.props.get("role") not in ("other", "note", "preview"):
        control = control.parent
    return control is not None
