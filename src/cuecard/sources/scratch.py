"""One private folder for each conversation, where an agent puts a command's output to show it.

It lies among the system's temporary files, since that is where an agent's sandbox lets it write.
"""

from __future__ import annotations

import os
import stat
import tempfile
from pathlib import Path


def scratch_folder(conversation: str) -> Path | None:
    """Made if need be. `None` if it cannot be, or if another user could have put something there."""
    own = _top() / scratch_name(conversation)
    try:
        for folder in (own.parent, own):
            folder.mkdir(mode=0o700, exist_ok=True)
            if not _is_private(folder):
                return None
    except OSError:
        return None
    return own


def scratch_name(conversation: str) -> str:
    import hashlib

    return hashlib.sha256(conversation.encode(errors="replace")).hexdigest()[:12]


def scratch_folders() -> list[Path]:
    """Those that exist, whichever data folder their conversations' cards are in."""
    top = _top()
    return [folder for folder in top.iterdir() if _is_private(folder)] if _is_private(top) else []


def _top() -> Path:
    return Path(os.path.realpath(tempfile.gettempdir())) / f"cuecard-scratch-{_user() or 0}"


def _user() -> int | None:
    return os.getuid() if hasattr(os, "getuid") else None


def _is_private(folder: Path) -> bool:
    try:
        found, user = folder.lstat(), _user()
    except OSError:
        return False
    return stat.S_ISDIR(found.st_mode) and (
        user is None or (found.st_uid == user and not found.st_mode & 0o077)
    )
