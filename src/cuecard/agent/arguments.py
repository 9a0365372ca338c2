"""A tool call's arguments, read while their JSON arrives.

The text may be cut anywhere, and each character is looked at once. This only feeds previews: the host
parses the finished call, so text that is no JSON is passed over without complaint.
"""

from __future__ import annotations

import re
from collections.abc import Callable

_RUN = re.compile(r'(?:[^"\\]++|\\u[0-9a-fA-F]{4}|\\[^u]|\\u(?=.{4}|.{0,3}"))*+', re.DOTALL)
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)", re.DOTALL)
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", '"': '"', "\\": "\\", "/": "/"}
_MARK = re.compile(r'["{}\[\]:,tf]')
_SURROGATE = re.compile("[\ud800-\udfff]")


def well_formed(text: str) -> str:
    """`text` with surrogate pairs joined, and U+FFFD for each lone half."""
    if not _SURROGATE.search(text):
        return text
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


def _unescape(match: re.Match[str]) -> str:
    body = match[1]
    return chr(int(body[1:], 16)) if len(body) == 5 else _ESCAPES.get(body, match[0])


class Arguments:
    """A reader of one call's arguments, which takes their JSON in pieces.

    `values` holds the finished texts and booleans of the top object, but for the text of `streamed`.
    """

    def __init__(self, streamed: str) -> None:
        self.values: dict[str, str | bool] = {}
        self._streamed = streamed
        self._step: Callable[[str, int], int] = self._between
        self._depth = 0
        self._key: str | None = None
        self._parts: list[str] = []
        self._fresh: list[str] = []
        self._cut_escape = ""
        self._cut_pair = ""

    def feed(self, chunk: str) -> str:
        """The part of the streamed argument that this chunk brings."""
        text, self._cut_escape = self._cut_escape + chunk, ""
        at = 0
        while at < len(text):
            at = self._step(text, at)
        fresh, self._fresh = "".join(self._fresh), []
        return fresh

    def _between(self, text: str, at: int) -> int:
        found = _MARK.search(text, at)
        if not found:
            return len(text)
        mark = found[0]
        if mark == '"':
            self._step = self._string
        elif mark in "{[":
            self._depth += 1
        elif mark in "}]":
            self._depth -= 1
        elif self._depth == 1 and mark == ",":
            self._key = None
        elif self._depth == 1 and mark in "tf" and self._key is not None:
            self.values[self._key] = mark == "t"
        return found.end()

    def _string(self, text: str, at: int) -> int:
        run = _RUN.match(text, at)
        assert run is not None
        end = run.end()
        closed = text.startswith('"', end)
        if self._depth == 1:
            self._take(_ESCAPE.sub(_unescape, run[0]), closed)
        if closed:
            self._step = self._between
            return end + 1
        self._cut_escape = text[end:]
        return len(text)

    def _take(self, piece: str, closed: bool) -> None:
        piece, self._cut_pair = self._cut_pair + piece, ""
        if not closed and "\ud800" <= piece[-1:] <= "\udbff":
            piece, self._cut_pair = piece[:-1], piece[-1]
        if self._key == self._streamed:
            self._fresh.append(well_formed(piece))
            return
        self._parts.append(well_formed(piece))
        if closed:
            whole, self._parts = "".join(self._parts), []
            if self._key is None:
                self._key = whole
            else:
                self.values[self._key] = whole
