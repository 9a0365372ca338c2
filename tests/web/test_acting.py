"""`cuecard review --web`: a revert in a real browser."""

import json
import os
import subprocess
import sys

from playwright.sync_api import expect
from rigs.browser import Visit
from rigs.repository import Repository


def test_a_page_says_what_a_revert_will_do_before_it_does_it(context, tmp_path):
    repository = Repository(tmp_path / "project")
    repository.commit({"a.py": "old\n"})
    repository.write({"a.py": "new\n"})
    with subprocess.Popen(
        [sys.executable, "-m", "cuecard", "review", "--web", "--timeout", "60"],
        cwd=repository.folder,
        env=os.environ | {"BROWSER": "true", "CUECARD_HOME": str(tmp_path / "home")},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        tab = Visit(context, process.stderr.readline().split()[1])
        tab.keys("Tab", "n")
        tab.button("Revert rejected").hover()
        expect(tab.page.get_by_text("Takes 1 rejected hunk out of a.py.")).to_be_visible()
        assert (repository.folder / "a.py").read_text() == "new\n"
        tab.settle()
        tab.button("Revert rejected").click()
        assert "I have reverted 1 rejected hunk" in json.loads(process.stdout.read())["reply"]
    assert (repository.folder / "a.py").read_text() == "old\n"
