"""The card that a data file obviously wants, for `cuecard show`."""

from __future__ import annotations

import json
import os
from contextlib import suppress
from functools import partial
from pathlib import Path

from cuecard.sources.errors import LIMIT, SourceError
from cuecard.sources.formats import PICTURE_TYPES, format_of

_MOST_TABS = 30
_SEND = 'Button("Send", reply({picked}, $picked), disabled=!count($picked))'
_PROGRAMS = {
    "table": 'rows = read({path})\nroot = Surface([Data(rows, name="picked"), ' + _SEND + "])\n",
    "value": "value = read({path})\nroot = Surface([Data(value)])\n",
    "diff": 'hunks = read({path})\nroot = Surface([Diff(hunks, "review"), '
    'Button("Send review", reply({review} + feedback($review)))])\n',
    "junit": "tests = read({path})\n"
    'worst = sort(tests, t => t.status == "failed" ? 0 : t.status == "flaky" ? 1 : 2)\n'
    "root = Surface([Data(worst, "
    '["status", "name", "ms", "message"], "picked", "output", "suite", formats={{ms: "duration"}}), '
    + _SEND
    + "])\n",
    "log": "lines = read({path}, watch=true)\nroot = Surface([Log(lines)])\n",
    "picture": "root = Surface([Figure({path}, {name})])\n",
    "text": 'text = read({path})\nroot = Surface([Code(text, {language}, name="comments"), '
    'Button("Send comments", reply({comments} + feedback($comments)), disabled=!count($comments))])\n',
}

_quoted = partial(json.dumps, ensure_ascii=False)


def obvious_program(path: str | os.PathLike[str], format: str | None = None, name: str = "") -> str:
    """To be read by a `Files` that has `path` in `allow`. `name` is what replies call it."""
    file = Path(path)
    suffix, name = file.suffix.lower(), name or file.name
    texts = {
        "path": str(file),
        "name": name,
        "language": suffix[1:] or file.name,
        "review": f"My review of {name}:\n\n",
        "comments": f"My comments on {name}:\n\n",
        "picked": f"What I ticked in {name}",
    }
    quoted = {key: _quoted(text) for key, text in texts.items()}
    if format and format != "log":
        quoted["path"] += f", {_quoted(format)}"
    if not format and suffix in PICTURE_TYPES:
        return _PROGRAMS["picture"].format_map(quoted)
    format = format or ("log" if suffix in (".log", ".out") else format_of(str(file)))
    if format in ("sqlite", "xlsx") and (program := _tabs(file, format, quoted)):
        return program
    return _PROGRAMS[_kind(file, format)].format_map(quoted)


def _kind(file: Path, format: str) -> str:
    if format in ("json", "jsonl", "yaml"):
        return "table" if _starts_with_record(file, format) else "value"
    if format == "text" and os.path.isfile(file) and os.path.getsize(file) > LIMIT:
        return "log"
    return format if format in _PROGRAMS else "value" if format in ("toml", "sqlite") else "table"


def _starts_with_record(file: Path, format: str) -> bool:
    """Only records can be ticked, and the card is made before the file is read."""
    import re

    from cuecard.sources.paths import read_bytes
    from cuecard.sources.text import decoded

    start = {"json": r"\s*\[\s*[{\]]", "jsonl": r"\s*\{", "yaml": r"(?:#.*\n|---.*\n|\s*\n)*-\s+[\w-]+:\s"}
    with suppress(SourceError):
        return bool(re.match(start[format], decoded(read_bytes(file.resolve(), 4096, start_only=True))))
    return False


def _tabs(file: Path, format: str, quoted: dict[str, str]) -> str | None:
    """A tab for each table or sheet."""
    names = []
    with suppress(SourceError):
        if format == "sqlite":
            from cuecard.sources.databases import table_names

            names = table_names(file.resolve())
        else:
            from cuecard.sources.packed import sheet_names

            names = sheet_names(str(file.resolve()))
    if not (format == "xlsx") < len(names) <= _MOST_TABS:
        return None
    labels = list(map(_quoted, names))
    if format == "sqlite":
        reads, tables = [f"db = read({quoted['path']})"], [f"db[{label}]" for label in labels]
    else:
        tables = [f"sheet{at}" for at in range(len(names))]
        reads = [
            f"{one} = read({quoted['path']}, sheet={label})"
            for one, label in zip(tables, labels, strict=True)
        ]
    tabs = (f'Section({label}, [Data({tables[at]}, name="picked{at}")])' for at, label in enumerate(labels))
    picks = ", ".join(f"{{table: {label}, rows: $picked{at}}}" for at, label in enumerate(labels))
    send = f'Button("Send", reply({quoted["picked"]}, picked), disabled=!count(picked))'
    picked = f"picked = filter([{picks}], t => count(t.rows))"
    return "\n".join([*reads, picked, f"root = Surface([Tabs([{', '.join(tabs)}]), {send}])\n"])
