"""What a press can do."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Annotated, Any

from cuecard.catalog.declare import verb
from cuecard.language.calls import Step
from cuecard.language.evaluation import Evaluation, Misuse, Unsound
from cuecard.language.graph import Graph
from cuecard.language.limits import OverLimit
from cuecard.language.press import Press
from cuecard.language.state import State
from cuecard.language.types import StateType
from cuecard.language.values import to_json, to_text
from cuecard.language.vocabulary import Verb
from cuecard.nodes import Copy, GitAction, Open, Reply
from cuecard.nodes.text import clean, clean_json, safe_href

Target = Annotated[State, StateType()]


def message(text: str, data: Any = None) -> Reply:
    """The text, and then any data as JSON on a line of its own. A host draws it, so it has no controls."""
    if data is None:
        return Reply(clean(text))
    return Reply(f"{clean(text)}\n{clean_json(to_json(data))}")


def is_openable(url: str) -> bool:
    """Whether this has the form of a web address or of `path:line`. A path must also pass the path rule."""
    return bool(safe_href(url)) or re.fullmatch(r"[^:\x00-\x1f]+(:\d+){0,2}", url) is not None


@verb
def set_(press: Press, state: Target, value: Any) -> None:
    press.set(state, value)


@verb
def reset(press: Press, *states: Target) -> None:
    press.reset(states)


@verb
def reply(press: Press, text: str, data: Any = None) -> None:
    press.run.spend(press.run.size_of(data))
    press.effects.append(message(text, data))


@verb
def open_(press: Press, url: str) -> None:
    if not is_openable(url):
        raise Misuse("cannot open this. Give it an http(s) address, or path:line.")
    press.effects.append(Open(url))


@verb
def stage(press: Press, review: Target) -> None:
    press.effects.append(_git_action("stage", review, "accepted"))


@verb
def revert(press: Press, review: Target) -> None:
    press.effects.append(_git_action("revert", review, "rejected"))


def _git_action(verb: str, review: State, word: str) -> GitAction:
    """On the verdicts that the person entered. A value that a program gave has none."""
    from cuecard.catalog.marks.reviews import Review
    from cuecard.diffs import place_of

    entered = review.holds.entered() if isinstance(review.holds, Review) else []
    if unseen := next((place_of(hunk["id"]) for hunk, given in entered if given == f"{word} unseen"), None):
        return GitAction(
            verb, refusal=f"{unseen} was {word} while whitespace was hidden; show it and decide again"
        )
    return GitAction(verb, tuple(hunk for hunk, given in entered if given == word))


@verb
def copy(press: Press, text: str) -> None:
    press.effects.append(Copy(text))


def addresses_in(steps: Sequence[Any], graph: Graph) -> Iterator[str]:
    """What a lone `open` or a link would open now. After other steps, that may yet change."""
    match steps:
        case [Open(url)]:
            yield url
        case [(Step(function=Verb(name="open")) as step, env)]:
            with suppress(Unsound, OverLimit):
                yield to_text(step.values(Evaluation(graph, None), env)[0])
