"""One version of a program: text in; a root, state and problems out."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Collection, Sequence
from typing import Any

from cuecard.language import limits
from cuecard.language.graph import Graph
from cuecard.language.habits import OTHER_LANGUAGE
from cuecard.language.lists import LiveList
from cuecard.language.parser import Parser
from cuecard.language.placeholders import placeholders
from cuecard.language.problems import ERROR, GUESS, Note, Problem
from cuecard.language.review import Review
from cuecard.language.scope import Scope, SourceCell
from cuecard.language.types import BlocksType, BlockType
from cuecard.language.values import Items
from cuecard.language.vocabulary import Vocabulary
from cuecard.patterns import pattern

_MOST_PROBLEMS = 100
_ABOUT_A_NAME = ("unused", "unattached", "undefined-name", "unknown-function")
_WORD = pattern(r"[\w$]+")
_TOP = BlocksType(BlockType())


class Program:
    """One version of a card's text, parsed and running.

    `earlier` holds the statements of a version that this one edits; `held` is the person's state.
    """

    def __init__(self, vocabulary: Vocabulary, held: dict[str, Any], earlier: Sequence[str] = ()) -> None:
        self.graph = Graph(vocabulary)
        self.scope = Scope(self.graph, held)
        self._parser = Parser(self.scope)
        self._lexer = self._parser.lexer
        self.feed = self._lexer.feed
        self._top = LiveList(self.graph, 0)
        self._top.add_cell(self.scope.name("root"), 0)
        self.top = self._top.feed(_TOP, "root")
        """The blocks to draw: the root, and at the end those that nothing refers to."""
        for statement in earlier:
            self.feed(statement.removesuffix("\n"))
            self._parser.finish(whole=statement.endswith("\n"))
            self.feed("\n")
        self.scope.own_text_starts = self._lexer.length
        self.graph.propagate()

    @property
    def length(self) -> int:
        return self._lexer.length

    @property
    def refused(self) -> bool:
        return self.scope.refused

    def end_text(self) -> list[SourceCell]:
        """Returns the sources that must be supplied before `review`."""
        if self.refused:
            return []
        self._parser.finish()
        self.graph.propagate()
        self.graph.stale += self.graph.until_the_end or ()
        self.graph.until_the_end = None
        self.graph.propagate()
        return [cell for cell in self.scope.sources if cell.statement.current]

    def supply(self, cell: SourceCell, value: Any, size: int, notes: list[tuple[str, str]]) -> None:
        """Give a source its value and its problems, as (severity, message). `size` is in bytes."""
        graph = self.graph
        graph.source_bytes += size
        graph.steps += size * limits.STEPS_PER_SOURCE_BYTE
        if isinstance(value, list):
            # Its bytes bound its size, so only a few items are walked, for the depth.
            value = Items(value)
            value.size, value.depth = len(value) + size // 2, graph.sizes.measure(value[:8])[1]
        graph.note(cell, [Note(severity, "source", cell.at, message) for severity, message in notes])
        cell.publish(value)
        graph.propagate()

    def review(
        self, parked: Collection[str] = (), appended: Collection[str] = ()
    ) -> tuple[list[str], list[str]]:
        """Settle what is left. Returns the unattached names that are drawn, and those that are not."""
        review = Review(self.scope)
        review.resolve()
        drawn, undrawn = review.unattached(parked, appended)
        root = self.scope.name("root")
        if root.statement is None:
            root.publish(None)
        for cell in drawn:
            self._top.add_cell(cell, 0)
        self.graph.propagate()
        review.shared_names()
        review.bindings()
        self.graph.syntax_notes += placeholders(self.scope, "".join(self._lexer.chunks))
        review.elements()
        return [cell.name for cell in drawn], undrawn

    def statements(self) -> list[str]:
        """The text of each statement that counts, from which a later version can start."""
        text, statements = "".join(self._lexer.chunks), [] if self.refused else self.scope.statements
        nexts = [statement.at for statement in statements[1:]] + [len(text)]
        # What follows a statement on its last line goes with it, since that may be why it is not trusted.
        return [
            text[statement.at : text.find("\n", statement.end - 1, following) + 1 or following]
            for statement, following in zip(statements, nexts, strict=False)
            if statement.current
        ]

    def own_text(self) -> str:
        """The text of this version, without the statements that it inherits."""
        return "".join(self._lexer.chunks)[self.scope.own_text_starts :]

    def standing_errors(self) -> list[Problem]:
        """The errors and guesses that the present values give."""
        errors: set[Note] = set()
        for owner, notes in self.graph.notes.items():
            # A press is over, and which loose blocks are drawn depends on earlier versions.
            if type(owner) is not tuple or (
                owner[1] != "press" and getattr(owner[0], "type", None) is not _TOP
            ):
                errors.update(note for note in notes if note.severity == ERROR and note.code != "source")
                errors.update(note for note in notes if note.code == GUESS)
        if errors:  # Some may be echoes of these.
            errors.update(note for note in self.graph.syntax_notes if note.code == OTHER_LANGUAGE)
        return [problem for problem in self._placed(errors) if problem.code != OTHER_LANGUAGE]

    def problems(self, more: Sequence[Note] = ()) -> list[Problem]:
        if self.refused:
            megabytes = limits.PROGRAM_CHARS // 10**6
            message = (
                f"A program may be {megabytes} MB long, and this one is longer. Show large data with read()."
            )
            return [Problem(ERROR, "limit", None, 1, 1, message)]
        graph = self.graph
        notes = {
            *graph.syntax_notes,
            *more,
            *(n for owner, ns in graph.notes.items() if owner != (self.top, 0) for n in ns),
        }
        return self._placed(notes)

    def _placed(self, notes: set[Note]) -> list[Problem]:
        if not notes:
            return []
        statements = self.scope.statements
        starts = [statement.at for statement in statements]
        text = "".join(self._lexer.chunks)
        lines = [0, *(found.end() for found in re.finditer("\n", text))]
        notes = self._without_echoes(notes, starts, lines, text)
        own_start = self.scope.own_text_starts
        problems, said = [], set()
        for note in sorted(notes, key=lambda note: (note.severity, note.at, note.code, note.message)):
            index = bisect_right(starts, note.at) - 1
            skipped = note.code == "not-a-statement" or (
                note.code == OTHER_LANGUAGE
                and index >= 0
                and starts[index] < statements[index].end <= note.at
            )
            statement = statements[index] if index >= 0 and not skipped else None
            if statement and not statement.current and note.code != "limit":
                continue
            inherited = statement is not None and note.at < own_start
            if inherited and note.severity != ERROR:
                continue
            line = bisect_right(lines, note.at)
            if (line, note.message) in said:
                continue
            said.add((line, note.message))
            first_line = bisect_right(lines, statement.at if statement and inherited else own_start)
            name = statement.cell.name if statement else None
            column = note.at - lines[line - 1] + 1
            problems.append(
                Problem(note.severity, note.code, name, line - first_line + 1, column, note.message)
            )
            if len(problems) == _MOST_PROBLEMS:
                break
        return sorted(problems, key=lambda problem: (problem.line, problem.column))

    def _without_echoes(self, notes: set[Note], starts: list[int], lines: list[int], text: str) -> set[Note]:
        """Another language's form is its line's only problem, and the names in it count as used."""
        statements, firsts = self.scope.statements, dict[int, Note]()
        for note in sorted(note for note in notes if note.code == OTHER_LANGUAGE):
            firsts.setdefault(bisect_right(lines, note.at), note)
        if not firsts:
            return notes
        ends = [*lines, len(text)]
        # What a skipped line was to define is not undefined by any fault of its readers.
        words = {word for line in firsts for word in _WORD.findall(text, lines[line - 1], ends[line])}
        for index in {bisect_right(starts, note.at) - 1 for note in firsts.values()} - {-1}:
            words.update(_WORD.findall(text, statements[index].at, statements[index].end))

        def is_echo(note: Note) -> bool:
            word = _WORD.match(text, note.at) if note.code in _ABOUT_A_NAME else None
            return (
                bool(word and word[0] in words) or firsts.get(bisect_right(lines, note.at), note) is not note
            )

        return {note for note in notes if not is_echo(note)}
