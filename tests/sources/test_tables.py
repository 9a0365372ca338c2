import csv
import io
import random
import tracemalloc

import pytest

from cuecard.language.values import is_number, to_text
from cuecard.sources import Files

CLEAN = "name,ms,zip\nJosé,1234.5,007\nAnn,,120\nBo,-3,950\n"
RECORDS = [
    {"name": "José", "ms": 1234.5, "zip": "007"},
    {"name": "Ann", "ms": None, "zip": "120"},
    {"name": "Bo", "ms": -3, "zip": "950"},
]

AS_SAVED = {
    "clean": CLEAN,
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no final newline": CLEAN.strip(),
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace("1234.5", "1.234,5"),
    "declared separator": "sep=|\n" + CLEAN.replace(",", "|"),
    "padded": CLEAN.replace(",", " , "),
    "thousands": CLEAN.replace("1234.5", '"1,234.5"'),
    "exponent": CLEAN.replace("1234.5", "1.2345E+03"),
    "accounting": CLEAN.replace("-3", "(3)"),
    "empty rows": "\n" + CLEAN.replace("\nAnn", "\n,,\n\nAnn") + ",,\n",
    "trailing separators": CLEAN.replace("\n", ",\n"),
}


@pytest.mark.parametrize("form", AS_SAVED)
def test_a_table_reads_the_same_however_it_was_saved(read, form):
    loaded = read("t.csv", AS_SAVED[form])
    assert (loaded.value, loaded.remarks, loaded.shape) == (RECORDS, [], "3 records: name, ms, zip")


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        (CLEAN.encode("cp1252"), "Windows-1252"),
        ("Results for May,,\n\n" + CLEAN, "above the header: “Results for May”"),
    ],
)
def test_a_repair_is_reported(read, content, warning):
    loaded = read("t.csv", content)
    assert loaded.value == RECORDS
    assert warning in loaded.remarks[0]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1", "2.50", "+3", ".5"], [1, 2.5, 3, 0.5]),
        (["9007199254740991", "1"], [9007199254740991, 1]),
        (["9007199254740993", "1"], ["9007199254740993", "1"]),
        (["1e999", "1"], ["1e999", "1"]),
        (["1_000", "2"], ["1_000", "2"]),
        (["nan", "inf"], ["nan", "inf"]),
        (["true", "null"], ["true", "null"]),
        (["1.2.3", "1.2"], ["1.2.3", "1.2"]),
        (["2024-01-02", "2024-01-03"], ["2024-01-02", "2024-01-03"]),
        (['"1,234"', '"12,345"'], [1234, 12345]),
        (["", "", "", "4"], [None, None, None, 4]),
    ],
)
def test_a_column_is_numbers_only_if_every_filled_cell_is_one(read, cells, values):
    loaded = read("t.csv", "key,x\n" + "".join(f"k,{cell}\n" for cell in cells))
    assert [record["x"] for record in loaded.value] == values


def column(read, cells, name="x", separator="\t", **args):
    loaded = read(
        "t.csv", f"name{separator}{name}\n" + "".join(f"k{separator}{cell}\n" for cell in cells), **args
    )
    return [record[name] for record in loaded.value], loaded.remarks


@pytest.mark.parametrize("many", [1, 20_000])
@pytest.mark.parametrize(
    "cells",
    [
        ["434.50", "1.25", "7"],
        ["+49", "1E5", "-0"],
        ["1.234,5", "(3)"],
        ["0.1234567890123", "0.00001", "2.0"],
    ],
)
def test_a_number_keeps_its_spelling(read, cells, many):
    cells = cells + [str(number) for number in range(1000, 999 + many)]
    values, _ = column(read, cells)
    assert list(map(to_text, values)) == cells and all(map(is_number, values))


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("x", ["3.9", "3.10", "3.11"]),
        ("version", ["1.10", "2.41"]),
        ("x", ["192.168.100.200", "192.168.101.201"]),
        ("x", ["10.10.10.100", "10.20.30.200"]),
    ],
)
def test_versions_and_addresses_are_text(read, name, cells):
    assert column(read, cells, name) == (cells, [])


def test_a_column_alone_decides_its_decimal_mark(read):
    loaded = read("t.csv", 'test,seconds,shards\nlogin,1.250,"1,2"\ncart,2.500,"3,4"\n')
    assert ([record["seconds"] for record in loaded.value], loaded.remarks) == ([1.25, 2.5], [])


@pytest.mark.parametrize(
    ("cell", "separator", "value", "guess"),
    [
        ("126.949", "\t", 126.949, "decimal mark"),
        ("126.949", ";", 126949, "thousands"),
        ("1,234", "|", 1234, "thousands"),
    ],
)
def test_a_guessed_decimal_mark_is_shown_and_can_be_settled(read, cell, separator, value, guess):
    values, remarks = column(read, [cell], separator=separator)
    assert values == [value] and guess in remarks[0] and cell in remarks[0]
    assert column(read, ["126.949"], separator=separator, decimal=",") == ([126949], [])


def test_nan_is_a_gap_in_a_column_of_numbers(read):
    assert column(read, ["1.5", "NaN", "n/a", "2"]) == (
        [1.5, None, None, 2],
        ["t.csv: NaN, n/a in x counts as empty (2×)."],
    )


def test_the_row_that_keeps_a_column_from_being_numbers_is_named(read):
    assert column(read, ["1", "2", "unknown", "4"])[1] == [
        "t.csv: x is text, as row 3 holds no number (unknown)."
    ]


@pytest.mark.parametrize("last", ["Total,,350", ",TOTAL:,351", "Sum,,350", ",,350", "Summe,,350"])
def test_a_row_of_totals_is_no_record(read, last):
    loaded = read("t.csv", f"id,team,cost\n1,web,100\n2,api,200\n3,db,50\n{last}\n")
    assert [record["id"] for record in loaded.value] == [1, 2, 3]
    assert "left out as totals" in loaded.remarks[0] and last[-3:] in loaded.remarks[0]


@pytest.mark.parametrize(
    "rows", ["min,1\nmax,2\nsum,9\n", "total,1\nfree,2\ntotal,9\n", "a,1\nb,2\nTotal Recall,3\n"]
)
def test_a_record_that_only_sounds_like_totals_stays(read, rows):
    assert len(read("t.csv", "name,ms\n" + rows).value) == 3


def test_a_table_can_be_said_to_have_no_header(read, tmp_path):
    assert read("t.csv", "ann,x\nbo,y\n", header=False).value[0] == {"column1": "ann", "column2": "x"}
    files = Files(tmp_path)
    assert [len(files.load("read", {"path": "t.csv", **args}).value) for args in ({}, {"header": False})] == [
        1,
        2,
    ]


def test_stray_quotes_join_no_rows_of_a_tsv_and_real_ones_do(read):
    stray = read("t.tsv", 'id\ttext\tlang\n1\t"Well then\ten\n2\tfine\ten\n3\tscreen of 27"\ten\n')
    assert [record["text"] for record in stray.value] == ['"Well then', "fine", 'screen of 27"']
    assert read("t.tsv", 'id\ttext\tlang\n1\t"two\nlines"\ten\n').value[0]["text"] == "two\nlines"


def test_every_column_gets_a_name_of_its_own(read):
    assert read("t.csv", ",a,a\n0,1,2\n").value == [{"column1": 0, "a": 1, "a_2": 2}]
    assert read("t.csv", "1,2\n3,4\n").shape == "2 records: column1, column2"


def test_uneven_rows_lose_nothing(read):
    loaded = read("t.csv", "a,b\nx,1\ny\nz,2,extra\nw,3\n")
    assert [list(record.values()) for record in loaded.value[1:3]] == [["y", None, None], ["z", 2, "extra"]]
    assert "more cells than the header in row 3" in loaded.remarks[0]


def test_one_column_and_no_rows(read):
    assert read("t.csv", "title\nOne; two\nThree\n").value == [{"title": "One; two"}, {"title": "Three"}]
    assert read("t.csv", "a,b\n").value == read("t.csv", "").value == []


def test_an_open_quote_is_an_error_in_csv_and_text_in_tsv(read):
    assert "not closed" in read("t.csv", 'a,b\n"x,1\ny,2\n').error
    assert read("t.tsv", 'a\tb\n"x\t1\ny\t2\n').value == [{"a": '"x', "b": 1}, {"a": "y", "b": 2}]


@pytest.mark.parametrize("seed", range(8))
def test_what_the_csv_module_writes_comes_back(read, seed):
    pick = random.Random(seed)
    letters = 'ab,;"\n\x0c é\u2028'
    rows = [
        {
            "n": number,
            "text": "t" + "".join(pick.choices(letters, k=pick.randrange(40))) + "t",
            "x": pick.random(),
        }
        for number in range(pick.choice([3, 300, 3000]))
    ]
    file = io.StringIO()
    writer = csv.DictWriter(file, rows[0])
    writer.writeheader()
    writer.writerows(rows)
    assert read("t.csv", file.getvalue()).value == rows


def test_a_narrow_table_takes_at_most_fifteen_times_its_size(read):
    pick = random.Random(1)
    rows = [{"id": at, "ms": pick.randrange(99_000) / 100} for at in range(30_000)]
    text = "id,ms\n" + "".join(f"{row['id']},{row['ms']}\n" for row in rows)
    read("warm.csv", CLEAN)
    tracemalloc.start()
    try:
        records = read("d.csv", text).value
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert records == rows
    assert peak < 15 * len(text)


@pytest.mark.parametrize("mark", ",;\t")
def test_spaces_may_follow_a_closing_quote(read, mark):
    text = '"a" , "b" \n"say ""hi"" , twice"  ,"1" \n5" ,"2" '.replace(",", mark)
    assert read("t.csv", text).value == [{"a": f'say "hi" {mark} twice', "b": 1}, {"a": '5"', "b": 2}]
    assert "not closed" in read("t.csv", 'a,b\n"x" ,1\n"y" z,2\n').error


@pytest.mark.parametrize(
    ("entry", "name", "content", "first_cells"),
    [
        (
            {},
            "t.csv",
            "a@example.com,1\nb@example.com,2\nc@example.com,3\n",
            ["b@example.com", "c@example.com"],
        ),
        ({"judged": True}, "t.csv", "a@example.com,1\nb@example.com,2\n", ["a@example.com", "b@example.com"]),
        ({"judged": True}, "t.csv", "team,cost\nweb,1\napi,2\nTotal,3\n", ["web", "api", "Total"]),
        ({"judged": True}, "t.csv", "endpoint,200,404,500\nlogin,1,2,3\n", ["endpoint", "login"]),
        ({"judged": True}, "t.tsv", 'n\tt\n1\t"a\n2\tb"\n3\tc\n', ["1", "3"]),
        ({"judged": True}, "t.csv", "id,x\n3.9,a\n3.10,b\n", ["3.9", "3.1"]),
        ({"judged": True}, "t.csv", "id;x\n1.200;0,5\n3.400;1\n", ["1200", "3400"]),
        ({"judged": True}, "t.csv", "id,x\n10.10.10.100,a\n", ["101010100"]),
        ({"judged": True}, "t.json", '[{"id": 1.0}, {"id": 2.50}]', ["1", "2.5"]),
        ({"judged": True}, "t.jsonl", '{"id": 1.0}', ["1"]),
    ],
)
def test_a_table_that_an_earlier_version_saved_keeps_its_positions_and_ids(
    tmp_path, entry, name, content, first_cells
):
    manifest = {f'["read", {{"path": "{name}"}}]': {"files": {}, "size": 1, "snapshot": "kept", **entry}}
    loaded = Files(tmp_path, {"kept": content.encode()}, manifest=manifest).load("read", {"path": name})
    assert [to_text(next(iter(record.values()))) for record in loaded.value] == first_cells


@pytest.mark.parametrize("seed", range(4))
def test_a_long_table_without_quotes_reads_as_csv_would_split_it(read, seed):
    pick, end = random.Random(seed), "\r\n" if seed % 2 else "\n"

    def price():
        return pick.choice(
            ["", "0", "10", "0.0", f"{pick.random() * 999:.2f}", *[f"{pick.random():.5f}"] * 40]
        )

    rows = [[f"k{at}", price(), str(pick.randrange(10**6))] for at in range(12_000)]
    rows[5000], rows[5001], rows[9000] = ["short", "1"], ["long", "2", "3", ""], ["", "", ""]
    records = read("t.csv", end.join(map(",".join, [["name", "price", "n"], *rows]))).value
    del rows[9000]
    assert [list(map(to_text, record.values())) for record in records] == [[*row, ""][:3] for row in rows]
