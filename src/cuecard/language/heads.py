"""Between statements: telling `name =` from fences, prose and statements that lack their `=`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from cuecard.language import habits
from cuecard.language.problems import ERROR, WARNING

if TYPE_CHECKING:
    from cuecard.language.parser import Parser

_DECLARATIONS = ("const", "let", "var", "export")
_CHANGES = frozenset(".[+-*/,")


class Heads:
    """The words with which a line starts, until they prove to be a statement's name or not."""

    def __init__(self, parser: Parser) -> None:
        self.parser = parser
        self.halted = False
        """Set when no further statement may start."""
        self._words: list[tuple[str, int]] = []
        self._quiet = False
        self._unnamed = 0
        self._statements_before_prose = -1

    def name(self, name: str, at: int) -> None:
        if self.parser.lexer.skipping:
            return
        words = self._words
        if words:
            if words[0][1] < self.parser.line_start:
                self.finish()
            elif words[0][0] in _DECLARATIONS:
                words.clear()
            elif len(words) > 1 or not self.parser.is_component(name):
                self._skip_line(at, habits.ONE_NAME if name in habits.TYPES and self._is_known() else None)
                return
        words.append((name, at))

    def other(self, symbol: str, at: int) -> None:
        words = self._words
        if self.parser.lexer.skipping:
            return None
        if symbol == "=" and len(words) == 1 and not self.halted:
            self._quiet = False
            name, start = words.pop()
            return self.parser.start_statement(name, start)
        if words and words[0][1] < self.parser.line_start:
            self.finish()
        if symbol == "`" and not words:
            self.parser.lexer.skipping = True
        elif symbol in _CHANGES and self._is_known():
            change = habits.SET if words[0][0][0] == "$" else habits.ASSIGNMENT
            self._skip_line(at, habits.ONE_NAME if symbol == "," else change)
        elif symbol != (":" if words else ";"):
            self._skip_line(at)
        return None

    def call(self) -> bool:
        """A ( follows the words so far. Starts a statement if they are a component's call."""
        words, parser = self._words, self.parser
        if not words or self._quiet or self.halted or not parser.is_component(words[-1][0]):
            return False
        (name, start), (component, at) = words[0], words[-1]
        if len(words) == 1:
            self._unnamed += 1
            root = parser.graph.vocabulary.root
            is_root = root is not None and root.name == component and "root" not in parser.scope.names
            name = "root" if is_root else f"{component.lower()}_{self._unnamed}"
        words.clear()
        parser.start_statement(name, start)
        message = f"A statement needs a name and =. Write {name} = {component}(…)."
        parser.graph.report(WARNING, "missing-equals", start, message)
        parser.name(component, at)
        return True

    def skip_to_next_statement(self) -> None:
        self._quiet = self.parser.lexer.skipping = True

    def finish(self) -> None:
        """The words so far were all of their line."""
        if self._words:
            self._report(self._words[0][1])

    def _is_known(self) -> bool:
        """Whether the line starts with one of the card's names, and so is no prose."""
        return len(self._words) == 1 and self._words[0][0] in self.parser.scope.names

    def _skip_line(self, at: int, advice: str | None = None) -> None:
        word, at = self._words[0] if self._words else ("", at)
        advice = advice or habits.AS_A_STATEMENT.get(word)
        if advice and not self._quiet:
            self.parser.graph.report(ERROR, habits.OTHER_LANGUAGE, at, f"This line was skipped. {advice}")
            self._quiet = True
        self._report(at)
        self.parser.lexer.skipping = True

    def _report(self, at: int) -> None:
        self._words.clear()
        statements = len(self.parser.scope.statements)
        if not self._quiet and statements != self._statements_before_prose:
            self._statements_before_prose = statements
            message = (
                "This line is no statement, and was skipped. Write name = value, or start a comment with #."
            )
            self.parser.graph.report(WARNING, "not-a-statement", at, message)
