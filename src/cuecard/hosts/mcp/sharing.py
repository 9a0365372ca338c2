"""Cards in a conversation that may stand for many chats.

Two chats may think of the same `surfaceID`, so a card's own is that name with an ending that only its result
tells. The bare name still leads to the card, until there is a sign of a second chat. Only the full id leads
to a card of an earlier server.
"""

from __future__ import annotations

import re
import secrets
from typing import Any

from cuecard.agent.conversation import Conversation
from cuecard.agent.request import Refusal, title_of
from cuecard.agent.tools import CARD_TOOLS, GUIDE, WAIT, Tool
from cuecard.hosts.mcp.chats import is_shared
from cuecard.store import Store

_LONGEST_NAME = 93
# It names no other card, since whoever has an id can take that card's answer.
_UNKNOWN = "There is no card with this surfaceID. Give the one from the card's result."


class Sharing:
    """Keeps each chat to its own cards."""

    def __init__(self) -> None:
        self._begun = self._several = False

    def home(self, own: Conversation, tool: Tool, given: dict[str, Any]) -> str:
        """The conversation that a call belongs in: this server's `own`, or that of the card that it names."""
        name = given.get("surfaceID")
        if tool not in (*CARD_TOOLS, WAIT) or not isinstance(name, str) or own.surface(name):
            return own.id
        home = next(filter(is_shared, own.store.conversations(name)), own.id)
        # Chats go on that began before this server did, and nothing tells how many.
        self._several |= home != own.id
        return home

    def arguments(self, conversation: Conversation, tool: Tool, given: dict[str, Any]) -> dict[str, Any]:
        """A call's arguments with the card's own `surfaceID`. Raises a `Refusal` if that is in doubt."""
        # A chat reads the guide once, before its first card.
        reads_guide = tool is GUIDE and not given.get("topic")
        self._several |= reads_guide and self._begun
        self._begun |= reads_guide or tool in CARD_TOOLS
        name = given.get("surfaceID")
        if tool not in (*CARD_TOOLS, WAIT) or (isinstance(name, str) and conversation.surface(name)):
            return given
        is_whole = tool is not WAIT and not given.get("edit")
        if not isinstance(name, str) or not name:
            if is_whole:
                return given
            raise Refusal(_UNKNOWN)
        is_named = re.compile(re.escape(name[:_LONGEST_NAME]) + "_[0-9a-f]{6}").fullmatch
        titles = {live.surface: live.title for live in conversation.cards.values() if is_named(live.surface)}
        in_doubt = self._several or len(titles) > 1
        if not in_doubt and titles and (not is_whole or title_of(given.get("title")) in titles.values()):
            return {**given, "surfaceID": next(iter(titles))}
        if is_whole:
            return {**given, "surfaceID": _full_id(name, conversation.store)}
        raise Refusal(_UNKNOWN)

    def notes(self, conversation: Conversation, surface: object) -> str | None:
        """What has happened in the card of this call. The others' notes wait for their own chats."""
        own = []
        for note in dict.fromkeys(conversation.store.outbox.take_notes(conversation.id)):
            if not self._several or note.startswith(f"Card {surface}:"):
                own.append(note)
            else:
                conversation.add_note(note)
        return "\n".join(own) or None


def _full_id(name: str, store: Store) -> str:
    """One that no saved card has."""
    while store.conversations(id := f"{name[:_LONGEST_NAME]}_{secrets.token_hex(3)}"):
        pass
    return id
