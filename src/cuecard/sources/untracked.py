"""The files that git does not track yet: which are drawn, and which only named or counted."""

from __future__ import annotations

import posixpath
import stat
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cuecard.diffs import Hunk, printable, whole_file
from cuecard.sources.git import zero_ended
from cuecard.sources.paths import is_secret
from cuecard.sources.refs import Repository

LARGEST_FILE = 8 * 1024 * 1024
TOO_LARGE = f"over {LARGEST_FILE >> 20} MB, too large to show"
SECRET = "Withheld: its name says that it holds secrets"

_MOST_FILES = 300
_MOST_BYTES = 16 * 1024 * 1024


def untracked(repository: Repository, paths: list[str]) -> tuple[list[str], dict[str, Hunk]]:
    """The files to draw, and by path a record for each other file, and for each crowded folder."""
    git = repository.git
    listed = git.names("ls-files", "-z", "--others", "--exclude-standard", "--", *paths)
    named = [posixpath.normpath(path) + "/" for path in paths]
    names, crowded = _folded(
        dict.fromkeys((n for n in listed if not n.startswith("../")), 1), _MOST_FILES, named
    )
    sizes, others = {}, {}
    for name in names:
        if name.endswith("/"):
            others[name] = "New folder that is a repository of its own"
        elif is_secret(name):
            others[name] = f"{SECRET}\nNew file"
        elif (size := _size(git.folder / name)) > LARGEST_FILE:
            others[name] = f"New file of {TOO_LARGE}"
        else:
            sizes[name] = size
    drawn, heavy = _folded(sizes, _MOST_BYTES, named)
    records = {name: whole_file(printable(name), text) for name, text in others.items()}
    for folder in crowded + heavy:
        count = sum(name.startswith(folder) for name in listed) - sum(n.startswith(folder) for n in others)
        shown = printable(folder or "./")
        text = f"{count:,} new files, not shown. Ignore them in git, or review {shown} by itself"
        records[folder or "./"] = whole_file(shown, text) | {"fold": "untracked folder"}
    return drawn, records


def _folded(weights: dict[str, int], most: int, named: list[str]) -> tuple[list[str], list[str]]:
    """The names that are left, and the folders that take the others' place.

    From the deepest up, a folder folds if what it still holds weighs too much. So `web/node_modules/` folds,
    and the few files beside it stay. One that was asked for by name stays open, as do those above it.
    """
    if sum(weights.values()) <= most:
        return list(weights), []
    members: defaultdict[str, list[str]] = defaultdict(list)
    for name in weights:
        members[name[: name.rfind("/", 0, -1) + 1]].append(name)
    levels: defaultdict[int, set[str]] = defaultdict(set)
    for folder in members:
        levels[folder.count("/")].add(folder)
    folded: list[str] = []
    loose = set(members[""])
    for depth in range(max(levels), 0, -1):
        for folder in levels[depth]:
            inside = members.pop(folder)
            if sum(map(weights.__getitem__, inside)) > most and not any(n.startswith(folder) for n in named):
                folded = [other for other in folded if not other.startswith(folder)] + [folder]
            else:
                parent = folder[: folder.rfind("/", 0, -1) + 1]
                members[parent] += inside
                levels[depth - 1].add(parent)
    if sum(map(weights.__getitem__, loose)) > most and not named:
        return [], [""]
    return members[""], sorted(folded)


def _size(target: Path) -> int:
    try:
        found = target.lstat()
    except OSError:
        return 0
    return found.st_size if stat.S_ISREG(found.st_mode) else 0


@contextmanager
def index_with(repository: Repository, names: list[str]) -> Iterator[Path | None]:
    """A copy of the index that knows these files, so that git compares them, and sees what was moved."""
    if not names:
        yield None
        return
    import tempfile

    git = repository.git
    # An entry without a file's status never matches, so git reads the file. No object is written.
    empty = git.word("hash-object", "--stdin")
    with tempfile.TemporaryDirectory(prefix="cuecard-") as scratch:
        index = repository.copy_index(Path(scratch, "index"))
        entries = zero_ended(f"100644 {empty}\t{repository.prefix}{name}" for name in names)
        git.must("update-index", "-z", "--index-info", input=entries, index=index)
        yield index
