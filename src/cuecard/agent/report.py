"""What a model is told of the card that it wrote. Sources appear by their shape, never by their values."""

from __future__ import annotations

from cuecard.card.base import BaseCard
from cuecard.nodes.text import clean

_MOST_PROBLEMS = 20
SEEN = "The user can see it, so do not repeat its content."


def shown(card: BaseCard, surface: str) -> str:
    lines = [f"Card shown, surfaceID {surface}. {SEEN}"]
    if card.shapes:
        lines += ["Sources:", *card.shapes]
    if found := card.model_problems:
        faulty = any(problem.severity == "error" for problem in found)
        advice = "Parts were left out. Fix them in a call with this surfaceID:"
        lines += [advice if faulty else "Repaired, with no need to call again:", *problems(card)]
    return clean("\n".join(lines))


def refused(card: BaseCard) -> str:
    return "\n".join(["No card was shown. Fix this and call again:", *(problems(card) or ["It is empty."])])


def problems(card: BaseCard) -> list[str]:
    ordered = sorted(card.model_problems, key=lambda problem: problem.severity != "error")
    lines = [clean(str(problem)) for problem in ordered[:_MOST_PROBLEMS]]
    return lines + [f"({len(ordered) - len(lines):,} more)"] * (len(ordered) > len(lines))
