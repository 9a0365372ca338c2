"""Checking a call against the table of actions.

OpenAI's Responses API may hold a model to every argument of a tool. The model then fills those that it does
not want with `""`, `[]`, `{}`, 0, false or null, so these count as absent wherever they mean nothing else.
"""

from __future__ import annotations

import reprlib
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from cuecard.vmark.actions import TOOLS, Action, Tool
from cuecard.vmark.argument_types import STRING_MAP, ArgumentType, is_blank
from cuecard.vmark.errors import Json, VMarkError, refusal

# As in VMark's own server, an argument of a sibling action is dropped. These are refused instead:
# a write that dropped `section` would replace the whole document by one section, and a save that
# dropped `filePath` would save another file.
_NEVER_DROPPED = frozenset({"section", "lines", "search", "edits", "filePath"})


class Call(NamedTuple):
    """A call that has passed every check. `type` is that of its request."""

    type: str
    action: Action
    arguments: Json

    @property
    def payload(self) -> Json:
        return {"type": self.type, **self.action.always, **self.arguments}


def check(tool_name: str, action_name: Any, arguments: Mapping[str, Any]) -> Call:
    tool = TOOLS.get(tool_name.removeprefix("vmark_"))
    if tool is None:
        raise refusal(_unknown("tool", tool_name, TOOLS))
    action = tool.actions.get(action_name) if isinstance(action_name, str) else None
    if action is None:
        raise refusal(_unknown("action", action_name, tool.actions))
    try:
        given = _checked(tool, action, arguments)
    except VMarkError as error:
        raise VMarkError(error.code, error.message, usage=action.usage) from None
    return Call(f"vmark.{tool.family}.{action.wire}", action, given)


def _checked(tool: Tool, action: Action, arguments: Mapping[str, Any]) -> Json:
    given = {}
    for name, value in arguments.items():
        kind = tool.arguments.get(name)
        if kind and _is_filler(action, name, kind, value):
            continue
        if kind is None or (name in _NEVER_DROPPED and name not in action.takes):
            raise refusal(_unknown("argument", name, sorted(action.takes)))
        if not kind.fits(value):
            raise refusal(f"{name} must be {kind.wanted}, not {reprlib.repr(value)}.")
        value = kind.tidy(value) if kind.tidy else value
        if name in action.takes and value is not None:
            given[name] = value
    if given.get("force") and "tabId" in arguments and "tabId" not in given:
        raise refusal("With force, tabId must name the tab: a blank one would be whichever has focus.")
    for name in action.needs:
        if name not in given:
            raise refusal(f"{action.name} needs {name}: {tool.arguments[name].wanted}.")
    if action.guard:
        action.guard(given)
    return given


def _is_filler(action: Action, name: str, kind: ArgumentType, value: Any) -> bool:
    if name in action.needs or not is_blank(value):
        return False
    if name not in action.takes or value is None:
        return True
    if isinstance(value, int | float):
        return kind.schema["type"] == "integer" and not kind.fits(value)
    # Typing nothing clears a field, and so may a named input.
    return name != "text" and not (kind is STRING_MAP and value and isinstance(value, dict))


def _unknown(what: str, name: Any, known: Iterable[str]) -> str:
    found = f"No {what} was given." if name is None else f"There is no {what} {reprlib.repr(name)} here."
    return f"{found} Known: {', '.join(known) or 'none'}."
