"""Runs an ASGI app on the loopback interface, inside a program that has other things to do."""

from __future__ import annotations

import asyncio
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

import uvicorn
from starlette.types import ASGIApp
from websockets import http11

_LARGEST_MESSAGE = 4 << 20
_LONGEST_HEADER = 64 << 10


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Signals belong to the program that this server is a part of."""
        yield


@asynccontextmanager
async def serve(app: ASGIApp, port: int = 0) -> AsyncIterator[str]:
    """Serve while the block runs, and give the origin. Port 0 is any free one; a taken one raises OSError."""
    # A browser sends the cookies of every other port on this address, and websockets refuses 8 kB of them.
    http11.MAX_LINE_LENGTH = max(http11.MAX_LINE_LENGTH, _LONGEST_HEADER)
    config = uvicorn.Config(
        app,
        workers=1,  # Otherwise it reads WEB_CONCURRENCY, and raises if that is no number.
        lifespan="off",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        ws="websockets-sansio",
        ws_max_size=_LARGEST_MESSAGE,
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=2,
    )
    server = _Server(config)
    with socket.create_server(("127.0.0.1", port)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        running = asyncio.create_task(server.serve([listener]))
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            await running


def open_browser(url: str) -> bool:
    """Start the person's browser, and say whether there was one."""
    from cuecard.hosts.common.opening import open_address

    try:
        open_address(url)
    except OSError:
        return False
    return True
