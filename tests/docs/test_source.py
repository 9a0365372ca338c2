"""The source reads as the architecture page says it does."""

import ast
import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
SOURCE = ROOT / "src/cuecard"
PAGE = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")


def test_each_public_class_says_first_what_it_is():
    silent = [
        f"{file.relative_to(SOURCE)}: {found.name}"
        for file in SOURCE.rglob("*.py")
        for found in ast.parse(file.read_bytes()).body
        if isinstance(found, ast.ClassDef) and not found.name.startswith("_")
        # An opening backtick is an attribute's.
        if not (ast.get_docstring(found) or "")[:1].isalpha()
    ]
    assert silent == []


def test_the_table_of_packages_is_whole():
    table = PAGE[PAGE.index("| Package in") :].partition("\n\n")[0].splitlines()[2:]
    listed = {name for row in table for name in re.findall(r"`(\w+)`", row.split("|")[1])}
    files = (file.relative_to(SOURCE).parts[0].removesuffix(".py") for file in SOURCE.rglob("*.py"))
    assert listed == {name for name in files if not name.startswith("_")}


def test_the_paths_on_the_page_exist():
    paths = re.findall(r"`([\w/]+\.py|[\w/]*/\w*)`", PAGE)
    assert len(paths) > 30
    assert [path for path in paths if not ((ROOT / path).exists() or any(SOURCE.rglob(path)))] == []
