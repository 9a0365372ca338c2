"""Agents that reach Cuecard as an MCP server."""

from __future__ import annotations

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from cuecard.cli.install.host import Host, InstallError, call, folder_from, own_command, read, write

SERVER = "cuecard"

WAIT = 600
"""Seconds that one `genui_wait` may last here. Each return without an answer costs a model call."""

CODEX_PASSES_ON = (
    *("TMUX", "TMUX_PANE", "DISPLAY", "XAUTHORITY", "WAYLAND_DISPLAY", "DBUS_SESSION_BUS_ADDRESS"),
    *(
        "BROWSER",
        "XDG_CURRENT_DESKTOP",
        "XDG_DATA_DIRS",
        "WSL_DISTRO_NAME",
        "WSL_INTEROP",
        "VISUAL",
        "EDITOR",
    ),
    *("CODEX_HOME", "CUECARD_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_RUNTIME_DIR"),
    *("VMARK_APP_IDENTIFIER", "VMARK_MCP_TOKEN"),
)
"""Codex starts a server with an almost empty environment, in which no pane or tab could be opened."""

CODEX_RESULT_TOKENS = {"genui_wait": 50_000, "vmark_document": 12_000}
"""Codex cuts the middle out of a long result: past 12 kB, for a model that it does not know."""


def _launch(entry: dict[str, Any]) -> dict[str, Any]:
    """The keys that start us. Options that the user has given to `cuecard mcp` stay."""
    command, *start = own_command("mcp")
    given = entry.get("args")
    options = ["--wait", str(WAIT)]
    if isinstance(given, list) and "mcp" in given:
        options = given[given.index("mcp") + 1 :]
    return {"command": command, "args": [*start, *options]}


class ClaudeServer(Host):
    """Claude Code's entry. It rewrites its settings all the time, so only its own command may change it."""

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
    """The installer for Codex, which starts Cuecard as an MCP server.

    `codex mcp add` can set neither the variables to pass on nor the timeout, so we edit the settings.
    """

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
        if "url" in entry:
            raise InstallError(f"mcp_servers.{SERVER} in {self.location()} is another server; rename it")
        try:
            wanted = _codex_entry(self._entry(settings.unwrap()))
        except (TypeError, AttributeError) as error:
            raise InstallError(f"mcp_servers.{SERVER} in {self.location()} is damaged: {error}") from error
        if wanted == entry:
            return False
        if isinstance(settings.get("mcp_servers"), tomlkit.items.InlineTable):
            settings["mcp_servers"][SERVER] = wanted
            return self._save(settings.as_string(), wanted)
        # Among dotted keys, tomlkit would put a new table above the keys that follow, and so take them in.
        text = _without_entry(settings) if entry else settings.as_string()
        table = tomlkit.dumps({"mcp_servers": {SERVER: wanted}})
        newline = "\r\n" if "\r\n" in text else "\n"
        return self._save(text + newline * bool(text) + table.replace("\n", newline), wanted)

    def uninstall(self) -> bool:
        settings = self._settings()
        return bool(self._entry(settings)) and self._save(_without_entry(settings), {})

    def obstacle(self) -> str | None:
        entry = self._entry(self._settings().unwrap())
        if not entry.get("enabled", True):
            return f"turned off; remove `enabled = false` from [mcp_servers.{SERVER}] in {self.location()}"
        if entry.get("tools") != _codex_entry(entry)["tools"]:
            return "would cut long answers short; run `cuecard install codex`"
        return None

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

    def _save(self, text: str, entry: dict[str, Any]) -> bool:
        """Write `text`, if it reads as the present settings with `entry` for ours."""
        import tomlkit

        with suppress(tomlkit.exceptions.TOMLKitError):
            new = tomlkit.parse(text).unwrap()
            if self._entry(new) == entry and _others(new) == _others(self._settings().unwrap()):
                return write(self.location(), text)
        raise InstallError(f"{self.location()} is laid out in a way that cannot be edited safely")


def _codex_entry(old: dict[str, Any]) -> dict[str, Any]:
    """What the user has set stays."""
    passed, tools = list(old.get("env_vars", [])), old.get("tools", {})
    if not isinstance(tools, dict) or not all(isinstance(each, dict) for each in tools.values()):
        raise InstallError(
            f"mcp_servers.{SERVER}.tools in Codex's settings has to hold a table for each tool"
        )
    tools = dict(tools)
    for name, most in CODEX_RESULT_TOKENS.items():
        tools[name] = {"output_token_limit": most, **tools.get(name, {})}
    return {
        **old,
        **_launch(old),
        "env_vars": passed + [name for name in CODEX_PASSES_ON if name not in passed],
        "tool_timeout_sec": old.get("tool_timeout_sec", WAIT + 60),
        "tools": tools,
    }


def _others(settings: dict[str, Any]) -> dict[str, Any]:
    servers = {name: each for name, each in settings.get("mcp_servers", {}).items() if name != SERVER}
    return {**settings, "mcp_servers": servers}


def _without_entry(settings: Any) -> str:
    """Lines of comment stay, since tomlkit counts those above the next table as part of ours."""
    from difflib import SequenceMatcher

    before = settings.as_string().splitlines(keepends=True)
    del settings["mcp_servers"][SERVER]
    after, lines = settings.as_string().splitlines(keepends=True), []
    for change, start, end, first, last in SequenceMatcher(None, before, after, False).get_opcodes():
        lines += after[first:last]
        if change == "delete":
            lines += [line for line in before[start:end] if line.lstrip().startswith("#")]
    if lines and lines[-1].isspace():
        lines.pop()
    return "".join(lines)
