"""The MCP server: which tools a client is offered, and where each call goes."""

from __future__ import annotations

import asyncio
import json
import os
import secrets
import signal
import time
from contextlib import ExitStack, aclosing, closing
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import anyio
import mcp.types as types
from mcp.server import NotificationOptions, Server, ServerRequestContext
from mcp.server.apps import APP_MIME_TYPE, EXTENSION_ID, client_supports_apps
from mcp.server.stdio import stdio_server
from mcp.shared.exceptions import MCPError

from cuecard.agent.conversation import Conversation
from cuecard.agent.report import SEEN
from cuecard.agent.request import Refusal
from cuecard.agent.tools import CARD_TOOLS, WAIT, Channel, Result, Tool, note, offered, with_note
from cuecard.hosts.common import settings
from cuecard.hosts.common.signals import on_ending_signals
from cuecard.hosts.mcp import codex
from cuecard.hosts.mcp.changes import ToolChanges
from cuecard.hosts.mcp.chats import Chats
from cuecard.hosts.mcp.inline import APP_TOOLS, SHELL_URI, Views, reference
from cuecard.hosts.mcp.output import Output
from cuecard.hosts.mcp.outside import Outside
from cuecard.hosts.mcp.panes import Panes
from cuecard.hosts.mcp.sharing import Sharing
from cuecard.hosts.mcp.tab import Browser
from cuecard.hosts.mcp.tmux import codex_pane, inherited_pane

Context = ServerRequestContext[Any, Any]

UNSEEN = "Not shown: nobody can see a card in this run. Answer in text."
_UNPROVEN = (
    "This app should show it, so do not repeat its content. If the user cannot see it, make the same call "
    "again, and it will open outside the app."
)
_NOT_INLINE = "This app has shown none of the earlier cards."
_VIEW_SECONDS = 10.0
# Clients commonly give up on a call after 60 seconds.
_OFFER_SECONDS = 45
SHELL_META = {"ui": {"prefersBorder": False}}


class Options(NamedTuple):
    """What the command line chose."""

    show: str
    wait: float
    folder: Path | None
    port: int


async def serve(options: Options) -> None:
    """Serve until the input ends or a signal comes, which is how Claude Code and Codex stop a server."""
    chosen, signals = settings.load(), []

    def stop(number: int) -> None:
        signals.append(number)
        running.cancel()

    output = Output()
    async with stdio_server(stdout=anyio.wrap_file(output)) as (incoming, outgoing):
        with closing(chosen):
            async with aclosing(Handlers(options, chosen, output)) as handlers:
                server = handlers.server()
                greeting = server.create_initialization_options(NotificationOptions(tools_changed=True))
                running = asyncio.create_task(server.run(incoming, outgoing, greeting))
                on_ending_signals(stop)
                await asyncio.wait([running])
        if signals:
            # The transport would wait for its input to end, in a read that nothing can interrupt.
            signal.signal(signals[0], signal.SIG_DFL)
            signal.raise_signal(signals[0])
        running.result()


class Handlers:
    """What the server does with each request."""

    def __init__(self, options: Options, chosen: settings.Settings, output: Output) -> None:
        self._options, self._settings, self._output = options, chosen, output
        self._lifetime = ExitStack()
        # `claude -p` marks itself so.
        self._cards = chosen.cards and os.environ.get("CLAUDE_CODE_ENTRYPOINT") != "sdk-cli"
        # Claude Code wraps a server's instructions in a paragraph of its own, which costs more than they do.
        self._in_claude = "CLAUDE_CODE_ENTRYPOINT" in os.environ
        self._chats, self._sharing = Chats(), Sharing()
        self._conversations: dict[str, Conversation] = {}
        self._outsides: dict[str, Outside] = {}
        self._browser = Browser(options.port)
        self._views = Views(self._conversation, chosen.home)
        self._first_inline: float | None = None
        self._changes = ToolChanges()
        self._lifetime.callback(self._changes.close)

    def server(self) -> Server[Any]:
        server: Server[Any] = Server(
            "cuecard",
            version=version("cuecard"),
            instructions=note(skills=False) if self._cards and not self._in_claude else None,
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
            on_subscriptions_listen=self._changes.listen,
            on_list_resources=self._list_resources,
            on_read_resource=self._read_resource,
        )
        server.extensions[EXTENSION_ID] = {}
        return server

    async def aclose(self) -> None:
        """Cards and panes come before the slower web server, since a client soon follows up with a kill."""
        async with aclosing(self._browser):
            self._lifetime.close()

    def _inline(self, ctx: Context) -> bool:
        return self._cards and self._options.show == "auto" and client_supports_apps(ctx)

    def _tools(self, inline: bool) -> list[Tool]:
        waits = not inline or bool(self._outsides)
        return offered(cards=self._cards, skills=False, waits=waits, vmark=self._settings.vmark)

    def _views_fail(self) -> bool:
        """Whether the client has had time to mount a view of some card, and none has called."""
        now = time.monotonic()
        since, self._first_inline = self._first_inline, self._first_inline or now
        patience = min(_VIEW_SECONDS, self._options.wait)
        return not self._views.have_called and since is not None and now - since >= patience

    async def _list_tools(self, ctx: Context, _params: object) -> types.ListToolsResult:
        inline = self._inline(ctx)
        listed = [
            _listing(
                tool, {"resourceUri": SHELL_URI} if inline and _may_show(tool) else None, self._in_claude
            )
            for tool in self._tools(inline)
        ]
        self._changes.watch(ctx.session, lambda: [tool.name for tool in self._tools(inline)])
        if inline:
            listed += [_listing(tool, {"visibility": ["app"]}) for tool in APP_TOOLS]
        return types.ListToolsResult(tools=listed)

    async def _list_resources(self, ctx: Context, _params: object) -> types.ListResourcesResult:
        shell = types.Resource(uri=SHELL_URI, name="Card", mime_type=APP_MIME_TYPE, _meta=SHELL_META)
        return types.ListResourcesResult(resources=[shell] if self._inline(ctx) else [])

    async def _read_resource(
        self, ctx: Context, params: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult:
        if params.uri != SHELL_URI or not self._inline(ctx):
            raise MCPError(types.INVALID_PARAMS, f"There is no resource {params.uri}.")
        page = types.TextResourceContents(
            uri=SHELL_URI, mime_type=APP_MIME_TYPE, text=self._views.shell(), _meta=SHELL_META
        )
        return types.ReadResourceResult(contents=[page])

    async def _call_tool(self, ctx: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        inline, arguments = self._inline(ctx), params.arguments or {}
        if inline and params.name in (tool.name for tool in APP_TOOLS):
            try:
                answer = await self._views.call(params.name, arguments)
            except PermissionError as refusal:
                return _outcome(Result(str(refusal), is_error=True))
            return types.CallToolResult(content=[], structured_content=_sendable(answer))
        tool = next((tool for tool in self._tools(inline) if tool.name == params.name), None)
        if tool is None:
            raise MCPError(types.INVALID_PARAMS, f"There is no tool {params.name}.")

        meta: dict[str, Any] = dict(ctx.meta or {})
        id, shared = self._chats.of(meta)
        # Codex tells `codex exec` from a person's turn.
        turn = meta.get("x-codex-turn-metadata")
        seen = self._cards and not (isinstance(turn, dict) and turn.get("turn_trigger") == "exec")
        if tool in CARD_TOOLS and not seen:
            return _outcome(Result(UNSEEN, is_error=True))
        if shared:
            id = self._sharing.home(self._conversation(id), tool, arguments)
        conversation, call = self._conversation(id), secrets.token_hex(20)
        conversation.sync()
        try:
            arguments = self._sharing.arguments(conversation, tool, arguments) if shared else arguments
        except Refusal as refusal:
            return _outcome(Result(str(refusal), is_error=True))
        outside = partial(self._outside, id, meta)
        offer = partial(_offer, ctx) if _takes_addresses(ctx) else None
        if tool is WAIT:
            surface, progress = str(arguments.get("surfaceID")), ctx.session.report_progress
            written = partial(self._output.when_written, ctx.request_id)
            result = await (await outside()).wait(surface, self._options.wait, progress, written, offer)
        else:
            channel = Channel(None if turn is None else codex.result_bytes(tool.name), shared)
            result = await asyncio.wrap_future(conversation.call(call, tool.name, arguments, seen, channel))

        live = None if result.is_error else conversation.cards.get(call)
        if live and (not inline or self._views_fail()):
            where = f"{_NOT_INLINE} " * inline + await (await outside()).show(live, offer)
            result = result._replace(text=f"{result.text}\n{where}")
        elif live and not self._views.have_called:
            result = result._replace(text=result.text.replace(SEEN, _UNPROVEN, 1))
        outcome = _outcome(result, {"cuecard": self._views.ticket(id, live)} if live and inline else None)
        if live and inline:
            outcome.content.append(types.TextContent(text=reference(id, live)))
        # MCP has no hidden messages, so what has gone wrong in a card since travels with the next result.
        about = arguments.get("surfaceID")
        if notes := self._sharing.notes(conversation, about) if shared else conversation.take_notes():
            outcome.content.append(types.TextContent(text=_sendable(notes)))
        return outcome

    def _conversation(self, id: str) -> Conversation:
        if id not in self._conversations:
            soon = asyncio.get_running_loop().call_soon_threadsafe
            conversation = Conversation(self._settings.store, id, self._folder(), soon)
            self._conversations[id] = conversation
            self._lifetime.callback(conversation.close)
            conversation.sync()
            self._tick(conversation)
        return self._conversations[id]

    def _tick(self, conversation: Conversation) -> None:
        now = time.monotonic()
        outside = self._outsides.get(conversation.id)
        due = conversation.tick(now, outside.wake if outside else lambda: None) or now + 1
        asyncio.get_running_loop().call_later(due - now, self._tick, conversation)

    async def _outside(self, id: str, meta: dict[str, Any]) -> Outside:
        turn, home = meta.get("x-codex-turn-metadata"), self._settings.home
        thread = meta.get("threadId") if turn is not None else None
        wakes = id not in self._outsides and thread and await asyncio.to_thread(codex.can_queue, str(thread))
        if id not in self._outsides:
            conversation, panes = self._conversation(id), None
            if self._options.show != "web" and "TMUX" in os.environ:
                panes = Panes(conversation, home, inherited_pane if turn is None else codex_pane)
            wake = partial(codex.queue, str(thread)) if wakes else None
            room = None if turn is None else codex.result_bytes(WAIT.name)
            self._outsides[id] = Outside(conversation, self._browser, panes, wake, room)
            self._lifetime.callback(self._outsides[id].close)
        self._outsides[id].turn = turn.get("turn_id") if isinstance(turn, dict) else None
        return self._outsides[id]

    def _folder(self) -> Path:
        here = Path.cwd()
        # Desktop apps start their servers at the root, where the path rule would admit the whole disk.
        return self._options.folder or (self._settings.home / "no-folder" if here == here.parent else here)


def _takes_addresses(ctx: Context) -> bool:
    abilities = ctx.session.client_capabilities
    return bool(abilities and abilities.elicitation and abilities.elicitation.url is not None)


async def _offer(ctx: Context, address: str) -> bool:
    """MCP's URL elicitation, which the client shows to the person and not to the model."""
    asking = ctx.session.elicit_url(
        "Open this to see the agent's cards.", address, secrets.token_hex(8), ctx.request_id
    )
    try:
        return (await asyncio.wait_for(asking, _OFFER_SECONDS)).action == "accept"
    except (MCPError, TimeoutError):
        return False


def _may_show(tool: Tool) -> bool:
    return tool in CARD_TOOLS or tool.answer is not None


def _listing(tool: Tool, ui: dict[str, Any] | None, in_claude: bool = False) -> types.Tool:
    hints = types.ToolAnnotations(
        read_only_hint=tool.tier == "read", destructive_hint=tool.destructive, open_world_hint=tool.open_world
    )
    meta: dict[str, Any] = {"ui": ui} if ui else {}
    if in_claude and not tool.name.startswith("vmark_"):
        # Otherwise its model would have to search for the card tools before it knew of them.
        tool, meta["anthropic/alwaysLoad"] = with_note(tool), True
    return types.Tool(
        name=tool.name,
        description=tool.description,
        input_schema=tool.parameters,
        annotations=hints,
        _meta=meta or None,
    )


def _outcome(result: Result, meta: dict[str, Any] | None = None) -> types.CallToolResult:
    images = [types.ImageContent(data=image.data, mime_type=image.mime) for image in result.images]
    content: list[types.ContentBlock] = [types.TextContent(text=_sendable(result.text)), *images]
    return types.CallToolResult(content=content, is_error=result.is_error, _meta=_sendable(meta))


def _sendable(data: Any) -> Any:
    """A file may hold half a character. The SDK cannot write one, and writes nothing more after trying."""
    return json.loads(json.dumps(data, ensure_ascii=False).encode(errors="replace"))
