"""The reader of a dry run, from which a model's problems come. `language/problems.py` says why."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from cuecard.card.view import Loaded, Reader
from cuecard.language.unknown import stand_in


class StandIns(Reader):
    """A reader that gives each source as the model knows it: its shape, with every value unknown."""

    def __init__(self, reader: Reader, loaded: Mapping[tuple[str, str], Loaded | None]) -> None:
        self._reader = reader
        self._loaded = loaded

    @property
    def folder(self) -> Any:
        return self._reader.folder

    def load(self, function: str, args: Mapping[str, Any]) -> Loaded:
        if function == "picture":
            return self._reader.load(function, args)
        return _StandIn(self._loaded.get((function, repr(args))))

    def begin(self, function: str, args: Mapping[str, Any], for_formulas: bool) -> Loaded:
        return self.load(function, args)

    def query(self, args: Mapping[str, Any], tables: Any, values: Any, for_formulas: bool) -> Loaded:
        return self.load("sql", args)

    def poll(self, function: str, args: Mapping[str, Any], known: object = None) -> Loaded | None:
        return None

    def wait(self, seconds: float) -> None:
        pass

    def changed(self, function: str, args: Mapping[str, Any]) -> list[str]:
        return []

    def forget(self, function: str, args: Mapping[str, Any]) -> None:
        pass

    def origin(self, value: object) -> str | None:
        return None

    def sides(self, hunk: dict[str, Any]) -> tuple[list[str], list[str]] | None:
        return None

    def comparison_of(self, hunks: list[dict[str, Any]]) -> None:
        return None

    def locate(self, place: str) -> str | None:
        return self._reader.locate(place)


class _StandIn:
    size, pending, progress, private = 0, False, None, False

    def __init__(self, real: Loaded | None) -> None:
        self.error = real.error if real and not real.private else None
        self.value = None if self.error else stand_in(getattr(real and real.shape, "outline", None))
        self.shown, self.shape = self.value, real.shape if real else ""
        self.whole = real is None or real.whole or real.pending
        self.remarks: list[str] = []
