"""Other languages' habits are read, or give one problem with the form to write. Model-written cases."""

import pytest
from rigs.cards import card_of, codes, nodes, replies, texts

import cuecard

DATA = """
rows = [{name: "api", ms: 120, ok: true}, {name: "db", ms: 340, ok: false}]
xs = [3, 10, 2]
o = {a: 1, not: 2}
$n = 3
$z = null
"""


@pytest.fixture(params=[None, 1], ids=["whole", "by-1"])
def make(request):
    return lambda text: card_of(f'root = Surface([Text("" + v)]){DATA}{text}\n', request.param)


def errors(card):
    return [p for p in card.problems if p.severity == "error" and p.code != "inert-action"]


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        ('rows\n  .filter(r => r.ok)\n  .map(r => r.name)\n  .join("+")', "api"),
        ('"+".join(rows.name)', "api+db"),
        ("map(lambda r: r.ms, rows)", "120, 340"),
        ("sorted(rows, key=lambda r: -r.ms)[0].name", "db"),
        ("Math.round(2.6) + len(xs)", "6"),
        ("$n.toFixed(1) + str(1)", "3.01"),
        ("Object.entries(o).map(e => e[0])", "a, not"),
        ("[0 ?? 5, $z ?? 5, $z?.[0] ?? 6]", "0, 5, 6"),
        ("map(range(20), i => (i % 2 ? null : 0) ?? 1)[19]", "1"),
        ("[-2 ** 2, 2 ** 3 ** 2, 2 * 2 ** -1]", "-4, 512, 1"),
        ("[not $n == 3, not $z and $n > 1, $z is None, $z is not None]", "false, true, true, false"),
        ('["db" in rows.name, 3 not in xs, xs.includes(2)]', "true, false, true"),
        ('"a" if $n > 5 else "b" if $n > 2 else "c"', "b"),
        ('filter(rows, r => r.ms > 999) ? "some" : "none"', "none"),
        ('+"3" + 1', "4"),
        ('["a" in o, "b" in o]', "true, false"),
        ("`plain`", "plain"),
        ("[AVERAGE(xs), $n > 5 OR $n > 1 AND $n < 4, {OR: 1}.OR]", "5, true, 1"),
        ('[$z || "none", 7 % 4, $n % -2]', "none, 3, 1"),
        ("5 /* and\n one more */ + 1", "6"),
        ("5 // tries", "5"),
        ("5 // 5 tries, at most", "5"),
        ('"$5 at /users/{o}, or $n$"', "$5 at /users/{o}, or $n$"),
    ],
)
def test_it_is_read(make, expression, text):
    card = make(f"v = {expression}")
    assert (texts(card), errors(card)) == ([text], [])


@pytest.mark.parametrize(
    ("text", "form"),
    [
        ("v = `Total: ${$n} items`", '"Total: " + $n + " items"'),
        ('v = "Total: ${n}"', '" + $n'),
        ('v = "Use $n"', '" + $n'),
        ('v = map(rows, r => "{r.name}")', '" + r.name'),
        ('v = f"{$n}"', '" + n'),
        ("v = '${Math.round(xs[0])} left'", '" + Math.round(xs[0])'),
        ('v = format(1, "currency", "EUR")', 'format(x, "EUR")'),
        ('v = "%d" % $n', '" + n'),
        ("v = map(rows, r => ({...r, s: 1})).name", "{a: r.a"),
        ("v = Math.max(...xs)", "max(xs)"),
        ('v = if ($n > 5) "many" else "few"', "test ? a : b"),
        ("v = [\n  r.name\n  for r in rows\n  if r.ok\n]", "map(xs, x =>"),
        ("v = map(rows, r => { return r.name })", "x => value"),
        ("v = xs.sort((a, b) => b - a)", '"desc"'),
        ("v = 130 // 60", "floor(a / b)"),
        ("v = 2.5 | 0", "floor(x)"),
        ("v = 1 < $n < 2", "a < x && x < b"),
        ("v = xs[:2]", "take(xs"),
        ("v = count(rows, r => r.ok)", "count(filter("),
        ("v = max(rows, r => r.ms).name", "sort(xs"),
        ("v = rows.some(r => r.ok)", "count(filter("),
        ('v = @Each(rows, "r", r.name)', "map(xs"),
        ('v = filter(rows, "ms", ">", 100)', "x => x.ms > 100"),
        ('v = IF($n > 5, "many", "few")', "test ? a : b"),
        ('v = CASE WHEN $n > 5 THEN "many" ELSE "few" END', "test ? a : b"),
        ("v = COALESCE($z, 5)", "x ?? otherwise"),
        ("v = $n BETWEEN 1 AND 5", "a <= x && x <= b"),
        ("v = $z IS NOT NULL", "x == null"),
        ("v = filter(rows, ms > 100)", "x => x.ms > 100"),
        ('v = $n & " items"', "with +"),
        ('v = "Total: " || $n', "with +"),
        ('v = ("one, "\n  "two")', "with +"),
        ('v = 1\nb = Text("Total: " $n)', "with +"),
        ("v = 200 * 15% + 1", "0.15"),
        ("v = $1,200", "1200"),
        ("v = <Surface>\n  <Text>Hello</Text>\n</Surface>", 'Text("Hello")'),
        ('v = 1\nb = Slider("k", "K", min={1}, max={4})', "name=value"),
        ('v = 1\nb = Button({label: "Go", action: reply("x")})', "name=value"),
        ('v = 1\nb = Select("e", "E", [SelectItem("stg", "Staging")])', "{label:"),
        ("v = 1\nv += 1", "name of its own"),
        ("v: number = 1", "no type"),
        ("def f(x):\n    return x\nv = f(1)", "no named functions"),
        ('v = 1\nb = Button("Add", $n += 1)', "set($n, $n + 1)"),
        ('v = 1\nb = Button("Add", set($n, 1) && reply("x"))', "as a list"),
        ('v = 1\nb = Section("S", Text("a"), Text("b"))', "one list"),
        ('v = 1\nb = Text("a", {muted: true})', "name=value"),
        ('v = $q + "."\n$q = ""\nb = Input("search", "S", value=$q)', 'Name the field "q"'),
    ],
)
def test_it_gives_one_problem_with_the_form_to_write(make, text, form):
    card = make(text)
    (error,) = errors(card)
    assert error.code == "other-language" and form in error.message


@pytest.mark.parametrize(
    ("text", "form"),
    [
        ('v = filter(rows, "ms > 100")', "x => x.ms > 100"),
        ('v = sort(rows, "-ms")', '"desc"'),
        ('v = "*" * $n', "join(map(range(n)"),
        ("v = 15%", "0.15"),
        ('v = 1\nb = Text("a", muted)', "muted=true"),
        ('v = s.value\ns = Slider("k", "K", 1, 4)', "$k"),
    ],
)
def test_an_ordinary_problem_shows_the_form_too(make, text, form):
    (error,) = errors(make(text))
    assert form in error.message


@pytest.mark.parametrize(
    ("expression", "text"), [("($n - 4) % 3", "-1"), ('rows[0].name || " is up"', "api")]
)
def test_a_form_with_two_meanings_keeps_ours_and_warns(make, expression, text):
    card = make(f"v = {expression}")
    assert (texts(card), errors(card)) == ([text], []) and "two-meanings" in codes(card)


@pytest.mark.parametrize("expression", ["(($n - 4) % 3 + 3) % 3", "(3 + ($n - 4) % 3) % 3"])
def test_a_remainder_that_is_wrapped_around_has_one_meaning(make, expression):
    card = make(f"v = {expression}")
    assert texts(card) == ["2"] and "two-meanings" not in codes(card)


@pytest.mark.parametrize(
    "button",
    [
        'Button("Go", reply("Use $k"))',
        'Button("Go", "Use ${k}")',
        'Button("Go", [set($k, 3), reply("Use", {k: "{k} (, )"})])',
        'Button("Go", reply(message))',
        '$k > 1 ? Button("Go", reply("Use $k")) : null',
        'map([1], r => Button("Go", reply("Use {r}")))',
    ],
)
def test_a_button_with_a_placeholder_sends_nothing_and_its_neighbours_work(button):
    card = card_of(
        'root = Surface([Button("Before"), Text("Now $k"), Slider("k", "K", 1, 4, 2), '
        f'{button}, Button("After", reply("Use " + $k))])\nmessage = "Use $k"'
    )
    assert [node.props.get("disabled", False) for node in nodes(card, "button")] == [False, True, False]
    assert [replies(card.press(label)) for label in ("Go", "Before", "After")] == [[], ["Before"], ["Use 2"]]


def test_an_action_may_stand_behind_an_arrow():
    card = card_of('root = Surface([Button("Go", () => reply("Sent"))])')
    assert replies(card.press("Go")) == ["Sent"]


def test_what_is_beside_a_refused_form_is_drawn_and_its_names_count_as_used():
    card = card_of('root = Surface([Text("a"), Text(r) for r in rows, Text("b")])\nrows = [1]')
    assert (texts(card), codes(card)) == (["a", "b"], ["other-language"])


def test_code_may_hold_placeholders():
    assert codes(card_of('root = Surface([Code("echo $n ${n}", "sh"), Text($n)])\n$n = 1')) == []


@pytest.mark.parametrize(
    "start",
    [
        'root = Surface([Data([{name: "first"}, {name: "sec',
        'root = Surface([Data(rows, name="picked")])\nrows = [{name: "first"}, {name: "sec',
        'root = Surface([Form([a, b], buttons)])\na = Input("a", "first")\nb = Tog',
    ],
)
def test_rows_and_fields_draw_while_they_stream(start):
    card = cuecard.Card()
    for character in start:
        card.feed(character)
    assert "first" in card.text()
