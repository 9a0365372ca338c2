"""The options of a choice: text, a number, or `{label, value?, description?, preview?}`.

A person sees an option's label, and a program gets its value, with its type. Between the two stands its
key, which is the value as text: that is what is remembered, so an answer survives a new label or order.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Annotated, Any

from cuecard.language.problems import WARNING, suggest
from cuecard.language.terms import Element
from cuecard.language.types import SCALAR, UNFIT, ListType, Remarks, Type
from cuecard.language.values import to_data, to_text
from cuecard.language.vocabulary import Arguments

_PARTS = ("label", "value", "description", "preview")


class Options(list[Any]):
    """Checked options. No two have the same label or key: a repeated one is numbered."""

    @cached_property
    def values(self) -> list[Any]:
        if self._are_text:
            return self
        return [item["value"] if type(item) is dict else item for item in self]

    @cached_property
    def keys(self) -> list[str]:
        return _numbered(self if self._are_text else [*map(to_text, self.values)], "{}#{}")

    @cached_property
    def labels(self) -> list[str]:
        labels = self if self._are_text else [i["label"] if type(i) is dict else to_text(i) for i in self]
        return _numbered(labels, "{} ({})")

    def each(self, part: str) -> list[Any] | None:
        """Every option's description or preview, if any has one."""
        parts = [] if self._are_text else [item.get(part, "") if type(item) is dict else "" for item in self]
        return parts if any(parts) else None

    def find(self, answer: Any) -> int | None:
        """The position of the option that has this value, key, or else label."""
        if answer is None:
            return None
        text = to_text(answer)
        if text in self._positions:
            return self._positions[text]
        return self.labels.index(text) if text in self.labels else None

    def positions(self, keys: list[str]) -> list[int]:
        """Where the options with these keys stand, in order."""
        return sorted(self._positions[key] for key in keys if key in self._positions)

    def held(self, position: int) -> Any:
        """What a field holds for an option: its value where saving keeps that whole, else its key."""
        value, key = self.values[position], self.keys[position]
        return value if type(value) in (float, int, bool) and to_text(value) == key else key

    @cached_property
    def _positions(self) -> dict[str, int]:
        return dict(zip(self.keys, range(len(self)), strict=True))

    @cached_property
    def _are_text(self) -> bool:
        return set(map(type, self)) <= {str}


def options_in(args: Arguments) -> Options:
    options = args.get("options", ())
    return options if type(options) is Options else Options(options)


class _OptionType(Type):
    name, wanted, exact = "Option", "text, a number or {label, value?, description?, preview?}", str

    def convert(self, value: Any, remarks: Remarks) -> Any:
        if not isinstance(value, dict):
            return SCALAR.convert(value, remarks)
        given = {part: value[part] for part in _PARTS if value.get(part) is not None}
        label = given.get("label", given.get("value"))
        if SCALAR.convert(label, remarks) is UNFIT:
            return UNFIT
        if stray := next((part for part in value if part not in _PARTS), None):
            fix = suggest(stray, _PARTS, f"An option has only {', '.join(_PARTS)}.")
            remarks.add(WARNING, "wrong-type", f"has an option with {stray[:40]}, which is not shown. {fix}")
        held, preview = given.get("value", label), given.get("preview")
        return {
            "label": to_text(label),
            "value": held if SCALAR.convert(held, remarks) is not UNFIT else to_data(held),
            "description": to_text(given.get("description")),
            "preview": preview if isinstance(preview, Element) else to_text(preview),
        }


class _OptionsType(ListType):
    def convert(self, value: Any, remarks: Remarks) -> Any:
        items = super().convert(value, remarks)
        return items if items is UNFIT else Options(items)


_OPTIONS = _OptionsType(_OptionType())
OptionList = Annotated[Sequence[Any], _OPTIONS]


def checked_options(items: list[Any]) -> Options:
    options: Options = _OPTIONS.convert(items, Remarks())
    return options


def _numbered(texts: list[str], form: str) -> list[str]:
    taken = set(texts)
    if len(taken) == len(texts):
        return texts
    seen: Counter[str] = Counter()
    numbered = []
    for text in texts:
        seen[text] += 1
        while seen[text] > 1 and form.format(text, seen[text]) in taken:
            seen[text] += 1
        numbered.append(text if seen[text] == 1 else form.format(text, seen[text]))
    return numbered
