"""One viewer of one card: the page's messages in, frames out, and no I/O.

A message is `{"card", "seq", "seen", "node", "type", "value"}`. `seq` numbers the page's messages and
comes back as a frame's `ack`, so the page knows which fields hold typing that the card has yet to see.
`seen` is the last frame that was on screen when the person acted, which is how a session knows that a
message was shown before its button was pressed.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from cuecard.nodes import ROOT, Branch, Copy, Effect, Event, GitAction, Open, Operable, Patch, Reply, Update
from cuecard.nodes.text import plain, safe_href
from cuecard.render.html.controls import SLIDER_KEYS, active_tab
from cuecard.render.html.markup import Setting, click, escape, part, tone
from cuecard.render.html.mirror import Mirror, Step
from cuecard.render.input.messages import legible

_EVENTS = frozenset(
    (
        "press",
        "change",
        "send",
        "cancel",
        "select",
        "activate",
        "toggle",
        "key",
        "scroll",
        "tick",
        "fold",
        "sort",
        "column",
    )
)
_DELIBERATE = ("press", "send", "activate")
_ROW_PX, _LINE_PX, _SURROUND_PX = 32, 22, 300
_FEWEST_ROWS, _MOST_ROWS = 8, 40


class _Offer(NamedTuple):
    """Effects that are on the page, beside the node `id`, from the frame `since`."""

    id: str
    effects: tuple[Effect, ...]
    since: int


class HtmlViewer:
    def __init__(self, card: Operable, key: str = "", *, inert: bool = False) -> None:
        self.card = card
        self.key = key
        self._mirror = Mirror(card.tree(), Setting(key, inert=inert))
        self._frames = 0
        self._was_preview = False
        self._ack: int | None = None
        self._queued: list[Step] = []
        self._pointed: str | None = None
        self._offer: _Offer | None = None
        self._asking: _Offer | None = None
        self._insisted = False
        self._panel: Step = ["panel", None, ""]
        self._digits = ""
        self._told = self._dismissal = self._foot = ""

    def apply(self, patches: Iterable[Patch]) -> None:
        """Take patches that this session's own messages did not cause."""
        self._mirror.apply(patches)

    def redraw(self) -> None:
        """Start again from the card's tree, when some of its patches may have been lost."""
        self._mirror = Mirror(self.card.tree(), self._mirror.setting)
        self._pointed = self._offer = self._asking = None
        self._panel, self._foot = ["panel", None, ""], ""

    def tell(self, text: str, tone_name: str = "info") -> None:
        """Put a line from the host under the card, or with no text take it away."""
        self._told = f"<p{tone(tone_name)}>{escape(text)}</p>" if text else ""

    def allow_dismissal(self, allowed: bool) -> None:
        """Show a button that sends a message of the type `dismiss`, which is the host's to act on."""
        self._dismissal = _DISMISS if allowed else ""

    def withdraw_question(self) -> None:
        """Stop asking for a confirmation, since another viewer has answered or replaced it."""
        self._asking = None

    def open(self, url: str) -> None:
        """Have the page open an address, if it is one on the web."""
        if safe_href(url):
            self._queued.append(["open", url])

    def frame(self) -> dict[str, Any] | None:
        """What the page has yet to be sent. Frames must all arrive, in order."""
        steps = self._mirror.steps()
        if self._was_preview and not self._mirror.preview:
            # How many rows fit depends on what the card turned out to hold.
            steps.append(["measure"])
        self._was_preview = self._mirror.preview
        if (panel := self._draw_panel()) != self._panel:
            self._panel = panel
            steps.append(panel)
        if (foot := self._told + self._dismissal) != self._foot:
            self._foot = foot
            steps.append(["foot", foot])
        steps += self._queued
        if not steps and self._ack is None:
            return None
        self._frames += 1
        frame = {"card": self.key, "n": self._frames, "steps": steps}
        if self._ack is not None:
            frame["ack"] = self._ack
        self._queued, self._ack = [], None
        return frame

    def receive(self, message: Any) -> Update:
        """Act on one message. Its patches are applied here; its effects are the caller's to perform."""
        nothing = Update([], [])
        if not isinstance(message, dict) or not isinstance(kind := message.get("type"), str):
            return nothing
        if isinstance(message.get("seq"), int):
            self._ack = message["seq"]
        seen = message["seen"] if message.get("seen") in range(self._frames + 1) else 0
        node, value = self._mirror.find(message.get("node")), message.get("value")
        if self._mirror.setting.inert or isinstance(value, list | dict):
            return nothing
        if kind == "point":
            self._point(node)
        elif kind == "height" and isinstance(value, int) and 0 < value < 100_000:
            return self._handle(Event(ROOT, "resize", self._rows_in(value)))
        elif kind == "width" and node is not None and isinstance(value, int) and 0 < value < 100_000:
            self._mirror.fit(node, value)
        elif kind == "answer":
            return self._answer(value is True, seen)
        elif node is not None and kind in _EVENTS:
            if self._asking is not None and kind == "press" and node.id == self._asking.id:
                return self._answer(True, seen)
            if kind == "press" and not self._was_shown(node, seen):
                self._point(node)
                self._insisted = True
            elif event := self._translate(node, kind, value, bool(message.get("paused"))):
                return self._handle(event)
        return nothing

    def _rows_in(self, height: int) -> int:
        paged = {node.kind for node in self._mirror.tree.by_id.values() if "total" in node.props}
        rows = (height - _SURROUND_PX) // (_LINE_PX if paged == {"listing"} else _ROW_PX)
        return min(max(rows, _FEWEST_ROWS), _MOST_ROWS)

    def _point(self, node: Branch | None) -> None:
        id = None if node is None else node.id
        if id != self._pointed:
            self._pointed, self._insisted = id, False

    def _was_shown(self, node: Branch, seen: int) -> bool:
        """Whether the person could read all that a press would send or open."""
        effects = tuple(self.card.preview(node.id))
        if not effects or node.props.get("sent") or self._speaks_for_itself(node, effects):
            return True
        offer = self._offer
        return offer is not None and (offer.id, offer.effects) == (node.id, effects) and offer.since <= seen

    def _speaks_for_itself(self, node: Branch, effects: Sequence[Effect]) -> bool:
        # A card's own sheet could show other words than the label holds.
        if self._mirror.tree.root.props.get("css"):
            return False
        label = node.props.get("text") if node.kind == "button" else plain(node.props.get("label"))
        return list(effects) == [Reply(legible(label or ""))]

    def _translate(self, node: Branch, kind: str, value: Any, paused: bool) -> Event | None:
        """The event that a message means. Tabs, lists and sliders take no keys, so theirs are read here."""
        if node.kind == "item" and kind in ("select", "activate") and node.parent is not None:
            return Event(node.parent.id, kind, node.id)
        digits, self._digits = "" if paused else self._digits, ""
        if kind != "key" or node.kind not in ("tabs", "list", "slider"):
            return Event(node.id, kind, value)
        if node.kind == "tabs":
            ids = [each["id"] for each in node.props.get("items", ())]
            self._focus(node.id)
            return Event(node.id, "select", _neighbour(ids, active_tab(node), value)) if ids else None
        if node.kind == "list":
            selected = node.props.get("selected")
            if value in ("enter", "space"):
                return Event(node.id, "activate", selected) if selected else None
            ids = [child.id for child in node.children if not child.props.get("disabled")]
            return Event(node.id, "select", _neighbour(ids, selected, value)) if ids else None
        if value in tuple(SLIDER_KEYS):
            self._digits = digits + value
            with suppress(ValueError):
                return Event(node.id, "change", float(self._digits))
        return None

    def _handle(self, event: Event) -> Update:
        update = self.card.handle(event)
        self._mirror.apply(update.patches)
        if event.type != "resize":
            self._asking, self._insisted = None, False
        if update.focus:
            self._focus(update.focus)
        elif event.type == "key" and event.id != ROOT:
            cursor = ".cc-th.cc-current" if event.value in ("left", "right") else ".cc-cursor"
            self._queued.append(["reveal", self._mirror.setting.handle(event.id), cursor])
        if update.confirm:
            self._asking = _Offer(event.id, update.confirm, self._frames + 1)
            # Someone who is typing must not find their next space on the Send button.
            if event.type in _DELIBERATE:
                self._queued.append(["focus", None])
        return update

    def _answer(self, agreed: bool, seen: int) -> Update:
        asking = self._asking
        if asking is None or (agreed and seen < asking.since):
            return Update([], [])
        self._focus(asking.id)
        update = self._handle(Event(ROOT, "confirm" if agreed else "cancel"))
        # Another viewer may have made the card ask something else in the meantime.
        return update._replace(effects=[effect for effect in update.effects if effect in asking.effects])

    def _focus(self, id: str) -> None:
        self._queued.append(["focus", self._mirror.setting.handle(id)])

    def _draw_panel(self) -> Step:
        """The step that shows what is about to be sent. It is drawn where no card's sheet reaches."""
        handle = self._mirror.setting.handle
        if self._asking is not None:
            self._offer = None
            return ["panel", handle(self._asking.id), _effects(self._asking.effects) + _QUESTION]
        node = self._mirror.tree.by_id.get(self._pointed or "")
        effects = () if node is None or node.props.get("sent") else tuple(self.card.preview(node.id))
        if node is None or not effects or self._speaks_for_itself(node, effects):
            self._offer = None
            return ["panel", None, ""]
        if self._offer is None or (self._offer.id, self._offer.effects) != (node.id, effects):
            self._offer = _Offer(node.id, effects, self._frames + 1)
        again = part("again", "Press again to go ahead" if self._insisted else "", "p")
        return ["panel", handle(node.id), _effects(effects) + again]


_DISMISS = (
    f'<button class="sf-button cc-variant-quiet" type="button"{click(("dismiss", None))}>Dismiss</button>'
)
_QUESTION = (
    '<div class="cc-question">'
    f'<button class="sf-button cc-variant-primary" type="button"{click(("answer", True))}>Confirm</button>'
    f'<button class="sf-button" type="button"{click(("answer", False))}>Cancel</button></div>'
)


def _effects(effects: Iterable[Effect]) -> str:
    pieces = []
    for effect in effects:
        if isinstance(effect, Open):
            verb, text = "Opens", effect.url
        elif isinstance(effect, Copy):
            verb, text = "Copies", effect.text
        elif isinstance(effect, GitAction):
            pieces.append(part("caution", escape(legible(effect.refusal or effect.text)), "p"))
            continue
        else:
            verb, text = "Sends", effect.text
            pieces.append(part("caution", escape(effect.caution or ""), "p"))
        pieces.append(part("verb", verb, "p") + part("message", escape(legible(text)), "div"))
    return part("effects", "".join(pieces), "div")


def _neighbour(ids: list[str], current: str | None, key: object) -> str:
    if key == "end":
        return ids[-1]
    if key == "home" or current not in ids:
        return ids[0]
    return ids[(ids.index(current) + (-1 if key in ("left", "up") else 1)) % len(ids)]
