"""The formats of `read` and `picture`: which one a file has, its value, and what the model is told of it."""

from __future__ import annotations

from collections.abc import Callable
from itertools import chain
from pathlib import PurePath
from typing import Any

from cuecard.sources.errors import SourceError
from cuecard.sources.text import decoded, without_escapes

FORMATS = ("csv", "tsv", "json", "jsonl", "junit", "diff", "text")
PICTURE_TYPES = {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
    ".svg": "image/svg+xml",
}

_BY_EXTENSION = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".tab": "tsv",
    ".json": "json",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".xml": "junit",
    ".diff": "diff",
    ".patch": "diff",
}
_MOST_FIELDS = 40
_LONGEST_FIELD = 40


def format_of(path: str, told: object = None) -> str:
    if told is None:
        return _BY_EXTENSION.get(PurePath(path).suffix.lower(), "text")
    if told not in FORMATS:
        raise SourceError(f"there is no such format; use one of {', '.join(FORMATS)}")
    return str(told)


def picture_type(path: str) -> str:
    mime = PICTURE_TYPES.get(PurePath(path).suffix.lower())
    if mime is None:
        raise SourceError(f"a picture's name must end in one of {', '.join(PICTURE_TYPES)}")
    return mime


def parse(data: bytes, format: str, warnings: list[str], find: Callable[[str], str | None]) -> Any:
    # Each parser loads on first use, as most cards need one or none.
    if format == "junit":
        from cuecard.sources.junit import read_junit

        return read_junit(data, find)
    text = decoded(data, warnings)
    if format in ("csv", "tsv"):
        from cuecard.sources.tables import read_table

        return read_table(text, "," if format == "csv" else "\t", warnings)
    if format in ("json", "jsonl"):
        from cuecard.sources.documents import read_json, read_json_lines

        return read_json(text) if format == "json" else read_json_lines(text, warnings)
    if format == "diff":
        from cuecard.diffs import DiffError, read_hunks

        try:
            return read_hunks(without_escapes(text) if text.startswith("\x1b[") else text)
        except DiffError as error:
            raise SourceError(str(error)) from None
    return without_escapes(text)


def shape_of(value: Any, format: str) -> str:
    """Counts and field names, never a value."""
    if format == "text":
        return "text of " + _counted(value.count("\n") + (value[-1:] not in ("", "\n")), "line")
    if format == "diff":
        files = _counted(len({hunk["file"] for hunk in value}), "file")
        return f"{_counted(len(value), 'hunk')} in {files}: id, file, added, removed, text"
    if isinstance(value, dict):
        return "a record" + _listed([_field(name) + _kind(item) for name, item in value.items()])
    if not isinstance(value, list):
        return "one value"
    records = value[:1] if format in ("csv", "tsv") else [item for item in value if isinstance(item, dict)]
    if value and not records:
        return f"a list of {_counted(len(value), 'value')}"
    fields = dict.fromkeys(chain.from_iterable(records))
    return _counted(len(value), "record") + _listed(list(map(_field, fields)))


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _field(name: str) -> str:
    name = " ".join(name.split())
    return name if len(name) <= _LONGEST_FIELD else name[:_LONGEST_FIELD] + "…"


def _kind(item: Any) -> str:
    """What a field of a document holds, so that the model can name the list that it wants."""
    if isinstance(item, list):
        return f" ({shape_of(item, 'json')})"
    return " (a record)" if isinstance(item, dict) else ""


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_FIELDS:,} more" if len(names) > _MOST_FIELDS else ""
    return f": {', '.join(names[:_MOST_FIELDS])}{more}" if names else ""
