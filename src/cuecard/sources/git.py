"""Runs git with no shell, and with none of the programs that a repository's settings name."""

from __future__ import annotations

import os
import subprocess
import threading
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import IO

from cuecard.sources.errors import LIMIT, SourceError, TooLarge

_PATIENCE_SECONDS = 30
# Before 2.36, git takes `false` for the name of an fsmonitor program.
_SETTINGS = (
    "core.fsmonitor=",
    f"core.hooksPath={os.devnull}",
    "core.quotePath=false",
    "diff.suppressBlankEmpty=false",
)
_NO_FILTER = ("clean=", "smudge=", "process=", "required=false")
# GIT_CONFIG has `git config`, and no other command, read another file: the filters would go unseen.
_NOT_INHERITED = {
    *("GIT_CONFIG", "GIT_DIFF_OPTS"),
    *(f"GIT_{kind}_PATHSPECS" for kind in ("LITERAL", "GLOB", "NOGLOB", "ICASE")),
}
# A partial clone would fetch what it lacks.
_ENVIRONMENT = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}

Input = bytes | IO[bytes] | None


class Git:
    """Git in one folder. With `index`, a command works on that file in place of the repository's own."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.filters: set[str] = set()
        """The names of the filters that were turned off."""
        self._settings = list(_SETTINGS)
        self._environment = {name: os.environ[name] for name in os.environ.keys() - _NOT_INHERITED}
        self._program = _program()

    def disable_filters(self) -> None:
        """Git has no switch for them, so each one that is defined is defined again as nothing."""
        keys = self.names("config", "-z", "--name-only", "--list")
        for driver in {key.rpartition(".")[0] for key in keys if key.startswith("filter.")}:
            if "=" in driver:
                raise SourceError('git has a filter with "=" in its name, which cannot be turned off')
            self.filters.add(driver.removeprefix("filter."))
            self._settings += (f"{driver}.{setting}" for setting in _NO_FILTER)

    def names(self, *args: str, input: Input = None, index: Path | None = None) -> list[str]:
        """The names that a command with `-z` prints."""
        return as_text(self.must(*args, input=input, index=index)).split("\0")[:-1]

    def word(self, *args: str) -> str | None:
        """The one line that a command prints, or `None` if it fails."""
        output = self.run(*args)
        return None if output is None else as_text(output).removesuffix("\n")

    def must(self, *args: str, input: Input = None, index: Path | None = None) -> bytes:
        output = self.run(*args, input=input, index=index)
        if output is None:
            raise SourceError(f"git {args[0]} failed")
        return output

    def run(
        self, *args: str, limit: int = LIMIT, input: Input = None, index: Path | None = None
    ) -> bytes | None:
        """What git prints, or `None` if it fails. Its complaints may quote files, so they are dropped."""
        # A split index would leave its shared part in the repository.
        own = ["core.splitIndex=false"] if index else []
        # Not through GIT_CONFIG_COUNT, which git before 2.31 ignores, and an inherited `-c` overrides.
        settings = (word for setting in self._settings + own for word in ("-c", setting))
        with subprocess.Popen(
            [self._program, "--no-pager", *settings, *args],
            cwd=self.folder,
            env=self._environment | _ENVIRONMENT | ({"GIT_INDEX_FILE": str(index)} if index else {}),
            stdin=subprocess.PIPE if isinstance(input, bytes) else input or subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        ) as process:
            assert process.stdout is not None
            overdue = threading.Event()

            def give_up() -> None:
                overdue.set()
                process.kill()

            watchdog = threading.Timer(_PATIENCE_SECONDS, give_up)
            watchdog.start()
            if isinstance(input, bytes):
                pipe, process.stdin = process.stdin, None
                threading.Thread(target=_write, args=(pipe, input), daemon=True).start()
            try:
                output = process.stdout.read(limit + 1)
                if len(output) > limit:
                    raise TooLarge
                failed = process.wait()
            finally:
                watchdog.cancel()
                process.kill()
        if overdue.is_set():
            raise SourceError(f"git took more than {_PATIENCE_SECONDS} seconds")
        return None if failed else output


def as_text(data: bytes) -> str:
    """Without loss. Windows has no name for bytes that are not UTF-8, and `os.fsdecode` raises there."""
    return data.decode(errors="surrogateescape")


def as_bytes(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def zero_ended(lines: Iterable[str]) -> bytes:
    """The input of a command with `-z`."""
    return as_bytes("".join(line + "\0" for line in lines))


def _write(pipe: IO[bytes], data: bytes) -> None:
    with suppress(OSError), pipe:
        pipe.write(data)


def _program() -> str:
    """Never one in the working folder, where Windows looks first, nor a batch file."""
    name = "git.exe" if os.name == "nt" else "git"
    for folder in filter(os.path.isabs, os.get_exec_path()):
        if os.path.isfile(program := os.path.join(folder, name)) and os.access(program, os.X_OK):
            return program
    raise SourceError("git is not installed")
