"""No prop is dropped without a word.

A key that no type declares is reported as a call is checked, at any depth. So what is left to show is that
each key which is declared does something. Every one is found from the types, and must change what is drawn.
"""

import random
import re
from copy import deepcopy

import pytest

from cuecard.card.scripted import ScriptedCard
from cuecard.render.html import export_html
from cuecard.render.tsp import NEWEST, document
from cuecard.script.builders import BUILDERS
from cuecard.script.python import PythonProgram
from cuecard.script.typecheck import ALIASES

TRIES = 120
SAMPLES = {
    "string": ["a", "b", "check", "accent", "python", "percent", "x = 1"],
    "number": [1, 2, 40, 0.5],
    "boolean": [True, True, False],
    "null": [None],
    "unknown": ["a", {"a": {"b": [1]}}],
    "Unused": [1],
    "Count": [1, 2, 3],
    "Amount": [2, 3, 40],
    "Share": [0.25, 0.75],
    "Scalar": ["a", "b", 1],
    "Tone": ["warning", "success"],
    "Token": ["warning", "success"],
    "T": ["a", "b"],
    "Spans": ["a", "b"],
    "Day": ["2026-10-08", "2026-10-12", "2026-10-13"],
    "Month": ["2026-10", "2026-11"],
    "Address": ["https://a.example/", "https://b.example/"],
}
# For a key that takes more than its type says.
SPECIAL = {
    "text": ["a", "b", "@@ -1 +1 @@\n-a = 1\n+b = 2\n"],
    "lines": [["-a", "+b"]],
    "svg": ['<svg viewBox="0 0 4 4"><circle r="2"/></svg>'],
    "source": ["graph TD; a-->b"],
}


def parse(tokens):
    """A type as a list of options: a name, a literal, ("list", type), ("tuple", types) or a dict."""
    options = []
    while True:
        token = tokens.pop()
        if token == "(":
            option = parse(tokens)
            tokens.pop()
        elif token == "{":
            option = {}
            while token != "}":
                name = tokens.pop()
                if tokens.pop() == "?":
                    name += tokens.pop() and "?"
                option[name] = parse(tokens)
                token = tokens.pop()
        elif token == "[":
            option = ("tuple", [parse(tokens)])
            while tokens.pop() == ",":
                option[1].append(parse(tokens))
        elif token == "Record":
            del tokens[-3:]
            option = {"a": parse(tokens)}
            tokens.pop()
        else:
            option = token
        while tokens[-1:] == ["[]"]:
            option = tokens.pop() and ("list", option)
        options.append(option)
        if tokens[-1:] != ["|"]:
            return options
        tokens.pop()


def read(text):
    return parse(re.findall(r'"[^"]*"|\[\]|\w+|\S', text)[::-1])


def paths(type, within=()):
    """The way to each key of a type: at each step the option to take, the item, or the key."""
    if isinstance(type, list):
        yield from ((at, *path) for at, option in enumerate(type) for path in paths(option, within))
    elif isinstance(type, tuple):
        yield from paths(type[1], within) if type[0] == "list" else ()
    elif isinstance(type, dict):
        for name, inner in type.items():
            yield from [(name,)] * name.endswith("?")
            yield from ((name, *path) for path in paths(inner, within))
    elif type in ALIASES and type not in within:
        yield from paths(read(ALIASES[type]), (*within, type))


def sample(type, rng, path, spots, depth=0):
    """A value that has the key at `path`, if one is given. `spots` gains each record that has it."""
    if isinstance(type, list):
        return sample(type[path[0]] if path else rng.choice(type), rng, path[1:], spots, depth)
    if isinstance(type, tuple) and type[0] == "list":
        return [sample(type[1], rng, path, spots, depth) for _ in range(2 if path or depth < 6 else 0)]
    if isinstance(type, tuple):
        return [sample(one, rng, (), spots, depth) for one in type[1]]
    if isinstance(type, dict):
        record, share = {}, rng.choice([0.2, 0.5, 0.8])
        for name, inner in type.items():
            key, is_wanted = name.rstrip("?"), path[:1] == (name,)
            is_in_the_way = key in ("hidden", "disabled") or inner == ["Unused"]
            if is_wanted or name == key or (not is_in_the_way and rng.random() < share):
                record[key] = sample(inner, rng, path[1:] if is_wanted else (), spots, depth + 1)
                special = rng.choice(SPECIAL.get(key, [None]))
                if len(path) < 2 or not is_wanted:
                    record[key] = special if isinstance(special, record[key].__class__) else record[key]
        if len(path) == 1:
            spots.append((record, path[0].rstrip("?")))
        return record
    if type in ALIASES:
        return sample(read(ALIASES[type]), rng, path, spots, depth + 1)
    return type[1:-1] if type[0] == '"' else rng.choice(SAMPLES[type])


def outcome(name, props):
    """What a browser and Tern are given, what presses are called, and what the model is told."""
    children = [{"$": "item", "a": [key, {"key": key}]} for key in "ab"] * BUILDERS[name].container
    call = {"$": "n", "a": [name, deepcopy(props), children]}
    card = ScriptedCard(PythonProgram(lambda _: call, None, {}))
    card.close()
    assert card.has_content and "draw-failed" not in [one.code for one in card.problems], (name, props)
    told = {one.message for one in card.problems}
    acts = [getattr(button.action, "act", None) for button in card.views.buttons]
    return export_html(card.tree()), document(card, NEWEST)["main"], acts, told


@pytest.mark.parametrize("name", BUILDERS)
def test_every_key_that_a_builder_takes_has_an_effect_or_is_reported(name):
    type = {f"{prop}?": read(text) for prop, text in BUILDERS[name].types.items()}
    silent = []
    # An id only tells one row from another.
    for path in (path for path in paths(type) if path[-1] != "id?"):
        rng = random.Random(1)
        for _ in range(TRIES):
            spots = []
            props = sample(type, rng, path, spots)
            before = outcome(name, props)
            for record, key in spots:
                del record[key]
            if outcome(name, props) != before:
                break
        else:
            silent.append(".".join(step.rstrip("?") for step in path if isinstance(step, str)))
    assert not silent, " ".join(silent)
