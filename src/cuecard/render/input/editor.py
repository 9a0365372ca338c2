"""The text and caret of one field, edited with the keys of readline."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from unicodedata import category

from cuecard.nodes.text import clean
from cuecard.render.input.keys import typed

_LONGEST_GRAPHEME = 64
_UNDO_STEPS = 100
# Terminals that tell these apart send one of the later ones for the first.
_UNDO = ("ctrl+_", "ctrl+-", "ctrl+shift+-", "ctrl+shift+_")


def _in_word(character: str) -> bool:
    return character == "_" or category(character)[0] in "LNM"


class Editor:
    """The text of one field while it is being edited.

    `caret` is an index into `text`, and keys move it by whole graphemes.
    """

    def __init__(self, text: str = "", multiline: bool = False) -> None:
        self.text = text
        self.caret = len(text)
        self.multiline = multiline
        self._killed = ""
        self._history: deque[tuple[str, int]] = deque(maxlen=_UNDO_STEPS)
        self._typing_at = -1

    def key(self, name: str) -> bool:
        """Act on a key. False if it means nothing here."""
        if text := typed(name):
            self.insert(text)
        elif name in _MOVES:
            self.caret = _MOVES[name](self)
        elif name in _DELETIONS:
            start, end = sorted((self.caret, _DELETIONS[name](self)))
            if name not in ("backspace", "delete", "ctrl+d") and start < end:
                self._killed = self.text[start:end]
            self.replace(start, end, "")
        elif name == "ctrl+y":
            self.insert(self._killed)
        elif name in _UNDO:
            self.undo()
        elif self.multiline and name in ("enter", "shift+enter", "alt+enter", "ctrl+j"):
            self.insert("\n")
        elif self.multiline and name in ("up", "ctrl+p", "down", "ctrl+n"):
            return self._change_line(name in ("down", "ctrl+n"))
        else:
            return False
        return True

    def insert(self, text: str) -> None:
        self.replace(self.caret, self.caret, text)

    def replace(self, start: int, end: int, text: str) -> None:
        text = clean(text.replace("\r\n", "\n").replace("\r", "\n"))
        if not self.multiline:
            text = text.strip("\n").replace("\n", " ").replace("\t", " ")
        if start == end and not text:
            return
        # The letters of one word are undone together.
        letter = start == end and len(text) == 1 and not text.isspace()
        if not (letter and start == self._typing_at):
            self._history.append((self.text, self.caret))
        self.text = self.text[:start] + text + self.text[end:]
        self.caret = start + len(text)
        self._typing_at = self.caret if letter else -1

    def adopt(self, text: str) -> None:
        """Take text that came from elsewhere. A caret at the end stays at the end."""
        self.caret = len(text) if self.caret == len(self.text) else min(self.caret, len(text))
        self.text = text

    def undo(self) -> None:
        if self._history:
            self.text, self.caret = self._history.pop()
            self._typing_at = -1

    def _left(self) -> int:
        before = _graphemes(self.text[max(0, self.caret - _LONGEST_GRAPHEME) : self.caret])
        return self.caret - len(before[-1]) if before else 0

    def _right(self) -> int:
        after = _graphemes(self.text[self.caret : self.caret + _LONGEST_GRAPHEME])
        return self.caret + len(after[0]) if after else self.caret

    def _line_start(self) -> int:
        return self.text.rfind("\n", 0, self.caret) + 1

    def _line_end(self) -> int:
        end = self.text.find("\n", self.caret)
        return len(self.text) if end < 0 else end

    def _word_start(self, inside: Callable[[str], bool] = _in_word) -> int:
        at = self.caret
        for wanted in (False, True):
            while at > 0 and inside(self.text[at - 1]) == wanted:
                at -= 1
        return at

    def _word_end(self) -> int:
        at = self.caret
        for wanted in (False, True):
            while at < len(self.text) and _in_word(self.text[at]) == wanted:
                at += 1
        return at

    def _change_line(self, down: bool) -> bool:
        column = len(_graphemes(self.text[self._line_start() : self.caret]))
        neighbour = self._line_end() + 1 if down else self._line_start() - 1
        if not 0 <= neighbour <= len(self.text):
            return False
        self.caret = neighbour
        start = self._line_start()
        self.caret = start + sum(map(len, _graphemes(self.text[start : self._line_end()])[:column]))
        return True


def _graphemes(text: str) -> list[str]:
    if text.isascii():
        return list(text)
    from cuecard.render.terminal.cells import clusters

    return [cluster for cluster, _ in clusters(text)]


def _by_key(table: dict[str, Callable[[Editor], int]]) -> dict[str, Callable[[Editor], int]]:
    return {name: reach for names, reach in table.items() for name in names.split()}


_MOVES = _by_key(
    {
        "left ctrl+b": Editor._left,
        "right ctrl+f": Editor._right,
        "home ctrl+a": Editor._line_start,
        "end ctrl+e": Editor._line_end,
        "ctrl+left alt+left alt+b": Editor._word_start,
        "ctrl+right alt+right alt+f": Editor._word_end,
        "ctrl+home": lambda editor: 0,
        "ctrl+end": lambda editor: len(editor.text),
    }
)
_DELETIONS = _by_key(
    {
        "backspace ctrl+h": Editor._left,
        "delete ctrl+d": Editor._right,
        "ctrl+u": Editor._line_start,
        "ctrl+k": lambda editor: max(editor._line_end(), editor._right()),
        "ctrl+w": lambda editor: editor._word_start(lambda character: not character.isspace()),
        "alt+backspace ctrl+backspace": Editor._word_start,
        "alt+d ctrl+delete": Editor._word_end,
    }
)
