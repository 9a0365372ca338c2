"""The formats of `read` and `picture`: which one a file has, and its value."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import PurePath
from typing import Any

from cuecard.lines import plain
from cuecard.sources.errors import SourceError
from cuecard.sources.text import decoded, refuse_binary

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


def parse(
    data: bytes, format: str, warnings: list[str], find: Callable[[str], str | None], judged: bool
) -> Any:
    refuse_binary(data)
    # Each parser loads on first use, as most cards need one or none.
    if format == "junit":
        from cuecard.sources.junit import read_junit

        return read_junit(data, find, warnings)
    if format in ("csv", "tsv"):
        from cuecard.sources.tables import read_table

        # The text gets no name here, so that it is freed before the records are made.
        return read_table(decoded(data, warnings), "," if format == "csv" else "\t", warnings, judged)
    text = decoded(data, warnings)
    if format in ("json", "jsonl"):
        from cuecard.sources.documents import read_json, read_json_lines

        return read_json(text) if format == "json" else read_json_lines(text, warnings)
    if format == "diff":
        from cuecard.diffs import DiffError, read_hunks

        try:
            return read_hunks(text, warnings)
        except DiffError as error:
            raise SourceError(str(error)) from None
    return plain(text)
