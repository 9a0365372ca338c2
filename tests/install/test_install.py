"""`install`, `uninstall` and `doctor` on a home folder of the test's own, without any agent."""

import os
import re
import sys
import tomllib
from pathlib import Path

import pytest

from cuecard import hosts
from cuecard.cli import main

CODEX_SETTINGS = """\
# My settings
model = "m"   # the fast one

[mcp_servers.other]
command = "other"  # keep me

[tui]
theme = "light"
"""


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for name in list(os.environ):
        monkeypatch.delenv(name)
    for name in ("HOME", "USERPROFILE", "PATH"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setenv("CUECARD_HOME", str(tmp_path.with_name(tmp_path.name + "-data")))
    return tmp_path


@pytest.fixture
def cuecard(capsys):
    def run(*words):
        status = main(words)
        printed = capsys.readouterr()
        return status, printed.out + printed.err

    return run


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def put(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


@pytest.mark.parametrize("host", ["pi", "omp", "opencode", "codex"])
def test_each_step_can_be_repeated(cuecard, home, host):
    assert "Added" in cuecard("install", host)[1]
    installed = files(home)
    assert "already" in cuecard("install", host)[1]
    assert files(home) == installed
    assert "installed in" in cuecard("doctor")[1]
    assert "Removed" in cuecard("uninstall", host)[1]
    assert "is not in" in cuecard("uninstall", host)[1]
    assert not any(text.strip() for text in files(home).values())


@pytest.mark.parametrize(
    ("host", "variable", "place"),
    [
        ("pi", "PI_CODING_AGENT_DIR", "extensions/cuecard.js"),
        ("omp", "PI_CODING_AGENT_DIR", "extensions/cuecard.js"),
        ("opencode", "XDG_CONFIG_HOME", "opencode/plugins/cuecard/tui.js"),
        ("opencode", "OPENCODE_CONFIG_DIR", "plugins/cuecard/tui.js"),
        ("codex", "CODEX_HOME", "config.toml"),
    ],
)
def test_a_moved_settings_folder_is_followed(cuecard, home, monkeypatch, host, variable, place):
    monkeypatch.setenv(variable, str(home / "else where"))
    cuecard("install", host)
    assert (home / "else where" / place).is_file()


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_codex_keeps_its_other_settings_and_comments(cuecard, home, newline):
    text = CODEX_SETTINGS.replace("\n", newline)
    settings = put(home / ".codex/config.toml", text)
    cuecard("install", "codex")
    assert set(text.splitlines()) <= set(settings.read_text().splitlines())
    entry = tomllib.loads(settings.read_text())["mcp_servers"]["cuecard"]
    assert entry["command"] == sys.executable
    assert "TMUX" in entry["env_vars"]
    assert entry["tool_timeout_sec"] > int(entry["args"][-1])
    cuecard("uninstall", "codex")
    assert settings.read_bytes() == text.encode()


def test_codex_keeps_what_the_user_added_to_our_entry(cuecard, home):
    ours = '[mcp_servers.cuecard]\ncommand = "/gone/python"\n'
    ours += 'args = ["-P", "-m", "cuecard", "mcp", "--show", "web"]\n'
    settings = put(home / ".codex/config.toml", ours + 'env_vars = ["MINE"]\n')
    status, report = cuecard("doctor")
    assert status == 1
    assert "starts /gone/python, which has no Cuecard; run `cuecard install codex`" in report
    cuecard("install", "codex")
    entry = tomllib.loads(settings.read_text())["mcp_servers"]["cuecard"]
    assert (entry["command"], entry["args"][-1], entry["env_vars"][0]) == (sys.executable, "web", "MINE")
    assert cuecard("doctor")[0] == 0


def test_doctor_knows_a_codex_entry_without_output_limits(cuecard, home):
    cuecard("install", "codex")
    settings = home / ".codex/config.toml"
    bare = settings.read_text().partition("[mcp_servers.cuecard.tools")[0]
    put(settings, bare)
    status, report = cuecard("doctor")
    assert status == 1 and "cut long answers short; run `cuecard install codex`" in report
    cuecard("install", "codex")
    assert cuecard("doctor")[0] == 0
    put(settings, bare + 'tools = ["genui_wait"]\n')
    for command in (["doctor"], ["install", "codex"]):
        status, report = cuecard(*command)
        assert status == 1 and "a table for each tool" in report


def test_linked_settings_stay_linked_and_keep_their_mode(cuecard, home):
    real = put(home / "dotfiles/codex.toml", CODEX_SETTINGS)
    real.chmod(0o640)
    link = home / ".codex/config.toml"
    link.parent.mkdir()
    link.symlink_to(real)
    cuecard("install", "codex")
    assert link.is_symlink()
    assert "cuecard" in real.read_text()
    assert real.stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize(
    ("host", "path", "text", "complaint"),
    [
        ("codex", ".codex/config.toml", "model = [", "not valid TOML"),
        ("codex", ".codex/config.toml", "mcp_servers = 3", "has to be a table"),
        ("claude", ".claude.json", "{", "is damaged"),
        ("claude", ".claude.json", "{}", "`claude` is not on PATH"),
        ("pi", ".pi/agent/extensions/cuecard.js", "// mine", "is not Cuecard's"),
        ("opencode", ".config/opencode/plugins/cuecard/package.json", "{}", "is not Cuecard's"),
        ("omp", ".omp", "a file, not a folder", "cannot read"),
    ],
)
def test_what_stands_in_the_way_is_named_and_left_alone(cuecard, home, host, path, text, complaint):
    put(home / path, text)
    before = files(home)
    status, printed = cuecard("install", host)
    assert (status, printed.count("\n")) == (1, 1)
    assert complaint in printed
    cuecard("uninstall", host)
    assert files(home) == before


@pytest.mark.parametrize("host", ["pi", "opencode", "codex"])
def test_a_windows_path_survives_quoting(cuecard, monkeypatch, host):
    from cuecard.cli.install import HOSTS

    python = r"C:\Users\Zoë O'Neil\new tools\Scripts\python.exe"
    monkeypatch.setattr(sys, "executable", python)
    cuecard("install", host)
    assert HOSTS[host].python() == python


def test_doctor_tells_a_switch_from_a_comment(cuecard, home):
    cuecard("install", "opencode")
    settings = home / ".config/opencode/opencode.jsonc"
    put(settings, '{"$schema": "https://example.org/c.json", "plugins": [/* "-cuecard" */]} // "-cuecard"')
    assert cuecard("doctor")[0] == 0
    put(settings, '{"$schema": "https://example.org/c.json", "plugins": ["-cuecard"]}')
    status, report = cuecard("doctor")
    assert status == 1
    assert 'remove "-cuecard"' in report


def test_doctor_finds_agents_and_knows_a_version_that_is_too_old(cuecard, home):
    put(home / "opencode", "#!/bin/sh\necho 1.19.5\n").chmod(0o755)
    assert "found, without Cuecard; run `cuecard install opencode`" in cuecard("doctor")[1]
    assert "upgrade to version 2" in cuecard("install", "opencode")[1]
    assert cuecard("doctor")[0] == 1


def test_doctor_opens_the_store(cuecard, home, monkeypatch):
    monkeypatch.setenv("CUECARD_HOME", str(home / "cards"))
    (home / "cards/cards.sqlite").mkdir(parents=True)
    status, report = cuecard("doctor")
    assert status == 1 and "FIX  Saved cards" in report


def test_doctor_notices_a_data_folder_that_cannot_be_made(cuecard, home, monkeypatch):
    monkeypatch.setenv("CUECARD_HOME", str(put(home / "a file", "") / "cards"))
    status, report = cuecard("doctor")
    assert status == 1 and "FIX  Saved cards" in report


def test_the_loader_names_the_same_host_modules_as_the_extension(cuecard, home):
    cuecard("install", "omp")
    files = (home / ".omp/agent/extensions/cuecard.js", Path(hosts.__path__[0], "extension/index.mjs"))
    ours, theirs = (re.findall(r'(\w+): \(\) => import\("(.+?)"\)', file.read_text()) for file in files)
    assert ours == theirs != []


@pytest.mark.parametrize(("profile", "folder"), [("work", ".omp/profiles/work/agent"), ("default", "moved")])
def test_a_named_omp_profile_outranks_the_agent_folder(cuecard, home, monkeypatch, profile, folder):
    monkeypatch.setenv("PI_CODING_AGENT_DIR", str(home / "moved"))
    monkeypatch.setenv("OMP_PROFILE", profile)
    assert cuecard("install", "omp")[0] == 0
    assert list(home.rglob("cuecard.js")) == [home / folder / "extensions" / "cuecard.js"]
