"""Terminal output as styled text. Colours and weights count; every other sequence is dropped."""

from __future__ import annotations

import re
from typing import NamedTuple

from cuecard.nodes.text import clean

Color = int | str | None
"""An index in the terminal's 256 colours, `#rrggbb`, or the default."""


class Look(NamedTuple):
    """The colours and weights that escape codes have set."""

    color: Color = None
    background: Color = None
    bold: bool = False
    dim: bool = False
    italic: bool = False
    underline: bool = False
    inverse: bool = False
    strike: bool = False


class Run(NamedTuple):
    """A stretch of text with one look."""

    text: str
    look: Look


_SEQUENCE = re.compile(
    r"\x1b\[([0-9;:]{0,128})m"
    r"|(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]?"
    # A string that is never ended takes the rest of its line, not the rest of the text.
    r"|\x1b[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)?"
    r"|\x1b[ -/]*[0-~]?"
    r"|\x07|(\r+\n?|\n)"
)
_FLAGS = {1: "bold", 2: "dim", 3: "italic", 4: "underline", 7: "inverse", 9: "strike"}
_CHANGES: dict[int, dict[str, Color]] = {
    0: Look()._asdict(),
    **{code: {name: True} for code, name in _FLAGS.items()},
    **{code + 20: {name: False} for code, name in _FLAGS.items() if code > 2},
    22: {"bold": False, "dim": False},
    **{base + n: {"color": n + bright} for base, bright in ((30, 0), (90, 8)) for n in range(8)},
    **{base + n: {"background": n + bright} for base, bright in ((40, 0), (100, 8)) for n in range(8)},
    39: {"color": None},
    49: {"background": None},
}
_EXTENDED = {38: "color", 48: "background", 58: None}


def ansi_runs(text: str) -> list[Run]:
    """Clean text in runs of one look. A line that was written over, like a progress bar, shows its last."""
    runs: list[Run] = []
    look, line_start, returned = Look(), 0, False
    parts = _SEQUENCE.split(text)
    for words, codes, ending in zip(parts[::3], [*parts[1::3], None], [*parts[2::3], None], strict=True):
        if words:
            if returned:
                del runs[line_start:]
            runs.append(Run(clean(words), look))
            returned = False
        if codes is not None:
            look = _restyled(look, codes)
        elif ending:
            returned = ending[-1] == "\r"
            if not returned:
                runs.append(Run("\n", Look()))
                line_start = len(runs)
    return runs


def strip_ansi(text: str) -> str:
    return "".join(run.text for run in ansi_runs(text))


def safe_ansi(text: str) -> str:
    """The same picture, written with nothing but colour and weight sequences."""
    return "".join(
        run.text if run.look == Look() else f"\x1b[{_codes(run.look)}m{run.text}\x1b[0m"
        for run in ansi_runs(text)
    )


def _restyled(look: Look, codes: str) -> Look:
    fields = look._asdict()
    rest = [[int(number or 0) for number in code.split(":")] for code in reversed(codes.split(";"))]
    while rest:
        code, *details = rest.pop()
        if code not in _EXTENDED:
            fields.update(_CHANGES.get(24 if (code, details) == (4, [0]) else code, {}))
            continue
        if not details and rest:
            details = [rest.pop()[0] for _ in range(min(len(rest), 2 if rest[-1] == [5] else 4))]
        name = _EXTENDED[code]
        if name and len(details) > 1 and max(details) < 256:
            if details[0] == 5:
                fields[name] = details[1]
            elif len(details) > 3:
                fields[name] = "#" + bytes(details[-3:]).hex()
    return Look(**fields)


def _codes(look: Look) -> str:
    codes = [str(code) for code, name in _FLAGS.items() if getattr(look, name)]
    for code, color in ((38, look.color), (48, look.background)):
        if isinstance(color, str):
            codes.append(";".join(map(str, (code, 2, *bytes.fromhex(color[1:])))))
        elif color is not None:
            codes.append(f"{code};5;{color}")
    return ";".join(codes)
