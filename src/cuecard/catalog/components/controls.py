"""Buttons, forms and fields."""

from collections.abc import Iterator
from typing import Annotated, Any

from cuecard.catalog import fields
from cuecard.catalog.actions import is_openable
from cuecard.catalog.declare import Blocks, Name, OnPress, Prose, Scalar, blocks_of, builtin
from cuecard.catalog.marks.bindings import PICKS
from cuecard.catalog.options import OptionList, options_in
from cuecard.catalog.terms import Condition, Format
from cuecard.language.problems import ERROR, WARNING
from cuecard.language.terms import Action, Element
from cuecard.language.types import BlockType, EnumType, UnionType
from cuecard.language.vocabulary import Arguments
from cuecard.nodes import Node, Open, node
from cuecard.nodes.text import safe_href

_VARIANTS = {"primary": "primary", "secondary": "default", "ghost": "quiet"}
_VARIANT_SYNONYMS = {"default": "secondary", "tertiary": "ghost", "danger": "secondary"}
_BUTTONS = blocks_of("Button", "Link")
_FORM_ACTIONS = UnionType([BlockType(["Actions", "Button"]), _BUTTONS])
# So that the fields draw before the buttons have arrived.
_FORM_ACTIONS.blank, _FORM_ACTIONS.awaited = (), False


@builtin()
def Actions(items: Annotated[Blocks, _BUTTONS]) -> Node:
    return Node("row", {"role": "actions", "wrap": True, "gap": "sm"}, items)


@builtin()
def Button(
    label: Prose,
    action: OnPress | None = None,
    variant: Annotated[str, EnumType(tuple(_VARIANTS), "", _VARIANT_SYNONYMS)] = "secondary",
    disabled: Condition = False,
) -> Node:
    return node(
        "button",
        text=label,
        variant=_VARIANTS[variant],
        disabled=disabled or None,
        action=action or Action([label]),
    )


def _address_can_open(args: Arguments) -> Iterator[tuple[str, str, str]]:
    if not is_openable(args["url"]):
        yield ERROR, "bad-address", "A Link cannot open this. Give it an http(s) address, or path:line."


@builtin(check=_address_can_open)
def Link(label: Prose, url: str) -> Node:
    disabled = not is_openable(url) or None
    return node(
        "button",
        text=label,
        variant="link",
        href=safe_href(url),
        disabled=disabled,
        action=Action([Open(url)]),
    )


@builtin()
def Form(
    fields: Annotated[list[Element], blocks_of(read=True)],
    actions: Annotated[Any, _FORM_ACTIONS],
    steps: bool = False,
) -> Node:
    """steps asks one field at a time"""
    if not isinstance(actions, Element) or actions.spec.name != "Actions":
        actions = Actions([actions])
    return node("form", fields=fields, actions=actions, steps=steps)


@builtin(binding=fields.TEXT)
def Input(
    name: Name, label: Prose, placeholder: Prose | None = None, value: str = "", hint: Prose | None = None
) -> Node:
    return node("text_field", name=name, label=label, placeholder=placeholder, hint=hint)


@builtin(binding=fields.TEXT)
def TextArea(
    name: Name, label: Prose, placeholder: Prose | None = None, value: str = "", hint: Prose | None = None
) -> Node:
    return node("text_field", name=name, label=label, placeholder=placeholder, hint=hint, multiline=True)


@builtin(binding=fields.NUMBER)
def NumberInput(name: Name, label: Prose, value: float = 0, format: Format | None = None) -> Node:
    return node("number_field", name=name, label=label, format=format)


def _range_is_sound(args: Arguments) -> Iterator[tuple[str, str, str]]:
    if args["min"] > args["max"] or args.get("step", 1) <= 0:
        yield WARNING, "bad-range", "A Slider goes from min up to max by a step above 0. Check the order."


@builtin(binding=fields.SLIDER, check=_range_is_sound)
def Slider(
    name: Name,
    label: Prose,
    min: float,
    max: float,
    value: float | None = None,
    step: float | None = None,
    format: Format | None = None,
) -> Node:
    scale = fields.Scale.of(min, max, value, step)
    return node("slider_field", name=name, label=label, scale=scale, format=format)


def _value_is_an_option(args: Arguments) -> Iterator[tuple[str, str, str]]:
    if args.get("value") and options_in(args).find(args["value"]) is None and not args.get("other"):
        yield WARNING, "bad-choice", "The value is none of the options. Repeat one of them exactly."


@builtin(binding=fields.OPTION, check=_value_is_an_option)
def Select(
    name: Name, label: Prose, options: OptionList, value: Scalar | None = None, hint: Prose | None = None
) -> Node:
    return node("choice_field", name=name, label=label, options=options, hint=hint, variant="menu")


@builtin(binding=fields.OPTION, check=_value_is_an_option)
def Choice(
    name: Name,
    label: Prose,
    options: OptionList,
    value: Scalar | None = None,
    hint: Prose | None = None,
    other: bool = False,
) -> Node:
    """radio list; other adds free text"""
    return node(
        "choice_field", name=name, label=label, options=options, hint=hint, variant="radio", other=other
    )


@builtin(binding=fields.OPTION, check=_value_is_an_option)
def Segmented(name: Name, label: Prose, options: OptionList, value: Scalar | None = None) -> Node:
    return node("choice_field", name=name, label=label, options=options, variant="segmented")


def _ticks_are_options(args: Arguments) -> Iterator[tuple[str, str, str]]:
    value, options = args.get("value"), options_in(args)
    given = value[:100] if isinstance(value, list) and not args.get("other") else ()
    if any(isinstance(tick, str | float) and options.find(tick) is None for tick in given):
        yield (
            WARNING,
            "bad-choice",
            "The value names something that is no option. Repeat the options exactly.",
        )


@builtin(binding=PICKS, check=_ticks_are_options)
def Checklist(
    name: Name,
    label: str,
    options: OptionList,
    value: Any = None,
    hint: str | None = None,
    other: bool = False,
) -> Node:
    """$name is the ticked options; value: those to tick, or true"""
    return node("ticks", name=name, label=label, options=options, hint=hint, other=other)


@builtin(binding=fields.SWITCH)
def Toggle(name: Name, label: Prose, value: bool = False, hint: Prose | None = None) -> Node:
    return node("switch_field", name=name, label=label, hint=hint, variant="switch")
