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
    user = os.getuid() if hasattr(os, "getuid") else None
    top = Path(os.path.realpath(tempfile.gettempdir())) / f"cuecard-scratch-{user or 0}"
    import hashlib

    own = top / hashlib.sha256(conversation.encode(errors="replace")).hexdigest()[:12]
    try:
        for folder in (top, own):
            folder.mkdir(mode=0o700, exist_ok=True)
            found = folder.lstat()
            is_private = user is None or (found.st_uid == user and not found.st_mode & 0o077)
            if not (stat.S_ISDIR(found.st_mode) and is_private):
                return None
    except OSError:
        return None
    return own
