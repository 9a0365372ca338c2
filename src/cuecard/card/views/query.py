"""Filtering and sorting, a column at a time.

A filter is terms that must all hold: `ms>200`, `level=high`, `name~api`, a word, `"some words"` or `!word`.
`level==High` holds only for cells that read just so. In quotes, a quote is written twice.
"""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import accumulate, chain, filterfalse, repeat
from typing import Any, NamedTuple

from cuecard.catalog.order import Cells
from cuecard.language.values import to_text
from cuecard.lines import plain
from cuecard.patterns import pattern

_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    ">=": operator.ge,
    "<=": operator.le,
    "!=": operator.ne,
    "==": operator.eq,
    "=": operator.eq,
    ">": operator.gt,
    "<": operator.lt,
    "~": operator.contains,
}
_VALUE = r'"(?P<quoted>(?:[^"]|"")*)"?|(?P<bare>\S*)'
_SIGN = pattern(rf"\s*(?P<sign>{'|'.join(_COMPARISONS)})\s*(?:{_VALUE})")
_WORD = pattern(rf"(?P<sign>!?)(?:{_VALUE})")
_NOT_SPACE = pattern(r"\S")
_PLAIN_NUMBERS = frozenset({int, float, type(None)})


class Term(NamedTuple):
    """One condition of a filter.

    Without a `column`, `sign` is `!` for text that must not occur, else empty.
    """

    column: int | None
    sign: str
    value: str


def parse(query: str, names: Sequence[str] = ()) -> list[Term]:
    """A term without its value, as while it is being typed, is left out. Only `==` keeps its case."""
    terms, end = [], 0
    while start := _NOT_SPACE.search(query, end):
        at = start.start()
        named = [
            (len(name), query.startswith(name, at), -column, found)
            for column, name in enumerate(names)
            if name
            and query[at : at + len(name)].casefold() == name.casefold()
            and (found := _SIGN.match(query, at + len(name)))
        ]
        column, found = (-max(named)[2], max(named)[3]) if named else (None, _WORD.match(query, at))
        assert found is not None
        if found["bare"] or (found["quoted"] is not None and (found["quoted"] or column is not None)):
            value = found["bare"] or found["quoted"].replace('""', '"')
            terms.append(Term(column, found["sign"], value if found["sign"] == "==" else value.casefold()))
        end = found.end()
    return terms


def exactly(name: str, text: str) -> str:
    """The term for the cells of a column that read just so."""
    return (
        f"{name}=={text}"
        if re.fullmatch(r'[^\s"]+', text)
        else '{}=="{}"'.format(name, text.replace('"', '""'))
    )


def cell_text(value: Any) -> str:
    text = to_text(value)
    return plain(text) if "\x1b" in text else text


class Column(Cells):
    """One column's values, and the forms in which they are searched, each made on first use."""

    @cached_property
    def _whole(self) -> str:
        """All the cells as one folded text, with a zero character after each."""
        if self.kinds <= _PLAIN_NUMBERS:
            from orjson import dumps

            # Many times quicker than `repr`.
            listed = dumps(self.values).decode()[1:-1] + ","
            return listed.replace(".0,", ",").replace("null", "").replace(",", "\0")
        return self.joined(self.values) + "\0"

    @cached_property
    def texts(self) -> list[str]:
        return self._whole.split("\0")[: len(self.values)]

    @cached_property
    def written(self) -> list[str]:
        """Each cell as it is drawn."""
        if self.kinds <= _PLAIN_NUMBERS | {str}:
            # Here, what is equal is also written alike.
            known = {value: cell_text(value) for value in set(self.values)}
            return list(map(known.__getitem__, self.values))
        return list(map(cell_text, self.values))

    @cached_property
    def _keys(self) -> list[str]:
        return self.each(self.keys)

    def having(self, word: str) -> Iterable[int]:
        is_no_number = word.strip("0123456789.-+e") or word == "e"
        return () if is_no_number and self.kinds <= _PLAIN_NUMBERS else _rows_having(self._whole, word)

    def where(self, sign: str, value: str, among: Sequence[int]) -> list[int]:
        compare, number = _COMPARISONS[sign], self._number(value)
        cells: Sequence[Any]
        if sign == "==":
            cells = self.written
        elif sign == "~" or (sign in ("=", "!=") and (number is None or self._spells(value))):
            cells = self.texts
        elif number is None:
            cells, (value,) = self._keys, self.keys([value])
            return [at for at in among if cells[at] and compare(cells[at], value)]
        else:
            cells = self.numbers
            return [at for at in among if (sign == "!=" if cells[at] is None else compare(cells[at], number))]
        return [at for at in among if compare(cells[at], value)]

    def _number(self, text: str) -> float | None:
        if self.measure and (number := self.measure(text)) is not None:
            return number
        from cuecard.catalog.typed import read_typed

        # The filter was case-folded, and M is a million by its capital.
        for format in (None, "bytes", "duration") if self.has_numbers else ():
            with suppress(ValueError):
                return read_typed(text if format else text.upper(), format)
        return None

    def _spells(self, text: str) -> bool:
        """Whether `=` means this spelling: `1.10` is not `1.1` where a cell says so, and `007` is never 7."""
        if re.match(r"0\d", text):
            return True
        return not self.kinds <= _PLAIN_NUMBERS and f"\0{text}\0" in f"\0{self._whole}"


def _rows_having(cells: str, word: str) -> Iterable[int]:
    if "\0" in word or word not in cells:
        return ()
    # A match takes the rest of its cell. The cells that end before it tell its row.
    between = re.split(re.escape(word) + "[^\0]*", cells)[:-1]
    return accumulate(map(str.count, between, repeat("\0")))


class Sheet:
    """Rows known by their columns. Plain text is looked for in the columns that are `searched`.

    Where `text` gives a column as one text, it is searched without its cells being made.
    """

    def __init__(
        self,
        count: int,
        names: Sequence[str],
        read: Callable[[int], list[Any]],
        searched: Sequence[int],
        text: Callable[[int], str | None] = lambda index: None,
    ) -> None:
        self.count = count
        self.names = names
        self._read = read
        self._searched = searched
        self._text = text
        self._folded: dict[int, str | None] = {}
        self._columns: dict[int, Column] = {}
        self._sorted: tuple[object, Sequence[int]] = (None, range(count))

    def column(self, index: int) -> Column:
        if index not in self._columns:
            self._columns[index] = Column(self._read(index))
        return self._columns[index]

    def _having(self, index: int, word: str) -> Iterable[int]:
        if index not in self._folded:
            text = self._text(index)
            self._folded[index] = None if text is None or "\x1b" in text else text.casefold()
        cells = self._folded[index]
        return self.column(index).having(word) if cells is None else _rows_having(cells, word)

    def guesses(self, query: str, sort: tuple[int, bool] | None) -> list[int]:
        """The columns that this filter or sort has to read by a guess."""
        used = [term.column for term in parse(query, self.names) if term.sign not in ("~", "==")]
        return [
            at for at in dict.fromkeys([sort and sort[0], *used]) if at is not None and self.column(at).guess
        ]

    def arranged(
        self, query: str, sort: tuple[int, bool] | None, hidden: Collection[int] = ()
    ) -> Sequence[int]:
        """The rows that pass the filter, by position in the source. `sort` is a column and `descending`."""
        searched = [at for at in self._searched if at not in hidden]
        if sort != self._sorted[0]:
            self._sorted = sort, self.column(sort[0]).ordered(sort[1]) if sort else range(self.count)
        rows = self._sorted[1]
        for term in parse(query, self.names):
            if term.column is None:
                found = set(chain.from_iterable(self._having(at, term.value) for at in searched))
                keep = filterfalse if term.sign else filter
                is_all = type(rows) is range and not term.sign
                rows = sorted(found) if is_all else list(keep(found.__contains__, rows))
            else:
                rows = self.column(term.column).where(term.sign, term.value, rows)
        return rows
