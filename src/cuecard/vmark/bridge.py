"""The socket to VMark: opened on demand, one request in flight, nothing sent twice."""

from __future__ import annotations

import logging
import os
import socket
import threading
import time
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import orjson
from websockets.exceptions import ConnectionClosed, WebSocketException
from websockets.protocol import State
from websockets.sync.client import ClientConnection, connect

from cuecard.vmark import discovery
from cuecard.vmark.errors import Json, VMarkError, from_failure, refusal, unanswered

_FRAME_LIMIT = 4 * 2**20
_MESSAGE_LIMIT = 16 * 2**20
_CONNECT_SECONDS = 10.0

# At debug level the library logs every frame, the one with the token too. This logger has no parent.
_SILENT = logging.Logger("cuecard.vmark", logging.CRITICAL + 1)


class Bridge:
    """A connection to VMark's local server, made again whenever it has dropped."""

    def __init__(self, port_file: Path | None, timeout: float) -> None:
        self._port_file = port_file
        self._timeout = timeout
        self._turn = threading.RLock()
        self._socket: ClientConnection | None = None
        self._opened = ExitStack()
        self._secrets: list[str] = []
        self._count = 0

    def request(self, payload: Json, *, harmless: bool = False) -> Any:
        """The data of VMark's answer. `harmless` says that the request changes nothing if it runs."""
        with self._turn:
            self._count += 1
            id = f"cuecard-{self._count}"
            message = encode(id, "request", payload)
            link = self._socket if self._socket and self._socket.state is State.OPEN else self._connect()
            try:
                link.send(_fragments(message), text=True)
                answer = _receive(link, "response", id, self._timeout)
            except BaseException as error:
                # A request that is still running would hold up the next, and a half-sent one would spoil it.
                self.close()
                if isinstance(error, ConnectionClosed | OSError):
                    raise unanswered(self._cause(error), harmless) from None
                raise
            if answer.get("success") is True:
                return answer.get("data")
            error_text, data = self._without_secrets([str(answer.get("error", "")), answer.get("data")])
            raise from_failure(payload["type"], error_text, data, harmless)

    def close(self) -> None:
        with self._turn:
            self._socket = None
            self._opened.close()

    def _connect(self) -> ClientConnection:
        self.close()
        port, token = discovery.read_address(self._port_file or discovery.port_file())
        credentials = {"token": token}
        if client_token := os.environ.get("VMARK_MCP_TOKEN", "").strip():
            credentials["client_token"] = client_token
        self._secrets = list(credentials.values())
        seconds = min(self._timeout, _CONNECT_SECONDS)
        try:
            link = self._dial(port, seconds)
            link.send(encode("auth", "auth", credentials), text=True)
            if _receive(link, "auth_result", "auth", seconds).get("success") is True:
                link.send(encode("identify", "identify", {"name": "cuecard"}), text=True)
                self._socket = link
                return link
            failure = VMarkError("AUTH_FAILED", "VMark refused the token in its port file. Restart VMark.")
        except ConnectionRefusedError:
            failure = VMarkError("NOT_RUNNING", f"Nothing listens on VMark's port. {discovery.START_ADVICE}")
        except (WebSocketException, OSError, ValueError) as error:
            # ValueError is for a redirect, from a web server that has since taken the port.
            reason = self._without_secrets(str(error) or "timed out")
            failure = VMarkError("CONNECT_FAILED", f"Could not connect to VMark on port {port}: {reason}.")
        self.close()
        raise failure

    def _dial(self, port: int, seconds: float) -> ClientConnection:
        # With a socket of our own, no proxy setting or redirect can take the token off this machine.
        stream = self._opened.enter_context(socket.create_connection(("127.0.0.1", port), seconds))
        # The library puts no limit on sending. It reads only what has arrived, so idling is not limited.
        stream.settimeout(self._timeout)
        opening = connect(
            f"ws://127.0.0.1:{port}/",
            sock=stream,
            compression=None,
            open_timeout=seconds,
            close_timeout=0.2,
            ping_interval=None,  # VMark reads no frames, pings included, while it works on a request.
            max_size=None,
            logger=_SILENT,
        )
        return self._opened.enter_context(opening)

    def _cause(self, error: Exception) -> str:
        late = isinstance(error.__cause__ or error, TimeoutError)
        return f"VMark did not answer in {self._timeout:g} s" if late else "The connection to VMark dropped"

    def _without_secrets(self, value: Any) -> Any:
        if isinstance(value, str):
            for secret in self._secrets:
                value = value.replace(secret, "[token]")
        elif isinstance(value, list):
            return [self._without_secrets(item) for item in value]
        elif isinstance(value, dict):
            return {name: self._without_secrets(item) for name, item in value.items()}
        return value


def encode(id: str, kind: str, payload: Json) -> bytes:
    """VMark never answers a message that it cannot parse, and hangs up on one that is too large."""
    try:
        message = orjson.dumps({"id": id, "type": kind, "payload": payload})
    except TypeError as error:
        raise refusal(f"The arguments cannot be sent as JSON: {error}.") from None
    check_size(len(message))
    return message


def check_size(size: int) -> None:
    if size > _MESSAGE_LIMIT:
        raise VMarkError("TOO_LARGE", f"The request is {size:,} bytes; VMark takes at most 16 MiB.")


def _fragments(message: bytes) -> bytes | list[bytes]:
    if len(message) <= _FRAME_LIMIT:
        return message
    return [message[start : start + _FRAME_LIMIT] for start in range(0, len(message), _FRAME_LIMIT)]


def _receive(link: ClientConnection, kind: str, id: str, seconds: float) -> Json:
    """The payload of the next message with that type and id. All others are passed over."""
    deadline = time.monotonic() + seconds
    while (left := deadline - time.monotonic()) > 0:
        try:
            message = orjson.loads(link.recv(left, decode=False))
        except orjson.JSONDecodeError:
            continue
        if isinstance(message, dict) and message.get("type") == kind and message.get("id") == id:
            payload = message.get("payload")
            return payload if isinstance(payload, dict) else {}
    raise TimeoutError
