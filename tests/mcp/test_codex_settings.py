"""Our entry in Codex's settings, in each of the ways that TOML can say the same thing."""

import tomllib

import pytest

from cuecard.cli.install.host import InstallError
from cuecard.cli.install.servers import Codex


@pytest.fixture
def settings(tmp_path, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", str(tmp_path))
    return tmp_path / "config.toml"


@pytest.mark.parametrize(
    "text",
    [
        'mcp_servers.other.command = "x"\nmcp_servers.other.args = []\nmodel = "m"\n[tui]\na = 1\n',
        'mcp_servers = { other = { command = "x" } }\nmodel = "m"\n',
        'model = "m"\n[mcp_servers.other]\ncommand = "x"\n[tui]\na = 1\n[mcp_servers.last]\ncommand = "y"\n',
    ],
    ids=["dotted", "inline", "scattered"],
)
def test_other_settings_stay_as_they_are(settings, text):
    settings.write_text(text)
    assert Codex().install() and not Codex().install()
    installed = tomllib.loads(settings.read_text())
    assert "TMUX" in installed["mcp_servers"].pop("cuecard")["env_vars"]
    assert installed == tomllib.loads(text)
    Codex().uninstall()
    assert settings.read_text() == text


def test_an_entry_written_by_hand_keeps_its_options_and_the_next_tables_comment(settings):
    ours = '[mcp_servers.cuecard]\ncommand = "cuecard"\nargs = ["mcp", "--port", "8765"]\n'
    ours += 'tools.genui_wait.approval_mode = "approve"\n'
    settings.write_text(f"{ours}# Looks\n[tui]\na = 1\n")
    Codex().install()
    entry = tomllib.loads(settings.read_text())["mcp_servers"]["cuecard"]
    assert entry["args"][-3:] == ["mcp", "--port", "8765"]
    assert set(entry["tools"]["genui_wait"]) == {"approval_mode", "output_token_limit"}
    Codex().uninstall()
    assert settings.read_text() == "# Looks\n[tui]\na = 1\n"


@pytest.mark.parametrize(
    ("line", "complaint"), [('url = "x"', "another server"), ("env_vars = 3", "damaged")]
)
def test_an_entry_that_cannot_become_ours_is_left_alone(settings, line, complaint):
    settings.write_text(text := f"[mcp_servers.cuecard]\n{line}\n")
    with pytest.raises(InstallError, match=complaint):
        Codex().install()
    assert settings.read_text() == text
