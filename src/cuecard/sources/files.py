"""One card's reader. It reads each source once, and keeps the bytes that it read as the card's snapshot."""

from __future__ import annotations

import codecs
import copy
import json
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypedDict

from cuecard.sources.errors import LIMIT, Refused, SourceError
from cuecard.sources.fingerprints import Fingerprint, differs, fingerprint, status_of
from cuecard.sources.formats import format_of, parse, picture_type
from cuecard.sources.paths import PathRule, read_bytes
from cuecard.sources.shapes import shape_of

if TYPE_CHECKING:
    from cuecard.diffs import Hunk
    from cuecard.sources.changes import Comparison, Sides, Watch

Args = Mapping[str, Any]


class Snapshots(Protocol):
    """Keeps bytes by their hash."""

    def put(self, data: bytes) -> str: ...

    def get(self, digest: str) -> bytes | None:
        """`None` once they are gone."""


class Loaded(NamedTuple):
    value: Any
    size: int
    shape: str
    error: str | None
    warnings: list[str]


class Entry(TypedDict, total=False):
    """What the manifest says of one source: an `error`, or the hash of its `snapshot` once that is kept."""

    files: dict[str, Fingerprint]
    size: int
    snapshot: str
    error: str
    judged: bool
    """Without it, a table's first row is a header unless all numbers. Saved ticks rely on positions."""


class Files:
    """`manifest` is that of an earlier reader, whose sources then come from `snapshots` and not from disk.

    The files in `allow` pass the path rule wherever they lie, as the user has named them.
    """

    def __init__(
        self,
        folder: str | os.PathLike[str],
        snapshots: Snapshots | None = None,
        *,
        manifest: Mapping[str, Any] | None = None,
        allow: Iterable[str | os.PathLike[str]] = (),
    ) -> None:
        self.folder = Path(os.path.realpath(folder))
        self._snapshots = snapshots
        self._allowed = {Path(os.path.realpath(self.folder / path)) for path in allow}
        self._entries: dict[str, Entry] = copy.deepcopy(dict(manifest or {}))
        self._loaded: dict[str, Loaded] = {}
        self._unsaved: dict[str, bytes] = {}
        self._comparisons: dict[str, Comparison] = {}
        self._watches: dict[str, Watch] = {}

    def successor(self, manifest: Mapping[str, Any]) -> Files:
        """A reader with that manifest, which shares what this one has parsed of the same snapshots."""
        later = Files(self.folder, self._snapshots, manifest=manifest, allow=self._allowed)
        later._loaded = {
            key: self._loaded[key] for key in self._loaded if self._entries[key] == manifest.get(key)
        }
        return later

    def load(self, function: str, args: Args) -> Loaded:
        key = _key(function, args)
        if key not in self._loaded:
            try:
                data = self._recall(key) if key in self._entries else self._fetch(key, function, args)
                self._loaded[key] = self._parse(data, function, args, "judged" in self._entries[key])
            except SourceError as error:
                what = "compare with git" if function == "gitDiff" else f"read {_path_of(args)[:200]}"
                self._loaded[key] = Loaded(None, 0, "not read", f"Cannot {what}: {error}.", [])
        return self._loaded[key]

    def poll(self, function: str, args: Args) -> Loaded | None:
        if not (self._has_moved_on(args) if function == "gitDiff" else self._differing(function, args)):
            return None
        self.forget(function, args)
        return self.load(function, args)

    def changed(self, function: str, args: Args) -> list[str]:
        # What is followed is never out of date for long, and is expected to change.
        return [] if args.get("watch") else self._differing(function, args)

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
        patches = (one.value for one in self._loaded.values() if type(one.value) is list)
        return sides_on_disk(self._rule(), hunk, patches)

    def comparison_of(self, hunks: list[Hunk]) -> Comparison | None:
        """The `gitDiff` that gave these hunks."""
        return next((one for one in self._comparisons.values() if one.holds(hunks)), None)

    def origin(self, value: object) -> str | None:
        """The path of the source whose value this very object is."""
        keys = (key for key, loaded in self._loaded.items() if loaded.value is value)
        return next((_path_of(json.loads(key)[1]) for key in keys), None)

    def forget(self, function: str | None = None, args: Args | None = None) -> None:
        """Have one source, or all, read afresh when next loaded."""
        for key in list(self._entries) if function is None else [_key(function, args or {})]:
            self._entries.pop(key, None)
            self._loaded.pop(key, None)
            self._comparisons.pop(key, None)
            self._unsaved.pop(key, None)

    def manifest(self) -> dict[str, Any]:
        """Plain data from which a later reader gives the same sources. Stores the snapshots that are new."""
        while self._snapshots is not None and self._unsaved:
            key = next(iter(self._unsaved))
            self._entries[key]["snapshot"] = self._snapshots.put(self._unsaved[key])
            del self._unsaved[key]
        return dict(self._entries)

    def digests(self) -> set[str]:
        """The snapshots that the manifest names."""
        return {entry["snapshot"] for entry in self._entries.values() if "snapshot" in entry}

    def _rule(self) -> PathRule:
        return PathRule(self.folder, self._allowed)

    def _has_moved_on(self, args: Args) -> bool:
        from cuecard.sources.changes import Watch

        key = _key("gitDiff", args)
        watch = self._watches.setdefault(key, Watch(self.folder, args))
        return watch.differs_from(self._loaded[key].value if key in self._loaded else None)

    def _differing(self, function: str, args: Args) -> list[str]:
        if (comparison := self._comparisons.get(_key(function, args))) and comparison.files:
            return comparison.changed()
        files = self._entries.get(_key(function, args), {}).get("files", {})
        return [path for path, known in files.items() if differs(self._real(path), known)]

    def _real(self, path: str) -> Path:
        target = self.folder / path
        return Path(os.path.realpath(target)) if os.path.islink(target) else target

    def _recall(self, key: str) -> bytes:
        entry = self._entries[key]
        if "error" in entry:
            raise SourceError(entry["error"])
        data = self._snapshots.get(entry["snapshot"]) if self._snapshots and "snapshot" in entry else None
        if data is None:
            raise SourceError("the copy that this card showed is no longer kept; ask for a new card")
        return data

    def _fetch(self, key: str, function: str, args: Args) -> bytes:
        room = LIMIT - sum(entry.get("size", 0) for entry in self._entries.values())
        entry = self._entries[key] = Entry(files={}, judged=True)
        try:
            is_git = function == "gitDiff"
            data = self._compare(key, args, room) if is_git else self._read(args, room, entry["files"])
        except SourceError as error:
            way_out = "; the user can open it with `cuecard show PATH`" * isinstance(error, Refused)
            entry["error"] = f"{error}{way_out}"
            raise SourceError(entry["error"]) from None
        entry["size"] = len(data)
        if self._snapshots is not None:
            self._unsaved[key] = data
        return data

    def _read(self, args: Args, room: int, files: dict[str, Fingerprint]) -> bytes:
        path = _path_of(args)
        if not path:
            raise SourceError("no path was given")
        target = self._rule().resolve(path)
        status = status_of(target)
        # Set first, so that a followed file which is missing is picked up when it appears.
        files[path] = fingerprint(status, None)
        data = read_bytes(target, room)
        files[path] = fingerprint(status, data)
        return data

    def _compare(self, key: str, args: Args, room: int) -> bytes:
        from cuecard.sources.changes import Comparison

        self._comparisons[key] = Comparison.read(self.folder, args, max(room, 0))
        return self._comparisons[key].dump()

    def _parse(self, data: bytes, function: str, args: Args, judged: bool) -> Loaded:
        if function == "picture":
            picture = {"mime": picture_type(_path_of(args)), "data": data}
            return Loaded(picture, len(data), "a picture", None, [])
        if function == "gitDiff":
            from cuecard.sources.changes import Comparison

            if (key := _key(function, args)) not in self._comparisons:
                self._comparisons[key] = Comparison.load(self.folder, args, data)
            found = self._comparisons[key]
            return Loaded(found.hunks, len(data), found.shape, None, [f"{text}." for text in found.remarks])
        path, warnings = _path_of(args), list[str]()
        format = format_of(path, args.get("as"))
        value = parse(
            _whole_characters(data) if args.get("watch") else data,
            format,
            warnings,
            self._rule().find,
            judged,
        )
        return Loaded(
            value, len(data), shape_of(value, format), None, [f"{path}: {text}." for text in warnings]
        )


def _key(function: str, args: Args) -> str:
    return json.dumps([function, {name: value for name, value in args.items() if value}], sort_keys=True)


def _path_of(args: Args) -> str:
    return str(args.get("path") or "")


def _whole_characters(data: bytes) -> bytes:
    """A file that is being written may stop inside a character."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data[: len(data) & ~1]
    tail = data[-4:]
    _, complete = codecs.utf_8_decode(tail, "ignore", False)
    return data[: len(data) - len(tail) + complete]
