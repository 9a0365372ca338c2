"""`feedback`: a review or comments as a message that a person can read, and a model can act on unaided."""

import re
from collections.abc import Iterator
from typing import Any

from cuecard.catalog.declare import function
from cuecard.language.evaluation import Evaluation, Misuse
from cuecard.language.limits import CHARS_PER_STEP
from cuecard.language.values import noun, to_text

_WORDS = ("accepted", "rejected", "undecided")
# A longer hunk that is rejected is named well enough by its ends.
_MOST_LINES, _LONGEST_LINE = 40, 300


@function
def feedback(run: Evaluation, review: Any) -> str:
    """a Diff's $name, or comments, as a short message"""
    is_review = isinstance(review, dict) and not review.keys().isdisjoint((*_WORDS, "comments"))
    comments = review.get("comments") or [] if is_review else [] if review is None else review
    if not isinstance(comments, list) or not all(isinstance(comment, dict) for comment in comments):
        raise Misuse(f"got {noun(review)}. Give it the $name of a Diff, Code or Markdown.")
    parts = [*map(_comment, comments)]
    if is_review:
        counts = (
            f"{len(ids):,} {word}" for word in _WORDS if isinstance(ids := review.get(word), list) and ids
        )
        parts += [*_rejections(review), f"Hunks: {', '.join(counts) or 'none'}."]
    text = "\n\n".join(parts) or "No comments."
    run.spend(len(text) // CHARS_PER_STEP)
    return text


def _comment(comment: dict[str, Any]) -> str:
    file, lines, quote = (to_text(comment.get(field)) for field in ("file", "lines", "quote"))
    if file:
        place = f"{file}:{lines}" if lines else file
    else:
        place = f"Line{'s' * ('-' in lines)} {lines}" if lines else "A passage" if quote else "Overall"
    if lines and comment.get("side") == "old":
        place += " (old lines)"
    if comment.get("outdated"):
        place += " (has changed since)"
    text = to_text(comment.get("text")).strip()
    return f"{place}\n{_fenced(quote)}\n{text}" if quote.strip() else f"{place}: {text}"


def _rejections(value: dict[str, Any]) -> Iterator[str]:
    from cuecard.diffs import place_of

    review = getattr(value, "review", None)
    for id in map(to_text, value.get("rejected") or ()):
        verdict = review.verdicts.get(id) if review else None
        yield f"Rejected {place_of(id)}" + (f"\n{_changes(verdict.hunk['text'])}" if verdict else "")


def _changes(text: str) -> str:
    """A hunk from its first changed line to its last, after any notes on its file."""
    from cuecard.catalog.hunks import parts_of

    notes, _, start = parts_of(text)
    lines = text[start:].replace("\r", "").split("\n")
    changed = [at for at, line in enumerate(lines) if line.startswith(("+", "-"))]
    if not changed:
        return notes
    lines = [
        line[:_LONGEST_LINE] + "…" * (len(line) > _LONGEST_LINE)
        for line in lines[changed[0] : changed[-1] + 1]
    ]
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES - 10 : -5] = [f"… {len(lines) - _MOST_LINES + 5:,} more lines"]
    return (notes and notes + "\n") + _fenced("\n".join(lines), "diff")


def _fenced(text: str, language: str = "") -> str:
    """The fence is longer than any in the text, so that quoted code cannot pass for the person's words."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall(r"`{3,}", text))])
    return f"{fence}{language}\n{text}\n{fence}"
