"""`cuecard uninstall HOST`"""

from __future__ import annotations

import argparse
import sys

from cuecard.cli.commands.install import configure
from cuecard.cli.install import HOSTS, InstallError

__all__ = ["configure", "run"]


def run(args: argparse.Namespace) -> int:
    host = HOSTS[args.host]
    try:
        removed = host.uninstall()
    except InstallError as error:
        print(f"cuecard uninstall: {error}", file=sys.stderr)
        return 1
    if removed:
        print(f"Removed Cuecard from {host.title}. Saved cards stay until `cuecard forget`.")
    else:
        print(f"Cuecard is not in {host.title}.")
    return 0
