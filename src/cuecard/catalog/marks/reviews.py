"""What a Diff holds: verdicts on hunks, comments on their lines, and what is new since the last round."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple, Self

from cuecard.catalog.hunks import Hunk, hunks_in, lines_in, spans_of
from cuecard.catalog.marks import checksum
from cuecard.catalog.marks.comments import Comment, Commented, Numbered
from cuecard.catalog.marks.heirs import heirs_of
from cuecard.catalog.selections import verify_known
from cuecard.language.origins import Origins
from cuecard.language.values import to_text

VERDICTS = ("accepted", "rejected", "undecided")

# Hunks that have gone are saved whole, up to this many characters.
_MOST_KEPT = 300_000


class Verdict(NamedTuple):
    """What has been decided about one hunk.

    `by` is `person`, `program`, or `unseen` if the person gave it with part of the hunk left out.
    """

    hunk: Hunk
    word: str
    by: str = "program"
    sent: int = 0


class Diff:
    """The hunks that a Diff shows, and those that a formula hides from it."""

    def __init__(self, shown: list[Hunk], sources: Sequence[list[Hunk]] = ()) -> None:
        self.shown = shown
        self.sources = sources

    @cached_property
    def ids(self) -> set[int]:
        return set(map(id, self.shown))

    @cached_property
    def all(self) -> list[Hunk]:
        names = {hunk["id"] for hunk in self.shown} if self.sources else set()
        hidden = {hunk["id"]: hunk for hunks in self.sources for hunk in hunks if hunk["id"] not in names}
        return [*self.shown, *hidden.values()]

    @cached_property
    def by_file(self) -> dict[str, list[Hunk]]:
        found: dict[str, list[Hunk]] = {}
        for hunk in self.all:
            found.setdefault(hunk["file"], []).append(hunk)
        for hunks in found.values() if len(self.all) > len(self.shown) else ():
            hunks.sort(key=lambda hunk: spans_of(hunk["text"])[0].start)
        return found

    def side(self, file: str, side: str) -> Numbered:
        """What the hunks show of the old or the new file."""
        lines: list[str | None] = []
        numbers: list[int] = []
        for hunk in self.by_file.get(file, ()):
            own = [line for line in lines_in(hunk["text"]) if getattr(line, side)]
            lines += [*(line.text.removesuffix("␍") for line in own), None]
            numbers += [*(getattr(line, side) for line in own), 0]
        return Numbered(lines, numbers)

    def shares_base(self, other: Diff, file: str) -> bool:
        """Whether both diffs start from the same old file, as far as they show it."""
        own, others = (dict(zip(*each.side(file, "old")[::-1], strict=True)) for each in (self, other))
        shared = (own.keys() & others.keys()) - {0}
        return bool(shared) and all(own[number] == others[number] for number in shared)

    def across(self, file: str, line: int, to_old: bool) -> tuple[int, bool]:
        """A line's number in the other side of the file, and whether that lies outside every hunk."""
        shift = 0
        for hunk in self.by_file.get(file, ()):
            there, here = spans_of(hunk["text"])[:: 1 if to_old else -1]
            if line < here.start:
                break
            if line in here:
                return min(there.start + line - here.start, max(there.start, there.stop - 1)), False
            shift = there.stop - here.stop
        return line + shift, True


class Outcome(dict[str, Any]):
    """A Diff's `$name`, which knows the `review` that it came from."""

    review: Review

    @property
    def as_answered(self) -> dict[str, Any]:
        return self | {"comments": self["comments"].as_answered}


class Review(Commented):
    """The verdicts and comments on one diff.

    `verdicts` and `fresh` go by hunk id, and are of hunks that are shown or hidden.

    `fresh` hunks came after the last message. `outdated` has the hunks that were reviewed and have since
    changed or gone, whose word may be `undecided`.
    """

    kind = "review"
    fields = ("file", "side", "lines", "quote", "text")
    diff = Diff([])
    verdicts: dict[str, Verdict] = {}  # noqa: RUF012  Never changed in place.
    outdated: Sequence[Verdict] = ()
    fresh: frozenset[str] = frozenset()
    tally: Counter[str] = Counter()  # noqa: RUF012
    """How many hunks are `accepted` and `rejected`, and how many of those are `hidden`."""
    settled = 0
    """The round after which the diff last changed. Its verdicts, and older ones, need no other look."""
    has_accepted = False
    """Whether a message has accepted a hunk. If so, one that was left undecided was not yet looked at."""
    path: str | None = None
    _recalled: dict[str, Any] | None = None
    _briefs: tuple[dict[str, Verdict], dict[str, Any]] | None = None
    """Some verdicts, and how they are saved, so that one more does not cost as much as all."""

    @classmethod
    def of(cls, value: Any, data: Any, origins: Origins | None) -> Review:
        """From a review, or from a Diff's value. Raises `ValueError` for anything else."""
        if isinstance(value, Review):
            return value.follow(data, origins)
        review = cls().follow(data, origins)
        if value is None:
            return review
        wanted = ValueError("takes {accepted, rejected, comments}, the first two being lists of hunk ids")
        if not isinstance(value, dict) or not value.keys() <= {*VERDICTS, "comments", "verdicts"}:
            raise wanted
        # The first format of the store kept each verdict by id, with a checksum of its hunk's text.
        stored = value.get("verdicts") or {}
        if not isinstance(stored, dict) or not all(map(_is_stored_verdict, stored.values())):
            raise wanted
        if not all(isinstance(value.get(word) or [], list) for word in VERDICTS):
            raise wanted
        for word in VERDICTS[:2]:
            named = set(map(to_text, value.get(word) or ()))
            hunks = review.diff.all if named or stored else ()
            review = review.decided(
                [h for h in hunks if h["id"] in named or stored.get(h["id"]) == [word, checksum(h["text"])]],
                word,
                "program",
            )
        for comment, quote in review._given(value.get("comments")):
            comment = review._based(
                review._adopt(comment, quote, review.diff.side(comment.file, comment.side))
            )
            review = review.with_comment(review.key_for(comment), comment)
        return review

    def verify(self, value: Any) -> None:
        """Raises `ValueError` for what `of` would pass over."""
        given = Review.of(value, self.data, self.origins)
        named = [to_text(id) for word in VERDICTS for id in (value or {}).get(word) or ()]
        verify_known([*named, *(value or {}).get("verdicts", ())], [h["id"] for h in self.diff.all], "hunk")
        verify_known(filter(None, (one.file for one in given.comments.values())), self.diff.by_file, "file")

    def word_on(self, hunk: Hunk) -> str:
        verdict = self.verdicts.get(hunk["id"])
        return verdict.word if verdict else "undecided"

    def decided(self, hunks: Sequence[Hunk], word: str, by: str = "person") -> Review:
        verdicts, tally = self.verdicts.copy(), self.tally.copy()
        for hunk in hunks:
            is_hidden = by == "program" and id(hunk) not in self.diff.ids
            if before := verdicts.pop(hunk["id"], None):
                tally.subtract({before.word: 1, "hidden": is_hidden})
            if word != "undecided":
                verdicts[hunk["id"]] = Verdict(hunk, word, by)
                tally.update({word: 1, "hidden": is_hidden})
        review = self.replace(verdicts=verdicts, tally=tally, is_answered=False)
        if self._briefs and self._briefs[0] is self.verdicts:
            briefs = self._briefs[1].copy()
            for name in (hunk["id"] for hunk in hunks):
                briefs.pop(name, None)
                briefs |= {name: self._brief(verdicts[name])} if name in verdicts else {}
            review._briefs = verdicts, briefs
        return review

    def entered(self) -> list[tuple[Hunk, str]]:
        """The verdicts that the person gave, with `unseen` after the word if not all of the hunk showed."""
        return [
            (hunk, word + " unseen" * (by == "unseen"))
            for hunk, word, by, _ in self.verdicts.values()
            if by != "program"
        ]

    def is_settled(self, hunk: Hunk) -> bool:
        """Whether a hunk is as it was in an earlier round, and was dealt with then."""
        if verdict := self.verdicts.get(hunk["id"]):
            return verdict.word == "accepted" and 0 < verdict.sent <= self.settled
        return bool(self.settled) and not self.has_accepted and hunk["id"] not in self.fresh

    def is_ignored(self, hunk: Hunk) -> bool:
        """Whether a hunk was rejected in an earlier round, and is still there."""
        verdict = self.verdicts.get(hunk["id"])
        return verdict is not None and verdict.word == "rejected" and 0 < verdict.sent <= self.settled

    def earlier(self, hunk: Hunk) -> list[Verdict]:
        """What was reviewed in the place of a hunk that has changed."""
        own = spans_of(hunk["text"])[0]
        return [
            verdict
            for verdict in self.outdated
            if verdict.hunk["file"] == hunk["file"] and _touch(own, spans_of(verdict.hunk["text"])[0])
        ]

    def on_lines(self, comment: Comment, text: Numbered | None = None) -> Comment:
        """Tie a comment to the lines that it names. `text` is for those that lie outside the hunks."""
        anchored = (text or self.diff.side(comment.file, comment.side)).at_its_lines(comment)
        return self._based(anchored or comment)

    def _based(self, comment: Comment) -> Comment:
        is_old = comment.side == "old"
        return comment._replace(
            base=comment.first if is_old else self.diff.across(comment.file, comment.first, True)[0]
        )

    def value(self) -> Outcome:
        outcome = Outcome({word: [] for word in VERDICTS})
        hunks = self.diff.shown
        if self.tally["hidden"]:
            order = {hunk["id"]: at for source in self.diff.sources for at, hunk in enumerate(source)}
            hidden = [one.hunk for one in self.verdicts.values() if id(one.hunk) not in self.diff.ids]
            hunks = sorted([*hunks, *hidden], key=lambda hunk: order.get(hunk["id"], len(order)))
        for hunk in hunks:
            outcome[self.word_on(hunk)].append(hunk["id"])
        outcome["comments"] = self.unsent_comments()
        outcome.review = self
        return outcome

    # Rounds

    def sent_in(self, message: str) -> Self:
        sent = super().sent_in(message)
        verdicts = {id: one._replace(sent=one.sent or sent.round) for id, one in self.verdicts.items()}
        return sent.replace(
            verdicts=verdicts, outdated=(), has_accepted=self.has_accepted or self.tally["accepted"] > 0
        )

    def unsent(self, round: int) -> Self:
        verdicts = {
            id: one._replace(sent=0) if one.sent == round else one for id, one in self.verdicts.items()
        }
        return super().unsent(round).replace(verdicts=verdicts)

    # Following

    def _arrive(self, before: Self) -> None:
        is_same_data = self.origins is not None and self.origins.are(before.origins)
        sources = before.diff.sources
        if not is_same_data:
            values = self.origins.values if self.origins else ()
            lists = (
                hunks_in(value) for value in values if isinstance(value, list) and value is not self.data
            )
            sources = [hunks for hunks in lists if hunks]
        self.diff = Diff(hunks_in(self.data, self.path) or [], sources)
        if before._recalled is not None:
            self._resume(before._recalled)
        elif self.verdicts or self.outdated or self.round:
            self._carry(before.diff, is_same_data)
        self.tally = Counter(one.word for one in self.verdicts.values())
        self.tally["hidden"] = sum(id(one.hunk) not in self.diff.ids for one in self.verdicts.values())
        if before.data is not None and not is_same_data:
            self.is_answered, self.settled = False, self.round
        self.comments = {key: self._followed(one, before, is_same_data) for key, one in self.comments.items()}

    def _carry(self, old: Diff, is_same_data: bool) -> None:
        verdicts = [*self.verdicts.values()]
        if self.round and not is_same_data:
            self.fresh = self.fresh if self.settled == self.round else frozenset()
            known = self.fresh.union(self.verdicts)
            verdicts += [Verdict(hunk, "undecided") for hunk in old.all if hunk["id"] not in known]
        # A watched file is often seen half written, so what has gone may come back.
        heirs = heirs_of([one.hunk for one in (*verdicts, *self.outdated)], old.all, self.diff.all)
        carried: dict[str, Verdict] = {}
        gone = []
        for at, one in enumerate((*verdicts, *self.outdated)):
            heir = heirs.get(id(one.hunk))
            if heir is not None:
                carried.setdefault(heir["id"], one._replace(hunk=heir))
            elif (
                is_same_data
                and at < len(verdicts)
                and not any(h["id"] == one.hunk["id"] for h in self.diff.shown)
            ):
                carried.setdefault(one.hunk["id"], one)
            else:
                gone.append(one)
        self.verdicts = {id: one for id, one in carried.items() if one.word != "undecided"}
        self.outdated = [*_within_limit(gone)]
        if self.round and not is_same_data:
            was_fresh = {id for id, one in carried.items() if not one.sent and one.word != "undecided"}
            self.fresh = frozenset(h["id"] for h in self.diff.all if h["id"] not in carried) | (
                was_fresh & self.fresh
            )

    def _followed(self, comment: Comment, before: Self, is_same_data: bool) -> Comment:
        file, diff = comment.file, self.diff
        old, new = ([hunk["text"] for hunk in each.by_file.get(file, ())] for each in (before.diff, diff))
        if old == new or (is_same_data and not new):
            return comment
        if comment.is_unchanged and comment.passage and new:
            # Outside the hunks there is no text to go by, but the old file's lines keep their numbers.
            line, is_outside = diff.across(file, comment.base, to_old=False)
            is_resumed = before.data is None and line == comment.first
            if is_outside and not comment.outdated and (is_resumed or diff.shares_base(before.diff, file)):
                return comment._replace(first=line, last=line + comment.passage.length - 1)
        return self.moved(comment)

    def moved(self, comment: Comment) -> Comment:
        diff, file = self.diff, comment.file
        if comment.passage is None:
            return comment._replace(outdated=bool(file) and file not in diff.by_file)
        text = diff.side(file, comment.side)
        if found := text.found(comment):
            return self._based(found)
        line, is_outside = diff.across(file, comment.base, to_old=False)
        if is_outside:
            return comment._replace(outdated=True, first=0, last=0)
        near = comment.base if comment.side == "old" else line
        moved = text.outdated(comment, near)
        return moved if moved.first else moved._replace(first=near, last=near)

    # Saving

    def _brief(self, one: Verdict, is_known: bool = True) -> Any:
        """A hunk that a restored card will have is named by a checksum. Any other is saved whole."""
        if is_known:
            return f"{one.word} {one.by} {one.sent} {_signature(one.hunk)}"
        return one._replace(hunk=_whole(one.hunk))._asdict()

    def _save(self) -> dict[str, Any]:
        if self._briefs is None or self._briefs[0] is not self.verdicts:
            known = set(map(id, self.diff.all)) if self.tally["hidden"] else None
            briefs = {
                name: self._brief(one, known is None or id(one.hunk) in known)
                for name, one in self.verdicts.items()
            }
            self._briefs = self.verdicts, briefs
        return super()._save() | {
            "verdicts": self._recalled or self._briefs[1],
            "outdated": [self._brief(one, is_known=False) for one in self.outdated],
            "fresh": sorted(self.fresh),
            "settled": self.settled,
            "has_accepted": self.has_accepted,
        }

    @classmethod
    def _recall(cls, saved: dict[str, Any]) -> Self:
        own = {name: saved[name] for name in ("settled", "has_accepted")}
        own |= {"outdated": [Verdict(**one) for one in saved["outdated"]], "fresh": frozenset(saved["fresh"])}
        return super()._recall(saved).replace(_recalled=saved["verdicts"], **own)

    def _resume(self, saved: dict[str, Any]) -> None:
        hunks = {hunk["id"]: hunk for hunk in self.diff.all} if saved else {}
        self._recalled, self.verdicts, outdated = None, {}, [*self.outdated]
        for name, brief in saved.items():
            if isinstance(brief, dict):
                self.verdicts[name] = Verdict(**brief)
                continue
            word, by, sent, signature = brief.split()
            if name in hunks and _signature(hunks[name]) == int(signature):
                self.verdicts[name] = Verdict(hunks[name], word, by, int(sent))
            else:
                outdated.append(Verdict({"id": name, "file": "", "text": ""}, word, by, int(sent)))
        self.outdated = outdated


def _signature(hunk: Hunk) -> int:
    return checksum(hunk["text"] + to_text(hunk.get("blob")))


def _whole(hunk: Hunk) -> Hunk:
    return {field: to_text(hunk[field]) for field in ("id", "file", "text", "blob") if field in hunk}


def _within_limit(verdicts: list[Verdict]) -> Iterable[Verdict]:
    room = _MOST_KEPT
    for one in verdicts:
        room -= len(one.hunk["text"])
        if room >= 0:
            yield one
        elif one.word != "undecided":
            yield one._replace(hunk={"id": one.hunk["id"], "file": "", "text": ""})


def _touch(one: range, other: range) -> bool:
    return max(one.start, other.start) < min(max(one.stop, one.start + 1), max(other.stop, other.start + 1))


def _is_stored_verdict(given: Any) -> bool:
    return isinstance(given, list) and len(given) == 2 and given[0] in VERDICTS
