"""The host's end: a child is borrowed for one piece of work, so that no card waits for another's query."""

from __future__ import annotations

import threading
import time
import weakref
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from itertools import count, starmap
from typing import Any

import orjson

from cuecard.child import MOST_MEMORY, Child, ChildError, OverdueError
from cuecard.sources.documents import INFINITE, exact_json, has_infinity
from cuecard.sources.engine.worker import NO_MEMORY
from cuecard.sources.errors import LIMIT, PrivateError, SourceError, TooLarge
from cuecard.sources.reading import Reading
from cuecard.sources.tables import unique
from cuecard.spelled import number
from cuecard.table import Table

SECONDS = 10.0
"""The CPU time that one request may take, apart from what its files add."""

_MOST_IDLE = 2
# A child may hold hundreds of megabytes, and its host may live for days.
_IDLE_SECONDS = 300
_idle: list[Client] = []
_lock = threading.Lock()
_is_tidying = threading.Event()
_numbers = count()


class Exhausted(PrivateError):
    """The work passed the child's limit of time or of memory."""


class Client:
    """One child, and what it holds."""

    def __init__(self) -> None:
        self._child = Child("cuecard.sources.engine.worker", MOST_MEMORY)
        self.used_at = 0.0
        self.paths: frozenset[str] | None = None
        """The files that its database may read, once it has one."""
        self.tables: dict[str, tuple[weakref.ref[Any], str]] = {}
        """By their names in the child: what each was made from, and the SELECT that gives it."""

    def call(self, method: str, *arguments: Any, seconds: float | None = None) -> Any:
        seconds = seconds or SECONDS
        try:
            if self._child.pid is None:
                self._child.start()
            request = orjson.dumps([method, seconds, *arguments], default=float) + b"\n"
            # On a busy machine, the child gets only a share of the time that passes.
            answer = orjson.loads(self._child.exchange(request, patience=6 * max(seconds, SECONDS)))
        except ChildError as error:
            self.stop()
            if isinstance(error, OverdueError):
                raise Exhausted(f"it ran past its limit of {seconds:.0f} seconds") from None
            raise Exhausted("it needs too much memory, or the engine could not run") from None
        if answer.get("error") == NO_MEMORY:
            raise Exhausted(NO_MEMORY)
        if "error" in answer:
            raise (PrivateError if answer["private"] else SourceError)(answer["error"])
        return answer["ok"]

    def open(self, paths: Collection[str]) -> None:
        """A database's files are fixed when it is made, so another file needs a new one."""
        if self.paths is None or not self.paths.issuperset(paths):
            self.paths, self.tables = None, {}
            self.call("open", sorted(paths))
            self.paths = frozenset(paths)
        for name in [name for name, (origin, _) in self.tables.items() if origin() is None]:
            del self.tables[name]
            self.call("drop", name)

    def held(self, origin: object) -> str | None:
        return next((select for made, select in self.tables.values() if made() is origin), None)

    def load(self, origin: object, types: dict[str, str], batches: Iterator[list[Sequence[Any]]]) -> str:
        """Copy a table into the child, to stay while `origin` lives. Gives the SELECT for it."""
        name, kinds = f"cuecard_table_{next(_numbers)}", list(types.values())
        try:
            self.call("create", name, kinds)
            for columns in batches:
                self.call(
                    "insert", name, kinds, [orjson.dumps(cells, default=float).decode() for cells in columns]
                )
            select: str = self.call("finish", name, kinds, list(types))
        except BaseException:
            self.stop()
            raise
        self.tables[name] = weakref.ref(origin), select
        return select

    def rows(
        self, started: dict[str, Any], seconds: float, reading: Reading | None = None, expected: int = 0
    ) -> Table:
        """All the rows of what has been `started`."""
        names = unique([name or f"column{at + 1}" for at, name in enumerate(started["names"])])
        columns: list[list[Any]] = [[] for _ in names]
        page, size = started["page"], 0
        while rows := exact_json(page):
            if (size := size + len(page)) > LIMIT:
                raise TooLarge
            if reading and INFINITE not in reading.remarks and has_infinity(page):
                reading.remarks.append(INFINITE)
            for at, cells in enumerate(zip(*rows, strict=True)):
                columns[at] += _cells(cells, started["types"][at], started["decimals"][at])
            if len(rows) < started["full"]:
                break
            if reading:
                reading.offer(lambda: Table(dict(zip(names, map(list, columns), strict=True)), partial=True))
                reading.progress(len(columns[0]) / expected if expected else 1)
            page = self.call("page", seconds=seconds)
        return Table(dict(zip(names, columns, strict=True)), size=size)

    def stop(self) -> None:
        self._child.stop()
        self.paths, self.tables = None, {}


def _cells(cells: Sequence[Any], type: str, decimals: list[list[object]]) -> Sequence[Any]:
    for way in decimals:
        cells = [changed(cell, way, _decimal) for cell in cells]
    # Equal texts are held once.
    return list(map({}.setdefault, cells, cells)) if type == "VARCHAR" else cells


def _decimal(text: str) -> Any:
    return number(text) if abs(float(text)) < 2**53 else text


def changed(value: Any, way: Sequence[object], change: Callable[[Any], Any]) -> Any:
    """With what lies at the end of the `way` changed. A step that is no key or index leads to every item."""
    if value is None or not way:
        return None if value is None else change(value)
    step, *rest = way

    def item(key: object, inner: Any) -> Any:
        return changed(inner, rest, change) if step == key or not isinstance(step, str | int) else inner

    if isinstance(value, list):
        return [*starmap(item, enumerate(value))]
    return {key: item(key, inner) for key, inner in value.items()}


@contextmanager
def borrowed(origins: Collection[object] = (), paths: Collection[str] = ()) -> Iterator[Client]:
    """An idle child, by preference one that has these tables and files; else a new one."""

    def fit(client: Client) -> tuple[bool, int]:
        held = sum(client.held(origin) is not None for origin in origins)
        return (client.paths or frozenset()).issuperset(paths), held

    with _lock:
        client = max(reversed(_idle), key=fit, default=None) or Client()
        if client in _idle:
            _idle.remove(client)
    try:
        yield client
    finally:
        with _lock:
            client.used_at = time.monotonic()
            _idle.append(client)
            while len(_idle) > _MOST_IDLE:
                _idle.pop(0).stop()
            if not _is_tidying.is_set():
                _is_tidying.set()
                threading.Thread(target=_tidy, name="cuecard-engines", daemon=True).start()


def _tidy() -> None:
    """Ends the children that have long been idle, and itself with the last of them."""
    while _is_tidying.is_set():
        time.sleep(_IDLE_SECONDS / 5)
        with _lock:
            while _idle and time.monotonic() - _idle[0].used_at > _IDLE_SECONDS:
                _idle.pop(0).stop()
            if not _idle:
                _is_tidying.clear()
                return
