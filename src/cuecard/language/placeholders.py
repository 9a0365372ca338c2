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
_PLACEHOLDER = re.compile(r"\$\{ *(?:\w+\()*(\$?\w+)[^{}\n]*\}|\{ *(?:\w+\()*(\$?\w+)[^{}\n\"]*\}|(\$\w+)")
_TEXT = re.compile(r'(?:#|//).*|"(?:[^"\\\n]|\\.)*"')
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
        found = quoted[0][0] == '"' and _PLACEHOLDER.search(quoted[0])
        if not found or found[0] == quoted[0][1:-1] == found[3] or quoted[0][found.start() - 1] in "/\\":
            continue
        name = found[1] or found[2] or found[3]
        state = scope.states.get(name.removeprefix("$"))
        meant = f"${name.removeprefix('$')}" if state and state.defined else name
        is_item = not found[3] and re.search(rf"\b{re.escape(name)}(?:, *\w+)?\)? *=>", written)
        is_maths = found[3] and re.search(r"\$(?!\w)", quoted[0])
        known = (state and state.defined) or getattr(scope.names.get(name), "statement", None) or is_item
        if known and not is_maths and not _CODE.search(written, 0, quoted.end()):
            value = (found[0].lstrip("$").strip("{ }") if not found[3] else name).replace(name, meant, 1)
            message = f'{found[0][:60]} in quotes is shown as it stands. Join it with +: "… " + {value[:60]}.'
            yield Note(ERROR, OTHER_LANGUAGE, statement.at + quoted.start() + found.start(), message)
