"""The ASGI app. Each page has a secret address, and answers only the hosts and the origin that it should."""

from __future__ import annotations

import asyncio
import json
import secrets
import time
from base64 import b64encode
from collections.abc import Callable, Iterable
from contextlib import suppress
from hashlib import sha256

from starlette.applications import Starlette
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.types import Receive, Scope, Send
from starlette.websockets import WebSocket, WebSocketDisconnect

from cuecard.hosts.pages.assets import page_script, script
from cuecard.hosts.pages.page import OnUpdate, Page, Tab
from cuecard.hosts.pages.peers import is_another_users
from cuecard.render.html.document import document
from cuecard.render.html.markup import escape

LOOPBACK = ("127.0.0.1", "localhost", "[::1]")

_POLICY_VIOLATION = 1008
_LATE_SECONDS = 2.0
"""By then the page has said that its link has stalled, and that nothing is sent."""
_MOST_ENDED = 100
_SPENT = (
    "This link works once, and only for the user who runs Cuecard. Open the address that the command "
    "printed, or find the card with `cuecard list`."
)


class CardApp:
    """An ASGI app that serves pages of cards, alone or mounted in another app.

    `hosts` are the names by which it may be reached, on any port, since a tunnel may change the port.
    Pages may be framed by their own origin.
    """

    def __init__(self, hosts: Iterable[str] = LOOPBACK) -> None:
        self._hosts = frozenset(host.lower() for host in hosts)
        self._pages: dict[bytes, Page] = {}
        self._ended: dict[bytes, str] = {}  # The last words of closed pages, for a tab that was cut off.
        self._tickets: dict[bytes, Page] = {}
        routes = [
            Route("/{token}/", self._document),
            Route("/{token}/once", self._redeem),
            WebSocketRoute("/{token}/socket", self._socket),
        ]
        self._app = Starlette(routes=routes)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._app(scope, receive, send)

    def page(
        self,
        title: str = "Cuecard",
        on_update: OnUpdate | None = None,
        on_dismiss: Callable[[str], object] | None = None,
    ) -> Page:
        """A new page, for the cards of one conversation."""
        page = Page(title, on_update, on_dismiss)
        self._pages[_digest(page.token)] = page
        return page

    def ticket(self, page: Page) -> str:
        """A path that leads to the page once. It is for a browser's arguments, which anyone can list."""
        ticket = secrets.token_urlsafe(24)
        self._tickets[_digest(ticket)] = page
        return f"/{ticket}/once"

    def close(self, page: Page, words: str = "This page has been closed.") -> None:
        """Forget a page. Its address stops working, and its tabs are told and disconnected."""
        self._pages.pop(_digest(page.token), None)
        self._tickets = {ticket: other for ticket, other in self._tickets.items() if other is not page}
        page.finish(words)
        self._ended[_digest(page.token)] = words
        if len(self._ended) > _MOST_ENDED:
            del self._ended[next(iter(self._ended))]

    def _admit(self, connection: HTTPConnection) -> bytes:
        """The digest of the token, if the request comes from where it may."""
        host = connection.headers.get("host", "").lower()
        name, colon, port = host.rpartition(":")
        if (name if colon and port.isdigit() else host) not in self._hosts:
            return b""
        origin = connection.headers.get("origin")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            return b""
        return _digest(connection.path_params["token"])

    async def _redeem(self, request: Request) -> Response:
        digest, ends = self._admit(request), (request.client, request.scope.get("server"))
        if digest not in self._tickets or is_another_users(*ends):
            return PlainTextResponse(_SPENT, 403)
        return RedirectResponse(f"..{self._tickets.pop(digest).path}", 303, {"Cache-Control": "no-store"})

    async def _document(self, request: Request) -> Response:
        page = self._pages.get(self._admit(request))
        if page is None:
            return PlainTextResponse("This is not the address of a page of cards.", 403)
        code = page_script() + script("socket.js")
        body = (
            f'<main id="cc-cards"><h1 class="cc-page-title">{escape(page.title)}</h1>'
            '<p class="cc-waiting">Cards will appear here.</p></main>'
            f'<div id="cc-link" role="status"><span></span></div><script>{code}</script>'
        )
        policy = (
            f"default-src 'none'; script-src 'sha256-{b64encode(sha256(code.encode()).digest()).decode()}'; "
            "style-src 'unsafe-inline'; img-src data:; connect-src 'self'; base-uri 'none'; "
            "form-action 'none'; frame-ancestors 'self'"
        )
        headers = {
            "Content-Security-Policy": policy,
            "Cache-Control": "no-store",
            "Referrer-Policy": "no-referrer",
            "X-Content-Type-Options": "nosniff",
        }
        return HTMLResponse(document(page.title, body), headers=headers)

    async def _socket(self, socket: WebSocket) -> None:
        page = self._pages.get(digest := self._admit(socket))
        if page is None:
            if digest in self._ended:
                await socket.accept()
                await socket.send_json({"frames": [], "finished": self._ended[digest]})
            await socket.close(_POLICY_VIOLATION)
            return
        await socket.accept()
        tab = page.join(socket.query_params.get("tab", "")[:40])
        tab.wake(beat=time.monotonic())
        halves = [asyncio.create_task(_write(socket, tab)), asyncio.create_task(_read(socket, page, tab))]
        try:
            done, _ = await asyncio.wait(halves, return_when=asyncio.FIRST_COMPLETED)
            with suppress(WebSocketDisconnect):
                for half in done:
                    half.result()
        finally:
            page.leave(tab)
            for half in halves:
                half.cancel()


def _digest(token: str) -> bytes:
    """Pages are looked up by digest, so the time that a look-up takes says nothing of their tokens."""
    return sha256(token.encode(errors="replace")).digest()


async def _read(socket: WebSocket, page: Page, tab: Tab) -> None:
    while (packet := await socket.receive())["type"] == "websocket.receive":
        try:
            message = json.loads(packet.get("text") or "null", parse_constant=lambda _: None)
        except (ValueError, RecursionError):
            continue
        if not isinstance(message, dict):
            continue
        now = time.monotonic()
        if message.get("type") == "ping":
            tab.wake(beat=now, pongs=tab.news.get("pongs", 0) + 1)
        else:
            is_late = isinstance(beat := message.get("beat"), float) and now - beat > _LATE_SECONDS
            page.receive(tab, message | {"late": True} if is_late else message)


async def _write(socket: WebSocket, tab: Tab) -> None:
    while True:
        await tab.wanted.wait()
        tab.wanted.clear()
        if message := tab.message():
            await socket.send_text(json.dumps(message, separators=(",", ":")))
            if "finished" in message:
                await socket.close()
                return
        if not tab.wanted.is_set():
            tab.idle.set()
