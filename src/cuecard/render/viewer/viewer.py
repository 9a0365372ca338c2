"""One card in a frame of a given size, operated by keys and the mouse."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Iterable, Sequence
from contextlib import suppress
from math import inf

from cuecard.nodes import ROOT, Branch, Effect, Event, Operable, Patch, Tree
from cuecard.nodes.focus import PAGED
from cuecard.nodes.phase import Phase, phase_of
from cuecard.render.input import Controller, key_name
from cuecard.render.input.base import FULL_SCREEN_KEY, BaseViewer
from cuecard.render.input.consent import DWELL, Clock, Pointer
from cuecard.render.input.hints import Hint, all_hints, card_hints, control_hints, takes_arrows
from cuecard.render.input.keys import typed
from cuecard.render.terminal import (
    BLANK,
    Hit,
    Line,
    Painter,
    Theme,
    ViewState,
    crop,
    hit_at,
    pad,
    styled,
    wrap,
)
from cuecard.render.viewer import panel
from cuecard.render.viewer.body import (
    Window,
    largest_page,
    last_buttons,
    new_notice,
    smallest_page,
    wrapping_pages,
)
from cuecard.render.viewer.border import Border
from cuecard.render.viewer.frame import Frame

_SCROLL_KEYS = ("shift+up", "shift+down", "shift+pageup", "shift+pagedown")
_PAN_KEYS = {"shift+left": -1, "shift+right": 1}
_WHEEL = {"up": -3, "down": 3}
_NARROWEST, _SHORTEST = 8, 4
_NOTE_ROWS = 3
_FIRST_HINTS = 3
_ANIMATION_SECONDS = 0.1


class Viewer(BaseViewer):
    """A card as lines of a terminal. `clock` times what the person has had the chance to see."""

    def __init__(
        self,
        card: Operable,
        theme: Theme | None = None,
        *,
        invite: str | None = FULL_SCREEN_KEY,
        clock: Clock = time.monotonic,
    ) -> None:
        super().__init__(Controller(card, clock), invite)
        self.theme = theme or Theme()
        self.controller.watchers.append(self._changed)
        self._painter = Painter(self.tree, self.theme, operated=True)
        self._window = Window()
        self._pan = 0
        self._follows = False  # Whether the window goes where the focus does. Scrolling by hand ends that.
        self._unseen = False  # Whether the focused control was out of view in the last frame.
        self._notice: str | None = None  # One that the last key or click brought up.
        self._question: panel.QuestionPanel | None = None
        # The last frame, which is what a pointer's cells and a message's room refer to.
        self._lines: list[Line] = []
        self._border = Border(80, False)
        self._rows: int | None = None
        self._hover: str | None = None
        self._option: tuple[str, object] | None = None  # The one under the mouse, with its field's id.
        self._messages: dict[str, Sequence[Effect]] = {}  # Those that it holds whole.
        self._earlier: deque[tuple[float, list[Line]]] = deque()  # Frames lost to a patch, and when.
        self._changed_by_itself = False
        self._last_click = (-9, -9)
        self._keys = Window()
        self._clicked = False  # Whether a click placed the focus, so that the button must stay where it is.
        self._page = 0
        self._paged_for: object = None
        self._pages_fit = False

    @property
    def tree(self) -> Tree:
        return self.controller.tree

    @property
    def _is_preview(self) -> bool:
        return not phase_of(self.tree.root.props).complete

    def apply(self, patches: Iterable[Patch]) -> None:
        self._changed_by_itself = True
        super().apply(patches)

    def reload(self, card: Operable | None = None) -> None:
        self._changed_by_itself = True
        super().reload(card)

    # Input

    def enter(self) -> None:
        """Focus the first control. The card stays scrolled as it is, so that it is read from its top."""
        super().enter()
        self._follows = self._clicked = self._unseen = False

    def retire(self) -> None:
        super().retire()
        self._hover, self._clicked, self._window.start = None, False, 0

    def key(self, name: str) -> list[Effect]:
        self._hover, self._option, self._clicked = None, None, False
        scrolls = self._unseen or (self.controller.lists_keys and self._keys.hidden)
        if name in _SCROLL_KEYS or (scrolls and f"shift+{name}" in _SCROLL_KEYS):
            self._spare_key(name)
            return []
        if name in _PAN_KEYS and self._pans():
            least, most = self._painter.pan_range
            moved = min(most, max(least, self._pan)) + _PAN_KEYS[name] * (self._border.inner // 3)
            self._pan = min(most, max(least, moved))
            return []
        unseen, self._follows, self._unseen = self._unseen, True, False
        if unseen and name not in ("escape", FULL_SCREEN_KEY) and not self._is_typing(name):
            return []  # This key only brings the control into view.
        return super().key(name)

    def _pans(self) -> bool:
        """Whether a diagram is wider than the card, and no field needs the keys that move it."""
        control = self.controller.control
        return self._painter.pan_range != (0, 0) and not (control and control.kind in ("input", "slider"))

    def _is_typing(self, name: str) -> bool:
        control = self.controller.control
        return control is not None and control.kind == "input" and bool(typed(name))

    def paste(self, text: str) -> list[Effect]:
        self._follows = True
        return super().paste(text)

    def mouse(self, action: str, x: int, y: int) -> list[Effect]:
        """`action` is `press`, `drag`, `move`, or the wheel's `up` or `down`, at a cell of the last frame."""
        hit = self._hit(x, y)
        if action in _WHEEL:
            if page := self._scrolling_page(hit, _WHEEL[action]):
                return self.controller.send(Event(page.id, "scroll", _WHEEL[action]))
            self._scrolled().scroll(_WHEEL[action])
            self._follows = False
        elif action == "press" and 0 <= y < len(self._lines):
            return self._click(hit, self._pointer(x, y))
        elif action == "drag" and hit and (control := self.controller.control):
            if control.kind == "slider" and hit.id == control.id:
                return self._click(hit, Pointer())
        elif action == "move":
            hover = hit.id if hit and hit.type == "press" else None
            if hover != self._hover:
                self._hover = hover
                self.controller.consent.steer()
            option = (hit.id, hit.value) if hit and hit.type in ("change", "select", "tick") else None
            if option and option != self._option:
                self.controller.hover(*option)
            self._option = option
        return []

    def can_scroll(self, action: str, x: int, y: int) -> bool:
        """Whether a turn of the wheel there would move anything."""
        rows = _WHEEL[action]
        return self._scrolling_page(self._hit(x, y), rows) is not None or self._scrolled().can_scroll(rows)

    def _pointer(self, x: int, y: int) -> Pointer:
        (last_x, last_y), self._last_click = self._last_click, (x, y)
        hit = self._hit(x, y)
        others = (until for until, lines in self._earlier if _hit_in(lines, x, y) != hit)
        return Pointer(y == last_y and abs(x - last_x) <= 1, max(others, default=-inf))

    def _click(self, hit: Hit | None, pointer: Pointer) -> list[Effect]:
        self.note = ""
        controller = self._operated()
        if hit is None or hit.type == "hint":
            if not self.focused:
                self.enter()
            elif hit:
                with suppress(ValueError):
                    return self._click_key(key_name(hit.value), pointer)
            return []
        self._follows, self._clicked = hit.type != "press", True
        self._unseen = False
        events = hit.events or [Event(hit.id, "menu" if hit.type == "menu" else "focus")]
        effects = controller.click(*events, pointer=pointer)
        if hit.type == "caret" and (field := controller.control) and field.id == hit.id:
            editor = controller.editor(field)
            editor.caret = min(hit.value, len(editor.text))
        return effects

    def _hit(self, x: int, y: int) -> Hit | None:
        return _hit_in(self._lines, x, y)

    def _scrolling_page(self, hit: Hit | None, rows: int) -> Branch | None:
        page = self.tree.by_id.get(hit.id) if hit and not self.controller.asking else None
        if page is None or page.kind not in PAGED:
            return None
        above = page.props.get("offset", 0)
        below = page.props.get("total", 0) - above - len(page.props.get("rows", ()))
        return page if (above if rows < 0 else below) > 0 else None

    def _scrolled(self) -> Window:
        if self.controller.lists_keys:
            return self._keys
        return self._question.window if self._question and self.controller.asking else self._window

    def _spare_key(self, name: str) -> None:
        self._scrolled().key(name)
        self._follows = self._follows and self.controller.lists_keys

    def _changed(self, patches: Sequence[Patch] | None) -> None:
        if patches is None:
            self._painter, self._paged_for, self._page = (
                Painter(self.tree, self.theme, operated=True),
                None,
                0,
            )
        elif self._follows and self.focused and not self._is_preview:
            self._notice = new_notice(patches) or self._notice

    # Drawing

    def draw(
        self,
        width: int,
        rows: int | None = None,
        *,
        fill: bool = False,
        now: float = 0.0,
        repage: bool = True,
    ) -> Frame:
        """The card in at most `rows` lines, or with `fill` in exactly that many.

        `now` is a clock in seconds, for what moves. With `repage`, the card is told what a page holds.
        """
        if self._painter.theme is not self.theme:
            self._painter.theme = self.theme
        self._border = Border(max(width, _NARROWEST), self.focused)
        self._rows = None if rows is None else max(rows, _SHORTEST)
        if repage:
            self._painter.rows, self._painter.full = self._rows, fill
        self._messages = {}
        lines = self._compose(fill, now, repage)
        self._note_frame()
        if width < _NARROWEST:
            lines = [pad(crop(line, max(0, width), ""), width) for line in lines]
        self._lines = lines[:rows]
        return Frame(self._lines, self.theme, _ANIMATION_SECONDS if self._painter.animating else None)

    def _note_frame(self) -> None:
        consent = self.controller.consent
        consent.show(self._messages)
        consent.painted()
        if self._changed_by_itself and self._lines:
            now = consent.clock()
            self._earlier.append((now, self._lines))
            while self._earlier[0][0] < now - DWELL:
                self._earlier.popleft()
        self._changed_by_itself = False

    def _compose(self, fill: bool, now: float, repage: bool) -> list[Line]:
        border, rows, root = self._border, self._rows, self.tree.root
        inside = None if rows is None else rows - 2
        notes = self._notes()[: None if inside is None else inside // 3]
        room = None if inside is None else inside - len(notes)
        buttons, pinned = self._pinned(room, now)
        if room is not None and repage:
            self._fit_pages(room - len(pinned), buttons, now)

        effects = self.controller.preview(self.controller.focus)
        message = self._message(effects, inside)
        if self.controller.asking or self.controller.lists_keys:
            pinned, notes = [], []
        state, notice = self._state(now, buttons), None
        if self._notice:
            # Drawn as if it had the focus, a node tells where it is.
            notice = self._painter.draw(root, border.inner, state._replace(focus=self._notice)).focus
            self._notice = None
        body = self._painter.draw(root, border.inner, state)
        if pinned and (message or not body.height) and room is not None:
            # The gap above the buttons is the first thing to give way.
            pinned = pinned[body.height + len(pinned) + len(message) > room or not body.height :]
        taken = len(pinned) + len(notes) + len(message)
        shown = body.height if inside is None else max(0, min(body.height, inside - taken))
        if fill and inside is not None:
            shown = max(0, inside - taken)
        foot = [*border.sides([*pinned, *notes]), *message]
        kept = len(self._lines) - 2 - taken
        if self._clicked and message and pinned and not self.controller.asking and 0 < kept <= shown:
            # The message covers the end of the body, and the button waits under the pointer.
            shown, foot = kept, [*message, *border.sides([*pinned, *notes])]

        window = self._window
        window.resize(shown, body.height)
        if notice:
            window.reveal(*notice)
        if self._follows and body.focus:
            window.reveal(*body.focus)
        # A script that takes keys is operated as a whole, wherever it is scrolled to.
        spot = None if self.controller.control is root else body.focus
        self._unseen = spot is not None and not self._follows and not window.shows(spot.row)
        visible = body.rows(window.start, min(body.height, window.start + shown))
        visible = [*visible, *[BLANK] * (shown - len(visible))]
        lines = [border.top(root.props), *border.sides(visible, window.start, body.height), *foot]
        return [*lines[: None if rows is None else rows - 1], self._bottom(effects)]

    def _state(self, now: float, omitted: Sequence[Branch] = ()) -> ViewState:
        controller, control = self.controller, self.controller.control
        state = ViewState(
            hover=self._hover, now=now, omit=frozenset(branch.id for branch in omitted), pan=self._pan
        )
        if control is None or controller.asking:
            return state
        state = state._replace(focus=control.id)
        if control.kind == "input":
            editor = controller.editor(control)
            return state._replace(draft=editor.text, caret=editor.caret)
        if control.kind == "select":
            return state._replace(menu=controller.is_open(control), option=controller.highlight(control))
        return state._replace(draft=controller.digits(control))

    def _notes(self) -> list[Line]:
        root = self.tree.root.props
        tone = "error" if phase_of(root) is Phase.DISABLED else "muted"
        notes = ((root.get("note"), tone), (self.note, "warning"))
        return [
            line
            for text, style in notes
            if text
            for line in wrap(text, self._border.inner, style)[:_NOTE_ROWS]
        ]

    def _pinned(self, room: int | None, now: float) -> tuple[list[Branch], list[Line]]:
        """The buttons that stay below the body, and their lines after a gap."""
        root, width = self.tree.root, self._border.inner
        buttons, at_end = last_buttons(root)
        if buttons and not at_end and room is not None and not self._is_preview:
            # What only reads may go before them, in a card that scrolls.
            last = self.controller.ring.controls[-1:]
            if all(control in buttons or control.parent in buttons for control in last):
                at_end = self._painter.draw(root, width, self._state(now)).height > room
        if not buttons or not at_end:
            return [], []
        state = self._state(now, buttons)
        block = self._painter.draw_buttons(buttons, width, state)
        if not block.height or (room is not None and block.height > room // 3):
            return [], []
        return buttons, [BLANK, *block.rows()]

    def _fit_pages(self, room: int, buttons: Sequence[Branch], now: float) -> None:
        root, ring = self.tree.root, self.controller.ring
        # A card that is arriving only grows, so once it overflows, no size of page will help.
        if (self._is_preview and self._page and not self._pages_fit) or not ring.pages:
            return

        def height_with(page: int) -> int:
            if page != self._page:
                self._page = page
                self.controller.send(Event(ROOT, "resize", page))
            return self._painter.draw(root, self._border.inner, self._state(now, buttons)).height

        def situation() -> object:
            # How many wrapped lines fit depends on which they are.
            wrapped = [page.props["rows"][:1] for page in wrapping_pages(ring.pages)]
            return room, self._border.inner, self._is_preview or len(ring.controls), list(ring.pages), wrapped

        # While nothing else changes, a page only shrinks, so that it does not twitch as the cursor moves.
        if situation() != self._paged_for or (self._pages_fit and height_with(self._page) > room):
            for listing in [page for page in ring.pages if page.props.get("fits")]:
                self.controller.send(Event(listing.id, "width", self._border.inner))
            smallest = smallest_page(ring.pages)
            page, self._pages_fit = largest_page(smallest, max(1, room), height_with)
            height_with(page if self._pages_fit or not wrapping_pages(ring.pages) else smallest)
            self._paged_for = situation()

    def _message(self, effects: Sequence[Effect], inside: int | None) -> list[Line]:
        if asking := self.controller.asking:
            if self._question is None or self._question.effects is not asking.effects:
                self._question = panel.QuestionPanel(asking.effects)
            return self._question.draw(self._border, inside)
        self._question = None
        if self.controller.lists_keys:
            return panel.keys(all_hints(self.controller), self._border, inside, self._keys)
        if not effects or self._in_edge(effects):
            return []
        lines, whole = panel.preview(effects, self._border, panel.preview_rows(self._rows))
        self._note_message(self.controller.focus, effects, whole)
        return lines

    def _note_message(self, id: str | None, effects: Sequence[Effect], whole: bool) -> None:
        if id and whole:
            self._messages[id] = effects

    def _in_edge(self, effects: Sequence[Effect]) -> bool:
        return self._clicked and bool(effects) and panel.one_line(effects, self._border.room)[1]

    def _bottom(self, effects: Sequence[Effect]) -> Line:
        border, controller = self._border, self.controller
        if not controller.asking and not controller.lists_keys:
            if self._hover != controller.focus and (hovered := controller.preview(self._hover)):
                line, whole = panel.one_line(hovered, border.room)
                self._note_message(self._hover, hovered, whole)
                return border.bottom(line)
            if self._in_edge(effects):
                line = panel.one_line(effects, border.room)[0]
                self._note_message(controller.focus, effects, True)
                again = styled("click again", "muted")
                return border.bottom(line, again if line.width + again.width + 3 <= border.room else BLANK)
        window = self._scrolled()
        below = window.hidden - window.start
        more = styled(f"↓ {below:,} more", "muted") if below and not controller.asking else BLANK
        if self.focused:
            own = [] if self._unseen or controller.lists_keys else control_hints(controller)
            hints, kept = [*own, *self._viewing_hints()], card_hints(controller, self.leaving)
            if self._unseen and not controller.lists_keys:
                kept = [("tab", "to operate"), *kept[-1:]]
            return border.keys(hints, kept, more, min(len(own), _FIRST_HINTS))
        operable = not self._is_preview and controller.ring.controls
        if self.invite and (operable or window.hidden or self._pans()):
            return border.keys([], [(self.invite, "to operate" if operable else "to scroll")], more)
        return border.bottom(BLANK, more)

    def _viewing_hints(self) -> list[Hint]:
        controller = self.controller
        hints: list[Hint] = []
        if self._scrolled().hidden:
            shifted = not controller.asking and not self._unseen and takes_arrows(controller.control)
            hints.append(("shift+↑↓", "scroll card") if shifted else ("↑↓", "scroll"))
        if self._pans() and not controller.asking:
            hints.append(("shift+←→", "scroll diagram"))
        gains = self._window.hidden or controller.ring.pages or self._painter.pictured
        if self.invite and not controller.asking and gains:
            hints.append((FULL_SCREEN_KEY, "full screen"))
        return hints


def _hit_in(lines: Sequence[Line], x: int, y: int) -> Hit | None:
    return hit_at(lines[y], x) if 0 <= y < len(lines) and x >= 0 else None
