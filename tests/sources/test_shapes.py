"""What a model is told of a file: the names of its fields, and no data that stands in their place."""

import json

import pytest

from cuecard.sources.shapes import shape_of


@pytest.mark.parametrize(
    ("value", "shape"),
    [
        ({"Ann Smith": 1, "Bo Chan": 2}, "a record with 2 withheld keys"),
        (
            {"ann": {"age": 1}, "bo": {"age": 2, "admin": True}},
            "a record with 2 withheld keys (each a record: age and 1 more)",
        ),
        ([{"day": 1, "ann": 1, "bo": 2}, {"day": 2, "cy": 3}], "2 records: day and 3 more"),
        ([{"ann": 1}, {"bo": 2}, {"cy": 3}], "3 records with 3 withheld keys"),
        ([{"ann": 1}], "1 record with 1 withheld key"),
        (
            [{"day": 1, "by": {"ann": 1}}, {"day": 2, "by": {"bo": 2}}],
            "2 records: day, by (a record with 2 withheld keys)",
        ),
        ([dict.fromkeys("abcdefghijklm", 1)] * 2, "2 records: " + ", ".join("abcdefghijklm")),
        (
            {"host": "a", "runs": [{"ms": 1}, {"ms": 2}]},
            "a record with 2 withheld keys (entries(it)[1].value is 2 records: ms)",
        ),
    ],
)
def test_keys_that_are_data_are_withheld(read, value, shape):
    assert read("d.json", json.dumps(value)).shape == shape


@pytest.mark.parametrize(
    "table",
    [
        "ann,34\nbo,51\n",
        "ann,ann@example.com\nbo,bo@example.com\n",
        "ann,n/a,2024-03-01\nbo,4,2024-03-02\n",
        "ann,admin\nbo,guest\ncy,admin\ndi,admin\n",
        "ann,1990\nbo,1984\n",
        "tok_aZkQpXvBnRtLwYc\ntok_bYjRoWuCmSsKxZd\n",
    ],
)
def test_a_table_without_a_header_keeps_its_first_row_as_data(read, table):
    loaded = read("t.csv", table)
    assert len(loaded.value) == table.count("\n")
    assert loaded.shape.partition(": ")[2].startswith("column1")
    assert "looks like data" in loaded.remarks[0]


@pytest.mark.parametrize(
    "table",
    [
        "name,role\nann,admin\nbo,admin\ncy,admin\n",
        "name,role\nann,admin\nname,role\nbo,guest\nname,role\n",
        "name,type\nid,int\nname,text\n",
        "country,2023,2024\nPeru,12,2000\nChile,14,15\n",
        "name,2024-03-01,2024-03-02\nann,here,away\n",
        "name,1,2,3\nann,5,6,9\n",
        "endpoint,200,404,500\nlogin,310,4,0\ncart,220,404,1\n",
        "name,ms\nann,1\nbo,slow\ncy,3\n",
    ],
)
def test_a_header_is_kept_and_told(read, table):
    assert read("t.csv", table).shape.partition(": ")[2] == table.partition("\n")[0].replace(",", ", ")


def test_a_first_line_that_may_be_data_is_not_told():
    shape = shape_of([{"alice": "bob", "Summer2024!": "letmein"}], "csv", named=False)
    assert shape.startswith("1 record of 2 columns") and "alice" not in f"{shape}{shape.outline}"


@pytest.mark.parametrize(
    "table",
    [
        "alice,Summer2024!\nbob,letmein\n",
        "db_password: alice\napi_user: bob\n",
        "alice,4821\nbob,none given\n",
    ],
)
def test_a_doubtful_header_is_used_but_not_told(read, table):
    loaded = read("t.csv", table, header=True)
    assert "alice" in str(loaded.value) and "alice" not in f"{loaded.shape}{loaded.shape.outline}"
