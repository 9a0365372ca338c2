"""What Code and Markdown share: a text as a run of blocks, with its changes since it was last reviewed."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from cuecard.card.view import Place
from cuecard.card.views.changes import changed_words
from cuecard.card.views.comments import CommentedView, Spot
from cuecard.card.views.listing import Search, onwards
from cuecard.card.views.paged import Kept, Key, Row, Window, counted, shortened
from cuecard.catalog.marks.comments import Comment
from cuecard.catalog.marks.documents import Annotations
from cuecard.nodes import Props
from cuecard.nodes.text import Span

_NONE = Annotations()
_MOST_ALIGNED = 5000


class Versions(NamedTuple):
    """A text's blocks, merged with those of the text that was last reviewed.

    `order` has the index of each block, and between them `~index` for the `old` ones that have gone.

    `changed` are the new blocks, each with the old one that it replaces, if any. `starts` are positions.
    """

    order: Sequence[int]
    old: Sequence[str] = ()
    changed: dict[int, int | None] = {}  # noqa: RUF012
    starts: Sequence[int] = ()


class DocumentView(CommentedView):
    """The view of a text as a run of blocks, which take comments.

    `blocks` are the words of each block, which are what is searched and compared.
    """

    def __init__(self, place: Place) -> None:
        super().__init__(place)
        self.blocks: Sequence[str] = ()
        self.versions = Versions(())
        self._marks = Kept[Annotations]()
        self._blocks = Kept[Sequence[str]]()
        self._versions = Kept[Versions]()
        self._matches = Kept[int]()

    # What a view defines

    def split(self, text: str) -> Sequence[str]:
        raise NotImplementedError

    def within(self, count: int) -> range:
        """The blocks to show."""
        return range(count)

    def block(self, index: int) -> Row:
        raise NotImplementedError

    def lines_at(self, index: int) -> tuple[int, int]:
        """A block's first and last line in the source."""
        raise NotImplementedError

    def index_at(self, line: int) -> int:
        """The block that has this line, or the last before it."""
        raise NotImplementedError

    # The blocks

    @property
    def marks(self) -> Annotations:
        held = self.place.held(self.props["name"]) if self.is_named else None
        if not self.is_named:
            return _NONE
        # A field of another kind may have the same name.
        held, text = held if isinstance(held, Annotations) else _NONE, self.props.get("text") or ""
        return self._marks.get(lambda: held.follow(text), held, text)

    def prepare(self) -> int:
        text = self.props.get("text") or ""
        self.blocks = blocks = self._blocks.get(lambda: self.split(text), text)
        shown, reviewed = self.within(len(blocks)), self.marks.reviewed
        if self.place.memory.get("plain") == self.marks.round or len(shown) < len(blocks):
            reviewed = None
        self.versions = self._versions.get(
            lambda: Versions(shown) if reviewed is None else _compared(self.split(reviewed), blocks),
            *(blocks, shown, reviewed),
        )
        return len(self.versions.order)

    def line(self, position: int, window: Window) -> Row:
        order, old, changed, _ = self.versions
        index = order[position]
        if index < 0:
            row: Row = {"type": "del", "text": shortened(old[~index], 2000)}
            heir = next((new for new, was in changed.items() if was == ~index), None)
            return (
                row
                if heir is None
                else row | {"words": changed_words(row["text"], self.blocks[heir][:2000])[0]}
            )
        row = self.block(index)
        if index in changed and row["type"] == "line":
            was = changed[index]
            row |= {
                "type": "add",
                "words": [] if was is None else changed_words(old[was][:2000], row["text"])[1],
            }
        elif index in changed:
            row["added"] = True
        return row

    def move(self, window: Window) -> None:
        super().move(window)
        if self.versions.starts:
            self.place.memory["round"] = self.marks.round

    def anchor_of(self, window: Window) -> Window:
        """A round starts at the first change."""
        starts = self.versions.starts
        if starts and self.place.memory.get("round") != self.marks.round:
            return window._replace(top=max(starts[0] - 1, 0), cursor=starts[0])
        return super().anchor_of(window)

    def position_at(self, index: int) -> int:
        order = self.versions.order
        return order.index(index) if index in order else 0

    def page(self, window: Window) -> Props:
        return super().page(window) | {"empty": "No lines", "mode": "unified"}

    def notes(self, window: Window) -> list[Span]:
        notes = self.search_notes() + self.comment_notes()
        if self.versions.starts:
            notes.append({"t": f"{counted(len(self.versions.starts), 'change')} since you sent", "s": "info"})
        comments = self.marks.comments.values()
        if hidden := sum(
            not (one.sent or one.outdated or self.spot_for(one)) for one in comments if one.first
        ):
            notes.append({"t": f"{hidden:,} on text that is not shown", "s": "warning"})
        return notes

    # Comments

    def layout_key(self) -> object:
        return self.versions

    def spots(self, position: int) -> list[Spot]:
        return [("", "new", self.versions.order[position] + 1)]

    def spot_for(self, comment: Comment) -> Spot | None:
        index = self.index_at(comment.last)
        is_shown = (
            comment.first and index in self.within(len(self.blocks)) and not self.marks.is_hidden(comment)
        )
        return ("", "new", index + 1) if is_shown else None

    def hangs_at_its_line(self, comment: Comment) -> bool:
        return True

    def comment_on(self, first: int, last: int) -> Comment:
        """What has gone stands for the block that follows it."""
        order = self.versions.order
        nearest = (*order[first:], *order[:first][::-1]) if order[first] < 0 else ()
        meant = [at for at in order[first : last + 1] if at >= 0] or [at for at in nearest if at >= 0][:1]
        if not meant:
            return Comment()
        return self.marks.on_lines(self.lines_at(meant[0])[0], self.lines_at(meant[-1])[1])

    def go_to_spot(self, spot: Spot) -> None:
        window = self.window()
        self.show(self.position_at(spot[2] - 1), window)

    # Keys

    def count_matches(self, search: Search) -> int:
        shown = self.within(len(self.blocks))
        return self._matches.get(
            lambda: search.count_in("\n".join(self.blocks[shown.start : shown.stop])), search, self.versions
        )

    def go_to_match(self, search: Search, step: int, window: Window) -> None:
        order = self.versions.order
        for position in onwards(window.total, window.cursor, step):
            if order[position] >= 0 and search.count_in(self.blocks[order[position]]):
                return self.show(position, window)
        return None

    def own_keys(self) -> list[Key]:
        return []

    def bindings(self, window: Window) -> list[Key]:
        first, rest = self.comment_keys(window)
        keys, starts, memory = self.leading_keys(window), self.versions.starts, self.place.memory
        if starts and not keys:
            onward = next((at for at in starts if at > window.cursor), starts[0])
            first.append(Key("enter", "next change", lambda: self.show(onward, window)))
        if self.marks.reviewed is not None:
            is_plain = memory.get("plain") == self.marks.round
            rest.append(
                Key("i", "show changes" if is_plain else "hide changes", lambda: self._toggle_changes(window))
            )
        return [*keys, *first, *self.own_keys(), self.search_key(), *rest]

    def _toggle_changes(self, window: Window) -> None:
        memory = self.place.memory
        index = next((at for at in self.versions.order[window.cursor :] if at >= 0), 0)
        if memory.pop("plain", None) != self.marks.round:
            memory["plain"] = self.marks.round
        memory.pop("range", None)
        self.go_to_spot(("", "new", index + 1))


def _compared(old: Sequence[str], new: Sequence[str]) -> Versions:
    from difflib import SequenceMatcher

    # Lines that repeat make the matching quadratic, which only a long text cannot afford.
    steps = SequenceMatcher(None, old, new, autojunk=len(new) > _MOST_ALIGNED).get_opcodes()
    order: list[int] = []
    changed: dict[int, int | None] = {}
    starts = []
    for step, old_start, old_stop, start, stop in steps:
        if step != "equal":
            starts.append(len(order))
            order += (~at for at in range(old_start, old_stop))
            olds = iter(range(old_start, old_stop))
            changed |= {at: next(olds, None) for at in range(start, stop)}
        order += range(start, stop)
    return Versions(order, old, changed, starts)
