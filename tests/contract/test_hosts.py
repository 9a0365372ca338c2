"""The same stories in every real host. They share one run of it, since starting one takes longest."""

import sqlite3
from contextlib import closing

import pytest
from rigs.hosts import HOSTS
from rigs.tmux import until

from cuecard.live.saved import SavedCard
from cuecard.nodes import Event
from cuecard.store import Store


def card(story, version=1):
    return f"""root = Surface([head, first, second, send])
head = Text("{story}, version {version}")
first = Input("a", "First")
second = Input("b", "Second")
send = Button("Send", reply("{story}: " + $a + "/" + $b))"""


def saved(host, story):
    """The card's newest version, as another process finds it."""
    store = Store(host.home)
    host.callback(store.close)
    return SavedCard(store, [record for record in store.records() if record.surface == f"ui_{story}"][-1])


def drawn(host, story, text):
    """A page shows typing before its card has it, so there only the store can tell."""
    until(lambda: host.see(text) or text in saved(host, story).card.state.values())


def answer(host, story, text):
    host.send(f"{story}: {text}")
    assert host.answers(story) == [f"{story}: {text}"]


def a_new_version_keeps_text_focus_and_caret(host, story):
    host.type("onne")
    drawn(host, story, "onne")
    host.left()
    host.revise(story, card(story, 2))
    host.see(f"{story}, version 2")
    host.type("-li")
    host.see("onn-lie")
    host.next_field()
    answer(host, story, "onn-lie/")


def a_kill_loses_nothing_that_was_drawn(host, story):
    host.type("before")
    drawn(host, story, "before")
    host.crash(story)
    host.type(" after")
    host.see("before after")
    host.next_field()
    answer(host, story, "before after/")


def two_viewers_never_overwrite_each_other(host, story):
    host.type("here")
    drawn(host, story, "here")
    other = saved(host, story)
    field = [node for node in other.tree().walk() if node.kind == "input"][1]
    other.handle(Event(field.id, "change", "there"))
    host.type(" too")
    host.see("there")
    drawn(host, story, "here too")
    host.next_field()
    answer(host, story, "here too/there")


def a_locked_store_costs_no_answer_and_saving_resumes(host, story):
    with closing(sqlite3.connect(host.home / "cards.sqlite", timeout=30, isolation_level=None)) as lock:
        lock.execute("BEGIN IMMEDIATE")
        host.type("early")
        host.see("not being saved")
        lock.execute("ROLLBACK")
        drawn(host, story, "early")
        host.next_field()
        lock.execute("BEGIN IMMEDIATE")
        host.type("late")
        host.see("late")
        answer(host, story, "early/late")
    drawn_later = until(lambda: (live := saved(host, story)).card.state["b"] == "late" and live)
    assert len(drawn_later.store.outbox.of_card(drawn_later.id)) == 1


STORIES = {
    "versions": a_new_version_keeps_text_focus_and_caret,
    "kill": a_kill_loses_nothing_that_was_drawn,
    "viewers": two_viewers_never_overwrite_each_other,
    "lock": a_locked_store_costs_no_answer_and_saving_resumes,
}


@pytest.mark.timeout(400)
@pytest.mark.parametrize("name", HOSTS)
def test_nothing_typed_or_answered_is_lost(name, tmp_path):
    with HOSTS[name](tmp_path) as host:
        for story, play in STORIES.items():
            host.show(story, card(story))
            play(host, story)
