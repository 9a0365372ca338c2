"""The types that several components share."""

from typing import Annotated

from cuecard.catalog.declare import STREAMS
from cuecard.language.types import ConditionType, EnumType
from cuecard.nodes.formats import FORMATS, is_format

TONES = ("neutral", "success", "warning", "danger", "info")
TONE_SYNONYMS = {
    **dict.fromkeys(("error", "failed", "fail", "critical", "red"), "danger"),
    **dict.fromkeys(("ok", "passed", "pass", "done", "good", "green"), "success"),
    **dict.fromkeys(("warn", "yellow"), "warning"),
    **dict.fromkeys(("default", "muted", "pending"), "neutral"),
}

Tone = Annotated[str, EnumType(TONES, "Tone", TONE_SYNONYMS)]
Format = Annotated[str, EnumType(FORMATS, "Format", {"ms": "duration", "%": "percent"}, also=is_format)]
Condition = Annotated[bool, ConditionType()]
Labels = Annotated[list[str], STREAMS]
Numbers = Annotated[list[float | None], STREAMS]


def tone_of(tone: str | None) -> str | None:
    """The primitives' name for a card's tone."""
    return "error" if tone == "danger" else tone
