"""Claude Code gets a plugin with the mod, and an MCP server for the sessions in which no mod runs."""

from __future__ import annotations

import json
import re
import shutil
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from cuecard.cli.install.host import InstallError, call, folder_from, read
from cuecard.cli.install.plugins import MARK, PluginHost
from cuecard.cli.install.servers import ClaudeServer
from cuecard.hosts.claude import plugin

_PLUGIN = "cuecard@skills-dir"
_MANAGED = {"darwin": "/Library/Application Support/ClaudeCode", "win32": r"C:\Program Files\ClaudeCode"}
_SWITCHES = ("disableAllHooks", "allowManagedHooksOnly", "allowManagedModsOnly")


class Claude(PluginHost):
    """The installer for Claude Code.

    Both routes. The mod holds the server back wherever it serves itself.
    """

    name = "claude"
    title = "Claude Code"
    _server = ClaudeServer()

    def home(self) -> Path:
        return folder_from("CLAUDE_CONFIG_DIR", Path.home() / ".claude")

    def folder(self) -> Path:
        return self.home() / "skills" / "cuecard"

    def location(self) -> Path:
        return self.folder() if super().python() else self._server.location()

    def files(self) -> dict[Path, str]:
        return {self.folder() / name: text for name, text in plugin.files().items()}

    def python(self) -> str | None:
        return super().python() or self._server.python()

    def install(self) -> bool:
        if self.folder().exists() and not any(MARK in (read(path) or "") for path in self.files()):
            raise InstallError(f"{self.folder()} is not Cuecard's; move it away and try again")
        return any([self._server.install(), super().install()])

    def uninstall(self) -> bool:
        removed = self._server.uninstall()
        if not super().uninstall():
            return removed
        # What Claude Code writes for a plugin that it has loaded.
        folder, data = self.folder(), self.home() / "plugins" / "data" / _PLUGIN.replace("@", "-")
        shutil.rmtree(folder / ".claude-plugin" / "types", ignore_errors=True)
        (folder / "tsconfig.json").unlink(missing_ok=True)
        for empty in (folder / ".claude-plugin", folder / "hooks", folder, folder.parent, data):
            with suppress(OSError):  # A folder stays if it holds anything else.
                empty.rmdir()
        return True

    def obstacle(self) -> str | None:
        if not self._server.python() and (why := self._why_no_mod()):
            return f"{why}, and the MCP server is gone; run `cuecard install claude`"
        return None

    def route(self) -> str:
        why = self._why_no_mod()
        return f"cards go by MCP, since {why}" if why else "cards stand in the transcript, by the mod"

    def _why_no_mod(self) -> str | None:
        """As far as this machine's files tell, for a session in this folder."""
        if not super().python():
            return "the mod is not installed (`cuecard install claude` adds it)"
        here, managed = Path(".claude").absolute(), Path(_MANAGED.get(sys.platform, "/etc/claude-code"))
        found: dict[str, tuple[Any, Path]] = {}
        for path in (
            *(self.home() / "settings.json", here / "settings.json", here / "settings.local.json"),
            managed / "managed-settings.json",
        ):
            with suppress(InstallError, ValueError, TypeError, AttributeError):
                given = json.loads(read(path) or "{}")
                given |= given.get("enabledPlugins", {})
                found |= {name: (value, path) for name, value in given.items()}
        for name, (value, path) in found.items():
            if name in _SWITCHES and value is True:
                return f"{path} sets {name}"
            if name == _PLUGIN and value is False:
                return f"{path} turns the plugin off"
        program = self.program()
        version = re.search(r"(\d+)\.(\d+)\.(\d+)", call(program, "--version")) if program else None
        if version and tuple(map(int, version.groups())) < plugin.OLDEST:
            return f"the mod needs Claude Code {'.'.join(map(str, plugin.OLDEST))}, and this is {version[0]}"
        return None
