"""Large and growing files, beside VisiData and bare DuckDB. Linux only.

Commands run in a pseudo-terminal. CPU time and peak memory are those of the whole process tree, at the moment
that the screen shows what was waited for.
"""

import csv
import fcntl
import os
import pty
import select
import shutil
import statistics
import struct
import subprocess
import sys
import tempfile
import termios
import time
from contextlib import suppress
from pathlib import Path

import duckdb
import pyte
from data import press, write_calls
from harness import Figure, main

from cuecard.card import ProgrammedCard
from cuecard.render.viewer import Viewer
from cuecard.sources import Files

ROWS = 1_000_000
CUECARD = [sys.executable, "-m", "cuecard", "show"]
VISIDATA = [sys.executable, "-m", "visidata", "--motd-url="]
LINE = "2027-01-02T10:00:00.123Z \x1b[32mINFO\x1b[0m worker-3 handled GET /api/v1/items/12345 in 12 ms\n"
GROUPING = (
    "select status, region, count(*) n, quantile_cont(ms, 0.99) p99 from rows where ms > $least group by all"
)
TOTALS = "select status, count(*) n, round(avg(ms)) mean from rows group by 1"


def tree(pid):
    """The CPU milliseconds and the peak megabytes of a process and all below it."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    # The clock of a whole process, with the threads that have ended; then the children that have.
    ms = time.clock_gettime((~pid << 3) | 2) * 1000 + sum(map(int, fields[13:15])) * 10
    status = Path(f"/proc/{pid}/status").read_text()
    megabytes = int(status.partition("VmHWM:")[2].split()[0]) / 1024
    for children in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(OSError, IndexError):
            for child in children.read_text().split():
                ms, megabytes = map(sum, zip((ms, megabytes), tree(int(child)), strict=True))
    return ms, megabytes


class Terminal:
    def __init__(self, *command, folder):
        self.fd, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 40, 140, 0, 0))
        own = {"TERM": "xterm-256color", "HOME": str(folder), "CUECARD_HOME": str(folder / "store")}
        self.process = subprocess.Popen(
            command,
            cwd=folder,
            env={"PATH": os.environ["PATH"], "LANG": "C.UTF-8", **own},
            preexec_fn=lambda: os.login_tty(theirs),
        )
        os.close(theirs)
        self.screen = pyte.Screen(140, 40)
        self.screen.write_process_input = self.type
        self.stream = pyte.ByteStream(self.screen)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self.fd)

    def type(self, keys):
        os.write(self.fd, keys.encode())

    def see(self, text, without=None):
        while select.select([self.fd], [], [], 300)[0]:
            output = os.read(self.fd, 1 << 16)
            spent = tree(self.process.pid)
            with suppress(TypeError):  # pyte does not know some private sequences.
                self.stream.feed(output)
            shown = "\n".join(self.screen.display)
            if text in shown and not (without and without in shown):
                return spent
        raise TimeoutError("\n".join(self.screen.display))


def first(command, path, text="call-"):
    def once():
        with Terminal(*command, path.name, folder=path.parent) as terminal:
            return terminal.see(text)[0]

    return statistics.median([once() for _ in range(6)][1:])


def loaded_and_sorted(path):
    """By `ms`. The file's last row has the least."""
    with Terminal(*CUECARD, path.name, folder=path.parent) as terminal:
        terminal.see(f"{ROWS + 1:,}")
        terminal.type("\x1b[C" * 3 + "s")
        ours = terminal.see("the-least")
    with Terminal(*VISIDATA, path.name, folder=path.parent) as terminal:
        terminal.see(f"{ROWS + 1} rows", without="%")
        terminal.type("lll%[")
        return ours, terminal.see("the-least")


def quoted(path):
    with path.open(newline="") as plain, path.with_name("quoted.csv").open("w", newline="") as file:
        csv.writer(file, quoting=csv.QUOTE_ALL).writerows(csv.reader(plain))
    return Path(file.name)


def bare_duckdb(path, query):
    query = f"with rows as (from '{path.name}') {query}"
    script = f"import duckdb; duckdb.sql({query!r}).fetchall(); input('done')"
    with Terminal(sys.executable, "-c", script, folder=path.parent) as terminal:
        return terminal.see("done")


def live(program, folder):
    card = ProgrammedCard(reader=Files(folder))
    card.feed(program)
    card.close()
    assert not card.problems, card.problems
    viewer = Viewer(card)
    viewer.enter()
    return card, press(viewer)


def tree_ms(job, runs):
    job()
    before = tree(os.getpid())[0]
    for _ in range(runs):
        job()
    return (tree(os.getpid())[0] - before) / runs


def slider(path):
    blocks = 'Slider("least", "Least", 0, 900), Data(slow)'
    _, viewer = live(
        f'rows = read("{path.name}")\nslow = sql("{GROUPING}")\nroot = Surface([{blocks}])', path.parent
    )
    ours = tree_ms(lambda: press(viewer, "right"), 20)
    db = duckdb.connect()
    db.execute(f"create table rows as from '{path}'")
    peer = tree_ms(lambda: db.execute(GROUPING, {"least": 10}).fetchall(), 20)
    return Figure("A slider's key that groups 1,000,000 rows", ours, peer, "ms", "DuckDB alone")


def poll_ms(path, size):
    path.write_text(LINE * (size // len(LINE)))
    card, viewer = live(f'lines = read("{path.name}", watch=true)\nroot = Surface([Log(lines)])', path.parent)

    def poll():
        with path.open("a") as log:
            log.write(LINE)
        viewer.apply(card.tick().patches)
        press(viewer)

    return tree_ms(poll, 300)


def repeated(path, name, times):
    """With its first line only once."""
    with (path.parent / name).open("wb") as large:
        for at in range(times):
            with path.open("rb") as file:
                if at:
                    file.readline()
                shutil.copyfileobj(file, large)
    return path.parent / name


def gigabyte(table, log):
    for small, text in ((log, "worker-3"), (table, "call-")):
        large = repeated(small, "large" + small.suffix, 23)
        costs = (first(CUECARD, path, text) for path in (large, small))
        yield Figure(f"First screen of a 1 GB {small.suffix}", *costs, "ms", "45 MB")
    (table.parent / "query.genui").write_text(
        f'rows = read("large.csv")\nx = sql("{TOTALS}")\nroot = Data(x)'
    )
    with Terminal(*CUECARD, "query.genui", folder=table.parent) as terminal:
        ours = terminal.see("failed")
    peer = bare_duckdb(large, TOTALS)
    yield Figure("A grouping of the 1 GB CSV", ours[0], peer[0], "ms", "DuckDB alone")
    yield Figure("Its peak memory", ours[1], peer[1], "MB", "DuckDB alone")


def run(options):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        table, log = write_calls(folder / "calls.csv", ROWS), folder / "calls.log"
        with table.open("a") as file:
            file.write(f"{ROWS},the-least,ok,-1,0,eu-west\r\n")
        ours = first(CUECARD, table)
        yield Figure("First rows of 1,000,000", ours, first(VISIDATA, table), "ms", "VisiData")
        yield Figure("The same", ours, bare_duckdb(table, "from rows limit 40")[0], "ms", "DuckDB alone")
        yield Figure("The same", ours, first(CUECARD, write_calls(folder / "two.csv", 2)), "ms", "Two rows")
        for path, job in ((table, "Loaded and sorted"), (quoted(table), "The same, with every cell quoted")):
            ours, peer = map(
                statistics.median_low, zip(*(loaded_and_sorted(path) for _ in range(3)), strict=True)
            )
            yield Figure(job, ours[0], peer[0], "ms", "VisiData")
            yield Figure("Its peak memory", ours[1], peer[1], "MB", "VisiData")
        yield slider(table)
        yield Figure(
            "A poll of a followed 50 MB log", poll_ms(log, 50_000_000), poll_ms(log, 50_000), "ms", "50 KB"
        )
        if not options.quick:
            log.write_text(LINE * (45_000_000 // len(LINE)))
            yield from gigabyte(table, log)


if __name__ == "__main__":
    main(run)
