"""How a viewer words what a press would send or open."""

from __future__ import annotations

from collections.abc import Sequence

from cuecard.nodes import Copy, Effect, GitAction, Reply
from cuecard.nodes.text import Span
from cuecard.patterns import pattern

# A model reads these, and a person cannot see them.
_INVISIBLE = pattern("[\u00ad\u200b\u200e\u200f\u2060-\u2064\ufeff\U000e0000-\U000e01ef]")
# Nobody reads more than this before a press, and laying it out would take seconds.
_LONGEST_SHOWN, _START_SHOWN = 50_000, 4000
_DOES = {"send": "Sends", "open": "Opens", "copy": "Copies", "stage": "Stages", "revert": "Reverts"}


def legible(text: str) -> str:
    return _INVISIBLE.sub(lambda match: f"<U+{ord(match[0]):04X}>", text)


def verb(effects: Sequence[object]) -> str:
    """For the weightiest of them."""
    if actions := {effect.verb for effect in effects if isinstance(effect, GitAction)}:
        return "revert" if "revert" in actions else "stage"
    kinds = set(map(type, effects))
    return "send" if Reply in kinds else "copy" if Copy in kinds else "open"


def heading(effects: Sequence[Effect], asking: bool) -> str:
    if asking:
        return "Send this message?" if verb(effects) == "send" else f"{verb(effects).capitalize()} this?"
    return _DOES[verb(effects)]


def paragraphs(effects: Sequence[Effect]) -> list[Span]:
    """All that must be read before a press, cautions first."""
    cautions = [effect.caution for effect in effects if isinstance(effect, Reply) and effect.caution]
    found: list[Span] = [{"t": f"⚠ {caution}", "s": "warning"} for caution in cautions]
    for effect in effects:
        if isinstance(effect, GitAction):
            found.append({"t": legible(effect.refusal or effect.text), "s": "warning"})
        elif isinstance(effect, Reply):
            if verb(effects) != "send":
                found.append({"t": "Then sends:", "s": "muted"})
            found += _message(effect.text)
        else:
            lead = "" if verb([effect]) == verb(effects) else f"{heading([effect], False)} "
            text = effect.text if isinstance(effect, Copy) else effect.url
            found.append({"t": lead + legible(text), "s": "info"})
    return found


def _message(text: str) -> list[Span]:
    if len(text) <= _LONGEST_SHOWN:
        return [{"t": legible(text), "s": ""}]
    size = f"{len(text):,} characters, or about {round(len(text) / 4, -3):,.0f} tokens"
    return [
        {
            "t": f"⚠ This message has {size}, which may be more than the model can take. It starts:",
            "s": "warning",
        },
        {"t": legible(text[:_START_SHOWN]) + " …", "s": ""},
    ]
