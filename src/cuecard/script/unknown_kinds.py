"""What to tell a script that asks `n` for a kind which no builder makes."""

from __future__ import annotations

from cuecard.script.builders import BUILDERS
from cuecard.script.typecheck import suggestion

_SHEETS = {"picker": "list(items, {key})", "prefs": "Form(fields, actions)"}


def no_such_kind(name: str) -> str:
    if name in _SHEETS:
        return f'n: "{name}" takes over the whole pane in Tern, which a card cannot. Use {_SHEETS[name]}.'
    hint = suggestion(name, BUILDERS) or f" The kinds are: {' '.join(BUILDERS)}."
    return f'n: there is no kind "{name[:40]}".{hint}'
