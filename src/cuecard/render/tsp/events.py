"""Tern's events as what a person did. Any JSON may arrive, and what makes no sense changes nothing."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from cuecard.nodes import Branch, Effect, Event
from cuecard.nodes.focus import role_of
from cuecard.render.charts import number
from cuecard.render.input import Controller, Editor
from cuecard.render.input.consent import Pointer
from cuecard.render.tsp.composer import Composer, owner_of
from cuecard.render.tsp.parts import clicked
from cuecard.render.tsp.wire import index_at, units

_CLICKS = frozenset({"press", "select", "key", "tick", "fold", "sort", "scroll"})


def take(
    event: Mapping[str, Any], branch: Branch, controller: Controller, composer: Composer
) -> list[Effect]:
    name, role = event.get("ev"), role_of(branch)
    if name == "action" and event.get("act") == "do":
        return _click(controller, branch, clicked(event.get("value")))
    if role == "input":
        return _typed(event, branch, controller)
    if role == "list" and name in ("select", "activate"):
        return controller.click(Event(branch.id, name, owner_of(str(event.get("item")))))
    if role == "tabs" and name == "select":
        return controller.click(Event(branch.id, "select", str(event.get("item"))))
    change = _change(event, branch)
    if change is None:
        return []
    prop, value = change
    if role == "fold":
        effects = (
            controller.click(Event(branch.id, "toggle")) if value != bool(branch.props.get(prop)) else []
        )
    else:
        effects = controller.click(Event(branch.id, "change", value))
    if branch.props.get(prop, False) != value:
        composer.renew(branch)
    return effects


def _click(controller: Controller, branch: Branch, steps: Sequence[tuple[str, Any]]) -> list[Effect]:
    if branch.kind == "slider" and list(steps) in ([("step", "left")], [("step", "right")]):
        controller.click(Event(branch.id, "focus"))
        return controller.key(steps[0][1]) if controller.focus == branch.id and not controller.asking else []
    events = [Event(branch.id, type, value) for type, value in steps if type in _CLICKS]
    # Tern does not say where the pointer is, so any quick second click may be half of a double one.
    return controller.click(*events, pointer=Pointer(again=True)) if events else []


def _change(event: Mapping[str, Any], branch: Branch) -> tuple[str, Any] | None:
    """The prop that Tern has changed on its side already, and to what."""
    name, value, props = event.get("ev"), event.get("value"), branch.props
    match role_of(branch), name:
        case "fold", "toggle":
            return "collapsed", bool(event.get("collapsed", not props.get("collapsed")))
        case "checkbox", "change":
            # omp drops `checked`, and what is left says only that the box was clicked.
            checked = event.get("checked", value)
            return "checked", checked if isinstance(checked, bool) else not props.get("checked")
        case "slider", "change" if number(value) is not None:
            return "value", value
        case "select", "change" | "select":
            options = {str(at): option for at, option in enumerate(props.get("options", []))}
            index = str(event.get("item") if name == "select" else value)
            return ("value", options[index]) if index in options else None
    return None


def _typed(event: Mapping[str, Any], branch: Branch, controller: Controller) -> list[Effect]:
    name, text = event.get("ev"), event.get("text")
    if name not in ("focus", "edit", "undo", "send"):
        return []
    controller.click(Event(branch.id, "focus"))
    if controller.focus != branch.id or controller.asking:
        return []
    if name == "undo":
        return controller.edit(branch, Editor.undo)
    if name == "send" and isinstance(text, str):
        effects = controller.edit(branch, lambda editor: editor.replace(0, len(editor.text), text))
        return effects + (controller.key("enter") if branch.props.get("submits") else [])
    start, end, cursor = (event.get(field) for field in ("from", "to", "cursor"))
    if not (isinstance(text, str) and type(start) is int and type(end) is int and start <= end):
        return []

    def change(editor: Editor) -> None:
        # Another length means that keys have changed the text since Tern measured it.
        if event.get("len") == units(editor.text):
            editor.replace(index_at(editor.text, start), index_at(editor.text, end), text)
            if type(cursor) is int:
                editor.caret = index_at(editor.text, cursor)

    return controller.edit(branch, change)
