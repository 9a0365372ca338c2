"""Every benchmark, each in a process of its own, so that none inherits another's heap."""

import subprocess
import sys
from pathlib import Path

from harness import options

TOPICS = (
    "language",
    "interfaces",
    "terminal",
    "tsp",
    "start",
    "data",
    "large",
    "changes",
    "reviewing",
    "diagrams",
    "script",
    "web",
    "hosts",
    "claude",
    "latency",
    "vmark",
    "tokens",
)

if __name__ == "__main__":
    options()
    failed = False
    for topic in TOPICS:
        print(f"\n## {topic}\n", flush=True)
        failed |= (
            subprocess.call([sys.executable, Path(__file__).with_name(f"{topic}.py"), *sys.argv[1:]]) != 0
        )
    sys.exit(failed)
