"""A call of a name that the vocabulary does not have under that spelling, or of a method."""

from __future__ import annotations

from cuecard.language import habits
from cuecard.language.expressions import Literal, Path, Ref
from cuecard.language.frames import CallFrame, Frame
from cuecard.language.problems import WARNING, nearest, suggest
from cuecard.language.vocabulary import Callee, Function

# Past this many problems nobody reads the suggestions, and they are slow to find.
_MOST_SUGGESTIONS = 100


def mend_callee(frame: Frame, ref: Ref) -> Callee | None:
    """What was meant, else a stand-in for a component, or `None` for a function. Reports what it does."""
    graph, name = frame.scope.graph, ref.name
    vocabulary = graph.vocabulary
    # Spreadsheets and SQL write a function in capitals.
    plain = name.lower() if name.isupper() else name
    if plain in vocabulary.spellings:
        return vocabulary.callees[vocabulary.spellings[plain]]
    if plain in habits.FUNCTIONS:
        frame.refuse(ref.at, f"There is no function {name}. {habits.FUNCTIONS[plain]}")
        return None
    known = next((other for other in vocabulary.callees if other.lower() == name.lower()), None)
    if known is not None:
        graph.report(WARNING, "letter-case", ref.at, f"{name} was taken as {known}. Write that.")
        return vocabulary.callees[known]
    many = len(graph.syntax_notes) >= _MOST_SUGGESTIONS
    if plain[0].isupper():
        fix = habits.COMPONENTS.get(name) if vocabulary.root else None
        fix = fix or suggest(name, () if many else vocabulary.components, "Use one from the guide.")
        message = f"There is no component {name}; only its children were kept. {fix}"
        frame.fault("unknown-component", ref.at, message)
        return vocabulary.unknown
    functions = [n for n, c in vocabulary.callees.items() if n[0].islower() and type(c) is Function]
    others = [] if many else [other for other in vocabulary.callees if other[0].islower()]
    near = nearest(name.lstrip("@"), others, 0.75)
    fix = f"Did you mean {near}?" if near else f"Write it with these: {', '.join(functions)}."
    frame.fault("unknown-function", ref.at, f"There is no function {name}. {fix}")
    return None


def method_call(frame: Frame, path: Path, at: int) -> CallFrame:
    """The frame for `x.f(`, which goes on as `f(x, `."""
    name, name_at = path.steps.pop()
    receiver = path if path.steps else path.base
    scope, callee = frame.scope, None
    if not isinstance(name, str):
        frame.refuse(at, "Only a name can be called, as in map(xs, x => …).")
    elif name == "format" and type(receiver) is Literal and type(receiver.value) is str:
        frame.refuse(name_at, habits.TEMPLATE)
    else:
        callee = scope.graph.vocabulary.callees.get(name) or mend_callee(frame, Ref(name, name_at + 1))
    call = CallFrame(scope, frame, callee, name_at + 1, at)
    if not (
        type(receiver) is Ref and receiver.name in habits.NAMESPACES and receiver.name not in scope.names
    ):
        call.take(receiver)
    return call
