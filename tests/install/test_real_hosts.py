"""The installed loaders, in real pi and omp."""

import re

import pytest
from rigs.model import Call
from rigs.omp import Omp
from rigs.pi import Pi
from rigs.samples import YES


@pytest.fixture(params=[Pi, Omp])
def host(request, tmp_path):
    with request.param(tmp_path) as host:
        name = request.param.__name__.lower()
        host.extension = []
        assert host.run("cuecard", "install", name).returncode == 0
        host.loader = host.home / f".{name}/agent/extensions/cuecard.js"
        yield host


def repoint(loader, name):
    loader.write_text(re.sub(rf'{name} = ".*"', f'{name} = "/gone"', loader.read_text(), count=1))


def test_cards_work_after_an_upgrade_has_moved_the_package(host):
    repoint(host.loader, "hosts")
    host.model.script(Call("genui_render", {"title": "Ship", "code": YES}))
    terminal = host.start()
    host.ask("Hello")
    terminal.see("Noted 2.")
    terminal.keys("M-g")
    terminal.keys("Enter")
    assert host.model.said("user", 3)[-1] == "Yes, ship"


def test_a_missing_python_side_is_one_line_and_the_agent_works(host):
    repoint(host.loader, "python")
    terminal = host.start()
    terminal.see("Cuecard is off")
    host.ask("Hello")
    terminal.see("Noted 1.")
    assert "genui_render" not in host.model.tools()
