"""Runs git so that it only reads: no shell, and none of the programs that a repository's settings name."""

from __future__ import annotations

import os
import shutil
import subprocess
import threading
from pathlib import Path

from cuecard.sources.errors import LIMIT, SourceError, TooLarge

_PATIENCE_SECONDS = 30
_NO_FILTER = {"clean": "", "smudge": "", "process": "", "required": "false"}


class Git:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._settings = {"core.fsmonitor": "false", "core.hooksPath": os.devnull, "core.quotePath": "false"}

    def disable_filters(self) -> None:
        """Git has no switch for them, so each one that is defined is defined again as nothing."""
        for key in self.names("config", "-z", "--name-only", "--get-regexp", r"^filter\."):
            driver = key.rpartition(".")[0]
            self._settings |= {f"{driver}.{name}": value for name, value in _NO_FILTER.items()}

    def names(self, *args: str) -> list[str]:
        """The names that a command with `-z` prints; none if it fails."""
        return [os.fsdecode(name) for name in (self.run(*args) or b"").split(b"\0") if name]

    def run(self, *args: str, limit: int = LIMIT) -> bytes | None:
        """What git prints, or `None` if it fails. Its complaints may quote files, so they are dropped."""
        program = shutil.which("git")
        if program is None:
            raise SourceError("git is not installed")
        with subprocess.Popen(
            [program, "--no-pager", *args],
            cwd=self._folder,
            env=self._environment(),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        ) as process:
            assert process.stdout is not None
            watchdog = threading.Timer(_PATIENCE_SECONDS, process.kill)
            watchdog.start()
            try:
                output = process.stdout.read(limit + 1)
                if len(output) > limit:
                    process.kill()
                    raise TooLarge
                return output if process.wait() == 0 else None
            finally:
                watchdog.cancel()

    def _environment(self) -> dict[str, str]:
        # Settings go through the environment because `-c` cannot name a filter that has `=` in its name.
        env = {name: value for name, value in os.environ.items() if name != "GIT_DIFF_OPTS"}
        inherited = env.get("GIT_CONFIG_COUNT", "")
        first = int(inherited) if inherited.isdecimal() else 0
        for index, (key, value) in enumerate(self._settings.items(), first):
            env[f"GIT_CONFIG_KEY_{index}"], env[f"GIT_CONFIG_VALUE_{index}"] = key, value
        return env | {
            "GIT_CONFIG_COUNT": str(first + len(self._settings)),
            "GIT_OPTIONAL_LOCKS": "0",
            # A partial clone would fetch what it lacks.
            "GIT_NO_LAZY_FETCH": "1",
            "GIT_ALLOW_PROTOCOL": "none",
        }
