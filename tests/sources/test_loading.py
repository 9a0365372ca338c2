"""Files that are large, or growing: a card goes on while they are read."""

import json
import queue
import re

import pytest
from rigs.operator import Operator, committed

from cuecard.agent.conversation import Conversation
from cuecard.card import ProgrammedCard
from cuecard.render.text import plain_text
from cuecard.sources import Files, file_source, files, growing
from cuecard.sources.engine.client import Client
from cuecard.sources.scratch import scratch_folder
from cuecard.store import Store

ROWS = 40_000
PICK = """rows = read("a.csv")
root = Surface([Data(rows, name="picked"), Text("Sum " + sum(rows.ms)), Button("Send", reply("", $picked)),
  Button("Cancel", reply("No"))])"""
LOG = 'lines = read("a.log", watch=true)\nroot = Surface([Log(lines)])'


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "a.csv").write_text("name,ms\n" + "".join(f"call-{at},2\n" for at in range(ROWS)))
    return tmp_path


def finish(card):
    while card.loading:
        card.wait(5)
        card.tick()
    return plain_text(card.tree(), 200)


def append(path, data):
    with path.open("ab") as file:
        file.write(data)


def test_first_rows_take_keys_and_nothing_that_depends_on_the_rest_is_shown_or_sent(folder):
    person = Operator.of(PICK, reader=Files(folder, background=True))
    card = person.card
    assert card.loading and "call-0" in person.screen and "Reading a.csv" in person.screen
    assert not re.search(r"Sum \d", person.keys("down", "space"))
    assert card.press("Send").effects == [] and card.press("Cancel").effects
    shown = finish(card)
    assert f"Sum {2 * ROWS}" in shown and "Reading" not in shown and card.interval is None
    assert '"call-1"' in card.press("Send").effects[0].text


def test_a_table_that_only_data_shows_is_never_made_into_records(folder):
    reader = Files(folder)
    person = Operator.of(
        'rows = read("a.csv")\nroot = Surface([Data(rows, name="p"), Button("Send", reply("", $p))])',
        reader=reader,
    )
    person.keys("right", "s", "down")
    assert list.__len__(reader.load("read", {"path": "a.csv"}).shown) == 0


def test_a_querys_old_rows_stay_in_view_but_cannot_be_sent(folder):
    program = '$n = 1\nx = sql("select $n * 111 n")\nroot = Surface([Data(x), Button("Send", reply("", x))])'
    card = committed(program, reader=Files(folder, background=True))
    assert "111" in finish(card)
    for n in (2, 3, 4):
        card.set("n", n)
    if card.loading:
        assert card.press("Send").effects == []
    assert "444" in finish(card) and "444" in card.press("Send").effects[0].text


def test_a_followed_log_is_waited_for_and_then_costs_what_was_appended(tmp_path, monkeypatch):
    store, log = Store(tmp_path / "store"), tmp_path / "a.log"
    card = committed(LOG, reader=Files(tmp_path, store.snapshots))
    assert card.model_problems == [] and "Waiting for a.log" in finish(card)
    log.write_bytes(b"line\n" * 100_000)
    card.tick()
    manifest = json.dumps(card.reader.manifest())
    with monkeypatch.context() as patch:
        patch.setattr(file_source, "read_bytes", None)
        for piece in (b"caf\xc3", b"\xa9 \x1b[3", b"1mred\x1b[0m\nnext"):
            append(log, piece)
            card.tick()
    assert "café red\nnext" in finish(card)
    assert json.dumps(card.reader.manifest()) == manifest and len(store.snapshots.names()) == 1
    log.write_text("rotated\n")
    card.tick()
    assert finish(card).split() == ["rotated"]


def test_a_log_goes_on_past_the_limit_with_its_end(tmp_path, monkeypatch):
    for module in (files, growing):
        monkeypatch.setattr(module, "LIMIT", 1000)
    for module in (file_source, growing):
        monkeypatch.setattr(module, "END_BYTES", 300)
    (tmp_path / "a.log").write_text("line\n" * 190)
    card = committed(LOG, tmp_path)
    append(tmp_path / "a.log", b"line\n" * 20 + b"FATAL\n")
    card.tick()
    for one in (card, committed(LOG, tmp_path)):
        assert "FATAL" in finish(one) and "this is its end" in finish(one)


def test_followed_json_lines_wait_for_a_line_to_be_whole(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"n": 1}\n{"n"')
    card = committed('rows = read("a.jsonl", watch=true)\nroot = Text("Sum " + sum(rows.n))', tmp_path)
    assert finish(card).strip() == "Sum 1"
    append(tmp_path / "a.jsonl", b": 2}\n")
    card.tick()
    assert finish(card).strip() == "Sum 3"


def test_a_file_past_the_limit_is_remembered_by_its_fingerprint(folder, monkeypatch):
    monkeypatch.setattr(files, "LIMIT", 1000)
    card = committed('rows = read("a.csv")\nroot = Data(rows)', folder)

    def again():
        reader = Files(folder, {}, manifest=card.reader.manifest())
        return finish(ProgrammedCard.restore(card.save(), reader=reader))

    assert "call-0" in again() and "has changed" not in again()
    append(folder / "a.csv", b"more,1\n")
    assert "a.csv has changed since this card was made" in again()


def test_an_agent_started_in_the_home_folder_is_told_so(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    for source in (("read", {"path": "data.csv"}), ("gitDiff", {})):
        assert "--folder" in Files(tmp_path).load(*source).error


def test_a_tools_result_waits_for_the_shape_without_holding_the_host(folder):
    jobs = queue.Queue()
    conversation = Conversation(Store(folder / "store"), "one", folder, jobs.put)
    result = conversation.call("1", "genui_render", {"title": "t", "code": PICK})
    assert conversation.call("2", "genui_render", {"title": "t", "code": 'root = Text("a")'}).done()
    while not result.done():
        jobs.get(timeout=60)()
    assert "40,000 records: name, ms" in result.result().text
    assert len(conversation.store.snapshots.names()) == 1


def test_each_conversation_reads_its_own_scratch_folder_which_the_guide_names(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    (project := tmp_path / "project").mkdir()
    scratch = scratch_folder("one")
    assert (
        str(scratch)
        in Conversation(Store(tmp_path / "store"), "one", project).run("1", "genui_guide", {}).text
    )
    (scratch / "out.txt").write_text("mine")
    (tmp_path / "outside.txt").write_text("other")
    (scratch / "link.txt").symlink_to(tmp_path / "outside.txt")

    def read(conversation, name):
        return Files(project, conversation=conversation).load("read", {"path": str(scratch / name)})

    assert read("one", "out.txt").value == "mine" and scratch.stat().st_mode & 0o077 == 0
    assert "outside" in read("two", "out.txt").error and str(scratch) in read("one", "link.txt").error


def test_a_cards_queries_share_one_copy_of_its_table(folder, monkeypatch):
    copies, load = [], Client.load
    monkeypatch.setattr(Client, "load", lambda *arguments: copies.append(1) or load(*arguments))
    queries = "".join(f'q{n} = sql("select count(*) + {n} n from rows")\n' for n in range(5))
    program = f'rows = read("a.csv")\n{queries}root = Text("N " + sum((q0 + q1 + q2 + q3 + q4).n))'
    assert f"N {5 * ROWS + 10}" in finish(committed(program, reader=Files(folder, background=True)))
    assert len(copies) == 1
