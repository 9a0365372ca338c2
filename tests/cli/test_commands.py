import json
import subprocess
import sys

import pytest
from rigs.cards import APPROVALS


@pytest.fixture
def cuecard(tmp_path):
    (tmp_path / "good.genui").write_text(APPROVALS, encoding="utf-8-sig")
    (tmp_path / "bad.genui").write_text('root = Surface([a, Text("\x1b[2Jkept")])')

    def run(*arguments, stdin=""):
        command = [sys.executable, "-m", "cuecard", *arguments]
        return subprocess.run(command, cwd=tmp_path, input=stdin, capture_output=True, encoding="utf-8")

    return run


def test_check_tells_clean_faulty_and_wrong_calls_apart(cuecard):
    assert cuecard("check", "good.genui").returncode == 0
    assert cuecard("check", "-", stdin='go = Button("Go")').returncode == 0
    result = cuecard("check", "--json", "good.genui", "bad.genui")
    good, bad = map(json.loads, result.stdout.splitlines())
    assert (result.returncode, good) == (1, {"file": "good.genui", "problems": []})
    assert list(bad["problems"][0]) == ["severity", "code", "statement", "line", "column", "message"]
    for arguments in (
        ["check", "none.genui"],
        ["check"],
        ["check", "good.genui", "--catalog", "bad.genui"],
        ["nope"],
    ):
        result = cuecard(*arguments)
        assert (result.returncode, "Traceback" in result.stderr) == (2, False)


def test_render_takes_its_steps_in_order(cuecard):
    steps = [
        "--set",
        "approved=2",
        "--press",
        "Approve next",
        "--key",
        "enter",
        "--key",
        "tab",
        "--key",
        "enter",
    ]
    result = json.loads(cuecard("render", "good.genui", "--to", "json", *steps).stdout)
    assert result["state"] == {"approved": 4}
    assert result["effects"] == [{"kind": "reply", "text": "Apply the 4 approved changes"}]
    assert (result["problems"], result["tree"]["kind"]) == ([], "root")


@pytest.mark.parametrize(
    "step", [["--press", "Nope"], ["--set", "x=1"], ["--set", "approved=a"], ["--key", "what"]]
)
def test_a_wrong_step_is_one_line(cuecard, step):
    result = cuecard("render", "good.genui", *step)
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)


@pytest.mark.parametrize("form", ["text", "ansi", "html", "tsp", "json"])
def test_a_faulty_card_renders_in_every_form_and_its_text_stays_text(cuecard, form):
    result = cuecard("render", "bad.genui", "--to", form, "--width", "30")
    assert "kept" in result.stdout
    assert "\x1b[2J" not in result.stdout
    assert "a is not defined" in (result.stdout if form == "json" else result.stderr)


def test_a_data_file_renders_as_its_obvious_card(cuecard, tmp_path):
    (tmp_path / "rows.csv").write_text("name;ms\nparse;12\n")
    assert "parse" in cuecard("render", "rows.csv").stdout


def test_guide_has_topics(cuecard):
    assert "Surface(children)" in cuecard("guide").stdout
    assert "ui.mount" in cuecard("guide", "script").stdout
    assert "script" in cuecard("guide", "nope").stderr


def test_check_loads_nothing_heavy(cuecard, tmp_path):
    script = "import sys; from cuecard.cli import main; main(['check', 'good.genui']); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True).split()
    assert not {"asyncio", "dataclasses", "inspect", "rich", "sqlite3", "cuecard.render"} & set(loaded)
