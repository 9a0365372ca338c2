"""One page's viewer of one card: the page's messages in, frames out, and no I/O.

Keys and clicks go to the same `Controller` as a terminal's. What is added here is that the page is far away.
It sends each act at once and in order, with what the person had before them:

| Field | Says |
|---|---|
| `type`, `node`, `value` | what was done, and to which element |
| `seq` | its number, which comes back as a frame's `ack`. One that has been heard is ignored |
| `seen`, `painted`, `at` | the last frame on screen; when the panel last changed; the page's time, in ms |
| `again`, `came` | of a click: it is where the last one was; when its target came under the pointer |
| `over` | the text that a change was made to, or a listing's `aim`. If the card has moved on, it is refused |
| `follows` | a key typed before the last act was answered. It goes where that act has put the focus |
| `late` | it was held up on the way, and so may send nothing |
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import inf
from typing import Any

from cuecard.nodes import ROOT, Branch, Effect, Event, Operable, Patch, Reply, Update
from cuecard.nodes.focus import PAGED, role_of
from cuecard.nodes.text import safe_href
from cuecard.render.html import panel
from cuecard.render.html.markup import Setting, Step, escape, tone
from cuecard.render.html.mirror import Mirror
from cuecard.render.html.paged import aim
from cuecard.render.html.scrolling import Scrolling, prompt_of
from cuecard.render.input import Controller
from cuecard.render.input.consent import Pointer, is_own_label
from cuecard.render.input.hints import all_hints
from cuecard.render.input.keys import ALL_KEYS, typed

Message = dict[str, Any]

_CLICKS = (
    "select",
    "activate",
    "toggle",
    "key",
    "tick",
    "fold",
    "sort",
    "column",
    "send",
    "cancel",
    "discard",
    "note",
)
_ROW_PX, _SURROUND_PX = 33, 260
_FEWEST_ROWS, _MOST_ROWS = 8, 40
_MOVED_ON = "The card had changed by then, so some of what you did was not kept."
_TOO_LATE = "A press was held up on the way, so it sent nothing. Press again to send."


class HtmlViewer:
    """A card as frames for one page. `heard` is the last of that page's messages that has been acted on."""

    def __init__(self, card: Operable, key: str = "", *, inert: bool = False) -> None:
        self.key = key
        self.heard: int | None = None
        self._now = 0.0
        self._setting = Setting(key, inert=inert)
        self.controller = Controller(card, lambda: self._now, lambda root: Mirror(root, self._setting))
        self.controller.watchers.append(self._changed)
        self._scrolling = Scrolling(
            self.controller, lambda node: self._mirror.touch(node), self._setting.handle
        )
        if not inert:
            self._setting.scrolled = self._scrolling.props
        self._frames = 0
        self._was_preview = self._owes_ack = False
        self._caused: list[Patch] | None = None
        self._queued: list[Step] = []
        self._pointed: str | None = None
        self._insisted = self._astray = False
        self._shown_from = 0  # The frame that brought the panel's message.
        self._panel: Step = ["panel", None, ""]
        self._written: dict[str, str] = {}  # Each field's text after this page last changed it.
        self._told = self._word = self._dismissal = self._foot = ""

    @property
    def card(self) -> Operable:
        return self.controller.card

    @property
    def _mirror(self) -> Mirror:
        assert isinstance(self.controller.tree, Mirror)
        return self.controller.tree

    # What hosts tell

    def apply(self, patches: Iterable[Patch]) -> None:
        """Take patches that this viewer's own messages did not cause."""
        caused, self._caused = self._caused, None
        self.controller.apply(patches)
        self._caused, self._scrolling.may_be_stale = caused, True

    def reload(self, card: Operable | None = None) -> None:
        """Take a new tree, or another version of the card. The page keeps its focus, caret and scroll."""
        self.controller.reload(card)
        self._panel, self._foot = ["panel", None, ""], ""

    def tell(self, text: str, tone_name: str = "info") -> None:
        """Put a line from the host under the card, or with no text take it away."""
        self._told = _line(text, tone_name)

    def allow_dismissal(self, allowed: bool) -> None:
        """Show a button that sends a message of the type `dismiss`, which is the host's to act on."""
        self._dismissal = panel.DISMISS if allowed else ""

    def withdraw_question(self) -> None:
        """Stop asking for a confirmation, since another viewer has answered or replaced it."""
        self.controller.consent.question = None

    def open(self, url: str) -> None:
        """Have the page open an address, if it is one on the web."""
        if safe_href(url):
            self._queued.append(["open", url])

    def copy(self, text: str) -> None:
        self._queued.append(["copy", text])

    # Frames

    def frame(self) -> dict[str, Any] | None:
        """What the page has yet to be sent. Frames must all arrive, in order."""
        mirror, is_new = self._mirror, not self._mirror.is_drawn
        has_arrived, self._was_preview = self._was_preview and not mirror.preview, mirror.preview
        self._scrolling.refresh(has_arrived)
        steps = mirror.steps() + [["measure"]] * has_arrived + self._scrolling.first_steps()
        # The page dates each panel, also an empty one for a label that is its own message.
        if (drawn := self._draw_panel()) != self._panel or self._shown_from > self._frames:
            self._panel = drawn
            steps.append(drawn)
        if (foot := self._word + self._told + self._dismissal) != self._foot:
            self._foot = foot
            steps.append(["foot", foot])
        steps += self._queued
        if not steps and not self._owes_ack:
            return None
        self._frames += 1
        frame = {"card": self.key, "n": self._frames, "steps": steps}
        if self.heard is not None and (self._owes_ack or is_new):
            frame["ack"] = self.heard
        self._queued, self._owes_ack = [], False
        return frame

    def _draw_panel(self) -> Step:
        controller, handle = self.controller, self._setting.handle
        id = None if controller.asking or controller.lists_keys else self._pointed
        effects = controller.preview(id)
        if controller.consent.show({id: effects} if id and effects else {}):
            self._shown_from = self._frames + 1
        if question := controller.asking:
            return ["panel", handle(controller.focus or ROOT), panel.question(question.effects)]
        if controller.lists_keys:
            return ["panel", handle(controller.focus or ROOT), panel.keys(all_hints(controller))]
        if not id or not effects or is_own_label(self._mirror.by_id[id], effects, self._mirror.root):
            return ["panel", None, ""]
        return ["panel", handle(id), panel.message(effects, self._insisted)]

    def _changed(self, patches: Sequence[Patch] | None) -> None:
        if patches and self._caused is not None:
            self._caused += patches

    # Messages

    def receive(self, message: Any) -> Update:
        """Act on one message. Its patches are applied here; its effects are the caller's to perform."""
        if not isinstance(message, dict) or not isinstance(message.get("type"), str):
            return Update([], [])
        if type(seq := message.get("seq")) is int:
            self._owes_ack = True
            if self.heard is not None and seq <= self.heard:
                return Update([], [])
            self.heard = seq
        if self._setting.inert:
            return Update([], [])
        controller, consent = self.controller, self.controller.consent
        self._now = _seconds(message.get("at"), self._now + 1)
        if message.get("seen") in range(self._shown_from, self._frames + 1):
            consent.painted(_seconds(message.get("painted"), self._now - 1))
        consent.is_late, consent.refused, asked = bool(message.get("late")), False, controller.asking
        patches: list[Patch] = []
        self._caused = patches
        try:
            effects = self._take(message, self._mirror.find(message.get("node")))
        finally:
            self._caused = None
        question = controller.asking
        confirm = tuple(question.effects) if question and question is not asked and not question.id else ()
        return Update(patches, effects, None, confirm)

    def _take(self, message: Message, node: Branch | None) -> list[Effect]:
        kind, value, controller = message["type"], message.get("value"), self.controller
        is_size = type(value) is int and 0 < value < 100_000
        if kind == "point":
            self._point(node)
        elif kind == "hover" and node is not None:
            controller.hover(node.id, value)
        elif kind == "focus" and node is not None:
            controller.go_to(node.id)
            controller.consent.steer()
        elif kind == "height" and is_size:
            rows = (message["value"] - _SURROUND_PX) // _ROW_PX
            controller.send(Event(ROOT, "resize", min(max(rows, _FEWEST_ROWS), _MOST_ROWS)))
        elif kind == "width" and node is not None and is_size:
            self._mirror.fit(node, message["value"])
        elif kind == "again" and node is not None:
            self._mirror.touch(node)
        elif kind == "look" and node is not None:
            self._scrolling.look(node, value, bool(message.get("scrolled")))
        elif kind == "lost":
            self._word = _line(_MOVED_ON, "warning")
        elif kind in ("answer", "key", "paste", "change", "press", "click", "range"):
            return self._act(message, node)
        return []

    def _point(self, node: Branch | None) -> None:
        if (id := node.id if node else None) != self._pointed:
            self._pointed, self._insisted = id, False

    def _act(self, message: Message, node: Branch | None) -> list[Effect]:
        """Something that the person did, and then where their focus and their rows have gone."""
        controller, kind = self.controller, message["type"]
        if not message.get("follows"):
            self._astray = kind != "answer" and not self._is_on_target(message, node)
        if self._astray:
            text = message.get("value") if kind == "change" else None
            quoted = f" You had typed: {text}" if text and isinstance(text, str) else ""
            self._word = _line(_MOVED_ON + quoted, "warning")
            return []
        if kind in ("press", "click") and not message.get("late"):
            self._word = ""
        places = self._scrolling.places()
        asked, target = controller.asking, controller.control if message.get("follows") else node
        effects = self._operate(message, target)
        self._scrolling.may_be_stale = True
        if message.get("late") and controller.consent.refused:
            self._word = _line(_TOO_LATE, "warning")
        self._follow_focus(target, kind, asked, effects)
        if kind != "range" or message.get("comments"):
            self._queued += self._scrolling.follow(
                places, target if kind in ("key", "click", "range") else None
            )
        return effects

    def _is_on_target(self, message: Message, node: Branch | None) -> bool:
        if node is None or message.get("over") is None:
            return node is not None
        if node.kind == "input":
            known = (message["over"], message.get("value"), self._written.get(node.id))
            return node.props.get("text", "") in known
        over, now = str(message["over"]), aim(node.props)
        names_row = message["type"] == "range" or "select" in str(message.get("value"))[:12]
        # A click that names its row does not depend on the cursor.
        return over.rpartition(",")[2] == now.rpartition(",")[2] if names_row else over == now

    def _operate(self, message: Message, node: Branch | None) -> list[Effect]:
        controller, kind, value = self.controller, message["type"], message.get("value")
        if kind == "answer":
            return controller.answer(value is True)
        if node is None:
            return []
        if kind == "key":
            return self._key(node, value, message) if isinstance(value, str) else []
        if kind == "paste":
            return controller.paste(value) if isinstance(value, str) else []
        if controller.asking and (kind != "press" or node.id != controller.focus):
            controller.answer(False)
        if kind == "change" and not isinstance(value, list | dict):
            effects = controller.click(Event(node.id, kind, value))
            self._written[node.id] = node.props.get("text", "")
            return effects
        pointer = Pointer(bool(message.get("again")), _seconds(message.get("came"), -inf))
        if kind == "press":
            effects = controller.click(Event(node.id, kind), pointer=pointer)
            if controller.consent.refused:
                self._pointed, self._insisted = node.id, True
            return effects
        events = self._range(node, message) if kind == "range" else self._clicked(node, value)
        if events and events[0][1:] == ("key", ALL_KEYS):
            controller.go_to(node.id)
            return controller.key(ALL_KEYS)
        if events and controller.lists_keys and events[0].type == "key":
            return controller.key(str(events[0].value))
        return controller.click(*events, pointer=pointer) if events else []

    def _key(self, node: Branch, name: str, message: Message) -> list[Effect]:
        controller = self.controller
        if not message.get("follows") and not controller.asking:
            controller.go_to(node.id)
            if controller.focus != node.id:
                # It is no control, as a link in a text is, so the key is for the card as a whole.
                controller.go_to(ROOT)
            if controller.focus not in (node.id, ROOT):
                return []
            if node.kind == "select" and type(message.get("option")) is int:
                controller.browse(node, message["option"])
        if node.kind in PAGED and (prompt := prompt_of(node)) and (typed(name) or name == "backspace"):
            controller.go_to(prompt.id)
        elif message.get("unseen") and typed(name) and name not in ("/", ALL_KEYS):
            return []  # This key only brings the cursor into sight.
        return controller.key(name) if controller.focused else []

    def _clicked(self, node: Branch, value: Any) -> list[Event]:
        steps = value if isinstance(value, list) else []
        pairs = [step for step in steps if isinstance(step, list) and len(step) == 2]
        id = node.parent.id if node.kind == "item" and node.parent else node.id
        events = [Event(id, a, b) for a, b in pairs if a in _CLICKS and not isinstance(b, list | dict)]
        # A click ends a range that the pointer made, and stretches one that a key began.
        starts_afresh = events and events[0].type == "select" and self._scrolling.is_dragged(node)
        return [Event(id, "range", None), *events] if starts_afresh else events

    def _range(self, node: Branch, message: Message) -> list[Event]:
        """Lines chosen by a drag, by selecting their text, or with Shift; and perhaps a comment on them."""
        ends = self._scrolling.ends(node, message.get("value"))
        events = [
            Event(node.id, "range", ends),
            *[Event(node.id, "key", "c")] * bool(message.get("comments")),
        ]
        return events if ends else []

    def _follow_focus(
        self, target: Branch | None, kind: str, asked: object, effects: Sequence[Effect]
    ) -> None:
        controller, control = self.controller, self.controller.control
        if controller.asking and controller.asking is not asked:
            # Someone who is typing must not find their next space on the Confirm button.
            if kind != "change":
                self._queued.append(["focus", self.heard, None])
        elif any(isinstance(effect, Reply) for effect in effects) or (
            kind == "key" and not controller.focused
        ):
            self._queued.append(["leave", self.heard])
        elif control and not controller.asking:
            roves = kind == "key" and role_of(control) in ("select", "tabs")
            if asked or roves or (control is not target and not (target and control is target.parent)):
                option = controller.highlight(control) if control.kind == "select" else None
                self._queued.append(["focus", self.heard, self._setting.handle(control.id), option])


def _line(text: str, tone_name: str) -> str:
    return f"<p{tone(tone_name)}>{escape(text)}</p>" if text else ""


def _seconds(milliseconds: object, default: float) -> float:
    return (
        milliseconds / 1000 if isinstance(milliseconds, int | float) and abs(milliseconds) < 1e15 else default
    )
