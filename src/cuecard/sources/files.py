"""One card's reader. It reads each source once, and keeps the bytes that it read as the card's snapshot."""

from __future__ import annotations

import copy
import json
import os
import re
import threading
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol
from weakref import WeakValueDictionary

from cuecard.sources.errors import LIMIT, SourceError
from cuecard.sources.paths import PathRule

if TYPE_CHECKING:
    from cuecard.diffs import Hunk
    from cuecard.sources.changes import Comparison, Sides
    from cuecard.sources.queries import Input
    from cuecard.sources.reading import Loaded
    from cuecard.sources.source import Args, Entry, Source

# By the identity of their values, so that the engine is handed each table once.
_inputs: WeakValueDictionary[int, Input] = WeakValueDictionary()


class Snapshots(Protocol):
    """Whatever keeps bytes by their hash."""

    def put(self, data: bytes) -> str: ...

    def get(self, digest: str) -> bytes | None:
        """`None` once they are gone."""


class Files:
    """A card's way to files, git and queries.

    `manifest` is that of an earlier reader, whose sources then come from `snapshots` and not from disk. The
    files in `allow` pass the path rule wherever they lie, as the user has named them, and so does what is in
    the scratch folder of a `conversation`. In the `background`, what takes long is read on a thread.
    """

    def __init__(
        self,
        folder: str | os.PathLike[str],
        snapshots: Snapshots | None = None,
        *,
        manifest: Mapping[str, Any] | None = None,
        allow: Iterable[str | os.PathLike[str]] = (),
        conversation: str | None = None,
        background: bool = False,
    ) -> None:
        self.folder = Path(os.path.realpath(folder))
        self.background = background
        self._snapshots = snapshots
        self._allowed = {Path(os.path.realpath(self.folder / path)) for path in allow}
        self._conversation = conversation
        self._rule = partial(PathRule, self.folder, self._allowed, conversation)
        self._recalled: dict[str, Entry] = copy.deepcopy(dict(manifest or {}))
        self._sources: dict[str, Source] = {}
        self._given: dict[str, Loaded] = {}
        self._turn = threading.Lock()

    def successor(self, manifest: Mapping[str, Any] | None = None) -> Files:
        """A reader for the card's next version, which shares what this one has read of the same snapshots."""
        later = Files(
            self.folder,
            self._snapshots,
            manifest=self.manifest() if manifest is None else manifest,
            allow=self._allowed,
            conversation=self._conversation,
            background=self.background,
        )
        for key, source in self._sources.items():
            if source.entry is not None and source.entry == later._recalled.get(key):
                later._sources[key] = source
        return later

    def load(self, function: str, args: Args) -> Loaded:
        return self._advance(_key(function, args), self._source(function, args), block=True)

    def begin(self, function: str, args: Args, for_formulas: bool) -> Loaded:
        source = self._source(function, args)
        source.for_formulas |= for_formulas
        if (
            not self.background
            or source.is_quick
            or (source.patience and source.job and source.job.done(source.patience))
        ):
            return self.load(function, args)
        source.show_first()
        self._given[_key(function, args)] = source.loaded
        return source.loaded

    def query(
        self,
        args: Args,
        tables: Mapping[tuple[str, ...], list[Any]],
        values: Mapping[str, Any],
        for_formulas: bool,
    ) -> Loaded:
        from cuecard.sources.queries import Input
        from cuecard.sources.source import QuerySource

        key = _key("sql", args)
        source = self._sources.setdefault(key, QuerySource(args, self._turn))
        assert isinstance(source, QuerySource)
        source.for_formulas |= for_formulas
        inputs = {name: _inputs.setdefault(id(rows), Input(rows)) for name, rows in tables.items()}
        source.ask(inputs, values)
        return self._advance(key, source, block=not self.background)

    def poll(self, function: str, args: Args, known: object = None) -> Loaded | None:
        key = _key(function, args)
        source, before = self._sources.get(key), known or self._given.get(key)
        if source is None:
            return None
        if args.get("watch") and source.job is None:
            source.follow()
        loaded = self._advance(key, source, block=not self.background)
        return None if loaded is before else loaded

    def wait(self, seconds: float) -> None:
        jobs = [job for source in list(self._sources.values()) if (job := source.job)]
        if jobs and not any([job.done() for job in jobs]):  # noqa: C419 (asking starts each of them)
            jobs[0].done(seconds)

    def changed(self, function: str, args: Args) -> list[str]:
        # What is followed is never out of date for long, and is expected to change.
        source = self._sources.get(_key(function, args))
        return source.changed() if source and not args.get("watch") else []

    def locate(self, place: str) -> str | None:
        parts = re.fullmatch(r"(.+?)(?::(\d{1,9})(?:[-:]\d+)?)?", place)
        path = self._rule().find(parts[1]) if parts else None
        if not parts or path is None:
            return None
        # An editor would take these for options.
        path = "./" + path if path.startswith(("-", "+")) else path
        return f"{path}:{parts[2]}" if parts[2] else path

    def sides(self, hunk: Hunk) -> Sides | None:
        """The old and the new lines of a hunk's whole file, if they can be known."""
        from cuecard.sources.changes import sides_on_disk

        if comparison := self.comparison_of([hunk]):
            return comparison.sides(hunk["file"])
        patches = (one.shown for one in self._given.values() if type(one.shown) is list)
        return sides_on_disk(self._rule(), hunk, patches)

    def comparison_of(self, hunks: list[Hunk]) -> Comparison | None:
        """The `gitDiff` that gave these hunks."""
        comparisons = (getattr(source, "comparison", None) for source in self._sources.values())
        return next((one for one in comparisons if one and one.holds(hunks)), None)

    def origin(self, value: object) -> str | None:
        """The path of the source whose value this very object is."""
        keys = (key for key, loaded in self._given.items() if loaded.has(value))
        return next((str(json.loads(key)[1].get("path") or "") for key in keys), None)

    def forget(self, function: str | None = None, args: Args | None = None) -> None:
        """Have one source, or all, read afresh when next loaded."""
        for key in [*self._recalled, *self._sources] if function is None else [_key(function, args or {})]:
            for known in (self._recalled, self._sources, self._given):
                known.pop(key, None)

    def manifest(self) -> dict[str, Any]:
        """Plain data from which a later reader gives the same sources. Stores the snapshots that are new."""
        for source in self._sources.values():
            if self._snapshots is not None and source.entry is not None and source.unsaved is not None:
                data = source.unsaved() if callable(source.unsaved) else source.unsaved
                source.entry["snapshot"], source.unsaved = self._snapshots.put(data), None
        return dict(self._entries())

    def digests(self) -> set[str]:
        """The snapshots that the manifest names."""
        return {entry["snapshot"] for entry in self._entries().values() if "snapshot" in entry}

    def _entries(self) -> dict[str, Entry]:
        return self._recalled | {
            key: one.entry for key, one in self._sources.items() if one.entry is not None
        }

    def _advance(self, key: str, source: Source, block: bool) -> Loaded:
        source.advance(block)
        if self._snapshots is None:
            source.unsaved = None
        self._given[key] = source.loaded
        return source.loaded

    def _source(self, function: str, args: Args) -> Source:
        key = _key(function, args)
        if key not in self._sources:
            entry, entries = self._recalled.get(key), self._entries()
            room = LIMIT - sum(one.get("size", 0) for other, one in entries.items() if other != key)
            room -= sum(one.expected for other, one in self._sources.items() if other not in entries)
            recall = partial(_recall, self._snapshots, entry or {})
            if function == "gitDiff":
                from cuecard.sources.source import GitSource

                self._sources[key] = GitSource(args, entry, self.folder, room, recall)
            else:
                from cuecard.sources.file_source import FileSource

                self._sources[key] = FileSource(function, args, entry, self._rule, room, recall, self._turn)
        return self._sources[key]


def _recall(snapshots: Snapshots | None, entry: Entry) -> bytes:
    if "error" in entry:
        raise SourceError(entry["error"])
    data = snapshots.get(entry["snapshot"]) if snapshots and "snapshot" in entry else None
    if data is None:
        raise SourceError("the copy that this card showed is no longer kept; ask for a new card")
    return data


def _key(function: str, args: Args) -> str:
    given = {name: value for name, value in args.items() if value or (name, value) == ("header", False)}
    return json.dumps([function, given], sort_keys=True)
