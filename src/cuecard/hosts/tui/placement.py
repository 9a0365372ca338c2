"""Which card is drawn where, and which has the keyboard.

A card has a block in the transcript, named by its call. Its message must be on screen before it is sent, so
a card that is focused by key moves to the dock above the editor, unless the host can tell that the block
is in view. A card that follows a file stays in the dock too. Full screen is the third place.

Only the newest blocks are drawn again when the terminal changes its size. An older one that no longer fits
shows its `brief` line, which came with its frame.
"""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Mapping
from itertools import islice
from typing import TYPE_CHECKING, Any

from cuecard.agent import commands
from cuecard.agent.conversation import Conversation
from cuecard.agent.tools import RENDER
from cuecard.contained import contained
from cuecard.hosts.common import terminals
from cuecard.hosts.tui.view import Picture, View, one_line, picture_of
from cuecard.live.clock import earliest
from cuecard.live.saved import SavedCard
from cuecard.nodes import Effect
from cuecard.render.input.base import FULL_SCREEN_KEY
from cuecard.render.terminal import Theme
from cuecard.render.viewer import Frame, Gallery, Viewer, card_rows

if TYPE_CHECKING:
    from cuecard.render.tsp import Hello

DOCK, FULL = "dock", "full"

_FRAME = 1 / 30
_RECENT = 4
_TICKING = 3
_BRIEF = 200
# A file that has been quiet for this many seconds no longer holds its card in the dock.
_PINNED_FOR = 120.0


class Placement:
    """A conversation's cards in one terminal. It draws them as pi and omp take them."""

    def __init__(self, conversation: Conversation, notify: Callable[..., None]) -> None:
        self.conversation = conversation
        self.focus: str | None = None
        self.gallery: Gallery | None = None
        self._notify = notify
        self._theme = Theme()
        self._hello: Hello | None = None
        self._columns, self._rows, self._margin = 80, 24, 0
        self._room: int | None = None
        self._widths: dict[str, int] = {}
        self._views: dict[str, View] = {}
        self._folded = {live.call for live in self.cards()[:-_RECENT]}
        self._focus_docks = False
        self._pinned: dict[str, float] = {}
        self._layout: tuple[str | None, str | None, bool] = (None, None, False)
        self._dirty = set(conversation.cards)
        self._unsent: dict[str, dict[str, Any]] = {}
        self._sent: dict[str, dict[str, Any]] = {}
        self._redraws: dict[str, float] = {}
        self._visible: list[View] = []
        self._look: object = None
        self._terminal: Mapping[str, str] = os.environ
        self._announced = set(conversation.cards)
        self._drawn_at = 0.0
        self._verdicts: set[str] = set()

    @property
    def way_in(self) -> str:
        """What focuses the newest card, on this terminal."""
        return FULL_SCREEN_KEY if terminals.has_alt(self._terminal) else f"/{commands.NAME}"

    @property
    def way_back(self) -> str:
        first = "twice" if self.way_in == FULL_SCREEN_KEY else f"after {self.way_in}"
        return f"{FULL_SCREEN_KEY} {first} reaches earlier cards"

    # What the host tells

    def screen(
        self,
        columns: int,
        rows: int,
        margin: int,
        background: Any,
        hello: Any = None,
        terminal: Mapping[str, str] | None = None,
    ) -> None:
        """`margin` is how much narrower than the terminal a block is likely to be.

        `terminal` is its environment, if that is not this process's.
        """
        self._terminal = os.environ if terminal is None else terminal
        if columns != self._columns:
            self._widths.clear()
        self._columns, self._rows, self._margin = columns, rows, margin
        self._dirty.update(self._recent(), (DOCK, FULL))
        if self._look == (background, hello):
            return
        self._look = (background, hello)
        self._theme = Theme.from_environment(os.environ, background)
        self._hello = None
        if hello is not None:
            from cuecard.render.tsp import NEWEST

            kinds, features = frozenset(hello.get("kinds", NEWEST.kinds)), frozenset(hello["features"])
            kinds -= frozenset(hello.get("lacks", ()))
            self._hello = NEWEST._replace(kinds=kinds, features=features, dark=background != "light")
        for view in self._views.values():
            view.viewer.theme = self._theme
        self._dirty.update(self.conversation.cards)

    def size(self, place: str, width: int, room: int | None = None) -> None:
        """`room` is the rows that the host can spare for the dock. It would cut off the rest."""
        self._widths[place] = width
        self._room = room or self._room
        if place in (DOCK, FULL, *self._recent()):
            self._dirty.add(place)

    def show(self, call: str) -> None:
        """Take note of a call that has begun, ended or been dropped."""
        self._dirty.add(call)
        live = self.conversation.cards.get(call)
        if live is None:
            self._drop(call)
        elif self._view(live).following and live.record.tool == RENDER.name:
            self._pinned[call] = time.monotonic() + _PINNED_FOR
            self._touch(call)
        if live and live.committed and call not in self._announced:
            self._announced.add(call)
            if self.focus != call and live.record.tool != commands.NAME and live.asks(surely=True):
                self._notify("write", sequence=terminals.notification(self._terminal, live.title))
        if self.gallery:
            self.gallery.count = len(self.cards())
            self._dirty.add(FULL)

    def refresh(self) -> None:
        self._dirty.add(DOCK)

    def close(self) -> None:
        for call in list(self._views):
            self._drop(call)

    # What the person does

    def enter(self, docks: bool = True) -> None:
        """Focus the newest card. One that the person started has no block, and takes the full screen."""
        if cards := self.cards():
            self._give_focus(cards[-1].call, docks)
            cards[-1].catch_up()
            self._view(cards[-1]).viewer.enter()
            if cards[-1].record.tool == commands.NAME:
                self._open_gallery(cards[-1].call)

    def dock(self) -> None:
        """The focused card cannot be operated in its block."""
        self._focus_docks = True

    def leave(self) -> None:
        self.gallery = None
        self._give_focus(None)

    def feed(self, data: str) -> list[Effect]:
        viewer = (
            self.gallery.viewer if self.gallery else self._views[self.focus].viewer if self.focus else None
        )
        control = viewer.controller.control if viewer else None
        if not (control and control.kind == "input") and not terminals.has_alt(self._terminal):
            data = terminals.OPTION_LETTERS.get(data, data)
        if self.gallery:
            self.cards()[self.gallery.index].catch_up()
            return self._after_gallery(self.gallery.feed(data))
        view = self._views[self.focus] if self.focus else None
        return self._after(view, view.feed(data)) if view else []

    def mouse(self, place: str, action: str, x: int, y: int) -> list[Effect]:
        if self.gallery:
            return self._after_gallery(self.gallery.mouse(action, x, y) if place == FULL else [])
        view = self.view_at(place)
        if view and self._sent.get(place, {}).get("width", 0) <= self._width(place):
            return self._after(view, view.viewer.mouse(action, x, y), place)
        if action == "press" and place in self.conversation.cards and place != self.docked():
            self._open_gallery(place)
        return []

    def event(self, place: str, event: dict[str, Any]) -> list[Effect]:
        view = self.view_at(place)
        return self._after(view, view.event(event), place) if view else []

    def operated(self) -> SavedCard | None:
        """The card that has the keyboard."""
        return (
            self.cards()[self.gallery.index]
            if self.gallery
            else self.conversation.cards.get(self.focus or "")
        )

    @property
    def viewer(self) -> Viewer | None:
        """That of the card which has the keyboard."""
        if self.gallery:
            return self.gallery.viewer
        return self._views[self.focus].viewer if self.focus else None

    def say(self, text: str) -> None:
        if self.gallery:
            self.gallery.viewer.say(text)
        elif self.focus:
            self._views[self.focus].say(text)
        self._dirty.update((FULL, DOCK, *filter(None, [self.focus])))

    # Drawing

    def layout(self) -> dict[str, Any]:
        """What the host must arrange: the place that has the keyboard, the dock and the full screen."""
        focus = DOCK if self.focus and self.focus == self.docked() else self.focus
        return {
            "focus": focus,
            "dock": bool(self.docked()),
            "full": bool(self.gallery),
            "recent": self._recent(),
        }

    def draw(self) -> None:
        """Draw what has changed. The next click and the next press are judged by what was drawn last."""
        layout = (self.focus, self.docked(), bool(self.gallery))
        if layout != self._layout:
            self._dirty.update(filter(None, (*layout[:2], *self._layout[:2])), (DOCK, FULL))
            self._layout = layout
        waiting = {place for place in self._dirty if place != FULL} if self.gallery else set()
        places, self._dirty = self._dirty - waiting, waiting
        for place in places:
            width = self._width(place)
            try:
                picture = self.picture(place, max(width, 1))
            except Exception as error:
                # A fault in one card must not cost the others their frames.
                picture = self.stand_in(
                    "", f"could not be drawn ({contained(error, 'drawing a card')})", width
                )
            frame = {**picture.content, "width": width}
            if live := self.conversation.cards.get(place):
                frame["brief"] = self.stand_in(live.title, self.way_back, _BRIEF).content["lines"]
            if blobs := self._unsent.get(place, {}).get("blobs"):
                # Each picture goes out once, so a frame that is skipped hands its own on.
                frame["blobs"] = [*blobs, *frame.get("blobs", ())]
            self._unsent[place] = frame
            if picture.interval is not None and place in (DOCK, FULL, *self._newest(1)):
                self._redraws[place] = time.monotonic() + picture.interval
        self._drawn_at = time.monotonic()

    def flush(self) -> None:
        self.draw()
        frames = {place: frame for place, frame in self._unsent.items() if frame != self._sent.get(place)}
        self._sent |= frames
        self._unsent = {}
        if frames:
            self._notify("frames", frames=frames)

    def idle(self, now: float) -> float | None:
        """Tick and paint what is due. Gives the time at which something next is."""
        tick = self._tick(now)
        for place in [place for place, due in self._redraws.items() if due <= now]:
            del self._redraws[place]
            self._dirty.add(place)
        self._pinned = {call: until for call, until in self._pinned.items() if until > now}
        if self._unsent or now >= self._drawn_at + _FRAME:
            self.flush()
        else:
            return self._drawn_at + _FRAME
        return earliest(tick, *self._redraws.values(), *self._pinned.values())

    # What a host with other places draws in its own way

    def stand_in(self, title: str, why: str, width: int) -> Picture:
        return one_line(title, why, width, self._theme)

    def docked(self) -> str | None:
        """The call of the card in the dock."""
        if self.focus and self._focus_docks:
            return self.focus
        return next(reversed(self._pinned), None)

    def picture(self, place: str, width: int) -> Picture:
        if place == FULL:
            frame = self._full_frame(width, self._rows)
            return picture_of(frame) if frame else Picture({"lines": []})
        view = self.view_at(place)
        if view is None:
            return Picture({"lines": []}) if place == DOCK else self._absence(place, width)
        if self._hello is None:
            rows = card_rows(self._rows)
            if place == DOCK:
                rows = min(rows, self._room or rows, rows if view.viewer.focused else max(self._rows // 2, 8))
            return picture_of(view.frame(width, rows))
        picture, faults = view.tree(self._hello)
        for fault in faults if view.live.committed else ():
            if (note := f"Card {view.live.surface} cannot be drawn natively: {fault}") not in self._verdicts:
                self._verdicts.add(note)
                self.conversation.add_note(note)
        return picture

    def _full_frame(self, width: int, rows: int) -> Frame | None:
        if self.gallery is None:
            return None
        self._view(self.cards()[self.gallery.index]).warn(self.gallery.viewer)
        return self.gallery.draw(width, rows, now=time.monotonic())

    def _absence(self, call: str, width: int) -> Picture:
        live = self.conversation.cards.get(call)
        if live is None:
            return self.stand_in("", "not saved", width)
        why = "replaced by a later version" if live.superseded else self.way_back
        return self.stand_in(live.title, "shown below" if call == self.docked() else why, width)

    def _tick(self, now: float) -> float | None:
        if self.gallery:
            calls = [self.cards()[self.gallery.index].call]
        else:
            calls = [*self._newest(_TICKING), *filter(None, (self.focus, self.docked()))]
        cards = [live for call in dict.fromkeys(calls) if (live := self.conversation.cards.get(call))]
        before, self._visible = self._visible, [self._view(live) for live in cards if not live.superseded]
        for view in (*before, *self._visible):
            view.attachment.visible = view in self._visible
        dirty = len(self._dirty)
        due = earliest(*(view.live.tick(now) for view in self._visible))
        if len(self._dirty) > dirty:
            self._drawn_at = 0.0
        return due

    def _width(self, place: str) -> int:
        return self._widths.get(place, self._columns - (0 if place in (DOCK, FULL) else self._margin))

    # Views and focus

    def cards(self) -> list[SavedCard]:
        return [live for live in self.conversation.cards.values() if live.committed]

    def _newest(self, count: int) -> list[str]:
        """The calls whose blocks are the likeliest to be on screen."""
        return list(islice(reversed(self.conversation.cards), count))

    def _recent(self) -> list[str]:
        return [*self._newest(_RECENT), *filter(None, [self.focus])]

    def _drop(self, call: str) -> None:
        if view := self._views.pop(call, None):
            view.attachment.close()

    def _view(self, live: SavedCard) -> View:
        if live.call not in self._views:
            self._views[live.call] = View(live, self._theme, self._changed)
            self._views[live.call].viewer.invite = self.way_in
        return self._views[live.call]

    def view_at(self, place: str) -> View | None:
        """The card that is drawn whole in the dock or in a block."""
        docked = self.docked()
        live = self.conversation.cards.get(docked or "" if place == DOCK else place)
        if live is None or (place != DOCK and (live.superseded or place == docked or place in self._folded)):
            return None
        return self._view(live)

    def _touch(self, call: str) -> None:
        self._dirty.update((call, *[DOCK] * (call == self.docked()), *[FULL] * bool(self.gallery)))

    def _changed(self, view: View) -> None:
        call = view.live.call
        if call != view.call:
            self._move(view, call)
        self._touch(call)
        if call in self._pinned:
            self._pinned[call] = time.monotonic() + _PINNED_FOR

    def _give_focus(self, call: str | None, docks: bool = False) -> None:
        if self.focus and self.focus != call:
            self._views[self.focus].viewer.leave()
            self._pinned.pop(self.focus, None)
        self.focus, self._focus_docks = call, docks
        if call:
            self._touch(call)

    def _move(self, view: View, call: str) -> None:
        """A view has gone on to a new version, whose block it takes along with the keyboard."""
        earlier, view.call = view.call, call
        self._drop(call)
        self._views[call] = self._views.pop(earlier)
        self._pinned.pop(earlier, None)
        self._dirty.add(earlier)
        if self.focus == earlier:
            self.focus, self._focus_docks = call, True
        if self.gallery and self.gallery.viewer is view.viewer:
            self.gallery.count, self.gallery.index = len(self.cards()), self.cards().index(view.live)

    def _after(self, view: View, effects: list[Effect], place: str | None = None) -> list[Effect]:
        call, viewer = view.live.call, view.viewer
        if viewer.focused and not view.live.committed:
            viewer.leave()
        if viewer.wants_full:
            viewer.wants_full = False
            self._open_gallery(call)
        elif viewer.focused and self.focus != call:
            self._give_focus(call, docks=place == DOCK)
        elif not viewer.focused and self.focus == call:
            self._give_focus(None)
        self._touch(call)
        self.draw()
        return effects

    def _open_gallery(self, call: str) -> None:
        calls = [live.call for live in self.cards()]
        if call in calls:
            self.gallery = Gallery(
                len(calls), lambda at: self._view(self.cards()[at]).viewer, calls.index(call)
            )
            self.draw()

    def _after_gallery(self, effects: list[Effect]) -> list[Effect]:
        assert self.gallery is not None
        self._touch(self.cards()[self.gallery.index].call)
        if self.gallery.closed:
            viewer = self.gallery.viewer
            self.leave()
            viewer.leave()
            self._dirty.update(self._recent())
        self.draw()
        return effects
