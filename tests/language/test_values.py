import pytest
from rigs.cards import card_of, codes, texts, value_of

ROWS = 'rows = [{n: "b", ms: 20, "p99 ms": 5}, {n: "a", ms: null}, {n: "c", ms: 3}, {n: "a", ms: 20}]'


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("1 + 2 * 3 - 4 / 8 % 3", 6.5),
        ("(1 + 2) * -3", -9),
        ("-7 % 3", -1),
        ("1e3 + .5 + 2.5e-1", 1000.75),
        ('"n" + 1 / 3 + true + null', "n0.3333333333333333true"),
        ('1 + 2 + "x"', "3x"),
        ('0 || "" || "last"', "last"),
        ("[] && 0", []),
        ("!null == true", True),
        ("[1, {a: 2}] == [1, {a: 2}]", True),
        ("true == 1", False),
        ('"a" < "b" && 2 >= 2', True),
        ("false ? 1 : true ? 2 : 3", 2),
        ("true ? false ? 1 : 2 : 3", 2),
        ("null + 1", None),
        ("null.a.b", None),
        ("[1] + [2]", [1, 2]),
        ("[1, 2, 3][-1]", 3),
        ("[1][5]", None),
        ('rows[0]["p99 ms"]', 5),
        ("rows.ms", [20, None, 3, 20]),
        ('count(rows) + count("abc") + count(null)', 7),
        ("[sum(rows.ms), avg(1, 2), min(rows.ms), max(1, [5], 2)]", [43, 1.5, 3, 5]),
        ("[sum([]), avg([]), min([null])]", [0, None, None]),
        (
            "[round(2.5), round(-2.5), round(1.005, 2), round(1250, -2), round(null)]",
            [3, -3, 1.01, 1300, None],
        ),
        ("[log(1), log(1000, 10), log10(0.001), log2(8), round(log(exp(2.5)), 9)]", [0, 3, -3, 3, 2.5]),
        ('[lower("ÄB"), upper("äb"), trim(" a b "), " A".trim().toLowerCase()]', ["äb", "ÄB", "a b", "a"]),
        ('[replace("a.b.c", ".", "/"), replace("ab", "", "x"), replace(101, 1, 2)]', ["a/b/c", "ab", "202"]),
        ("[floor(-1.5), ceil(1.2), abs(-2), sqrt(9), pow(2, 10)]", [-2, 2, 2, 3, 1024]),
        ("[range(3), range(1, 7, 2), range(3, 0, -1), range(0)]", [[0, 1, 2], [1, 3, 5], [3, 2, 1], []]),
        ("count(range(0, 0.9, 0.3))", 3),
        ("map(rows, (r, i) => r.n + i)", ["b0", "a1", "c2", "a3"]),
        ("map([1, 2], x => map([10], y => x + y))", [[11], [12]]),
        ('filter(rows, "ms").n', ["b", "c", "a"]),
        ("unique([1, true, 1, [2], [2]])", [1, True, [2]]),
        ('sort(rows, "ms").n', ["c", "b", "a", "a"]),
        ('sort(rows, r => r.ms, "desc").ms', [20, 20, 3, None]),
        ('sort(rows, "ms", "desc")[0].n', "b"),
        ('sort([1, 3, 2], "desc")', [3, 2, 1]),
        ("[take([1, 2, 3], 2), take([1, 2, 3], -1), take([1], 0)]", [[1, 2], [3], []]),
        ('map(group(rows, "n"), g => g.key + count(g.items))', ["b1", "a2", "c1"]),
        ('[find(rows, "ms", 20).n, find(rows, "n", "z").ms]', ["b", None]),
        ('join(rows.n) + join(split("a-b", "-"), "+")', "b, a, c, aa+b"),
        ('[contains(rows.n, "c"), contains("abc", "bc"), contains([1], true)]', [True, True, False]),
        ("@Sum([1, 2]) + @Round(1.26, 1)", 4.3),
    ],
)
def test_an_expression_has_its_value(expression, value):
    assert value_of(expression, ROWS) == value


@pytest.mark.parametrize(
    ("number", "kind", "text"),
    [
        (1234.567, "number", "1,234.57"),
        (1200, "compact", "1.2k"),
        (999_999, "compact", "1M"),
        (-77641.135, "currency", "-$77,641.14"),
        (1700, "JPY", "¥1,700"),
        (5, "CHF", "CHF 5.00"),
        (94, "percent", "94%"),
        (4.2, "change", "+4.2%"),
        (-0.00001, "change", "-0.00001%"),
        (900, "duration", "900 ms"),
        (1200, "duration", "1.2 s"),
        (90_000, "duration", "1 min 30 s"),
        (1536, "bytes", "1.5 KiB"),
        (510, "clock", "08:30"),
    ],
)
def test_a_number_has_its_format(number, kind, text):
    assert value_of(f'format({number}, "{kind}")') == text


def test_only_a_name_before_a_bracket_is_a_function():
    assert value_of("max(max, 1)", "max = 3") == 3


def test_division_by_zero_is_reported_only_while_it_happens():
    card = card_of('$n = 0\nroot = Surface([Text("x" + 1 / $n), Text($n ? 1 / $n : "none")])')
    assert (texts(card), codes(card)) == (["x", "none"], ["division-by-zero"])
    card.set("n", 2)
    assert (texts(card), codes(card)) == (["x0.5", "0.5"], [])
