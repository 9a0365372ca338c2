"""YAML, TOML, SQLite, Parquet and xlsx."""

import sqlite3
from contextlib import closing
from pathlib import Path

import duckdb
import pytest
from rigs.operator import Operator
from rigs.workbook import open_document, workbook

from cuecard.language.values import to_json
from cuecard.sources import Files, obvious_program


def database(path):
    db = sqlite3.connect(path, isolation_level=None)
    db.executescript(
        "pragma journal_mode = wal; create table users (id integer, name text, photo blob);"
        "insert into users values (1, 'ann', x'00ff'), (2, 'bo', null); create table \"a b\" (n);"
    )
    return db


def test_yaml_reads_as_it_is_written(read):
    text = "on: [NO, 3.10, 0755, ~, true, '1']\nbase: &b {x: 1, y: 2}\n"
    text += "3.10: {<<: *b, y: !Ref z}\nday: 2024-03-01\n"
    assert to_json(read("a.yml", text).value).replace(" ", "") == (
        '{"on":["NO",3.10,"0755",null,true,"1"],"base":{"x":1,"y":2},"3.10":{"x":1,"y":"!Refz"},"day":"2024-03-01"}'
    )
    assert read("a.yaml", "a: 1\n---\na: 2\n").value == [{"a": 1}, {"a": 2}]
    assert "repeated at line 2" in read("a.yaml", "a: 1\na: 2\n").remarks[0]


@pytest.mark.parametrize(
    ("name", "text"), [("a.toml", "v = 3.10\nd = 2024-03-01\n"), ("a.json", '{"v": 3.10, "d": "2024-03-01"}')]
)
def test_toml_and_json_keep_a_spelling(read, name, text):
    assert to_json(read(name, text).value).replace(" ", "") == '{"v":3.10,"d":"2024-03-01"}'


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.yaml", "a: [hunter2\nb: }", "not valid YAML at line 2"),
        ("a.yaml", "a: &hunter2 [*hunter2]", "not valid YAML"),
        ("a.yaml", "[" * 100 + "]" * 100, "limit of 64"),
        ("a.yaml", "- &0 hunter2\n" + "".join(f"- &{n + 1} [*{n}, *{n}]\n" for n in range(40)), "too large"),
        ("a.toml", "hunter2 = 1\nhunter2 = 2\n", "not valid TOML at line 2"),
        ("a.db", "hunter2", "no SQLite database"),
        ("a.db", "SQLite format 3\0" + "hunter2" * 99, "SQLite cannot read it"),
        ("a.parquet", "PAR1hunter2", "cannot be read as Parquet"),
        ("a.xlsx", "hunter2", "cannot be read as a workbook"),
    ],
    ids=range(9),
)
def test_a_bad_file_is_refused_with_its_cause_and_none_of_its_text(read, name, content, cause):
    error = read(name, content).error
    assert cause in error and "hunter2" not in error


def test_a_database_is_read_with_its_latest_changes_and_left_as_it_is(tmp_path):
    users = [{"id": 1, "name": "ann", "photo": "x'00ff'"}, {"id": 2, "name": "bo", "photo": None}]
    with closing(database(tmp_path / "a.db")):
        assert Files(tmp_path).load("read", {"path": "a.db"}).value == {"users": users, "a b": []}
    before = (tmp_path / "a.db").read_bytes()
    loaded = Files(tmp_path).load("read", {"path": "a.db"})
    assert loaded.shape == "2 tables: users (2 records: id, name, photo), a b (0 records: n)"
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]


def test_parquet_keeps_its_types(tmp_path):
    row = "434.50::decimal(9,2) price, 0.1::float f, date '2024-03-01' d, "
    row += "[1, 2] xs, {'a': null} o, 'nan'::double n"
    duckdb.execute(f"copy (select {row}) to '{tmp_path}/a.parquet'")
    assert to_json(Files(tmp_path).load("read", {"path": "a.parquet"}).value).replace(" ", "") == (
        '[{"price":434.50,"f":0.1,"d":"2024-03-01","xs":[1,2],"o":{"a":null},"n":null}]'
    )


def test_a_sheet_reads_as_a_table_does(tmp_path):
    costs = [
        ["Costs"],
        ["team", "zip", "cost"],
        ["web", "007", 1.234],
        ["api", "120", 2],
        ["Total", "", 3.234],
    ]
    workbook(tmp_path / "a.xlsx", Costs=costs, Staff=[["name"], ["ann"]])
    files = Files(tmp_path)
    first = files.load("read", {"path": "a.xlsx"})
    assert first.value == [
        {"team": "web", "zip": "007", "cost": 1.234},
        {"team": "api", "zip": "120", "cost": 2},
    ]
    assert "also has Staff" in first.remarks[0] and len(first.remarks) == 3
    assert files.load("read", {"path": "a.xlsx", "sheet": "staff"}).value == [{"name": "ann"}]
    assert "its sheets are Costs, Staff" in files.load("read", {"path": "a.xlsx", "sheet": "x"}).error


@pytest.mark.parametrize(
    "name", ["a.csv", "a.json", "a.jsonl", "a.yaml", "a.parquet", "a.xlsx", "b.xlsx", "a.db"]
)
def test_a_tables_obvious_card_sends_the_ticked_rows(tmp_path, name):
    path, rows = tmp_path / name, [["id", "name"], [1, "ann"], [2, "bo"]]
    if name == "a.db":
        database(path).close()
    elif name.endswith("xlsx"):
        workbook(path, One=rows, **({"Two": rows} if name == "b.xlsx" else {}))
    elif name == "a.yaml":
        path.write_text("- id: 1\n  name: ann\n- id: 2\n  name: bo\n")
    else:
        array = "(array true)" * (name == "a.json")
        duckdb.execute(f"copy (from (values (1, 'ann'), (2, 'bo')) t(id, name)) to '{path}' {array}")
    person = Operator.of(obvious_program(path), reader=Files(tmp_path))
    person.keys(*["tab"] * (name in ("a.db", "b.xlsx")), "down", "space")
    (reply,) = person.card.press("Send").effects
    assert '"bo"' in reply.text and "ann" not in reply.text


def test_a_sheet_says_which_of_its_cells_have_no_value(tmp_path):
    cells = [
        b'<c t="e"><f>1/0</f><v>#DIV/0!</v></c>',
        b"<c><f>1+1</f><v /></c>",
        b'<c><f t="shared" si="0"/></c>',
        b'<c t="str"><f>""</f><v></v></c>',
        b"<c><f>1+1</f><v>2</v></c>",
    ]
    rows = [["id", "cost"], *([at, cell] for at, cell in enumerate(cells))]
    workbook(tmp_path / "a.xlsx", Clean=[["id"], [1]], Costs=rows)
    assert Files(tmp_path).load("read", {"path": "a.xlsx", "sheet": "Clean"}).remarks == []
    assert Files(tmp_path).load("read", {"path": "a.xlsx", "sheet": "Costs"}).remarks == [
        "a.xlsx: in Costs, an error such as #N/A counts as empty (1×).",
        "a.xlsx: in Costs, a formula that was never calculated counts as empty (2×).",
    ]


def test_a_database_names_the_views_that_are_left_out(tmp_path):
    with closing(database(tmp_path / "a.db")) as db:
        db.execute("create view names as select name from users")
    remarks = Files(tmp_path).load("read", {"path": "a.db"}).remarks
    assert remarks == ["a.db: left out as views or virtual tables: names."]


def test_a_sheets_truth_values_are_no_text(tmp_path):
    rows = [["id", "paid"], [1, b'<c t="b"><v>1</v></c>'], [2, b'<c t="b"><v>0</v></c>'], [3]]
    workbook(tmp_path / "a.xlsx", Bills=rows)
    assert [row["paid"] for row in Files(tmp_path).load("read", {"path": "a.xlsx"}).value] == [
        True,
        False,
        None,
    ]


@pytest.mark.parametrize(
    ("format", "value", "text", "is_told"),
    [
        ("00000", 501, "00501", False),
        ("00.0", -5.5, "-05.5", False),
        (2, 434.5, "434.50", False),
        (2, 0.1 + 0.2, "0.30", False),
        ("0.000000", 1e-5, "0.000010", False),
        ("0.0#", 3, "3.0", False),
        (r"#,##0.00_);[Red]\(#,##0.0\)", -1234, "-1234.0", False),
        ("General", 1.5, "1.5", False),
        ("#,##0.00 [$€-407]", 2.5, "2.50", True),
        ('0.0 "ms"', 2, "2.0", True),
        (2, 1.239, "1.239", True),
        ("0.0%", 0.1234, "0.1234", True),
        ("#,##0,", 12000, "12000", True),
        ("000-0000", 5550100, "5550100", True),
        ("[>9]0.0;0.00", -2, "-2", True),
        (11, 1200, "1200", True),
    ],
)
def test_a_number_format_gives_a_spelling_or_a_remark(tmp_path, format, value, text, is_told):
    rows = [[], ["id", "x"], [1, f'<c s="1"><v>{value}</v></c>'.encode()], [2, 7]]
    workbook(tmp_path / "a.xlsx", [format], One=rows)
    loaded = Files(tmp_path).load("read", {"path": "a.xlsx"})
    cell, plain = (row["x"] for row in loaded.value)
    assert (str(cell), cell, str(plain)) == (text, pytest.approx(value), "7")
    told = "a.xlsx: the sheet shows x rounded, scaled or with a unit; these are the true values."
    assert loaded.remarks == [told] * is_told


def test_formats_are_found_where_every_cell_gives_its_place(tmp_path):
    rows = [
        [f'<c r="A{at}"><v>{at}.5</v></c>'.encode(), f'<c r="B{at}" s="{at % 2}"><v>{at}.5</v></c>'.encode()]
        for at in range(1, 6)
    ]
    workbook(tmp_path / "a.xlsx", ["0.00"], One=rows)
    loaded = Files(tmp_path).load("read", {"path": "a.xlsx", "header": False})
    cells = " ".join(str(cell) for row in loaded.value for cell in row.values())
    assert cells == "1.5 1.50 2.5 2.5 3.5 3.50 4.5 4.5 5.5 5.50"


def test_the_card_says_that_infinity_and_zero_bytes_are_left_out(tmp_path):
    (tmp_path / "a.json").write_text('[{"x": -Infinity}]')
    (tmp_path / "a.jsonl").write_text('{"x":Infinity}\n')
    duckdb.execute(f"copy (select 'inf'::double x) to '{tmp_path}/a.parquet'")
    with closing(sqlite3.connect(tmp_path / "a.db")) as db:
        db.executescript("create table t (x); insert into t values (9e999)")
    for name in ("a.json", "a.jsonl", "a.parquet", "a.db"):
        remarks = Files(tmp_path).load("read", {"path": name}).remarks
        assert remarks == [f"{name}: an infinite number counts as empty."]
    person = Operator.of('x = sql("select 1 / 0 n")\nroot = Surface([Data(x)])')
    assert "In the query, an infinite number counts as empty." in person.screen
    (tmp_path / "b.json").write_text('["Infinity", "to Infinity and\0 beyond"]')
    assert Files(tmp_path).load("read", {"path": "b.json"}).remarks == ["b.json: zero bytes are left out."]


def test_a_sheet_that_is_too_large_is_not_called_damaged(tmp_path):
    workbook(tmp_path / "far.xlsx", One=[["a"], [1, b'<c r="XFD1048576"><v>1</v></c>']])
    (tmp_path / "cut.xlsx").write_bytes((tmp_path / "far.xlsx").read_bytes()[:300])
    far, cut = (Files(tmp_path).load("read", {"path": path}).error for path in ("far.xlsx", "cut.xlsx"))
    assert "too large" in far and "stray cell" in far and "damaged" not in far
    assert "damaged" in cut and "too large" not in cut


def test_parquet_keeps_the_zeros_of_nested_decimals(tmp_path):
    row = """[d, null] xs, {'DECIMAL(9,2)': d, 'code': '1.50', 'in': [{'d': d}]} o, map {'k': d} m"""
    duckdb.execute(f"copy (select {row} from (select 1.50::decimal(9,2) d)) to '{tmp_path}/a.parquet'")
    assert to_json(Files(tmp_path).load("read", {"path": "a.parquet"}).value).replace(" ", "") == (
        '[{"xs":[1.50,null],"o":{"DECIMAL(9,2)":1.50,"code":"1.50","in":[{"d":1.50}]},"m":{"k":1.50}}]'
    )


# As pyarrow writes it for d in milliseconds, a whole number n, and e in nanoseconds.
ARROW_SCHEMA = (
    "/////9gAAAAQAAAAAAAKAAwABgAFAAgACgAAAAABBAAMAAAACAAIAAAABAAIAAAABAAAAAMAAAB8AAAANAAAAAQAAACg////AAAB"
    "EhAAAAAYAAAABAAAAAAAAAABAAAAZQAGAAgABgAGAAAAAAADAMz///8AAAECEAAAABwAAAAEAAAAAAAAAAEAAABuAAAACAAMAAgA"
    "BwAIAAAAAAAAAUAAAAAQABQACAAGAAcADAAAABAAEAAAAAAAARIQAAAAGAAAAAQAAAAAAAAAAQAAAGQAAAAEAAQABAAAAAAAAAA="
)


def test_parquet_durations_count_as_seconds(tmp_path, monkeypatch):
    row = "select 90500::bigint d, 7::bigint n, -1500::bigint e"
    duckdb.execute(
        f"copy ({row}) to '{tmp_path}/a.parquet' (kv_metadata {{'ARROW:schema': '{ARROW_SCHEMA}'}})"
    )
    whole = Files(tmp_path).load("read", {"path": "a.parquet"})
    assert [*map(str, whole.value[0].values())] == ["0:01:30.5", "7", "-0:00:00.0000015"]
    monkeypatch.setattr("cuecard.sources.files.LIMIT", 10)
    for loaded in whole, Files(tmp_path).load("read", {"path": "a.parquet"}):
        assert loaded.value == [{"d": 90.5, "n": 7, "e": -1.5e-6}]
        assert loaded.remarks[-1] == "a.parquet: the durations in d, e count as seconds."
    assert not loaded.whole


def test_nested_parquet_durations_count_as_seconds(monkeypatch):
    folder, args = Path(__file__).parent, {"path": "nested-durations.parquet"}  # Written by pyarrow.
    whole = Files(folder).load("read", args)
    assert str(whole.value[0]["xs"][0]) == "0:01:30.5"
    monkeypatch.setattr("cuecard.sources.files.LIMIT", 10)
    for loaded in whole, Files(folder).load("read", args):
        first = {"xs": [90.5, None], "o": {"n": 7, "in": [{"t": 2}]}, "m": {"k": 0.0015}}
        assert loaded.value == [first, dict.fromkeys(first)]
        assert loaded.remarks[-1].endswith("the durations in xs, m, o.in.t count as seconds.")
    assert not loaded.whole


def test_an_ods_says_how_many_errors_its_sheet_has(tmp_path):
    text = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'.format
    errors = '<table:table-cell table:number-columns-repeated="2" office:value-type="string" '
    errors += 'office:string-value="" calcext:value-type="error"><text:p>#N/A</text:p></table:table-cell>'
    rows = f"<table:table-row>{text('id')}{text('a')}{text('b')}</table:table-row>"
    rows += f"<table:table-row>{text('x')}{errors}</table:table-row>"
    open_document(tmp_path / "a.ods", {"A & B": rows, "C": rows})
    remarks = Files(tmp_path).load("read", {"path": "a.ods"}).remarks
    assert "a.ods: an error such as #N/A counts as empty (2×)." in remarks
