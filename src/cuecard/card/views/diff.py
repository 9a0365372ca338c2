"""A diff as it is drawn: its files, headings and lines, and the comments and notes that hang from them."""

from __future__ import annotations

import re
from itertools import takewhile
from typing import Any

from cuecard.card.view import Place
from cuecard.card.views.changes import against, as_shown
from cuecard.card.views.comments import CommentedView, Spot
from cuecard.card.views.layout import Changes, Layout, Look
from cuecard.card.views.paged import Kept, Row, Window
from cuecard.catalog.hunks import Hunk, Line, lines_in, parts_of, spans_of, written_range
from cuecard.catalog.marks.comments import Comment, Numbered
from cuecard.catalog.marks.reviews import Review
from cuecard.nodes import Props
from cuecard.patterns import pattern

SIDE_BY_SIDE_FROM = {"split": 70, "auto": 140}

_NONE = Review()
_HUNK_BUTTONS = [["y", "Accept"], ["n", "Reject"]]
_FILE_BUTTONS = [["Y", "Accept file"], ["N", "Reject file"], ["c", "Comment"]]
_SIGNS = {"add": "+", "del": "-", "line": " "}
_PLACE = pattern(r"(?:\./)?(.*?)(?::(\d{1,9})(?:[-:]\d+)?)?", re.DOTALL)


class DiffView(CommentedView):
    """The cursor is remembered by its hunk, so it stays on it when the diff changes around it."""

    subjects = ("hunks",)
    whole = "the whole review"

    def __init__(self, place: Place) -> None:
        super().__init__(place)
        self.changes = Changes([])
        self.layout: Layout
        self._marks = Kept[Review]()
        self._changes = Kept[Changes]()
        self._layout = Kept[Layout]()
        self._discussed = Kept[frozenset[str]]()
        self._notes = Kept[dict[Spot | None, list[Row]]]()

    @property
    def marks(self) -> Review:
        held = self.place.held(self.props["name"]) if self.is_named else None
        # A field of another kind may have the same name.
        held, hunks, path = (
            held if isinstance(held, Review) else _NONE,
            self.props.get("hunks"),
            self.props.get("path"),
        )
        start = held.replace(path=path) if path and held is _NONE else held
        return self._marks.get(lambda: start.follow([] if hunks is None else hunks), held, hunks, path)

    # Layout

    def prepare(self) -> int:
        hunks = self.marks.diff.shown
        self.changes = self._changes.get(lambda: Changes(hunks), hunks)
        self.layout = self._layout.get(lambda: Layout(self.changes, self._look()), *self._layout_inputs())
        return self.layout.total

    def relayout(self, file: int) -> None:
        """After verdicts on hunks of this file alone."""
        if self.hiding:
            self.layout.refresh(file, self._look())
        self._layout.put(self.layout, *self._layout_inputs())

    def _layout_inputs(self) -> tuple[object, ...]:
        memory, review, hiding = self.place.memory, self.marks, self.hiding
        hidden = (
            (review.verdicts, review.settled, review.round, self._in_discussion()) if hiding else (None,) * 4
        )
        since = review.outdated if memory.get("since") else None
        chosen = (memory.get(name) for name in ("folds", "context", "spacing"))
        return self.changes, self.place.reader is None, hiding, since, *hidden, *chosen

    @property
    def hiding(self) -> str | None:
        """`decided` or `settled`: which hunks are left out. In a new round it is those that were settled."""
        settled, (choice, round) = self.marks.settled, self.place.memory.get("decided", (None, 0))
        if self.place.static or not self.is_named:
            return None
        if choice and round == settled:
            return "decided" if choice == "hide" else None
        return "settled" if settled else None

    def _in_discussion(self) -> frozenset[str]:
        """The hunks with a comment that is no older than their verdict."""
        review = self.marks

        def find() -> frozenset[str]:
            about = (
                (one, self._hunk_at_line(one.file, one.side, one.last)) for one in review.comments.values()
            )
            hunks = ((one, self.changes.hunks[at]["id"]) for one, at in about if at is not None)
            return frozenset(
                id
                for one, id in hunks
                if not one.sent or id not in review.verdicts or one.sent >= review.verdicts[id].sent
            )

        return self._discussed.get(find, review.comments, self.changes, review.round)

    def _look(self) -> Look:
        memory, review, hiding, static = self.place.memory, self.marks, self.hiding, self.place.static
        discussed = self._in_discussion() if hiding == "settled" else frozenset()
        toggled = set(memory.get("folds", ()))

        def is_hidden(hunk: Hunk) -> bool:
            if hiding == "decided":
                return hunk["id"] in review.verdicts
            return review.is_settled(hunk) and hunk["id"] not in discussed

        def since(hunk: Hunk, lines: list[Line]) -> list[Line] | None:
            earlier = [line for one in self.earlier(hunk) for line in lines_in(one.hunk["text"])]
            return against(earlier, lines) if earlier else None

        return Look(
            is_hidden if hiding else None,
            lambda file: not static and bool(file.fold) != (file.path in toggled),
            memory.get("context", {}),
            bool(memory.get("spacing")) and not static,
            since if memory.get("since") and review.outdated and not static else None,
            self._whole,
        )

    def earlier(self, hunk: Hunk) -> list[Any]:
        """The verdicts on what stood in the place of a hunk that has changed since it was reviewed."""
        review = self.marks
        is_new = hunk["id"] in review.fresh or hunk["id"] not in review.verdicts
        return review.earlier(hunk) if review.outdated and is_new else []

    def _whole(self, hunk: Hunk) -> tuple[list[str], list[Hunk]] | None:
        reader = self.place.reader
        sides = reader.sides(hunk) if reader else None
        return (sides[1], self.marks.diff.by_file[hunk["file"]]) if sides else None

    def _hunk_at_line(self, path: str, side: str, line: int) -> int | None:
        file = self.changes.by_path.get(path)
        indexes = () if file is None else self.changes.files[file].indexes
        return next(
            (at for at in indexes if line in spans_of(self.changes.hunks[at]["text"])[side == "new"]), None
        )

    def hunk_at(self, position: int) -> int:
        """On a file's line, that is the file's first."""
        file, hunk, _ = self.layout.at(position)
        return (
            hunk if hunk is not None else (self.layout.shown_in(file) or self.changes.files[file].indexes)[0]
        )

    def line_at(self, position: int) -> Line | None:
        """`None` for the line of a file or of a heading."""
        _, hunk, line = self.layout.at(position)
        return None if hunk is None or line < 0 else self.layout.lines(hunk)[line]

    # The cursor

    def move(self, window: Window) -> None:
        if not self.layout.total:
            return
        cursor = max(0, min(window.cursor, self.layout.total - 1))
        _, on, line = self.layout.at(cursor)
        hunk = self.changes.hunks[self.hunk_at(cursor)]
        self.place.memory["at"] = {
            "hunk": hunk["id"],
            "file": hunk["file"],
            "base": spans_of(hunk["text"])[0].start,
            "line": None if on is None else line,
            "above": cursor - window.top,
            "round": self.marks.settled,
        }

    def anchor_of(self, window: Window) -> Window:
        at, changes, layout = self.place.memory.get("at"), self.changes, self.layout
        if (at["round"] if at else 0) != self.marks.settled:
            return self._at_the_news(window)
        if at is None or at["file"] not in changes.by_path:
            return super().anchor_of(window)
        file = changes.by_path[at["file"]]
        hunk = changes.by_id.get(at["hunk"])
        if hunk is None or spans_of(changes.hunks[hunk]["text"])[0].start != at["base"]:
            indexes = changes.files[file].indexes
            hunk = min(
                indexes, key=lambda one: abs(spans_of(changes.hunks[one]["text"])[0].start - at["base"])
            )
        if at["line"] is None:
            cursor = layout.starts[changes.file_of(hunk)]
        else:
            cursor = layout.heading(hunk) + (
                min(at["line"] + 1, len(layout.lines(hunk))) if layout.shows(hunk) else 0
            )
        return window._replace(top=cursor - at["above"], cursor=cursor)

    def _at_the_news(self, window: Window) -> Window:
        """A round starts at the first hunk that has changed, or that should have."""
        review = self.marks
        ignored = (id for id, one in review.verdicts.items() if review.is_ignored(one.hunk))
        news = map(self.changes.by_id.get, (*review.fresh, *ignored))
        first = min((at for at in news if at is not None), default=None)
        if first is None or not window.total:
            return window
        heading = self.layout.heading(first)
        return window._replace(top=self.reach(min(heading, window.total - 1), window).start, cursor=heading)

    # Rows

    @property
    def mode(self) -> str:
        return str(self.place.memory.get("mode") or self.props.get("mode") or "auto")

    @property
    def is_side_by_side(self) -> bool:
        return self.width >= SIDE_BY_SIDE_FROM.get(self.mode, 10**9)

    def beside(self, position: int) -> int | None:
        line = self.line_at(position) if self.is_side_by_side else None
        if line is None or line.type != "add" or line.partner is None:
            return None
        at = self.layout.at(position).line
        above = self.layout.lines(self.hunk_at(position))[max(0, at - self.room()) : at][::-1]
        run = [each.type for each in takewhile(lambda each: each.type in ("add", "del"), above)]
        is_parted = any(self.around(position - back)[1] for back in range(1, len(run) + 1))
        return (
            None if is_parted or len(run) == self.room() or "del" not in run else position - run.count("del")
        )

    def height(self, row: Row) -> int:
        if row["type"] in ("file", "hunk", "note"):
            return 1
        if row["type"] == "comment":
            return super().height(row)
        return self.wrapped(row["text"], self.width // 2 + 9 if self.is_side_by_side else 13)

    def line(self, position: int, window: Window) -> Row:
        file, hunk, at = self.layout.at(position)
        if hunk is None:
            return self._file_row(file)
        if at < 0:
            return self._heading(hunk, window, with_file=position == window.top and not window.scrolling)
        line = self.layout.lines(hunk)[at]
        text, words = as_shown(line)
        row: Row = {"type": line.type, "text": text.strip() if line.type == "note" else text}
        row |= {"old": line.old, "new": line.new, "words": words, "current": self._is_current(hunk, window)}
        row["lang"] = self.props.get("lang") or self.changes.files[file].path
        return {name: value for name, value in row.items() if value or name == "text"}

    def _is_current(self, hunk: int, window: Window) -> bool:
        return self.is_named and not self.place.static and hunk == self.hunk_at(window.cursor)

    def _file_row(self, index: int) -> Row:
        file = self.changes.files[index]
        notes, header, _ = parts_of(file.hunks[0]["text"])
        is_folded = self.layout.look.is_folded(file)
        details = (file.fold, file.counts, notes if header or is_folded else "")
        row: Row = {"type": "file", "text": file.path, "detail": " · ".join(filter(None, details))}
        if header.startswith("@@ -0,0 ") or " +0,0 @@" in header:
            row["alone"] = True  # A new or a deleted file has only one side.
        if self.place.static:
            return row
        keys = _FILE_BUTTONS if self.is_named else []
        if is_folded:
            words = {self.marks.word_on(hunk) for hunk in file.hunks}
            row |= {"verdict": words.pop() if len(words) == 1 else "undecided"} if self.is_named else {}
            keys = [["f", "Show"], *keys[:2]]
        return row | {"keys": keys} if keys else row

    def _heading(self, index: int, window: Window, with_file: bool) -> Row:
        hunk = self.changes.hunks[index]
        notes, header, _ = parts_of(hunk["text"])
        old, new = spans_of(hunk["text"])
        span = new or old
        lines = (
            f"line{'s' * (len(span) > 1)} {written_range(span[0], span[-1])}" if span else notes or "lines"
        )
        details = [*self._news(index), header[2:].partition("@@")[2].strip()]
        row: Row = {"type": "hunk", "text": lines, "detail": " · ".join(filter(None, details))}
        if with_file:
            row["text"] = f"{hunk['file']}, {lines}"
        if self.is_named:
            row |= {"verdict": self.marks.word_on(hunk), "current": self._is_current(index, window)}
            if not self.place.static:
                row["keys"] = _HUNK_BUTTONS if row["verdict"] == "undecided" else [["u", "Undo"]]
        return row

    def _news(self, index: int) -> list[str]:
        """What a heading says of a hunk beside its lines."""
        hunk, look, news = self.changes.hunks[index], self.layout.look, []
        if earlier := self.earlier(hunk):
            words = {one.word for one in earlier} - {"undecided"}
            since = f"since you {words.pop()} it" if len(words) == 1 else "since your review"
            news.append(f"only what changed {since}" if look.rewritten else f"changed {since}")
        elif hunk["id"] in self.marks.fresh:
            news.append("new since your review")
        elif self.marks.is_ignored(hunk):
            news.append("still as you rejected it")
        if look.ignores_spacing and self.layout.hides_part_of(index):
            news.append("whitespace changes hidden")
        return news

    def pinned(self, position: int, window: Window) -> list[Row]:
        file, hunk, line = self.layout.at(position)
        if hunk is None:
            return []
        rows = []
        if window.scrolling:
            at = self.layout.starts[file]
            rows.append(self._file_row(file) | {"id": str(at), "at": at})
        if line >= 0:
            at = self.layout.heading(hunk)
            rows.append(
                self._heading(hunk, window, with_file=not window.scrolling) | {"id": str(at), "at": at}
            )
        return rows

    def page(self, window: Window) -> Props:
        empty = "No changes" if isinstance(self.props.get("hunks"), str | list) else "Nothing to show"
        props: Props = super().page(window) | {"mode": self.mode, "empty": empty}
        if self.changes.hunks and not self.place.static:
            props["focusable"] |= self.is_named or any(
                row["type"] == "file" and "keys" in row for row in props["rows"]
            )
        return props | {"empty": "Nothing needs another look"} if self.layout.hidden else props

    # Comments and notes

    def layout_key(self) -> object:
        return self.layout, self.layout.total

    def spots(self, position: int) -> list[Spot]:
        if not self.layout.total:
            return []
        file, hunk, _ = self.layout.at(position)
        path, line = self.changes.files[file].path, self.line_at(position)
        if line is None:
            return [(path, "new", 0)] if hunk is None and self.changes.by_path[path] == file else []
        return [(path, side, number) for side, number in (("new", line.new), ("old", line.old)) if number]

    def spot_for(self, comment: Comment) -> Spot | None:
        return self._spot_of(comment.file, comment.side, comment.last)

    def _spot_of(self, path: str, side: str, line: int) -> Spot | None:
        """A line that does not show gives way to its file's, unless its whole hunk is hidden."""
        file, layout = self.changes.by_path.get(path), self.layout
        if file is None:
            return None
        hunk = self._hunk_at_line(path, side, line)
        if hunk is not None and layout.look.is_hidden and layout.look.is_hidden(self.changes.hunks[hunk]):
            return path, side, line
        if self._position_of_line(file, side, line) is not None:
            return path, side, line
        return (path, "new", 0) if layout.starts[file + 1] > layout.starts[file] else None

    def _position_of_line(self, file: int, side: str, number: int) -> int | None:
        layout, hunks = self.layout, self.changes.hunks
        for hunk in layout.shown_in(file) if number else ():
            if (
                hunks[hunk]["id"] in layout.look.context
                or number in spans_of(hunks[hunk]["text"])[side == "new"]
            ):
                for at, line in enumerate(layout.lines(hunk), layout.heading(hunk) + 1):
                    if getattr(line, side) == number:
                        return at
        return None

    def around(self, position: int) -> tuple[list[Row], list[Row]]:
        above, below = super().around(position)
        if not self.props.get("notes"):
            return above, below
        notes = self._notes.get(self._hang_notes, self.props["notes"], self.layout_key())
        own = {"at": position, "type": "comment", "tone": "info"}
        top = [note | own for note in notes.get(None, ())] if not position else []
        return top + above, [
            note | own for spot in self.spots(position) for note in notes.get(spot, ())
        ] + below

    def _hang_notes(self) -> dict[Spot | None, list[Row]]:
        hung: dict[Spot | None, list[Row]] = {}
        for number, note in enumerate(self.props["notes"]):
            place = _PLACE.fullmatch(note["at"].strip())
            assert place is not None
            path, line = place[1], int(place[2] or 0)
            spot = self._spot_of(path, "new", line)
            if spot is not None or path not in self.marks.diff.by_file:
                about = "" if spot and spot[2] == line else f" on {note['at']}"
                row = {"id": f"note.{number}", "text": note["text"], "detail": f"agent's note{about}"}
                hung.setdefault(spot, []).append(row)
        return hung

    def reach(self, position: int, window: Window) -> range:
        hunk = self.hunk_at(position)
        if not self.layout.shows(hunk):
            return range(position, position + 1)
        heading = self.layout.heading(hunk)
        is_first = self.layout.at(heading - 1).hunk is None
        return range(heading - is_first, heading + 1 + len(self.layout.lines(hunk)))

    def comment_on(self, first: int, last: int) -> Comment:
        """On the old side if lines were only removed. A heading stands for what its hunk changes."""
        hunk = self.changes.hunks[self.hunk_at(last)]
        meant = [
            line for line in map(self.line_at, range(first, last + 1)) if line and (line.old or line.new)
        ]
        if not meant and self.layout.at(last).hunk is not None:
            lines = [line for line in lines_in(hunk["text"]) if line.type != "note"]
            changed = [at for at, line in enumerate(lines) if line.type != "line"]
            meant = lines[changed[0] : changed[-1] + 1] if changed else lines
        if not meant:
            return Comment(file=hunk["file"])
        types = {line.type for line in meant}
        side = "old" if "del" in types and "add" not in types and all(line.old for line in meant) else "new"
        numbers = [number for line in meant if (number := getattr(line, side))]
        comment = Comment("", hunk["file"], side, numbers[0], numbers[-1], is_unchanged=types == {"line"})
        if types >= {"add", "del"}:
            comment = comment._replace(changes="\n".join(_SIGNS[line.type] + line.text for line in meant))
        span, reader = spans_of(hunk["text"])[side == "new"], self.place.reader
        if (
            span
            and reader
            and not (numbers[0] in span and numbers[-1] in span)
            and (sides := reader.sides(hunk))
        ):
            text = [line.removesuffix("\r") for line in sides[side == "new"]]
            return self.marks.on_lines(comment, Numbered(text, range(1, len(text) + 1)))
        return self.marks.on_lines(comment)

    def reveal_hunk(self, hunk: int) -> Window:
        """Unfold and unhide as far as it takes, and give the window that results."""
        memory, look = self.place.memory, self.layout.look
        file = self.changes.files[self.changes.file_of(hunk)]
        if look.is_folded(file):
            memory["folds"] = sorted({*memory.get("folds", ())} ^ {file.path})
        if look.is_hidden and look.is_hidden(self.changes.hunks[hunk]):
            memory["decided"] = ["show", self.marks.settled]
        memory.pop("range", None)
        return self.window()

    def go_to_spot(self, spot: Spot) -> None:
        path, side, number = spot
        file, hunk = self.changes.by_path[path], self._hunk_at_line(*spot)
        window = self.window() if hunk is None else self.reveal_hunk(hunk)
        self.show(self._position_of_line(file, side, number) or self.layout.starts[file], window)
