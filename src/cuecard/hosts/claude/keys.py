"""Claude Code hands a mod its keys by name. This spells them as a terminal does, which is what cards read."""

from __future__ import annotations

_LETTERS = {"up": "A", "down": "B", "right": "C", "left": "D", "home": "H", "end": "F"}
_NUMBERS = {"insert": 2, "delete": 3, "pageup": 5, "pagedown": 6}
_CHARACTERS = {
    "return": "\r",
    "enter": "\r",
    "tab": "\t",
    "escape": "\x1b",
    "space": " ",
    "backspace": "\x7f",
}
_UNUSED = {f"f{number}" for number in range(1, 13)}


def sequence(key: str, shift: bool = False, meta: bool = False, ctrl: bool = False) -> str:
    """`key` may also be several characters that were read at once."""
    held = 1 + shift + 2 * meta + 4 * ctrl
    if key in _LETTERS:
        return f"\x1b[1;{held}{_LETTERS[key]}"
    if key in _NUMBERS:
        return f"\x1b[{_NUMBERS[key]};{held}~"
    text = "" if key in _UNUSED else _CHARACTERS.get(key, key)
    return f"\x1b[{ord(text)};{held}u" if held > 1 and len(text) == 1 else text
