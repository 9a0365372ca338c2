"""Takes the manual's pictures of the real command in a terminal: python docs/images/terminal.py [NAME...]"""

import json
import shutil
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from cells import DARK, paint

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parents[1] / "tests"))
from rigs.browser import chromium  # noqa: E402
from rigs.repository import Repository  # noqa: E402
from rigs.tmux import Pane  # noqa: E402
from rigs.vmark import Double  # noqa: E402

COLUMNS = 100
CLIENT = '''import time

import httpx

TIMEOUT = 30
ATTEMPTS = 1


class Client:
    """Talks to the payment service."""

    def __init__(self, url):
        self.http = httpx.Client(base_url=url, timeout=TIMEOUT)

    def charge(self, order):
        for attempt in range(ATTEMPTS):
            response = self.http.post("/charges", json=order)
            if response.status_code != 503:
                return response
            time.sleep(1)
        raise TimeoutError(order["id"])
'''
SETTINGS = '[payments]\nurl = "https://pay.example.com"\nverify_tls = true\n'
RETRYING = CLIENT.replace("ATTEMPTS = 1", "ATTEMPTS = 9").replace("sleep(1)", "sleep(0.1 * 2**attempt)")


def changed_repository(folder):
    """Three hunks: one to accept, one to comment on and one to reject."""
    repository = Repository(folder)
    repository.commit({"client.py": CLIENT, "settings.toml": SETTINGS})
    repository.write({"client.py": RETRYING, "settings.toml": SETTINGS.replace("true", "false")})


class Shot:
    """One run of `cuecard`, in a folder and a store of its own."""

    def __init__(self, folder):
        self.work = folder / "payments"
        self.env = {**DARK, "CUECARD_HOME": folder / "store"}
        self.folder = folder

    def start(self, *words, rows=30):
        if not self.work.exists():
            shutil.copytree(HERE.parents[1] / "examples", self.work)
        settings = [f"{name}={value}" for name, value in self.env.items()]
        command = ["env", "-u", "NO_COLOR", *settings, sys.executable, "-m", "cuecard", *words]
        return closing(Pane(command, cwd=self.work, columns=COLUMNS, rows=rows))


def comment(pane, text):
    pane.keys("c")
    pane.see("Comment on")
    pane.type(text)
    pane.see(text)
    pane.keys("Enter")
    pane.lose("Comment on")


def screen(pane, *texts):
    for text in texts:
        pane.see(text)
    return pane.screen(colours=True).rstrip("\n")


def reviewing(shot):
    changed_repository(shot.work)
    with shot.start("review", rows=40) as pane:
        pane.see("y accept")
        pane.keys(*["Down"] * 6)
        comment(pane, "Three is enough.")
        pane.keys("Right", "y")
        return screen(pane, "1 accepted")


def plan(shot):
    with shot.start("annotate", "PLAN.md", rows=34) as pane:
        pane.see("Approve")
        pane.type("/double")
        pane.keys("Enter")
        pane.see("1 match")
        pane.keys("Escape")
        pane.lose("1 match")
        comment(pane, "Add jitter, or all clients retry at once.")
        return screen(pane, "1 comment")


def asking(shot):
    with shot.start("show", "questions.genui") as pane:
        return screen(pane, "sqlite3.connect")


def exploring(shot):
    with shot.start("show", "calls.jsonl", rows=24) as pane:
        pane.see("/checkout")
        pane.type("/ms>200")
        pane.keys("Enter", "Right", "Right", "Right", "s", "s", "Space", "Down", "Space")
        return screen(pane, "2 of 240 ticked")


def failures(shot):
    with shot.start("show", "junit.xml", rows=32) as pane:
        pane.see("failed")
        pane.keys("Down", "Space")
        return screen(pane, "1 of")


def writing(shot):
    with shot.start("show", "tune.genui") as pane:
        pane.see("Factor")
        pane.keys("Right", "Tab", "Tab")
        return screen(pane, "Back off by 2.5")


def proposal(shot):
    edits = [{"old": "five times", "new": "three times"}, {"old": "Retrying declined", "new": "Declined"}]
    with Double(shot.folder) as vmark:
        text = (HERE.parents[1] / "examples/PLAN.md").read_text()
        vmark.app.add(text.replace("fail five times", "keep failing"))
        shot.env |= vmark.env
        with shot.start("vmark", "document", "propose", "--args", json.dumps({"edits": edits})) as pane:
            pane.see("y accept")
            pane.keys("y")
            return screen(pane, "1 accepted")


if __name__ == "__main__":
    with chromium() as browser:
        page = browser.new_page(device_scale_factor=2)
        for take in (reviewing, plan, asking, exploring, failures, writing, proposal):
            if take.__name__ in sys.argv[1:] or not sys.argv[1:]:
                with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
                    picture = paint(page, take(Shot(Path(folder))), COLUMNS)
                picture.save(HERE / f"{take.__name__}.webp", lossless=True, method=6)
