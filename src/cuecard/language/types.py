"""The types of parameters. Each converts a value to what the component expects, and says what it repaired."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from cuecard.language.problems import ERROR, WARNING, nearest
from cuecard.language.terms import Action, Element, blocks_in
from cuecard.language.unknown import UNKNOWN
from cuecard.language.values import FAULT, NUMBERS, Items, Marker, is_number, noun, read_number, to_text

if TYPE_CHECKING:
    from cuecard.language.vocabulary import Component

UNFIT = Marker("UNFIT")
"""What `convert` returns for a value that is not of the type. Whoever asked reports it."""
NO_BLANK = Marker("NO_BLANK")
_PRINTABLE = NUMBERS | {str, bool}


class Remarks(dict[tuple[str, str], str]):
    """What conversions repaired or left out: the first message of each severity and code."""

    prose: Component | None = None

    def add(self, severity: str, code: str, message: str) -> None:
        self.setdefault((severity, code), message)


class Type:
    """What a parameter takes. This one takes any value."""

    name = "any"
    wanted = "any value"
    exact: type | None = None
    """Values of this class need no conversion."""
    members: frozenset[str] = frozenset()
    """Nor do these."""
    blank: Any = None
    """What stands for null."""
    holds_blocks = False
    awaited = True
    """Whether a component waits for a required argument that names a later statement."""

    def convert(self, value: Any, remarks: Remarks) -> Any:
        return value


class TextType(Type):
    """Text, for which a number or true may stand."""

    name, wanted, exact, blank = "text", "text", str, ""

    def convert(self, value: Any, remarks: Remarks) -> Any:
        return to_text(value) if type(value) in _PRINTABLE else UNFIT


class NameType(TextType):
    """Text that names something, for which nothing can stand."""

    exact, blank = None, NO_BLANK  # type: ignore[assignment]

    def convert(self, value: Any, remarks: Remarks) -> Any:
        text = super().convert(value, remarks)
        return text.removeprefix("$") or UNFIT if type(text) is str and len(text) <= 200 else UNFIT


class NumberType(Type):
    """A number, or text that reads as one."""

    name, wanted, exact, blank = "number", "a number", float, NO_BLANK

    def convert(self, value: Any, remarks: Remarks) -> Any:
        if is_number(value):
            return value
        number = read_number(value) if type(value) is str else None
        if number is None:
            return UNFIT
        remarks.add(WARNING, "number-as-text", "got text, which was read as a number. Write a plain number.")
        return number


class BooleanType(Type):
    """True or false."""

    name, wanted, exact, blank = "bool", "true or false", bool, False

    def convert(self, value: Any, remarks: Remarks) -> Any:
        if value in ("true", "false"):
            remarks.add(WARNING, "wrong-type", "got text. Write true or false without quotes.")
            return value == "true"
        return bool(value) if type(value) is bool or is_number(value) else UNFIT


class ConditionType(BooleanType):
    """Any value, by its truth."""

    def convert(self, value: Any, remarks: Remarks) -> Any:
        return bool(value)


class ScalarType(Type):
    """Text, a number, or true or false, each kept as it is."""

    name, wanted, exact, blank = "scalar", "text or a number", str, ""

    def convert(self, value: Any, remarks: Remarks) -> Any:
        return value if type(value) in _PRINTABLE else UNFIT


class EnumType(Type):
    """One of `choices`, or text that `also` accepts. `synonyms` are words that models use for them."""

    def __init__(
        self,
        choices: Sequence[str],
        name: str = "",
        synonyms: Mapping[str, str] | None = None,
        also: Callable[[str], bool] | None = None,
    ) -> None:
        self.choices = tuple(choices)
        self.members = frozenset(choices)
        self.name = name or "|".join(choices)
        self.wanted = "one of " + ", ".join(f'"{choice}"' for choice in choices)
        self.blank = choices[0] if choices else NO_BLANK
        self._synonyms = synonyms or {}
        self._also = also

    def convert(self, value: Any, remarks: Remarks) -> Any:
        if type(value) is not str or len(value) > 40:
            return UNFIT
        if value in self.members or (self._also and self._also(value)):
            return value
        meant = self._synonyms.get(value.lower()) or nearest(value, self.choices)
        if meant is None:
            return UNFIT
        remarks.add(WARNING, "bad-choice", f'takes {self.wanted}, so "{meant}" was used. Write that.')
        return meant


class ListType(Type):
    """A list of one type. With `gaps`, a null or unfit item stays as null, so that none changes place."""

    blank: Any = ()

    def __init__(self, item: Type, gaps: bool = False) -> None:
        self.item = item
        self.holds_blocks = item.holds_blocks
        self.gaps = gaps
        self.name = f"({item.name})[]" if "|" in item.name else f"{item.name}[]"
        self.wanted = f"a list ({self.name})"

    def convert(self, value: Any, remarks: Remarks) -> Any:
        if not isinstance(value, list):
            return self._wrap(value, remarks)
        known = getattr(value, "converted", None)
        if known is not None and known[0] is self:
            return known[1]
        exact, said = self.item.exact, len(remarks)
        items = [item if type(item) is exact else self.convert_item(item, remarks) for item in value]
        if not self.gaps:
            items = [item for item in items if item is not None]
        if type(value) is Items and not said and not remarks:
            value.converted = (self, items)
        return items

    def convert_item(self, item: Any, remarks: Remarks) -> Any:
        """One item converted, or `None` if it is left out."""
        if item is None or item is FAULT or item is UNKNOWN:
            return None if not self.gaps or self.item.blank is NO_BLANK else self.item.blank
        converted = self.item.convert(item, remarks)
        if converted is not UNFIT:
            return converted
        code = "wrong-child" if isinstance(item, Element) else "wrong-type"
        remarks.add(
            ERROR, code, f"holds {noun(item)}, which was left out. Each item must be {self.item.wanted}."
        )
        return self.convert_item(None, remarks)

    def _wrap(self, value: Any, remarks: Remarks) -> Any:
        """A lone block or record in place of a list. Lone text is more likely in the wrong slot."""
        single = self.item.convert(value, remarks) if isinstance(value, Element | dict) else UNFIT
        if single is UNFIT:
            return UNFIT
        remarks.add(WARNING, "wrong-type", f"got {noun(value)}, not a list. Put it in [ ].")
        return [single]


class RowsType(ListType):
    """Any value, as it is. A list that is being written is followed, so its first items are drawn."""

    blank = None

    def __init__(self) -> None:
        super().__init__(Type(), gaps=True)
        self.name, self.wanted = Type.name, Type.wanted

    def convert(self, value: Any, remarks: Remarks) -> Any:
        return value


class AnyListType(Type):
    """A list of anything, which is neither walked nor copied."""

    name, wanted, exact = "list", "a list", Items
    blank: Any = []  # noqa: RUF012 - values are never changed

    def convert(self, value: Any, remarks: Remarks) -> Any:
        return value if isinstance(value, list) else UNFIT


class RecordType(Type):
    """An object with known fields."""

    blank = NO_BLANK

    def __init__(self, fields: Mapping[str, tuple[Type, bool]]) -> None:
        """`fields` maps each name to its type and whether it is required."""
        self.fields = fields
        self.name = "{" + ", ".join(name + ("" if must else "?") for name, (_, must) in fields.items()) + "}"
        self.wanted = f"an object {self.name}"

    def convert(self, value: Any, remarks: Remarks) -> Any:
        if not isinstance(value, dict):
            return self._from_list(value, remarks)
        record = {}
        for name, (kind, required) in self.fields.items():
            given = value.get(name)
            converted = given if given is None or type(given) is kind.exact else kind.convert(given, remarks)
            if converted is UNFIT or (required and name not in value):
                found = noun(given) if name in value else "nothing"
                code = "bad-choice" if kind.members and name in value else "wrong-type"
                remarks.add(ERROR, code, f"has an item with {found} for {name}. Give it {kind.wanted}.")
                converted = None
            if converted is not None:
                record[name] = converted
            elif required:
                record[name] = None if kind.blank is NO_BLANK else kind.blank
        return record

    def _from_list(self, value: Any, remarks: Remarks) -> Any:
        values = [value] if type(value) is str else value
        needed = sum(required for _, required in self.fields.values())
        if not isinstance(values, list) or not needed <= len(values) <= len(self.fields):
            return UNFIT
        remarks.add(
            WARNING, "wrong-type", f"holds {noun(value)}, read as {self.name}. Write it as that object."
        )
        return self.convert(dict(zip(self.fields, values, strict=False)), remarks)


class UnionType(Type):
    """The first of several types that the value fits."""

    def __init__(self, options: Sequence[Type]) -> None:
        self.options = options
        self.holds_blocks = any(option.holds_blocks for option in options)
        self.name = "|".join(option.name for option in options)
        self.wanted = " or ".join(option.wanted for option in options)
        self.exact = options[0].exact
        self.blank = options[0].blank
        self._exacts = {option.exact for option in options}

    def convert(self, value: Any, remarks: Remarks) -> Any:
        if type(value) in self._exacts:
            return value
        for option in self.options:
            converted = option.convert(value, remarks)
            if converted is not UNFIT:
                return converted
        return UNFIT


class BlockType(Type):
    """A component. Given `names`, another one is refused if `strict`, else drawn with a warning."""

    holds_blocks = True
    blank = NO_BLANK

    def __init__(self, names: Sequence[str] = (), strict: bool = False) -> None:
        self.names = frozenset(names)
        self.strict = strict
        self.name = "|".join(names) if 0 < len(names) < 4 else "block"
        self.wanted = " or ".join(f"{name}(…)" for name in names) if 0 < len(names) < 9 else "a block"

    def welcomes(self, spec: Component) -> bool:
        return spec.name in self.names if self.names else not spec.part

    def convert(self, value: Any, remarks: Remarks) -> Any:
        if not isinstance(value, Element):
            return UNFIT
        spec = value.spec
        if self.welcomes(spec) or not (spec.name or self.strict):
            return value
        if spec.part or (self.strict and self.names):
            return UNFIT
        remarks.add(WARNING, "wrong-child", f"holds {noun(value)}. Use {self.wanted}, or move it out.")
        return value


class BlocksType(ListType):
    """Children. Null and false draw nothing, and a list among them is flattened when drawn.

    With `loose`, data may stand among them too. With `read`, the component looks at their arguments.
    """

    item: BlockType

    def __init__(self, item: BlockType, loose: bool = False, read: bool = False) -> None:
        super().__init__(item, gaps=True)
        self.loose = loose
        self.read = read

    def convert(self, value: Any, remarks: Remarks) -> Any:
        blocks = super().convert(value, remarks)
        return list(blocks_in(blocks)) if self.read and blocks is not UNFIT else blocks

    def convert_item(self, item: Any, remarks: Remarks) -> Any:
        if isinstance(item, list):
            return self.convert(item, remarks)
        if not isinstance(item, Element) and item is not None and item is not FAULT and item is not UNKNOWN:
            if not self.loose and not item:
                return None
            if remarks.prose and (self.loose or (type(item) is str and self.item.name == "block")):
                if not self.loose:
                    name = remarks.prose.name
                    remarks.add(WARNING, "wrong-child", f"holds bare text. Put it in {name}(…).")
                return Element(remarks.prose, {remarks.prose.params[0].key: to_text(item)})
        return super().convert_item(item, remarks)


class ActionType(Type):
    """What a press does: text to send, a step, or a list of these."""

    name, wanted = "action", "text to send, or set, reset, reply or open, or a list of these"

    def convert(self, value: Any, remarks: Remarks) -> Any:
        if type(value) is str:
            return Action([value])
        if not isinstance(value, list):
            return value if isinstance(value, Action) else UNFIT
        parts = [self.convert(item, remarks) for item in value if item is not None and item is not False]
        return UNFIT if UNFIT in parts else Action([step for part in parts for step in part.steps])


class PerItemType(Type):
    """A formula for each item, `x => …`, or the name of a field."""

    name, wanted, blank = "f", "x => … or a field name", NO_BLANK

    def convert(self, value: Any, remarks: Remarks) -> Any:
        return value if type(value) is str or callable(value) else UNFIT


class StateType(Type):
    """A `$name` itself, not its value."""

    name, wanted = "$state", "a $name"


ANY, TEXT, NUMBER, BOOLEAN, SCALAR = Type(), TextType(), NumberType(), BooleanType(), ScalarType()
