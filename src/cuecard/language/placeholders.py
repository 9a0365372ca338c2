"""Placeholders in plain quotes, such as `"Use $k"`, which would be drawn and sent as they stand.

Text may well hold a price, a shell variable or a route, so one counts only if it names something on the card,
and not in code. They are looked for in the finished program, which costs a chunk nothing.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from cuecard.language.habits import OTHER_LANGUAGE
from cuecard.language.problems import ERROR, Note
from cuecard.language.scope import Scope, Statement

_MOST_LOOKS = 200
_PLACEHOLDER = re.compile(r"\$\{([^{}\n]{1,200})\}|\{ *((?:\w+\()*\$?\w+)[^{}\n\"]{0,200}\}|(\$\w+)")
_NAME = re.compile(r"(?<![.\w$])\$?\w+")
_TEXT = re.compile(r"(?:#|//).*|\"(?:[^\"\\\n]|\\.)*\"|'(?:[^'\\\n]|\\.)*'")
_CODE = re.compile(r"\b(?:Code|Diff|Mermaid|Figure)\(|`")


def placeholders(scope: Scope, text: str) -> Iterator[Note]:
    if "$" not in text and "{" not in text:
        return
    # In a query, `$name` is a parameter.
    queries = {cell.statement for cell in scope.sources if cell.function == "sql"}
    for statement in scope.statements:
        if (
            statement.current
            and statement not in queries
            and _PLACEHOLDER.search(text, statement.at + 1, statement.end)
        ):
            yield from islice(_in_statement(scope, statement, text), 1)


def _in_statement(scope: Scope, statement: Statement, text: str) -> Iterator[Note]:
    written = text[statement.at : statement.end]
    for quoted in islice(_TEXT.finditer(written), _MOST_LOOKS):
        inside = quoted[0]
        found = inside[0] in "\"'" and _PLACEHOLDER.search(inside)
        if not found or inside[found.start() - 1] in "/\\" or _CODE.search(written, 0, quoted.end()):
            continue
        if found[3] and (found[3] == inside[1:-1] or re.search(r"\$(?!\w)", inside)):
            continue  # A field's name, or maths.
        for name in _NAME.findall(found[1] or found[2] or found[3]):
            if meant := _known_as(name, scope, written):
                value = meant if found[3] else found[0].lstrip("$").strip("{ }").replace(name, meant, 1)
                fix = f'Join it with +: "… " + {value[:60]}.'
                message = f"{found[0][:60]} in quotes is shown as it stands. {fix}"
                yield Note(ERROR, OTHER_LANGUAGE, statement.at + quoted.start() + found.start(), message)


def _known_as(name: str, scope: Scope, written: str) -> str | None:
    """The state, statement or per-item name that this stands for."""
    state, cell = scope.states.get(name.removeprefix("$")), scope.names.get(name)
    if (cell and cell.statement) or re.search(rf"\b{re.escape(name)}(?:, *\w+)?\)? *=>", written):
        return name
    return state.name if state and state.defined else None
