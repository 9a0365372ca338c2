import base64
import json
import random
import re
from pathlib import Path

import pytest
from PIL import Image
from rigs.scripts import drawn, find, mount, send, words
from rigs.tern import PROFILES, walk

from cuecard.card import Card
from cuecard.nodes import Copy, Open
from cuecard.nodes.kinds import COMMON_PROPS, KINDS
from cuecard.render.html import export_html
from cuecard.render.tsp import NEWEST, document
from cuecard.script.builders import BUILDERS
from cuecard.script.kernel import global_names
from cuecard.sources import Files

EVERY_BUILDER = (Path(__file__).parent / "every-builder.ts").read_text(encoding="utf-8")


@pytest.fixture
def files(tmp_path):
    Image.new("RGB", (8, 4), "red").save(tmp_path / "dot.png")
    return Files(tmp_path)


def test_every_builder_draws_primitives_with_their_own_props(files):
    card = mount(EVERY_BUILDER, reader=files)
    assert not card.problems
    for node in card.tree().walk():
        assert set(node.props) <= {*COMMON_PROPS, *KINDS[node.kind].props}, node.kind
    text = words(card, 80)
    for expected in (
        *("Plain, strong and linked", "second", "const answer = 42", "after", "passed in 2 s", "√", "beta"),
        *("42.5", "Working", "Thinking", "Mind the gap", "Lexer", "Parser team", "Disk", "Upload", "Publish"),
        *(
            "main.ts",
            "retries",
            "Tue",
            "Mar",
            "Gain",
            "Used",
            "A flow",
            "Second",
            "Inbox",
            "print('hi')",
            "Agree",
        ),
    ):
        assert expected in text
    assert [line.split() for line in text.splitlines()].count(["4", "5", "6"]) == 1


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("col(['a', 'b'], {gap: 'sm'})", "n('col', {gap: 'sm'}, [text('a'), n('text', {text: 'b'})])"),
        ("n('badge', 'new')", "badge('new')"),
        ("row(['a', 'b'])", "row('a', 'b')"),
        ("card(['a'], {head: 'H'})", "card('H', ['a'])"),
        ("el('p', 'a', {class: 'x'})", "el('p', {class: 'x'}, 'a')"),
        ("text('a', {key: 'k'})", "({k: 'text', p: {text: 'a'}, key: 'k'})"),
        ("text([span('a', 'em')])", "span('a', {s: 'em'})"),
        ("button('k', 'Go')", "button('k', {label: 'Go'})"),
        ("kv({a: 1})", "kv([{k: 'a', v: '1'}])"),
        ("kv([['a', 1]])", "kv({items: [{k: 'a', v: 1}]})"),
        (
            "table([[1]], {cols: [{head: 'x', align: 'right'}]})",
            "table([[1]], {cols: [{head: 'x', align: 'end'}]})",
        ),
        ("table(['x'], [[1]])", "table([{x: 1}])"),
        ("table([[1]], {cols: ['x']})", "table({cols: [{id: 'x', head: 'x'}], rows: [{cells: {x: 1}}]})"),
        ("bars([1, 2])", "chart({kind: 'bars', series: [{value: 1}, {value: 2}]})"),
        (
            "diff('@@ -3,1 +3,1 @@\\n-a\\n+b\\n')",
            "diff({hunks: [{oldStart: 3, newStart: 3, lines: ['-a', '+b']}]})",
        ),
        ("Slider('k', 'K', 0, 4, null, 2)", "Slider('k', 'K', 0, 4, {step: 2})"),
    ],
)
def test_other_spellings_draw_the_same(one, other):
    first, second = drawn(one), drawn(other)
    assert not first.problems and not second.problems
    assert first.tree().children and first.tree().to_json() == second.tree().to_json()


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("text('a', {wrapp: 'none'})", "text: there is no prop wrapp. Did you mean wrap?"),
        ("input('k', {value: 'a'})", "Did you mean text?"),
        ("button('k', {onClick() {}})", "handle the event in onEvent"),
        ("el('div', [], {style: 'top: 0'})", "ui.css"),
        ("el('img')", "use media(path)"),
        ("el('p', {attrs: {onclick: 'x'}})", "not onclick"),
        ("badge('a', {tone: 'sucess'})", "Did you mean success?"),
        ("row([], {gap: 2})", 'gap must be "none" | "xs"'),
        ("bars([{value: '3'}])", 'series[0].value must be a number, not "3"'),
        ("bars([{valeu: 3}])", "Did you mean value?"),
        ("progress(50)", "0 to 1"),
        ("text(span('a', 'bold'))", "Did you mean strong?"),
        ("text(span('a', {href: 'file:///x'}))", "http(s)"),
        ("text(badge('a'))", "not badge(…)"),
        ("tabs('k', ['a'], 'b')", "id of no tab"),
        ("checkbox({label: 'a'})", "needs a key"),
        ("button('k', {sent: true})", "no prop sent"),
        ("table(Array.from({length: 5000}, (_, i) => ({['c' + i]: 1})))", "1,000,000 cells"),
        ("table([[{badge: {text: 'a', color: 'red'}}]])", "has no color"),
        ("n('date', {value: '2026-02-30'})", "YYYY-MM-DD"),
        ("n('pager', {}, ['child'])", "was left out"),
        ("({k: 'text', text: 'a'})", "Its props go in p"),
        ("n('bage')", "Did you mean badge?"),
        ("(async () => 1)()", "await it"),
        ("figure('<svg/>')", "viewBox"),
        ("media('../outside.png')", "outside.png"),
        ("Slider('k')", "Slider"),
        ("Meter('a', [])", "Meter"),
    ],
)
def test_a_wrong_prop_is_a_problem_on_its_line_and_the_rest_draws(expression, message, files):
    card = mount(f"ui.mount({{describe: () => col([\ntext('sound'),\n{expression},\n])}})", reader=files)
    assert message in card.problems[0].message
    assert card.has_content and "sound" in words(card)
    if not expression.startswith(("(", "media")):
        assert card.problems[0].line == 3


def test_the_sheet_is_sanitised_replaced_and_removed():
    card = mount(
        """ui.css(".a { color: #f00; background: url(x) }")
        ui.mount({describe: () => [el("b", "x", {class: "a"}), button("next", "Next")],
          onEvent() { ui.css(state.once ? "" : ":root { --c: var(--ok) } b { color: var(--c) }")
            state.once = 1 }})"""
    )
    assert card.tree().props["css"] == ".a{color:#f00}" and "url(x)" in card.problems[0].message
    assert find(card, "el").props["layout"] == {"color": "#ff0000"}
    card.press("Next")
    assert find(card, "el").props["layout"] == {"color": "success"}
    card.press("Next")
    assert "layout" not in find(card, "el").props and "css" not in card.tree().props


def test_half_a_character_is_drawn_as_a_replacement():
    assert find(drawn(r"text('😀'[0] + '😀\\ud800')"), "text").props["text"] == "\ufffd😀\\ud800"


def test_no_arguments_break_a_builder_or_a_renderer():
    rng = random.Random(3)
    scalars = [None, True, 0, -1, 0.5, 3, 1e300, "", "a", "sm", "bars", "heatmap", "donut", "grid", "\x1b[2J"]
    fields = [
        "id",
        "label",
        "value",
        "values",
        "text",
        "cells",
        "items",
        "k",
        "t",
        "at",
        "head",
        "meter",
        "badge",
    ]

    def junk(depth):
        kind = rng.randrange(4) if depth else 0
        if kind == 2:
            return [junk(depth - 1) for _ in range(rng.randrange(3))]
        return {rng.choice(fields): junk(depth - 1) for _ in range(2)} if kind == 3 else rng.choice(scalars)

    for name, builder in BUILDERS.items():
        calls = [
            [junk(3) for _ in range(rng.randrange(3))]
            + [{rng.choice([*builder.types]): junk(3) for _ in range(3)}]
            for _ in range(60)
        ]
        card = drawn(f"{json.dumps(calls)}.map(args => ({{$: '{name}', a: args}}))")
        assert card.has_content, card.problems
        assert "\x1b" not in words(card, 60) + export_html(card.tree(static=True))


def figure(source, files):
    card = Card(reader=files)
    card.feed(f"root = Surface([Figure({json.dumps(source)}, 'Side view')])")
    card.close()
    return card


def test_a_figure_takes_svg_text_and_files(files, tmp_path):
    svg = "<svg viewBox='0 0 4 4'><script>x</script><circle r='2'/></svg>"
    (tmp_path / "bike.svg").write_text(svg)
    for source in (svg, "bike.svg"):
        drawing = find(figure(source, files), "image").props["svg"]
        assert "<circle" in drawing and "script" not in drawing
    props = find(figure("dot.png", files), "image").props
    assert (
        props["mime"] == "image/png"
        and base64.b64decode(props["data"]) == (tmp_path / "dot.png").read_bytes()
    )


@pytest.mark.parametrize("source", ["missing.svg", ".hidden.png", "<svg></svg>"])
def test_a_figure_that_cannot_be_drawn_shows_its_alt_and_is_an_error(source, files, tmp_path):
    Image.new("RGB", (1, 1)).save(tmp_path / ".hidden.png")
    card = figure(source, files)
    assert "Side view" in words(card) and not {"svg", "data"} & set(find(card, "image").props)
    assert [problem.severity for problem in card.problems] == ["error"]


@pytest.mark.parametrize("tree", ["%s", "col([%s])", "card([[%s]])", 'Section("A", [row([%s])])'])
def test_a_series_outside_a_chart_is_a_problem(tree):
    (problem,) = drawn(tree % 'Series("a", [1])').problems
    assert problem.code == "wrong-child"
    assert "Series(…) draws nothing by itself" in problem.message
    assert "BarChart" in problem.message


def test_a_series_in_a_chart_is_drawn():
    card = drawn('BarChart(["x"], [Series("Sales", [41]), Series("Cost", [7])])')
    assert not card.problems
    assert "Sales" in words(card)


def test_every_kind_of_terns_is_drawn_or_told_what_to_use():
    missing = [kind for kind in PROFILES["0.9.10"]["kinds"] if kind not in (*BUILDERS, "image")]
    assert sorted(missing) == ["picker", "prefs"]
    for kind in missing:
        (problem,) = drawn(f'n("{kind}")').problems
        assert f'"{kind}" takes over the whole pane' in problem.message
        assert set(re.findall(r"(\w+)\(", problem.message)) <= set(global_names())


def test_a_record_may_have_a_column_named_cells():
    card = drawn('table([{name: "grid", cells: 12}, {name: "sheet", cells: "many"}])')
    assert not card.problems
    assert "many" in words(card)


def test_a_field_that_cannot_start_at_its_value_is_a_problem():
    card = drawn('Checklist("pick", "Pick", ["a"], [{b: 1}])')
    assert [one.message for one in card.problems] == ["The field pick takes true, or a list of what to tick."]


@pytest.mark.parametrize(
    ("written", "color"),
    [
        ("rgb(255 0 0 / 80%)", "#ff0000"),
        ("hsl(120deg 100% 50%)", "#00ff00"),
        ("hsl(1e999 1e999% 50%)", "#000000"),
        ("oklch(0.5 0.1 20)", None),
        ("color()", None),
        ("currentColor", None),
    ],
)
def test_terminals_get_colours_in_todays_syntax(written, color):
    card = mount(f"ui.css('b {{color: {written}}}'); ui.mount({{describe: () => el('b', 'x')}})")
    assert find(card, "el").props.get("layout", {}).get("color") == color


@pytest.mark.parametrize(
    ("expression", "shown"),
    [
        (
            "n('status', [n('seg', {text: 'main', icon: 'check'}), n('seg', {spans: [span('3 ahead')]})])",
            "3 ahead",
        ),
        ("n('rows', {lines: ['one', 'two']})", "one two"),
        ("n('stats', {items: [{label: 'Open', value: 3, sub: 'today'}]})", "Open: 3"),
        ("n('toast', {text: 'Saved', sub: 'just now', tone: 'success'})", "just now"),
        ("n('overlay', {head: 'Sure?'}, ['inside'])", "inside"),
        (
            "n('tool', {name: 'bash', target: 'make', exit: 2, took: 1500, status: 'error'}, ['out'])",
            "exit 2 · 1.5 s",
        ),
        (
            "n('agent', {name: 'Scout', task: 'Find it', status: 'failed', badges: ['x']})",
            "Find it",
        ),
        ("n('message', {author: 'Bot', time: '9:00'}, [md('hello')])", "hello"),
        ("n('empty', {title: 'Nothing', text: 'yet'}, [button('b', 'Add')])", "Nothing yet"),
        ("n('field', {label: 'Name', error: 'Too short'}, [input('i')])", "Too short"),
        ("n('split', [n('scroll', ['left']), n('buttons', [button('b', 'Right')])])", "Right"),
    ],
)
def test_terns_further_kinds_draw_on_any_surface(expression, shown):
    card = drawn(expression)
    assert not card.problems and shown in " ".join(words(card).split())
    for node in card.tree().walk():
        assert set(node.props) <= {*COMMON_PROPS, *KINDS[node.kind].props}, node.kind


def test_terns_further_controls_send_terns_events():
    card = mount("""const items = [{id: "a", label: "A"}, {id: "b", label: "B"}]
    ui.mount({onEvent(ev) { state.last = [ev.type, ev.key, ev.act ?? ev.item].join() }, describe: () => [
      n("menu", {open: true, items: [{header: "H"}, "-", ...items]}, null, "m"),
      n("nav", {items}, null, "n"), n("suggestions", {items: [{id: "s", text: "S"}]}, null, "l")]})""")
    for node, event, heard in [
        (find(card, "item", label="B"), ("press",), "action,m,b"),
        (find(card, "tabs"), ("select", "b"), "select,n,b"),
        (find(card, "list"), ("activate", find(card, "item", label="S").id), "activate,l,s"),
    ]:
        send(card, node, *event)
        assert card.state == {"last": heard} and not card.problems


@pytest.mark.parametrize(
    "expression",
    [
        "text('a', {max: {w: '40ch'}})",
        "text(span('a', {fx: 'pulse'}))",
        "table([[1]], {cols: [{head: 'x', priority: 2}]})",
        "badge('a', {actions: {click: 'c', dblclick: 'd'}})",
        "input('k', {actions: {click: 'c'}})",
        "el('input', {key: 'k', class: 'wide', attrs: {type: 'checkbox'}})",
        "chart({kind: 'donut', series: [1], stacked: true})",
        "bars([{value: 1, token: 'syntaxKeyword'}])",
        "table([[{meter: {value: 0.5, parts: []}}]])",
        """figure('<svg viewBox="0 0 1 1"><image href="a.png"/></svg>')""",
    ],
)
def test_a_prop_that_does_nothing_here_is_a_warning(expression):
    assert [(one.severity, one.code) for one in drawn(expression).problems] == [("warning", "no-effect")]


def test_a_click_that_is_named_copy_copies_the_nodes_text():
    card = drawn("['one', 'two'].map(word => code(word, 'sh', {actions: {click: 'copy'}}))")
    assert [card.preview(find(card, "code", text=word).id) for word in ("one", "two")] == [
        [Copy("one")],
        [Copy("two")],
    ]


def test_a_diff_is_split_if_the_script_says_so():
    assert (
        find(drawn("diff('@@ -1 +1 @@\\n-a\\n+b\\n', {mode: 'split'})"), "listing").props["mode"] == "split"
    )


def test_media_that_only_tern_draws_is_a_link_elsewhere_and_keeps_to_the_path_rule(files, tmp_path):
    (tmp_path / "plan.pdf").write_bytes(b"%PDF-1.7")
    card = drawn("[media('plan.pdf', 'The plan'), media('../other.pdf')]", reader=files)
    assert ["other.pdf" in problem.message for problem in card.problems] == [True]
    assert card.press("The plan").effects == [Open("plan.pdf")]
    paths = [node["p"]["path"] for node in walk(document(card, NEWEST)["main"]) if node["k"] == "media"]
    assert paths == [str(tmp_path.resolve() / "plan.pdf")]
    assert str(tmp_path) not in export_html(card.tree())
