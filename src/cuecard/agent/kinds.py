"""The two kinds of card: GenUI programs and scripts. The kernel loads only when a script needs it."""

from __future__ import annotations

from typing import Any

from cuecard.card import Card
from cuecard.card.base import BaseCard
from cuecard.card.view import Reader

PROGRAM = ("statements", "source")
"""The parts of a saved card that hold its text, which no event changes."""


def blank(scripted: bool, title: str, reader: Reader | None) -> BaseCard:
    if not scripted:
        return Card(title=title, reader=reader)
    from cuecard.card.scripted import ScriptedCard
    from cuecard.script import Kernel

    return ScriptedCard(Kernel(), title=title, reader=reader)


def restored(saved: dict[str, Any], reader: Reader) -> BaseCard:
    if saved["kind"] != "script":
        return Card.restore(saved, reader=reader)
    from cuecard.card.scripted import ScriptedCard
    from cuecard.script import Kernel

    return ScriptedCard.restore(saved, Kernel(), reader=reader)


def notice(title: str, text: str) -> BaseCard:
    """Stands in for a card that cannot be loaded."""
    card = Card(title=title)
    card.feed(f'root = Surface([Notice("{text}", null, "warning")])')
    card.close()
    return card


def drawn(card: BaseCard) -> bool:
    """Whether a committed card has anything to show."""
    if isinstance(card, Card):
        return any(node.kind not in ("root", "col") for node in card.tree().walk())
    return bool(getattr(card, "mounted", True))


def notes(card: BaseCard) -> list[str]:
    """What a script's card has to tell the model, each thing once."""
    return list(getattr(card, "take_notes", list)())
