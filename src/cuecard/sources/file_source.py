"""`read` and `picture`: a file from disk or its snapshot, whole or past the size limit, maybe followed."""

from __future__ import annotations

import json
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from cuecard.lines import Lines
from cuecard.sources.errors import LIMIT, Missing, SourceError, TooLarge
from cuecard.sources.fingerprints import differing, fingerprint, status_of
from cuecard.sources.formats import format_of, parse, parse_start, picture_type
from cuecard.sources.growing import END_BYTES, Growing, Tail, end_of
from cuecard.sources.jobs import Job
from cuecard.sources.paths import PathRule, read_bytes
from cuecard.sources.reading import EDITION, Database, Loaded, Reading
from cuecard.sources.shapes import Shape, part_shape, shape_of
from cuecard.sources.source import Args, Entry, Outcome, Recall, Source
from cuecard.sources.text import refuse_binary

# This much is read within a frame or two, so the host's own thread does it.
_QUICK_BYTES = 1 << 18
_FIRST_SCREEN_BYTES = 1 << 14

# So the versions of a card, and cards on the same file, hold one parsed copy between them.
_parsed: WeakValueDictionary[tuple[str, ...], Loaded] = WeakValueDictionary()


class FileSource(Source):
    """A file. `room` is how large it may be to be read whole."""

    def __init__(
        self,
        function: str,
        args: Args,
        entry: Entry | None,
        rule: Callable[[], PathRule],
        room: int,
        recall: Recall,
        turn: AbstractContextManager[object],
    ) -> None:
        super().__init__(args, entry)
        edition = entry.get("edition", int("judged" in entry)) if entry else EDITION
        file = self._file = _File(function == "picture", args, rule, room, edition)
        self.failing, self.doing = f"read {file.path[:200]}", f"Reading {Path(file.path).name}"
        self.folder = rule().folder
        with suppress(SourceError):
            if file.format in ("parquet", "xlsx"):
                self.turn = turn
        self._seen = entry or Entry()
        size = file.size()
        self.expected = size if size <= room else 0
        self._from_disk = True
        if entry is None or (file.followed and file.goes_on_from_disk(entry)):
            self.start(file.fetch)
        elif entry.get("large"):
            self._file = file = file._replace(room=0)
            self.start(lambda job, fresh: file.fetch_again(job, fresh, entry))
        else:
            size, self._from_disk = entry.get("size", 0), False
            self.start(lambda job, _: file.recall(job, recall(), entry["snapshot"]))
        # Ticks of an earlier edition are by position, and must meet their rows before anything else happens.
        self.is_quick = file.is_quick(size) or edition < EDITION

    def show_first(self) -> None:
        """What goes wrong here, the job will report."""
        if self._from_disk and self.job and self.loaded.shown is None:
            with suppress(SourceError):
                self.loaded = self.loaded.replace(shown=self._file.first_screen())
        super().show_first()

    def take(self, outcome: Outcome) -> None:
        super().take(outcome)
        if outcome.entry["files"] or (outcome.loaded.error and self._from_disk):
            self._seen = outcome.entry
        # Ticks are saved with the records that they were on. A text keeps its first snapshot.
        is_reread = self._file.followed and "edition" in outcome.entry and not outcome.loaded.error
        if is_reread and (self._file.format != "text" or "size" not in (self.entry or {})):
            self.entry, self.unsaved = outcome.entry, outcome.data

    def follow(self) -> None:
        file, self._from_disk = self._file, True
        try:
            target = file.rule().resolve(file.path) if self.kept else None
        except SourceError:
            self.kept, self.is_quick = None, True
            self.start(file.fetch)
            return
        if target and self.kept:
            tail, _ = kept = self.kept
            if tail.is_current(target) or not target.exists():
                return
            before = self.loaded
            size = file.size()
            self.is_quick = (size - tail.offset if tail.has_only_grown(target) else size) < _QUICK_BYTES
            self.start(lambda job, entry: file.catch_up(job, entry, target, kept, before))
        elif self.changed() or (not self._seen.get("files") and file.size()):
            size = file.size()
            # A file that is being replaced is gone or empty for a moment, and what it held stays in view.
            if size or not self.loaded.size:
                self.is_quick = file.is_quick(size)
                self.start(file.fetch)

    def changed(self) -> list[str]:
        return differing(self._file.rule().folder, self._seen.get("files", {}))


class _File(NamedTuple):
    """The work on one file. It keeps no state, so any thread may do it."""

    is_picture: bool
    args: Args
    rule: Callable[[], PathRule]
    room: int
    edition: int

    @property
    def path(self) -> str:
        return str(self.args.get("path") or "")

    @property
    def followed(self) -> bool:
        return bool(self.args.get("watch"))

    @property
    def format(self) -> str:
        format = format_of(self.path, self.args.get("as"))
        was_text = self.edition < EDITION and format in ("yaml", "toml")
        return "text" if was_text else format

    def size(self) -> int:
        try:
            return self.rule().resolve(self.path).stat().st_size
        except (SourceError, OSError):
            return 0

    def goes_on_from_disk(self, entry: Entry) -> bool:
        """Whether a followed file is better read afresh: its snapshot lacks what was appended."""
        if "snapshot" not in entry:
            return True
        if self.edition < EDITION or self.format not in ("text", "jsonl") or not self.size():
            return False
        inode = status_of(self.rule().resolve(self.path))[0].split()[-1]
        return self.format == "text" or inode == entry["files"][self.path]["status"].split()[-1]

    def is_quick(self, size: int) -> bool:
        with suppress(SourceError):
            slowness = {"yaml": 16, "toml": 16, "parquet": _QUICK_BYTES, "xlsx": _QUICK_BYTES}
            return size * slowness.get(self.format, 1) < _QUICK_BYTES
        return True

    def first_screen(self) -> Any:
        target = self.rule().resolve(self.path)
        start = read_bytes(target, _FIRST_SCREEN_BYTES, start_only=True)
        if self.format == "text":
            refuse_binary(start)
            return parse(end_of(target, _FIRST_SCREEN_BYTES)[0], "text", Reading())
        if self.format in ("csv", "tsv", "jsonl"):
            return parse_start(start, self.format, Reading(self.args, self.edition)) or None
        return None

    def fetch(self, job: Job[Outcome], entry: Entry) -> Outcome:
        if not self.path:
            raise SourceError("no path was given")
        target = self.rule().resolve(self.path)
        status = status_of(target)
        # Set first, so that a followed file which is missing is picked up when it appears.
        known = fingerprint(status, None)
        entry.update({"files": {self.path: known}, "edition": self.edition})
        try:
            data = read_bytes(target, self.room)
            known = fingerprint(status, data)
            digest = known["digest"]
            if self.followed and self.format in ("text", "jsonl"):
                outcome = self._begin_growing(job, status, data, len(data), whole=True)
            else:
                if not self.is_picture and self.format == "sqlite":
                    from cuecard.sources.databases import with_recent_changes

                    data = with_recent_changes(target, data, self.room)
                    digest = fingerprint(status, data)["digest"]
                    entry["files"][f"{self.path}-wal"] = fingerprint(status_of(Path(f"{target}-wal")), None)
                outcome = Outcome(self._parse(job, data, digest))
        except TooLarge:
            if self.is_picture:
                raise
            outcome = self._part(job, target, status)
            entry["large"] = True
            return outcome
        except Missing:
            if not self.followed:
                raise
            nothing: Any = {"text": Lines([]), "json": None, "yaml": None, "toml": None}.get(self.format, [])
            waiting = [f"Waiting for {self.path} to be made."]
            return Outcome(
                Loaded(nothing, remarks=waiting, describe=lambda: Shape("not there yet, and awaited"))
            )
        except SourceError:
            # So that a followed file is read again only once it has changed, however soon.
            entry["files"][self.path] = known
            raise
        entry["files"][self.path], entry["size"] = known, len(data)
        return outcome._replace(data=data)

    def fetch_again(self, job: Job[Outcome], fresh: Entry, earlier: Entry) -> Outcome:
        """Of a file past the limit, which has no snapshot."""
        outcome = self.fetch(job, fresh)
        if fresh["files"][self.path]["status"] != earlier["files"][self.path]["status"]:
            outcome.loaded.remarks.insert(0, f"{self.path} has changed since this card was made.")
        fresh["files"] = earlier["files"]
        return outcome

    def recall(self, job: Job[Outcome], data: bytes, digest: str) -> Outcome:
        loaded = self._parse(job, data, digest)
        if self.followed and not self.size():
            gone = f"{self.path} is gone or empty. This is an earlier state of it."
            loaded = loaded.replace(remarks=[gone, *loaded.remarks])
        return Outcome(loaded)

    def catch_up(
        self, job: Job[Outcome], entry: Entry, target: Path, kept: tuple[Tail, Growing], before: Loaded
    ) -> Outcome:
        tail, growing = kept
        with suppress(TooLarge, Missing):
            if (data := tail.appended(target)) is not None:
                if not data:
                    return Outcome(before, kept=kept)
                growing.add(data, job.progress)
                loaded = self._grown(growing)
                return Outcome(
                    loaded.replace(describe=_constant(before.shape)) if before.shown else loaded, kept=kept
                )
        return self.fetch(job, entry)

    def _reading(self, job: Job[Outcome]) -> Reading:
        return Reading(self.args, self.edition, find=self.rule().find, progress=job.progress, offer=job.offer)

    def _parse(self, job: Job[Outcome], data: bytes, digest: str) -> Loaded:
        if self.is_picture:
            return Loaded(
                {"mime": picture_type(self.path), "data": data}, len(data), describe=lambda: "a picture"
            )
        same = (
            str(self.rule().folder),
            json.dumps([self.args, self.edition]),
            digest,
        )
        loaded = _parsed.get(same)
        if loaded is None:
            reading = self._reading(job)
            shown = parse(data, self.format, reading)
            loaded = _parsed[same] = self._loaded(
                shown, max(len(data), getattr(shown, "size", 0)), reading.remarks
            )
            if len(sheets := reading.layout.get("sheets", ())) > 1:
                loaded.describe = _constant(loaded.describe() + f" (sheets: {', '.join(sheets[:40])})")
        return loaded

    def _loaded(self, shown: Any, size: int, remarks: list[str], whole: bool = True) -> Loaded:
        format = "tables" if self.format == "sqlite" else self.format
        told = [f"{Path(self.path).name}: {text}." for text in remarks]
        shape = shape_of if whole else part_shape
        return Loaded(shown, size, remarks=told, whole=whole, describe=lambda: shape(shown, format))

    def _begin_growing(
        self, job: Job[Outcome], status: tuple[str, bool], data: bytes, offset: int, whole: bool
    ) -> Outcome:
        refuse_binary(data)
        growing = Growing(self.format, self.edition, whole)
        growing.add(data, job.progress, final=not self.followed)
        return Outcome(
            self._grown(growing), kept=(Tail(status, data, offset), growing) if self.followed else None
        )

    def _grown(self, growing: Growing) -> Loaded:
        shown, remarks = growing.now()
        cut = [] if growing.whole else [f"it is past the limit of {LIMIT >> 20} MB, so this is its end"]
        return self._loaded(shown, growing.size, cut + remarks, growing.whole)

    def _part(self, job: Job[Outcome], target: Path, status: tuple[str, bool]) -> Outcome:
        if self.format == "text":
            return self._begin_growing(job, status, *end_of(target, END_BYTES), whole=False)
        from cuecard.sources.large import first_rows

        reading = self._reading(job)
        shown = first_rows(target, self.format, reading)
        rows = (
            "the first rows of its larger tables"
            if isinstance(shown, Database)
            else f"its first {len(shown):,} rows"
        )
        cut = f"it is past the limit of {LIMIT >> 20} MB, so Data shows only {rows}; sql() sees all"
        return Outcome(self._loaded(shown, 1 << 20, [cut, *reading.remarks], whole=False))


def _constant(shape: str) -> Callable[[], str]:
    return lambda: shape
