"""Code as numbered lines: an excerpt, a long file, or one to comment on."""

from __future__ import annotations

from collections.abc import Sequence

from cuecard.card.views.documents import DocumentView
from cuecard.card.views.paged import Row, shortened
from cuecard.catalog.hunks import line_range
from cuecard.catalog.marks.documents import lines_of
from cuecard.nodes import Node, node

_LONGEST_LINE = 2000


class ExcerptView(DocumentView):
    """Code, where each line is a block."""

    def draw(self, source: Node) -> Node:
        if source.props.get("plain"):
            return node("code", text=source.props["text"], path=self._path_of(source.props["text"]))
        return super().draw(source)

    def _path_of(self, text: str) -> str | None:
        """The file that the text was read from, which tells its language."""
        reader = self.place.reader
        return reader.origin(text) if reader and text else None

    def prepare(self) -> int:
        self.language = self.props.get("lang") or self._path_of(self.props.get("text") or "")
        return super().prepare()

    def split(self, text: str) -> Sequence[str]:
        return lines_of(text)

    def within(self, count: int) -> range:
        first, last = line_range(self.props.get("lines") or "") or (1, count)
        return range(max(first, 1) - 1, min(last, count))

    def lines_at(self, index: int) -> tuple[int, int]:
        return index + 1, index + 1

    def index_at(self, line: int) -> int:
        return line - 1

    def block(self, index: int) -> Row:
        row = {"type": "line", "text": shortened(self.blocks[index], _LONGEST_LINE), "new": index + 1}
        return row | {"lang": self.language} if self.language else row
