"""Records, diffs, code, logs and other data that is explored or reviewed."""

from collections.abc import Iterator
from typing import Annotated, Any, TypedDict, get_args

from cuecard.catalog import selections
from cuecard.catalog.declare import STREAMS, Name, Prose, builtin
from cuecard.catalog.hunks import hunks_in, line_range
from cuecard.catalog.marks.bindings import CODE_COMMENTS, REVIEW, TICKS
from cuecard.catalog.terms import Format
from cuecard.language.problems import ERROR, WARNING, no_such_field
from cuecard.language.types import UNFIT, Remarks, RowsType, TextType, Type
from cuecard.language.values import noun
from cuecard.language.vocabulary import Arguments
from cuecard.lines import Lines
from cuecard.nodes import Node, node
from cuecard.table import fields_of

_FORMAT: Type = get_args(Format)[1]

Faults = Iterator[tuple[str, str, str]]

# Code that is longer is drawn a page at a time.
_MOST_LINES, _MOST_CHARS = 400, 100_000


class _Output(TextType):
    """Text, or a file's lines as its reader keeps them."""

    def convert(self, value: Any, remarks: Remarks) -> Any:
        return value if isinstance(value, Lines) else super().convert(value, remarks)


class _Formats(Type):
    name, wanted = "{field: Format}", 'an object such as {ms: "duration"}'

    def convert(self, value: Any, remarks: Remarks) -> Any:
        if not isinstance(value, dict):
            return UNFIT
        formats = {field: _FORMAT.convert(kind, remarks) for field, kind in value.items() if kind is not None}
        if UNFIT in formats.values():
            remarks.add(
                ERROR, "bad-choice", f"has an unknown format. Use {_FORMAT.wanted}, or a currency code."
            )
        return {field: kind for field, kind in formats.items() if kind is not UNFIT}


def _fields_exist(args: Arguments) -> Faults:
    records = selections.records_in(args.get("rows"))
    if records is None and args.keys() - {"rows"}:
        message = (
            f"Data got {noun(args['rows'])} that is no list of objects, so its other arguments do nothing."
        )
        yield ERROR, "wrong-type", f"{message} Give it records, as in map(xs, x => {{id: x}})."
    named = (*args.get("columns", ()), args.get("detail"), args.get("group"), *args.get("formats", ()))
    for field in dict.fromkeys(filter(None, named)) if records else ():
        if records and field not in records[0] and field not in (fields := fields_of(records)):
            yield ERROR, "no-such-field", no_such_field(field, fields)


@builtin(binding=TICKS, check=_fields_exist)
def Data(
    rows: Annotated[Any, RowsType()],
    columns: list[str] | None = None,
    name: Name | None = None,
    detail: str | None = None,
    group: str | None = None,
    value: Any = None,
    formats: Annotated[dict[str, str], _Formats()] | None = None,
) -> Node:
    """$name is the ticked records, value their ids or true; detail (text or block) and group name a field;
    a field at: "path:line" opens"""
    if not isinstance(rows, list | None):
        return Log(rows) if isinstance(rows, str | Lines) else Tree(rows)
    return node("records", rows=rows, columns=columns, name=name, detail=detail, group=group, formats=formats)


def _is_a_diff(args: Arguments) -> Faults:
    if hunks_in(args.get("hunks")) is None:
        message = f"Diff got {noun(args['hunks'])} that is no diff."
        yield ERROR, "wrong-type", f"{message} Give it gitDiff(), read of a .patch, or unified diff text."


class _Note(TypedDict):
    at: str
    text: str


@builtin(binding=REVIEW, check=_is_a_diff)
def Diff(hunks: Any, name: Name | None = None, notes: list[_Note] | None = None) -> Node:
    """hunks or diff text; $name is {accepted, rejected, undecided, comments}; at is "path:line" """
    return node("hunks", hunks=hunks, name=name, notes=notes)


def _lines_exist(args: Arguments) -> Faults:
    if "lines" not in args:
        return
    lines, code = line_range(args["lines"]), str(args["code"])
    if lines is None:
        yield WARNING, "bad-range", 'lines is no range, so all are shown. Write it as "40-46".'
    elif code and lines[0] > (count := code.count("\n") + (not code.endswith("\n"))):
        yield (
            ERROR,
            "bad-range",
            f"lines starts past the end of the code, which has {count:,}. Name earlier ones.",
        )


@builtin(binding=CODE_COMMENTS, check=_lines_exist)
def Code(
    code: Prose, language: str | None = None, lines: str | None = None, name: Name | None = None
) -> Node:
    """lines="40-46" is an excerpt; $name is the user's comments, [{lines, quote, text}]"""
    if type(code) is not str:
        return node("code", text=code, lang=language)
    is_plain = not (lines or name or len(code) > _MOST_CHARS or code.count("\n") > _MOST_LINES)
    if is_plain and language:
        return node("code", text=code, lang=language)
    return node("excerpt", text=code, lang=language, lines=lines, name=name, plain=is_plain)


@builtin()
def Log(text: Annotated[Any, _Output()]) -> Node:
    """scrolled to the end"""
    return node("log", text=text)


@builtin()
def Tree(value: Any) -> Node:
    """any nested value, folding"""
    return node("nested", value=value)


def _edges_have_ends(args: Arguments) -> Faults:
    if any(not 1 <= len(edge) <= 3 for edge in args["edges"]):
        yield (
            WARNING,
            "length-mismatch",
            "An edge is [from, to] or [from, to, label]. Give each pair its own.",
        )


@builtin(check=_edges_have_ends)
def Flow(edges: Annotated[list[list[str]], STREAMS]) -> Node:
    """[from, to, label?] as boxes and arrows"""
    return Node("flow", {"edges": edges})
