"""TeX formulas as Unicode text."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

from cuecard.contained import contained

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\s+|.", re.DOTALL)
_SIMPLE = re.compile(r"[\d.]+|[^\W\d]\W?|[^\W\d][⁰-₟²³¹]*|\([^()]*\)|.")
_LONGEST_DISPLAY = 600
_DEEPEST = 40


def _pairs(text: str) -> dict[str, str]:
    words = text.split()
    return dict(zip(words[::2], words[1::2], strict=True))


_SPACED = _pairs(
    "le ≤ leq ≤ leqslant ≤ ge ≥ geq ≥ geqslant ≥ ne ≠ neq ≠ approx ≈ sim ∼ simeq ≃ cong ≅ equiv ≡ propto ∝ "
    "ll ≪ gg ≫ lt < gt > to → rightarrow → longrightarrow → leftarrow ← gets ← leftrightarrow ↔ mapsto ↦ "
    "Rightarrow ⇒ implies ⇒ Leftarrow ⇐ Leftrightarrow ⇔ iff ⇔ in ∈ notin ∉ ni ∋ subset ⊂ subseteq ⊆ "
    "supset ⊃ supseteq ⊇ cup ∪ cap ∩ setminus ∖ land ∧ wedge ∧ lor ∨ vee ∨ oplus ⊕ otimes ⊗ times × div ÷ "
    "pm ± mp ∓ mid | perp ⊥ parallel ∥ vdash ⊢ models ⊨ bmod mod mod mod"
)
_SYMBOLS = _pairs(
    "cdot · circ ∘ ast ∗ star ⋆ bullet • infty ∞ partial ∂ nabla ∇ sum ∑ prod ∏ int ∫ iint ∬ oint ∮ "
    "bigcup ⋃ bigcap ⋂ forall ∀ exists ∃ neg ¬ lnot ¬ emptyset ∅ varnothing ∅ ldots … dots … cdots ⋯ "
    "vdots ⋮ ddots ⋱ langle ⟨ rangle ⟩ lfloor ⌊ rfloor ⌋ lceil ⌈ rceil ⌉ vert | lvert | rvert | Vert ‖ "
    "lVert ‖ rVert ‖ | ‖ hbar ℏ ell ℓ Re ℜ Im ℑ aleph ℵ angle ∠ prime ′ degree ° top ⊤ bot ⊥ dagger † "
    "uparrow ↑ downarrow ↓ therefore ∴ lambda λ Lambda Λ lbrace { rbrace }"
) | dict.fromkeys((",", ";", ":", " ", "quad", "qquad"), " ")
_SILENT = frozenset(
    {"!", "left", "right", "big", "Big", "bigg", "Bigg", "bigl", "bigr", "Bigl", "Bigr", "limits"}
    | {"displaystyle", "textstyle", "nonumber", "(", ")", "[", "]"}
)
_FUNCTIONS = frozenset(
    {"sin", "cos", "tan", "cot", "sec", "csc", "arcsin", "arccos", "arctan", "sinh", "cosh", "tanh", "log"}
    | {"ln", "lg", "exp", "lim", "min", "max", "sup", "inf", "det", "gcd", "arg", "deg", "dim", "Pr"}
)
_FUNCTION_AND_ARGUMENT = re.compile(rf"(\\(?:{'|'.join(_FUNCTIONS)}))\s+(?=[^\W_])")  # It would set sinx.
# texicode puts a negation beside its sign, reads `_` and `^` within text, and gives wide characters one cell.
_SET_WRONGLY = re.compile(r"\\not\b|\\text\w*\{[^}]*[_^]|[^\0-\u10ff\u2000-\u22ff]")
_FONTS = frozenset(
    {"mathrm", "mathbf", "mathit", "mathsf", "mathtt", "mathcal", "boldsymbol", "operatorname"}
)
_ACCENTS = _pairs("hat \u0302 widehat \u0302 bar \u0304 overline \u0305 tilde \u0303 vec \u20d7 dot \u0307")
_DOUBLE_STRUCK = str.maketrans("CNPQRZE", "ℂℕℙℚℝℤ𝔼")
_RAISED = dict(zip("0123456789+-=()abcdeijkmnptxyT∘′", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ᵃᵇᶜᵈᵉⁱʲᵏᵐⁿᵖᵗˣʸᵀ°′", strict=True))
_LOWERED = dict(zip("0123456789+-=()aehijklmnoprstx", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜₓ", strict=True))
_BRACKETS = {"pmatrix": "()", "bmatrix": "[]", "vmatrix": "||", "matrix": "[]", "cases": "{}"}


def inline_math(tex: str) -> str:
    """A formula on one line, with brackets wherever its meaning needs them."""
    return " ".join(_Reader(tex).group().split())


@lru_cache(maxsize=128)
def display_math(tex: str) -> tuple[str, ...]:
    """A formula over several rows, or none if it cannot be set that way."""
    if len(tex) > _LONGEST_DISPLAY or not tex.strip() or _SET_WRONGLY.search(tex):
        return ()
    from texicode.pipeline import render_tex_web  # type: ignore[import-untyped]

    try:
        art: str = render_tex_web(_FUNCTION_AND_ARGUMENT.sub(r"\1\\,", tex), True)
    except Exception as error:
        contained(error, "setting a formula", expected=True)
        return ()
    # Its errors are text, of one row. So is a flat formula, which reads better with our spacing.
    failed = "\n" not in art or art.count("?") > tex.count("?")
    return () if failed else tuple(row.rstrip() for row in art.split("\n"))


def _bracketed(text: str) -> str:
    text = " ".join(text.split())
    return text if _SIMPLE.fullmatch(text) else f"({text})"


def _script(text: str, sign: str) -> str:
    small, tight = _RAISED if sign == "^" else _LOWERED, text.replace(" ", "")
    return "".join(map(small.__getitem__, tight)) if set(tight) <= set(small) else sign + _bracketed(text)


class _Reader:
    def __init__(self, tex: str) -> None:
        self.tokens: list[str] = _TOKEN.findall(tex)[::-1]
        self.depth = 0
        self.in_matrix = self.in_text = False

    def group(self, closer: str = "") -> str:
        parts: list[str] = []
        while self.tokens and (token := self.tokens.pop()) != closer:
            piece = self.piece(token)
            # Beside a factor or under a power, a bare a/b would read as something else.
            if token.endswith("frac") and (self.next_binds() or (parts and parts[-1][-1:].isalnum())):
                piece = f"({piece})"
            parts.append(piece)
        return "".join(parts)

    def next_binds(self) -> bool:
        following = next((token for token in reversed(self.tokens) if not token.isspace()), "")
        if following.startswith("\\"):
            return following[1:].isalpha() and following[1:] not in (*_SPACED, "right", "end", "quad")
        return following.isalnum() or following in ("^", "(", "{")

    def argument(self) -> str:
        while self.tokens and self.tokens[-1].isspace():
            self.tokens.pop()
        return self.piece(self.tokens.pop()) if self.tokens else ""

    def piece(self, token: str) -> str:
        if self.depth > _DEEPEST:
            return token
        self.depth += 1
        if token == "{":
            text = self.group("}")
        elif token in ("^", "_") and not self.in_text:
            text = _script(self.argument(), token)
        elif token.startswith("\\") and len(token) > 1:
            text = self.command(token[1:])
        else:
            text = {"&": ", " if self.in_matrix else " ", "~": " ", "$": "", "}": ""}.get(token, token)
        self.depth -= 1
        return text

    def command(self, name: str) -> str:
        if name in ("frac", "dfrac", "tfrac", "cfrac"):
            return f"{_bracketed(self.argument())}/{_bracketed(self.argument())}"
        if name == "binom":
            return f"C({self.argument()}, {self.argument()})"
        if name == "sqrt":
            degree = _script(self.group("]"), "^") if self.take("[") else ""
            return f"{degree}√{_bracketed(self.argument())}"
        if name in ("begin", "end"):
            brackets = _BRACKETS.get(self.argument(), "")
            self.in_matrix = bool(brackets) and name == "begin"
            return brackets[name == "end"] if brackets else ""
        if name.startswith("text") and name not in _SILENT:
            outside, self.in_text = self.in_text, True
            text, self.in_text = self.argument(), outside
            return text
        if name in _FONTS:
            return self.argument()
        if name in _ACCENTS:
            return _bracketed(self.argument()) + _ACCENTS[name]
        if name == "not":
            return unicodedata.normalize("NFC", f" {self.argument().strip()}\u0338 ")
        if name == "mathbb":
            return self.argument().translate(_DOUBLE_STRUCK)
        if name in _SILENT:
            if name in ("left", "right"):
                self.take(".")
            return ""
        if name in _SPACED or name == "\\":
            return f" {_SPACED[name]} " if name in _SPACED else "; "
        if name in _FUNCTIONS:
            return " " + name
        if known := _SYMBOLS.get(name) or _greek(name) or ("" if name.isalpha() else name):
            return known
        return f"\\{name}" + ("{" + self.group("}") + "}" if self.take("{") else "")

    def take(self, token: str) -> bool:
        return self.tokens[-1:] == [token] and bool(self.tokens.pop())


def _greek(name: str) -> str:
    try:
        size = "CAPITAL" if name[0].isupper() else "SMALL"
        return unicodedata.lookup(f"GREEK {size} LETTER {name.removeprefix('var')}")
    except KeyError:
        return ""
