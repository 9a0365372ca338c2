"""Text that is put into a program, so that what only its own code can reach is saved too.

That is the private fields of a class (`js/objects.js`) and the variables that a closure has captured
(`js/closures.js`). Each hook stands between two marks, by which it is left out of what the author sees.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from tree_sitter import Node

from cuecard.script.scopes import Scope, text_of

HOOK = re.compile(r"/\*<\*/.*?(?:/\*>\*/|$)")
_WRAPPERS = ("parenthesized_expression", "non_null_expression", "as_expression")
_FUNCTIONS = ("arrow_function", "function_expression")


def hooks(scope: Scope) -> Iterator[tuple[int, str]]:
    """By place. Of two at one place, the later goes first."""
    if not scope.node.has_error:
        for at, text in _class_hooks(scope) if scope.is_class else _scope_hooks(scope):
            yield at, _marked(text)


def optional_callee(call: Node) -> tuple[Node, str] | None:
    """A closure is made again inside `with`, where the engine cannot compile `name?.()` as it stands."""
    if all(child.type != "?." for child in call.children):
        return None
    callee = call.children[0]
    while callee.type in _WRAPPERS:
        callee = callee.named_children[0]
    return (
        (callee, _marked("__same(") + text_of(callee) + _marked(")")) if callee.type == "identifier" else None
    )


def _marked(text: str) -> str:
    return f"/*<*/{text}/*>*/"


def site(scope: Scope, code: str) -> dict[str, Any]:
    """What it takes to make one of this function's closures again. Its text is at the start of `code`."""
    end = _ending(scope)
    return {
        "code": code[: code.index("}", code.index(end) + len(end)) + 1],
        "line": scope.node.start_point[0] + 1,
        "isMethod": scope.node.type == "method_definition",
        "isStrict": scope.is_strict,
        "captured": {name: _cell(name, home) for name, home in scope.captured.items()},
    }


def _scope_hooks(scope: Scope) -> Iterator[tuple[int, str]]:
    body = scope.body
    cells = ",".join(filter(None, (_cell(name, scope) for name in sorted(scope.changing))))
    opening, closing = f";let {cells};" if cells else "", ""
    # A class answers for its methods.
    is_member = scope.node.parent is not None and scope.node.parent.type == "class_body"
    if scope.is_closure and not is_member:
        opening += f";if(__peek)return __peek({_captures(scope)});" if scope.captured else ""
        closing = _ending(scope)
    if body.type == "statement_block":
        start = scope.directives[-1].end_byte if scope.directives else body.start_byte + 1
        places = [(_end(body) - 1, closing), (start, opening)]
        yield from ((at, text) for at, text in places if text)
    elif opening or closing:
        yield _end(body), closing + "}"
        yield body.start_byte, f"{{{opening}return "


def _end(node: Node) -> int:
    """Where its last token ends. The grammar lets a block run on through a comment that follows it."""
    while tokens := [child for child in node.children if child.type != "comment"]:
        node = tokens[-1]
    return node.end_byte


def _ending(scope: Scope) -> str:
    """Gives a function's place in the source, if it can be made again, and a `+` if it answers a peek."""
    has_cells = all(_cell(name, home) for name, home in scope.captured.items() if name in home.changing)
    place = scope.node.start_byte if scope.is_movable and has_cells else ""
    return f"/*@{place}{'+' * bool(scope.captured)}*/"


def _cell(name: str, home: Scope) -> str | None:
    """The variable beside a changing one that holds its [get, set], so that closures are seen to share it."""
    has_room = home.is_closure or home.node.type == "statement_block"
    return f"__{name}{home.node.start_byte}" if name in home.changing and has_room else None


def _captures(scope: Scope) -> str:
    parts = []
    for name, home in sorted(scope.captured.items()):
        cell, setter = _cell(name, home), f",(__b,__v)=>{name}=__v" * (name in home.changing)
        parts.append(f"{name}:{f'{cell}??=' if cell else ''}[()=>{name}{setter}]")
    return "{" + ",".join(parts) + "}"


def _class_hooks(scope: Scope) -> Iterator[tuple[int, str]]:
    hidden: list[str] = []
    statics: list[str] = []
    functions: list[str] = []
    has_private = False
    for member in scope.body.named_children:
        named, value = member.child_by_field_name("name"), member.child_by_field_name("value")
        name, marks = text_of(named), {child.type for child in member.children}
        has_private |= name.startswith("#") and "static" not in marks
        if member.type == "public_field_definition" and marks.isdisjoint(("declare", "abstract")):
            if name.startswith("#"):
                access = f'"{name}":[o=>{name} in o?o.{name}:void 0,(o,v)=>o.{name}=v]'
                (statics if "static" in marks else hidden).append(access)
            if not named or not value or "static" in marks:
                continue
            if value.type in _FUNCTIONS and named.type.endswith("property_identifier"):
                first = f"#__{member.start_byte}"
                functions.append(f'"{name}":o=>{first} in o?o.{first}:void 0')
                yield _end(member), f";{first}=this.{name};"
            else:
                yield value.start_byte, "__class.skipsFields?void 0:"
        elif name == "constructor" and (block := member.child_by_field_name("body")):
            bases = (part for child in scope.node.children for part in child.children)
            is_derived = any(part.type == "extends_clause" for part in bases)
            yield block.start_byte + 1, f"if(__class.isBlank){{{'super(...arguments);' * is_derived}return}}"
    tables = ",".join("{" + ",".join(table) + "}" for table in (hidden, statics, functions))
    yield _end(scope.body) - 1, f";static{{__class(this,{tables},{_captures(scope)},{+has_private})}}"
