"""What every installer has in common."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from abc import ABC, abstractmethod
from pathlib import Path

PATIENCE = 60
"""Seconds that another program may take to answer."""

NEW_FILE_MODE = 0o600


class InstallError(Exception):
    """A refusal to install. Nothing was changed, and the message says what stands in the way."""


class Host(ABC):
    """An agent, as something to install Cuecard in."""

    name: str
    """The word on the command line, which is also the name of the agent's program."""
    title: str

    @abstractmethod
    def location(self) -> Path:
        """The file or folder that holds our entry."""

    @abstractmethod
    def python(self) -> str | None:
        """The Python that the installed entry starts, or `None` if there is no entry."""

    @abstractmethod
    def install(self) -> bool:
        """True if anything had to change."""

    @abstractmethod
    def uninstall(self) -> bool:
        """True if there was anything to remove."""

    def program(self) -> str | None:
        return shutil.which(self.name)

    def obstacle(self) -> str | None:
        """What keeps a sound installation from working, and its fix."""
        return None

    def route(self) -> str | None:
        """How cards reach the person, where the agent has several ways."""
        return None


def own_command(*words: str) -> list[str]:
    """Starts this Cuecard from any folder. `-P` keeps the user's project off the import path."""
    return [sys.executable, "-P", "-m", "cuecard", *words]


def folder_from(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default).expanduser()


def call(*command: str) -> str:
    """The output of a program that has to succeed."""
    try:
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=PATIENCE,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise InstallError(f"{command[0]} did not run: {error}") from error
    if done.returncode:
        last = (done.stderr.strip() or done.stdout.strip() or f"status {done.returncode}").splitlines()[-1]
        raise InstallError(f"{command[0]} failed: {last}")
    return done.stdout


def read(path: Path) -> str | None:
    """A file's text with its own line ends, or `None` if there is no such file."""
    try:
        return path.read_bytes().decode()
    except FileNotFoundError:
        return None
    except (OSError, UnicodeError) as error:
        raise InstallError(f"cannot read {path}: {error}") from error


def write(path: Path, text: str) -> bool:
    """Replace a file whole or not at all, keeping its mode and any link to it. True if it differed."""
    if read(path) == text:
        return False
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.touch(NEW_FILE_MODE)
            draft.write_bytes(text.encode())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InstallError(f"cannot write {path}: {error.strerror}") from error
    return True
