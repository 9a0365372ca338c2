"""The slips that models make: what is sound is drawn, and the rest is reported."""

import pytest
from rigs.cards import card_of, codes, nodes, replies, texts

from cuecard.card import Card


@pytest.fixture(params=[None, 1, 3], ids=["whole", "by-1", "by-3"])
def make(request):
    return lambda program: card_of(program, request.param)


def test_an_undefined_name_is_a_placeholder_and_then_dropped_with_a_near_name():
    card = Card()
    card.feed('root = Surface([a, totals])\na = Text("x")\ntotal = Text("y")\n')
    assert len(nodes(card, "skeleton")) == 1
    card.close()
    assert not nodes(card, "skeleton")
    (error,) = [problem for problem in card.problems if problem.severity == "error"]
    assert error[1:5] == ("undefined-name", "root", 1, 20)
    assert "Did you mean total?" in error.message


def test_blocks_without_a_root_get_one(make):
    card = make('go = Button("Go")')
    assert [(p.severity, p.code) for p in card.problems] == [("warning", "no-root")]
    assert replies(card.press("Go")) == ["Go"]


def test_an_unattached_block_is_drawn_last(make):
    card = make('b = Text("b")\nroot = Surface([Text("a")])')
    assert (texts(card), codes(card)) == (["a", "b"], ["unattached"])


def test_the_last_duplicate_wins_also_while_streaming():
    card = Card()
    for character in 'root = Surface([a])\na = Text("x")\na = Text("y")':
        card.feed(character)
    assert texts(card) == ["y"]
    card.close()
    assert (texts(card), codes(card)) == (["y"], ["duplicate"])


def test_a_duplicate_that_reads_itself_is_a_cycle(make):
    assert "cycle" in codes(make("root = Surface([Text(n)])\nn = 1\nn = n + 1"))


def test_fences_and_prose_are_stripped_only_outside_text(make):
    card = make('Here\'s the card:\n```genui\nroot = Surface([Markdown("```py\\nx\\n```")])\n```\n- it works')
    assert nodes(card, "md")[0].props["text"] == "```py\nx\n```"
    assert {problem.severity for problem in card.problems} == {"warning"}
    assert codes(make('```\nroot = Surface([Text("a")])\n```')) == []


def test_text_may_run_over_lines(make):
    card = make('root = Surface([Code("```\nx = f(1)\n```"), Text("""a "b"\nc""")])')
    assert (nodes(card, "code")[0].props["text"], texts(card)) == ("```\nx = f(1)\n```", ['a "b"\nc'])
    assert codes(card) == ["line-break-in-text"]


@pytest.mark.parametrize(
    "block",
    [
        'Metric(value="3", label: "Open")',
        'Metric(value=3, "Open")',
        "Metric('Open', 3, None,)",
        "Metric(“Open”, 3) # note",
        'Metric("Open", // note\n 3);',
        'Metric(\nlabel = "Open",\nvalue = 3\n)',
    ],
)
def test_other_habits_are_accepted(make, block):
    card = make(f"root = Surface([m,])\r\nm = {block}\r\n")
    assert (nodes(card, "stat")[0].props, codes(card)) == ({"label": "Open", "value": "3"}, [])


@pytest.mark.parametrize(
    ("block", "sent"),
    [('Button("Go", "primary")', "Go"), ('Button("Go", "primary", reply("Now"))', "Now")],
)
def test_a_choice_in_the_wrong_slot_is_moved(make, block, sent):
    card = make(f"root = Surface([{block}])")
    assert nodes(card, "button")[0].props["variant"] == "primary"
    assert set(codes(card)) == {"wrong-slot"}
    assert "Button(label" in card.problems[0].message
    assert replies(card.press("Go")) == [sent]


def test_swapped_arguments_change_places(make):
    card = make('root = Surface([Section([Progress(94, "Build")], "Title")])')
    assert nodes(card, "section")[0].props["head"] == "Title"
    assert nodes(card, "progress")[0].props == {"label": "Build", "value": 0.94}


def test_a_choice_that_fits_nowhere_takes_the_default(make):
    card = make('root = Surface([Button("Go", "Run", "purple")])')
    assert nodes(card, "button")[0].props["variant"] == "default"
    assert codes(card) == ["bad-choice"]
    assert "primary|secondary|ghost" in card.problems[0].message


def test_an_unknown_component_keeps_its_children(make):
    card = make('root = Surface([Column([a], "wide")])\na = Text("x")')
    assert (texts(card), codes(card)) == (["x"], ["unknown-component"])
    assert "Did you mean Columns?" in card.problems[0].message


def test_a_line_may_continue(make):
    assert make("$n = 1\n+ 2\nroot = Surface([Text($n)])").state == {"n": 3}


@pytest.mark.parametrize("first", ['Text("x"))', 'Text("x"', 'Text("x"]', 'Section("s", [Text("x"'])
def test_brackets_recover_at_the_next_statement(make, first):
    card = make(f'root = Surface([a, b])\na = {first}\nb = Text("y")')
    assert texts(card) == ["x", "y"]
    assert [(problem.statement, problem.line) for problem in card.problems] == [("a", 2)]


def test_a_missing_quote_costs_only_its_own_statement(make):
    card = make('root = Surface([a, b])\na = Text("x)\nb = Text("y")')
    assert (texts(card)[1], codes(card)) == ("y", ["unclosed-text"])


def test_an_inner_quote_is_repaired_but_never_in_an_action(make):
    card = make('root = Surface([Text("run "make" now"), Button("Fine")])')
    assert (texts(card), codes(card)) == (['run "make" now'], ["inner-quote"])
    assert replies(card.press("Fine")) == ["Fine"]
    for program in (
        'root = Surface([Button("Go", reply("run "make" now"))])',
        'root = Surface([Button("Go", reply(m + "!"))])\nm = "run "make" now"',
    ):
        card = make(program)
        assert (replies(card.press("Go")), "inert-action" in codes(card)) == ([], True)


def test_an_unknown_escape_keeps_its_backslash(make):
    assert texts(make(r'root = Surface([Text("\d+\n\u00e9\ud83d\ude00\ud83d")])')) == ["\\d+\né😀\ufffd"]


def test_a_number_as_text_is_read_by_the_unit_of_its_slot(make):
    card = make(
        'root = Surface([Progress("a", "94%"), Progress("94%"), BarList([{label: "x", value: "$1,200"}])])'
    )
    assert [node.props["value"] for node in nodes(card, "progress")] == [0.94, 0.94]
    assert nodes(card, "chart")[0].props["items"][0]["value"] == 1200
    assert {(problem.severity, problem.code) for problem in card.problems} == {("warning", "number-as-text")}


def test_half_a_character_is_held_back():
    card = Card()
    card.feed('root = Surface([Text("a\ud83d')
    assert texts(card) == ["a"]
    card.feed("\ude00 \ude00")
    assert texts(card) == ["a😀 \ufffd"]


@pytest.mark.parametrize(
    "ending",
    [
        'Button("Go", reply("Drop 1',
        'Button("Go", reply("Drop 1")',
        'Button("Go", reply("Drop", ids))\nids = [1, 2',
    ],
)
def test_a_cut_off_button_is_drawn_and_inert(make, ending):
    card = make(f"root = Surface([b])\nb = {ending}")
    assert nodes(card, "button")[0].props["disabled"]
    assert sorted(codes(card)) == ["cut-short", "inert-action"]
    assert card.press("Go").effects == Card.restore(card.save()).press("Go").effects == []


@pytest.mark.parametrize(
    "program",
    [
        'root = Surface([Button("Go", act)])',
        'root = Surface([Button("Go", reply("Drop", [a, b]))])\na = 1',
        'root = Surface([Button("Go", reply("Drop " + 1 / 0))])',
        'root = Surface([Button("Go", disabled=nothing)])',
        'root = Surface([Button("Go", rply("Drop"))])',
        'root = Surface([Button("Go", 7)])',
        'root = Surface([Button("Go", reply("Drop" " all"))])',
        'root = Surface([Form([Input("x", "X", value=v)], Button("Go"))])\nv = "Drop 1',
        'root = Surface([map(["a", zz], x => Button("Go", reply("" + x)))])',
    ],
)
def test_an_action_that_depends_on_a_fault_sends_nothing(make, program):
    card = make(program)
    assert card.press("Go").effects == []
    assert any(problem.severity == "error" for problem in card.problems)


FAULTS = [
    ("a = Txet(1)", "unknown-component", 5, "Text"),
    ("a = Text(summ([1]))", "unknown-function", 10, "sum"),
    ('a = Progress("p")', "missing-argument", 5, "Progress(label"),
    ('a = Text("x", true, 3)', "excess-argument", 21, "Text(text"),
    ('a = Progress("p", [1])', "wrong-type", 19, "a number"),
    ('a = Status("s", "purple")', "bad-choice", 17, '"success"'),
    ("a = Text(missing)", "undefined-name", 10, "Add missing"),
    ('spare = 3\na = Text("x")', "unused", 1, "remove"),
    ('a = Text("x"', "cut-short", 9, "add )"),
    ('a = Section("s", [a])', "cycle", 19, "Remove"),
    ("a = Text($cuont)\n$count = 1", "undefined-state", 10, "$count"),
    ('a = Metric("x" 3)', "missing-comma", 16, "Add"),
    ("a = Text(1 +)", "dangling-operator", 12, "Add"),
    ('a = Text("x") junk', "junk", 15, "each statement a line"),
    ('a Text("x")', "missing-equals", 1, "a = Text"),
    ('a = Progress("p", "x" * 2)', "wrong-type", 23, "a number"),
    ('a = BarChart(["x"], [Text("t")])', "wrong-child", 22, "Series"),
    ('a = Metrics([Text("t")])', "wrong-child", 14, "Metric"),
    ('a = BarChart(["x", "y"], [Series("s", [1])])', "length-mismatch", 5, "null for a gap"),
    ("a = Text([{k: 1}].j[0])", "no-such-field", 18, "k"),
    ('a = false ? Progress("p") : Text("x")', "missing-argument", 13, "Progress(label"),
    ('a = Link("x", "javascript:alert(1)")', "bad-address", 5, "http"),
]


@pytest.mark.parametrize(("statement", "code", "column", "fix"), FAULTS)
def test_a_fault_is_reported_with_its_place_and_a_fix(make, statement, code, column, fix):
    card = make(f'root = Surface([a, Text("rest")])\n{statement}')
    (problem,) = [problem for problem in card.problems if problem.code == code]
    assert (problem.statement, problem.line, problem.column) == (statement.split()[0], 2, column)
    assert fix in problem.message
    assert "rest" in texts(card)


@pytest.mark.parametrize("program", ["", "just words", "root = 3", "x = 1"])
def test_a_program_that_draws_nothing_is_an_error(make, program):
    assert [p.code for p in make(program).problems if p.severity == "error"] == ["no-root"]


def test_a_list_that_moves_to_another_slot_is_reported_alike_in_any_chunks():
    program = 'root = Heatmap([min("n")], join(), [1, 2], [{id: 1, label: "a", value: 2}], rows="")'
    assert card_of(program, len(program) - 7).problems == card_of(program).problems
