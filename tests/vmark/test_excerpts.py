"""Outlines and partial reads."""

import json

import pytest
from rigs.vmark import failure

BOOK = """\
---
title: Book
# no heading
---
# One
first
## Notes
```
# code
```
> # quoted

Two
===
## Notes ##
form\x0cfeed and\u2028separator\rreturn
### Deep > end
last"""


@pytest.fixture
def ask(double):
    def run(text, action="read", limit=None, **given):
        double.app.add(text)
        return double.client(read_limit=limit).call("document", action, **given)

    return run


@pytest.mark.parametrize("text", [BOOK, "\ufeff" + BOOK.replace("\n", "\r\n")], ids=["lf", "crlf"])
def test_the_outline_has_real_headings_with_their_lines(ask, text):
    assert [tuple(each.values()) for each in ask(text, "outline")["headings"]] == [
        (1, "One", "5-12"),
        (2, "Notes", "7-12"),
        (1, "Two", "13-18"),
        (2, "Notes", "15-18"),
        (3, "Deep > end", "17-18"),
    ]


@pytest.mark.parametrize(
    ("given", "lines", "start"),
    [
        ({"section": "One"}, "5-12", "# One\nfirst"),
        ({"section": "# two"}, "13-18", "Two\n==="),
        ({"section": "Two > Notes"}, "15-18", "## Notes ##"),
        ({"section": "Deep > end"}, "17-18", "### Deep"),
        ({"lines": "6"}, "6-6", "first\n"),
        ({"lines": "17-"}, "17-18", "### Deep"),
        ({"lines": "18-99"}, "18-18", "last"),
    ],
)
def test_a_part_is_exact_text_and_says_that_it_is_a_part(ask, given, lines, start):
    part = ask(BOOK, **given)
    assert (part["lines"], part["partial"], part["total_lines"], part["tabId"]) == (lines, True, 18, "t1")
    assert part["content"].startswith(start) and part["content"] in BOOK


def test_a_part_that_is_missing_or_doubtful_is_not_guessed(ask):
    doubtful = failure(ask, BOOK, section="Notes")
    assert [each["title"] for each in doubtful["headings"]] == ["One > Notes", "Two > Notes"]
    assert failure(ask, BOOK, section="Dee")["similar"][0]["lines"] == "17-18"
    for lines in ("0-3", "19", "5-2"):
        assert "lines 1-18" in failure(ask, BOOK, lines=lines)["message"]


def test_an_empty_document_has_one_line_and_no_headings(ask):
    assert ask("", lines="1")["content"] == ""
    assert ask("", "outline")["headings"] == ask("", search="a")["matches"] == []


def test_search_is_plain_text_in_any_case_within_the_chosen_part(ask):
    assert [match["line"] for match in ask(BOOK, search="NOTES")["matches"]] == [7, 15]
    assert ask(BOOK, search="notes", section="Two")["matches"] == [{"line": 15, "text": "## Notes ##"}]
    assert ask(BOOK, search="one\nfir")["matches"] == [{"line": 5, "text": "# One\nfirst"}]
    assert ask("İİİİİİ\nΟΔΟΣ\nx", search="οδοσ")["matches"] == [{"line": 2, "text": "ΟΔΟΣ"}]
    assert ask(BOOK, search=".*")["total_matches"] == 0


def test_search_stays_small_in_a_huge_line_and_among_many_matches(ask):
    assert len(ask("x" * 500_000 + " needle " + "y" * 500_000, search="needle")["matches"][0]["text"]) < 400
    many = ask("a a\n" * 5000, search="a")
    assert (many["total_matches"], len(many["matches"])) == (10_000, 20) and "Narrow" in many["note"]


@pytest.mark.parametrize("text", ['语"\n' * 9000, "🙂" * 9000], ids=["lines", "one line"])
def test_a_read_is_cut_to_its_limit_and_keeps_its_revision(ask, text):
    page = ask(text, limit=5000)
    assert 4000 < len(json.dumps(page["content"], ensure_ascii=False).encode()) <= 5000
    assert page["partial"] and page["revision"] and text.startswith(page["content"])


def test_a_long_outline_gives_up_its_deepest_levels_first(ask):
    text = "".join(f"# Part {part}\n" + "## Scene\n" * 50 for part in range(10))
    outline = ask(text, "outline", limit=5000)
    assert [each["level"] for each in outline["headings"]] == [1] * 10 and "500 headings" in outline["note"]
    assert len(ask(text, "outline", limit=5000, section="Part 3")["headings"]) == 51
