"""JUnit XML as test records, in the dialects of the common test runners."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from cuecard.lines import plain
from cuecard.sources.errors import SourceError

Find = Callable[[str], str | None]
"""Gives a path from the working folder, if the file is there."""

_PLACE = re.compile(
    r'(?:^|(?<=[\s("]))(?:file://)?((?:[A-Za-z]:)?[^\s():"]{1,300}\.[A-Za-z]\w{0,5})'
    r'(?::|", line |:line )(\d{1,9})\b',
    re.MULTILINE,
)
_FOREIGN = re.compile(r"node_modules|site-packages|/lib/python|/go/src/|/libexec/")
_SOURCE_ROOTS = ("src/test/java", "src/test/kotlin", "src/test/scala")
# A colour, with its escape character as it is, or as a reporter has put it: XML does not allow one.
_COLOUR = re.compile(rb"(?:\x1b|&(?:amp)?#27;|&#x1[bB];|#x1B|\xef\xbf\xbd)\[[\d;]*[mGK]")
# What some reporters put where a message, or a suite's name, belongs.
_EMPTY_MESSAGES = ("", "Failed", "Skipped", "true")
_EMPTY_SUITES = ("", "pytest", "undefined", "Mocha Tests")
_BANNERS = ("=== ", "--- ", "● ")


def read_junit(data: bytes, find: Find) -> list[dict[str, Any]]:
    try:
        root = _tree(_COLOUR.sub(b"", data.lstrip(b" \t\r\n")))
    except expat.ExpatError as error:
        raise SourceError(
            f"it is not valid XML at line {error.lineno}: {expat.ErrorString(error.code)}"
        ) from None
    except (ValueError, LookupError):
        raise SourceError("it declares an encoding that cannot be read; save it as UTF-8") from None
    for element in root.iter():
        element.tag = element.tag.rpartition(":")[2]
    if root.tag not in ("testsuites", "testsuite") and root.find(".//testcase") is None:
        raise SourceError('it is XML but no JUnit report; to show it, read it as "text"')
    find = cache(find)
    return [_record(case, suite, find) for case, suite in _cases(root)]


def _tree(data: bytes) -> Element:
    """ElementTree's own parser would copy a namespace's address, however long, into every name."""
    builder, parser = TreeBuilder(), expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.CharacterDataHandler = builder.data
    parser.EntityDeclHandler = parser.AttlistDeclHandler = _refuse_declaration
    parser.Parse(data, True)
    return builder.close()


def _refuse_declaration(*_: object) -> None:
    # Like an entity, a long default for an attribute can fill the memory.
    raise SourceError("its DOCTYPE declares entities or attributes, which are not read")


def _cases(root: Element) -> Iterator[tuple[Element, Element]]:
    stack = [(root, root)]
    while stack:
        element, suite = stack.pop()
        if element.tag == "testcase":
            yield element, suite
        else:
            stack += (
                (child, element if element.tag == "testsuite" else suite) for child in reversed(element)
            )


def _record(case: Element, suite: Element, find: Find) -> dict[str, Any]:
    name, owner = case.get("name", "").strip(), case.get("classname", "").strip()
    skips = case.findall("skipped")
    # Node reports the failure of a test that is still to do, and does not count it.
    is_expected = any(skip.get("type") == "todo" for skip in skips)
    failures = [child for child in case if child.tag in ("failure", "error") and not is_expected]
    # GoogleTest and CTest mark a disabled test by this alone.
    is_skipped = skips or case.get("status") in ("notrun", "disabled")
    outcomes = failures or skips
    trace = _text(outcomes)
    printed = _text([child for child in case if child.tag in ("system-out", "system-err")])
    return {
        "id": f"{owner}::{name}",
        "suite": _suite_name(suite, owner),
        "name": name,
        "status": "failed" if failures else "skipped" if is_skipped else "passed",
        "ms": _milliseconds(case.get("time", "")),
        "message": _message(outcomes[0], trace or printed, f"{owner}::{name}") if outcomes else None,
        "output": "\n".join(filter(None, (trace, printed))) or None,
        "at": _place(case, owner, trace, find),
    }


def _message(outcome: Element, output: str, id: str) -> str | None:
    """The reporter's own, else the first line of the output that says something."""
    message = plain(outcome.get("message", "")).strip()
    if message not in _EMPTY_MESSAGES and not message.startswith("=== RUN"):
        return message
    lines = map(str.strip, (message if message.startswith("=== RUN") else output).split("\n"))
    said = next((line for line in lines if line not in ("", id) and not line.startswith(_BANNERS)), "")
    return re.sub(r"^\S+\.go:\d+: ", "", said) or None


def _suite_name(suite: Element, owner: str) -> str:
    # pytest puts every test in one suite of its own name; the module is what groups them.
    name = suite.get("name", "").strip()
    return owner if name in _EMPTY_SUITES and owner else name


def _text(elements: list[Element]) -> str:
    texts = (plain(element.text or "").strip("\n").rstrip() for element in elements)
    return "\n".join(filter(None, texts))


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
