"""Values that no one field can vouch for.

As a rule a name has one field, whose options or range decide what it may hold. That fails where several
fields share the name, and where two fields limit each other, so that neither can wait for the other's
limits. Such a value is checked afterwards, against the fields that are on the card.
"""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from cuecard.catalog.fields import entered
from cuecard.language.terms import Element


def limiting(fields: Iterable[Element], name: str) -> list[Element]:
    """The fields of a name that have options or a range."""
    return [f for f in fields if f.args["name"] == name and f.spec.binding and f.spec.binding.spares]


def fitted(limits: list[Element], value: Any) -> Any:
    """The person's value if any of these fields takes it, else what the first makes of it, or its refusal."""
    for field in limits[1:]:
        with suppress(ValueError):
            if field.spec.binding and entered(field.spec.binding, value, field.args) == value:
                return value
    binding = limits[0].spec.binding if limits else None
    return entered(binding, value, limits[0].args) if binding else value


def correction(fields: list[Element], held: dict[str, Any]) -> tuple[str, Any] | None:
    """One name whose value none of its fields takes, and what it should hold instead.

    A stale answer can leave the field that it limits with no options at all, so that one comes last.
    """
    found = []
    for name, value in held.items():
        limits = limiting(fields, name)
        taken = [_taken(field, value) for field in limits]
        if limits and value not in taken:
            found.append((not limits[0].args.get("options", True), name, taken[0]))
    return min(found, key=lambda one: one[0])[1:] if found else None


def _taken(field: Element, value: Any) -> Any:
    assert field.spec.binding is not None
    try:
        return field.spec.binding.accept(value, field.args)
    except ValueError:
        return None
