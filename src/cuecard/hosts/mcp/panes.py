"""The tmux panes beside the agent: one for each card that asks, and one for the latest that only shows."""

from __future__ import annotations

import asyncio
import hashlib
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from cuecard.agent.conversation import Conversation
from cuecard.hosts.mcp.line import listen
from cuecard.hosts.mcp.tmux import tmux
from cuecard.live.saved import SavedCard

# Below this many columns a pane is split across, so that both halves keep their width.
_WIDE = 160
_FEWEST_ROWS = 20
# Asking tmux costs a process, so a wait does it only this often.
_ASK_EVERY = 0.5
# A new tmux server gives the same ids to the person's own panes, so ours are known by their process too.
_IDENTITY = "#{pane_id}:#{pane_pid}"
# The option that names a pane's card, by which a later server knows it.
_LABEL = "@cuecard"


class _Pane(NamedTuple):
    identity: str
    asking: bool

    @property
    def id(self) -> str:
        return self.identity.partition(":")[0]

    @property
    def alive(self) -> bool:
        return self.identity in (tmux("list-panes", "-a", "-F", _IDENTITY) or "").split()


class Panes:
    """One conversation's panes. `home` is the store's folder, and `agents_pane()` gives the pane to split."""

    def __init__(
        self,
        conversation: Conversation,
        home: Path,
        agents_pane: Callable[[], str | None],
        takes_focus: bool = False,
    ) -> None:
        self.on_end: Callable[[], object] = lambda: None
        self._takes_focus = takes_focus
        self._conversation, self._home, self._agents_pane = conversation, home, agents_pane
        self._panes: dict[str, _Pane] = {}
        self._open_until: dict[str, float] = {}
        self._last_words: dict[str, tuple[str, str]] = {}
        self._line: tuple[TemporaryDirectory[str], asyncio.Server] | None = None

    async def show(self, live: SavedCard, asking: bool) -> bool:
        """False if tmux does not answer or has no room."""
        surface = live.surface
        self._open_until.pop(surface, None)
        if pane := self._find(surface):
            # It moves on to this version by itself, and keeps what is being typed.
            self._panes[surface] = pane._replace(asking=asking)
            return True
        try:
            line = await self._listening()
        except OSError:
            return False
        # tmux would expand a `#` in the folder's name.
        start = ["-c", live.folder.replace("#", "##"), sys.executable, "-P", "-m"]
        start += ["cuecard.cli.pane", str(self._home), live.id, line]
        spare = self._spare()
        identity = _respawn(spare.id, start) if spare else _split(self._agents_pane(), start)
        if not identity:
            return False
        self._last_words.pop(surface, None)
        pane = self._panes[surface] = _Pane(identity, asking)
        tmux("set", "-p", "-t", pane.id, _LABEL, self._label(surface))
        tmux("set", "-p", "-t", pane.id, "remain-on-exit", "off")
        if self._takes_focus:
            tmux("select-pane", "-t", pane.id)
        return True

    def state(self, live: SavedCard) -> str:
        surface = live.surface
        pane = self._panes.get(surface)
        if pane is None:
            return "absent"
        if time.monotonic() < self._open_until.get(surface, 0):
            return "open"
        if pane.alive:
            self._open_until[surface] = time.monotonic() + _ASK_EVERY
            return "open"
        card, status = self._last_words.get(surface, (live.id, "not_shown"))
        # A pane that was answered just as a new version came has not shown that one.
        return "absent" if card != live.id and status == "answered" else status

    def close(self) -> None:
        for pane in self._panes.values():
            if pane.alive:
                tmux("kill-pane", "-t", pane.id)
        if self._line:
            self._line[1].close()
            self._line[0].cleanup()

    def _label(self, surface: str) -> str:
        return hashlib.sha256(ascii((self._home, self._conversation.id, surface)).encode()).hexdigest()

    def _find(self, surface: str) -> _Pane | None:
        """The card's pane, which may be that of a server that was killed."""
        for line in (tmux("list-panes", "-a", "-F", f"#{{{_LABEL}}} {_IDENTITY}") or "").splitlines():
            label, _, identity = line.rpartition(" ")
            if label == self._label(surface):
                self._last_words.setdefault(surface, ("", "dismissed"))
                return _Pane(identity, True)
        return None

    def _spare(self) -> _Pane | None:
        """Give up the pane of a card that only shows."""
        for surface in [surface for surface, pane in self._panes.items() if not pane.asking]:
            if (pane := self._panes.pop(surface)).alive:
                return pane
        return None

    async def _listening(self) -> str:
        # Where tmux keeps its own socket, since the name of one must be short.
        folder = self._line[0] if self._line else TemporaryDirectory(prefix="cuecard-", dir="/tmp")
        address = f"{folder.name}/line"
        self._line = self._line or (folder, await listen(address, self._hear))
        return address

    def _hear(self, message: dict[str, Any]) -> None:
        for live in self._conversation.cards.values():
            if live.id == message["card"]:
                self._last_words[live.surface] = (live.id, message["status"])
                if unsaved := message.get("unsaved"):
                    live.take_over(unsaved)
        self.on_end()


def _respawn(pane: str, start: list[str]) -> str | None:
    if tmux("respawn-pane", "-k", "-t", pane, *start) is None:
        return None
    return tmux("display", "-p", "-t", pane, _IDENTITY)


def _split(pane: str | None, start: list[str]) -> str | None:
    size = pane and tmux("display", "-p", "-t", pane, "#{pane_width} #{pane_height}")
    if not pane or not size or size.isspace():
        return None
    columns, rows = map(int, size.split())
    if columns < _WIDE and rows < _FEWEST_ROWS:
        return None
    direction = "-h" if columns >= _WIDE else "-v"
    return tmux("split-window", "-d", direction, "-t", pane, "-P", "-F", _IDENTITY, *start)
