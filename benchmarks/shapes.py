"""Programs of a given size in each shape that can make a streaming parser superlinear.

They use only what Cuecard's catalog and `SIGNATURES`, given to the peer, have in common.
"""

WORDS = "amber basil cedar delta ember fjord grove haven islet jetty knoll larch maple north".split()  # noqa: SIM905


def _param(name, kind):
    return {"name": name, "required": True, "type": kind}


SIGNATURES = {
    "Surface": [_param("children", {"list": "any"})],
    "Section": [_param("title", "string"), _param("children", {"list": "any"})],
    "Text": [_param("text", "string")],
    "Table": [
        _param("columns", {"list": "string"}),
        _param("rows", {"list": {"list": {"union": ["string", "number"]}}}),
    ],
}


def words(seed, count=3):
    return " ".join(WORDS[(seed * 7 + index * 3) % len(WORDS)] for index in range(count))


def _many_lines(size, text=lambda index: f'"{words(index)}"'):
    count = max(size // 345, 1)
    lines = [f"root = Surface([{', '.join(f'card{n}' for n in range(count))}])"]
    for n in range(count):
        lines.append(f'card{n} = Section("{words(n, 1)}", [{", ".join(f"t{n}_{i}" for i in range(8))}])')
        lines += [f"t{n}_{i} = Text({text(n * 8 + i)})" for i in range(8)]
    return lines


def many_statements(size):
    return "\n".join(_many_lines(size))


def children_first(size):
    return "\n".join(reversed(_many_lines(size)))


def one_table(size):
    rows = [f'["{words(n, 2)}", "{words(n + 1, 1)}", {n * 37 % 9000}, {n % 97}.5]' for n in range(size // 37)]
    return f'root = Surface([Table(["Name", "Team", "Count", "Share"], [{", ".join(rows)}])])'


def one_long_string(size):
    return f'root = Surface([Text("{words(1, size // 6)}")])'


def one_nested_statement(size):
    def section(n, depth):
        texts = [f'Text("{words(n + i)}")' for i in range(3)]
        return (
            f'Section("{words(n, 1)}", [{", ".join(texts + ([section(n + 1, depth - 1)] if depth else []))}])'
        )

    return f"root = Surface([{', '.join(section(n, 3) for n in range(size // 400))}])"


def chain_of_references(size):
    count = size // 19
    lines = [f"v{n:05} = v{n + 1:05} + 1" for n in range(count)]
    return "\n".join(['root = Surface([Text("" + v00000)])', *lines, f"v{count:05} = 1"])


def many_readers(size):
    count = size // 31
    names = [f"t{n:05}" for n in range(count)]
    lines = [f"{name} = Text(shared)" for name in names]
    return "\n".join([f"root = Surface([{', '.join(names)}])", *lines, f'shared = "{words(2, 12)}"'])


SHAPES = [
    many_statements,
    one_table,
    one_long_string,
    one_nested_statement,
    children_first,
    chain_of_references,
    many_readers,
]


def eight_readers_in_a_thousand():
    """111 sections of 8 texts. One text in 111 reads `$n`, and the others `$other`."""
    text = lambda index: f'"{words(index, 1)} " + ${"other" if index % 111 else "n"}'  # noqa: E731
    return "\n".join([*_many_lines(111 * 345, text), "$n = 0", "$other = 0"])
