"""Where a program declares each variable, and which of its functions hold on to it."""

from __future__ import annotations

from collections.abc import Iterator

from tree_sitter import Node

_ARROW = "arrow_function"
_DECLARED_FUNCTIONS = ("function_declaration", "generator_function_declaration")
_DECLARED_CLASSES = ("class_declaration", "abstract_class_declaration")
_CLASSES = ("class", *_DECLARED_CLASSES)
_DECLARATIONS = (*_DECLARED_FUNCTIONS, *_DECLARED_CLASSES, "enum_declaration")
_NAMED_WITHIN = ("function_expression", "generator_function", "class")
_FUNCTIONS = (
    *(_ARROW, "function_expression", "generator_function", "method_definition", "class_static_block"),
    *_DECLARED_FUNCTIONS,
)
_BLOCKS = ("statement_block", "for_statement", "for_in_statement", "catch_clause", "switch_body")
_NAMES = ("identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern")
_ASSIGNED_AT = {
    "assignment_expression": "left",
    "augmented_assignment_expression": "left",
    "update_expression": "argument",
    "for_in_statement": "left",
}
_BOUND_AT = {
    "variable_declarator": "name",
    "required_parameter": "pattern",
    "optional_parameter": "pattern",
    "pair_pattern": "value",
    "assignment_pattern": "left",
    "object_assignment_pattern": "left",
}
_NO_VARIABLES = ("member_expression", "subscript_expression")
_ONLY_IN_PLACE = ("super", "private_property_identifier", "meta_property")
_LEAVES = frozenset(("number", "string", "property_identifier", "comment", "type_annotation"))


class Scope:
    """A function, a class, a block or the whole program, with the variables that it declares."""

    def __init__(self, node: Node, parent: Scope | None = None) -> None:
        self.node, self.parent = node, parent
        self.is_class = node.type in _CLASSES
        self.is_closure = self.is_class or node.type in _FUNCTIONS
        self.closure: Scope | None = self if self.is_closure else parent and parent.closure
        self.body = node.child_by_field_name("body") or node
        self.directives = [*_directives(self.body)] if self.is_closure or not parent else []
        self.is_strict: bool = (
            self.is_class
            or bool(parent and parent.is_strict)
            or any("use strict" in text_of(line) for line in self.directives)
        )
        self.names: dict[str, None] = {}
        self.changing: set[str] = set()
        """Its variables that an inner function assigns to. No other can change once its own code has run."""
        self.captured: dict[str, Scope] = {}
        """The variables that it uses from outside, and where each is declared. Not the program's own."""
        self.is_movable = True
        """Whether its text means the same in another place, given the variables that it has captured."""
        if self.is_closure and node.type != _ARROW:
            self.names["this"] = None
        field = node.child_by_field_name
        self.declare(field("parameters") or field("parameter"))
        if node.type in _NAMED_WITHIN:
            self.declare(field("name"))
        elif node.type == "for_in_statement" and (keyword := field("kind")):
            self.declare(field("left"), is_hoisted=keyword.type == "var")

    def outwards(self) -> Iterator[Scope]:
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent

    def declare(self, pattern: Node | None, is_hoisted: bool = False) -> None:
        home = next(
            scope for scope in self.outwards() if not is_hoisted or scope.is_closure or not scope.parent
        )
        home.names.update(dict.fromkeys(_bound(pattern)))

    def use(self, name: str, is_assigned: bool) -> None:
        home = next((scope for scope in self.outwards() if name in scope.names), None)
        if home is None or home.parent is None or home.closure is self.closure:
            return
        if is_assigned:
            home.changing.add(name)
        for scope in self.outwards():
            if scope is home:
                return
            if scope.is_closure:
                scope.captured[name] = home

    def pin(self) -> None:
        for scope in self.outwards():
            if scope.is_class:
                return
            scope.is_movable = False


def scopes_of(program: Node) -> list[Scope]:
    """The program's own comes first."""
    top = Scope(program)
    scopes, uses = [top], set[tuple[Scope, str, bool]]()
    stack = [(child, top) for child in reversed(program.named_children)]
    while stack:
        node, scope = stack.pop()
        kind = node.type
        if kind in _LEAVES:
            continue
        if kind in _NAMES or kind == "this":
            uses.add((scope, name := text_of(node), False))
            if name == "arguments" and scope.closure and scope.closure.node.type == _ARROW:
                scope.pin()
            continue
        children = node.named_children
        if kind in _ONLY_IN_PLACE:
            scope.pin()
        elif kind in ("lexical_declaration", "variable_declaration"):
            scope.declare(node, is_hoisted=kind == "variable_declaration")
        elif kind in _DECLARATIONS and (named := node.child_by_field_name("name")):
            children = [child for child in children if child != named]
            scope.declare(named)
            scope.declare(named, is_hoisted=kind == "function_declaration" and not scope.is_strict)
        if kind in _FUNCTIONS or kind in _CLASSES or (kind in _BLOCKS and not _is_body(node, scope)):
            scopes.append(scope := Scope(node, scope))
        if kind == _ARROW and node.parent and node.parent.type == "public_field_definition":
            # That is how a field's function is known as its object's own.
            uses.add((scope, "this", False))
        if kind in _ASSIGNED_AT:
            uses.update((scope, name, True) for name in _bound(node.child_by_field_name(_ASSIGNED_AT[kind])))
        stack += [(child, scope) for child in reversed(children)]
    for scope, name, is_assigned in uses:
        scope.use(name, is_assigned)
    return scopes


def text_of(node: Node | None) -> str:
    return node.text.decode() if node and node.text else ""


def _is_body(block: Node, scope: Scope) -> bool:
    return scope.is_closure and block == scope.body


def _directives(body: Node) -> Iterator[Node]:
    for statement in body.named_children if body.type in ("statement_block", "program") else ():
        if statement.type == "expression_statement" and statement.children[0].type == "string":
            yield statement
        elif statement.type != "comment":
            return


def _bound(pattern: Node | None) -> Iterator[str]:
    """The variables that a pattern, or a list of them, gives values to."""
    stack = [pattern]
    while stack:
        if (node := stack.pop()) is None or node.type in _NO_VARIABLES:
            continue
        if node.type in _BOUND_AT:
            stack.append(node.child_by_field_name(_BOUND_AT[node.type]))
        elif node.type in _NAMES or node.type == "type_identifier":
            yield text_of(node)
        else:
            stack += node.named_children[::-1]
