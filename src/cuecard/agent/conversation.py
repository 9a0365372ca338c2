"""The cards of one conversation, for any host: calls come in, and results, replies and notes go out.

A call is a preview while it streams. The finished call commits it once, from its final text. A later
call with the same surface starts from a copy of the card, so a call that is cut off or refused leaves
the earlier version as it was. One thread drives a conversation.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cuecard.agent import commands, report
from cuecard.agent.arguments import Arguments, well_formed
from cuecard.agent.request import Refusal, Request, read_request, title_of
from cuecard.agent.tools import DIRECT, RENDER, SCRIPT, Channel, Result, find_tool
from cuecard.card.base import BaseCard
from cuecard.live.background import Soon, in_background, then
from cuecard.live.delivery import Delivery
from cuecard.live.lookout import Lookout
from cuecard.live.saved import SavedCard
from cuecard.store import Posted, Record, Store, new_id

if TYPE_CHECKING:
    from cuecard.sources.built_in import BuiltIn

_MODELS_OWN = (RENDER.name, SCRIPT.name)
# Seconds. Each key looks for itself, so this is only for answers that were given in another process.
_LOOKS_EVERY = 2.0


class _Stream:
    """A call or fence whose text is arriving. `base` is the version that its preview started from."""

    def __init__(self) -> None:
        self.arguments = Arguments("code")
        self.parts: list[str] = []
        self.base: SavedCard | None = None


class Conversation:
    """One conversation's cards, by the call that made each. With `soon`, no tool blocks the host's thread."""

    def __init__(
        self, store: Store, id: str, folder: str | os.PathLike[str], soon: Soon | None = None
    ) -> None:
        self.store = store
        self.id = id
        self.folder = os.fspath(folder)
        self.cards: dict[str, SavedCard] = {}
        self.replies = Delivery(store.outbox, id, self._settled, self._composer, soon)
        self._soon = soon
        self._lookout = Lookout(store, _LOOKS_EVERY)
        self._newest: dict[str, SavedCard] = {}
        self._streams: dict[str, _Stream] = {}
        self._abandoned: set[str] = set()
        self._closed = False

    def surface(self, surface: str) -> SavedCard | None:
        """The newest committed version of a card."""
        return self._newest.get(surface)

    # The store

    def sync(self) -> list[SavedCard]:
        """Take in every card that the store has for this conversation. Gives the new ones."""
        self._catch_up()
        records = [record for record in self.store.records(self.id) if record.call not in self.cards]
        return [self._admit(SavedCard(self.store, record)) for record in records]

    def resume(self, calls: Iterable[str], parents: Sequence[str] = ()) -> None:
        """Take in the cards of one branch. Those made before a fork are copied from the first parent that
        has them, so each conversation goes on with its own. The person's are on every branch."""
        found = {r.call: r for id in (*reversed(parents), self.id) for r in self.store.records(id)}
        wanted = [found[call] for call in dict.fromkeys(calls) if call in found and call not in self.cards]
        own = [record for record in found.values() if record.conversation == self.id]
        for place, record in enumerate(own):
            if record.tool == commands.NAME and record.call not in self.cards:
                later = {each.call for each in own[place:]}
                wanted.insert(
                    next((at for at, r in enumerate(wanted) if r.call in later), len(wanted)), record
                )
        for record in wanted:
            live = SavedCard(self.store, record)
            if record.conversation == self.id:
                self._admit(live)
                continue
            fork = SavedCard(self.store, record._replace(id=new_id(), conversation=self.id, revision=0))
            if fork.adopt(live):
                self._admit(fork)

    def tick(self, now: float, news: Callable[[], object]) -> float | None:
        """Keep up with the store, and call `news` if a reply may have come there. Gives the next time."""
        if not self._newest:
            return None
        if self._lookout.has_news(now):
            self._catch_up()
            news()
        return self._lookout.next

    def when_read(self, live: SavedCard) -> Future[BaseCard]:
        """The card, once its sources are read and on the disk. The person has it meanwhile."""
        card, read = live.card, Future[BaseCard]()

        def look(waited: object = None) -> None:
            try:
                if not self._closed and live.take_in_sources():
                    return in_background(partial(card.wait, 1.0), self._soon).add_done_callback(look)
            except Exception as error:
                return read.set_exception(error)
            # What took long to read takes long to sync.
            synced = in_background(self.store.sync, self._soon if waited else None)
            return synced.add_done_callback(lambda _: read.set_result(card))

        look()
        return read

    def close(self) -> None:
        self._closed = True
        for live in self.cards.values():
            live.close()

    # What the person does

    def command(self, line: str, answer: str | None = None) -> SavedCard:
        """Run `/card`, or raise a `Refusal` for the person. `answer` is the agent's last."""
        return self.open(commands.built_in(line, Path(self.folder), self.store.folder, answer))

    def open(self, card: BuiltIn) -> SavedCard:
        """Show a built-in card. It goes on from its last round, wherever that was."""
        id, last, earlier = new_id(), self.store.last_round(card.surface), self._newest.get(card.surface)
        if last and (earlier is None or (earlier.id != last.id and earlier.is_saved)):
            earlier = SavedCard(self.store, last)
        live = SavedCard(
            self.store, Record(id, self.id, id, card.surface, commands.NAME, card.title, str(card.folder))
        )
        live.background = self._soon is not None
        live.named = [os.path.realpath(card.folder / path) for path in card.named]
        live.start(False, earlier)
        live.feed(card.program, last=True)
        live.commit()
        self.when_read(live)
        return self._admit(live)

    # What the model does

    def delta(self, call: str, tool: str, fragment: str) -> SavedCard:
        """Draw a card tool's call as far as this piece of its arguments' JSON takes it."""
        live = self._card(call, tool)
        stream = self._streams.get(call)
        if stream is None:
            return live
        code = stream.arguments.feed(fragment)
        stream.parts.append(code)
        given = stream.arguments.values
        base = self._newest.get(str(given.get("surfaceID")))
        if base is not stream.base and base and base.record.tool == tool == RENDER.name:
            # `edit` may come last. Read as an edit, a whole program looks much as it will in the end.
            stream.base, code = base, "".join(stream.parts)
            live.start(False, base, edit=given.get("edit") is not False)
        if (title := title_of(given.get("title"))) != live.title:
            live.rename(title=title)
        live.feed(code)
        return live

    def abandon(self, call: str) -> None:
        """Drop the preview of a call that will not run, or the card that an interrupted one may yet bring."""
        self._abandoned.add(call)
        if self._streams.pop(call, None):
            self.cards.pop(call).supersede()

    def call(
        self, call: str, tool: str, arguments: Mapping[str, Any], seen: bool = True, channel: Channel = DIRECT
    ) -> Future[Result]:
        """Run any tool but the one that waits. `seen` says whether a person could see a card."""
        if tool in _MODELS_OWN:
            return then(in_background(partial(self._show, call, tool, arguments), None), lambda shown: shown)
        run = find_tool(tool).run
        assert run is not None
        running = in_background(partial(run, dict(arguments), self.id, seen, channel), self._soon)
        return then(running, partial(self._present, call, tool))

    def run(self, call: str, tool: str, arguments: Mapping[str, Any]) -> Result:
        """`call`, for a program that has nothing else to do meanwhile, and so gave no `soon`."""
        return self.call(call, tool, arguments).result(0)

    def fence(self, key: str, text: str, closed: bool) -> SavedCard:
        """Draw a fence from its text so far. A fence has no result, so its problems become a note."""
        live = self._card(key, RENDER.name)
        stream = self._streams.get(key)
        if stream is None:
            return live
        text = well_formed(text)
        if not closed:
            self._feed(live, stream, text)
            return live
        self._commit(key, RENDER.name, Request(text), even_empty=True)
        then(self.when_read(live), partial(self._note_problems, live.surface))
        return live

    # What the model is told

    def add_note(self, text: str) -> None:
        self.store.outbox.add_note(self.id, text)

    def take_notes(self) -> str | None:
        """What the model should be told, unseen by the user, with its next turn."""
        return "\n".join(dict.fromkeys(self.store.outbox.take_notes(self.id))) or None

    def _note_problems(self, surface: str, card: BaseCard) -> None:
        if problems := report.problems(card):
            self.add_note("\n".join([f"Your genui fence (surfaceID {surface}) had problems:", *problems]))

    def _show(self, call: str, tool: str, arguments: Mapping[str, Any]) -> Result | Future[Result]:
        try:
            live = self._commit(call, tool, read_request(arguments))
        except Refusal as refusal:
            self.abandon(call)
            return Result(str(refusal), is_error=True)
        return then(self.when_read(live), lambda card: Result(report.shown(card, live.surface)))

    def _present(self, call: str, tool: str, result: Result) -> Result:
        """Show the card that came with another tool's result. One that outlasted its call has no place."""
        if result.card is None or call in self._abandoned or self._closed:
            return result._replace(card=None)
        title, code, memo = result.card
        self._card(call, tool).memo = memo
        try:
            live = self._commit(call, tool, Request(code, title_of(title)))
        except Refusal as refusal:
            self.abandon(call)
            return Result(str(refusal), is_error=True)
        return result._replace(text=f"{result.text}\nCard shown, surfaceID {live.surface}.", card=None)

    def _card(self, call: str, tool: str) -> SavedCard:
        if call not in self.cards:
            id = new_id()
            live = SavedCard(self.store, Record(id, self.id, call, f"ui_{id}", tool, "", self.folder))
            self.cards[call], self._streams[call] = live, _Stream()
            live.background = self._soon is not None
            live.start(tool == SCRIPT.name)
        return self.cards[call]

    def _feed(self, live: SavedCard, stream: _Stream, text: str, last: bool = False) -> None:
        """Bring the card to this text, which as a rule goes on from what it has had."""
        fed = "".join(stream.parts)
        if not text.startswith(fed):
            live.start(live.record.tool == SCRIPT.name)
            fed = ""
        stream.parts = [text]
        live.feed(text[len(fed) :], last)

    def _commit(self, call: str, tool: str, request: Request, even_empty: bool = False) -> SavedCard:
        live = self._card(call, tool)
        stream = self._streams.get(call)
        if stream is None:
            return live
        base = self._base(tool, request)
        if base or stream.base:
            # The person may have used the earlier version since the preview copied it.
            revised = live.start(tool == SCRIPT.name, base, request.edit)
            if request.edit and not revised:
                raise Refusal(f"The saved copy of {request.surface} is gone. Send the whole program.")
            stream.parts = []
        live.rename(title=request.title)
        self._feed(live, stream, request.code, last=True)
        if not even_empty and not live.card.has_content:
            raise Refusal(report.refused(live.card))
        del self._streams[call]
        live.rename(surface=request.surface)
        live.commit()
        return self._admit(live)

    def _base(self, tool: str, request: Request) -> SavedCard | None:
        """The version whose state the new one keeps."""
        earlier = self._newest.get(request.surface)
        if earlier and earlier.record.tool not in _MODELS_OWN:
            raise Refusal(f"{request.surface} belongs to {earlier.record.tool}, and cannot be changed.")
        if request.edit and earlier and not earlier.record.tool == tool == RENDER.name:
            raise Refusal("`edit` is only for a GenUI card, not for a script. Send the whole program.")
        if request.edit and not earlier:
            known = [surface for surface, live in self._newest.items() if live.record.tool == RENDER.name]
            choice = f"The latest are {', '.join(known[-5:])}." if known else "There is none yet."
            raise Refusal(f"`edit` needs the surfaceID of an earlier GenUI card. {choice}")
        return earlier

    def _admit(self, live: SavedCard) -> SavedCard:
        self.cards[live.call], live.background = live, self._soon is not None
        earlier = self._newest.pop(live.surface, None)
        self._newest[live.surface] = live
        if earlier:
            earlier.hand_on(live)
            earlier.supersede()
        return live

    def _catch_up(self) -> None:
        """A card that nobody looks at catches up when it is next drawn or used."""
        for live in self._newest.values():
            if live.visible:
                live.catch_up()

    def _settled(self, card: str) -> None:
        for live in self.cards.values():
            if live.id == card:
                live.follow_replies()

    def _composer(self, posted: Posted) -> Callable[[], str]:
        known = (live for live in self.cards.values() if live.id == posted.card)
        live = next(known, None) or SavedCard.reopen(self.store, posted.card)
        assert live is not None and live.card and posted.message.state is not None
        answer = find_tool(live.record.tool).answer
        assert answer is not None
        return partial(answer, live.memo, posted.message.state, self.id)
