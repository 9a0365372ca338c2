"""A picture's room in a terminal, and the way to the system's viewer."""

import sys

import pytest
from PIL import Image
from rigs.cards import card_of

from cuecard.hosts.common import opening
from cuecard.render.terminal import Theme, cell_width
from cuecard.render.viewer import Viewer
from cuecard.sources.files import Files


@pytest.mark.parametrize(("graphics", "mark"), [(None, "▀"), ("kitty", "\U0010eeee")])
def test_a_screenshot_fills_the_full_screen(tmp_path, graphics, mark):
    Image.new("RGB", (1440, 900), "teal").save(tmp_path / "shot.png")
    card = card_of('root = Surface([Figure("shot.png", "Shot")])', reader=Files(tmp_path))
    viewer = Viewer(card, Theme("dark", graphics=graphics))
    viewer.enter()

    def size(**room):
        lines = [line.text for line in viewer.draw(200, 60, **room).lines]
        assert set(map(cell_width, lines)) == {200} and ("full screen" in lines[-1])
        rows = [line.count(mark) for line in lines if mark in line]
        return rows[0], len(rows)

    assert (size(), size(fill=True)) == ((115, 36), (173, 54))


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
