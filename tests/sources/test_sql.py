"""`sql`, on the real engine."""

import json
import sqlite3
from contextlib import closing

import duckdb
import pytest
from rigs.operator import Operator, committed

from cuecard.render.text import plain_text
from cuecard.sources import files, large, queries, spellings

CALLS = "Calls in May\nroute,ms,price,python\n/b,100,434.50,3.9\n"
CALLS += "/a,300,1.25,3.10\n/hunter2,500,2.00,3.10\nTotal,900,,\n"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "calls.csv").write_text(CALLS)
    return tmp_path


def asking(query, folder, more="", path="calls.csv"):
    program = f'rows = read("{path}")\n{more}\nx = sql({json.dumps(query)})\n'
    return committed(program + 'root = Surface([Data(x), Button("Send", reply("", x))])', folder)


def sent(card):
    assert [problem.message for problem in card.problems if problem.severity == "error"] == []
    text = card.press("Send").effects[0].text
    return text[text.index("[") : text.rindex("]") + 1].replace(" ", "").replace("\n", "")


def test_a_query_follows_its_state_and_gives_groups_in_order(folder):
    card = asking(
        "select python, count(*) n, sum(ms) ms from rows where ms > $least group by 1;", folder, "$least = 0"
    )
    assert sent(card) == '[{"python":"3.10","n":2,"ms":800},{"python":"3.9","n":1,"ms":100}]'
    card.set("least", 300)
    assert sent(card) == '[{"python":"3.10","n":1,"ms":500}]'


def test_state_is_a_value_and_never_sql(folder):
    card = asking("select count(*) n from rows where route = $r", folder, '$r = "x\' or true --"')
    assert sent(card) == '[{"n":0}]'


def test_a_cell_keeps_its_spelling_through_a_query(folder):
    assert sent(asking("select price, price p, price * 1 q from rows limit 1", folder)) == (
        '[{"price":434.50,"p":434.50,"q":434.5}]'
    )


def test_any_statement_is_a_table(folder):
    more = (
        'teams = [{route: "/a", by: {name: "web", size: 2}}]\nnone = filter(rows, r => r.ms < 0)\n'
        'slow = sql("select route, ms x from rows where ms > 100")\nempty = sql("select route from none")'
    )
    query = "select t.by.name, t.by.size - 3 as less, x, (select count(*) from none) n "
    query += "from slow, teams t where t.route = slow.route"
    assert sent(asking(query, folder, more)) == '[{"name":"web","less":-1,"x":300,"n":0}]'


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("select * from 'calls.csv'", "names no path"),
        ("select * from read_text('calls.csv')", "read_text() cannot be used"),
        ("select (select count(*) from glob('*'))", "glob() cannot be used"),
        ("select * from query('select 1')", "query() cannot be used"),
        ("select current_setting('allowed_paths')", "current_setting() cannot be used"),
        ("select * from (with duckdb_views as (select 1) select 1), duckdb_views", "no table of this card"),
        (
            "with recursive pg_settings as (from pg_settings union all select 1) from pg_settings",
            "no table of this card",
        ),
        ("show all tables", "one SELECT"),
        ("copy rows to 'calls.csv'", "one SELECT"),
        ("delete from rows", "one SELECT"),
        ("with d as (delete from rows returning *) select * from d", "one SELECT"),
        ("select 1; drop view rows", "one SELECT"),
        ("install httpfs", "one SELECT"),
        ("pivot rows on route", "PIVOT"),
        ("selec 1", "syntax error"),
        ("select rout from rows", '"rout" not found'),
        ("select route::int from rows", "cannot be converted"),
        ("select error(route) from rows where ms = 500", "cannot take"),
        ("select repeat(route, 400000000) from rows", "memory"),
        ("select repeat('x', 2000) from range(100000)", "over 64 MB|memory"),
    ],
)
def test_a_bad_query_gets_its_cause_quotes_no_cell_and_changes_nothing(folder, query, cause):
    card = asking(query, folder)
    shown = " ".join(plain_text(card.tree(), 500).split())
    assert any(one in shown for one in cause.split("|")) and "hunter2" not in shown + str(card.problems)
    assert card.press("Send").effects == []
    assert [path.read_text() for path in folder.iterdir()] == [CALLS]


def test_a_query_that_never_ends_is_stopped_and_the_next_one_runs(folder, monkeypatch):
    asking("select 1 from rows", folder)
    with monkeypatch.context() as patch:
        patch.setattr(queries, "SECONDS", 0.3)
        assert "ran past its limit" in str(
            asking("select sum(range % 7) from range(1000000000000)", folder).problems
        )
    assert sent(asking("select count(*) n from rows", folder)) == '[{"n":3}]'


def test_the_model_hears_of_its_own_slips_but_not_of_what_cells_did(folder):
    assert "rout" in str(asking("select rout from rows", folder).model_problems)
    assert asking("select route::int from rows", folder).model_problems == []
    (folder / "logins.csv").write_text("alice,Summer2024!\nbob,letmein\n")
    card = committed('rows = read("logins.csv")\nx = sql("from rows")\nroot = Data(x, ["nope"])', folder)
    assert "alice" not in f"{card.model_problems}{card.shapes}"


def test_a_press_cannot_send_rows_from_before_its_own_change(folder):
    buttons = 'Button("A", [set($n, 2), reply("", x)]), Button("B", [reply("", x), set($n, 2)])'
    program = f'$n = 1\nx = sql("select $n n")\nroot = Surface([{buttons}])'
    card = committed(program, folder)
    assert card.press("A").effects == []
    assert "1" in card.press("B").effects[0].text


@pytest.mark.parametrize("name", ["a.csv", "de.csv", "a.jsonl", "a.json", "a.parquet", "a.db"])
def test_past_the_limit_only_a_query_sees_all(tmp_path, monkeypatch, name):
    monkeypatch.setattr(files, "LIMIT", 100)
    path, count, table = tmp_path / name, 12_000, "rows.t" if name == "a.db" else "rows"
    if name == "a.db":
        with closing(sqlite3.connect(path)) as db, db:
            db.execute("create table t (name, ms)")
            db.executemany("insert into t values ('2024-03-01T10:00:00Z', ?)", [(1000.5,)] * count)
    elif name.endswith("csv"):
        text = "Title\n\nname,ms\n" + "2024-03-01T10:00:00Z,1000.5\n" * count + ",\n x,NaN\nTotal,9\n"
        path.write_text(text if name == "a.csv" else text.replace(",", ";").replace("1000.5", "1.000,5"))
    else:
        rows = f"select '2024-03-01T10:00:00Z' as name, 1000.5::double ms from range({count})"
        duckdb.execute(f"copy ({rows}) to '{path}' {'(array true)' * (name == 'a.json')}")
    card = asking(f"select sum(ms) total, min(name) first from {table}", tmp_path, path=name)
    assert sent(card) == f'[{{"total":{count * 2001 // 2},"first":"2024-03-01T10:00:00Z"}}]'
    assert card.reader.digests() == set() and "past the limit" in plain_text(card.tree(), 200)

    card = committed(
        f'rows = read("{name}")\nroot = Surface([Data({table}), Text(count({table}))])', tmp_path
    )
    assert "2024-03-01T10:00:00Z" in plain_text(card.tree(), 200)
    assert 'sql("select count(*)' in str(card.model_problems)


def test_a_tick_stays_with_its_row_while_a_query_gives_other_rows_or_none(folder):
    program = """rows = read("calls.csv")
$least = 0
x = sql("select route from rows where ms > $least")
root = Surface([Data(x, name="p"), Button("Send", reply("", $p))])"""
    person = Operator.of(program, folder)
    person.keys("down", "space")
    for least in (200, 900, 0):
        person.card.set("least", least)
        assert person.card.state["p"] == [{"route": "/a"}] and person.card.problems == []


def test_amounts_keep_their_decimals_beyond_the_rows_that_were_read(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "LIMIT", 100)
    monkeypatch.setattr(large, "_FIRST_BYTES", 200)
    (tmp_path / "calls.csv").write_text("name,price\n" + "a,1.25\nb,2.50\n" * 50 + "c,434.50\n")
    assert sent(asking("select max(price) price from rows", tmp_path)) == '[{"price":434.50}]'


def test_past_the_limit_a_late_cell_that_is_no_number_makes_its_column_text(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "LIMIT", 100)
    monkeypatch.setattr(large, "_FIRST_BYTES", 200)
    (tmp_path / "calls.csv").write_text("n,ms\n" + "1,2.5\n" * 100 + "1,hunter2\n")
    card = asking("select sum(n) n, sum(try_cast(ms as double)) ms from rows", tmp_path)
    assert sent(card) == '[{"n":101,"ms":250}]'
    assert "In rows, ms is text, as a later row" in plain_text(card.tree(), 200)

    card = asking("select sum(ms) from rows", tmp_path)
    assert "ms is text" in str(card.problems) and "hunter2" not in str(card.problems)
    assert "ms is text" not in str(card.model_problems)


def test_past_the_limit_json_lines_keep_their_spelling(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "LIMIT", 100)
    (tmp_path / "a.jsonl").write_text('{"python": 3.10, "n": 1}\n{"python": 3.9, "n": 2}\n' * 9)
    card = asking("select python, sum(n) n from rows group by 1", tmp_path, path="a.jsonl")
    assert sent(card) == '[{"python":3.10,"n":9},{"python":3.9,"n":18}]'


def test_past_the_limit_a_json_list_keeps_its_spelling(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "LIMIT", 100)
    monkeypatch.setattr(large, "_FIRST_BYTES", 70)
    (tmp_path / "a.json").write_text(" [\n" + ",\n".join(['{"python": 3.10}, {"python": 3.9}'] * 9) + "]")
    card = asking("select python, count(*) n from rows group by 1", tmp_path, path="a.json")
    assert sent(card) == '[{"python":3.10,"n":9},{"python":3.9,"n":9}]'


@pytest.mark.parametrize(("limit", "remembered"), [(10**6, 0), (100, 10**6), (100, 2)])
@pytest.mark.parametrize("path", ["a.json", "a.jsonl"])
def test_late_and_nested_numbers_keep_their_spelling(tmp_path, monkeypatch, path, limit, remembered):
    monkeypatch.setattr(files, "LIMIT", limit)
    monkeypatch.setattr(large, "_FIRST_BYTES", 200)
    monkeypatch.setattr(spellings, "_CHUNK", 150)
    monkeypatch.setattr(spellings, "_MOST_REMEMBERED", remembered)
    last = '{"id":99,"Größe":1.50,"o":{"Cost":2.10,"xs":[1E5,null,0.30]},"v":3.10}'
    rows = [
        json.dumps({"id": at, "Größe": at + 0.25, "o": {"Cost": 0.5, "xs": []}, "v": 3.1}) for at in range(20)
    ]
    rows.append(last)
    (tmp_path / path).write_text("\n".join(rows) if path == "a.jsonl" else f"[{','.join(rows)}]")
    card = asking("select * exclude (v), o.cost c from rows where id = 99", tmp_path, path=path)
    assert sent(card) == f"[{last}]".replace('"v":3.10', '"c":2.10')
    assert "one number" not in plain_text(card.tree(), 200)
    card = asking("select v, count(*) n from rows group by 1", tmp_path, path=path)
    assert "In v, 3.1 and 3.10 are one number to a query." in plain_text(card.tree(), 200)


def test_decimals_in_unions_and_tuples_keep_their_zeros(folder):
    union = "union(a decimal(4, 2), b varchar)"
    card = asking(
        f"select [1.50::{union}, '1.0'::{union}] u, (2.50, '1.0', [3.0]) t from rows limit 1", folder
    )
    assert sent(card) == '[{"u":[{"a":1.50},{"b":"1.0"}],"t":[2.50,"1.0",[3.0]]}]'


@pytest.mark.parametrize("good", [1, 30_000])
def test_past_the_limit_a_query_passes_over_a_bad_line_and_says_so(tmp_path, monkeypatch, good):
    monkeypatch.setattr(files, "LIMIT", 10)
    lines = '{"n": 1, "a": "x"}\n' * good + '{oops\n{"n": 0.5}\n{"n": 7, "a": "cu'
    (tmp_path / "a.jsonl").write_text(lines)
    card = asking("select count(*) lines, sum(n) total from rows", tmp_path, path="a.jsonl")
    assert "In rows, lines that are not valid JSON" in plain_text(card.tree(), 200)
    assert sent(card) == f'[{{"lines":{good + 1},"total":{good}.5}}]'
