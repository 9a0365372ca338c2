"""Unified diffs as hunk records, for files, for git and for the diff text that a card is given.

A record is `{id, file, added, removed, text}`. Its text may open with notes about the file, such as
`Renamed from a.py`; the `@@` line and the hunk's lines follow, if it has any. Where they apply it also has
`fold`, the reason why few will want to read the file, and `blob`, git's name for content that has no lines.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

from cuecard.diffs.patch import LINK, SUBMODULE, UNNAMED, FilePatch, read_patch
from cuecard.diffs.patch import DiffError as DiffError

Hunk = dict[str, Any]

HEADER = re.compile(r"@@ -(\d{1,15})(?:,\d+)? \+(\d{1,15})(?:,\d+)? @@ ?(.*)")

_FILE_START = r"(?m)^(?=diff -|--- .*\n\+\+\+ .*\n@@|@@)"
_TYPES = {LINK: "link", SUBMODULE: "submodule"}
_LOCK_FILES = (".lock", ".lockb", ".lockfile", "-lock.json", "-lock.yaml", ".lock.json", ".lock.hcl")
_LOCK_NAMES = ("go.sum", "go.work.sum", "npm-shrinkwrap.json", "Package.resolved", "pylock.toml")
_GENERATED_FILES = (".min.js", ".min.css", ".js.map", ".css.map", ".pb.go", "_pb2.py", "_pb2.pyi", ".g.dart")
_GENERATED_FOLDERS = {"node_modules", "__pycache__", "__generated__"}


def read_hunks(text: str, remarks: list[str] | None = None) -> list[Hunk]:
    """`remarks` is told of what the patch holds beside its hunks."""
    files = read_patch(text, [] if remarks is None else remarks)
    return with_distinct_ids([hunk for file in files for hunk in folded(hunks_of(file), file.path)])


def hunks_of(file: FilePatch, apart: bool = False) -> list[Hunk]:
    """One record for each edit, or one for a file without any.

    With `apart`, a new name or mode is a record of its own before them, to be decided by itself.
    """
    path, notes = printable(file.path), _notes(file)
    if not file.edits:
        record = whole_file(path, "\n".join(notes) or "Changed")
        return [record | {"blob": file.new_blob} if file.is_binary and file.new_blob else record]
    hunks = [
        {
            "id": f"{path}:{new}-{new + count - 1 if count else new}",
            "file": path,
            "added": added,
            "removed": removed,
            "text": f"@@ -{old},{old_count} +{new},{count} @@{section and ' '}{section}{body}",
        }
        for old, old_count, new, count, section, body, added, removed in file.edits
    ]
    if not file.new:
        hunks[0]["id"] = path
    if notes and apart and file.old and file.new and not file.is_retyped:
        hunks.insert(0, whole_file(path, "\n".join(notes)))
    elif notes:
        hunks[0]["text"] = "\n".join([*notes, str(hunks[0]["text"])])
    return hunks


def _notes(file: FilePatch) -> list[str]:
    if file.note:
        return [file.note]
    old, new = _TYPES.get(file.old_mode, "file"), _TYPES.get(file.new_mode, "file")
    sort = "binary " if file.is_binary else "" if file.edits else "empty "
    if not file.old:
        return [f"New {sort}{'executable ' * (file.new_mode == '100755')}{new}"]
    if not file.new:
        return [f"Deleted {sort}{old}"]
    notes = ["Binary file"] if file.is_binary else []
    if file.is_moved:
        notes.append(
            f"{'Copied' if file.is_copy else 'Renamed'} from {printable(file.old)}".replace("\n", " ")
        )
    if file.is_retyped:
        notes.append(f"Changed from a {old} to a {new}")
    elif file.old_mode != file.new_mode:
        notes.append(f"Mode changed from {file.old_mode} to {file.new_mode}")
    return notes


def whole_file(path: str, text: str) -> Hunk:
    """The one hunk that stands for a file which has no lines to show."""
    return {"id": path, "file": path, "added": 0, "removed": 0, "text": text}


def place_of(id: str) -> str:
    """A hunk's id as a person would write it, where one line is no range."""
    return re.sub(r":(\d+)-\1(?=(#\d+)?\Z)", r":\1", id)


def printable(path: str) -> str:
    """A name that is no UTF-8 comes with lone surrogates, which JSON cannot hold."""
    return path if path.isascii() else re.sub("[\ud800-\udfff]", "\ufffd", path)


def listed(names: list[str]) -> str:
    """The first few, for a message."""
    return printable(", ".join(names[:5])) + f" and {len(names) - 5:,} more" * (len(names) > 5)


def folded(hunks: list[Hunk], path: str, generated: bool | None = None) -> list[Hunk]:
    """Marks the hunks of a file that a tool writes. Unless that is known, its name tells."""
    *folders, name = path.split("/")
    is_lock = name.endswith(_LOCK_FILES) or name in _LOCK_NAMES
    if generated is None:
        generated = is_lock or name.endswith(_GENERATED_FILES) or not _GENERATED_FOLDERS.isdisjoint(folders)
    for hunk in hunks if generated else ():
        hunk["fold"] = "lock file" if is_lock else "generated"
    return hunks


def with_distinct_ids(hunks: list[Hunk]) -> list[Hunk]:
    if len({hunk["id"] for hunk in hunks}) < len(hunks):
        seen: Counter[str] = Counter()
        for hunk in hunks:
            seen[hunk["id"]] += 1
            if seen[hunk["id"]] > 1:
                hunk["id"] += f"#{seen[hunk['id']]}"
    return hunks


def other_side(lines: list[str], hunks: Iterable[Hunk], backwards: bool = False) -> list[str] | None:
    """A file's new lines from its old ones, or `backwards`. `None` if its hunks do not fit them."""
    result: list[str] = []
    done = 0
    dropped, put = "+-" if backwards else "-+"
    for hunk in hunks:
        _, header, rest = ("\n" + hunk["text"]).partition("\n@@")
        if not (numbers := HEADER.match(header[1:] + rest)):
            continue
        body = rest.split("\n")[1:]
        before = [line[1:] for line in body if line[:1] in (" ", dropped)]
        start = int(numbers[2 if backwards else 1]) - bool(before)
        if start < done or lines[start : start + len(before)] != before:
            return None
        result += lines[done:start] + [line[1:] for line in body if line[:1] in (" ", put)]
        done = start + len(before)
    return result + lines[done:]


def repaired(text: str, path: str | None = None) -> str:
    """Diff text as it is typed by hand, with the headers that it lacks and its lines counted again."""
    pieces: list[str] = []
    for piece in filter(str.strip, re.split(_FILE_START, text.replace("\r\n", "\n").rstrip("\n") + "\n")):
        if not pieces and not piece.startswith(("diff -", "@@")):
            names = re.match(r"--- .*\n\+\+\+ .*\n", piece)
            if names and names.end() < len(piece):
                pieces.append(names[0])
                piece = "@@\n" + piece[names.end() :]
            elif not names and "\n@@" not in text:
                piece = "@@\n" + piece
            elif not names:
                continue
        if piece.startswith("@@"):
            if not pieces:
                pieces.append(f"--- {path or UNNAMED}\n+++ {path or UNNAMED}\n")
            piece = _recounted(piece)
        pieces.append(piece)
    return "".join(pieces)


def _recounted(hunk: str) -> str:
    header, *body = hunk.removesuffix("\n").split("\n")
    while body and not body[-1]:
        body.pop()
    if not body:
        return ""
    body = [line if line.startswith(("+", "-", " ", "\\ No newline")) else " " + line for line in body]
    marks = Counter(line[0] for line in body)
    known = HEADER.match(header)
    old, new, section = known.groups() if known else ("1", "1", header.strip("@ "))
    header = f"@@ -{old},{marks[' '] + marks['-']} +{new},{marks[' '] + marks['+']} @@ {section}"
    return "\n".join([header, *body, ""])
