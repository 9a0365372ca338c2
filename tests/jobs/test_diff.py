"""Getting about in a diff or a document, seeing it plainly, and commenting on it."""

import json
import re

import pytest
from rigs.operator import Operator, committed
from rigs.repository import Repository, numbered

from cuecard.nodes import Event
from cuecard.render.highlight import highlight
from cuecard.render.terminal import Theme
from cuecard.render.viewer import Viewer

REVIEW = 'd = gitDiff()\nroot = Surface([Diff(d, "v"), Button("Send", reply(feedback($v)))])'


@pytest.fixture
def repository(tmp_path):
    repository = Repository(tmp_path / "project")
    repository.commit({"src/a.py": numbered(200), "src/b.py": numbered(20), "uv.lock": numbered(9)})
    changed = numbered(200, n4="four", n100="any hundred", n120="x")
    repository.write({"src/a.py": changed, "src/b.py": numbered(20, n9="Any"), "uv.lock": "any pin\n"})
    return repository


@pytest.fixture
def person(repository):
    return Operator.of(REVIEW, repository.folder)


def typed(text, name='"v"', width=80):
    return Operator.of(f"root = Surface([Diff({json.dumps(text)}, {name})])", width=width)


def at_cursor(person):
    return next(row for row in person.focused["rows"] if row["id"] == person.focused["cursor"])


def comment(person, text, *keys):
    person.keys(*keys)
    person.type(text)
    return person.keys("enter")


def test_a_search_decides_nothing_and_visits_every_match_also_in_a_folded_file(person):
    person.type("/any")
    assert "3 matches" in person.screen
    found = [
        (person.keys(key), at_cursor(person)["text"])[1] for key in ("enter", "enter", "enter", "enter", "p")
    ]
    assert found == ["any hundred", "Any", "any pin", "any hundred", "any pin"]
    assert at_cursor(person)["words"] == [[0, 3]]
    assert person.card.state["v"]["accepted"] == person.card.state["v"]["rejected"] == []
    assert "matches" not in person.keys("escape")


def test_any_of_fifty_files_is_four_keys_away_and_stays_named_on_the_screen(tmp_path):
    repository, paths = (
        Repository(tmp_path),
        [f"packages/{'long-name-' * 6}{n:02}/index.ts" for n in range(50)],
    )
    repository.commit(dict.fromkeys(paths, numbered(30)))
    repository.write(dict.fromkeys(paths, numbered(30, n9="wide " * 30, n25="y")))
    person, heights = Operator.of(REVIEW, tmp_path), set()
    for number, path in enumerate(paths, 1):
        person.keys("t", *str(number), "enter")
        for key in ("right", "down"):
            assert path[-12:] in person.keys(key) and f"hunk {2 * number} of 100" in person.screen
            heights.add((person.focused["height"], person.screen.count("\n")))
    assert len(heights) == 1


def test_the_file_tree_shows_progress_and_takes_letters_as_a_filter(person):
    tree = person.keys("y", "t")
    assert re.search(r"src/.*\n.*a\.py .* 1/3.*\n.*b\.py .* 0/1.*\n.*uv\.lock .*lock file", tree)
    assert "a.py" not in person.type("b.py")
    assert "line 8" in person.keys("enter")
    assert len(person.card.state["v"]["accepted"]) == 1


def test_context_grows_to_the_whole_file_and_takes_comments(person, repository):
    def numbers():
        page = person.card.rows(person.viewer.controller.focus, 0, 300)
        return [row["new"] for row in page["rows"] if row.get("lang") == "src/a.py" and "new" in row]

    person.keys("right", "+")
    assert numbers() == [*range(1, 8), *range(87, 114), *range(117, 124)]
    person.keys("+", "+")
    assert numbers() == [*range(1, 201)]
    comment(person, "Far off", *["up"] * 31, "c")
    assert "line 70" in person.screen and "Far off" in person.screen
    assert "line 70: " not in person.keys("-") and len(numbers()) == 21
    repository.write({"src/a.py": "top\n" + numbered(200, n100="any hundred")})
    person.apply(person.card.revise() or [])
    person.apply(person.card.feed(REVIEW) + person.card.close())
    (moved,) = person.card.state["v"]["comments"]
    assert moved == {"file": "src/a.py", "side": "new", "lines": "71", "quote": "line 70", "text": "Far off"}


def test_what_is_decided_can_be_hidden(person):
    assert "four" not in person.keys("y", "d")
    assert "1 hidden" in person.screen
    assert "src/a.py" not in person.keys("N")
    assert "Nothing needs another look" in person.keys("y", "y")
    assert [len(person.card.state["v"][word]) for word in ("accepted", "rejected")] == [3, 2]
    assert "four" in person.keys("d", "home")


def test_a_lock_file_is_one_line_until_it_is_opened(person):
    assert "lock file" in person.keys("end") and "any pin" not in person.screen
    assert "any pin" in person.keys("f", "end")
    assert "any pin" in person.text()


def test_whitespace_can_be_ignored_and_a_verdict_then_says_so():
    person = typed("@@\n-if a:\n-go(1)\n+  if a:\n+  go(2)\n")
    assert "whitespace changes hidden" in person.keys("w")
    assert [row["type"] for row in person.focused["rows"][2:]] == ["line", "del", "add"]
    person.keys("y")
    assert [word for _, word in person.card.held("v").entered()] == ["accepted unseen"]


def test_a_wide_terminal_shows_the_sides_abreast():
    text = "@@\n-old text\n+new text\n"
    assert re.search("old text.*│.*new text", (wide := typed(text, width=160)).screen)
    assert not re.search("old text.*new text", wide.keys("s"))
    assert re.search("old text.*│.*new text", typed(text).keys("s"))


@pytest.mark.parametrize(
    ("old", "new", "shown"),
    [
        ("\tgo()", "    go()", ["→   go()", "····go()"]),
        ("go()", "go() ", ["go()·"]),
        ("a();" * 9000 + "old" + "b();" * 9000, "a();" * 9000 + "NEW" + "b();" * 9000, ["NEW", "characters"]),
    ],
    ids=["tab", "trailing", "long"],
)
def test_every_change_can_be_seen(old, new, shown):
    screen = typed(f"@@\n-{old}\n+{new}\n").screen
    assert all(text in screen for text in shown)


def test_changed_lines_keep_their_syntax_colours_without_a_known_background():
    card = committed(
        f"root = Surface([Diff({json.dumps('--- a/a.py' + chr(10) + '+++ b/a.py' + chr(10) + '+return 1')})])"
    )
    spans = [span for line in Viewer(card, Theme()).draw(80, 18).lines for span in line.spans]
    assert any(span.text == "return" and "keyword" in span.style for span in spans)


def test_a_range_over_removed_lines_is_all_of_them_and_a_line_inside_it_has_its_own_comment():
    person = typed("@@ -1,4 +1 @@\n same\n-\n-two\n-three\n")
    comment(person, "All", "down", "down", "v", "end", "c")
    comment(person, "One", "up", "c")
    found = [(one["side"], one["lines"], one["quote"]) for one in person.card.state["v"]["comments"]]
    assert found == [("old", "3", "two"), ("old", "1-4", "same\n\ntwo\nthree")]


def test_a_deleted_comment_can_be_brought_back_and_the_list_leads_to_each(person):
    comment(person, "Last hunk", "right", "right", "c")
    assert "Last hunk" not in person.keys(*["down"] * 5, "x")
    assert "Last hunk" in person.keys("z")
    assert "src/a.py:120  Last hunk" in person.keys("home", "m")
    person.keys("enter")
    assert at_cursor(person)["text"] == "x"


def test_the_reply_has_what_a_model_needs_and_counts_the_rest(person):
    comment(person, "Split this file", "c")
    comment(person, "Nearly there", "C")
    person.keys("y", "n", *["down"] * 4, "v", "down", "c")
    person.viewer.paste("Why?\nKeep ``` it")
    person.keys("enter")
    person.press("Send")
    assert person.replies == [
        "Overall: Nearly there\n\nsrc/a.py: Split this file\n\n"
        "src/a.py:120\n```\n-line 120\n+x\n```\nWhy?\nKeep ``` it\n\n"
        "Rejected src/a.py:97-103\n```diff\n-line 100\n+any hundred\n```\n\n"
        "Hunks: 1 accepted, 1 rejected, 3 undecided."
    ]


def test_the_agents_notes_stand_at_their_lines_and_none_is_dropped(repository):
    notes = (
        '[{at: "src/a.py:4", text: "Renamed"}, {at: "src/a.py:60", text: "Far"}, {at: "c.py", text: "Else"}]'
    )
    person = Operator.of(REVIEW.replace('"v")', f'"v", {notes})'), repository.folder)
    texts = ["Else", "src/a.py (", "agent's note on src/a.py:60", "four", "Renamed"]
    assert sorted(texts, key=person.text().index) == texts
    assert person.card.state["v"]["comments"] == []


PLAN = """# Plan

Cache the
**sessions**.

## Steps

1. Add Redis
   - with a [client][c]
1. Drop the table

[c]: https://example.com/client
"""
ANNOTATE = 'p = read("plan.md")\nroot = Surface([Markdown(p, "c"), Button("Send", reply(feedback($c)))])'


def test_rendered_markdown_takes_comments_by_source_line_and_shows_the_next_version_against_them(tmp_path):
    (tmp_path / "plan.md").write_text(PLAN)
    person = Operator.of(ANNOTATE, tmp_path)
    assert all(text in person.screen for text in ("Cache the sessions.", "• with a client", "2. Drop"))
    person.keys("t", "s", "enter")
    assert at_cursor(person)["text"] == "## Steps"
    person.type("/client")
    comment(person, "Which?", "enter", "escape", "c")
    comment(person, "For how long?", "home", "down", "c")
    person.press("Send")
    assert person.replies == [
        "Lines 3-4\n```\nCache the\n**sessions**.\n```\nFor how long?\n\n"
        "Line 9\n```\n   - with a [client][c]\n```\nWhich?"
    ]
    (tmp_path / "plan.md").write_text(PLAN.replace("**.", "** for a day.\n\nThen go on."))
    person.apply(person.card.revise() or [])
    person.apply(person.card.feed(ANNOTATE) + person.card.close())
    texts = [
        "- Cache the sessions.",
        "for a day",
        "Then go on",
        "For how long?",
        "outdated",
        "Steps",
        "Which?",
    ]
    assert sorted(texts, key=person.text().index) == texts
    assert "1 change since you sent" in person.screen and person.card.state["c"] == []
    person.viewer.enter()
    assert at_cursor(person)["type"] == "del"
    person.keys("down")
    assert "for a day" in at_cursor(person)["text"]


def test_paging_shows_every_paragraph_of_a_plan():
    text = "\n\n".join(f"Start {n}. " + "word " * (n % 7 * 20) + f"End {n}." for n in range(30))
    person = Operator.of(f'root = Surface([Markdown({json.dumps(text)}, "c")])')
    seen = person.screen + "".join(person.keys("pagedown") for _ in range(25))
    assert all(f"Start {n}." in seen and f"{n}." in seen for n in range(30))


def test_a_pointer_selects_a_range_anywhere(person):
    page = person.viewer.controller.focus
    rows = person.card.rows(page, 0, 100)["rows"]
    first, last = (
        next(row["id"] for row in rows if row["text"] == text) for text in ("line 7", "four")[::-1]
    )
    person.keys("end")
    person.apply(person.card.handle(Event(page, "range", [first, last])).patches)
    comment(person, "These", "c")
    assert person.card.state["v"]["comments"][0]["lines"] == "4-7"


def test_a_huge_message_is_named_by_its_size():
    rows = 'rows = map(range(20000), n => {n: n, text: "some words"})\n'
    person = Operator.of(rows + 'root = Surface([Data(rows, name="p"), Button("Send", reply("All", $p))])')
    assert re.search(r"This message has 7\d\d,\d{3} characters", person.keys("a", "tab"))


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", 'the end of it.\n"""\nreturn 1'),
        ("a.py", 'the end of it."""\nreturn 1'),
        ("a.py", 'def f():\n    """\n    Whole.\n    """\n    return 1'),
        ("a.py", 'x = r"""\nWhole.\n"""\nreturn 1'),
        ("a.c", " * it's the end\n */\nreturn 1;"),
    ],
)
def test_lines_that_start_inside_a_string_or_comment_get_the_right_colours(path, text):
    lines = highlight(text, path)
    assert ("return", "keyword") in lines[-1] and len(lines) == text.count("\n") + 1


def test_a_rejected_hunk_that_is_still_there_opens_the_next_round(person, repository):
    person.keys("y", "n", "y", "y", "n")
    person.press("Send")
    assert "Rejected uv.lock:1\n" in person.replies[0]
    repository.write({"src/b.py": numbered(20, n9="Other")})
    person.edit("d = gitDiff()")
    person.viewer.enter()
    assert "still as you rejected it" in person.look() and "2 unchanged hidden" in person.screen
    assert at_cursor(person)["text"].endswith("lines 97-103")


def test_an_empty_comment_is_dropped_with_a_word_and_an_emptied_one_comes_back(person):
    assert "Nothing was written" in comment(person, " ", "c")
    comment(person, "Why?", "c")
    assert "is removed" in person.keys("e", "ctrl+u", "enter") and not person.card.state["v"]["comments"]
    person.keys("z")
    assert [one["text"] for one in person.card.state["v"]["comments"]] == ["Why?"]


@pytest.mark.parametrize("columns", [2, 12])
def test_a_comment_in_a_table_is_on_its_row(columns):
    def line(word):
        return "".join(f"| {word} of {at} " for at in range(columns)) + "|"

    rows = [line(f"row {at}" + " and more" * (at == 2)) for at in range(30)]
    text = "\n".join([line("Head"), "|-" * columns + "|", *rows])
    person = Operator.of(f'root = Surface([Markdown({json.dumps(text)}, "v")])')
    comment(person, "Why?", "down", "down", "c")
    assert person.card.state["v"] == [{"lines": "4", "quote": rows[1], "text": "Why?"}]
    assert "row 29 of 1" in " ".join(person.text().split())
    assert "Head of 1" in person.keys("end") and "row 29 of 1" in person.screen
    if columns == 2:
        places = {
            each.rindex(" of 1") - each.index(" of 0")
            for each in person.screen.split("\n")
            if " of 1" in each
        }
        assert len(places) == 1
