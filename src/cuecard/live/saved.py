"""A live card in the store. Whatever a person does to it is saved before it shows."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Literal

from cuecard.card.base import BaseCard
from cuecard.catalog.fields import TEXT
from cuecard.live import making
from cuecard.live.card import Attachment, LiveCard
from cuecard.live.clock import earliest
from cuecard.live.copy import SavedCopy, Unsaved
from cuecard.live.lookout import Lookout
from cuecard.nodes import Effect, Event, Node, Patch, Reply, Update
from cuecard.store import Contents, Message, Record, Status, Store

if TYPE_CHECKING:
    from cuecard.sources import Files

# What changes by itself is saved this seldom, in seconds. What a person does is saved at once.
_TICK_SAVES = 5.0
_LOOKS_EVERY = 0.25
_UNCONFIRMED = "Your last answer may not have reached the agent. It is not sent again unless you press again."
_OVERTAKEN = (
    "Nothing was sent, since this card has just been changed elsewhere. Look it over and press again."
)
_ANSWERED = "Answered"
_DAMAGE = (ValueError, LookupError, TypeError, AttributeError)


class SavedCard(LiveCard):
    """One version of one card in a conversation. It is loaded on first use, and until then costs nothing."""

    def __init__(self, store: Store, record: Record) -> None:
        super().__init__(None)
        self.store = store
        self.committed = record.revision > 0
        self.superseded = False
        self.memo: Any = None
        """What the tool that owns this card left with it. Such a card is answered once."""
        self.is_direct = False
        """Whether its host is this very process, so that a reply never has to wait."""
        self.named: Sequence[str] = ()
        """The files that the person chose themselves, which pass the path rule wherever they lie."""
        self.background = False
        """Whether its host ticks it, so that its sources may be read while the host goes on."""
        self._copy = SavedCopy(store, record, self._rebuild, self._typed)
        self._files: Files | None = None
        self._picture: Node | None = None
        self._answered = False
        self._untouched = False
        self._fates: dict[str, Status] = {}
        self._texts: set[str] = set()
        self._saved_at = 0.0
        self._lookout: Lookout | None = None

    @classmethod
    def reopen(cls, store: Store, id: str) -> SavedCard | None:
        """One saved card, outside its conversation."""
        record = store.record(id)
        return record and cls(store, record)

    @property
    def record(self) -> Record:
        return self._copy.record

    @property
    def id(self) -> str:
        return self.record.id

    @property
    def call(self) -> str:
        return self.record.call

    @property
    def surface(self) -> str:
        return self.record.surface

    @property
    def title(self) -> str:
        return self.record.title

    @property
    def folder(self) -> str:
        return self.record.folder

    @property
    def loaded(self) -> bool:
        return self._card is not None

    @property
    def is_saved(self) -> bool:
        return self.record.revision > 0 and self._copy.is_written

    @property
    def card(self) -> BaseCard:
        if self._card is None:
            self._card = self._load()
            self._warned = self.warning
        return self._card

    @property
    def warning(self) -> str | None:
        doubtful = "unconfirmed" in self._fates.values() and not self.superseded
        return super().warning or (_UNCONFIRMED if doubtful else self.store.trouble)

    def tree(self) -> Node:
        if not self.superseded:
            return self.card.tree()
        if self._picture is None:
            self._picture = self.card.tree()
            self._unload()
        return self._picture

    def preview(self, id: str) -> list[Effect]:
        return [] if self.superseded else super().preview(id)

    def rows(self, id: str, start: int, count: int) -> dict[str, Any] | None:
        return None if self.superseded else super().rows(id, start, count)

    def feed(self, text: str, last: bool = False) -> None:
        super().feed(text, last)
        if last:
            self.save()

    def handle(self, event: Event, source: Attachment | None = None) -> Update:
        """A `Reply` among the effects is already in the outbox, and is delivered from there."""
        return Update([], []) if self.superseded else super().handle(event, source)

    def tick(self, now: float) -> float | None:
        if self._lookout and self._lookout.has_news(now):
            self.catch_up()
        return earliest(
            None if self.superseded else super().tick(now), self._lookout.next if self._lookout else None
        )

    def take_in_sources(self) -> bool:
        """Take in what has been read, seen or not. Gives whether more is to come."""
        if self._card is not None and self._card.loading:
            self.publish(self._card.tick().patches)
        self.save()
        return self._card is not None and self._card.loading

    def catch_up(self) -> None:
        if self._card is not None:
            self._copy.catch_up()
            self.follow_replies()

    def close(self) -> None:
        self.save()
        super().close()

    # A version's life

    def start(self, scripted: bool, earlier: SavedCard | None = None, edit: bool = False) -> bool:
        """Become a card that waits for its text. True if that goes on from the `earlier` version.

        That one stays usable until this one is committed, and what is done to it meanwhile carries over.
        """
        card: BaseCard | None = None
        if earlier:
            earlier.save()
            earlier.catch_up()
            self.rename(title=self.title or earlier.title)
            with suppress(*_DAMAGE):
                card = self._successor(earlier, scripted, edit)
        self._copy.begin_from(earlier._copy if earlier and card else None)
        if card is None:
            self._files = self._new_files()
        self.replace(card or making.blank(scripted, self.title, self._files))
        return card is not None

    def rename(self, *, title: str = "", surface: str = "") -> None:
        self._copy.record = self.record._replace(title=title or self.title, surface=surface or self.surface)
        if title and self._card is not None:
            self.publish(self._card.retitle(title))

    def commit(self, lazily: bool = False) -> None:
        """Have the card saved once its text is whole and, if `lazily`, the person has done something."""
        self.committed, self._untouched = True, lazily
        self.save()

    def adopt(self, other: SavedCard) -> bool:
        """Become a copy of another conversation's card as it stands. Its replies stay behind."""
        if contents := other._copy.read():
            self.committed = True
            self._copy.write(contents)
        return contents is not None

    def stand_alone(self) -> None:
        """Keep up with the store, and move on to each later version, with no conversation to do that."""
        self._lookout = Lookout(self.store, _LOOKS_EVERY)
        self._copy.follow_versions()

    def supersede(self) -> None:
        """A later version has taken over. Only this one's picture stays in memory."""
        self.save()
        self.superseded = True
        if self._card is not None:
            self.publish(self._card.supersede())
            self._picture = self._card.tree()
            self._unload()

    def save(self, messages: Sequence[Message] = ()) -> None:
        """Save the card if it has changed, with the replies that the change made."""
        card, wanted = self._card, self.committed and not (self.superseded or self._untouched)
        if wanted and card and card.phase.complete and self._files:
            self._copy.write(self._contents(card, self._files), messages)

    def unsaved(self) -> Unsaved | None:
        """What the store has yet to take, for a process that outlives this one to `take_over`."""
        return self._copy.unsaved()

    def take_over(self, unsaved: Unsaved) -> None:
        self._copy.take_over(unsaved)
        self.follow_replies()

    def follow_replies(self) -> None:
        """Have each button say what became of its last reply."""
        if self._card is not None:
            was_answered = self._is_answered()
            patches = self._track(self._card)
            if was_answered and not self._is_answered():
                self._rebuild()
                return
            if self._is_answered() and self._card.phase.acts:
                patches += self._card.supersede(_ANSWERED)
            self.publish(patches)

    # What the live card leaves to us

    def _operate(self, event: Event) -> Update:
        # A reply must not leave out what the person has not seen. Any other change can be merged.
        if event.type in ("press", "confirm") and self._copy.is_outdated():
            self._mishap = _OVERTAKEN
            self.catch_up()
            return Update([], [])
        card = self.card
        before = _work_on(card) if self._untouched else None
        update = card.handle(event)
        texts = [effect.text for effect in update.effects if isinstance(effect, Reply)]
        self._untouched = self._untouched and not texts and _work_on(card) == before
        if texts and self.memo is not None:
            self._answered, messages = True, [Message(texts[0], event.id, card.state)]
        else:
            messages = [Message(text, event.id) for text in texts]
        self.save(messages)
        if card is not self._card:
            return Update([], update.effects)
        if messages:
            update.patches.extend(self._track(card))
            update.patches.extend(card.supersede(_ANSWERED) if self._answered else ())
        self._pass_notes()
        return update

    def _beat(self, now: float) -> None:
        super()._beat(now)
        self._pass_notes()
        self._saved_at = self._saved_at or now
        if now - self._saved_at > _TICK_SAVES:
            self._saved_at = now
            self.save()

    # Between the card and its saved text

    def _contents(self, card: BaseCard, files: Files) -> Contents:
        saved = card.save()
        text = {name: saved.pop(name) for name in making.PROGRAM if name in saved}
        own = None if self.memo is None else {"memo": self.memo, "answered": self._answered}
        state = {"card": saved, "files": files.manifest(), "own": own, "named": self.named}
        program = self._copy.latest.program if self._copy.latest else json.dumps(text)
        return Contents(program, json.dumps(state), frozenset(files.digests()))

    def _parts(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """What the card saved, and what was saved around it."""
        contents = self._copy.read()
        if contents is None:
            raise LookupError(self.id)
        state = json.loads(contents.state)
        return state["card"] | json.loads(contents.program), state

    def _new_files(self, manifest: Any = None, like: Files | None = None) -> Files:
        """A reader that shares what the one it is `like` has parsed."""
        if like and str(like.folder) == os.path.realpath(self.folder):
            return like.successor(manifest)
        return making.files_on_demand(
            self.folder,
            self.store.snapshots,
            manifest=manifest,
            allow=self.named,
            conversation=self.record.conversation,
            background=self.background,
        )

    def _successor(self, earlier: SavedCard, scripted: bool, edit: bool) -> BaseCard:
        saved, state = earlier._parts()
        self.named = self.named or state.get("named", ())
        # A round may show another file than the last one, whose reader would refuse that.
        like = earlier._files if list(earlier.named) == list(self.named) else None
        files = self._files = self._new_files(state["files"], like)
        if scripted != (saved["kind"] == "script"):
            raise LookupError("A program and a script share no state.")
        # Marks move from the earlier version's data to the new, so that is loaded first.
        card = making.restored(saved, files)
        if not edit:
            files.forget()
        card.revise(edit)
        card.retitle(self.title)
        return card

    def _load(self) -> BaseCard:
        try:
            saved, state = self._parts()
            own, self.named = state["own"] or {}, state.get("named", ())
            self.memo, self._answered = own.get("memo"), own.get("answered", False)
            self._files = self._new_files(state["files"], self._files)
            card = making.restored(saved, self._files)
        except _DAMAGE:
            # Without a reader nothing is saved, so what the store has of this card stays as it is.
            self._files = None
            return making.notice(self.title, "The saved copy of this card is gone or damaged.")
        self._fates = {}
        self._track(card)
        self._copy.accept(self._contents(card, self._files))
        if self.superseded or self._is_answered():
            card.supersede(None if self.superseded else _ANSWERED)
        return card

    def _rebuild(self) -> None:
        if self._card is not None:
            self.replace(self._load())

    def _unload(self) -> None:
        self._typed()
        super().close()
        self._card = self._files = None
        self._copy.unload()

    def _track(self, card: BaseCard) -> list[Patch]:
        before, patches = self._fates, list[Patch]()
        on_its_way: Literal["sent", "waiting"] = "sent" if self.is_direct else "waiting"
        self._fates = {posted.message.control: posted.status for posted in self.store.outbox.of_card(self.id)}
        for control, status in self._fates.items():
            if before.get(control) != status:
                patches += card.track(control, on_its_way if status in ("pending", "claimed") else status)
        return patches

    def _is_answered(self) -> bool:
        return self._answered and "unconfirmed" not in self._fates.values()

    def _typed(self) -> set[str]:
        """The names of the fields that take free text."""
        if self._card is not None:
            self._texts = {field.args["name"] for field in self._card.fields() if field.spec.binding is TEXT}
        return self._texts

    def _pass_notes(self) -> None:
        for text in self.card.take_notes():
            self.store.outbox.add_note(self.record.conversation, f"Card {self.surface}: {text}")


def _work_on(card: BaseCard) -> dict[str, Any]:
    """What the person would miss. Sorting, filtering and scrolling are not that."""
    return {name: part for name, part in card.save().items() if name != "views"}
