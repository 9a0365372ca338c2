"""One source of a card, from being asked for to being read, and on while it is followed.

Reading is a `Job`, whose work touches nothing of its source and ends in an `Outcome`. Only the host's thread
takes that over. Until then the source is `pending`, and shows its first rows and how far it has come.
"""

from __future__ import annotations

import re
import time
import weakref
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict

from cuecard.contained import contained
from cuecard.sources.errors import PrivateError, Refused, SourceError
from cuecard.sources.fingerprints import Fingerprint, differing
from cuecard.sources.jobs import Job
from cuecard.sources.paths import misplacement
from cuecard.sources.reading import Loaded
from cuecard.sources.shapes import shape_of

if TYPE_CHECKING:
    from pathlib import Path

    from cuecard.sources.changes import Comparison, Watch
    from cuecard.sources.queries import Input

Args = Mapping[str, Any]
Recall = Callable[[], bytes]

# A line that came and went with each move of a slider would make the card jump.
_QUIET_SECONDS = 0.5


class Entry(TypedDict, total=False):
    """What the manifest says of one source: an `error`, or the hash of its `snapshot` once that is kept."""

    files: dict[str, Fingerprint]
    size: int
    snapshot: str
    error: str
    large: bool
    """The file is past the size limit, so it has no snapshot."""
    edition: int
    judged: bool
    """Stands for edition 1."""


class Outcome(NamedTuple):
    """What one reading of a source gave.

    `data` is for the snapshot, or makes it when it is stored. `kept` is whatever else the source needs.
    """

    loaded: Loaded
    entry: Entry = Entry()
    data: bytes | Recall | None = None
    kept: Any = None


Work = Callable[[Job[Outcome], Entry], Outcome]


class Source:
    """What all kinds share. `entry` is what an earlier reader kept of it, until it is read."""

    failing = "read it"
    doing = "Reading"
    patience = 0.0
    """How long the host's thread waits for a job that is nearly always done by then."""
    folder: Path | None = None
    turn: AbstractContextManager[object] = nullcontext()
    """Held while the job runs. A card's work takes turns in one engine, which has each table once."""

    def __init__(self, args: Args, entry: Entry | None = None) -> None:
        self.args = args
        self.entry = entry
        self.unsaved: bytes | Recall | None = None
        self.loaded = Loaded(whole=False, pending=True)
        self.kept: Any = None
        self.expected = 0
        """The room that it is about to take."""
        self.job: Job[Outcome] | None = None
        self.is_quick = False
        """Whether the job is too small to be worth a thread."""
        self.for_formulas = False
        """Whether its plain value is wanted, which the job then makes too."""
        self._quiet_until = 0.0
        self._cancel: Callable[[], object] | None = None

    def start(self, work: Work, quiet: bool = False) -> None:
        """`work` fills in the entry that it is handed as it goes, since that is kept also if it fails."""
        failing, folder, turn, source = self.failing, self.folder, self.turn, weakref.ref(self)

        def run(job: Job[Outcome]) -> Outcome:
            entry = Entry(files={})
            try:
                with turn:
                    job.progress(0)
                    outcome = work(job, entry)
                if getattr(source(), "for_formulas", False) and outcome.loaded.whole:
                    _ = outcome.loaded.value
                _ = outcome.loaded.shape
                return outcome._replace(entry=entry)
            except Exception as error:
                entry["error"] = _cause(error, folder)
                message = f"Cannot {failing}: {entry['error']}."
                return Outcome(Loaded(error=message, private=isinstance(error, PrivateError)), entry)

        if self._cancel:
            self._cancel()
        self.job = Job(run)
        self._cancel = weakref.finalize(self, self.job.cancel)
        self._quiet_until = time.monotonic() + _QUIET_SECONDS * quiet

    def advance(self, block: bool) -> None:
        """Take over what the job has done, or how far it is."""
        while self.job and (block or self.is_quick or self.job.done()):
            job, self.job = self.job, None
            if self._cancel:
                self._cancel.detach()  # type: ignore[attr-defined]
            self.take(job.result())
        if self.job and self.loaded.pending:
            self.show_progress(self.job)

    def show_progress(self, job: Job[Outcome]) -> None:
        share = f" {min(job.share, 0.99):.0%}" if 0 < job.share < 1 else ""
        progress = None if time.monotonic() < self._quiet_until else f"{self.doing}…{share}"
        shown = self.loaded.shown if job.early is None else job.early
        if progress != self.loaded.progress or shown is not self.loaded.shown:
            self.loaded = self.loaded.replace(shown=shown, progress=progress)

    def take(self, outcome: Outcome) -> None:
        self.loaded, self.kept = outcome.loaded, outcome.kept
        if self.entry is None:
            self.entry, self.unsaved = outcome.entry, outcome.data

    def show_first(self) -> None:
        """Have something to look at until the job is done."""
        if self.job and self.loaded.pending:
            self.show_progress(self.job)

    def follow(self) -> None:
        """Start to read it again, if it has changed."""

    def changed(self) -> list[str]:
        """The files that differ from what was read."""
        return []


def _cause(error: Exception, folder: Path | None) -> str:
    if (
        folder
        and re.search(r"working folder(?: is not in a git repository)?$", str(error))
        and misplacement(folder)
    ):
        return f"{error}{misplacement(folder)}"
    if isinstance(error, SourceError):
        return f"{error}{'; the user can open it with `cuecard show PATH`' * isinstance(error, Refused)}"
    return f"Cuecard failed ({contained(error, 'reading a source')})"


class GitSource(Source):
    """A `gitDiff`."""

    failing, doing = "compare with git", "Comparing with git"
    patience = 0.2

    def __init__(self, args: Args, entry: Entry | None, folder: Path, room: int, recall: Recall) -> None:
        from cuecard.sources.changes import Comparison

        super().__init__(args, entry)
        self.folder = folder
        self._folder, self._room = folder, max(room, 0)
        self._watch: Watch | None = None
        if entry is None:
            self._compare()
        else:
            self.is_quick = entry.get("size", 0) < 1 << 20
            self.start(lambda job, _: _compared(Comparison.load(folder, args, recall())))

    @property
    def comparison(self) -> Comparison | None:
        return self.kept  # type: ignore[no-any-return]

    def _compare(self) -> None:
        from cuecard.sources.changes import Comparison

        folder, args, room = self._folder, self.args, self._room

        def work(job: Job[Outcome], entry: Entry) -> Outcome:
            comparison = Comparison.read(folder, args, room)
            entry["size"] = comparison.size
            return _compared(comparison)

        self.is_quick = False
        self.start(work, quiet=True)

    def follow(self) -> None:
        from cuecard.sources.changes import Watch

        self._watch = self._watch or Watch(self._folder, self.args)
        if self._watch.differs_from(self.loaded.shown):
            self._compare()

    def take(self, outcome: Outcome) -> None:
        super().take(outcome)
        # Verdicts are saved with the hunks that they were given on.
        if "size" in outcome.entry:
            self.entry, self.unsaved = outcome.entry, outcome.data

    def changed(self) -> list[str]:
        if self.comparison and self.comparison.files:
            return self.comparison.changed()
        return differing(self._folder, (self.entry or {}).get("files", {}))


def _compared(found: Comparison) -> Outcome:
    remarks = [f"{text}." for text in found.remarks]
    loaded = Loaded(found.hunks, found.size, remarks=remarks, describe=lambda: found.shape)
    return Outcome(loaded, data=found.dump, kept=found)


class QuerySource(Source):
    """An `sql`. It has no snapshot, since it is run again on its tables'.

    One query runs at a time, and of those asked for meanwhile only the last. The rows before stay in view.
    """

    failing, doing = "run the query", "Running the query"

    def __init__(self, args: Args, turn: AbstractContextManager[object]) -> None:
        super().__init__(args)
        self.turn = turn
        self._next: Work | None = None

    def ask(self, tables: Mapping[tuple[str, ...], Input], values: Mapping[str, Any]) -> None:
        from cuecard.sources.queries import run

        query, self.kept = str(self.args.get("query") or ""), tables

        def work(job: Job[Outcome], entry: Entry) -> Outcome:
            rows, remarks = run(query, tables, values, job.progress)
            told = [f"{text}." for text in remarks]
            return Outcome(Loaded(rows, rows.size, remarks=told, describe=lambda: shape_of(rows, "query")))

        if not self.loaded.pending:
            self.loaded = self.loaded.replace(pending=True)
        if self.job:
            self._next = work
        else:
            self.start(work, quiet=True)

    def take(self, outcome: Outcome) -> None:
        work, self._next = self._next, None
        self.loaded = outcome.loaded.replace(pending=True) if work else outcome.loaded
        if work:
            self.start(work, quiet=True)
