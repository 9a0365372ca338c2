"""Which chat a call comes from. MCP has no word for that, so a client says it its own way, if at all."""

from __future__ import annotations

import json
import os
import secrets
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

_NAMING_KEYS = ("threadId", "vscode.conversationId", "openai/session")
_UNNAMED = "mcp-unnamed-"


class Chat(NamedTuple):
    """A conversation's id. It is `shared` if the client names none, so that it may stand for many chats."""

    id: str
    shared: bool = False


class Chats:
    """The chats of the client that started this server."""

    def __init__(self) -> None:
        self._first = os.environ.get("CLAUDE_CODE_SESSION_ID")
        unnamed = Chat(_UNNAMED + secrets.token_hex(8), shared=True)
        self._own = Chat(f"mcp-{self._first}") if self._first else unnamed
        self._record = self._find_record()
        self._session: str | None = None

    def of(self, meta: Mapping[str, Any]) -> Chat:
        name = next((meta[key] for key in _NAMING_KEYS if meta.get(key)), None)
        if name is None:
            self._record = self._record or self._find_record()
            # The record may be half written.
            name = self._session = (_session_in(self._record) if self._record else None) or self._session
        return Chat(f"mcp-{name}") if name else self._own

    def _find_record(self) -> Path | None:
        """Claude Code keeps its servers through /clear, and names its session in a file for each process."""
        if not self._first:
            return None
        folder = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude") / "sessions"
        if (parents := folder / f"{os.getppid()}.json").exists():
            return parents
        # A launcher may stand between us.
        return next((file for file in folder.glob("*.json") if _session_in(file) == self._first), None)


def is_shared(conversation: str) -> bool:
    """Whether this or an earlier server gave this id to the chats of a client that names none."""
    return conversation.startswith(_UNNAMED)


def _session_in(record: Path) -> str | None:
    with suppress(OSError, ValueError, LookupError, TypeError):
        return str(json.loads(record.read_bytes())["sessionId"])
    return None
