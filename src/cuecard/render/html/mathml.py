"""TeX as MathML that holds nothing but mathematics."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from html import unescape
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from latex2mathml.symbols_parser import convert_symbol

from cuecard.contained import contained
from cuecard.render.html.markup import attr, escape

_LONGEST = 4000
# The converter expands macros with no limit on their size: a line of them can fill the memory.
_DEFINITION = re.compile(r"\\(?:def|newcommand|newenvironment)(?![a-zA-Z])")
_TOKEN = re.compile(r"\\(?:text(?:bf|it|md|normal|rm|sf|tt|up)?|emph|[fm]box)\s*\{|\\.|.", re.DOTALL)
# The converter knows only the second of each pair: it slants the `d` of `\mathrm{d}`, for one.
_RESPELLED = {"{aligned}": "{align*}", "{gathered}": "{matrix}", r"\mathrm{": r"\mathrm {"}
# MathML Core has no `mathvariant` for these, and no sheet can stand in for it.
_ALPHABETS = {"double-struck": r"\mathbb", "script": r"\mathcal", "fraktur": r"\mathfrak"}
_TAGS = {
    *("math", "mrow", "mi", "mn", "mo", "ms", "mtext", "mspace", "mfrac", "msqrt", "mroot", "mstyle"),
    *("mpadded", "mphantom", "menclose", "msub", "msup", "msubsup", "munder", "mover", "munderover"),
    *("mmultiscripts", "mprescripts", "mtable", "mtr", "mtd"),
}
_ATTRIBUTES = {
    *("display", "mathvariant", "displaystyle", "scriptlevel", "stretchy", "fence", "form", "separator"),
    *("accent", "accentunder", "largeop", "movablelimits", "lspace", "rspace", "minsize", "maxsize"),
    *("linethickness", "width", "columnalign", "columnspacing", "rowspacing", "notation"),
}


@lru_cache(maxsize=256)
def mathml(tex: str, display: bool) -> str:
    """The formula, or its source where it cannot be read."""
    source = f'<code class="cc-tex">{escape(tex)}</code>'
    if len(tex) > _LONGEST or _DEFINITION.search(tex):
        return source
    try:
        spelled = _math(iter(_TOKEN.findall(tex)))
        for old, new in _RESPELLED.items():
            spelled = spelled.replace(old, new)
        return _markup(convert_to_element(spelled, display="block" if display else "inline"))
    except Exception as error:  # Its errors share no base class, and half a formula raises any of them.
        contained(error, "setting a formula", expected=True)
        return source


def _math(tokens: Iterator[str], end: str = "") -> str:
    pieces = []
    while (token := next(tokens, end)) != end:
        pieces.append(_text(tokens, token) if len(token) > 2 else token)
    return "".join(pieces)


def _text(tokens: Iterator[str], command: str) -> str:
    """The rest of a `\\text{…}`. The converter would end it at the first `}`, and reads no escape or `$`."""
    pieces, depth = [command], 1
    for token in tokens:
        if token == "$":
            pieces += ("}", _math(tokens, "$"), command)
        elif token.endswith("{") and token != r"\{":
            depth += 1
        elif token == "}":
            depth -= 1
            if not depth:
                break
        elif token[-1] in "{}%&#_$":
            pieces.append(f"&#{ord(token[-1])};")
        else:
            pieces.append(" " if token in ("~", r"\ ", r"\,", r"\;") else token)
    return "{" + "".join(pieces) + "}}"


def _markup(element: Element) -> str:
    """The converter's own writer lets text become tags. Its elements hold text with entities in it."""
    text = unescape(element.text or "")
    if alphabet := _ALPHABETS.get(element.get("mathvariant", "")):
        codes = ((convert_symbol(f"{alphabet}{{{letter}}}"), letter) for letter in text)
        text = "".join(chr(int(code, 16)) if code else letter for code, letter in codes)
    inside = escape(text) + "".join(map(_markup, element))
    if element.get("notation") == "box":
        return f'<mrow class="cc-boxed">{inside}</mrow>'
    # The converter takes ± for a letter, which gets no space round it.
    tag = "mo" if text == "±" else element.tag if element.tag in _TAGS else "mrow"
    attributes = "".join(attr(name, value) for name, value in element.items() if name in _ATTRIBUTES)
    return f"<{tag}{attributes}>{inside}</{tag}>"
