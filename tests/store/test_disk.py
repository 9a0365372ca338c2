"""What reaches the disk and when, as the system's calls show it."""

import errno
import os
import re
import subprocess
import sys
from contextlib import closing, contextmanager

from cuecard.store import Contents, Record, Store

BEGINNING = """
import os, pathlib, sys
from cuecard.agent.conversation import Conversation
from cuecard.nodes import Event
from cuecard.store import *
say = lambda word: os.write(1, f"said {word}".encode())
store = Store(pathlib.Path("new/home").absolute())
pathlib.Path("a.txt").write_text("rows")
chat = Conversation(store, "chat", os.getcwd())
code = 'root = Surface([Text(read("a.txt")), Input("q", "Q"), Button("Go", reply($q))])'
chat.run("call", "genui_render", {"code": code})
say("shown")
live = chat.cards["call"]
field, button = (next(n.id for n in live.tree().walk() if n.kind == kind) for kind in ("input", "button"))
"""
CALL = re.compile(r'(\d+) +(\w+)\((?:AT_FDCWD\S* |\d+<([^>]*)>)?(?:,? ?"([^"]*))?')
LOG = "cards.sqlite-wal"


@contextmanager
def traced(folder, code):
    """Gives what a program does, as it happens. Its input ends with the block."""
    calls, into = os.pipe()
    words = ["strace", "-fy", "-s999", "-o", f"/dev/fd/{into}", "-e", "/^(f.*sync|p?write(64)?|unlink.*)$"]
    words += [sys.executable, "-c", BEGINNING + code]
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "cwd": folder, "pass_fds": [into]}
    with open(calls) as lines, subprocess.Popen(words, **options) as program:
        os.close(into)
        yield deeds(lines)
    assert program.returncode == 0


def deeds(lines):
    main = None
    for thread, call, file, text in (found.groups("") for line in lines if (found := CALL.match(line))):
        main = main or thread
        name = re.sub("[0-9a-f]{64}", "snapshot", os.path.basename(file or text))
        if text.startswith("said "):
            yield text
        else:
            verb = re.search("sync|write|unlink", call)[0]
            yield f"{verb} {name}" + " aside" * (thread != main)


def until(deeds, last):
    done = []
    while (deed := next(deeds)) != last:
        done.append(deed)
    return done


def test_a_card_and_its_snapshot_are_on_the_disk_before_the_model_hears_of_them(tmp_path):
    with traced(tmp_path, "") as deeds:
        done = [deed.removesuffix(" aside") for deed in until(deeds, "said shown")]
    folders = (tmp_path.name, "new", "home", "snapshots")
    assert {"sync snapshot", *(f"sync {folder}" for folder in folders)} <= set(done)
    assert [deed for deed in done if deed.endswith(LOG)][-1] == f"sync {LOG}"


def test_a_key_never_waits_for_the_disk_and_gets_there_by_itself(tmp_path):
    code = """
live.handle(Event(button, "press"))
say("pressed")
live.handle(Event(field, "change", "a"))
sys.stdin.read()
"""
    with traced(tmp_path, code) as deeds:
        until(deeds, "said pressed")
        assert set(until(deeds, f"sync {LOG} aside")) == {f"write {LOG}"}


def test_a_reply_is_on_the_disk_before_its_press_shows_and_its_claim_before_it_is_sent(tmp_path):
    code = """
live.handle(Event(field, "change", "a"))
live.handle(Event(button, "press"))
say("pressed")
chat.replies.deliver(lambda posted, text: say(text))
"""
    with traced(tmp_path, code) as deeds:
        until(deeds, "said shown")
        assert until(deeds, "said pressed")[-2:] == [f"write {LOG}", f"sync {LOG}"]
        assert until(deeds, "said a")[-2:] == [f"write {LOG}", f"sync {LOG}"]


def test_a_snapshot_stays_until_the_disk_has_the_save_that_lets_go_of_it(tmp_path):
    code = """
store.save(live.record, Contents("", ""))
sys.stdin.read()
"""
    with traced(tmp_path, code) as deeds:
        until(deeds, "said shown")
        assert until(deeds, "unlink snapshot aside")[-2:] == [f"write {LOG}", f"sync {LOG} aside"]


def test_a_program_that_ends_without_closing_the_store_syncs_its_last_key(tmp_path):
    with traced(tmp_path, 'live.handle(Event(field, "change", "a"))') as deeds:
        until(deeds, "said shown")
        done = [deed.removesuffix(" aside") for deed in deeds]
    assert next(deed for deed in done if deed != f"write {LOG}") == f"sync {LOG}"


def test_a_sync_leaves_this_process_its_hold_on_the_file(tmp_path):
    """Without it, the next process to close the file would take itself for the last, and delete the log."""
    with closing(Store(tmp_path)) as store:
        card = store.save(Record("id", "chat", "call", "ui", "", "", ""), Contents("", "one"))
        store.sync()
        environment = {**os.environ, "CUECARD_HOME": str(tmp_path)}
        subprocess.run([sys.executable, "-m", "cuecard", "list"], env=environment, check=True)
        assert (tmp_path / LOG).exists()
        assert store.save(card, Contents("", "two")).revision == 2


def test_a_sync_that_fails_is_named_until_one_succeeds(tmp_path, monkeypatch):
    def fail(_):
        raise OSError(errno.EIO, os.strerror(errno.EIO))

    with closing(Store(tmp_path)) as store:
        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", fail)
            store.save(Record("id", "chat", "call", "ui", "", "", ""), Contents("", ""))
            store.sync()
            assert store.trouble.endswith(f"{LOG} is saved: Input/output error.")
        store.sync()
        assert store.trouble is None
