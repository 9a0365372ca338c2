"""`stage` and `revert`: verdicts carried out on the index and the working folder.

Every version of a file is its old blob and some edits, all numbered by the old lines. With hunks A, B and C
in the folder, and B and some other edit S staged:

    stage A     index = old + A + B + S
    revert B    index = old + S            folder = old + A + C

So a hunk is never searched for, and it does not matter what was staged before. Git's own apply makes each
new blob in an index of its own. Only when all are made does the real index change, in one step, and then
the files.
"""

from __future__ import annotations

import os
import re
import stat
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from cuecard.diffs import Hunk, listed, place_of
from cuecard.diffs.patch import Edit, FilePatch, read_git_patch
from cuecard.sources.changes import DIFF_OPTIONS, Comparison, Survey, survey
from cuecard.sources.errors import SourceError
from cuecard.sources.git import Git, as_bytes, as_text, zero_ended
from cuecard.sources.undo import Unfinished, replace_saving, undo
from cuecard.sources.worktree import Content, Entry, Index, content_at

_CONTEXT = 3


class Decided(NamedTuple):
    """What was decided of one file: some of its edits, and perhaps its new name and mode."""

    patch: FilePatch
    edits: list[Edit]
    moves: bool

    @property
    def is_whole(self) -> bool:
        """Whether one verdict stands for all of the file."""
        patch = self.patch
        return not (patch.old and patch.new) or patch.is_binary or patch.is_retyped


def carry_out_all(shown: Comparison, actions: Mapping[str, list[Hunk]]) -> None:
    """A revert goes first, as it can be taken back."""
    if "revert" in actions:
        carry_out(shown, "revert", actions["revert"])
    try:
        if "stage" in actions:
            carry_out(shown, "stage", actions["stage"])
    except SourceError as error:
        try:
            if "revert" in actions:
                undo(shown.folder)
        except (SourceError, OSError):
            raise Unfinished(f"the rejected hunks are reverted, but none is staged: {error}") from None
        raise


def carry_out(shown: Comparison, verb: str, hunks: list[Hunk]) -> None:
    """All or nothing. A `SourceError` says why it was nothing."""
    if refusal := shown.refusal(verb, hunks):
        raise SourceError(refusal)
    now = survey(shown.folder, shown.args)
    if verb == "stage" and not now.span.is_from_head:
        raise SourceError("HEAD has moved since this card was made")
    decided = _find(shown, now, hunks)
    try:
        with tempfile.TemporaryDirectory(prefix="cuecard-") as scratch:
            work = _Work(now, Path(scratch), decided)
            if verb == "stage":
                work.stage()
            else:
                work.revert(shown)
    except OSError as error:
        raise SourceError((error.strerror or "the system refused").lower()) from None


def _find(shown: Comparison, now: Survey, hunks: list[Hunk]) -> list[Decided]:
    """The same hunks in what git says now, wherever changes above have moved them."""
    wanted = {_identity(hunk, shown.files[hunk["file"]][0]): hunk["id"] for hunk in hunks}
    decided = []
    for patch, records, hidden, _ in now.changes:
        found = [not hidden and wanted.pop(_identity(record, patch.old_blob), None) for record in records]
        if any(found):
            first = len(records) - len(patch.edits)
            edits = [edit for edit, is_chosen in zip(patch.edits, found[first:], strict=True) if is_chosen]
            decided.append(Decided(patch, edits, bool(first and found[0])))
    if wanted:
        raise SourceError(f"{listed([*map(place_of, wanted.values())])} changed since this card was made")
    return decided


def _identity(hunk: Hunk, old_blob: str) -> tuple[object, ...]:
    text = re.sub(r"(?m)^(@@ -\S+) \+\S+", r"\1", hunk["text"], count=1)
    return hunk["file"], old_blob, text, hunk.get("blob")


class _Work:
    """One action. Its paths start at the top of the repository."""

    def __init__(self, now: Survey, scratch: Path, decided: list[Decided]) -> None:
        self.repository, self.scratch, self.decided = now.repository, scratch, decided
        self.git = now.repository.from_top()
        self.index = Index(self.git)
        for patch, _, _ in decided:
            patch.old, patch.new = (name and now.repository.prefix + name for name in (patch.old, patch.new))
        self.index.verify_plain(name for patch, _, _ in decided for name in (patch.old, patch.new))

    def stage(self) -> None:
        wholes = [one.patch for one in self.decided if one.is_whole]
        self._store([patch for patch in wholes if patch.new])
        entries: dict[str, Entry | None] = {patch.old: None for patch in wholes if patch.old}
        entries |= {patch.new: Entry(patch.new_mode, patch.new_blob) for patch in wholes if patch.new}
        parts = [one for one in self.decided if not one.is_whole]
        versions = [(one.patch.old_blob, kept + one.edits) for one, kept in self._with_staged(parts)]
        for (patch, _, moves), blob in zip(parts, self._applied(versions), strict=True):
            place, staged = self._staged(patch)
            if moves:
                entries |= {patch.old: None} | {patch.new: Entry(patch.new_mode, blob)}
            else:
                entries[place] = Entry(staged.mode if staged else patch.old_mode, blob)
        self.index.change(entries)

    def revert(self, shown: Comparison) -> None:
        top = self.repository.top
        paths = {name for patch, _, _ in self.decided for name in (patch.old, patch.new) if name}
        before = {path: content_at(top, path) for path in paths}
        self._verify_same(survey(shown.folder, shown.args))

        wholes = [one.patch for one in self.decided if one.is_whole]
        entries: dict[str, Entry | None] = {patch.new: None for patch in wholes if patch.new}
        entries |= {patch.old: Entry(patch.old_mode, patch.old_blob) for patch in wholes if patch.old}
        files = dict(entries)
        parts = [one for one in self.decided if not one.is_whole]
        versions = [(one.patch.old_blob, kept) for one, kept in self._with_staged(parts)]
        versions += [(patch.old_blob, _without(patch.edits, edits)) for patch, edits, _ in parts]
        blobs = self._applied(versions)
        for (patch, _, moves), in_index, in_folder in zip(parts, blobs, blobs[len(parts) :], strict=False):
            place, staged = self._staged(patch)
            if moves:
                entries |= {patch.new: None} | {patch.old: Entry(patch.old_mode, in_index)}
                files |= {patch.new: None} | {patch.old: Entry(patch.old_mode, in_folder)}
            else:
                entries |= {place: Entry(staged.mode, in_index)} if staged else {}
                files[patch.new] = Entry(patch.new_mode, in_folder)

        after = self._checked_out(files)
        for one in self.decided:
            patch = one.patch
            place = patch.old if one.is_whole or one.moves else patch.new
            if place and place != patch.new and before[place]:
                raise SourceError(f"another file now stands where {listed([place])} was")
            if place and (was := before.get(patch.new)) and (made := after[place]) and not patch.is_retyped:
                data = made.data if one.is_whole or one.edits else was.data
                flips = (
                    place == patch.old and (one.is_whole or one.moves) and patch.old_mode != patch.new_mode
                )
                after[place] = Content(data, _mode(was.mode, patch.old_mode) if flips else was.mode)
        replace_saving(self.repository, self.index, entries, {path: before[path] for path in after}, after)

    def _verify_same(self, again: Survey) -> None:
        """The files were read for saving between two looks by git, which must agree."""
        prefix = self.repository.prefix
        blobs = {prefix + change.patch.path: change.patch.new_blob for change in again.changes}
        if moved := [patch.path for patch, _, _ in self.decided if blobs.get(patch.path) != patch.new_blob]:
            raise SourceError(f"{listed(moved)} changed just now")

    def _staged(self, patch: FilePatch) -> tuple[str, Entry | None]:
        """A file's name and entry in the index, to which its move may be known or not."""
        entries = self.index.entries
        place = patch.old if patch.new not in entries and patch.old in entries else patch.new
        return place, entries.get(place)

    def _with_staged(self, parts: list[Decided]) -> list[tuple[Decided, list[Edit]]]:
        """For each file, the staged edits that lie outside its decided hunks."""
        staged = [(self._staged(one.patch)[1] or Entry("", one.patch.old_blob)).blob for one in parts]
        between = {
            at: blob
            for at, (one, blob) in enumerate(zip(parts, staged, strict=True))
            if blob not in (one.patch.old_blob, one.patch.new_blob)
        }
        differences = _differences(self.git, {at: parts[at].patch.old_blob for at in between}, between)
        return [
            (one, _without(one.patch.edits, one.edits))
            if staged[at] == one.patch.new_blob
            else (one, _outside(differences.get(at, []), one))
            for at, one in enumerate(parts)
        ]

    def _applied(self, versions: list[tuple[str, list[Edit]]]) -> list[str]:
        """The blob that each old blob becomes by its edits."""
        if not any(edits for _, edits in versions):
            return [blob for blob, _ in versions]
        index = self.scratch / "applied"
        olds = zero_ended(f"100644 {blob}\t{at:09}" for at, (blob, _) in enumerate(versions))
        self.git.must("update-index", "-z", "--index-info", input=olds, index=index)
        patch = "".join(_patch(f"{at:09}", edits) for at, (_, edits) in enumerate(versions) if edits)
        options = ("--cached", "--unidiff-zero", "--whitespace=nowarn", "--no-ignore-whitespace")
        self.git.must("apply", *options, input=as_bytes(patch), index=index)
        return [line.split(" ")[1] for line in self.git.names("ls-files", "-z", "--stage", index=index)]

    def _store(self, patches: list[FilePatch]) -> None:
        """Have git keep these files, which must still be the blobs that it saw."""
        if not patches:
            return
        index = self.repository.copy_index(self.scratch / "stored")
        names = zero_ended(patch.new for patch in patches)
        self.git.must("update-index", "--add", "--replace", "-z", "--stdin", input=names, index=index)
        blobs = "".join(f"{patch.new_blob}\n" for patch in patches).encode()
        answers = self.git.must("cat-file", "--batch-check", input=blobs).splitlines()
        if moved := [
            one.new for one, said in zip(patches, answers, strict=True) if said.endswith(b"missing")
        ]:
            raise SourceError(f"{listed(moved)} changed just now")

    def _checked_out(self, files: dict[str, Entry | None]) -> dict[str, Content | None]:
        """Each blob as git would write it under that name, with the line ends that its settings ask for."""
        index, folder = self.scratch / "checked", self.scratch / "files"
        entries = zero_ended(f"{entry.mode} {entry.blob}\t{path}" for path, entry in files.items() if entry)
        if entries:
            self.git.must("update-index", "-z", "--index-info", input=entries, index=index)
            self.git.must("checkout-index", "--all", f"--prefix={folder.as_posix()}/", index=index)
        contents = {path: entry and content_at(folder, path) for path, entry in files.items()}
        if clashing := [path for path, entry in files.items() if entry and not contents[path]]:
            raise SourceError(f"{listed(clashing)} would be both a file and a folder")
        return contents


def _mode(mode: int, git_mode: str) -> int:
    """A file's own permissions, executable or not as git says."""
    if not stat.S_ISREG(mode) or os.name == "nt":
        return mode
    return mode | (mode & 0o444) >> 2 if git_mode == "100755" else mode & ~0o111


def _differences(git: Git, old: dict[int, str], new: dict[int, str]) -> dict[int, list[Edit]]:
    """The edits, without context, between pairs of blobs."""
    if not old:
        return {}
    listings = (zero_ended(f"100644 blob {blob}\t{at}" for at, blob in side.items()) for side in (old, new))
    trees = [git.must("mktree", "-z", input=listing).decode().strip() for listing in listings]
    text = as_text(git.must("diff-tree", *DIFF_OPTIONS, "--unified=0", "--text", *trees))
    return {int(patch.path): patch.edits for patch in read_git_patch(text)}


def _without(edits: list[Edit], others: list[Edit]) -> list[Edit]:
    starts = {other.old_start for other in others}
    return [edit for edit in edits if edit.old_start not in starts]


def _outside(staged: list[Edit], decided: Decided) -> list[Edit]:
    """What is staged within a decided hunk gives way to the verdict. What cannot be told apart is refused."""
    kept = [edit for edit in staged if not any(_holds(hunk, edit) for hunk in decided.edits)]
    strays = [edit for edit in kept if not any(_holds(hunk, edit) for hunk in decided.patch.edits)]
    crosses = any(_crosses(hunk, edit) for edit in strays for hunk in decided.edits)
    # Among repeated lines, git may put the same change in another place.
    lines = _changed_lines(decided.edits)
    if crosses or any(_changed_lines([edit]) <= lines for edit in strays):
        raise SourceError(
            f"the staged version of {listed([decided.patch.path])} differs around a decided hunk; "
            "stage or unstage that file first"
        )
    return kept


def _start(edit: Edit) -> int:
    """How many old lines stand before it."""
    return edit.old_start - (edit.old_count > 0)


def _holds(hunk: Edit, edit: Edit) -> bool:
    start, stop = _start(hunk), _start(hunk) + hunk.old_count
    if edit.old_count:
        return start <= _start(edit) and _start(edit) + edit.old_count <= stop
    ends_file = not all(line.startswith(" ") for line in hunk.body.rsplit("\n", _CONTEXT)[1:])
    return start - (start == 0) < _start(edit) < stop + ends_file


def _crosses(hunk: Edit, edit: Edit) -> bool:
    return _start(edit) < _start(hunk) + hunk.old_count and _start(hunk) < _start(edit) + edit.old_count


def _changed_lines(edits: Iterable[Edit]) -> set[str]:
    return {line for edit in edits for line in edit.body.split("\n") if line.startswith(("+", "-"))}


def _patch(name: str, edits: list[Edit]) -> str:
    """Git starts to look at a hunk's new line number, so that has to count only the edits given."""
    lines, grown = [f"diff --git a/{name} b/{name}\n--- a/{name}\n+++ b/{name}"], 0
    for edit in sorted(edits, key=lambda edit: (_start(edit), edit.old_count)):
        old, new = f"{edit.old_start},{edit.old_count}", f"{_start(edit) + grown + 1},{edit.new_count}"
        lines.append(f"@@ -{old} +{new} @@{edit.body}")
        grown += edit.added - edit.removed
    return "\n".join(lines) + "\n"
