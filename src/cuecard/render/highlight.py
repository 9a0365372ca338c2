"""Code as runs of text in a few style classes, which each renderer colours in its own way."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from cuecard.patterns import pattern
from cuecard.render.lexers import lexer_for

if TYPE_CHECKING:
    from pygments.lexer import Lexer

Run = tuple[str, str]
"""Text and its class, which is a value of `_CLASS_BY_TOKEN`, or empty for plain text."""

# Some lexers take quadratic time on one line, and nobody reads a line this long for its colours.
_LONGEST_LINE = 1000
# Others take it over many lines, as after a `/*` that is never closed.
_LONGEST_PIECE = 20_000
# At each `[`, Markdown's lexer looks through all the rest for a link's end.
_MOST_BRACKETS = 500
_LEADS_A_STRING = pattern(r"(?:[\s=(][rbfRBF]{1,2}|\breturn|#.*|\+)\Z")
_CLASS_BY_TOKEN: dict[tuple[str, ...], str] = {
    ("Comment",): "comment",
    ("Comment", "Preproc"): "keyword",
    ("Comment", "PreprocFile"): "string",
    ("Keyword",): "keyword",
    ("Keyword", "Constant"): "number",
    ("Keyword", "Type"): "type",
    ("Operator", "Word"): "keyword",
    ("Literal", "String"): "string",
    ("Literal", "Number"): "number",
    ("Name", "Attribute"): "function",
    ("Name", "Builtin"): "type",
    ("Name", "Class"): "type",
    ("Name", "Constant"): "number",
    ("Name", "Decorator"): "function",
    ("Name", "Exception"): "type",
    ("Name", "Function"): "function",
    ("Name", "Tag"): "function",
    ("Generic", "Deleted"): "removed",
    ("Generic", "Heading"): "function",
    ("Generic", "Inserted"): "added",
    ("Generic", "Prompt"): "comment",
    ("Generic", "Subheading"): "function",
}


def highlight(text: str, lang: str | None) -> list[list[Run]]:
    """The runs of each line, which join to give exactly that line. `lang` is a language or a path.

    The result may be shared, and must not be changed.
    """
    lexer = lexer_for(lang, text.isascii()) if lang and text else None
    if lexer is None:
        return [[(line, "")] if line else [] for line in text.split("\n")]
    if opener := _missing_opener(text, lexer):
        text = f"{opener}\n{text}"
    return [line for piece in _pieces(text) for line in _runs(piece, lexer)][bool(opener) :]


def _missing_opener(text: str, lexer: Lexer) -> str:
    """A hunk or a page may start inside a long string or comment, whose end would turn all colours round."""
    if lexer.name == "Python":
        before, found, after = text.partition('"""')
        said = before.rstrip()
        ends_its_line = not after.partition("\n")[0].strip()
        is_opening = (
            not said
            or said.endswith((":", "=", "(", ",", "[", "{", "\\"))
            or _LEADS_A_STRING.search(said[-200:])
        )
        return found if ends_its_line and not is_opening else ""
    before, found, _ = text.partition("*/")
    return "/*" if found and "/*" not in before and before.rpartition("\n")[2].isspace() else ""


def _pieces(text: str) -> Iterator[str]:
    """Whole lines, cut where a string or a comment is least likely to be open."""
    start = 0
    while (limit := start + _LONGEST_PIECE) < len(text):
        gaps = (text.rfind(gap, start + _LONGEST_PIECE // 2, limit) for gap in ("\n\n\n", "\n}\n", "\n\n"))
        end = next((at for at in gaps if at >= 0), text.find("\n", limit))
        if end < 0:
            break
        yield text[start:end]
        start = end + 1
    yield text[start:]


@lru_cache(maxsize=512)
def _runs(text: str, lexer: Lexer) -> list[list[Run]]:
    lines = text.split("\n")
    found: list[list[Run]] = [[]]
    short = "\n".join(line if len(line) <= _LONGEST_LINE else "" for line in lines)
    if lexer.name == "Markdown" and short.count("[") > _MOST_BRACKETS:
        short = ""
    for _, token, value in lexer.get_tokens_unprocessed(short + "\n"):
        style = _class_of(token)
        for index, piece in enumerate(value.split("\n")):
            if index:
                found.append([])
            runs = found[-1]
            if runs and runs[-1][1] == style:
                runs[-1] = (runs[-1][0] + piece, style)
            elif piece:
                runs.append((piece, style))
    found += [[]] * (len(lines) - len(found))
    return [
        runs if "".join(piece for piece, _ in runs) == line else [(line, "")]
        for line, runs in zip(lines, found, strict=False)
    ]


@lru_cache(maxsize=256)
def _class_of(token: tuple[str, ...]) -> str:
    return _CLASS_BY_TOKEN.get(tuple(token[:2])) or _CLASS_BY_TOKEN.get(tuple(token[:1]), "")
