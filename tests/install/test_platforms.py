"""What differs on the systems that the tests do not run on."""

import itertools
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.markers import Marker
from packaging.tags import compatible_tags, cpython_tags, mac_platforms
from packaging.utils import parse_wheel_filename
from rigs.cards import card_of

from cuecard import child
from cuecard.card.scripted import ScriptedCard
from cuecard.script import Kernel
from cuecard.sources import Files

LOCKED = tomllib.loads((Path(__file__).parents[2] / "uv.lock").read_text())["package"]
PLATFORMS = {
    **{
        ("linux", machine): [f"manylinux_2_{minor}_{machine}" for minor in range(5, 29)]
        for machine in ("x86_64", "aarch64")
    },
    **{("darwin", machine): list(mac_platforms((14, 0), machine)) for machine in ("x86_64", "arm64")},
    **{("win32", machine): [f"win_{machine.lower()}"] for machine in ("AMD64", "ARM64")},
}


@pytest.mark.parametrize(("platform", "minor"), list(itertools.product(PLATFORMS, (11, 14))), ids=str)
def test_every_dependency_has_a_wheel(platform, minor):
    python, names = (3, minor), PLATFORMS[platform]
    tags = {*cpython_tags(python, [f"cp3{minor}"], names), *compatible_tags(python, None, names)}
    there = {"sys_platform": platform[0], "platform_machine": platform[1]}
    there |= {"python_version": f"3.{minor}", "python_full_version": f"3.{minor}.0"}
    needs, seen = [{"name": "cuecard"}], {}
    for need in needs:
        key = need["name"], need.get("version"), *need.get("extra", ())
        if key not in seen and ("marker" not in need or Marker(need["marker"]).evaluate(there)):
            (package,) = (p for p in LOCKED if p["name"] == key[0] and key[1] in (None, p["version"]))
            seen[key] = [wheel["url"].rpartition("/")[2] for wheel in package.get("wheels", ())]
            needs += package.get("dependencies", ())
            for extra in key[2:]:
                needs += package["optional-dependencies"][extra]
    lacking = [
        key[0] for key, files in seen.items() if not any(tags & parse_wheel_filename(f)[3] for f in files)
    ]
    assert lacking == ["cuecard"] and len(seen) > 40


def test_a_script_says_that_its_engine_is_missing(monkeypatch):
    monkeypatch.setitem(sys.modules, "_quickjs", None)
    card = ScriptedCard(Kernel())
    card.feed('ui.mount({describe: () => text("a")})')
    card.close()
    assert "Use genui_render" in card.model_problems[0].message


def test_yaml_says_that_its_parser_is_missing(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "yaml", None)
    (tmp_path / "a.yaml").write_text("a: 1")
    card = card_of('root = Surface([Tree(a)])\na = read("a.yaml")', reader=Files(tmp_path))
    assert "Python 3.12" in card.problems[0].message


def test_the_host_limits_a_childs_memory_where_the_system_does_not(monkeypatch, tmp_path):
    (tmp_path / "greedy.py").write_text("def main():\n    held = b'x' * (80 << 20)\n    input(), input()\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(child, "_SYSTEM_LIMITS_MEMORY", False)
    greedy = child.Child("greedy", 50 << 20)
    greedy.start()
    with pytest.raises(child.ChildError, match="was stopped"):
        greedy.exchange(b"\n", 30)
