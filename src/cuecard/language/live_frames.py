"""The frames that hand each item on as it comes, and even the open text, list or call that it starts with.

They are the statement, and each component call or list that stands where a block or its argument can.
"""

from __future__ import annotations

from typing import Any

from cuecard.language.elements import Argument, LiveElement
from cuecard.language.expressions import (
    Expr,
    Literal,
    Read,
)
from cuecard.language.frames import Frame
from cuecard.language.linker import Linker
from cuecard.language.lists import LiveList
from cuecard.language.scope import Scope, Statement
from cuecard.language.terms import Growing


class StatementFrame(Frame):
    """The value after a statement's `=`."""

    __slots__ = ("begun", "published", "statement")

    takes_text = takes_list = takes_call = True

    statement: Statement
    begun: Any

    def start(self, statement: Statement) -> None:
        """One frame serves each statement in turn."""
        self.statement, self.at = statement, statement.at
        self.begun = None
        self.suspect = self.stray = self.published = False

    def begin(self, start: Any, at: int) -> None:
        self.begun, statement = start, self.statement
        if statement.held_back:
            return
        cell = statement.cell
        if type(start) is LiveElement:
            self.published = True
            cell.publish(start)
        elif type(start) is str:
            whole = Growing()
            whole.pieces.append(start)
            cell.offer(whole)
        else:
            cell.offer(start)

    def take(self, expr: Expr) -> None:
        cell = self.statement.cell
        if type(expr) is Literal:
            cell.publish(expr.value)
            return
        # Even a bare name gets a formula: a long chain of them must spread through the queue, not the stack.
        follows = expr.cell if type(expr) is Read else Linker(self.scope).formula(expr)
        source = follows if type(follows) is LiveList else None
        if cell.value is self.begun:
            cell.publish(follows.value)
        if cell.source is not source:
            cell.offer(source)
        follows.subscribe(cell, self.statement)
        cell.publish(follows.value)


class ElementFrame(Frame):
    """A component's arguments, each placed as it comes."""

    __slots__ = ("argument", "element")

    closer = ")"
    keyed = takes_text = takes_list = takes_call = True

    def __init__(self, scope: Scope, parent: Frame, element: LiveElement, at: int) -> None:
        Frame.__init__(self, scope, parent, at)
        self.element = element
        self.argument: Argument | None = None

    def awaits(self, name: str) -> bool:
        return self.element.awaits(name)

    def begin(self, start: Any, at: int) -> None:
        argument = self.argument = self.element.argument(self.key, self.key_at if self.key else at)
        kind = type(start)
        if kind is LiveList:
            argument.follow(start)
        elif kind is LiveElement:
            argument.give(start, True)
        elif (param := argument.param) and param.streams and param.exact is str:
            if kind is str:
                argument.give(start, True)
            else:
                argument.source = start
                self.element.place(argument)

    def complete(self, text: str) -> None:
        argument = self.argument
        if argument is not None and argument.source is not None:
            argument.value, argument.literal = text, True
            self.element.place(argument)
            argument.source = None

    def take(self, expr: Expr) -> None:
        argument, self.argument = self.argument, None
        if argument is None:
            argument = self.element.argument(self.key, self.key_at if self.key else expr.at)
        if type(expr) is Literal:
            if argument.value is not expr.value:
                argument.value, argument.literal = expr.value, True
                self.element.place(argument)
        elif type(expr) is not Read:
            argument.follow(self.cell(expr))

    def finish(self, cut: bool) -> Expr:
        element = self.element
        element.close(cut)
        if element.spec.followed_up:
            self.scope.follow_up(element)
        if self.suspect:
            self.scope.graph.suspect(element)
        return Literal(element, element.at)


class LiveListFrame(Frame):
    """A list whose items are handed on as they come."""

    __slots__ = ("begun", "list")

    closer = "]"
    takes_call = True

    def __init__(self, scope: Scope, parent: Frame, at: int) -> None:
        super().__init__(scope, parent, at)
        self.list = LiveList(scope.graph, at)
        self.begun = False

    def begin(self, start: Any, at: int) -> None:
        self.begun = True
        self.list.add(start, at)

    def take(self, expr: Expr) -> None:
        if type(expr) is Literal:
            if not self.begun:
                self.list.add(expr.value, expr.at)
        else:
            if self.begun:
                self.list.take_back()
            self.list.add_cell(self.cell(expr), expr.at)
        self.begun = False

    def finish(self, cut: bool) -> Expr:
        self.list.close()
        if self.suspect:
            self.scope.graph.suspect(self.list)
            self.parent.suspect = True
        return Read(self.list, self.at)
