"""The keys that do something now, as [key, what it does]."""

from __future__ import annotations

from cuecard.nodes import Branch
from cuecard.nodes.focus import role_of
from cuecard.render.input.base import EDITOR_KEYS
from cuecard.render.input.controller import Controller
from cuecard.render.input.keys import ALL_KEYS
from cuecard.render.input.messages import verb
from cuecard.render.input.ring import board_columns, neighbour, other_of

Hint = tuple[str, str]

_EDITOR = (EDITOR_KEYS[0], "editor")
# The keys that a role has besides those which the edge hints at.
_FURTHER: dict[str | None, list[Hint]] = {
    "page": [("↑↓", "move (also k, j)"), ("pgup pgdn", "a page"), ("home end", "first, last (g, G)")],
    "button": [("space", "as enter"), ("←→", "next button")],
    "fold": [("←→", "fold, unfold")],
    "checkbox": [("enter", "as space"), ("↑↓", "next in a list")],
    "select": [("space", "pick and stay"), ("home end", "first, last")],
    "slider": [("shift+←→", "ten steps"), ("home end", "least, most"), ("enter", "move on")],
    "tabs": [("home end", "first, last"), ("enter", "move on")],
    "list": [("home end", "first, last")],
}


def control_hints(controller: Controller) -> list[Hint]:
    """Those of the focused control, the most useful first."""
    branch = controller.control
    if controller.asking:
        return [("enter", verb(controller.asking.effects))]
    if branch is None or branch.props.get("disabled"):
        return []
    props = branch.props
    note = [(key, "note") for key in controller.note_keys(branch)[:1]]
    match role_of(branch):
        case "page":
            return [(key, meaning) for key, meaning in props.get("hints", []) if key not in ("esc", "escape")]
        case "button" if effects := controller.preview(branch.id):
            return [("enter", verb(effects))]
        case "button" if board_columns(branch):
            return [("↑↓←→", "move"), ("enter", "press")]
        case "button":
            return [] if props.get("sent") else [("enter", "press")]
        case "fold":
            return [("enter", "unfold" if props.get("collapsed") else "fold")]
        case "checkbox":
            return [("space", "switch" if props.get("variant") == "switch" else "tick"), *note]
        case "select" if props.get("variant") == "segmented":
            return [("←→", "pick"), *([("↑↓", "move")] if takes_arrows(branch) else []), *note]
        case "select":
            other = other_of(branch)
            digits = sorted(
                filter(None, [*props.get("digits", ()), other.props.get("digit") if other else ""])
            )
            by_digit = [(f"{digits[0]}-{digits[-1]}", "pick")] if len(digits) > 1 else []
            return [*by_digit, ("↑↓", "move"), ("enter", "pick"), *note]
        case "slider":
            return [("←→", "adjust"), ("0-9", "type"), *note]
        case "tabs":
            return [("←→", "switch")]
        case "list":
            return [("↑↓", "move"), ("enter", "choose")]
        case "input" if props.get("submits") or props.get("role") == "note":
            return [
                ("enter", "done"),
                *([("alt+enter", "new line"), _EDITOR] if props.get("multiline") else []),
            ]
        case "input":
            return [("enter", "new line"), _EDITOR, *note] if props.get("multiline") else note
    return [("keys", "go to the card")]


def card_hints(controller: Controller, leaving: str) -> list[Hint]:
    """Tab and Esc. `leaving` is what Esc does in this host when no control takes it."""
    if controller.asking:
        return [("esc", "cancel")]
    branch = controller.control
    escape = leaving
    if branch is not None and branch.props.get("escapable"):
        keeps_text = branch.props.get("role") == "note" or branch.props.get("discards")
        escape = "cancel" if branch.kind == "input" and not keeps_text else "back"
    if controller.lists_keys:
        return [("esc", "back")]
    listing = [(ALL_KEYS, "keys")] if branch is not None and role_of(branch) == "page" else []
    return [*listing, *([("tab", "next")] if len(controller.ring.controls) > 1 else []), ("esc", escape)]


def all_hints(controller: Controller) -> list[Hint]:
    """Every key of the focused control."""
    branch, own = controller.control, control_hints(controller)
    role = role_of(branch) if branch else None
    further = [hint for hint in _FURTHER.get(role, ()) if hint[0] not in dict(own)]
    escape = [(key, does) for key, does in branch.props.get("hints", ()) if key == "esc"] if branch else []
    return [*own, *escape, *further, ("tab", "next control"), ("shift+tab", "previous control")]


def takes_arrows(branch: Branch | None) -> bool:
    """Whether Up and Down go to the control, so that scrolling the card takes Shift."""
    if branch is None:
        return False
    if neighbour(branch, "up") or neighbour(branch, "down") or branch.props.get("multiline"):
        return True
    return role_of(branch) in ("page", "select", "slider", "list", "root") and (
        branch.props.get("variant") != "segmented"
    )
