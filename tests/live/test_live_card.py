"""The live card's own rules, with time handed in."""

import json
import random
import sqlite3
from contextlib import closing
from itertools import product

import pytest
from rigs.cards import Mirror

from cuecard.agent.conversation import Conversation
from cuecard.live.differing import differences
from cuecard.live.merging import merged
from cuecard.live.saved import SavedCard
from cuecard.nodes import ROOT, Event
from cuecard.render.input import Controller
from cuecard.render.text import plain_text
from cuecard.store import Store

FORM = """root = Surface([a, b, go])
a = Input("a", "A")
b = Input("b", "B")
go = Button("Go", reply($a + "/" + $b))"""
CLOCK = """ui.every(100)
ui.mount({describe: () => text(`${state.n ?? 0}`), onEvent() { state.n = (state.n ?? 0) + 1 }})"""


@pytest.fixture
def chat(tmp_path):
    with closing(Conversation(Store(tmp_path / ".home", patience=0), "chat", tmp_path)) as chat:
        yield chat


def show(chat, call, code=FORM, tool="genui_render", **more):
    assert not chat.run(call, tool, {"surfaceID": "ui_a", "code": code, **more}).is_error
    return chat.cards[call]


def elsewhere(live, tmp_path):
    """The same card in another process."""
    other = SavedCard.reopen(Store(tmp_path / ".home", patience=0), live.id)
    other.stand_alone()
    return Mirror(other).attachment.live


def act(live, kind, index=0, value=None):
    node = [node for node in live.tree().walk() if node.kind == kind][index]
    return live.handle(Event(node.id, "press" if value is None else "change", value))


def replies(chat):
    found = []
    chat.replies.deliver(lambda posted, text: (found.append(text), chat.replies.settle(posted.id, True)))
    return found


@pytest.fixture
def lock(chat, tmp_path):
    show(chat, "one")
    with closing(sqlite3.connect(tmp_path / ".home/cards.sqlite", isolation_level=None)) as connection:
        yield connection


@pytest.mark.parametrize("viewers", [1, 3])
def test_one_clock_runs_while_any_viewer_is_visible_and_its_count_is_saved(chat, tmp_path, viewers):
    live = show(chat, "one", CLOCK, "ui")
    mirrors = [Mirror(live) for _ in range(viewers)]
    for step in range(202):
        for _ in mirrors:
            live.tick(step / 100)
    assert [plain_text(mirror.tree.root.to_node(), 20).strip() for mirror in mirrors] == ["20"] * viewers
    for mirror in mirrors:
        mirror.attachment.visible = False
    assert live.tick(3) is live.tick(4) is None
    live.close()
    with closing(elsewhere(live, tmp_path)) as again:
        assert again.card.state == {"n": 20}


def test_a_page_fits_the_viewer_in_use_and_is_given_back_when_that_closes(chat):
    live = show(chat, "one", f"root = Surface([Data({json.dumps([{'n': n} for n in range(99)])})])")
    large, small = Mirror(live), Mirror(live)
    for mirror, rows in ((large, 30), (small, 9)):
        mirror.apply(mirror.attachment.handle(Event(ROOT, "resize", rows)).patches)

    def page():
        return next(len(node.props["rows"]) for node in large.tree.by_id.values() if "total" in node.props)

    assert page() == 9
    small.attachment.close()
    assert page() == 30


def test_a_button_says_sent_only_once_the_host_has_its_reply(chat):
    live = show(chat, "one")
    mirror = Mirror(live)

    def mark():
        return next(node.props.get("sent") for node in mirror.tree.by_id.values() if node.kind == "button")

    act(live, "button")
    taken = []
    chat.replies.deliver(lambda posted, _: taken.append(posted.id))
    assert mark() == "waiting"
    chat.replies.settle(taken[0], sent=False)
    assert mark() is None and "may not have reached" in live.warning
    chat.replies.settle(taken[0], sent=True)
    assert mark() is True and live.warning is None


def test_a_send_that_fails_leaves_its_reply_unconfirmed(chat):
    live = show(chat, "one")
    act(live, "button")
    chat.replies.deliver(lambda *_: 1 / 0)
    assert "may not have reached" in live.warning


def test_a_press_on_a_state_that_another_process_has_changed_sends_nothing(chat, tmp_path):
    live = show(chat, "one")
    act(elsewhere(live, tmp_path), "input", 1, "unseen")
    assert act(live, "button").effects == [] and "changed elsewhere" in live.warning
    act(live, "button")
    assert replies(chat) == ["/unseen"]


def test_one_button_in_two_processes_sends_once(chat, tmp_path):
    live = show(chat, "one")
    for each in (elsewhere(live, tmp_path), live, live):
        act(each, "button")
    assert replies(chat) == ["/"]


def test_what_is_typed_elsewhere_while_a_version_is_made_carries_over(chat, tmp_path):
    pane = elsewhere(show(chat, "one"), tmp_path)
    later = chat.delta("two", "genui_render", '{"surfaceID": "ui_a", "code": "root')
    act(pane, "input", 0, "during")
    show(chat, "two", FORM.replace("Go", "Ship"))
    act(pane, "input", 1, "after")
    later.catch_up()
    assert pane.id == later.id and later.card.state == {"a": "during", "b": "after"}
    assert "Ship" in plain_text(pane.tree(), 80)


def test_a_scripts_new_version_keeps_what_was_typed(chat):
    script = 'ui.mount({describe: () => col([TextArea("notes", "Notes"), text("v%d")])})'
    act(show(chat, "one", script % 1, "ui"), "input", 0, "twenty minutes")
    drawn = plain_text(show(chat, "two", script % 2, "ui").tree(), 80)
    assert "twenty minutes" in drawn and "v2" in drawn


def test_a_replaced_version_leaves_memory_and_is_still_drawn(chat):
    first = show(chat, "one")
    act(first, "input", 0, "kept")
    show(chat, "two")
    assert "kept" in plain_text(first.tree(), 80) and not first.loaded


def test_versions_replies_and_notes_made_under_a_lock_are_written_in_order_later(chat, lock, tmp_path):
    lock.execute("BEGIN IMMEDIATE")
    act(chat.cards["one"], "input", 0, "x")
    act(chat.cards["one"], "button")
    act(show(chat, "two"), "input", 1, "y")
    act(show(chat, "three"), "button")
    chat.add_note("A note.")
    assert replies(chat) == ["x/", "x/y"] and "locked" in chat.cards["three"].warning
    lock.execute("ROLLBACK")
    for now in (0, 1):
        chat.tick(now, lambda: None)
    again = Conversation(Store(tmp_path / ".home"), "chat", tmp_path)
    assert [live.call for live in again.sync()] == ["one", "two", "three"]
    act(again.cards["three"], "button")
    assert replies(again) == [] and again.take_notes() == "A note." and chat.cards["three"].warning is None


def test_a_reply_that_is_claimed_under_a_lock_is_not_sent_again_after_a_kill(chat, lock, tmp_path):
    act(chat.cards["one"], "button")
    lock.execute("BEGIN IMMEDIATE")
    assert replies(chat) == ["/"]
    lock.execute("ROLLBACK")
    again = Conversation(Store(tmp_path / ".home"), "chat", tmp_path)
    (live,) = again.sync()
    again.replies.recover(held=())
    assert replies(again) == [] and live.card and "may not have reached" in live.warning


def test_two_processes_that_type_under_a_lock_both_keep_their_text(chat, lock, tmp_path):
    live = chat.cards["one"]
    act(live, "input", 0, "Both:")
    other = elsewhere(live, tmp_path)
    lock.execute("BEGIN IMMEDIATE")
    act(live, "input", 0, "Both: mine")
    act(other, "input", 0, "Both:, theirs")
    lock.execute("ROLLBACK")
    other.store.retry()
    live.store.retry()
    assert live.card.state["a"] == "Both:, theirs mine"


@pytest.mark.parametrize(
    ("base", "mine", "theirs", "result"),
    [
        ({"t": ["a", "b"]}, {"t": ["a", "b", "c"]}, {"t": ["b", "d"]}, {"t": ["b", "d", "c"]}),
        ({}, {"pick": "red"}, {"pick": "blue"}, {"pick": "red"}),
        ({"range": [1, 2]}, {"range": [1, 5]}, {"range": [0, 2]}, {"range": [1, 5]}),
        ({"c": {"1": "a"}}, {"c": {}}, {"c": {"1": "ab", "2": "x"}}, {"c": {"1": "ab", "2": "x"}}),
        ({"c": {"1": "a"}}, {"c": {}}, {"c": {"1": "a", "2": "x"}}, {"c": {"2": "x"}}),
        ({}, {"n": None}, {"m": 0}, {"n": None, "m": 0}),
    ],
)
def test_merging(base, mine, theirs, result):
    states = [json.dumps({"card": {"values": values}}) for values in (base, mine, theirs)]
    assert json.loads(merged(*states))["card"]["values"] == result


def test_a_scripts_states_are_not_mixed_where_one_part_names_another():
    def state(names, **more):
        rows = [{"name": name} for name in names]
        return json.dumps({"card": {"program": {"memory": {"state": {"rows": rows}, **more}}}})

    mine = state("ab", notes={"state.picked": ["same", "state.rows.1"]})
    assert merged(state("a"), mine, state("ca")) == mine
    assert merged(state("a"), state("ab"), state("ca")) == state("cab")


def test_typing_in_a_script_is_joined_beside_parts_that_name_each_other():
    def state(rows, **typed):
        notes = {"state.picked": ["same", "state.rows.1"]}
        memory = {"state": {"rows": rows, "picked": None, **typed}, "notes": notes}
        return json.dumps({"card": {"program": {"memory": memory}}})

    base = state([1, 2], why="ok", who="")
    mine, theirs = state([1, 2, 3], why="ok", who="me"), state([0, 1, 2], why="ok, but", who="")
    assert merged(base, mine, theirs) == state([1, 2, 3], why="ok, but", who="me")


def test_a_fault_in_an_event_is_logged_and_shown_and_the_card_goes_on(chat, monkeypatch, caplog):
    live = show(chat, "one")
    with monkeypatch.context() as patch:
        patch.setattr(type(live.card), "hold", lambda *_: 1 / 0)
        act(live, "input", 0, "x")
    assert "could not do that" in live.warning and "ZeroDivisionError" in caplog.text
    act(live, "input", 0, "y")
    assert live.card.state["a"] == "y" and live.warning is None


def test_verdicts_and_comments_from_two_processes_are_all_kept(chat, lock, tmp_path):
    hunks = "".join(f"@@ -{n}0 +{n}0 @@\n-old {n}\n+new {n}\n" for n in (1, 2))
    (tmp_path / "x.patch").write_text(f"--- a/a.py\n+++ b/a.py\n{hunks}")
    live = show(chat, "two", 'd = read("x.patch")\nroot = Surface([Diff(d, "v")])')
    other = elsewhere(live, tmp_path)
    lock.execute("BEGIN IMMEDIATE")
    for each, keys in (
        (live, ["c", *"mine", "enter", "y"]),
        (other, ["right", "c", *"theirs", "enter", "n"]),
    ):
        controller = Controller(each)
        controller.enter()
        for key in keys:
            controller.key(key)
    lock.execute("ROLLBACK")
    other.store.retry()
    live.store.retry()
    review = live.card.state["v"]
    assert (len(review["accepted"]), len(review["rejected"])) == (1, 1)
    assert sorted(comment["text"] for comment in review["comments"]) == ["mine", "theirs"]


@pytest.mark.parametrize("distinct", [1, 2, 5, 240])
@pytest.mark.parametrize("length", [10, 100, 2000])
def test_edits_at_different_places_of_a_long_text_are_each_made_once(length, distinct):
    pick = random.Random(length)
    vocabulary = [*map("".join, product("tnsr", "aeio", "tnsrl", "eas"))][:distinct]
    for _ in range(10):
        words = pick.choices(vocabulary, k=length)
        mine, theirs = {0: "first", length // 4: "never"}, {length // 2: "soon,", length - 2: "last"}
        *sides, both = (
            {"note": " ".join(edits.get(at, word) for at, word in enumerate(words))}
            for edits in ({}, mine, theirs, mine | theirs)
        )
        states = (json.dumps({"card": {"values": values}}) for values in sides)
        assert json.loads(merged(*states, typed=["note"]))["card"]["values"] == both


def test_differences_are_the_fewest_edits():
    pick = random.Random(0)
    for _ in range(500):
        old, new = (pick.choices("abc", k=pick.randrange(12)) for _ in range(2))
        costs = list(range(len(new) + 1))
        for word in old:
            before, costs = costs, [costs[0] + 1]
            for at, other in enumerate(new):
                costs.append(min(before[at + 1] + 1, costs[-1] + 1, before[at] + (word != other)))
        found = differences(old, new)
        for gone, came in reversed(found):
            old[gone.start : gone.stop] = new[came.start : came.stop]
        assert old == new and sum(max(map(len, pair)) for pair in found) == costs[-1]


@pytest.mark.parametrize(
    ("texts", "result"),
    [
        (("", "/tmp", " a"), " a/tmp"),
        (("ba", "backup", "a ba"), "a backup"),
        (("a//b", "a//b.", "/a//b"), "/a//b."),
    ],
)
def test_edits_within_a_word_or_a_path_are_joined(texts, result):
    states = (json.dumps({"card": {"draft": text}}) for text in texts)
    assert json.loads(merged(*states))["card"]["draft"] == result
