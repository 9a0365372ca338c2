"""The path rule: regular files inside the working folder, and no private one that git does not track."""

from __future__ import annotations

import os
import re
import stat
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path, PurePath
from typing import BinaryIO

from cuecard.patterns import pattern
from cuecard.sources.errors import Missing, Refused, SourceError, TooLarge

_OUTSIDE = "it lies outside the working folder"
# For a file that becomes a link or a pipe just as it is opened. Windows has neither flag.
_GUARDS = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)
_SECRET = r"""(?xi)(?:^|/) (?:
        \.(?:ssh|aws|gnupg|kube|docker|azure)/.*
      | [^/]*\.(?:env|pem|key|crt|cer|der|p8|p12|pfx|ppk|jks|keystore|kdbx|keytab|ovpn|tfvars)
      | [^/]*\.tfstate(?:\.backup)? | \.env[-._][^/]* | id_(?:rsa|dsa|ecdsa|ed25519)(?![^/]*\.pub$)[^/]*
      | \.?secrets?(?:\.[^/]*)? | \.?credentials[^/]* | (?:client_secret|service[-_]account)[^/]*\.json
      | [._]netrc | \.(?:envrc|npmrc|pypirc|pgpass|htpasswd|git-credentials|dev\.vars) | kubeconfig
    )$"""
# Samples of secret files, and the code that handles secrets.
_HARMLESS = pattern(r"\.(?:example|sample|template|dist|md|go|rs|java|kt|cs|c|cpp|h|swift)$", re.IGNORECASE)
_PRIVATE_IN_HOME = ("library", "appdata")


def is_secret(path: str) -> bool:
    """Whether files of this name are known to hold keys or passwords. `path` has forward slashes."""
    return bool(re.search(_SECRET, path)) and not _HARMLESS.search(path)


class PathRule:
    """Which files a card may read. Made for one piece of work, as it remembers what git tracks."""

    def __init__(self, folder: Path, allowed: Collection[Path] = (), conversation: str | None = None) -> None:
        self._conversation = conversation
        self.folder = folder
        self._allowed = allowed

    def resolve(self, path: str) -> Path:
        """Where `path` leads. Whether anything is there is not looked at, so a refusal cannot tell."""
        try:
            if is_remote(Path(os.path.abspath(self.folder / path)), [self.folder, *self._allowed]):
                raise Refused(_OUTSIDE)
            target = Path(os.path.realpath(self.folder / path))
            # After a loop of links, `realpath` before Python 3.13 leaves the rest of the path unresolved.
            if target != Path(os.path.realpath(target)):
                raise ValueError
        except (OSError, ValueError, RecursionError):
            raise SourceError("that is not a valid path") from None
        if target in self._allowed:
            return target
        if not target.is_relative_to(self.folder):
            return self._in_scratch(target)
        inside = target.relative_to(self.folder)
        if (private := self._privacy(inside)) and inside.as_posix() not in self._tracked:
            raise Refused(f"{private}, and git does not track it")
        return target

    def _in_scratch(self, target: Path) -> Path:
        from cuecard.sources.scratch import scratch_folder

        scratch = None if self._conversation is None else scratch_folder(self._conversation)
        if not (scratch and target.is_relative_to(scratch)):
            raise Refused(f"{_OUTSIDE} and the scratch folder, {scratch}" if scratch else _OUTSIDE)
        if private := self._privacy(target.relative_to(scratch)):
            raise Refused(private)
        return target

    def _privacy(self, inside: Path) -> str | None:
        if any(part.startswith(".") for part in inside.parts):
            return "it is a dot-file, or in a dot-folder"
        if is_secret(inside.as_posix()):
            return "files of that name hold secrets"
        # Letter case tells no folders apart on the systems that have these.
        target, home = (Path(str(path).lower()) for path in (self.folder / inside, _home()))
        for private in (home / name for name in _PRIVATE_IN_HOME):
            if target.is_relative_to(private) and not Path(str(self.folder).lower()).parent.is_relative_to(
                private
            ):
                return "it is in the home folder's Library or AppData"
        return None

    def find(self, path: str) -> str | None:
        """`path` from the working folder, if it is a file that may be read."""
        try:
            target = self.resolve(path)
        except SourceError:
            return None
        if not os.path.isfile(target):
            return None
        return (target.relative_to(self.folder) if target.is_relative_to(self.folder) else target).as_posix()

    @cached_property
    def _tracked(self) -> frozenset[str]:
        from cuecard.sources.git import Git

        try:
            return frozenset(Git(self.folder).names("ls-files", "-z", "--recurse-submodules"))
        except (SourceError, OSError):
            return frozenset()


def misplacement(folder: Path) -> str:
    """An editor may start a server in the home folder, where no path that a model gives leads anywhere."""
    if str(folder) != _home() and folder.parent != folder:
        return ""
    return f" (that is {folder}; for another, the user gives `cuecard mcp` a --folder)"


def _home() -> str:
    return os.path.realpath(os.path.expanduser("~"))


def is_remote(path: PurePath, known: Collection[PurePath]) -> bool:
    """Whether it names a Windows device, or a share that no known path is on.

    Merely to resolve such a path, Windows would open the device, or log in to the server.
    """
    return path.drive.startswith("\\\\") and all(path.drive.lower() != one.drive.lower() for one in known)


@contextmanager
def opened(target: Path) -> Iterator[BinaryIO]:
    """A resolved file, if it is a regular one. What goes wrong in reading it is a `SourceError` too."""
    try:
        # Looked at before it is opened, since opening a pipe or a device may block or have effects.
        if not stat.S_ISREG(target.lstat().st_mode):
            raise SourceError("it is a folder" if target.is_dir() else "it is not a regular file")
        with open(target, "rb", opener=lambda name, flags: os.open(name, flags | _GUARDS)) as file:
            yield file
    except (FileNotFoundError, NotADirectoryError):
        raise Missing from None
    except OSError as error:
        raise SourceError((error.strerror or "the system refused").lower()) from None


def read_bytes(target: Path, limit: int, *, start_only: bool = False) -> bytes:
    """A resolved file's bytes. One over `limit` is refused unread, unless only its start is wanted."""
    with opened(target) as file:
        # Of the file that was opened, as an editor may have put another in its place since.
        size = os.fstat(file.fileno()).st_size
        if size > limit and not start_only:
            raise TooLarge
        return file.read(min(limit, size))
