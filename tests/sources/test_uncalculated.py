"""A formula that was never calculated is empty and counted, in each kind of workbook."""

import re
import struct

import pytest
import xlwt
from rigs.workbook import open_document, workbook

from cuecard.sources import Files


def read(path, sheet):
    """The column `x`, and how many formulas the card counts."""
    loaded = Files(path.parent).load("read", {"path": path.name, "sheet": sheet})
    told = re.search(r"never calculated counts as empty \((\d+)×\)", " ".join(loaded.remarks))
    return [row["x"] for row in loaded.value], int(told[1]) if told else 0


def cell(attributes="", inside=None):
    ending = "/>" if inside is None else f">{inside}</table:table-cell>"
    return f"<table:table-cell {attributes}{ending}"


def text(words):
    return cell('office:value-type="string"', f"<text:p>{words}</text:p>")


def row(*cells, times=1):
    return f'<table:table-row table:number-rows-repeated="{times}">{"".join(cells)}</table:table-row>'


FORMULA = 'table:formula="of:=IF([.A1]>1;&quot;/>&quot;;0)"'
NUMBER = f'office:value-type="float" office:value="{{}}" {FORMULA}'.format


@pytest.mark.parametrize(
    ("cells", "values", "count"),
    [
        ([cell(FORMULA), cell(FORMULA, "\n"), cell(f'{FORMULA} office:value-type="float"')], [None] * 3, 3),
        ([cell(FORMULA, "<text:p/>"), cell(NUMBER(0), "<text:p>0</text:p>"), cell()], [None, 0, None], 0),
        ([cell(NUMBER(0)), cell(NUMBER(5), "<text:p>5</text:p>")], [None, 5], 1),
        ([cell(NUMBER(0)), cell(NUMBER(5)), cell(FORMULA)], [0, 5, None], 1),
    ],
    ids=["no result", "calculated", "stand-in", "results without text"],
)
def test_ods(tmp_path, cells, values, count):
    head = row(text("id"), text("x"))
    rows = head + "".join(row(text("a"), one) for one in cells)
    other = head + row(text("a"), cell(FORMULA))
    open_document(tmp_path / "a.ods", {"Before": other, "A & B": rows, "After": other})
    assert read(tmp_path / "a.ods", "A & B") == (values, count)


@pytest.mark.parametrize("formula", [FORMULA, NUMBER(0)])
def test_an_ods_writes_equal_neighbours_once(tmp_path, formula):
    twice = 'table:number-columns-repeated="2"'
    zero = cell('office:value-type="float" office:value="0"')
    rows = row(cell(), times=3) + row(cell(twice), *map(text, ("id", "w", "x", "y")))
    rows += row(cell(twice), text("a"), cell(f"{twice} {formula}"), zero, times=3)
    rows += row(cell(twice), text("b"), zero, zero, zero)
    open_document(tmp_path / "a.ods", {"One": f"<table:table-row-group>{rows}</table:table-row-group>"})
    assert read(tmp_path / "a.ods", "One") == ([None, None, None, 0], 6)
    assert [each["y"] for each in Files(tmp_path).load("read", {"path": "a.ods"}).value] == [0] * 4


EMPTY = b"\3\0\0\0\0\0\xff\xff"
AS_XLWT_LEAVES_IT = EMPTY + b"\0\0"


def number(value, asks):
    return struct.pack("<dH", value, 2 * asks)


@pytest.mark.parametrize(
    ("results", "is_calculated", "values", "count"),
    [
        ([AS_XLWT_LEAVES_IT] * 2, False, [None, None], 2),
        ([AS_XLWT_LEAVES_IT, number(2, False)], False, [None, 2], 0),
        ([number(0, True), number(0, False), number(2, False)], False, [None, 0, 2], 1),
        ([number(0, True), number(2, True)], False, [0, 2], 0),
        ([AS_XLWT_LEAVES_IT, number(0, True)], True, [None, 0], 0),
    ],
    ids=["empty stands in", "empty is a result", "0 stands in", "0 is a result", "calculated"],
)
def test_xls(tmp_path, results, is_calculated, values, count):
    book = xlwt.Workbook()
    book.add_sheet("Hidden").visibility = 1
    for name, formulas in ("One", len(results)), ("After", 1):
        sheet = book.add_sheet(name)
        sheet.write(1, 1, "id")
        sheet.write(1, 2, "x")
        for at in range(2, 2 + formulas):
            sheet.write(at, 1, "a")
            sheet.write(at, 2, xlwt.Formula("1+1"))
    book.save(path := tmp_path / "a.xls")
    given = iter(results)
    data = re.sub(re.escape(AS_XLWT_LEAVES_IT), lambda found: next(given, found[0]), path.read_bytes())
    if is_calculated:
        # The mark takes the place of the record with the writer's name.
        data = data.replace(b"\x5c\0\x70\0", b"\xc1\x01\x70\0", 1)
    path.write_bytes(data)
    assert read(path, "One") == (values, count)
    assert read(path, "After") == ([None], 0 if is_calculated else 1)


@pytest.mark.parametrize(
    ("asks", "results", "values", "count"),
    [(True, [0, 0], [None, None], 2), (True, [0, 0.5], [0, 0.5], 0), (False, [0, 0], [0, 0], 0)],
)
def test_xlsx(tmp_path, asks, results, values, count):
    formula = '<c r="B{}"><f>1+1</f><v>{}</v></c>'.format
    rows = [["id", "x"], *(["a", formula(at, value).encode()] for at, value in enumerate(results, 2))]
    workbook(tmp_path / "a.xlsx", settings='<calcPr fullCalcOnLoad="1"/>' * asks, One=rows)
    assert read(tmp_path / "a.xlsx", "One") == (values, count)
