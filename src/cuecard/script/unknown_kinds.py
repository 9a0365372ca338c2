"""What to tell a script that asks `n` for a kind which no builder makes."""

from __future__ import annotations

from cuecard.script.builders import BUILDERS
from cuecard.script.typecheck import suggestion

_INSTEAD_OF_TERN = {
    "status seg": "a row of badge(text)",
    "overlay block message tool agent": "card(children, {head})",
    "toast empty": "notice(text)",
    "rows stacktrace": "code(text)",
    "picker menu suggestions": "list(items, {key})",
    "prefs questions": "Form(fields, actions)",
    "stats": "Metrics([Metric(label, value)])",
    "field otp date": "input(key, {label})",
    "buttons pager": "a row of button(key, label)",
    "avatar avatars": "badge(initials)",
    "breadcrumb": "text(spans)",
    "calendar trace": "table(rows)",
    "menubar nav carousel": "tabs(key, items)",
    "split": "row(children)",
    "scroll": "col(children)",
    "attachment": "media(path) or Link(label, url)",
}


def no_such_kind(name: str) -> str:
    for kinds, instead in _INSTEAD_OF_TERN.items():
        if name in kinds.split():
            return f'n: "{name}" is a Tern kind that cards do not have, and was left out. Use {instead}.'
    hint = suggestion(name, BUILDERS) or f" The kinds are: {' '.join(BUILDERS)}."
    return f'n: there is no kind "{name[:40]}".{hint}'
