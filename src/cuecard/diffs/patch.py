"""A patch's text as the files that it changes.

Headers are read a line at a time. A hunk is taken in one match, as the run of lines that could be its own,
and counted; only a run that disagrees with its `@@` line is walked. Whatever tells of a change is kept:
`Only in new: a.py` becomes a file with a note, and lines that fit nowhere get a remark.
"""

from __future__ import annotations

import codecs
import re
from typing import NamedTuple

GIT_PREFIXES = ("old://", "new://")
"""What to have git put before paths. Unlike `a/` and `b/`, no path can hold them."""
UNNAMED = "diff"
LINK, SUBMODULE = "120000", "160000"

_NO_FILE = "/dev/null"
_LONGEST_HEADER = 10_000
_PREFIX = re.compile(r"(?:[abciow12]/|(?:old|new)://)?")
_HUNK = r"@@ -(\d{1,15})(?:,(\d{1,15}))? \+(\d{1,15})(?:,(\d{1,15}))? @@ ?(.*)((?:\n[-+ \\].*|\n\r?(?=\n))*+)"
# The rest are compiled on first need, as git's own patches want none of them.
_NEXT_FILE = r"\n--- .*\n\+\+\+ .*\Z"
_SIGNATURE = r"\n-- ?\r?(?:\n\r?)*\Z"
_COLOURED = r"(?m)^(?:\x1b\[[\d;]*m)+(?:diff |--- |@@ )"
_DATE = r"(?<! ) +(?:\d{4}-\d\d-\d\d[ T]|\w{3} \w{3} +\d\d? )\d\d:\d\d.*"
_NEXT_COMMIT = ("commit ", "From ", "# HG ", "changeset:", "Index: ")
_TOLD = (
    (r"Binary files .+ and /dev/null differ", "Deleted binary file"),
    (r"Binary files /dev/null and .+ differ", "New binary file"),
    (r"Binary files .+ differ|Binary file (?P<path>.+) has changed", "Binary file"),
    (r"Files .+ differ", "Changed; the patch does not say how"),
    (r"Symbolic links .+ differ", "The link leads elsewhere"),
    (r"File (?P<path>.+?) is a (?=[\w ]{4,30} while file ).+", "Changed to another type of file"),
    (r"Only in (?P<folder>.+?)/?: (?P<path>.+)", "Only in {folder}; the patch does not hold its lines"),
    (r"Submodule (?P<path>.+) (?P<what>\w+\.\.\.?\w+(?: \([\w ]+\))?):?", "Submodule {what}"),
    (r"Submodule (?P<path>.+) (?P<what>contains \w+ content)", "Submodule {what}"),
    (r"\* Unmerged path (?P<path>.+)", "Has conflicts; the patch does not hold its lines"),
    (r"Property changes on: (?P<path>.+)", "Properties changed"),
)
_TOLD_OPENINGS = ("Binary file", "File", "Symbolic links ", "Only in ", "Submodule ", "* Unm", "Property ch")


class DiffError(ValueError):
    """The text is no unified diff. The message holds none of it."""


class Edit(NamedTuple):
    """One `@@` line and its `body`, in which a newline stands before each line."""

    old_start: int
    old_count: int
    new_start: int
    new_count: int
    section: str
    body: str
    added: int
    removed: int


class FilePatch:
    """What a patch says of one file. A side that does not exist has no name; what is not told is empty."""

    old_mode = new_mode = old_blob = new_blob = note = ""
    is_binary = is_copy = is_moved = False

    def __init__(self, old: str, new: str, note: str = "") -> None:
        self.old, self.new, self.note = old, new, note
        self.edits: list[Edit] = []

    @property
    def path(self) -> str:
        return self.new or self.old or UNNAMED

    @property
    def is_retyped(self) -> bool:
        return bool(self.old_mode and self.new_mode) and self.old_mode[:2] != self.new_mode[:2]


def read_patch(text: str, remarks: list[str]) -> list[FilePatch]:
    if "\x1b[" in text and re.search(_COLOURED, text):
        text = re.sub(r"\x1b\[[\d;]*[mK]", "", text)
    if "\n" not in text:
        text = text.replace("\r", "\n")
    elif "\r" in text and text.count("\n") == text.count("\r\n"):
        # Saved with CRLF. A diff of files that have CRLF keeps it, as its headers end in LF.
        text = text.replace("\r\n", "\n")
    files = _Reader(text if text.endswith("\n") else text + "\n").read(remarks)
    if not files and text.strip():
        raise DiffError("it holds no unified diff, as git diff or diff -u writes one")
    return _with_types_joined(files)


def read_git_patch(text: str) -> list[FilePatch]:
    """What git has just printed. Its counts are right and its lines whole, so it needs only to be split."""
    files: list[FilePatch] = []
    text, conflicts = f"\n{text}".removesuffix("\n"), []
    if "\n* " in text:
        conflicts = _Reader("".join(re.findall(r"\n\* .*", text)) + "\n").read([])
        text = re.sub(r"\n\* .*", "", text)
    for section in text.split("\ndiff --git ")[1:]:
        header, *hunks = section.split("\n@@ -")
        found = _Reader(f"diff --git {header}\n").read([])
        found[0].edits = list(map(_edit, hunks))
        files += found
    return _with_types_joined(files) + conflicts


def _edit(hunk: str) -> Edit:
    old, new, rest = hunk.split(" ", 2)
    old_start, _, old_told = old.partition(",")
    new_start, _, new_told = new.partition(",")
    old_count, new_count = int(old_told or 1), int(new_told or 1)
    end, added = rest.index("\n"), rest.count("\n+")
    removed = added + old_count - new_count
    fields = (int(old_start), old_count, int(new_start), new_count, rest[3:end], rest[end:], added, removed)
    return tuple.__new__(Edit, fields)  # Spares the call in Python that `Edit(...)` makes.


class _Reader:
    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0
        self.files: list[FilePatch] = []
        self.file: FilePatch | None = None
        """The file that a hunk would belong to."""
        self.in_git_header = False
        self.miscounted: list[int] = []
        self.stray: list[int] = []
        self.indexed = ""

    def read(self, remarks: list[str]) -> list[FilePatch]:
        text = self.text
        while self.at < len(text):
            if text.startswith("@@ -", self.at) and (found := re.compile(_HUNK).match(text, self.at)):
                self._hunk(found)
                continue
            start, end = self.at, text.index("\n", self.at)
            self.at = end + 1
            line = text[start : min(end, start + _LONGEST_HEADER)].rstrip("\r")
            if not (self.in_git_header and self.file and _git_header(self.file, line)):
                self._line(line, start)
        if self.miscounted:
            remarks.append(
                f"the hunk at line {self._number(self.miscounted[0])}{_others(self.miscounted)} "
                "has more lines than its @@ line says; all are shown, but git would not apply them"
            )
        if self.stray:
            remarks.append(
                f"line {self._number(self.stray[0])}{_others(self.stray)} "
                "looks like a change but is in no hunk of a unified diff, and is not shown"
            )
        return self.files

    def _number(self, at: int) -> int:
        return self.text.count("\n", 0, at) + 1

    def _begin(self, file: FilePatch) -> None:
        self.files.append(file)
        self.file = file

    def _line(self, line: str, start: int) -> None:
        in_git_header, self.in_git_header = self.in_git_header, False
        if line.startswith("diff --git "):
            self._begin(FilePatch(*_paths(*_halves(line[11:]))))
            self.in_git_header = True
        elif line.startswith("--- ") and self.text.startswith("+++ ", self.at):
            end = self.text.index("\n", self.at)
            old, new = _name(line[4:]), _name(self.text[self.at + 4 : end][:_LONGEST_HEADER])
            self.at = end + 1
            if not (in_git_header and self.file):
                self._begin(FilePatch(*_paths(old, new)))
            elif not self.file.is_moved and _NO_FILE not in (old, new):
                self.file.old, self.file.new = _paths(old, new)
            elif old == _NO_FILE:
                self.file.old = ""
            elif new == _NO_FILE:
                self.file.new = ""
        elif line.startswith(("diff --cc ", "diff --combined ", "@@@ -")):
            raise DiffError(
                "it is the combined diff of a merge; compare with one parent, as git diff HEAD does"
            )
        elif line.startswith(_TOLD_OPENINGS) and (told := _told(line)):
            self.files.append(told)
            self.file = None
        elif line.startswith("Cannot display: ") and self.indexed:
            self.files.append(FilePatch(self.indexed, self.indexed, "Binary file"))
        elif line.startswith(_NEXT_COMMIT) or line == "-- ":
            self.file, self.indexed = None, line[7:] if line.startswith("Index: ") else ""
        elif line == "*" * 15 or (self.file and line.startswith(("+", "-", "@@")) and line != "---"):
            self.stray.append(start)

    def _hunk(self, found: re.Match[str]) -> None:
        old_start, old_told, new_start, new_told, section, body = found.groups()
        told = int(old_told or 1), int(new_told or 1)
        old, new, added, removed = _counts(body)
        self.in_git_header = False
        if (old, new) != told or not self.file:
            body = _own_lines(body, *told, self.text.startswith("\n@@", found.end()))
            old, new, added, removed = _counts(body)
            if old < told[0] or new < told[1] or not self.file:
                raise DiffError(
                    f"the diff breaks off near line {self._number(found.start(6) + len(body))}: "
                    "a hunk does not match its @@ line, or a file's header is missing"
                )
            if (old, new) != told:
                self.miscounted.append(self.at)
        self.at = found.start(6) + len(body) + 1
        if "\n\n" in body or "\n\r" in body or body.endswith("\n"):
            # An empty line of context, whose space an editor has trimmed.
            body = re.sub(r"\n(?=[\r\n]|\Z)", "\n ", body)
        self.file.edits.append(Edit(int(old_start), old, int(new_start), new, section, body, added, removed))


def _counts(body: str) -> tuple[int, int, int, int]:
    """A hunk's lines on the old side and on the new, and those added and removed."""
    added, removed = body.count("\n+"), body.count("\n-")
    lines = body.count("\n") - body.count("\n\\")
    return lines - added, lines - removed, added, removed


def _own_lines(run: str, old: int, new: int, before_hunk: bool) -> str:
    """Of a run that disagrees with its counts: the lines that they call for, and any changes after those."""
    if before_hunk:
        run = re.sub(_NEXT_FILE, "", run)
    lines = run.split("\n")[1:]
    taken = 0
    for line in lines:
        if not line.startswith("\\"):
            if old <= 0 and new <= 0:
                break
            old, new = old - (not line.startswith("+")), new - (not line.startswith("-"))
        taken += 1
    rest = re.sub(_SIGNATURE, "", "\n".join(["", *lines[taken:]]))
    has_changes = ("\n+" in rest or "\n-" in rest) and not rest.lstrip("\r\n").startswith("---\n")
    return "\n".join(["", *lines[:taken]]) + (rest.rstrip("\n") if has_changes else "")


def _others(places: list[int]) -> str:
    return f" (and {len(places) - 1:,} more)" if len(places) > 1 else ""


def _git_header(file: FilePatch, line: str) -> bool:
    """Takes a line that follows `diff --git`. Returns whether it was one of the header's."""
    match line.split(" ", 2):
        case ["index", blobs, *mode]:
            file.old_blob, _, file.new_blob = blobs.partition("..")
            if mode:
                file.old_mode = file.new_mode = mode[0]
        case ["new", "file", mode]:
            file.old, file.new_mode = "", mode.removeprefix("mode ")
        case ["deleted", "file", mode]:
            file.new, file.old_mode = "", mode.removeprefix("mode ")
        case ["old", "mode", mode]:
            file.old_mode = mode
        case ["new", "mode", mode]:
            file.new_mode = mode
        case ["rename" | "copy" as how, "from", name]:
            file.old, file.is_moved, file.is_copy = _unquoted(name), True, how == "copy"
        case ["rename" | "copy", "to", name]:
            file.new = _unquoted(name)
        case ["Binary", "files", _] | ["GIT", "binary", "patch"] if not file.is_binary:
            file.is_binary = True
        case ["similarity" | "dissimilarity", "index", _]:
            pass
        case _:
            return False
    return True


def _told(line: str) -> FilePatch | None:
    """The file that a sentence of `diff`, git or their like is about."""
    for pattern, note in _TOLD:
        if found := re.fullmatch(pattern, line[:1000]):
            parts = found.groupdict()
            if parts.get("path"):
                path = "/".join(filter(None, (parts.get("folder"), parts["path"])))
            else:
                both = re.sub(r"^(?:Binary files|Files|Symbolic links) | differ$", "", line)
                old, new = _paths(*_halves(both, " and "))
                path = new or old
            return FilePatch(path, path, note.format_map(parts))
    return None


def _halves(both: str, between: str = " ") -> tuple[str, str]:
    """Two paths that may hold spaces. They are parted where their ends agree, else in the middle."""
    if both.count(between) == 1:
        old, new = both.split(between)
        return _unquoted(old), _unquoted(new)
    places = [found.start() for found in re.finditer(between, both)]
    places.sort(key=lambda at: abs(2 * at + len(between) - len(both)))
    pairs = [(_unquoted(both[:at]), _unquoted(both[at + len(between) :])) for at in places[:20]]
    alike = (pair for pair in pairs if pair[0].rpartition("/")[2] == pair[1].rpartition("/")[2])
    return next(alike, pairs[0] if pairs else (both, both))


def _name(written: str) -> str:
    """The path of a `---` or `+++` line, without the date after it."""
    written = (
        written.partition("\t")[0] if "\t" in written or " " not in written else re.sub(_DATE, "", written)
    )
    return _unquoted(written)


def _paths(old: str, new: str) -> tuple[str, str]:
    """Without their prefixes. What both open with is a folder, not a prefix."""
    if old == _NO_FILE:
        return "", new.removeprefix("b/") or UNNAMED
    if new == _NO_FILE:
        return old.removeprefix("a/") or UNNAMED, ""
    if old[:2] != new[:2]:
        old, new = _PREFIX.sub("", old, count=1), _PREFIX.sub("", new, count=1)
    return old or UNNAMED, new or UNNAMED


def _unquoted(name: str) -> str:
    """A path that git has put in quotes, with C's escapes for its bytes."""
    if not name.startswith('"') or not re.fullmatch(r'"(?:[^\\"]|\\[abfnrtv\\"]|\\[0-3][0-7]{2})*"', name):
        return name.rstrip("\r")
    escaped = name[1:-1].encode(errors="surrogateescape" if _is_escaped(name) else "replace")
    return codecs.decode(escaped, "unicode_escape").encode("latin-1").decode(errors="surrogateescape")


def _is_escaped(name: str) -> bool:
    """Whether its surrogates, if any, all stand for bytes."""
    return not re.search("[\ud800-\udc7f\udd00-\udfff]", name)


def _with_types_joined(files: list[FilePatch]) -> list[FilePatch]:
    """Git writes a file that became a link as one deleted and one new."""
    joined: list[FilePatch] = []
    for file in files:
        gone = joined[-1] if joined and not file.old else None
        if not gone or gone.new or gone.old != file.new or gone.old_mode[:2] == file.new_mode[:2]:
            joined.append(file)
            continue
        gone.new, gone.new_mode, gone.new_blob = file.new, file.new_mode, file.new_blob
        gone.is_binary |= file.is_binary
        if body := "".join(edit.body for edit in gone.edits + file.edits):
            old, new, added, removed = _counts(body)
            gone.edits = [Edit(min(old, 1), old, min(new, 1), new, "", body, added, removed)]
    return joined
