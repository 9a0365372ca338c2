"""TypeScript to JavaScript with every line where it was, so that an error names the author's own line.

Types are blanked in place. Enums and parameter properties, which make values, are rewritten on their lines.
"""

from __future__ import annotations

import re
from collections.abc import Callable

import tree_sitter_typescript
from tree_sitter import Language, Node, Parser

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
_INK = re.compile(r"[^\r\n]")


class UnsupportedError(Exception):
    def __init__(self, message: str, line: int) -> None:
        super().__init__(message)
        self.line = line


def strip_types(source: str) -> str:
    """The program as JavaScript. Faults of syntax are left in, for the engine to report."""
    return _Stripper(source.encode(errors="replace")).run()


class _Stripper:
    def __init__(self, source: bytes) -> None:
        self.source = source
        self.edits: list[tuple[int, int, str]] = []
        self.rewrites: dict[str, Callable[[Node], list[Node]]] = {
            "as_expression": self._cast,
            "satisfies_expression": self._cast,
            "arrow_function": self._arrow,
            "enum_declaration": self._enum,
            "export_statement": self._export,
            "formal_parameters": self._parameters,
            "internal_module": self._namespace,
            "lexical_declaration": self._variables,
            "variable_declaration": self._variables,
            "public_field_definition": self._field,
        }

    def run(self) -> str:
        tree = _PARSER.parse(self.source)
        stack = [tree.root_node]
        while stack:
            node = stack.pop()
            kind = node.type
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
        return self._edited()

    def _edited(self) -> str:
        parts, done = [], 0
        for start, end, text in sorted(self.edits):
            blank = _INK.sub(" ", self.source[start:end].decode())
            room = len(blank) - len(blank.lstrip(" "))
            parts += [self.source[done:start].decode(), text, blank[min(room, len(text)) :]]
            done = end
        return "".join(parts) + self.source[done:].decode()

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
        self.edits.append((value.end_byte, node.end_byte, ""))
        return [value]

    def _arrow(self, node: Node) -> list[Node]:
        """No line may end before `=>`, or between `return` and `(`, so those move over a long type."""
        children = node.children
        for field, token in (("return_type", "=>"), ("type_parameters", "(")):
            part = node.child_by_field_name(field)
            following = part and part.next_sibling
            if part and following and part.start_point[0] != following.start_point[0]:
                self.edits.append((part.start_byte, following.start_byte + len(token), token))
                children = [child for child in children if child != part]
        return children

    def _field(self, node: Node) -> list[Node]:
        only_typed = any(child.type in ("declare", "abstract") for child in node.children)
        return self._remove(node) if only_typed else node.children

    def _export(self, node: Node) -> list[Node]:
        inner = node.child_by_field_name("declaration") or node.child_by_field_name("value")
        if inner is None:
            return self._remove(node)
        self.edits.append((node.start_byte, inner.start_byte, ";"))
        return [inner]

    def _namespace(self, node: Node) -> list[Node]:
        body = node.child_by_field_name("body")
        for member in body.named_children if body else ():
            inner = member.child_by_field_name("declaration") or member
            if inner.type not in _DECLARATIONS and inner.type != "comment":
                message = "a namespace may hold only types here: use a plain object for values"
                raise UnsupportedError(message, node.start_point[0] + 1)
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
                properties.append(f";this.{name} = {name};")
        body = node.parent and node.parent.child_by_field_name("body")
        if properties and body:
            supers = [line for line in body.named_children if re.match(r"super\s*\(", self._text(line))]
            self._insert(supers[0].end_byte if supers else body.start_byte + 1, "".join(properties))
        return kept

    def _enum(self, node: Node) -> list[Node]:
        name, body = self._text(node.child_by_field_name("name")), node.child_by_field_name("body")
        if body is None or body.has_error:
            return []
        members = [member for member in body.named_children if member.type != "comment"]
        values = [value for member in members if (value := member.child_by_field_name("value"))]
        used = {word for value in values for word in re.findall(r"(?<![.\w$'\"])[\w$]+", self._text(value))}
        opening = f"var {name}; __enum({name} ??= {{}}, __member => {{"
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
