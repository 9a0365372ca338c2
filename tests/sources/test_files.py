import hashlib
import json
import os
import re
from pathlib import PureWindowsPath

import pytest
from rigs.repository import Repository

from cuecard.sources import Files
from cuecard.sources.errors import LIMIT
from cuecard.sources.paths import is_remote, is_secret


class Shelf(dict):
    def put(self, data):
        digest = hashlib.sha256(data).hexdigest()
        self[digest] = data
        return digest


@pytest.fixture
def project(tmp_path):
    repository = Repository(tmp_path / "project")
    repository.commit({"a.txt": "a\n", ".config/tracked.txt": "tracked\n"})
    repository.write({".env": "hunter2", ".config/loose.txt": "hunter2", "../outside.txt": "hunter2"})
    repository.write({"../project-two/x.txt": "hunter2"})
    folder = repository.folder
    for name, target in {"out": "../outside.txt", "env": ".env", "up": "..", "near": "a.txt"}.items():
        (folder / name).symlink_to(target)
    (folder / "loop").symlink_to("loop")
    os.mkfifo(folder / "pipe")
    return folder


@pytest.mark.parametrize("function", ["read", "picture"])
@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("../outside.txt", "outside"),
        ("../missing.txt", "outside"),
        ("../project-two/x.txt", "outside"),
        ("out", "outside"),
        ("up/outside.txt", "outside"),
        ("loop/../up/outside.txt", "valid path|outside"),
        (".env", "does not track"),
        ("env", "does not track"),
        (".git/config", "does not track"),
        *(
            (name, "hold secrets.*cuecard show")
            for name in ("id_rsa", "a/TLS.PEM", "prod.env", "secrets.yaml")
        ),
        (".config/loose.txt", "does not track"),
        ("pipe", "not a regular file"),
        (".", "a folder"),
        ("missing.txt", "no such file"),
        ("a\0b", "not a valid path"),
        ("", "no path"),
    ],
)
def test_the_path_rule_refuses(project, function, path, cause):
    files = Files(project)
    loaded = files.load(function, {"path": path})
    assert loaded.value is None
    assert re.search(cause, loaded.error)
    assert files.locate(f"{path}:3") is None


def test_secret_files_are_known_by_name():
    secret = [".env", "a/.env.local", ".npmrc", ".ssh/config", "credentials.json", "x.key", "id_ed25519_work"]
    plain = [".env.example", "id_rsa.pub", "keys.csv", "secretary.txt", "environment.yml", "docs/secrets.md"]
    assert [name for name in secret + plain if is_secret(name)] == secret


def test_a_secret_name_that_git_tracks_may_be_read(tmp_path):
    repository = Repository(tmp_path / "project")
    repository.commit({"tests/tls.pem": "sample"})
    assert Files(repository.folder).load("read", {"path": "tests/tls.pem"}).value == "sample"


@pytest.mark.parametrize("private", ["Library", "AppData"])
def test_what_programs_keep_in_the_home_folder_is_private(tmp_path, monkeypatch, private):
    monkeypatch.setenv("HOME", str(tmp_path))
    for folder in (tmp_path / private / "Cloud/project", tmp_path / "code" / private):
        folder.mkdir(parents=True)
        (folder / "a.txt").write_text("a")
    assert (
        "Library or AppData" in Files(tmp_path).load("read", {"path": f"{private}/Cloud/project/a.txt"}).error
    )
    assert Files(tmp_path).load("read", {"path": f"code/{private}/a.txt"}).value == "a"
    assert Files(tmp_path / private / "Cloud/project").load("read", {"path": "a.txt"}).value == "a"


def test_windows_shares_and_devices_are_known_by_their_names_alone():
    folder = PureWindowsPath("//files/team/project")
    remote = ["//other/share/a.csv", r"\\.\pipe\a", r"\\.\COM1", r"\\?\UNC\other\share\a.csv"]
    near = ["a.csv", "//FILES/Team/project/a.csv", "Z:/project/a.csv"]
    assert [path for path in remote + near if is_remote(folder / path, [folder])] == remote


def test_the_path_rule_allows(project):
    files = Files(project)
    for path in ("a.txt", "./a.txt", "near", str(project / "a.txt")):
        assert files.load("read", {"path": path}).value == "a\n"
        assert files.locate(f"{path}:42:7") == "a.txt:42"
    assert files.load("read", {"path": ".config/tracked.txt"}).value == "tracked\n"


def test_a_file_that_the_user_names_is_allowed_alone(project):
    files = Files(project, allow=["../outside.txt"])
    assert files.load("read", {"path": "../outside.txt"}).value == "hunter2"
    assert files.load("read", {"path": ".env"}).error


def test_a_cards_sources_share_one_limit(tmp_path):
    for name in ("a.png", "b.png"):
        with (tmp_path / name).open("wb") as file:
            file.truncate(LIMIT // 2 + 1)
    files = Files(tmp_path)
    assert files.load("picture", {"path": "a.png"}).error is None
    assert "limit of 64 MB" in files.load("picture", {"path": "b.png"}).error
    files.forget()
    assert files.load("picture", {"path": "b.png"}).error is None


def test_a_restored_reader_gives_what_was_read_and_never_reads_again(project):
    sources = [("read", {"path": "a.txt"}), ("read", {"path": "later.txt"}), ("gitDiff", {})]
    shelf = Shelf()
    files = Files(project, shelf)
    first = [files.load(*source) for source in sources]
    manifest = json.loads(json.dumps(files.manifest()))
    assert files.digests() == set(shelf)
    (project / "a.txt").write_text("b\n")
    (project / "later.txt").write_text("here\n")

    restored = Files(project, shelf, manifest=manifest)
    again = [restored.load(*source) for source in sources]
    assert [(one.value, one.error, one.shape) for one in again] == [
        (one.value, one.error, one.shape) for one in first
    ]
    assert restored.changed(*sources[0]) == ["a.txt"]
    assert "no longer kept" in Files(project, Shelf(), manifest=manifest).load(*sources[0]).error


def test_a_followed_file_is_read_again_only_when_it_changes(tmp_path):
    log, files = tmp_path / "build.log", Files(tmp_path)
    source = ("read", {"path": "build.log", "watch": True})
    assert (files.load(*source).value, files.load(*source).error) == ("", None)
    assert files.poll(*source) is None
    for content, text in [
        (b"one\n", "one\n"),
        (b"two\n", "two\n"),
        ("✓ ✓".encode()[:-1], "✓ "),
        ("한".encode("utf-16"), "한"),
        (b"a\n10%\r50%\r", "a\n50%"),
    ]:
        log.write_bytes(content)
        assert files.poll(*source).value == text
        assert files.poll(*source) is None


def test_a_followed_file_that_becomes_a_link_meets_the_path_rule_again(project):
    files = Files(project)
    source = ("read", {"path": "a.txt", "watch": True})
    files.load(*source)
    (project / "a.txt").unlink()
    (project / "a.txt").symlink_to(".env")
    assert "does not track" in files.poll(*source).error
