"""Check a model's first answers to 60 requests: python measure.py [--draw]

`round/` holds `requests.txt`, each answer as it was written, and in `verdicts.txt` whether it did what was
asked when it was first operated. Mending Cuecard changes what this checks, and never those verdicts.
"""

import argparse
import json
import os
import random
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path

from cuecard.cli.loading import load_card
from cuecard.render.viewer import Viewer

ROUND = Path(__file__).resolve().with_name("round")
EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
sys.path.append(str(EXAMPLES.with_name("tests")))


def make_data(folder):
    import duckdb
    from rigs.workbook import workbook

    rng = random.Random(1)
    (folder / "config.json").write_text(
        json.dumps({"server": {"port": 80}, "hosts": ["a", "b"], "debug": True})
    )
    (folder / "compose.yaml").write_text(
        "services:\n  api:\n    image: api:3.10\n  db:\n    image: postgres:17\n"
    )
    (folder / "project.toml").write_text('[project]\ndependencies = ["httpx>=0.27", "rich", "attrs==23.1"]\n')
    (folder / "sizes.tsv").write_text("2.1G\tnode_modules\n840M\t.venv\n12K\tdocs\n6.3G\ttarget\n")
    users = [(n, f"user{n}", rng.choice(["DE", "JP", "US"]), f"2026-{n % 12 + 1:02}-01") for n in range(40)]
    states = ["paid", "paid", "refunded", "open"]
    orders = [
        (n, rng.randrange(30), rng.randrange(500, 30_000) / 100, rng.choice(states)) for n in range(200)
    ]
    with closing(sqlite3.connect(folder / "shop.db")) as db, db:
        db.execute("CREATE TABLE users (id INTEGER, name TEXT, country TEXT, joined TEXT)")
        db.execute("CREATE TABLE orders (id INTEGER, user_id INTEGER, total REAL, status TEXT)")
        db.executemany("INSERT INTO users VALUES (?, ?, ?, ?)", users)
        db.executemany("INSERT INTO orders VALUES (?, ?, ?, ?)", orders)
    teams = ("Platform", "Mobile", "Data")
    sheets = {
        quarter: [
            ["team", "planned", "spent"],
            *([team, rng.randrange(50, 90) * 1000, rng.randrange(40_000, 99_000)] for team in teams),
        ]
        for quarter in ("Q1", "Q2")
    }
    workbook(folder / "budget.xlsx", **sheets)
    events = """SELECT DATE '2026-12-01' + (n % 30)::INT AS day,
        ['view', 'edit', 'share'][n * n % 7 % 3 + 1] AS kind,
        'user' || (n * n % 53) AS "user", n * 37 % 300 AS seconds FROM range(5000) AS numbers(n)"""
    duckdb.sql(events).write_parquet(str(folder / "events.parquet"))


def make_workspace(folder):
    """The files that the requests speak of, on a branch with a staged change and an unstaged one."""

    def git(*words):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
        subprocess.run(["git", *identity, *words], cwd=folder, check=True, capture_output=True)

    shutil.copytree(EXAMPLES, folder, dirs_exist_ok=True)
    make_data(folder)
    (folder / "src").mkdir()
    source = Path(shutil.copy(folder / "db.py", folder / "src"))
    git("init", "--initial-branch=main")
    git("add", ".")
    git("commit", "-m", "Start")
    git("switch", "-c", "retries")
    (folder / "src/retry.py").write_text("ATTEMPTS = 3\n")
    git("add", ".")
    git("commit", "-m", "Retry")
    (folder / "src/retry.py").write_text("ATTEMPTS = 5\n")
    git("add", ".")
    source.write_text(source.read_text().replace("import ", "import os, ", 1) + "VERSION = 2\n")


def errors_of(answer, draw):
    card = load_card(str(answer))
    problems = card.problems
    for problem in problems:
        print(f"{answer.name}: {problem}")
    if draw:
        card.retitle(answer.name)
        print(*(line.text for line in Viewer(card, invite=None).draw(80, 40).lines), sep="\n")
    card.release()
    return any(problem.severity == "error" for problem in problems)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draw", action="store_true", help="also draw each card")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        make_workspace(Path(folder))
        os.chdir(folder)
        answers = sorted(ROUND.glob("[0-9]*"))
        clean = sum(not errors_of(answer, args.draw) for answer in answers)
    _, *lines = (ROUND / "verdicts.txt").read_text(encoding="utf-8").splitlines()
    verdicts = Counter(line.split()[1] for line in lines)
    print(f"{clean} of {len(answers)} check without an error now.")
    print("Did what was asked, as first operated:", ", ".join(f"{n} {word}" for word, n in verdicts.items()))


if __name__ == "__main__":
    main()
