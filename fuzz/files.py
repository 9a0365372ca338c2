"""Tables and documents, damaged at random."""

from cuecard.language.values import to_text
from cuecard.sources.errors import SourceError
from cuecard.sources.formats import parse
from cuecard.sources.reading import Reading
from cuecard.table import Table

_TABLE = b"id,team,ms,price\n1,web,1234.5,12.50\n2,api,87,1200.25\n3,web,-3,7.75\nTotal,,1318.5,1220.5\n"
SAMPLES = {
    "csv": _TABLE,
    "tsv": _TABLE.replace(b",", b"\t"),
    "json": b'[{"name": "ann", "ms": 1.50}, {"name": "bo", "tags": [1e3, null]}]',
    "jsonl": b'{"name": "ann", "ms": 1.50}\n{"name": "bo", "ms": 87}\n',
    "yaml": b"- &a {name: ann, ms: 3.10}\n- <<: *a\n  tags: [on, ~]\n",
    "toml": b'name = "ann"\n[a]\nms = 1.50\nday = 2024-03-01\n',
    "text": b"\x1b[31mred\x1b[0m\r\n10%\r50%\n",
}
PIECES = [
    *(bytes([byte]) for byte in b',;\t"\n\r 0.-e\xe9\0[{:()#?'),
    *(b"NaN", b"Total", b"&a ", b"*a", b"1,000", b"9" * 20, b"\n\n", b"\xff\xfe"),
]


def files(rng):
    while True:
        format = rng.choice(list(SAMPLES))
        data = bytearray(SAMPLES[format])
        for _ in range(rng.randrange(1, 7)):
            at = rng.randrange(len(data) + 1)
            data[at : at + rng.choice([0, 0, 1, 3, 30])] = rng.choice(PIECES)
        yield format, bytes(data)
        try:
            value = parse(bytes(data), format, Reading())
        except SourceError:
            continue
        if isinstance(value, Table):
            one_by_one = [to_text(cells[row]) for row in range(len(value)) for cells in value.stored.values()]
            assert one_by_one == [to_text(cell) for record in value for cell in record.values()]
