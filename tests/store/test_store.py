import json
import os
import resource
import shutil
import sqlite3
import stat
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from cuecard.cli import main
from cuecard.cli.built_in import kept_file
from cuecard.sources.built_in import kept
from cuecard.sources.scratch import scratch_folder
from cuecard.store import Contents, Message, Outdated, Record, Store, Unwritable, connection, new_id
from cuecard.store.snapshots import Snapshots


def record(call="call", conversation="chat", surface=None, title="Title"):
    return Record(new_id(), conversation, call, surface or f"ui_{call}", "genui_render", title, "/work")


def state(store, saved):
    return store.load(saved)[1].state


def python(code, *words, **options):
    return subprocess.Popen([sys.executable, "-c", code, *map(str, words)], stdout=subprocess.PIPE, **options)


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.setenv("CUECARD_HOME", str(tmp_path / "home"))
    with closing(Store(tmp_path / "home")) as opened:
        yield opened


def test_another_process_finds_the_latest_save(store, tmp_path):
    saved = store.save(record(), Contents("program", "one"))
    store.save(saved, Contents("program", "two"))
    other = Store(tmp_path / "home")
    assert [(found.id, found.revision) for found in other.records("chat")] == [(saved.id, 2)]
    assert other.load(saved)[1] == Contents("program", "two")
    assert other.records("another") == []


def test_only_the_user_can_read_it(store, tmp_path):
    store.save(record(), Contents("", "", frozenset([store.snapshots.put(b"rows")])))
    paths = [tmp_path / "home", *(tmp_path / "home").rglob("*")]
    assert len(paths) >= 5
    assert [path for path in paths if stat.S_IMODE(path.stat().st_mode) & 0o077] == []


def test_a_save_that_began_from_an_older_revision_writes_nothing(store):
    first = store.save(record(), Contents("p", "one"))
    second = store.save(first, Contents("p", "two"))
    with pytest.raises(Outdated):
        store.save(first, Contents("p", "stale"), [Message("Go", "button")])
    with pytest.raises(Outdated):
        store.save(record("next"), Contents("p", "from one"), replaces=first)
    assert store.records() == [second] and state(store, first) == "two" and store.outbox.claim("chat") is None
    store.save(record("next"), Contents("p", "from two"), replaces=second)
    with pytest.raises(Outdated):
        store.save(second, Contents("p", "typed into the replaced version"))


def test_a_reply_never_moves_backwards(store):
    card = store.save(record(), Contents("", ""), [Message("one", "a"), Message("two", "b")])
    assert store.outbox.claim("chat", "ui_other") is None
    one, two = store.outbox.claim("chat"), store.outbox.claim("chat", "ui_call")
    store.outbox.settle(one.id, sent=True)
    store.outbox.settle(one.id, sent=False)
    store.outbox.settle(two.id, sent=False)
    assert [posted.status for posted in store.outbox.of_card(card.id)] == ["sent", "unconfirmed"]
    assert store.outbox.claim("chat") is None


def test_processes_that_share_a_new_store_claim_each_reply_once(tmp_path):
    code = """
import json, pathlib, sys
from cuecard.store import *
store, name, claimed = Store(pathlib.Path(sys.argv[1]), patience=30), sys.argv[2], []
card = Record(new_id(), "chat", name, "ui", "tool", "", "")
sys.stdin.read()
for n in range(60):
    card = store.save(card, Contents("", str(n)), [Message(f"{name}{n}", "button")])
    while n % 7 == 3 and (posted := store.outbox.claim("chat")):
        claimed.append(posted.message.text)
print(json.dumps([store.trouble, claimed]))
"""
    agents = [python(code, tmp_path / "home", name, stdin=subprocess.PIPE) for name in "abc"]
    for agent in agents:
        agent.stdin.close()
    outcomes = [json.loads(agent.stdout.read()) for agent in agents]
    assert [(agent.wait(), trouble) for agent, (trouble, _) in zip(agents, outcomes, strict=True)] == [
        (0, None)
    ] * 3
    claimed = [text for _, texts in outcomes for text in texts]
    assert sorted(claimed) == sorted(f"{name}{n}" for name in "abc" for n in range(60))


def spoil_pages(path):
    with open(path, "r+b") as file:
        file.seek(4096)
        file.write(b"\xff" * (path.stat().st_size - 4096))


def sql(statement):
    def run(path):
        with closing(sqlite3.connect(path)) as connection:
            connection.execute(statement)

    return run


@pytest.mark.parametrize(
    ("harm", "cause"),
    [
        (lambda path: path.write_bytes(b"These are my notes.\n" * 300), "damaged"),
        (spoil_pages, "damaged"),
        (lambda path: os.truncate(path, 5000), "damaged"),
        (sql("PRAGMA user_version = 2"), "format 2, which needs a newer Cuecard"),
        (sql("PRAGMA application_id = 7"), "another program"),
    ],
)
def test_an_unusable_file_is_named_and_left_alone(store, tmp_path, harm, cause, capsys):
    store.save(record(), Contents("", ""))
    store.close()
    path = tmp_path / "home/cards.sqlite"
    harm(path)
    before = path.read_bytes()
    with pytest.raises(Unwritable):
        store.save(record("new"), Contents("p", "s"))
    assert cause in store.trouble and str(path) in store.trouble
    assert (main(["list"]), main(["forget", "--all"])) == (1, 1)
    assert capsys.readouterr().err.count(cause) == 2
    store.close()
    assert path.read_bytes() == before


def test_a_folder_that_cannot_be_made(tmp_path):
    (tmp_path / "file").touch()
    store = Store(tmp_path / "file/home")
    digest = store.snapshots.put(b"rows")
    with pytest.raises(Unwritable):
        store.save(record(), Contents("p", "s"))
    assert store.snapshots.get(digest) == b"rows"
    assert "not being saved" in store.trouble


def test_when_no_more_can_be_written_earlier_cards_and_new_replies_survive(store, tmp_path):
    earlier = store.save(record("earlier"), Contents("p", "kept"))
    store.close()
    code = """
import json, pathlib, sys
from cuecard.store import *
store = Store(pathlib.Path(sys.argv[1]))
digest = store.snapshots.put(b"x" * 400_000)
big = Record(new_id(), "chat", "big", "ui", "", "", "")
try:
    store.save(big, Contents("x" * 400_000, ""), [Message("Go", "b")])
except Unwritable:
    store.outbox.hold(big.id, "chat", "ui", [Message("Go", "b")])
reply = store.outbox.claim("chat")
found = [store.load(store.record(sys.argv[2]))[1].state, reply.message.text, len(store.snapshots.get(digest))]
print(json.dumps([store.trouble, found]))
"""
    limit = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))  # noqa: E731
    trouble, found = json.loads(
        python(code, tmp_path / "home", earlier.id, preexec_fn=limit).communicate()[0]
    )
    assert "Cards are not being saved" in trouble
    assert found == ["kept", "Go", 400_000]
    assert [saved.call for saved in store.records()] == ["earlier"] and store.trouble is None
    assert list((tmp_path / "home/snapshots").iterdir()) == []


@pytest.mark.parametrize("harm", ["cat /dev/zero > $0/filler", "mount -o remount,ro $0"])
def test_a_disk_that_is_full_or_read_only_from_the_start_still_gives_its_cards(store, tmp_path, harm):
    earlier = store.save(record("earlier"), Contents("p", "kept"))
    store.close()
    code = """
import json, pathlib, sys
from cuecard.store import *
store = Store(pathlib.Path(sys.argv[1]))
print(json.dumps([store.load(store.record(sys.argv[2]))[1].state, store.trouble]))
"""
    disk = tmp_path / "disk"
    disk.mkdir()
    script = f'mount -t tmpfs -o size=1m none $0 && cp $0/../home/* $0 || exit; {harm}; exec "$@"'
    words = ["unshare", "-rm", "sh", "-c", script, disk, sys.executable, "-c", code, disk, earlier.id]
    found, trouble = json.loads(subprocess.run(words, capture_output=True, check=True).stdout)
    assert "Cards are not being saved" in trouble and found == "kept"


def test_past_the_limit_only_the_snapshots_of_replaced_versions_go(store, capsys, monkeypatch):
    store.snapshots.limit = 450

    def card(call, age, **more):
        digest = store.snapshots.put(call.encode().ljust(100))
        os.utime(store.snapshots.folder / digest, (age, age))
        store.save(record(call, **more), Contents("", "", frozenset([digest])))
        return digest

    oldest = card("review", 1)
    _, *versions = (card(f"version {at}", at * 10**8, surface="ui_a") for at in range(4))
    assert set(store.snapshots.names()) == {oldest, *versions}
    others = [card(f"other {at}", 2) for at in range(9)]
    assert set(store.snapshots.names()) == {oldest, versions[-1], *others}

    arriving = Store(store.folder).snapshots.put(b"another process is about to save its card")
    card("last", 2)
    assert arriving in store.snapshots.names()
    monkeypatch.setattr(Snapshots, "size", lambda _: 600 << 20)
    assert main(["list"]) == 0 and "Copies of files take 600 MB" in capsys.readouterr().out


def test_no_other_process_can_write_during_a_checkpoint(store, monkeypatch):
    saved, file = store.save(record(), Contents("", "")), store.folder / "cards.sqlite"
    execute, refusals = connection._Connection.execute, []

    def watched(self, query, *values):
        if "wal_checkpoint" in query:
            with pytest.raises(sqlite3.OperationalError, match="locked") as refusal:
                other.execute("BEGIN IMMEDIATE")
            refusals.append(refusal)
        return execute(self, query, *values)

    monkeypatch.setattr(connection._Connection, "execute", watched)
    with closing(sqlite3.connect(file, 0, isolation_level=None)) as other:
        for at in range(60):
            before = len(refusals), file.stat().st_mtime_ns
            saved = store.save(saved, Contents("", f"secret {at:03}" * 30_000))
            assert len(refusals) > before[0] or file.stat().st_mtime_ns == before[1]
            assert connection.log_size(file) < connection.LONGEST_LOG + 10**6
        assert 3 <= len(refusals) <= 12
        store.forget([saved])
        assert not any(b"secret" in path.read_bytes() for path in store.folder.iterdir())
        assert other.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_an_old_piped_text_stays_while_a_card_reads_it(store):
    read, unread = (Path(kept_file(text)) for text in (b"read", b"unread"))
    store.save(record(), Contents(f'text = read("{read}")', "a comment"))
    for copy in read, unread:
        os.utime(copy, (1, 1))
    kept_file(b"another")
    assert read.exists() and not unread.exists()


def test_a_changed_snapshot_counts_as_gone_until_it_is_put_again(tmp_path):
    snapshots = Store(tmp_path).snapshots
    digest = snapshots.put(b"true")
    (snapshots.folder / digest).write_bytes(b"fake")
    assert snapshots.get(digest) is None
    assert snapshots.get(snapshots.put(b"true")) == b"true"


def test_a_snapshot_goes_with_the_last_card_that_uses_it(store):
    shared, own = store.snapshots.put(b"shared"), store.snapshots.put(b"own")
    one = store.save(record("one"), Contents("", "", frozenset([shared, own])))
    two = store.save(record("two"), Contents("", "", frozenset([shared])))
    store.save(one, Contents("", ""))
    store.sync()
    assert (store.snapshots.get(shared), store.snapshots.get(own)) == (b"shared", None)
    store.forget([two])
    assert store.snapshots.get(shared) is None


def test_a_snapshot_that_is_put_again_before_it_has_gone_stays(store):
    card = store.save(record(), Contents("", "", frozenset([store.snapshots.put(b"rows")])))
    store.save(card, Contents("", ""))
    digest = store.snapshots.put(b"rows")
    store.sync()
    assert store.snapshots.get(digest) == b"rows"


def test_list_shows_each_card_once_with_its_reply(store, capsys):
    assert main(["list"]) == 0 and capsys.readouterr().out == "No cards are saved.\n"
    store.save(record("one", surface="ui_a", title="Old"), Contents("", ""))
    new = store.save(
        record("two", surface="ui_a", title="New\x1b[2J"), Contents("", ""), [Message("Go", "b")]
    )
    main(["list"])
    _, line = capsys.readouterr().out.splitlines()
    assert line.startswith(new.id) and "pending" in line and "New\ufffd[2J" in line
    main(["list", "--all", "--json"])
    assert [json.loads(line)["call"] for line in capsys.readouterr().out.splitlines()] == ["one", "two"]


def test_forget_deletes_every_version_and_leaves_no_trace(store, tmp_path):
    store.save(record("one", surface="ui_a"), Contents("hunter2", ""))
    new = store.save(record("two", surface="ui_a"), Contents("", "hunter2"), [Message("hunter2", "b")])
    store.save(record("three"), Contents("", ""))
    for wrong in (
        [],
        [new.id, "nosuchid"],
        [new.id, "--all"],
        ["--older-than", "-1"],
        ["--older-than", "nan"],
    ):
        assert main(["forget", *wrong]) == 2
    assert main(["forget", "--older-than", "1"]) == 0 and len(store.records()) == 3
    assert main(["forget", new.id]) == 0
    assert [left.call for left in store.records()] == ["three"]
    assert not any(b"hunter2" in path.read_bytes() for path in (tmp_path / "home").iterdir())
    assert main(["forget", "--older-than", "0"]) == 0 and store.records() == []


def test_forget_deletes_the_copies_and_scratch_files_that_no_card_needs(store, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    own, shared, unsaved, stale = (Path(kept(text, store.folder)) for text in (b"a", b"b", b"c", b"d"))
    os.utime(stale, (time.time() - 2 * 86_400,) * 2)
    outputs = [scratch_folder(name) / "out.log" for name in ("gone", "pipe", "stays", "has no card yet")]
    for output in outputs:
        output.write_text("secret")
    (outputs[0].parent / "link").symlink_to(outputs[3].parent)

    def card(conversation, *files):
        program = json.dumps([f"read({json.dumps(str(file))})" for file in files])
        return store.save(record(conversation=conversation), Contents(program, ""))

    def left():
        return [file for file in (own, shared, unsaved, stale, *outputs) if file.exists()]

    gone, _ = card("gone", own, shared, outputs[1]), card("stays", shared)
    assert main(["forget", gone.id]) == 0
    assert left() == [shared, unsaved, *outputs[2:]]
    assert main(["forget", "--all"]) == 0
    assert left() == outputs[3:] and outputs[0].parent.is_dir()


def test_forgetting_the_last_card_also_deletes_snapshots_that_no_card_names(store):
    cards = [store.save(record(call), Contents("", "")) for call in "ab"]
    digest = store.snapshots.put(b"its card was never saved")
    (store.snapshots.folder / "part-x_1").write_bytes(b"cut off")
    store.forget(cards[:1])
    assert store.snapshots.get(digest)
    store.forget(cards[1:])
    assert store.snapshots.names() == []


def test_text_that_is_not_utf_8_comes_back_as_it_was(store, capsys):
    odd = record("call\udfff", "chat\udc80", title="Hi \ud83d")._replace(folder="/caf\udce9")
    saved = store.save(store.save(odd, Contents("p", "one")), Contents("p", "two"))
    assert store.records(odd.conversation) == [saved] and saved[:7] == odd[:7]
    assert (store.record("\udce9"), store.trouble) == (None, None)
    assert main(["list"]) == 0 and "Hi \ufffd  (/caf\ufffd)" in capsys.readouterr().out


def test_any_folder_can_hold_the_store(tmp_path):
    home = tmp_path / "a b?mode=ro#%41 语"
    with closing(Store(home)) as store:
        store.save(record(), Contents("", ""))
    assert store.trouble is None and (home / "cards.sqlite").stat().st_size


def test_saves_go_to_a_new_file_after_the_folder_is_deleted(store, tmp_path):
    home = tmp_path / "home"
    with closing(Store(home)) as other:
        store.save(record("unused"), Contents("p", ""))
        cards = [(each, each.save(record(new_id()), Contents("p", "before"))) for each in (store, other)]
        shutil.rmtree(home)
        for each, card in cards:
            each.save(card, Contents("p", "after"))
    assert store.trouble is other.trouble is None
    with closing(Store(home)) as later:
        assert [later.load(found)[1] for found in later.records()] == [Contents("p", "after")] * 2


def test_a_file_that_is_deleted_without_its_log_is_named(store, tmp_path):
    card = store.save(record(), Contents("p", "before"))
    (tmp_path / "home/cards.sqlite").unlink()
    with pytest.raises(Unwritable):
        store.save(card, Contents("p", "after"))
    assert "deleted or replaced" in store.trouble
