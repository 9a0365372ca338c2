"""The formats of `read` and `picture`: which one a file has, and its value."""

from __future__ import annotations

from pathlib import PurePath
from typing import Any

from cuecard.sources.errors import SourceError
from cuecard.sources.reading import Reading

EXTENSIONS = {
    "csv": (".csv",),
    "tsv": (".tsv", ".tab"),
    "json": (".json",),
    "jsonl": (".jsonl", ".ndjson"),
    "yaml": (".yaml", ".yml"),
    "toml": (".toml",),
    "parquet": (".parquet",),
    "xlsx": (".xlsx", ".xlsm", ".xls", ".ods"),
    "sqlite": (".sqlite", ".sqlite3", ".db"),
    "junit": (".xml",),
    "diff": (".diff", ".patch"),
    "text": (".txt",),
}
FORMATS = tuple(EXTENSIONS)
PICTURE_TYPES = {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
    ".svg": "image/svg+xml",
}


def format_of(path: str, told: object = None) -> str:
    if told is None:
        suffix = PurePath(path).suffix.lower()
        return next((format for format, suffixes in EXTENSIONS.items() if suffix in suffixes), "text")
    if told not in FORMATS:
        raise SourceError(f"there is no such format; use one of {', '.join(FORMATS)}")
    return str(told)


def picture_type(path: str) -> str:
    mime = PICTURE_TYPES.get(PurePath(path).suffix.lower())
    if mime is None:
        raise SourceError(f"a picture's name must end in one of {', '.join(PICTURE_TYPES)}")
    return mime


def parse(data: bytes, format: str, reading: Reading) -> Any:
    # Each parser loads on first use, as most cards need one or none.
    if format in ("parquet", "xlsx"):
        from cuecard.sources.packed import read_parquet, read_workbook

        return (read_parquet if format == "parquet" else read_workbook)(data, reading)
    if format == "sqlite":
        from cuecard.sources.databases import read_database

        return read_database(data, reading)
    from cuecard.sources.text import decoded, refuse_binary

    refuse_binary(data)
    remarks = reading.remarks
    if format in ("text", "jsonl"):
        from cuecard.sources.growing import Growing

        growing = Growing(format, reading.edition)
        growing.add(data, reading.progress, final=True)
        value, remarks[:] = growing.now()
        return value
    if format in ("csv", "tsv"):
        from cuecard.sources.tables import read_table

        # The text gets no name here, so that it is freed as soon as it is split.
        return read_table(decoded(data, remarks), "," if format == "csv" else "\t", reading)
    if format == "junit":
        from cuecard.sources.junit import read_junit

        return read_junit(data, reading.find, remarks)
    text = decoded(data, remarks)
    if format == "json":
        from cuecard.sources.documents import read_json

        return read_json(text, reading)
    if format == "diff":
        from cuecard.diffs import DiffError, read_hunks

        try:
            return read_hunks(text, remarks)
        except DiffError as error:
            raise SourceError(str(error)) from None
    from cuecard.sources.settings import read_toml, read_yaml

    return read_toml(text) if format == "toml" else read_yaml(text, reading)


def parse_start(start: bytes, format: str, reading: Reading) -> Any:
    """The whole lines among a file's first bytes."""
    reading.cut = True
    end = (start.rfind(b"\n") + 1) or (start.rfind(b"\r") + 1)
    return parse(start[: end + start.startswith(b"\xff\xfe")], format, reading)
