"""The loop that keeps one card on the terminal until it is answered, dismissed or out of time."""

from __future__ import annotations

import os
import signal
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING

from cuecard.hosts.common.deadline import Deadline
from cuecard.hosts.common.feeding import Feed, within_limit
from cuecard.hosts.common.outcome import INTERRUPTED, Outcome, Status, stopped_by
from cuecard.hosts.tty.console import Console, NoTerminal, open_console
from cuecard.hosts.tty.probe import Probe
from cuecard.hosts.tty.screen import LineScreen, Screen
from cuecard.live import LiveCard, perform
from cuecard.live.clock import earliest
from cuecard.nodes import Effect, Patch, Reply
from cuecard.render.input import Input, Key, Mouse, Report
from cuecard.render.input.base import FULL_SCREEN_KEY
from cuecard.render.viewer import Viewer

if TYPE_CHECKING:
    from cuecard.card.base import BaseCard
    from cuecard.hosts.common.drafts import Draft

_FRAME_SECONDS = 1 / 60
_LONGEST_WAIT = 86_400.0
_PRESSES = (Key("enter"), Key("space"), Key("y"))
_NOTHING_TO_DRAW = "The program draws nothing."


def show(
    card: BaseCard | LiveCard,
    *,
    chunks: Iterable[str] | None = None,
    timeout: float | None = None,
    full: bool = False,
    on_signal: Callable[[int], object] = signal.raise_signal,
    leaving: str = "close",
    greeting: Callable[[], str] = str,
) -> Outcome:
    """Show a card on the terminal, and wait for the person.

    `chunks` is program text still to come: it is fed as it arrives, and then the card is closed. `full`
    takes the whole screen. `timeout` counts from the person's last key, and `leaving` is the hint for Esc.
    A signal to end, other than Ctrl+C's, goes to `on_signal` once the terminal is restored. `greeting` is
    asked once the first frame is out, for a line at the card's foot.
    """
    live = card if isinstance(card, LiveCard) else LiveCard(card)
    if chunks is None and _is_empty(live.card):
        return Outcome.of(live.card, "not_shown", reason=_NOTHING_TO_DRAW)
    try:
        console = open_console()
    except NoTerminal as error:
        if chunks is not None:
            live.feed("".join(within_limit(chunks)), last=True)
        return Outcome.of(live.card, "not_shown", reason=str(error))
    with console:
        session = Session(live, console, full, leaving)
        outcome = session.run(chunks, timeout, greeting)
    if console.ended_by not in (None, "SIGINT"):
        on_signal(signal.Signals[str(console.ended_by)])
    return outcome


def _is_empty(card: BaseCard) -> bool:
    return any(problem.code == "no-root" for problem in card.problems) and not card.tree().children


class _End(Exception):
    def __init__(self, status: Status, reply: str | None = None, reason: str | None = None) -> None:
        self.status, self.reply, self.reason = status, reply, reason


class Session:
    """One showing of one card on a terminal."""

    def __init__(self, live: LiveCard, console: Console, full: bool, leaving: str) -> None:
        self._live, self._console, self._leaving = live, console, leaving
        self._attachment = live.attach(self)
        self._viewer = Viewer(self._attachment)
        self._screen: Screen = LineScreen(console, self._viewer)
        self._is_open = False
        self._full = self._always_full = full
        self._feed: Feed | None = None
        self._verdicts: list[str] = []
        self._changed = True
        self._painted_at = 0.0
        self._animate_at: float | None = None
        self._deadline = Deadline(None, 0)
        self._notice = ""
        self._draft: Draft | None = None
        self._greeting: Callable[[], str] = str

    def apply(self, patches: Sequence[Patch]) -> None:
        self._viewer.apply(patches)
        self._changed = True

    def reload(self) -> None:
        self._viewer.reload()
        self._changed = True

    def run(
        self, chunks: Iterable[str] | None, timeout: float | None, greeting: Callable[[], str]
    ) -> Outcome:
        self._deadline, self._greeting = Deadline(timeout, time.monotonic()), greeting
        self._feed = None if chunks is None else Feed(chunks, self._console.wake)
        self._viewer.enter()
        keep = False
        with ExitStack() as cleanup:
            cleanup.callback(self._attachment.close)
            probe = cleanup.enter_context(Probe(self._console, os.environ))
            cleanup.callback(lambda: self._close(keep))
            try:
                if hello := probe.ask():
                    from cuecard.hosts.tty.tern import TernScreen

                    self._screen = TernScreen(probe.link, self._viewer.controller, hello, self._verdicts)
                self._open()
                while True:
                    self._turn()
            except NoTerminal as error:
                end = _End("dismissed", reason=str(error))
            except _End as reached:
                end, keep = reached, reached.status != "not_shown"
        return Outcome.of(self._live.card, end.status, end.reply, end.reason, self._verdicts)

    def _turn(self) -> None:
        self._take_signals()
        self._take_text()
        now = time.monotonic()
        draft_at = self._follow_draft(now)
        self._attachment.visible = self._screen.visible
        tick_at = self._live.tick(now)
        self._notify(self._deadline.countdown(now) or self._live.warning or "")
        paint_at = self._painted_at + _FRAME_SECONDS if self._changed else self._animate_at
        if paint_at is not None and paint_at <= now:
            self._paint()
            self._greet()
            paint_at = now if self._changed else self._animate_at
        if self._deadline.has_passed(now):
            raise _End("timed_out")
        due = earliest(paint_at, tick_at, draft_at, self._deadline.next(now))
        wait = None if due is None else min(_LONGEST_WAIT, max(0.0, due - time.monotonic()))
        for item in self._console.read(wait):
            self._take(item)

    def _greet(self) -> None:
        text, self._greeting = self._greeting(), str
        if text:
            self._screen.viewer.say(text)
            self._changed = True

    def _follow_draft(self, now: float) -> float | None:
        """Gives the time at which to look again."""
        viewer = self._screen.viewer
        if not viewer.wants_editor and (self._draft is None or self._draft.is_over):
            return None
        from cuecard.hosts.common.drafts import POLL_SECONDS, Draft

        if viewer.wants_editor or self._draft is None:
            viewer.wants_editor, self._draft = False, Draft(viewer.controller)
            self._open_target(str(self._draft.path))
        if self._draft.poll():
            self._deadline.renew(time.monotonic())
            self._changed = True
        return now + POLL_SECONDS

    def _notify(self, notice: str) -> None:
        """Keep a line at the card's foot, unless the viewer has something of its own to say there."""
        viewer = self._screen.viewer
        if viewer.note in ("", self._notice) and viewer.note != notice:
            viewer.say(notice)
            self._changed = True
        self._notice = notice

    def _take_signals(self) -> None:
        console = self._console
        self._end_if_told()
        arrived = {name for name in ("SIGTSTP", "SIGCONT", "SIGWINCH") if name in console.signals}
        for name in arrived:
            while name in console.signals:
                console.signals.remove(name)
        if "SIGTSTP" in arrived:
            self._suspend()
        elif arrived:
            if "SIGCONT" in arrived:
                console.take_over()
            self._screen.resized()
            self._changed = True

    def _end_if_told(self) -> None:
        if ending := self._console.ended_by:
            raise _End("dismissed", reason=stopped_by(ending))

    def _suspend(self) -> None:
        with self._away():
            self._console.suspend()

    def _take_text(self) -> None:
        if self._feed is None:
            return
        text, ended = self._feed.take()
        self._live.feed(text, last=ended)
        if ended:
            self._feed = None
            if _is_empty(self._live.card):
                raise _End("not_shown", reason=_NOTHING_TO_DRAW)

    def _take(self, item: Input) -> None:
        if item == Key("ctrl+c"):
            raise _End("dismissed", reason=INTERRUPTED)
        if item == Key("ctrl+z"):
            self._suspend()
            return
        if self._changed and (item in _PRESSES or (isinstance(item, Mouse) and item.action == "press")):
            self._paint()  # No frame is skipped that shows what a press is about to send.
        self._live.catch_up()
        controller, acts = self._viewer.controller, self._attachment.acts
        focus = controller.focus
        effects = self._screen.take(item)
        if self._attachment.acts != acts or not isinstance(item, Report | Mouse):
            self._deadline.renew(time.monotonic())
        self._changed = True
        self._perform(effects)
        viewer = self._screen.viewer
        toggled, viewer.wants_full = viewer.wants_full and not self._always_full, False
        if not controller.focused:
            if self._always_full or not self._full:
                raise _End("dismissed")
            toggled = True
            controller.enter()
            controller.go_to(focus or "")
        if toggled:
            self._close(keep=False)
            self._full = not self._full
            self._open()

    def _paint(self) -> None:
        now = time.monotonic()
        if self._screen.failed:
            self._close(keep=False)
            self._screen = LineScreen(self._console, self._viewer)
            self._open()
        interval = self._screen.paint(now)
        # Measured from the end, so that slow frames leave time for input.
        self._changed, self._painted_at = False, time.monotonic()
        self._animate_at = None if interval is None else now + interval

    def _perform(self, effects: Sequence[Effect]) -> None:
        perform(effects, self._open_target, self._copy)
        if replies := [effect.text for effect in effects if isinstance(effect, Reply)]:
            raise _End("answered", "\n\n".join(replies))

    def _copy(self, text: str) -> None:
        from cuecard.hosts.common.clipboard import copy

        self._console.write(copy(text))

    def _open_target(self, target: str) -> None:
        import subprocess

        from cuecard.hosts.common.opening import open_target

        folder = self._live.folder

        def edit(command: list[str]) -> None:
            keys, screen = self._console.input_fd, self._console.output_fd
            with self._away():
                subprocess.run(command, cwd=folder, stdin=keys, stdout=screen, stderr=screen, check=False)

        if trouble := open_target(target, folder, edit):
            self._screen.viewer.say(trouble)

    @contextmanager
    def _away(self) -> Iterator[None]:
        """Lend the terminal to another program."""
        self._close(keep=False)
        try:
            with self._console.lent():
                yield
        finally:
            self._end_if_told()  # A stopped job that is killed must not draw over the shell.
            self._open()

    def _open(self) -> None:
        viewer = self._screen.viewer
        viewer.invite = None if self._full else FULL_SCREEN_KEY
        viewer.leaving = "back" if self._full and not self._always_full else self._leaving
        self._is_open = self._changed = True
        self._screen.open(self._full)

    def _close(self, keep: bool) -> None:
        if self._is_open:
            self._is_open = False
            if keep:
                self._screen.viewer.retire()
            with suppress(NoTerminal):
                self._screen.close(keep)
