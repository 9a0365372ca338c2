"""`cuecard install HOST`"""

from __future__ import annotations

import argparse
import sys

from cuecard.cli.install import HOSTS, InstallError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("host", choices=HOSTS, help="the agent")


def run(args: argparse.Namespace) -> int:
    host = HOSTS[args.host]
    try:
        if host.install():
            print(f"Added Cuecard to {host.title} ({host.location()}). It takes effect at the next start.")
        else:
            print(f"Cuecard is already in {host.title} ({host.location()}).")
        if host.program() is None:
            print(f"Note: `{host.name}` is not on PATH.")
        if obstacle := host.obstacle():
            print(f"Note: {obstacle}.")
    except InstallError as error:
        print(f"cuecard install: {error}", file=sys.stderr)
        return 1
    return 0
