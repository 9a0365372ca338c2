"""One card as an extension shows it: terminal lines, or a native tree inside omp in Tern."""

from __future__ import annotations

import time
from base64 import b64encode
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from cuecard.live.saved import SavedCard
from cuecard.nodes import Effect, Patch
from cuecard.render.terminal import Line, Theme, crop, styled, to_ansi
from cuecard.render.viewer import Frame, Viewer

if TYPE_CHECKING:
    from cuecard.render.tsp import Hello, TspViewer

# Where pi and omp find this, they put the terminal's cursor, and so an input method's window.
_CARET = "\x1b_pi:c\x07"


class Picture(NamedTuple):
    """What an extension paints in one place. `interval` is the time after which it is out of date."""

    content: dict[str, Any]
    interval: float | None = None


def picture_of(frame: Frame) -> Picture:
    return Picture({"lines": frame.ansi(_CARET)}, frame.interval)


def folded(title: str, why: str, width: int) -> Line:
    """Stands where a card is not drawn."""
    spans = [{"t": "▸ ", "s": "muted"}, {"t": title or "Card"}, {"t": f" · {why}", "s": "muted"}]
    return crop(styled(spans), width)


def one_line(title: str, why: str, width: int, theme: Theme) -> Picture:
    return Picture({"lines": to_ansi([folded(title, why, width)], theme)})


class View:
    """One card in one terminal, through all its versions. `changed(view)` follows what it did not cause."""

    def __init__(self, live: SavedCard, theme: Theme, changed: Callable[[View], object]) -> None:
        self.attachment = live.attach(self, visible=False)
        self.viewer = Viewer(self.attachment, theme)
        self.call = live.call
        """The call in whose block it stands. That is the version's own, once the placement has heard."""
        self._changed = changed
        self._surface: TspViewer | None = None
        self._warning = ""
        self._blobs_sent: set[str] = set()

    @property
    def live(self) -> SavedCard:
        assert isinstance(self.attachment.live, SavedCard)
        return self.attachment.live

    @property
    def following(self) -> bool:
        return bool(self.viewer.tree.root.props.get("following"))

    def frame(self, width: int, rows: int) -> Frame:
        self._surface = None
        self.warn(self.viewer)
        return self.viewer.draw(width, rows, now=time.monotonic())

    def tree(self, hello: Hello) -> tuple[Picture, list[str]]:
        """The native picture, and what Tern would refuse in it. omp keeps Tern's verdicts to itself."""
        from cuecard.render.tsp import TspViewer, check

        surface = self._surface = self._surface or TspViewer(self.viewer.controller, hello, self.live.id)
        surface.hello, surface.invite = hello, self.viewer.invite
        self.warn(surface)
        tree = surface.tree()
        fresh = {digest: blob for digest, blob in surface.blobs.items() if digest not in self._blobs_sent}
        self._blobs_sent.update(fresh)
        blobs = [{"mime": mime, "data": b64encode(data).decode()} for mime, data in fresh.values()]
        sheets = _sheets(surface.css, self.live.id) if "styles" in hello.features else {}
        content = {"tree": tree, "caret": surface.caret, "sheets": sheets, "blobs": blobs}
        return Picture(content, surface.interval), check(tree, hello)

    def feed(self, data: str) -> list[Effect]:
        self.live.catch_up()
        if self._surface is None:
            return self.viewer.feed(data)
        effects = self._surface.feed(data)
        self.viewer.wants_full, self._surface.wants_full = self._surface.wants_full, False
        self.viewer.wants_editor, self._surface.wants_editor = self._surface.wants_editor, False
        return effects

    def event(self, event: dict[str, Any]) -> list[Effect]:
        return self._surface.event(event) if self._surface else []

    def say(self, text: str) -> None:
        (self._surface or self.viewer).say(text)

    def warn(self, viewer: Viewer | TspViewer) -> None:
        """Have the viewer say what is amiss with saving, unless it has something else to say."""
        if viewer.note in ("", self._warning):
            self._warning = self.live.warning or ""
            viewer.say(self._warning)

    def apply(self, patches: Sequence[Patch]) -> None:
        self.viewer.apply(patches)
        self._changed(self)

    def reload(self) -> None:
        self.viewer.reload()
        self._changed(self)


def _sheets(css: str, card: str) -> dict[str, str]:
    """TSP messages by sheet name. Cards share one surface's limit, so the base sheet goes once."""
    from cuecard.render.tsp.sheet import BASE
    from cuecard.render.tsp.wire import encode

    sheets = {"cuecard": BASE, f"cuecard-{card}": css.removeprefix(BASE)}
    return {name: encode("s", {"name": name, "css": text}) for name, text in sheets.items()}
