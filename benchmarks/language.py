"""The language beside OpenUI's @openuidev/lang-core: streaming, a change of state, start-up and memory."""

import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import shapes
from harness import Figure, cpu_ms, main

import cuecard

PEER = Path(__file__).parent / "peers" / "openui"
# Extra certificates cost Node 50 ms at each start, and an installed Python package has its bytecode.
UNFAIR = ("NODE_EXTRA_CA_CERTS", "PYTHONDONTWRITEBYTECODE")
ENVIRONMENT = {k: v for k, v in os.environ.items() if k not in UNFAIR} | {"DO_NOT_TRACK": "1"}


def chunked(text):
    return [text[start : start + 4] for start in range(0, len(text), 4)]


def stream(programs, catalog=None):
    for chunks in programs:
        card = cuecard.Card(catalog)
        for chunk in chunks:
            card.feed(chunk)
        card.close()
        assert not card.problems, card.problems


def peer_command(mode, signatures, files, root="Surface", runs=3):
    return ["node", str(PEER / "run.mjs"), mode, str(signatures), root, str(runs), *map(str, files)]


def peer_ms(*arguments, **options):
    return float(subprocess.check_output(peer_command(*arguments, **options), env=ENVIRONMENT))


def process_cost(command, runs):
    """The median CPU milliseconds and peak megabytes of a fresh process."""
    # Started from a small process, since a child's peak memory counts that of the one it was forked from.
    script = (
        "import os, sys; pid = os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ)\n"
        "_, status, used = os.wait4(pid, 0); assert status == 0\n"
        "print((used.ru_utime + used.ru_stime) * 1000, used.ru_maxrss / 1024)"
    )
    outputs = [
        subprocess.check_output([sys.executable, "-Sc", script, *command], env=ENVIRONMENT).split()[-2:]
        for _ in range(runs + 1)
    ]
    return [statistics.median(float(output[index]) for output in outputs[1:]) for index in (0, 1)]


def corpus_figure(folder):
    files, signatures = sorted(folder.glob("*.oui")), folder / "signatures.json"
    catalog, texts = cuecard.Catalog.load(signatures), [chunked(file.read_text("utf-8")) for file in files]
    ours = cpu_ms(lambda: stream(texts, catalog), runs=21)
    return Figure(
        "Stream the OpenUI samples", ours, peer_ms("stream", signatures, files, "Stack", 9), "ms", "OpenUI"
    )


def shape_figures(shape, signatures, file, quick):
    name, text = shape.__name__.replace("_", " "), shape(20_000)
    file.write_text(text)
    ours = cpu_ms(stream, runs=9, prepare=lambda: [chunked(text)])
    yield Figure(f"Stream 20 KB: {name}", ours, peer_ms("stream", signatures, [file]), "ms", "OpenUI")
    if not quick:
        large = shape(200_000)
        later = cpu_ms(stream, runs=5, prepare=lambda: [chunked(large)])
        growth = math.log(later / ours) / math.log(len(large) / len(text))
        yield Figure(f"Growth exponent to 200 KB: {name}", growth, 1.15, "", "the bound")


def change_figure(signatures, file):
    file.write_text(shapes.eight_readers_in_a_thousand())
    card = cuecard.Card()
    card.feed(file.read_text())
    card.close()
    assert len(card.set("n", -1).patches) == 8
    ours = cpu_ms(lambda: all(card.set("n", value) for value in range(5000))) / 5000
    peer = peer_ms("change", signatures, [file])
    return Figure("A state change read by 8 of 1,000 nodes", ours * 1000, peer * 1000, "µs", "OpenUI")


def process_figures(signatures, file):
    check = [str(Path(sys.executable).with_name("cuecard")), "check", str(file)]
    schema = file.with_name("schema.json")
    schema.write_bytes(subprocess.check_output(peer_command("schema", signatures, []), env=ENVIRONMENT))
    peer = ["node", str(PEER / "check.mjs"), str(schema), str(file)]
    file.write_text(shapes.many_statements(700))
    yield Figure(
        "Cold start: check a small card",
        process_cost(check, 15)[0],
        process_cost(peer, 15)[0],
        "ms",
        "OpenUI",
    )
    for shape in (shapes.many_statements, shapes.one_table):
        file.write_text(shape(200_000))
        name = f"Peak memory at 200 KB: {shape.__name__.replace('_', ' ')}"
        yield Figure(name, process_cost(check, 1)[1], process_cost(peer, 1)[1], "MB", "OpenUI")


def run(options):
    if not (PEER / "node_modules").exists():
        subprocess.run(
            ["npm", "ci", "--ignore-scripts"], cwd=PEER, env=os.environ | {"DO_NOT_TRACK": "1"}, check=True
        )
    with tempfile.TemporaryDirectory() as folder:
        signatures, file = Path(folder, "signatures.json"), Path(folder, "card.genui")
        signatures.write_text(json.dumps(shapes.SIGNATURES))
        if options.corpus:
            yield corpus_figure(options.corpus)
        for shape in shapes.SHAPES:
            yield from shape_figures(shape, signatures, file, options.quick)
        yield change_figure(signatures, file)
        yield from process_figures(signatures, file)


if __name__ == "__main__":
    main(run)
