"""A flowchart of 60 nodes on each surface, beside the libraries called directly.

The libraries run in other processes, so these are wall times: the least of several runs, with nothing cached.
"""

import itertools
import json
import subprocess
import sys
import time
from pathlib import Path

import mmdr
import termaid
from harness import Figure, main

import cuecard
from cuecard.render.html import export_html
from cuecard.render.terminal import ansi_text
from cuecard.render.tsp import document

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
from rigs.diagrams import graph_source

GRAPH = graph_source(60, 10, 6)
COUNTER = itertools.count()
SURFACES = {
    "terminal, 200 columns": (lambda card: ansi_text(card.tree(), 200), "termaid"),
    "terminal, squeezed to 80 columns": (lambda card: ansi_text(card.tree(), 80), "termaid"),
    "plain text": (lambda card: card.text(), "termaid"),
    "HTML": (lambda card: export_html(card.tree()), "mmdr"),
    "TSP, as a PNG": (document, "mmdr to PNG"),
}
LIBRARIES = {
    "termaid": termaid.render,
    "mmdr": lambda source: mmdr.render(source).svg(),
    "mmdr to PNG": lambda source: mmdr.render(source).png(),
}


def least_ms(job, runs=5):
    times = []
    for _ in range(runs + 1):
        # A new label makes it a diagram that nothing remembers.
        source = f"{GRAPH}\nn0[Run {next(COUNTER)}]"
        start = time.perf_counter()
        job(source)
        times.append((time.perf_counter() - start) * 1000)
    return min(times[1:])


def card_of(source):
    card = cuecard.Card()
    card.feed(f"root = Surface([Mermaid({json.dumps(source)})])")
    card.close()
    return card


def command_ms(*words, text):
    return least_ms(
        lambda source: subprocess.run(words, input=text(source), text=True, check=True, capture_output=True)
    )


def run(options):
    for name, (draw, library) in SURFACES.items():
        ours = least_ms(lambda source, draw=draw: draw(card_of(source)))
        yield Figure(
            f"60 nodes, from the program to {name}", ours, least_ms(LIBRARIES[library]), "ms", library
        )
    ours = command_ms(
        *(sys.executable, "-m", "cuecard", "render", "-"),
        text=lambda source: f"root = Surface([Mermaid({json.dumps(source)})])",
    )
    peer = command_ms(sys.executable, "-m", "termaid", "--width", "80", text=str)
    yield Figure("60 nodes, `cuecard render` from its start", ours, peer, "ms", "termaid's command")


if __name__ == "__main__":
    main(run)
