"""Which function draws which kind."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from importlib import import_module

from cuecard.contained import contained
from cuecard.nodes import Branch
from cuecard.render.html import code, content, controls, layout, listing, meters, table
from cuecard.render.html.markup import Drawing, Pen, escape


def _on_first_use(module: str, name: str) -> Callable[[Branch, Pen], Drawing]:
    """A way to draw that most cards never load."""

    @cache
    def loaded() -> Callable[[Branch, Pen], Drawing]:
        found: Callable[[Branch, Pen], Drawing] = getattr(import_module(f"{__package__}.{module}"), name)
        return found

    return lambda node, pen: loaded()(node, pen)


DRAW: dict[str, Callable[[Branch, Pen], Drawing]] = {
    "root": layout.root,
    "col": layout.line,
    "row": layout.line,
    "grid": layout.grid,
    "card": layout.card,
    "section": layout.section,
    "rule": layout.rule,
    "spacer": layout.spacer,
    "el": layout.element,
    "skeleton": layout.skeleton,
    "box": layout.box,
    "text": content.text,
    "shimmer": content.text,
    "md": _on_first_use("markdown", "markdown"),
    "code": code.code,
    "ansi": code.ansi,
    "math": content.formula,
    "image": content.image,
    "notice": content.notice,
    "badge": content.badge,
    "kbd": content.kbd,
    "icon": content.icon,
    "kv": content.pairs,
    "steps": content.steps,
    "list": controls.item_list,
    "item": controls.item,
    "tabs": controls.tabs,
    "button": controls.button,
    "input": controls.text_field,
    "checkbox": controls.checkbox,
    "select": controls.select,
    "slider": controls.slider,
    "stat": meters.stat,
    "progress": meters.progress,
    "meter": meters.meter,
    "spinner": meters.spinner,
    "elapsed": meters.elapsed,
    "rate": meters.rate,
    "effort": meters.effort,
    "chart": _on_first_use("charts", "chart"),
    "series": _on_first_use("charts", "lone_series"),
    "flow": _on_first_use("diagrams", "flow"),
    "mermaid": _on_first_use("diagrams", "mermaid"),
    "table": table.table,
    "listing": listing.listing,
}


def draw(node: Branch, pen: Pen) -> Drawing:
    """The node's drawing. Props that make no sense spoil that node and no other."""
    try:
        return DRAW[node.kind](node, pen)
    except Exception as error:
        contained(error, f"drawing a {node.kind} as HTML")
        words = f"This {escape(node.kind)} could not be drawn."
        return Drawing(f'<div class="cc-fault" data-cc-id="{pen.handle}">{words}</div>')
