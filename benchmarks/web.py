"""The web host: bytes for a click, a stream beside OpenUI's React renderer, and many streams at once.

Streams run in real time, at 100 tokens of 4 characters a second, so a whole run takes about 14 minutes.
"""

import asyncio
import itertools
import json
import multiprocessing
import os
import random
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

from harness import Figure, main
from websockets.asyncio.client import connect

import cuecard
from cuecard.hosts.pages.page import FRAME_SECONDS
from cuecard.hosts.pages.server import serve
from cuecard.hosts.web.app import CardApp
from cuecard.render.html import HtmlViewer

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from rigs.browser import Host, chromium

PEER = Path(__file__).parent / "peers" / "react"
PEER_NAME = "OpenUI's React renderer"
TOKEN, TOKENS_A_SECOND = 4, 100
WORDS = ("cache", "index", "query", "shard", "retry", "queue", "build", "token", "merge", "trace", "lease")
LAST_WORDS = "That is all."
CONTENTS = (("text", False), ("charts and tables", True))
# Twice a second, bring the newest content to the foot of the window. Ours ends at the first placeholder.
FOLLOW = """() => void setInterval(() => {
  (document.querySelector(".sf-skeleton") ?? document.querySelector("main")).scrollIntoView(false);
}, 500)"""


def same_content(size, charts):
    """One card as our program and as OpenUI's. Its sections hold text, or a line, a chart and a table."""
    chance = random.Random(1)
    ours, theirs, count = [], [], 0

    def words(number):
        return " ".join(chance.choices(WORDS, k=number))

    while sum(map(len, ours)) + 7 * count < size:
        name, title = f"s{count}", json.dumps(words(2))
        texts = [json.dumps(words(8)) for _ in range(1 if charts else 6)]
        blocks = [(f"Text({text})", f"TextContent({text})") for text in texts]
        if charts:
            labels, values = [f"W{week}" for week in range(12)], [chance.randrange(999) for _ in range(12)]
            chart = f'BarChart({json.dumps(labels)}, [Series("Calls", {values})])'
            rows = [[words(2), words(3), chance.randrange(999)] for _ in range(10)]
            heads = ["Name", "Note", "Count"]
            columns = (
                f'Col("{head}", {json.dumps([row[i] for row in rows])})' for i, head in enumerate(heads)
            )
            table = (f"Table({json.dumps(heads)}, {json.dumps(rows)})", f"Table([{', '.join(columns)}])")
            blocks += [(chart, chart), table]
        names = [f"{name}_{index}" for index in range(len(blocks))]
        ours.append(f"{name} = Section({title}, [{', '.join(names)}])\n")
        theirs.append(f"{name} = Card([CardHeader({title}), {', '.join(names)}])\n")
        for program, side in ((ours, 0), (theirs, 1)):
            program += (f"{each} = {block[side]}\n" for each, block in zip(names, blocks, strict=True))
        count += 1
    sections = ", ".join(f"s{index}" for index in range(count))
    return (
        f'root = Surface([{sections}, end])\n{"".join(ours)}end = Text("{LAST_WORDS}")\n',
        f'root = Stack([{sections}, end])\n{"".join(theirs)}end = TextContent("{LAST_WORDS}")\n',
    )


async def tokens(text, delay=0.0):
    """The text at a model's pace. A consumer that falls behind is not waited for."""
    start = time.monotonic() + delay
    for index in range(0, len(text), TOKEN):
        if (early := start + index / TOKEN / TOKENS_A_SECOND - time.monotonic()) > 0:
            await asyncio.sleep(early)
        yield text[index : index + TOKEN]


def click_bytes(lines):
    card = cuecard.Card()
    texts = ", ".join(f'Text("Line {line}")' for line in range(lines))
    card.feed(f'root = Surface([Toggle("on", "On"), {texts}, Text($on ? "Yes" : "No")])')
    card.close()
    session = HtmlViewer(card)
    whole = session.frame()["steps"][0][1]
    handle = whole.partition('id="f-')[2].partition('"')[0]
    session.receive({"seq": 1, "node": handle, "type": "change", "value": True})
    sent = json.dumps(session.frame(), separators=(",", ":"))
    assert "Yes" in sent
    return len(sent)


def peer_bundle():
    """OpenUI's script and style sheet, minified."""
    quiet = {"cwd": PEER, "check": True, "env": os.environ | {"DO_NOT_TRACK": "1"}}
    if not (PEER / "node_modules").exists():
        subprocess.run(["npm", "ci", "--ignore-scripts", "--legacy-peer-deps", "--silent"], **quiet)
    options = ["--bundle", "--minify", "--jsx=automatic", "--outdir=dist", "--log-level=error"]
    subprocess.run([PEER / "node_modules" / ".bin" / "esbuild", "page.jsx", *options], **quiet)
    return [(PEER / "dist" / name).read_text(encoding="utf-8") for name in ("page.js", "page.css")]


def cpu_seconds(browser, page, follow, stream):
    """The CPU time of every browser process and of this one, until the stream's last words are drawn."""
    devtools = browser.new_browser_cdp_session()

    def spent():
        processes = devtools.send("SystemInfo.getProcessInfo")["processInfo"]
        return {each["id"]: each["cpuTime"] for each in processes} | {"server": time.process_time()}

    # A new window keeps the browser busy with its own affairs for a while.
    earlier, before = {}, spent()
    while sum(before.values()) - sum(earlier.values()) > 0.03:
        page.wait_for_timeout(2000)
        earlier, before = before, spent()
    if follow:
        page.evaluate(FOLLOW)
    stream()
    page.get_by_text(LAST_WORDS).wait_for(timeout=120_000)
    total = sum(seconds - before.get(id, 0) for id, seconds in spent().items())
    page.close()
    return total


def our_stream(browser, host, program, follow):
    board = host.app.page()
    host.call(board.show, "card", cuecard.Card())
    page = browser.new_page()
    page.goto(host.origin + board.path)
    return cpu_seconds(
        browser, page, follow, lambda: host.begin(board.stream, "card", tokens(program)).result()
    )


def peer_stream(browser, bundle, program, period, follow):
    """The peer gets its text from a timer in the page, so it pays for no server and no connection."""
    page = browser.new_page()
    policy = "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; style-src 'unsafe-inline'"
    page.set_content(f'<meta http-equiv="Content-Security-Policy" content="{policy}"><main></main>')
    page.add_style_tag(content=bundle[1])
    page.add_script_tag(content=bundle[0])
    given = [program, TOKEN * TOKENS_A_SECOND, period * 1000]
    return cpu_seconds(browser, page, follow, lambda: page.evaluate("(given) => stream(...given)", given))


def watch(addresses, results):
    """A process of tabs, each of which notes when its card's last words came."""

    async def tab(address):
        async with connect(address, proxy=None, max_size=None) as socket:
            async for message in socket:
                if "cc-phase-live" in message:
                    break
        return time.monotonic()

    async def tabs():
        return await asyncio.gather(*map(tab, addresses))

    results.put(asyncio.run(tabs()))


async def many_streams(count, program):
    """The share of one core that the server used, and how late the latest card ended, in milliseconds."""
    app = CardApp()
    boards = [app.page() for _ in range(count)]
    async with serve(app) as origin:
        for board in boards:
            board.show("card", cuecard.Card())
        context = multiprocessing.get_context("spawn")
        results = context.Queue()
        addresses = [f"{origin.replace('http', 'ws')}{board.path}socket" for board in boards]
        context.Process(target=watch, args=(addresses, results), daemon=True).start()
        while not all(board.viewers for board in boards):
            await asyncio.sleep(0.05)
        start, cpu = time.monotonic(), time.process_time()
        delays = [2 * index / count for index in range(count)]
        streams = zip(boards, delays, strict=True)
        await asyncio.gather(*(board.stream("card", tokens(program, delay)) for board, delay in streams))
        used = time.process_time() - cpu
        ends = await asyncio.to_thread(results.get)
    due = len(program) / TOKEN / TOKENS_A_SECOND
    return used / due, max(end - start - delay - due for end, delay in zip(ends, delays, strict=True)) * 1000


def run(options):
    size = 4_000 if options.quick else 20_000
    small = "the same click on a card of 10 lines"
    figures = [
        Figure("Bytes for a click, card of 5,000 lines", click_bytes(5000), click_bytes(10), "B", small)
    ]
    bundle = peer_bundle()
    with Host() as host, chromium() as browser:
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(host.origin + host.app.page().path) as response:
            sizes = len(response.read()) / 1000, len("".join(bundle).encode()) / 1000
        figures.append(Figure("The page, with its script and styles", *sizes, "kB", PEER_NAME))
        for (content, charts), follow in itertools.product(CONTENTS, (False, True)):
            program, theirs = same_content(size, charts)
            name = f"CPU to stream {size // 1000} kB of {content}{', scrolling along' * follow}"
            ours = our_stream(browser, host, program, follow)
            for period, how in ((1 / TOKENS_A_SECOND, "each token"), (FRAME_SECONDS, "our frame rate")):
                peer = peer_stream(browser, bundle, theirs, period, follow)
                figures.append(Figure(name, ours, peer, "s", f"{PEER_NAME}, at {how}"))
    for content, charts in CONTENTS:
        share, late = asyncio.run(many_streams(200, same_content(size // 2, charts)[0]))
        name = f"200 cards of {content} streaming at once"
        figures.append(Figure(f"{name}: server CPU", share * 100, 100, "%", "one core"))
        figures.append(Figure(f"{name}: the latest to end", late, 1000, "ms", "one second"))
    return figures


if __name__ == "__main__":
    main(run)
