"""The extension for pi and omp. `index.mjs` is its entry.

The hosts want the card tools, and OpenCode the skill, before Python has started. So those lie here as
generated files, which `python -m cuecard.hosts.extension` writes again.
"""

from __future__ import annotations

import json
from pathlib import Path

FOLDER = Path(__file__).parent


def generated() -> dict[Path, str]:
    from cuecard.agent import commands
    from cuecard.agent.guide import guide, skill, topics
    from cuecard.agent.tools import described, note
    from cuecard.hosts.common.terminals import VARIABLES
    from cuecard.render.tsp import FEATURES, WANTED

    # A guide as a tool: pi's listing of even one skill costs more tokens than that.
    offer = {
        "note": note(skills=False),
        "tools": described(cards=True, skills=False, vmark=False),
        "command": {"name": commands.NAME, "summary": commands.SUMMARY, "forms": commands.FORMS},
        "terminal": VARIABLES,
        "probes": {"kinds": WANTED, "features": FEATURES},
    }
    return {
        FOLDER / "offers.json": json.dumps(offer, indent=1) + "\n",
        FOLDER / "skills/genui/SKILL.md": skill().rstrip() + "\n",
        **{FOLDER / f"skills/genui/{name}.md": guide(name).rstrip() + "\n" for name in ("script", *topics())},
    }
