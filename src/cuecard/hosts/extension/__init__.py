"""The extension for pi and omp. `index.mjs` is its entry.

The hosts want the card tools and the skill before Python has started, so those lie here as generated
files. `python -m cuecard.hosts.extension` writes them again.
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

    offers: dict[str, dict[str, object]] = {
        host: {"note": note(skills), "tools": described(cards=True, skills=skills, vmark=False)}
        for host, skills in (("pi", True), ("omp", False))
    }
    for offer in offers.values():
        offer["command"] = {"name": commands.NAME, "summary": commands.SUMMARY, "forms": commands.FORMS}
        offer["terminal"] = VARIABLES
    offers["omp"]["probes"] = {"kinds": WANTED, "features": FEATURES}
    return {
        FOLDER / "offers.json": json.dumps(offers, indent=1) + "\n",
        FOLDER / "skills/genui/SKILL.md": skill().rstrip() + "\n",
        **{FOLDER / f"skills/genui/{name}.md": guide(name).rstrip() + "\n" for name in ("script", *topics())},
    }
