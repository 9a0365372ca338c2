"""The card that a data file obviously wants, for `cuecard show`."""

from __future__ import annotations

import json
import os
from pathlib import PurePath

from cuecard.sources.formats import PICTURE_TYPES, format_of

_PROGRAMS = {
    "data": "rows = read({path})\nroot = Surface([Data(rows)])\n",
    "diff": 'hunks = read({path})\nroot = Surface([Diff(hunks, "review"), '
    'Button("Send review", reply({review}, $review))])\n',
    "junit": 'tests = read({path})\nroot = Surface([Data(sort(tests, t => t.status == "failed" ? 0 : 1), '
    '["status", "name", "ms", "message"], detail="output", group="suite", formats={{ms: "duration"}})])\n',
    "log": "lines = read({path}, watch=true)\nroot = Surface([Log(lines)])\n",
    "picture": "root = Surface([Figure({path}, {name})])\n",
    "text": 'text = read({path})\nroot = Surface([Code(text, {language}, name="comments"), '
    'Button("Send comments", reply({comments}, $comments), disabled=!count($comments))])\n',
}


def obvious_program(path: str | os.PathLike[str]) -> str:
    """To be read by a `Files` that has `path` in `allow`."""
    file = PurePath(path)
    suffix = file.suffix.lower()
    kind = (
        "picture"
        if suffix in PICTURE_TYPES
        else "log"
        if suffix in (".log", ".out")
        else format_of(str(file))
    )
    texts = {
        "path": str(file),
        "name": file.name,
        "language": suffix[1:] or file.name,
        "review": f"My review of {file.name}",
        "comments": f"My comments on {file.name}",
    }
    quoted = {name: json.dumps(text, ensure_ascii=False) for name, text in texts.items()}
    return _PROGRAMS.get(kind, _PROGRAMS["data"]).format_map(quoted)
