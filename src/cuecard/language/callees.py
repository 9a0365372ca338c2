"""A call of a name that the vocabulary does not have under that spelling."""

from __future__ import annotations

from cuecard.language.expressions import Ref
from cuecard.language.frames import Frame
from cuecard.language.problems import WARNING, suggest
from cuecard.language.vocabulary import Callee

# Past this many problems nobody reads the suggestions, and they are slow to find.
_MOST_SUGGESTIONS = 100


def mend_callee(frame: Frame, ref: Ref) -> Callee | None:
    """What was meant, else a stand-in for a component, or `None` for a function. Reports what it does."""
    graph, name = frame.scope.graph, ref.name
    vocabulary = graph.vocabulary
    if name in vocabulary.spellings:
        return vocabulary.callees[vocabulary.spellings[name]]
    known = next((other for other in vocabulary.callees if other.lower() == name.lower()), None)
    if known is not None:
        graph.report(WARNING, "letter-case", ref.at, f"{name} was taken as {known}. Write that.")
        return vocabulary.callees[known]
    kin = [other for other in vocabulary.callees if other[0].isupper() == name[0].isupper()]
    kin = kin if len(graph.syntax_notes) < _MOST_SUGGESTIONS else []
    fix = suggest(name.lstrip("@"), kin, "Use one from the guide.")
    if name[0].isupper():
        message = f"There is no component {name}; only its children were kept. {fix}"
        frame.fault("unknown-component", ref.at, message)
        return vocabulary.unknown
    frame.fault("unknown-function", ref.at, f"There is no function {name}. {fix}")
    return None
