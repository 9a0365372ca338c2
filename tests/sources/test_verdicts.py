"""`stage`, `revert` and `undo`, beside `git add -p` and `git restore -p`. `CUECARD_SEEDS=500` runs more."""

import os
import random
import shutil
import signal
import subprocess
import sys

import pytest
from rigs.repository import Repository, numbered

from cuecard.sources.changes import Comparison
from cuecard.sources.errors import SourceError
from cuecard.sources.undo import undo
from cuecard.sources.verdicts import carry_out

SEEDS = int(os.environ.get("CUECARD_SEEDS", "6"))


@pytest.fixture
def repository(tmp_path):
    return Repository(tmp_path / "project")


def on_disk(repository):
    paths = (path for path in repository.folder.rglob("*") if ".git" not in path.parts)
    return {
        str(path.relative_to(repository.folder)): os.readlink(path)
        if path.is_symlink()
        else (path.read_bytes(), path.stat().st_mode)
        for path in paths
        if path.is_symlink() or path.is_file()
    }


def in_index(repository):
    lines = repository.git("ls-files", "-z", "--stage").decode().split("\0")[:-1]
    return dict(line.split("\t", 1)[::-1] for line in lines)


def state(repository):
    return on_disk(repository), in_index(repository)


def copy_of(repository, name):
    shutil.copytree(repository.folder, repository.folder.with_name(name), symlinks=True)
    return Repository(repository.folder.with_name(name))


def act(repository, verb, *ids, folder="", **args):
    shown = Comparison.read(repository.folder / folder, args)
    carry_out(shown, verb, [next(hunk for hunk in shown.hunks if hunk["id"] == id) for id in ids])


def text_of(rng, name):
    """Some have few distinct lines, among which a hunk could be put in the wrong place."""
    words = [b"", b"}", b"same \xe9 "] if rng.random() < 0.3 else [b"%b %d" % (name, n) for n in range(500)]
    return [rng.choice(words) for _ in range(rng.randint(1, 70))]


def edited(rng, lines, most=5):
    lines = list(lines)
    for _ in range(rng.randint(1, most)):
        at = rng.choice([0, len(lines), rng.randint(0, len(lines)), rng.randint(0, len(lines))])
        new = [rng.choice([b"new %d " % rng.randrange(10**6), b"}"]) for _ in range(rng.randint(0, 2))]
        lines[at : at + rng.randint(0, 2)] = new
    return lines


def random_work(rng, repository):
    """Commits some files, and changes them in every way but a move."""
    endings = [b"\n", b"\n", b"\r\n"]
    if rng.random() < 0.2:
        repository.git("config", "core.autocrlf", "true")
        endings = [b"\r\n"]
    repository.git("config", "apply.whitespace", "nowarn")
    ends = {f"{rng.choice(['', 'a b/', 'é/x/'])}t{n}": rng.choice(endings) for n in range(4)}
    texts = {name: text_of(rng, name.encode()) for name in ends}

    def joined(files):
        return {
            name: ends[name].join(lines) + ends[name] * (rng.random() < 0.7) for name, lines in files.items()
        }

    wholes = {"gone": "bye\n", "old/gone": "", "pic": b"\0a", "retyped": "x\n", "moved": numbered(60)}
    (repository.folder / "link").symlink_to("here")
    repository.commit(joined(texts) | wholes)
    repository.write(joined({name: edited(rng, lines) for name, lines in texts.items()}))
    repository.write({"pic": b"\0b", "new/text": "hello", "new/pic": b"\0\1\2", "-new": "1\r\n2\r\n"})
    repository.write({"moved": numbered(60, **{f"n{rng.randint(1, 60)}": "x" for _ in range(3)})})
    for name in ("gone", "old/gone", "link", "retyped"):
        (repository.folder / name).unlink()
    for name in ("link", "retyped"):
        (repository.folder / name).symlink_to("elsewhere")
    for name in rng.sample(sorted(texts), 2):
        (repository.folder / name).chmod(0o755)


def by_git(repository, command, hunks, chosen):
    """What git's own commands make of these verdicts, where nothing is staged or moved yet."""
    for name in dict.fromkeys(hunk["file"] for hunk in chosen):
        own = [hunk for hunk in hunks if hunk["file"] == name and not hunk["text"].startswith("Renamed")]
        name = name.replace("arrived", "moved")
        if own[0]["text"].startswith(("@@", "Mode")) and name != "link":
            answers = "".join("y\n" if hunk in chosen else "n\n" for hunk in own)
            repository.git(command, "-p", "--", name, input=answers.encode())
        elif command == "restore" and own[0]["text"].startswith("New"):
            (repository.folder / name).unlink()
        else:
            repository.git(command, "--", name)


def moved(files, is_moved):
    return {name.replace("moved", "arrived") if is_moved else name: value for name, value in files.items()}


@pytest.mark.parametrize("seed", range(SEEDS))
def test_verdicts_do_what_git_does_with_them(repository, seed):
    rng = random.Random(seed)
    random_work(rng, repository)
    unmoved = copy_of(repository, "unmoved")
    (repository.folder / "moved").rename(repository.folder / "arrived")
    hunks = Comparison.read(repository.folder, {}).hunks
    (move,) = (hunk for hunk in hunks if hunk["text"].startswith("Renamed"))
    share = rng.choice([0, 0.5])
    staged = [hunk for hunk in hunks if rng.random() < share and hunk["file"] != "arrived"]
    by_git(repository, "add", hunks, staged)
    if rng.random() < 0.3 and "new/text" not in in_index(repository):
        repository.git("add", "--intent-to-add", "new/text")
        unmoved.git("add", "--intent-to-add", "new/text")
    chosen = [hunk for hunk in hunks if rng.random() < 0.5]
    start, status = state(repository), repository.git("status", "--porcelain")

    def index_with(some, name):
        oracle = copy_of(unmoved, name)
        by_git(oracle, "add", hunks, [hunk for hunk in some if hunk is not move])
        return moved(in_index(oracle), move in some)

    ours = copy_of(repository, "ours")
    carry_out(Comparison.read(ours.folder, {}), "stage", chosen)
    assert state(ours) == (start[0], index_with(staged + chosen, "added"))

    carry_out(Comparison.read(repository.folder, {}), "revert", chosen)
    left = index_with([hunk for hunk in staged if hunk not in chosen], "left")
    if any(hunk["file"] == "new/text" for hunk in chosen):
        left.pop("new/text", None)
    by_git(unmoved, "restore", hunks, [hunk for hunk in chosen if hunk is not move])
    assert on_disk(repository) == moved(on_disk(unmoved), move not in chosen)
    assert in_index(repository) == left

    undo(repository.folder)
    assert state(repository) == start
    assert repository.git("status", "--porcelain") == status


KILLED = """
import os, signal, sys
from pathlib import Path
from cuecard.sources import changes, undo, verdicts

left = int(sys.argv[2])
def count(event, args):
    global left
    if event.partition(".")[2] in ("rename", "remove", "rmdir", "mkdir", "chmod", "symlink", "Popen"):
        left -= 1
        if left == 0:
            os.kill(os.getpid(), signal.SIGKILL)

shown = changes.Comparison.read(Path.cwd(), {})
sys.addaudithook(count)
undo.undo(Path.cwd()) if sys.argv[1] == "undo" else verdicts.carry_out(shown, sys.argv[1], shown.hunks[::2])
print(-left)
"""


@pytest.mark.parametrize("verb", ["stage", "revert", "undo"])
def test_a_kill_at_any_step_loses_nothing(repository, verb, tmp_path):
    rng = random.Random(SEEDS)
    random_work(rng, repository)
    repository.git("add", "pic", "gone", "new")
    start = state(repository)

    def run(place, verb, step):
        command = [sys.executable, "-c", KILLED, verb, str(step)]
        env = os.environ | {"TMPDIR": str(tmp_path)}
        return subprocess.run(command, cwd=place.folder, env=env, capture_output=True)

    if verb == "undo":
        run(repository, "revert", 0)
    whole = copy_of(repository, "whole")
    steps = int(run(whole, verb, 0).stdout)
    for step in rng.sample(range(1, steps), min(steps - 1, SEEDS // 2)):
        place = copy_of(repository, f"killed-{step}")
        assert run(place, verb, step).returncode == -signal.SIGKILL
        if verb != "stage" and state(place) != start:
            undo(place.folder)
        assert state(place) in ([start, state(whole)] if verb == "stage" else [start])


@pytest.fixture
def two_hunks(repository):
    repository.commit({"a.py": numbered(60), "b.py": "b\n"})
    repository.write({"a.py": numbered(60, n4="four", n43="x"), "b.py": "c\n"})
    return repository


@pytest.mark.parametrize("verb", ["stage", "revert"])
def test_a_hunk_that_has_changed_since_stops_everything(two_hunks, verb):
    shown = Comparison.read(two_hunks.folder, {})
    two_hunks.write({"a.py": numbered(60, n4="four", n43="later")})
    start = state(two_hunks)
    with pytest.raises(SourceError, match=r"^a\.py:40-46 changed since"):
        carry_out(shown, verb, shown.hunks)
    assert state(two_hunks) == start


def test_later_work_elsewhere_in_the_file_is_kept(two_hunks):
    shown = Comparison.read(two_hunks.folder, {})
    two_hunks.write({"a.py": numbered(60, n4="four", n20="two\nmore", n43="x")})
    (two_hunks.folder / "a.py").chmod(0o600)
    carry_out(shown, "revert", shown.hunks[1:2])
    assert on_disk(two_hunks)["a.py"] == (numbered(60, n4="four", n20="two\nmore").encode(), 0o100600)


@pytest.mark.parametrize(("verb", "line"), [("stage", "four"), ("revert", "line 4")])
def test_what_is_only_in_the_index_stays_there_unless_it_is_decided(two_hunks, verb, line):
    two_hunks.write({"a.py": numbered(60, n4="earlier", n20="only staged")})
    two_hunks.git("add", "a.py")
    two_hunks.write({"a.py": numbered(60, n4="four", n43="x")})
    start = state(two_hunks)
    act(two_hunks, verb, "a.py:1-7")
    assert two_hunks.git("show", ":a.py").decode() == numbered(60, n4=line, n20="only staged")
    if verb == "revert":
        two_hunks.git("prune")
        undo(two_hunks.folder)
        assert state(two_hunks) == start
        assert b"earlier" in two_hunks.git("show", ":a.py")


def test_a_branch_is_reverted_to_its_base_but_never_staged(two_hunks):
    two_hunks.git("switch", "-c", "work")
    two_hunks.commit({})
    with pytest.raises(SourceError, match="with HEAD"):
        act(two_hunks, "stage", "a.py:1-7", ref="main")
    with pytest.raises(SourceError, match="working folder"):
        act(two_hunks, "revert", "a.py:1-7", ref="main...HEAD")
    act(two_hunks, "revert", "a.py:1-7", ref="main")
    assert on_disk(two_hunks)["a.py"][0] == two_hunks.git("show", ":a.py") == numbered(60, n43="x").encode()


@pytest.mark.parametrize("verb", ["stage", "revert"])
@pytest.mark.parametrize("id", [".env", "inner/", "raw.bin", "deps/"])
def test_what_was_not_shown_whole_is_refused(two_hunks, verb, id, monkeypatch):
    monkeypatch.setattr("cuecard.sources.untracked._MOST_FILES", 5)
    two_hunks.git("config", "filter.big.clean", "cat")
    two_hunks.write({".env": "x", ".git/info/attributes": "*.bin filter=big", "raw.bin": "x"})
    two_hunks.write({f"deps/{n}": "x" for n in range(6)})
    Repository(two_hunks.folder / "inner").commit({"x": "x"})
    start = state(two_hunks)
    with pytest.raises(SourceError, match="cannot be"):
        act(two_hunks, verb, "a.py:1-7", id)
    assert state(two_hunks) == start


def test_a_subfolder_acts_on_its_own_files(repository):
    repository.commit({"a": "top\n", "sub/a": "1\n"})
    repository.write({"a": "changed\n", "sub/a": "2\n", "sub/new": "3\n"})
    act(repository, "stage", "new:1-1", folder="sub")
    act(repository, "revert", "a:1-1", folder="sub")
    assert repository.git("status", "--porcelain") == b" M a\nA  sub/new\n"
    assert undo(repository.folder) == ["sub/a"]


def test_nothing_is_written_through_a_link_or_over_another_file(repository, tmp_path):
    repository.commit({"lib/a": "1\n", "kept": "2\n", "x": "3\n"})
    repository.git("rm", "-r", "lib", "x")
    repository.git("rm", "--cached", "kept")
    repository.write({".git/info/exclude": "kept", "kept": "mine\n", "x/y": "4\n"})
    (tmp_path / "outside").mkdir()
    (repository.folder / "lib").symlink_to(tmp_path / "outside")
    start = state(repository)
    for id in ("lib/a", "kept", "x"):
        with pytest.raises(SourceError, match="stands"):
            act(repository, "revert", id)
    assert state(repository) == start
    act(repository, "revert", "lib/a", "lib:1-1", "x", "x/y:1-1")
    assert on_disk(repository).keys() == {"lib/a", "kept", "x"}
    undo(repository.folder)
    assert state(repository) == start
    assert not list((tmp_path / "outside").iterdir())


def test_a_locked_index_or_a_failed_write_leaves_all_as_it_was(two_hunks, monkeypatch):
    two_hunks.git("add", ".")
    start = state(two_hunks)
    two_hunks.write({".git/index.lock": ""})
    with pytest.raises(SourceError, match="another git command"):
        act(two_hunks, "revert", "a.py:1-7")
    (two_hunks.folder / ".git/index.lock").unlink()
    replace = os.replace

    def failing(source, target):
        if target.name == "b.py":
            raise OSError(28, "No space left on device")
        replace(source, target)

    monkeypatch.setattr(os, "replace", failing)
    with pytest.raises(SourceError, match="no space"):
        act(two_hunks, "revert", "a.py:1-7", "b.py:1-1")
    assert state(two_hunks) == start
    with pytest.raises(SourceError, match="nothing was reverted"):
        undo(two_hunks.folder)


def test_undo_goes_back_a_revert_at_a_time_and_never_over_later_work(two_hunks):
    start = state(two_hunks)
    act(two_hunks, "revert", "a.py:1-7")
    act(two_hunks, "revert", "a.py:40-46", "b.py:1-1")
    two_hunks.write({"b.py": "later\n"})
    later = state(two_hunks)
    with pytest.raises(SourceError, match=r"^b\.py changed since"):
        undo(two_hunks.folder)
    assert state(two_hunks) == later
    two_hunks.write({"b.py": "b\n"})
    assert [undo(two_hunks.folder), undo(two_hunks.folder)] == [["a.py", "b.py"], ["a.py"]]
    assert state(two_hunks) == start
