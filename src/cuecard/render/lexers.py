"""The Pygments lexer for a language or a path."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING, Any

from cuecard.patterns import pattern

if TYPE_CHECKING:
    from pygments.lexer import Lexer

# The usual language of an extension that several lexers claim, or none.
_USUAL = {
    "*.h": "c",
    "*.sql": "sql",
    "*.html": "html",
    "*.xml": "xml",
    "*.pl": "perl",
    "*.r": "splus",
    "*.m": "objective-c",
    "*.s": "gas",
    "*.v": "verilog",
    "*.gd": "gdscript",
    "*.inc": "text",
    "*.mts": "typescript",
    "*.cts": "typescript",
    "*.jsonc": "json",
}
# Only a character class holds so many characters and ranges beyond ASCII in a row.
_UNICODE_TABLE = pattern(r"([^\0-\x7f])(?:-?[^\0-\x7f]){100,}")


@lru_cache(maxsize=256)
def lexer_for(lang: str, is_ascii: bool) -> Lexer | None:
    """With `is_ascii`, one that is right only for such text, and may be ready much sooner."""
    aliases, name = _aliases(), lang.replace("\\", "/").rpartition("/")[2].strip()
    extension = "*." + name.rpartition(".")[2].lower()
    alias = aliases.get(name.lower()) or aliases.get(name) or aliases.get(extension)
    return _lexer_named(alias, is_ascii) if alias and alias != "text" else None


@lru_cache(maxsize=128)
def _lexer_named(alias: str, is_ascii: bool) -> Lexer:
    from pygments.lexers import find_lexer_class_by_name

    kind = find_lexer_class_by_name(alias)
    # A hunk or a fence of PHP seldom holds the `<?php` that its lexer would otherwise wait for.
    return (_without_unicode_tables(kind) if is_ascii else kind)(startinline=True)


def _without_unicode_tables(kind: type[Lexer]) -> type[Lexer]:
    """Some lexers list all that Unicode allows in a name. Compiling that is most of their time to start."""
    from pygments.lexer import RegexLexer

    # A lexer with variants chooses its rules when it is made.
    if not issubclass(kind, RegexLexer) or getattr(kind, "token_variants", False):
        return kind
    states = kind.get_tokendefs()  # type: ignore[no-untyped-call]
    short = {state: list(map(_shortened, rules)) for state, rules in states.items()}
    return kind if short == states else type(kind.__name__, (kind,), {"tokens": short})


def _shortened(rule: Any) -> Any:
    """A table's first character stays, as it may end a range or be all that is left of its class."""
    if type(rule) is not tuple or not isinstance(rule[0], str) or rule[0].isascii():
        return rule
    return _UNICODE_TABLE.sub(r"\1", rule[0]), *rule[1:]


@lru_cache(maxsize=1)
def _aliases() -> dict[str, str]:
    """Lexers by name and by file pattern. Pygments' own search scans every installed package on a miss."""
    from pygments.lexers import get_all_lexers

    found = dict(_USUAL)
    for _, names, patterns, _ in get_all_lexers(plugins=False):
        for key in (*names, *patterns) if names else ():
            found.setdefault(key, names[0])
    return found
