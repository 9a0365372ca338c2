"""What a terminal can do, as far as its environment tells. `platform` may stand among the variables."""

from __future__ import annotations

import sys
from collections.abc import Mapping

from cuecard.nodes.text import clean

VARIABLES = ("TERM", "TERM_PROGRAM", "LC_TERMINAL", "SSH_CONNECTION", "TMUX")
"""All that is looked at, for a host whose terminal is on another machine."""

OPTION_LETTERS = {"©": "\x1bg", "π": "\x1bp"}
"""What a Mac's Option key types for the keys that cards use, and those keys."""


def has_alt(env: Mapping[str, str]) -> bool:
    """On a Mac, Option types letters unless it is set up otherwise. Over SSH the keyboard may be a Mac's."""
    is_mac = env.get("platform", sys.platform) == "darwin" or _name(env) in ("Apple_Terminal", "iTerm2")
    return not (is_mac or "SSH_CONNECTION" in env)


def notification(env: Mapping[str, str], title: str) -> str:
    """The sequence that says a card waits: a desktop notification where there are any, or else the bell."""
    text = f"Waiting for your answer: {' '.join(clean(title).split()) or 'a card'}"
    if "TMUX" in env:
        return "\a"
    if env.get("TERM") == "xterm-kitty":
        return f"\x1b]99;o=unfocused;{text}\x1b\\"
    return f"\x1b]9;{text}\a" if _name(env) in ("iTerm2", "ghostty", "WezTerm") else "\a"


def _name(env: Mapping[str, str]) -> str | None:
    name = env.get("LC_TERMINAL") or env.get("TERM_PROGRAM")
    return "iTerm2" if name == "iTerm.app" else name
