"""What a viewer tells a card, and what the card answers."""

from __future__ import annotations

from typing import Any, NamedTuple, Protocol

from cuecard.nodes.node import Node
from cuecard.nodes.patches import Patch


class Event(NamedTuple):
    """Something that a person did to the node `id`. `kinds.py` lists the types that each kind takes.

    An event for a node that is gone, or that makes no sense for it, changes nothing.
    """

    id: str
    type: str
    value: Any = None


class Reply(NamedTuple):
    """Send `text` as the user's next message. `caution` is to be read first, and is not sent."""

    text: str
    caution: str | None = None


class Open(NamedTuple):
    """Open an http(s) address, or a `path:line` that has passed the path rule."""

    url: str


Effect = Reply | Open


class Update(NamedTuple):
    """The outcome of an event.

    `focus` asks the viewer that sent the event to move its focus to that node. `confirm` holds effects
    that could not be shown before the press: the viewer shows them, then sends the root `confirm`
    or `cancel`, and only `confirm` gives them back as `effects`.
    """

    patches: list[Patch]
    effects: list[Effect]
    focus: str | None = None
    confirm: tuple[Effect, ...] = ()


class Operable(Protocol):
    """A card, as a viewer sees it."""

    def tree(self) -> Node:
        """The visible tree, to which later patches apply."""

    def handle(self, event: Event) -> Update: ...

    def preview(self, id: str) -> list[Effect]:
        """What pressing the node would send or open now. Changes nothing."""
