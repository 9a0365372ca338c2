"""TeX as MathML that holds nothing but mathematics."""

from __future__ import annotations

import re
from functools import lru_cache

import nh3
from latex2mathml.converter import convert

from cuecard.nodes.text import clean
from cuecard.render.html.markup import escape

_LONGEST = 4000
_TEXT = re.compile(r"\\text\w*\s*\{[^{}]*\}")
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
    if len(tex) > _LONGEST:
        return source
    try:
        # The converter copies `\text{…}` into its output as it stands, tags and all.
        escaped = _TEXT.sub(lambda text: text[0].replace("<", "&lt;"), clean(tex))
        made = convert(escaped, display="block" if display else "inline")
    except Exception:  # Its errors share no base class, and half a formula raises any of them.
        return source
    return nh3.clean(made, tags=_TAGS, attributes={"*": _ATTRIBUTES})
