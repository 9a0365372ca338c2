"""`cuecard tools`: the note and the tools, exactly as a model is offered them."""

from __future__ import annotations

import argparse
import json

from cuecard.agent.tools import note, offered
from cuecard.hosts.common import settings


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--no-skills", action="store_true", help="as in a host that takes no skill from us")


def run(args: argparse.Namespace) -> int:
    chosen, skills = settings.load(), not args.no_skills
    tools = [tool.to_json() for tool in offered(cards=chosen.cards, skills=skills, vmark=chosen.vmark)]
    print(json.dumps({"note": note(skills) if chosen.cards else "", "tools": tools}, ensure_ascii=False))
    return 0
