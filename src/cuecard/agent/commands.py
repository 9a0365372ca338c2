"""`/card`: the cards that a person starts in an agent, with no model request."""

from __future__ import annotations

import os
import shlex
from pathlib import Path
from typing import TYPE_CHECKING

from cuecard.agent.request import Refusal

if TYPE_CHECKING:
    from cuecard.sources.built_in import BuiltIn

NAME = "card"
"""The command, and the `tool` in the record of each card that it makes."""

SUMMARY = "Focus the newest card, or start one: review [REF], annotate [FILE], show FILE"
FORMS = {
    "review": "[REF] [-- PATH…] Review your changes, or a branch against REF",
    "annotate": "[FILE] Comment on a document, or on the last answer",
    "show": "FILE Open a table, log, report or picture",
}
HELP = "\n".join(
    [f"/{NAME} Focus the newest card", *(f"/{NAME} {word} {use}" for word, use in FORMS.items())]
)


def built_in(line: str, folder: Path, home: Path, answer: str | None) -> BuiltIn:
    """The card for what follows the command. `answer` is the agent's last. A `Refusal` is for the person."""
    from cuecard.sources import built_in as cards
    from cuecard.sources.errors import SourceError

    word, _, rest = line.strip().partition(" ")
    try:
        if word == "review":
            return cards.review_card(folder, *_ref_and_paths(rest))
        if word == "annotate" and not rest.strip():
            if not (answer and answer.strip()):
                raise Refusal("There is no answer to comment on yet. Name a file instead.")
            return cards.annotate_card(
                folder, cards.kept(answer.encode(errors="replace"), home), "your answer"
            )
        if word in ("annotate", "show") and rest.strip():
            return (cards.annotate_card if word == "annotate" else cards.file_card)(
                folder, _file(rest, folder)
            )
    except SourceError as error:
        raise Refusal(f"/{NAME} {word}: {error}.") from None
    raise Refusal(HELP)


def _ref_and_paths(text: str) -> tuple[str | None, list[str]]:
    try:
        words = shlex.split(text.replace("\\", "/") if os.name == "nt" else text)
    except ValueError:
        raise Refusal("A quote is not closed.") from None
    split = words.index("--") if "--" in words else len(words)
    if split > 1:
        raise Refusal(f"/{NAME} review takes one REF. Paths come after --.")
    ref = words[0] if split else None
    return "--staged" if ref == "--cached" else ref, [path.removeprefix("@") for path in words[split + 1 :]]


def _file(text: str, folder: Path) -> str:
    """A name as it is typed, completed with `@`, or dropped on the terminal."""
    text = text.strip()
    for name in (text, text.removeprefix("@").strip("'\"").replace("\\ ", " ")):
        if os.path.isfile(folder / (path := os.path.expanduser(name))):
            return path
    raise Refusal(f"{text} is no file.")
