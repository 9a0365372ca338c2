"""One order of cells, for a table and for `sort`."""

import json
import random

import pytest
from rigs.operator import Operator, committed

from cuecard.catalog.order import Cells

IN_ORDER = [
    "0|512K|1023K|1.0M|96M|9.0G|40G|1.1T",
    "900B|4.0K|96M",
    "12 bytes|1,5 kB|2 KiB|1.2 MB|3Gi",
    "900 KB/s|1.1 MB/s",
    "5k|340M|1.2B",
    "125M|7B|70B",
    "($30)|-$5|$9.50|$1,200|n/a",
    "80 µs|900ms|1.2 s|59s|1m 5s|1h30m|2d3h|3 weeks",
    "5 minutes ago|2 hours ago|3 days ago",
    "0:59|59:10|1:02:03|1-00:00:01",
    "12:05 AM|9:15 AM|12:30 PM|1:00 PM",
    "900 g|1.25 kg|1.5 kg",
    "3.8|3.9|3.10|3.11",
    "0.9.12|1.0.0.dev1|1.0.0-alpha|1.0.0-beta.2|1.0.0-beta.11|1.0.0rc1|1.0.0|v1.0.1|1.2|1.10.0",
    "1.25|1.5|10|unknown",
    "9.0.0.1|10.0.0.2|10.0.0.10",
    "node|node1|Node2|node10|nodes",
    "1st|2nd|10th",
    "Aachen|Århus|Berlin|Éze|Łódź|Øre|Zug|Zürich|Zwolle",
    "0a1b2c3|10ffffe|9abcdef|a000000",
    "31/12/2023|3/1/2024|25/1/2024|1/2/2024",
    "12/31/23 11:00 PM|1/3/24 9:00 AM|1/3/24 1:00 PM|2/1/24",
    "2.12.2023|1.2.2024|1.10.2024",
    "5/6/2023|1/2/2024",
    "01/03/2026|12/03/2026|02/04/2026",
    "03/01/2026|03/12/2026|04/02/2026",
    "Dec 31, 2023|5 Jan 2024|February 1st, 2024",
    "Fri Jan 5 10:00:00 2024 +0100|Fri Jan 5 09:30:00 2024 +0000|Thu Feb 1 08:00:00 2024 -0500",
    "31/Jan/2024:23:00:00 +0000|01/Feb/2024:01:00:00 +0000",
    "2024-01-05T10:00:00+02:00|2024-01-05T09:00:00Z",
    "2024-1-5|2024-1-15|2024-10-1",
    "2024-01-05 09:00|2024-01-05 10:00|2024-02-01 08:00",
    "Jan|Feb|April|Dec",
    "Mon|Tue|Fri",
    "\x1b[32mapple\x1b[0m|banana|\x1b[31mcherry\x1b[0m",
]


@pytest.mark.parametrize("line", IN_ORDER)
def test_cells_sort_as_people_expect(line):
    expected = line.split("|")
    cells = [None, *reversed(expected)]
    assert [cells[at] for at in Cells(cells).ordered()] == [*expected, None]


def test_numbers_come_first_and_empty_cells_last_either_way():
    cells = ["", "b", 2, None, "10", "a", 2.0, 1]
    assert list(Cells(cells).ordered()) == [7, 2, 6, 4, 5, 1, 0, 3]
    assert list(Cells(cells).ordered(True)) == [4, 2, 6, 7, 1, 5, 0, 3]


def test_one_cell_in_a_long_column_shows_the_day_or_breaks_the_form():
    days = ["1/2/2024", "2/1/2024"] * 15_000 + ["13/1/2024"]
    assert days[Cells(days).ordered()[0]] == "2/1/2024"
    names = [f"n{number}" for number in range(10_000, 40_000)] + ["n9"]
    random.Random(0).shuffle(names)
    assert [names[at] for at in Cells(names).ordered()[:2]] == ["n9", "n10000"]


@pytest.mark.parametrize("line", IN_ORDER[:1] + IN_ORDER[12:21])
def test_a_formula_sorts_as_the_table_does(line):
    expected = line.split("|")
    rows = ", ".join(f"{{x: {json.dumps(cell)}}}" for cell in reversed(expected))
    person = Operator.of(f'r = [{rows}]\nroot = Surface([Data(r), Button("Go", reply("", sort(r, "x").x))])')
    person.keys("s")
    assert [row["cells"][0] for row in person.focused["rows"]] == expected[: len(person.focused["rows"])]
    person.press("Go")
    assert person.answer[1] == expected


@pytest.mark.parametrize(("last", "is_guess"), [("02/04/2026", True), ("22/04/2026", False)])
def test_the_person_sees_when_the_day_of_a_date_is_a_guess(tmp_path, last, is_guess):
    (tmp_path / "a.csv").write_text(f"due,n\n{last},1\n01/03/2026,2\n12/03/2026,3\n")
    for keys in (["s"], ["/", *"due>=2026-04", "enter"], ["I"]):
        person = Operator.of('r = read("a.csv")\nroot = Surface([Data(r)])', tmp_path)
        assert "taken as" not in person.screen
        person.keys(*keys)
        assert ("day/month" in person.screen) == is_guess
    program = 'r = read("a.csv")\nby = sort(r, "due")\nroot = Surface([Text(join(by.n))])'
    person = Operator(committed(program, tmp_path))
    assert "2, 3, 1" in person.screen and not person.card.model_problems
    assert ("by: Dates are sorted as day/month, which is a guess." in person.screen) == is_guess
