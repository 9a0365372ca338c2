"""A picture's room in a terminal, and the way to the system's viewer."""

import sys

import pytest

from cuecard.hosts.common import opening


@pytest.mark.skipif(sys.platform == "win32", reason="Windows starts the viewer by itself")
def test_a_picture_goes_to_the_systems_viewer_and_what_only_looks_like_one_to_the_editor(
    tmp_path, monkeypatch
):
    for name in ("-before.PNG", "run.command"):
        (tmp_path / name).write_text("")
    (tmp_path / "after.png").symlink_to("run.command")
    launched, edited = [], []
    monkeypatch.setattr(opening, "launch", lambda command, *_: launched.append(command[-1]))
    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.setenv("VISUAL", sys.executable)
    for target in ("./-before.PNG", "after.png"):
        assert opening.open_target(target, str(tmp_path), lambda command: edited.append(command[-1])) is None
    assert (launched, edited) == ([str(tmp_path.resolve() / "-before.PNG")], ["after.png"])
