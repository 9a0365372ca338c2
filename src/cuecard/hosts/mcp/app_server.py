"""Requests to Codex's app server, which travel on pipes and sockets, and never among a process's arguments.

Its daemon acts on a request at once. Without one, a server of our own writes to the same records, and a
running Codex looks at those every ten seconds.
"""

from __future__ import annotations

import json
import logging
import os
import socket
import subprocess
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib.metadata import version
from typing import Any, NamedTuple

from websockets.exceptions import WebSocketException
from websockets.sync.client import unix_connect

_PATIENCE = 60
_FAILURES = (OSError, ValueError, WebSocketException)
_SILENT = logging.Logger("cuecard.codex", logging.CRITICAL + 1)


class _Link(NamedTuple):
    send: Callable[[str], object]
    messages: Iterable[str | bytes]

    def ask(self, id: int, method: str, params: dict[str, Any]) -> bool:
        self.send(json.dumps({"id": id, "method": method, "params": params}))
        answers = (each for each in map(json.loads, self.messages) if "method" not in each)
        return "result" in next((each for each in answers if each.get("id") == id), {})


def request(codex: str, method: str, params: dict[str, Any]) -> bool:
    """Make a request, at most once. True if Codex has confirmed it."""
    hello = {
        "clientInfo": {"name": "cuecard", "version": version("cuecard")},
        "capabilities": {"experimentalApi": True},
    }
    # On Windows a socket cannot be a process's input.
    for reach in (_daemon, _own) if os.name == "posix" else (_own,):
        with ExitStack() as lifetime:
            try:
                link = reach(codex, lifetime)
                if not link.ask(0, "initialize", hello):
                    continue
            except _FAILURES:
                continue
            try:
                link.send(json.dumps({"method": "initialized"}))
                return link.ask(1, method, params)
            except _FAILURES:
                return False
    return False


def _daemon(codex: str, lifetime: ExitStack) -> _Link:
    ours, theirs = socket.socketpair()
    lifetime.enter_context(ours)
    with theirs:
        lifetime.enter_context(_running([codex, "app-server", "proxy"], theirs.fileno()))
    link = lifetime.enter_context(
        unix_connect(
            sock=ours,
            compression=None,
            open_timeout=_PATIENCE,
            close_timeout=0,
            max_size=None,
            logger=_SILENT,
        )
    )
    return _Link(link.send, link)


def _own(codex: str, lifetime: ExitStack) -> _Link:
    server = lifetime.enter_context(_running([codex, "app-server"], subprocess.PIPE))
    pipe = server.stdin
    assert pipe and server.stdout
    return _Link(lambda line: (pipe.write(f"{line}\n".encode()), pipe.flush()), server.stdout)


@contextmanager
def _running(command: list[str], streams: int) -> Iterator[subprocess.Popen[bytes]]:
    """A process that ends with its input. If it takes too long it is killed, which ends any wait for it."""
    process = subprocess.Popen(command, stdin=streams, stdout=streams, stderr=subprocess.DEVNULL)
    limit = threading.Timer(_PATIENCE, process.kill)
    limit.daemon = True
    limit.start()
    try:
        yield process
    finally:
        if process.stdin is None:
            process.kill()
        with suppress(OSError), process:
            process.communicate()
        limit.cancel()
