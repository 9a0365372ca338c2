"""`cuecard doctor`"""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterator
from contextlib import closing
from importlib.metadata import version
from importlib.util import find_spec
from typing import NamedTuple

from cuecard import vmark
from cuecard.cli.install import HOSTS, Host, InstallError
from cuecard.cli.install.host import call
from cuecard.hosts.common import settings
from cuecard.store import Store

FINE, ABSENT, FIX = "ok", "-", "FIX"


class Finding(NamedTuple):
    """One line of the report."""

    mark: str
    subject: str
    text: str


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Exits with 1 if there is something to fix."


def run(args: argparse.Namespace) -> int:
    findings = [*_own_findings(), *map(_examine, HOSTS.values())]
    for mark, subject, text in findings:
        print(f"{mark:<4} {subject:<12} {text}")
    return int(any(finding.mark == FIX for finding in findings))


def _own_findings() -> Iterator[Finding]:
    yield Finding(FINE, "Cuecard", f"{version('cuecard')}, on {sys.executable}")
    chosen = settings.load()
    if chosen.problem:
        yield Finding(FIX, "Settings", chosen.problem)
    elif not chosen.cards:
        yield Finding(ABSENT, "Settings", "cards are turned off")
    with closing(Store(chosen.home)) as store:
        trouble = store.check()
    yield Finding(FIX if trouble else FINE, "Saved cards", trouble or str(chosen.home))
    if not find_spec("_quickjs"):
        yield Finding(ABSENT, "Scripts", "no build for this machine; cuecard[scripts] compiles one")
    if not vmark.installed():
        yield Finding(ABSENT, "VMark", "not found, so its tools are not offered")
    elif not chosen.vmark:
        yield Finding(ABSENT, "VMark", "its tools are turned off")
    else:
        yield Finding(FINE, "VMark", "found")


def _examine(host: Host) -> Finding:
    install = f"run `cuecard install {host.name}`"
    try:
        python = host.python()
        if python is None:
            found = host.program()
            return Finding(ABSENT, host.title, f"found, without Cuecard; {install}" if found else "not found")
        if python != sys.executable and not _has_cuecard(python):
            return Finding(FIX, host.title, f"starts {python}, which has no Cuecard; {install}")
        if obstacle := host.obstacle():
            return Finding(FIX, host.title, obstacle)
        route = f"; {how}" if (how := host.route()) else ""
    except InstallError as error:
        return Finding(FIX, host.title, str(error))
    other = "" if python == sys.executable else f", but another copy: {python}"
    return Finding(FINE, host.title, f"installed in {host.location()}{other}{route}")


def _has_cuecard(python: str) -> bool:
    try:
        call(python, "-P", "-m", "cuecard", "--version")
    except InstallError:
        return False
    return True
