"""What Diff and Code share: a cursor on lines, a range, and comments on it.

A comment is held from its first character, so one that is still being typed is saved and sent too.
"""

from __future__ import annotations

from cuecard.card.view import Place
from cuecard.card.views.paged import Hints, Kept, PagedView, Row, Window, counted
from cuecard.catalog.reviews import Comment, line_range
from cuecard.nodes import Props
from cuecard.nodes.text import Span

Spot = tuple[str, str, int]
"""A line's file, side and number. The number is 0 for a file that has no lines."""


def written_range(first: int, last: int) -> str:
    return str(first) if first == last else f"{first}-{last}"


def _spot(comment: Comment, end: int = 1) -> Spot:
    """Where a comment ends, or with `end` 0, starts."""
    lines = line_range(comment["lines"]) or (0, 0)
    return comment.get("file", ""), comment.get("side", "new"), lines[end]


def _is_same_place(one: Comment, other: Comment) -> bool:
    return _spot(one) == _spot(other) and _spot(one, 0) == _spot(other, 0)


class CommentedView(PagedView):
    """Positions count lines only. A comment is drawn below its last line, and takes room from the page."""

    kind = "listing"

    def __init__(self, place: Place) -> None:
        super().__init__(place)
        self._by_end = Kept[dict[Spot, list[Comment]]]()

    # What a view defines

    def line(self, position: int, window: Window) -> Row:
        """A new row, without its id."""
        raise NotImplementedError

    def spots(self, position: int) -> list[Spot]:
        raise NotImplementedError

    def anchor(self, first: int, last: int) -> Comment:
        """A comment on these positions, without its text."""
        raise NotImplementedError

    def comments(self) -> list[Comment]:
        raise NotImplementedError

    def keep(self, comments: list[Comment]) -> None:
        raise NotImplementedError

    def reach(self, position: int, window: Window) -> range:
        """The positions that a range which starts here may cover."""
        return range(window.total)

    def pinned(self, position: int, window: Window) -> Row | None:
        """A row to stand above a page that starts here."""
        return None

    # Drawing

    def _selection(self, window: Window) -> range:
        start = self.place.memory.get("range")
        if start is None or start >= window.total:
            return range(0)
        reach = self.reach(start, window)
        end = max(reach.start, min(window.cursor, reach.stop - 1))
        return range(min(start, end), max(start, end) + 1)

    def _comment_rows(self, position: int) -> list[Row]:
        comments = self.comments()
        if not comments:
            return []
        by_end = self._by_end.get(lambda: _indexed(comments), comments)
        found = [comment for spot in self.spots(position) for comment in by_end.get(spot, ())]
        return [
            {"id": f"{position}.{at}", "type": "comment", "text": _said(one)} for at, one in enumerate(found)
        ]

    def page(self, window: Window) -> Props:
        selection = self._selection(window)
        shown, pinned = self.fitted(window)
        rows = [pinned] if pinned else []
        for position in shown:
            row = self.line(position, window._replace(top=shown.start)) | {"id": str(position)}
            rows += [
                row | {"selected": True} if position in selection else row,
                *self._comment_rows(position),
            ]
        return {
            "rows": rows,
            "offset": shown.start,
            "shown": len(shown),
            "cursor": str(window.cursor),
            "focusable": window.total > window.size or ("name" in self.props and window.total > 0),
            "escapable": bool(selection) or None,
        }

    def fitted(self, window: Window) -> tuple[range, Row | None]:
        """Which lines stay once comments and a pinned row have their room. The cursor's always does."""
        shown = window.positions
        if window.total <= window.size:
            return shown, None
        if window.scrolling:
            return shown, self.pinned(shown.start, window)
        heights = {position: 1 + len(self._comment_rows(position)) for position in shown}
        height, pinned = sum(heights.values()), self.pinned(shown.start, window)
        in_hand = self.reach(window.cursor, window)
        while height + bool(pinned) > window.size and len(shown) > 1:
            if shown[-1] > window.cursor and (shown[0] in in_hand or shown[-1] not in in_hand):
                height, shown = height - heights[shown[-1]], shown[:-1]
            else:
                height, shown = height - heights[shown[0]], shown[1:]
                pinned = self.pinned(shown.start, window)
        return shown, pinned

    def _turn_page(self, is_forward: bool, window: Window) -> None:
        """To the first line that is out of sight, which a whole page's step could pass over."""
        shown, _ = self.fitted(window)
        if is_forward:
            self.move(window.at(shown.stop, shown.stop))
        else:
            self.move(window.at(shown.start - 1, shown.start - window.size))

    def on_scroll(self, key: str, rows: int, window: Window) -> None:
        moved = window.scrolled(rows)
        if moved.top == window.top:
            # At either end, only the cursor can bring back the lines that gave way.
            self.move(window.at(window.cursor + rows))
        elif len(self.fitted(window)[0]) <= abs(rows) <= window.size:
            self._turn_page(rows > 0, window)
        else:
            self.move(moved)

    def position_of(self, id: str, window: Window) -> int | None:
        position = id.partition(".")[0]
        is_valid = position.isdecimal() and len(position) < 12 and int(position) < window.total
        return int(position) if is_valid else None

    def hints(self, window: Window) -> Hints:
        if "name" not in self.props:
            return [["↑↓", "scroll"]]
        if self._selection(window):
            return [["c", "comment"], ["↑↓", "extend"], ["esc", "drop range"]]
        return [["c", "edit comment" if self._comment_at(window.cursor) else "comment"], ["v", "range"]]

    def notes(self, window: Window) -> list[Span]:
        comments = self.comments()
        return [{"t": counted(len(comments), "comment"), "s": "accent"}] if comments else []

    # Commenting

    def _comment_at(self, position: int) -> Comment | None:
        """The shortest comment that covers the line."""
        covering = [
            comment
            for spot in self.spots(position)
            for comment in self.comments()
            if _spot(comment, 0) <= spot <= _spot(comment)
        ]
        return min(covering, key=lambda one: _spot(one)[2] - _spot(one, 0)[2], default=None)

    def _stored(self, anchor: Comment) -> Comment | None:
        return next((comment for comment in self.comments() if _is_same_place(comment, anchor)), None)

    def on_key(self, key: str, window: Window) -> None:
        memory = self.place.memory
        if key in ("pagedown", "pageup"):
            self._turn_page(key == "pagedown", window)
        elif "name" not in self.props or not window.total or key not in ("v", "c", "escape"):
            super().on_key(key, window)
        elif key == "c":
            lines = self._selection(window)
            reopened = None if lines else self._comment_at(window.cursor)
            lines = lines or range(window.cursor, window.cursor + 1)
            anchor = reopened or self.anchor(lines[0], lines[-1])
            self.open_prompt(self._stored(anchor) or anchor | {"text": ""})
        elif memory.pop("range", None) is None and key == "v":
            memory["range"] = window.cursor

    def prompt(self) -> Props:
        before = self.place.memory["prompt"]
        stored, lines = self._stored(before), before["lines"]
        place = f"{'old ' * (before.get('side') == 'old')}{'lines' if '-' in lines else 'line'} {lines}"
        return {
            "label": f"Comment on {place if lines else before.get('file')}",
            "text": stored["text"] if stored else "",
            "placeholder": "Enter keeps it; empty removes it",
        }

    def on_prompt(self, text: str | None, window: Window) -> None:
        before = self.place.memory["prompt"]
        comment = before if text is None else before | {"text": text}
        others = [other for other in self.comments() if not _is_same_place(other, comment)]
        self.keep(sorted([*others, comment], key=_spot) if comment["text"] else others)

    def on_prompt_closed(self) -> None:
        self.place.memory.pop("range", None)
        comments = self.comments()
        if any(comment["text"].isspace() for comment in comments):
            self.keep([comment for comment in comments if not comment["text"].isspace()])


def _said(comment: Comment) -> str:
    return f"Lines {comment['lines']}: {comment['text']}" if "-" in comment["lines"] else comment["text"]


def _indexed(comments: list[Comment]) -> dict[Spot, list[Comment]]:
    by_end: dict[Spot, list[Comment]] = {}
    for comment in comments:
        by_end.setdefault(_spot(comment), []).append(comment)
    return by_end
