"""The style sheet, and whole documents round it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache

from cuecard.nodes import Node
from cuecard.render.charts.colors import ON_DARK, ON_LIGHT
from cuecard.render.html.markup import Setting, escape, part
from cuecard.render.html.mirror import Mirror

_SHEETS = ("theme", "layout", "content", "controls", "paged", "charts")
_EXPORT_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"


@cache
def _sheet(name: str) -> str:
    from importlib.resources import files

    text = (files(__package__) / "css" / f"{name}.css").read_text(encoding="utf-8")
    return re.sub(r"/\*.*?\*/|\n\s*", " ", text, flags=re.DOTALL).strip()


def stylesheet() -> str:
    """The rules for everything inside a `.cc` element. A card's own sheet wins over all of them."""
    pairs = enumerate(zip(ON_LIGHT, ON_DARK, strict=True))
    series = "".join(f"--c{at}:light-dark({light},{dark});" for at, (light, dark) in pairs)
    return f"@layer cuecard{{.cc{{{series}}}{''.join(map(_sheet, _SHEETS))}}}"


def document(title: str, body: str, head: str = "") -> str:
    """A page that holds cards and nothing else. `body` and `head` are markup."""
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        f'<meta name="viewport" content="width=device-width,initial-scale=1">{head}'
        f'<title>{escape(title)}</title><link rel="icon" href="data:,">'
        f"<style>{stylesheet()}{_sheet('page')}</style></head>\n<body>{body}</body></html>\n"
    )


def export_html(root: Node, sources: Sequence[str] = ()) -> str:
    """One file that shows a card without a script or a server, and names the sources whose data it holds."""
    title = root.props.get("head") or "Card"
    card = Mirror(root, Setting(inert=True)).markup()
    listed = "".join(f"<li>{escape(source)}</li>" for source in sources)
    footer = part("sources", listed and f"<p>This file holds data from:</p><ul>{listed}</ul>", "footer")
    return document(
        title,
        f'<main><h1 class="cc-page-title">{escape(title)}</h1><div class="cc">{card}</div></main>{footer}',
        f'<meta http-equiv="Content-Security-Policy" content="{_EXPORT_POLICY}">',
    )
