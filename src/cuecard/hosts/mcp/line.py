"""The line on which a pane tells its server how it stands: one JSON message a connection.

An answer goes through the store. If that cannot be written, the pane's last message brings it, along
with the state that it could not save, and the server keeps both.
"""

from __future__ import annotations

import json
import socket
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import asyncio

_PATIENCE = 10.0


def tell(address: str, message: dict[str, Any], wait: bool = True) -> bool | None:
    """Whether the server has the message, or `None` if that is not known."""
    with socket.socket(socket.AF_UNIX) as line:
        line.settimeout(_PATIENCE)
        try:
            line.connect(address)
        except OSError:
            return False
        try:
            line.sendall(json.dumps(message).encode())
            line.shutdown(socket.SHUT_WR)
            return (wait and bool(line.recv(1))) or None
        except OSError:
            return None


async def listen(address: str, take: Callable[[dict[str, Any]], object]) -> asyncio.Server:
    import asyncio
    from contextlib import closing, suppress

    async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        # A pane that is killed stops in the middle of its message.
        with closing(writer), suppress(OSError, ValueError):
            take(json.loads(await reader.read()))
            writer.write(b".")

    return await asyncio.start_unix_server(serve, address)
