"""The guide that models write cards from. Its signatures come from the catalog, so they cannot drift.

The main guide is read before every first card, so it is short. Each file in `topics/` has the details of one
job. Its first line, `# Title: what it is for`, is what the main guide lists. In any of them a gap such as
`<functions>` is filled from the catalog, and `<Diff>` with that component's line.
"""

from __future__ import annotations

import re
from pathlib import Path

from cuecard.catalog import BUILT_IN
from cuecard.catalog.terms import TONES
from cuecard.language import types
from cuecard.language.vocabulary import Callee, Function, Param, Verb
from cuecard.nodes.formats import FORMATS

_TOPICS = Path(__file__).with_name("topics")


def topics() -> dict[str, str]:
    """What each topic on the language is for, by its name."""
    titles = {path.stem: _read(path).partition("\n")[0] for path in sorted(_TOPICS.glob("*.md"))}
    return {name: title.partition(": ")[2] for name, title in titles.items()}


def guide(topic: str | None = None, scratch: Path | None = None) -> str:
    """Raises `KeyError`, listing the topics, for an unknown one."""
    if topic in (None, "", "genui"):
        return _main("ask the guide for its topic", scratch)
    if topic in topics():
        return _filled(_read(_TOPICS / f"{topic}.md"))
    if topic in ("script", "ui", "types"):
        from cuecard.script.guide import declarations, script_guide

        return declarations() if topic == "types" else script_guide()
    from cuecard.vmark import guide as vmark

    if topic in vmark.TOPICS:
        return vmark.guide(topic)
    names = ", ".join([*topics(), "script", "types", *vmark.TOPICS])
    raise KeyError(f"There is no topic {topic!r}. The topics are: {names}.")


def skill() -> str:
    """The guide as a SKILL.md."""
    about = (
        "How to write a card for genui_render: its language and components. Read it before the first card."
    )
    return f'---\nname: genui\ndescription: "{about}"\n---\n\n' + _main(
        "read TOPIC.md beside this file, or run `cuecard guide TOPIC`"
    )


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def _main(how: str, scratch: Path | None = None) -> str:
    listed = ", ".join(f"{name} ({about})" for name, about in topics().items())
    where = str(scratch or "the scratch folder, which a read of any outside path names")
    return _filled(_read(Path(__file__).with_suffix(".md")), how=how, topics=listed, scratch=where)


def _filled(text: str, **gaps: str) -> str:
    callees = [callee for callee in BUILT_IN.callees.values() if callee.name[0] != "@"]
    lines = {name: _line(component) for name, component in BUILT_IN.components.items()}
    gaps |= lines | {
        "verbs": ", ".join(_call(callee) for callee in callees if isinstance(callee, Verb)),
        "functions": " ".join(_call(callee) for callee in callees if type(callee) is Function),
        "components": "\n".join(lines.values()),
        "tones": " ".join(TONES),
        "formats": " ".join(FORMATS),
    }
    return re.sub(r"<(\w+)>", lambda gap: gaps.get(gap[1], gap[0]), text)


def _line(component: Callee) -> str:
    line = f"{component.name}({', '.join(map(_parameter, component.params))})"
    return f"{line} - {component.about}" if component.about else line


def _parameter(param: Param) -> str:
    kind = param.type
    said_by_name = kind.name.lower() in param.name.lower() and bool(kind.members)
    implied = said_by_name or isinstance(kind, types.TextType | types.ScalarType | types.ActionType)
    return param.describe(typed=not (implied or kind.name == types.ANY.name or param.name == "children"))


def _call(function: Function) -> str:
    names = ", ".join(map(_argument, function.params))
    return f"{function.name}({names.rstrip('?') + '…' if function.spread else names})"


def _argument(param: Param) -> str:
    if isinstance(param.type, types.StateType):
        return "$x"
    return '"desc"?' if "desc" in param.members else param.describe(typed=False)
