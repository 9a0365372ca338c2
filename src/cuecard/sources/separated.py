"""CSV and TSV text as rows. `csv` splits it; this finds the separator, and what quotes mean."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain, islice
from operator import itemgetter, methodcaller
from typing import Any

from cuecard.patterns import pattern
from cuecard.sources.errors import LIMIT, SourceError
from cuecard.sources.headers import is_clear

_SEPARATORS = ",;\t|"
_DECLARED_SEPARATOR = pattern(r'"?sep=([^"\r\n])"?\r?\n')
_PADDED_QUOTE = pattern(rf'" ++(?![^{_SEPARATORS}\r\n])')
_SAMPLE_ROWS = 50
_BLOCK_CHARACTERS = 1 << 15
# Few enough that a batch's rows are freed before the garbage collector has to look at them.
_BATCH_ROWS = 256
_MAY_BE_EMPTY = pattern(r"\0(?![^\0\s])")
_LINE = pattern(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")

Rows = list[list[str]]


class Pieces(tuple[str, ...]):
    """Some rows as columns: for each, one string with a zero character before each cell."""


class Separated:
    """The rows of a text. `promised` is the separator of the file's name; another is taken if it fits better.

    A `cut` text is the start of its file, and may stop inside a quoted cell. One that is read `as_saved`
    gets the rows that the earlier editions found in it.
    """

    def __init__(self, text: str, promised: str, cut: bool = False, as_saved: bool = False) -> None:
        # The limit is the whole process's, so it is never lowered.
        csv.field_size_limit(max(LIMIT, csv.field_size_limit()))
        padded = '"' in text and bool(_PADDED_QUOTE.search(text))
        self.separator, self._start = _separator(text, promised, padded, as_saved)
        self._text = _unpadded(text, self.separator) if padded else text
        self._cut = cut
        self.width = 0
        self.declared = self._start > 0
        """Whether a line above the rows declares the separator."""
        self.quoted = self.separator != "\t" or '"' not in text or self._quotes_cells(as_saved)

    def batches(self, progress: Callable[[float], None]) -> Iterator[Rows | Pieces]:
        """Rows, or once the `width` is set, and where nothing is out of the ordinary, columns at once."""
        if (self.quoted and '"' in self._text) or self.separator == " ":
            dialect = {"strict": True} if self.quoted else {"quoting": csv.QUOTE_NONE}
            yield from self._batches_of(_reader(self._text, self._start, self.separator, progress, **dialect))
            return
        for block in _blocks(self._text, self._start, progress):
            if pieces := self._pieces(block):
                yield pieces
            else:
                yield list(_reader(block, 0, self.separator, quoting=csv.QUOTE_NONE))

    def _batches_of(self, reader: Any) -> Iterator[Rows]:
        batch: Rows = []
        try:
            while True:
                batch += islice(reader, _BATCH_ROWS)
                if not batch:
                    return
                yield batch
                batch = []
        except csv.Error:
            if not self._cut:
                raise SourceError(
                    f"a quoted cell is not closed properly, at or before line {reader.line_num}; "
                    'a quote inside one is written ""'
                ) from None
            yield batch

    def _pieces(self, block: str) -> Pieces | None:
        """Twice as quick as `csv`, which makes a list of each row."""
        width, lines = self.width, block.count("\n")
        block = "\0" + block.replace("\r\n" if block.endswith("\r\n") else "\n", self.separator + "\0")
        cells = block.split(self.separator)
        if not width or cells.pop() != "\0" or len(cells) != width * lines or "\r" in block or "\n" in block:
            return None
        # Only first cells have the zero character, so each row is as wide as it should be if all are here.
        first = "".join(cells[::width])
        if first.count("\0") != lines or _MAY_BE_EMPTY.search(first):
            return None
        return Pieces([first, *("\0" + "\0".join(cells[at::width]) for at in range(1, width))])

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


def _blocks(text: str, start: int, progress: Callable[[float], None] | None) -> Iterator[str]:
    while start < len(text):
        if progress:
            progress(start / len(text))
        end = text.find("\n", start + _BLOCK_CHARACTERS) + 1 or len(text)
        yield text[start:end]
        start = end


def _blocks_of_lines(text: str, start: int, progress: Callable[[float], None] | None) -> Iterator[list[str]]:
    """`io.StringIO` would hold the whole text again, at four bytes a character."""
    for block in _blocks(text, start, progress):
        lines = block.splitlines(keepends=True)
        # `splitlines` is quick, but also breaks at form feeds and the like.
        yield lines if len(lines) == block.count("\n") and block[-1] == "\n" else _LINE.findall(block)
