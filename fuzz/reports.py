"""What other tools write: patches, test reports and Markdown."""

import difflib
import json

from rigs.operator import EXAMPLES, committed
from shared import CONTROLS, TEXTS, check_drawings, mutated, soup

from cuecard.diffs import DiffError, other_side, read_hunks, repaired
from cuecard.nodes.markdown import passages
from cuecard.sources.errors import SourceError
from cuecard.sources.junit import read_junit

LINES = [
    "a",
    "b",
    "c",
    "",
    " ",
    "-- x",
    "++ y",
    "-",
    "- ",
    "--",
    "@@ -1 +1 @@",
    "diff --git a b",
    "\\ x",
    "é",
]
HEADERS = [
    *("diff --git a/x b/x\n", 'diff --git "a/\\303" "b/\\303"\n', "diff --git a b c\n", "diff --git \n"),
    *("--- a/x\n", "+++ b/x\n", "--- /dev/null\n", "+++ /dev/null\n", "--- x 2024-03-01 10:00\n+++ \n"),
    *("@@ -1 +1 @@\n", "@@ -0,0 +1,2 @@ f\n", "@@ -1,0 +1,0 @@\n", "@@\n", "@@@ -1", "\\ No newline\n"),
    *("new file mode 120000\n", "deleted file mode 100644\n", "old mode 1\n", "index 1..2 160000\n"),
    *("rename from x\n", "copy to y\n", "Binary files a and b differ\n", "GIT binary patch\n", "-- \n"),
    *("Only in {a}: b\n", "Submodule s 1..2:\n", "Index: x\n", "Cannot display: \n", "* Unmerged path x\n"),
    *("\n", "\r", "\r\n", "+", "-", " ", '"', "\t", "\x1b[1m", "\x1b[m", "9" * 20, "²", "٣", "\0"),
]
ELEMENTS = ["testsuite", "testcase", "testcase", "failure", "error", "skipped", "flakyFailure", "system-out"]
ATTRIBUTES = [
    "name",
    "name",
    "classname",
    "time",
    "failures",
    "file",
    "line",
    "status",
    "message",
    "hostname",
]
VALUES = [
    "",
    "a",
    "a#2",
    "pytest",
    "1",
    "1,5",
    "1e-999",
    ".",
    "²",
    "٣",
    "fail",
    "=== RUN",
    "a.py",
    "x.go:3: y",
]
XML = [
    *'<>&"/\0\x1b\n',
    "&#27;[1m",
    "&#xd800;",
    "&#0;",
    "<![CDATA[",
    "]]>",
    "<!-- fail 2 -->",
    "<!DOCTYPE a>",
]
FORMS = [
    *("---\n", "a: 1\n", "...\n", "[^1]", "[^1]: ", "[^a b]", "> ", "> [!NOTE]\n", "[!warning]", "<br>"),
    *(
        "- ",
        "- [x] ",
        "1. ",
        "10) ",
        "# ",
        "```\n",
        "~~~~~~\n",
        "| a | b |\n",
        "|-|:-:|\n",
        "[l]",
        "[l]: /x\n",
    ),
    *("\n", "\n", "\n\n", "\r", "    ", "*", "~~", "`", "\\", "&#27;", "![a](b)", "$x$", "\ufeff", "\u2028"),
    *TEXTS[:-1],
]


def patches(rng):
    """A sound patch leads from the old lines to the new. A spoiled one is counted right, or refused."""
    while True:
        old, new = ([rng.choice(LINES) for _ in range(rng.randrange(8))] for _ in "ab")
        lines = difflib.unified_diff(old, new, "a/x", "b/x", n=rng.randrange(3), lineterm="")
        sound = "".join(f"{line}\n" for line in lines)
        spoiled = mutated(rng, soup(rng, [sound, sound, rng.choice(HEADERS)], 3), HEADERS)
        yield sound, spoiled
        remarks = []
        assert other_side(old, read_hunks(sound, remarks)) == new
        assert remarks == []
        for text in (spoiled, repaired(spoiled)):
            try:
                hunks = read_hunks(text)
            except DiffError:
                continue
            json.dumps(hunks, ensure_ascii=False).encode()
            assert len({hunk["id"] for hunk in hunks}) == len(hunks)
            for hunk in hunks:
                body = f"\n{hunk['text']}".partition("\n@@")[2]
                assert (hunk["added"], hunk["removed"]) == (body.count("\n+"), body.count("\n-"))
        if rng.random() < 0.02:
            check_drawings(rng, committed(f'root = Surface([Diff({json.dumps(spoiled)}, "v")])'))


def element(rng, tag, depth):
    attributes = {rng.choice(ATTRIBUTES): rng.choice(VALUES) for _ in range(rng.randrange(4))}
    written = "".join(f' {name}="{value}"' for name, value in attributes.items())
    # A test in a test is no dialect.
    tags = ELEMENTS if tag == "testsuite" else ELEMENTS[3:]
    inside = "".join(element(rng, rng.choice(tags), depth - 1) for _ in range(rng.randrange(depth + 1)))
    return f"<{tag}{written}>{rng.choice(VALUES)}{inside}</{tag}>"


def junit(rng):
    real = (EXAMPLES / "junit.xml").read_text(encoding="utf-8")
    while True:
        text = real if rng.random() < 0.01 else element(rng, "testsuite", 4)
        encoding = rng.choice(["utf-8", "utf-8", "utf-16", "latin-1", "rot13", "idna"])
        text = f'<?xml version="1.0" encoding="{encoding}"?>' * (rng.random() < 0.2) + text
        text = mutated(rng, text, XML) if rng.random() < 0.4 else text
        yield text
        try:
            records = read_junit(
                text.encode("utf-16" if encoding == "utf-16" else "utf-8"), lambda _: None, []
            )
        except SourceError:
            continue
        json.dumps(records, allow_nan=False, ensure_ascii=False).encode()
        assert len({record["id"] for record in records}) == len(records)


def markdown(rng):
    """Passages name lines of the file, in order, since comments are sent with those numbers."""
    while True:
        text = soup(rng, FORMS, 14)
        yield text
        last = 0
        for passage in passages(text):
            assert last < passage.first <= passage.last <= text.count("\n") + text.count("\r") + 1
            assert not CONTROLS.search(passage[3].replace("\t", ""))
            last = passage.last
        if rng.random() < 0.1:
            name = rng.choice(["", ', name="c"'])
            check_drawings(rng, committed(f"root = Surface([Markdown({json.dumps(text)}{name})])"))
