"""Real Chromium, and the real web host on a thread of its own."""

import asyncio
import inspect
import threading
from concurrent.futures import Future
from contextlib import contextmanager

from playwright.sync_api import sync_playwright
from rigs import toolchain

from cuecard.hosts.pages.server import serve
from cuecard.hosts.web.app import CardApp


@contextmanager
def chromium():
    """A browser. While it is open its thread has a running event loop, so keep it no longer than a module."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=toolchain.chromium())
        try:
            yield browser
        finally:
            browser.close()


class Host:
    """A `CardApp` behind a server that can be stopped and started again at the same address."""

    def __init__(self, app=None):
        self.app = app or CardApp()
        self.origin = None
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._serving = None

    def __enter__(self):
        self._thread.start()
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def start(self):
        self._serving = serve(self.app, int(self.origin.rpartition(":")[2]) if self.origin else 0)
        self.origin = self.call(self._serving.__aenter__)

    def stop(self):
        if self._serving:
            self.call(self._serving.__aexit__, None, None, None)
            self._serving = None

    def begin(self, function, *args) -> Future:
        async def run():
            result = function(*args)
            return await result if inspect.isawaitable(result) else result

        return asyncio.run_coroutine_threadsafe(run(), self._loop)

    def call(self, function, *args):
        """Run a function on the server's loop, and wait for what it gives."""
        return self.begin(function, *args).result(60)


# Counts messages and their answers, and can hold the server's frames back as a slow link would.
_WATCH_SOCKET = """
window.wire = { sent: {}, acked: {}, bytes: 0, held: null, sockets: [] };
// A test's person takes their time: whenever the page has caught up, its clock is put forward.
const now = performance.now.bind(performance);
window.rested = 0;
performance.now = () => (window.frozen ?? now()) + rested;
window.freeze = (on) => (window.frozen = on ? now() : null);
window.WebSocket = class extends WebSocket {
  send(text) {
    const { card, seq, type } = JSON.parse(text);
    if (seq && type !== "dismiss") wire.sent[card] = seq;
    super.send(text);
  }
  set onmessage(handle) {
    wire.sockets.push(this);
    const deliver = (event) => {
      if (JSON.parse(event.data).frames.length) wire.bytes += event.data.length;
      handle(event);
      wire.beat = JSON.parse(event.data).beat ?? wire.beat;
      for (const { card, ack } of JSON.parse(event.data).frames) if (ack) wire.acked[card] = ack;
    };
    super.onmessage = (event) => (wire.held ? wire.held.push(() => deliver(event)) : deliver(event));
  }
};
"""


class Visit:
    """A person at one tab. `page` is Playwright's."""

    def __init__(self, context, url):
        self.page = context.new_page()
        self.errors = []
        self.requests = []
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.add_init_script(_WATCH_SOCKET)
        self.page.goto(url)
        self.page.locator(".sf-root").first.wait_for()
        self.settle()

    def settle(self):
        self.answered()
        self.page.evaluate("rested += 500")

    def answered(self):
        """Wait until the server has answered all that the page has sent."""
        self.page.evaluate(
            """async () => {
              const pause = () => new Promise((resume) => setTimeout(resume, 2));
              const waits = ([card, seq]) => !(wire.acked[card] >= seq);
              const end = Date.now() + 60_000;
              do await pause();
              while (Object.entries(wire.sent).some(waits) && Date.now() < end);
            }"""
        )

    def caught_up(self):
        """Wait until the page has all that the server had for it."""
        self.page.evaluate("wire.sockets.at(-1).send(JSON.stringify({ type: 'ping' })), wire.beat = null")
        self.page.wait_for_function("() => wire.beat")
        self.answered()

    @contextmanager
    def in_no_time(self):
        """The page's clock stands still, however slow this machine is."""
        self.page.evaluate("rested += 500, freeze(true)")
        yield
        self.answered()
        self.page.evaluate("freeze(false)")

    def keys(self, *names):
        for name in names:
            self.page.keyboard.press(name)
            self.settle()

    def type(self, text):
        self.page.keyboard.type(text)
        self.settle()

    def click(self, target):
        """Point at something, take in what that shows, and click it."""
        target.hover()
        self.settle()
        target.click()
        self.settle()

    def button(self, name):
        return self.page.get_by_role("button", name=name)

    def press(self, name):
        self.click(self.button(name))

    def tab_to(self, target):
        for _ in range(60):
            if target.evaluate("element => element === document.activeElement"):
                return
            self.keys("Tab")
        raise AssertionError(f"Tab never reaches {target}")

    def text(self):
        return self.page.locator("main").inner_text()

    @contextmanager
    def lagging(self):
        with self.held_back():
            yield
        self.settle()

    @contextmanager
    def held_back(self):
        """The server's frames arrive only when the block ends."""
        self.page.evaluate("wire.held = []")
        yield
        self.page.evaluate("() => { const late = wire.held; wire.held = null; late.forEach((f) => f()); }")


def serious_findings(page):
    """What axe-core finds that it rates serious or critical."""
    page.evaluate((toolchain.modules("axe") / "axe-core" / "axe.min.js").read_text(encoding="utf-8"))
    found = page.evaluate("axe.run({ resultTypes: ['violations'] }).then((result) => result.violations)")
    return [
        f"{finding['id']}: {place['html'][:200]} {place['failureSummary']}"
        for finding in found
        if finding["impact"] in ("serious", "critical")
        for place in finding["nodes"]
    ]
