"""Opening an address in the browser, a picture in the system's viewer, or a place in the person's editor.

No shell reads any of them.
"""

from __future__ import annotations

import errno
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from cuecard.nodes.kinds import MEDIA_SUFFIXES
from cuecard.nodes.text import safe_href

_GOTO = ("--goto", "{path}:{line}")
_COLON = ("{path}:{line}",)
_PLUS = ("+{line}", "{path}")
_LINE = ("--line", "{line}", "{path}")
_WINDOWED = {
    **dict.fromkeys(("code", "code-insiders", "codium", "cursor", "windsurf"), _GOTO),
    **dict.fromkeys(("subl", "sublime_text", "zed", "zeditor"), _COLON),
    **dict.fromkeys(("idea", "pycharm", "webstorm", "goland", "clion", "rider", "kate", "mate"), _LINE),
    **dict.fromkeys(("gvim", "mvim", "gedit", "bbedit"), _PLUS),
    "notepad++": ("-n{line}", "{path}"),
    "notepad": ("{path}",),
}
# Not SVG, which the system would give to a browser that runs its scripts.
_VIEWED = frozenset({".png", ".jpg", ".jpeg", ".gif", ".webp", *MEDIA_SUFFIXES})
_IN_TERMINAL = dict.fromkeys(("hx", "helix"), _COLON)
_USUAL = ("code", "notepad") if sys.platform == "win32" else ("code", "nano", "vi")
# Windows runs a batch file, as `code` is there, through a shell that reads these in its arguments.
_BATCH_SYNTAX = frozenset('&|<>^%!"')


def open_target(target: str, folder: str | None, in_terminal: Callable[[list[str]], object]) -> str | None:
    """Open an address or a place, and give what went wrong. `in_terminal` runs an editor that needs one."""
    try:
        if safe_href(target):
            open_address(target)
            return None
        # What a link leads to decides what the system does with it, so that is what must be a picture.
        real = Path(folder or "", target).resolve()
        if real.suffix.lower() in _VIEWED and real.is_file():
            _open_as_system_does(str(real), "viewer for this file")
            return None
        command, needs_terminal = editor_command(target)
        if needs_terminal:
            in_terminal(command)
        else:
            launch(command, folder)
    except OSError as error:
        return f"Could not open {target}: {error.strerror or error}"
    return None


def open_address(url: str) -> None:
    """Raises `OSError` where there is no browser to open it in."""
    # `webbrowser` would let a browser write over the card, or start one in this very terminal.
    chosen = os.environ.get("BROWSER", "").split(os.pathsep)[0]
    if chosen and sys.platform != "win32":
        launch([*(word for word in _words(chosen) if word != "%s"), url])
    else:
        _open_as_system_does(url, "browser")


def _open_as_system_does(target: str, program: str) -> None:
    if sys.platform == "win32":
        os.startfile(target)
    elif sys.platform == "darwin":
        launch(["open", target])
    elif os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY", "WSL_DISTRO_NAME"}:
        launch(["wslview" if shutil.which("wslview") else "xdg-open", target])
    else:
        raise OSError(errno.ENODEV, f"there is no {program} here")


def editor_command(place: str) -> tuple[list[str], bool]:
    """The command that opens `path` or `path:line`, and whether it needs the terminal."""
    path, _, line = place.rpartition(":")
    if not (path and line.isdigit()):
        path, line = place, "1"
    if path.startswith(("-", "+")):
        path = os.path.join(os.curdir, path)  # So that it is read neither as an option nor as a command.
    chosen = os.environ.get("VISUAL", "").strip() or os.environ.get("EDITOR", "").strip()
    words = _words(chosen) if chosen else [name for name in _USUAL if _program(name)][:1]
    program = _program(words[0]) if words else None
    if program is None:
        raise OSError(errno.ENOENT, f"{words[0]} was not found" if words else "set EDITOR to your editor")
    if program.lower().endswith((".cmd", ".bat")) and _BATCH_SYNTAX.intersection(path):
        raise OSError(errno.EINVAL, "its name is not safe to hand to a batch file")
    name = Path(words[0]).stem.lower()
    form = _WINDOWED.get(name) or _IN_TERMINAL.get(name, _PLUS)
    return [program, *words[1:], *(word.format(path=path, line=line) for word in form)], name not in _WINDOWED


def launch(command: list[str], folder: str | None = None) -> None:
    """Start a program with a window of its own, and do not wait for it."""
    nowhere = subprocess.DEVNULL
    subprocess.Popen(
        command, cwd=folder, stdin=nowhere, stdout=nowhere, stderr=nowhere, start_new_session=True
    )


def _program(name: str) -> str | None:
    """Where a program is. Windows looks in the working folder first, where a repository could put one."""
    found = shutil.which(name)
    return os.path.abspath(found) if found and (os.path.isabs(found) or os.path.dirname(name)) else None


def _words(command: str) -> list[str]:
    if shutil.which(command):
        return [command]
    try:
        return [word.strip('"') for word in shlex.split(command, posix=sys.platform != "win32")]
    except ValueError:
        return [command]
