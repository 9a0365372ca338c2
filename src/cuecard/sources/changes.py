"""`gitDiff`: two states of a repository, as hunks."""

from __future__ import annotations

import json
import os
import threading
import time
from collections.abc import Iterable, Mapping
from functools import cached_property
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

from cuecard.diffs import Hunk, folded, hunks_of, other_side, printable, whole_file, with_distinct_ids
from cuecard.diffs.patch import GIT_PREFIXES, SUBMODULE, DiffError, FilePatch, read_git_patch
from cuecard.sources.errors import LIMIT, SourceError
from cuecard.sources.fingerprints import status_of
from cuecard.sources.git import Git, as_bytes, as_text, zero_ended
from cuecard.sources.paths import PathRule, is_secret, read_bytes
from cuecard.sources.refs import FOLDER, INDEX, Repository, Span, repository_at, span_of
from cuecard.sources.shapes import shape_of
from cuecard.sources.text import decoded
from cuecard.sources.untracked import LARGEST_FILE, SECRET, TOO_LARGE, index_with, untracked

Sides = tuple[list[str], list[str]]
"""A file's old lines and its new ones."""

WITHHELD = "Withheld: "

# Git's plumbing heeds none of the settings that restyle `git diff`, and never writes the index.
DIFF_OPTIONS = (
    *("--patch", "--full-index", "--no-color", "--no-ext-diff", "--no-textconv"),
    *("--ignore-submodules=dirty", "--submodule=short"),
    *(f"--src-prefix={GIT_PREFIXES[0]}", f"--dst-prefix={GIT_PREFIXES[1]}"),
)
_RECORD_BYTES = 100
_LEAST_REST_SECONDS = 0.5
_REST_FOR_EACH_SECOND = 20


class Change(NamedTuple):
    """One file's change and its records. `hidden` says why they do not show all of it, if they do not."""

    patch: FilePatch
    hunks: list[Hunk]
    hidden: str = ""
    encoding: str = ""


class Survey(NamedTuple):
    """What git says now, to the byte."""

    repository: Repository
    span: Span
    changes: list[Change]
    remarks: list[str]


def survey(folder: Path, args: Mapping[str, Any], room: int = LIMIT) -> Survey:
    """The changes that the arguments of a `gitDiff` ask for, in order of path."""
    ref, paths = str(args.get("ref") or "HEAD"), args.get("paths") or []
    paths = [str(path) for path in paths if path] if isinstance(paths, list) else [str(paths)]
    if any("\0" in word for word in (ref, *paths)):
        raise SourceError("a revision or path cannot hold a zero byte")
    try:
        repository = repository_at(folder)
        repository.git.disable_filters()
        return _survey(repository, span_of(repository, ref), paths, room)
    except (OSError, UnicodeError):
        raise SourceError("git could not be started in the working folder with these arguments") from None
    except DiffError as error:
        raise SourceError(str(error)) from None


def _survey(repository: Repository, span: Span, paths: list[str], room: int) -> Survey:
    git, remarks = repository.git, list[str]()
    fresh, unshown = untracked(repository, paths) if span.new == FOLDER else ([], {})
    command = {FOLDER: ["diff-index"], INDEX: ["diff-index", "--cached", "--ita-invisible-in-index"]}.get(
        span.new
    )
    command = [*command, span.old] if command else ["diff-tree", "-r", span.old, span.new]
    with index_with(repository, fresh) as index:
        output = git.run(
            *("-c", f"core.bigFileThreshold={LARGEST_FILE}", *command),
            *(*DIFF_OPTIONS, "--raw", "-z", "--find-renames", "--relative", "--", *paths),
            limit=room,
            index=index,
        )
    if output is None:
        raise SourceError(
            "git failed; paths must lie inside the repository, and git must be able to read them"
        )
    raw, _, text = as_text(output).partition("\0\0")
    patches = read_git_patch(text)
    _complete(patches, raw)
    names = zero_ended(patch.path for patch in patches)
    told = (
        git.names("check-attr", "-z", "--stdin", "filter", "linguist-generated", input=names) if names else []
    )
    changes = [
        _change(git, span, patch, filter, generated)
        for patch, filter, generated in zip(patches, told[2::6], told[5::6], strict=True)
    ]
    changes += (Change(FilePatch("", path), [hunk], "it is not shown") for path, hunk in unshown.items())
    changes.sort(key=lambda change: change.patch.path)
    if recoded := [printable(change.patch.path) for change in changes if change.encoding]:
        more = f" and {len(recoded) - 1:,} more" * (len(recoded) > 1)
        remarks.append(f"{recoded[0]}{more}: {next(one.encoding for one in changes if one.encoding)}")
    if repository.prefix and not paths and _differs_outside(repository, span, command):
        remarks.append("the repository also has changes outside the working folder, which are not shown")
    return Survey(repository, span, changes, remarks)


def _change(git: Git, span: Span, patch: FilePatch, filter: str, generated: str) -> Change:
    path = printable(patch.path)
    state = "" if patch.old and patch.new else "\nNew file" if patch.new else "\nDeleted file"
    if is_secret(patch.path) or (patch.is_moved and is_secret(patch.old)):
        return Change(patch, [whole_file(path, SECRET + state)], "it is withheld")
    is_filtered = filter in git.filters
    if is_filtered and span.new == FOLDER and patch.new:
        # Without its filter, git has compared the raw file with the stored form.
        note = f"May have changed: it is under the git filter {printable(filter)}, which Cuecard does not run"
        return Change(
            patch, [whole_file(path, note + state) | {"blob": patch.new_blob}], "it is under a git filter"
        )
    hunks, guesses = hunks_of(patch, apart=True), list[str]()
    hidden = "it is under a git filter" * is_filtered
    if SUBMODULE in (patch.old_mode, patch.new_mode):
        hidden = "it is a repository of its own"
    elif patch.is_binary and span.new == FOLDER and _is_large(git.folder / patch.path):
        hunks[0]["text"] = hunks[0]["text"].replace("Binary file", f"File of {TOO_LARGE}")
        hidden = "it is too large to show"
    for hunk in hunks:
        if not hunk["text"].isascii():
            hunk["text"] = _legible(hunk["text"], guesses)
    by_attribute = {"set": True, "true": True, "unset": False, "false": False}.get(generated)
    return Change(patch, folded(hunks, path, by_attribute), hidden, guesses[0] if guesses else "")


def _legible(exact: str, guesses: list[str]) -> str:
    """Bytes that are not UTF-8 are shown by number where only they tell two lines apart."""
    if printable(exact) == exact:
        return exact
    text = decoded(as_bytes(exact), guesses)
    if _lines_kept(text) > _lines_kept(exact):
        return as_bytes(exact).decode(errors="backslashreplace")
    return text


def _lines_kept(hunk: str) -> int:
    """How many lines are both removed and added."""
    removed, added = ({line[1:] for line in hunk.split("\n") if line[:1] == mark} for mark in "-+")
    return len(removed & added)


def _complete(patches: list[FilePatch], raw: str) -> None:
    """A patch names no blob, and perhaps no mode, for a file whose content is the same. `--raw` does."""
    bare = {patch.new: patch for patch in patches if not patch.old_blob and not patch.note}
    fields = iter(raw.split("\0") if bare else ())
    for field in fields:
        old_mode, new_mode, blob, _, status = field[1:].split(" ")
        names = [next(fields) for _ in range(1 + (status[0] in "RC"))]
        if patch := bare.get(names[-1]):
            patch.old_mode, patch.new_mode, patch.old_blob, patch.new_blob = old_mode, new_mode, blob, blob


def _is_large(target: Path) -> bool:
    return os.path.isfile(target) and os.path.getsize(target) > LARGEST_FILE


def _differs_outside(repository: Repository, span: Span, command: list[str]) -> bool:
    outside = ("--", ":/", f":(top,exclude,literal){repository.prefix}")
    git = repository.git
    if git.run(*command, "--numstat", "--ignore-submodules=dirty", *outside):
        return True
    others = ("ls-files", "--others", "--exclude-standard", "--directory", "--no-empty-directory")
    return span.new == FOLDER and bool(git.run(*others, *outside))


class Comparison:
    """A `gitDiff` as a card shows it: its hunks, and enough to tell later which files have changed.

    All of it is in the snapshot, not the card's state, so a key costs the same for any number of files.
    `files` has, for each one shown, its old and new blob, and its status on disk.
    """

    def __init__(self, folder: Path, args: Mapping[str, Any], kept: dict[str, Any]) -> None:
        self.folder, self.args = folder, args
        self.hunks: list[Hunk] = kept["hunks"]
        self.remarks: list[str] = kept.get("remarks", [])
        self.files: dict[str, list[Any]] = kept.get("files", {})
        self.new: str = kept.get("new", "")
        self.is_from_head: bool = kept.get("is_from_head", False)
        self.hidden: dict[str, str] = kept.get("hidden", {})
        """Why a file is not shown whole, for those that are not."""
        self._kept = kept
        self._sides: dict[str, Sides | None] = {}

    @classmethod
    def read(cls, folder: Path, args: Mapping[str, Any], room: int = LIMIT) -> Comparison:
        _, span, changes, remarks = survey(folder, args, room)
        hunks = with_distinct_ids([hunk for change in changes for hunk in change.hunks])
        hidden = {change.hunks[0]["file"]: change.hidden for change in changes if change.hidden}
        files = {
            change.hunks[0]["file"]: [
                *(change.patch.old_blob, change.patch.new_blob),
                *(status_of(folder / change.patch.path) if span.new == FOLDER else ()),
            ]
            for change in changes
            if not change.hidden
        }
        kept = {"hunks": hunks, "remarks": remarks, "files": files, "hidden": hidden}
        return cls(folder, args, kept | {"new": span.new, "is_from_head": span.is_from_head})

    @classmethod
    def load(cls, folder: Path, args: Mapping[str, Any], data: bytes) -> Comparison:
        kept = json.loads(data)
        # The store's first format kept only the hunks.
        return cls(folder, args, {"hunks": kept} if isinstance(kept, list) else kept)

    def dump(self) -> bytes:
        # Importing orjson would take longer than it saves on 10,000 hunks.
        return json.dumps(self._kept, check_circular=False).encode()

    def refusal(self, verb: str, hunks: list[Hunk]) -> str | None:
        """Why `stage` or `revert` cannot act on these hunks, as far as is known without asking git."""
        if self.new != FOLDER:
            return "this is no comparison with the working folder" if self.new else "this card is too old"
        if verb == "stage" and not self.is_from_head:
            return "only a comparison with HEAD can be staged"
        if hidden := next((hunk["file"] for hunk in hunks if hunk["file"] in self.hidden), None):
            return f"{hidden} cannot be {verb.rstrip('e')}ed here, as {self.hidden[hidden]}; undo its verdict"
        return None

    def carry_out(self, actions: Mapping[str, list[Hunk]]) -> str | None:
        """Act on the hunks of each verb, all or nothing. Gives what to tell the person if that failed."""
        from cuecard.sources.undo import Unfinished
        from cuecard.sources.verdicts import carry_out_all

        try:
            carry_out_all(self, actions)
        except Unfinished as error:
            return f"Nothing was sent: {error}."
        except SourceError as error:
            return f"Nothing was changed or sent: {error}."
        return None

    def holds(self, hunks: list[Hunk]) -> bool:
        """Whether these are its own hunks, and not what a formula has made of them."""
        return all(_is_same(hunk, self._by_id.get(hunk["id"])) for hunk in hunks)

    @cached_property
    def _by_id(self) -> dict[str, Hunk]:
        return {hunk["id"]: hunk for hunk in self.hunks}

    @cached_property
    def size(self) -> int:
        """About that of its snapshot."""
        return sum(map(len, map(itemgetter("text"), self.hunks))) + _RECORD_BYTES * len(self.hunks)

    @property
    def shape(self) -> str:
        withheld = sum(hunk["text"].startswith(WITHHELD) for hunk in self.hunks)
        return shape_of(self.hunks, "diff") + f" ({withheld:,} withheld under the path rule)" * bool(withheld)

    def changed(self) -> list[str]:
        """The files that are no longer as they are shown."""
        if self.new != FOLDER:
            return []
        return [path for path, known in self.files.items() if self._differs(self.folder / path, known)]

    @staticmethod
    def _differs(target: Path, known: list[Any]) -> bool:
        _, blob, status, is_old = known
        now = status_of(target)
        if now[0] == status and (is_old or not blob.strip("0")):
            return False
        if now[0].partition(" ")[0] != status.partition(" ")[0]:
            return True
        if not _has_blob(target, blob):
            return True
        known[2:] = now
        return False

    def sides(self, path: str) -> Sides | None:
        """A file's old lines, from git, and its new ones, from those and the hunks."""
        if path not in self._sides and path in self.files:
            old = self._lines(self.files[path][0])
            new = None if old is None else other_side(old, (h for h in self.hunks if h["file"] == path))
            self._sides[path] = None if old is None or new is None else (old, new)
        return self._sides.get(path)

    def _lines(self, blob: str) -> list[str] | None:
        if not blob.strip("0"):
            return [] if blob else None
        try:
            data = Git(self.folder).run("cat-file", "blob", blob, limit=LARGEST_FILE)
        except (SourceError, OSError):
            return None
        return None if data is None else _lines_of(data)


def sides_on_disk(rule: PathRule, hunk: Hunk, patches: Iterable[list[Any]]) -> Sides | None:
    """For a hunk of a patch: the file in the working folder, if it is one side of that patch."""
    try:
        lines = _lines_of(read_bytes(rule.resolve(hunk["file"]), LARGEST_FILE))
    except SourceError:
        return None
    for patch in patches:
        hunks = [one for one in patch if isinstance(one, dict) and one.get("file") == hunk["file"]]
        if lines is None or not any(_is_same(hunk, one) for one in hunks):
            continue
        if (old := other_side(lines, hunks, backwards=True)) is not None:
            return old, lines
        if (new := other_side(lines, hunks)) is not None:
            return lines, new
    return None


def _is_same(hunk: Hunk, other: Hunk | None) -> bool:
    return other is not None and all(hunk.get(key) == other.get(key) for key in ("file", "text", "blob"))


def _lines_of(data: bytes) -> list[str] | None:
    if b"\0" in data[:8000]:
        return None
    # After a newline, a byte order mark stays in the text, as it does in a hunk.
    text = decoded(b"\n" + data)[1:]
    return text.removesuffix("\n").split("\n") if text else []


def _has_blob(target: Path, blob: str) -> bool:
    """Whether git would give the file this name, with its line ends as they are or as LF."""
    import hashlib

    try:
        data = os.fsencode(os.readlink(target)) if target.is_symlink() else read_bytes(target, LIMIT)
    except (SourceError, OSError):
        return False
    algorithm = "sha1" if len(blob) == 40 else "sha256"
    forms = (data, data.replace(b"\r\n", b"\n"))
    return any(hashlib.new(algorithm, b"blob %d\0%b" % (len(one), one)).hexdigest() == blob for one in forms)


class Watch:
    """A watch on a repository's changes.

    Compares again and again, in the background, and seldom enough to take a twentieth of the time.
    """

    def __init__(self, folder: Path, args: Mapping[str, Any]) -> None:
        self._folder, self._args = folder, args
        self._due = 0.0
        self._thread: threading.Thread | None = None
        self._found: list[Hunk] | None = None

    def differs_from(self, shown: list[Hunk] | None) -> bool:
        """Never waits for git."""
        if self._thread is None and time.monotonic() >= self._due:
            self._thread = threading.Thread(target=self._compare, daemon=True)
            self._thread.start()
        elif self._thread is not None and not self._thread.is_alive():
            found, self._thread, self._found = self._found, None, None
            return found is not None and found != shown
        return False

    def _compare(self) -> None:
        start = time.monotonic()
        try:
            self._found = Comparison.read(self._folder, self._args).hunks
        except SourceError:
            self._found = None
        now = time.monotonic()
        self._due = now + max(_LEAST_REST_SECONDS, _REST_FOR_EACH_SECOND * (now - start))
