"""What each key means in each kind of control. Each function says whether it had a use for the key."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from cuecard.nodes import Branch
from cuecard.nodes.focus import is_hidden, role_of
from cuecard.render.input.keys import ARROWS, typed
from cuecard.render.input.ring import other_of

if TYPE_CHECKING:
    from cuecard.render.input.controller import Controller

_SLIDER_STEPS = {"left": -1, "down": -1, "right": 1, "up": 1, "shift+left": -10, "shift+right": 10}


def take_key(controller: Controller, branch: Branch, name: str) -> bool:
    return _KEYS[role_of(branch)](controller, branch, name)


def _button_key(controller: Controller, branch: Branch, name: str) -> bool:
    if name in ("enter", "space"):
        controller.press(branch, asks=True)
    return name in ("enter", "space")


def _fold_key(controller: Controller, branch: Branch, name: str) -> bool:
    folds = name in ("enter", "space", "right" if branch.props.get("collapsed") else "left")
    if folds:
        controller.tell(branch.id, "toggle")
    return folds


def _checkbox_key(controller: Controller, branch: Branch, name: str) -> bool:
    if name in ("enter", "space"):
        controller.tell(branch.id, "change", not branch.props.get("checked"))
    return name in ("enter", "space")


def _page_key(controller: Controller, branch: Branch, name: str) -> bool:
    props = branch.props
    if name == "enter" and props.get("role") == "checklist":
        controller.leave_field()
    elif name == "down" and (other := other_of(branch)) and _is_on_last_row(branch):
        controller.go_to(other.id)
    else:
        controller.tell(branch.id, "key", name)
    return True


def _input_key(controller: Controller, branch: Branch, name: str) -> bool:
    props, editor = branch.props, controller.editor(branch)
    # A note leads back to its field, which going on would skip if it has no answer yet.
    if name == "escape" or (name == "enter" and props.get("role") == "note"):
        controller.finish(branch, "cancel", editor.text)
    elif name == "enter" and props.get("submits"):
        controller.finish(branch, "send", editor.text)
    elif name == "enter" and not editor.multiline:
        controller.leave_field()
    elif name == "up" and props.get("role") == "other":
        controller.move_on(False)
        if (above := controller.control) and above.props.get("options"):
            _select_key(controller, above, "end")
    else:
        return bool(controller.change(branch, lambda editor: editor.key(name)))
    return True


def _select_key(controller: Controller, branch: Branch, name: str) -> bool:
    props, at = branch.props, controller.highlight(branch)
    options, other = props.get("options", []), other_of(branch)
    target = _stepped(at, len(options), name)
    segmented = props.get("variant") == "segmented"
    if name in props.get("digits", ()):
        at, name = props["digits"].index(name), "enter"
    elif other and (name == other.props.get("digit") or (name == "down" and target == at)):
        controller.go_to(other.id)
        return True
    elif (target is None and name not in ("enter", "space")) or (segmented and name in ("up", "down")):
        return False
    picked = at if target is None else target
    opens = name == "space" and props.get("variant", "menu") == "menu" and not controller.is_open(branch)
    controller.passing.clear()
    if target is not None and not segmented:
        controller.passing[branch.id, "highlight"] = target
        if props.get("previewed"):
            controller.tell(branch.id, "point", options[target])
    elif opens:
        controller.open_menu(branch)
    elif options and picked >= 0:
        controller.pick(branch, options[picked])
    if name == "enter" and controller.focus == branch.id:
        kept = controller.passing.copy()
        controller.leave_field()
        if controller.focus == branch.id:  # With nowhere else to go, a menu must not open again.
            controller.passing = kept
    return True


def _tabs_key(controller: Controller, branch: Branch, name: str) -> bool:
    ids = [item["id"] for item in branch.props.get("items", [])]
    if name == "enter":
        controller.move_on()
        return True
    return name not in ("up", "down") and _choose(controller, branch, ids, branch.props.get("active"), name)


def _list_key(controller: Controller, branch: Branch, name: str) -> bool:
    ids = [item.id for item in branch.children if not item.props.get("disabled") and not is_hidden(item)]
    selected = branch.props.get("selected")
    if name in ("enter", "space") and ids:
        controller.consent.press()
        controller.tell(branch.id, *(("activate", selected) if selected in ids else ("select", ids[0])))
        return True
    return name not in ("left", "right") and _choose(controller, branch, ids, selected, name)


def _slider_key(controller: Controller, branch: Branch, name: str) -> bool:
    props, digits = branch.props, controller.digits(branch) or ""
    low: float = props.get("min", 0)
    high: float = props.get("max", 100)
    if name == "enter":
        controller.leave_field()
    elif name == "backspace" or (typed(name) and (digits or name in "0123456789.,-")):
        digits = digits[:-1] if name == "backspace" else (digits + (typed(name) or ""))[:40]
        controller.passing[branch.id, "digits"] = digits
        controller.tell(branch.id, "change", digits)
    elif name in _SLIDER_STEPS or name in ("home", "end"):
        now: float = props.get("value", low)
        stepped = now + _SLIDER_STEPS.get(name, 0) * (props.get("step") or 1)
        # Twelve digits drop the error that adding tenths gathers.
        value = {"home": low, "end": high}.get(name, float(f"{stepped:.12g}"))
        controller.passing.clear()
        controller.tell(branch.id, "change", min(high, max(low, value)))
    else:
        return False
    return True


def _choose(controller: Controller, branch: Branch, ids: list[str], chosen: str | None, name: str) -> bool:
    target = _stepped(ids.index(chosen) if chosen in ids else -1, len(ids), name)
    if target is not None and ids[target] != chosen:
        controller.tell(branch.id, "select", ids[target])
    return target is not None


_KEYS: dict[str | None, Callable[[Controller, Branch, str], bool]] = {
    "button": _button_key,
    "fold": _fold_key,
    "checkbox": _checkbox_key,
    "input": _input_key,
    "select": _select_key,
    "slider": _slider_key,
    "tabs": _tabs_key,
    "list": _list_key,
    "page": _page_key,
    "root": _page_key,
}


def _stepped(at: int, count: int, name: str) -> int | None:
    if not count or (name not in ARROWS and name not in ("home", "end")):
        return None
    return {"home": 0, "end": count - 1}.get(name, min(count - 1, max(0, at + ARROWS.get(name, 0))))


def _is_on_last_row(page: Branch) -> bool:
    props, rows = page.props, page.props.get("rows") or [{}]
    is_last_page: bool = props.get("offset", 0) + len(rows) >= props.get("total", 0)
    return is_last_page and rows[-1].get("id") == props.get("cursor")
