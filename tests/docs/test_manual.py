"""The manual's links lead somewhere, its generated page is current, and its examples run."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from rigs.repository import Repository

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for path, anchor in re.findall(r"(?:\]\(|src=\")(?!https?:)([^)#\"]*)#?([^)\"]*)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_component_reference_is_current():
    script = "import components, sys; sys.stdout.buffer.write(components.page().encode())"
    page = subprocess.check_output([sys.executable, "-Bc", script], cwd=ROOT / "docs", encoding="utf-8")
    assert page == (ROOT / "docs/components.md").read_text(encoding="utf-8"), "Run python docs/components.py"


def test_the_python_examples_run():
    examples = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(encoding="utf-8"), re.DOTALL
    )
    whole = [example for example in examples if "assert " in example]
    assert [subprocess.run([sys.executable, "-c", example]).returncode for example in whole] == [0, 0]


@pytest.mark.parametrize("name", ["writing", "fields", "review-reference"])
def test_the_cards_have_no_problems(name, tmp_path):
    Repository(tmp_path).commit({"calls.jsonl": (ROOT / "examples/calls.jsonl").read_bytes()})
    text = (ROOT / f"docs/{name}.md").read_text(encoding="utf-8")
    programs = re.findall(r"```genui\n(.*?)```", text, re.DOTALL)
    assert programs
    for program in programs:
        check = [sys.executable, "-m", "cuecard", "check", "-", "--json"]
        found = subprocess.check_output(check, input=program, cwd=tmp_path, encoding="utf-8")
        assert json.loads(found)["problems"] == []
