"""A stand-in for VMark on a loopback socket of its own, with its port file in a test's folder."""

import json
import logging
import os
import secrets
import socket
import sys
import threading
import time
from contextlib import contextmanager, suppress
from unittest import mock

from rigs.vmark_app import App
from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

from cuecard.vmark import VMark, VMarkError
from cuecard.vmark.discovery import port_file

QUIET = logging.Logger("double", logging.CRITICAL + 1)


class VirtualClock:
    """Time that passes only when someone sleeps, running the app's timers at their exact moments."""

    def __init__(self):
        self.now = 1000.0
        self.app = None

    def time(self):
        return self.now

    def sleep(self, seconds):
        end = self.now + seconds
        while self.app.next_timer() <= end:
            self.now = max(self.now, self.app.next_timer())
            self.app.run_timers()
        self.now = end


class Double:
    """`app` holds the tabs, and `requests` the payloads received.

    `intercept(request)` may return a payload to answer with, or "drop" (hang up before it runs),
    "apply-and-drop" or "silence". `listen` makes the listening socket, for a host in its own network.
    """

    def __init__(self, home, *, later=False, virtual=False, seed=0, listen=None):
        self.clock = VirtualClock() if virtual else time
        self.app = App(self.clock, later, seed)
        if virtual:
            self.clock.app = self.app
        defaults = dict.fromkeys(("APPDATA", "XDG_DATA_HOME", "VMARK_APP_IDENTIFIER"), "")
        self.env = {"HOME": str(home), "USERPROFILE": str(home), **defaults}
        with mock.patch.dict(os.environ, self.env):
            self.port_file = port_file(sys.platform)
        self.port_file.parent.mkdir(parents=True, exist_ok=True)
        self.requests, self.hellos = [], []
        self.intercept = lambda request: None
        self._listen = listen or (lambda: socket.create_server(("127.0.0.1", 0)))
        self._server = None
        self._links = set()
        self._turn = threading.Lock()
        self._clients = []

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        for client in self._clients:
            client.close()
        self.stop()

    def client(self, **options):
        self._clients.append(VMark(self.port_file, clock=self.clock, **options))
        return self._clients[-1]

    def sent(self, kind):
        return [request for request in self.requests if request["type"] == f"vmark.{kind}"]

    def start(self):
        listener = self._listen()
        self.port, self.token = listener.getsockname()[1], secrets.token_hex(32)
        self._server = serve(
            self._converse,
            sock=listener,
            origins=[None],
            max_size=(16 * 2**20, 4 * 2**20),
            compression=None,
            ping_interval=None,
            close_timeout=1,
            logger=QUIET,
        )
        threading.Thread(target=self._server.serve_forever, daemon=True).start()
        self.port_file.write_text(f"{self.port}:{self.token}")

    def stop(self, *, crash=False):
        """A crash leaves the port file behind."""
        if not crash:
            self.port_file.unlink(missing_ok=True)
        if self._server:
            self._server.shutdown()
            self._server = None

    def restart(self):
        self.stop()
        self.app.relaunch()
        self.start()

    @contextmanager
    def frozen(self):
        """The open connections take in no more than the system's buffers hold."""
        links = list(self._links)
        for link in links:
            link.recv_flow_control.acquire()
        try:
            yield
        finally:
            for link in links:
                link.recv_flow_control.release()

    def _converse(self, link):
        link.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self._links.add(link)
        with suppress(ConnectionClosed, TimeoutError):
            if len(self._links) <= 32 and (credentials := self._admit(link)):
                for message in link:
                    if not self._serve(link, _envelope(message), credentials):
                        link.socket.shutdown(socket.SHUT_RDWR)
                        break
        self._links.discard(link)

    def _admit(self, link):
        _send(
            link, "system", "status", {"connected": True, "clientId": len(self._links), "authRequired": True}
        )
        message = link.recv(timeout=10)
        hello = _envelope(message) if len(message) <= 65536 else None
        self.hellos.append(hello)
        admitted = bool(hello) and hello["type"] == "auth" and hello["payload"].get("token") == self.token
        _send(link, "auth", "auth_result", {"success": admitted} | ({} if admitted else {"error": "Refused"}))
        return hello["payload"] if admitted else None

    def _serve(self, link, envelope, credentials):
        """Answers one message before the next is read. False means hang up."""
        if not envelope or envelope["type"] == "identify":
            self.hellos.append(envelope)
            return True
        request = envelope["payload"]
        if envelope["type"] != "request":
            answer = {"success": False, "error": f"Unsupported message type: {envelope['type']}"}
        else:
            with self._turn:
                self.requests.append(request)
                answer = self.intercept(request)
                if answer in (None, "apply-and-drop"):
                    ran = self.app.answer(request, credentials.get("client_token"), link.id)
                    answer = answer or ran
        if isinstance(answer, dict):
            _send(link, envelope["id"], "response", answer)
        return answer not in ("drop", "apply-and-drop")


def _envelope(message):
    """None for a message that VMark passes over in silence."""
    with suppress(ValueError, TypeError, KeyError):
        envelope = json.loads(message)
        if isinstance(message, str) and isinstance(envelope["id"], str) and envelope["type"]:
            return envelope if "payload" in envelope else None
    return None


def _send(link, id, kind, payload):
    link.send(json.dumps({"id": id, "type": kind, "payload": payload}, ensure_ascii=False))


def failure(job, *arguments, **named):
    """The JSON of the error that the job must raise."""
    try:
        result = job(*arguments, **named)
    except VMarkError as error:
        return error.as_json()
    raise AssertionError(f"It succeeded: {result}")
