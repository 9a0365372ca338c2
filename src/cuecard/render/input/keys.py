"""Key names, and how the legacy and kitty encodings spell them."""

from __future__ import annotations

ARROWS = {"left": -1, "up": -1, "right": 1, "down": 1}
"""Each arrow key, with the way that it steps through a list."""
ALL_KEYS = "?"
"""Lists the keys, in any control but a text field."""
NOTE_KEYS = ("alt+n", "ctrl+n")
"""Open a note where `n` is taken. The second is for keyboards on which Option is not Alt."""

_MODIFIERS = ("ctrl", "alt", "shift")
_SHIFT, _ALT, _CTRL, _SUPER_HYPER_META = 1, 2, 4, 8 | 16 | 32
_RELEASE = 3
WITH_ALT = _ALT + 1
"""As a sequence's field of modifiers says it."""

_BY_LETTER = {"A": "up", "B": "down", "C": "right", "D": "left", "H": "home", "F": "end"}
_BY_NUMBER = {1: "home", 3: "delete", 4: "end", 5: "pageup", 6: "pagedown", 7: "home", 8: "end"}
_BY_CODE = {8: "backspace", 9: "tab", 10: "enter", 13: "enter", 27: "escape", 32: "space", 127: "backspace"}
_KEYPAD = dict(
    enumerate(
        (
            *"0123456789./*-+",
            *("enter", "=", ",", "left", "right", "up", "down", "pageup", "pagedown", "home", "end"),
        ),
        57399,
    )
) | {57426: "delete"}
_PRIVATE_USE = range(57344, 63744)

_NAMED = {*_BY_LETTER.values(), *_BY_NUMBER.values(), *_BY_CODE.values()}
_ARROWS = "↑↓←→"
_ALIASES = {
    " ": "space",
    **dict(zip(_ARROWS, ("up", "down", "left", "right"), strict=True)),
    "esc": "escape",
    "return": "enter",
    "del": "delete",
    "pgup": "pageup",
    "pgdn": "pagedown",
    "pgdown": "pagedown",
}


def key_name(spelling: str) -> str:
    """The name that events use for a key as a person spells it, such as `Shift+Tab` or `esc`."""
    held, rest = set(), spelling
    while (parts := rest.partition("+"))[2] and parts[0].lower() in _MODIFIERS:
        held.add(parts[0].lower())
        rest = parts[2]
    base = _ALIASES.get(rest.lower(), rest if len(rest) == 1 else rest.lower())
    if base not in _NAMED and not (len(base) == 1 and base.isprintable()):
        raise ValueError(f"{spelling!r} is not a key. Give one character, or: {', '.join(sorted(_NAMED))}")
    if len(base) == 1 and held & {"ctrl", "alt"}:
        base = base.lower()
    return _name(base, _CTRL * ("ctrl" in held) | _ALT * ("alt" in held) | _SHIFT * ("shift" in held))


def keys_in(hint: str) -> list[tuple[str, str]]:
    """The keys of a hint such as `y`, `←→` or `[ ]`, each as written and by name. None for `0-9`."""
    try:
        return [(cap, key_name(cap)) for cap in (hint if set(hint) <= set(_ARROWS) else hint.split())]
    except ValueError:
        return []


def typed(name: str) -> str | None:
    """The text that a key types, if any."""
    return " " if name == "space" else name if len(name) == 1 else None


def of_character(character: str, alt: bool = False) -> str | None:
    """The key that a legacy terminal sends as one character, after ESC if `alt`."""
    code, held = ord(character), _ALT * alt
    if code in _BY_CODE:
        return _name(_BY_CODE[code], held)
    if code < 32:
        return _name(chr(code + 64).lower() if code else "space", held | _CTRL)
    return None if 128 <= code < 160 else _name(character, held)


def of_sequence(final: str, fields: list[list[int]]) -> str | None:
    """The key of a CSI or SS3 sequence. `fields` are its numbers, split at `;` and then at `:`."""
    codes, modifiers, third = [*fields, [0], [0], [0]][:3]
    held = max(0, modifiers[0] - 1)
    if held & _SUPER_HYPER_META or modifiers[1:2] == [_RELEASE]:
        return None
    if final == "Z":
        return "shift+tab"
    if final == "u":
        code, shifted, on_us_layout = [*codes, 0, 0][:3]
        if held & (_CTRL | _ALT):
            # A shortcut is on the same key whatever alphabet is being typed.
            return _of_code(on_us_layout if on_us_layout and code > 127 else code, held)
        return _of_code(third[0] or (shifted if held & _SHIFT else 0) or code, held)
    if final == "~" and codes[0] == 27:
        return _of_code(third[0], held)  # xterm's modifyOtherKeys.
    base = _BY_NUMBER.get(codes[0]) if final == "~" else _BY_LETTER.get(final)
    return base and _name(base, held)


def _of_code(code: int, held: int) -> str | None:
    if base := _BY_CODE.get(code) or _KEYPAD.get(code):
        return _name(base, held)
    if code > 0x10FFFF or code in _PRIVATE_USE or not chr(code).isprintable():
        return None
    return _name(chr(code), held)


def _name(base: str, held: int) -> str:
    if held & _SHIFT and not held & (_CTRL | _ALT) and (len(base) == 1 or base in ("space", "backspace")):
        return base.upper() if len(base.upper()) == 1 else base
    return "ctrl+" * bool(held & _CTRL) + "alt+" * bool(held & _ALT) + "shift+" * bool(held & _SHIFT) + base
