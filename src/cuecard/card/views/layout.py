"""A diff as one run of lines, of which only the hunks that are looked at are split.

Each file takes a line. Unless it is folded, each of its hunks that is not hidden then takes a line for its
heading, and its own. Heights are summed by file, so hiding a hunk costs its file and not the whole diff.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable
from functools import cached_property
from itertools import accumulate, groupby
from typing import NamedTuple

from cuecard.card.views.changes import paired, without_spacing
from cuecard.catalog.hunks import Hunk, Line, lines_in, parts_of, spans_of

WHOLE_FILE = 10**9
_KEPT_HUNKS = 200


def _height(text: str) -> int:
    """A hunk's heading and its own lines. Most open with their `@@` line, and need no parsing."""
    own = text if text.startswith("@@") else "\n" + text[parts_of(text).start :]
    return 1 + own.count("\n") - own.endswith("\n")


class File:
    """Neighbouring hunks of one path. `fold` says why it is drawn as one line until it is opened."""

    def __init__(self, hunks: list[Hunk], indexes: range) -> None:
        self.hunks = hunks
        self.indexes = indexes
        self.path: str = hunks[0]["file"]
        self.fold = str(hunks[0].get("fold") or "")

    @cached_property
    def bodies(self) -> list[str]:
        """Each hunk's own lines, every one after a line break."""
        return [
            ("\n" + hunk["text"][parts_of(hunk["text"]).start :]).removesuffix("\n") for hunk in self.hunks
        ]

    @cached_property
    def counts(self) -> str:
        added, removed = (sum(body.count(sign) for body in self.bodies) for sign in ("\n+", "\n-"))
        return " ".join([f"+{added:,}"] * bool(added) + [f"−{removed:,}"] * bool(removed))


class Changes:
    """The hunks of a diff, by file."""

    def __init__(self, hunks: list[Hunk]) -> None:
        self.hunks = hunks
        self.files: list[File] = []
        for _, run in groupby(hunks, lambda hunk: hunk["file"]):
            own, start = list(run), self.files[-1].indexes.stop if self.files else 0
            self.files.append(File(own, range(start, start + len(own))))

    def file_of(self, hunk: int) -> int:
        return bisect_right(self.files, hunk, key=lambda file: file.indexes.start) - 1

    @cached_property
    def by_path(self) -> dict[str, int]:
        return {file.path: at for at, file in reversed([*enumerate(self.files)])}

    @cached_property
    def by_id(self) -> dict[str, int]:
        return {hunk["id"]: at for at, hunk in enumerate(self.hunks)}


class Look(NamedTuple):
    """How the person has chosen to see a diff. `context` is the lines to add around a hunk, by its id."""

    is_hidden: Callable[[Hunk], bool] | None
    is_folded: Callable[[File], bool]
    context: dict[str, int]
    ignores_spacing: bool
    rewritten: Callable[[Hunk, list[Line]], list[Line] | None] | None
    """Gives other lines to show in place of a hunk's own."""
    whole: Callable[[Hunk], tuple[list[str], list[Hunk]] | None]
    """Gives the new lines of a hunk's file, and all the hunks of that file."""


class Position(NamedTuple):
    """A position as its file, its hunk (`None` on the file's line) and its line (-1 on the heading)."""

    file: int
    hunk: int | None
    line: int


class Layout:
    """Where each file and hunk of `changes` stands."""

    def __init__(self, changes: Changes, look: Look) -> None:
        self.changes = changes
        self.look = look
        self._lines: dict[int, list[Line]] = {}
        self._hidden: dict[int, int] = {}
        self._insides = [self._inside(file) for file in changes.files]
        self._heights = [offsets[-1] for _, offsets in self._insides]
        self._sum()

    def _inside(self, file: File) -> tuple[list[int], list[int]]:
        """The hunks that show, and the offset of each one's heading, then that of the file's end."""
        look = self.look
        shown = [at for at in file.indexes if not (look.is_hidden and look.is_hidden(self.changes.hunks[at]))]
        self._hidden[file.indexes.start] = len(file.hunks) - len(shown)
        if not shown or look.is_folded(file):
            return [], [1 if shown else 0]
        if look.ignores_spacing or look.rewritten or any(hunk["id"] in look.context for hunk in file.hunks):
            heights = [1 + len(self.lines(at)) for at in shown]
        else:
            heights = [_height(self.changes.hunks[at]["text"]) for at in shown]
        return shown, [*accumulate(heights, initial=1)]

    def _sum(self) -> None:
        self.starts = [*accumulate(self._heights, initial=0)]
        self.total, self.hidden = self.starts[-1], sum(self._hidden.values())

    def refresh(self, file: int, look: Look) -> None:
        """After a change to what is hidden of one file."""
        self.look = look
        self._insides[file] = self._inside(self.changes.files[file])
        self._heights[file] = self._insides[file][1][-1]
        self._sum()

    def shown_in(self, file: int) -> list[int]:
        return self._insides[file][0]

    def at(self, position: int) -> Position:
        file = bisect_right(self.starts, position) - 1
        shown, offsets = self._insides[file]
        offset = position - self.starts[file]
        if not offset:
            return Position(file, None, -1)
        at = bisect_right(offsets, offset) - 1
        return Position(file, shown[at], offset - offsets[at] - 1)

    def heading(self, hunk: int) -> int:
        """For a hunk that does not show, the position of what stands in its place or follows it."""
        file = self.changes.file_of(hunk)
        shown, offsets = self._insides[file]
        return self.starts[file] + (offsets[bisect_right(shown, hunk - 1)] if shown else 0)

    def shows(self, hunk: int) -> bool:
        shown = self.shown_in(self.changes.file_of(hunk))
        return bool(shown) and shown[max(0, bisect_right(shown, hunk) - 1)] == hunk

    def lines(self, index: int) -> list[Line]:
        if index not in self._lines:
            if len(self._lines) >= _KEPT_HUNKS:
                self._lines.clear()
            hunk, look = self.changes.hunks[index], self.look
            lines = lines_in(hunk["text"])
            rewritten = look.rewritten(hunk, lines) if look.rewritten else None
            lines = without_spacing(rewritten or lines) if look.ignores_spacing else rewritten or lines
            above, below = self._context(hunk) if hunk["id"] in look.context else ([], [])
            self._lines[index] = [*above, *paired(lines), *below]
        return self._lines[index]

    def hides_part_of(self, index: int) -> bool:
        def changed(lines: list[Line]) -> list[tuple[str, str]]:
            return [line[:2] for line in lines if line.type != "line"]

        return changed(self.lines(index)) != changed(lines_in(self.changes.hunks[index]["text"]))

    def _context(self, hunk: Hunk) -> tuple[list[Line], list[Line]]:
        """Lines between two hunks go first to the upper one."""
        text, hunks = self.look.whole(hunk) or ([], [])
        old, new = spans_of(hunk["text"])
        others = [(spans_of(each["text"])[1], each["id"]) for each in hunks if parts_of(each["text"]).header]
        if not text or not parts_of(hunk["text"]).header:
            return [], []
        taken = (span.stop + self.look.context.get(id, 0) for span, id in others if span.start < new.start)
        wanted = self.look.context[hunk["id"]]
        start = max(1, new.start - wanted, max(taken, default=1))
        stop = min(
            len(text) + 1, new.stop + wanted, *(span.start for span, _ in others if span.start > new.start)
        )

        def lines(numbers: range, shift: int) -> list[Line]:
            return [
                Line("line", text[at - 1].removesuffix("\r"), at + shift, at)
                for at in numbers
                if at <= len(text)
            ]

        return lines(range(start, new.start), old.start - new.start), lines(
            range(new.stop, stop), old.stop - new.stop
        )
