"""The guide that models write cards from. Its signatures come from the catalog, so they cannot drift."""

from __future__ import annotations

import re
from pathlib import Path

from cuecard.catalog import BUILT_IN
from cuecard.catalog.terms import TONES
from cuecard.language import types
from cuecard.language.vocabulary import Callee, Function, Param, Verb
from cuecard.nodes.formats import FORMATS


def guide(topic: str | None = None) -> str:
    """Raises `KeyError`, listing the topics, for an unknown one."""
    if topic in (None, "", "genui"):
        return _main("read the guide's topic `script` first")
    if topic in ("script", "ui", "types"):
        from cuecard.script.guide import declarations, script_guide

        return declarations() if topic == "types" else script_guide()
    from cuecard.vmark import guide as vmark

    if topic in vmark.TOPICS:
        return vmark.guide(topic)
    raise KeyError(f"There is no topic {topic!r}. The topics are: script, types, {', '.join(vmark.TOPICS)}.")


def skill() -> str:
    """The guide as a SKILL.md."""
    about = (
        "How to write a card for genui_render: its language and components. Read it before the first card."
    )
    return f'---\nname: genui\ndescription: "{about}"\n---\n\n' + _main(
        "read script.md beside this file, or run `cuecard guide script`"
    )


def _main(script: str) -> str:
    callees = [callee for callee in BUILT_IN.callees.values() if callee.name[0] != "@"]
    verbs = [callee for callee in callees if isinstance(callee, Verb)]
    functions = [c for c in callees if type(c) is Function]
    parts = {
        "verbs": ", ".join(map(_call, verbs)),
        "functions": " ".join(map(_call, functions)),
        "components": "\n".join(map(_line, BUILT_IN.components.values())),
        "tones": " ".join(TONES),
        "formats": " ".join(FORMATS),
        "script": script,
    }
    text = Path(__file__).with_suffix(".md").read_text(encoding="utf-8")
    return re.sub(r"<(\w+)>", lambda gap: parts[gap[1]], text)


def _line(component: Callee) -> str:
    line = f"{component.name}({', '.join(map(_parameter, component.params))})"
    return f"{line} - {component.about}" if component.about else line


def _parameter(param: Param) -> str:
    kind = param.type
    said_by_name = kind.name.lower() in param.name.lower() and bool(kind.members)
    implied = said_by_name or isinstance(kind, types.TextType | types.ScalarType | types.ActionType)
    return param.describe(typed=not (implied or kind is types.ANY or param.name == "children"))


def _call(function: Function) -> str:
    names = ", ".join(map(_argument, function.params))
    return f"{function.name}({names.rstrip('?') + '…' if function.spread else names})"


def _argument(param: Param) -> str:
    if isinstance(param.type, types.StateType):
        return "$x"
    return '"desc"?' if "desc" in param.members else param.describe(typed=False)
