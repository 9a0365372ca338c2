"""The types of the tools' arguments.

Their schemas keep to what every provider takes. An object names its fields and a value has a type, since
Gemini refuses any other, and OpenAI's strict mode would leave such an object empty.
"""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from pathlib import PureWindowsPath
from typing import Any, NamedTuple

from cuecard.vmark.errors import Json

# What JavaScript trims, and so VMark. `str.strip` differs on U+FEFF, U+001C to U+001F and U+0085.
_SPACE = "\t\n\v\f\r \xa0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff" + "".join(
    map(chr, range(0x2000, 0x200B))
)
_SCRIPT_BYTES = 65_536
_STRING = {"type": "string"}


class ArgumentType(NamedTuple):
    """What an argument may be: its JSON Schema, its wording in a refusal, its check, and its form as sent."""

    schema: Json
    wanted: str
    fits: Callable[[Any], object]
    tidy: Callable[[Any], Any] | None = None


def trim(text: str) -> str:
    return text.strip(_SPACE)


def _is_text(value: Any) -> bool:
    return isinstance(value, str)


def _is_filled(value: Any) -> bool:
    return isinstance(value, str) and bool(trim(value))


def _is_number(value: Any) -> bool:
    return math.isfinite(value) if isinstance(value, float) else type(value) is int


def _is_json(value: Any, depth: int = 64) -> bool:
    if isinstance(value, list | dict):
        items = value.values() if isinstance(value, dict) else value
        return depth > 0 and all(_is_json(item, depth - 1) for item in items)
    return value is None or isinstance(value, str | bool) or _is_number(value)


def one_of(*words: str) -> ArgumentType:
    return ArgumentType(
        {**_STRING, "enum": list(words)}, f"one of {', '.join(words)}", lambda value: value in words
    )


def integer(least: int, most: int) -> ArgumentType:
    return ArgumentType(
        {"type": "integer"},
        f"a whole number from {least} to {most}",
        lambda value: _is_number(value) and least <= value <= most and value == int(value),
        int,
    )


def matching(pattern: str, wanted: str) -> ArgumentType:
    return ArgumentType(
        _STRING, wanted, lambda value: _is_text(value) and re.fullmatch(pattern, trim(value)), trim
    )


def slug(longest: int) -> ArgumentType:
    return matching(f"[A-Za-z0-9._-]{{1,{longest}}}", f"1 to {longest} of A-Z a-z 0-9 . _ -")


def list_of(item: ArgumentType, wanted: str, least: int = 0) -> ArgumentType:
    return ArgumentType(
        {"type": "array", "items": item.schema},
        wanted,
        lambda value: isinstance(value, list) and len(value) >= least and all(map(item.fits, value)),
    )


def record(wanted: str, fields: dict[str, ArgumentType], *, complete: bool = False) -> ArgumentType:
    def fits(value: Any) -> bool:
        return (
            isinstance(value, dict)
            and all(name in fields and fields[name].fits(item) for name, item in value.items())
            and (not complete or len(value) == len(fields))
        )

    schema: Json = {"type": "object", "properties": {name: kind.schema for name, kind in fields.items()}}
    return ArgumentType({**schema, "required": list(fields)} if complete else schema, wanted, fits)


STRING = ArgumentType(_STRING, "a string", _is_text)
NONEMPTY = ArgumentType(_STRING, "a string that is not empty", lambda value: _is_text(value) and value)
TEXT = ArgumentType(_STRING, "a string that is not blank", _is_filled)
ID = TEXT._replace(tidy=trim)
SCRIPT = ArgumentType(
    _STRING,
    f"a string that is not blank, of at most {_SCRIPT_BYTES:,} UTF-8 bytes",
    lambda value: _is_filled(value) and len(value.encode("utf-8", "replace")) <= _SCRIPT_BYTES,
)
FLAG = ArgumentType({"type": "boolean"}, "true or false", lambda value: isinstance(value, bool))
NUMBER = ArgumentType({"type": "number"}, "a finite number", _is_number)
VALUE = ArgumentType(
    {"anyOf": [_STRING, NUMBER.schema, FLAG.schema, {"type": "array", "items": _STRING}]},
    "any JSON value",
    _is_json,
)
PATH = ArgumentType(
    _STRING,
    "an absolute path",
    lambda value: _is_text(value) and (trim(value).startswith("/") or PureWindowsPath(value).is_absolute()),
)
STRINGS = list_of(STRING, "a list of strings")
_PAIRS = list_of(record("", {"name": STRING, "value": STRING}, complete=True), "")
STRING_MAP = ArgumentType(
    _PAIRS.schema,
    "a list of {name, value}, or an object, of strings",
    lambda value: all(map(_is_text, value.values())) if isinstance(value, dict) else _PAIRS.fits(value),
    lambda value: value if isinstance(value, dict) else {pair["name"]: pair["value"] for pair in value},
)
_SAVING = {"auto": None, "always": True, "never": False}
SAVING = ArgumentType(
    one_of(*_SAVING).schema,
    "auto, always (true) or never (false)",
    lambda value: isinstance(value, bool) or (_is_text(value) and value in _SAVING),
    lambda value: _SAVING.get(value, value),
)
"""A flag would do, but a model that must fill in every argument needs a way to leave the choice to us."""


def any_object(fields: dict[str, ArgumentType], *required: str) -> ArgumentType:
    """An object whose schema names its usual fields. What checks them is elsewhere."""
    schema = record("", fields).schema | ({"required": list(required)} if required else {})
    return ArgumentType(schema, "an object", lambda value: isinstance(value, dict) and _is_json(value))


def is_blank(value: Any) -> bool:
    """Whether this is what a model writes for an argument that it may not leave out, and does not want."""
    return _is_json(value) and _holds_nothing(value)


def _holds_nothing(value: Any) -> bool:
    if isinstance(value, list | dict):
        return all(map(_holds_nothing, value.values() if isinstance(value, dict) else value))
    return not value
