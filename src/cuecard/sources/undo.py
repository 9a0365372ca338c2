"""What a `revert` takes out is saved first, and `cuecard undo` puts it back.

Each revert has a folder under `cuecard/reverts/` in git's own: `files/` holds the files whole, `staged/`
their versions in the index, and `journal.json`, written last, what each was and was to become. A file is
replaced in one step, so after a kill it is one or the other, and undoing is the same work as ever.
"""

from __future__ import annotations

import hashlib
import json
import os
import shutil
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from cuecard.diffs import listed
from cuecard.sources.errors import SourceError
from cuecard.sources.git import zero_ended
from cuecard.sources.refs import Repository, repository_at
from cuecard.sources.worktree import Content, Entry, Index, content_at, put, verify_room, write_durably

Contents = Mapping[str, Content | None]

_JOURNAL = "journal.json"
_KEPT_NANOSECONDS = 30 * 24 * 3600 * 10**9


def replace_saving(
    repository: Repository,
    index: Index,
    entries: Mapping[str, Entry | None],
    before: Contents,
    after: Contents,
) -> None:
    """Give the index these entries, and the files that are as `before` says their contents `after`."""
    verify_room(repository.top, after)
    folder = _save(repository, index, entries, before, after)
    try:
        index.change(entries)
    except SourceError:
        _discard(folder)
        raise
    done: list[str] = []
    try:
        _replace(repository, folder, before, after, done)
    except (OSError, SourceError):
        try:
            _replace(repository, folder, after, {path: before[path] for path in done}, [])
            _restore_index(Index(index.git), folder, _journal_in(folder))
        except (OSError, SourceError):
            raise Unfinished(
                f"it stopped half way; `cuecard undo` puts back what is saved in {folder}"
            ) from None
        _discard(folder)
        raise


class Unfinished(SourceError):
    """An action neither ended nor could be taken back."""


def undo(place: Path) -> list[str]:
    """Take back the last revert in this repository. Returns the paths of its files."""
    repository = repository_at(place)
    folder = next((one for one in reversed(_saved(repository)) if (one / _JOURNAL).exists()), None)
    if folder is None:
        raise SourceError("nothing was reverted here")
    journal, index = _journal_in(folder), Index(repository.from_top())
    files, top = journal["files"], repository.top
    now = {path: content_at(top, path) for path in files}
    changed = {path for path, (was, became) in files.items() if _digest(now[path]) not in (was, became)}
    changed |= {
        path for path, known in journal["index"].items() if list(index.entries.get(path) or ()) not in known
    }
    if changed:
        raise SourceError(
            f"{', '.join(sorted(changed))} changed since the revert. "
            f"The files as they were before it are in {folder / 'files'}"
        )
    before = {
        path: Content((folder / "files" / path).read_bytes(), was[1]) if was else None
        for path, (was, _) in files.items()
    }
    verify_room(top, before)
    _restore_index(index, folder, journal, intend=False)
    _replace(repository, folder, now, before, [])
    _intend(index, journal)
    _discard(folder)
    return sorted(files)


def _replace(repository: Repository, folder: Path, old: Contents, new: Contents, done: list[str]) -> None:
    """Removals come first, as a file may take the place of a folder."""
    for path in sorted(new, key=lambda path: (new[path] is not None, path)):
        if old[path] != new[path]:
            if content_at(repository.top, path) != old[path]:
                raise SourceError(f"{listed([path])} changed just now")
            put(repository.top, path, new[path], folder / "spare", [repository.git.folder])
            done.append(path)


def _restore_index(index: Index, folder: Path, journal: dict[str, Any], intend: bool = True) -> None:
    # Git forgets a blob that nothing has named for two weeks.
    if copies := sorted((folder / "staged").iterdir()):
        names = os.fsencode("".join(f"{copy}\n" for copy in copies))
        index.git.must("hash-object", "-w", "--no-filters", "--stdin-paths", input=names)
    index.change({path: Entry(*was) if was else None for path, (was, _) in journal["index"].items()})
    if intend:
        _intend(index, journal)


def _intend(index: Index, journal: dict[str, Any]) -> None:
    if journal["intended"]:
        options = ("--intent-to-add", "--force", "--pathspec-from-file=-", "--pathspec-file-nul")
        index.git.run("--literal-pathspecs", "add", *options, input=zero_ended(journal["intended"]))


def _save(
    repository: Repository,
    index: Index,
    entries: Mapping[str, Entry | None],
    before: Contents,
    after: Contents,
) -> Path:
    now = time.time_ns()
    earlier = _saved(repository)
    for old in earlier:
        if int(old.name) < now - _KEPT_NANOSECONDS:
            _discard(old)
    # A clock that was set back must not change which revert is the last.
    folder = _home(repository) / f"{max([now, *(int(old.name) + 1 for old in earlier)]):020}"
    folder.mkdir(mode=0o700, parents=True)
    (folder / "staged").mkdir()
    for path, content in before.items():
        if content:
            (folder / "files" / path).parent.mkdir(parents=True, exist_ok=True)
            write_durably(folder / "files" / path, content.data)
    staged = {path: index.entries.get(path) for path in entries}
    for blob in {entry.blob for path, entry in staged.items() if entry and entry != entries[path]}:
        write_durably(folder / "staged" / blob, index.git.must("cat-file", "blob", blob))
    journal = {
        "files": {path: [_digest(before[path]), _digest(after[path])] for path in after},
        "index": {path: [staged[path] or [], entries[path] or []] for path in entries},
        "intended": sorted(index.intended.intersection(entries)),
    }
    write_durably(folder / "spare", json.dumps(journal).encode())
    os.replace(folder / "spare", folder / _JOURNAL)
    return folder


def _journal_in(folder: Path) -> dict[str, Any]:
    journal: dict[str, Any] = json.loads((folder / _JOURNAL).read_bytes())
    return journal


def _digest(content: Content | None) -> list[Any]:
    return [hashlib.sha256(content.data).hexdigest(), content.mode] if content else []


def _home(repository: Repository) -> Path:
    return repository.git_folder / "cuecard" / "reverts"


def _saved(repository: Repository) -> list[Path]:
    return sorted(_home(repository).glob("[0-9]" * 20))


def _discard(folder: Path) -> None:
    with suppress(OSError):
        (folder / _JOURNAL).unlink(missing_ok=True)
        shutil.rmtree(folder)
