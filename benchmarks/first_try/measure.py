"""How many model-written first answers check without an error: python measure.py [--draw] ROUND...

Each round holds its `requests.txt`, an answer to each, and in `mended/` the second try at any that failed.
"""

import argparse
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from cuecard.cli.loading import load_card
from cuecard.render.viewer import Viewer

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


def make_workspace(folder):
    """A repository with the files that the requests speak of, and uncommitted changes."""
    shutil.copytree(EXAMPLES, folder, dirs_exist_ok=True)
    calls = folder / "calls.jsonl"
    calls.write_text(calls.read_text().replace('"code"', '"status"'))
    (folder / "config.json").write_text(json.dumps({"server": {"port": 80, "hosts": ["a", "b"]}}, indent=2))
    (folder / "src").mkdir()
    source = Path(shutil.copy(folder / "db.py", folder / "src"))
    for command in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
        subprocess.run(["git", *identity, *command], cwd=folder, check=True, capture_output=True)
    source.write_text(source.read_text().replace("import ", "import os, ", 1) + "VERSION = 2\n")


def errors_of(answer, draw):
    card = load_card(str(answer))
    problems = card.problems
    for problem in problems:
        print(f"{answer.parent.name}/{answer.name}: {problem}")
    if draw:
        card.retitle(answer.name)
        print(*(line.text for line in Viewer(card, invite=None).draw(80, 40).lines), sep="\n")
    card.release()
    return any(problem.severity == "error" for problem in problems)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rounds", nargs="+", type=lambda name: Path(name).resolve())
    parser.add_argument("--draw", action="store_true", help="also draw each card")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        make_workspace(Path(folder))
        os.chdir(folder)
        for round in args.rounds:
            answers = sorted(round.glob("[0-9]*"))
            failed = [answer for answer in answers if errors_of(answer, args.draw)]
            seconds = [round / "mended" / answer.name for answer in failed]
            left = sum(not second.exists() or errors_of(second, args.draw) for second in seconds)
            total = len(answers)
            print(f"{round.name}: {total - len(failed)} of {total} at first, {total - left} after one round")


if __name__ == "__main__":
    main()
