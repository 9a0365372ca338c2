"""What a card can be made of: components, functions and actions, each declared once."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from importlib import import_module
from typing import Any

from cuecard.catalog.declare import DECLARED, Draws, declare_component
from cuecard.catalog.spellings import SPELLINGS, UNLISTED
from cuecard.language.arguments import Given, build
from cuecard.language.problems import Note
from cuecard.language.terms import Element, blocks_in
from cuecard.language.types import BlocksType, BlockType, Remarks, TextType
from cuecard.language.vocabulary import Arguments, Callee, Component, Param, Vocabulary
from cuecard.nodes import Node

# Importing a module declares what is in it, so this is also the order of the guide.
for _module in ("content", "facts", "charts", "controls", "data", "figure"):
    import_module(f"cuecard.catalog.components.{_module}")
import_module("cuecard.catalog.functions")
import_module("cuecard.catalog.marks.feedback")


class _ChildrenOnly(BlocksType):
    """An argument of an unknown component: its blocks are kept, and anything else passes in silence."""

    def convert(self, value: Any, remarks: Remarks) -> Any:
        return [block for block in blocks_in(value) if not block.spec.part]

    def convert_item(self, item: Any, remarks: Remarks) -> Any:
        return self.convert(item, remarks)


def _stand_in(args: Arguments) -> Node:
    return Node("col", {"gap": "auto"}, [args.get(param.key) for param in _UNKNOWN.params])


_UNKNOWN = Component("", [Param(str(n), _ChildrenOnly(BlockType()), False) for n in range(12)], _stand_in)
_PROSE = Component("Text", [Param("text", TextType(), True)], lambda args: Node("text", dict(args)))


class Catalog(Vocabulary):
    """The built-in components and functions. Add your own with `component`."""

    def __init__(self, components: Iterable[Component] | None = None) -> None:
        callees: list[Callee] = [c for c in DECLARED if components is None or not isinstance(c, Component)]
        callees += [*(components or ()), *UNLISTED]
        root = next(c for c in DECLARED if isinstance(c, Component)) if components is None else None
        super().__init__(callees, root=root, prose=_PROSE, unknown=_UNKNOWN, spellings=SPELLINGS)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Catalog:
        """The components of a JSON table of signatures, and the built-in functions. Any can be root."""
        import json

        from cuecard.catalog.loaded import components_of

        with open(path, "rb") as file:
            return cls(components_of(json.load(file)))

    def component(self, draw: Draws) -> Draws:
        """Add a function from typed arguments to a node as a component of the function's name."""
        self.add(declare_component(draw))
        return draw

    def element(self, name: str, args: Sequence[Any], named: Mapping[str, Any]) -> tuple[Element, list[Note]]:
        """A component called with plain values, checked as in a program."""
        given = [Given(None, 0, value, True) for value in args]
        given += [Given(key, 0, value, True) for key, value in named.items()]
        return build(self.components[name], given, 0, self.prose)


BUILT_IN = Catalog()


def component(draw: Draws) -> Draws:
    """Add a component to the catalog that cards use by default."""
    return BUILT_IN.component(draw)
