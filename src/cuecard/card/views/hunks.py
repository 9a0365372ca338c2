"""Diff: hunks to accept, reject and comment on. A key costs one page, however long the diff is."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

from cuecard.card.view import Place
from cuecard.card.views.diff import DiffView
from cuecard.card.views.jumps import Entry
from cuecard.card.views.layout import WHOLE_FILE, File
from cuecard.card.views.listing import Search, onwards
from cuecard.card.views.paged import Kept, Key, Row, Window, counted
from cuecard.catalog.hunks import Hunk, parts_of, spans_of
from cuecard.nodes.text import Span

_MORE_CONTEXT = {0: 10, 10: 50}
_STYLES = {"accepted": "success", "rejected": "error"}


class HunksView(DiffView):
    """What the keys do to a diff: verdicts, ways of getting about, and ways of seeing it."""

    def __init__(self, place: Place) -> None:
        super().__init__(place)
        self._matches = Kept[int]()
        self._outline = Kept[list[Row]]()

    def entered(self) -> list[tuple[Hunk, str]]:
        """The verdicts that the person gave. No value that a program gives the field is among them."""
        return self.marks.entered()

    # Status

    def notes(self, window: Window) -> list[Span]:
        review, count, static = self.marks, len(self.changes.hunks), self.place.static
        notes = self.search_notes()
        if count > 1 and window.total and not static:
            notes.append({"t": f"hunk {self.hunk_at(window.cursor) + 1:,} of {count:,}"})
        if self.is_named:
            unseen = self.reach(window.cursor, window).stop - window.positions.stop if window.total else 0
            if unseen > 0 and not window.scrolling:
                notes.append({"t": f"↓ {unseen:,} more in this hunk", "s": "warning"})
            tally = review.tally
            notes += [
                {"t": f"{tally[word]:,} {word}", "s": style} for word, style in _STYLES.items() if tally[word]
            ]
            if undecided := count - len(review.verdicts) + tally["hidden"]:
                notes.append({"t": f"{undecided:,} undecided", "s": "muted"})
            notes += [{"t": f"{tally['hidden']:,} of them not shown here", "s": "warning"}] * bool(
                tally["hidden"]
            )
            if outdated := sum(one.word != "undecided" and not one.sent for one in review.outdated):
                notes.append({"t": f"{counted(outdated, 'verdict')} outdated", "s": "warning"})
        notes += self.comment_notes()
        notes += [
            {"t": f"{self.layout.hidden:,} {'unchanged ' * (self.hiding == 'settled')}hidden", "s": "info"}
        ] * bool(self.layout.hidden)
        return notes + [{"t": "whitespace ignored", "s": "info"}] * self.layout.look.ignores_spacing

    # Files

    def _progress(self) -> tuple[Counter[str], Counter[str]]:
        """How many verdicts and comments each file has."""
        review = self.marks
        decided = Counter(
            one.hunk["file"] for one in review.verdicts.values() if id(one.hunk) in review.diff.ids
        )
        return decided, Counter(one.file for one in review.comments.values() if one.text.strip())

    def outline(self, window: Window) -> list[Row]:
        def listed() -> list[Row]:
            decided, comments = self._progress()
            starts = self.layout.starts
            return [
                {"id": str(start), "at": start, "text": file.path, "detail": file.fold or file.counts}
                | (
                    {"done": decided[file.path], "of": len(file.hunks), "comments": comments[file.path]}
                    if self.is_named
                    else {}
                )
                for file, start, stop in zip(self.changes.files, starts, starts[1:], strict=False)
                if stop > start
            ]

        return self._outline.get(listed, self.layout_key(), self.marks.verdicts, self.marks.comments)

    def entries(self, about: str) -> list[Entry]:
        if about != "files":
            return super().entries(about)
        (decided, comments), window = self._progress(), self.window()
        current = self.layout.at(window.cursor).file if window.total else 0
        entries: list[Entry] = []
        opened: list[str] = []
        for at, file in enumerate(self.changes.files):
            *folders, name = file.path.removesuffix("/").split("/")
            shared = next(
                (n for n, pair in enumerate(zip(folders, opened, strict=False)) if pair[0] != pair[1]),
                min(len(folders), len(opened)),
            )
            entries += [Entry("", f"{folders[n]}/", n, [], None) for n in range(shared, len(folders))]
            details = self._details(file, decided[file.path], comments[file.path])
            entries.append(
                Entry(file.path, name, len(folders), details, partial(self._go_to_file, at), at == current)
            )
            opened = folders
        return entries

    def _details(self, file: File, decided: int, comments: int) -> list[list[Span]]:
        details: list[list[Span]] = [[{"t": file.fold or file.counts, "s": "muted"}]]
        if self.is_named:
            is_done = decided >= len(file.hunks)
            progress = {
                "t": "✓ " * is_done + f"{decided:,}/{len(file.hunks):,}",
                "s": "success" if is_done else "",
            }
            details = [
                [{"t": counted(comments, "comment") if comments else "", "s": "accent"}],
                *details,
                [progress],
            ]
        return details

    def _go_to_file(self, file: int) -> None:
        window, layout = self.window(), self.layout
        if layout.starts[file] == layout.starts[file + 1]:
            window = self.reveal_hunk(self.changes.files[file].indexes[0])
        start = self.layout.starts[file]
        self.place.memory.pop("range", None)
        self.move(window._replace(top=start, cursor=start + bool(self.layout.shown_in(file))))

    # Keys

    def bindings(self, window: Window) -> list[Key]:
        memory, review, is_named = self.place.memory, self.marks, self.is_named
        commenting, more_commenting = self.comment_keys(window)
        hiding = [Key("d", "show all" if self.layout.hidden else "hide decided", self._toggle_decided)]
        if not window.total:
            return [*hiding * bool(self.layout.hidden), *commenting, *more_commenting]

        def deciding(*keys: tuple[str, str, str]) -> list[Key]:
            acts = (
                (key, does, partial(self._decide, word, key.isupper(), window)) for key, does, word in keys
            )
            return [Key(*act) for act in acts] if is_named else []

        index, hunk = self.layout.at(window.cursor).file, self.changes.hunks[self.hunk_at(window.cursor)]
        is_folded = self.layout.look.is_folded(self.changes.files[index])
        fold = [Key("f", "show file" if is_folded else "fold file", lambda: self._toggle_fold(index, window))]
        searching = self.leading_keys(window)
        since = Key(
            "i", "all changes" if memory.get("since") else "since your review", self._toggler("since")
        )
        return [
            *searching,
            *commenting * ("range" in memory),
            *deciding(("y", "accept", "accepted"), ("n", "reject", "rejected")),
            *commenting * ("range" not in memory),
            *fold * is_folded,
            *[since] * bool(review.outdated and (memory.get("since") or self.earlier(hunk))),
            *hiding * bool(self.layout.hidden),
            self.picker_key("t", "files"),
            self.search_key(),
            Key("→ right l J", "next hunk", lambda: self._step(1, window)),
            Key("← left h K", "previous hunk", lambda: self._step(-1, window)),
            Key("]", "next file", lambda: self._step_file(1, window)),
            Key("[", "previous file", lambda: self._step_file(-1, window)),
            Key("+ =", "more context", lambda: self._widen(window)),
            *[Key("-", "less context", lambda: self._narrow(window))]
            * (hunk["id"] in memory.get("context", ())),
            *deciding(
                ("u", "undo", "undecided"), ("Y", "accept file", "accepted"), ("N", "reject file", "rejected")
            ),
            *deciding(("U", "undo file", "undecided")),
            *[Key("enter", "next undecided", lambda: self._next_undecided(window))]
            * (is_named and not searching),
            *more_commenting,
            *hiding * (is_named and not self.layout.hidden),
            *fold * (not is_folded),
            Key(
                "w",
                "show whitespace" if memory.get("spacing") else "ignore whitespace",
                self._toggler("spacing"),
            ),
            Key("s", "one column" if self._seems_side_by_side else "side by side", self._toggle_sides),
            Key("o", "open", lambda: self._open(window)),
        ]

    # Verdicts

    def _decide(self, word: str, whole_file: bool, window: Window) -> None:
        """Hunks that are hidden as decided stay as they are."""
        layout, hunk = self.layout, self.hunk_at(window.cursor)
        index, is_hidden = self.changes.file_of(hunk), layout.look.is_hidden
        file, hunks = self.changes.files[index], self.changes.hunks
        chosen = [hunk]
        if whole_file or not layout.shows(hunk):
            chosen = [at for at in file.indexes if not (is_hidden and is_hidden(hunks[at]))]
        review = self.marks.decided([hunks[at] for at in chosen], word)
        if layout.look.ignores_spacing:
            review = review.decided([hunks[at] for at in chosen if layout.hides_part_of(at)], word, "unseen")
        self.keep(review)
        self.relayout(index)
        onward = self._neighbour(chosen[-1], 1)
        if word != "undecided" and onward is not None:
            self._go_to(onward, self.window())

    def _next_undecided(self, window: Window) -> None:
        hunks, verdicts = self.changes.hunks, self.marks.verdicts
        later = onwards(len(hunks), self.hunk_at(window.cursor), 1)
        if (hunk := next((at for at in later if hunks[at]["id"] not in verdicts), None)) is not None:
            is_hidden = self.layout.look.is_hidden
            self._go_to(hunk, self.reveal_hunk(hunk) if is_hidden and is_hidden(hunks[hunk]) else window)

    # Getting about

    def _neighbour(self, hunk: int, step: int) -> int | None:
        """The nearest hunk that way which is not hidden. A folded file counts as one."""
        changes, layout = self.changes, self.layout
        own = changes.file_of(hunk)
        for file in range(own, len(changes.files) if step > 0 else -1, step):
            shown: Sequence[int] = layout.shown_in(file)
            if not shown and file != own and layout.starts[file + 1] > layout.starts[file]:
                shown = changes.files[file].indexes[:1]
            at = bisect_right(shown, hunk) if step > 0 else bisect_left(shown, hunk) - 1
            if 0 <= at < len(shown):
                return shown[at]
        return None

    def _step(self, step: int, window: Window) -> None:
        own = self.hunk_at(window.cursor)
        other = self._neighbour(own, step)
        self._go_to(own if other is None else other, window)

    def _step_file(self, step: int, window: Window) -> None:
        indexes = self.changes.files[self.layout.at(window.cursor).file].indexes
        other = self._neighbour(indexes[-1] if step > 0 else indexes[0], step)
        if other is not None or step < 0:
            self._go_to_file(self.changes.file_of(indexes[0] if other is None else other))

    def _go_to(self, hunk: int, window: Window) -> None:
        """A hunk that is not wholly on the page is brought to its top."""
        self.place.memory.pop("range", None)
        heading = self.layout.heading(hunk)
        lines = self.reach(heading, window)
        is_shown = lines.start >= window.top and lines.stop <= window.positions.stop
        self.move(window._replace(top=window.top if is_shown else lines.start, cursor=heading))

    def _open(self, window: Window) -> None:
        hunk, line = self.changes.hunks[self.hunk_at(window.cursor)], self.line_at(window.cursor)
        number = (line and line.new) or (
            spans_of(hunk["text"])[1].start if parts_of(hunk["text"]).header else 0
        )
        self.open_file(f"{hunk['file']}:{number}" if number else hunk["file"])

    # Searching

    def count_matches(self, search: Search) -> int:
        def count() -> int:
            parts = (part for file in self.changes.files for part in (file.path, *file.bodies))
            return search.count_in("\n".join(parts))

        return self._matches.get(count, search, self.changes)

    def go_to_match(self, search: Search, step: int, window: Window) -> None:
        """What is folded or hidden is searched too, and comes out if it has the match."""
        changes, start, ahead = self.changes, self.hunk_at(window.cursor), step or 1

        def is_onward(at: int) -> bool:
            return (at - window.cursor) * ahead >= abs(step)

        for turn, hunk in enumerate(
            [*((start + ahead * at) % len(changes.hunks) for at in range(len(changes.hunks))), start]
        ):
            index = changes.file_of(hunk)
            file = changes.files[index]
            in_path = hunk == file.indexes[0] and search.count_in(file.path)
            has_context = changes.hunks[hunk]["id"] in self.layout.look.context
            if not (in_path or has_context or search.count_in(file.bodies[hunk - file.indexes.start])):
                continue
            revealed = window if self.layout.shows(hunk) else self.reveal_hunk(hunk)
            lines = enumerate(self.layout.lines(hunk), self.layout.heading(hunk) + 1)
            found = [self.layout.starts[index]] * bool(in_path) + [
                at for at, line in lines if search.count_in(line.text)
            ]
            if found := [at for at in found[::ahead] if turn or is_onward(at)]:
                return self.show(found[0], revealed)
        return None

    # Ways of seeing it

    def _toggler(self, name: str) -> Callable[[], None]:
        def toggle() -> None:
            memory = self.place.memory
            memory.pop("range", None)
            memory[name] = not memory.get(name)

        return toggle

    def _toggle_decided(self) -> None:
        self.place.memory.pop("range", None)
        self.place.memory["decided"] = ["show" if self.layout.hidden else "hide", self.marks.settled]

    def _toggle_fold(self, file: int, window: Window) -> None:
        memory, start = self.place.memory, self.layout.starts[file]
        self.move(window._replace(top=min(window.top, start), cursor=start))
        memory.pop("range", None)
        memory["folds"] = sorted({*memory.get("folds", ())} ^ {self.changes.files[file].path})

    @property
    def _seems_side_by_side(self) -> bool:
        """A browser tells no width, and mostly has the room."""
        return self.is_side_by_side if self.width else self.mode != "unified"

    def _toggle_sides(self) -> None:
        self.place.memory["mode"] = "unified" if self._seems_side_by_side else "split"

    def _widen(self, window: Window) -> None:
        hunk = self.changes.hunks[self.hunk_at(window.cursor)]
        if self._whole(hunk) is None or not parts_of(hunk["text"]).header:
            self.place.memory["refusal"] = "The rest of this file is not at hand"
            return
        context = self.place.memory.get("context", {})
        lines = _MORE_CONTEXT.get(context.get(hunk["id"], 0), WHOLE_FILE)
        hunks = self.marks.diff.by_file[hunk["file"]] if lines == WHOLE_FILE else [hunk]
        self._set_context(context | {each["id"]: lines for each in hunks}, window)

    def _narrow(self, window: Window) -> None:
        own = {hunk["id"] for hunk in self.changes.files[self.layout.at(window.cursor).file].hunks}
        self._set_context({id: n for id, n in self.place.memory["context"].items() if id not in own}, window)

    def _set_context(self, context: dict[str, int], window: Window) -> None:
        """The cursor keeps its line, or goes from a heading to the first change, in mid page."""
        hunk = self.hunk_at(window.cursor)
        lines, own = self.layout.lines(hunk), self.line_at(window.cursor)
        change = next((line for line in lines if line.type != "line"), None)
        self.place.memory["context"] = context
        window = self.reveal_hunk(hunk)
        lines = self.layout.lines(hunk)
        at = next((lines.index(line) for line in (own, change) if line in lines), -1)
        cursor = self.layout.heading(hunk) + 1 + at
        self.move(window._replace(top=cursor - self.room() // 2, cursor=cursor))
