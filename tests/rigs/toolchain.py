"""The real agent hosts, installed on first use from the lock files in `packages/` into the user's cache."""

import fcntl
import functools
import hashlib
import importlib.util
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

import platformdirs

PACKAGES = Path(__file__).parent / "packages"
CACHE = Path(os.environ.get("CUECARD_TEST_CACHE") or platformdirs.user_cache_dir("cuecard-tests"))
OLDEST_NODE = (22, 19)
ARM = platform.machine() in ("aarch64", "arm64")


def _once(folder, fill):
    """`folder`, filled by whichever test process asks first."""
    CACHE.mkdir(parents=True, exist_ok=True)
    with open(CACHE / f"{folder.name}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / ".complete").exists():
            shutil.rmtree(folder, ignore_errors=True)
            fill(folder)
            (folder / ".complete").touch()
    return folder


def _run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, f"{command} failed:\n{done.stdout}{done.stderr}"
    return done.stdout


@functools.cache
def node():
    """A Node that pi runs on: the one on PATH if it is new enough, else conda-forge's.

    A machine with neither has only the one that Playwright brings.
    """
    found = shutil.which("node")
    if found and tuple(map(int, _run(found, "-p", "process.versions.node").split(".")[:2])) >= OLDEST_NODE:
        return Path(found)
    if not shutil.which("micromamba"):
        return Path(importlib.util.find_spec("playwright").origin).with_name("driver") / "node"

    def fill(folder):
        _run("micromamba", "create", "-y", "-q", "-p", folder, "-c", "conda-forge", "nodejs=24")

    return _once(CACHE / "node-24", fill) / "bin" / "node"


@functools.cache
def modules(name):
    """The `node_modules` of `packages/<name>`. No package's install script runs."""
    digest = hashlib.sha256((PACKAGES / name / "package-lock.json").read_bytes()).hexdigest()[:12]
    # omp's optional packages are speech and embedding runtimes of a gigabyte.
    omit = ["--omit=optional"] if name == "omp" else []

    def fill(folder):
        shutil.copytree(PACKAGES / name, folder)
        # `install` obeys the lock too; `ci` refuses omp's, which lacks other platforms' binaries.
        _run("npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", *omit, cwd=folder)

    return _once(CACHE / f"{name}-{digest}", fill) / "node_modules"


def chromium():
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


def firefox():
    return shutil.which("firefox-esr") or shutil.which("firefox")


def bun():
    return modules("bun") / "@oven" / f"bun-{sys.platform}-{'aarch64' if ARM else 'x64'}" / "bin" / "bun"


def opencode():
    package = f"cli-{sys.platform}-{'arm64' if ARM else 'x64'}"
    return modules("opencode") / "@opencode" / package / "bin" / "opencode"


def pi():
    """The command that starts pi."""
    return [node(), modules("pi") / "@earendil-works/pi-coding-agent/dist/bundle/cli.js"]


def omp():
    """The command that starts omp."""
    return [bun(), modules("omp") / "@oh-my-pi/pi-coding-agent/dist/cli.js"]


if __name__ == "__main__":
    print(*pi(), *omp(), opencode(), sep="\n")
