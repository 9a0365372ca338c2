"""The tmux panes beside the agent: one for each card that asks, and one for the latest that only shows."""

from __future__ import annotations

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from cuecard.agent.entry import Entry

# Below this many columns a pane is split across, so that both halves keep their width.
_WIDE = 160
_FEWEST_ROWS = 20
# Asking tmux costs a process, so a wait does it only this often.
_ASK_EVERY = 0.5
_ID = "#{pane_id}"


class _Pane(NamedTuple):
    id: str
    status: Path
    asking: bool

    @property
    def alive(self) -> bool:
        return self.id in (_tmux("list-panes", "-a", "-F", _ID) or "").split()


class Panes:
    def __init__(self, home: Path) -> None:
        self._home = home
        self._statuses = TemporaryDirectory(prefix="cuecard-")
        self._panes: dict[str, _Pane] = {}
        self._open_until: dict[str, float] = {}

    def show(self, entry: Entry, asking: bool) -> bool:
        """False if tmux does not answer or has no room. The new pane never takes focus."""
        status = Path(self._statuses.name, entry.id)
        program = [
            sys.executable,
            "-P",
            "-m",
            "cuecard.hosts.mcp.pane",
            str(self._home),
            entry.id,
            str(status),
        ]
        # tmux would expand a `#` in the folder's name.
        folder = ["-c", entry.record.folder.replace("#", "##")]
        if old := self._spare(entry.surface):
            id = _tmux("respawn-pane", "-k", "-t", old.id, *folder, *program, ";", *_describe(old.id))
        else:
            id = _split(*folder, *program)
        if not id:
            return False
        _tmux("set", "-p", "-t", id, "remain-on-exit", "off")
        self._panes[entry.surface] = _Pane(id, status, asking)
        return True

    def state(self, surface: str) -> str:
        pane = self._panes.get(surface)
        if pane is None:
            return "absent"
        if time.monotonic() < self._open_until.get(surface, 0):
            return "open"
        if pane.alive:
            self._open_until[surface] = time.monotonic() + _ASK_EVERY
            return "open"
        return (pane.status.read_text() or "dismissed") if pane.status.exists() else "not_shown"

    def close(self) -> None:
        for pane in self._panes.values():
            _tmux("kill-pane", "-t", pane.id)
        self._statuses.cleanup()

    def _spare(self, surface: str) -> _Pane | None:
        """Give up the pane of the card's earlier version, or else of a card that only shows."""
        for held in (surface, *(each for each, pane in self._panes.items() if not pane.asking)):
            if (pane := self._panes.pop(held, None)) and pane.alive:
                return pane
        return None


def _describe(pane: str, facts: str = _ID) -> list[str]:
    return ["display", "-p", "-t", pane, facts]


def _split(*words: str) -> str | None:
    own = os.environ.get("TMUX_PANE", "")
    size = (_tmux(*_describe(own, "#{pane_width} #{pane_height}")) or "").split()
    if not size or (int(size[0]) < _WIDE and int(size[1]) < _FEWEST_ROWS):
        return None
    direction = "-h" if int(size[0]) >= _WIDE else "-v"
    return _tmux("split-window", "-d", direction, "-t", own, "-P", "-F", _ID, *words)


def _tmux(*words: str) -> str | None:
    try:
        done = subprocess.run(
            ["tmux", *words], stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=10
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    return None if done.returncode else done.stdout.strip()
