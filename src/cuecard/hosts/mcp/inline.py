"""Cards as an MCP App: a fixed shell, and the two app-only tools through which it reaches a card.

The shell's token admits previews. A card's token comes with its result's `_meta`, and names the card in the
store, so a view outlives the server that made it. Some hosts drop `_meta`. So the result's text has a
*reference* too, which is no secret: only together with the shell's token does it give the card's.
"""

from __future__ import annotations

import asyncio
import hashlib
import json
import os
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

from cuecard.agent.conversation import Conversation
from cuecard.agent.request import title_of
from cuecard.agent.tools import Tool
from cuecard.card import Card
from cuecard.hosts.pages.assets import page_script
from cuecard.hosts.pages.view import PageView
from cuecard.live.saved import SavedCard
from cuecard.render.html import HtmlViewer, stylesheet
from cuecard.store import Posted

T = TypeVar("T")

SHELL_URI = "ui://cuecard/card.html"
KEY = "card"
STATIC = "This is a picture of the card: here it cannot be operated. Answer in the chat."

# A view that was dropped to make room starts again from the store on its next call.
_MOST_VIEWS, _MOST_PREVIEWS = 256, 16
# Claude Desktop swaps a result of over 150,000 characters for a pointer.
_LARGEST_PICTURE = 60_000

_NEEDS_TOKEN = {"type": "object", "properties": {"token": {"type": "string"}}, "required": ["token"]}
PREVIEW = Tool("cuecard_preview", "For a card's own view: draws a program as it arrives.", _NEEDS_TOKEN)
VIEW = Tool("cuecard_view", "For a card's own view: relays clicks and keys.", _NEEDS_TOKEN)
APP_TOOLS = (PREVIEW, VIEW)


class Views:
    """The views that a client has mounted, each of one call."""

    def __init__(self, conversation: Callable[[str], Conversation], home: Path) -> None:
        self.have_called = False
        """Whether any has reached its card, which is the only proof that the client shows them."""
        self._conversation, self._home = conversation, home
        self._previews: dict[str, tuple[Card, HtmlViewer]] = {}
        self._views: dict[str, PageView] = {}

    @cached_property
    def _token(self) -> str:
        """The same at each start, since a host may keep the shell."""
        file, token = self._home / "app-token", secrets.token_urlsafe(24)
        with suppress(OSError, ValueError):
            if len(kept := file.read_text("ascii")) == len(token):
                return kept
        with suppress(OSError):
            self._home.mkdir(0o700, parents=True, exist_ok=True)
            with open(file, "w", opener=lambda path, flags: os.open(path, flags, 0o600)) as out:
                out.write(token)
        return token

    def shell(self) -> str:
        here = Path(__file__).parent
        constants = f"const SHELL = {json.dumps(self._token)}, VERSION = {json.dumps(version('cuecard'))};"
        script = "\n".join([constants, page_script(), (here / "app.js").read_text("utf-8")])
        page = (here / "app.html").read_text("utf-8")
        return page.replace("/* stylesheet */", stylesheet()).replace("/* script */", script)

    def ticket(self, conversation: str, live: SavedCard) -> dict[str, Any]:
        """What a view needs to operate the card, or to draw it where it cannot reach us."""
        picture = HtmlViewer(live, KEY, inert=True)
        picture.tell(STATIC)
        frame = picture.frame()
        fits = len(json.dumps(frame)) <= _LARGEST_PICTURE
        return {"token": f"{conversation}/{live.call}", "picture": frame if fits else None}

    async def call(self, tool: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """Run an app-only tool, or raise `PermissionError`."""
        token, view = str(arguments.get("token")), str(arguments.get("view"))
        if tool == VIEW.name:
            return await self._operate(token, view, arguments)
        if not secrets.compare_digest(token.encode(), self._token.encode()):
            raise PermissionError("This tool is for a card's own view.")
        if "reference" not in arguments:
            return self._preview(view, arguments)
        id, _, digest = str(arguments["reference"]).rpartition("/")
        conversation, call = self._find(id, lambda call: _digest(call) == digest)
        return {"token": f"{conversation.id}/{call}"}

    def _find(self, id: str, is_it: Callable[[str], bool]) -> tuple[Conversation, str]:
        if id.startswith("mcp-"):
            conversation = self._conversation(id)
            conversation.sync()
            for call in filter(is_it, conversation.cards):
                return conversation, call
        raise PermissionError("The card is not among the saved ones, or this is not its view.")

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
        conversation, _ = self._find(id, call.__eq__)
        self.have_called = True
        for receipt in _list(arguments, "settled"):
            conversation.replies.settle(int(receipt["id"]), bool(receipt["sent"]))
        if arguments.get("fresh") == "first":
            self._previews.pop(view, None)
            conversation.replies.recover()
        live = conversation.cards[call]
        shown = self._view(f"{token}/{view}", live, bool(arguments.get("fresh")))
        live.catch_up()
        for message in _list(arguments, "messages"):
            shown.receive(message)
        # A view calls only while it is in sight, or for a person.
        now, shown.attachment.visible = time.monotonic(), True
        due = live.tick(now)
        shown.attachment.visible = False
        replies: list[dict[str, Any]] = []

        def send(posted: Posted, text: str) -> None:
            replies.append({"id": posted.id, "text": text})

        while composing := conversation.replies.deliver_one(send, live.surface):
            await asyncio.wait([asyncio.wrap_future(composing)])
        return {"frame": shown.frame(), "replies": replies, "interval": due and max(due - now, 0.001)}

    def _view(self, name: str, live: SavedCard, fresh: bool) -> PageView:
        view = self._views.pop(name, None)
        if view and fresh:
            view.close()
        if view is None or fresh:
            # Each version has a view of its own in the chat.
            view = PageView(live, KEY, follows=False)
        if dropped := _keep(self._views, name, view, _MOST_VIEWS):
            dropped.close()
        return view


def reference(conversation: str, live: SavedCard) -> str:
    """The line of a result by which its view can ask for the card."""
    return f"For the card's view: {conversation}/{_digest(live.call)}"


def _digest(call: str) -> str:
    return hashlib.sha256(call.encode()).hexdigest()[:10]


def _list(arguments: dict[str, Any], name: str) -> list[Any]:
    given = arguments.get(name)
    return given if isinstance(given, list) else []


def _keep(held: dict[str, T], name: str, item: T, most: int) -> T | None:
    """Add an item, and give the oldest one if it had to go."""
    held[name] = item
    return held.pop(next(iter(held))) if len(held) > most else None
