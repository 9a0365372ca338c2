"""The guide that models write cards from. Its signatures come from the catalog, so they cannot drift."""

from __future__ import annotations

from cuecard.catalog import BUILT_IN
from cuecard.catalog.terms import TONES
from cuecard.language import types
from cuecard.language.vocabulary import Callee, Function, Param, Source, Verb
from cuecard.nodes.formats import FORMATS

EXAMPLES = (
    """\
root = Surface([tuning, waits, Actions([use, Button("Reset", reset())])])
tuning = Slider("k", "Backoff factor", 1, 4, 2, 0.5)
waits = BarChart(range(6), [Series("Wait", map(range(6), i => 100 * pow($k, i)))], format="duration")
use = Button("Use " + $k, reply("Back off by " + $k), "primary")""",
    """\
root = Surface([Metrics([Metric("Failed", count(failed))]), table, fix])
tests = read("junit.xml")
failed = filter(tests, t => t.status == "failed")
table = Data(failed, ["name", "message"], name="picked", detail="output", group="suite")
fix = Button("Fix " + count($picked), reply("Fix these tests", $picked.id), disabled=!count($picked))""",
)

_GUIDE = """\
# Cards

A card is a program that you pass to genui_render. It draws as you write it, the user operates it without you, \
and a button sends their answer as their next message. Do not repeat its content in prose. After a card that \
asks something, end your turn.

```
{examples[0]}
```

## Language
One `name = value` per line, `root = Surface([...])` first; use every name that you define. Values: "text" (one \
line, \\n for a break), numbers, true, false, null, [lists], {{key: value}}. Arguments are positional or named; \
null skips one. Operators: + - * / % == != < > <= >= && || ! and `a ? b : c`; + also joins text or lists. \
`row.name`, `row["p99 ms"]`, `xs[0]`, `xs[-1]`; `rows.ms` collects a field. There are no methods, loops or \
templates. Among children, lists are flattened and null draws nothing, so `map` and `?:` can give blocks.

`$x = 0` declares state. A field (a component given a `name`) declares and binds `$name` itself. All that reads \
state follows it at once. A hidden field keeps its value; an unanswered choice is null. For a field per record, \
map to fields with computed names in a Form, whose button sends them all.

Actions run on a press: {verbs}; a list runs several in order. reset restores first values. reply sends text, then data as JSON: you see nothing else, \
so put the user's choices in it. Plain text as an action (default: the label) is sent too, in a Form with every \
field. open takes an http(s) URL or path:line.

Functions: {functions}. f is `x => …`, `(x, i) => …` or a field name. sum, avg, min and max take a list or \
numbers. count and contains also take text. group gives [{{key, items}}]. range leaves out end. find gives null for no match, as do \
avg, min and max of nothing. Guard division by zero. Numbers print raw, so use format or round.

## Components
Untyped arguments are text (numbers may stand for it); ? is optional. Any block may stand in any children list.
{components}

Tone: {tones}. Format: {formats}, or a code such as EUR; percent is 0-100, duration ms, clock minutes, change +4.2%. \
Progress, Meter, Gauge, Pips and RadarChart run 0-100. Give charts raw numbers, one per label.

## Files
Never retype a file or diff. `x = read(path, as?, watch?)` and `x = gitDiff(ref?, paths?)` are whole statements \
with literal arguments, for files in the working folder. By extension or `as`: csv, tsv, json, jsonl give records; \
junit (.xml) [{{id, suite, name, status: passed|failed|skipped, ms, message, output, at}}]; diff (.patch) and gitDiff \
(all uncommitted work) a record per hunk, [{{id, file, added, removed, text}}], added and removed being counts; anything else text. watch=true follows the file. You get their shape, never \
their values.

```
{examples[1]}
```

## Changing a card
Call again with its surfaceID to replace it, or add edit: true and send only the statements that change \
(`name = null` removes one). The user's state is kept. Fix reported errors this way.

For games, timers, regexes or logic beyond this, write a script with the ui tool instead: {script}.
"""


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
    functions = [c for c in callees if isinstance(c, Function) and not isinstance(c, Verb | Source)]
    return _GUIDE.format(
        examples=EXAMPLES,
        verbs=", ".join(map(_call, verbs)),
        functions=" ".join(map(_call, functions)),
        components="\n".join(map(component_line, BUILT_IN.components.values())),
        tones=" ".join(TONES),
        formats=" ".join(FORMATS),
        script=script,
    )


def component_line(component: Callee) -> str:
    line = f"{component.name}({', '.join(map(_parameter, component.params))})"
    return f"{line} - {component.about}" if component.about else line


def _parameter(param: Param) -> str:
    kind = param.type
    said_by_name = kind.name.lower() in param.name.lower() and bool(kind.members)
    implied = said_by_name or isinstance(kind, types.TextType | types.ScalarType | types.ActionType)
    return param.describe(typed=not (implied or kind is types.ANY or param.name == "children"))


def _call(function: Function) -> str:
    names = [
        "$x"
        if isinstance(p.type, types.StateType)
        else f'"{p.type.choices[-1]}"?'
        if p.name == "order" and isinstance(p.type, types.EnumType)
        else p.describe(False)
        for p in function.params
    ]
    return f"{function.name}({', '.join(names).rstrip('?') + '…' if function.spread else ', '.join(names)})"
