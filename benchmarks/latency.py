"""Wall time from a chunk to its text on screen, and from a key to the repaint, through every interface.

A terminal's clock stops when the bytes that complete the text are read from the pty, and a browser's after
the frame that holds it. Each figure stands beside the same terminal, host or page without a card.
"""

import random
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pyte
from harness import Figure, main

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from rigs.app_host import AppHost
from rigs.browser import Host, chromium
from rigs.mcp import Client
from rigs.model import Call, Say
from rigs.omp import Omp
from rigs.opencode import OpenCode
from rigs.pi import Pi
from rigs.pty import CUECARD, Pty
from rigs.tern import TernPty

from cuecard.card import Card
from cuecard.cli.loading import load_card
from cuecard.sources import Files

KEYS, ROWS, CHUNK, REST = "qzjxk", 100_000, 4096, 0.06
OPENING = "root = Surface(["
FIELD = 'Input("q", "Find"), Text("echo:" + $q)'
WORDS = ("harbour", "lantern", "meadow", "copper", "signal", "orchard", "timber", "glacier", "ribbon")
SIZE = {"columns": 100, "rows": 40}
# Copies a pipe to the terminal, and then edits a line there.
PLAIN = """import os, readline
while data := os.read(0, 65536): print(data.decode()[-80:], flush=True)
os.dup2(1, 0); input("echo:")"""
PAINTED = """(text) => void (window.painted = new Promise((resolve) => {
  const holds = () => (document.body.textContent + document.querySelector("#plain")?.value).includes(text);
  const look = () => (holds() ? setTimeout(() => resolve(Date.now() / 1000)) : requestAnimationFrame(look));
  requestAnimationFrame(look);
}))"""


class Sample(NamedTuple):
    """`mark` is on screen once the clock should stop, which needs the first `needed` characters of `code`."""

    name: str
    code: str
    mark: str
    needed: int | None = None
    scripted: bool = False


def prose(size):
    chance = random.Random(size)
    return [" ".join(chance.choices(WORDS, k=10)) for _ in range(size // 75)]


def small(number):
    mark = f"Small{number}."
    head = f'{OPENING}Text("{mark}"),'
    rest = f' {FIELD}, Metrics([Metric("Open", 12), Metric("Done", 30)]), Button("Send")])\n'
    return Sample("small card", head + rest, mark, len(head))


def scripted(number):
    mark = f"Script{number}."
    nodes = (
        f'text("{mark}"), Input("q", "Find"), text("echo:" + state.q), spark([...state.q].map((_, i) => i))'
    )
    return Sample(
        "scripted card", f'state.q = ""\nui.mount({{describe: () => col([{nodes}])}})', mark, None, True
    )


def table(_):
    code = f"""{OPENING}Text(count(rows) + " loaded"), {FIELD}, Data(found)])
rows = read("rows.csv")
found = filter(rows, row => contains(row.code, $q))
"""
    return Sample("100,000-row CSV, filtered by each key", code, f"{ROWS} loaded")


def large(_):
    lines = prose(150_000)
    parts = [
        f's{n} = Section("Part {n}", [Text("{line}"), Status("Step", "info")])\n'
        for n, line in enumerate(lines[:1450])
    ]
    names = ", ".join(f"s{n}" for n in range(len(parts)))
    ends = 'top = Text("Whole.")\nend = Text("Whole.")\n'
    return Sample("200 kB card", f"{OPENING}top, {FIELD}, {names}, end])\n{''.join(parts)}{ends}", "Whole.")


def write_rows(folder):
    chance = random.Random(8)
    rows = (
        f"{n},{chance.choice(WORDS)},{KEYS[: chance.randrange(7)]}-{n % 97},{chance.random() * 900:.1f}\n"
        for n in range(ROWS)
    )
    (folder / "rows.csv").write_text("id,place,code,ms\n" + "".join(rows))


def typing(screen, press, before="echo:"):
    return statistics.median(
        screen.time(partial(press, key), before + KEYS[:count]) for count, key in enumerate(KEYS, 1)
    )


def figures(interface, options, card, text, echo, peers):
    """`card(sample)` gives the times of its text and of a key, and `text(sample)` that of plain text."""
    for make, rounds in ((small, 3), (scripted, 1), *(() if options.quick else ((table, 1), (large, 1)))):
        samples = [make(number) for number in range(rounds)]
        shown, key = map(statistics.median, zip(*map(card, samples), strict=True))
        plain = statistics.median(map(text, samples))
        name, what = f"{interface}, {samples[0].name}", "first chunk" if make is small else "all of it"
        yield Figure(f"{name}: {what} to screen", shown, plain, "ms", peers[0])
        yield Figure(f"{name}: key to repaint", key, echo, "ms", peers[1])


class Timed:
    """A pty that leaves the time of its own emulation out, as far as it can."""

    arrived = 0.0

    def __init__(self, *words, **options):
        super().__init__(*words, **options)
        # Keeping a scrollback makes pyte several times slower, and a program waits for its terminal.
        self.display = pyte.Screen(self.display.columns, self.display.lines)
        self.display.write_process_input = self.send
        self._stream = pyte.ByteStream(self.display)

    def take(self, data):
        self.arrived = time.perf_counter()
        super().take(data)

    def holds(self, text):
        return text in self.screen

    def rest(self, seconds=REST):
        end = time.perf_counter() + seconds * random.uniform(1, 1.2)
        self.until(lambda: time.perf_counter() > end)

    def time(self, act, text):
        self.rest()
        assert not self.holds(text), self.screen
        start = time.perf_counter()
        act()
        self.until(lambda: self.holds(text))
        return (self.arrived - start) * 1000


class Terminal(Timed, Pty):
    pass


class TernTerminal(Timed, TernPty):
    def holds(self, text):
        return bool(self.tern.document) and text in self.tern.document.text


def agent(kind, name, folder, options):
    with kind(folder) as host:
        write_rows(host.work)
        fenced, model = kind is OpenCode, host.model
        model.chunk = CHUNK
        words = (host.program, "--standalone") if fenced else (*host.program, *host.extension)
        with Terminal(*host.command(*words), cwd=host.work, piped=False, **SIZE) as screen:

            def answer(turn, mark):
                """The model rests before the timed part and after it."""
                number = len(model.requests) + 1
                done = Say(f"\n\nDone{number}.")
                model.script(*([turn, done] if isinstance(turn, Call) else [[turn, done]]))
                screen.send(f"Ask{number}")
                screen.see(f"Ask{number}")
                screen.keys("enter")
                screen.until(lambda: len(model.requests) >= number)
                screen.rest(0.2)
                took = screen.time(model.resume, mark)
                for _ in turn.pause_after[1:]:
                    model.resume()
                screen.see(f"Done{number}.")
                screen.rest(0.2)
                return took

            def card(sample):
                pauses = ("state.q" if sample.scripted else OPENING, *["),"] * bool(sample.needed))
                if fenced and not sample.scripted:
                    turn = Say(f"```genui\n{sample.code}```", pauses)
                else:
                    tool = "ui" if sample.scripted else "genui_render"
                    turn = Call(tool, {"title": "Card", "code": sample.code}, pauses)
                shown = answer(turn, sample.mark)
                screen.keys("alt+g")
                screen.see("esc leave")
                key = typing(screen, screen.send)
                screen.keys(*["backspace"] * len(KEYS))
                screen.lose(f"echo:{KEYS[0]}")
                screen.keys("escape")
                screen.lose("esc leave")
                return shown, key

            def text(sample):
                mark, body = f"Plain{len(model.requests)}.", "\n\n".join(prose(len(sample.code)))
                if sample.needed:
                    return answer(Say(f"Well, {mark} {body}", ("Well,", mark)), mark)
                return answer(Say(f"Well, {body} {mark}", ("Well,",)), mark)

            screen.see(host.READY)
            screen.rest(1)
            text(small(0))
            screen.send("own:")
            echo = typing(screen, screen.send, "own:")
            screen.keys(*["backspace"] * len(f"own:{KEYS}"))
            screen.lose("own:")
            peers = (f"{name} streaming as much text", f"{name}'s own editor")
            yield from figures(name, options, card, text, echo, peers)
            screen.keys("\x04")
            screen.wait()


def show(kind, name, folder, options):
    write_rows(folder)
    place = {"cwd": folder, "piped": False, **SIZE}

    def started(kind, mark, *words):
        start = time.perf_counter()
        screen = stack.enter_context(kind(*words, **place))
        screen.until(lambda: screen.holds(mark))
        return screen, (screen.arrived - start) * 1000

    def card(sample):
        if sample.scripted:
            (folder / "card.ts").write_text(sample.code)
            screen, shown = started(kind, sample.mark, *CUECARD, "show", "card.ts")
        else:
            screen = stack.enter_context(kind(*CUECARD, "show", "-", feeding=True, **place))
            screen.feed(OPENING)
            screen.until(lambda: screen.written)
            screen.rest(0.3)
            timed = sample.code[len(OPENING) : sample.needed]
            shown = screen.time(partial(screen.feed, timed, last=not sample.needed), sample.mark)
            if sample.needed:
                screen.feed(sample.code[sample.needed :], last=True)
        screen.rest(0.3)
        return shown, typing(screen, screen.send)

    def text(sample):
        mark = f"Plain{len(plain.written)}."
        if sample.scripted:
            return started(Terminal, mark, sys.executable, "-c", f"print({mark!r})")[1]
        return plain.time(partial(plain.feed, sample.code[: sample.needed] + mark), mark)

    with ExitStack() as stack:
        plain, editor = (
            stack.enter_context(Terminal(sys.executable, "-c", PLAIN, feeding=True, **place))
            for _ in range(2)
        )
        editor.feed("", last=True)
        editor.see("echo:")
        peers = ("Python printing it", "readline")
        yield from figures(name, options, card, text, typing(editor, editor.send), peers)


class Window(NamedTuple):
    frame: object

    def time(self, act, text):
        self.frame.evaluate(PAINTED, text)
        self.frame.wait_for_timeout(REST * 1000 * random.uniform(1, 1.2))
        start = time.time()
        act()
        return (self.frame.evaluate("painted") - start) * 1000

    def key(self, label="Find", before="echo:"):
        self.frame.get_by_label(label).click()
        return typing(self, self.frame.page.keyboard.press, before)


def in_browser(name, options, open_card):
    """`open_card(page, sample)` gives the card's window and the time of its text."""
    with chromium() as browser:
        plain = Window(browser.new_page().main_frame)
        plain.frame.set_content('<input id="plain" aria-label="Plain"><p></p>')

        def card(sample):
            with browser.new_page() as page:
                window, shown = open_card(page, sample)
                return shown, window.key()

        def text(sample):
            mark = f"Plain{sample.mark}"
            write = "(text) => void (document.querySelector('p').textContent = text)"
            return plain.time(partial(plain.frame.evaluate, write, sample.code[: sample.needed] + mark), mark)

        peers = ("setting a paragraph's text", "a bare input")
        yield from figures(name, options, card, text, plain.key("Plain", ""), peers)


def web(name, folder, options):
    def open_card(page, sample):
        board, card = host.app.page(), Card(reader=Files(folder))

        def feed(text, last):
            board.publish("card", [*card.feed(text), *(card.close() if last else ())])

        def timed():
            if sample.scripted:
                (folder / "card.ts").write_text(sample.code)
                board.show("card", load_card(str(folder / "card.ts")))
            else:
                feed(sample.code[: sample.needed], not sample.needed)

        host.call(board.show, "card", card)
        page.goto(host.origin + board.path)
        page.locator(".cc").wait_for(state="attached")
        window = Window(page.main_frame)
        shown = window.time(partial(host.call, timed), sample.mark)
        if sample.needed:
            host.call(feed, sample.code[sample.needed :], True)
        return window, shown

    write_rows(folder)
    with Host() as host:
        yield from in_browser(name, options, open_card)


def mcp_app(name, folder, options):
    def open_card(page, sample):
        host = AppHost(page, client)
        window, tool = Window(page.frames[-1]), "ui" if sample.scripted else "genui_render"
        finish = partial(host.finish, tool, title="Card", code=sample.code)
        if not sample.needed:
            return window, window.time(finish, sample.mark)
        shown = window.time(
            partial(host.stream, title="Card", code=sample.code[: sample.needed]), sample.mark
        )
        finish()
        return window, shown

    with Client(folder, apps=True) as client:
        write_rows(client.work)
        yield from in_browser(name, options, open_card)


INTERFACES = {
    "pi": partial(agent, Pi),
    "omp": partial(agent, Omp),
    "OpenCode": partial(agent, OpenCode),
    "show": partial(show, Terminal),
    "show on the Tern stand-in": partial(show, TernTerminal),
    "Web": web,
    "MCP App": mcp_app,
}


def run(options):
    found = []
    for name, measure in INTERFACES.items():
        with tempfile.TemporaryDirectory() as folder:
            found += measure(name, Path(folder), options)
    return found


if __name__ == "__main__":
    main(run)
