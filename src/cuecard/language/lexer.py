"""Text to tokens, resuming where the last chunk stopped.

Only a token that the next character could still change is held back, and a token has a longest
length, so a chunk costs its own length. An open string is handed on piece by piece.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cuecard.language.parser import Parser

_LONGEST = 200
_NAME, _MARK, _TEXT, _NUMBER, _NEWLINE, _QUOTE, _COMMENT, _OPERATOR = range(1, 9)
_token = re.compile(
    r"""[ \t\r\xa0\ufeff]*+(?:
      ((?:[^\W\d]|[$@])\w{0,199})
    | ([(),\[\]{}])
    | "([^"\\\n]*+)"(?=[^\w"])
    | (\.?\d(?:[eE][-+]|[\w.]){0,199})
    | (\n)
    | (["'“”‘])
    | (\#|//)
    | ([=!]==?|[<>]=|=>|&&|\|\||.)
    )""",
    re.VERBOSE,
).match
_MAY_GROW = frozenset(("=", "==", "!", "!=", "<", ">", "&", "|", "/", "."))
_CLOSERS = {'"': '"', "'": "'", "“": '”"', "”": '”"', "‘": "’'", '"""': '"'}
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", '"': '"', "'": "'", "\\": "\\", "/": "/", "\n": ""}
_plain_stop = re.compile(r'["\\\n]').search

# The rest are rare, and compiled when first met.
_CODE_UNITS = r"\\u([dD][89abAB][0-9a-fA-F]{2})\\u([dD][c-fC-F][0-9a-fA-F]{2})|\\u([0-9a-fA-F]{4})"
_UNFINISHED_UNITS = r"\\u(?:[0-9a-fA-F]{0,3}|[dD][89abAB][0-9a-fA-F]{2}(?:\\(?:u[0-9a-fA-F]{0,3})?)?)\Z"
_STATEMENT_AHEAD = r"\n[ \t]{0,16}(?:\$\w{1,64} {0,4}= |\w{1,64} {0,4}= {0,4}(\w{1,64})\()"
_MAYBE_STATEMENT_AHEAD = r"\n[ \t]{0,16}\$?\w{0,64} {0,4}(?:= {0,4}\w{0,64})?\Z"


class Lexer:
    def __init__(self, parser: Parser) -> None:
        self.parser = parser
        self.length = 0
        self.skipping = False
        """Set to pass over the rest of the line."""
        self._held = ""
        self._in_name = False
        self._quote = ""
        self._find_stop = _plain_stop
        self._guessed = self._inside_inner_quotes = self._spans_lines = False

    def feed(self, chunk: str) -> None:
        self.length += len(chunk)
        held = self._held
        if held:
            if self._in_name and chunk.isalpha() and len(held) + len(chunk) < _LONGEST:
                self._held = held + chunk
                return
            chunk = held + chunk
            self._held = ""
            self._in_name = False
        elif self._quote and self._find_stop(chunk) is None:
            self.parser.text_piece(chunk)
            return
        self._scan(chunk, False)

    def finish(self) -> None:
        held, self._held, self._in_name = self._held, "", False
        self._scan(held, True)
        if self._quote:
            self._quote = ""
            self.parser.text_end(ending="cut")
        self.skipping = False

    def _scan(self, text: str, final: bool) -> None:
        parser = self.parser
        size = len(text)
        offset = self.length - size
        position = 0
        while position < size:
            if self._quote:
                position = self._scan_text(text, position, final)
                continue
            if self.skipping:
                position = text.find("\n", position)
                if position < 0:
                    return
                self.skipping = False
            found = _token(text, position)
            if found is None:
                return
            kind = found.lastindex or 0
            token = found[kind]
            position = found.end()
            if kind == _MARK:
                parser.marks[token](token, offset + position - 1)
            elif kind == _TEXT:
                parser.text(token, offset + position - len(token) - 2)
            elif kind == _NEWLINE:
                parser.line_start = offset + position
            elif kind == _COMMENT:
                self.skipping = True
            elif kind == _QUOTE:
                position = self._open_text(text, position - 1, final)
            elif position == size and not final and (kind != _OPERATOR or token in _MAY_GROW):
                self._held = token
                self._in_name = kind == _NAME
            elif kind == _NAME:
                parser.name(token, offset + position - len(token))
            elif kind == _NUMBER:
                parser.number(token, offset + position - len(token))
            else:
                parser.operator(token, offset + position - len(token))

    def _open_text(self, text: str, start: int, final: bool) -> int:
        ahead = text[start : start + 3]
        if not final and ahead in ('"', '""'):
            return self._hold(text, start)
        quote = ahead if ahead == '"""' else ahead[0]
        if self.parser.text_start(self.length - len(text) + start):
            self._quote = quote
            self._find_stop = (
                _plain_stop if quote == '"' else re.compile(f"[{_CLOSERS[quote]}\\\\\\n]").search
            )
            self._guessed = self._inside_inner_quotes = self._spans_lines = False
        return start + len(quote)

    def _hold(self, text: str, start: int) -> int:
        self._held = text[start:]
        return len(text)

    def _scan_text(self, text: str, start: int, final: bool) -> int:
        """Hand on plain text up to the next backslash, newline or quote, and then deal with that."""
        found = self._find_stop(text, start)
        stop = found.start() if found else len(text)
        if stop > start:
            self.parser.text_piece(text[start:stop])
        if found is None:
            return stop
        if text[stop] == "\\":
            return self._escape(text, stop, final)
        if text[stop] == "\n":
            return self._line_break(text, stop, final)
        return self._closing_quote(text, stop, final)

    def _escape(self, text: str, start: int, final: bool) -> int:
        letter = text[start + 1 : start + 2]
        if not final and (not letter or (letter == "u" and re.compile(_UNFINISHED_UNITS).match(text, start))):
            return self._hold(text, start)
        if letter in _ESCAPES:
            self.parser.text_piece(_ESCAPES[letter])
            return start + 2
        units = re.compile(_CODE_UNITS).match(text, start)
        if units is None:
            # As in a regular expression or a Windows path: the backslash is meant.
            self.parser.text_piece("\\")
            return start + 1
        encoded = bytes.fromhex("".join(unit for unit in units.groups() if unit))
        self.parser.text_piece(encoded.decode("utf-16-be", "replace"))
        return units.end()

    def _line_break(self, text: str, start: int, final: bool) -> int:
        """Text goes on over a line break, unless what follows shows that its closing quote is missing."""
        if self._quote != '"""':
            ahead = re.compile(_STATEMENT_AHEAD).match(text, start)
            if self._guessed or (ahead and (not ahead[1] or self.parser.is_component(ahead[1]))):
                self._quote = ""
                self.parser.text_end(ending="unclosed")
                return start
            if not final and re.compile(_MAYBE_STATEMENT_AHEAD).match(text, start):
                return self._hold(text, start)
            self._spans_lines = True
        self.parser.text_piece("\n")
        return start + 1

    def _closing_quote(self, text: str, start: int, final: bool) -> int:
        length = len(self._quote)
        if not final and len(text) - start < max(length, 2):
            return self._hold(text, start)
        if length == 3:
            inner = not text.startswith('"""', start)
        elif self._inside_inner_quotes:
            inner, self._inside_inner_quotes = True, False
        else:
            # A word straight after a quote never follows the end of a string.
            inner = text[start + 1 : start + 2].isalnum()
            if inner:
                self._guessed = True
                self._inside_inner_quotes = text[start] == '"'
        if inner:
            self.parser.text_piece(text[start])
            return start + 1
        self._quote = ""
        self.parser.text_end("guessed" if self._guessed else "lines" if self._spans_lines else None)
        return start + length
