"""Comments under the lines of a Diff, of Code or of Markdown: writing, editing and listing them.

A comment is held from the moment that it is opened, so one that is still being typed is saved, sent, and
follows its lines into a new version.
"""

from __future__ import annotations

from functools import partial
from typing import Any

from cuecard.card.view import Place
from cuecard.card.views.jumps import Entry
from cuecard.card.views.listing import SEARCH, ListingView
from cuecard.card.views.paged import Kept, Key, Row, Window, counted, shortened
from cuecard.catalog.marks.comments import Comment, Commented
from cuecard.nodes import Event, Node, Props
from cuecard.nodes.text import Span

Spot = tuple[str, str, int]
"""A line's file, side and number. The number is 0 for the file itself."""
Keyed = list[tuple[str, Comment]]

_MOST_AT_THE_TOP = 3
_MOST_QUOTED = 3


class CommentedView(ListingView):
    """A comment hangs below its last line. One that has no line to hang from stands above the first."""

    whole = "the whole text"

    def __init__(self, place: Place) -> None:
        super().__init__(place)
        self._hung = Kept[tuple[dict[Spot, Keyed], Keyed]]()

    # What a view defines

    @property
    def marks(self) -> Commented:
        raise NotImplementedError

    def spots(self, position: int) -> list[Spot]:
        raise NotImplementedError

    def spot_for(self, comment: Comment) -> Spot | None:
        """Where a comment hangs, if it has a place."""
        raise NotImplementedError

    def layout_key(self) -> object:
        """Changes whenever `spot_for` might."""
        raise NotImplementedError

    def comment_on(self, first: int, last: int) -> Comment:
        """A new comment on these positions."""
        raise NotImplementedError

    def go_to_spot(self, spot: Spot) -> None:
        raise NotImplementedError

    # Drawing

    @property
    def is_named(self) -> bool:
        return "name" in self.props

    def keep(self, marks: Commented) -> None:
        self.place.hold(self.props["name"], marks)

    def _hang(self) -> tuple[dict[Spot, Keyed], Keyed]:
        by_spot: dict[Spot, Keyed] = {}
        loose: Keyed = []
        for key, comment in sorted(self.marks.in_order(), key=lambda one: one[1].sent or 10**9):
            if not comment.text.strip():
                continue
            if spot := self.spot_for(comment):
                by_spot.setdefault(spot, []).append((key, comment))
            elif comment.sent in (0, self.marks.round) and (comment.outdated or not comment.first):
                loose.append((key, comment))
        return by_spot, loose

    def comments_at(self, position: int) -> tuple[Keyed, Keyed]:
        """Those above the line, and those below."""
        if not self.marks.comments:
            return [], []
        by_spot, loose = self._hung.get(self._hang, self.marks.comments, self.marks.round, self.layout_key())
        spots = self.spots(position) if by_spot else ()
        top = [] if position else loose if self.place.static else loose[-_MOST_AT_THE_TOP:]
        return top, [one for spot in spots for one in by_spot.get(spot, ())]

    def around(self, position: int) -> tuple[list[Row], list[Row]]:
        above, below = self.comments_at(position)
        return (
            [self._comment_row(position, *one, is_loose=True) for one in above],
            [self._comment_row(position, *one, is_loose=False) for one in below],
        )

    def _comment_row(self, position: int, key: str, comment: Comment, is_loose: bool) -> Row:
        row: Row = {"id": f"{position}.{key}", "at": position, "type": "comment", "text": comment.text}
        is_plain = not is_loose and comment.first == comment.last > 0 and self.hangs_at_its_line(comment)
        about = [] if is_plain else [self.place_of(comment)]
        if detail := " · ".join([*about, *_states(comment)]):
            row["detail"] = detail
        if comment.outdated and comment.quote.strip():
            quoted = [shortened(line, 200) for line in comment.quote.strip("\n").split("\n")]
            row["quote"] = "\n".join(quoted[:_MOST_QUOTED]) + " …" * (len(quoted) > _MOST_QUOTED)
        if comment.sent:
            row["tone"] = "muted"
        if not self.place.static:
            row["keys"] = (
                [["e", "Reopen"], ["x", "Resolve"]] if comment.sent else [["e", "Edit"], ["x", "Delete"]]
            )
        return row

    def hangs_at_its_line(self, comment: Comment) -> bool:
        return self.spot_for(comment) == (comment.file, comment.side, comment.last)

    def place_of(self, comment: Comment, with_file: bool = False) -> str:
        if not comment.first:
            return comment.file or ("a passage that has gone" if comment.passage else self.whole)
        old = "old " * (comment.side == "old")
        if with_file and comment.file:
            return f"{old}{comment.file}:{comment.lines}"
        return f"{old}{'lines' if comment.first < comment.last else 'line'} {comment.lines}"

    def page(self, window: Window) -> Props:
        props = super().page(window)
        if self.is_named and not self.place.static:
            props |= {"commentable": True, "focusable": bool(window.total or self.marks.comments)}
        return props

    def comment_notes(self) -> list[Span]:
        said = [one for one in self.marks.comments.values() if one.text.strip()]
        sent, outdated = (
            sum(bool(one.sent) for one in said),
            sum(one.outdated and not one.sent for one in said),
        )
        notes: list[Span] = []
        if len(said) > sent:
            text = counted(len(said) - sent, "comment") + f" ({outdated:,} outdated)" * bool(outdated)
            notes.append({"t": text, "s": "warning" if outdated else "accent"})
        if sent:
            notes.append({"t": f"{sent:,} sent" if notes else f"{counted(sent, 'comment')} sent"})
        return notes

    # The list of them all

    def entries(self, about: str) -> list[Entry]:
        def entry(key: str, comment: Comment) -> Entry:
            text = f"{self.place_of(comment, True)}  {shortened(' '.join(comment.text.split()), 200)}"
            state: list[Span] = [{"t": " · ".join(_states(comment)), "s": "muted"}]
            return Entry(text, text, 0, [state], partial(self._go_to_comment, key))

        return [entry(*one) for one in self.marks.in_order() if one[1].text.strip()]

    def _go_to_comment(self, key: str) -> None:
        """One that has no line to go to is opened, since nothing else could reach it."""
        if spot := self.spot_for(self.marks.comments[key]):
            self.go_to_spot(spot)
            self.place.memory["picked"] = key
        else:
            self._edit(key)

    # Keys

    def comment_keys(self, window: Window) -> tuple[list[Key], list[Key]]:
        """Those that are of most use here, and the rest."""
        if not self.is_named:
            return [], []
        memory, first, rest = self.place.memory, list[Key](), list[Key]()
        if "deleted" in memory:
            first.append(Key("z", "bring the comment back", self._restore))
        if window.total:
            first.append(Key("c", "comment", lambda: self._comment(window)))
            rest.append(
                Key("v", "drop range" if "range" in memory else "range", lambda: self._start_range(window))
            )
        if key := self._in_hand(window):
            is_sent = self.marks.comments[key].sent
            first.append(Key("e", "reopen" if is_sent else "edit", lambda: self._edit(key)))
            first.append(Key("x", "resolve" if is_sent else "delete", lambda: self._delete(key)))
        rest.append(Key("C", f"comment on {self.whole}", lambda: self._write(Comment())))
        return first, rest + [self.picker_key("m", "comments")] * bool(self.marks.comments)

    def _in_hand(self, window: Window) -> str | None:
        """The comment that was clicked, else the last one at the cursor's line."""
        above, below = self.comments_at(window.cursor)
        keys, picked = [key for key, _ in (*above, *below)], self.place.memory.get("picked")
        return picked if picked in keys else keys[-1] if keys else None

    def _start_range(self, window: Window) -> None:
        if self.place.memory.pop("range", None) is None:
            self.place.memory["range"] = window.cursor

    def handle(self, source: Node, key: str, event: Event) -> None:
        if event.type == "select" and isinstance(event.value, str) and "picker" not in self.place.memory:
            self.place.memory["picked"] = event.value.partition(".")[2][:20]
        super().handle(source, key, event)

    # Writing

    def _comment(self, window: Window) -> None:
        lines = self.selection(window) or range(window.cursor, window.cursor + 1)
        self._write(self.comment_on(lines[0], lines[-1]))

    def _write(self, new: Comment) -> None:
        """An unsent comment on just these lines is taken up again."""
        marks = self.marks
        same = (key for key, one in marks.comments.items() if _place(one) == _place(new) and not one.sent)
        if key := next(same, None):
            return self._edit(key)
        key = marks.key_for(new)
        self.keep(marks.with_comment(key, new))
        return self.open_prompt({"key": key, "text": "", "sent": 0})

    def _edit(self, key: str) -> None:
        comment = self.marks.comments[key]
        self.open_prompt({"key": key, "text": comment.text, "sent": comment.sent})

    def _delete(self, key: str) -> None:
        self.place.memory["deleted"] = self.marks.comments[key].saved()
        self.keep(self.marks.with_comment(key, None))

    def _restore(self) -> None:
        comment = Comment.recalled(self.place.memory.pop("deleted"))
        self.keep(self.marks.with_comment(self.marks.key_for(comment), self.marks.moved(comment)))

    @property
    def _opened(self) -> dict[str, Any] | None:
        """The key of the comment in the prompt, and what it was when opened."""
        opened = self.place.memory.get("prompt")
        return opened if isinstance(opened, dict) and opened.get("key") in self.marks.comments else None

    @property
    def is_prompting(self) -> bool:
        return super().is_prompting and (self.place.memory["prompt"] == SEARCH or self._opened is not None)

    def room(self) -> int:
        opened = self._opened if self.is_prompting else None
        more = self.wrapped(self.marks.comments[opened["key"]].text + " ", 4) - 1 if opened else 0
        return max(1, super().room() - more)

    def prompt(self) -> Props:
        if self._opened is None:
            return super().prompt()
        comment = self.marks.comments[self._opened["key"]]
        return {
            "label": f"Comment on {self.place_of(comment)}",
            "text": comment.text,
            "placeholder": "What should change?",
            "multiline": True,
            "discards": True,
        }

    def _prompted(self, type: str, value: Any, window: Window) -> None:
        opened = self._opened
        if opened is None:
            return super()._prompted(type, value, window)
        comment = self.marks.comments[opened["key"]]
        if type == "discard":
            comment = comment._replace(text=opened["text"], sent=opened["sent"])
        elif type in ("change", "send") and isinstance(value, str):
            comment = comment._replace(text=value, sent=0)
        elif type != "cancel":
            return None
        self.keep(self.marks.with_comment(opened["key"], comment))
        if type != "change":
            self._close_prompt()
            self.place.focus("rows")
            if type != "discard" and not comment.text.strip():
                self._tell_of_blank(comment._replace(text=opened["text"], sent=opened["sent"]), type)
        return None

    def _tell_of_blank(self, before: Comment, type: str) -> None:
        """A comment that was emptied can be brought back. Esc on a new one needs no word."""
        if before.text.strip():
            self.place.memory.update(deleted=before.saved(), refusal="The comment was empty, and is removed")
        elif type == "send":
            self.place.memory["refusal"] = "Nothing was written, so there is no comment"

    def on_prompt_closed(self) -> None:
        self.place.memory.pop("range", None)
        self.place.memory.pop("deleted", None)
        for key in [key for key, one in self.marks.comments.items() if not one.text.strip()]:
            self.keep(self.marks.with_comment(key, None))


def _place(comment: Comment) -> tuple[object, ...]:
    return comment.file, comment.side, comment.lines, comment.outdated, comment.first and comment.base


def _states(comment: Comment) -> list[str]:
    return ["sent"] * bool(comment.sent) + ["outdated"] * comment.outdated
