"""The declarations of builders and components, written from the tables that check them."""

from __future__ import annotations

from cuecard.language import types
from cuecard.language.vocabulary import Component
from cuecard.nodes.kinds import TONES
from cuecard.script import components
from cuecard.script.builders import BUILDERS, COMMON, Builder
from cuecard.script.kernel import global_names
from cuecard.script.typecheck import ALIASES

_PLAIN: list[tuple[type[types.Type], str]] = [
    (types.BlocksType, "Child"),
    (types.BlockType, "CardNode"),
    (types.ActionType, "string | Action"),
    (types.ConditionType, "unknown"),
    (types.BooleanType, "boolean"),
    (types.NumberType, "number"),
    (types.TextType, "string | number"),
    (types.ScalarType, "Scalar"),
]


def generated() -> str:
    aliases = {"Tone": " | ".join(f'"{tone}"' for tone in (*TONES, "danger")), **ALIASES}
    lines = [
        "",
        *(f"type {name} = {type};" for name, type in aliases.items()),
        f"interface CommonProps {_fields(COMMON)}",
        *(_builder(BUILDERS[name]) for name in global_names() if name in BUILDERS),
        *map(_component, components.COMPONENTS.values()),
    ]
    return "\n".join(lines) + "\n"


def _fields(fields: dict[str, str]) -> str:
    return "{ " + "".join(f"{name}?: {type} | null; " for name, type in fields.items()) + "}"


def _overloads(name: str, params: list[str], fewest: int, props: str) -> str:
    """The last object may follow any number of the arguments."""
    heads = (
        "".join(f"{param}, " for param in params[:count]) for count in range(len(params), fewest - 1, -1)
    )
    return "\n".join(f"declare function {name}({head}props?: {props}): CardNode;" for head in heads)


def _builder(builder: Builder) -> str:
    loose = {name: "string | number" if type == "string" else type for name, type in builder.props.items()}
    kinds = {"children": "Child", "key": "string", **loose}
    params = builder.params[:1] if builder.params[:1] == ["children"] else builder.params
    props = f"{builder.name.capitalize()}Props"
    fields = _fields(loose | dict.fromkeys(builder.hints, "unknown"))
    overloads = _overloads(builder.name, [f"{name}: {kinds[name]}" for name in params], 0, props)
    return f"\ninterface {props} extends CommonProps {fields}\n{overloads}"


def _component(component: Component) -> str:
    kinds = {param.name: _type(param.type) for param in component.params}
    params = [f"{p.name}: {kinds[p.name]}{'' if p.required else ' | null'}" for p in component.params]
    fewest = sum(param.required for param in component.params)
    props = f"{component.name}Arguments"
    overloads = _overloads(component.name, params, fewest, props)
    return f"\ntype {props} = {_fields(kinds)};\n/** {component.about} */\n{overloads}"


def _type(kind: types.Type) -> str:
    for match, text in _PLAIN:
        if isinstance(kind, match):
            return text
    if isinstance(kind, types.EnumType):
        open_ended = kind.convert("USD", types.Remarks()) == "USD"
        return " | ".join([*(f'"{choice}"' for choice in kind.choices), *["(string & {})"] * open_ended])
    if isinstance(kind, types.ListType) and not isinstance(kind, types.RowsType):
        return f"readonly ({_type(kind.item)}{' | null' if kind.gaps else ''})[]"
    if isinstance(kind, types.UnionType):
        return " | ".join(map(_type, kind.options))
    if isinstance(kind, types.RecordType):
        fields = (f"{name}{'' if must else '?'}: {_type(one)}" for name, (one, must) in kind.fields.items())
        return "{ " + "; ".join(fields) + " }"
    return "unknown"
