import json
import random

import pytest
from rigs.cards import Mirror
from rigs.rpc import APPROVALS

from cuecard.agent import conversation as module
from cuecard.agent.conversation import Conversation
from cuecard.agent.tools import OwnCard, Result, Tool
from cuecard.live.saved import SavedCard
from cuecard.nodes import ROOT, Event, Reply
from cuecard.render.text import plain_text
from cuecard.store import Contents, Store

RENDER = "genui_render"


@pytest.fixture
def start(tmp_path):
    """Opens a conversation as a new process would."""
    opened = []

    def start(id="chat"):
        opened.append(Conversation(Store(tmp_path / ".home"), id, tmp_path))
        return opened[-1]

    yield start
    for conversation in opened:
        conversation.close()


def show(chat, call, code=APPROVALS, **more):
    return chat.run(call, RENDER, {"title": "Review", "surfaceID": "ui_a", "code": code, **more})


def text(live):
    return plain_text(live.tree(), 100)


def press(live, label):
    button = next(n for n in live.tree().walk() if n.kind == "button" and n.props.get("text") == label)
    return live.handle(Event(button.id, "press"))


def replies(chat):
    found = []
    chat.replies.deliver(lambda posted, text: (found.append(text), chat.replies.settle(posted.id, sent=True)))
    return found


def claim(chat):
    return chat.store.outbox.claim(chat.id)


def mirror(live):
    seen = Mirror(live)
    return lambda: seen.tree.root.to_node()


def test_a_preview_reads_nothing_sends_nothing_and_is_not_saved(start, tmp_path):
    (tmp_path / "note.txt").write_text("from the file")
    code = 'root = Surface([Text("Hello"), Text(note), Button("Go")])\nnote = read("note.txt")\n'
    chat = start()
    live = chat.delta("one", RENDER, json.dumps({"title": "Greeting", "code": code}))
    press(live, "Go")
    assert "Hello" in text(live) and "Greeting" in text(live) and "from the file" not in text(live)
    assert replies(chat) == [] and chat.store.records() == []
    assert not chat.run("one", RENDER, {"title": "Greeting", "code": code}).is_error
    assert "from the file" in text(live)


def test_streaming_in_any_order_ends_as_a_plain_call_does(start):
    rng = random.Random(3)
    versions = [
        {"code": APPROVALS.replace("of 4", "of 5")},
        {"code": 'counts = Text($approved + "!")', "edit": True},
    ]
    for round in range(24):
        streamed, plain = start(f"streamed{round}"), start(f"plain{round}")
        arguments = {
            "title": "Next 😀",
            "surfaceID": rng.choice(["ui_a", "ui_a", "ui_b"]),
            **rng.choice(versions),
        }
        raw = json.dumps(dict(rng.sample(list(arguments.items()), len(arguments))))
        for chat in (streamed, plain):
            show(chat, "one")
            press(chat.cards["one"], "Approve next")
        live = streamed.delta("two", RENDER, "")
        seen, size = mirror(live), rng.randint(1, 9)
        for at in range(0, rng.choice([len(raw), len(raw) // 2]), size):
            streamed.delta("two", RENDER, raw[at : at + size])
            assert seen() == live.tree()
        result = streamed.run("two", RENDER, arguments)
        assert result == plain.run("two", RENDER, arguments)
        assert result.is_error or seen() == plain.cards["two"].tree()


def test_the_final_text_wins_over_what_was_streamed(start):
    chat = start()
    live = chat.delta("one", RENDER, json.dumps({"code": 'root = Surface([Button("Drop all")])'}))
    show(chat, "one", 'root = Surface([Button("Keep")])')
    assert "Keep" in text(live) and "Drop" not in text(live)


def test_the_result_has_problems_and_shapes_but_no_values(start, tmp_path):
    (tmp_path / "bench.csv").write_text("name,ms\nhunter2,31337\n")
    result = show(start(), "one", 'rows = read("bench.csv")\nroot = Surface([Data(rows), missing])')
    assert not result.is_error
    assert all(part in result.text for part in ("surfaceID ui_a", "name, ms", "missing", "left out"))
    assert "hunter2" not in result.text and "31337" not in result.text


def test_many_problems_make_a_short_result(start):
    names = ", ".join(f"gone{n}" for n in range(60))
    result = show(start(), "one", f'root = Surface([Text("a"), {names}])')
    assert len(result.text.splitlines()) < 25 and result.text.endswith("more)")


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ({"code": None}, "`code`"),
        ({"code": " "}, "`code`"),
        ({"code": "Sorry, I cannot."}, "No card was shown"),
        ({"code": "root = Surface([gone])"}, "gone"),
        ({"code": "x" * 1_100_000}, "1 MB"),
        ({"surfaceID": "a b"}, "`surfaceID`"),
        ({"surfaceID": 7}, "`surfaceID`"),
        ({"edit": "yes"}, "`edit`"),
        ({"edit": True, "surfaceID": "ui_b"}, "The latest are ui_a"),
    ],
)
def test_a_refused_call_leaves_the_earlier_version_working(start, arguments, says):
    chat = start()
    show(chat, "one")
    result = show(chat, "two", **arguments)
    assert result.is_error and says in result.text
    assert list(chat.cards) == ["one"] and len(chat.store.records()) == 1
    press(chat.cards["one"], "Apply")
    assert replies(chat) == ["Apply the 0 approved changes"]


def test_an_edit_keeps_what_the_person_did_while_it_streamed(start):
    chat = start()
    show(chat, "one")
    edit = {"surfaceID": "ui_a", "code": 'counts = Text($approved + " done")', "edit": True}
    later = chat.delta("two", RENDER, json.dumps(edit))
    earlier = chat.cards["one"]
    press(earlier, "Approve next")
    chat.run("two", RENDER, edit)
    assert "1 done" in text(later) and "Review" in text(later)
    assert chat.surface("ui_a") is later and earlier.superseded
    press(earlier, "Apply")
    press(later, "Apply")
    assert replies(chat) == ["Apply the 1 approved changes"]


def test_a_call_that_is_cut_off_changes_nothing(start):
    chat = start()
    show(chat, "one")
    chat.delta("two", RENDER, '{"surfaceID": "ui_a", "code": "root = Surface([Te')
    chat.abandon("two")
    assert list(chat.cards) == ["one"] and chat.cards["one"].card.phase == "live"


def test_a_source_is_read_again_only_when_it_is_restated(start, tmp_path):
    file, source = tmp_path / "note.txt", 'note = read("note.txt")'
    chat = start()
    file.write_text("first")
    show(chat, "one", f"{source}\nroot = Surface([Text(note)])")
    file.write_text("second")
    show(chat, "two", 'root = Surface([Text(note + "!")])', edit=True)
    show(chat, "three", source, edit=True)
    file.write_text("third")
    show(chat, "four", f"{source}\nroot = Surface([Text(note)])")
    file.unlink()
    resumed = start()
    shown = [text(live) for live in resumed.sync()]
    assert all(
        word in card for word, card in zip(["first", "first!", "second!", "third"], shown, strict=True)
    )


def test_resume_has_state_and_sent_marks_and_sends_nothing(start):
    chat = start()
    show(chat, "one")
    for label in ("Approve next", "Apply", "Apply"):
        press(chat.cards["one"], label)
    assert replies(chat) == ["Apply the 1 approved changes"]
    resumed = start()
    resumed.resume(["one"])
    resumed.replies.recover()
    live = resumed.cards["one"]
    press(live, "Apply")
    assert "1 of 4" in text(live) and replies(resumed) == [] and live.warning is None


@pytest.mark.parametrize("claimed", [True, False])
def test_a_reply_in_doubt_is_sent_again_only_by_a_press(start, claimed):
    chat = start()
    show(chat, "one")
    press(chat.cards["one"], "Apply")
    assert not claimed or claim(chat)
    resumed = start()
    (live,) = resumed.sync()
    resumed.replies.recover()
    assert replies(resumed) == [] and "Apply" in text(live) and "may not have reached" in live.warning
    press(live, "Apply")
    press(live, "Apply")
    assert replies(resumed) == ["Apply the 0 approved changes"] and live.warning is None


def test_a_late_confirmation_takes_the_doubt_away(start):
    chat = start()
    show(chat, "one")
    live = chat.cards["one"]
    press(live, "Apply")
    letter = claim(chat)
    chat.replies.settle(letter.id, sent=False)
    assert live.warning
    chat.replies.settle(letter.id, sent=True)
    press(live, "Apply")
    assert live.warning is None and replies(chat) == []


def test_forks_stay_apart_and_a_branch_has_only_its_own_versions(start):
    chat = start()
    show(chat, "one")
    press(chat.cards["one"], "Approve next")
    show(chat, "two")
    fork = start("fork")
    fork.resume(["one", "forgotten"], parents=["chat"])
    press(fork.cards["one"], "Approve next")
    assert list(fork.cards) == ["one"] and "2 of 4" in text(fork.cards["one"])
    parent, again = start(), start("fork")
    parent.resume(["one", "two"])
    again.resume(["one"], parents=["chat"])
    assert parent.cards["one"].superseded and "1 of 4" in text(parent.cards["one"])
    assert "2 of 4" in text(again.cards["one"])


def test_another_process_sees_changes_by_sync(start):
    chat, other = start(), start()
    show(chat, "one")
    (live,) = other.sync()
    seen = mirror(live)
    press(chat.cards["one"], "Approve next")
    assert other.sync() == []
    assert "1 of 4" in plain_text(seen(), 80)
    assert (
        "1 of 4" in text(SavedCard.reopen(other.store, live.id))
        and SavedCard.reopen(other.store, "nosuchid") is None
    )


@pytest.mark.parametrize("state", ["{", "[]", '{"card": {"kind": "genui"}, "files": 3}'])
def test_a_damaged_card_says_so_and_is_not_overwritten(start, state):
    chat = start()
    show(chat, "one")
    record = chat.store.save(chat.cards["one"].record, Contents("", state))
    resumed = start()
    (live,) = resumed.sync()
    assert "damaged" in text(live)
    assert show(resumed, "two", 'a = Text("x")', edit=True).is_error
    resumed.close()
    assert resumed.store.load(record)[1].state == state


def test_cards_work_with_a_damaged_store(start, tmp_path):
    (tmp_path / ".home").mkdir()
    (tmp_path / ".home/cards.sqlite").write_text("no database " * 100)
    chat = start()
    show(chat, "one")
    show(chat, "two", "$approved = 3", edit=True)
    press(chat.cards["two"], "Apply")
    assert len(replies(chat)) == 1 and "damaged" in chat.cards["two"].warning


def test_a_fence_commits_once_and_its_problems_become_one_note(start):
    chat = start()
    code = 'root = Surface([Button("Go"), gone])\n'
    for end in range(len(code)):
        live = chat.fence("message#0", code[:end], closed=False)
    assert chat.take_notes() is None and not live.committed
    for _ in range(2):
        assert chat.fence("message#0", code, closed=True) is live
    resumed = start()
    resumed.sync()
    resumed.fence("message#0", code, closed=True)
    assert resumed.take_notes().count("fence") == 1 and resumed.take_notes() is None
    press(live, "Go")
    assert replies(chat) == ["Go"]


def test_a_tools_own_card_is_out_of_the_models_reach_and_is_answered_once(start, monkeypatch):
    card = OwnCard("Proposal", APPROVALS, {"tab": "t1"})
    tool = Tool(
        "editor",
        "",
        {},
        run=lambda *_: Result("Proposed.", card=card),
        answer=lambda memo, state, _: f"Wrote {state['approved']:g} to {memo['tab']}",
    )
    monkeypatch.setattr(module, "find_tool", {"editor": tool}.__getitem__)
    chat = start()
    result = chat.run("one", "editor", {})
    surface = chat.cards["one"].surface
    assert surface in result.text
    for edit in (True, False):
        assert "belongs to editor" in show(chat, "two", surfaceID=surface, edit=edit).text
    for _ in range(2):
        resumed = start()
        (live,) = resumed.sync()
        for label in ("Approve next", "Apply", "Approve next", "Apply"):
            press(live, label)
    assert replies(start()) == ["Wrote 1 to t1"]


SCRIPT = """
ui.mount({
  describe: () => col([text(`n=${state.n ?? 0}`), ...["Up", "Bad", "Go"].map((key) => button(key, key))]),
  onEvent(ev) {
    if (ev.key === "Up") state.n = (state.n ?? 0) + 1
    if (ev.key === "Bad") throw new Error("broken")
    if (ev.key === "Go") ui.post(`n is ${state.n}`)
  },
})"""


def test_a_script_previews_mounts_posts_and_resumes(start):
    chat = start()
    live = chat.delta("one", "ui", json.dumps({"code": SCRIPT})[:60])
    assert "ui.mount" in text(live)
    assert not chat.run("one", "ui", {"code": SCRIPT}).is_error
    press(live, "Up")
    resumed = start()
    (live,) = resumed.sync()
    assert "n=1" in text(live)
    if press(live, "Go").confirm:
        assert replies(resumed) == []
        assert live.handle(Event(ROOT, "confirm")).effects == [Reply("n is 1")]
    assert replies(resumed) == ["n is 1"]


def test_the_model_hears_of_a_failed_mount_at_once_and_of_a_disabled_card_next_turn(start):
    chat = start()
    failed = chat.run("one", "ui", {"code": "\nui.mount({describe: () => buton('a', 'A')})"})
    assert failed.is_error and "button" in failed.text and "2" in failed.text
    chat.run("two", "ui", {"code": SCRIPT})
    for _ in range(5):
        press(chat.cards["two"], "Bad")
    assert "disabled" in chat.take_notes() and chat.take_notes() is None
