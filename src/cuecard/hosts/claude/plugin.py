"""The plugin that holds the mod, as files.

A mod can import nothing from outside its plugin, so its code is a copy. Each copy names its edition, and
the process behind it writes the files again when the package has another.
"""

from __future__ import annotations

import hashlib
import json
import sys
from pathlib import Path

from cuecard.agent import commands

MARK = "Written by `cuecard install`"
OLDEST = (2, 1, 358)
"""The first Claude Code in which the mod takes over from MCP."""
SETUP = "hooks/setup.js"

_CODE = Path(__file__).parent / "hooks"
_HOOK_EVENTS = ("PreToolUse", "PermissionRequest", "PostToolUse")
_PLAN_WAITS = 7 * 24 * 3600


def files() -> dict[str, str]:
    """Each file's text, by its path in the plugin."""
    found = _lasting()
    setup = {"python": sys.executable, "edition": edition()}
    constants = "".join(f"const {name} = {json.dumps(value)};\n" for name, value in setup.items())
    return {SETUP: f"// {MARK}.\n{constants}export {{ {', '.join(setup)} }};\n", **found}


def edition() -> str:
    return hashlib.sha256(json.dumps(_lasting()).encode()).hexdigest()[:12]


def renew(folder: Path) -> None:
    """The edition goes last, so a copy that was cut short is written again."""
    for name, text in reversed(files().items()):
        (folder / name).write_text(text, encoding="utf-8", newline="\n")


def _lasting() -> dict[str, str]:
    heading = f"// {MARK}, which replaces any change made here.\n"
    facts = {"oldest": OLDEST, "name": commands.NAME, "summary": commands.SUMMARY, "forms": commands.FORMS}
    hook = {"type": "command", "command": sys.executable, "args": ["-P", "-m", "cuecard.cli.plan"]}
    hooks = [{"matcher": "ExitPlanMode", "hooks": [{**hook, "timeout": _PLAN_WAITS}]}]
    about = {"description": f"Cards that you operate. {MARK}."}
    manifests = {
        ".claude-plugin/plugin.json": {"name": "cuecard", **about},
        "hooks/hooks.json": {**about, "modules": ["./mod.js"], "hooks": dict.fromkeys(_HOOK_EVENTS, hooks)},
    }
    return {
        **{f"hooks/{file.name}": heading + file.read_text("utf-8") for file in sorted(_CODE.glob("*.js"))},
        "hooks/facts.js": f"{heading}export default {json.dumps(facts, indent=2)};\n",
        **{name: json.dumps(manifest, indent=2) + "\n" for name, manifest in manifests.items()},
    }
