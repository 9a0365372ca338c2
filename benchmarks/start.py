"""`cuecard show` from its start to its first screen, as a person has it: with a store, in the usual folder.

Beside a bare Python, or with `--before` beside an earlier release. Linux only.
"""

import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import Figure, main
from large import CUECARD, Terminal

FILES = {
    "small.genui": 'root = Surface([Text("Hello"), Input("a", "Name"), Button("Go")])',
    "small.csv": "name,ms\n" + "".join(f"Name{n},{n}\n" for n in range(50)),
}
SAVE = (
    "from cuecard.agent.conversation import Conversation\nfrom cuecard.hosts.common import settings\n"
    """Conversation(settings.load().store, "a", ".").run("b", "genui_render", {"code": "root = Text(1)"})"""
)


def until_shown_ms(command, folder):
    with Terminal(*command, folder=folder) as terminal:
        return terminal.see("Name")[0]


def run(options):
    with tempfile.TemporaryDirectory() as name:
        folder, usual = Path(name), ["env", "CUECARD_HOME="]
        subprocess.run([*usual, sys.executable, "-c", SAVE], cwd=folder, env={"HOME": name}, check=True)
        for file, text in FILES.items():
            (folder / file).write_text(text)
            peer_name, peer = "Python alone", [*usual, sys.executable, "-c", "input('Name')"]
            if options.before:
                peer_name, peer = "Before", [*usual, f"PYTHONPATH={options.before.resolve()}", *CUECARD, file]
            commands = ([*usual, *CUECARD, file], peer)
            rounds = [[until_shown_ms(command, folder) for command in commands] for _ in range(22)][1:]
            times = map(statistics.median, zip(*rounds, strict=True))
            yield Figure(f"First screen of {file}", *times, "ms", peer_name)


if __name__ == "__main__":
    main(run)
