import subprocess
import sys
import tracemalloc

import pytest

from cuecard.sources import Files

SUITE = """import pytest

def test_passes():
    pass

def test_fails():
    print("before")
    assert 1 == 2

@pytest.fixture
def broken():
    raise OSError("no disk")

def test_errs(broken):
    pass

@pytest.mark.skip(reason="not today")
def test_waits():
    pass
"""

# Model-written, in the form that jest-junit, gotestsum and Maven Surefire give their reports.
JEST = """<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="jest tests"><testsuite name="cart" time="0.4">
<testcase classname="cart adds tax" name="cart adds tax" time="0.004">
<failure>Error: \x1b[2mexpect(\x1b[22mreceived).toBe(expected)

Expected: 12
    at Object.toBe (/ci/job/node_modules/expect/build/index.js:10:3)
    at Object.&lt;anonymous&gt; (/ci/job/src/cart.test.js:5:23)</failure></testcase>
</testsuite></testsuites>"""
GO = """<testsuites><testsuite name="example.com/shop/cart">
<testcase classname="example.com/shop/cart" name="TestTax" time="0.010000">
<failure message="Failed" type="">=== RUN   TestTax
    cart_test.go:12: got 10, want 12
--- FAIL: TestTax (0.01s)&#xA;</failure></testcase>
</testsuite></testsuites>"""
MAVEN = """<testsuite xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" name="com.shop.CartTest">
<testcase name="addsTax" classname="com.shop.CartTest" time="1,234.5">
<failure message="expected: &lt;12&gt;"><![CDATA[AssertionFailedError
\tat org.junit.jupiter.api.AssertEquals.failNotEqual(AssertEquals.java:197)
\tat com.shop.CartTest.addsTax(CartTest.java:14)
]]></failure></testcase>
<testcase name="flaky" classname="com.shop.CartTest"><flakyFailure message="once"/></testcase></testsuite>"""


def test_a_report_from_pytest(tmp_path):
    (tmp_path / "test_shop.py").write_text(SUITE)
    command = [sys.executable, "-m", "pytest", "--junitxml=junit.xml", "-o", "junit_logging=all"]
    subprocess.run(command, cwd=tmp_path, capture_output=True)
    tests = Files(tmp_path).load("read", {"path": "junit.xml"}).value
    assert [(test["id"], test["status"], test["at"]) for test in tests[:3]] == [
        ("test_shop::test_passes", "passed", None),
        ("test_shop::test_fails", "failed", "test_shop.py:8"),
        ("test_shop::test_errs", "failed", "test_shop.py:12"),
    ]
    assert (tests[1]["suite"], tests[1]["message"]) == ("test_shop", "assert 1 == 2")
    assert "before" in tests[1]["output"]
    assert (tests[3]["status"], tests[3]["message"]) == ("skipped", "not today")


@pytest.mark.parametrize(
    ("report", "file", "line", "ms", "message"),
    [
        (JEST, "src/cart.test.js", 5, 4, "Error: expect(received).toBe(expected)"),
        (GO, "cart/cart_test.go", 12, 10, "got 10, want 12"),
        (MAVEN, "src/test/java/com/shop/CartTest.java", 14, 1_234_500, "expected: <12>"),
    ],
)
def test_a_failure_leads_to_its_file(tmp_path, read, report, file, line, ms, message):
    (tmp_path / file).parent.mkdir(parents=True)
    (tmp_path / file).touch()
    failed, *others = read("junit.xml", report).value
    assert (failed["status"], failed["at"], failed["ms"]) == ("failed", f"{file}:{line}", ms)
    assert failed["message"] == message
    assert [(test["status"], test["message"]) for test in others] == [("flaky", "once")] * (report is MAVEN)


def test_go_gives_the_reason_for_a_skip_inside_its_output(read):
    output = "=== RUN   TestLater&#xA;    cart_test.go:4: not today&#xA;--- SKIP: TestLater (0.00s)&#xA;"
    report = f'<testsuite><testcase name="TestLater"><skipped message="{output}"/></testcase></testsuite>'
    assert read("junit.xml", report).value[0]["message"] == "not today"


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        # In the forms that GoogleTest, CTest, node --test, PHPUnit, Surefire and gotestsum write.
        ('status="notrun" result="suppressed" time="0.">', {"status": "skipped", "ms": 0}),
        ('status="disabled">', {"status": "skipped"}),
        ('><failure message="Failed"/><system-out>boom</system-out>', {"message": "boom"}),
        (
            '><skipped type="todo" message="true"/><failure message="x"/>',
            {"status": "skipped", "message": None},
        ),
        ("><failure>Cart::tax\nFailed asserting that</failure>", {"message": "Failed asserting that"}),
        ("><system-out><![CDATA[&amp#27;[31mred&amp#27;[0m]]></system-out>", {"output": "red"}),
        ("><failure>a_test.go:5: \ufffd[31mred\ufffd[0m</failure>", {"message": "red"}),
    ],
)
def test_the_habits_of_other_reporters(read, case, expected):
    report = f'<testsuite><testcase classname="Cart" name="tax" {case}</testcase></testsuite>'
    assert read("junit.xml", report).value[0].items() >= expected.items()


def test_a_doctype_is_refused_only_if_it_could_expand(read):
    assert read("plain.xml", "<!DOCTYPE testsuite><testsuite><testcase/></testsuite>").error is None
    report = '<!DOCTYPE a [<!ATTLIST testcase name CDATA "long">]><testsuite><testcase/></testsuite>'
    assert "DOCTYPE" in read("junit.xml", report).error


def test_a_namespace_is_not_copied_into_every_name(read):
    others = "".join(f"<j:a{n}/>" for n in range(2000))
    report = f'<j:testsuite xmlns:j="{"u" * 20_000}">{others}<j:testcase name="t"/></j:testsuite>'
    tracemalloc.start()
    try:
        assert [case["name"] for case in read("junit.xml", report).value] == ["t"]
        assert tracemalloc.get_traced_memory()[1] < 20_000_000
    finally:
        tracemalloc.stop()


PASSED = '<testcase classname="cart" name="adds"/>'


@pytest.mark.parametrize(
    ("report", "status", "said"),
    [
        ('<testsuite name="db" errors="1"><error message="no route"/></testsuite>', "failed", "no route"),
        ('<testsuite errors="2"><system-err>Killed</system-err></testsuite>', "failed", "Killed"),
        ('<testsuite failures="1"/>', "failed", "counts 1 failed, and lists none"),
        ("<!-- fail 1 -->", "failed", "counts 1 failed"),
        ('<testsuite name="pytest"><testcase time="0.000"/></testsuite>', "failed", "interrupted"),
        (
            '<testcase name="t" status="fail"><system-out>SEGFAULT</system-out></testcase>',
            "failed",
            "SEGFAULT",
        ),
        ('<testcase name="t"><rerunError message="twice"/></testcase>', "failed", "twice"),
        (
            '<testsuite><testcase name="t"><error message="exit status 1"/></testcase>'
            "<system-out>ImportError</system-out></testsuite>",
            "failed",
            "ImportError",
        ),
        (
            '<testcase name="t"><flakyFailure><stackTrace>closed</stackTrace></flakyFailure></testcase>',
            "flaky",
            "closed",
        ),
        ('<testsuite name="pytest"><testcase name="t"/><testcase name="t"/></testsuite>', "flaky", "again"),
        ('<testcase name="t"><failure message="a\0b&#1;c&#xFFFF;"/></testcase>', "failed", "a\ufffdb\ufffdc"),
    ],
)
def test_a_report_never_looks_better_than_its_run(read, report, status, said):
    tests = read("junit.xml", f"<testsuites>{PASSED}{report}</testsuites>").value
    assert [test["status"] for test in tests] == ["passed", status]
    assert said in f"{tests[1]['message']} {tests[1]['output']}"


def test_a_failure_is_listed_once_however_many_suites_count_it(read):
    report = '<testsuites errors="1"><testsuite errors="1"><testsuite errors="1"/></testsuite></testsuites>'
    assert len(read("junit.xml", report).value) == 1


def test_pytest_s_attempts_and_teardown_are_one_test(read):
    outcomes = ("", "<failure>assert 0</failure>", "<error>teardown</error>")
    cases = "".join(f'<testcase name="t">{outcome}</testcase>' for outcome in outcomes)
    (test,) = read("junit.xml", f'<testsuite name="pytest" failures="1" errors="1">{cases}</testsuite>').value
    assert (test["status"], test["output"]) == ("failed", "assert 0\nteardown")


def test_each_test_has_an_id_of_its_own(read):
    suites = [("a", "chromium", 1), ("a", "webkit", 2), ("b", "webkit", 1)]
    report = "".join(
        f'<testsuite name="{name}" hostname="{host}">{PASSED * times}</testsuite>'
        for name, host, times in suites
    )
    tests = read("junit.xml", f'<testsuites>{report}<testcase classname="x" name="y"/></testsuites>').value
    assert [(test["id"], test["suite"]) for test in tests] == [
        ("cart::adds [chromium]", "a [chromium]"),
        ("cart::adds [webkit] [a]", "a [webkit]"),
        ("cart::adds [webkit] [a]#2", "a [webkit]"),
        ("cart::adds [webkit] [b]", "b [webkit]"),
        ("x::y", "x"),
    ]


@pytest.mark.parametrize(
    ("declared", "written"), [("UTF-8", "utf-16"), ("UTF-8", "cp1252"), ("cp850", "cp850")]
)
def test_a_report_in_another_encoding(read, declared, written):
    report = f'<?xml version="1.0" encoding="{declared}"?><testsuite><testcase name="Zürich"/></testsuite>'
    assert read("junit.xml", report.encode(written)).value[0]["name"] == "Zürich"


def test_very_many_attempts_of_a_test_with_many_parts_are_one_record(tmp_path):
    first = f'<testcase name="a">{"<properties/>" * 50_000}<failure/></testcase>'
    again = '<testcase name="a"/>' * 50_000
    (tmp_path / "junit.xml").write_text(f'<testsuite name="pytest">{first}{again}</testsuite>')
    assert [test["status"] for test in Files(tmp_path).load("read", {"path": "junit.xml"}).value] == [
        "failed"
    ]
