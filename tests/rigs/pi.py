"""Real pi in a sandbox, with the scripted model."""

import json
from pathlib import Path

from rigs import toolchain
from rigs.sandbox import Sandbox

REPOSITORY = Path(__file__).parents[2]
EXTENSION = REPOSITORY / "src/cuecard/hosts/extension/index.mjs"


class Pi(Sandbox):
    """`extension` holds the options that load Cuecard. Empty it to try an installed one."""

    READY = "scripted-model"

    def __init__(self, folder):
        super().__init__(folder)
        self.extension = ["-e", EXTENSION]
        self.terminal = None
        self.program = self.configure()

    def provider(self):
        model = {"id": self.READY, "name": self.READY, "contextWindow": 200_000, "maxTokens": 32_000}
        mock = {"baseUrl": self.model.url, "api": "openai-completions", "apiKey": "none", "models": [model]}
        return json.dumps({"providers": {"mock": mock}})

    def configure(self):
        self.env["PI_OFFLINE"] = "1"
        settings = {"defaultProvider": "mock", "defaultModel": self.READY, "quietStartup": True}
        self.write(".pi/agent/models.json", self.provider())
        self.write(".pi/agent/settings.json", json.dumps(settings))
        return toolchain.pi()

    def start(self, *options, **size):
        """Start the interactive host, and give its terminal once it takes input."""
        self.terminal = self.pane(*self.program, *self.extension, *options, **size)
        self.terminal.see(self.READY)
        return self.terminal

    def ask(self, text):
        self.terminal.type(text)
        self.terminal.see(text)
        self.terminal.keys("Enter")

    def quit(self):
        self.terminal.keys("C-d")
        self.terminal.until(lambda: self.terminal.ended)

    def print(self, text, *options):
        """Run one prompt in print mode."""
        return self.run(*self.program, *self.extension, *options, "-p", text)
