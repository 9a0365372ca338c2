"""What to tell a script that asks `n` for a kind which no builder makes."""

from __future__ import annotations

from cuecard.script.builders import BUILDERS
from cuecard.script.typecheck import suggestion

_INSTEAD_OF_TERN = {
    "block": "card(children, {head})",
    "stacktrace": "code(text)",
    "picker": "list(items, {key})",
    "prefs questions": "Form(fields, actions)",
    "otp date": "input(key, {label})",
    "pager": "a row of button(key, label)",
    "avatar avatars": "badge(initials)",
    "calendar trace": "table(rows)",
    "menubar carousel": "tabs(key, items)",
    "attachment": "media(path) or Link(label, url)",
}


def no_such_kind(name: str) -> str:
    for kinds, instead in _INSTEAD_OF_TERN.items():
        if name in kinds.split():
            return f'n: "{name}" is a Tern kind that cards do not have, and was left out. Use {instead}.'
    hint = suggestion(name, BUILDERS) or f" The kinds are: {' '.join(BUILDERS)}."
    return f'n: there is no kind "{name[:40]}".{hint}'
