"""Data on standard input, as a file for its obvious card to read."""

from __future__ import annotations

import os
import threading
from pathlib import Path

from cuecard.cli.errors import UsageError
from cuecard.sources.formats import EXTENSIONS
from cuecard.sources.scratch import scratch_folder
from cuecard.store import new_id

_MOST_BYTES = 4 << 30


def spooled(format: str) -> Path:
    """A private file with all that is piped. A `log` is shown at once, and its file goes on growing."""
    folder = scratch_folder(new_id())
    if folder is None:
        raise UsageError("There is no private folder for piped data among the temporary files. Set TMPDIR.")
    path = folder / f"piped{EXTENSIONS.get(format, ['.log'])[0]}"
    path.touch(0o600)
    if format == "log":
        threading.Thread(target=_copy, args=(path,), daemon=True).start()
    elif trouble := _copy(path):
        discard(path)
        raise UsageError(trouble)
    return path


def discard(path: Path) -> None:
    import shutil

    shutil.rmtree(path.parent, ignore_errors=True)


def _copy(path: Path) -> str | None:
    """Gives what went wrong, if anything."""
    try:
        with path.open("ab") as file:
            while data := os.read(0, 1 << 20):
                if file.tell() > _MOST_BYTES:
                    return f"More than {_MOST_BYTES >> 30} GB was piped. Save it as a file, and show that."
                file.write(data)
                file.flush()
    except OSError as error:
        return f"The piped data could not be kept: {error.strerror}."
    return None
