"""Components from a table of signatures, each drawn as a labelled box with all its data."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from cuecard.language import types
from cuecard.language.terms import blocks_in
from cuecard.language.values import to_data
from cuecard.language.vocabulary import Arguments, Component, Param
from cuecard.nodes import Node

_PLAIN = {"string": types.TEXT, "number": types.NUMBER, "boolean": types.BOOLEAN, "any": types.ANY}


def components_of(signatures: Any) -> list[Component]:
    """Raises `ValueError`, naming the component, for a table that is not in the documented layout."""
    if not isinstance(signatures, dict):
        raise ValueError("A catalog is an object that maps each component's name to its parameters.")
    components = []
    for name, written in signatures.items():
        try:
            params = [_param(entry["name"], _type_of(entry["type"]), entry["required"]) for entry in written]
        except (TypeError, KeyError, AttributeError, IndexError, ValueError) as error:
            raise ValueError(
                f"{name} must be a list of {{name, required, type}} with known types."
            ) from error
        components.append(Component(name, params, _box(name, params), blanks=False))
    return components


def _param(name: str, kind: types.Type, required: bool) -> Param:
    return Param(name, kind, required, streams=_only_data(kind), key="." + name)


def _type_of(written: Any) -> types.Type:
    if isinstance(written, str):
        return _PLAIN[written]
    ((form, inner),) = written.items()
    if form == "enum":
        return types.EnumType(inner)
    if form == "union":
        return types.UnionType([_type_of(option) for option in inner])
    if form == "component":
        return types.BlockType([inner] if isinstance(inner, str) else inner)
    if form == "object":
        return types.RecordType(
            {name.rstrip("?"): (_type_of(t), name[-1] != "?") for name, t in inner.items()}
        )
    item = _type_of(written["list"])
    if item is types.ANY:
        return types.BlocksType(types.BlockType(), loose=True)
    if isinstance(item, types.BlockType):
        return types.BlocksType(item)
    return types.ListType(item, gaps=not isinstance(item, types.RecordType))


def _only_data(kind: types.Type) -> bool:
    if isinstance(kind, types.UnionType):
        return all(map(_only_data, kind.options))
    if isinstance(kind, types.RecordType):
        return all(_only_data(field) for field, _ in kind.fields.values())
    if isinstance(kind, types.ListType):
        return _only_data(kind.item)
    return kind is not types.ANY and not isinstance(kind, types.BlockType)


def _box(name: str, params: list[Param]) -> Callable[[Arguments], Node]:
    block_keys = [p.key for p in params if isinstance(p.type, types.BlockType | types.BlocksType)]
    mixed_keys = [p.key for p in params if not p.streams and p.key not in block_keys]
    label = {"component": name}
    if not block_keys and not mixed_keys:
        return lambda args: Node("box", label | args)
    one_list = (
        not mixed_keys and len(block_keys) == 1 and any(p.is_list and p.key in block_keys for p in params)
    )

    def draw(args: Arguments) -> Node:
        props = label | args
        if one_list:
            return Node("box", props, props.pop(block_keys[0], ()))
        children = [props.pop(key, None) for key in block_keys]
        for key in mixed_keys:
            if key in props:
                children.append(list(blocks_in(props[key])))
                props[key] = to_data(props[key])
        return Node("box", {key: value for key, value in props.items() if value is not None}, children)

    return draw
