"""Which card is drawn where, and which has the keyboard.

A card has a block in the transcript, named by its call. Its message must be on screen before it is sent, so
a card that is focused by key moves to the dock above the editor, unless the host can tell that the block
is in view. A card that follows a file stays in the dock too. Full screen is the third place.
"""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from itertools import islice
from typing import TYPE_CHECKING, Any

from cuecard.agent.conversation import Conversation
from cuecard.agent.entry import Entry
from cuecard.agent.tools import RENDER
from cuecard.hosts.tui.view import Picture, View, one_line, picture_of
from cuecard.nodes import Effect
from cuecard.render.terminal import Theme
from cuecard.render.viewer import Gallery, card_rows

if TYPE_CHECKING:
    from cuecard.render.tsp import Hello

DOCK, FULL = "dock", "full"

_FRAME = 1 / 30
_DRAWN_ON_RESUME = 4
_TICKING = 3
# A file that has been quiet for this many seconds no longer holds its card in the dock.
_PINNED_FOR = 120.0


class Placement:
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
        self._folded = {entry.call for entry in self._cards()[:-_DRAWN_ON_RESUME]}
        self._focus_docks = False
        self._control: str | None = None
        self._pinned: dict[str, float] = {}
        self._layout: tuple[str | None, str | None, bool] = (None, None, False)
        self._dirty = set(conversation.entries)
        self._unsent: dict[str, dict[str, Any]] = {}
        self._sent: dict[str, dict[str, Any]] = {}
        self._redraws: dict[str, float] = {}
        self._ticks: dict[str, float] = {}
        self._drawn_at = 0.0
        self._verdicts: set[str] = set()

    # What the host tells

    def screen(self, columns: int, rows: int, margin: int, background: Any, hello: Any = None) -> None:
        """`margin` is how much narrower than the terminal a block is likely to be."""
        if columns != self._columns:
            self._widths.clear()
        self._columns, self._rows, self._margin = columns, rows, margin
        self._theme = Theme.from_environment(os.environ, background)
        self._hello = None
        if hello is not None:
            from cuecard.render.tsp import NEWEST

            kinds, features = frozenset(hello.get("kinds", NEWEST.kinds)), frozenset(hello["features"])
            self._hello = NEWEST._replace(kinds=kinds, features=features, dark=background != "light")
        for view in self._views.values():
            view.viewer.theme = self._theme
        self._dirty.update(self.conversation.entries, (DOCK, FULL))

    def size(self, place: str, width: int, room: int | None = None) -> None:
        """`room` is the rows that the host can spare for the dock. It would cut off the rest."""
        self._widths[place] = width
        self._room = room or self._room
        self._dirty.add(place)

    def show(self, call: str) -> None:
        """Take note of a call that has begun, ended or been dropped."""
        self._dirty.add(call)
        entry = self.conversation.entries.get(call)
        if entry is None:
            self._views.pop(call, None)
        elif (view := self._view(entry)).following and entry.record.tool == RENDER.name:
            self._pinned[call] = time.monotonic() + _PINNED_FOR
            self._touch(view.entry.call)
        if self.gallery:
            self.gallery.count = len(self._cards())
            self._dirty.add(FULL)
        elif self.focus and (earlier := self.conversation.entries[self.focus]).superseded:
            self._hand_on(earlier)

    # What the person does

    def enter(self, docks: bool = True) -> None:
        """Focus the newest card."""
        if cards := self._cards():
            self._give_focus(cards[-1].call, docks)
            self._view(cards[-1]).viewer.enter()

    def dock(self) -> None:
        """The focused card cannot be operated in its block."""
        self._focus_docks = True

    def leave(self) -> None:
        self.gallery = None
        self._give_focus(None)

    def feed(self, data: str) -> list[Effect]:
        if self.gallery:
            return self._after_gallery(self.gallery.feed(data))
        view = self._views[self.focus] if self.focus else None
        return self._after(view, view.feed(data)) if view else []

    def mouse(self, place: str, action: str, x: int, y: int) -> list[Effect]:
        if self.gallery:
            return self._after_gallery(self.gallery.mouse(action, x, y) if place == FULL else [])
        view = self._view_at(place)
        if view:
            return self._after(view, view.viewer.mouse(action, x, y), place)
        if action == "press" and place in self.conversation.entries and place != self._docked():
            self._open_gallery(place)
        return []

    def event(self, place: str, event: dict[str, Any]) -> list[Effect]:
        view = self._view_at(place)
        return self._after(view, view.event(event), place) if view else []

    def say(self, text: str) -> None:
        if self.gallery:
            self.gallery.viewer.say(text)
        elif self.focus:
            self._views[self.focus].say(text)
        self._dirty.update((FULL, DOCK, *filter(None, [self.focus])))

    # Drawing

    def layout(self) -> dict[str, Any]:
        """What the host must arrange: the place that has the keyboard, the dock and the full screen."""
        focus = DOCK if self.focus and self.focus == self._docked() else self.focus
        return {"focus": focus, "dock": bool(self._docked()), "full": bool(self.gallery)}

    def draw(self) -> None:
        """Draw what has changed. The next click and the next press are judged by what was drawn last."""
        layout = (self.focus, self._docked(), bool(self.gallery))
        if layout != self._layout:
            self._dirty.update(filter(None, (*layout[:2], *self._layout[:2])), (DOCK, FULL))
            self._layout = layout
        if self.focus:
            self._control = self._views[self.focus].viewer.controller.focus or self._control
        waiting = {place for place in self._dirty if place != FULL} if self.gallery else set()
        places, self._dirty = self._dirty - waiting, waiting
        for place in places:
            width = self._widths.get(place, self._columns - (0 if place in (DOCK, FULL) else self._margin))
            try:
                picture = self._picture(place, max(width, 1))
            except Exception as error:
                # A fault in one card must not cost the others their frames.
                picture = one_line("", f"could not be drawn: {error!r}", width, self._theme)
            frame = {**picture.content, "width": width}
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

    def idle(self) -> float | None:
        """Tick and paint what is due. Gives the seconds until something next is."""
        now = time.monotonic()
        self._tick(now)
        for place in [place for place, due in self._redraws.items() if due <= now]:
            del self._redraws[place]
            self._dirty.add(place)
        self._pinned = {call: until for call, until in self._pinned.items() if until > now}
        if self._unsent or now >= self._drawn_at + _FRAME:
            self.flush()
        else:
            return self._drawn_at + _FRAME - now
        due = min([*self._ticks.values(), *self._redraws.values(), *self._pinned.values()], default=None)
        return None if due is None else due - time.monotonic()

    def _picture(self, place: str, width: int) -> Picture:
        if place == FULL:
            frame = self.gallery and self.gallery.draw(width, self._rows, now=time.monotonic())
            return picture_of(frame) if frame else Picture({"lines": []})
        view = self._view_at(place)
        if view is None:
            return Picture({"lines": []}) if place == DOCK else self._stand_in(place, width)
        if self._hello is None:
            rows = card_rows(self._rows)
            if place == DOCK:
                rows = min(rows, self._room or rows, rows if view.viewer.focused else max(self._rows // 2, 8))
            return view.lines(width, rows)
        picture, faults = view.tree(self._hello)
        for fault in faults if view.entry.committed else ():
            if (note := f"Card {view.entry.surface} cannot be drawn natively: {fault}") not in self._verdicts:
                self._verdicts.add(note)
                self.conversation.add_note(note)
        return picture

    def _stand_in(self, call: str, width: int) -> Picture:
        entry = self.conversation.entries.get(call)
        if entry is None:
            return one_line("", "not saved", width, self._theme)
        why = "replaced by a later version" if entry.superseded else "alt+g twice reaches earlier cards"
        return one_line(entry.title, "shown below" if call == self._docked() else why, width, self._theme)

    def _tick(self, now: float) -> None:
        if self.gallery:
            visible = [self._cards()[self.gallery.index].call]
        else:
            visible = [*self._newest(_TICKING), *filter(None, (self.focus, self._docked()))]
        due, self._ticks = self._ticks, {}
        for call in dict.fromkeys(visible):
            entry = self.conversation.entries.get(call)
            if not entry or not entry.committed or entry.superseded or (wait := entry.card.interval) is None:
                continue
            at = due.get(call, now + wait)
            if at <= now:
                entry.tick()
                self._drawn_at = 0.0
                at = max(at + wait, now)
            self._ticks[call] = at

    # Views and focus

    def _cards(self) -> list[Entry]:
        return [entry for entry in self.conversation.entries.values() if entry.committed]

    def _newest(self, count: int) -> list[str]:
        """The calls whose blocks are the likeliest to be on screen."""
        return list(islice(reversed(self.conversation.entries), count))

    def _view(self, entry: Entry) -> View:
        if entry.call not in self._views:
            self._views[entry.call] = View(entry, self._theme, lambda: self._changed(entry.call))
        return self._views[entry.call]

    def _view_at(self, place: str) -> View | None:
        """The card that is drawn whole in the dock or in a block."""
        docked = self._docked()
        entry = self.conversation.entries.get(docked or "" if place == DOCK else place)
        if entry is None or (
            place != DOCK and (entry.superseded or place == docked or place in self._folded)
        ):
            return None
        return self._view(entry)

    def _docked(self) -> str | None:
        if self.focus and self._focus_docks:
            return self.focus
        pinned = (call for call in reversed(self._pinned) if not self.conversation.entries[call].superseded)
        return next(pinned, None)

    def _touch(self, call: str) -> None:
        self._dirty.update((call, *[DOCK] * (call == self._docked()), *[FULL] * bool(self.gallery)))

    def _changed(self, call: str) -> None:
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

    def _hand_on(self, earlier: Entry) -> None:
        """A new version keeps the keyboard, on the same control."""
        later = self.conversation.surface(earlier.surface)
        assert later is not None
        viewer = self._view(later).viewer
        self._give_focus(later.call, docks=True)
        viewer.enter()
        if self._control in viewer.tree.by_id:
            viewer.controller.go_to(self._control)

    def _after(self, view: View, effects: list[Effect], place: str | None = None) -> list[Effect]:
        call, viewer = view.entry.call, view.viewer
        if viewer.focused and not view.entry.committed:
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
        calls = [entry.call for entry in self._cards()]
        if call in calls:
            self.gallery = Gallery(
                len(calls), lambda at: self._view(self._cards()[at]).viewer, calls.index(call)
            )
            self.draw()

    def _after_gallery(self, effects: list[Effect]) -> list[Effect]:
        assert self.gallery is not None
        self._touch(self._cards()[self.gallery.index].call)
        if self.gallery.closed:
            self.leave()
            for view in self._views.values():
                view.viewer.leave()
            self._dirty.update(self._views)
        self.draw()
        return effects
