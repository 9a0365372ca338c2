"""One version of one card in a conversation. Whatever a person does to it is saved before it shows."""

from __future__ import annotations

import json
import time
from collections.abc import Callable, Sequence
from typing import Any

from cuecard.agent import kinds
from cuecard.card.base import BaseCard
from cuecard.nodes import Effect, Event, Node, Patch, Reply, Update
from cuecard.sources import Files
from cuecard.store import Contents, Message, Record, Store

Watcher = Callable[[list[Patch] | None], None]

# What changes by itself is saved this seldom, in seconds. What a person does is saved at once.
_TICK_SAVES = 5.0
_UNCONFIRMED = "Your last answer may not have reached the agent. It is not sent again unless you press again."
_ANSWERED = "Answered"


class Entry:
    """`watchers` hear of the changes that `handle` does not return. `None` tells them to take a new tree."""

    def __init__(self, store: Store, record: Record) -> None:
        self.record = record
        self.watchers: list[Watcher] = []
        self.superseded = False
        self._store = store
        self._card: BaseCard | None = None
        self._files: Files | None = None
        self._own: dict[str, Any] | None = None
        self._written: Contents | None = None
        self._written_at = 0.0
        self._unconfirmed = False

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
    def committed(self) -> bool:
        return self.record.revision > 0

    @property
    def loaded(self) -> bool:
        return self._card is not None

    @property
    def card(self) -> BaseCard:
        """Loaded from the store on first use, so a resumed card costs nothing until it is drawn."""
        if self._card is None:
            self._card = self._load()
        return self._card

    @property
    def memo(self) -> Any:
        """What the tool that owns this card left with it."""
        return self.card and self._own and self._own["memo"]

    @property
    def warning(self) -> str | None:
        """What a host should show with the card."""
        return _UNCONFIRMED if self.card.phase == "live" and self._unconfirmed else self._store.trouble

    def tree(self) -> Node:
        return self.card.tree()

    def preview(self, id: str) -> list[Effect]:
        return self.card.preview(id)

    def handle(self, event: Event) -> Update:
        """A `Reply` among the effects is already in the outbox, and is delivered from there."""
        update = self.card.handle(event)
        texts = [effect.text for effect in update.effects if isinstance(effect, Reply)]
        if texts and self._own is not None:
            self._own["answered"] = True
            self.save([Message(texts[0], event.id, self.card.state)])
            update = update._replace(patches=[*update.patches, *self.card.supersede(_ANSWERED)])
        else:
            self.save([Message(text, event.id) for text in texts])
        self._pass_notes()
        return update

    def tick(self) -> None:
        self.announce(self.card.tick().patches)
        self._pass_notes()
        if time.monotonic() - self._written_at > _TICK_SAVES:
            self.save()

    def announce(self, patches: list[Patch] | None) -> None:
        if patches != []:
            for watcher in list(self.watchers):
                watcher(patches)

    def hold(self, card: BaseCard, files: Files) -> None:
        """Make `card` this entry's card."""
        self.release()
        self._card, self._files = card, files
        self.announce(None)

    def own(self, memo: Any) -> None:
        self._own = {"memo": memo, "answered": False}

    def copy(self, folder: str) -> tuple[BaseCard, Files] | None:
        """The card as it stands, for a later version to start from. This one stays usable meanwhile."""
        self.save()
        found = self._restore(folder)
        return found[:2] if found else None

    def commit(self, surface: str) -> None:
        self.record = self.record._replace(surface=surface, revision=1)
        self.save()

    def save(self, messages: Sequence[Message] = ()) -> None:
        """Save the card if it is live and has changed, with the replies that the change made."""
        if (
            not self.committed
            or self._card is None
            or self._files is None
            or self._card.phase == "superseded"
        ):
            return
        contents = self._contents(self._card, self._files)
        if messages or contents != self._written:
            self.record = self._store.save(self.record, contents, messages)
            self._written = contents
        self._written_at = time.monotonic()
        self._unconfirmed &= not messages

    def supersede(self) -> None:
        self.save()
        self.superseded = True
        if self._card is not None:
            self.announce(self._card.supersede())
            self._card.release()

    def reload(self, record: Record) -> None:
        """Drop the card in memory for what the store now holds."""
        self.release()
        self.record, self._card = record, None
        self.announce(None)

    def release(self) -> None:
        if self._card is not None:
            self._card.release()

    def _contents(self, card: BaseCard, files: Files) -> Contents:
        saved = card.save()
        text = {name: saved.pop(name) for name in kinds.PROGRAM if name in saved}
        program = self._written.program if self._written else json.dumps(text)
        state = json.dumps({"card": saved, "files": files.manifest(), "own": self._own})
        return Contents(program, state, frozenset(files.digests()))

    def _restore(self, folder: str) -> tuple[BaseCard, Files, dict[str, Any] | None] | None:
        contents = self._store.load(self.id)
        if contents is None:
            return None
        try:
            state = json.loads(contents.state)
            files = Files(folder, self._store.snapshots, manifest=state["files"])
            saved = state["card"] | json.loads(contents.program)
            return kinds.restored(saved, files), files, state["own"]
        except (ValueError, LookupError, TypeError, AttributeError):
            return None

    def _load(self) -> BaseCard:
        found = self._restore(self.record.folder)
        if found is None:
            # Without a reader nothing is saved, so what the store has of this card stays as it is.
            self._files = None
            return kinds.notice(self.title, "The saved copy of this card is gone or damaged.")
        card, self._files, self._own = found
        latest = {posted.message.control: posted.status for posted in self._store.outbox.of_card(self.id)}
        doubtful = [control for control, status in latest.items() if status == "unconfirmed"]
        self._unconfirmed = bool(doubtful)
        for control in doubtful:
            card.unsend(control)
        self._written, self._written_at = self._contents(card, self._files), time.monotonic()
        if self.superseded:
            card.supersede()
            card.release()
        elif self._own and self._own["answered"] and not doubtful:
            card.supersede(_ANSWERED)
        return card

    def _pass_notes(self) -> None:
        for text in kinds.notes(self.card):
            self._store.outbox.add_note(self.record.conversation, f"Card {self.surface}: {text}")
