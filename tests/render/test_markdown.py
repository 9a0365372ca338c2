"""What markdown-it and Pygments do by themselves, and no renderer may pass on."""

import re
import subprocess
import sys

import pytest
from rigs.specimens import card_of

from cuecard.nodes import node
from cuecard.nodes.markdown import parse_markdown, parser, passages
from cuecard.render.highlight import highlight
from cuecard.render.html import export_html


def as_html(text):
    return export_html(card_of(node("md", text=text))).partition("<body>")[2]


def test_entities_and_autolinks_decode_to_no_control():
    text = "a&#x202e;b&#13;c <http://site.invalid/%1b[2J>"
    (paragraph,) = parse_markdown(text)
    assert [span["t"] for span in paragraph.spans] == ["a\ufffdb\ufffdc ", "http://site.invalid/\ufffd[2J"]
    assert not set("\u202e\r\x1b") & set(as_html(text))


@pytest.mark.parametrize("marker", ["- ", ">"])
def test_deep_nesting_loses_no_words(marker):
    text = f"{marker * 120}deep\n\nafter"
    for drawn in (str(parse_markdown(text)), as_html(text)):
        assert "deep" in drawn
        assert "after" in drawn


def test_padded_tables_and_repeated_addresses_do_not_multiply_a_text():
    table = f"{'|a' * 60}|\n{'|-' * 60}|\n" + "a\n" * 60 + "\n"
    assert len(parser().parse(table * 50)) < 5 * len(table * 50)
    links = f"[a]: http://site.invalid/{'x' * 4000}\n\n" + "[a] " * 1000
    assert len(as_html(links)) < 50 * len(links)


def test_an_empty_link_gives_its_address_to_no_other_text():
    assert parse_markdown("x [](https://site.invalid)")[0].spans == [{"t": "x ", "s": ""}]


def test_html_draws_tasks_and_callouts():
    markup = as_html("- [x] done\n- \\[x\\] quoted\n\n> [!WARNING]\n> Hot")
    assert markup.count('role="checkbox"') == 1
    assert ">Warning</p>" in markup


@pytest.mark.parametrize(
    ("lang", "code"),
    [("php", "return 1;"), ("a.mts", "return 1"), ("a.m", "return 1;"), ("a.v", "module a;")],
)
def test_a_fragment_is_coloured_as_its_usual_language(lang, code):
    assert highlight(code, lang)[0][0] == (code.split()[0], "keyword")


def test_long_code_is_lexed_in_pieces_that_lose_no_line():
    text = 'def f():\n    """One.\n\n    Two."""\n\n\n' * 1500 + "x\n" * 12_000 + "y" * 30_000
    lines = highlight(text, "python")
    assert ["".join(piece for piece, _ in runs) for runs in lines] == text.split("\n")
    assert sum(("def", "keyword") in runs for runs in lines) == 1500


def test_markdown_source_full_of_open_brackets_is_left_plain():
    assert highlight("# T\n[a", "md")[0] == [("# T", "function")]
    assert highlight("# T\n" + "[a\n" * 600, "md")[0] == [("# T", "")]


PLAN = """\
---
status: draft
---
# Plan

We ship on Monday,
as [agreed][notes].[^why] Not `<br>` or [^a-z].

1. [x] Build
1. Test
   - twice

> [!WARNING]
> Hot

| Step | Owner |
|-|-|
| lint<br>test | Ann |

[^why]: The freeze.

[notes]: https://site.invalid/notes
"""


def test_each_passage_knows_its_source_lines():
    assert [(one.first, one.last, one.level, one.words) for one in passages(PLAN.replace("\n", "\r\n"))] == [
        (1, 3, 0, "status: draft"),
        (4, 4, 1, "Plan"),
        (6, 7, 0, "We ship on Monday, as agreed.[why] Not <br> or [^a-z]."),
        (9, 9, 0, "Build"),
        (10, 11, 0, "Test\ntwice"),
        (13, 14, 0, "Warning\nHot"),
        (16, 18, 0, "Step Owner\nlint\ntest Ann"),
        (20, 20, 0, "The freeze."),
    ]


def test_a_passage_draws_alone_as_it_does_in_its_document():
    found = passages(PLAN)
    assert [passages(one.source)[0].words for one in found] == [one.words for one in found]
    assert "https://site.invalid/notes" in as_html(found[2].source)
    assert parse_markdown(found[4].source)[0].items[0].label == "2."


def test_text_between_two_rules_is_no_front_matter():
    assert [one.words for one in passages("---\n\nNote: one\n\n---\ntwo")] == ["", "Note: one", "", "two"]


def test_html_draws_githubs_forms():
    markup = as_html(PLAN)
    assert "<h2" not in markup
    assert markup.count("<br>") == 1
    assert markup.count(">[why]<") == 2


@pytest.mark.parametrize("to", ["text", "ansi"])
def test_lines_of_text_draw_githubs_forms(to, tmp_path):
    (tmp_path / "plan.md").write_text(PLAN)
    program = 'plan = read("plan.md")\nroot = Surface([Markdown(plan)])'
    command = [sys.executable, "-m", "cuecard", "render", "-", "--to", to]
    drawn = subprocess.run(command, input=program, cwd=tmp_path, text=True, capture_output=True).stdout
    drawn = re.sub(r"\x1b(\[.*?m|\].*?\x1b\\)", "", drawn)
    for wanted in ("status: draft", "Monday, as agreed", "[why] The freeze.", "Warning"):
        assert wanted in drawn
    assert drawn.count("<br>") == 1
    assert "[!" not in drawn
