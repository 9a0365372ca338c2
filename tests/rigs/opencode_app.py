"""OpenCode's real app and server, with a double in place of the desktop shell.

`opencode serve` serves the same interface as the desktop app, but only the desktop shell hands it plugins'
GUI bundles. So the page is given a bridge that does, and is told that its server is the built-in one.
"""

import base64
import json
import shlex
from contextlib import closing

from playwright.sync_api import sync_playwright
from rigs import toolchain
from rigs.opencode import OpenCode
from rigs.tmux import PATIENCE, until

PASSWORD = "dummy"
AS_DESKTOP = {
    "platform:{platform:`web`,": "platform:{platform:`web`,plugins:window.desktopBridge,",
    "{type:`http`,authToken:": "{type:`sidecar`,variant:`base`,authToken:",
}
BRIDGE = """window.desktopBridge = new Proxy({
  on: () => () => {},
  subscribe: async () => ({available: false}),
  manager: {list: async () => []},
  pluginGuis: async () => ({plugins: [{id: "cuecard", revision: "1", options: {}, code: %s}], reserved: []}),
}, {get: (bridge, name) => bridge[name] ?? (async () => {})})"""


class OpenCodeApp(OpenCode):
    def __init__(self, folder):
        super().__init__(folder)
        self.env["OPENCODE_PASSWORD"] = PASSWORD
        with closing(self.listen()) as spare:
            port = spare.getsockname()[1]
        self.origin = f"http://127.0.0.1:{port}"
        self.pane(self.program, "serve", "--hostname", "127.0.0.1", "--port", port).see("listening")
        launcher = folder / "chromium"
        # Chromium keeps a socket in its temporary folder, and the sandbox's has too long a path for one.
        command = self.command("env", "-u", "TMPDIR", toolchain.chromium())
        launcher.write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
        launcher.chmod(0o755)
        playwright = self.enter_context(sync_playwright())
        self.browser = self.enter_context(closing(playwright.chromium.launch(executable_path=launcher)))

    def api(self, method, path, **body):
        data = ["--data", json.dumps(body)] if method == "post" else []
        done = self.run(self.program, "api", "--server", self.origin, method, path, *data)
        return json.loads(done.stdout or "{}").get("data")

    def session(self):
        return self.api("post", "/api/session", title="Cards", location={"directory": str(self.work)})["id"]

    def window(self, session, **options):
        """A desktop window on the session, running the bundle that the server has for our plugin."""
        bundle = until(lambda: self.api("get", "/api/plugin/gui?id=cuecard"))
        page = self.browser.new_context(bypass_csp=True, service_workers="block", **options).new_page()
        page.set_default_timeout(PATIENCE * 1000)
        page.add_init_script(BRIDGE % json.dumps(bundle["code"]))
        token = base64.b64encode(f"opencode:{PASSWORD}".encode()).decode()
        page.goto(self.origin)
        entry = page.evaluate(
            "fetch(document.querySelector('script[type=module]').src).then((got) => got.text())"
        )
        for old, new in AS_DESKTOP.items():
            assert old in entry
            entry = entry.replace(old, new)
        source = page.evaluate("document.querySelector('script[type=module]').src")
        page.route(source, lambda route: route.fulfill(body=entry, content_type="text/javascript"))
        server = base64.urlsafe_b64encode(b"sidecar").decode().rstrip("=")
        page.goto(f"{self.origin}/server/{server}/session/{session}?auth_token={token}")
        return page
