"""Real Claude Code and Codex in a sandbox, with the scripted model speaking their makers' APIs."""

import json
import os
import re
import shutil
import signal
import sys
import uuid
from contextlib import suppress
from http.server import BaseHTTPRequestHandler

from rigs import toolchain
from rigs.sandbox import Sandbox

CHIP = "arm64" if toolchain.ARM else "x64"
KEY = "dummy-key-for-the-scripted-model"


class Claude(Sandbox):
    def __init__(self, folder):
        super().__init__(folder)
        self.model._server.RequestHandlerClass = _Messages
        programs = toolchain.modules("claude") / "@anthropic-ai" / f"claude-code-{sys.platform}-{CHIP}"
        self.env |= {
            "PATH": f"{programs}{os.pathsep}{self.env['PATH']}",
            "ANTHROPIC_BASE_URL": self.model.url.removesuffix("/v1"),
            "ANTHROPIC_AUTH_TOKEN": KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }
        projects = {str(self.work): {"hasTrustDialogAccepted": True}}
        self.write(".claude.json", json.dumps({"hasCompletedOnboarding": True, "projects": projects}))
        self.terminal = None

    def start(self, *options, **size):
        """Start the interactive host, and give its terminal once it takes input."""
        self.terminal = self.pane("claude", *options, **size)
        self.terminal.until(lambda: re.search("(mode|edits) on", self.terminal.screen()))
        return self.terminal

    def ask(self, text):
        self.terminal.type(text)
        self.terminal.see(text)
        self.terminal.keys("Enter")


class ClaudeWithMod(Claude):
    """After `cuecard install claude`."""

    def __init__(self, folder):
        super().__init__(folder)
        done = self.run("cuecard", "install", "claude")
        assert done.returncode == 0, done.stderr
        self.plugin = self.home / ".claude/skills/cuecard"
        self.write(".claude/settings.json", '{"preferredNotifChannel": "terminal_bell"}')


class Codex(Sandbox):
    def __init__(self, folder):
        super().__init__(folder)
        self.model._server.RequestHandlerClass = _Responses
        (programs,) = (toolchain.modules("codex") / "@openai").glob(f"codex-*-{CHIP}/vendor/*/bin")
        self.env["PATH"] = f"{programs}{os.pathsep}{self.env['PATH']}"
        settings = f"""\
            model = "scripted-model"
            model_provider = "mock"
            check_for_update_on_startup = false
            analytics.enabled = false

            [model_providers.mock]
            name = "Mock"
            base_url = "{self.model.url}"

            [projects."{self.work}"]
            trust_level = "trusted"
        """
        self.write(".codex/config.toml", "".join(f"{line.strip()}\n" for line in settings.splitlines()))
        self.callback(self._stop_daemon)

    def _stop_daemon(self):
        """The terminal interface leaves behind a daemon, its updater and a copy of the whole program."""
        for record in self.home.glob(".codex/app-server-daemon/*updater.pid"):
            with suppress(ProcessLookupError):
                os.kill(json.loads(record.read_text())["pid"], signal.SIGTERM)
        self.run("codex", "app-server", "daemon", "stop")
        shutil.rmtree(self.home / ".codex/packages", ignore_errors=True)


def install(box, host):
    done = box.run("cuecard", "install", host)
    assert done.returncode == 0, done.stderr
    if host == "codex":
        # Otherwise a prompt on the command line may go out before the server has started.
        settings, table = box.home / ".codex/config.toml", "[mcp_servers.cuecard]\n"
        settings.write_text(settings.read_text().replace(table, f"{table}required = true\n"))


class _Translator(BaseHTTPRequestHandler):
    """Plays one turn of the script as another API's events."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if not request.get("stream"):
            return self.send_error(404)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        with suppress(ConnectionError):
            for kind, fields in self.events(delta for delta, _ in self.server.model.deltas(request)):
                self.wfile.write(f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n".encode())
        return None

    def log_message(self, *_):
        pass


class _Messages(_Translator):
    def events(self, deltas):
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {"id": f"msg_{uuid.uuid4().hex}", "role": "assistant", "content": []}
        yield "message_start", {"message": {**message, "type": "message", "model": "m", "usage": usage}}
        blocks = []
        for delta in deltas:
            call, block = delta.get("tool_calls", [{}])[0], None
            if "id" in call:
                block = {"type": "tool_use", "id": call["id"], "name": call["function"]["name"], "input": {}}
            elif "content" in delta and blocks[-1:] != ["text"]:
                block = {"type": "text", "text": ""}
            if block:
                if blocks:
                    yield "content_block_stop", {"index": len(blocks) - 1}
                yield "content_block_start", {"index": len(blocks), "content_block": block}
                blocks.append(block["type"])
            if call or "content" in delta:
                piece = (
                    {"type": "input_json_delta", "partial_json": call["function"]["arguments"]}
                    if call
                    else {"type": "text_delta", "text": delta["content"]}
                )
                yield "content_block_delta", {"index": len(blocks) - 1, "delta": piece}
        yield "content_block_stop", {"index": len(blocks) - 1}
        reason = "tool_use" if "tool_use" in blocks else "end_turn"
        yield "message_delta", {"delta": {"stop_reason": reason}, "usage": usage}
        yield "message_stop", {}


class _Responses(_Translator):
    def events(self, deltas):
        """A turn is either text or one call, and comes whole."""
        text, call = "", {}
        for delta in deltas:
            for part in delta.get("tool_calls", []):
                call = call or {"id": part["id"], "name": part["function"]["name"]}
                text += part["function"]["arguments"]
            text += delta.get("content", "")
        if call:
            named = {"namespace": "mcp__cuecard", "name": call["name"], "call_id": call["id"]}
            item = {"type": "function_call", "arguments": text, **named}
        else:
            item = {
                "type": "message",
                "role": "assistant",
                "content": [{"type": "output_text", "text": text}],
            }
        yield "response.created", {"response": {"id": "r"}}
        yield "response.output_item.done", {"item": item}
        yield "response.completed", {"response": {"id": "r"}}
