"""Parts of a document: its headings, a section, a range of lines, the matches of a search."""

from __future__ import annotations

import re
from bisect import bisect_right
from itertools import accumulate
from typing import Any, NamedTuple

import orjson

from cuecard.vmark.errors import Json, VMarkError, refusal

_FRONT_MATTER = re.compile(r"---[ \t]*\n(?:.*\n)*?(?:---|\.\.\.)[ \t]*(?:\n|\Z)")
_MATCHES_LISTED = 20
_MOST_LINES_PARSED = 1_000_000
_CHARACTERS_AROUND = 160


class Heading(NamedTuple):
    """A heading and the lines of its section, subsections included. `path` ends with its own title."""

    level: int
    path: tuple[str, ...]
    first: int
    last: int

    def as_json(self) -> Json:
        return {"level": self.level, "title": self.path[-1], "lines": f"{self.first}-{self.last}"}


class Text:
    """A document's text by lines, which are numbered from 1 and end only at a line feed."""

    def __init__(self, content: str) -> None:
        self.content = content
        lines = content.removesuffix("\n").split("\n")
        self.line_count = len(lines)
        self._starts = [0, *accumulate(len(line) + 1 for line in lines)]
        self._starts[-1] = len(content)
        self._headings: list[Heading] | None = None

    def span(self, first: int, last: int) -> tuple[int, int]:
        return self._starts[first - 1], self._starts[last]

    def line_at(self, offset: int) -> int:
        return min(bisect_right(self._starts, offset), self.line_count)

    def choose(self, section: str | None, lines: str | None) -> tuple[int, int]:
        """The first and last line of the section or the range, or of everything."""
        if section is not None:
            heading = self._section(section)
            return heading.first, heading.last
        start, dash, end = (lines or "1-").partition("-")
        first = int(start)
        last = int(end) if end else self.line_count if dash else first
        if not 1 <= first <= min(last, self.line_count):
            raise refusal(f"There are no lines {lines}: the document has lines 1-{self.line_count}.")
        return first, min(last, self.line_count)

    def page(self, first: int, last: int, room: int | None) -> tuple[Json, int]:
        """The lines that fit in `room` bytes of JSON, and the offset at which they stop."""
        start, end = self.span(first, last)
        stop = start + fitting(self.content[start:end], room)
        if stop == end:
            return {"lines": f"{first}-{last}", "content": self.content[start:end]}, end
        reached = self.line_at(stop)
        note = f'Cut to fit. Go on with lines "{reached}-{last}", or use outline or search.'
        if reached > first:
            reached -= 1
            stop = self._starts[reached]
        else:
            note = f"Line {first} is too long to show whole. Use search to see more of it."
        return {"lines": f"{first}-{reached}", "note": note, "content": self.content[start:stop]}, stop

    def search(self, wanted: str, first: int, last: int) -> Json:
        """Each match, whatever its case, with as much of its line as makes it safe to edit."""
        text, wanted = _folded(self.content), _folded(wanted)
        shown_to, limit = self.span(first, last)
        found: Json = {"total_matches": text.count(wanted, shown_to, limit), "matches": []}
        at = text.find(wanted, shown_to, limit)
        while at >= 0 and len(found["matches"]) < _MATCHES_LISTED:
            line, match_end = self.line_at(at), at + len(wanted)
            start, end = self.span(line, self.line_at(match_end - 1))
            shown_to = min(end, match_end + _CHARACTERS_AROUND)
            shown = self.content[max(start, at - _CHARACTERS_AROUND) : shown_to]
            found["matches"].append({"line": line, "text": shown.removesuffix("\n")})
            at = text.find(wanted, shown_to - len(wanted) + 1, limit)
        if at >= 0:
            found["note"] = "Only the first are listed. Narrow it with section or lines."
        return found

    def outline(self, first: int, last: int, room: int | None) -> Json:
        """The headings in those lines. To fit in `room` it gives up the deepest levels, then the end."""
        inside = [heading for heading in self.headings if first <= heading.first <= last]
        listed = [heading.as_json() for heading in inside]
        while room is not None and json_size(listed) > room:
            levels = sorted({entry["level"] for entry in listed})
            upper = [entry for entry in listed if entry["level"] < levels[-1]]
            listed = upper if len(upper) > 1 else listed[: len(listed) * 3 // 4]
        if len(listed) == len(inside):
            return {"headings": listed}
        note = f"{len(inside) - len(listed)} headings are left out. Give a section or lines to see those."
        return {"note": note, "headings": listed}

    @property
    def headings(self) -> list[Heading]:
        if self._headings is None:
            self._headings = _headings(self.content, self.line_count)
        return self._headings

    def _section(self, name: str) -> Heading:
        """The one heading called `Title`, `## Title` or `Parent > Title`; by exact case if that decides."""
        marks = re.match(r"(#{1,6}) +", name)
        title = name[marks.end() :] if marks else name
        candidates = [heading for heading in self.headings if not marks or heading.level == len(marks[1])]
        for fold in (str, str.casefold):
            ending = fold(f" > {title}")
            found = [each for each in candidates if fold(" > ".join(("", *each.path))).endswith(ending)]
            if len(found) == 1:
                return found[0]
            if found:
                message = 'Several headings match. Give "Parent > Title", or lines.'
                listed = [
                    {**each.as_json(), "title": " > ".join(each.path)} for each in found[:_MATCHES_LISTED]
                ]
                raise VMarkError("AMBIGUOUS_SECTION", message, headings=listed)
        near = [each.as_json() for each in self.headings if title.casefold() in each.path[-1].casefold()]
        message = f"No heading is called {title!r}. outline lists them."
        raise VMarkError("NO_SECTION", message, similar=near[:_MATCHES_LISTED])


def _folded(text: str) -> str:
    """In one case, with every offset kept: İ is the one letter that grows when lowered."""
    return text.replace("İ", "i").lower().replace("ς", "σ")


def json_size(value: Any) -> int:
    return len(orjson.dumps(value))


def fitting(text: str, room: int | None) -> int:
    """About the most characters of `text` that take no more than `room` bytes as JSON."""
    if room is None:
        return len(text)
    count = min(len(text), room)
    while count and (size := json_size(text[:count])) > room:
        count = count * room // size
    return count


def _headings(content: str, line_count: int) -> list[Heading]:
    from markdown_it import MarkdownIt

    if line_count > _MOST_LINES_PARSED:
        message = f"Headings are found in up to {_MOST_LINES_PARSED:,} lines. Use search or lines."
        raise VMarkError("TOO_LARGE", message)

    # The parser would count a lone carriage return as a line's end, and front matter's end as an underline.
    source = content.removeprefix("\ufeff").replace("\r", " ")
    if front := _FRONT_MATTER.match(source):
        source = "\n" * front[0].count("\n") + source[front.end() :]
    tokens = MarkdownIt("commonmark").enable("table").disable("inline").parse(source)
    headings: list[Heading] = []
    unended: list[int] = []
    for index, token in enumerate(tokens):
        if token.type == "heading_open" and token.level == 0 and token.map:
            level, first = int(token.tag[1]), token.map[0] + 1
            while unended and headings[unended[-1]].level >= level:
                ended = unended.pop()
                headings[ended] = headings[ended]._replace(last=first - 1)
            parents = headings[unended[-1]].path if unended else ()
            title = tokens[index + 1].content.replace("\n", " ")
            unended.append(len(headings))
            headings.append(Heading(level, (*parents, title), first, line_count))
    return headings
