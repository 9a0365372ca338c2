"""Agents that reach Cuecard as an MCP server."""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import Any

from cuecard.hosts.install.host import Host, InstallError, call, folder_from, own_command, read, write

SERVER = "cuecard"

WAIT = 600
"""Seconds that one `genui_wait` may last here. Each return without an answer costs a model call."""

CODEX_PASSES_ON = (
    *("TMUX", "TMUX_PANE", "DISPLAY", "WAYLAND_DISPLAY", "BROWSER", "DBUS_SESSION_BUS_ADDRESS"),
    *("VISUAL", "EDITOR", "CUECARD_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"),
)
"""Codex starts a server with an almost empty environment, in which no pane or tab could be opened."""


def _launch(entry: dict[str, Any]) -> dict[str, Any]:
    """The keys that start us. Options that the user has given to `cuecard mcp` stay."""
    command, *start = own_command("mcp")
    given = list(entry.get("args", []))
    return {
        "command": command,
        "args": given if given[: len(start)] == start else [*start, "--wait", str(WAIT)],
    }


class Claude(Host):
    """Claude Code rewrites its settings file all the time, so only its own command may change it."""

    name = "claude"
    title = "Claude Code"

    def location(self) -> Path:
        # Claude Code keeps to the file of its early releases wherever that still exists.
        early = folder_from("CLAUDE_CONFIG_DIR", Path.home() / ".claude") / ".config.json"
        if os.path.exists(early):
            return early
        return folder_from("CLAUDE_CONFIG_DIR", Path.home()) / ".claude.json"

    def python(self) -> str | None:
        return self._entry().get("command")

    def install(self) -> bool:
        old = self._entry()
        new = {**old, "type": "stdio", **_launch(old)}
        if new == old:
            return False
        self.uninstall()
        try:
            self._mcp("add-json", json.dumps(new))
        except InstallError:
            if old:
                self._mcp("add-json", json.dumps(old))
            raise
        return True

    def uninstall(self) -> bool:
        if not self._entry():
            return False
        self._mcp("remove")
        return True

    def _entry(self) -> dict[str, Any]:
        try:
            return dict(json.loads(read(self.location()) or "{}").get("mcpServers", {}).get(SERVER, {}))
        except (ValueError, TypeError, AttributeError) as error:
            raise InstallError(f"{self.location()} is damaged: {error}") from error

    def _mcp(self, verb: str, *words: str) -> None:
        program = self.program()
        if program is None:
            raise InstallError("`claude` is not on PATH; install Claude Code first")
        call(program, "mcp", verb, "--scope", "user", SERVER, *words)


class Codex(Host):
    """`codex mcp add` can set neither the variables to pass on nor the timeout, so we edit the settings."""

    name = "codex"
    title = "Codex"

    def location(self) -> Path:
        return folder_from("CODEX_HOME", Path.home() / ".codex") / "config.toml"

    def python(self) -> str | None:
        command = self._entry(self._settings()).get("command")
        return None if command is None else str(command)

    def install(self) -> bool:
        import tomlkit

        settings = self._settings()
        entry = self._entry(settings)
        passed = list(entry.get("env_vars", []))
        wanted = {
            **_launch(entry),
            "env_vars": passed + [name for name in CODEX_PASSES_ON if name not in passed],
            "tool_timeout_sec": entry.get("tool_timeout_sec", WAIT + 60),
        }
        changes = {key: value for key, value in wanted.items() if entry.get(key) != value}
        if entry:
            entry.update(changes)
        else:
            settings.setdefault("mcp_servers", tomlkit.table(is_super_table=True))[SERVER] = changes
        return self._save(settings)

    def uninstall(self) -> bool:
        settings = self._settings()
        if not self._entry(settings):
            return False
        del settings["mcp_servers"][SERVER]
        return self._save(settings)

    def obstacle(self) -> str | None:
        if self._entry(self._settings()).get("enabled", True):
            return None
        return f"turned off; remove `enabled = false` from [mcp_servers.{SERVER}] in {self.location()}"

    def _settings(self) -> Any:
        import tomlkit

        try:
            return tomlkit.parse(read(self.location()) or "")
        except tomlkit.exceptions.TOMLKitError as error:
            raise InstallError(f"{self.location()} is not valid TOML: {error}") from error

    def _entry(self, settings: Any) -> Any:
        servers = settings.get("mcp_servers", {})
        entry = servers.get(SERVER, {}) if isinstance(servers, dict) else None
        if not isinstance(entry, dict):
            raise InstallError(f"mcp_servers.{SERVER} in {self.location()} has to be a table")
        return entry

    def _save(self, settings: Any) -> bool:
        return write(self.location(), settings.as_string())
