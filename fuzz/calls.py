"""A tool call's streamed arguments, against `json.loads`."""

import json

from shared import chunks, data, mutated, soup

from cuecard.agent.arguments import Arguments, well_formed

PIECES = [
    *'"\\/{}[]:,tfu \n\0é😀',
    "\ud83d",
    "\ude00",
    "\\u",
    "\\ud83d",
    "\\u00e9",
    "code",
    "true",
    '"code":',
]
KEYS = ["code", "title", "edit", "", "co\\de", "t,f"]


def read(pieces):
    reader = Arguments("code")
    return "".join(map(reader.feed, pieces)), reader.values


def arguments(rng):
    while True:
        given = {
            key: soup(rng, PIECES, 8) if rng.random() < 0.6 else data(rng, 1, PIECES)
            for key in rng.sample(KEYS, rng.randrange(4))
        }
        text = json.dumps(given, ensure_ascii=rng.random() < 0.5)
        if rng.random() < 0.4:
            text = mutated(rng, text, PIECES)
        pieces = chunks(rng, text, 8)
        yield pieces
        code, values = read(pieces)
        assert (code, values) == read([text])
        code.encode()
        try:
            pairs = json.loads(text, object_pairs_hook=tuple)
        except ValueError:
            continue
        if type(pairs) is tuple and len(parsed := {well_formed(key): v for key, v in pairs}) == len(pairs):
            expected = {
                key: well_formed(value) if type(value) is str else value
                for key, value in parsed.items()
                if type(value) in (str, bool)
            }
            assert code == (expected.pop("code") if type(expected.get("code")) is str else "")
            assert values == expected
