"""Cards as an MCP App: a fixed shell, and the two app-only tools through which it reaches a card.

The shell's token admits previews, which read nothing and send nothing. A card's token comes with its
result's `_meta`. It names the card in the store, so a view outlives the server that made it.
"""

from __future__ import annotations

import asyncio
import json
import secrets
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

from cuecard.agent.conversation import Conversation
from cuecard.agent.entry import Entry
from cuecard.agent.request import title_of
from cuecard.agent.tools import Tool
from cuecard.card import Card
from cuecard.hosts.pages.assets import page_script
from cuecard.hosts.relay import Relay
from cuecard.render.html import HtmlViewer, stylesheet

T = TypeVar("T")

SHELL_URI = "ui://cuecard/card.html"
KEY = "card"
STATIC = "This is a picture of the card: here it cannot be operated. Answer in the chat."

# A view that was dropped to make room starts again from the store on its next call.
_MOST_VIEWS, _MOST_PREVIEWS = 256, 16

_NEEDS_TOKEN = {"type": "object", "properties": {"token": {"type": "string"}}, "required": ["token"]}
PREVIEW = Tool("cuecard_preview", "For a card's own view: draws a program as it arrives.", _NEEDS_TOKEN)
VIEW = Tool("cuecard_view", "For a card's own view: relays clicks and keys.", _NEEDS_TOKEN)
APP_TOOLS = (PREVIEW, VIEW)


class Views:
    def __init__(self, conversation: Callable[[str], Conversation]) -> None:
        self._conversation = conversation
        self._token = secrets.token_urlsafe(24)
        self._previews: dict[str, tuple[Card, HtmlViewer]] = {}
        self._relays: dict[str, Relay] = {}

    def shell(self) -> str:
        here = Path(__file__).parent
        constants = f"const SHELL = {json.dumps(self._token)}, VERSION = {json.dumps(version('cuecard'))};"
        script = "\n".join([constants, page_script(), (here / "app.js").read_text("utf-8")])
        page = (here / "app.html").read_text("utf-8")
        return page.replace("/* stylesheet */", stylesheet()).replace("/* script */", script)

    def ticket(self, conversation: str, entry: Entry) -> dict[str, Any]:
        """What a view needs to operate the card, or to draw it where it cannot reach us."""
        picture = HtmlViewer(entry, KEY, inert=True)
        picture.tell(STATIC)
        return {"token": f"{conversation}/{entry.call}", "picture": picture.frame()}

    async def call(self, tool: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """Run an app-only tool, or raise `PermissionError`."""
        token, view = str(arguments.get("token")), str(arguments.get("view"))
        if tool == VIEW.name:
            return await self._operate(token, view, arguments)
        if not secrets.compare_digest(token.encode(), self._token.encode()):
            raise PermissionError("This tool is for a card's own view.")
        return self._preview(view, arguments)

    def _preview(self, view: str, arguments: dict[str, Any]) -> dict[str, Any]:
        if arguments.get("restart") or view not in self._previews:
            card = Card()
            _keep(self._previews, view, (card, HtmlViewer(card, KEY, inert=True)), _MOST_PREVIEWS)
        card, session = self._previews[view]
        session.apply(card.retitle(title_of(arguments.get("title"))))
        session.apply(card.feed(str(arguments.get("text", ""))))
        return {"frame": session.frame()}

    async def _operate(self, token: str, view: str, arguments: dict[str, Any]) -> dict[str, Any]:
        id, _, call = token.rpartition("/")
        conversation = self._conversation(id) if id.startswith("mcp-") else None
        if conversation:
            conversation.sync()
        if conversation is None or call not in conversation.entries:
            raise PermissionError("The card is not among the saved ones, or this is not its view.")
        for receipt in _list(arguments, "settled"):
            conversation.settle(int(receipt["id"]), bool(receipt["sent"]))
        if arguments.get("fresh") == "first":
            self._previews.pop(view, None)
            conversation.recover()
        relay = self._relay(f"{token}/{view}", conversation.entries[call], bool(arguments.get("fresh")))
        for message in _list(arguments, "messages"):
            relay.receive(message)
        interval = relay.tick()
        replies = []
        while letter := conversation.claim(relay.entry.surface):
            replies.append({"id": letter.id, "text": await asyncio.to_thread(letter.compose)})
        return {"frame": relay.frame(), "replies": replies, "interval": interval}

    def _relay(self, name: str, entry: Entry, fresh: bool) -> Relay:
        relay = self._relays.pop(name, None)
        if relay and fresh:
            relay.close()
        if relay is None or fresh:
            relay = Relay(entry, KEY)
        if dropped := _keep(self._relays, name, relay, _MOST_VIEWS):
            dropped.close()
        return relay


def _list(arguments: dict[str, Any], name: str) -> list[Any]:
    given = arguments.get(name)
    return given if isinstance(given, list) else []


def _keep(held: dict[str, T], name: str, item: T, most: int) -> T | None:
    """Add an item, and give the oldest one if it had to go."""
    held[name] = item
    return held.pop(next(iter(held))) if len(held) > most else None
