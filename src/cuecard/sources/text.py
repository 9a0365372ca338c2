"""Bytes as text, for files and git alike.

A byte order mark names the encoding. Without one it is UTF-8, and each byte that does not fit is read as
Windows-1252. So a file in either reads right, and one bad byte spoils one character.
"""

from __future__ import annotations

import codecs
import threading

import webencodings

from cuecard.sources.errors import SourceError

_SNIFFED_BYTES = 8000
_CONTROLS = bytes([*range(1, 7), *range(16, 27), *range(28, 32)])
_REPAIRED = "bytes that are not UTF-8 were read as Windows-1252"
_repairs = threading.local()


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    _repairs.made = True
    bad = error.object[error.start : error.end]
    return bad.decode("cp1252", "replace") if error.encoding == "utf-8" else "\ufffd", error.end


codecs.register_error("cuecard", _as_windows_1252)


class Decoder:
    """A decoder of one text that comes in pieces. Zero bytes, as a rotated log has, are dropped."""

    def __init__(self, remarks: list[str] | None = None) -> None:
        self._decode = webencodings.IncrementalDecoder("utf-8", errors="cuecard").decode
        self._remarks = [] if remarks is None else remarks

    def feed(self, data: bytes, final: bool = False) -> str:
        _repairs.made = False
        text: str = self._decode(data, final)
        for remark, applies in ((_REPAIRED, _repairs.made), ("zero bytes are left out", "\0" in text)):
            if applies and remark not in self._remarks:
                self._remarks.append(remark)
        return text.replace("\0", "")


def decoded(data: bytes, remarks: list[str] | None = None) -> str:
    """Never fails."""
    return Decoder(remarks).feed(data, final=True)


def refuse_binary(start: bytes) -> None:
    """Raises `SourceError` if a file that starts so is no text."""
    sample = decoded(start[:_SNIFFED_BYTES]).encode()
    controls = len(sample) - len(sample.translate(None, _CONTROLS))
    if b"\0" in start[:_SNIFFED_BYTES] and controls * 50 > len(sample):
        raise SourceError("it is binary, and in no format that Cuecard reads")
