"""Text to tokens, resuming where the last chunk stopped.

Only a token that the next character could still change is held back, and a token has a longest
length, so a chunk costs its own length. An open string is handed on piece by piece.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from cuecard.language.limits import PROGRAM_CHARS
from cuecard.language.terms import Growing

if TYPE_CHECKING:
    from cuecard.language.parser import Parser

_LONGEST = 200
_COMMENT_LOOKAHEAD = 60
_NAME, _NUMBER, _MARK, _SPACE, _NEWLINE, _QUOTE, _OPERATOR = range(7)
# A token's first character tells its kind, which is quicker than one pattern for them all.
_KINDS = {
    **dict.fromkeys("(),[]{}", _MARK),
    **dict.fromkeys(" \t\r\xa0\ufeff", _SPACE),
    **dict.fromkeys("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_$@", _NAME),
    **dict.fromkeys("0123456789", _NUMBER),
    **dict.fromkeys("\"'“”‘", _QUOTE),
    "\n": _NEWLINE,
}
_name = re.compile(r".\w{0,199}").match
_number = re.compile(r"[\w.]{1,100}(?:(?<=[eE])[-+]\w{0,99})?").match
_DOUBLED = frozenset(("==", "!=", "<=", ">=", "=>", "&&", "||", "//", "??", "**", "/*"))
_MAY_GROW = frozenset(("=", "==", "!", "!=", "<", ">", "&", "|", "/", ".", "?", "*"))
_CLOSERS = {'"': '"', "'": "'", "“": '”"', "”": '”"', "‘": "’'", '"""': '"', "`": "`"}
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", '"': '"', "'": "'", "\\": "\\", "/": "/", "\n": ""}
_USUAL_ENDINGS = frozenset(('")', '",', '"]'))
_whole_text = re.compile(r'"([^"\\\n]*+)"(?=[^\w"])').match
_plain_stop = re.compile(r'["\\\n]').search

# The rest are rare, and compiled when first met.
_CODE_UNITS = r"\\u([dD][89abAB][0-9a-fA-F]{2})\\u([dD][c-fC-F][0-9a-fA-F]{2})|\\u([0-9a-fA-F]{4})"
_UNFINISHED_UNITS = r"\\u(?:[0-9a-fA-F]{0,3}|[dD][89abAB][0-9a-fA-F]{2}(?:\\(?:u[0-9a-fA-F]{0,3})?)?)\Z"
_DIVISOR = r"// *\(?(\w+\((?=[\w$])|[\w$][\w.]*(?= *(?:[)\],]|\r?$|[-+*/%?<>=]+ )))"
_STATEMENT_AHEAD = r"\n[ \t]{0,16}(?:\$\w{1,64} {0,4}= |\w{1,64} {0,4}= {0,4}(\w{1,64})\()"
_MAYBE_STATEMENT_AHEAD = r"\n[ \t]{0,16}\$?\w{0,64} {0,4}(?:= {0,4}\w{0,64})?\Z"


class Lexer:
    """The tokeniser: it takes a program in chunks, and hands its parser each token."""

    def __init__(self, parser: Parser) -> None:
        self.parser = parser
        self.chunks: list[str] = []
        self.length = 0
        self.skipping = False
        """Set to pass over the rest of the line."""
        self._held = self._half_character = self._quote = ""
        self._in_name = self._in_comment = False
        self._text = Growing()
        self._find_stop = _plain_stop
        self._mended = ""
        """How the open text has been mended: `guessed` at a quote, or let run over `lines`."""
        self._inside_inner_quotes = False

    def feed(self, chunk: str) -> None:
        if not chunk.isascii() or self._half_character:
            chunk = self._whole_characters(chunk)
        self.length = length = self.length + len(chunk)
        if length > PROGRAM_CHARS:
            return self.parser.refuse()
        self.chunks.append(chunk)
        if self._held:
            chunk = self._held + chunk
            if self._in_name and chunk.isidentifier() and chunk.isascii() and len(chunk) < _LONGEST:
                self._held = chunk
                return None
            self._held = ""
        elif self._quote == '"' and '"' not in chunk and "\\" not in chunk and "\n" not in chunk:
            text = self._text
            text.pieces.append(chunk)
            for sink in text.sinks:
                sink(chunk)
            return None
        return self._scan(chunk, False)

    def _whole_characters(self, chunk: str) -> str:
        """Text from JavaScript may be cut between the halves of a character."""
        chunk, self._half_character = self._half_character + chunk, ""
        if "\ud800" <= chunk[-1:] <= "\udbff":
            chunk, self._half_character = chunk[:-1], chunk[-1]
        return chunk.encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    def finish(self) -> None:
        if self._half_character:
            self._half_character = ""
            self.feed("\ufffd")
        held, self._held = self._held, ""
        self._scan(held, True)
        if self._quote:
            self._end_text("cut")
        self.skipping = self._in_comment = False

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
                if self._in_comment:
                    position = self._scan_comment(text, position, final)
                    continue
                position = text.find("\n", position)
                if position < 0:
                    break
                self.skipping = False
            token = text[position]
            kind = _KINDS.get(token, _OPERATOR)
            if kind <= _NUMBER:
                token = (_name if kind == _NAME else _number)(text, position)[0]  # type: ignore[index]
                end = position + len(token)
                if end == size and not final:
                    self._held, self._in_name = token, kind == _NAME
                    break
                if kind == _NAME:
                    parser.name(token, offset + position)
                else:
                    parser.number(token, offset + position)
                position = end
            elif kind == _MARK:
                parser.marks[token](token, offset + position)
                position += 1
            elif kind == _SPACE:
                position += 1
            elif position + 1 == size and token in '"=' and not final:
                self._held, self._in_name = token, False
                break
            elif kind == _QUOTE:
                position = self._open_text(text, position, final)
            elif kind == _NEWLINE:
                position += 1
                parser.line_start = offset + position
            elif token == "=" and text[position + 1 : position + 2] == " ":
                parser.operator(token, offset + position)
                position += 2
            else:
                position = self._other(text, position, final)
        graph = parser.graph
        if graph.heap or graph.stale:
            graph.propagate()

    def _other(self, text: str, start: int, final: bool) -> int:
        """An operator, or what takes a second look: a comment, `.5`, or a name that is not in ASCII."""
        emit: Callable[[str, int], None] = self.parser.operator
        token = text[start : start + 2]
        if token[0].isalpha():
            token, emit = _name(text, start)[0], self.parser.name  # type: ignore[index]
        elif token[0] == "." and token[1:].isdigit():
            token, emit = _number(text, start)[0], self.parser.number  # type: ignore[index]
        elif token not in _DOUBLED:
            token = token[0]
        elif text[start : start + 3] in ("===", "!=="):
            token += "="
        may_grow = token in _MAY_GROW or emit != self.parser.operator
        if start + len(token) == len(text) and may_grow and not final:
            return self._hold(text, start)
        at = self.length - len(text) + start
        if token == "`" and self.parser.awaits_value(at):
            return self._open_text(text, start, final)
        if token == "//" and self.parser.may_divide():
            line, ended, _ = text[start : start + _COMMENT_LOOKAHEAD].partition("\n")
            if not (final or ended or len(line) == _COMMENT_LOOKAHEAD):
                return self._hold(text, start)
            if divisor := re.match(_DIVISOR, line):
                self.parser.divides(divisor[1], at)
        if token in ("#", "//", "/*"):
            self.skipping, self._in_comment = True, token == "/*"
        else:
            emit(token, at)
        return start + len(token)

    def _scan_comment(self, text: str, start: int, final: bool) -> int:
        end = text.find("*/", start)
        if (line := text.rfind("\n", start, len(text) if end < 0 else end)) >= 0:
            self.parser.line_start = self.length - len(text) + line + 1
        if end < 0:
            return self._hold(text, len(text) - 1) if text[-1] == "*" and not final else len(text)
        self.skipping = self._in_comment = False
        return end + 2

    def _open_text(self, text: str, start: int, final: bool) -> int:
        quote = text[start]
        if len(text) - start > 5 and (whole := _whole_text(text, start)):
            self.parser.text(whole[1], self.length - len(text) + start)
            return whole.end()
        if quote == '"' and text[start + 1 : start + 3] in ('"', '""'):
            if text.startswith('"""', start):
                quote = '"""'
            elif not final:
                return self._hold(text, start)
        self._text = Growing()
        if self.parser.text_start(self._text, self.length - len(text) + start):
            self._quote = quote
            self._find_stop = (
                _plain_stop if quote == '"' else re.compile(f"[{_CLOSERS[quote]}\\\\\\n]").search
            )
            self._mended, self._inside_inner_quotes = "", False
        return start + len(quote)

    def _hold(self, text: str, start: int) -> int:
        self._held, self._in_name = text[start:], False
        return len(text)

    def _end_text(self, ending: str | None) -> None:
        quote, self._quote, text = self._quote, "", self._text.close()
        is_template = quote == "`" and "${" in text and ending not in ("cut", "unclosed")
        self.parser.text_end(text, "template" if is_template else ending)

    def _scan_text(self, text: str, start: int, final: bool) -> int:
        """Hand on plain text up to the next backslash, newline or quote, and then deal with that."""
        found = self._find_stop(text, start)
        if found is None:
            self._text.add(text[start:])
            return len(text)
        stop = found.start()
        if stop > start:
            self._text.add(text[start:stop])
        if text[stop : stop + 2] in _USUAL_ENDINGS and self._quote == '"' and not self._mended:
            self._quote = ""
            self.parser.text_end(self._text.close(), None)
            return stop + 1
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
            self._text.add(_ESCAPES[letter])
            return start + 2
        units = re.compile(_CODE_UNITS).match(text, start)
        if units is None:
            # As in a regular expression or a Windows path: the backslash is meant.
            self._text.add("\\")
            return start + 1
        encoded = bytes.fromhex("".join(unit for unit in units.groups() if unit))
        self._text.add(encoded.decode("utf-16-be", "replace"))
        return units.end()

    def _line_break(self, text: str, start: int, final: bool) -> int:
        """Text goes on over a line break, unless what follows shows that its closing quote is missing."""
        if self._quote != '"""':
            ahead = re.compile(_STATEMENT_AHEAD).match(text, start)
            if self._mended == "guessed" or (ahead and (not ahead[1] or self.parser.is_component(ahead[1]))):
                self._end_text("unclosed")
                return start
            if not final and re.compile(_MAYBE_STATEMENT_AHEAD).match(text, start):
                return self._hold(text, start)
            self._mended = "lines"
        self._text.add("\n")
        return start + 1

    def _closing_quote(self, text: str, start: int, final: bool) -> int:
        length = len(self._quote)
        if not final and (start + 1 == len(text) or start + length > len(text)):
            return self._hold(text, start)
        if length == 3:
            inner = not text.startswith('"""', start)
        elif self._inside_inner_quotes:
            inner, self._inside_inner_quotes = True, False
        else:
            # A word straight after a quote never follows the end of a string.
            inner = text[start + 1 : start + 2].isalnum()
            if inner:
                self._mended = "guessed"
                self._inside_inner_quotes = text[start] == '"'
        if inner:
            self._text.add(text[start])
            return start + 1
        self._end_text(self._mended or None)
        return start + length
