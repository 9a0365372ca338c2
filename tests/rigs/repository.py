"""A real git repository in a test's folder, unaffected by the settings of whoever runs the tests."""

import os
import subprocess

_ENVIRONMENT = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    **{f"GIT_{who}_NAME": "test" for who in ("AUTHOR", "COMMITTER")},
    **{f"GIT_{who}_EMAIL": "test@example.invalid" for who in ("AUTHOR", "COMMITTER")},
}


class Repository:
    def __init__(self, folder):
        self.folder = folder
        folder.mkdir(exist_ok=True)
        self.git("init", "--quiet", "--initial-branch=main")

    def git(self, *args, input=b""):
        env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        return subprocess.run(
            ["git", *args],
            cwd=self.folder,
            env=env | _ENVIRONMENT,
            check=True,
            input=input,
            capture_output=True,
        ).stdout

    def write(self, files):
        for name, content in files.items():
            path = self.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def commit(self, files):
        self.write(files)
        self.git("add", "--all", "--force")
        self.git("commit", "--quiet", "--message", "Save")


def numbered(count, **changed):
    """`line 1` to `line <count>`, where `n4="x"` puts `x` in place of line 4."""
    return "".join(changed.get(f"n{number}", f"line {number}") + "\n" for number in range(1, count + 1))
