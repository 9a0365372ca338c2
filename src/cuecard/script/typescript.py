"""TypeScript to JavaScript with every line where it was, so that an error names the author's own line.

Types are blanked in place. Enums and parameter properties, which make values, are rewritten on their lines.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, NamedTuple

import tree_sitter_typescript
from tree_sitter import Language, Node, Parser

from cuecard.script.hooks import hooks, optional_callee, site
from cuecard.script.scopes import scopes_of

_PARSER = Parser(Language(tree_sitter_typescript.language_typescript()))

_TYPES = frozenset(
    {
        *("type_annotation", "asserts_annotation", "type_predicate_annotation", "type_parameters"),
        *("type_arguments", "implements_clause", "accessibility_modifier", "override_modifier"),
    }
)
_DECLARATIONS = frozenset(
    {
        *("interface_declaration", "type_alias_declaration", "ambient_declaration", "function_signature"),
        *("method_signature", "abstract_method_signature", "index_signature", "import_statement"),
        *("import_alias", "hash_bang_line"),
    }
)
_MARKS = {
    "non_null_expression": ("!",),
    "variable_declarator": ("!",),
    "public_field_definition": ("?", "!", "readonly"),
    "method_definition": ("?",),
    "optional_parameter": ("?", "readonly"),
    "required_parameter": ("readonly",),
    "abstract_class_declaration": ("abstract",),
}
_PROPERTY_MARKS = ("accessibility_modifier", "override_modifier", "readonly")
_NAMESPACES = ("internal_module", "module")
_INK = re.compile(r"[^\r\n]")
# The grammar takes a member called `in` for the operator, so it is shown another name of that length.
_MEMBER_IN = re.compile(rb"(?<=\s)in(?=\??:)")
_AFTER_TYPE_ARGUMENTS = re.compile(rb"[ \t]*(?:[\r\n;,)\]}?:&|]|//|\Z)")
_AFTER_A_CAST = re.compile(rb"\s*(?:[-+*%]|/(?![/*])|<<|>>)")
_NEXT_STATEMENT = re.compile(rb"[ \t]*(?://.*)?[\r\n]\s*[(\[`]")


class UnsupportedError(Exception):
    """TypeScript that would not run here as it does after `tsc`."""

    def __init__(self, message: str, node: Node) -> None:
        super().__init__(message)
        self.line = node.start_point[0] + 1


class Translation(NamedTuple):
    """A program as JavaScript, with the names at its top. `site` describes the function at a place."""

    code: str
    variables: list[str]
    is_understood: bool
    site: Callable[[int], dict[str, Any] | None]


def translate(source: str) -> Translation:
    """The engine reports any faults of syntax."""
    return _Stripper(source.encode(errors="replace")).run()


def _holds_values(namespace: Node) -> bool:
    stack = [namespace]
    while stack:
        node = stack.pop()
        if node.type in _NAMESPACES:
            body = node.child_by_field_name("body")
            stack += body.named_children if body else ()
        elif node.type in ("export_statement", "expression_statement"):
            stack += node.named_children
        elif node.type not in _DECLARATIONS and node.type not in ("comment", "empty_statement"):
            return True
    return False


def _follows_an_operator(cast: Node) -> bool:
    """As in `a + b as T * c`, which multiplies the sum, and without its type would not."""
    node = cast.children[0]
    while node.type in ("as_expression", "satisfies_expression"):
        node = node.children[0]
    return node.type == "binary_expression"


class _Stripper:
    def __init__(self, source: bytes) -> None:
        self.source = source
        self.edits: list[tuple[int, int, str]] = []
        self.enums: dict[Node | None, dict[str, Node]] = {}
        self.rewrites: dict[str, Callable[[Node], list[Node]]] = {
            "as_expression": self._cast,
            "satisfies_expression": self._cast,
            "type_assertion": self._assertion,
            "instantiation_expression": self._instantiation,
            "arrow_function": self._arrow,
            "call_expression": self._call,
            "decorator": self._decorator,
            "enum_declaration": self._enum,
            "export_statement": self._export,
            "formal_parameters": self._parameters,
            **dict.fromkeys(_NAMESPACES, self._namespace),
            "lexical_declaration": self._variables,
            "variable_declaration": self._variables,
            "public_field_definition": self._field,
        }

    def run(self) -> Translation:
        program = _PARSER.parse(_MEMBER_IN.sub(b"_n", self.source)).root_node
        top, *inner = scopes_of(program)
        scopes = {scope.node.id: scope for scope in inner}
        stack = [program]
        while stack:
            node = stack.pop()
            kind = node.type
            for at, text in hooks(scopes[node.id]) if node.id in scopes else ():
                self._insert(at, text)
            if kind in _TYPES:
                self._blank(node)
            elif kind in _DECLARATIONS:
                self._remove(node)
            else:
                children = self.rewrites[kind](node) if kind in self.rewrites else node.children
                for child in children if kind in _MARKS else ():
                    if child.type in _MARKS[kind]:
                        self._blank(child)
                stack.extend(children)
        # Of two insertions at one place, the later was made for the inner node, and so goes first.
        self.edits = sorted(self.edits, key=lambda edit: edit[:2], reverse=True)[::-1]
        functions = {scope.node.start_byte: scope for scope in inner if scope.is_closure}

        def site_at(place: int) -> dict[str, Any] | None:
            scope = functions.get(place)
            return site(scope, self._edited(place, scope.node.end_byte)) if scope else None

        return Translation(self._edited(-1, len(self.source)), [*top.names], not program.has_error, site_at)

    def _edited(self, first: int, last: int) -> str:
        """A stretch of the program, without what was put in before its first letter."""
        parts, done = [], max(first, 0)
        for start, end, text in self.edits:
            if not first <= start <= last or end == first:
                continue
            blank = _INK.sub(" ", self.source[start:end].decode())
            room = len(blank) - len(blank.lstrip(" "))
            parts += [self.source[done:start].decode(), text, blank[min(room, len(text)) :]]
            done = end
        return "".join(parts) + self.source[done:last].decode()

    def _blank(self, node: Node, text: str = "") -> None:
        self.edits.append((node.start_byte, node.end_byte, text))

    def _insert(self, at: int, text: str) -> None:
        self.edits.append((at, at, text))

    def _remove(self, node: Node) -> list[Node]:
        # The semicolon keeps the statements on either side apart.
        self._blank(node, ";")
        return []

    def _text(self, node: Node | None) -> str:
        return self.source[node.start_byte : node.end_byte].decode() if node else ""

    def _cast(self, node: Node) -> list[Node]:
        value = node.children[0]
        if _AFTER_A_CAST.match(self.source, node.end_byte) and _follows_an_operator(node):
            raise UnsupportedError("this cast changes what is worked out first: put it in brackets", node)
        # A type cannot be called or indexed from the next line, but the value that is left could be.
        ends = _NEXT_STATEMENT.match(self.source, node.end_byte)
        self.edits.append((value.end_byte, node.end_byte, ";" if ends else ""))
        return [value]

    def _assertion(self, node: Node) -> list[Node]:
        """Brackets keep `<T>{…}` from becoming a block, and `return <T>` from ending with its line."""
        self._blank(node.children[0], "(")
        self._insert(node.end_byte, ")")
        return node.children[1:]

    def _instantiation(self, node: Node) -> list[Node]:
        """The grammar also finds `i<n, x>` in `f(i < n, x > -1)`, where TypeScript sees two comparisons."""
        return node.children if _AFTER_TYPE_ARGUMENTS.match(self.source, node.end_byte) else node.children[:1]

    def _call(self, node: Node) -> list[Node]:
        if replaced := optional_callee(node):
            self._blank(*replaced)
        return node.children

    def _decorator(self, node: Node) -> list[Node]:
        raise UnsupportedError("decorators do not work here: call the function instead", node)

    def _arrow(self, node: Node) -> list[Node]:
        """No line may end before `=>`, or between `return` and `(`, so those move over a long type."""
        children = node.children
        for field, token in (("return_type", "=>"), ("type_parameters", "(")):
            part = node.child_by_field_name(field)
            if part is None:
                continue
            later = (child for child in children[children.index(part) + 1 :] if child.type != "comment")
            following = next(later, part)
            if part.start_point[0] != following.start_point[0]:
                self.edits.append((part.start_byte, following.start_byte + len(token), token))
                gone = range(part.start_byte, following.start_byte)
                children = [child for child in children if child.start_byte not in gone]
        return children

    def _field(self, node: Node) -> list[Node]:
        if any(child.type in ("declare", "abstract") for child in node.children):
            return self._remove(node)
        if any(child.type == "accessor" for child in node.children):
            raise UnsupportedError("accessor does not work here: write a plain field, or get and set", node)
        # Without its type, or the next member's `private`, it could run on into that member.
        if not self.source.startswith(b";", node.end_byte):
            self._insert(node.end_byte, ";")
        return node.children

    def _export(self, node: Node) -> list[Node]:
        value = node.child_by_field_name("value")
        inner = node.child_by_field_name("declaration") or value
        if inner is None:
            return self._remove(node)
        self.edits.append((node.start_byte, inner.start_byte, ";0," if value else ";"))
        return [inner]

    def _namespace(self, node: Node) -> list[Node]:
        # Without a body, `module` or `namespace` is a variable that the grammar has misread.
        if node.child_by_field_name("body") is None:
            return node.children
        if _holds_values(node):
            raise UnsupportedError(
                "a namespace may hold only types here: use a plain object for values", node
            )
        return self._remove(node)

    def _variables(self, node: Node) -> list[Node]:
        """`const state = {…}` at the top fills the card's own `state`, which it would otherwise hide."""
        declared = [child for child in node.named_children if child.type == "variable_declarator"]
        at_top = node.parent is not None and node.parent.type in ("program", "export_statement")
        if at_top and [self._text(one.child_by_field_name("name")) for one in declared] == ["state"]:
            self._blank(node.children[0], ";")
        return node.children

    def _parameters(self, node: Node) -> list[Node]:
        kept, properties = [], []
        for parameter in node.named_children:
            name = self._text(parameter.child_by_field_name("pattern"))
            if name == "this":
                after = parameter.next_sibling
                last = after if after and after.type == "," else parameter
                self.edits.append((parameter.start_byte, last.end_byte, ""))
                continue
            kept.append(parameter)
            if any(child.type in _PROPERTY_MARKS for child in parameter.children):
                properties.append(name)
        body = node.parent and node.parent.child_by_field_name("body")
        if properties and body:
            supers = [line for line in body.named_children if re.match(r"super\s*\(", self._text(line))]
            assignments = "".join(f";this.{name} = {name};" for name in properties)
            self._insert(supers[0].end_byte if supers else body.start_byte + 1, assignments)
            # They are the class's first fields, which shows in the order of an object's keys.
            if members := node.parent and node.parent.parent:
                self._insert(members.start_byte + 1, "".join(f"{name};" for name in properties))
        return kept

    def _first_enums(self, block: Node | None) -> dict[str, Node]:
        """The first enum of each name in a block. Later ones add to it."""
        statements = reversed(block.named_children if block else ())
        declared = (statement.child_by_field_name("declaration") or statement for statement in statements)
        enums = (one for one in declared if one.type == "enum_declaration")
        return {self._text(one.child_by_field_name("name")): one for one in enums}

    def _enum(self, node: Node) -> list[Node]:
        name, body = self._text(node.child_by_field_name("name")), node.child_by_field_name("body")
        if body is None or body.has_error:
            return []
        members = [member for member in body.named_children if member.type != "comment"]
        values = [value for member in members if (value := member.child_by_field_name("value"))]
        used = {word for value in values for word in re.findall(r"(?<![.\w$'\"])[\w$]+", self._text(value))}
        exported = node.parent and node.parent.type == "export_statement"
        block = node.parent.parent if node.parent and exported else node.parent
        if block not in self.enums:
            self.enums[block] = self._first_enums(block)
        first = self.enums[block].get(name, node)
        own = {name, *(self._text(member.child_by_field_name("name") or member) for member in members)}
        if first != node and any(not word[0].isdigit() for word in used - own):
            raise UnsupportedError("an enum in parts cannot name other values here: declare it once", node)
        opening = f"{f'let {name}' if first == node else ''}; __enum({name} ??= {{}}, __member => {{"
        self.edits.append((node.start_byte, body.start_byte + 1, opening))
        for member in members:
            label = self._text(member.child_by_field_name("name") or member)
            call = "__member(" + (label if label[0] in "\"'" else repr(label))
            call = f"const {label} = {call}" if label in used else call
            if value := member.child_by_field_name("value"):
                self.edits.append((member.start_byte, value.start_byte, call + ", "))
                self._insert(value.end_byte, ");")
            else:
                self._blank(member, call + ");")
        for token in body.children:
            if token.type in (",", "}"):
                self._blank(token, "});" if token.type == "}" else "")
        return values
