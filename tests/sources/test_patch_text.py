"""Patches as tools and people write them. Nothing that tells of a change is dropped without a word."""

import pytest

from cuecard.diffs import DiffError, read_hunks

CHANGE = "@@ -1 +1 @@\n-a\n+b\n"
APP = f"--- a/app.py\n+++ b/app.py\n{CHANGE}"


def read(text):
    remarks = []
    return {hunk["file"]: hunk["text"] for hunk in read_hunks(text, remarks)}, remarks


@pytest.mark.parametrize(
    ("header", "path"),
    [
        ("--- a.py    2024-01-01 10:00:00.0 +0000\n+++ a.py    2024-01-02 10:00:00.0 +0000", "a.py"),
        ("--- a b.py Mon Jan  1 10:00:00 2024\n+++ a b.py Tue Jan  2 10:00:00 2024", "a b.py"),
        ("--- a.py\t(revision 3)\n+++ a.py\t(working copy)", "a.py"),
        ("--- notes 2024-01-01.md\n+++ notes 2024-01-01.md", "notes 2024-01-01.md"),
        ("diff --git c/main.c c/main.c\nnew file mode 100644\n--- /dev/null\n+++ c/main.c", "c/main.c"),
        ("diff --git a/x b/x\n--- a/x\n+++ b/x", "x"),
        ("diff --git a/x a/x\ndeleted file mode 100644\n--- a/x\n+++ /dev/null", "a/x"),
        (
            'diff --git "a/\\303\\251 x" "b/\\303\\251 x"\n--- "a/\\303\\251 x"\t\n+++ "b/\\303\\251 x"\t',
            "é x",
        ),
    ],
)
def test_a_files_name(header, path):
    assert list(read(f"{header}\n{CHANGE}")[0]) == [path]


@pytest.mark.parametrize(
    ("line", "path"),
    [
        ("Only in new/lib: added.py", "new/lib/added.py"),
        ("Binary files old/a and b.png and new/a and b.png differ", "new/a and b.png"),
        ("Files old/x and new/x differ", "new/x"),
        ("File old/x is a directory while file new/x is a regular file", "old/x"),
        ("Symbolic links old/x and new/x differ", "new/x"),
        ("Submodule vendor/kit 1a2b3c4..5d6e7f8:\n  > Drop the old client", "vendor/kit"),
        ("Submodule kit contains modified content", "kit"),
        ("* Unmerged path x.py", "x.py"),
        ("Index: a.png\n====\nCannot display: file marked as a binary type.", "a.png"),
    ],
)
def test_a_file_that_only_a_sentence_tells_of(line, path):
    assert list(read(f"{line}\n{APP}")[0]) == [path, "app.py"]
    assert list(read(f"{APP}{line}\n")[0]) == ["app.py", path]


def test_colours_that_start_later_are_removed():
    coloured = "".join(f"\x1b[1m{line}\x1b[m\n" for line in APP.splitlines())
    assert read(f"Binary files a/p and b/p differ\n{coloured}")[0]["app.py"].endswith("-a\n+b")


@pytest.mark.parametrize("more", ["+c\n+d", " c\n-d", "\n+d"])
def test_a_hunk_longer_than_it_says_is_shown_whole(more):
    found, remarks = read(f"{APP}{more}\n{APP.replace('app', 'next')}")
    assert found["app.py"].endswith(more[-2:])
    assert found["next.py"] == "@@ -1,1 +1,1 @@\n-a\n+b"
    assert "line 3 has more lines" in remarks[0]


def test_changes_that_are_in_no_hunk_get_a_remark():
    assert "line 7 (and 1 more)" in read(f"{APP}...\n-c\n+d\n")[1][0]


@pytest.mark.parametrize(
    "after", ["-- \n2.39.5\n\n", "\ncommit 1\n\n    - a point\n\n", "\n\n", "---\n a | 1 +\n"]
)
def test_what_stands_between_commits_is_no_change(after):
    assert read(APP + after) == ({"app.py": "@@ -1,1 +1,1 @@\n-a\n+b"}, [])


def test_lines_that_look_like_a_header_stay_in_their_hunk():
    hunks = read_hunks("--- a/x\n+++ b/x\n@@ -1 +1 @@\n--- a\n+++ b\n@@ -9 +9 @@\n-a\n+b\n")
    assert [hunk["id"] for hunk in hunks] == ["x:1-1", "x:9-9"]


def test_a_patch_that_is_cut_short_is_refused():
    with pytest.raises(DiffError, match="breaks off near line 4"):
        read_hunks(APP.removesuffix("+b\n"))
