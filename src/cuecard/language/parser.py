"""Tokens to statements, one token at a time and with no lookahead, recovering from every slip.

    statement := name "=" expr
    expr      := names "=>" expr | or ["?" expr ":" expr]
    binary, loosest first:  || ??   &&   == !=   < > <= >= in   + -   * / %   **
    unary     := ("!" | "-") unary | primary {"." field | "[" expr "]"}
    primary   := literal | name | name "(" arguments ")" | "[" items "]" | "{" fields "}" | "(" expr ")"

A statement ends at the first token of a later line that cannot continue it. Other languages' forms are
read or refused as `habits.py` says.
"""

from __future__ import annotations

import math
from collections.abc import Callable

from cuecard.language import frames, habits
from cuecard.language.callees import mend_callee, method_call
from cuecard.language.elements import LiveElement
from cuecard.language.expressions import Broken, Expr, Literal, Names, Path, Read, Ref
from cuecard.language.frames import CONDITION, NOT, PER_ITEM, UNARY, Frame
from cuecard.language.heads import Heads
from cuecard.language.lexer import Lexer
from cuecard.language.limits import NESTING
from cuecard.language.live_frames import ElementFrame, LiveListFrame, StatementFrame
from cuecard.language.operators import PRECEDENCE, SPELLINGS
from cuecard.language.problems import ERROR, WARNING
from cuecard.language.scope import Scope
from cuecard.language.terms import Growing
from cuecard.language.values import FAULT
from cuecard.language.vocabulary import Component

_KEYWORDS = {"true": True, "false": False, "null": None, "True": True, "False": False, "None": None}
_KEYWORDS["undefined"] = None
_WORDS = {*_KEYWORDS, "not", "in"}
_WORDS_AFTER_A_VALUE = {"and", "or", "AND", "OR", "if", "in", "is", "not", *habits.AFTER_A_VALUE}
_OPENERS = {")": "(", "]": "[", "}": "{"}
_TEXT_ENDINGS = {
    "cut": (ERROR, "cut-short", "The program ends inside this text. Send the rest, with its closing quote."),
    "unclosed": (ERROR, "unclosed-text", "This text has no closing quote. Add it."),
    "guessed": (WARNING, "inner-quote", 'A quote inside this text was taken as part of it. Write it as \\".'),
}


class Parser:
    """The state machine that builds a scope's statements, a token at a time."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.graph = scope.graph
        self.lexer = Lexer(self)
        self.line_start = 0
        self.frame: Frame | None = None
        """`None` between statements."""
        self.marks: dict[str, Callable[[str, int], None]] = {
            "(": self._round,
            "[": self._square,
            "{": self._curly,
            ",": self._comma,
            **dict.fromkeys(_OPENERS, self._closer),
        }
        self._heads = Heads(self)
        self._statement = StatementFrame(scope, None, 0)
        self._callees = self.graph.vocabulary.callees
        self._depth = self._indent = 0
        self._text_at = 0
        self._member_at = 0
        """Where a `.` stands that awaits its field."""

    def is_component(self, name: str) -> bool:
        return name in self.graph.vocabulary.components

    # Statements

    def start_statement(self, name: str, at: int) -> None:
        self._indent = at - self.line_start
        self._statement.start(self.scope.define(name, at))
        self.frame = self._statement
        if self.graph.steps < 0:
            self._abandon(
                at, "The program takes more work than the evaluation budget allows. Define each name once."
            )
            self._heads.halted = True

    def _end_statement(self, end: int, cut: bool = False) -> None:
        frame = self._statement
        statement = frame.statement
        statement.end = end
        if frame.operand is None and not frame.waiting:
            if not cut:
                frame.fault("syntax", frame.at, f"{statement.cell.name} has no value. Write one after the =.")
            frame.operand = Literal(FAULT, frame.at)
        if frame.published and type(frame.operand) is Literal and not frame.waiting and not self._member_at:
            frame.operand = None
        else:
            self._end_item(frame, cut)
        if frame.suspect:
            self.graph.suspect(statement.cell)
        self.frame = None

    def _unwind(self, end: int, cut: bool) -> None:
        """Close every open bracket, and then the statement."""
        while (frame := self.frame) is not None and frame.closer:
            frame.suspect = True
            self._close(frame, cut)
        self._end_statement(end, cut)

    def _recover(self, end: int) -> None:
        """Something that can only follow this statement has been met."""
        frame = self.frame
        assert frame is not None
        if frame.closer and not frame.stray:
            message = (
                f"This {_OPENERS[frame.closer]} is never closed. "
                f"Add {self._closers()} before the next statement."
            )
            self.graph.report(WARNING, "unclosed-bracket", frame.at, message)
        self._unwind(end, cut=False)

    def _closers(self) -> str:
        closers, frame = "", self.frame
        while frame is not None:
            closers, frame = closers + frame.closer, frame.parent
        return closers

    def _abandon(self, at: int, why: str) -> None:
        assert self.frame is not None
        self.frame.fault("limit", at, why)
        # Half a formula would only give further errors. Blocks that have been drawn stay.
        while not self.frame.takes_call:
            self._depth -= 1
            self.frame = self.frame.parent
            self.frame.operand, self.frame.suspect = Broken(at), True
        self._unwind(at, cut=True)
        self._heads.skip_to_next_statement()

    def refuse(self) -> None:
        """The program has passed its longest length."""
        self.scope.refused = True
        self.scope.touched.add("")

    def finish(self, whole: bool = False) -> None:
        """The text ends. Only now is something unfinished a fault: it was cut off, unless it is `whole`."""
        self.lexer.finish()
        frame, end = self.frame, self.lexer.length
        if frame is None:
            self._heads.finish()
        elif frame.closer and not frame.stray and not whole:
            if not any(
                note.code == "cut-short" for note in self.graph.syntax_notes[-1:] if note.at > frame.at
            ):
                message = (
                    f"The program ends inside this {_OPENERS[frame.closer]}. Send the rest, "
                    f"or add {self._closers()}."
                )
                self.graph.report(ERROR, "cut-short", frame.at, message)
            self._unwind(end, cut=True)
        else:
            self._recover(end)
        self.line_start = end

    # Values

    def _make_room(self, frame: Frame, at: int) -> Frame | None:
        """A value follows a value. Returns the frame that takes it, or `None` if the statement is over."""
        goes_on = frame.closer or frame.line == self.line_start
        if (
            type(word := frame.operand) is Ref
            and word.name in habits.BEFORE_A_VALUE
            and frame.line == self.line_start
        ):
            frame.refuse(word.at, habits.BEFORE_A_VALUE[word.name])
        elif goes_on and type(word) is Literal and type(word.value) is str and word.value[-1:].isspace():
            frame.refuse(at, habits.JOIN)  # Text that ends in a space lacks a +, not a comma.
        if goes_on and frame.refused:
            frame.operand = None
            return frame
        if frame.closer:
            self._end_item(frame)
            frame.gap = at
            return frame
        if frame.line == self.line_start:
            self._junk(frame, at)
        else:
            self._end_statement(self.line_start)
        return None

    def _junk(self, frame: Frame, at: int) -> None:
        frame.fault(
            "junk",
            at,
            "The rest of this line was left out. Check the brackets, and give each statement a line.",
        )
        if isinstance(frame, StatementFrame) and type(frame.begun) is LiveElement:
            self.graph.suspect(frame.begun)
        self._end_statement(at)
        self.lexer.skipping = True

    def name(self, name: str, at: int) -> None:
        frame = self.frame
        if frame is not None and frame.operand is not None:
            if self._member_at:
                frame.operand = frames.step_into(frame.operand, name, self._member_at)
                self._member_at, frame.line = 0, self.line_start
                return None
            if frame.line != self.line_start and not frame.closer:
                self._end_statement(self.line_start)
                return self._heads.name(name, at)
            if name in _WORDS_AFTER_A_VALUE:
                return self._word_after_a_value(frame, name, at)
            if type(word := frame.operand) is Ref and word.name == "lambda":
                return frame.push(PER_ITEM, "lambda", [name], word.at)
            frame = self._make_room(frame, at)
        if frame is None:
            return self._heads.name(name, at)
        frame.operand = self._word(frame, name, at) if name in _WORDS else Ref(name, at)
        frame.line = self.line_start
        return None

    def _word(self, frame: Frame, word: str, at: int) -> Expr | None:
        """A keyword where a value is due. `not` and `in` may be the second half of an operator."""
        if word in _KEYWORDS:
            return Literal(_KEYWORDS[word], at)
        if word == "in":
            return None if frame.last_symbol == "not in" else Ref(word, at)
        if frame.last_symbol == "==":
            precedence, _, left, at = frame.pop()
            frame.push(precedence, "!=", left, at)
        else:
            frame.push(NOT, word, None, at)
        return None

    def _word_after_a_value(self, frame: Frame, word: str, at: int) -> None:
        if word == "if":
            return frame.push(CONDITION, word, frame.reduce(CONDITION + 1), at)
        if word not in habits.AFTER_A_VALUE:
            return self.operator(word, at)
        test = frame.reduce(CONDITION + 1)
        if word == "else" and frame.last_symbol == "if":
            return frame.push(CONDITION, ":", (test, frame.pop()[2]), at)
        return frame.refuse(at, habits.AFTER_A_VALUE[word])

    def number(self, token: str, at: int) -> None:
        frame = self._frame_for_value(at)
        if frame is not None:
            try:
                value = float(token)
            except ValueError:
                value = math.inf
            if math.isfinite(value):
                frame.operand = Literal(value, at)
            else:
                frame.fault(
                    "syntax", at, f"{token[:40]} is no number. Write digits alone, or put it in quotes."
                )
                frame.operand = Broken(at)
            frame.line = self.line_start

    def awaits_value(self, at: int) -> bool:
        """Whether a backtick here opens text, and is no fence."""
        frame = self.frame
        return frame is not None and frame.operand is None and at - self.line_start > self._indent

    def may_divide(self) -> bool:
        """Whether a `//` here follows what could be a number."""
        frame = self.frame
        if frame is None or frame.line != self.line_start or frame.operand is None:
            return False
        operand = frame.operand
        return type(operand.value) is float if type(operand) is Literal else type(operand) is not Read

    def divides(self, divisor: str, at: int) -> None:
        """A comment starts as a divisor would. A name is one only if the card may have it."""
        assert self.frame is not None
        known = divisor in self.scope.names and divisor != self._statement.statement.cell.name
        if known or not divisor[0].isalpha() or divisor.endswith("(") or divisor[1:2] == ".":
            self.frame.fault(habits.OTHER_LANGUAGE, at, habits.FLOOR_DIVISION)

    def _frame_for_value(self, at: int) -> Frame | None:
        frame = self.frame
        if frame is not None and frame.operand is not None:
            frame = self._make_room(frame, at)
        if frame is None:
            self._heads.other("", at)
        return frame

    def text(self, value: str, at: int) -> None:
        frame = self._frame_for_value(at)
        if frame is not None:
            if frame.takes_text and not frame.waiting:
                frame.begin(value, at)
            frame.operand = Literal(value, at)
            frame.line = self.line_start

    def text_start(self, text: Growing, at: int) -> bool:
        """Returns whether the quote does start text, and not a line to skip."""
        frame = self.frame
        if frame is None or frame.operand is not None:
            frame = self._frame_for_value(at)
        self._text_at = at
        if frame is not None and frame.takes_text and not frame.waiting:
            frame.begin(text, at)
        return frame is not None

    def text_end(self, text: str, ending: str | None) -> None:
        frame = self.frame
        assert frame is not None
        frame.operand = Literal(text, self._text_at)
        frame.line = self.line_start
        if not frame.waiting:
            frame.complete(text)
        if ending == "lines":
            message = "This text runs over several lines. Write a line break as \\n."
            self.graph.report(WARNING, "line-break-in-text", self._text_at, message)
        elif ending == "template":
            frame.refuse(self._text_at, habits.joined(text))
        elif ending:
            severity, code, message = _TEXT_ENDINGS[ending]
            frame.fault(code, self._text_at, message, severity)
            frame.stray = ending == "unclosed"

    # Brackets

    def _open(self, frame: Frame) -> None:
        self.frame = frame
        self._depth += 1
        if self._depth > NESTING:
            self._abandon(
                frame.at,
                f"Brackets may nest {NESTING} deep. Move the inner parts to statements of their own.",
            )

    def _round(self, mark: str, at: int) -> None:
        frame = self.frame
        if frame is None:
            if not self._heads.call():
                return self._heads.other(mark, at)
            frame = self.frame
        if frame is not None and type(ref := frame.operand) is Ref and frame.line == self.line_start:
            frame.operand = None
            callee = self._callees.get(ref.name) or mend_callee(frame, ref)
            if type(callee) is Component and frame.takes_call and not frame.waiting:
                element = LiveElement(self.graph, callee, ref.at)
                frame.begin(element, ref.at)
                return self._open(ElementFrame(self.scope, frame, element, at))
            return self._open(frames.CallFrame(self.scope, frame, callee, ref.at, at))
        if frame is not None and type(path := frame.operand) is Path and frame.line == self.line_start:
            frame.operand = None
            return self._open(method_call(frame, path, at))
        frame = self._frame_for_value(at)
        return self._open(frames.GroupFrame(self.scope, frame, at)) if frame else None

    def _square(self, mark: str, at: int) -> None:
        frame = self.frame
        if frame is not None and (base := frame.operand) is not None and frame.line == self.line_start:
            frame.operand, self._member_at = None, 0
            return self._open(frames.IndexFrame(self.scope, frame, base, at))
        frame = self._frame_for_value(at)
        if frame is None:
            return None
        if frame.takes_list and not frame.waiting:
            live = LiveListFrame(self.scope, frame, at)
            frame.begin(live.list, at)
            return self._open(live)
        return self._open(frames.ListFrame(self.scope, frame, at))

    def _curly(self, mark: str, at: int) -> None:
        frame = self._frame_for_value(at)
        if frame is not None:
            self._open(frames.ObjectFrame(self.scope, frame, at))

    def _comma(self, mark: str, at: int) -> None:
        frame = self.frame
        if frame is None:
            self._heads.other(mark, at)
        elif frame.closer:
            if frame.operand is None and not frame.waiting and frame.key is None:
                frame.fault(
                    "syntax", at, "Nothing stands before this comma. Write null to skip a value.", WARNING
                )
                frame.operand = Literal(None, at)
            self._end_item(frame)

    def _closer(self, mark: str, at: int) -> None:
        frame = self.frame
        if frame is None:
            self._heads.other(mark, at)
        elif frame.closer == mark:
            self._close(frame, False)
        elif frame.closer:
            frame.stray = True
            frame.fault(
                "stray-bracket", at, f"Found {mark} where {frame.closer} is due. Match the brackets.", WARNING
            )
        else:
            self.graph.report(WARNING, "stray-bracket", at, f"This {mark} closes nothing. Remove it.")

    def _close(self, frame: Frame, cut: bool) -> None:
        if frame.operand is not None or frame.waiting or frame.key is not None:
            self._end_item(frame, cut)
        self._depth -= 1
        parent = self.frame = frame.parent
        parent.operand = frame.finish(cut)
        parent.line = self.line_start

    def _end_item(self, frame: Frame, cut: bool = False) -> None:
        expr = frame.operand
        if expr is None or frame.waiting or frame.gap or self._member_at:
            expr = self._mend_item(frame, cut)
        frame.take(expr)
        frame.operand = frame.key = None

    def _mend_item(self, frame: Frame, cut: bool) -> Expr:
        if frame.operand is None and not cut and frame.waiting:
            symbols = [symbol for _, symbol, _, _ in frame.waiting[-2:]]
            if symbols[-1] == "lambda" or symbols in (["+", "+"], ["-", "-"]):
                frame.refuse(frame.waiting[-1][3], habits.ARROW if symbols[-1] == "lambda" else habits.SET)
        if frame.waiting and frame.refused:
            at, frame.waiting = frame.waiting[0][3], None
            frame.gap = self._member_at = 0
            return Broken(at)
        if frame.gap:
            frame.fault("missing-comma", frame.gap, "A comma is missing before this. Add it.", WARNING)
            frame.gap = 0
        if self._member_at:
            frame.fault(
                "dangling-operator", self._member_at, "This . has no field after it. Add one, or remove it."
            )
            self._member_at = 0
        if frame.operand is None and frame.waiting:
            advice = habits.PERCENT if frame.is_after_percent else None
            precedence, symbol, left, at = frame.waiting.pop()
            if not cut:
                advice = advice or f"{symbol} has no value after it. Add one, or remove it."
                frame.fault("dangling-operator", at, advice)
            frame.operand = left if precedence > CONDITION and left is not None else Broken(at)
        elif frame.operand is None:
            if not cut:
                frame.fault("syntax", frame.key_at, f"{frame.key} has no value. Add one.")
            frame.operand = Broken(frame.key_at)
        return frame.reduce(PER_ITEM)

    # Operators

    def operator(self, symbol: str, at: int) -> None:
        frame = self.frame
        if frame is None:
            return self._heads.other(symbol, at)
        symbol = SPELLINGS.get(symbol, symbol)
        operand = frame.operand
        if symbol == "=" or symbol == ":":
            return self._separator(frame, symbol, at)
        if symbol == "`" and at - self.line_start <= self._indent:
            self._recover(self.line_start)
            return self._heads.other(symbol, at)
        if operand is None:
            if frame.is_after_percent:
                return frame.refuse(at, habits.PERCENT)
            if symbol in ("!", "-", "+"):
                return frame.push(UNARY, symbol, None, at)
            if symbol == "." and frame.waiting and frame.waiting[-1][1:4:2] == ("?", at - 1):
                # `a?.b` means what `a.b` does here.
                frame.operand, self._member_at = frame.waiting.pop()[2], at
                return None
        elif not frame.closer and (
            symbol == ";" or (frame.line != self.line_start and not self._continues(frame, symbol))
        ):
            self._end_statement(at if symbol == ";" else self.line_start)
            return None if symbol == ";" else self._heads.other(symbol, at)
        elif symbol in PRECEDENCE:
            left = operand if symbol == "**" else frame.reduce(PRECEDENCE[symbol])
            return frame.push(PRECEDENCE[symbol], symbol, left, at)
        elif symbol == ".":
            self._member_at = at
            return None
        elif symbol == "?":
            return frame.push(CONDITION, symbol, frame.reduce(CONDITION + 1), at)
        elif symbol == "=>":
            items = operand.items if type(operand) is Names else [operand]
            names = [item.name for item in items if type(item) is Ref]
            if len(names) == len(items) <= 2:
                return frame.push(PER_ITEM, symbol, names, operand.at)
        return self._unexpected(frame, symbol, at)

    def _continues(self, frame: Frame, symbol: str) -> bool:
        """After a block, a line that starts with - or * is a Markdown list, not arithmetic."""
        is_block = type(frame.operand) is Literal and type(frame.operand.value) is LiveElement
        return not is_block and (symbol in PRECEDENCE or symbol in "?.")

    def _separator(self, frame: Frame, symbol: str, at: int) -> None:
        operand = frame.operand
        if symbol == ":" and operand is not None and frame.waiting:
            while frame.last_symbol not in ("?", "", None):
                operand = frame.operand = frame.apply(operand)
            if frame.last_symbol == "?":
                return frame.push(CONDITION, symbol, (frame.pop()[2], operand), at)
        elif symbol == ":" and frame.last_symbol == "lambda":
            return frame.push(PER_ITEM, "=>", *frame.pop()[2:])
        elif symbol == ":" and frame.last_symbol == "not":
            operand = frame.operand = Ref("not", frame.pop()[3])  # It was a field's name.
        if symbol == "=" and type(operand) is Ref:
            starts_line = 0 <= operand.at - self.line_start <= self._indent
            if starts_line and (frame.key is not None or not frame.awaits(operand.name)):
                frame.operand, frame.gap = None, 0
                self._recover(self.line_start)
                return self.start_statement(operand.name, operand.at)
        if symbol == "=" and frame.closer == ")" and type(operand) is Ref and operand.name[0] == "$":
            return frame.refuse(at, habits.SET)
        if frame.keyed and frame.key is None and not frame.waiting:
            if type(operand) is Ref:
                frame.key = operand.name
            elif type(operand) is Literal and type(frame) is frames.ObjectFrame:
                frame.key = frames.field_name(operand.value)
            if operand is not None and frame.key is not None:
                frame.key_at, frame.operand = operand.at, None
                return None
        if symbol == "=" and operand is not None and frame.closer and not frame.refused:
            frame.fault(
                "syntax", at, "Found = inside a value. Write == to compare, or set($name, …) to change state."
            )
            return self.operator("==", at)
        return self._unexpected(frame, symbol, at)

    def _unexpected(self, frame: Frame, symbol: str, at: int) -> None:
        if frame.refused:
            return None
        advice = (habits.AS_A_VALUE if frame.operand is None else habits.AS_AN_OPERATOR).get(symbol)
        if symbol == ":" and type(frame) is frames.IndexFrame:
            advice = habits.SLICE
        elif symbol == "=" and frame.operand is None and frame.last_symbol in ("+", "-", "*", "/"):
            advice = habits.SET
        if advice:
            frame.refuse(at, advice)
            frame.line = self.line_start
            return None
        if not frame.closer and frame.operand is not None:
            return self._junk(frame, at)
        shown = symbol if symbol.isprintable() else f"U+{ord(symbol):04X}"
        wanted = "a value" if frame.operand is None else f"a comma or {frame.closer}"
        return frame.fault(
            "syntax", at, f"Found {shown} where {wanted} is due. Remove it, or put text in quotes."
        )
