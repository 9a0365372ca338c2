"""What a viewer tells a card, and what the card answers."""

from __future__ import annotations

from typing import Any, NamedTuple, Protocol, runtime_checkable

from cuecard.nodes.node import Node, Props
from cuecard.nodes.patches import Patch


class Event(NamedTuple):
    """Something that a person did to the node `id`. `kinds.py` lists the types that each kind takes.

    An event for a node that is gone, or that makes no sense for it, changes nothing.
    """

    id: str
    type: str
    value: Any = None


class Reply(NamedTuple):
    """The effect that sends `text` as the user's next message.

    `caution` is to be read first, and is not sent.
    """

    text: str
    caution: str | None = None


class Open(NamedTuple):
    """The effect that opens an http(s) address, or a `path:line` that has passed the path rule."""

    url: str


class Copy(NamedTuple):
    """The effect that puts `text` on the person's clipboard."""

    text: str


class GitAction(NamedTuple):
    """A change to the person's repository.

    `stage` or `revert` these hunks. Only a preview holds one: the press carries it out through the reader.

    `text` is Cuecard's own account of what it will do; with a `refusal` the press does nothing.
    """

    verb: str
    hunks: tuple[dict[str, Any], ...] = ()
    text: str = ""
    refusal: str = ""


Effect = Reply | Open | Copy | GitAction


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


@runtime_checkable
class Scrollable(Protocol):
    """A card that can give more rows than its tree holds."""

    def rows(self, id: str, start: int, count: int) -> Props | None:
        """Any rows of a paged node, for a viewer that scrolls by itself. Changes nothing.

        They come as the props that take the place of the node's own; `None` if it has no others.
        """
