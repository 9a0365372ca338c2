"""Components and functions are typed Python functions. The signature is all that has to be declared."""

from __future__ import annotations

import types as python_types
import typing
from collections.abc import Callable, Sequence
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin

from cuecard.language import types
from cuecard.language.terms import Action
from cuecard.language.vocabulary import Binding, Callee, Check, Component, Function, Param, Verb
from cuecard.nodes import Node

STREAMS = "streams"
"""In `Annotated`: the component only passes the value on as a prop, so it is drawn while it arrives."""

Prose = Annotated[str, STREAMS]
"""Text that is drawn as it arrives. Put it in a prop as it is: until it is complete, it is no `str`."""
Scalar = Annotated[Any, types.SCALAR]
Name = Annotated[str, types.NameType()]
Blocks = Annotated[Sequence[Any], types.BlocksType(types.BlockType())]
"""Children. Give them to a node as they are."""
OnPress = Annotated[Action, types.ActionType()]
"""As a node's `action` prop, it makes the node a button."""

_PLAIN = {str: types.TEXT, float: types.NUMBER, int: types.NUMBER, bool: types.BOOLEAN, Any: types.ANY}

DECLARED: list[Callee] = []
"""The built-in catalog, in the order of the guide."""

Draws = TypeVar("Draws", bound=Callable[..., Node])
Calls = TypeVar("Calls", bound=Callable[..., Any])


def blocks_of(*names: str, strict: bool = False, read: bool = False) -> types.BlocksType:
    """For `Annotated`: children of these components. With `read`, they come as a list of elements."""
    return types.BlocksType(types.BlockType(names, strict), read=read)


def declare_component(
    draw: Callable[..., Node],
    *,
    binding: Binding | None = None,
    check: Check | None = None,
    part: bool = False,
) -> Component:
    return Component(
        draw.__name__,
        _params(draw),
        lambda args: draw(**args),
        _about(draw),
        binding=binding,
        check=check,
        part=part,
    )


def builtin(
    *, binding: Binding | None = None, check: Check | None = None, part: bool = False
) -> Callable[[Draws], Draws]:
    def declare(draw: Draws) -> Draws:
        DECLARED.append(declare_component(draw, binding=binding, check=check, part=part))
        return draw

    return declare


def function(call: Calls) -> Calls:
    """A pure function. Its first parameter is the evaluation; a trailing `_` is no part of a name."""
    DECLARED.append(_callable(Function, call))
    return call


def verb(call: Calls) -> Calls:
    """A step of an action. Its first parameter is the press."""
    DECLARED.append(_callable(Verb, call))
    return call


def _callable(kind: type[Function], call: Callable[..., Any]) -> Function:
    code = call.__code__
    spread = bool(code.co_flags & 0x04)
    if spread:
        name = code.co_varnames[code.co_argcount]
        params = [Param(name, _type_of(call.__annotations__[name])[0], required=False)]
    else:
        params = _params(call, skip=1)
    return kind(call.__name__.rstrip("_"), params, call, _about(call), spread)


def _about(declared: Callable[..., Any]) -> str:
    return " ".join((declared.__doc__ or "").split())


def _params(declared: Callable[..., Any], skip: int = 0) -> list[Param]:
    # Read from the code object, since importing `inspect` would slow every start.
    code, hints = declared.__code__, declared.__annotations__
    if any(isinstance(hint, str) for hint in hints.values()):
        hints = typing.get_type_hints(declared, include_extras=True)
    required = code.co_argcount - len(declared.__defaults__ or ())
    params = []
    for index in range(skip, code.co_argcount):
        key = code.co_varnames[index]
        kind, streams = _type_of(hints.get(key, Any))
        first, *rest = key.rstrip("_").split("_")
        params.append(Param(first + "".join(map(str.title, rest)), kind, index < required, streams, key))
    return params


_known: dict[Any, tuple[types.Type, bool]] = {hint: (kind, False) for hint, kind in _PLAIN.items()}


def _type_of(hint: Any) -> tuple[types.Type, bool]:
    """The type for an annotation, and whether it streams. Equal annotations share one."""
    if hint not in _known:
        _known[hint] = _read_hint(hint)
    return _known[hint]


def _read_hint(hint: Any) -> tuple[types.Type, bool]:
    origin, inner = get_origin(hint), get_args(hint)
    if origin is Annotated:
        kind = next((extra for extra in inner[:0:-1] if isinstance(extra, types.Type)), None)
        return kind or _type_of(inner[0])[0], STREAMS in inner[1:]
    if origin in (typing.Union, python_types.UnionType):
        options = [_type_of(option) for option in inner if option is not type(None)]
        return options[0] if len(options) == 1 else (types.UnionType([kind for kind, _ in options]), False)
    if origin is Literal:
        return types.EnumType(inner), False
    if origin in (list, Sequence):
        item = _type_of(inner[0])[0]
        if item is types.ANY:
            return types.AnyListType(), False
        return types.ListType(item, gaps=not isinstance(item, types.RecordType)), False
    if typing.is_typeddict(hint):
        fields = typing.get_type_hints(hint, include_extras=True)
        optional = {name: get_args(h)[0] for name, h in fields.items() if get_origin(h) is typing.NotRequired}
        required = hint.__required_keys__ - optional.keys()
        return types.RecordType(
            {n: (_type_of(h)[0], n in required) for n, h in (fields | optional).items()}
        ), False
    raise TypeError(f"A card cannot give an argument of the type {hint!r}.")
