"""Adds Cuecard to an agent, takes it out again, and tells whether it is in working order."""

from __future__ import annotations

from cuecard.cli.install.claude import Claude
from cuecard.cli.install.host import Host, InstallError
from cuecard.cli.install.plugins import Omp, OpenCode, Pi
from cuecard.cli.install.servers import Codex

__all__ = ["HOSTS", "Host", "InstallError"]

HOSTS: dict[str, Host] = {host.name: host for host in (Omp(), Pi(), OpenCode(), Claude(), Codex())}
