"""Comments, on a diff or a text, and the rounds in which they are sent.

A comment is in `$name` from its first character until a message has carried it. It then stays on show as
sent, and is sent again only if the person reopens it.
"""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import Any, ClassVar, NamedTuple, Self

from cuecard.catalog.hunks import line_range, written_range
from cuecard.catalog.marks import Marks, checksum
from cuecard.catalog.marks.passages import Lines, Passage, find, passage_at, what_became
from cuecard.language.values import to_text
from cuecard.nodes.text import clean

_LONGEST_QUOTED_LINE = 2000


class Comment(NamedTuple):
    """A comment, with what it is on.

    On the lines `first` to `last` of a side of a file; without them on the file, and without that on all.

    When `outdated`, the lines are those that stand where its `passage` did, or 0 if nothing does.
    """

    text: str = ""
    file: str = ""
    side: str = "new"
    first: int = 0
    last: int = 0
    passage: Passage | None = None
    outdated: bool = False
    sent: int = 0
    """The round in which it was sent, from 1."""
    changes: str = ""
    """In a diff, the passage with its signs, if it has both removed and added lines."""
    is_unchanged: bool = False
    """In a diff, whether both files have the passage, so that it lives on outside the hunks."""
    base: int = 0
    """In a diff, the line of the old file at which it stands. In a text, a checksum of all of that."""

    @property
    def lines(self) -> str:
        return written_range(self.first, self.last) if self.first else ""

    @property
    def quote(self) -> str:
        lines = (self.changes or (self.passage.text if self.passage else "")).split("\n")
        most = _LONGEST_QUOTED_LINE
        return "\n".join(line if len(line) <= most else line[: most - 1] + "…" for line in lines)

    def saved(self) -> dict[str, Any]:
        return self._asdict() | {"passage": self.passage and self.passage._asdict()}

    @classmethod
    def recalled(cls, saved: dict[str, Any]) -> Comment:
        return cls(**saved)._replace(passage=saved["passage"] and Passage(**saved["passage"]))


class Numbered(NamedTuple):
    """Lines with their numbers. A stretch that is not known has the number 0."""

    lines: Lines
    numbers: list[int] | range

    def anchored(self, comment: Comment, start: int, stop: int) -> Comment:
        first, last = self.numbers[start], self.numbers[stop - 1]
        passage = passage_at(self.lines, start, stop)
        return comment._replace(first=first, last=last, passage=passage, outdated=False)

    def at_its_lines(self, comment: Comment) -> Comment | None:
        """For a comment that is known by its line numbers."""
        inside = [at for at, number in enumerate(self.numbers) if comment.first <= number <= comment.last]
        return self.anchored(comment, inside[0], inside[-1] + 1) if inside else None

    def found(self, comment: Comment) -> Comment | None:
        start = find(comment.passage, self.lines) if comment.passage else None
        if start is None or comment.passage is None:
            return None
        return self.anchored(comment, start, start + comment.passage.length)

    def outdated(self, comment: Comment, near: int) -> Comment:
        """Beside what became of its lines. `near` is a guess at their number."""
        guess = min(range(len(self.numbers)), key=lambda at: abs(self.numbers[at] - near), default=0)
        became = what_became(comment.passage, self.lines, guess) if comment.passage else None
        numbers: list[int] = []
        if became is not None:
            around = became or range(max(0, became.start - 1), min(max(1, became.start), len(self.numbers)))
            numbers = [self.numbers[at] for at in around if self.numbers[at]]
        first, last = (numbers[0], numbers[-1]) if numbers else (0, 0)
        return comment._replace(outdated=True, first=first, last=last)


class Unsent(list[dict[str, Any]]):
    """The comments in `$name`. Until something changes, `as_answered` also has those just sent."""

    as_answered: list[dict[str, Any]]


class Commented(Marks):
    """Marks that have comments, each under a key that stays the same wherever it moves."""

    fields: ClassVar[tuple[str, ...]]
    comments: dict[str, Comment] = {}  # noqa: RUF012  Never changed in place.
    is_answered = False
    """Whether all is as it was when the last message went."""

    def moved(self, comment: Comment) -> Comment:
        """A comment that was made on other data, as it stands on this."""
        raise NotImplementedError

    def key_for(self, comment: Comment) -> str:
        key = checksum(repr(comment))
        return next(name for at in range(key, key + 10**6) if (name := f"{at:x}") not in self.comments)

    def with_comment(self, key: str, comment: Comment | None) -> Self:
        comments = {name: each for name, each in self.comments.items() if name != key}
        if comment is not None:
            comments[key] = comment
        return self.replace(comments=comments, is_answered=False)

    def in_order(self) -> list[tuple[str, Comment]]:
        return sorted(
            self.comments.items(),
            key=lambda one: (one[1].file, one[1].side, one[1].last, one[1].first, one[0]),
        )

    def unsent_comments(self) -> Unsent:
        def listed(*rounds: int) -> list[dict[str, Any]]:
            said = (one for _, one in self.in_order() if one.sent in rounds and one.text.strip())
            return [
                {field: getattr(one, field) for field in self.fields}
                | ({"outdated": True} if one.outdated else {})
                for one in said
            ]

        unsent = Unsent(listed(0))
        unsent.as_answered = listed(0, self.round) if self.is_answered else unsent[:]
        return unsent

    def sent_in(self, message: str) -> Self:
        squeezed, round = _squeezed(message), self.round + 1

        def is_carried(one: Comment) -> bool:
            forms = (one.text, json.dumps(one.text, ensure_ascii=False)[1:-1])
            return (
                not one.sent and bool(one.text.strip()) and any(_squeezed(form) in squeezed for form in forms)
            )

        comments = {
            key: one._replace(sent=round) if is_carried(one) else one for key, one in self.comments.items()
        }
        return self.replace(comments=comments, round=round, is_answered=True)

    def unsent(self, round: int) -> Self:
        comments = {
            key: one._replace(sent=0) if one.sent == round else one for key, one in self.comments.items()
        }
        return self.replace(comments=comments, is_answered=False)

    def _given(self, value: Any) -> Iterable[tuple[Comment, str]]:
        """Comments from a program, or as they were once saved, each with what it quotes."""
        if not isinstance(value, list | None) or not all(isinstance(item, dict) for item in value or ()):
            raise ValueError("takes comments as a list of {" + ", ".join(self.fields) + "}")
        for item in value or ():
            given = {field: to_text(item.get(field)) for field in self.fields}
            first, last = line_range(given["lines"]) or (0, 0)
            side = "old" if given.get("side") == "old" else "new"
            yield Comment(given["text"], given.get("file", ""), side, first, last), given["quote"]

    def _adopt(self, comment: Comment, quote: str, text: Numbered) -> Comment:
        """Tie a comment to its lines if they are what it quotes, else to where those have gone."""
        if not comment.first:
            return comment
        there = text.at_its_lines(comment)
        if there and there.quote.startswith(quote):
            return there
        comment = comment._replace(passage=Passage(quote, "", ""))
        return (quote and text.found(comment)) or comment._replace(outdated=True)

    def _save(self) -> dict[str, Any]:
        comments = {key: one.saved() for key, one in self.comments.items()}
        return {"comments": comments, "round": self.round, "answered": self.is_answered}

    @classmethod
    def _recall(cls, saved: dict[str, Any]) -> Self:
        comments = {key: Comment.recalled(one) for key, one in saved["comments"].items()}
        return cls().replace(comments=comments, round=saved["round"], is_answered=saved["answered"])


def _squeezed(text: str) -> str:
    """A message may indent a comment, and drops its controls."""
    return "".join(clean(text).split())
