"""GitHub's Markdown as a few kinds of block, each with the source lines that it came from.

Raw HTML stays text, but for `<br>`. Front matter is a block of YAML. A footnote stays where it is written,
under its own label, so that the rendered text is in the order of its source.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, partial
from typing import TYPE_CHECKING, Any, NamedTuple

from cuecard.nodes.text import Span, clean, plain

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import StateBlock
    from markdown_it.rules_core import StateCore
    from markdown_it.rules_inline import StateInline
    from markdown_it.token import Token

Lines = tuple[int, int]
"""The first and last line of the source, counted from 1."""


class Paragraph(NamedTuple):
    """A paragraph, or a heading if it has a `level`."""

    spans: list[Span]
    level: int
    lines: Lines


class Fence(NamedTuple):
    """A block of code."""

    code: str
    lang: str
    lines: Lines


class Quote(NamedTuple):
    """A quotation, or an alert if it has a `tone`. An alert's first part is its title."""

    parts: list[Part]
    tone: str
    lines: Lines


class Item(NamedTuple):
    """One item of a list. `label` is its number or a footnote's name; `done` is set for a task."""

    parts: list[Part]
    label: str
    done: bool | None
    lines: Lines


class Items(NamedTuple):
    """A list, or one footnote."""

    items: list[Item]
    lines: Lines


class Grid(NamedTuple):
    """A table, whose first row is its heading."""

    rows: list[list[list[Span]]]
    aligns: list[str]
    row_lines: list[int]
    lines: Lines


class Break(NamedTuple):
    """A rule across the page."""

    lines: Lines


Part = Paragraph | Fence | Quote | Items | Grid | Break


class Passage(NamedTuple):
    """What a comment can be about: a block, or one item of a list. `source` draws right by itself."""

    first: int
    last: int
    level: int
    words: str
    source: str
    part: Part


_STYLES = {"strong": "strong", "em": "em", "s": "del", "a": "link"}
_ALIGNS = {"text-align:right": "end", "text-align:center": "center"}
_BREAKS = {"softbreak": " ", "hardbreak": "\n"}
_ALERTS = {"NOTE": "info", "TIP": "success", "IMPORTANT": "user", "WARNING": "warning", "CAUTION": "error"}
# It opens with a key, unlike text between two rules.
_FRONT_MATTER = re.compile(
    r"--- *\n((?:#.*\n)*+[\w\"'$@-][^\n:]*:\s(?s:.*?))(?<=\n)(?:---|\.\.\.) *$", re.MULTILINE
)
_LONGEST_FRONT_MATTER = 20_000
_LINE_BREAK = re.compile(r"<br ?/?>\n?", re.IGNORECASE)
_FOOTNOTE_MARK = re.compile(r"\[\^([^\s\[\]]+)\]")
_LABEL = re.compile(r"\[([^\[\]]+)\]")
_DEEPEST = 32
_TOKENS_A_CHARACTER = 3
_ADDRESS_CHARACTERS_A_CHARACTER = 20


def prepared(text: str) -> str:
    """A whole document as the parser takes it, on the same lines: cleaned, and its front matter fenced."""
    text = clean(text.removeprefix("\ufeff"))
    found = _FRONT_MATTER.match(text, 0, _LONGEST_FRONT_MATTER)
    return f"~~~~~~yaml\n{found[1]}~~~~~~{text[found.end() :]}" if found else text


def parse_markdown(text: str) -> list[Part]:
    return _parts(iter(parser().parse(prepared(text))))


def passages(text: str) -> list[Passage]:
    text = prepared(text)
    lines, defined = text.split("\n"), dict[str, Any]()
    found = []
    for whole in _parts(iter(parser().parse(text, defined))):
        for part in (
            [Items([item], item.lines) for item in whole.items] if isinstance(whole, Items) else [whole]
        ):
            first, last = part.lines
            source = "\n".join(lines[first - 1 : last])
            if isinstance(part, Items) and part.items[0].label.endswith("."):
                source = re.sub(r"\d+", partial(_renumbered, part.items[0].label[:-1]), source, count=1)
            if defined and not isinstance(part, Fence):
                source = _self_contained(source, defined)
            level = part.level if isinstance(part, Paragraph) else 0
            found.append(Passage(first, last, level, _words(part), source, part))
    return found


def _renumbered(number: str, written: re.Match[str]) -> str:
    """Items may all be written `1.`. A wider number would leave the item's other lines outside it."""
    return number if len(number) == len(written[0]) or "\n" not in written.string else written[0]


def _self_contained(source: str, defined: dict[str, Any]) -> str:
    """With the definitions of its links, and its marks for footnotes as they are drawn."""
    from markdown_it.common.utils import normalizeReference

    links, footnotes = defined.get("references", {}), defined.get("footnotes", {}).get("refs", {})
    used = {label for label in map(normalizeReference, _LABEL.findall(source)) if label in links}
    source = re.sub(
        rf"(?!\A){_FOOTNOTE_MARK.pattern}",
        lambda mark: rf"\[{mark[1]}\]" if f":{mark[1]}" in footnotes else mark[0],
        source,
    )
    return source + "".join(f"\n\n[{label}]: <{links[label]['href']}>" for label in sorted(used))


def _words(part: Part) -> str:
    match part:
        case Paragraph(spans):
            return plain(spans)
        case Fence(code):
            return code
        case Quote(parts):
            return "\n".join(map(_words, parts))
        case Items(items):
            return "\n".join(_words(inner) for item in items for inner in item.parts)
        case Grid(rows):
            return "\n".join(" ".join(map(plain, row)) for row in rows)
    return ""


@cache
def parser() -> MarkdownIt:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.footnote import footnote_plugin

    made = MarkdownIt("js-default", {"maxNesting": _DEEPEST + 4, "tasklists": True, "alerts": True})
    made.use(footnote_plugin, inline=False, move_to_end=False)
    made.inline.ruler.at("footnote_ref", _footnote_mark)
    made.block.ruler.before("table", "past_limits", _past_limits)
    made.inline.ruler.before("autolink", "br", _line_break)
    made.core.ruler.push("tame", _tame)
    return made


def _footnote_mark(state: StateInline, silent: bool) -> bool:
    """The plugin's own rule reads from each `[^` to the next space, however far that is."""
    found = _FOOTNOTE_MARK.match(state.src, state.pos, state.posMax)
    if not found or f":{found[1]}" not in state.env.get("footnotes", {}).get("refs", ()):
        return False
    if not silent:
        state.push("footnote_ref", "", 0).meta = {"label": found[1]}
    state.pos = found.end()
    return True


def _line_break(state: StateInline, silent: bool) -> bool:
    found = _LINE_BREAK.match(state.src, state.pos, state.posMax)
    if found:
        if not silent:
            state.push("hardbreak", "br", 0)
        state.pos = found.end()
    return bool(found)


def _past_limits(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Read a block as a paragraph.

    At its own limit of nesting, markdown-it drops the rest of the text. And it pads the short rows of each
    table with up to 65,536 cells, however many tables there are.
    """
    from markdown_it.rules_block import paragraph

    past = state.level >= _DEEPEST or len(state.tokens) > _TOKENS_A_CHARACTER * len(state.src)
    return past and paragraph(state, start, end, silent)


def _tame(state: StateCore) -> None:
    """Entities and autolinks can decode to controls, and each use of a reference repeats its address."""
    allowance = _ADDRESS_CHARACTERS_A_CHARACTER * len(state.src)
    for block in state.tokens:
        for token in block.children or ():
            token.content = clean(token.content)
            if token.type == "link_open":
                allowance -= len(str(token.attrs["href"]))
                if allowance < 0:
                    token.attrs["href"] = ""


def fenced(token: Token) -> Fence:
    return Fence(token.content.removesuffix("\n"), (token.info.split() or [""])[0], _lines(token))


def _lines(token: Token, inside: list[Part] | None = None) -> Lines:
    """A container ends with its last part, not with the empty lines after that."""
    start, stop = token.map or (0, 0)
    return start + 1, max(start + 1, stop if inside is None else inside[-1].lines[1] if inside else 0)


def _parts(tokens: Iterator[Token]) -> list[Part]:
    """The blocks up to the token that closes their container."""
    parts: list[Part] = []
    for token in tokens:
        match token.type:
            case "paragraph_open" | "heading_open":
                level = int(token.tag[1]) if token.type == "heading_open" else 0
                parts.append(Paragraph(_spans(next(tokens)), level, _lines(token)))
                next(tokens)
            case "fence" | "code_block":
                parts.append(fenced(token))
            case "blockquote_open":
                parts.append(Quote(_parts(tokens), "", _lines(token)))
            case "alert_open":
                _, title, _ = next(tokens), next(tokens), next(tokens)
                tone = _ALERTS[token.info]
                heading = Paragraph([{"t": title.content, "s": f"strong {tone}"}], 0, _lines(token, []))
                parts.append(Quote([heading, *_parts(tokens)], tone, _lines(token)))
            case "bullet_list_open" | "ordered_list_open":
                items: list[Item] = []
                start = int(token.attrs.get("start", 1))
                while (opening := next(tokens)).nesting > 0:
                    items.append(_item(opening, f"{start + len(items)}." * (token.tag == "ol"), tokens))
                parts.append(Items(items, (items[0].lines[0], items[-1].lines[1])))
            case "footnote_reference_open":
                note = _item(token, f"[{token.meta['label']}]", tokens)
                parts.append(Items([note], note.lines))
            case "table_open":
                parts.append(_grid(tokens, _lines(token)))
            case "hr":
                parts.append(Break(_lines(token)))
            case _:
                break
    return parts


def _item(opening: Token, label: str, tokens: Iterator[Token]) -> Item:
    parts = _parts(tokens)
    return Item(parts, label, opening.meta.get("checked"), _lines(opening, parts))


def _grid(tokens: Iterator[Token], lines: Lines) -> Grid:
    grid = Grid([], [], [], lines)
    while (token := next(tokens)).type != "table_close":
        if token.type == "tr_open":
            grid.rows.append([])
            grid.row_lines.append(_lines(token)[0])
        elif token.type == "th_open":
            grid.aligns.append(_ALIGNS.get(str(token.attrs.get("style")), "start"))
        elif token.type == "inline":
            grid.rows[-1].append(_spans(token))
    return grid


def _spans(inline: Token) -> list[Span]:
    spans: list[Span] = []
    styles: list[str] = []
    address, before_link = "", 0
    for token in inline.children or ():
        if token.nesting > 0:
            styles.append(_STYLES.get(token.tag, ""))
            if token.tag == "a":
                address, before_link = str(token.attrs["href"]), len(spans)
        elif token.nesting < 0:
            styles.pop()
            if token.tag == "a" and address and len(spans) > before_link:
                spans[-1]["href"] = address
        elif token.type == "image":
            spans.append({"t": f"[{token.content or 'image'}]", "s": "muted"})
        elif token.type == "footnote_ref":
            spans.append({"t": f"[{token.meta['label']}]", "s": "accent"})
        elif text := _BREAKS.get(token.type, token.content):
            spans.append({"t": text, "s": " ".join([*styles, "code" * (token.type == "code_inline")])})
    return spans
