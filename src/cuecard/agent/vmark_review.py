"""`propose`: the card on which a person judges a model's edits, and what comes of their answer.

The card's state only chooses among the hunks. What is written comes from the memo, which was made
together with the card and which no program can reach.
"""

from __future__ import annotations

import json
from functools import partial
from typing import TYPE_CHECKING, Any

from cuecard.agent.tools import OwnCard
from cuecard.vmark import VMark, VMarkError
from cuecard.vmark.errors import Json

if TYPE_CHECKING:
    from cuecard.vmark.proposals import Proposal

_FIELD = "verdicts"
_PROGRAM_BYTES = 900_000
# A Diff shortens longer lines, and nobody should approve what they cannot see.
_LINE_CHARACTERS = 20_000
_RESTYLING = (
    "If this tab is in front when you send, VMark rewrites all its Markdown in its own style, "
    "so other lines may change too, such as tables and bullets."
)
_literal = partial(json.dumps, ensure_ascii=False)


def card(proposal: Proposal) -> tuple[OwnCard, Json]:
    """The card, and what to tell the model meanwhile."""
    lines = (line for hunk in proposal.hunks for line in hunk.text.split("\n"))
    if any(len(line) > _LINE_CHARACTERS and line[0] != " " for line in lines):
        message = f"A card cannot show all of a line of over {_LINE_CHARACTERS:,} characters. Ask, then edit."
        raise VMarkError("TOO_LARGE", message)
    file = _literal(proposal.path or proposal.name)
    hunks = ", ".join(
        f"{{id: {_literal(hunk.id)}, file: {file}, text: {_literal(hunk.text)}}}" for hunk in proposal.hunks
    )
    saving = ", and save it with any unsaved changes of mine" if proposal.save else ""
    request = _literal(f"Write the accepted edits to {proposal.name}{saving}")
    warning = f"Text({_literal(_RESTYLING)}, true), " if proposal.restyles else ""
    code = (
        f'root = Surface([Diff(hunks, "{_FIELD}"), {warning}Button("Send", reply({request}, ${_FIELD}))])\n'
        f"hunks = [{hunks}]\n"
    )
    if len(code.encode("utf-8", "replace")) > _PROGRAM_BYTES:
        raise VMarkError("TOO_LARGE", "The edits and their lines are over 900 KB. Propose fewer at a time.")
    summary = {
        "proposed": len(proposal.hunks),
        "note": "Nothing is written yet. The user's answer to the card will write the edits that they "
        "accept and tell you their verdicts. Wait for it; do not make these edits yourself.",
    }
    return OwnCard(f"Proposed edits to {proposal.name}", code, proposal.as_json()), summary


def conclude(vmark: VMark, memo: Json, state: dict[str, Any]) -> Json:
    """Write what was accepted. The outcome names edits by their place in the model's list, from 1."""
    from cuecard.vmark.proposals import Proposal

    proposal = Proposal.from_json(memo)
    verdicts = state.get(_FIELD) or {}

    def edits(ids: list[str]) -> list[int]:
        chosen = set(ids)
        return sorted(number for hunk in proposal.hunks if hunk.id in chosen for number in hunk.edits)

    accepted, rejected = verdicts.get("accepted", []), verdicts.get("rejected", [])
    decided = {*accepted, *rejected}
    try:
        result = vmark.accept(proposal, accepted)
    except VMarkError as error:
        result = error.as_json()
    return {
        "filePath": proposal.path,
        "accepted": edits(accepted),
        "rejected": edits(rejected),
        "undecided": edits([hunk.id for hunk in proposal.hunks if hunk.id not in decided]),
        "comments": verdicts.get("comments", []),
        **result,
        **{name: edits(result[name]) for name in ("written", "void") if name in result},
    }


def message(outcome: Json) -> str:
    """The outcome in the user's voice. `differs` is left out, lest a document speak as the user."""
    said = ["I reviewed your proposed edits, numbered here from 1."]
    if "error" in outcome:
        said.append("Writing the accepted ones did not go as planned: see error.")
    elif outcome["written"]:
        said.append("Those under written are now in the document.")
    else:
        said.append("Nothing was written.")
    if count := outcome.get("differing_lines"):
        said.append(f"{count} more line{'s' * (count > 1)} changed, by VMark's restyling or my typing.")
    if outcome.get("void"):
        said.append("Those under void were not written, because their lines had changed.")
    if outcome.get("save_skipped") == "unsaved_changes":
        said.append("The file was not saved, because it had unsaved changes.")
    if outcome.get("save_skipped") == "line_ends":
        said.append("The file was not saved, because its line ends are kept only when I save it in VMark.")
    hidden = {"differs", "note", "changed", *["revision"] * ("differs" in outcome)}
    return " ".join(said) + "\n" + _literal({name: outcome[name] for name in outcome if name not in hidden})
