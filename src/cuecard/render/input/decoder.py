"""What a terminal sends, as inputs. Bytes may be cut anywhere, and what is not understood is dropped."""

from __future__ import annotations

import codecs
import re
from typing import NamedTuple

from cuecard.patterns import pattern
from cuecard.render.input import keys


class Key(NamedTuple):
    """A key that was pressed, by its name, such as `a` or `ctrl+g`."""

    name: str


class Paste(NamedTuple):
    """Text that was pasted, and so holds no commands."""

    text: str


class Mouse(NamedTuple):
    """Something that the mouse did over a cell.

    `action` is `press`, `drag`, `move`, or the wheel's `up` or `down`. Cells count from 0.
    """

    action: str
    x: int
    y: int


class Message(NamedTuple):
    """A TSP reply (`r`) or event (`e`), with its JSON unparsed."""

    verb: str
    body: str


class Report(NamedTuple):
    """An answer to a query: `attributes`, `cursor` (row and column), `background` (red, green and blue),
    or `version` (its numbers, with the terminal's `name`)."""

    kind: str
    values: tuple[int, ...] = ()
    name: str = ""


Input = Key | Paste | Mouse | Message | Report

MOST_HELD = 16 * 2**20
"""Characters kept of one paste or message; the rest of it is dropped."""

_ESC = "\x1b"
_PASTE_START, _PASTE_END = "\x1b[200~", "\x1b[201~"
_CSI = pattern(r"\x1b\[([<=>?]?)([0-9:;]{0,64})[ -/]{0,4}([@-~]?)")
_STRING_END = pattern("[\x07\x1b]")
_TSP = pattern(r"(?:_|\]877;)tsp;([a-z]+);(?:[\w-]+=[!-:<-~]*;)*", re.ASCII)
_BACKGROUND = pattern(r"]11;rgba?:([0-9a-f]{1,4})/([0-9a-f]{1,4})/([0-9a-f]{1,4})", re.IGNORECASE)
_VERSION = pattern(r"P>\|(\w+)[ (]?((?:\d{1,9}\.?){0,3})", re.ASCII)
# Some terminals send Alt with a cursor or editing key as ESC before that key's own sequence.
_ALT_AND_KEY = pattern(r"\x1b\x1b(?:[\[O]([A-DFHZ])|\[([1-8])~|(?:\[[1-8]?|O)?\Z)")
_MOUSE = {0: "press", 32: "drag", 35: "move", 64: "up", 65: "down"}
_MOUSE_MODIFIERS = 4 | 8 | 16
# The lengths of sequences whose ends would pass for keys: an old mouse report, and Linux's F1 to F5.
_UNUSED = {"\x1b[M": 6, "\x1b[[": 4}


class Decoder:
    """A reader of a terminal's input, which holds back a sequence until it is whole."""

    def __init__(self) -> None:
        self._utf8 = codecs.getincrementaldecoder("utf-8")("replace")
        self._tail = ""
        self._found: list[Input] = []
        self._read = self._read_keys
        # A paste or a control string is held in parts, so that a long one is scanned only once.
        self._parts: list[str] = []
        self._held = 0

    @property
    def waiting(self) -> bool:
        """Whether a key may be half read. If nothing follows soon, call `flush`."""
        return bool(self._tail) and self._read == self._read_keys

    def feed(self, data: bytes | str) -> list[Input]:
        text = self._tail + (data if isinstance(data, str) else self._utf8.decode(data))
        at = 0
        while at < len(text) and (after := self._read(text, at)) > at:
            at = after
        self._tail = text[at:]
        found, self._found = self._found, []
        return found

    def flush(self) -> list[Input]:
        """Take a waiting ESC as the Escape key, or as Alt with the one character after it."""
        if not self.waiting:
            return []
        tail, self._tail = self._tail, ""
        if tail == _ESC or tail[1] == _ESC:
            return [Key("escape"), *self.feed(tail[1:]), *self.flush()]
        name = keys.of_character(tail[1], alt=True) if len(tail) == 2 else None
        return [Key(name)] if name else []

    # Each reader takes what it can from `at` and returns where it stopped: at `at`, if it needs more.

    def _read_keys(self, text: str, at: int) -> int:
        if text[at] != _ESC:
            self._key(keys.of_character(text[at]))
            return at + (2 if text.startswith("\r\n", at) else 1)
        second, third = text[at + 1 : at + 2], text[at + 2 : at + 3]
        if not second or (second in "O]_P" and not third):
            return at
        if second == "[":
            return self._read_csi(text, at)
        if second == _ESC:
            return self._read_two_escapes(text, at)
        if second == "O":
            self._key("enter" if third == "M" else keys.of_sequence(third, []))
            return at + 3
        if (second == "]" and third.isdigit()) or second + third in ("_t", "_G", "P>", "P!", "P0", "P1"):
            self._read = self._read_string
            return at + 1
        self._key(keys.of_character(second, alt=True))
        return at + 2

    def _read_two_escapes(self, text: str, at: int) -> int:
        match = _ALT_AND_KEY.match(text, at)
        if match is None:
            self._key("escape")
            return at + 1
        letter, number = match.groups()
        if not (letter or number):
            return at
        self._key(keys.of_sequence(letter or "~", [[int(number or 1)], [keys.WITH_ALT]]))
        return match.end()

    def _read_csi(self, text: str, at: int) -> int:
        match = _CSI.match(text, at)
        assert match is not None
        prefix, numbers, final = match.groups()
        if not final:
            return at if match.end() == len(text) else match.end()
        fields = [[int(number or 0) for number in field.split(":")] for field in numbers.split(";")]
        if match[0] == _PASTE_START:
            self._read = self._read_paste
        elif length := _UNUSED.get(match[0]):
            return at + length if len(text) >= at + length else at
        elif prefix == "<" and final == "M" and len(fields) == 3:
            button, x, y = (field[0] for field in fields)
            if action := _MOUSE.get(button & ~_MOUSE_MODIFIERS):
                self._found.append(Mouse(action, x - 1, y - 1))
        elif prefix == "?" and final == "c":
            self._found.append(Report("attributes"))
        elif final == "R" and len(fields) == 2:
            self._found.append(Report("cursor", (fields[0][0] - 1, fields[1][0] - 1)))
        elif not prefix:
            self._key(keys.of_sequence(final, fields))
        return match.end()

    def _read_paste(self, text: str, at: int) -> int:
        # The last end marker counts, since pasted text can hold one in order to pass the rest off as keys.
        following = text.find(_PASTE_START, text.find(_PASTE_END, at) + 1 or len(text))
        end = text.rfind(_PASTE_END, at, following if following >= 0 else len(text))
        if end < 0:
            cut = text.rfind(_ESC, max(at, len(text) - len(_PASTE_END)))
            stop = cut if cut >= 0 and _PASTE_END.startswith(text[cut:]) else len(text)
            self._hold(text[at:stop])
            return stop
        self._hold(text[at:end])
        self._found.append(Paste(self._release()))
        return end + len(_PASTE_END)

    def _read_string(self, text: str, at: int) -> int:
        end = _STRING_END.search(text, at)
        if end is None or (end[0] == _ESC and end.end() == len(text)):
            stop = end.start() if end else len(text)
            self._hold(text[at:stop])
            return stop
        self._hold(text[at : end.start()])
        body = self._release()
        if end[0] == _ESC and text[end.end()] != "\\":
            # Another sequence broke this one off.
            return self._read_keys(text, end.start()) if end.start() == at else end.start()
        if message := _TSP.match(body):
            self._found.append(Message(message[1], body[message.end() :]))
        elif colour := _BACKGROUND.match(body):
            levels = tuple(int(part, 16) * 255 // (16 ** len(part) - 1) for part in colour.groups())
            self._found.append(Report("background", levels))
        elif version := _VERSION.match(body):
            numbers = tuple(int(part) for part in version[2].split(".") if part)
            self._found.append(Report("version", numbers, version[1]))
        return end.end() + (end[0] == _ESC)

    def _key(self, name: str | None) -> None:
        if name:
            self._found.append(Key(name))

    def _hold(self, part: str) -> None:
        if part := part[: MOST_HELD - self._held]:
            self._parts.append(part)
            self._held += len(part)

    def _release(self) -> str:
        text = "".join(self._parts)
        self._parts, self._held, self._read = [], 0, self._read_keys
        return text
