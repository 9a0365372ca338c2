"""Past a limit a card refuses, names the limit, and keeps the rest. The work is counted, never timed."""

import json

import pytest
from rigs.cards import card_of, codes, nodes, texts

from cuecard.card import Card
from cuecard.card.mounted import Mounted
from cuecard.language.values import Sizes
from cuecard.sources import Files


def doubling(step, last, count=60):
    return [f"v{n} = " + step.replace("@", f"v{n + 1}") for n in range(count)] + [f"v{count} = {last}"]


TOO_LARGE = {
    "text": ("Text(v0)", doubling("@ + @", '"ab"')),
    "values": ("Tree(v0)", doubling("[@, @]", "1")),
    "joined lists": ("Text(count(v0))", doubling("@ + @", "[1]")),
    "blocks": ("v0", doubling("Columns([@, @])", 'Text("x")', 30)),
    "lists of blocks": ("v0", doubling("[@, @]", 'Text("x")', 30)),
    "previews": (
        "v0",
        doubling('Choice("c", "C", [{label: "a", preview: Columns([@, @])}])', 'Text("x")', 30),
    ),
    "details": ("v0", doubling('Data([{d: Columns([@, @, @])}], detail="d")', 'Text("x")', 30)),
    "drawn text": ("v0", doubling("Columns([@, @])", f'Text("{"x" * 100_000}")', 10)),
    "deep values": ("Tree(v0)", doubling("[@]", "1", 500)),
    "deep blocks": ("v0", doubling("Columns([@])", 'Text("x")', 500)),
    "range": ("Text(count(range(1e12)))", []),
    "nested loops": ("Text(count(map(r, a => sum(map(r, b => sum(r + [b]))))))", ["r = range(1000)"]),
    "brackets": ("v", ["v = " + "[" * 100_000]),
    "calls": ("v", ["v = " + "Columns([" * 10_000]),
    "replacing": ("Text(v0)", doubling('replace(@, "a", "aaaaaaaa")', '"a"', 40)),
    "operators": ("Text(v)", ["v = " + "!" * 10_000 + "1"]),
}


@pytest.mark.parametrize("size", [None, 4])
@pytest.mark.parametrize("backwards", [False, True])
@pytest.mark.parametrize("name", TOO_LARGE)
def test_what_is_too_large_is_refused_alone(name, backwards, size, monkeypatch):
    made = []
    monkeypatch.setattr(Mounted, "__init__", lambda *args, init=Mounted.__init__: made.append(init(*args)))
    block, statements = TOO_LARGE[name]
    lines = [f'root = Surface([Text("kept"), {block}])', *statements]
    card = card_of("\n".join(lines[::-1] if backwards else lines), size)
    assert "limit" in codes(card)
    assert texts(card)[0] == "kept"
    assert len(made) < 30_000


def test_a_program_may_be_a_megabyte():
    program = 'root = Surface([Text("' + "x" * 999_970 + '")])'
    assert codes(card_of(program, 5000)) == []
    for size in (None, 5000):
        card = card_of(program + "\n" * 100, size)
        assert (texts(card), codes(card)) == ([], ["limit"])


@pytest.mark.parametrize("order", [1, -1])
def test_a_chain_of_forty_thousand_references_follows_its_state(order):
    lines = ["root = Surface([Text(v0)])", *doubling("@ + 1", "$n", 40_000), "$n = 0"]
    card = card_of("\n".join(lines[::order]), 4096)
    assert (texts(card), codes(card)) == (["40000"], [])
    assert len(card.set("n", 5).patches) == 1
    assert texts(card) == ["40005"]


def test_a_long_sum_and_a_long_choice_need_no_depth():
    choice = "".join(f"$n == {n} ? {n} : " for n in range(3000)) + "0"
    card = card_of(f"$n = 2999\nroot = Surface([Text({'+'.join(['1'] * 20_000)}), Text({choice})])")
    assert (texts(card), codes(card)) == (["20000", "2999"], [])


def test_endless_redefinition_runs_out_of_budget():
    readers = [f"r{n} = a + 1" for n in range(3000)]
    card = card_of("\n".join(["root = Surface([Text(a)])", *readers, *["a = 1"] * 3000]))
    assert "limit" in codes(card)


def test_a_large_card_waits_for_its_end_and_is_then_drawn_whole():
    card = Card()
    card.feed("root = Surface(map(range(20000), i => Text(i)))\n")
    assert len(texts(card)) < 20_000
    card.close()
    assert (len(texts(card)), codes(card)) == (20_000, [])


@pytest.mark.parametrize("order", [1, -1])
def test_a_long_chain_of_bare_names_needs_no_depth(order):
    lines = ["root = Surface([v0])", *doubling("@", "$on ? Text(1) : Text(2)", 5000), "$on = true"]
    card = card_of("\n".join(lines[::order]), 64)
    card.set("on", False)
    assert (texts(card), codes(card)) == (["2"], [])


def test_a_component_that_reads_many_blocks_has_them_all_at_the_end():
    tabs = ", ".join(f"Section(t{n}, [])" for n in range(100))
    card = card_of("\n".join([f"root = Tabs([{tabs}])", *(f"t{n} = {n}" for n in range(100))]), 7)
    assert nodes(card, "tabs")[0].props["items"][-1]["label"] == "99"


@pytest.mark.parametrize(
    "body", ["d.n", "d", "[x, d.n]", "count([x, d.deep]) && range(x)", "d.n == [x] && d"]
)
def test_a_files_large_parts_are_measured_once(tmp_path, monkeypatch, body):
    (tmp_path / "d.json").write_text(json.dumps({"n": [*range(5000)], "deep": [[[1] * 9] * 9] * 9}))
    walked = []
    measure = Sizes.measure
    monkeypatch.setattr(
        Sizes, "measure", lambda self, values: walked.append(len(values)) or measure(self, values)
    )
    card_of(f'd = read("d.json")\nroot = Text(count(map(d.n, x => {body})))', reader=Files(tmp_path))
    assert 0 < sum(walked) < 100_000


def test_find_indexes_a_list_inside_a_file(tmp_path):
    (tmp_path / "d.json").write_text(json.dumps({"rows": [{"a": n} for n in range(5000)]}))
    total = 'sum(map(d.rows, r => find(d.rows, "a", r.a).a))'
    card = card_of(f'd = read("d.json")\nroot = Text({total})', reader=Files(tmp_path))
    assert (texts(card), codes(card)) == (["12497500"], [])


def test_the_budgets_error_names_it():
    card = card_of("root = Surface([Text(sum(map(range(9000), i => sum(map(range(1000), j => i * j)))))])")
    assert "2,500,000 steps" in card.problems[0].message


@pytest.mark.parametrize(("opening", "closing"), [("(", ")"), ("abs(", ")"), ("{a: ", "}"), ("1 + [", "]")])
def test_brackets_that_nest_too_deep_are_one_error(opening, closing):
    card = card_of(f'root = Surface([Text("a"), Text(v)])\nv = {opening * 70}1{closing * 70}')
    assert ["Brackets may nest" in problem.message for problem in card.problems] == [True]
    assert "a" in texts(card)
