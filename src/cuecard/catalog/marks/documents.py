"""Comments on a text, as Code and Markdown hold them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Self

from cuecard.catalog.marks import checksum
from cuecard.catalog.marks.comments import Comment, Commented, Numbered, Unsent
from cuecard.language.origins import Origins

_LONGEST_KEPT = 500_000


def lines_of(text: str) -> list[str]:
    return [line.removesuffix("\r") for line in text.removesuffix("\n").split("\n")] if text else []


class Annotations(Commented):
    """The comments on one text.

    `reviewed` is the text as it was when a message last went, if it has changed since.
    """

    kind = "comments"
    fields = ("lines", "quote", "text")
    text = Numbered([], range(0))
    version = 0
    """A checksum of the text."""
    reviewed: str | None = None

    @classmethod
    def of(cls, value: Any, text: Any, origins: Origins | None) -> Annotations:
        """From annotations, or from a list of comments. Raises `ValueError` for anything else."""
        text = text if type(text) is str else None
        if isinstance(value, Annotations):
            return value.follow(text, origins)
        marks = cls().follow(text, origins)
        for comment, quote in marks._given(value):
            comment = marks._adopt(comment._replace(base=marks.version), quote, marks.text)
            marks = marks.with_comment(marks.key_for(comment), comment)
        return marks

    def on_lines(self, first: int, last: int) -> Comment:
        return self.text.anchored(Comment(base=self.version), first - 1, min(last, len(self.text.lines)))

    def is_hidden(self, comment: Comment) -> bool:
        """Whether it is on another of the card's texts, which a formula has switched away from."""
        return bool(comment.base) and comment.base != self.version

    def value(self) -> Unsent:
        return self.unsent_comments()

    def sent_in(self, message: str) -> Self:
        return super().sent_in(message).replace(reviewed=None)

    def _arrive(self, before: Self) -> None:
        lines = lines_of(self.data)
        self.text, self.version = Numbered(lines, range(1, len(lines) + 1)), checksum(self.data)
        is_changed = before.data is not None and self.version != before.version
        is_switch = self.origins is not None and self.origins.are(before.origins)
        if is_changed and is_switch:
            self.reviewed = None
        elif is_changed and self.round and self.reviewed is None and len(before.data) <= _LONGEST_KEPT:
            self.reviewed = before.data
        if is_changed or (before.data is not None and not is_switch):
            self.is_answered = False
        if any(map(self.is_hidden, self.comments.values())):
            others = set(map(checksum, _texts(self.origins)))
            self.comments = {
                key: self.moved(one) if self.is_hidden(one) and one.base not in others else one
                for key, one in self.comments.items()
            }

    def moved(self, comment: Comment) -> Comment:
        comment = comment._replace(base=self.version)
        if comment.passage is None:
            return comment
        return self.text.found(comment) or self.text.outdated(comment, comment.first)

    def _save(self) -> dict[str, Any]:
        return super()._save() | {"reviewed": self.reviewed}

    @classmethod
    def _recall(cls, saved: dict[str, Any]) -> Self:
        return super()._recall(saved).replace(reviewed=saved["reviewed"])


def _texts(origins: Origins | None) -> Iterator[str]:
    """The card's texts, by themselves or as the cells of records."""
    values = [*origins.values] if origins else []
    for _ in range(3):
        yield from (value for value in values if type(value) is str)
        inside = (
            value.values() if isinstance(value, dict) else value
            for value in values
            if isinstance(value, list | dict)
        )
        values = [each for group in inside for each in group]
