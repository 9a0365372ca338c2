"""The system's Firefox, over WebDriver BiDi. Playwright drives only a build of its own."""

import json
import re
import subprocess
from contextlib import ExitStack

from rigs import toolchain
from rigs.tmux import until
from websockets.sync.client import connect

ENTER = "\ue007"


class Firefox:
    def __init__(self, url, profile):
        self._url, self._profile, self._stack = url, profile, ExitStack()

    def __enter__(self):
        self._profile.mkdir()
        options = ["--headless", "--no-remote", "--profile", self._profile, "--remote-debugging-port", "0"]
        log = self._profile / "log"
        with log.open("w") as output:
            process = subprocess.Popen([toolchain.firefox(), *options], stdout=output, stderr=output)
        with self._stack as stack:
            stack.enter_context(process)
            stack.callback(process.terminate)
            address = until(lambda: re.search(r"ws://127\S+", log.read_text()), log.read_text)[0]
            self._socket = stack.enter_context(connect(f"{address}/session", proxy=None))
            self._ask("session.new", capabilities={})
            self._tab = self._ask("browsingContext.create", type="tab")["context"]
            self._ask("browsingContext.navigate", context=self._tab, url=self._url, wait="complete")
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def evaluate(self, expression):
        target = {"context": self._tab}
        done = self._ask("script.evaluate", expression=expression, target=target, awaitPromise=True)
        assert done["type"] == "success", done
        return done["result"].get("value")

    def find(self, selector, text):
        """The middle of such an element, once nothing covers it."""
        spot = f"""JSON.stringify([...document.querySelectorAll({selector!r})].flatMap((element) => {{
          const {{ x, y, width, height }} = element.getBoundingClientRect();
          const middle = [x + width / 2, y + height / 2].map(Math.round);
          const shows = element.contains(document.elementFromPoint(...middle));
          return shows && element.textContent.includes({text!r}) ? [middle] : [];
        }}))"""
        return until(lambda: json.loads(self.evaluate(spot)), lambda: f"{selector} with {text}")[0]

    def point(self, selector, text):
        x, y = self.find(selector, text)
        self._perform("pointer", {"type": "pointerMove", "x": x, "y": y})

    def click(self):
        self._perform("pointer", {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0})

    def wheel(self, selector, text, pixels):
        x, y = self.find(selector, text)
        self._perform("wheel", {"type": "scroll", "x": x, "y": y, "deltaX": 0, "deltaY": pixels})

    def type(self, text):
        self._perform("key", *({"type": way, "value": key} for key in text for way in ("keyDown", "keyUp")))

    def _perform(self, device, *actions):
        source = {"type": device, "id": device, "actions": actions}
        self._ask("input.performActions", context=self._tab, actions=[source])

    def _ask(self, method, **params):
        self._socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        answer = json.loads(self._socket.recv(90))
        assert answer["type"] == "success", answer
        return answer["result"]
