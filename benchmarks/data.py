"""Cards on large files: the first screen, sorting, filtering and paging, and keys in a long diff.

Each of our figures runs through the card and the terminal viewer, up to the bytes of a frame.
"""

import asyncio
import csv
import gc
import random
import statistics
import tempfile
import time
import tracemalloc
from operator import itemgetter
from pathlib import Path

from harness import Figure, cpu_ms, main

from cuecard.card import Card
from cuecard.render.viewer import Viewer
from cuecard.sources import Files

ROWS = 100_000
TABLE = 'rows = read("{}")\nroot = Surface([Data(rows)])'
REVIEW = 'd = read("{}")\nroot = Surface([Diff(d, "v"), Button("Send", reply("Review", $v))])'
COLUMNS = ("id", "name", "status", "ms", "bytes", "region")
PEER = "Textual's DataTable"


def write_calls(path, count):
    pick = random.Random(1)
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(COLUMNS)
        for number in range(count):
            status, region = pick.choice(("ok", "slow", "failed")), pick.choice(("eu-west", "us-east"))
            name = f"call-{pick.randrange(10**6)}"
            writer.writerow(
                (number, name, status, round(pick.random() * 900, 2), pick.randrange(10**5), region)
            )
    return path


def write_timings(path, count):
    pick = random.Random(1)
    path.write_text("id,ms\n" + "".join(f"{number},{pick.randrange(1000)}\n" for number in range(count)))
    return path


def write_patch(path, hunks):
    lines = []
    for number in range(hunks):
        if number % 5 == 0:
            lines += [f"--- a/module{number}.py", f"+++ b/module{number}.py"]
        start = number % 5 * 20 + 1
        lines += [f"@@ -{start},3 +{start},3 @@", f" def step{number}(x):"]
        lines += [f"-    y = x + {number}", f"+    y = x * {number}", "     return y"]
    path.write_text("\n".join(lines) + "\n")
    return path


def first_screen(program, path):
    card = Card(reader=Files(path.parent))
    card.feed(program.format(path.name))
    card.close()
    assert not card.problems, card.problems
    viewer = Viewer(card)
    viewer.enter()
    press(viewer)
    return viewer


def press(viewer, *keys):
    for key in keys or [None]:
        if key:
            viewer.key(key)
        viewer.draw(80, 18).ansi()
    return viewer


def split_rows(path):
    with path.open(newline="") as file:
        return list(csv.reader(file))


def peak_megabytes(job):
    gc.collect()
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def memory(name, path):
    peak = peak_megabytes(lambda: first_screen(TABLE, path))
    return Figure(name, peak, path.stat().st_size / 1e6, "MB", "The file's size")


def our_table(path):
    """Each sort and filter is the first on a fresh card, so nothing is cached."""

    def ready(*keys):
        return lambda: press(first_screen(TABLE, path), *keys)

    def filtered(query):
        return cpu_ms(lambda viewer: (viewer.paste(query), press(viewer)), 3, ready("/"))

    paged = first_screen(TABLE, path)
    return {
        "Sort by a number": cpu_ms(lambda viewer: press(viewer, "s"), 3, ready("right", "right", "right")),
        "Sort by text": cpu_ms(lambda viewer: press(viewer, "s"), 3, ready("right")),
        "Filter by `ms>800`": filtered("ms>800"),
        "Filter by any text": filtered("call-12"),
        "Page down": cpu_ms(lambda: press(paged, *["pagedown"] * 20), 3) / 20,
    }


async def textual_table(path):
    """Up to the end of its repaint, without a terminal. It has no filter, so its rows are replaced."""
    from textual.app import App
    from textual.widgets import DataTable

    rows = list(map(itemgetter(*COLUMNS), Files(path.parent).load("read", {"path": path.name}).value))

    class Peer(App):
        def compose(self):
            yield DataTable()

    async with Peer().run_test(size=(80, 18)) as pilot:
        table = pilot.app.query_one(DataTable)
        keys = table.add_columns(*COLUMNS)

        def fill(kept):
            table.clear()
            table.add_rows(kept)

        async def timed(job, runs):
            times = []
            for _ in range(runs):
                start = time.process_time()
                job()
                await pilot.pause()
                times.append((time.process_time() - start) * 1000)
            return statistics.median(times)

        await timed(lambda: fill(rows), 1)
        idle = await timed(lambda: None, 9)
        jobs = {
            "Page down": (table.action_page_down, 21),
            "Sort by a number": (lambda: table.sort(keys[3]), 1),
            "Sort by text": (lambda: table.sort(keys[1]), 1),
            "Filter by `ms>800`": (lambda: fill([row for row in rows if row[3] > 800]), 1),
            "Filter by any text": (lambda: fill([row for row in rows if "call-12" in str(row).lower()]), 1),
        }
        # Less what its test pilot spends on waiting.
        return {name: await timed(*job) - idle for name, job in jobs.items()}


def key_in_diff(path):
    viewer = first_screen(REVIEW, path)
    keys = ["y", "n", "down", "left", "u", "left", "u"] * 10
    return cpu_ms(lambda: press(viewer, *keys)) / len(keys)


def formula(path):
    """A count that follows a slider, beside the same in plain Python."""
    total = "Text(count(filter(rows, r => r.ms > $least)))"
    viewer = first_screen(
        f'rows = read("{{}}")\nroot = Surface([Slider("least", "Least", 0, 900), {total}])', path
    )
    rows = Files(path.parent).load("read", {"path": path.name}).value
    ours, plain = cpu_ms(lambda: press(viewer, "right")), cpu_ms(lambda: [r for r in rows if r["ms"] > 1])
    return Figure("A key that filters 100,000 rows by formula", ours, plain, "ms", "A list comprehension")


def run(options):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        path = write_calls(folder / "calls.csv", ROWS)
        opening = cpu_ms(lambda: first_screen(TABLE, path))
        figures = [
            Figure(
                "First screen of a 100,000-row CSV",
                *(opening, cpu_ms(lambda: split_rows(path)), "ms", "`list(csv.reader(f))`"),
            ),
            memory("Its peak memory", path),
            memory("Peak memory with two short columns", write_timings(folder / "timings.csv", ROWS)),
            formula(path),
        ]
        long, short = (key_in_diff(write_patch(folder / "a.patch", hunks)) for hunks in (5000, 5))
        figures.append(Figure("A key in a 5,000-hunk diff", long, short, "ms", "The same in 5 hunks"))
        if options.quick:
            return figures
        million = write_calls(folder / "million.csv", 10 * ROWS)
        longest = cpu_ms(lambda: first_screen(TABLE, million), 1)
        figures.append(Figure("Reading all of 1,000,000 rows", longest, opening, "ms", "100,000 rows"))
        ours, peer = our_table(path), asyncio.run(textual_table(path))
        return figures + [Figure(f"{job}, 100,000 rows", ours[job], peer[job], "ms", PEER) for job in ours]


if __name__ == "__main__":
    main(run)
