"""The person's clipboard, from a terminal.

OSC 52 asks the terminal itself, and so also works over SSH. Some terminals ignore it, as tmux does by
default, and none says so. The machine's own program is therefore given the text as well.
"""

from __future__ import annotations

import base64
import os
import shutil
import subprocess
import sys
from contextlib import suppress

_WAIT_SECONDS = 2


def copy(text: str) -> str:
    """Hands the text to what this machine has, and gives the sequence to write to the terminal."""
    data = text.encode()
    for command in _commands():
        nowhere = subprocess.DEVNULL
        # pbcopy reads its input in the locale's encoding.
        environment = {**os.environ, "LC_CTYPE": "UTF-8"} if command == ["pbcopy"] else None
        with suppress(OSError, subprocess.TimeoutExpired):
            subprocess.run(
                command, input=data, stdout=nowhere, stderr=nowhere, env=environment, timeout=_WAIT_SECONDS
            )
    return f"\x1b]52;c;{base64.b64encode(data).decode()}\x07"


def _commands() -> list[list[str]]:
    """Windows needs none: its terminals all take OSC 52."""
    env = os.environ
    own = [
        (sys.platform == "darwin" and "SSH_CONNECTION" not in env, ["pbcopy"]),
        ("WAYLAND_DISPLAY" in env, ["wl-copy"]),
        ("DISPLAY" in env, ["xclip", "-selection", "clipboard"]),
        ("DISPLAY" in env, ["xsel", "--clipboard", "--input"]),
    ]
    found = [command for applies, command in own if applies and shutil.which(command[0])]
    return (
        [] if sys.platform == "win32" else found[:1] + [["tmux", "load-buffer", "-w", "-"]] * ("TMUX" in env)
    )
