"""What the viewers of a terminal and of Tern do alike: take keys, and hold a note for the person."""

from __future__ import annotations

from collections.abc import Iterable

from cuecard.nodes import Effect, Operable, Patch, Reply
from cuecard.render.input.consent import Pointer
from cuecard.render.input.controller import Controller
from cuecard.render.input.decoder import Decoder, Input, Key, Mouse, Paste

# The agents have the second for their own prompt, but omp keeps it for that.
EDITOR_KEYS = ("alt+e", "ctrl+g")
FULL_SCREEN_KEY = "alt+g"


class Receiver:
    """Anything that takes a terminal's input, and returns the effects to perform."""

    def __init__(self) -> None:
        self._decoder = Decoder()

    def feed(self, raw: str) -> list[Effect]:
        """Take whole sequences as a host hands them over, where a lone ESC is the Escape key."""
        inputs = self._decoder.feed(raw) + self._decoder.flush()
        effects: list[Effect] = []
        for item in inputs:
            effects += self.take(item)
            if any(isinstance(effect, Reply) for effect in effects):
                break  # The keyboard is no longer the card's.
        return effects

    def take(self, item: Input) -> list[Effect]:
        match item:
            case Key(name):
                return self.key(name)
            case Paste(text):
                return self.paste(text)
            case Mouse(action, x, y):
                return self.mouse(action, x, y)
        return []

    def key(self, name: str) -> list[Effect]:
        raise NotImplementedError

    def paste(self, text: str) -> list[Effect]:
        raise NotImplementedError

    def mouse(self, action: str, x: int, y: int) -> list[Effect]:
        return []


class BaseViewer(Receiver):
    """A card's viewer in a terminal or in Tern.

    `invite` is the key that brings focus here, if the host has one; `leaving` is what Esc does.
    """

    def __init__(self, controller: Controller, invite: str | None) -> None:
        super().__init__()
        self.controller = controller
        self.invite = invite
        self.leaving = "leave"
        self.wants_full = self.wants_editor = False
        self.note = ""

    @property
    def focused(self) -> bool:
        return self.controller.focused

    def apply(self, patches: Iterable[Patch]) -> None:
        self.controller.apply(patches)

    def reload(self, card: Operable | None = None) -> None:
        """Take a new tree, or another version of the card, and keep the focus, the caret and the scroll."""
        self.controller.reload(card)

    def enter(self) -> None:
        self.controller.enter()

    def leave(self) -> None:
        self.controller.leave()

    def retire(self) -> None:
        """Draw the card from now on as one that nobody will operate again."""
        self.leave()
        self.invite = None

    def say(self, text: str) -> None:
        """Show a line at the foot of the card until the next key."""
        self.note = text

    def key(self, name: str) -> list[Effect]:
        self.note = ""
        if name == FULL_SCREEN_KEY and self.focused:
            self.wants_full = True
        elif name == FULL_SCREEN_KEY:
            self.enter()
        elif name in EDITOR_KEYS and self._is_in_long_text:
            self.wants_editor = True
        else:
            return self._operated().key(name)
        return []

    @property
    def _is_in_long_text(self) -> bool:
        field = None if self.controller.asking else self.controller.control
        return field is not None and bool(field.props.get("multiline")) and not field.props.get("disabled")

    def paste(self, text: str) -> list[Effect]:
        return self.controller.paste(text)

    def _operated(self) -> Controller:
        """The controller, which two viewers may share, with this one answering for the screen."""
        self.controller.spare_key = self._spare_key
        return self.controller

    def _click_key(self, name: str, pointer: Pointer) -> list[Effect]:
        """A click on a hint stands for its key. Twice, it would act on whatever the first led to."""
        consent = self.controller.consent
        if not consent.click(name, pointer):
            return []
        consent.spend_click()
        return self.key(name)

    def _spare_key(self, name: str) -> None:
        """Take a key that the card has no use for."""
