"""A card's style sheet: read into rules that load nothing, and written out to reach only the card."""

from __future__ import annotations

import re
import zlib
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import tinycss2  # type: ignore[import-untyped]

SHEET_LIMIT = 100_000
_DEPTH_LIMIT = 16

_FUNCTIONS = frozenset(
    """var calc min max clamp round mod abs rgb rgba hsl hsla hwb lab lch oklab oklch color color-mix
    light-dark linear-gradient radial-gradient conic-gradient repeating-linear-gradient
    repeating-radial-gradient repeating-conic-gradient repeat minmax fit-content translate translatex
    translatey translatez translate3d scale scalex scaley rotate rotatex rotatey rotatez rotate3d skew skewx
    skewy matrix perspective cubic-bezier steps linear blur brightness contrast drop-shadow grayscale
    hue-rotate invert opacity saturate sepia inset circle ellipse polygon counter counters attr not is where
    has nth-child nth-last-child nth-of-type nth-last-of-type""".split()  # noqa: SIM905
)
_PAGE = frozenset({":root", ":host", "html", "body", "&"})
# Only these three are white space to CSS, and not in a string or as the end of an escape.
_SPACING = re.compile(r"""("(?:[^"\\]|\\.)*"|\\[0-9A-Fa-f]{1,6} ?|\\.)|[ \t\n]+""", re.DOTALL)
_POSITIONS = frozenset({"static", "relative", "absolute", "sticky"})


class Declaration(NamedTuple):
    """One property of a style rule, with its value."""

    name: str
    value: str
    important: bool = False


class Rule(NamedTuple):
    """One style rule.

    `within` holds the at-rules round it, outermost first, such as `@media (…)` or `@keyframes pop`.
    """

    selectors: tuple[str, ...]
    declarations: tuple[Declaration, ...]
    within: tuple[str, ...] = ()


class Sheet(NamedTuple):
    """Flat rules, and a sentence for each thing that was left out."""

    rules: tuple[Rule, ...]
    dropped: tuple[str, ...]


@lru_cache(maxsize=64)
def read_sheet(text: str, local_urls: bool = False) -> Sheet:
    """The sound rules of a sheet. `local_urls` keeps `url(#id)`, by which an SVG refers to its own parts."""
    if len(text) > SHEET_LIMIT:
        return Sheet((), (f"the sheet is past the limit of {SHEET_LIMIT:,} characters",))
    reader = _Reader(local_urls)
    try:
        reader.block(tinycss2.parse_stylesheet(text, True, True), (), ())
    except (RecursionError, OverflowError):
        return Sheet((), ("the sheet is nested too deeply",))
    except ValueError:  # The tokeniser calls `int`, which refuses thousands of digits.
        return Sheet((), ("the sheet holds a number that is too long",))
    return Sheet(tuple(reader.rules), tuple(dict.fromkeys(reader.dropped)))


@lru_cache(maxsize=64)
def scoped_css(text: str, scope: str) -> str:
    """The sheet, reaching only what lies inside the element that `scope` selects, if one is given."""
    rules = read_sheet(text).rules
    suffix = f"-{zlib.crc32(scope.encode()):x}" if scope else ""
    frames = {rule.within[-1].split()[1] for rule in rules if _is_frame(rule.within)}
    groups: dict[tuple[int, tuple[str, ...]], list[str]] = {}
    for index, rule in enumerate(rules):
        body = ";".join(_written(declaration, frames, suffix) for declaration in rule.declarations)
        if _is_frame(rule.within):
            place, selectors = (-1, (*rule.within[:-1], rule.within[-1] + suffix)), rule.selectors
        else:
            place, selectors = (index, rule.within), tuple(_scoped(one, scope) for one in rule.selectors)
        groups.setdefault(place, []).append(f"{','.join(selectors)}{{{body}}}")
    lines = (
        "".join(at + "{" for at in within) + "".join(written) + "}" * len(within)
        for (_, within), written in groups.items()
    )
    # The sheet may stand in a page's <style>, which a "<" in a string could end.
    sheet = "\n".join(lines).replace("<", "\\3c ")
    # tinycss2 reads an escape such as `\d800` as a lone surrogate, where CSS asks for U+FFFD.
    return re.sub("[\ud800-\udfff]", "\ufffd", sheet)


def _is_frame(within: tuple[str, ...]) -> bool:
    return bool(within) and within[-1].startswith("@keyframes ")


def _scoped(selector: str, scope: str) -> str:
    if not scope:
        return selector
    first, _, rest = selector.partition(" ")
    if first not in _PAGE:
        return f"{scope} {selector}"
    # The scope's own element belongs to the viewer, so the page's styles go to its children.
    return f"{scope} {rest}" if rest and rest[0] not in "+~|" else f"{scope} > *"


def _written(declaration: Declaration, frames: set[str], suffix: str) -> str:
    name, value, important = declaration
    if name in ("animation", "animation-name"):
        value = "".join(
            token.serialize() + (suffix if token.type == "ident" and token.value in frames else "")
            for token in tinycss2.parse_component_value_list(value)
        )
    return f"{name}:{value}{'!important' if important else ''}"


class _Reader:
    def __init__(self, local_urls: bool) -> None:
        self.local_urls = local_urls
        self.rules: list[Rule] = []
        self.dropped: list[str] = []
        self.size = 0

    def block(self, items: list[Any], selectors: tuple[str, ...], within: tuple[str, ...]) -> None:
        declarations = tuple(self._declarations(items))
        if declarations and selectors:
            self._spend(sum(map(len, (*selectors, *within))))
            self.rules.append(Rule(selectors, declarations, within))
        for item in items:
            if item.type == "qualified-rule":
                if own := self._selectors(item, selectors):
                    self.block(_contents(item), own, within)
            elif item.type == "at-rule":
                self._at_rule(item, selectors, within)
            elif item.type == "error":
                self._drop(item, "a part that is not CSS")

    def _spend(self, characters: int) -> None:
        """Nesting multiplies selectors, so the flat form has a limit of its own."""
        self.size += characters
        if self.size > 10 * SHEET_LIMIT:
            raise OverflowError

    def _at_rule(self, rule: Any, selectors: tuple[str, ...], within: tuple[str, ...]) -> None:
        name, prelude = rule.lower_at_keyword, _text(rule.prelude)
        named = prelude.isascii() and prelude.replace("-", "_").isidentifier()
        if rule.content is None or _is_frame(within) or not self._inert(rule.prelude):
            self._drop(rule, f"@{name}")
        elif name == "keyframes" and named:
            self.block(_contents(rule), (), (*within, f"@keyframes {prelude}"))
        elif name == "media":
            self.block(_contents(rule), selectors, (*within, f"@media {prelude}"))
        elif name == "layer":
            self.block(_contents(rule), selectors, within)
        else:
            self._drop(rule, f"@{name}")

    def _selectors(self, rule: Any, parents: tuple[str, ...]) -> tuple[str, ...]:
        groups: list[list[Any]] = [[]]
        for token in rule.prelude:
            if token == ",":
                groups.append([])
            else:
                groups[-1].append(token)
        own = [_text(group) for group in groups]
        # At the top, a leading combinator would start from the card's own element and reach its neighbours.
        if not self._inert(rule.prelude) or any(not one or (not parents and one[0] in "+~|>") for one in own):
            self._drop(rule, f"the selector {_text(rule.prelude)[:40]!r}")
            return ()
        if not parents:
            return tuple(own)
        flat = []
        for parent in parents:
            for group, one in zip(groups, own, strict=True):
                self._spend(len(one) + len(parent) * (1 + one.count("&")))
                joined = "".join(parent if token == "&" else _text([token]) or " " for token in group)
                flat.append(_trimmed(joined) if "&" in group else f"{parent} {one}")
        return tuple(flat)

    def _declarations(self, items: list[Any]) -> Iterator[Declaration]:
        for item in items:
            if item.type != "declaration":
                continue
            name, value = item.name if item.name.startswith("--") else item.lower_name, _text(item.value)
            if not self._inert(item.value):
                self._drop(
                    item, f"{name}: {value[:40]} (a card loads nothing, and knows only common functions)"
                )
            elif name == "position" and value.lower() not in _POSITIONS:
                self._drop(item, f"position: {value[:40]} (it could leave the card)")
            else:
                yield Declaration(tinycss2.serialize_identifier(name), value, item.important)

    def _inert(self, tokens: list[Any], depth: int = 0) -> bool:
        for token in tokens:
            if token.type == "url":
                sound = self.local_urls and token.value.startswith("#")
            elif token.type == "function":
                known = token.lower_name in _FUNCTIONS
                sound = known and depth < _DEPTH_LIMIT and self._inert(token.arguments, depth + 1)
            elif token.type in ("() block", "[] block"):
                sound = depth < _DEPTH_LIMIT and self._inert(token.content, depth + 1)
            else:
                sound = token.type not in ("error", "{} block", "at-keyword") and token not in ("\\", ";")
            if not sound:
                return False
        return True

    def _drop(self, item: Any, what: str) -> None:
        self.dropped.append(f"line {item.source_line}: left out {what}")


def _contents(rule: Any) -> list[Any]:
    return list(tinycss2.parse_blocks_contents(rule.content, True, True))


def _text(tokens: list[Any]) -> str:
    return _trimmed(tinycss2.serialize(tokens))


def _trimmed(text: str) -> str:
    def spacing(found: re.Match[str]) -> str:
        return found[1] or ("" if found.start() == 0 or found.end() == len(text) else " ")

    return _SPACING.sub(spacing, text)
