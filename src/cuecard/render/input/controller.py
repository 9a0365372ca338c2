"""Keys and clicks as events for a card. What is here belongs to one viewer: focus, carets and questions."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from cuecard.nodes import ROOT, Branch, Effect, Event, Operable, Patch, Tree
from cuecard.nodes.focus import is_hidden, role_of
from cuecard.render.input.editor import Editor
from cuecard.render.input.focus import Focus
from cuecard.render.input.keys import typed
from cuecard.render.input.messages import legible
from cuecard.render.input.ring import Ring, is_over, neighbour

_STEPS = {"left": -1, "up": -1, "right": 1, "down": 1}
_SLIDER_STEPS = {"left": -1, "down": -1, "right": 1, "up": 1, "shift+left": -10, "shift+right": 10}


class Asking(NamedTuple):
    """Effects that wait for a yes: those of pressing the node `id`, or without one, those the card holds."""

    effects: Sequence[Effect]
    id: str | None = None


class Controller:
    """Operates one card. Input methods apply the card's patches, and return the effects to perform.

    A viewer sets `fits` to say whether it shows these effects whole while their button has focus, and
    `spare_key` to get the keys that neither a control nor the card wants. Each of `watchers` is told of
    the patches that were applied, or given `None` for a new tree.
    """

    def __init__(self, card: Operable) -> None:
        self.card = card
        self.tree = Tree(card.tree())
        self.ring = Ring(self.tree)
        self.asking: Asking | None = None
        self.fits: Callable[[Sequence[Effect]], bool] = lambda effects: True
        self.spare_key: Callable[[str], object] = lambda name: None
        self.watchers: list[Callable[[Sequence[Patch] | None], object]] = []
        self._focus = Focus(self.ring)
        self._editors: dict[str, tuple[Editor, str]] = {}  # With the node's text when they last agreed.
        self._previews: dict[str, list[Effect]] = {}
        self._passing: dict[tuple[str, str], Any] = {}  # What a control forgets when focus leaves it.
        self._effects: list[Effect] = []

    # What viewers draw

    @property
    def focused(self) -> bool:
        return self._focus.active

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
        """The option of a `select` that Space would pick."""
        options, value = branch.props.get("options", []), branch.props.get("value")
        at: int = self._passing.get((branch.id, "highlight"), len(options))
        return at if at < len(options) else options.index(value) if value in options else 0

    def is_open(self, branch: Branch) -> bool:
        """Whether a `select` that is a menu shows its options: from when it gets focus until a pick."""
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
        if patches := list(patches):
            self.tree.apply(patches)
            self.ring.follow(patches)
            self._changed(patches)

    def reload(self) -> None:
        self.tree = Tree(self.card.tree())
        self.ring = self._focus.ring = Ring(self.tree)
        self._changed(None)

    def enter(self) -> None:
        self._focus.restart()

    def leave(self) -> None:
        self.answer(False)
        self._focus.active = False
        self._passing.clear()

    def go_to(self, id: str) -> None:
        if id != self.focus:
            self._passing.clear()
        self._focus.put(id)

    # Input

    def key(self, name: str) -> list[Effect]:
        if self.asking:
            if name in ("enter", "y", "escape", "n"):
                return self.answer(name in ("enter", "y"))
            self.spare_key(name)
            return []
        self._focus.active = True
        branch = self._focus.keep()
        usable = branch is not None and not branch.props.get("disabled")
        if name in ("tab", "shift+tab"):
            self._move_on(name == "tab")
        elif name == "escape" and not (branch and usable and branch.props.get("escapable")):
            self.leave()
        elif branch and usable and _KEYS[role_of(branch)](self, branch, name):
            pass
        elif branch and (beside := neighbour(branch, name)):
            self.go_to(beside.id)
        elif self.tree.root.props.get("keys") and not is_over(self.tree.root):
            self._tell(ROOT, "key", name)
        else:
            self.spare_key(name)
        return self._taken()

    def paste(self, text: str) -> list[Effect]:
        """Put text into the focused field. Anywhere else it does nothing."""
        branch = self._focus.keep()
        if branch is None or branch.kind != "input":
            return []
        return self.edit(branch, lambda editor: editor.insert(text))

    def edit(self, branch: Branch, change: Callable[[Editor], object]) -> list[Effect]:
        if not self.asking and not branch.props.get("disabled"):
            self._edit(branch, change)
        return self._taken()

    def click(self, event: Event, seen: Sequence[Effect] | None = None) -> list[Effect]:
        """Act on what a pointer chose. `seen` are the effects that were on screen for it without focus."""
        branch = self.tree.by_id.get(event.id)
        if branch is None or self.asking or branch.props.get("disabled") or is_over(self.tree.root):
            return []
        had_focus, was_open = self.focus == branch.id, self.is_open(branch)
        self._focus.active = True
        self.go_to(branch.id)
        self._passing.clear()
        if event.type == "press":
            effects = self.card.preview(branch.id)
            if not effects or effects == seen or _is_label(branch, effects):
                self._tell(branch.id, "press")
            elif had_focus:
                self._press(branch)
        elif branch.kind == "select" and event.type == "change":
            self._pick(branch, event.value)
        elif event.type == "menu" and was_open:
            self._passing[branch.id, "picked"] = True
        elif event.type not in ("focus", "menu"):
            self._tell(*event)
        return self._taken()

    def send(self, event: Event) -> list[Effect]:
        """Hand the card an event that moves no focus, such as `resize` or `scroll`."""
        self._tell(*event)
        return self._taken()

    def answer(self, yes: bool) -> list[Effect]:
        asking, self.asking = self.asking, None
        if asking is None:
            return []
        if asking.id is None:
            self._tell(ROOT, "confirm" if yes else "cancel")
        elif yes and (effects := self.card.preview(asking.id)) == asking.effects:
            self._tell(asking.id, "press")
        elif yes and effects:
            self.asking = Asking(effects, asking.id)
        return self._taken()

    # The keys of each role. Each method says whether it had a use for the key.

    def _button_key(self, branch: Branch, name: str) -> bool:
        if name in ("enter", "space"):
            self._press(branch)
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
        if name == "enter" and branch.props.get("role") == "checklist":
            self._move_on()
        else:
            self._tell(branch.id, "key", name)
        return True

    def _input_key(self, branch: Branch, name: str) -> bool:
        props, editor = branch.props, self.editor(branch)
        if name == "escape" or (name == "enter" and props.get("submits")):
            del self._editors[branch.id]
            self._tell(branch.id, *(("cancel",) if name == "escape" else ("send", editor.text)))
        elif name == "enter" and not editor.multiline:
            self._move_on()
        elif name == "up" and props.get("role") == "other":
            self._move_on(False)
        else:
            return bool(self._edit(branch, lambda editor: editor.key(name)))
        return True

    def _select_key(self, branch: Branch, name: str) -> bool:
        options, at = branch.props.get("options", []), self.highlight(branch)
        target = _stepped(at, len(options), name)
        segmented = branch.props.get("variant") == "segmented"
        if (target is None and name not in ("enter", "space")) or (segmented and name in ("up", "down")):
            return False
        if name == "down" and target == at and _has_other(branch):
            self._move_on()
            return True
        # Enter picks only an option that arrows led to, so that a question can be skipped.
        browsed = (branch.id, "highlight") in self._passing
        reopens = name == "space" and not self.is_open(branch)
        self._passing.clear()
        if target is not None and not segmented:
            self._passing[branch.id, "highlight"] = target
        elif options and not reopens and (name != "enter" or browsed):
            self._pick(branch, options[at if target is None else target])
        if name == "enter" and self.focus == branch.id:
            # What is typed next is meant for the next field, and in "Other" would replace the pick.
            for _ in range(1 + _has_other(branch)):
                self._move_on()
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
            self._tell(branch.id, *(("activate", selected) if selected in ids else ("select", ids[0])))
            return True
        return name not in ("left", "right") and self._choose(branch, ids, selected, name)

    def _slider_key(self, branch: Branch, name: str) -> bool:
        props, digits = branch.props, self.digits(branch) or ""
        low: float = props.get("min", 0)
        high: float = props.get("max", 100)
        if name == "enter":
            self._move_on()
        elif name == "backspace" or (typed(name) or " ") in "0123456789.-" or (digits and _is_letter(name)):
            digits = digits[:-1] if name == "backspace" else (digits + name)[:24]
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

    def _press(self, branch: Branch) -> None:
        effects = self.card.preview(branch.id)
        shown = (
            self._focus.placed and self._previews.get(branch.id, effects) == effects and self.fits(effects)
        )
        if effects and not shown:
            self.asking = Asking(effects, branch.id)
        else:
            self._tell(branch.id, "press")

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

    def _move_on(self, forward: bool = True) -> None:
        self._passing.clear()
        self._focus.step(forward)

    def _tell(self, id: str, type: str, value: Any = None) -> None:
        update = self.card.handle(Event(id, type, value))
        self._previews.clear()
        self.apply(update.patches)
        self._effects += update.effects
        if update.focus is not None and self.focused:
            self.go_to(update.focus)
        if update.confirm:
            self.asking = Asking(update.confirm)

    def _taken(self) -> list[Effect]:
        effects, self._effects = self._effects, []
        return effects

    def _changed(self, patches: Sequence[Patch] | None) -> None:
        self._previews.clear()
        for id in [id for id in self._editors if id not in self.tree.by_id]:
            del self._editors[id]
        if is_over(self.tree.root):
            self.asking = None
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


def _is_letter(name: str) -> bool:
    return len(name) == 1 and name.isalpha()


def _has_other(select: Branch) -> bool:
    """Whether a field for free text follows its options."""
    siblings = select.parent.children if select.parent else []
    return len(siblings) == 2 and siblings[1].props.get("role") == "other"


def _is_label(branch: Branch, effects: Sequence[Effect]) -> bool:
    """Whether the button's own label is the whole message. A long label may be drawn cut short."""
    label = branch.props.get("text", "")
    return len(label) <= 40 and list(effects) == [(legible(label), None)]
