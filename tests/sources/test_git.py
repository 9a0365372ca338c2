import difflib
import os
import subprocess

import pytest
from rigs.repository import Repository, numbered
from rigs.tmux import until

from cuecard.diffs import read_hunks, repaired
from cuecard.sources import Files


@pytest.fixture
def repository(tmp_path):
    return Repository(tmp_path / "project")


def compare(folder, **args):
    return Files(folder).load("gitDiff", args)


def texts(loaded):
    assert loaded.error is None
    return {hunk["id"]: hunk["text"] for hunk in loaded.value}


@pytest.fixture
def all_kinds(repository):
    repository.commit(
        {
            "a.py": numbered(60),
            "b.png": b"\0one",
            "crlf.txt": "one\r\ntwo\r\n",
            "gone.txt": "bye\n",
            "old name.txt": numbered(9, n1="moved"),
            "run.sh": "ls\n",
            'é "q".txt': "a",
        }
    )
    repository.write(
        {
            "a.py": numbered(60, n4="four", n43="x"),
            "b.png": b"\0two",
            "crlf.txt": "one\r\n2\r\n",
            'é "q".txt': "b",
        }
    )
    repository.git("rm", "--quiet", "gone.txt")
    repository.git("mv", "old name.txt", "new name.txt")
    (repository.folder / "run.sh").chmod(0o755)
    return repository


def test_every_kind_of_change(all_kinds):
    loaded = compare(all_kinds.folder)
    found = texts(loaded)
    assert found.pop("a.py:1-7").startswith("@@ -1,7 +1,7 @@\n line 1\n line 2\n line 3\n-line 4\n+four\n")
    assert "+x" in found.pop("a.py:40-46")
    no_newline = "\\ No newline at end of file"
    assert found == {
        "b.png": "Binary file",
        "crlf.txt:1-2": "@@ -1,2 +1,2 @@\n one\r\n-two\r\n+2\r",
        "gone.txt": "Deleted file\n@@ -1,1 +0,0 @@\n-bye",
        "new name.txt": "Renamed from old name.txt",
        "run.sh": "Mode changed from 100644 to 100755",
        'é "q".txt:1-1': f"@@ -1,1 +1,1 @@\n-a\n{no_newline}\n+b\n{no_newline}",
    }
    assert (loaded.value[0]["added"], loaded.value[0]["removed"]) == (1, 1)
    assert loaded.shape == "8 hunks in 7 files: id, file, added, removed, text"


@pytest.mark.parametrize("options", [(), ("--binary",), ("--color",)])
def test_a_patch_file_gives_the_same_hunks(all_kinds, read, options):
    patch = all_kinds.git("diff", "HEAD", *options)
    found, expected = texts(read("c.patch", patch)), texts(compare(all_kinds.folder))
    assert list(found) == list(expected)
    assert found["a.py:1-7"] == expected["a.py:1-7"]


def test_a_patch_saved_with_crlf_and_a_series_of_commits(repository, read):
    for text in ("a\n", "b\n", "c\n"):
        repository.commit({"f.txt": text})
    series = repository.git("format-patch", "--stdout", "-2").replace(b"\n", b"\r\n")
    assert texts(read("s.patch", series)) == {
        "f.txt:1-1": "@@ -1,1 +1,1 @@\n-a\n+b",
        "f.txt:1-1#2": "@@ -1,1 +1,1 @@\n-b\n+c",
    }


def test_before_the_first_commit_everything_is_new(repository):
    repository.write({"Plan b/staged.txt": "a\n", "loose.txt": "b\nc", "empty": "", "x.bin": b"\0"})
    repository.git("add", "Plan b")
    assert texts(compare(repository.folder)) == {
        "Plan b/staged.txt:1-1": "New file\n@@ -0,0 +1,1 @@\n+a",
        "empty": "New empty file",
        "loose.txt:1-2": "New file\n@@ -0,0 +1,2 @@\n+b\n+c\n\\ No newline at end of file",
        "x.bin": "New binary file",
    }


@pytest.mark.parametrize("paths", [None, [".."], [":/"]])
def test_a_subfolder_shows_only_its_own_files(repository, paths):
    repository.commit({"top.txt": "a\n", "sub/in.txt": "a\n"})
    repository.write({"top.txt": "b\n", "loose.txt": "b\n", "sub/in.txt": "b\n", "sub/new.txt": "b\n"})
    assert list(texts(compare(repository.folder / "sub", paths=paths))) == ["in.txt:1-1", "new.txt:1-1"]


def test_a_revision_and_paths_narrow_it(repository):
    repository.commit({"a.py": "1\n", "b.md": "1\n"})
    repository.commit({"a.py": "2\n", "b.md": "2\n"})
    assert compare(repository.folder).value == []
    assert list(texts(compare(repository.folder, ref="HEAD~1", paths="*.py"))) == ["a.py:1-1"]


def test_new_dot_files_are_shown_and_secret_ones_only_named(repository, tmp_path):
    repository.commit(
        {".gitignore": "ignored\n", "prod.env": numbered(9, n1="hunter2"), "a.pem": "hunter2\n"}
    )
    repository.write({".github/ci.yml": "b\n", ".env": "hunter2\n", "ignored": "hunter2\n", "a.pem": "x\n"})
    (repository.folder / "prod.env").unlink()
    repository.write({"notes.txt": numbered(9, n1="hunter2", n2="x")})
    (tmp_path / "outside").write_text("hunter2\n")
    (repository.folder / "link").symlink_to(tmp_path / "outside")
    loaded = compare(repository.folder)
    found = texts(loaded)
    assert [id for id, text in found.items() if text.startswith("Withheld")] == [".env", "a.pem", "notes.txt"]
    assert found.keys() > {".github/ci.yml:1-1", "link:1-1"}
    assert "3 withheld" in loaded.shape
    assert "hunter2" not in repr(loaded)


@pytest.mark.parametrize(
    ("ref", "files"),
    [
        ("HEAD", "loose staged"),
        ("main", "first loose second staged"),
        ("main...", "first loose second staged"),
        ("main..", "first loose second staged theirs"),
        ("main...HEAD", "first second"),
        ("main..work", "first second theirs"),
        ("...main", "theirs"),
        ("HEAD~1^!", "first"),
        ("HEAD~2^!", "start"),
        ("--staged", "staged"),
    ],
)
def test_each_form_of_ref(repository, ref, files):
    repository.commit({"start": "0\n"})
    repository.git("branch", "work")
    repository.commit({"theirs": "1\n"})
    repository.git("switch", "work")
    repository.commit({"first": "2\n"})
    repository.commit({"second": "3\n"})
    repository.write({"staged": "4\n", "loose": "5\n"})
    repository.git("add", "staged")
    assert [hunk["file"] for hunk in compare(repository.folder, ref=ref).value] == files.split()


def test_a_plain_move_and_a_change_of_type(repository):
    repository.commit({"a.py": numbered(30), "conf": "x\n"})
    (repository.folder / "a.py").unlink()
    repository.write({"b.py": numbered(30, n1="one")})
    (repository.folder / "conf").unlink()
    (repository.folder / "conf").symlink_to("b.py")
    before = sorted((repository.folder / ".git").rglob("*"))
    assert texts(compare(repository.folder)) == {
        "b.py": "Renamed from a.py",
        "b.py:1-4": "@@ -1,4 +1,4 @@\n-line 1\n+one\n line 2\n line 3\n line 4",
        "conf:1-1": "Changed from a file to a link\n@@ -1,1 +1,1 @@\n-x\n+b.py\n\\ No newline at end of file",
    }
    assert sorted((repository.folder / ".git").rglob("*")) == before


def test_text_that_is_not_utf8_shows_what_changed(repository):
    repository.commit({"fr": b"caf\xe9\n", "recoded": b"caf\xe9\n"})
    repository.write({"fr": b"caf\xe8\n", "recoded": "café\n"})
    loaded = compare(repository.folder)
    assert [text.split("\n")[1:] for text in texts(loaded).values()] == [
        ["-café", "+cafè"],
        ["-caf\\xe9", "+café"],
    ]
    assert "Windows-1252" in loaded.remarks[0]


def test_what_tools_write_is_marked_to_fold(repository, monkeypatch):
    monkeypatch.setattr("cuecard.sources.untracked._MOST_FILES", 10)
    repository.commit({".gitattributes": "api.ts linguist-generated\nb.min.js -linguist-generated\n"})
    repository.write(dict.fromkeys(["uv.lock", "api.ts", "a.min.js", "b.min.js", "web/app.js"], "x\n"))
    repository.write({f"web/deps/p{n // 3}/{n}.js": "y\n" for n in range(30)})
    found = compare(repository.folder).value
    assert {hunk["file"]: hunk.get("fold") for hunk in found} == {
        "a.min.js": "generated",
        "api.ts": "generated",
        "b.min.js": None,
        "uv.lock": "lock file",
        "web/app.js": None,
        "web/deps/": "untracked folder",
    }
    assert found[-1]["text"].startswith("30 new files")
    assert len(compare(repository.folder, paths="web/deps/").value) == 30


def test_the_saved_state_does_not_grow_with_the_files(repository):
    repository.write({f"{n}.txt": "x\n" for n in range(100)})
    files = Files(repository.folder)
    files.load("gitDiff", {})
    assert len(str(files.manifest())) < 200


def test_a_whole_file_is_as_the_card_saw_it(all_kinds):
    all_kinds.write({"c.patch": all_kinds.git("diff", "HEAD", "a.py")})
    expected = numbered(60).splitlines(), numbered(60, n4="four", n43="x").splitlines()
    from_git, from_patch = Files(all_kinds.folder), Files(all_kinds.folder)
    assert from_patch.sides(from_patch.load("read", {"path": "c.patch"}).value[1]) == expected
    hunks = from_git.load("gitDiff", {}).value
    all_kinds.write({"a.py": "later\n"})
    assert from_git.sides(hunks[0]) == expected
    assert from_git.sides(hunks[2]) is None
    assert from_patch.sides(hunks[0]) is None


def test_a_watched_comparison_finds_a_new_file(repository):
    repository.commit({"a.txt": "a\n"})
    files, args = Files(repository.folder), {"watch": True}
    assert files.load("gitDiff", args).value == []
    repository.write({"b.txt": "b\n"})
    loaded = until(lambda: files.poll("gitDiff", args))
    assert list(texts(loaded)) == ["b.txt:1-1"]


def test_changes_outside_a_subfolder_are_mentioned(repository):
    repository.commit({"top.txt": "a\n", "sub/in.txt": "a\n"})
    assert not compare(repository.folder / "sub").remarks
    repository.write({"top.txt": "b\n"})
    assert "outside the working folder" in compare(repository.folder / "sub").remarks[0]


def test_a_revision_is_never_an_option(repository):
    repository.commit({"a.txt": "a\n"})
    for ref in ("--output=written", "HEAD; touch written", "nowhere", "HEAD..-p"):
        assert "no such commit" in compare(repository.folder, ref=ref).error
    assert compare(repository.folder, paths=["--output=written"]).value == []
    assert sorted(path.name for path in repository.folder.iterdir()) == [".git", "a.txt"]


def test_no_program_that_the_repository_names_is_run(repository, tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG", os.devnull)
    monkeypatch.setenv("GIT_LITERAL_PATHSPECS", "1")
    monkeypatch.setenv("PATH", f".{os.pathsep}{os.environ['PATH']}")
    attributes = "a.txt filter=x.y diff=conv\nb.txt filter=long\n"
    repository.commit({".gitattributes": attributes, "a.txt": "a\n", "b.txt": "a\n"})
    repository.write({"a.txt": "b\n", "b.txt": "b\n"})
    marker = tmp_path / "ran"
    keys = (
        "filter.x.y.clean",
        "filter.long.process",
        "diff.conv.textconv",
        "diff.external",
        "core.fsmonitor",
    )
    for key in keys:
        repository.git("config", key, f"touch '{marker}'; false")
    repository.git("config", "filter.x.y.required", "true")
    repository.write({"git": f"#!/bin/sh\ntouch '{marker}'\n", ".git/info/exclude": "git\n"})
    (repository.folder / "git").chmod(0o755)
    monkeypatch.chdir(repository.folder)
    index = (repository.folder / ".git/index").read_bytes()

    assert [text.partition(",")[0] for text in texts(compare(repository.folder)).values()] == [
        "May have changed: it is under the git filter x.y",
        "May have changed: it is under the git filter long",
    ]
    assert Files(repository.folder).load("read", {"path": ".gitattributes"}).value == attributes
    assert not marker.exists()
    assert (repository.folder / ".git/index").read_bytes() == index


def test_a_filter_that_cannot_be_turned_off_stops_the_comparison(repository):
    repository.git("config", "filter.x=y.clean", "cat")
    assert "cannot be turned off" in compare(repository.folder).error


def test_a_repository_that_git_refuses_is_not_said_to_be_missing(repository, monkeypatch):
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    assert "another user owns it" in compare(repository.folder).error


def test_a_git_that_hangs_is_ended(repository, monkeypatch):
    repository.commit({"a.txt": "a\n"})
    (repository.folder / ".git/config").unlink()
    os.mkfifo(repository.folder / ".git/config")
    monkeypatch.setattr("cuecard.sources.git._PATIENCE_SECONDS", 0.1)
    assert "took more than" in compare(repository.folder).error


def test_links_inner_repositories_and_removed_dot_files_are_called_what_they_are(repository):
    repository.commit({"a.txt": "a\n", ".netrc": "hunter2\n"})
    repository.git("rm", ".netrc")
    (repository.folder / "link").symlink_to("a.txt")
    Repository(repository.folder / "inner").commit({"b.txt": "b\n"})
    found = texts(compare(repository.folder))
    assert found.pop(".netrc").endswith("secrets\nDeleted file")
    assert found.pop("link:1-1").startswith("New link\n@@ -0,0 +1,1 @@\n+a.txt")
    assert found == {"inner/": "New folder that is a repository of its own"}


def test_a_dot_file_that_a_submodule_tracks_may_be_read(repository, tmp_path):
    Repository(tmp_path / "library").commit({".rc": "a\n"})
    repository.git("-c", "protocol.file.allow=always", "submodule", "add", str(tmp_path / "library"))
    assert Files(repository.folder).load("read", {"path": "library/.rc"}).value == "a\n"


def test_a_conflict_is_shown_against_head_and_its_combined_diff_is_refused(repository, read):
    repository.commit({"a.txt": "1\n"})
    repository.git("branch", "other")
    repository.commit({"a.txt": "2\n"})
    repository.git("switch", "other")
    repository.commit({"a.txt": "3\n"})
    with pytest.raises(subprocess.CalledProcessError):
        repository.git("merge", "main")
    assert "+<<<<<<< HEAD" in texts(compare(repository.folder))["a.txt:1-5"]
    assert "Has conflicts" in texts(compare(repository.folder, ref="--staged"))["a.txt"]
    assert "combined diff" in read("c.patch", repository.git("diff")).error


def test_patches_of_other_tools():
    unnamed = "".join(difflib.unified_diff(["a\n"], ["b\n"]))
    mercurial = "diff -r 1 -r 2 a.png\nBinary file a.png has changed\n"
    assert [hunk["id"] for hunk in read_hunks(mercurial + unnamed)] == ["a.png", "diff:1-1"]


def test_outside_a_repository(tmp_path):
    assert "not in a git repository" in compare(tmp_path).error


def test_files_that_changed_since_are_named(all_kinds):
    files = Files(all_kinds.folder)
    files.load("gitDiff", {})
    (all_kinds.folder / "run.sh").touch()
    assert files.changed("gitDiff", {}) == []
    all_kinds.write({"b.png": b"\0new", "gone.txt": "back\n"})
    (all_kinds.folder / "a.py").unlink()
    assert files.changed("gitDiff", {}) == ["a.py", "b.png", "gone.txt"]


@pytest.mark.parametrize(
    ("typed", "id"),
    [
        ("-a\n+b\n+c", "diff:1-2"),
        ("@@ -5,9 +5 @@\n-a\n+b\n+c\n", "diff:5-6"),
        ("@@ def f():\n-a\n+b\n+c\n", "diff:1-2"),
        ("--- a/f.py\n+++ b/f.py\n-a\n+b\n+c\n", "f.py:1-2"),
        ("A title\ndiff --git a/f.py b/f.py\n--- a/f.py\n+++ b/f.py\n@@ -1 +1 @@\n-a\n+b\n+c\n", "f.py:1-2"),
    ],
)
def test_a_typed_diff_loses_no_line(typed, id):
    (hunk,) = read_hunks(repaired(typed))
    assert hunk["id"] == id
    assert hunk["text"].endswith("\n-a\n+b\n+c")


def test_repair_leaves_a_sound_diff_as_it_is(all_kinds):
    patch = all_kinds.git("diff", "HEAD").decode().replace("\r", "")
    assert read_hunks(repaired(patch)) == read_hunks(patch)


@pytest.mark.parametrize("prefixes", [[], ["--no-prefix"], ["--src-prefix=c/", "--dst-prefix=w/"]])
def test_a_patch_may_have_spaces_in_its_paths(repository, prefixes):
    kept = {"my notes.txt": "a\n", "a b/é c.txt": "b\n", "gone for good": "c\n", "a pic.bin": b"\0a"}
    repository.commit(kept | {"old name": numbered(9), "same old": "d\n", "x b/y": "e\n"})
    repository.git("mv", "x b", "x b b")
    repository.git("mv", "old name", "new longer name")
    repository.git("mv", "same old", "moved")
    repository.git("rm", "gone for good")
    repository.write({"my notes.txt": "x\n", "a b/é c.txt": "y\n", "a pic.bin": b"\0b", "a new one": "z\n"})
    repository.write({"new longer name": numbered(9, n4="x")})
    repository.git("add", "--all")
    hunks = read_hunks(repository.git("diff", "--cached", *prefixes).decode())
    assert {hunk["file"]: hunk["text"].split("\n")[0] for hunk in hunks} == {
        "a b/é c.txt": "@@ -1,1 +1,1 @@",
        "a new one": "New file",
        "a pic.bin": "Binary file",
        "gone for good": "Deleted file",
        "moved": "Renamed from same old",
        "my notes.txt": "@@ -1,1 +1,1 @@",
        "new longer name": "Renamed from old name",
        "x b b/y": "Renamed from x b/y",
    }
