"""JUnit XML as test records, in the dialects of the common test runners.

The records never look better than the run was. Runners tell of a failure in many places besides a test's
`<failure>`: in a suite's own `<error>`, in an attempt before a rerun, or only in a count. Each becomes a
record, so `<testsuite name="db" errors="1"/>` gives a failed one, though it lists no test.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, SubElement, TreeBuilder
from xml.parsers import expat

from cuecard.lines import ColouredRecord, plain
from cuecard.sources.errors import SourceError
from cuecard.sources.text import decoded

Find = Callable[[str], str | None]
"""Gives a path from the working folder, if the file is there."""

_PLACE = re.compile(
    r'(?:^|(?<=[\s("]))(?:file://)?((?:[A-Za-z]:)?[^\s():"]{1,300}\.[A-Za-z]\w{0,5})'
    r'(?::|", line |:line )(\d{1,9})\b',
    re.MULTILINE,
)
_FOREIGN = re.compile(r"node_modules|site-packages|/lib/python|/go/src/|/libexec/")
_SOURCE_ROOTS = ("src/test/java", "src/test/kotlin", "src/test/scala")
# XML allows no escape character, so reporters write it in many ways. It passes the parser as its symbol.
_ESCAPE = "\u241b"
_WRITTEN_ESCAPE = re.compile(r"\x1b|&#27;|&#x1[bB];|(?:&amp;?#27;|#x1B|\ufffd)(?=\[[\d;]*[mGK])")
_FORBIDDEN = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"
    r"|&#(?:0*(?:[0-8]|1[124-9]|2\d|3[01]|6553[45])"
    r"|(?i:x0*(?:[0-8bcef]|1[\da-f]|d[89a-f][\da-f]{2}|fff[ef])));"
)
_DECLARED_ENCODING = re.compile(rb"""\s*<\?xml[^>]{0,80}encoding=["'](?!(?i:utf|us-ascii))([\w-]+)""")
# pytest's heading over a stream to which the test wrote nothing.
_EMPTY_CAPTURE = re.compile(r"^-+ Captured \w+ -+\s*(?=^-+ Captured |\Z)", re.MULTILINE)
_MOST_SUITE_OUTPUT = 8000
_FAILURES = ("failure", "error")
_RERUNS = ("rerunFailure", "rerunError")
_FLAKES = ("flakyFailure", "flakyError")
_SUITES = ("testsuites", "testsuite")
_FAILED = frozenset({"fail", "failed", "failure", "error", "timeout", "timedout", "crashed", "interrupted"})
_SKIPPED = frozenset({"notrun", "disabled", "skipped", "ignored", "pending"})
# What some reporters put where a message, or a suite's name, belongs.
_EMPTY_MESSAGES = ("", "Failed", "Skipped", "true")
_EMPTY_SUITES = ("", "pytest", "undefined", "Mocha Tests")
_BANNERS = ("=== ", "--- ", "● ")


class _Case(NamedTuple):
    """A test, its suite, and the names of the suites that it is in, from the outside."""

    element: Element
    suite: Element
    path: str


def read_junit(data: bytes, find: Find, remarks: list[str]) -> list[dict[str, Any]]:
    root = _tree(_readable(data, remarks))
    if root.tag not in _SUITES and root.find(".//testcase") is None:
        raise SourceError('it is XML but no JUnit report; to show it, read it as "text"')
    _join_attempts(root)
    _list_every_failure(root)
    cases, find = list(_cases(root)), cache(find)
    if not cases:
        remarks.append("it lists no tests")
    records = [_record(case.element, case.suite, find) for case in cases]
    _tell_apart(records, cases)
    return records


def _readable(data: bytes, remarks: list[str]) -> str:
    """Tests print anything, and few reporters keep from their XML what it forbids."""
    if declared := _DECLARED_ENCODING.match(data):
        try:
            text = data.decode(declared[1].decode(), "replace")
        except (ValueError, LookupError):
            raise SourceError("it declares an encoding that cannot be read; save it as UTF-8") from None
    else:
        is_wide = b"\0" in data[:4]
        text = decoded(data if is_wide else data.replace(b"\0", b"\1"), remarks)
    return _FORBIDDEN.sub("\ufffd", _WRITTEN_ESCAPE.sub(_ESCAPE, text.lstrip()))


def _tree(text: str) -> Element:
    """ElementTree's own parser would copy a namespace's address, however long, into every name."""
    builder, parser = TreeBuilder(), expat.ParserCreate()

    def comment(words: str) -> None:
        # Node counts here alone a test that failed after its subtests had passed.
        if count := re.fullmatch(r" (?:fail|cancelled) (\d{1,9}) ", words):
            counted.append(int(count[1]))

    counted: list[int] = []
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.CharacterDataHandler, parser.CommentHandler = builder.data, comment
    parser.EntityDeclHandler = parser.AttlistDeclHandler = _refuse_declaration
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        raise SourceError(
            f"it is not valid XML at line {error.lineno}: {expat.ErrorString(error.code)}"
        ) from None
    root = builder.close()
    for element in root.iter():
        element.tag = element.tag.rpartition(":")[2]
    root.attrib.setdefault("failures", str(sum(counted)))
    return root


def _refuse_declaration(*_: object) -> None:
    # Like an entity, a long default for an attribute can fill the memory.
    raise SourceError("its DOCTYPE declares entities or attributes, which are not read")


def _join_attempts(root: Element) -> None:
    """pytest lists a test again for its teardown, and for each rerun, with the failed attempts as passed.

    Where the run was interrupted, it lists a test without a name.
    """
    for suite in [suite for suite in root.iter("testsuite") if suite.get("name") == "pytest"]:
        kept: list[Element] = []
        tags: set[str] = set()  # Of the children of the last one kept.
        for case in suite:
            if case.tag == "testcase" and "name" not in case.attrib:
                case.set("name", "(interrupted)")
                SubElement(case, "error", message="The run was interrupted here")
            if case.tag == "testcase" and kept and _id(kept[-1]) == _id(case):
                if tags.isdisjoint((*_FAILURES, *_FLAKES, "skipped")):
                    SubElement(kept[-1], "flakyFailure", message="Passed only when it was run again")
                    tags.add("flakyFailure")
                kept[-1].extend(case)
            else:
                kept.append(case)
                tags.clear()
            tags.update(child.tag for child in case)
        suite[:] = kept


def _list_every_failure(root: Element) -> None:
    """Gives a failed test to each suite that has a failure of its own, or counts more than it lists."""
    listed: dict[Element, int] = {}
    for element in reversed(list(root.iter())):
        if element.tag == "testcase":
            outcomes = sum(child.tag in (*_FAILURES, *_FLAKES) for child in element)
            listed[element] = outcomes or _status(element) == "failed"
            continue
        count = sum(listed.get(child, 0) for child in element)
        if element.tag in _SUITES:
            own = [child for child in element if child.tag in _FAILURES]
            declared = sum(_count(element.get(name, "")) for name in ("failures", "errors"))
            count += len(own)
            if declared > count and not own:
                said = f"The report counts {declared:,} failed, and lists {count or 'none'}"
                own = [Element("error", message=said)]
            if own:
                name = element.get("name", "")
                SubElement(element, "testcase", classname=name, name="(outside any test)").extend(own)
            count = max(count, declared)
        if count:
            listed[element] = count


def _count(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 10 else 0


def _cases(root: Element) -> Iterator[_Case]:
    stack = [_Case(root, root, "")]
    while stack:
        element, suite, path = case = stack.pop()
        if element.tag == "testcase":
            yield case
            continue
        if element.tag in _SUITES:
            suite = element
        if element.tag == "testsuite" and (name := element.get("name", "").strip()):
            path = f"{path} > {name}"[-200:] if path else name
        stack += (_Case(child, suite, path) for child in reversed(element))


def _id(case: Element) -> str:
    return f"{_words(case.get('classname', ''))}::{_words(case.get('name', ''))}"


def _status(case: Element) -> str:
    tags = {child.tag for child in case}
    # GoogleTest and CTest give some outcomes by an attribute alone.
    said = {case.get(name, "").lower() for name in ("status", "result")}
    # Node reports the failure of a test that is still to do, and does not count it.
    if any(skip.get("type") == "todo" for skip in case.findall("skipped")):
        return "skipped"
    if tags & {*_FAILURES, *_RERUNS} or said & _FAILED:
        return "failed"
    if "skipped" in tags or said & _SKIPPED:
        return "skipped"
    return "flaky" if tags.intersection(_FLAKES) else "passed"


def _record(case: Element, suite: Element, find: Find) -> dict[str, Any]:
    id, owner, status = _id(case), _words(case.get("classname", "")), _status(case)
    telling = {"failed": (_FAILURES, _RERUNS), "flaky": (_FLAKES,), "skipped": (("skipped",),)}
    found = ([child for child in case if child.tag in tags] for tags in telling.get(status, ()))
    outcomes = next(filter(None, found), [])
    trace, printed = _text(outcomes), _printed(case)
    if status == "failed" and not printed and "\n" not in trace:
        # Bazel, and a suite that could not start, have their account only in what the suite printed.
        printed = _suite_printed(suite)
    written = "\n".join(filter(None, (trace, printed)))
    output = plain(written)
    record = {
        "id": id,
        "suite": _suite_name(suite, owner),
        "name": _words(case.get("name", "")),
        "status": status,
        "ms": _milliseconds(case.get("time", "")),
        "message": _message(outcomes[0], output, id) if outcomes else None,
        "output": output or None,
        "at": _place(case, owner, plain(trace), find),
    }
    if "\x1b" in written:
        record = ColouredRecord(record)
        record.written = {"output": written}
    return record


def _suite_printed(suite: Element) -> str:
    """Its end, worked out once: each of a thousand failures may ask for it."""
    if "printed" not in suite.attrib:
        suite.set("printed", _printed(suite)[-_MOST_SUITE_OUTPUT:])
    return suite.attrib["printed"]


def _tell_apart(records: list[dict[str, Any]], cases: list[_Case]) -> None:
    """Tests of one name get what differs between them: their browser or machine, suite, file, or turn."""
    traits: tuple[Callable[[_Case], str], ...] = (
        lambda case: case.suite.get("hostname", ""),
        lambda case: case.path,
        lambda case: case.element.get("file", ""),
    )
    for trait in traits:
        namesakes = defaultdict(list)
        for record, case in zip(records, cases, strict=True):
            namesakes[record["id"]].append((record, case))
        for same in namesakes.values():
            for record, case in same if len({trait(case) for _, case in same}) > 1 else ():
                mark = trait(case)
                record["id"] += f" [{mark}]"
                if mark != case.suite.get("name"):
                    record["suite"] += f" [{mark}]"
    taken, turns = {record["id"] for record in records}, Counter[str]()
    for record in records:
        id = record["id"]
        turns[id] += 1
        while turns[id] > 1 and f"{id}#{turns[id]}" in taken:
            turns[id] += 1
        if turns[id] > 1:
            record["id"] = f"{id}#{turns[id]}"


def _message(outcome: Element, output: str, id: str) -> str | None:
    """The reporter's own, else the first line of the output that says something."""
    message = _words(outcome.get("message", ""))
    if message not in _EMPTY_MESSAGES and not message.startswith("=== RUN"):
        return message
    lines = map(str.strip, (message if message.startswith("=== RUN") else output).split("\n"))
    said = next((line for line in lines if line not in ("", id) and not line.startswith(_BANNERS)), "")
    return re.sub(r"^\S+\.go:\d+: ", "", said) or None


def _suite_name(suite: Element, owner: str) -> str:
    # pytest puts every test in one suite of its own name; the module is what groups them.
    name = suite.get("name", "").strip()
    return owner if name in _EMPTY_SUITES and owner else name


def _text(elements: Iterable[Element]) -> str:
    """With its colours. A failed attempt holds its trace in elements of its own."""
    texts = (text.strip("\r\n").rstrip() for element in elements for text in element.itertext())
    return "\n".join(filter(None, texts)).replace(_ESCAPE, "\x1b")


def _printed(element: Element) -> str:
    streams = (child for child in element if child.tag in ("system-out", "system-err"))
    return _EMPTY_CAPTURE.sub("", _text(streams)).rstrip()


def _words(text: str) -> str:
    return plain(text.replace(_ESCAPE, "\x1b")).strip()


def _milliseconds(seconds: str) -> float | None:
    # Maven parts thousands with commas; under some locales a comma is the decimal mark.
    plain = seconds.strip().replace(",", "" if "." in seconds else ".")
    return (
        round(float(plain) * 1000, 3)
        if re.fullmatch(r"(?=\.?\d)\d{0,12}(\.\d*)?([eE]-\d+)?", plain)
        else None
    )


def _place(case: Element, owner: str, trace: str, find: Find) -> str | None:
    """Where it failed in the test's own file, else in any of the project's, else where the test stands."""
    places = [
        (path.replace("\\", "/"), line) for path, line in _PLACE.findall(trace) if not _FOREIGN.search(path)
    ]
    words = set(re.split(r"[./$]", owner))
    own = [place for place in places if place[0].rpartition("/")[2].partition(".")[0] in words]
    if case.get("file") and case.get("line", "").isdecimal():
        # pytest counts from 0 here.
        shift = case.attrib["file"].endswith(".py")
        places.append((case.attrib["file"], str(int(case.attrib["line"][:9]) + shift)))
    if not (own or places):
        return None
    path, line = (own or places)[0]
    return f"{next(filter(None, map(find, _guesses(path, owner))), path)}:{line}"


def _guesses(path: str, owner: str) -> Iterator[str]:
    """Java and Go name only the file, and a report from CI has the paths of another machine."""
    if path.endswith(".go") and "/" not in path:
        path = f"{owner}/{path}"
    elif "/" not in path:
        package = "/".join(owner.split(".")[:-1])
        yield from (f"{root}/{package}/{path}" for root in _SOURCE_ROOTS)
    parts = path.split("/")
    yield from ("/".join(parts[first:]) for first in range(min(len(parts), 16)))
