"""Python is killed at random points while a person counts up and sends each count."""

import random
import re
import threading

from rigs.rpc import ENTER, TAB, Rpc

from cuecard.store import Store

ROUNDS = 20


def count(rpc, place):
    return int(re.search(r"(\d+) of 4", rpc.text(place))[1])


def test_no_acknowledged_change_and_no_reply_is_lost_or_doubled(tmp_path):
    rng = random.Random(5)
    delivered, pressed, shown = {}, set(), 0
    with Rpc(tmp_path) as rpc:
        rpc.begin()
        rpc.show("card")

    def deliver(rpc):
        """Do as the extension does: hand each reply on, then say so."""
        while rpc.heard:
            _, reply = rpc.heard.pop(0)
            assert reply["letter"] not in delivered
            delivered[reply["letter"]] = reply["text"]
            rpc.send(method="settle", params={"letter": reply["letter"], "sent": True})

    for _ in range(ROUNDS):
        with Rpc(tmp_path) as rpc:
            rpc.begin(["card"], held=list(delivered))
            assert count(rpc, "card") in (shown, shown + 1)
            shown = count(rpc, "card")
            rpc.input("enter")
            killer = threading.Timer(rng.uniform(0, 0.08), rpc.process.kill)
            killer.start()
            try:
                while True:
                    deliver(rpc)
                    rpc.keys(ENTER)
                    shown = count(rpc, "dock")
                    rpc.keys(TAB, ENTER)
                    pressed.add(f"Apply the {shown} approved changes")
                    rpc.keys("\x1b[Z")
            except EOFError:
                delivered |= {reply["letter"]: reply["text"] for reply in rpc.said("reply")}
            killer.join()

    with Rpc(tmp_path) as rpc:
        rpc.begin(["card"], held=list(delivered))
        deliver(rpc)
    store = Store(tmp_path / ".home")
    posted = store.outbox.of_card(store.records()[0].id)
    assert store.trouble is None and len(pressed) > 3
    assert len(set(delivered.values())) == len(delivered)
    assert pressed <= set(delivered.values())
    assert {reply.status for reply in posted if reply.id not in delivered} <= {"unconfirmed"}
