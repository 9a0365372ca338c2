"""The MCP server: which tools a client is offered, and where each call goes."""

from __future__ import annotations

import asyncio
import json
import os
import secrets
import signal
from collections.abc import Callable
from contextlib import ExitStack, aclosing, closing, suppress
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import mcp.types as types
from mcp.server import Server, ServerRequestContext
from mcp.server.apps import APP_MIME_TYPE, EXTENSION_ID, client_supports_apps
from mcp.server.stdio import stdio_server
from mcp.shared.exceptions import MCPError

from cuecard.agent.conversation import Conversation
from cuecard.agent.tools import CARD_TOOLS, WAIT, Result, Tool, note, offered
from cuecard.hosts.common import settings
from cuecard.hosts.mcp.desk import Desk
from cuecard.hosts.mcp.inline import APP_TOOLS, SHELL_URI, Views
from cuecard.hosts.mcp.panes import Panes
from cuecard.hosts.mcp.tab import Browser
from cuecard.hosts.mcp.tmux import codex_pane, inherited_pane
from cuecard.store import Store

Context = ServerRequestContext[Any, Any]

UNSEEN = "Not shown: nobody can see a card in this run. Answer in text."
SHELL_META = {"ui": {"prefersBorder": False}}


class Options(NamedTuple):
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

    async with stdio_server() as (incoming, outgoing):
        with closing(Store(chosen.home)) as store:
            async with aclosing(Handlers(options, chosen, store)) as handlers:
                server = handlers.server()
                running = asyncio.create_task(
                    server.run(incoming, outgoing, server.create_initialization_options())
                )
                _on_ending_signals(stop)
                await asyncio.wait([running])
        if signals:
            # The transport would wait for its input to end, in a read that nothing can interrupt.
            signal.signal(signals[0], signal.SIG_DFL)
            signal.raise_signal(signals[0])
        running.result()


def _on_ending_signals(stop: Callable[[int], None]) -> None:
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) != signal.SIG_IGN:
            with suppress(NotImplementedError):  # On Windows a client closes the input, or kills outright.
                asyncio.get_running_loop().add_signal_handler(number, stop, number)


class Handlers:
    def __init__(self, options: Options, chosen: settings.Settings, store: Store) -> None:
        self._options, self._settings, self._store = options, chosen, store
        self._lifetime = ExitStack()
        # `claude -p` marks itself so.
        self._cards = chosen.cards and os.environ.get("CLAUDE_CODE_ENTRYPOINT") != "sdk-cli"
        self._own_id = os.environ.get("CLAUDE_CODE_SESSION_ID") or secrets.token_hex(8)
        self._conversations: dict[str, Conversation] = {}
        self._desks: dict[str, Desk] = {}
        self._browser = Browser(options.port)
        self._views = Views(self._conversation)

    def server(self) -> Server[Any]:
        server: Server[Any] = Server(
            "cuecard",
            version=version("cuecard"),
            instructions=note(skills=False) if self._cards else None,
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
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
        return offered(cards=self._cards, skills=False, waits=not inline, vmark=self._settings.vmark)

    async def _list_tools(self, ctx: Context, _params: object) -> types.ListToolsResult:
        inline = self._inline(ctx)
        listed = [
            _listing(tool, {"resourceUri": SHELL_URI} if inline and _may_show(tool) else None)
            for tool in self._tools(inline)
        ]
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

        # Codex names its conversation in each call, and tells `codex exec` from a person's turn.
        meta: dict[str, Any] = dict(ctx.meta or {})
        id = f"mcp-{meta.get('threadId') or self._own_id}"
        turn = meta.get("x-codex-turn-metadata")
        seen = self._cards and not (isinstance(turn, dict) and turn.get("turn_trigger") == "exec")
        if tool in CARD_TOOLS and not seen:
            return _outcome(Result(UNSEEN, is_error=True))
        conversation, call = self._conversation(id), secrets.token_hex(20)
        desk = partial(self._desk, id, codex=turn is not None)
        if tool is WAIT:
            surface = str(arguments.get("surfaceID"))
            result = await desk().wait(surface, self._options.wait, ctx.session.report_progress)
        elif tool.run:
            result = await asyncio.to_thread(tool.run, arguments, id, seen)
            result = conversation.present(call, tool.name, result)
        else:
            conversation.sync()
            result = conversation.run(call, tool.name, arguments)

        entry = None if result.is_error else conversation.entries.get(call)
        if entry and not inline:
            result = result._replace(text=f"{result.text}\n{await desk().show(entry)}")
        outcome = _outcome(result, {"cuecard": self._views.ticket(id, entry)} if entry and inline else None)
        # MCP has no hidden messages, so what has gone wrong in a card since travels with the next result.
        if notes := conversation.take_notes():
            outcome.content.append(types.TextContent(text=_sendable(notes)))
        return outcome

    def _conversation(self, id: str) -> Conversation:
        if id not in self._conversations:
            conversation = self._conversations[id] = Conversation(self._store, id, self._folder())
            self._lifetime.callback(conversation.close)
            conversation.sync()
        return self._conversations[id]

    def _desk(self, id: str, codex: bool) -> Desk:
        if id not in self._desks:
            panes = None
            if self._options.show != "web" and "TMUX" in os.environ:
                panes = Panes(self._settings.home, codex_pane if codex else inherited_pane)
            desk = self._desks[id] = Desk(self._conversation(id), self._browser, panes)
            self._lifetime.callback(desk.close)
        return self._desks[id]

    def _folder(self) -> Path:
        here = Path.cwd()
        # Desktop apps start their servers at the root, where the path rule would admit the whole disk.
        return self._options.folder or (self._settings.home / "no-folder" if here == here.parent else here)


def _may_show(tool: Tool) -> bool:
    return tool in CARD_TOOLS or tool.answer is not None


def _listing(tool: Tool, ui: dict[str, Any] | None) -> types.Tool:
    hints = types.ToolAnnotations(
        read_only_hint=tool.tier == "read", destructive_hint=tool.destructive, open_world_hint=tool.open_world
    )
    return types.Tool(
        name=tool.name,
        description=tool.description,
        input_schema=tool.parameters,
        annotations=hints,
        _meta=ui and {"ui": ui},
    )


def _outcome(result: Result, meta: dict[str, Any] | None = None) -> types.CallToolResult:
    images = [types.ImageContent(data=image.data, mime_type=image.mime) for image in result.images]
    content: list[types.ContentBlock] = [types.TextContent(text=_sendable(result.text)), *images]
    return types.CallToolResult(content=content, is_error=result.is_error, _meta=_sendable(meta))


def _sendable(data: Any) -> Any:
    """A file may hold half a character. The SDK cannot write one, and writes nothing more after trying."""
    return json.loads(json.dumps(data, ensure_ascii=False).encode(errors="replace"))
