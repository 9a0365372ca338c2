"""CSV and TSV text as rows. `csv` splits it; this finds the separator, and what quotes mean."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain, islice
from operator import itemgetter, methodcaller
from typing import Any

from cuecard.sources.errors import LIMIT, SourceError
from cuecard.sources.headers import is_clear

_SEPARATORS = ",;\t|"
_DECLARED_SEPARATOR = re.compile(r'"?sep=([^"\r\n])"?\r?\n')
_PADDED_QUOTE = re.compile(rf'" ++(?![^{_SEPARATORS}\r\n])')
_SAMPLE_ROWS = 50
_BLOCK_CHARACTERS = 1 << 16
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


class Separated:
    """The rows of a text. `promised` is the separator of the file's name; another is taken if it fits better.

    A `cut` text is the start of its file, and may stop inside a quoted cell. One that is read `as_saved`
    gets the rows that the earlier editions found in it.
    """

    def __init__(self, text: str, promised: str, cut: bool = False, as_saved: bool = False) -> None:
        # The limit is the whole process's, so it is never lowered.
        csv.field_size_limit(max(LIMIT, csv.field_size_limit()))
        padded = bool(_PADDED_QUOTE.search(text))
        self.separator, self._start = _separator(text, promised, padded, as_saved)
        self._text = _unpadded(text, self.separator) if padded else text
        self._cut = cut
        self.declared = self._start > 0
        """Whether a line above the rows declares the separator."""
        self.quoted = self.separator != "\t" or '"' not in text or self._quotes_cells(as_saved)

    def rows(self, progress: Callable[[float], None]) -> Iterator[list[str]]:
        dialect = {"strict": True} if self.quoted else {"quoting": csv.QUOTE_NONE}
        reader = _reader(self._text, self._start, self.separator, progress, **dialect)
        try:
            yield from reader
        except csv.Error:
            if not self._cut:
                raise SourceError(
                    f"a quoted cell is not closed properly, at or before line {reader.line_num}; "
                    'a quote inside one is written ""'
                ) from None

    def _quotes_cells(self, as_saved: bool) -> bool:
        """Spreadsheets quote the cells of a tab-separated file, but to most programs a quote is text."""
        reader = _reader(self._text, self._start, "\t", strict=True)
        try:
            rows = sum(1 for _ in reader)
        except csv.Error:
            return False
        if rows == reader.line_num or as_saved:
            return True
        # Quotes that join lines are stray ones, if each line is a whole row.
        lines = filter(str.strip, chain.from_iterable(_blocks_of_lines(self._text, self._start, None)))
        return len(set(map(methodcaller("count", "\t"), lines))) > 1


def is_filled(row: list[str]) -> bool:
    return any(map(str.strip, row))


def _separator(text: str, promised: str, padded: bool, as_saved: bool) -> tuple[str, int]:
    """And where the rows start."""
    if declared := _DECLARED_SEPARATOR.match(text):
        return declared[1], declared.end()

    def fit(mark: str) -> tuple[float, int]:
        return _fit(_unpadded(text, mark) if padded else text, mark, mark != promised, as_saved)

    return max(dict.fromkeys(promised + _SEPARATORS), key=fit), 0


def _fit(text: str, separator: str, strict: bool, as_saved: bool) -> tuple[float, int]:
    """The share of the first rows that agree on a width above one, and that width."""
    try:
        rows = filter(is_filled, _reader(text, 0, separator, strict=strict))
        sample = list(islice(rows, _SAMPLE_ROWS))
    except csv.Error:
        return 0, 0
    widths = list(map(len, sample))
    agreed, width = max(((n, width) for width, n in Counter(widths).items() if width > 1), default=(0, 0))
    # In a single column, cells may hold the mark: then the first row lacks it, and no later one is a header.
    if widths[:1] == [1] and (agreed < 2 or (width == 2 and strict)):
        first, *below = [row for row in sample if len(row) == width] or [[]]
        if as_saved or not (below and is_clear(first, below)):
            return 0, 0
    return agreed / max(len(widths), 1), width


def _unpadded(text: str, separator: str) -> str:
    """Without spaces after closing quotes. To take those, `csv` would also take a quote left open."""
    within = rf"[^{re.escape(separator)}\r\n]"
    padding = rf" ++(?!{within})"
    if separator == " " or not re.search(f'"{padding}', text):
        return text
    return re.sub(rf'(?<!{within})( *+"(?:[^"]++|"")*+")(?:{padding})?', itemgetter(1), text)


def _reader(
    text: str, start: int, separator: str, progress: Callable[[float], None] | None = None, **dialect: Any
) -> Any:
    lines = chain.from_iterable(_blocks_of_lines(text, start, progress))
    return csv.reader(lines, delimiter=separator, skipinitialspace=separator != " ", **dialect)


def _blocks_of_lines(text: str, start: int, progress: Callable[[float], None] | None) -> Iterator[list[str]]:
    """`io.StringIO` would hold the whole text again, at four bytes a character."""
    while start < len(text):
        if progress:
            progress(start / len(text))
        end = text.find("\n", start + _BLOCK_CHARACTERS) + 1 or len(text)
        block = text[start:end]
        lines = block.splitlines(keepends=True)
        # `splitlines` is quick, but also breaks at form feeds and the like.
        yield lines if len(lines) == block.count("\n") and block[-1] == "\n" else _LINE.findall(block)
        start = end
