"""Bytes as text, and text without what only a terminal would understand."""

from __future__ import annotations

import math
import re

from cuecard.sources.errors import SourceError

# A short file fits many legacy encodings, and a wrong guess would pass unseen. So only one is tried.
_ENCODINGS = ["utf_16", "utf_32", "cp1252"]
_NOT_TEXT = "it is binary, or text in an unknown encoding; save it as UTF-8"

_ESCAPE = re.compile(
    r"\x1b(?:\[[0-?]*[ -/]*[@-~]?|[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)?|[ -/]*[0-~]?)|[\x07\x0e\x0f]"
)
_OVERWRITTEN = re.compile(r"^[^\n]*\r(?=[^\r\n])|\r", re.MULTILINE)


def decoded(data: bytes, warnings: list[str]) -> str:
    try:
        # Not left to the detector, which takes a short UTF-8 text with an arrow in it for Windows-1252.
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        from charset_normalizer import from_bytes

        match = from_bytes(
            data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
        ).best()
        if match is None:
            raise SourceError(_NOT_TEXT) from None
        if match.encoding == "cp1252":
            warnings.append("it is not UTF-8, and was read as Windows-1252")
        text = str(match)
    if "\0" in text:
        raise SourceError(_NOT_TEXT)
    return text


def without_escapes(text: str) -> str:
    """With lines ending in LF. Of a line that a progress bar wrote many times, the last state stays."""
    if "\x1b" in text or "\x07" in text:
        text = _ESCAPE.sub("", text)
    if "\r" not in text:
        return text
    if "\n" not in text and text.endswith("\r"):
        return text.replace("\r", "\n")
    text = text.replace("\r\n", "\n")
    return _OVERWRITTEN.sub("", text) if "\r" in text else text
