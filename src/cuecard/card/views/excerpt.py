"""Code as numbered lines: an excerpt, a long file, or one to comment on."""

from __future__ import annotations

from cuecard.card.view import Place
from cuecard.card.views.comments import CommentedView, Spot, written_range
from cuecard.card.views.log import LONGEST_LINE, split_lines
from cuecard.card.views.paged import Kept, Row, Window, shortened
from cuecard.catalog.reviews import Comment, line_range
from cuecard.nodes import Node, Props, node


class ExcerptView(CommentedView):
    def __init__(self, place: Place) -> None:
        super().__init__(place)
        self.first = 1
        self.lines: list[str] = []
        self.language: str | None = None
        self._lines = Kept[list[str]]()

    def draw(self, source: Node) -> Node:
        if source.props.get("plain"):
            return node("code", text=source.props["text"], path=self._path_of(source.props["text"]))
        return super().draw(source)

    def _path_of(self, text: str) -> str | None:
        """The file that the text was read from, which tells its language."""
        reader = self.place.reader
        return reader.origin(text) if reader and text else None

    def prepare(self) -> int:
        text = self.props.get("text") or ""
        first, last = line_range(self.props.get("lines") or "") or (1, len(text))
        self.first = max(first, 1)
        self.lines = self._lines.get(lambda: split_lines(text)[self.first - 1 : last], text, first, last)
        self.language = self.props.get("lang") or self._path_of(text)
        return len(self.lines)

    def line(self, position: int, window: Window) -> Row:
        text = shortened(self.lines[position], LONGEST_LINE)
        row = {"type": "line", "text": text, "new": self.first + position}
        return row | {"lang": self.language} if self.language else row

    def page(self, window: Window) -> Props:
        return super().page(window) | {"empty": "No lines"}

    def spots(self, position: int) -> list[Spot]:
        return [("", "new", self.first + position)]

    def anchor(self, first: int, last: int) -> Comment:
        quote = shortened(self.lines[first], LONGEST_LINE)
        return {"lines": written_range(self.first + first, self.first + last), "quote": quote}

    def comments(self) -> list[Comment]:
        return ("name" in self.props and self.place.held(self.props["name"])) or []

    def keep(self, comments: list[Comment]) -> None:
        self.place.hold(self.props["name"], comments)
