"""Telling a client that the list of tools has changed, in the way of its protocol version."""

from __future__ import annotations

import asyncio
from collections.abc import Callable

from mcp.server.session import ServerSession
from mcp.server.subscriptions import InMemorySubscriptionBus, ListenHandler, ToolsListChanged

_LOOK_EVERY = 1.0


class ToolChanges:
    """A watch on which tools are offered. That changes when VMark first starts, or inline cards fail."""

    def __init__(self) -> None:
        self._bus = InMemorySubscriptionBus()
        self.listen = ListenHandler(self._bus)
        self._watching: asyncio.Task[None] | None = None

    def watch(self, session: ServerSession, names: Callable[[], list[str]]) -> None:
        """The client has just been given these names."""
        self.close()
        self._watching = asyncio.create_task(self._watch(session, names, names()))

    def close(self) -> None:
        if self._watching:
            self._watching.cancel()

    async def _watch(self, session: ServerSession, names: Callable[[], list[str]], told: list[str]) -> None:
        while True:
            await asyncio.sleep(_LOOK_EVERY)
            if names() != told:
                break
        await self._bus.publish(ToolsListChanged())
        await session.send_tool_list_changed()
