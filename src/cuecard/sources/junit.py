"""JUnit XML as test records, in the dialects of pytest, Jest, Go and Maven."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any
from xml.etree.ElementTree import Element, ParseError
from xml.parsers import expat

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from cuecard.sources.errors import SourceError
from cuecard.sources.text import without_escapes

Find = Callable[[str], str | None]
"""Gives a path from the working folder, if the file is there."""

_PLACE = re.compile(
    r'(?:^|(?<=[\s("]))(?:file://)?((?:[A-Za-z]:)?[^\s():"]{1,300}\.[A-Za-z]\w{0,5})'
    r'(?::|", line |:line )(\d{1,9})\b',
    re.MULTILINE,
)
_FOREIGN = re.compile(r"node_modules|site-packages|/lib/python|/go/src/|/libexec/")
_SOURCE_ROOTS = ("src/test/java", "src/test/kotlin", "src/test/scala")
# What Go's reporters put where a message belongs.
_EMPTY_MESSAGES = ("", "Failed", "Skipped")


def read_junit(data: bytes, find: Find) -> list[dict[str, Any]]:
    # Colours in a test's output are not allowed in XML, but some reporters leave them in.
    data = re.sub(rb"(?:\x1b|&#27;|&#x1[bB];|#x1B)\[[\d;]*m", b"", data.lstrip(b" \t\r\n"))
    try:
        root = fromstring(data)
    except ParseError as error:
        raise SourceError(
            f"it is not valid XML at line {error.position[0]}: {expat.ErrorString(error.code)}"
        ) from None
    except DefusedXmlException:
        raise SourceError("it declares XML entities, which are not read") from None
    except (ValueError, LookupError):
        raise SourceError("it declares an encoding that cannot be read; save it as UTF-8") from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    if root.tag not in ("testsuites", "testsuite") and root.find(".//testcase") is None:
        raise SourceError('it is XML but no JUnit report; to show it, read it as "text"')
    find = cache(find)
    return [_record(case, suite, find) for case, suite in _cases(root)]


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
    failures = [child for child in case if child.tag in ("failure", "error")]
    outcomes = failures or case.findall("skipped")
    printed = [child for child in case if child.tag in ("system-out", "system-err")]
    trace = _text(outcomes)
    message = without_escapes(outcomes[0].get("message", "")).strip() if outcomes else ""
    if message in _EMPTY_MESSAGES or message.startswith("=== RUN"):
        said = (
            line
            for line in map(str.strip, (trace or message).split("\n"))
            if not line.startswith(("=== ", "--- "))
        )
        message = re.sub(r"^\S+\.go:\d+: ", "", next(said, "")) or message
    return {
        "id": f"{owner}::{name}",
        "suite": _suite_name(suite, owner),
        "name": name,
        "status": "failed" if failures else "skipped" if outcomes else "passed",
        "ms": _milliseconds(case.get("time", "")),
        "message": message or None,
        "output": "\n".join(filter(None, (trace, _text(printed)))) or None,
        "at": _place(case, owner, trace, find),
    }


def _suite_name(suite: Element, owner: str) -> str:
    # pytest puts every test in one suite of its own name; the module is what groups them.
    name = suite.get("name", "").strip()
    return owner if name in ("", "pytest", "undefined") and owner else name


def _text(elements: list[Element]) -> str:
    texts = (without_escapes(element.text or "").strip("\n").rstrip() for element in elements)
    return "\n".join(filter(None, texts))


def _milliseconds(seconds: str) -> float | None:
    # Maven parts thousands with commas; under some locales a comma is the decimal mark.
    plain = seconds.strip().replace(",", "" if "." in seconds else ".")
    return round(float(plain) * 1000, 3) if re.fullmatch(r"\d{0,12}\.?\d+([eE]-\d+)?", plain) else None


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
