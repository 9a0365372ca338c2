"""Who is at the other end of a connection on this machine. Only Linux tells."""

from __future__ import annotations

import os
import socket
import sys
from contextlib import suppress
from pathlib import Path

End = tuple[str, int]

_TABLES = (Path("/proc/net/tcp"), Path("/proc/net/tcp6"))


def is_another_users(client: End | None, server: End | None) -> bool:
    """Root is no other user: it can read our memory anyway, and relays connections from WSL's Windows."""
    if sys.platform != "linux" or client is None or server is None:
        return False
    with suppress(OSError):
        for table in _TABLES:
            theirs, ours = _listed(client), _listed(server)
            for row in map(str.split, table.read_text().splitlines()):
                # An IPv6 socket that reaches an IPv4 address has that at the end of its own.
                if row[1].endswith(theirs) and row[2].endswith(ours) and int(row[7]) not in (0, os.getuid()):
                    return True
    return False


def _listed(end: End) -> str:
    return f"{int.from_bytes(socket.inet_aton(end[0]), sys.byteorder):08X}:{end[1]:04X}"
