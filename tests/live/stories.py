"""Seeded stories of one card in two processes, with kills, a full disk, a lock, cut links and new versions.

    unshare -rm python tests/live/stories.py 1000

The agent's process is the one that pi talks to. The other holds the card as `cuecard show ID` does. Each
key is a letter of its own, so the end of a story can tell whether it was lost or doubled. The disk is a
small tmpfs, which is what the namespace is for.
"""

import json
import os
import random
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

from cuecard.agent import conversation
from cuecard.hosts.common.jsonrpc import Peer
from cuecard.hosts.common.settings import Settings
from cuecard.hosts.tui.session import Session
from cuecard.hosts.tui.terminal import Terminal  # noqa: F401  So that no fork imports it again.
from cuecard.live import lookout, saved
from cuecard.render.input import consent
from cuecard.render.viewer import Viewer
from cuecard.store import Store

CARD = """root = Surface([head, a, b, go])
head = Text("v%d")
a = Input("a", "A")
b = Input("b", "B")
go = Button("Go", reply("<" + $a + "/" + $b + ">"))"""
SCREEN = {"columns": 120, "rows": 30, "margin": 0, "background": "dark"}
LETTERS = "абвгдежзиклмнопрстуфхцчшщыэюяБГДЖЗИЛПФЦЧШЩЭЮЯ"
TAB, END, ENTER = "\t", "\x1b[F", "\r"

# Only the waits are shortened.
consent.DWELL = 0
lookout._RETRY_SECONDS = saved._LOOKS_EVERY = conversation._LOOKS_EVERY = 0.02


def serve_agent(peer, home):
    settings = Settings(home, home)
    settings.store = Store(home, patience=0.02)
    session = Session(peer, settings)

    def keys(keys, enter):
        for kind, given in [("leave", {}), ("enter", {})] * enter + [("keys", {"data": key}) for key in keys]:
            session.terminal.input(0, kind, **given)
        session.placement.flush()

    peer.serve(session.methods() | {"keys": keys, "behind": lambda: settings.store.is_behind}, session.idle)
    session.close()


def serve_viewer(peer, home):
    store = Store(home, patience=0.02)
    live = saved.SavedCard(store, store.records()[-1])
    live.stand_alone()

    class Follower:
        apply = staticmethod(lambda patches: viewer.apply(patches))
        reload = staticmethod(lambda: viewer.reload())

    viewer = Viewer(live.attach(Follower))

    def keys(keys, enter):
        if enter:
            viewer.leave()
            viewer.enter()
        for key in keys:
            viewer.draw(120, 30)
            live.catch_up()
            viewer.feed(key)
        peer.notify("frames", frames={"all": {"lines": viewer.draw(120, 30).ansi()}})

    peer.serve({"keys": keys, "behind": lambda: store.is_behind}, live.tick)
    live.close()
    store.close()


class Process:
    """A fork of this one. `unsure` holds what it has drawn and may not have been able to save."""

    def __init__(self, serve, story):
        self.story, self.frames, self.unsure, self.asked = story, {}, set(), 0
        down, up = os.pipe(), os.pipe()
        self.pid = os.fork()
        if self.pid == 0:
            try:
                # Or the other processes would never see their input end.
                for descriptor in set(range(3, 64)) - {down[0], up[1]}:
                    os.closerange(descriptor, descriptor + 1)
                serve(Peer(open(down[0], "rb"), open(up[1], "wb")), story.home)  # noqa: SIM115
            except BaseException:
                sys.excepthook(*sys.exc_info())
            os._exit(0)
        os.close(down[0])
        os.close(up[1])
        self.sink, self.source = open(down[1], "wb", 0), open(up[0], "rb")  # noqa: SIM115

    def send(self, method, **params):
        self.asked += 1
        self.sink.write(json.dumps({"id": self.asked, "method": method, "params": params}).encode() + b"\n")
        return self.asked

    def ask(self, method, **params):
        id = self.send(method, **params)
        while (message := self.hear(self.source.readline())).get("id") != id:
            pass
        assert "error" not in message, message
        return message["result"]

    def hear(self, line):
        message = json.loads(line)
        if message.get("method") == "frames":
            self.frames |= message["params"]["frames"]
        elif message.get("method") == "reply":
            self.story.take_reply(self, **message["params"])
        return message

    def screen(self):
        return "\n".join(line for frame in self.frames.values() for line in frame["lines"])

    def end(self, kill):
        if kill:
            os.kill(self.pid, signal.SIGKILL)
        self.sink.close()
        self.source.close()  # What was on its way is lost with the link.
        os.waitpid(self.pid, 0)


class Story:
    def __init__(self, seed, disk, counts):
        self.rng, self.disk, self.counts = random.Random(seed), disk, counts
        self.home = disk / "home"
        self.letters, self.calls, self.log = iter(LETTERS), [], []
        self.kept, self.delivered = set(), {}
        self.lock, self.is_full, self.cut = None, False, False
        self.agent = self.viewer = None

    @property
    def writable(self):
        return not (self.lock or self.is_full)

    def play(self):
        self.start_agent()
        self.revise()
        steps = [self.type] * 6 + [self.press, self.press, self.revise, self.kill, self.cut_link]
        for _ in range(20):
            step = self.rng.choice([*steps, self.fill, self.take_lock, self.mend, self.mend])
            self.log.append(step.__name__)
            step()
        self.mend()
        self.stop("viewer", kill=False)
        self.stop("agent", kill=self.rng.random() < 0.5)
        self.start_agent()
        self.stop("agent", kill=False)
        self.check()

    def start_agent(self):
        self.agent = Process(serve_agent, self)
        held = self.rng.choice([None, list(self.delivered)])
        given = {"conversation": "chat", "folder": str(self.disk), "parents": [], "screen": SCREEN}
        self.agent.ask("begin", calls=self.calls, held=held, **given)

    def stop(self, name, kill):
        if process := getattr(self, name):
            process.end(kill)
            setattr(self, name, None)

    def someone(self):
        if self.rng.random() < 0.5:
            self.viewer = self.viewer or Process(serve_viewer, self)
            return "viewer", self.viewer
        if not self.agent:
            self.start_agent()
        return "agent", self.agent

    def take_reply(self, process, letter, text, conversation):
        if not self.cut:
            assert letter not in self.delivered, "A reply was delivered twice."
            self.delivered[letter] = text
            with suppress(BrokenPipeError):
                process.send("settle", letter=letter, sent=True)

    def note(self, process, *facts):
        """Of what was drawn while the store could be written, nothing may be lost."""
        (self.kept if self.writable and not process.unsure else process.unsure).update(facts)

    # What happens

    def type(self, process=None):
        name, process = process or self.someone()
        letter, field = next(self.letters), self.rng.choice([[], [TAB]])
        self.log.append(f"{name} {letter} {len(field)}")
        process.ask("keys", keys=[*field, END, letter], enter=True)
        assert letter in process.screen(), process.screen()
        self.note(process, letter)
        self.counts["keys"] += 1
        return letter

    def press(self, process=None):
        name, process = process or self.someone()
        letter = self.type((name, process))
        process.ask("keys", keys=[TAB, TAB, ENTER], enter=True)
        if any(word in process.screen() for word in ("sending", "✓")):
            self.note(process, ("reply", letter))
            self.counts["answers"] += 1

    def revise(self):
        if not self.agent:
            self.start_agent()
        self.calls.append(f"call{len(self.calls)}")
        edit = len(self.calls) > 1 and self.rng.random() < 0.5
        code = f'head = Text("v{len(self.calls)}")' if edit else CARD % len(self.calls)
        arguments = {"surfaceID": "ui_a", "code": code, "edit": edit}
        assert self.agent.ask("run", call=self.calls[-1], tool="genui_render", arguments=arguments)["shown"]
        self.agent.frames = {}
        self.counts["versions"] += 1

    def kill(self):
        """In the middle of a key and a press."""
        name, process = self.someone()
        process.send("keys", keys=[END, next(self.letters), TAB, TAB, ENTER], enter=True)
        time.sleep(self.rng.uniform(0, 0.006))
        self.stop(name, kill=True)
        self.counts["kills"] += 1

    def cut_link(self):
        if self.agent:
            self.cut = True
            self.press(("agent", self.agent))
            self.stop("agent", kill=not self.writable)
            self.cut = False
            self.counts["cut links"] += 1

    def fill(self):
        if not self.is_full:
            with suppress(OSError), open(self.disk / "filler", "wb", 0) as filler:
                while True:
                    filler.write(bytes(1 << 16))
            self.is_full = True
            self.counts["full disks"] += 1

    def take_lock(self):
        # In a process of its own, since a fork must not inherit an open database.
        def hold(peer, home):
            connection = sqlite3.connect(home / "cards.sqlite", 30, isolation_level=None)
            peer.serve({"lock": lambda: bool(connection.execute("BEGIN IMMEDIATE"))}, lambda now: None)

        if self.writable:
            self.lock = Process(hold, self)
            self.lock.ask("lock")
            self.counts["locks"] += 1

    def mend(self):
        """Saving must resume with nothing more done."""
        self.stop("lock", kill=True)
        (self.disk / "filler").unlink(missing_ok=True)
        self.is_full = False
        for process in filter(None, (self.agent, self.viewer)):
            deadline = time.monotonic() + 30
            while process.ask("behind"):
                assert time.monotonic() < deadline, "Saving never resumed."
                time.sleep(0.005)
            self.kept |= process.unsure
            process.unsure = set()

    def check(self):
        with closing(Store(self.home)) as store:
            records = store.records()
            text = "".join(saved.SavedCard(store, records[-1]).card.state.values())
            outbox = [posted for record in records for posted in store.outbox.of_card(record.id)]
        assert len(set(text)) == len(text), f"A key is doubled in {text}."
        assert not {fact for fact in self.kept if isinstance(fact, str)} - set(text), (self.kept, text)
        assert len(set(self.delivered.values())) == len(self.delivered), "An answer was sent twice."
        for posted in outbox:
            arrived = posted.id in self.delivered
            assert posted.status == "unconfirmed" or arrived, posted
        known = [*self.delivered.values(), *(posted.message.text for posted in outbox)]
        for _, letter in (fact for fact in self.kept if isinstance(fact, tuple)):
            assert any(letter in text for text in known), f"The answer {letter} is gone."
        self.counts["delivered"] += len(self.delivered)
        self.counts["unconfirmed"] += sum(posted.status == "unconfirmed" for posted in outbox)


def main(count, first=0):
    counts = Counter()
    with tempfile.TemporaryDirectory() as folder:
        run = partial(subprocess.run, check=True)
        for seed in range(first, first + count):
            run(["mount", "-t", "tmpfs", "-o", "size=4m", "none", folder])
            story = Story(seed, Path(folder), counts)
            try:
                story.play()
            except Exception as error:
                error.add_note(f"Story {seed}: {story.log}")
                raise
            finally:
                for name in ("agent", "viewer", "lock"):
                    story.stop(name, kill=True)
                run(["umount", "-l", folder])
    print(json.dumps({"stories": count, **counts}))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
