"""Text in props. A node holds text as it came, so whoever draws it calls `clean` first."""

from __future__ import annotations

import re
from typing import Any

Span = dict[str, Any]
"""`{"t": text, "s"?: style tokens, "href"?: address}`; the tokens are `kinds.SPAN_STYLES`."""

# Controls that a terminal would obey, overrides that reorder what a person reads, and lone surrogates.
_UNSAFE = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]"


def clean(text: str) -> str:
    """Text that can only be read: newlines and tabs stay, other controls show as U+FFFD."""
    if text.isprintable():
        return text
    return re.sub(_UNSAFE, "\ufffd", text.replace("\r\n", "\n"))


def clean_json(text: str) -> str:
    """JSON that can only be read, and still holds the same data: its controls are escaped."""
    return text if text.isprintable() else re.sub(_UNSAFE, lambda found: f"\\u{ord(found[0]):04x}", text)


def spans(value: str | list[Span] | None) -> list[Span]:
    """A prop of type `T` as spans."""
    if not value:
        return []
    return [{"t": value}] if isinstance(value, str) else value


def plain(value: str | list[Span] | None) -> str:
    """A prop of type `T` without its styles."""
    return value if isinstance(value, str) else "".join(span["t"] for span in value or ())


def safe_href(url: object) -> str | None:
    """The address, if it is one on the web."""
    if isinstance(url, str) and url.isprintable() and re.fullmatch(r"(?i:https?)://[^\s/\\]\S*", url):
        return url
    return None
