"""What saving would do to a file on disk. VMark runs on this machine, so its paths are ours too."""

from __future__ import annotations

import codecs
import os
from contextlib import suppress

_SAMPLE = 1 << 20


def has_crlf_or_bom(path: str | None) -> bool:
    with suppress(OSError, ValueError):
        if path and os.path.isfile(path):
            with open(path, "rb") as file:
                start = file.read(_SAMPLE)
            return start.startswith(codecs.BOM_UTF8) or b"\r\n" in start
    return False


def is_another_file(path: str, own: str | None) -> bool:
    with suppress(OSError, ValueError):
        if own and os.path.samefile(path, own):
            return False
    return os.path.lexists(path)
