"""What a page draws beside a control, where no card's sheet reaches: a message, a question or the keys."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from cuecard.nodes import Effect
from cuecard.render.html.markup import click, escape, part
from cuecard.render.html.paged import hint_buttons
from cuecard.render.input.hints import Hint
from cuecard.render.input.messages import heading, paragraphs

DISMISS = (
    f'<button class="sf-button cc-variant-quiet" type="button"{click(("dismiss", None))}>Dismiss</button>'
)
_ANSWERS = (
    '<div class="cc-question">'
    f'<button class="sf-button cc-variant-primary" type="button"{click(("answer", True))}>Confirm</button>'
    f'<button class="sf-button" type="button"{click(("answer", False))}>Cancel</button></div>'
)


def message(effects: Sequence[Effect], again: bool = False) -> str:
    pieces = [part("verb", heading(effects, asking=False), "p")]
    for paragraph in paragraphs(effects):
        name = {"warning": "caution", "muted": "verb"}.get(paragraph["s"], "message")
        pieces.append(part(name, escape(paragraph["t"]), "div"))
    return part("effects", "".join(pieces), "div") + part("again", "Press again to go ahead" * again, "p")


def question(effects: Sequence[Effect]) -> str:
    return message(effects) + _ANSWERS


def keys(hints: Iterable[Hint]) -> str:
    """Each key that is one is a button too."""
    listed = part("verb", "Keys", "p") + part("all-keys", hint_buttons(hints), "div")
    return f'<div class="cc-effects cc-keys-list">{listed}</div>'
