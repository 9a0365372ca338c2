"""One card as Tern shows it: a framed body, the message that a press would send, and a line of keys."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from cuecard.nodes import ROOT, Effect, Operable
from cuecard.nodes.phase import Phase, phase_of
from cuecard.render.input import Controller, key_name
from cuecard.render.input.base import FULL_SCREEN_KEY, BaseViewer
from cuecard.render.input.consent import Pointer
from cuecard.render.input.hints import all_hints, card_hints, control_hints
from cuecard.render.input.messages import heading, paragraphs, verb
from cuecard.render.tsp import events, parts
from cuecard.render.tsp.composer import OWN_ROLE, Composer, name, owner_of
from cuecard.render.tsp.hello import NEWEST, Hello, Wire
from cuecard.render.tsp.parts import button, clicked, on_click, optional, part, text
from cuecard.render.tsp.sheet import body_role, sheet_for

_STATUSES = {Phase.PREVIEW: "running", Phase.SUPERSEDED: "cancelled", Phase.DISABLED: "error"}
_PREVIEW_CHARACTERS, _PREVIEW_LINES = 800, 8
_SCROLLS = {
    "up": "line-up",
    "down": "line-down",
    "pageup": "page-up",
    "pagedown": "page-down",
    "home": "start",
    "end": "end",
}
_UNFINISHED_SECONDS = 0.1


class TspViewer(BaseViewer):
    """A card as a tree of Tern's kinds. `name` tells its sheet from those of others on the same surface."""

    def __init__(
        self, controller: Controller, hello: Hello, name: str = "card", *, once: bool = False
    ) -> None:
        super().__init__(controller, FULL_SCREEN_KEY)
        self.scrolls: list[str] = []
        """What spare keys asked for, as TSP's `scroll` op says it, until a host takes them."""
        self._name = name
        self._composer = Composer(controller, hello)
        self._composer.unfinished = None if once else []
        self._sheet = ("", sheet_for("", name))

    @property
    def hello(self) -> Hello:
        return self._composer.hello

    @hello.setter
    def hello(self, hello: Hello) -> None:
        if hello != self.hello:
            self._composer.greet(hello)

    @property
    def css(self) -> str:
        own = self.controller.tree.root.props.get("css", "")
        if own != self._sheet[0]:
            self._sheet = (own, sheet_for(own, self._name))
        return self._sheet[1]

    @property
    def blobs(self) -> dict[str, tuple[str, bytes]]:
        """The pictures of the last tree: each one's type and bytes, by its SHA-256."""
        return {digest: blob for own in self._composer.pictures.values() for digest, blob in own.items()}

    @property
    def interval(self) -> float | None:
        """Seconds until the tree is worth making again. Tern moves spinners and clocks itself."""
        return _UNFINISHED_SECONDS if self._composer.unfinished else None

    @property
    def caret(self) -> str | None:
        """The `input` or `editor` of the last tree that typing goes to."""
        drawn = None if self.controller.asking else self._composer.drawn(self.controller.control)
        inside = drawn.get("c", ()) if drawn else ()
        return next((node["id"] for node in inside if node["k"] in ("input", "editor")), None)

    @property
    def in_view(self) -> str | None:
        """The node that must be on screen: the message if there is one, else the focused control."""
        drawn = self._composer.drawn(self.controller.control)
        if self._effects():
            return f"{ROOT}#frame#message"
        return drawn["id"] if drawn else None

    def tree(self) -> Wire:
        """The whole card. A subtree that has not changed is the same object as last time."""
        root = self.controller.tree.root.props
        body = part("col", self._composer.body(), part="body", gap="md", role=body_role(self._name))
        note = optional(
            root.get("note"), "error" if phase_of(root) is Phase.DISABLED else "muted", part="note"
        )
        foot = [note, optional(self.note, "warning", part="said"), self._message(), self._keys()]
        frame = part("col", [body, *foot], part="frame", gap="md")
        status = _STATUSES.get(phase_of(root))
        head = parts.heading(root.get("head"))
        return name(
            part("card", [frame], role=OWN_ROLE, head=head, status=status, selected=self.focused), ROOT, set()
        )

    def event(self, event: Mapping[str, Any]) -> list[Effect]:
        """Take one of Tern's events about a node, as it is on the wire."""
        id = event.get("id")
        branch = self.controller.tree.by_id.get(owner_of(id)) if isinstance(id, str) else None
        if branch is None:
            return []
        self.note = ""
        if branch.id != ROOT:
            return events.take(event, branch, self._operated(), self._composer)
        for _, key in clicked(event.get("value"))[:1] if self.focused else ():
            with suppress(ValueError):
                return self._click_key(key_name(str(key)), Pointer(again=True))
        return []

    def _effects(self) -> Sequence[Effect]:
        asking = self.controller.asking
        return asking.effects if asking else self.controller.preview(self.controller.focus)

    def _message(self) -> Wire | None:
        effects, asking = self._effects(), self.controller.asking is not None
        focus, consent = self.controller.focus, self.controller.consent
        consent.show({focus: effects} if focus and effects and not asking and self._fits(effects) else {})
        consent.painted()
        if not effects:
            return None
        found = paragraphs(effects)
        if asking or self._fits(effects):
            inside = [text([paragraph]) for paragraph in found]
        else:
            start = "\n".join(paragraph["t"][:_PREVIEW_CHARACTERS] for paragraph in found)
            inside = [text(start, lines=_PREVIEW_LINES), text("Press again to read it all.", "warning")]
        if asking:
            answers = ((verb(effects).capitalize(), "primary", "enter"), ("Cancel", None, "escape"))
            buttons = [
                button(self.hello, label, variant, actions=on_click(("key", key)))
                for label, variant, key in answers
            ]
            inside.append(part("row", buttons, gap="sm", part="answers"))
        return part(
            "card",
            [part("col", inside, gap="sm")],
            part="message",
            head=heading(effects, asking),
            tone="user",
        )

    def _keys(self) -> Wire | None:
        controller = self.controller
        if controller.lists_keys:
            hints = [*all_hints(controller), *card_hints(controller, self.leaving)]
        elif self.focused:
            hints = [*control_hints(controller), *card_hints(controller, self.leaving)]
        elif self.invite and controller.ring.controls:
            hints = [(self.invite, "to operate")]
        else:
            return None
        shown = [
            text([{"t": key, "s": "key"}, {"t": f" {does}", "s": "muted"}], actions=on_click(("key", key)))
            for key, does in hints
        ]
        return part("row", shown, part="keys", gap="lg", wrap=True)

    def _fits(self, effects: Sequence[Effect]) -> bool:
        texts = [paragraph["t"] for paragraph in paragraphs(effects)]
        lines = sum(one.count("\n") + 1 for one in texts)
        return sum(map(len, texts)) <= _PREVIEW_CHARACTERS and lines <= _PREVIEW_LINES

    def _spare_key(self, name: str) -> None:
        if name in _SCROLLS:
            self.scrolls = [*self.scrolls[-63:], _SCROLLS[name]]


def document(card: Operable, hello: Hello = NEWEST) -> dict[str, Any]:
    """All that Tern would be sent for a card, as plain data."""
    surface = TspViewer(Controller(card), hello, once=True)
    surface.invite = None
    main = {"id": "main", "k": "col", "c": [surface.tree()]}
    blobs = {
        id: {"mime": mime, "data": b64encode(data).decode()} for id, (mime, data) in surface.blobs.items()
    }
    return {"main": main, "css": surface.css, "blobs": blobs}
