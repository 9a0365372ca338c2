"""TSP messages as terminal output, and its offsets, which count UTF-16 units."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

_LONGEST_STRING = 262_144 - 256  # Past this, with the header, Tern prints the rest as text.
# A chunk that began like this would lose that much to the message's parameters.
_LIKE_A_PARAMETER = re.compile(r"[A-Za-z0-9_-]+=[!-:<-~]*;")


def encode(verb: str, body: Any, params: Mapping[str, str] | None = None, limit: int = 65536) -> str:
    """One message, in chunks of at most `limit` bytes. A blob's body is its base64; any other is data."""
    # All ASCII: it can be cut anywhere, and no character in it can end the string that it travels in.
    text = body if verb == "b" else json.dumps(body, separators=(",", ":"), allow_nan=False)
    first = "".join(f"{name}={value};" for name, value in (params or {}).items())
    chunks = list(_chunks(text.replace("\x7f", "\\u007f"), min(limit, _LONGEST_STRING)))
    if len(chunks) == 1:
        return f"\x1b_tsp;{verb};{first}{chunks[0]}\x1b\\"
    return "".join(
        f"\x1b_tsp;{verb};{'' if at else first}c=1;{'m=1;' if at < len(chunks) - 1 else ''}{chunk}\x1b\\"
        for at, chunk in enumerate(chunks)
    )


def _chunks(text: str, limit: int) -> Iterator[str]:
    start = 0
    while start < len(text) or not start:
        end = start + limit
        if parameter := _LIKE_A_PARAMETER.match(text, start, end):
            end = parameter.end() - 1  # Without its semicolon, it is plain text.
        yield text[start:end]
        start = end


def units(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


def index_at(text: str, offset: int) -> int:
    """The index in `text` of a UTF-16 offset. One inside a pair counts as the pair's start."""
    return len(text.encode("utf-16-le", "surrogatepass")[: 2 * max(0, offset)].decode("utf-16-le", "ignore"))
