"""An MCP Apps host in Chromium: the official AppBridge, with the specified sandbox and default CSP."""

import functools
import subprocess

from rigs import toolchain
from rigs.pace import CLICK, Pace

CSP = (
    "default-src 'none'; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; media-src 'self' data:; connect-src 'none'; frame-src 'none'; "
    "object-src 'none'; base-uri 'self'"
)
ABILITIES = {"serverTools": {}, "openLinks": {}, "message": {"text": {}}}

MOUNT = """async ({html, name, abilities, hostContext}) => {
  const frame = document.body.appendChild(document.createElement("iframe"));
  frame.sandbox = "allow-scripts";
  frame.style = "width: 100%; height: 0; border: 0; color-scheme: inherit";
  window.messages = [], window.links = [], window.refusing = false;
  window.bridge = new Apps.AppBridge(null, {name, version: "1"}, abilities, {hostContext});
  bridge.oncalltool = (params) => callTool(params);
  bridge.onmessage = async (message) => refusing ? {isError: true} : (messages.push(message), {});
  // VS Code fills the chat's box, if that is empty.
  window.box = "";
  if (name === "Visual Studio Code") {
    bridge.onmessage = async ({content}) => box ? {isError: true} : (box = content[0].text, {});
  }
  bridge.onopenlink = async ({url}) => refusing ? {isError: true} : (links.push(url), {});
  bridge.onsizechange = ({height}) => { frame.style.height = `${height}px` };
  const ready = new Promise((resolve) => { bridge.oninitialized = resolve });
  await bridge.connect(new Apps.PostMessageTransport(frame.contentWindow, frame.contentWindow));
  frame.srcdoc = html;
  await ready;
}"""


@functools.cache
def _bridge():
    modules = toolchain.modules("apps")
    (esbuild,) = modules.glob("@esbuild/*/bin/esbuild")
    entry = modules / "@modelcontextprotocol/ext-apps/dist/src/app-bridge.js"
    command = [esbuild, entry, "--bundle", "--minify", "--global-name=Apps"]
    return subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout


class AppHost:
    """One view in `page`. `view` finds things in it, and `faults` gathers its errors and CSP violations.

    As real hosts do, it may have a `shell` from an earlier server, and may drop the `lost` parts of a result.
    """

    def __init__(self, page, client, abilities=ABILITIES, name="test", shell=None, lost=(), **context):
        self.page, self.client, self._lost = page, client, lost
        self.faults, self.calls = [], []
        page.on("console", lambda message: message.type == "error" and self.faults.append(message.text))
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.expose_function("callTool", self._call_tool)
        page.add_script_tag(content=_bridge())
        self._listed = client.tools()
        uri = self._listed["genui_render"]["_meta"]["ui"]["resourceUri"]
        self.shell = shell or client.request("resources/read", uri=uri)["contents"][0]["text"]
        html = self.shell.replace(
            "<head>", f'<head><meta http-equiv="Content-Security-Policy" content="{CSP}">', 1
        )
        page.evaluate(MOUNT, {"html": html, "name": name, "abilities": abilities, "hostContext": context})
        self.view = page.frame_locator("iframe")

    def send(self, method, params):
        self.page.evaluate("([method, params]) => bridge[method](params)", [method, params])

    def stream(self, **arguments):
        self.send("sendToolInputPartial", {"arguments": arguments})

    def finish(self, tool="genui_render", **arguments):
        """Make the model's call, and hand the view its result."""
        self.send("sendToolInput", {"arguments": arguments})
        result = self.client.call(tool, **arguments)
        kept = {part: value for part, value in result.items() if part not in self._lost}
        self.send("sendToolResult", {"content": [], **kept})
        return result

    def press(self, label):
        """Point at a button, read what it would send, and click."""
        button = self.view.get_by_role("button", name=label)
        button.hover()
        self.view.locator(".cc-message").wait_for()
        Pace().before(CLICK)
        button.click()

    def messages(self, count):
        self.page.wait_for_function("count => messages.length >= count", arg=count)
        return self.page.evaluate("messages.map((message) => message.content[0].text)")

    def _call_tool(self, params):
        assert self._listed[params["name"]]["_meta"]["ui"]["visibility"] == ["app"]
        self.calls.append(params)
        return self.client.call(params["name"], **params["arguments"])
