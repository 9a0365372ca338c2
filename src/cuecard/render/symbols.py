"""The characters that stand for icons, tones and states in text. Each is one cell wide."""

from __future__ import annotations

POINTER = "❯"
FOLDS = {"open": "▾", "closed": "▸"}
TONE_MARKS = {"success": "✓", "warning": "▲", "error": "✗", "info": "i", "pending": "○", "muted": "·"}
STATUSES = {
    "pending": ("○", "muted"),
    "running": ("◐", "accent"),
    "done": ("✓", "success"),
    "error": ("✗", "error"),
    "cancelled": ("⊘", "muted"),
}

_SPINNERS = {"braille": "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏", "dots": "⠄⠆⠇⠃⠁⠃⠇⠆", "starburst": "·+*✻*+", "orbit": "◐◐◓◓◑◑◒◒"}
_ICON_NAMES = {
    "↑": "arrow-up push",
    "↓": "arrow-down pull fetch download save",
    "←": "arrow-left back log-out",
    "→": "arrow-right forward send log-in",
    "↗": "open share link rocket expand",
    "↳": "corner-down-right",
    "↺": "undo revert history",
    "↻": "redo repeat",
    "⇄": "swap",
    "▾": "chev",
    "▴": "chev-up",
    "▸": "chev-r play run",
    "‖": "pause",
    "■": "stop",
    "«": "rewind frame-prev",
    "»": "fast-forward frame-next",
    "…": "more message",
    "✓": "check list-checks",
    "✗": "x x-circle trash bug",
    "▲": "warn shield-alert flame bell",
    "i": "info",
    "?": "help",
    "⊘": "slash slash-circle eye-off",
    "◈": "shield lock key key-round",
    "+": "plus file-plus folder-plus zoom-in",
    "−": "minus minimize folder-minus zoom-out",
    "±": "diff",
    "◷": "clock timer gauge",
    "▤": "doc file file-code file-pdf files note markdown clipboard newspaper copy",
    "▰": "folder folder-go folder-open inbox box",
    "▨": "image file-image canvas palette",
    "⑂": "branch merge rebase tree flow diagram",
    "◉": "commit eye pin user users",
    "✎": "pen ink eraser",
    "▦": "grid columns kanban keyboard cpu",
    "≡": "list layers stack database server sliders",
    "❯": "terminal prompt",
    "λ": "code braces binary",
    "∿": "activity wave chart",
    "✻": "gear wrench sun",
    "✦": "sparkle wand lightbulb brain",
    "↯": "bolt plug power",
    "#": "hash tag",
    "◍": "globe broadcast compass",
    "⌕": "search",
    "▽": "funnel funnel-x",
    "☾": "moon",
}
_ICONS = {name: symbol for symbol, names in _ICON_NAMES.items() for name in names.split()}


def icon(name: str) -> str:
    return _ICONS.get(name, "◆")


def spinner_frame(now: float, style: str = "braille") -> str:
    frames = _SPINNERS.get(style, _SPINNERS["braille"])
    return frames[int(now * 10) % len(frames)]
