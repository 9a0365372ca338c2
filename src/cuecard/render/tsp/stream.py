"""The messages that keep a surface up to date, within Tern's credits, and again after a rejected op."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Mapping
from typing import Any, NamedTuple

from cuecard.nodes import Effect
from cuecard.nodes.text import clean
from cuecard.render.tsp.hello import Wire
from cuecard.render.tsp.ops import Op, ops_between
from cuecard.render.tsp.viewer import TspViewer

_MOST_RESTARTS = 3
_MOST_VERDICTS = 5
_LONGEST_VERDICT = 300


class Outgoing(NamedTuple):
    """One message for Tern, before it is encoded."""

    verb: str
    body: Any
    params: Mapping[str, str] | None = None


class Stream:
    """One surface in Tern, as the messages that keep it up to date.

    `verdicts` gathers what Tern refused. `failed` is set once drawing afresh has not helped.
    """

    def __init__(self, surface: TspViewer, verdicts: list[str]) -> None:
        self.surface = surface
        self.failed = False
        self.visible = True
        self._verdicts = verdicts
        self._mode = "inline"
        self._opened = self._restarts = 0
        self._blobs: set[str] = set()
        self._reset()

    def _reset(self) -> None:
        self._live = self._stale = False
        self._sequence = self._acknowledged = 0
        self._main: Wire | None = None
        self._css = ""
        self._caret: str | None = None
        self._in_view: str | None = None

    @property
    def id(self) -> str:
        return f"cuecard-{self._opened}"

    def open(self, full: bool) -> None:
        """Only a `flow` surface stays in the scrollback."""
        self._mode = "screen" if full else "flow" if "flow" in self.surface.hello.features else "inline"
        self._stale = True

    def update(self, last: bool = False) -> list[Outgoing]:
        """What to send now. Without credit that is nothing, and one frame catches up later."""
        messages = self._reopen() if self._stale else []
        surface = self.surface
        if self._sequence - self._acknowledged >= surface.hello.credits and not last:
            return messages
        main: Wire = {"id": "main", "k": "col", "c": [surface.tree()]}
        if surface.css != self._css and "styles" in surface.hello.features:
            self._css = surface.css
            messages.append(Outgoing("s", {"sf": self.id, "name": "cuecard", "css": self._css}))
        for digest, (mime, data) in surface.blobs.items():
            if digest not in self._blobs:
                self._blobs.add(digest)
                messages.append(Outgoing("b", b64encode(data).decode(), {"mime": mime}))
        ops: list[Op] = (
            ops_between(self._main, main) if self._main else [["add", "main", self.id, None, main]]
        )
        self._main = main
        if ops := ops + self._attention(ops):
            self._sequence += 1
            messages.append(Outgoing("f", {"sf": self.id, "s": self._sequence, "ops": ops}))
        return messages

    def close(self, keep: bool) -> list[Outgoing]:
        messages = self.update(last=True) if keep else []
        if self._live:
            messages.append(Outgoing("x", {"id": self.id, "keep": keep}))
        self._live = False
        return messages

    def receive(self, event: Mapping[str, Any]) -> list[Effect]:
        if event.get("sf") not in (None, self.id):
            return []
        surface, number = self.surface, event.get("s")
        match event.get("ev"):
            case "ack" if type(number) is int:
                self._acknowledged = max(self._acknowledged, min(number, self._sequence))
            case "theme":
                surface.hello = surface.hello._replace(dark=bool(event.get("dark")))
            case "resize" | "visible":
                self.visible = event.get("visible", self.visible) is not False
                if type(cols := event.get("cols")) is int and 0 < cols < 10_000:
                    surface.hello = surface.hello._replace(cols=cols)
            case "error":
                self._hear(event)
            case "gone":
                self._stale = self._live
            case _:
                return surface.event(event)
        return []

    def _hear(self, error: Mapping[str, Any]) -> None:
        part = "the stylesheet" if "sheet" in error else "the card"
        verdict = f"Tern rejected part of {part}: {clean(str(error.get('msg')))[:_LONGEST_VERDICT]}"
        if verdict not in self._verdicts and len(self._verdicts) < _MOST_VERDICTS:
            self._verdicts.append(verdict)
        # After a lost op or frame, what Tern holds is unknown, and only a new surface is sure to be right.
        if not self._stale and ("s" in error or not error.keys() & {"sheet", "id"}):
            self._restarts += 1
            self._stale, self.failed = True, self._restarts > _MOST_RESTARTS
            self._blobs.clear()

    def _reopen(self) -> list[Outgoing]:
        messages = self.close(keep=False)
        self._reset()
        self._opened += 1
        self._live = True
        title = clean(self.surface.controller.tree.root.props.get("head", "Cuecard"))
        return [
            *messages,
            Outgoing("o", {"id": self.id, "mode": self._mode, "title": title, "role": "cuecard"}),
        ]

    def _attention(self, changes: list[Op]) -> list[Op]:
        """The ops for the caret and for scrolling. A field that was added anew has lost its caret."""
        surface, ops = self.surface, []
        caret, in_view = surface.caret, surface.in_view
        if caret != self._caret or (caret and any(op[0] == "add" for op in changes)):
            ops.append(["focus", caret])
        if in_view and in_view != self._in_view:
            ops.append(["reveal", in_view, "nearest"])
        self._caret, self._in_view = caret, in_view
        if "scroll" in surface.hello.features:
            ops += [["scroll", "main", by] for by in surface.scrolls]
        surface.scrolls = []
        return ops
