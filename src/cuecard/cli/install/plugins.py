"""Agents that load every plugin in a folder of theirs. We put loaders there and touch no settings.

A loader only points at the package, so an upgrade needs no second install.
"""

from __future__ import annotations

import json
import os
import re
import sys
from abc import abstractmethod
from contextlib import suppress
from pathlib import Path

from cuecard.cli.install.host import Host, InstallError, call, folder_from, read, write

MARK = "Written by `cuecard install`"
LOADERS = Path(__file__).parent / "loaders"
_HOSTS = LOADERS.parents[2] / "hosts"
PYTHON = re.compile(r'^const python = (".*");$', re.MULTILINE)
STRING_OR_COMMENT = re.compile(r'"(?:\\.|[^"\\])*"|//.*|/\*[\s\S]*?\*/')


def loader(name: str) -> str:
    paths = f"const python = {json.dumps(sys.executable)};\nlet hosts = {json.dumps(str(_HOSTS))};\n"
    parts = [(LOADERS / file).read_text("utf-8") for file in ("locate.js", name)]
    return "\n".join([f"// {MARK}, which replaces any change made here.\n{paths}", *parts])


class PluginHost(Host):
    """An agent that loads every plugin in a folder of its own."""

    @abstractmethod
    def files(self) -> dict[Path, str]:
        """What to write. The first file is a loader."""

    def python(self) -> str | None:
        found = PYTHON.search(read(next(iter(self.files()))) or "")
        return json.loads(found[1]) if found else None

    def install(self) -> bool:
        files = self.files()
        for path in files:
            if MARK not in (read(path) or MARK):
                raise InstallError(f"{path} is not Cuecard's; move it away and try again")
        return sum(write(path, text) for path, text in files.items()) > 0

    def uninstall(self) -> bool:
        ours = [path for path in self.files() if MARK in (read(path) or "")]
        for path in ours:
            try:
                path.unlink()
            except OSError as error:
                raise InstallError(f"cannot remove {path}: {error.strerror}") from error
        return bool(ours)


class Pi(PluginHost):
    """The installer for pi, which takes one loader among its extensions."""

    name = title = "pi"

    def location(self) -> Path:
        return self.home() / "extensions" / "cuecard.js"

    def home(self) -> Path:
        return folder_from("PI_CODING_AGENT_DIR", Path.home() / ".pi" / "agent")

    def files(self) -> dict[Path, str]:
        return {self.location(): loader("pi.js")}


class Omp(Pi):
    """The installer for omp, which differs from pi's only in its folder."""

    name = title = "omp"

    def home(self) -> Path:
        home = Path.home() / (os.environ.get("PI_CONFIG_DIR") or ".omp")
        profile = os.environ.get("OMP_PROFILE", os.environ.get("PI_PROFILE", "")).strip()
        if profile in ("", "default"):
            return folder_from("PI_CODING_AGENT_DIR", home / "agent")
        # Under a named profile, omp ignores PI_CODING_AGENT_DIR.
        return home / "profiles" / profile / "agent"


class OpenCode(PluginHost):
    """The installer for OpenCode, which takes a folder among its plugins."""

    name = "opencode"
    title = "OpenCode"

    def location(self) -> Path:
        return self.home() / "plugins" / "cuecard"

    def home(self) -> Path:
        # OpenCode uses the XDG folders on macOS and Windows too.
        default = folder_from("XDG_CONFIG_HOME", Path.home() / ".config") / "opencode"
        return folder_from("OPENCODE_CONFIG_DIR", default)

    def files(self) -> dict[Path, str]:
        exports = {".": "./server.js", "./tui": "./tui.js", "./gui-experimental": "./gui.cjs"}
        manifest = {"name": "cuecard", "description": MARK, "type": "module", "exports": exports}
        folder = self.location()
        return {
            folder / "server.js": loader("opencode-server.js"),
            folder / "tui.js": loader("opencode-tui.js"),
            folder / "gui.cjs": f"// {MARK}.\n" + (LOADERS / "opencode-gui.cjs").read_text("utf-8"),
            folder / "package.json": json.dumps(manifest, indent=2) + "\n",
        }

    def uninstall(self) -> bool:
        removed = super().uninstall()
        with suppress(OSError):  # The folder stays if it holds anything else.
            self.location().rmdir()
        return removed

    def obstacle(self) -> str | None:
        for path in (self.home() / "opencode.json", self.home() / "opencode.jsonc"):
            if '"-cuecard"' in STRING_OR_COMMENT.findall(read(path) or ""):
                return f'turned off; remove "-cuecard" from "plugins" in {path}'
        program = self.program()
        if program and (old := re.search(r"(?<![\d.])[01]\.\d+\.\d+", call(program, "--version"))):
            return f"OpenCode {old[0]} cannot load the plugin; upgrade to version 2"
        return None
