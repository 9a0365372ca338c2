"""State, fields, buttons, forms, edits and saving."""

import json

import pytest
from rigs.cards import APPROVALS, card_of, codes, nodes, replies, texts
from rigs.operator import Operator

from cuecard.card import Card
from cuecard.nodes import Event, Open, Reply, Tree
from cuecard.sources import Files


def change(card, kind, value, index=0):
    return card.handle(Event(nodes(card, kind)[index].id, "change", value))


def test_a_button_sends_once_until_its_message_changes():
    card = card_of(APPROVALS)
    apply = nodes(card, "button")[1].id
    assert card.press("Approve next").effects == []
    assert card.preview(apply) == card.press("Apply").effects == [Reply("Apply the 1 approved changes")]
    assert nodes(card, "button")[1].props["sent"]
    assert card.press("Apply").effects == []
    card.press("Approve next")
    assert "sent" not in nodes(card, "button")[1].props
    assert replies(card.press("Apply")) == ["Apply the 2 approved changes"]
    card.track(apply, "unconfirmed")
    assert len(card.press("Apply").effects) == 1


def test_a_preview_and_a_superseded_card_send_nothing():
    card = Card()
    card.feed(APPROVALS + "x = 1")
    card.press("Approve next")
    assert (card.state, card.press("Apply").effects) == ({"approved": 1}, [])
    card.close()
    card.supersede()
    assert card.press("Apply").effects == card.press("Approve next").patches == []


def test_steps_see_each_other_and_a_look_at_them_changes_nothing():
    card = card_of(
        '$n = 1\nd = $n * 2\nroot = Surface([Text(d), Button("Go", [set($n, $n + 1), reply("" + d)])])'
    )
    assert card.preview(nodes(card, "button")[0].id) == [Reply("4")]
    assert (card.state, card.flush()) == ({"n": 1}, [])
    assert (replies(card.press("Go")), texts(card)) == (["4"], ["4"])


def test_a_failed_step_undoes_those_before_it():
    card = card_of('$n = 1\nroot = Surface([Button("Go", [set($n, 0), reply("" + 1 / $n)])])')
    assert (card.press("Go").effects, card.state) == ([], {"n": 1})


def test_reply_sends_data_as_json_without_blocks():
    card = card_of('root = Surface([Button("Go", reply("Fix", [{id: "é", n: 2, code: Text("x")}]))])')
    assert replies(card.press("Go")) == ['Fix\n[{"id": "é", "n": 2}]']


def test_a_form_adds_its_fields_to_a_text_action():
    fields = 'Input("a", "A"), Section("S", [Toggle("b", "B"), Select("c", "C", ["x"])])'
    card = card_of(f'root = Surface([Form([{fields}], Actions([Button("Go"), Button("No", reply("No"))]))])')
    change(card, "input", "hi")
    assert replies(card.press("Go")) == ['Go\n{"a": "hi", "b": false, "c": null}']
    assert replies(card.press("No")) == ["No"]


def test_open_takes_web_addresses_and_files_in_the_folder(tmp_path):
    (tmp_path / "db.py").write_text("x")
    places = ["https://example.com/a", "db.py:42", "../outside", "file:///etc/passwd"]
    buttons = ", ".join(f'Button("{n}", open("{place}"))' for n, place in enumerate(places))
    card = card_of(f"root = Surface([{buttons}])", reader=Files(tmp_path))
    assert [card.press(str(n)).effects for n in range(4)] == [[Open(places[0])], [Open(places[1])], [], []]


def test_a_field_starts_from_a_statement_else_its_value_else_empty():
    fields = 'Input("a", "", value="v"), Input("b", "", value="v"), '
    fields += 'Input("c", "", value=$c), Slider("d", "", 3, 9)'
    card = card_of(f'root = Surface([{fields}, false ? Toggle("e", "", true) : null])\n$a = "s"')
    assert (card.state, codes(card)) == ({"a": "s", "b": "v", "c": "", "d": 3, "e": True}, [])


def test_a_computed_value_is_followed_until_changed_and_after_reset():
    card = card_of(
        'root = Surface([NumberInput("a", "", 1), NumberInput("b", "", $a * 2), Button("R", reset($b))])'
    )
    card.set("a", 4)
    assert card.state["b"] == 8
    change(card, "input", "5", 1)
    card.set("a", 6)
    assert card.state["b"] == 5
    card.press("R")
    assert (card.state["b"], nodes(card, "input")[1].props["text"]) == (12, "12")


def test_fields_may_bound_and_label_each_other():
    card = card_of('root = Surface([Slider("lo", "From " + $lo, 0, $hi, 2), Slider("hi", "To", $lo, 9, 7)])')
    assert (card.state, codes(card)) == ({"lo": 2, "hi": 7}, [])


def test_fields_made_per_item_bind_their_names():
    card = card_of('root = Surface([map(["a", "b"], n => Toggle(n, n, n == "b")), Text($a || $b)])')
    assert (texts(card), codes(card)) == (["true"], [])
    change(card, "checkbox", False, 1)
    assert texts(card) == ["false"]


def test_a_choice_takes_other_text():
    card = card_of('root = Surface([Choice("c", "C", ["a"], other=true)])')
    change(card, "input", "a")
    change(card, "input", "ab")
    assert (card.state["c"], nodes(card, "select")[0].props.get("value")) == ("ab", None)
    change(card, "select", "a")
    assert (card.state["c"], nodes(card, "input")[0].props["text"]) == ("a", "")


def test_set_refuses_what_a_field_cannot_take():
    card = card_of('root = Surface([Slider("n", "N", 0, 9)])')
    with pytest.raises(ValueError, match="n takes a number"):
        card.set("n", [])
    with pytest.raises(KeyError):
        card.set("m", 1)
    card.set("n", 99)
    assert card.state == {"n": 9}


@pytest.mark.parametrize("value", [None, 7, "x", [], {}, float("nan"), True])
def test_a_senseless_event_harms_nothing(value):
    blocks = 'Slider("n", "", 0, 9), Toggle("t", ""), Select("s", "", ["a"]), '
    blocks += 'Tabs([Section("A", [])]), Button("B")'
    card = card_of(f"root = Surface([{blocks}])")
    for node in [*card.tree().walk()]:
        for kind in ("change", "select", "resize", "key", "toggle"):
            assert card.handle(Event(node.id, kind, value)).effects == []
    assert card.handle(Event("gone", "press")).patches == []
    json.dumps(card.save(), allow_nan=False)


def revise(card, program, edit):
    tree = Tree(card.tree())
    card.revise(edit)
    patches = [patch for character in program for patch in card.feed(character)] + card.close()
    tree.apply(patches)
    assert tree.root.to_node() == card.tree() == Card.restore(card.save(), reader=card.reader).tree()
    return patches


def test_an_edit_changes_only_its_statements_and_keeps_state():
    card = card_of('root = Surface([a, b, Input("x", "X")])\na = Text(done)\nb = Text("b")\ndone = 3')
    card.set("x", "typed")
    patches = revise(card, "done = 4\nb = null", edit=True)
    assert (texts(card), card.state, codes(card)) == (["4"], {"x": "typed"}, [])
    assert not [patch for patch in patches if getattr(patch, "id", "") == "card/root/2"]


def test_an_edit_mends_a_fault_and_reports_its_own_lines():
    card = card_of("root = Surface([a])")
    revise(card, "a = Text(zz)", edit=True)
    assert [(p.statement, p.line, p.column) for p in card.problems] == [("a", 1, 10)]
    revise(card, 'zz = "ok"', edit=True)
    assert (texts(card), codes(card)) == (["ok"], [])


def test_a_block_that_an_edit_takes_out_stays_out_until_it_is_put_back():
    card = card_of('root = Surface([a, b])\na = Text("a")\nb = Text("b")')
    revise(card, "root = Surface([a])", edit=True)
    assert (texts(card), codes(card)) == (["a"], [])
    revise(card, "root = Surface([b, a])", edit=True)
    assert texts(card) == ["b", "a"]


def test_a_replacement_keeps_the_state_that_still_fits():
    card = card_of('root = Surface([Input("a", ""), Input("b", "")])')
    card.set("a", "x")
    card.set("b", "y")
    revise(card, 'root = Surface([Input("a", ""), Slider("b", "", 1, 5)])', edit=False)
    assert card.state == {"a": "x", "b": 1}


def test_an_edit_reads_only_the_sources_that_it_restates(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.txt").write_text("old")
    card = card_of(
        'a = read("a.txt")\nb = read("b.txt")\nroot = Surface([Text(a), Text(b)])', reader=Files(tmp_path)
    )
    for name in "ab":
        (tmp_path / f"{name}.txt").write_text("new")
    revise(card, 'b = read("b.txt")', edit=True)
    assert texts(card) == ["old", "new"]


def test_no_problem_quotes_a_source(tmp_path):
    (tmp_path / "a.json").write_text('[{"k": "hunter2"}]')
    uses = (
        'Progress("p", v), Status("s", v), Text(v * 2), Text(sum(v)), Text(format(1, v)), Text(rows[v].x), v'
    )
    card = card_of(f'rows = read("a.json")\nv = rows[0].k\nroot = Surface([{uses}])', reader=Files(tmp_path))
    assert len(card.problems) >= 5
    assert "hunter2" not in repr(card.problems + card.shapes)


def test_a_restored_card_has_its_state_and_never_sends_again():
    card = card_of(APPROVALS)
    card.press("Approve next")
    card.press("Apply")
    restored = Card.restore(json.loads(json.dumps(card.save())))
    assert (restored.tree(), restored.press("Apply").effects) == (card.tree(), [])


def test_a_button_that_changes_its_own_label_and_sends_comes_to_rest():
    card = card_of('$n = 0\nroot = Surface([Button("Go " + $n, [set($n, $n + 1), reply("Same")])])')
    assert replies(card.press("Go 0")) == ["Same"]
    assert (nodes(card, "button")[0].props["sent"], card.press("Go 1").effects) == (True, [])
    assert card.state == {"n": 1}


@pytest.mark.parametrize(
    "block",
    [
        'Figure(v, "alt")',
        "Tree(map(rows, v))",
        "Tree(find(rows, v, 1))",
        "Data(rows, [v])",
        "Data(rows, detail=v)",
        'Input(v, "Label"), Text($hunter)',
    ],
)
def test_a_name_taken_from_a_source_is_not_quoted(tmp_path, block):
    (tmp_path / "a.json").write_text('[{"k": "hunter2"}]')
    card = card_of(f'rows = read("a.json")\nv = rows[0].k\nroot = Surface([{block}])', reader=Files(tmp_path))
    assert "hunter2" in card.problems[0].message
    assert card.model_problems == []


def test_a_name_that_the_program_wrote_is_quoted(tmp_path):
    (tmp_path / "a.json").write_text('[{"k": 1}]')
    card = card_of('rows = read("a.json")\nroot = Surface([Data(rows, ["kay"])])', reader=Files(tmp_path))
    assert card.problems[0].message == "No record has the field kay. Use one of: k."


def test_a_reply_carries_no_control_that_its_preview_could_not_show():
    card = card_of(r'root = Surface([Button("Go", reply("a\u001b[2J\u202e", ["\u009b\u202e日"]))])')
    text, data = replies(card.press("Go"))[0].split("\n")
    assert text == "a\ufffd[2J\ufffd"
    assert data.isprintable()
    assert json.loads(data) == ["\x9b\u202e日"]


def test_press_reaches_a_button_behind_steps_and_tabs():
    form = 'Form([Input("a", "A"), Toggle("b", "B")], Actions([Button("Go")]), steps=true)'
    card = card_of(f'root = Surface([Tabs([Section("One", []), Section("Two", [{form}])], "tab")])')
    tree = Tree(card.tree())
    with pytest.raises(KeyError):
        card.press("Stop")
    assert card.state["tab"] == "One"
    update = card.press("Go")
    tree.apply(update.patches)
    assert replies(update) == ['Go\n{"a": "", "b": false}']
    assert tree.root.to_node() == card.tree()


def test_an_answer_that_is_no_longer_an_option_is_not_sent():
    fields = (
        'Select("land", "Land", ["US", "FR"]), Select("town", "Town", $land == "US" ? ["NY"] : ["Paris"])'
    )
    card = card_of(f'root = Surface([{fields}, Button("Go", reply("To", [$land, $town]))])', size=3)
    card.set("land", "US")
    card.set("town", "NY")
    card.set("land", "FR")
    assert replies(card.press("Go")) == ['To\n["FR", null]']
    with pytest.raises(ValueError, match="town takes one of its options"):
        card.set("town", "NY")


def test_a_chosen_number_can_be_calculated_with():
    card = card_of('root = Surface([Choice("years", "Years", [5, 10]), Text($years * 12), Text($years > 7)])')
    card.set("years", "10")
    assert (texts(card), codes(card)) == (["120", "true"], [])


def test_a_look_at_a_reset_button_does_not_bring_back_a_value_that_no_longer_fits():
    card = card_of('$top = 9\nroot = Surface([Slider("n", "N", 0, $top), Button("Reset", reset())])')
    card.set("n", 9)
    card.set("top", 5)
    card.preview(nodes(card, "button")[0].id)
    assert card.state == {"top": 5, "n": 5}


@pytest.mark.parametrize("size", [None, 1, 7])
def test_choices_may_rule_out_each_others_answer(size):
    card = card_of(
        'root = Surface([Select("a", "A", filter(all, x => x != $b)), Select("b", "B", rest), '
        'Text($a + $b)])\nall = ["x", "y", "z"]\nrest = filter(all, x => x != $a)',
        size,
    )
    card.set("a", "x")
    card.set("b", "y")
    assert (texts(card), codes(card)) == (["xy"], [])
    assert [select.props["options"] for select in nodes(card, "select")] == [["x", "z"], ["y", "z"]]


def test_a_file_that_stays_closed_is_named_until_the_next_event(tmp_path):
    program = '$n = 0\nroot = Surface([Link("See", "gone.py:3"), Button("Add", set($n, 1))])'
    card = card_of(program, reader=Files(tmp_path))
    assert card.press("See").effects == []
    assert card.tree().props["note"] == "gone.py:3 is no file that this card may open."
    card.press("Add")
    assert "note" not in card.tree().props


def test_comments_on_a_file_that_has_changed_say_so(tmp_path):
    (tmp_path / "PLAN.md").write_text("old")
    program = (
        'plan = read("PLAN.md")\nroot = Surface([Code(plan, name="c"), Button("Send", reply("Do", $c))])'
    )
    card = card_of(program, reader=Files(tmp_path))
    (tmp_path / "PLAN.md").write_text("rewritten")
    (reply,) = card.press("Send").effects
    assert reply.caution == reply.text.splitlines()[-1] == "Changed since this card was made: PLAN.md"


@pytest.mark.parametrize("gone", ['Link("B", "gone.py")', 'map(["gone"], f => Button(f, open(f + ".py:1")))'])
def test_a_link_to_a_missing_file_is_reported(tmp_path, gone):
    (tmp_path / "here.py").touch()
    program = f'root = Actions([a, b])\na = Link("A", "here.py:3")\nb = {gone}'
    problems = card_of(program, reader=Files(tmp_path)).problems
    assert [problem[:3] for problem in problems] == [("warning", "bad-address", "b")]


def test_set_refuses_a_tab_that_does_not_exist():
    card = card_of('root = Tabs([Section("A", []), Section("B", [])], name="tab")')
    with pytest.raises(ValueError, match="title of one of its tabs"):
        card.set("tab", "C")
    card.set("tab", "B")
    assert card.state == {"tab": "B"}


@pytest.mark.parametrize(
    ("other", "found"),
    [
        ('NumberInput("n", "N")', []),
        ('Toggle("n", "N")', ["name-clash"]),
        ('Input("n", "N")', ["name-clash"]),
    ],
)
def test_only_fields_of_one_kind_share_a_name(other, found):
    assert codes(card_of(f'root = Surface([Slider("n", "N", 0, 9), {other}])')) == found


def test_when_an_edit_removes_a_field_another_of_its_name_takes_over():
    card = card_of(
        'root = Surface([a, b, Text($n)])\na = Slider("n", "N", 0, 9, 4)\nb = NumberInput("n", "N", 7)'
    )
    card.revise(edit=True)
    card.feed("a = null")
    card.close()
    assert (texts(card), codes(card)) == (["7"], [])


def test_a_missing_field_is_answered_only_with_names_that_the_shape_tells(tmp_path):
    users = {f"user{n}@example.com": n for n in range(5)}
    (tmp_path / "d.json").write_text(json.dumps({"users": users, "total": 5}))
    card = card_of('d = read("d.json")\nroot = Text(d.users.x + d.totl)', reader=Files(tmp_path))
    assert "example" in card.problems[0].message and card.model_problems == []


def test_a_button_shows_how_far_its_message_has_got():
    card = card_of('root = Surface([Button("Go")])')
    [button] = nodes(card, "button")
    assert replies(card.press("Go")) == ["Go"]
    for status, shown in [("waiting", "waiting"), ("unconfirmed", None), ("sent", True)]:
        card.track(button.id, status)
        assert nodes(card, "button")[0].props.get("sent") == shown
        assert bool(card.preview(button.id)) == (shown is None)
    card.track(button.id, "unconfirmed")
    assert replies(card.press("Go")) == ["Go"] and not card.press("Go").effects


def test_a_menu_with_an_answer_stays_shut_when_the_card_begins_with_it():
    person = Operator.of('root = Surface([Select("env", "Env", ["dev", "prod"], "dev")])')
    assert "prod" not in person.screen
    assert "prod" in person.keys("space")
    person.keys("down", "enter")
    assert person.card.state["env"] == "prod"
