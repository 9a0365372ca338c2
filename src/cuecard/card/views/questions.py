"""What the fields that ask a question share: digits that pick, a preview, "Other", and a note."""

from __future__ import annotations

from typing import Any

from cuecard.card.view import Place
from cuecard.catalog.options import Options
from cuecard.nodes import Event, Node, node

_DIGITS = [*"123456789"]
_PREVIEW_CELLS = 34
_MOST_MEASURED = 12


def digits_for(place: Place, options: Options, other: bool) -> list[str] | None:
    """In a stepped form, the digit that picks each option, if any, and last the one for "Other"."""
    if (
        not (place.form and place.form.props.get("steps"))
        or place.static
        or len(options) + other > len(_DIGITS)
    ):
        return None
    # Among 2, 4 and 8, the key 2 must not pick the second.
    if any(label in ("0", *_DIGITS) for label in options.labels):
        return [label if label in ("0", *_DIGITS) else "" for label in options.labels] + [""] * other
    return _DIGITS[: len(options) + other]


def other_box(text: str, digit: str = "") -> Node:
    return node(
        "input", key="other", role="other", text=text, placeholder="Other…", aria="Other", digit=digit or None
    )


def with_preview(place: Place, choices: Node, options: Options, position: int | None) -> Node:
    """The options, and beside them, or below where it is narrow, a preview: by default `position`'s."""
    previews = options.each("preview")
    if not previews:
        return choices
    if (pointed := options.find(place.memory.get("pointed"))) is not None:
        position = pointed
    # The others are there to be measured, so that the box keeps one height and no option moves.
    others = () if place.static or position is None or len(options) > _MOST_MEASURED else range(len(options))
    panes = [
        node("col", [_pane(None if at is None else previews[at])], key=str(at), hidden=at != position or None)
        for at in others or [position]
    ]
    head = None if position is None else options.labels[position]
    box = node("card", panes, key="preview", role="preview", head=head)
    return node("grid", [choices, box], key="previewed", min=_PREVIEW_CELLS)


def _pane(preview: Any) -> Any:
    if not preview:
        return node("text", text="No preview", tone="muted")
    if not isinstance(preview, str):
        return preview
    # Sketches and snippets need their spaces and line breaks kept.
    return node("code", text=preview, wrap=True) if "\n" in preview else node("text", text=preview)


def note_box(place: Place, name: str) -> Node | None:
    text = place.note(name)
    if text is None:
        return None
    return node(
        "input",
        key="note",
        role="note",
        label="Sent note" if place.is_note_sent(name) else "Note",
        text=text,
        placeholder="Sent with your answer",
        escapable=True,
    )


def take_note(place: Place, name: str, key: str, event: Event) -> bool:
    """Whether the event was about the field's note. Leaving a note closes it only if it is blank."""
    if event.type == "note" and place.is_notable(name):
        open_note(place, name)
    elif key == "note" and event.type == "change" and type(event.value) is str:
        place.annotate(name, event.value)
    elif key == "note" and event.type == "cancel":
        text = place.note(name) or ""
        place.annotate(name, text if text.strip() else None)
        place.focus_field(name)
    return key == "note" or event.type == "note"


def open_note(place: Place, name: str) -> None:
    place.annotate(name, place.note(name) or "")
    place.focus_field(name, "note")
