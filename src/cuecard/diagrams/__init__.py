"""Mermaid source as SVG or as cells, drawn by libraries in a process with limits.

Nearly every diagram takes a few milliseconds, so each is first asked of a process that gives up after a
quarter of a second. One that needs longer goes to a second process, from a thread. A caller that has other
cards to serve gets `None` for it meanwhile, and asks again; one that draws only once passes `wait`.
"""

from __future__ import annotations

import json
import re
import threading
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, NamedTuple

from cuecard.child import MOST_MEMORY, Child, ChildError, OverdueError

SOURCE_LIMIT = 50_000
_QUICK_SECONDS, _SLOW_SECONDS, _FITTING_SECONDS = 0.25, 3.0, 0.25
_REMEMBERED = 256
_ACROSS = re.compile(r"^(\s*(?:flowchart|graph|direction)\s+)(?:LR|RL)\b", re.MULTILINE)
_DOWN = re.compile(r"^(\s*(?:flowchart|graph|direction))(?:[ \t]+(?:TB|TD|BT)\b|(?=[ \t]*$))", re.MULTILINE)
_UNDIRECTED = re.compile(r"^\s*(?:state|class|er)Diagram\S*", re.MULTILINE)
_ROOMY, _CLOSE = {"gap": 3, "padding_x": 2}, {"gap": 1, "padding_x": 2}
_LABELS, _CRUSHED = {"max_label_width": 18}, {"gap": 1, "padding_x": 0, "max_label_width": 10}
# In cells, as first drawn. Past the first, thinning takes seconds. Past the second, no form would fit.
_LARGEST_THIN, _LARGEST_FITTED = 40_000, 10_000

_Request = tuple[str, tuple[tuple[str, int], ...] | None]
"""A source, and the options for its cells, or none for its picture."""

_quick, _slow = Child("cuecard.diagrams.worker", MOST_MEMORY), Child("cuecard.diagrams.worker", MOST_MEMORY)
_background = ThreadPoolExecutor(1, "cuecard-diagrams")
_answers: dict[_Request, Future[Any]] = {}
_lock = threading.Lock()


class Picture(NamedTuple):
    """Sanitised SVG of that size in pixels. Its colours are the page's variables, and tints of them."""

    svg: str
    width: float
    height: float


class Cells(NamedTuple):
    """Lines of text and its role. A graph also has its `edges`: from, to and label."""

    lines: list[list[tuple[str, str]]]
    width: int
    edges: list[list[str]]


class Refusal(NamedTuple):
    """Why there is no drawing. `unreadable` puts the fault in the source."""

    reason: str
    unreadable: bool = True


def as_picture(source: str, *, wait: bool = False) -> Picture | Refusal | None:
    found = _ask((source, None), wait)
    return Picture(*found) if isinstance(found, list) else found


def as_cells(
    source: str, width: int, height: int | None = None, *, wait: bool = False, ascii: bool = False
) -> Cells | Refusal | None:
    """The first form of the diagram that fits, or else the shortest that is within `width`.

    No drawing depends on the room, so a terminal that is resized finds them made.
    """
    # The library for cells draws something for any text, so the other one judges the source.
    if isinstance(verdict := as_picture(source), Refusal) and verdict.unreadable:
        return verdict
    tried: list[Cells] = []
    began = 0.0
    for text, spacing in _forms(source, width, height, tried):
        found = _ask((text, (*spacing.items(), ("use_ascii", ascii))), wait)
        if isinstance(found, Refusal) and tried:
            break
        if not isinstance(found, list):
            return found
        began = began or time.monotonic()
        cells = Cells(*found)
        if cells.width <= width and (height is None or len(cells.lines) <= height or _is_crushed(spacing)):
            return cells
        # If it will have to scroll, it need not be crushed as well.
        tried += [] if _is_crushed(spacing) else [cells]
        if not wait and time.monotonic() - began > _FITTING_SECONDS:
            return None  # The next call finds these made, and goes on.
    if within := [cells for cells in tried if cells.width <= width]:
        return min(within, key=lambda cells: len(cells.lines))
    return min(tried, key=lambda cells: cells.width)


def _forms(
    source: str, width: int, height: int | None, tried: list[Cells]
) -> Iterator[tuple[str, dict[str, int]]]:
    """From the roomiest to the most cramped, and as written before turned. The caller adds to `tried`."""
    yield source, _ROOMY
    area, down = tried[0].width * len(tried[0].lines), _ACROSS.sub(r"\1TB", source)
    thin = {"thin": 1} if height is not None and area <= _LARGEST_THIN else {}
    if not thin:
        if tried[0].width > width:
            yield from ((source, _CLOSE), (down, _ROOMY), (down, _CLOSE), (down, _CLOSE | _LABELS))
    elif area > _LARGEST_FITTED:
        yield down, _ROOMY | thin
        return
    else:
        turned = down if down != source else _run_across(source)
        # Small gaps make edges hard to follow, and thinning takes out what is not needed of large ones.
        yield from ((text, _ROOMY | labels | thin) for labels in ({}, _LABELS) for text in (source, turned))
    if all(cells.width > width for cells in tried):
        yield down, _CRUSHED | thin


def _is_crushed(spacing: dict[str, int]) -> bool:
    return not spacing["padding_x"]


def _run_across(source: str) -> str:
    across = _DOWN.sub(r"\1 LR", source, count=1)
    return across if across != source else _UNDIRECTED.sub(r"\g<0>\ndirection LR", source, count=1)


def problems_in(sources: Iterable[str]) -> Iterator[str]:
    """What to tell the author of those that cannot be read, as far as that is known without waiting."""
    for source in sources:
        if isinstance(found := as_picture(source), Refusal) and found.unreadable:
            yield f"A Mermaid diagram shows as its source: {found.reason}."


def fences_in(markdown: str) -> list[str]:
    from cuecard.nodes.markdown import fenced, parser, prepared

    fences = (fenced(token) for token in parser().parse(prepared(markdown)) if token.type == "fence")
    return [code for code, lang, _ in fences if lang == "mermaid"]


def _ask(key: _Request, wait: bool) -> list[Any] | Refusal | None:
    if len(key[0]) > SOURCE_LIMIT:
        return Refusal(f"it is past the limit of {SOURCE_LIMIT:,} characters")
    with _lock:
        answer = _answers[key] = _answers.pop(key) if key in _answers else _begin(key)
        if len(_answers) > _REMEMBERED:
            del _answers[next(iter(_answers))]
    found: list[Any] | Refusal | None = answer.result() if wait or answer.done() else None
    return found


def _begin(key: _Request) -> Future[Any]:
    # A diagram that is slow in one form is slow in all, and a card may hold many such.
    slow = [source for (source, _), answer in _answers.items() if not answer.done()]
    if key[0] not in slow and len(set(slow)) < 2 and (found := _exchange(_quick, key, _QUICK_SECONDS)):
        answer: Future[Any] = Future()
        answer.set_result(found)
        return answer
    return _background.submit(
        lambda: _exchange(_slow, key, _SLOW_SECONDS) or Refusal("it takes too long to lay out", False)
    )


def _exchange(child: Child, key: _Request, seconds: float) -> list[Any] | Refusal | None:
    try:
        with child.lock:
            if not child.running():
                child.start()
            answer = json.loads(child.exchange(json.dumps([*key, seconds]).encode() + b"\n"))
    except OverdueError:
        return None
    except ChildError:
        return Refusal("the library that draws it has stopped", unreadable=False)
    return answer if isinstance(answer, list) else Refusal(**answer)
