"""`cuecard mcp` as a child process, and a plain JSON-RPC client that owes nothing to the server's SDK."""

import itertools
import json
import os
import subprocess
import sys
import threading
from concurrent.futures import Future

from rigs.tmux import PATIENCE, until

APPS = {"extensions": {"io.modelcontextprotocol/ui": {"mimeTypes": ["text/html;profile=mcp-app"]}}}


class Client:
    """The server gets `folder/home` as its home and `folder/work` to work in, and no other environment."""

    def __init__(self, folder, *options, apps=False, env=None, cwd=None, elicits=None):
        """`elicits` is the person's answer to each address that they are `offered`."""
        self.offered, self._elicits = [], elicits
        self.work = folder / "work"
        for made in (self.work, folder / "home"):
            made.mkdir(exist_ok=True)
        self.notices = []
        self.meta = {}
        """What the client says of itself with each call."""
        self.reading = threading.Event()
        """Cleared, it has the client stop reading after the next message."""
        self.reading.set()
        self._ids = itertools.count(1)
        self._awaited = {}
        self.process = subprocess.Popen(
            [sys.executable, "-m", "cuecard", "mcp", *options],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=cwd or self.work,
            env={"HOME": str(folder / "home"), "PATH": os.defpath, "LANG": "C.UTF-8", **(env or {})},
        )
        threading.Thread(target=self._read, daemon=True).start()
        hello = {"protocolVersion": "2025-11-25", "clientInfo": {"name": "test", "version": "1"}}
        abilities = (APPS if apps else {}) | ({"elicitation": {"url": {}}} if elicits else {})
        self.greeting = self.request("initialize", **hello, capabilities=abilities)
        self.notify("notifications/initialized")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self.process.stdin.close()
        try:
            self.process.wait(PATIENCE)
        finally:
            self.process.kill()

    def start(self, method, **params):
        """Send a request. Gives a future of its result, with the request's `id`."""
        answer = Future()
        answer.id = next(self._ids)
        self._awaited[answer.id] = answer
        self._send(id=answer.id, method=method, params=params)
        return answer

    def request(self, method, **params):
        return self.start(method, **params).result(PATIENCE)

    def notify(self, method, **params):
        self._send(method=method, params=params)

    def tools(self):
        return {tool["name"]: tool for tool in self.request("tools/list")["tools"]}

    def call(self, tool, **arguments):
        return self.request("tools/call", name=tool, arguments=arguments, _meta=self.meta)

    def render(self, code, surface="ui_a", **more):
        return self.call("genui_render", title="Review", surfaceID=surface, code=code, **more)

    def waiting(self, surface="ui_a"):
        """Start `genui_wait`, asking for progress."""
        arguments, meta = {"surfaceID": surface}, {"progressToken": "p", **self.meta}
        return self.start("tools/call", name="genui_wait", arguments=arguments, _meta=meta)

    def wait(self, surface="ui_a"):
        return text_of(self.waiting(surface).result(PATIENCE))

    def _send(self, **message):
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.process.stdin.flush()

    def _read(self):
        with self.process.stdout as lines:
            for message in (json.loads(line) for line in lines if line.endswith(b"\n")):
                self.reading.wait()
                if message.get("method") == "elicitation/create":
                    self.offered.append(message["params"]["url"])
                    self._send(id=message["id"], result={"action": self._elicits})
                elif "method" in message:
                    self.notices.append(message)
                elif "error" in message:
                    self._awaited.pop(message["id"]).set_exception(LookupError(message["error"]["message"]))
                else:
                    self._awaited.pop(message["id"]).set_result(message["result"])
        for answer in self._awaited.values():
            answer.set_exception(EOFError("The server has ended."))


class Desktop:
    """A default browser that only notes the addresses that it is given."""

    def __init__(self, folder):
        self._noted, program = folder / "opened", folder / "browser"
        self._noted.touch()
        program.write_text(f'#!/bin/sh\necho "$1" >> {self._noted}\n')
        program.chmod(0o755)
        self.env = {"BROWSER": str(program)}

    def opened(self, count=1):
        until(lambda: len(self._noted.read_text().split()) >= count)
        return self._noted.read_text().split()


def text_of(result):
    return result["content"][0]["text"]
