"""What the extension adds to a host's start, and what saved cards cost.

A start is the host's CPU time until every extension has begun its session, with ours and without it in
turns. Python starts later, in the background.
"""

import itertools
import json
import os
import pty
import re
import select
import statistics
import subprocess
import sys
import tempfile
import termios
import time
from pathlib import Path

from changes import MARK, AnyPty, changed_repository
from harness import Figure, cpu_ms, main

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from rigs.omp import Omp
from rigs.pi import EXTENSION, Pi
from rigs.pty import CUECARD
from rigs.rpc import APPROVALS, ENTER, SCREEN, Rpc

from cuecard.agent.conversation import Conversation
from cuecard.hosts.tui.placement import Placement
from cuecard.hosts.tui.view import View
from cuecard.render.terminal import Theme
from cuecard.store import Store

MARKER = """export default (pi) => pi.on("session_start", () => {
  const { user, system } = process.cpuUsage();
  process.stdout.write(`STARTED ${user + system};`);
});"""


def start_ms(host, *extensions):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (30, 90))
    options = [word for path in (*extensions, host.home / "marker.mjs") for word in ("-e", path)]
    streams, seen = dict.fromkeys(("stdin", "stdout", "stderr"), theirs), b""
    with subprocess.Popen(host.command(*host.program, *options), cwd=host.work, **streams) as agent:
        while not (started := re.search(rb"STARTED (\d+);", seen)):
            assert select.select([ours], [], [], 60)[0], seen
            seen += os.read(ours, 65536)
        agent.kill()
    os.close(ours)
    os.close(theirs)
    return int(started[1]) / 1000


def starts(kind, folder, runs):
    with kind(folder / kind.__name__) as host:
        host.write("marker.mjs", MARKER)
        pairs = [(start_ms(host, EXTENSION), start_ms(host)) for _ in range(runs + 1)][1:]
    ours, bare = (statistics.median(times) for times in zip(*pairs, strict=True))
    name = kind.__name__.lower()
    return Figure(f"Start of {name} with the extension", ours, bare, "ms", f"{name} without it")


def saved(folder):
    store, calls = Store(folder / "store"), [f"call{n}" for n in range(200)]
    chat = Conversation(store, "chat", folder)
    for call in calls:
        chat.run(call, "genui_render", {"title": call, "code": APPROVALS})

    def resume():
        resumed = Conversation(store, "chat", folder)
        resumed.resume(calls)
        resumed.replies.recover()
        stage = Placement(resumed, lambda *_, **__: None)
        stage.screen(**SCREEN)
        stage.flush()
        return stage

    def draw_all():
        stage = resume()
        for call in calls:
            View(stage.conversation.cards[call], Theme(), id).frame(80, 18)

    def press(stage):
        stage.enter()
        for _ in range(100):
            stage.feed(ENTER)
            stage.flush()

    return [
        Figure("Resume of 200 cards", cpu_ms(resume), cpu_ms(draw_all), "ms", "drawing all 200"),
        Figure(
            "Key press, saved and drawn",
            cpu_ms(press, prepare=resume) / 100,
            1000 / 60,
            "ms",
            "a frame at 60 Hz",
        ),
    ]


def peak_mb(folder, versions, edit):
    """Of a real `cuecard rpc`, after so many versions of one card on a 4 MB file."""
    program = 'rows = read("calls.csv")\nroot = Surface([head, Data(rows)])\n'
    with Rpc(folder) as rpc:
        rpc.begin(conversation=f"{versions} {edit}")
        for n in range(versions):
            edits = edit and n > 0
            rpc.show(str(n), program * (not edits) + f'head = Text("v{n}")', surfaceID="ui_a", edit=edits)
        return (
            int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{rpc.process.pid}/status").read_text())[1]) / 1024
        )


def resize_ms(folder, cards):
    """Each block has been drawn whole, and the host then narrows and widens by turns."""
    rows = json.dumps([{"route": f"/api/{n}", "ms": n} for n in range(20)])
    chat = Conversation(Store(folder / f"store{cards}"), "chat", folder)
    placement = Placement(chat, lambda _, **said: json.dumps(said))
    for n in range(cards):
        chat.run(str(n), "genui_render", {"code": f'root = Surface([Input("a", "A"), Data({rows})])'})
        placement.show(str(n))
        placement.flush()
    widths = itertools.count(60)

    def resize():
        placement.screen(**SCREEN | {"columns": next(widths)})
        placement.flush()

    return cpu_ms(resize, runs=21)


def growth(folder):
    lines = (f"{n},/api/items/{n % 50},{n % 900},user{n % 999},200,ok{n}\n" for n in range(100_000))
    (folder / "calls.csv").write_text("id,route,ms,user,status,note\n" + "".join(lines))
    one = peak_mb(folder, 1, False)
    return [
        Figure(
            "Memory after 30 edits of a card on 4 MB", peak_mb(folder, 30, True), one, "MB", "one version"
        ),
        Figure("The same, sent whole each time", peak_mb(folder, 30, False), one, "MB", "one version"),
        Figure("A resize with 500 cards", resize_ms(folder, 500), resize_ms(folder, 5), "ms", "with 5"),
    ]


def command(kind, folder, runs):
    """Wall time from Enter to the review's first screen. The agent is up, but has shown no card yet."""
    inside, alone = [], []
    for run in range(runs):
        with kind(folder / f"{kind.__name__}{run}") as host:
            changed_repository(host.work, 47, 2)
            size = {"cwd": host.work, "columns": 120, "rows": 40, "piped": False}
            with AnyPty(*host.command(*host.program, *host.extension), **size) as terminal:
                terminal.see(host.READY)
                terminal.keys("/card review")
                terminal.see("/card review")
                time.sleep(2)
                began = time.perf_counter()
                terminal.keys("enter")
                terminal.see(MARK)
                inside.append(time.perf_counter() - began)
            assert host.model.requests == []
            began = time.perf_counter()
            with AnyPty(*host.command(*CUECARD, "review"), **size) as terminal:
                terminal.see(MARK)
                alone.append(time.perf_counter() - began)
    ours, peer = (statistics.median(times) * 1000 for times in (inside, alone))
    return Figure(f"/card review in {kind.__name__.lower()}", ours, peer, "ms", "cuecard review")


def run(options):
    with tempfile.TemporaryDirectory() as name:
        folder, runs = Path(name), 5 if options.quick else 31
        return [
            starts(Pi, folder, runs),
            starts(Omp, folder, runs),
            *saved(folder),
            *growth(folder),
            *(command(kind, folder, 5) for kind in (Pi, Omp)),
        ]


if __name__ == "__main__":
    main(run)
