"""Edits as hunks for a person to judge, and the writing of those that they accept."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from pathlib import PureWindowsPath
from typing import NamedTuple

from cuecard.vmark.bridge import encode
from cuecard.vmark.documents import Documents, Tab, check_edited_size
from cuecard.vmark.edits import Span, locate, places, shared_start, splice
from cuecard.vmark.errors import Json, VMarkError, refusal
from cuecard.vmark.excerpts import Text

_CONTEXT_LINES = 2
_TO_FILLED_LINE = re.compile(r"\s*.*")


class Hunk(NamedTuple):
    """A change to judge: the whole lines `old` become `new`, by these `edits`. `text` is its diff.

    A hunk that only inserts lines stands between `old` and its `neighbours`, so those must stay too.
    """

    id: str
    edits: list[int]
    old: str
    new: str
    text: str
    neighbours: list[str]


class Proposal(NamedTuple):
    """The hunks proposed for one document. It `restyles` if VMark may rewrite more than is accepted."""

    tab: str | None
    path: str | None
    save: bool | None
    hunks: list[Hunk]
    restyles: bool = False

    @property
    def name(self) -> str:
        return _name(self.path)

    @property
    def diff(self) -> str:
        return f"--- a/{self.name}\n+++ b/{self.name}\n" + "".join(hunk.text for hunk in self.hunks)

    def unshown(self) -> VMarkError:
        message = "No card can be shown here, so nothing was written. Ask about this diff, then use edit."
        return VMarkError("NOT_SHOWN", message, diff=self.diff)

    def as_json(self) -> Json:
        return {**self._asdict(), "hunks": [hunk._asdict() for hunk in self.hunks]}

    @classmethod
    def from_json(cls, saved: Json) -> Proposal:
        return cls(saved["tab"], saved["path"], saved["save"], [Hunk(**hunk) for hunk in saved["hunks"]])


def draft(documents: Documents, given: Json) -> Proposal:
    encode("", "request", given)  # What could never be sent is refused before anyone has judged it.
    tab = documents.pin(given.get("tabId"))
    now = documents.fetch(tab)
    check_edited_size(now.content, given["edits"])
    spans = [
        span for span in locate(now.content, given["edits"]) if now.content[span.start : span.end] != span.new
    ]
    if not spans:
        raise refusal("The edits change nothing.")
    path = now.facts.get("filePath")
    hunks = _hunks(Text(now.content), spans, _name(path))
    return Proposal(tab.id, path, given.get("save"), hunks, now.facts.get("kind") == "markdown")


def apply(documents: Documents, proposal: Proposal, accepted: Collection[str]) -> Json:
    """Write the accepted hunks whose lines still stand, once, as they were shown. The others are `void`."""
    wanted = [hunk for hunk in proposal.hunks if hunk.id in accepted]
    outcome: Json = {"written": [], "void": []}

    def revised(text: str) -> str:
        spans = _standing(text, wanted)
        kept = {span.number for span in spans}
        outcome["written"] = [hunk.id for number, hunk in enumerate(wanted) if number in kept]
        outcome["void"] = [hunk.id for number, hunk in enumerate(wanted) if number not in kept]
        return splice(text, spans)

    if not wanted:
        return outcome
    try:
        result = documents.revise(_find(documents, proposal), revised, proposal.save)
    except VMarkError as error:
        if error.code == "SAVE_FAILED":
            error.details.update(outcome)
        raise
    return {**outcome, **result}


def _find(documents: Documents, proposal: Proposal) -> Tab:
    """The proposal's document. VMark may have restarted since, and given it another tab."""
    try:
        if documents.fetch(Tab(proposal.tab)).facts.get("filePath") == proposal.path:
            return Tab(proposal.tab)
    except VMarkError as error:
        if error.code != "INVALID_TAB":
            raise
    tabs = documents.tabs()
    same_file = [tab for tab in tabs if proposal.path and tab.get("filePath") == proposal.path]
    same_tab = [tab for tab in same_file or tabs if tab.get("id") == proposal.tab]
    found = same_tab or same_file
    if found and (same_file or not proposal.path):
        return Tab(found[0]["id"])
    raise VMarkError("INVALID_TAB", f"{proposal.name} is no longer open in VMark. Nothing was changed.")


def _standing(text: str, hunks: Sequence[Hunk]) -> list[Span]:
    """The spans, numbered by their hunk's index, of the hunks whose whole lines occur exactly once."""
    # The line feeds around the text let its first and last line match as whole lines too.
    padded = f"\n{text}\n"
    spans = []
    for number, hunk in enumerate(hunks):
        found = places(padded, _whole(hunk.old), 2)
        if len(found) == 1 and text.startswith(hunk.old, found[0]):
            span = Span(found[0], found[0] + len(hunk.old), hunk.new, number)
            if _neighbours(text, span.start, span.end, span.new) == hunk.neighbours:
                spans.append(span)
    apart: list[Span] = []
    for span in sorted(spans):
        if not apart or apart[-1].end <= span.start:
            apart.append(span)
    return apart


def _whole(lines: str) -> str:
    return "\n" + lines.removesuffix("\n") + "\n"


def _neighbours(text: str, start: int, end: int, new: str) -> list[str]:
    """On each side where `new` inserts lines beside the old ones, the text as far as one filled line.

    The old lines outlast such a hunk, so without this it could be written twice.
    """
    old, whole = _whole(text[start:end]), _whole(new)
    sides = []
    if old in whole and not whole.startswith(old):
        sides.append(text[text.rfind("\n", 0, len(text[:start].rstrip())) + 1 : start])
    if old in whole and not whole.endswith(old) and (below := _TO_FILLED_LINE.match(text, end)):
        sides.append(below[0])
    return sides


def _hunks(text: Text, spans: Sequence[Span], name: str) -> list[Hunk]:
    groups = _by_lines(text, spans)
    hunks = []
    shown_to = growth = 0
    for index, (first, last, members) in enumerate(groups):
        following = groups[index + 1][0] if index + 1 < len(groups) else text.line_count + 1
        top = max(first - _CONTEXT_LINES, shown_to + 1)
        shown_to = min(last + _CONTEXT_LINES, following - 1)
        start, end = text.span(first, last)
        before = _lines(text.content[slice(*text.span(top, shown_to))])
        after = _lines(splice(text.content, members, *text.span(top, shown_to)))
        new_top = top + growth - (not after)
        growth += len(after) - len(before)
        header = f"@@ -{top},{len(before)} +{new_top},{len(after)} @@\n"
        new = splice(text.content, members, start, end)
        hunks.append(
            Hunk(
                f"{name}:{top}-{shown_to}",
                sorted(span.number for span in members),
                text.content[start:end],
                new,
                header + _marked(before, after),
                _neighbours(text.content, start, end, new),
            )
        )
    return hunks


def _by_lines(text: Text, spans: Sequence[Span]) -> list[tuple[int, int, list[Span]]]:
    """The first and last line that each edit touches. Edits that share a line stand or fall together."""
    groups: list[tuple[int, int, list[Span]]] = []
    for span in spans:
        first = text.line_at(span.start)
        members: list[Span] = []
        if groups and groups[-1][1] >= first:
            first, _, members = groups.pop()
        # An edit that takes away a line's end draws the next line up, and so touches that too.
        ends_its_line = span.new.endswith("\n") if span.new else span.start == text.span(first, first)[0]
        last = text.line_at(span.end - 1 if ends_its_line else span.end)
        members.append(span)
        groups.append((first, last, members))
    return groups


def _lines(text: str) -> list[str]:
    *whole, rest = text.split("\n")
    unended = [f"{rest}\n\\ No newline at end of file\n"] if rest else []
    return [f"{line}\n" for line in whole] + unended


def _marked(before: list[str], after: list[str]) -> str:
    head = shared_start(before, after)
    tail = shared_start(before[head:][::-1], after[head:][::-1])
    parts = (
        (" ", before[:head]),
        ("-", before[head : len(before) - tail]),
        ("+", after[head : len(after) - tail]),
        (" ", before[len(before) - tail :]),
    )
    return "".join(sign + line for sign, lines in parts for line in lines)


def _name(path: str | None) -> str:
    """A file's name on one line. A Windows path takes either kind of slash."""
    return " ".join(PureWindowsPath(path or "").name.split()) or "Untitled"
