import pytest

from cuecard.sources import Files


def test_json_tells_the_model_where_its_lists_are(read):
    loaded = read("d.json", '{"runs": [{"ms": 1}, {"ms": NaN, "ok": true}], "host": "secret"}')
    assert loaded.value["runs"] == [{"ms": 1}, {"ms": None, "ok": True}]
    assert loaded.shape == "a record with 2 withheld keys (entries(it)[0].value is 2 records: ms and 1 more)"


@pytest.mark.parametrize("other", ["1", "NaN"])
def test_a_long_number_keeps_its_digits(read, other):
    assert read("d.json", f"[1234567890123456789, {other}]").value[0] == 1234567890123456789
    assert read("d.jsonl", f"[{10**24 + 1}, {other}]").value[0][0] == str(10**24 + 1)


def test_half_a_character_is_replaced(read):
    loaded = read("d.json", r'["a\ud83d", "\ud83d\uDE00", "\\ud83d"]')
    assert loaded.value == ["a\ufffd", "😀", r"\ud83d"]


def test_bad_json_lines_are_reported_and_the_rest_is_kept(read):
    loaded = read("d.jsonl", '{"a": 1}\r\n\r\n{"a": \r\n{"a": "x\u2028y"}')
    assert loaded.value == [{"a": 1}, {"a": "x\u2028y"}]
    assert loaded.remarks == ["d.jsonl: left out, as not valid JSON: line 3."]


@pytest.mark.parametrize("depth", [65, 100_000])
def test_deep_json_is_refused(read, depth):
    assert "limit of 64" in read("d.json", "[" * depth + "]" * depth).error


def test_a_format_can_be_named(read):
    assert read("d.txt", "[1]", **{"as": "json"}).value == [1]
    assert "use one of csv" in read("d.txt", "", **{"as": "ini"}).error
    assert '"jsonl"' in read("d.json", "{}\n{}\n").error


def test_text_comes_without_escape_sequences(read):
    loaded = read(
        "b.log", "\x1b[31mred\x1b[0m\r\n\x1b]8;;http://x\x1b\\link\x1b]8;;\x07\n10%\r50%\r100%\na → b"
    )
    assert (loaded.value, loaded.shape) == ("red\nlink\n100%\na → b", "text of 4 lines")


def test_a_picture_is_its_bytes(tmp_path):
    (tmp_path / "a.PNG").write_bytes(b"\x89PNG\x1a\0")
    files = Files(tmp_path)
    assert files.load("picture", {"path": "a.PNG"}).value == {"mime": "image/png", "data": b"\x89PNG\x1a\0"}
    assert "binary" in files.load("read", {"path": "a.PNG"}).error


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", '{"key": hunter2}'),
        ("a.json", '"hunter2\\q"'),
        ("a.json", '"hunter2"'),
        ("a.jsonl", '{"a": "hunter2"}\nhunter2'),
        ("a.csv", 'a,b\n"hunter2"x,1\n'),
        ("a.csv", "hunter2\na,b\n1,2\n3,4\nhunter2,5,hunter2\n"),
        ("a.xml", "<hunter2></other>"),
        ("a.xml", "<hunter2/>"),
        ("a.xml", '<?xml version="1.0" encoding="hunter2"?><a/>'),
        ("a.xml", '<!DOCTYPE a [<!ENTITY hunter2 "x">]><testsuite>&hunter2;</testsuite>'),
        ("a.patch", "--- a/hunter2\n+++ b/hunter2\n@@ -1,2 +1,2 @@\nhunter2\n"),
        ("a.patch", "--- a/hunter2\n+++ b/hunter2\n@@ -1 +1 @@\n-a\n+hunter2\n"),
        ("a.patch", "hunter2\n"),
        ("a.txt", "hunter2\n"),
    ],
)
def test_nothing_that_the_model_sees_holds_a_value(read, name, content):
    loaded = read(name, content)
    assert loaded.error or loaded.value
    assert "hunter2" not in f"{loaded.error} {loaded.shape}"


@pytest.mark.parametrize(
    ("bad", "read_as"),
    [(b"cut \xe2\x9c", "cut âœ"), (b"\0" * 9000, ""), (b"Jos\xe9", "José"), (b"\x81", "\ufffd")],
)
def test_a_bad_byte_spoils_only_itself(read, bad, read_as):
    good = "\n“Größe” ✓\n"
    assert read("a.log", bad + good.encode()).value == read_as + good
