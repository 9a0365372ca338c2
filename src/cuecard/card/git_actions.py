"""`stage` and `revert` in a press: what the frame says before it, and the reply and the card after it."""

from __future__ import annotations

from collections.abc import Sequence

from cuecard.card.mounted import Mounted
from cuecard.card.view import Reader
from cuecard.nodes import Effect, GitAction, Reply
from cuecard.nodes.text import clean

_WORDS = {"stage": ("accepted", "staged"), "revert": ("rejected", "reverted")}
_MOST_FILES = 8


def changes_files(button: Mounted) -> bool:
    steps = button.action.steps if button.action else ()
    return any(type(step) is tuple and step[0].function.name in _WORDS for step in steps)


def planned(effects: list[Effect], reader: Reader | None) -> list[Effect]:
    """Each action in words, and each reply telling of it. One that is refused is all that is left."""
    actions = {effect.verb: effect for effect in effects if isinstance(effect, GitAction)}
    if not actions:
        return effects
    wanted = [action for action in actions.values() if action.hunks or action.refusal]
    if not wanted:
        words = " or ".join(_WORDS[verb][0] for verb in actions)
        return [GitAction(next(iter(actions)), refusal=f"Does nothing, as you have {words} no hunk.")]
    comparison = reader and reader.comparison_of([hunk for action in wanted for hunk in action.hunks])
    for action in wanted:
        reason = action.refusal or (
            comparison.refusal(action.verb, list(action.hunks))
            if comparison
            else "only the hunks of one gitDiff, as git gave them, can be staged or reverted"
        )
        if reason:
            return [action._replace(refusal=clean(f"Does nothing: {reason}."))]
    done = "".join(f"\n\n{_done(action)}" for action in wanted)
    others = (effect for effect in effects if not isinstance(effect, GitAction))
    return [
        *(action._replace(text=_intent(action)) for action in wanted),
        *(one._replace(text=(one.text + done).lstrip()) if isinstance(one, Reply) else one for one in others),
    ]


def carry_out(actions: Sequence[GitAction], reader: Reader | None) -> tuple[bool, str]:
    """Whether it was done, and what to tell the person."""
    comparison = reader and reader.comparison_of([hunk for action in actions for hunk in action.hunks])
    if actions[0].refusal or not comparison:
        return False, actions[0].refusal
    if failure := comparison.carry_out({action.verb: list(action.hunks) for action in actions}):
        return False, clean(failure)
    notes = [f"{_WORDS[action.verb][1].capitalize()} {_hunks(action)}." for action in actions]
    return True, " ".join(notes + ["`cuecard undo` puts back what was taken out."] * reverts(actions))


def reverts(actions: Sequence[GitAction]) -> bool:
    return any(action.verb == "revert" for action in actions)


def _intent(action: GitAction) -> str:
    if action.verb == "stage":
        return f"Stages {_hunks(action)} in {_files(action)}."
    new = [hunk["file"] for hunk in action.hunks if hunk["text"].startswith("New ")]
    deletes = f" Deletes {_few(new)}." if new else ""
    return f"Takes {_hunks(action)} out of {_files(action)}.{deletes} `cuecard undo` takes this back."


def _done(action: GitAction) -> str:
    if action.verb == "stage":
        return f"I have staged {_hunks(action)} in {_files(action)}."
    # This is read before the press, and what is staged may change until then. Only the outcome is sure.
    outcome = "Those changes are now in neither the working folder nor the index."
    return f"I have reverted {_hunks(action)} in {_files(action)}. {outcome}"


def _hunks(action: GitAction) -> str:
    return f"{len(action.hunks):,} {_WORDS[action.verb][0]} hunk{'s' * (len(action.hunks) > 1)}"


def _files(action: GitAction) -> str:
    return _few(list(dict.fromkeys(hunk["file"] for hunk in action.hunks)))


def _few(paths: list[str]) -> str:
    more = len(paths) - _MOST_FILES
    return clean(", ".join(paths[:_MOST_FILES])).replace("\n", " ") + f" and {more:,} more" * (more > 0)
