"""The pure functions. Each pays the budget for its work before it allocates anything."""

import math
from collections.abc import Callable
from itertools import compress
from typing import Annotated, Any, Literal

from cuecard.catalog.declare import DECLARED, function
from cuecard.catalog.terms import Format
from cuecard.digits import cancelled
from cuecard.language.evaluation import Evaluation, Misuse
from cuecard.language.limits import CHARS_PER_STEP
from cuecard.language.types import BOOLEAN, TEXT, EnumType, ListType, PerItemType, UnionType
from cuecard.language.values import (
    NUMBERS,
    SCALARS,
    Items,
    is_number,
    kinds_of,
    matches,
    noun,
    read_number,
    to_text,
)
from cuecard.language.vocabulary import Param, Source
from cuecard.nodes.formats import format_number, rounded
from cuecard.spelled import Spelled

_UNINDEXED, _MOST_INDEXES = 8, 16

PerItem = Annotated[str | Callable[[list[Any]], list[Any]], PerItemType()]


def _each(run: Evaluation, xs: list[Any], f: PerItem | None) -> list[Any]:
    if callable(f):
        at = run.at
        results = f(xs)
        run.at = at
        return results
    run.spend(len(xs))
    return xs if f is None else run.members(xs, f, run.at)


def _numbers(run: Evaluation, values: tuple[Any, ...]) -> list[float]:
    numbers: list[float] = []
    for value in values:
        items = value if isinstance(value, list) else (value,)
        run.spend(len(items))
        if kinds_of(items) <= NUMBERS:
            numbers += map(float, items)
            continue
        for item in items:
            number = read_number(item) if type(item) is str else item
            if is_number(number) or type(number) is bool:
                numbers.append(float(number))  # type: ignore[arg-type]
            elif item is not None:
                raise Misuse(f"found {noun(item)}. Give it numbers, as in rows.ms.")
    return numbers


def _finite(number: float) -> float:
    if not math.isfinite(number):
        raise Misuse("gives no finite number here. Use other numbers.")
    return number


def _total(numbers: list[float]) -> float:
    _finite(sum(numbers, 0.0))
    # A sum cancels only as far as its negative terms go.
    return cancelled(math.fsum(numbers), min(0.0, min(numbers, default=0.0)))


def _identity(run: Evaluation, value: Any) -> Any:
    """What stands for a value as a key, so that equal values meet."""
    if isinstance(value, list):
        run.spend(len(value))
        return ("list", *(_identity(run, item) for item in value))
    if isinstance(value, dict):
        run.spend(len(value))
        return frozenset((field, _identity(run, item)) for field, item in value.items())
    if type(value) is Spelled:
        return ("number", value.text)  # Versions 1.1 and 1.10 are two.
    return ("bool", value) if type(value) is bool else value


def _identities(run: Evaluation, values: list[Any]) -> list[Any]:
    return (
        values
        if kinds_of(values) <= SCALARS - {bool, Spelled}
        else [_identity(run, value) for value in values]
    )


@function
def count(run: Evaluation, xs: Any) -> float:
    if xs is not None and not isinstance(xs, list | str | dict):
        raise Misuse(f"got {noun(xs)}. Give it a list or text.")
    return float(len(xs or ()))


@function
def sum_(run: Evaluation, *xs: Any) -> float:
    return _total(_numbers(run, xs))


@function
def avg(run: Evaluation, *xs: Any) -> float | None:
    numbers = _numbers(run, xs)
    return _total(numbers) / len(numbers) if numbers else None


@function
def min_(run: Evaluation, *xs: Any) -> float | None:
    return min(_numbers(run, xs), default=None)


@function
def max_(run: Evaluation, *xs: Any) -> float | None:
    return max(_numbers(run, xs), default=None)


@function
def round_(run: Evaluation, x: float, digits: float = 0) -> float:
    return rounded(float(x), int(min(max(digits, -300), 300)))


@function
def floor(run: Evaluation, x: float) -> float:
    return float(math.floor(x))


@function
def ceil(run: Evaluation, x: float) -> float:
    return float(math.ceil(x))


@function
def abs_(run: Evaluation, x: float) -> float:
    return abs(x)


@function
def sqrt(run: Evaluation, x: float) -> float:
    return _finite(math.sqrt(x) if x >= 0 else math.nan)


@function
def pow_(run: Evaluation, x: float, y: float) -> float:
    try:
        return math.pow(x, y)
    except (OverflowError, ValueError):
        return _finite(math.nan)


@function
def log(run: Evaluation, x: float, base: float = math.e) -> float:
    if x <= 0 or base <= 0 or base == 1:
        return _finite(math.nan)
    exponent = math.log(x, base)
    # The logarithm of 1000 is 3, where dividing two of them falls just short.
    return float(round(exponent)) if _is_power(x, base, round(exponent)) else exponent


def _is_power(x: float, base: float, exponent: int) -> bool:
    try:
        return math.pow(base, exponent) == x
    except OverflowError:
        return False


@function
def range_(run: Evaluation, start: float, end: float | None = None, step: float = 1) -> Items:
    if not step:
        raise Misuse("cannot step by 0. Give it another step.")
    first, last = (0.0, start) if end is None else (float(start), end)
    length = max((last - first) / step, 0)
    run.graph.check_size(length)
    run.spend(length)
    # A last step that falls short of `end` only by rounding does not count.
    made = Items([first + index * step for index in range(math.ceil(length - 1e-9))])
    made.size, made.depth = len(made) + 1, 1
    return made


@function
def map_(run: Evaluation, xs: list[Any], f: PerItem) -> Items:
    return run.items(_each(run, xs, f))


@function
def filter_(run: Evaluation, xs: list[Any], f: PerItem) -> Items:
    return run.subset([*compress(xs, _each(run, xs, f))], xs)


@function
def unique(run: Evaluation, xs: list[Any]) -> Items:
    run.spend(len(xs))
    firsts: dict[Any, Any] = {}
    for identity, x in zip(_identities(run, xs), xs, strict=True):
        firsts.setdefault(identity, x)
    return run.subset(firsts.values(), xs)


@function
def sort(
    run: Evaluation, xs: list[Any], f: PerItem | None = None, order: Literal["asc", "desc"] = "asc"
) -> Items:
    if f in ("asc", "desc") and not (xs and isinstance(xs[0], dict) and f in xs[0]):
        f, order = None, "desc" if f == "desc" else "asc"
    keys = _each(run, xs, f)
    run.spend(2 * len(xs))
    if not kinds_of(keys) <= NUMBERS | {type(None)}:
        run.spend(run.size_of(keys))
    from cuecard.catalog.order import Cells

    cells = Cells(keys)
    if cells.guess:
        run.guess(f"Dates are sorted as {cells.guess}, which is a guess. Write them as 2026-04-03.")
    return run.subset([*map(xs.__getitem__, cells.ordered(order == "desc"))], xs)


@function
def take(run: Evaluation, xs: list[Any], n: float) -> Items:
    length = int(min(abs(n), len(xs)))
    run.spend(length)
    return run.subset(xs[:length] if n >= 0 else xs[len(xs) - length :], xs)


@function
def group(run: Evaluation, xs: list[Any], f: PerItem) -> Items:
    groups: dict[Any, tuple[Any, list[Any]]] = {}
    keys = _each(run, xs, f)
    for identity, key, x in zip(_identities(run, keys), keys, xs, strict=True):
        groups.setdefault(identity, (key, []))[1].append(x)
    return run.items(
        [run.graph.record({"key": key, "items": run.items(items)}) for key, items in groups.values()]
    )


@function
def find(run: Evaluation, xs: list[Any], field: str, value: Any) -> Any:
    indexes, key = run.graph.indexes, (id(xs), field)
    if key in indexes:
        index = indexes[key] = indexes.pop(key)
    else:
        index = _index(run, _each(run, xs, field), xs), xs
        if run.at in run.found and len(xs) > _UNINDEXED:
            indexes[key] = index
            if len(indexes) > _MOST_INDEXES:
                del indexes[next(iter(indexes))]
    found = index[0].get(_identity(run, value))
    if found is None and is_number(value):
        return index[0].get(value) or index[0].get(to_text(value))
    if found is None and type(value) is str and (number := read_number(value)) is not None:
        spelled = index[0].get(("number", value))
        plain = index[0].get(number)
        return spelled or (plain if matches(run.member(plain, field, run.at), value) else None)
    return found


def _index(run: Evaluation, keys: list[Any], xs: list[Any]) -> dict[Any, Any]:
    """The first item for each key. A number with a spelling is there under both that and its value."""
    index = dict(zip(reversed(_identities(run, keys)), reversed(xs), strict=True))
    for key, x in zip(keys, xs, strict=True) if Spelled in kinds_of(keys) else ():
        if type(key) is Spelled:
            index.setdefault(key, x)
    return index


@function
def keys(run: Evaluation, x: Any) -> Items:
    return run.items(_fields(run, x))


@function
def entries(run: Evaluation, x: Any) -> Items:
    return run.items([{"key": key, "value": value} for key, value in _fields(run, x).items()])


def _fields(run: Evaluation, x: Any) -> dict[str, Any]:
    if x is not None and not isinstance(x, dict):
        raise Misuse(f"got {noun(x)}. Give it one object, such as rows[0].")
    run.spend(2 * len(x or ()))
    return x or {}


@function
def join(run: Evaluation, xs: list[Any], sep: str = ", ") -> str:
    run.graph.check_size(len(xs) * len(sep) // CHARS_PER_STEP)
    run.spend(run.size_of(xs))
    parts = [to_text(x) for x in xs if x is not None]
    run.make_text(sum(map(len, parts)) + len(parts) * len(sep))
    return sep.join(parts)


@function
def split(run: Evaluation, text: str, sep: str) -> Items:
    parts = text.count(sep) + 1
    run.graph.check_size(parts)
    run.spend(parts + len(text) // CHARS_PER_STEP)
    return run.items(text.split(sep) if sep and text else text)


@function
def lower(run: Evaluation, text: str) -> str:
    run.make_text(len(text))
    return text.lower()


@function
def upper(run: Evaluation, text: str) -> str:
    run.make_text(len(text))
    return text.upper()


@function
def trim(run: Evaluation, text: str) -> str:
    run.make_text(len(text))
    return text.strip()


@function
def replace(run: Evaluation, text: str, old: str, new: str) -> str:
    # An empty `old`, such as a field that is yet to be filled, replaces nothing.
    run.make_text(len(text) + (text.count(old) * len(new) if old else 0))
    return text.replace(old, new) if old else text


@function
def contains(run: Evaluation, xs: Any, x: Any) -> bool:
    if type(xs) is str and type(x) is str:
        if steps := (len(xs) + len(x)) // CHARS_PER_STEP:
            run.spend(steps)
        return x in xs
    if type(xs) is str:
        run.spend(len(xs) // CHARS_PER_STEP + run.size_of(x))
        return x is not None and to_text(x) in xs
    if isinstance(xs, dict):
        return not isinstance(x, list | dict) and to_text(x) in xs
    if xs is not None and not isinstance(xs, list):
        raise Misuse(f"got {noun(xs)}. Give it a list or text.")
    if type(x) is str and read_number(x) is None:
        run.spend(len(xs or ()) // 8)
        return x in (xs or ())
    run.spend(run.size_of(xs))
    return any(matches(item, x) for item in xs or ())


@function
def format_(run: Evaluation, x: float, kind: Format) -> str:
    run.spend(10)
    return format_number(x, kind)


_FILE_KINDS = (
    "csv",
    "tsv",
    "json",
    "jsonl",
    "yaml",
    "toml",
    "parquet",
    "xlsx",
    "sqlite",
    "junit",
    "diff",
    "text",
)

DECLARED += [
    Source(
        "read",
        [
            Param("path", TEXT, True),
            Param("as", EnumType(_FILE_KINDS), False),
            Param("watch", BOOLEAN, False),
            Param("sheet", TEXT, False),
            Param("header", BOOLEAN, False),
            Param("decimal", EnumType((".", ",")), False),
        ],
    ),
    Source("sql", [Param("query", TEXT, True)]),
    Source(
        "gitDiff",
        [
            Param("ref", TEXT, False),
            Param("paths", UnionType([ListType(TEXT), TEXT]), False),
            Param("watch", BOOLEAN, False),
        ],
    ),
]
