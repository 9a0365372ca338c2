"""YAML and TOML as values. A number keeps its spelling, and a date is text."""

from __future__ import annotations

import math
import re
from typing import Any

from cuecard.sources.documents import DEEPEST, TOO_DEEP, whole, within_depth
from cuecard.sources.errors import SourceError
from cuecard.sources.reading import Reading
from cuecard.spelled import number

# YAML 1.2, where `on` and `NO` are text. So is `0755`, which versions of YAML read differently.
_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}
_WHOLE = re.compile(r"0|-?[1-9]\d*", re.ASCII)
_NUMBER = re.compile(r"[-+]?(?:\.\d+|(?:0|[1-9]\d*)(?:\.\d*)?)(?:[eE][-+]?\d{1,2})?", re.ASCII)
_NO_KEY = object()


def read_toml(text: str) -> Any:
    import tomllib

    def fraction(text: str) -> float | str:
        return number(text) if math.isfinite(float(text)) else text

    try:
        return _dates_as_text(within_depth(tomllib.loads(text, parse_float=fraction)))
    except RecursionError:
        raise SourceError(TOO_DEEP) from None
    except ValueError as error:
        place = re.search(r"at (line \d+, column \d+)\)$", str(error))
        raise SourceError(f"it is not valid TOML at {place[1] if place else 'its end'}") from None


def _dates_as_text(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _dates_as_text(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return list(map(_dates_as_text, value))
    return (
        value.isoformat()
        if hasattr(value, "isoformat")
        else whole(str(value))
        if type(value) is int
        else value
    )


class _Open:
    """A list or mapping that is being read. `began` is the document's weight before it."""

    def __init__(self, value: Any, anchor: str | None, began: int) -> None:
        self.value, self.anchor, self.began = value, anchor, began
        self.key: Any = _NO_KEY
        self.keys: set[str] = set()


def read_yaml(text: str, reading: Reading) -> Any:
    """Several documents are a list.

    Values are built from the parser's events: its own builder reads `3.10` as 3.1, and recurses in C.
    """
    try:
        import yaml
    except ImportError:
        raise SourceError("on Windows on ARM, YAML needs Python 3.12 or later") from None

    stack, weight = [_Open([], None, 0)], 0
    anchors: dict[str, tuple[Any, int]] = {}
    repeated: list[int] = []
    try:
        for at, event in enumerate(yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))):
            place: Any = event.start_mark
            if not at & 1023:
                reading.progress(place.index / max(len(text), 1))
            if isinstance(event, yaml.CollectionStartEvent):
                stack.append(
                    _Open({} if isinstance(event, yaml.MappingStartEvent) else [], event.anchor, weight)
                )
                if len(stack) > DEEPEST + 1:
                    raise SourceError(TOO_DEEP)
                continue
            if isinstance(event, yaml.CollectionEndEvent):
                ended = stack.pop()
                value, anchor, began, weight = ended.value, ended.anchor, ended.began, weight + 1
            elif isinstance(event, yaml.ScalarEvent):
                value, anchor, began, weight = (
                    _scalar(event),
                    event.anchor,
                    weight,
                    weight + 1 + len(event.value),
                )
            elif isinstance(event, yaml.AliasEvent):
                if event.anchor not in anchors:
                    raise yaml.MarkedYAMLError(problem_mark=place)
                (value, more), anchor = anchors[event.anchor], None
                if (weight := weight + more) > 10 * len(text) + 1_000_000:
                    raise SourceError("its aliases make it too large")
            else:
                continue
            if anchor:
                anchors[anchor] = value, weight - began
            if not _put(stack[-1], value, getattr(event, "value", None)):
                repeated.append(place.line + 1)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f" at line {mark.line + 1}, column {mark.column + 1}" if mark else ""
        raise SourceError(f"it is not valid YAML{place}") from None
    if repeated:
        reading.remarks.append(f"a key is repeated at line {repeated[0]}, and only its last value is shown")
    documents = [document for document in stack[0].value if document is not None]
    return within_depth(documents if len(documents) > 1 else next(iter(documents), None))


def _scalar(event: Any) -> Any:
    text: str = event.value
    if event.tag and event.tag.startswith("!") and len(event.tag) > 1:
        return f"{event.tag} {text}"
    if event.style or (event.tag or "").endswith((":str", "!")):
        return text
    if len(text) < 6 and text.lower() in _WORDS:
        return _WORDS[text.lower()]
    if _WHOLE.fullmatch(text):
        return whole(text)
    return number(text) if len(text) < 40 and _NUMBER.fullmatch(text) else text


def _put(parent: _Open, value: Any, written: str | None) -> bool:
    """False if it replaces a value that the same mapping gave."""
    if isinstance(parent.value, list):
        parent.value.append(value)
    elif parent.key is _NO_KEY:
        parent.key = str(value) if written is None else written
    else:
        key, parent.key = parent.key, _NO_KEY
        bases = value if isinstance(value, list) else [value]
        if key == "<<" and all(isinstance(base, dict) for base in bases):
            for base in bases:
                for name, inner in base.items():
                    parent.value.setdefault(name, inner)
            return True
        is_new = key not in parent.keys
        parent.keys.add(key)
        parent.value[key] = value
        return is_new
    return True
