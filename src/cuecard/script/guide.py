"""What a script's author is told: a short guide, and type declarations."""

from __future__ import annotations

from pathlib import Path

_HERE = Path(__file__).parent


def script_guide() -> str:
    return (_HERE / "guide.md").read_text(encoding="utf-8")


def declarations() -> str:
    """The text of a `.d.ts` file for scripts."""
    from cuecard.script.declarations import generated

    return (_HERE / "js" / "api.d.ts").read_text(encoding="utf-8") + generated()
