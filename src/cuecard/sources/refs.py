"""Where a repository is, and which two of its states the `ref` of a `gitDiff` names."""

from __future__ import annotations

import os
from pathlib import Path
from typing import NamedTuple

from cuecard.sources.errors import SourceError
from cuecard.sources.git import Git

FOLDER, INDEX = "folder", "index"


class Repository(NamedTuple):
    """A repository as seen from a folder in it, whose path from the top is `prefix`."""

    git: Git
    top: Path
    git_folder: Path
    index_file: Path
    prefix: str
    head: str
    """The last commit, or nothing before the first."""
    branch: str

    def from_top(self) -> Git:
        git = Git(self.top)
        git.disable_filters()
        return git

    def copy_index(self, copy: Path) -> Path:
        import shutil

        if self.index_file.exists():
            # With its time, by which git knows which entries to doubt.
            shutil.copy2(self.index_file, copy)
        return copy


class Span(NamedTuple):
    """What is compared: the commit `old` with `new`, which is a commit, `FOLDER` or `INDEX`."""

    old: str
    new: str
    is_from_head: bool


def repository_at(folder: Path) -> Repository:
    if "\n" in str(folder):
        raise SourceError("the working folder's path has a line break in it")
    git = Git(folder)
    questions = ("--is-inside-work-tree", "--show-cdup", "--git-dir", "--git-path", "index", "--show-prefix")
    # Before the first commit, git passes over the last two.
    told = git.word("rev-parse", *questions, "--revs-only", "HEAD", "--symbolic-full-name", "HEAD")
    if told is None and any(os.path.lexists(up / ".git") for up in (folder, *folder.parents)):
        raise SourceError("git refuses this repository, as when another user owns it; git status says why")
    if told is None or not told.startswith("true\n"):
        raise SourceError("the working folder is not in a git repository")
    _, up, git_folder, index, prefix, head, branch = (*told.split("\n"), "", "")[:7]
    top = Path(os.path.normpath(folder / up))
    branch = branch.removeprefix("refs/heads/") or "HEAD"
    return Repository(git, top, folder / git_folder, folder / index, prefix, head, branch)


def span_of(repository: Repository, ref: str) -> Span:
    git = repository.git
    # Before the first commit, everything is new.
    head = repository.head or _nothing(git)
    if ref in ("HEAD", "--staged", "--cached"):
        return Span(head, FOLDER if ref == "HEAD" else INDEX, True)
    if ref.endswith("^!"):
        commit = _known(git, ref[:-2])
        return Span(_commit(git, f"{commit}^") or _nothing(git), commit, False)
    left, dots, right = ref.partition("..." if "..." in ref else "..")
    old = _known(git, left or "HEAD")
    new = _known(git, right) if right else FOLDER
    if dots != "..":
        # What an unfinished merge brings in is none of this branch's work.
        merging = [] if right or not (repository.git_folder / "MERGE_HEAD").exists() else ["MERGE_HEAD"]
        base = git.word("merge-base", old, new if right else head, *merging)
        if base is None:
            raise SourceError(
                'the two sides share no commit, as in a shallow clone; "A.." compares with the tip'
            )
        old = base
    return Span(old, new, old == head)


def _commit(git: Git, name: str) -> str | None:
    # `--end-of-options` would need git 2.30.
    found = (
        None if name.startswith("-") else git.word("rev-parse", "--verify", "--quiet", f"{name}^{{commit}}")
    )
    return found if found and found.isalnum() else None


def _known(git: Git, name: str) -> str:
    if commit := _commit(git, name):
        return commit
    raise SourceError(
        'git knows no such commit; give one such as "main", "HEAD~1", "A...B", "REV^!" or "--staged"'
    )


def _nothing(git: Git) -> str:
    return git.must("hash-object", "-t", "tree", "--stdin").decode().strip()
