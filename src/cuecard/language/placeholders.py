"""Placeholders in plain quotes, such as `"Use $k"`, which would be drawn and sent as they stand.

Text may well hold a price, a shell variable or a route, so one counts only if it names something on the card,
and not in code. They are looked for in the finished program, which costs a chunk nothing.
A button that holds one, or reads a text that does, cannot be pressed.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import islice
from operator import attrgetter
from typing import Any

from cuecard.language.habits import OTHER_LANGUAGE
from cuecard.language.problems import ERROR, Note
from cuecard.language.scope import Scope, Statement
from cuecard.language.terms import blocks_in
from cuecard.patterns import pattern

_MOST_LOOKS = 200
_AT = attrgetter("at")
_PLACEHOLDER = pattern(r"\$\{([^{}\n]{1,200})\}|\{ *((?:\w+\()*\$?\w+)[^{}\n\"]{0,200}\}|(\$\w+)")
_NAME = pattern(r"(?<![.\w$])\$?\w+")
_TEXT = pattern(r"(?:#|//).*|\"(?:[^\"\\\n]|\\.)*\"|'(?:[^'\\\n]|\\.)*'")
_MARK = pattern(_TEXT.pattern + r"|[][(){},]")
_CODE = pattern(r"\b(?:Code|Diff|Mermaid|Figure)\(|`")


def placeholders(scope: Scope, text: str) -> Iterator[Note]:
    if "$" not in text and "{" not in text:
        return
    # In a query, `$name` is a parameter.
    queries = {cell.statement for cell in scope.sources if cell.function == "sql"}
    makers: list[Any] = [*scope.reviewed, *(linker.made for linker in scope.acting)]
    makers.sort(key=_AT)
    for statement in scope.statements:
        if (
            statement.current
            and statement not in queries
            and _PLACEHOLDER.search(text, statement.at + 1, statement.end)
        ):
            notes = list(_in_statement(scope, statement, text))
            for note in notes:
                before = (bisect_left(makers, at, key=_AT) for at in (statement.at, note.at))
                _distrust(scope, statement, text, note.at, makers[slice(*before)])
            yield from notes[:1]


def _distrust(scope: Scope, statement: Statement, text: str, at: int, makers: list[Any]) -> None:
    """Mark what would send the text at this offset: its statement, and those `makers` that enclose it."""
    if next(blocks_in(statement.cell.value), None) is None:
        scope.graph.suspect(statement.cell)
    starts = {statement.at: statement.at}  # Of the item that is open within each bracket.
    for mark in _MARK.finditer(text, statement.at, statement.end):
        if mark.end() > at:
            break
        if mark[0] in ("(", "[", "{"):
            starts[mark.start()] = mark.end()
        elif mark[0] == ",":
            starts[next(reversed(starts))] = mark.end()
        elif mark[0] in (")", "]", "}") and len(starts) > 1:
            starts.popitem()
    around = [range(*span) for span in zip(starts.values(), [*starts, at][1:], strict=True)]
    for maker in makers:
        if any(maker.at in span for span in around):
            scope.graph.suspect(maker)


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
                break


def _known_as(name: str, scope: Scope, written: str) -> str | None:
    """The state, statement or per-item name that this stands for."""
    state, cell = scope.states.get(name.removeprefix("$")), scope.names.get(name)
    if (cell and cell.statement) or re.search(rf"\b{re.escape(name)}(?:, *\w+)?\)? *=>", written):
        return name
    return state.name if state and state.defined else None
