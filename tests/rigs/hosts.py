"""Every host behind one interface: what its agent does, what its person does, and what can go wrong.

`show` has the agent make a version of the card `ui_STORY`, and leaves the person looking at it.
"""

import json
import os
import re
import signal
import subprocess
import sys
from contextlib import ExitStack

from playwright.sync_api import expect
from rigs.app_host import AppHost
from rigs.browser import chromium
from rigs.mcp import Client, Desktop, text_of
from rigs.mcp_clients import ClaudeWithMod
from rigs.model import Call, Say
from rigs.omp import Omp
from rigs.opencode import OpenCode
from rigs.pi import Pi
from rigs.tmux import PATIENCE, Pane, descendant, until

from cuecard.agent.conversation import Conversation
from cuecard.store import Store


class InTerminal:
    """A person at `terminal`."""

    def see(self, text):
        self.terminal.see(text)

    def type(self, text):
        self.terminal.type(text)

    def left(self):
        self.terminal.keys("Left")

    def send(self, message):
        """From the last field: go to the button, read it, and press twice, as a bouncing key does."""
        self.terminal.keys("Tab")
        self.terminal.see(message)
        self.terminal.keys("Enter", "Enter")

    def enter(self):
        """Go to the end of the first field."""
        self.terminal.see("First")
        self.terminal.keys("End")

    def next_field(self):
        self.terminal.keys("Tab", "End")


class InBrowser:
    """A person at `page`, where `view` finds things."""

    def open_browser(self):
        expect.set_options(timeout=PATIENCE * 1000)
        self.browser = self.enter_context(chromium())
        self.page = self.view = self.browser.new_page()

    def see(self, text):
        fields = self.view.locator("input")

        def shown():
            values = fields.evaluate_all("fields => fields.map((field) => field.value)")
            return "\n".join([self.view.locator("body").inner_text(), *values])

        until(lambda: text in shown(), shown)

    def type(self, text):
        self.page.keyboard.type(text)

    def left(self):
        self.page.keyboard.press("ArrowLeft")

    def send(self, message):
        self.page.keyboard.press("Tab")
        expect(self.view.locator(".cc-message")).to_have_text(message)
        self.page.keyboard.press("Enter")
        self.page.keyboard.press("Enter")

    def enter(self):
        self.view.get_by_label("First").last.focus()
        self.page.keyboard.press("End")

    def next_field(self):
        self.page.keyboard.press("Tab")
        self.page.keyboard.press("End")


class Agent(InTerminal, ExitStack):
    """An agent in its own terminal interface, with a scripted model."""

    gap = " "

    def __init__(self, folder):
        super().__init__()
        self.agent = self.enter_context(self.kind(folder))
        self.home = self.agent.home / ".local/share/cuecard"
        self.terminal = self.agent.start(rows=40)

    def show(self, story, code):
        """The turn goes on, so that a new version can come while the person types."""
        self._turn = [Say(f"Asked {story}.{self.gap}More soon.", pause_after=f"Asked {story}.{self.gap}")]
        call = Call("genui_render", {"title": story, "surfaceID": f"ui_{story}", "code": code})
        self.agent.model.script(call, self._turn)
        self.agent.ask(f"Begin {story}")
        self.see(f"Asked {story}.")
        self._paused = True
        self.enter()

    def revise(self, story, code):
        self._turn.append(Call("genui_render", {"title": story, "surfaceID": f"ui_{story}", "code": code}))
        self._resume()

    def enter(self):
        self.go_in()
        self.see("esc leave")
        super().enter()

    def go_in(self):
        self.terminal.keys("M-g")

    def crash(self, story):
        self._resume()
        self.see("More soon.")
        self.kill()

    def kill(self):
        pid = descendant(self.terminal.pid, self.python)
        os.kill(pid, signal.SIGKILL)
        self.terminal.lose("esc leave")
        self.enter()

    def answers(self, story):
        self._resume()

        def found():
            return [text for text in self.agent.model.said("user") if text.startswith(f"{story}:")]

        until(found, self.terminal.screen)
        self.see(f"Noted {len(self.agent.model.requests)}.")
        # The keyboard is back at the prompt.
        self.agent.ask(f"Thanks for {story}")
        until(lambda: f"Thanks for {story}" in self.agent.model.said("user"), self.terminal.screen)
        self.see(f"Noted {len(self.agent.model.requests)}.")
        return found()

    def _resume(self):
        if self._paused:
            self._paused = False
            self.agent.model.resume()


class InPi(Agent):
    kind, python = Pi, "cuecard rpc"


class InOmp(Agent):
    kind, python = Omp, "cuecard rpc"


class InOpenCode(Agent):
    kind, python = OpenCode, "cuecard.hosts.opencode"


class InClaude(Agent):
    """It shows streamed text a line at a time, and `/card` covers the transcript."""

    kind, python, gap = ClaudeWithMod, "cuecard.hosts.claude", "\n\n"

    def go_in(self):
        self.agent.ask("/card")

    def next_field(self):
        """Claude Code does not say whether Tab came before a key of the same frame, so see the focus move."""
        self.terminal.keys("Tab")
        self.see("Second  ▌")
        self.terminal.keys("End")

    def crash(self, story):
        self.kill()


class Command(ExitStack):
    """`cuecard show`, on a card that another process makes and revises."""

    def __init__(self, folder):
        super().__init__()
        self.folder, self.home, self._calls = folder, folder / "home", 0
        self._agent = Conversation(Store(self.home), "agent", folder)
        self.callback(self._agent.store.close)

    def show(self, story, code):
        self.revise(story, code)
        self._open(story)

    def revise(self, story, code):
        self._calls += 1
        self._agent.run(str(self._calls), "genui_render", {"surfaceID": f"ui_{story}", "code": code})

    def crash(self, story):
        os.kill(self.pid, signal.SIGKILL)
        self._open(story)

    def answers(self, story):
        printed = self.folder / f"{story}.json"
        outcome = json.loads(until(lambda: printed.read_text().endswith("\n") and printed.read_text()))
        return [outcome["reply"]]

    def _open(self, story):
        words = [sys.executable, "-m", "cuecard", "show", self._agent.surface(f"ui_{story}").id]
        self.start(["env", f"CUECARD_HOME={self.home}", "sh", "-c", f'exec "$@" >{story}.json', "-", *words])
        self.enter()


class Tty(InTerminal, Command):
    def start(self, words):
        self.terminal = Pane(words, cwd=self.folder)
        self.callback(self.terminal.close)
        self.pid = self.terminal.pid


class Web(InBrowser, Command):
    def __init__(self, folder):
        super().__init__(folder)
        self.open_browser()

    def start(self, words):
        env = {"PATH": os.defpath}
        process = subprocess.Popen(
            [*words, "--web"], cwd=self.folder, env=env, stderr=subprocess.PIPE, text=True
        )
        self.enter_context(process)
        self.callback(process.kill)
        self.pid = process.pid
        self.page.goto(re.search(r"http\S+", process.stderr.readline())[0])


class Mcp(ExitStack):
    """`cuecard mcp`, under a client that names its conversation."""

    apps = False

    def __init__(self, folder, env=None):
        super().__init__()
        self.folder, self.home = folder, folder / "home/.local/share/cuecard"
        self.env = {"CLAUDE_CODE_SESSION_ID": "chat", **(env or {})}
        self._start()

    def show(self, story, code):
        self.revise(story, code)
        self.look(story)

    def revise(self, story, code):
        self.client.render(code, f"ui_{story}")

    def crash(self, story):
        self.client.process.kill()
        self._start()
        waiting = self.client.waiting(f"ui_{story}")
        until(lambda: self.client.notices)
        self._waiting = waiting
        self.look(story)

    def answers(self, story):
        waiting, self._waiting = self._waiting or self.client.waiting(f"ui_{story}"), None
        status, *message = text_of(waiting.result(PATIENCE)).split("\n")
        assert status.startswith("answered:")
        return message

    def _start(self):
        self.client = Client(self.folder, "--wait", "80", env=self.env, apps=self.apps)
        self.callback(self.client.close)
        self._waiting = None


class McpPane(InTerminal, Mcp):
    def __init__(self, folder):
        self.terminal = Pane(["cat"], cwd=folder, columns=100, rows=50)
        server = self.terminal.tmux("display", "-p", "#{socket_path},#{pid},0").strip()
        super().__init__(folder, {"TMUX": server, "TMUX_PANE": "%0"})
        self.callback(self.terminal.close)

    def look(self, story):
        self.terminal.until(lambda: len(self.terminal.tmux("list-panes").splitlines()) == 2)
        self.terminal.tmux("select-pane", "-t", "{bottom}")
        self.enter()

    def answers(self, story):
        found = super().answers(story)
        self.terminal.until(lambda: len(self.terminal.tmux("list-panes").splitlines()) == 1)
        assert self.client.wait(f"ui_{story}").startswith("closed")
        return found


class McpTab(InBrowser, Mcp):
    def __init__(self, folder):
        self._desktop, self._servers, self._visited = Desktop(folder), 0, None
        super().__init__(folder, self._desktop.env)
        self.open_browser()

    def look(self, story):
        address = self._desktop.opened(self._servers)[-1]
        if address != self._visited:
            self._visited = address
            self.page.goto(address)
        self.see(f"{story}, version")
        self.enter()

    def _start(self):
        self._servers += 1
        super()._start()


class McpApp(InBrowser, Mcp):
    """Each call has a view of its own, so a new version has the person's text but not their caret."""

    apps = True

    def __init__(self, folder):
        super().__init__(folder)
        self.open_browser()

    def show(self, story, code):
        self._mount()
        self._result = self._host.finish(title=story, surfaceID=f"ui_{story}", code=code)
        self.enter()

    def revise(self, story, code):
        self.show(story, code)
        self.left()

    def crash(self, story):
        self.client.process.kill()
        self._start()
        self._mount()
        self._host.send("sendToolResult", self._result)
        self.enter()

    def answers(self, story):
        self.see("Sent")
        return self._host.messages(1)

    def _mount(self):
        self.page.close()
        self.page = self.browser.new_page()
        self._host = AppHost(self.page, self.client)
        self.view = self._host.view


HOSTS = {
    "tty": Tty,
    "web": Web,
    "pi": InPi,
    "omp": InOmp,
    "opencode": InOpenCode,
    "claude": InClaude,
    "mcp-pane": McpPane,
    "mcp-tab": McpTab,
    "mcp-app": McpApp,
}
