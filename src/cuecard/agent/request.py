"""The arguments of a card tool, checked. Not every host holds a model to the schema."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from cuecard.agent.arguments import well_formed
from cuecard.language.limits import PROGRAM_CHARS
from cuecard.nodes.text import clean

_LONGEST_TITLE = 120
_SURFACE = re.compile(r"[A-Za-z0-9_-]{1,100}")


class Refusal(Exception):
    """A call that can show nothing. The message is for the model."""


class Request(NamedTuple):
    """What a model asks of a card tool: the card's text, and which card it is a version of."""

    code: str
    title: str = ""
    surface: str = ""
    edit: bool = False


def title_of(value: object) -> str:
    return " ".join(clean(well_formed(value)).split())[:_LONGEST_TITLE] if isinstance(value, str) else ""


def read_request(arguments: Mapping[str, Any]) -> Request:
    code, surface, edit = arguments.get("code"), arguments.get("surfaceID") or "", arguments.get("edit")
    if not isinstance(code, str) or not code.strip():
        raise Refusal("`code` must be the card's program, as text.")
    if len(code) > PROGRAM_CHARS:
        raise Refusal(f"`code` may be {PROGRAM_CHARS // 10**6} MB long. Show large data from a file.")
    if surface and not (isinstance(surface, str) and _SURFACE.fullmatch(surface)):
        raise Refusal("`surfaceID` must be 1 to 100 letters, digits, _ or -. Leave it out for a new card.")
    if edit is not None and not isinstance(edit, bool):
        raise Refusal("`edit` must be true or false.")
    return Request(well_formed(code), title_of(arguments.get("title")), surface, bool(edit))
