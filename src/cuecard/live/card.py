"""The live card: one card, and all the viewers that show it.

Text, events and time come in through `feed`, `handle` and `tick`, and nothing else changes the card. So
each viewer hears of each change, whichever host or viewer caused it:

    live = LiveCard(card)
    one, other = live.attach(terminal), live.attach(page)
    update = one.handle(event)  # The terminal applies `update`, and `page.apply` has been called.
    due = live.tick(now)        # When to call again. Two visible viewers do not double the pace.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Protocol

from cuecard.contained import contained
from cuecard.live.clock import Clock
from cuecard.nodes import ROOT, Copy, Effect, Event, Node, Open, Patch, Props, Update

if TYPE_CHECKING:
    from cuecard.card.base import BaseCard

_FAILED = "The card could not do that."


class Viewer(Protocol):
    """Whatever shows a card, as the card sees it."""

    def apply(self, patches: Sequence[Patch], /) -> None:
        """Take changes that it did not cause itself. With none, only the card's `warning` has changed."""

    def reload(self) -> None:
        """Take a new tree, and keep focus and caret where their control is still there."""


class Attachment:
    """One viewer's hold on a live card. The card's clock runs while any attachment is `visible`.

    One that `follows` moves on to the card's next version, so its viewer keeps focus, caret and scroll.
    """

    def __init__(self, live: LiveCard, viewer: Viewer, visible: bool, follows: bool) -> None:
        self.live, self.viewer, self.visible, self.follows = live, viewer, visible, follows
        self.page: Event | None = None
        """What this viewer last said of how many rows it has room for."""
        self.acts = 0
        """How many things the person has done through it."""

    def tree(self) -> Node:
        return self.live.tree()

    def preview(self, id: str) -> list[Effect]:
        return self.live.preview(id)

    def rows(self, id: str, start: int, count: int) -> Props | None:
        return self.live.rows(id, start, count)

    def handle(self, event: Event) -> Update:
        return self.live.handle(event, self)

    def close(self) -> None:
        self.live.detach(self)


class LiveCard:
    """A card that is being shown. This one lives in memory, and `SavedCard` adds the store."""

    def __init__(self, card: BaseCard | None) -> None:
        self._card = card
        self._attachments: list[Attachment] = []
        self._page: Event | None = None
        self._clock = Clock()
        self._mishap: str | None = None
        self._warned: str | None = None

    @property
    def card(self) -> BaseCard:
        assert self._card is not None
        return self._card

    @property
    def folder(self) -> str | None:
        """Where the card's paths start from."""
        folder = getattr(self.card.reader, "folder", None)
        return None if folder is None else str(folder)

    @property
    def warning(self) -> str | None:
        """What every viewer should show with the card."""
        return self._mishap

    @property
    def visible(self) -> bool:
        return any(attachment.visible for attachment in self._attachments)

    def asks(self, surely: bool = False) -> bool:
        """Whether a person could send anything from the card: `surely`, or perhaps behind a tab or a fold."""
        kinds = ("button",) if surely else ("button", "tabs")
        props = ("pressable", "submits") if surely else ("pressable", "submits", "collapsed")
        return any(node.kind in kinds or any(map(node.props.get, props)) for node in self.tree().walk())

    def attach(self, viewer: Viewer, visible: bool = True, follows: bool = True) -> Attachment:
        self._attachments.append(Attachment(self, viewer, visible, follows))
        return self._attachments[-1]

    def detach(self, attachment: Attachment) -> None:
        if attachment in self._attachments:
            self._attachments.remove(attachment)
            if self._attachments and self._card is not None:
                self.publish(self._turn_to(self._attachments[-1].page))

    def tree(self) -> Node:
        return self.card.tree()

    def preview(self, id: str) -> list[Effect]:
        return self.card.preview(id)

    def rows(self, id: str, start: int, count: int) -> Props | None:
        return self.card.rows(id, start, count)

    # The ways in

    def feed(self, text: str, last: bool = False) -> None:
        """Draw more of the card's text. After the `last`, it reads its sources and goes live."""
        if text:
            self.publish(self.card.feed(text))
        if last:
            self.publish(self.card.close())

    def handle(self, event: Event, source: Attachment | None = None) -> Update:
        """Act on what a person did. The patches go to the other viewers, and back to the `source`."""
        resizes = event.id == ROOT and event.type == "resize"
        if source and resizes:
            source.page = event
        elif source and event.type != "width":
            source.acts += 1
        try:
            if resizes:
                update = Update(self._turn_to(event), [])
            else:
                self._mishap = None
                # A page holds as many rows as the viewer in use has room for.
                turned = self._turn_to(source.page if source else None)
                card, update = self.card, self._operate(event)
                update = update._replace(patches=turned + update.patches if card is self._card else [])
        except Exception as error:
            self._fail(error)
            return Update([], [])
        self.publish(update.patches, source)
        return update

    def tick(self, now: float) -> float | None:
        """Let the card follow its clock or its files, if that is due. Gives the time to call again."""
        if self._clock.beats(now) and self.visible:
            try:
                self._beat(now)
            except Exception as error:
                self._fail(error)
        return self._clock.wind(now, self.card.interval if self.visible else None)

    def catch_up(self) -> None:
        """Take in what other processes have done to the card. Hosts call it before they pass on a key."""

    def close(self) -> None:
        """Free what the card holds outside itself."""
        if self._card is not None:
            self._card.release()

    # The way out

    def publish(self, patches: Sequence[Patch], source: Attachment | None = None) -> None:
        """Show a change that was made to `card` directly."""
        warned, self._warned = self._warned, self.warning
        for attachment in list(self._attachments):
            if patches and attachment is not source:
                attachment.viewer.apply(patches)
            elif warned != self._warned:
                attachment.viewer.apply(())

    def replace(self, card: BaseCard) -> None:
        """Put another card in this one's place, for all its viewers."""
        if self._card is not None:
            self._card.release()
        self._card = card
        if self._page:
            card.handle(self._page)
        self._reload()

    def hand_on(self, later: LiveCard) -> None:
        """Move the viewers that follow to this card's next version."""
        for attachment in [attachment for attachment in self._attachments if attachment.follows]:
            self._attachments.remove(attachment)
            later.publish(later._turn_to(attachment.page))
            later._attachments.append(attachment)
            attachment.live = later
            attachment.viewer.reload()

    def _operate(self, event: Event) -> Update:
        return self.card.handle(event)

    def _beat(self, now: float) -> None:
        self.publish(self.card.tick().patches)

    def _turn_to(self, page: Event | None) -> list[Patch]:
        if page is None or page == self._page:
            return []
        self._page = page
        return self.card.handle(page).patches

    def _fail(self, error: Exception) -> None:
        """One card's fault must not cost the person the others. Its patches may be lost, so all reload."""
        contained(error, "operating a card")
        self._mishap = _FAILED
        self._reload()

    def _reload(self) -> None:
        self._warned = self.warning
        for attachment in list(self._attachments):
            attachment.viewer.reload()


def perform(effects: Sequence[Effect], open: Callable[[str], object], copy: Callable[[str], object]) -> None:
    """Carry out a press's effects, in order, by a host's own means. Replies go by `Delivery` instead."""
    for effect in effects:
        if isinstance(effect, Open):
            open(effect.url)
        elif isinstance(effect, Copy):
            copy(effect.text)
