"""The same cards through the interfaces that people use, drawing included."""

import math
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import shapes
from harness import Figure, cpu_ms, main

import cuecard
from cuecard.render.html import HtmlViewer
from cuecard.render.viewer import Viewer

# At 100 tokens a second, 30 frames a second is a frame for about every third chunk.
CHUNKS_A_FRAME = 3


def stream(text, apply, draw):
    def job():
        card = cuecard.Card()
        viewer, waiting = apply(card), []
        for count, start in enumerate(range(0, len(text), 4)):
            waiting += card.feed(text[start : start + 4])
            if waiting and count % CHUNKS_A_FRAME == 0:
                viewer.apply(waiting)
                draw(viewer)
                waiting = []
        viewer.apply(waiting + card.close())
        draw(viewer)

    return job


SURFACES = {
    "terminal": (Viewer, lambda viewer: viewer.draw(80, 18).ansi()),
    "HTML": (HtmlViewer, lambda session: session.frame()),
}


def streaming_figures(quick):
    for surface, how in SURFACES.items():
        for shape in shapes.SHAPES:
            name = f"{shape.__name__.replace('_', ' ')}, drawn as {surface}"
            small, large = shape(20_000), shape(60_000 if quick else 200_000)
            before, after = cpu_ms(stream(small, *how), runs=1), cpu_ms(stream(large, *how), runs=1)
            growth = math.log(after / before) / math.log(len(large) / len(small))
            yield Figure(
                f"Growth exponent from 20 KB ({before:,.0f} ms): {name}", growth, 1.15, "", "the bound"
            )


def key_figure():
    def key_ms(size):
        card = cuecard.Card()
        card.feed(
            shapes.many_statements(size).replace("Surface([", 'Surface([Slider("n", "N", 0, 1e6), Text($n), ')
        )
        card.close()
        viewer = Viewer(card)
        viewer.enter()
        return cpu_ms(lambda: [(viewer.key("right"), viewer.draw(80, 18).ansi()) for _ in range(100)]) / 100

    return Figure(
        "From key to terminal lines, 200 KB card", key_ms(200_000), key_ms(2_000), "ms", "a 2 KB card"
    )


def command_figures():
    def command_ms(*words):
        def once():
            before = os.times()
            subprocess.run([sys.executable, "-m", "cuecard", *words], stdout=subprocess.DEVNULL, check=True)
            after = os.times()
            return (sum(after[2:4]) - sum(before[2:4])) * 1000

        return sorted(once() for _ in range(5))[2]

    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "card.genui")
        for size in (2_000, 200_000):
            file.write_text(shapes.many_statements(size))
            check = command_ms("check", file)
            for form in ("text", "ansi", "html", "tsp"):
                ours = command_ms("render", file, "--to", form)
                yield Figure(f"`render --to {form}`, {size // 1000} KB", ours, check, "ms", "`check`")


def run(options):
    yield from streaming_figures(options.quick)
    yield key_figure()
    yield from command_figures()


if __name__ == "__main__":
    main(run)
