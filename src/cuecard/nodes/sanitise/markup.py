"""What an `el` node may be."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

BLOCK_TAGS = (
    *("div", "p", "section", "header", "footer", "nav", "aside", "main", "article", "figure", "blockquote"),
    *("ul", "ol", "li", "dl", "dt", "dd", "h1", "h2", "h3", "h4", "pre", "hr", "form"),
    *("table", "thead", "tbody", "tr", "th", "td"),
)
INLINE_TAGS = ("span", "code", "kbd", "strong", "b", "em", "i", "del", "mark", "label", "button")
TAGS = (*BLOCK_TAGS, *INLINE_TAGS)

_ATTRIBUTE = re.compile(r"(?:data|aria)-[a-z0-9_-]+|role|colspan|rowspan")
# Viewers find their nodes and say what a control does through these.
_RESERVED = re.compile(r"data-(?:id|role|tone|mark|href|scope|cc-.*)|aria-(?:label|checked)")
_CLASS = re.compile(r"(?!(?:sf|cc)(?:-|$))[\w-]+")


def element_tag(tag: object) -> str:
    return str(tag) if tag in TAGS else "div"


def element_attrs(attrs: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: value
        for name, value in attrs.items()
        if _ATTRIBUTE.fullmatch(name)
        and not _RESERVED.fullmatch(name)
        and isinstance(value, str | int | float)
    }


def element_class(names: str) -> str:
    """The class names, without those that Tern (`sf-`) and our own pages (`cc-`) use."""
    return " ".join(name for name in names.split() if _CLASS.fullmatch(name))
