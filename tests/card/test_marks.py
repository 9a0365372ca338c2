"""Marks follow their record, hunk or passage. Each story is checked against a model that holds the things."""

import json
import random

import pytest
from rigs import scripts
from rigs.repository import Repository

from cuecard.card import ProgrammedCard
from cuecard.nodes import ROOT, Event, Reply
from cuecard.sources import Files
from cuecard.store import Store

STORIES = range(12)


class Story:
    """A card on files, which is watched, given new versions, and resumed from what it saved."""

    def __init__(self, folder, program, seed=0):
        self.folder, self.program, self.pick = folder, program, random.Random(seed)
        self.snapshots = Store(folder.parent / "home").snapshots
        self.files = Files(folder, self.snapshots)
        self.card = ProgrammedCard(reader=self.files)
        self._fed()

    def _fed(self):
        self.card.feed(self.program)
        self.card.close()
        self.card.handle(Event(ROOT, "resize", 500))
        assert self.card.problems == []

    def resume(self):
        saved, manifest = json.loads(json.dumps([self.card.save(), self.files.manifest()]))
        self.files = Files(self.folder, self.snapshots, manifest=manifest)
        self.card = ProgrammedCard.restore(saved, reader=self.files)
        self.card.handle(Event(ROOT, "resize", 500))

    def new_version(self, program=None):
        self.program = program or self.program
        self.resume()
        self.card.revise()
        self._fed()

    def node(self, *kinds):
        return next(node for node in self.card.tree().walk() if node.kind in kinds)

    @property
    def page(self):
        return self.node("table", "listing").props

    @property
    def status(self):
        return "".join(span["t"] for span in self.page.get("status", ()))

    def send(self, type, value):
        self.card.handle(Event(self.node("table", "listing").id, type, value))

    def keys_on(self, row, *keys):
        self.send("select", row["id"])
        for key in keys:
            self.send("key", key)

    def comment(self, row, text):
        self.keys_on(row, "c")
        self.card.handle(Event(self.node("input").id, "send", text))

    def row(self, text):
        return next(row for row in self.page["rows"] if row["text"] == text)

    def reply(self):
        """What a press sends. The counter keeps the button from resting."""
        self.card.set("n", self.card.state["n"] + 1)
        (reply,) = self.card.press("Send").effects
        return json.loads(reply.text.split("\n")[1])


def card(source, view):
    send = 'Button("Send", reply("Take " + $n, $v))'
    return f'$n = 0\n$only = ""\ndata = {source}\nroot = Surface([Text($only), {view}, {send}])\n'


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "work").mkdir()
    return tmp_path / "work"


def write_rows(folder, rows):
    (folder / "rows.json").write_text(json.dumps(rows))


FILTERED = 'filter(data, r => $only == "" || r.team == $only)'


@pytest.mark.parametrize("has_ids", [False, True])
@pytest.mark.parametrize("seed", STORIES)
def test_every_reply_has_the_records_that_were_ticked(folder, monkeypatch, seed, has_ids):
    if seed % 2:
        # Many ticks take another way.
        monkeypatch.setattr("cuecard.catalog.marks.ticks._FEW", 1)
    serial = iter(range(10**6))
    key, pick = "id" if has_ids else "name", random.Random(seed)

    def record():
        return {key: f"r{next(serial)}", "team": pick.choice("ab"), "age": 0}

    rows, ticked, only = [record() for _ in range(6)], [], ""
    write_rows(folder, rows)
    story = Story(folder, card('read("rows.json", watch=true)', f'Data({FILTERED}, name="v")'))
    for _ in range(40):
        shown = [row for row in rows if only in ("", row["team"])]
        step = pick.choice(["tick", "tick", "tick", "change", "change", "filter", "resume", "reply"])
        if step == "tick" and shown:
            at = pick.randrange(len(shown))
            story.send("tick", story.page["rows"][at]["id"])
            others = [row for row in ticked if row is not shown[at]]
            ticked = others if len(others) < len(ticked) else [*ticked, shown[at]]
        elif step == "change":
            row = pick.choice(rows)
            match pick.choice(["insert", "delete", "reorder", "edit"]):
                case "insert":
                    rows.insert(pick.randrange(len(rows)), record())
                case "delete" if len(rows) > 2:
                    rows.remove(row)
                case "reorder":
                    pick.shuffle(rows)
                case "edit" if has_ids:
                    row.update(age=next(serial), team=pick.choice("ab"))
                case "edit":
                    rows[rows.index(row)] = row | {"age": next(serial)}
            write_rows(folder, rows)
            pick.choice([story.card.tick, story.new_version])()
        elif step == "filter":
            story.card.set("only", only := pick.choice(["", "a", "b"]))
        elif step == "resume":
            story.resume()
        expected = [row for row in rows if any(row is one for one in ticked)]
        assert (story.reply() if step == "reply" else story.card.state["v"]) == expected
        shown = [row for row in rows if only in ("", row["team"])]
        assert [row["tick"] == "on" for row in story.page["rows"]] == [row in expected for row in shown]
        hidden = sum(row not in shown for row in expected)
        assert (f"{hidden} more ticked" in story.status) == bool(hidden)


@pytest.mark.parametrize("seed", STORIES)
def test_every_reply_has_the_verdicts_and_comments_that_were_given(folder, seed):
    """Each file has slots ten lines apart. Changes repeat, so their text alone cannot tell them apart."""
    pick, serial = random.Random(seed), iter(range(10**6))
    names, slots = ("a.txt", "b.txt"), range(5, 60, 10)
    base = {name: ["same" if at in slots else f"{name} line {at}" for at in range(60)] for name in names}
    changes = {(name, at): ["other"] for name in names for at in slots if pick.random() < 0.6}
    repository = Repository(folder)
    repository.commit({name: "\n".join(lines) + "\n" for name, lines in base.items()})
    verdicts, comments, only = {}, {}, ""

    def write():
        texts = {
            name: [changes.get((name, at), [line]) for at, line in enumerate(base[name])] for name in names
        }
        repository.write(
            {name: "".join(f"{line}\n" for run in text for line in run) for name, text in texts.items()}
        )

    def line_of(slot):
        above = (len(lines) - 1 for (name, at), lines in changes.items() if name == slot[0] and at < slot[1])
        return slot[1] + 1 + sum(above)

    def id_of(slot):
        return f"{slot[0]}:{line_of(slot) - 3}-{line_of(slot) + len(changes[slot]) + 2}"

    write()
    view = 'Diff(filter(data, h => $only == "" || h.file == $only), "v")'
    story = Story(folder, card("gitDiff()", view))
    for _ in range(25):
        step = pick.choice(["decide", "decide", "comment", "change", "change", "filter", "resume", "reply"])
        shown = [slot for slot in sorted(changes) if only in ("", slot[0])]
        if step in ("decide", "comment") and shown:
            if "hidden" in story.status:
                story.send("key", "d")
            slot = pick.choice(shown)
            row = next(
                r
                for r in story.page["rows"]
                if (r["type"], r.get("lang"), r.get("new")) == ("add", slot[0], line_of(slot))
            )
            if step == "decide":
                story.keys_on(row, key := pick.choice("ynu"))
                verdicts[slot] = {"y": "accepted", "n": "rejected", "u": "undecided"}[key]
            elif slot not in comments.values():
                story.comment(row, text := f"remark {next(serial)}.")
                comments[text] = slot
        elif step == "change":
            slot = pick.choice(names), pick.choice(slots)
            # What has been there once does not come again, or its marks would rightly return with it.
            new = [f"edit {next(serial)}" for _ in range(pick.randint(1, 3))]
            if slot in changes and len(changes) > 1 and pick.random() < 0.5:
                del changes[slot]
            else:
                changes[slot] = new
            verdicts.pop(slot, None)
            comments = {text: None if on == slot else on for text, on in comments.items()}
            write()
            story.new_version()
        elif step == "filter":
            story.card.set("only", only := pick.choice(["", *names]))
        elif step == "resume":
            story.resume()
        review = story.reply() if step == "reply" else story.card.bound("v")
        for word in ("accepted", "rejected"):
            assert review[word] == [id_of(slot) for slot in sorted(verdicts) if verdicts[slot] == word]
        places = {
            one["text"]: None if one.get("outdated") else (one["file"], one["lines"])
            for one in review["comments"]
        }
        assert places == {text: slot and (slot[0], str(line_of(slot))) for text, slot in comments.items()}
        if step == "reply":
            comments = {}


@pytest.mark.parametrize("view", ['Code(data, name="v")', 'Markdown(data, "v")'])
@pytest.mark.parametrize("seed", STORIES)
def test_every_reply_has_each_comment_on_the_passage_that_it_was_made_on(folder, seed, view):
    pick, serial = random.Random(seed), iter(range(10**6))
    passages, comments = [f"Passage {next(serial)} of it." for _ in range(8)], {}

    def write():
        (folder / "plan.md").write_text("\n\n".join(passages) + "\n")

    write()
    story = Story(folder, card('read("plan.md", watch=true)', view))
    for _ in range(40):
        step, at = (
            pick.choice(["comment", "change", "change", "resume", "reply"]),
            pick.randrange(len(passages)),
        )
        if step == "comment" and passages[at] not in comments.values():
            row = next(row for row in story.page["rows"] if row.get("new") == 2 * at + 1)
            story.comment(row, text := f"remark {next(serial)}.")
            comments[text] = passages[at]
        elif step == "change":
            new = f"Passage {next(serial)} of it."
            passages[at : at + 1] = pick.choice([[new, passages[at]], [new], [new] * (len(passages) < 3)])
            if pick.random() < 0.3:
                pick.shuffle(passages)
            write()
            pick.choice([story.card.tick, story.new_version])()
        elif step == "resume":
            story.resume()
        sent = story.reply() if step == "reply" else story.card.bound("v")
        assert {one["text"]: one["quote"] for one in sent} == comments
        for one in sent:
            is_there = one["quote"] in passages
            assert one.get("outdated", False) != is_there
            assert not is_there or one["lines"] == str(2 * passages.index(one["quote"]) + 1)
        if step == "reply":
            comments = {}


def ticking(folder, rows, view, *ticked):
    write_rows(folder, rows)
    story = Story(folder, card('read("rows.json")', view))
    for at in ticked:
        story.send("tick", story.page["rows"][at]["id"])
    return story


def test_a_tick_on_a_record_that_has_gone_is_named_and_can_be_dropped(folder):
    story = ticking(folder, [{"branch": "old-spike"}, {"branch": "main"}], 'Data(data, name="v")', 0)
    write_rows(folder, [{"branch": "main"}])
    story.new_version()
    assert "1 outdated, not sent: old-spike" in story.status
    assert story.card.state["v"] == []
    story.send("key", "x")
    assert "outdated" not in story.status


def test_a_tick_does_not_pass_to_an_equal_record_that_is_left(folder):
    story = ticking(folder, [{"job": "lint"}, {"job": "lint"}], 'Data(data, name="v")', 0)
    write_rows(folder, [{"job": "lint"}])
    story.new_version()
    assert story.card.state["v"] == [] and "1 outdated" in story.status


@pytest.mark.parametrize("rows", [FILTERED, f"map({FILTERED}, r => {{name: r.name, pay: r.pay}})"])
def test_a_tick_does_not_pass_to_a_namesake_that_a_formula_brings_in(folder, rows):
    people = [{"name": "Ann", "id": "ann", "team": team, "pay": pay} for team, pay in (("a", 1), ("b", 2))]
    story = ticking(folder, people, f'Data({rows}, name="v")')
    story.card.set("only", "a")
    story.send("key", "space")
    story.card.set("only", "b")
    story.new_version()
    assert [row["tick"] for row in story.page["rows"]] == ["off"]
    assert [record["pay"] for record in story.reply()] == [1]


def test_a_tick_stays_on_a_row_that_a_formula_works_out_anew(folder):
    view = 'Data(map(data, r => {item: r.item, cost: $n * 10}), name="v")'
    story = ticking(folder, [{"item": "pen"}, {"item": "ink"}], view, 1)
    assert story.reply() == [{"item": "ink", "cost": 10}]


def test_a_record_that_an_action_removes_from_state_is_not_sent(folder):
    todo = '$todo = [{job: "a"}, {job: "b"}]\n'
    todo += 'drop = Button("Drop", set($todo, filter($todo, t => t.job != "a")))\n'
    story = Story(folder, todo + card("[]", 'Data($todo, name="v"), Text(count(data)), drop'))
    story.send("key", "space")
    story.card.press("Drop")
    assert story.reply() == []


@pytest.mark.parametrize("only", ["", "a"])
def test_many_ticks_are_saved_briefly_and_follow_a_changed_file(folder, only):
    rows = [{"n": n, "team": "ab"[n % 2], "words": "many " * 20} for n in range(1000)]
    story = ticking(folder, rows, f'Data({FILTERED}, name="v")')
    story.send("key", "a")
    story.card.set("only", only)
    assert len(json.dumps(story.card.save())) < 8000
    write_rows(folder, [{"n": -1, "team": "a"}, *rows[:0:-1]])
    story.new_version()
    assert story.card.state["v"] == rows[:0:-1]


def test_marks_outlast_a_file_that_is_missing_for_a_while(folder):
    write_rows(folder, [{"n": 1}, {"n": 2}])
    story = Story(folder, card('read("rows.json", watch=true)', 'Data(data, name="v")'))
    story.send("key", "space")
    for text in ("[{", "[]", '[{"n": 2}, {"n": 1}]'):
        (folder / "rows.json").write_text(text)
        story.card.tick()
        story.resume()
    assert story.card.state["v"] == [{"n": 1}]


def commenting(folder, text, on):
    (folder / "a.py").write_text(text)
    story = Story(folder, card('read("a.py")', 'Code(data, name="v")'))
    story.comment(story.page["rows"][on], "Why?")
    return story


def test_a_comment_does_not_pass_to_an_equal_line_when_its_own_is_edited(folder):
    text = "def a():\n    return None\n\ndef b():\n    return None\n"
    story = commenting(folder, text, 1)
    (folder / "a.py").write_text("import x\n" + text.replace("None", "1", 1))
    story.new_version()
    assert story.reply() == [{"lines": "3", "quote": "    return None", "text": "Why?", "outdated": True}]


def test_a_comment_stays_with_its_own_text_when_a_formula_shows_another(folder):
    texts = 'a = "the same line\\nfirst"\nb = "the same line\\nsecond"\n'
    story = Story(folder, texts + card("[]", 'Code($only ? b : a, name="v"), Text(count(data))'))
    story.comment(story.row("the same line"), "Why?")
    story.card.set("only", "b")
    assert "comment" not in [row["type"] for row in story.page["rows"]]
    assert "1 on text that is not shown" in story.status
    assert len(story.reply()) == 1


def test_a_sent_comment_is_sent_again_only_if_reopened_or_undelivered(folder):
    story = commenting(folder, "one\ntwo\n", 0)
    button = story.node("button").id
    assert len(story.reply()) == 1 == len(story.card.state["v"])
    assert story.card.press("Send").effects == []
    story.resume()
    story.card.track(button, "unconfirmed")
    assert len(story.card.bound("v")) == 1
    story.card.track(button, "sent")
    assert story.card.press("Send").effects == []
    assert story.reply() == [] and story.row("Why?")["detail"] == "sent"
    story.keys_on(story.row("Why?"), "e")
    story.card.handle(Event(story.node("input").id, "send", "Why?"))
    assert len(story.reply()) == 1


def test_a_message_without_the_comments_leaves_them_unsent(folder):
    story = commenting(folder, "one\n", 0)
    story.new_version(
        story.program.replace("Text($only)", 'Text($only), Button("Count", reply("I have " + count($v)))')
    )
    story.card.press("Count")
    assert len(story.reply()) == 1


PATCH = json.dumps("--- a/f\n+++ b/f\n@@ -1 +1 @@\n-old\n+new\n")


def test_no_value_from_a_program_counts_as_entered(folder):
    story = Story(folder, card(PATCH, 'Diff(data, "v")'))
    story.send("key", "n")
    assert [word for _, word in story.card.held("v").entered()] == ["rejected"]
    saved = story.card.save()["marks"]["v"]
    for forged in ({"rejected": ["f:1-1"]}, saved):
        plant = f'$v = null\nroot = Surface([Text($v), Button("Plant", set($v, {json.dumps(forged)}))])'
        story = Story(folder, plant)
        story.card.press("Plant")
        story.new_version(card(PATCH, 'Diff(data, "v")'))
        assert story.card.held("v").entered() == []


@pytest.mark.parametrize(
    ("name", "block"), [("a.md", "Markdown(data)"), ("b.svg", 'Text(data), Figure("b.svg", "B")')]
)
def test_any_drawn_file_that_has_changed_is_named_before_a_press(folder, name, block):
    (folder / "a.md").write_text("Add an index")
    (folder / "b.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"/>')
    story = Story(
        folder, f'data = read("a.md")\nroot = Surface([{block}, Button("Approve", reply("Do it"))])'
    )
    (folder / name).write_text("Drop the users table")
    (reply,) = story.card.preview(story.node("button").id)
    assert reply.caution == f"Changed since this card was made: {name}"


def tick_options(story, *labels):
    for label in labels:
        story.send("tick", next(row["id"] for row in story.page["rows"] if row["cells"] == [label]))


@pytest.mark.parametrize(
    ("data", "options", "sent"),
    [
        ('["a", "b", "c"]', "filter(data, one => one != $only)", ["a", "b"]),
        ('[{label: "a", value: 1}, {label: "b", value: 2}]', "filter(data, o => o.label != $only)", [1, 2]),
        ('[{n: "a"}, {n: "b"}]', "map(filter(data, r => r.n != $only), r => r.n)", ["a", "b"]),
        (
            '[{n: "a"}, {n: "b"}]',
            "map(filter(data, r => r.n != $only), r => {label: r.n, value: {job: r.n}})",
            [{"job": "a"}, {"job": "b"}],
        ),
    ],
)
def test_an_option_that_a_formula_hides_keeps_its_tick(folder, data, options, sent):
    story = Story(folder, card(data, f'Checklist("v", "Pick", {options})'))
    tick_options(story, "a")
    story.card.set("only", "a")
    tick_options(story, "b")
    for step in (story.resume, story.new_version, story.resume):
        assert "1 more ticked, hidden: a" in story.status
        story.card.set("n", story.card.state["n"] + 1)
        assert story.card.preview(story.node("button").id)[0].caution == "Ticked, though hidden: a"
        assert sorted(story.reply(), key=str) == sent
        step()
    story.send("key", "x")
    assert story.reply() == sent[1:]


@pytest.mark.parametrize(
    ("data", "options"),
    [
        ("0", '$only == "" ? ["a", "both"] : ["b", "both"]'),
        ('{py: ["a", "both"], js: ["b", "both"]}', '$only == "" ? data.py : data.js'),
        ('[{id: "", has: ["a"]}, {id: "js", has: ["b"]}]', 'find(data, "id", $only).has'),
    ],
)
def test_a_tick_on_another_lists_option_is_named_and_not_sent(folder, data, options):
    story = Story(folder, card(data, f'Text("" + (data == 1)), Checklist("v", "Pick", {options})'))
    tick_options(story, "a")
    story.card.set("only", "js")
    tick_options(story, "b")
    story.resume()
    assert "1 outdated, not sent: a" in story.status and story.card.state["v"] == ["b"]
    story.card.set("only", "")
    assert story.reply() == ["a"]


@pytest.mark.parametrize("seed", STORIES)
def test_every_reply_has_the_options_that_were_ticked(folder, seed):
    serial, pick = iter(range(10**6)), random.Random(seed)

    def record():
        # A branch that has gone may still be another's base.
        return {"name": f"r{next(serial)}", "team": pick.choice("ab"), "base": "r0"}

    rows, ticked, only = [record() | {"team": team} for team in "ababab"], set(), ""
    write_rows(folder, rows)
    options = f"map({FILTERED}, r => r.name)"
    story = Story(folder, card('read("rows.json")', f'Checklist("v", "Pick", {options})'))
    for _ in range(40):
        shown = [row["name"] for row in rows if only in ("", row["team"])]
        step = pick.choice(["tick", "tick", "tick", "change", "filter", "resume"])
        if step == "tick":
            tick_options(story, name := pick.choice(shown))
            ticked ^= {name}
        elif step == "change":
            gone = rows.pop(pick.randrange(len(rows)))
            ticked.discard(gone["name"])
            rows.append(record() | {"team": gone["team"]})
            pick.shuffle(rows)
            write_rows(folder, rows)
            story.new_version()
        elif step == "filter":
            story.card.set("only", only := pick.choice(["", "a", "b"]))
        else:
            story.resume()
        assert story.reply() == [row["name"] for row in rows if row["name"] in ticked]


KEYS = [
    *"ynuYNUcCvexzmt/+-dfwsip[]a1",
    "enter",
    "escape",
    "up",
    "down",
    "left",
    "right",
    "end",
    "pageup",
    "pagedown",
]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("source", "view"),
    [
        ("gitDiff()", 'Diff(filter(data, h => h.file != $only), "v", [{at: "a.md:9", text: "A note"}])'),
        ('read("a.md")', 'Markdown(data, "v")'),
        ('read("a.md")', 'Code(data, lines="3-40", name="v")'),
    ],
    ids=["diff", "prose", "code"],
)
def test_after_any_keys_and_rounds_a_resumed_card_draws_the_same(folder, seed, source, view):
    pick, repository = random.Random(seed), Repository(folder)
    forms = [
        "",
        "",
        "# Head",
        "- item",
        "  - inner",
        "```",
        "| a | b |",
        "|-|-|",
        "\ttext",
        "> quoted",
        "1. step",
    ]
    base = [pick.choice([*forms, f"line {n}", f"line {n}"]) for n in range(60)]
    repository.commit({"a.md": "\n".join(base), "b.txt": "b\n", "uv.lock": "1\n", "gone": "x\n"})
    (folder / "gone").unlink()

    def edit():
        at = pick.randrange(len(base) + 1)
        base[at : at + pick.randrange(3)] = pick.choices([*forms, "new"], k=pick.randrange(4))
        others = {name: pick.choice(["b\n", " b\n", "1\n", "\0"]) for name in ("b.txt", "uv.lock")}
        repository.write({"a.md": "\n".join(base)} | others)

    edit()
    story = Story(folder, card(source, view))
    for _ in range(250):
        story.card.handle(Event(ROOT, "resize", 9))
        target, chance = story.node("input", "button"), pick.random()
        if chance < 0.04:
            edit()
            story.new_version()
        elif chance < 0.07:
            story.reply()
            story.card.set("only", pick.choice(["", "a.md"]))
        elif target.kind == "input" and chance < 0.9:
            story.card.handle(
                Event(target.id, pick.choice(["change", "send", "send", "cancel", "discard"]), "e")
            )
        elif chance < 0.8:
            story.send("key", pick.choice(KEYS))
        else:
            rows = story.card.rows(story.node("table", "listing").id, pick.randrange(60), 30)["rows"]
            ids = [row["id"] for row in rows] or [""]
            story.send(
                *pick.choice(
                    [("select", pick.choice(ids)), ("range", pick.choices(ids, k=2)), ("scroll", -3)]
                )
            )
        ids = [row["id"] for row in story.page["rows"]]
        assert len(set(ids)) == len(ids) and story.page.get("cursor") in (None, *ids)
        assert story.card.problems == []
    story.card.handle(Event(ROOT, "resize", 9))
    before = story.card.tree(), story.card.state
    story.resume()
    story.card.handle(Event(ROOT, "resize", 9))
    assert (story.card.tree(), story.card.state) == before


def test_a_scripts_ticks_and_verdicts_follow_what_it_describes():
    card = scripts.mount("""
        const hunk = (at, word) => `@@ -${at} +${at + (state.shift ?? 0)} @@\\n-old\\n+${word}\\n`
        ui.mount({
          describe: () => col([
            Data(state.shift ? [{job: "b"}, {job: "c"}] : [{job: "a"}, {job: "b"}], {name: "p"}),
            Diff(hunk(1, state.shift ? "other" : "new") + hunk(9, "kept"), "v"),
            button("go", "Go"),
          ]),
          onEvent(event) { if (event.key === "go") state.shift = 1 },
        })""")
    for kind, key in (("table", "a"), ("listing", "N")):
        scripts.send(card, scripts.find(card, kind), "key", key)
    scripts.press(card, "Go")
    assert card.state["p"] == [{"job": "b"}]
    assert (card.state["v"]["rejected"], card.state["v"]["undecided"]) == (["diff:10-10"], ["diff:2-2"])
    card.release()


def test_what_a_script_filters_out_keeps_its_tick_and_what_it_deletes_does_not():
    card = scripts.mount("""
        state.rows = [{job: "a"}, {job: "b"}, {job: "c"}]
        ui.mount({
          describe: () => col([
            Input("q", "Find"),
            Data(state.rows.filter(row => row.job.includes(state.q ?? "")), {name: "p"}),
            button("go", "Delete"),
          ]),
          onEvent(event) { if (event.key === "go") state.rows.shift() },
        })""")
    for key in ("space", "down", "space"):
        scripts.send(card, scripts.find(card, "table"), "key", key)
    ticked = [{"job": "a"}, {"job": "b"}]
    card.set("q", "c")
    assert card.state["p"] == ticked and "2 more ticked, hidden" in scripts.words(card)
    card.release()
    card = type(card).restore(json.loads(json.dumps(card.save())), scripts.Kernel(scripts.SHARED))
    assert card.state["p"] == ticked
    card.set("q", "")
    assert card.state["p"] == ticked and "hidden" not in scripts.words(card)
    scripts.press(card, "Delete")
    assert card.state["p"] == [{"job": "b"}] and "1 outdated" in scripts.words(card)
    card.set("q", "c")
    scripts.press(card, "Delete")
    assert card.state["p"] == []
    card.release()


@pytest.mark.parametrize(
    "field", ['Data(shown().map(job => ({job})), {name: "p"})', 'Checklist("p", "Jobs", shown())']
)
@pytest.mark.parametrize("home", ["state.jobs", "globalThis.jobs"])
def test_a_tick_on_what_a_scripts_field_deleted_is_never_sent_unknowingly(field, home):
    card = scripts.mount(f"""
        {home} = ["a", "b", "c"]
        const shown = () => {home}.filter(job => job !== state.hide)
        ui.mount({{
          describe: () => col([Input("hide", "Hide"), Input("drop", "Drop"), {field}, button("go", "Go")]),
          onEvent(event) {{
            if (event.key === "drop") {home} = {home}.filter(job => job !== state.drop)
            if (event.key === "go") ui.post(state.p.map(one => one.job ?? one).sort().join())
          }},
        }})""")
    scripts.send(card, scripts.find(card, "table"), "key", "a")
    card.set("hide", "a")
    assert [*scripts.press(card, "Go").confirm] == [Reply("a,b,c", "Ticked, though hidden: a")]
    card.set("drop", "a")
    card.set("drop", "b")
    [reply] = scripts.press(card, "Go").confirm
    if home == "state.jobs":
        assert reply == Reply("c") and "2 outdated, not sent" in scripts.words(card)
    else:
        assert reply.text == "a,b,c" and sorted(reply.caution[-4:].split(", ")) == ["a", "b"]
    card.release()


@pytest.mark.parametrize("view", ['Code(text, name="v")', 'Markdown(text, "v")'])
def test_text_that_streams_in_after_its_field_takes_comments(folder, view):
    story = Story(folder, f'root = Surface([{view}])\ntext = "Late"')
    story.comment(story.row("Late"), "Why?")
    assert story.card.state["v"] == [{"lines": "1", "quote": "Late", "text": "Why?"}]
