"""A real `cuecard rpc`, driven as the extension drives it."""

import itertools
import json
import os
import re
import subprocess
import sys

from rigs.pace import CLICK, Pace

SCREEN = {"columns": 80, "rows": 30, "margin": 0, "background": "dark"}
TAB, ENTER, ESCAPE, ALT_G = "\t", "\r", "\x1b", "\x1bg"

APPROVALS = """root = Surface([counts, actions])
$approved = 0
counts = Metrics([Metric("Approved", $approved + " of 4")])
actions = Actions([approve, apply])
approve = Button("Approve next", set($approved, $approved + 1), "primary")
apply = Button("Apply", reply("Apply the " + $approved + " approved changes"))"""


class Rpc:
    """`frames`, `layout` and `heard` hold what Python has said so far. Its death raises `EOFError`."""

    def __init__(self, folder, **env):
        self.folder, self._pace = folder, Pace()
        homes = dict.fromkeys(("HOME", "XDG_DATA_HOME", "CUECARD_HOME"), str(folder / ".home"))
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "cuecard", "rpc"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            env={**os.environ, **homes, **env},
        )
        self._lines = open(self.process.stdout.fileno(), "rb", closefd=False)  # noqa: SIM115
        self._numbers = itertools.count(1)
        self.frames, self.layout, self.heard = {}, {}, []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.stdin.close()
        self.process.wait()
        self._lines.close()
        self.process.stdout.close()

    def send(self, **message):
        try:
            self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        except BrokenPipeError:
            raise EOFError from None

    def receive(self):
        line = self._lines.readline()
        if not line.endswith(b"\n"):
            raise EOFError
        message = json.loads(line)
        if message.get("method") == "frames":
            self.frames |= message["params"]["frames"]
        elif message.get("method") == "layout":
            self.layout = message["params"]
        elif "method" in message:
            self.heard.append((message["method"], message["params"]))
        return message

    def until(self, condition):
        while not condition():
            self.receive()

    def request(self, method, **params):
        id = next(self._numbers)
        self.send(id=id, method=method, params=params)
        while (message := self.receive()).get("id") != id:
            pass
        assert "error" not in message, message
        return message["result"]

    def begin(self, calls=(), conversation="chat", parents=(), screen=SCREEN, **more):
        given = {"conversation": conversation, "folder": str(self.folder), "screen": screen}
        self.request("begin", calls=list(calls), parents=list(parents), **given, **more)

    def show(self, call, code=APPROVALS, tool="genui_render", **more):
        return self.request("run", call=call, tool=tool, arguments={"title": "Review", "code": code, **more})

    def input(self, kind, **given):
        """Wait until the input has been acted on and drawn."""
        number = next(self._numbers)
        self.send(method="input", params={"number": number, "kind": kind, **given})
        self.until(lambda: self.layout.get("number") == number)

    def keys(self, *keys):
        for key in keys:
            self._pace.before(key)
            self.input("keys", data=key)

    def click(self, place, text):
        y, line = next(pair for pair in enumerate(self.text(place).split("\n")) if text in pair[1])
        self._pace.before(CLICK)
        self.input("mouse", place=place, action="press", x=line.index(text), y=y)

    def text(self, place):
        lines = self.frames.get(place, {}).get("lines", [])
        return re.sub(r"\x1b\[[\d;]*m|\x1b_.*?\x07", "", "\n".join(lines))

    def see(self, place, text):
        self.until(lambda: text in self.text(place))

    def said(self, method):
        return [params for name, params in self.heard if name == method]
