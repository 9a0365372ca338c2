"""What saving a script needs from its text: its variables' names, and a way into its private fields."""

from __future__ import annotations

from collections.abc import Iterator

from tree_sitter import Node

_NAMED = ("class_declaration", "abstract_class_declaration", "function_declaration")
_VARIABLES = ("lexical_declaration", "variable_declaration")
_BOUND_AT = {
    "variable_declarator": "name",
    "pair_pattern": "value",
    "assignment_pattern": "left",
    "object_assignment_pattern": "left",
}
_FUNCTIONS = ("arrow_function", "function_expression")


def top_names(program: Node) -> list[str]:
    """The variables, functions and classes that the program declares at its top."""
    names: dict[str, None] = {}
    for statement in program.named_children:
        declared = statement.child_by_field_name("declaration") or statement
        if declared.type in _NAMED:
            names[_text(declared.child_by_field_name("name"))] = None
        stack: list[Node | None] = [*declared.named_children[::-1]] if declared.type in _VARIABLES else []
        while stack:
            if (node := stack.pop()) is None:
                continue
            if node.type in _BOUND_AT:
                stack.append(node.child_by_field_name(_BOUND_AT[node.type]))
            elif node.type in ("identifier", "shorthand_property_identifier_pattern"):
                names[_text(node)] = None
            else:
                stack += node.named_children[::-1]
    return [name for name in names if name != "state"]


def class_hooks(body: Node) -> Iterator[tuple[int, str]]:
    """Text to insert, by place, so that `js/objects.js` can read an instance and make an empty one."""
    if body.has_error or body.parent is None:
        return
    hidden: list[str] = []
    statics: list[str] = []
    methods: list[str] = []
    for member in body.named_children:
        name, value = _text(member.child_by_field_name("name")), member.child_by_field_name("value")
        marks = {child.type for child in member.children}
        if member.type == "public_field_definition" and marks.isdisjoint(("declare", "abstract")):
            access = f'"{name}":[o=>{name} in o?o.{name}:void 0,(o,v)=>o.{name}=v]'
            if value and value.type in _FUNCTIONS and "static" not in marks:
                methods.append(name)
            elif name.startswith("#"):
                (statics if "static" in marks else hidden).append(access)
        elif name == "constructor" and (block := member.child_by_field_name("body")):
            bases = (part for child in body.parent.children for part in child.children)
            is_derived = any(part.type == "extends_clause" for part in bases)
            yield block.start_byte + 1, f"if(__class.isBlank){{{'super(...arguments);' * is_derived}return}}"
    tables = ",".join("{" + ",".join(table) + "}" for table in (hidden, statics))
    yield body.end_byte - 1, f";static{{__class(this,{tables},{methods})}}"


def _text(node: Node | None) -> str:
    return node.text.decode() if node and node.text else ""
